"""A line of source on its way to being tokenised, which remembers where each of its characters was written."""

import re
import warnings
from collections.abc import Callable, Iterable
from typing import NamedTuple

from c64emu.errors import C64Warning, InputError
from c64emu.formats.patterns import regex

BLANKS = " \t\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"  # what web pages and editors slip in unseen
NUMBERED = regex(rf"[{BLANKS}\f]*([0-9]+)[{BLANKS}]*(.*)", re.DOTALL)


class SourceLine(NamedTuple):
    """Where a BASIC line came from: its line in a file, counted from 1, and its text there, number included."""

    line: int
    text: str
    file: str = ""
    column: int = 1  # of the start of `text`

    @property
    def place(self) -> str:
        """The start of a message about it: the file, the line in the file, and the BASIC line if there is one."""
        match = NUMBERED.match(self.text)
        return f"{self.file}, line {self.line}" + (f" (BASIC line {match[1][:12]})" if match else "")

    @property
    def excerpt(self) -> str:
        """Its start in quotes, for a message."""
        return repr(self.text.strip()[:40])

    def after(self, count: int) -> "SourceLine":
        """Without its first characters."""
        return self._replace(text=self.text[count:], column=self.column + count)

    def warn(self, message: str) -> None:
        warnings.warn(SourceWarning(self.place, Draft(self).span(), message), stacklevel=2)

    def refusal(self, cause: str) -> "SourceError":
        """The error for a line that keeps the whole file from being read."""
        return SourceError(f"{self.file}, line {self.line}", Draft(self).span(), cause)


class Span(NamedTuple):
    """Some text in a file. Lines and columns count from 1, a column is a character, and the end is not included."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def holds(self, file: str, line: int, column: int) -> bool:
        """Whether a cursor is in the span, or at either end of it."""
        return file == self.file and (self.line, self.column) <= (line, column) <= (self.end_line, self.end_column)


class _AtSpan(Exception):
    def __init__(self, where: str, span: Span, cause: str) -> None:
        super().__init__(f"{where}: {cause}")
        self.span, self.cause = span, cause


class SourceError(_AtSpan, InputError):
    """A mistake at a known place in a listing."""


class SourceWarning(_AtSpan, C64Warning):
    """Something odd at a known place in a listing."""


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Draft:
    """The text of `sources` end to end, as edited. There are several sources only where a line was wrapped.

    `history` has each round of edits, the latest first.
    """

    __slots__ = ("_history", "sources", "text")

    def __init__(self, *sources: SourceLine, text: str | None = None, history: tuple[list[Edit], ...] = ()) -> None:
        self.sources, self._history = sources, history
        self.text = "".join([source.text for source in sources]) if text is None else text

    def edited(self, edits: Iterable[Edit]) -> "Draft":
        """The draft after edits that are in order and do not overlap."""
        if not (edits := list(edits)):
            return self
        pieces, at = [], 0
        for start, end, text in edits:
            pieces += [self.text[at:start], text]
            at = end
        return Draft(*self.sources, text="".join(pieces) + self.text[at:], history=(edits, *self._history))

    def sub(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str | None]) -> "Draft":
        """As `pattern.sub`. A match whose replacement is None stays."""
        replaced = ((match, replace(match)) for match in pattern.finditer(self.text))
        return self.edited(Edit(*match.span(), text) for match, text in replaced if text is not None)

    def replaced(self, text: str) -> "Draft":
        return self.edited([Edit(0, len(self.text), text)])

    def cut(self, start: int, end: int) -> "Draft":
        """The draft of `text[start:end]`."""
        edits = [Edit(0, start, ""), Edit(end, len(self.text), "")]
        return Draft(*self.sources, text=self.text[start:end], history=(edits, *self._history))

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """Where `text[start:end]` was written. What an edit put in comes from all that it replaced."""
        end = len(self.text) if end is None else end
        if start >= end:
            if not self.text:
                return Draft(*self.sources).span() if self._history else self._between(0, 0)
            near = self.span(*((start, start + 1) if start < len(self.text) else (len(self.text) - 1, len(self.text))))
            line, column = near[1:3] if start < len(self.text) else near[3:]
            return Span(near.file, line, column, line, column)
        for edits in self._history:
            start, end = _before(edits, start)[0], _before(edits, end - 1)[1]
        return self._between(start, end)

    def _between(self, start: int, end: int) -> Span:
        line, column = self._position(start)
        end_line, last_column = self._position(end - 1)
        return Span(self.sources[0].file, line, column, end_line, last_column + 1)

    def _position(self, offset: int) -> tuple[int, int]:
        for source in self.sources[:-1]:
            if offset < len(source.text):
                return source.line, source.column + offset
            offset -= len(source.text)
        return self.sources[-1].line, self.sources[-1].column + offset

    def error(self, cause: str, start: int = 0, end: int | None = None) -> SourceError:
        return SourceError(self.sources[0].place, self.span(start, end), cause)


def _before(edits: list[Edit], offset: int) -> tuple[int, int]:
    """The range of the text before these edits that the character at `offset` came from."""
    for start, end, text in edits:
        if offset < start:
            break
        if offset < start + len(text):
            return start, max(end, start + 1)
        offset += end - start - len(text)
    return offset, offset + 1


class Problems:
    """Where mistakes go. The first is raised, unless there is a list to keep them in."""

    def __init__(self, kept: list[SourceError] | None = None) -> None:
        self._kept = kept
        self.count = 0

    def report(self, error: SourceError) -> None:
        if self._kept is None:
            raise error from None
        self._kept.append(error)
        self.count += 1
