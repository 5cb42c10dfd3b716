"""BASIC's variables and arrays, where they lie in memory.

A variable is two bytes of name and five of value. An array is two of name, two of length, the number of dimensions,
the size of each from the last to the first, then the values with the first index running fastest.
"""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from c64emu.errors import InputError
from c64emu.formats.escapes import spell
from c64emu.formats.keys import encode_keys
from c64emu.formats.patterns import regex
from c64emu.formats.petscii import RETURN, is_control, to_text
from c64emu.inspect.floats import FLOAT_SIZE, pack_float, unpack_float
from c64emu.machine import cells
from c64emu.machine.engine import Engine
from c64emu.machine.screen import Screen

VARIABLE_SIZE = 7
ARRAY_HEADER = 5
VALUE_SIZES = {"": FLOAT_SIZE, "%": 2, "$": 3}
SUFFIXES = {(0, 0): "", (1, 1): "%", (0, 1): "$"}  # by the top bits of the name; the fourth kind is a DEF FN
TOP_BITS = {suffix: bits for bits, suffix in SUFFIXES.items()}
NAME = regex(r"([a-z][a-z0-9]?)[a-z0-9]*([%$]?)(\(\)?)?")
STORED_NAME = regex(rb"[A-Z][A-Z0-9\0]")
MOST_DIMENSIONS = 32  # NumPy's limit
NOT_STORED = ("ti", "ti$", "st")
LONGEST_STRING = 255
Plain = float | int | str


class Entry(NamedTuple):
    suffix: str
    address: int  # of the value, or of the first one
    shape: tuple[int, ...] = ()  # empty unless it is an array

    @property
    def addresses(self) -> range:
        size = VALUE_SIZES[self.suffix]
        return range(self.address, self.address + size * math.prod(self.shape), size)

    def element(self, order: int) -> "Entry":
        """One value of an array, counted in the order of memory."""
        return Entry(self.suffix, self.address + VALUE_SIZES[self.suffix] * order)


def full_name(name: str) -> str:
    """As BASIC knows it: two characters, any % or $, and () if an array is meant."""
    if not (match := NAME.fullmatch(name.lower().replace(" ", ""))):
        raise KeyError(f"{name!r} is not a variable's name, such as a, n%, a$ or m%()")
    return match[1] + match[2] + ("()" if match[3] else "")


def stored_name(first: int, second: int) -> tuple[str, str] | None:
    """The letters and the suffix. None for a DEF FN, and for junk that no program could name."""
    suffix, letters = SUFFIXES.get((first >> 7, second >> 7)), bytes([first & 0x7F, second & 0x7F])
    if suffix is None or not STORED_NAME.fullmatch(letters):
        return None
    return letters.decode().rstrip("\0").lower(), suffix


def string_text(string: bytes, lower_case: bool) -> str:
    """As the screen would show it, with escapes for control codes."""
    return string.decode("latin-1").translate(_spellings(lower_case))


@cache
def _spellings(lower_case: bool) -> list[str]:
    codes = (bytes([code]) for code in range(256))
    return [spell(one) if is_control(one[0]) and one[0] != RETURN else to_text(one, lower_case) for one in codes]


@lru_cache(maxsize=8)
def _scalars(start: int, first_letters: bytes, second_letters: bytes) -> dict[str, Entry]:
    """The variables that are no arrays. Their values are left out of the arguments, since they keep changing."""
    entries: dict[str, Entry] = {}
    for order, letters in enumerate(zip(first_letters, second_letters, strict=True)):
        if name := stored_name(*letters):
            entries.setdefault("".join(name), Entry(name[1], start + order * VARIABLE_SIZE + 2))
    return entries


