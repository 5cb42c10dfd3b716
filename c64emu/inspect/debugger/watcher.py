"""Decides when one machine stops: at a breakpoint, a watchpoint or an error, after a step, or at the program's end."""

from collections.abc import Callable
from contextlib import ExitStack
from enum import Enum, auto
from functools import partial

from c64emu.core.cpu.instructions import INSTRUCTIONS
from c64emu.core.guard import SYS_POINTER
from c64emu.core.signals import BREAKPOINT, CURRENT_LINE, KEY_COUNT, VECTOR_TAKEN, WATCHED
from c64emu.core.statements import (
    BRK_VECTOR,
    DIRECT_MODE,
    ERROR_VECTOR,
    READY_VECTOR,
    STATEMENT_VECTOR,
)
from c64emu.errors import InputError
from c64emu.formats.labels import Labels
from c64emu.inspect import flow
from c64emu.inspect.checkpoints import EXECUTE, READ, WRITE, Access, watched_accesses
from c64emu.inspect.debugger import places
from c64emu.inspect.debugger.guest import Guest
from c64emu.inspect.debugger.points import DebugPoint, Reason, Stop
from c64emu.inspect.debugger.values import VariableWatch
from c64emu.inspect.ending import Ending, read_ending
from c64emu.inspect.stack import Gosub

ANY_DEPTH = 0x100


class Step(Enum):
    INTO = auto()
    OVER = auto()
    OUT = auto()


def gosub_depth(guest: Guest) -> int:
    return sum(isinstance(frame, Gosub) for frame in guest.basic.stack)


