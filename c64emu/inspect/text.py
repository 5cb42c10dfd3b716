"""The program as it lies in memory: its lines and statements."""

from bisect import bisect_right
from typing import NamedTuple

from c64emu.core.statements import LINE_SHIFT
from c64emu.formats.keywords import TOKENS
from c64emu.formats.lines import MEMORY_SIZE, split_lines
from c64emu.formats.listing import line_text
from c64emu.formats.patterns import regex
from c64emu.formats.sourcemap import SourceMap
from c64emu.machine import cells
from c64emu.machine.engine import Engine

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
    """One whose line number or names would mean nothing to its author, and which therefore prints as it was written."""

    written: str

    def __str__(self) -> str:
        return self.written


def as_written(source_map: SourceMap, number: int, start: int = 0, end: int | None = None) -> str | None:
    """The file, the line and the text of a part of a line, if BASIC's own listing would not lead the author to it."""
    if source_map.is_plain:
        return None
    source, span = source_map.source(number), source_map.span(number, start, end)
    stop = span.end_column - source.column if span.end_line == source.line else None
    text = source.text[span.column - source.column : stop].strip()
    text = text if text.isprintable() else line_text(source_map.lines[number].text[start:end])
    return f"{source.file}:{source.line}: {text}"


def loaded_map(engine: Engine, number: int, text: bytes | None) -> SourceMap | None:
    """The map of the listing that the host loaded, if a line with this number and text is a part of it."""
    source_map = engine.program.source_map if engine.program else None
    return source_map if source_map and (line := source_map.lines.get(number)) and line.text == text else None


def statement_bytes(text: bytes) -> bytes:
    """The statement that this tokenised text starts with."""
    return match[0] if (match := _STATEMENT.match(text)) else b""


def statement_at(engine: Engine, place: int, cycles: int) -> Statement:
    start = (place & 0xFFFF) + 1
    match = _STATEMENT.match(bytes(engine.memory[start : start + _LONGEST_LINE]))
    text = match[0].strip(b" ") if match else b""
    statement = Statement(place >> LINE_SHIFT, line_text(text) if text else "", cycles)
    source_map = engine.program.source_map if engine.program else None
    if match and source_map and not source_map.is_plain and (line := source_map.lines.get(statement.line)):
        rest = match.string.partition(b"\0")[0]
        if line.text.endswith(rest):
            offset = len(line.text) - len(rest)
            statement = WrittenStatement(*statement)
            statement.written = as_written(source_map, statement.line, offset, offset + match.end()) or ""
    return statement


class ProgramText:
    """The lines that are in memory when this is made."""

    def __init__(self, engine: Engine) -> None:
        self.start = engine.word(cells.PROGRAM_START)
        self.lines = list(split_lines(bytes(engine.memory[self.start : MEMORY_SIZE]), self.start))

    def tokenized(self) -> dict[int, bytes]:
        return {line.number: line.text for line in self.lines}

    def line_at(self, address: int) -> int | None:
        """The number of the line that holds this address."""
        index = bisect_right(self.lines, address - self.start, key=lambda line: line.end)
        return self.lines[index].number if address >= self.start and index < len(self.lines) else None
