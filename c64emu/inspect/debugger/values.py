"""BASIC's variables as a debugger names, shows, follows and sets them."""

import math
import re
from collections.abc import Callable, Iterator

from c64emu.errors import InputError
from c64emu.formats.keywords import KEYWORDS
from c64emu.formats.spelling import STRING
from c64emu.inspect.debugger.evaluator import Value, with_short_names
from c64emu.inspect.debugger.guest import Guest
from c64emu.inspect.debugger.points import Variable
from c64emu.inspect.text import source_map_of
from c64emu.inspect.variables import NOT_STORED, Entry, Plain, full_name
from c64emu.machine import cells

SHOWN_ELEMENTS = 8
_TARGET = re.compile(r"\s*([a-z][a-z0-9]*[%$]?)\s*(?:\((.*)\))?\s*", re.IGNORECASE | re.ASCII)


def shown(value: Plain) -> str:
    """A string in quotes, or a number with BASIC's nine digits."""
    return f'"{value}"' if isinstance(value, str) else re.sub(r"^(-?)0\.", r"\1.", f"{value:.9g}")


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for piece in re.findall(f"{STRING}|.", text):
        depth += (piece == "(") - (piece == ")")
        if piece == separator and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def find_variable(guest: Guest, text: str, evaluate: Callable[[str], Value]) -> Variable:
    """Such as `n`, `@score`, `m%(i+1,2)` or, for a whole array, `m%()`. It need not exist yet."""
    if not (match := _TARGET.fullmatch(with_short_names(guest._engine, text))):
        raise InputError(f"{text} is not a variable, such as n, a$, m%(3) or m%()")
    if keyword := next((word for word in KEYWORDS if word in match[1].upper()), None):
        advice = "; for a byte of memory, give its address alone" * (keyword == "PEEK")
        raise InputError(f"{match[1]} holds the keyword {keyword}, so it cannot be a variable{advice}")
    name, entries = full_name(match[1]), guest.basic.variables.entries()
    if match[2] is None:
        if name in NOT_STORED:
            raise InputError(f"BASIC works {name} out when it is read, and keeps no such variable")
        return Variable(name if name in entries or f"{name}()" not in entries else f"{name}()")
    index = [evaluate(part).value for part in split_outside_brackets(match[2], ",")] if match[2].strip() else []
    numbers = tuple(int(each) for each in index if not isinstance(each, bytes) and each >= 0)
    variable = Variable(f"{name}()", numbers)
    if len(numbers) < len(index) or (variable.name in entries and not entry_of(guest, variable)):
        raise InputError(f"{text} is not an element of its array")
    return variable


def entry_of(guest: Guest, variable: Variable) -> Entry | None:
    """Where it is in memory, if it exists."""
    entry = guest.basic.variables.entries().get(variable.name)
    if not (entry and variable.subscripts):
        return entry
    if len(variable.subscripts) != len(entry.shape) or any(map(int.__ge__, variable.subscripts, entry.shape)):
        return None
    return entry.element(order_of(variable.subscripts, entry.shape))


def order_of(index: tuple[int, ...], shape: tuple[int, ...]) -> int:
    """In memory, the first index runs fastest."""
    return sum(at * math.prod(shape[:axis]) for axis, at in enumerate(index))


def index_of(order: int, shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(order // math.prod(shape[:axis]) % size for axis, size in enumerate(shape))


def written_name(guest: Guest, variable: Variable) -> str:
    """With the author's long name, if there is one."""
    source_map, short = source_map_of(guest._engine), variable.name.removesuffix("()")
    name = source_map.long_names.get(short.upper(), short) if source_map else short
    return name + f"({','.join(map(str, variable.subscripts))})" * (short != variable.name)


def summary(guest: Guest, entry: Entry) -> str:
    """The value, or the start of an array."""
    if not entry.shape:
        return shown(guest.basic.variables.value(entry))
    count = len(entry.addresses)
    first = guest.basic.variables.values(entry._replace(shape=(min(count, SHOWN_ELEMENTS),)))
    bounds = ",".join(str(size - 1) for size in entry.shape)
    return f"dim({bounds}) {', '.join(map(shown, first))}{', ...' * (count > SHOWN_ELEMENTS)}"


def elements(guest: Guest, name: str, wanted: slice = slice(None)) -> Iterator[tuple[Variable, Plain]]:
    """The elements of an array, with the last index running fastest."""
    if entry := guest.basic.variables.entries().get(name):
        for order in range(len(entry.addresses))[wanted]:
            index = index_of(order, entry.shape[::-1])[::-1]
            yield Variable(name, index), guest.basic.variables.value(entry.element(order_of(index, entry.shape)))


def assign(guest: Guest, variable: Variable, value: Value) -> None:
    entry = entry_of(guest, variable)
    if variable.name.endswith("()") and not entry:
        raise InputError(f"the array {variable.name} has not been made yet")
    is_whole = variable.name.removesuffix("()").endswith("%") and isinstance(value.value, float)
    guest.basic.variables.write(variable.name, math.floor(float(value.value)) if is_whole else value.value, entry)


class VariableWatch:
    """Tells when the value of a variable has changed, wherever BASIC makes it or moves it."""

    def __init__(self, guest: Guest, variable: Variable) -> None:
        self._guest, self._variable = guest, variable
        self._entry: Entry | None = None
        self._values: list[Plain] = []
        self._written: set[int] = set()  # the elements that have been written to since the last `change`
        self.addresses: list[range] = []  # a write to any of these may be a change
        self.change()

    def note_write(self, address: int) -> bool:
        """Gives whether a write to this address may have changed the variable."""
        if self._entry and address in self.addresses[-1]:
            self._written.add((address - self._entry.address) // self._entry.addresses.step)
        return any(address in addresses for addresses in self.addresses)

    def accept_value(self) -> None:
        """Take the present value as the old one."""
        self._entry = None
        self.change()

    def change(self) -> str | None:
        """What has changed since the last call, if anything. A variable that does not exist is 0 or empty."""
        guest, variables = self._guest, self._guest.basic.variables
        entry, before, written = entry_of(guest, self._variable), self._entry, self._written
        self._entry, self._written = entry, set()
        # BASIC makes a new variable or array where one of these points. After CLR, the first variable is made anew.
        pointers = [cells.VARIABLES_START, *(() if entry else (cells.ARRAYS_START, cells.ARRAYS_END))]
        self.addresses = [range(at, at + 1) for at in map(guest._engine.word, pointers)]
        if not entry:
            self._values = []
            return None
        self.addresses.append(range(entry.address, entry.addresses.stop))
        if len(self._values) != len(entry.addresses):
            self._values = ["" if entry.suffix == "$" else 0] * len(entry.addresses)
        found = None
        for order in sorted(written) if entry == before else range(len(self._values)):
            old, new = self._values[order], variables.value(entry.element(order))
            self._values[order] = new
            if old != new and not found:
                changed = Variable(self._variable.name, self._variable.subscripts or index_of(order, entry.shape))
                found = f"{written_name(guest, changed)} from {shown(old)} to {shown(new)}"
        return found