class Variables:
    def __init__(self, engine: Engine, screen: Screen) -> None:
        self.engine = engine
        self.screen = screen

    def entries(self) -> dict[str, Entry]:
        """All of them by full name, in the order that they were made. Of two with one name, BASIC finds the first."""
        start, end = self.engine.word(cells.VARIABLES_START), self.engine.word(cells.ARRAYS_START)
        table = bytes(self.engine.memory[start : end - (end - start) % VARIABLE_SIZE]) if start < end else b""
        entries = dict(_scalars(start, table[::VARIABLE_SIZE], table[1::VARIABLE_SIZE]))
        for name, entry in self._arrays():
            entries.setdefault(name, entry)
        return entries

    def _arrays(self) -> Iterator[tuple[str, Entry]]:
        engine, memory = self.engine, self.engine.memory
        at, end = engine.word(cells.ARRAYS_START), engine.word(cells.ARRAYS_END)
        while at + ARRAY_HEADER < end and (name := stored_name(*memory[at : at + 2])):
            sizes = range(at + ARRAY_HEADER, at + ARRAY_HEADER + 2 * memory[at + 4], 2)
            entry = Entry(name[1], sizes.stop, tuple(int.from_bytes(memory[i : i + 2]) for i in reversed(sizes)))
            at += engine.word(at + 2)
            is_shaped = 0 < len(entry.shape) <= MOST_DIMENSIONS and all(entry.shape)
            if not is_shaped or entry.addresses.stop != at or at > end:
                return  # it is junk, or BASIC is in the middle of making or moving it
            yield "".join(name) + "()", entry

    def find(self, name: str) -> Entry:
        """A plain name means the array if there is no variable of that name."""
        wanted, entries = full_name(name), self.entries()
        if entry := entries.get(wanted) or entries.get(f"{wanted}()"):
            return entry
        raise KeyError(f"BASIC has no variable {wanted}; it has {', '.join(entries) or 'none'}")

    def string_bytes(self, address: int) -> bytes:
        start = self.engine.word(address + 1)
        return bytes(self.engine.memory[start : start + self.engine.memory[address]])

    def read(self, entry: Entry) -> Any:
        if not entry.shape:
            return self.value(entry)
        import numpy as np

        return np.array(self.values(entry), object if entry.suffix == "$" else None).reshape(entry.shape, order="F")

    def value(self, entry: Entry) -> Plain:
        """The value of a variable or of one element."""
        return self._value_at(entry.suffix, entry.address)

    def values(self, entry: Entry) -> list[Plain]:
        """Every value, in the order of memory."""
        return [self._value_at(entry.suffix, address) for address in entry.addresses]

    def _value_at(self, suffix: str, address: int) -> Plain:
        if suffix == "$":
            return string_text(self.string_bytes(address), self.screen.lower_case)
        stored = self.engine.memory[address : address + VALUE_SIZES[suffix]]
        return int.from_bytes(stored, signed=True) if suffix == "%" else unpack_float(bytes(stored))

    def write(self, name: str, value: Any, element: Entry | None = None) -> None:
        """Set a variable, making it if need be, or an element or all of an array. An error changes nothing."""
        wanted, entries = full_name(name), self.entries()
        entry = element or entries.get(wanted) or entries.get(f"{wanted}()")
        if entry is None and (wanted.endswith("()") or wanted in NOT_STORED):
            raise InputError(f"BASIC has no {wanted} in memory to set; an array needs its DIM first")
        suffix = entry.suffix if entry else wanted[len(wanted.rstrip("%$")) :]
        values = _spread(value, entry.shape, wanted) if entry and entry.shape else [value]
        packed = [self._pack(suffix, one, wanted) for one in values]
        needed = (0 if entry else VARIABLE_SIZE) + (sum(map(len, packed)) if suffix == "$" else 0)
        if needed and needed >= self.engine.word(cells.STRINGS_START) - self.engine.word(cells.ARRAYS_END):
            raise InputError(f"BASIC has no room for the {needed:,} bytes of {wanted}")
        for address, data in zip((entry or self._make(wanted, suffix)).addresses, packed, strict=True):
            stored = self._store_string(data) if suffix == "$" else data
            self.engine.memory[address : address + len(stored)] = stored

    def _pack(self, suffix: str, value: Any, name: str) -> bytes:
        if (suffix == "$") != isinstance(value, str | bytes):
            kinds = "a string, not a number" if suffix == "$" else "a number, not a string"
            raise InputError(f"{name} holds {kinds}")
        if suffix == "$":
            data = encode_keys(value, self.screen.lower_case) if isinstance(value, str) else value
            if len(data) > LONGEST_STRING:
                raise InputError(f"{name} holds at most {LONGEST_STRING} characters, not {len(data):,}")
            return bytes(data)
        if suffix == "":
            return pack_float(float(value))
        if not -0x8000 <= value < 0x8000 or value != int(value):
            raise InputError(f"{name} holds a whole number from -32768 to 32767, not {value}")
        return int(value).to_bytes(2, signed=True)

    def _store_string(self, data: bytes) -> bytes:
        """Put it below the other strings, and give its descriptor."""
        start = self.engine.word(cells.STRINGS_START) - len(data)
        self.engine.memory[start : start + len(data)] = data
        self.engine.set_word(cells.STRINGS_START, start)
        return bytes([len(data)]) + start.to_bytes(2, "little")

    def _make(self, name: str, suffix: str) -> Entry:
        """Add a variable after the others, moving the arrays up."""
        engine, letters = self.engine, name.removesuffix(suffix).upper().ljust(2, "\0").encode()
        start, end = engine.word(cells.ARRAYS_START), engine.word(cells.ARRAYS_END)
        if start > end:
            raise InputError(f"cannot make {name}, as BASIC's pointers to its arrays are damaged; CLR mends them")
        new = bytes(letter | bit << 7 for letter, bit in zip(letters, TOP_BITS[suffix], strict=True))
        engine.memory[start : end + VARIABLE_SIZE] = new.ljust(VARIABLE_SIZE, b"\0") + bytes(engine.memory[start:end])
        engine.set_word(cells.ARRAYS_START, start + VARIABLE_SIZE)
        engine.set_word(cells.ARRAYS_END, end + VARIABLE_SIZE)
        return Entry(suffix, start + 2)


def _spread(value: Any, shape: tuple[int, ...], name: str) -> list[Any]:
    """A value for each element, in the order of memory."""
    import numpy as np

    values = np.array(value, object)
    try:
        return list(np.broadcast_to(values, shape).ravel(order="F"))
    except ValueError:
        raise InputError(f"{name} has the shape {shape}, which values of shape {values.shape} do not fill") from None
