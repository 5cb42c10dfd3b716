"""The pieces that translated code is put together from, and what is known on the way to each."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

# S and the cycles go from function to function as arguments. These go in the bus, and only if they have changed.
PARKED = ("a", "x", "y", "c", "nz", "v", "d", "i")
# The ways out of a function: what else each is given, and what it does once the registers are parked.
WAYS_OUT = {
    "go": ("BlockFunction function", ("return function(bus, r.s, r.cycles + owed)",)),
    "stray": ("BlockFunction function", ("return go_rarely(bus, r.s, r.cycles + owed, function)",)),
    "leave": ("long long pc", ("bus.pc = pc", "return go_rarely(bus, r.s, r.cycles + owed, leave)")),
}


def block_name(address: int) -> str:
    return f"block_{address:04x}"


def trace_name(address: int) -> str:
    return f"trace_{address:04x}"


def entry_name(address: int) -> str:
    """Stands for the trace at this address if it gets one, and else for the block."""
    return f"entry_{address:04x}"


class Call(NamedTuple):
    """A JSR whose subroutine was copied in."""

    back: int  # where it returns to
    depth: int | None  # of the stack after it; None once something may have changed the address there


@dataclass(frozen=True)
class Path:
    """What is known on the way to an instruction."""

    owed: int = 0  # cycles not yet added to `r.cycles`
    unchecked: int = 0  # cycles since the limit was last looked at
    changed: frozenset[str] = frozenset()  # registers
    depth: int = 0  # bytes pushed, less those pulled
    calls: tuple[Call, ...] = ()
    passed: frozenset[tuple[int, tuple[int, ...]]] = frozenset()  # addresses, each with its `returns`
    chrget_checked: bool = False
    after_bit: bool = False  # N is still that of a BIT, whose operand is in `tested`
    # In a trace:
    visits: tuple[int, ...] = ()  # the times that the sample came this way, each as the number of its next jump
    chance: float = 1.0  # that the trace takes this way
    loop: "tuple[int, Path] | None" = None  # the head of the innermost loop, and what is known there

    @property
    def returns(self) -> tuple[int, ...]:
        return tuple(call.back for call in self.calls)

    def plus(self, cycles: int) -> "Path":
        return replace(self, owed=self.owed + cycles, unchecked=self.unchecked + cycles)

    def narrowed(self, visits: tuple[int, ...]) -> "Path":
        """For the way on that only these of its visits took."""
        return replace(self, visits=visits, chance=self.chance * len(visits) / max(len(self.visits), 1))

    def pushed(self, count: int) -> "Path":
        """A return address that has been pulled may be pushed again as another."""
        depth = self.depth + count
        calls = (call if call.depth is None or call.depth <= depth else Call(call.back, None) for call in self.calls)
        return replace(self, depth=depth, calls=tuple(calls))

    def unsure_of_stack(self) -> "Path":
        return replace(self, calls=tuple(Call(call.back, None) for call in self.calls))


@dataclass(frozen=True)
class Text:
    """Lines of code, and the most cycles that they take before the limit is looked at again."""

    lines: tuple[str, ...] = ()
    cycles: int = 0

    def __add__(self, rest: "Text") -> "Text":
        return Text(self.lines + rest.lines, self.cycles + rest.cycles)

    def under(self, heading: str) -> "Text":
        return Text((heading, *(f"    {line}" for line in self.lines)), self.cycles)


def do(*lines: str, cycles: int = 0) -> Text:
    return Text(lines, cycles)


def either(condition: str, then: Text, otherwise: Text) -> Text:
    """`then` does not come back."""
    return Text(then.under(f"if {condition}:").lines + otherwise.lines, max(then.cycles, otherwise.cycles))


def park(names: frozenset[str]) -> Text:
    return do(*(f"bus.{name} = r.{name}" for name in PARKED if name in names))


def way_out(way: str, path: Path, where: int | str) -> Text:
    """One call of an inline function, because Cython takes its time over each statement."""
    parked = "".join(f"_{name}" for name in PARKED if name in path.changed)
    return do(f"return {way}_parking{parked}(r, bus, {path.owed}, {where})")


def define_ways_out(source: str) -> Text:
    """Those of these functions that the source calls."""
    text = do()
    for way, parked in sorted(set(re.findall(r"(\w+)_parking(\w*)", source))):
        parameter, lines = WAYS_OUT[way]
        heading = f"cdef inline int {way}_parking{parked}(Registers* r, Board bus, long long owed, {parameter})"
        text += (park(frozenset(parked.split("_"))) + do(*lines)).under(f"{heading} noexcept nogil:")
    return text


def hand_over(path: Path, function: str, rarely: bool = False) -> Text:
    return way_out("stray" if rarely else "go", path, function)


def leave(path: Path, pc: int | str) -> Text:
    """To the interpreter."""
    return way_out("leave", path, pc)


def leave_if(condition: str, path: Path, pc: int | str, rest: Text, first: tuple[str, ...] = ()) -> Text:
    return either(f"unlikely({condition})", do(*first) + leave(path, pc), rest)


def within_limit(path: Path, address: int, rest: Text) -> Text:
    """Go on only if all of `rest` surely ends by the limit."""
    return Text(leave_if(f"r.cycles > {-path.owed - rest.cycles}", path, address, rest).lines)


def settle(path: Path) -> tuple[Text, Path]:
    """For what looks at `r.cycles`."""
    return do(f"r.cycles += {path.owed}"), replace(path, owed=0)
