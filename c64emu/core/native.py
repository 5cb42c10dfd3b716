"""What the core's modules use to tell the build how to lay them out in C. Uncompiled, it is ordinary Python.

The subset that compiles, to which `builder/subset.py` holds the core where it can tell:

- Values are `int` (64 bits), `bool` and `float`. A local is an `int` unless it is annotated. Divide only numbers
  that are not negative.
- Classes are dataclasses. A field has a constant default, is one of the arrays below, or is another class (`part`).
  An array's name is not used for any other kind of field. Indexes are not checked, so mask them.
- A class may inherit fields and methods. Nothing is dispatched at run time: a function that takes a `generic` class is
  compiled once for each class that derives from it.
- A part or an array may be passed as an argument, but not put in a local.
- Module constants are numbers, or tuples of ints. Top-level names are unique across the core.
- Nothing raises, and there are no strings, lists or other Python objects.
"""

from array import array
from collections.abc import Callable
from dataclasses import field
from typing import TypeVar

T = TypeVar("T")


def byte_array(length: int, saved: bool = True) -> bytearray:
    """Bytes, at first zero. Snapshots leave out an array that is not `saved`."""
    return field(default_factory=lambda: bytearray(length), metadata={"length": length, "item": "B", "saved": saved})


def int_array(length: int, saved: bool = True, item: str = "q") -> "array[int]":
    """Signed numbers, at first zero: 64 bits each, or 16 if `item` is "h"."""
    metadata = {"length": length, "item": item, "saved": saved}
    return field(default_factory=lambda: array(item, [0]) * length, metadata=metadata)


def attached_bytes() -> bytearray:
    """Bytes that the host supplies, by assigning a bytearray. At first there are none. The host also saves them."""
    return field(default_factory=bytearray, metadata={"length": 0, "item": "B", "saved": False, "attached": True})


def unsaved(default: T) -> T:
    """A number that snapshots leave out, because it is worked out again or belongs to the host."""
    return field(default=default, metadata={"saved": False})


def within(most: int, least: int = 0, default: int | None = None) -> int:
    """A number that an index, a divisor or a loop relies on. A snapshot's file is refused if it is out of range."""
    return field(default=least if default is None else default, metadata={"range": range(least, most + 1)})


def moment(default: int = 0, recent: bool = False) -> int:
    """A time, or NEVER. A snapshot's file is refused if it lies far ahead or, if it must be `recent`, far behind.

    A time is `recent` if the work of catching up from it grows with the distance.
    """
    return field(default=default, metadata={"moment": True, "recent": recent})


def part(kind: Callable[[], T], saved: bool = True) -> T:
    return field(default_factory=kind, metadata={"part": kind, "saved": saved})


def unlikely(condition: object) -> bool:
    """Tells the compiler to lay the code out for the other case."""
    return bool(condition)


def copy_bytes(target: bytearray, at: int, source: bytearray, start: int, length: int) -> None:
    """Between two arrays of bytes, as fast as the host can."""
    target[at : at + length] = source[start : start + length]


def store_word(target: bytearray, at: int, value: int) -> None:
    """Two bytes, the low one first, in one access of the host's."""
    target[at : at + 2] = (value & 0xFFFF).to_bytes(2, "little")


def load_word(source: bytearray, at: int) -> int:
    return int.from_bytes(source[at : at + 2], "little")


def inline(function: T) -> T:
    """Always compiled into its caller."""
    return function


def exposed(function: T) -> T:
    """Callable from Python too."""
    return function


def without_gil(function: T) -> T:
    """Callable from Python, which other threads may run meanwhile."""
    return function


def in_registers(kind: T) -> T:
    """Held in a local, its fields live in the host's registers. Only `inline` functions may be given it."""
    return kind


def generic(kind: T) -> T:
    """Only a base class. Functions that take it are compiled for each of its subclasses."""
    return kind


def per_opcode(function: T) -> T:
    """Compiled once for each opcode, with `instruction.NAME` replaced by what the instruction table says."""
    return function
