"""The syntax tree of a line of BASIC V2. Every position is an offset into the line's tokenised text."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

SYNTAX = "SYNTAX"
TYPE_MISMATCH = "TYPE MISMATCH"
BUILT_IN = frozenset({"TI", "TI$", "ST"})  # the variables that BASIC sets itself

Form = Literal["number", "string", "variable", "element", "fn", "function", "operator"]


class Expression(NamedTuple):
    """`text` is a constant's characters, a name with its $ or %, a function's keyword, or an operator.

    Brackets leave no node. `start` and `end` span that text alone, without the operands.
    """

    form: Form
    text: str
    start: int
    end: int
    is_string: bool | None  # None for USR, which may give either
    operands: Sequence["Expression"] = ()  # or subscripts, or arguments

    def walk(self) -> Iterator["Expression"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.operands)


class Jump(NamedTuple):
    """A line number in a statement. Where the digits are missing, BASIC reads 0, and `start` equals `end`."""

    number: int
    start: int
    end: int


class Fault(NamedTuple):
    """Why a statement cannot run."""

    error: str  # SYNTAX or TYPE_MISMATCH
    at: int
    reason: str
    when: str = ""  # the condition on which BASIC reads that far, if it does not always
    is_vague: bool = False  # the reason says only what BASIC expected


class Statement:
    """One statement. An IF ends with its THEN, and governs all the statements after it in the line.

    `keyword` is LET for any assignment, GOTO also for GO TO and for the number after THEN, ON GOTO or ON GOSUB for ON,
    and empty if the statement starts with nothing that can start one. One with a fault holds what was read before it.
    """

    __slots__ = ("end", "fault", "jumps", "keyword", "oversight", "start", "targets", "unread", "values")

    def __init__(self, start: int) -> None:
        self.keyword = ""
        self.start = self.end = start
        self.unread = start  # from here to the end is text that BASIC skips, or leaves to machine code, or fails at
        self.targets: list[Expression] = []  # what it sets, declares or counts with; for DEF, function and parameter
        self.values: list[Expression] = []  # what it evaluates
        self.jumps: list[Jump] = []  # for LIST, the ends of the range that are given
        self.fault: Fault | None = None
        self.oversight: Fault | None = None  # a mismatch of types that BASIC misses, to go on with nonsense


def identity(name: str) -> str:
    """What BASIC keeps of a name: two characters, and the $ or %."""
    return name[:-1][:2] + name[-1] if name[-1] in "$%" else name[:2]


def key(node: Expression) -> str:
    """What tells one variable, array or function from all others: "SC$", "SC$()" or "FN SC"."""
    return decorated(identity(node.text), node)


def decorated(name: str, node: Expression) -> str:
    return name if node.form == "variable" else f"FN {name}" if node.form == "fn" else f"{name}()"
