"""Follows BASIC from statement to statement, by the jumps that it makes through its vectors."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import NamedTuple, TypeVar

from c64emu.core.signals import CURRENT_LINE, SHIFT_STATE, STACK, TRAP_READ, TRAP_VECTOR, VECTOR_TAKEN
from c64emu.core.statements import (
    BRK_VECTOR,
    DIRECT_MODE,
    ERROR_VECTOR,
    LINE_SHIFT,
    READY_VECTOR,
    STARTS_LINE,
    STATEMENT_VECTOR,
    statement_place,
)
from c64emu.errors import Breakpoint, Timeout
from c64emu.formats.lines import BASIC_END
from c64emu.inspect.ending import Ending, read_ending
from c64emu.inspect.text import Statement, read_statement
from c64emu.machine.engine import Engine

NO_ERROR = 0x80
DEFAULT_BRK_HANDLER = 0xFE66  # clears the screen and goes to READY, with no message
PUSHED_BY_BRK = 5  # from the stack pointer to the return address, past Y, X, A and the flags
T = TypeVar("T")
LogReader = Callable[[bytes], object]  # is given the core's log: a 64-bit time and place for each statement,
# among which are the visits that `watch_text` asks for, with places below zero


def brk_address(engine: Engine) -> int:
    """When the KERNAL has just jumped through its vector for a BRK."""
    return (engine.word(STACK + (engine.bus.s + PUSHED_BY_BRK) % 256) - 2) & 0xFFFF


def line_begun(engine: Engine) -> int | None:
    """At a statement: its line, if it is the first there."""
    place = statement_place(engine.memory)
    return place >> LINE_SHIFT if place & STARTS_LINE else None


class StopRequest(NamedTuple):
    """Where a debugger wants the core's runs to end. They end at errors, BRK and READY too."""

    lines: frozenset[int]  # at the start of these
    floor: int | None  # and at each statement whose stack pointer is not below this


class Flow:
    """Keeps the core's traps set for just what is being watched."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.breakpoints: set[int] = set()
        self.log_readers: list[LogReader] = []
        self.ready_actions: list[Callable[[Ending], object]] = []
        self.resuming = self.stepping = False
        self.failing = False  # BASIC has raised an error since it was last at READY
        self.crash: Ending | None = None  # or machine code has come to a BRK
        self.stop: Statement | None = None  # the last one stopped at
        self.stopped = False  # at a statement or at READY, in this call of `resume`
        self.monitoring = ExitStack()
        self._request: StopRequest | None = None
        self._marked_lines: set[int] = set()
        self._watched_text: dict[object, set[int]] = {}

    def listen(self, listeners: list[T], listener: T) -> ExitStack:
        """Add to `log_readers` or `ready_actions`, until the result is closed."""
        listeners.append(listener)
        self.set_traps()
        removal = ExitStack()
        removal.callback(self.set_traps)
        removal.callback(listeners.remove, listener)
        return removal

    def set_breakpoints(self, lines: set[int]) -> None:
        self.breakpoints = lines
        self.set_traps()

    def ask(self, request: StopRequest | None) -> None:
        """The debugger sees to the runs that end for it."""
        if request != self._request:
            self._request = request
            self.set_traps()

    def watch_text(self, watcher: object, addresses: Iterable[int]) -> None:
        """Have the text pointer's visits to these addresses logged, in place of those that the watcher gave before."""
        traps = self.engine.bus.traps
        for address in self._watched_text.pop(watcher, ()):
            traps[address] &= ~TRAP_READ | self.engine.bus.watchpoints.marks[address]
        if watched := {address for address in addresses if SHIFT_STATE < address < BASIC_END}:
            self._watched_text[watcher] = watched
        for address in set().union(*self._watched_text.values()):
            traps[address] |= TRAP_READ

    def set_traps(self) -> None:
        bus, request = self.engine.bus, self._request or StopRequest(frozenset(), None)
        lines = self.breakpoints | request.lines
        for line in lines ^ self._marked_lines:
            bus.probe.break_lines[line >> 3] ^= 1 << (line & 7)
        self._marked_lines = lines
        bus.probe.stepping, bus.probe.logging = self.stepping or request.floor is not None, bool(self.log_readers)
        bus.probe.step_floor = 0 if self.stepping else request.floor or 0
        statements = bool(lines or self.log_readers or bus.probe.stepping)
        endings = bool(self.log_readers or self.ready_actions or self.resuming or self._request)
        for vector in (STATEMENT_VECTOR, ERROR_VECTOR, READY_VECTOR, BRK_VECTOR):
            wanted = statements if vector == STATEMENT_VECTOR else endings
            bus.traps[vector] = bus.traps[vector] & ~TRAP_VECTOR | TRAP_VECTOR * wanted
        self.monitoring.close()
        if statements or endings:
            self.monitoring = self.engine.monitor(self.after_run)

    def resume(self, timeout: float, stepping: bool = False) -> Statement | None:
        """Run to a breakpoint or, when stepping, to any statement. None if BASIC comes back to READY first."""
        self.resuming, self.stepping, self.stopped = True, stepping, False
        self.set_traps()
        try:
            self.engine.advance(self.engine.after(timeout), done=lambda: self.stopped)
        finally:
            self.resuming = self.stepping = False
            self.set_traps()
        if not self.stopped:
            goal = "another statement" if stepping else "a breakpoint"
            raise Timeout(f"BASIC did not come to {goal} or to READY in {timeout:g} emulated seconds")
        return self.stop

    def after_run(self, events: int) -> None:
        engine, probe = self.engine, self.engine.bus.probe
        if probe.log_count:
            log, probe.log_count = bytes(probe.log[: probe.log_count]), 0
            for reader in self.log_readers:
                reader(log)
        if not events & VECTOR_TAKEN:
            return
        if probe.vector == ERROR_VECTOR:
            self.failing = engine.bus.x < NO_ERROR
        elif probe.vector == READY_VECTOR:
            self.at_ready()
        elif probe.vector == BRK_VECTOR:
            self.crash = self.read_crash() if engine.bus.pc == DEFAULT_BRK_HANDLER else None
        elif self.stepping or self.is_at_breakpoint():
            self.stop, self.stopped = read_statement(engine, statement_place(engine.memory))(engine.now), True
            if not self.resuming:
                raise Breakpoint(f"stopped at the breakpoint on line {self.stop.line}")

    def is_at_breakpoint(self) -> bool:
        return bool(self.breakpoints) and line_begun(self.engine) in self.breakpoints

    def read_crash(self) -> Ending:
        engine = self.engine
        address, line = brk_address(engine), engine.word(CURRENT_LINE)
        message = f"a BRK instruction at ${address:04X} ({address}) ended the program; is its machine code in memory?"
        return Ending("", message, line=line if line < DIRECT_MODE else None)

    def at_ready(self) -> None:
        ending = read_ending(self.engine, self.failing) or Ending("")  # storing a typed line prints nothing
        if self.crash:
            ending = self.crash._replace(text=ending.text)
        self.stop, self.stopped, self.failing, self.crash = None, True, False, None
        for action in tuple(self.ready_actions):
            action(ending)
