"""The program as it lies in memory, and the source that the host loaded it from."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from c64emu.core.statements import LINE_SHIFT
from c64emu.formats.keywords import TOKENS
from c64emu.formats.lines import END_MARK, MEMORY_SIZE, Line, is_closed, split_lines
from c64emu.formats.patterns import regex
from c64emu.machine import cells
from c64emu.machine.engine import Engine

if TYPE_CHECKING:
    from c64emu.formats.sourcemap import SourceMap

# A statement ends at a colon outside quotes, but a REM runs to the end of its line.
_STATEMENT = regex(b' *%c[^\0]*|(?:[^":\0]|"[^"\0]*"?)*' % TOKENS["REM"])
_LONGEST_LINE = 256


class Statement(NamedTuple):
    line: int
    text: str  # in petcat's conventions
    cycles: int  # the time when it began

    def __str__(self) -> str:
        return f"{self.line} {self.text}"


class WrittenStatement(Statement):
    """A statement that prints as its author wrote it, since its line number and its short names were made up."""

    written: str

    def __str__(self) -> str:
        return self.written


def as_listed(tokens: bytes) -> str:
    """A run that needs no line as text is spared the modules that spell BASIC."""
    from c64emu.formats.listing import line_text

    return line_text(tokens)


def source_map_of(engine: Engine) -> "SourceMap | None":
    return engine.program.source_map if engine.program else None


def line_of_label(engine: Engine, name: str) -> int | None:
    symbols, name = source_map.symbols if (source_map := source_map_of(engine)) else (), name.lower()
    return next((int(each.value) for each in symbols if each.kind == "label" and each.name.lower() == name), None)


def short_names(engine: Engine) -> dict[str, str]:
    """What BASIC calls each variable that has a long name in the source, in lower case: {"@score%": "a0%"}."""
    long_names = source_map.long_names if (source_map := source_map_of(engine)) else {}
    return {long.lower(): short.lower() for short, long in long_names.items()}


def as_written(source_map: "SourceMap", number: int, start: int = 0, end: int | None = None) -> str | None:
    """The file, the line and the text of a part of a line, if BASIC's own listing would not lead the author to it."""
    if source_map.is_plain:
        return None
    source, span = source_map.source(number), source_map.span(number, start, end)
    stop = span.end_column - source.column if span.end_line == source.line else None
    text = source.text[span.column - source.column : stop].strip()
    text = text if text.isprintable() else as_listed(source_map.lines[number].text[start:end])
    return f"{source.file}:{source.line}: {text}"


def loaded_map(engine: Engine, number: int, text: bytes | None) -> "SourceMap | None":
    """The map of the listing that the host loaded, if a line with this number and text is a part of it."""
    source_map = source_map_of(engine)
    return source_map if source_map and (line := source_map.lines.get(number)) and line.text == text else None


def statement_bytes(text: bytes) -> bytes:
    """The statement that this tokenised text starts with."""
    return match[0] if (match := _STATEMENT.match(text)) else b""


def read_statement(engine: Engine, place: int) -> Callable[[int], Statement]:
    """Read the statement at one of the probe's places. The result makes a `Statement` of it for any time."""
    number, start = place >> LINE_SHIFT, (place & 0xFFFF) + 1
    rest = bytes(engine.memory[start : start + _LONGEST_LINE]).partition(b"\0")[0]
    tokens = statement_bytes(rest)
    text = as_listed(tokens.strip(b" ")) if tokens.strip(b" ") else ""
    source_map = source_map_of(engine)
    line = source_map.lines.get(number) if source_map and not source_map.is_plain else None
    if not (source_map and line and line.text.endswith(rest)):
        return partial(Statement, number, text)
    offset = len(line.text) - len(rest)
    written = as_written(source_map, number, offset, offset + len(tokens)) or ""

    def at_time(cycles: int) -> Statement:
        statement = WrittenStatement(number, text, cycles)
        statement.written = written
        return statement

    return at_time


class ProgramText:
    """The lines of a program in memory. `of` gives the same object again for as long as they are unchanged."""

    _latest: ClassVar["ProgramText | None"] = None

    def __init__(self, engine: Engine) -> None:
        self.start = engine.word(cells.PROGRAM_START)
        memory = bytes(engine.memory[self.start : MEMORY_SIZE])
        self.lines = list(split_lines(memory, self.start))
        end = self.lines[-1].end if self.lines else 0
        self._bytes = memory[: end + (len(END_MARK) if is_closed(memory, end) else _LONGEST_LINE)]

    @classmethod
    def of(cls, engine: Engine) -> "ProgramText":
        if not ((program := cls._latest) and program.is_in(engine)):
            program = cls._latest = cls(engine)
        return program

    def is_in(self, engine: Engine) -> bool:
        """Whether the machine's memory holds just these lines."""
        start = engine.word(cells.PROGRAM_START)
        return start == self.start and bytes(engine.memory[start : start + len(self._bytes)]) == self._bytes

    @cached_property
    def tokenized(self) -> Mapping[int, bytes]:
        return {line.number: line.text for line in self.lines}

    @cached_property
    def listed(self) -> Mapping[int, str]:
        return {number: as_listed(text) for number, text in self.tokenized.items()}

    def line_at(self, address: int) -> Line | None:
        """The line that holds this address."""
        index = bisect_right(self.lines, address - self.start, key=lambda line: line.end)
        return self.lines[index] if address >= self.start and index < len(self.lines) else None

    def address_of(self, line: Line) -> int:
        """Where the line's text starts, after its link and its number."""
        return self.start + line.end - 1 - len(line.text)
