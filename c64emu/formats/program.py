"""A program, read from a listing, an article, a web page, or a .prg, .p00 or .t64 file."""

import os
import warnings
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from c64emu.errors import C64Warning, InputError
from c64emu.formats.containers import open_wrapper
from c64emu.formats.document import MAX_FILE_BYTES, decode, is_text, read_file
from c64emu.formats.draft import NUMBERED, SourceError, SourceLine
from c64emu.formats.lines import (
    BASIC_END,
    BASIC_START,
    END_MARK,
    MAX_LINE_NUMBER,
    MEMORY_SIZE,
    is_closed,
    join_lines,
    relink,
    split_lines,
    word,
)

if TYPE_CHECKING:
    from c64emu.formats.sourcemap import SourceMap

DIALECTS = ("petcat", "upper", "mixed", "abbreviated", "wrapped", "vs64")
_TEXT_SUFFIXES = (".bas", ".basic", ".txt", ".lbl", ".md", ".html", ".htm")


class _Contents(NamedTuple):
    address: int
    body: bytes
    name: str = ""  # the file's name without its folder and extension
    is_basic: bool = True
    below: bytes = b""  # what a BASIC program's file holds for the memory just below it, such as a screen or sprites


class Program(_Contents):
    """Bytes and where they load. A BASIC program is always at $0801, with the right links.

    The text that it came from is no part of its value.
    """

    source_map: "SourceMap | None" = None

    def __repr__(self) -> str:
        return f"Program(address={self.address}, name={self.name!r}, is_basic={self.is_basic})"

    @cached_property
    def source(self) -> dict[int, SourceLine]:
        """For a listing: where each BASIC line, by number, stands in the file."""
        return {number: self.source_map.source(number) for number in self.source_map.lines} if self.source_map else {}

    @property
    def prg(self) -> bytes:
        """The program as a .prg file holds it: the address, then the bytes."""
        return (self.address - len(self.below)).to_bytes(2, "little") + self.below + self.body


def read_program(path: str | os.PathLike[str], dialect: str | None = None, member: str | None = None) -> Program:
    """The program in a file of any kind that c64emu reads.

    `dialect` overrides the guess at a listing's letter case, and `member` names one of the files in a .t64.
    """
    return parse_program(read_file(path), os.fspath(path), dialect, member)


def parse_program(
    data: bytes,
    name: str = "program",
    dialect: str | None = None,
    member: str | None = None,
    buffers: Mapping[str, str] | None = None,
) -> Program:
    """As `read_program`, for the contents of a file. Its name is for messages, and settles doubtful cases.

    For `buffers`, see `parse_text`.
    """
    _check_dialect(dialect)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over {MAX_FILE_BYTES >> 20} MiB, too big to be a C64 program or listing")
    if not data:
        raise InputError(f"{name} is empty")
    if wrapped := open_wrapper(data, name, member):
        if wrapped.type != "prg":
            raise InputError(f"{name} is a {wrapped.type.upper()} file, not a program; `c64emu disk put` stores it")
        return from_prg(wrapped.data, name)
    if _is_listing(data, name):
        return parse_text(decode(data, name), name, dialect, buffers)
    if name.lower().endswith(_TEXT_SUFFIXES) and not _is_basic(word(data), data[2:]):
        where = f" (it has a zero byte at offset {data.index(0)})" if 0 in data else ""
        raise InputError(f"{name} is neither text nor tokenised BASIC{where}; if it is machine code, name it .prg")
    return from_prg(data, name)


def _check_dialect(dialect: str | None) -> None:
    if dialect is not None and dialect not in DIALECTS:
        raise InputError(f"there is no dialect {dialect!r}; choose from {', '.join(DIALECTS)}")


def _is_listing(data: bytes, name: str) -> bool:
    if not name.lower().endswith(".prg"):
        return is_text(data)
    # Data can look like text, so under this name only a listing that starts at once counts.
    numbered = NUMBERED.match(data[:8].decode("latin-1"))
    return bool(numbered and numbered[2][:1].isalpha() and data.isascii() and b"\n" in data and 0 not in data)


def parse_text(
    text: str,
    name: str = "program",
    dialect: str | None = None,
    buffers: Mapping[str, str] | None = None,
    problems: list[SourceError] | None = None,
) -> Program:
    """The program in a listing. Files that it includes are found from `name`.

    `buffers` has text to take in place of those files, by path, such as an editor's unsaved ones. Given a list of
    `problems`, a mistake in a line is added to it and not raised, and the program is fit only to be examined.
    """
    from c64emu.formats.reader import read_listing

    _check_dialect(dialect)
    source_map = read_listing(text, name, dialect, buffers or {}, problems)
    body = join_lines((number, line.text) for number, line in source_map.lines.items()) + END_MARK
    if BASIC_START + len(body) > BASIC_END:
        message = f"{name} takes {len(body):,} bytes, and BASIC has room for {BASIC_END - BASIC_START:,}"
        if BASIC_START + len(body) > MEMORY_SIZE:
            raise InputError(f"{message}; split it into programs that load each other")
        warnings.warn(f"{message}; it will not run", C64Warning, stacklevel=2)
    program = Program(BASIC_START, body, Path(name).stem)
    program.source_map = source_map
    return program


def _is_basic(address: int, body: bytes) -> bool:
    lines = list(split_lines(body, address))
    if address == BASIC_START:
        return bool(lines) or is_closed(body, 0)
    # Elsewhere it takes good evidence, for data that is moved to $0801 is spoilt. Links are right when saved.
    if address < 0x0400 or not lines or not is_closed(body, lines[-1].end):
        return False
    if _has_right_links(address, body):
        return True
    numbers = [line.number for line in lines] + [MAX_LINE_NUMBER + 1]
    fills_file = lines[-1].end + len(END_MARK) == len(body)
    return address & 0xFF == 1 and fills_file and all(low < high for low, high in pairwise(numbers))


def _has_right_links(address: int, body: bytes) -> bool:
    lines = list(split_lines(body, address))
    return bool(lines) and all(word(body, line.start) == address + line.end for line in lines)


def from_prg(data: bytes, name: str) -> Program:
    if len(data) <= 2:
        raise InputError(f"{name} is too short to be a program: there is nothing after the load address")
    address, body, below = word(data), data[2:], b""
    if body[0] == 0 and _has_right_links(address + 1, body[1:]) and _is_basic(address + 1, body[1:]):
        address, body = address + 1, body[1:]  # saved from the zero that stands before every BASIC program
    elif address < BASIC_START and not _is_basic(address, body) and _starts_basic(body[BASIC_START - 1 - address :]):
        address, below, body = BASIC_START, body[: BASIC_START - address], body[BASIC_START - address :]
    is_basic = _is_basic(address, body)
    if is_basic:
        address, body = BASIC_START, relink(body, address)
    if address + len(body) > MEMORY_SIZE:
        raise InputError(f"{name} is not a C64 program: its {len(body):,} bytes from ${address:04X} run past $FFFF")
    return Program(address, body, Path(name).stem, is_basic, below=below if len(below) > 1 else b"")


def _starts_basic(memory: bytes) -> bool:
    """Whether these bytes, from $0800, are the zero before BASIC and then lines whose first link points close by."""
    body = memory[1:]
    return memory[:1] == b"\0" and any(split_lines(body)) and word(body) >> 8 == BASIC_START >> 8
