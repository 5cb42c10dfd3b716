"""Stops machine code: at breakpoints and watchpoints, which VICE together calls checkpoints, and after a step.

Nothing here runs the machine. Whichever call does, raises `Stopped`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from c64emu.core.cpu.instructions import INSTRUCTIONS
from c64emu.core.signals import BREAKPOINT, RAM_SIZE, STACK, STACK_PAGE, TRAP_BREAK, TRAP_READ, TRAP_WRITE, WATCHED
from c64emu.core.watchpoints import KIND_SHIFT, MOST_HITS, OLD_SHIFT
from c64emu.errors import Breakpoint, InputError
from c64emu.inspect.traps import ANY_ACCESS, Traps
from c64emu.machine.engine import Engine, Steps, Task, Wait

EXECUTE, READ, WRITE = TRAP_BREAK, TRAP_READ, TRAP_WRITE
CALLS = ("jsr", "brk")  # the core takes an interrupt for a BRK
RETURNS = ("rts", "rti")


@dataclass(eq=False)
class Point:
    """What every breakpoint and watchpoint has. EXECUTE stops before an instruction, and READ or WRITE after it."""

    addresses: range = range(0)
    kinds: int = EXECUTE
    number: int = 0
    temporary: bool = False  # it is removed at its first hit that is not ignored
    ignore: int = 0  # so many more hits pass
    hits: int = 0  # the times that it was met with its condition true
    enabled: bool = True

    def covers(self, address: int, kind: int) -> bool:
        return bool(kind & self.kinds) and address in self.addresses

    def count_hit(self) -> bool:
        """Gives False if the hit is ignored."""
        self.hits += 1
        passes, self.ignore = self.ignore > 0, max(self.ignore - 1, 0)
        return not passes


@dataclass(eq=False)
class Checkpoint(Point):
    condition: Callable[[], object] | None = None
    stops: bool = True  # otherwise it is a tracepoint, whose hits go to `on_trace`


class Access(NamedTuple):
    address: int
    kind: int  # READ or WRITE
    old: int  # the byte of RAM or ROM that was there
    source: int  # the address of the instruction


class Stopped(Breakpoint):
    """`checkpoints` is empty if only a step has ended."""

    def __init__(self, pc: int, checkpoints: list[Checkpoint], accesses: list[Access]) -> None:
        super().__init__(f"stopped at {'the breakpoint at ' * bool(checkpoints and not accesses)}${pc:04X}")
        self.checkpoints = checkpoints
        self.accesses = accesses


def watched_accesses(engine: Engine) -> list[Access]:
    """The watched reads and writes that the last instruction made."""
    noted = engine.bus.watchpoints
    hits = noted.hits[: min(noted.hit_count, MOST_HITS)]
    return [Access(hit & 0xFFFF, hit >> KIND_SHIFT & 0xFF, hit >> OLD_SHIFT, noted.hit_source) for hit in hits]


class Checkpoints:
    def __init__(self, engine: Engine, traps: Traps) -> None:
        self._engine = engine
        self._traps = traps
        self.on_trace: Callable[[Checkpoint], object] = bool
        self.is_suspended = False
        self._checkpoints: dict[int, Checkpoint] = {}  # by number
        self._numbers = count(1)
        self._monitoring = ExitStack()
        self._steps_left = 0
        self._passes_calls = False
        self._step_began = 0
        self._single_steps: Task | None = None  # cuts each run after one instruction
        self._frames = range(0)  # while a return is awaited: the part of the stack that it will pull from
        self._depth = 0  # calls that were made in that part since
        self._in_interrupt = False

    def __iter__(self) -> Iterator[Checkpoint]:
        return iter(tuple(self._checkpoints.values()))

    def __len__(self) -> int:
        return len(self._checkpoints)

    def get(self, number: int) -> Checkpoint | None:
        return self._checkpoints.get(number)

    def add(self, checkpoint: Checkpoint) -> Checkpoint:
        """It is given the next number."""
        self.replace((), [checkpoint])
        return checkpoint

    def remove(self, checkpoint: Checkpoint) -> None:
        self.replace([checkpoint], ())

    def replace(self, old: Iterable[Checkpoint], new: Sequence[Checkpoint]) -> None:
        if not all(0 <= each.addresses.start < each.addresses.stop <= RAM_SIZE for each in new):
            raise InputError("addresses run from 0 to $FFFF, and a range from its lowest to its highest")
        for each in old:
            self._checkpoints.pop(each.number, None)
        for each in new:
            each.number = next(self._numbers)
            self._checkpoints[each.number] = each
        self._set_traps()

    def enable(self, checkpoint: Checkpoint, enabled: bool = True) -> None:
        checkpoint.enabled = enabled
        self._set_traps()

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Nothing stops the machine or counts as a hit in the block."""
        self.cancel_step()
        self.is_suspended = True
        try:
            yield
        finally:
            self.is_suspended = False

    def _count_hits(self, events: int) -> list[Checkpoint]:
        """After a run that has ended with these events. Gives the checkpoints that stop the machine."""
        touched = [access[:2] for access in watched_accesses(self._engine)] if events & WATCHED else []
        touched += [(self._engine.bus.pc, EXECUTE)] if events & BREAKPOINT else []
        met = [each for each in self if each.enabled and any(each.covers(*access) for access in touched)]
        hit = [each for each in met if (not each.condition or each.condition()) and each.count_hit()]
        if used_up := [each for each in hit if each.temporary]:
            self.replace(used_up, ())
        for each in hit:
            if not each.stops:
                self.on_trace(each)
        return [each for each in hit if each.stops]

    # Steps. Each is only set up here, and is forgotten at any stop.

    def step_into(self, count: int = 1) -> None:
        """Stop after so many instructions. Entering an interrupt counts as one."""
        self._begin_steps(count, passes_calls=False)

    def step_over(self, count: int = 1) -> None:
        """The same, but a subroutine counts as one, and an interrupt as none."""
        self._begin_steps(count, passes_calls=True)

    def step_out(self) -> None:
        """Stop after the RTS or RTI that leaves this routine."""
        self.cancel_step()
        self._steps_left = 1
        self._await_return(in_interrupt=False)

    def cancel_step(self) -> None:
        self._end_single_steps()
        self._steps_left, self._frames = 0, range(0)
        self._set_traps()

    def _begin_steps(self, count: int, passes_calls: bool) -> None:
        def each_instruction() -> Steps:
            while True:
                yield Wait(self._engine.now + 1)

        self._end_single_steps()
        self._steps_left, self._passes_calls, self._frames = max(count, 1), passes_calls, range(0)
        self._step_began, self._single_steps = self._engine.now, self._engine.start(each_instruction())
        self._set_traps()

    def _end_single_steps(self) -> None:
        if self._single_steps:
            self._single_steps.cancel()
        self._single_steps = None

    def _await_return(self, in_interrupt: bool) -> None:
        self._end_single_steps()
        self._frames = range(STACK + min(self._engine.bus.s + 1, 0xFF), STACK_PAGE.stop)
        self._depth, self._in_interrupt = 0, in_interrupt
        self._set_traps()

    def _step_has_ended(self, events: int) -> bool:
        bus = self._engine.bus
        name = INSTRUCTIONS[bus.opcode].name
        if self._frames:
            if not events & WATCHED or all(at not in self._frames for at, *_ in watched_accesses(self._engine)):
                return False
            self._depth += (name in CALLS) - (name in RETURNS)
            if self._depth >= 0:
                return False
            self._steps_left -= not self._in_interrupt
        elif self._engine.now == self._step_began:
            return False
        elif self._passes_calls and name in CALLS:
            self._await_return(in_interrupt=bus.opcode != bus.inspect(bus.source) and name == "brk")
            return False
        else:
            self._steps_left -= 1
        self._step_began = self._engine.now
        if self._steps_left and self._frames:
            self._begin_steps(self._steps_left, self._passes_calls)
        return not self._steps_left

    def _set_traps(self) -> None:
        wanted = [(each.addresses, each.kinds) for each in self if each.enabled]
        self._traps.set(self, wanted + [(self._frames, ANY_ACCESS)] * bool(self._frames))
        self._monitoring.close()
        if wanted or self._steps_left:
            self._monitoring = self._engine.monitor(self._after_run)

    def _after_run(self, events: int) -> None:
        stopping = self._count_hits(events) if events & (BREAKPOINT | WATCHED) and not self.is_suspended else []
        if stopping or (self._steps_left and self._step_has_ended(events)):
            accesses = watched_accesses(self._engine) if stopping and events & WATCHED else []
            self.cancel_step()
            raise Stopped(self._engine.bus.pc, stopping, accesses)
