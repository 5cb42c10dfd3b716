"""From the bytes of a tokenised program back to the text that its author wrote."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate, chain
from typing import Literal

from c64emu.formats.draft import SourceLine, Span
from c64emu.formats.spelling import Kind
from c64emu.formats.tokenizer import TokenizedLine


class Symbol:
    """A label, or a long name for a variable or a function."""

    def __init__(self, kind: Literal["label", "name"], name: str, value: str, definition: Span) -> None:
        self.kind = kind
        self.name = name  # as first written: "again", "@score%"
        self.value = value  # what BASIC has in its place: "120", "A0%"
        self.definition = definition  # of a long name, its first use
        self.uses: list[Span] = []  # all the other places


class SourceMap:
    """Lines are known by their BASIC numbers, and bytes by their offset in a line's tokenised text.

    Columns are worked out only when asked for. In a web page they count within the text that a reader sees.
    """

    def __init__(
        self, lines: Mapping[int, TokenizedLine], files: Iterable[str], symbols: Iterable[Symbol] = ()
    ) -> None:
        self.lines = lines
        self.files = list(files)  # the main file, then those that it includes
        self.symbols = list(symbols)
        self._offsets: dict[int, list[int]] = {}  # by line: where in its draft each byte starts

    def source(self, number: int) -> SourceLine:
        """The file, line and text of a BASIC line."""
        return self.lines[number].draft.sources[0]

    def span(self, number: int, start: int = 0, end: int | None = None) -> Span:
        """Where the bytes `[start:end]` of a line were written. Each digit that a label became has the whole label."""
        line = self.lines[number]
        if number not in self._offsets:
            widths = ([len(text)] if kind is Kind.KEYWORD else [1] * len(text) for kind, text in line.parts)
            self._offsets[number] = [0, *accumulate(chain.from_iterable(widths))]
        offsets, size = self._offsets[number], len(line.text)
        return line.draft.span(offsets[min(start, size)], offsets[size if end is None else min(end, size)])

    def number_span(self, number: int) -> Span | None:
        """Where a line's number is written, or None if the author left it out."""
        written = self.lines[number].written_number
        return written.span() if written else None

    def line_at(self, file: str, line: int) -> int | None:
        """The number of the BASIC line that stands on a line of a file."""
        return self._numbers.get((file, line))

    def line_from(self, file: str, line: int) -> int | None:
        """The same, but from a label, a comment or a gap it goes on to the next line of the file that has BASIC."""
        index = bisect_left(self._places, (file, line))
        is_found = index < len(self._places) and self._places[index][0] == file
        return self._numbers[self._places[index]] if is_found else None

    def byte_at(self, file: str, line: int, column: int) -> tuple[int, int] | None:
        """The BASIC line and the offset of the first byte that comes from the character at this place."""
        if (number := self.line_at(file, line)) is not None:
            for offset in range(len(self.lines[number].text)):
                span = self.span(number, offset, offset + 1)
                if (span.line, span.column) <= (line, column) < (span.end_line, span.end_column):
                    return number, offset
        return None

    def symbol_at(self, file: str, line: int, column: int) -> Symbol | None:
        for symbol in self.symbols:
            if any(span.holds(file, line, column) for span in (symbol.definition, *symbol.uses)):
                return symbol
        return None

    @cached_property
    def is_plain(self) -> bool:
        """Whether the source is one file that reads as BASIC lists it, with line numbers and short names."""
        return len(self.files) == 1 and not self.symbols and all(line.written_number for line in self.lines.values())

    @cached_property
    def long_names(self) -> dict[str, str]:
        """The author's name for each variable or function that has a long one: {"A0%": "@score%"}."""
        return {symbol.value: symbol.name for symbol in self.symbols if symbol.kind == "name"}

    @cached_property
    def _numbers(self) -> dict[tuple[str, int], int]:
        lines = reversed(list(self.lines.items()))  # of a file that is included twice, the first copy counts
        return {(source.file, source.line): number for number, line in lines for source in line.draft.sources}

    @cached_property
    def _places(self) -> list[tuple[str, int]]:
        return sorted(self._numbers)
