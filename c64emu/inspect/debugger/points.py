"""Breakpoints and watchpoints as the author gives them, and why the machine has stopped."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from c64emu.inspect.checkpoints import EXECUTE, READ, WRITE, Point

Reason = Literal["entry", "step", "breakpoint", "watchpoint", "error", "pause", "key", "end", "history"]
ACCESSES = {READ: "reads", WRITE: "writes", READ | WRITE: "reads and writes"}


class Variable(NamedTuple):
    name: str  # as BASIC knows it, such as "a$" or "m%()"
    subscripts: tuple[int, ...] = ()  # of one element; empty for all of an array


@dataclass(eq=False, kw_only=True)
class DebugPoint(Point):
    """A breakpoint or a watchpoint of the debugger's: on a line, on a variable or on addresses."""

    given: str  # the author's words for its place
    when: str = ""  # a condition, in BASIC or about machine code
    line: int | None = None
    variable: Variable | None = None

    @property
    def is_watchpoint(self) -> bool:
        return self.kinds != EXECUTE

    def __str__(self) -> str:
        if not self.is_watchpoint:
            text = f"Breakpoint {self.number} at {'line ' * self.given.isdigit()}{self.given}"
        else:
            text = f"Watchpoint {self.number} on {'' if self.variable else f'{ACCESSES[self.kinds]} of '}{self.given}"
        return text + f" if {self.when}" * bool(self.when)


class Stop(NamedTuple):
    reason: Reason
    time: int  # in cycles
    in_code: bool  # whether it is shown as a place in machine code, rather than in BASIC
    message: str = ""
    points: tuple[DebugPoint, ...] = ()
    written_at: int = 0  # for a watchpoint: when the instruction that it saw had ended
    status: int = 0  # at the end: the exit status that `c64emu run` would give