class Watcher:
    """Between `start` and `close`, it gives the stops of each moment to `on_stop`, which may raise Breakpoint."""

    def __init__(self, guest: Guest, holds: Callable[[Guest, str, bool], bool]) -> None:
        self.guest, self.engine, self._holds = guest, guest._engine, holds
        self.labels = Labels()
        self.stops_at_errors = self.stops_at_any_ready = False
        self.counts_hits = True
        self._on_stop: Callable[[list[Stop]], object] = bool
        self._points: list[DebugPoint] = []
        self._variables: dict[DebugPoint, VariableWatch] = {}
        self._write: tuple[int, int | None] | None = None  # the time and the statement of a write to a variable
        self._depth: int | None = None  # while stepping: stop at a statement within no more GOSUBs than this
        self._floor = 0  # and only where the stack pointer is at least this
        self._enters_code = False
        self._crash: Ending | None = None  # a BRK on its way to READY, where it leaves no message
        self._monitoring = ExitStack()

    def start(self, points: list[DebugPoint], on_stop: Callable[[list[Stop]], object]) -> None:
        self._on_stop = on_stop
        self._monitoring.close()
        self._monitoring = self.engine.monitor(self._after_run)
        self._variables = {}
        self._write = self._crash = None
        self.watch(points)

    def close(self) -> None:
        self._monitoring.close()
        self._points, self._variables, self._write, self._depth, self._enters_code = [], {}, None, None, False
        self.guest.cpu.traps.set(self, ())
        self.guest.cpu.checkpoints.cancel_step()
        self.guest.basic.flow.ask(None)

    def watch(self, points: list[DebugPoint]) -> None:
        self._points = [point for point in points if point.enabled]
        self._variables = {
            point: self._variables.get(point) or VariableWatch(self.guest, point.variable)
            for point in self._points
            if point.variable
        }
        self._set_traps()

    def accept_changes(self) -> None:
        """Take the watched variables as they are now, with no hit, as after the host has changed the memory."""
        if not self._write:
            for watch in self._variables.values():
                watch.accept_value()
            self._set_traps()

    def step(self, step: Step | None, enters_code: bool = False) -> None:
        """Stop at a statement, or where SYS leads. None forgets the step."""
        depth = gosub_depth(self.guest) if step in (Step.OVER, Step.OUT) else ANY_DEPTH
        self._depth = None if step is None else depth - (step is Step.OUT)
        self._floor, self._enters_code = 0, enters_code
        self._set_traps()

    def _set_traps(self) -> None:
        wanted = [(point.addresses, point.kinds) for point in self._points if point.addresses]
        wanted += [(addresses, WRITE) for watch in self._variables.values() for addresses in watch.addresses]
        wanted += [(range(SYS_POINTER, SYS_POINTER + 1), READ)] * self._enters_code
        self.guest.cpu.traps.set(self, wanted)
        self._ask_for_statements()

    def _ask_for_statements(self) -> None:
        lines = frozenset(point.line for point in self._points if point.line is not None)
        floor = 0 if self._write else None if self._depth is None else self._floor
        self.guest.basic.flow.ask(flow.StopRequest(lines, floor))

    # After each run of the core

    def _after_run(self, events: int) -> None:
        if not events & (BREAKPOINT | WATCHED | VECTOR_TAKEN):
            return
        stops = [self._at_access()] if events & WATCHED else []
        stops += self._at_vector() if events & VECTOR_TAKEN else []
        if events & BREAKPOINT:
            pc = self.engine.bus.pc
            met = [point for point in self._points if point.covers(pc, EXECUTE)]
            stops.append(self._hit("breakpoint", met, in_code=True))
        if found := [stop for stop in stops if stop]:
            self._on_stop(found)

    def _stop(self, reason: Reason, message: str = "", in_code: bool = False) -> Stop:
        return Stop(reason, self.engine.now, in_code, message)

    def _hit(
        self, reason: Reason, met: list[DebugPoint], in_code: bool, detail: Callable[[], str] = str
    ) -> Stop | None:
        """A condition that cannot be worked out stops the machine too, as its author must be told."""
        stopping, lines = [], []
        for point in met:
            title = f"{reason.capitalize()} {point.number}" if point.number else ""
            try:
                if (point.when and not self._holds(self.guest, point.when, in_code)) or (
                    self.counts_hits and not point.count_hit()
                ):
                    continue
                lines.append(": ".join(filter(None, (title, detail()))))
            except InputError as error:
                lines.append(f"{title} has a bad condition: {error}")
            stopping.append(point)
        return self._stop(reason, "\n".join(lines), in_code)._replace(points=tuple(stopping)) if stopping else None

    def _at_access(self) -> Stop | None:
        engine, accesses = self.engine, watched_accesses(self.engine)
        writes = [access.address for access in accesses if access.kind == WRITE]
        noted = [watch.note_write(address) for watch in self._variables.values() for address in writes]
        if any(noted) and not self._write:
            self._write = engine.now, places.statement_now(engine)
            self._ask_for_statements()
        for access in reversed(accesses):  # of a read and a write, the write tells more
            if met := [each for each in self._points if each.covers(access.address, access.kind)]:
                in_basic = places.is_system_code(engine, access.source) and self.guest.basic.line is not None
                in_code = engine.bus.in_handler or not in_basic
                if stop := self._hit("watchpoint", met, in_code, partial(self._describe, access, in_code)):
                    return stop._replace(written_at=engine.now)
                break
        is_sys = self._enters_code and INSTRUCTIONS[engine.bus.opcode].mode == "(abs)" and accesses[0].kind == READ
        if is_sys and accesses[0].address == SYS_POINTER and not places.is_system_code(engine, engine.bus.pc):
            return self._stop("step", in_code=True)
        return None

    def _describe(self, access: Access, in_code: bool) -> str:
        engine, statement = self.engine, places.statement_now(self.engine)
        name = self.labels.at(access.address) or f"${access.address:04x}"
        if in_code or statement is None:
            by = places.instruction_place(engine, access.source, self.labels)
        else:
            by = places.statement_place(engine, statement)
        place = engine.bus.write_offset[access.address >> 12] + access.address
        if access.kind == READ:
            return f"{by.statement} ({by.title}) read {name}"
        if place != access.address or access.address < 2:
            return f"{by.statement} ({by.title}) wrote to {name}"
        return f"{by.statement} ({by.title}) wrote {engine.memory[place]} to {name}, which was {access.old}"

    def changes(self) -> list[Stop]:
        """The stops for watched variables that have changed. Call it once the statement that wrote to them is over."""
        if not self._write:
            return []
        (written_at, statement), self._write = self._write, None

        def describe(change: str) -> str:
            by = None if statement is None else places.statement_place(self.engine, statement)
            return f"{f'{by.statement} ({by.title})' if by else 'a command'} changed {change}"

        changes = [(point, watch.change()) for point, watch in self._variables.items()]
        stops = [self._hit("watchpoint", [point], False, partial(describe, what)) for point, what in changes if what]
        self._set_traps()
        return [stop._replace(written_at=written_at) for stop in stops if stop]

    def _at_vector(self) -> list[Stop | None]:
        engine, bus = self.engine, self.engine.bus
        vector, in_program = bus.probe.vector, engine.word(CURRENT_LINE) < DIRECT_MODE
        if vector == STATEMENT_VECTOR:
            line = flow.line_begun(engine)
            met = [point for point in self._points if line is not None and point.line == line]
            stepped = self._stop("step") if self._step_has_ended() else None
            return [*self.changes(), self._hit("breakpoint", met, in_code=False), stepped]
        if vector == ERROR_VECTOR and bus.x < flow.NO_ERROR and in_program and self.stops_at_errors:
            return [self._stop("error"), *self.changes()]
        if vector == BRK_VECTOR and bus.pc == flow.DEFAULT_BRK_HANDLER:
            self._crash = self.guest.basic.flow.read_crash()
            return [self._stop("error", self._crash.message, in_code=True)] if self.stops_at_errors else []
        if vector != READY_VECTOR:
            return []
        stops: list[Stop | None] = [*self.changes()]
        self.accept_changes()
        is_awaited = in_program or self.stops_at_any_ready or self._depth is not None
        crash, self._crash = self._crash, None
        if is_awaited and (ending := crash or read_ending(engine)) and not engine.memory[KEY_COUNT]:
            how = " with a BRK" if crash else f" with {' '.join(ending.message.split())}" * bool(ending.message)
            stops.append(self._stop("end", f"The program has ended{how}")._replace(status=int(ending.is_failure)))
        return stops

    def _step_has_ended(self) -> bool:
        """In a subroutine the stack pointer is never higher than at its start, which lets the core pass it by."""
        if self._depth is None or self.engine.bus.s < self._floor:
            return False
        if self._depth == ANY_DEPTH or gosub_depth(self.guest) <= self._depth:
            return True
        self._floor = self.engine.bus.s + 1
        self._ask_for_statements()
        return False
