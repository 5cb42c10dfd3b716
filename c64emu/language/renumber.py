"""Gives a program's lines new numbers, and follows them with every jump."""

import codecs
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping

from c64emu.errors import C64Warning, InputError
from c64emu.formats.draft import Span
from c64emu.formats.lines import MAX_LINE_BYTES, MAX_LINE_NUMBER, join_lines
from c64emu.formats.sourcemap import SourceMap
from c64emu.formats.syntax.tree import Jump
from c64emu.language.check import foreign_steps
from c64emu.language.flow import Flow
from c64emu.language.machine_code import side_effects_of
from c64emu.language.outline import Line, Outline

_AFTER_LINE_END = re.compile("(?<=[\n\u2028\u2029])|(?<=\r)(?!\n)")
_ENCODINGS = ("utf-8", "cp1252", "latin-1", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


def _warn(message: str) -> None:
    warnings.warn(message, C64Warning, stacklevel=3)


class Renumbering:
    def __init__(self, body: bytes, name: str, start: int = 10, step: int = 10) -> None:
        self._body, self._name = body, name
        self._outline = Outline(body)
        self._old = [line.number for line in self._outline.lines]
        if self._old != sorted(set(self._old)):
            raise InputError(f"{name} has lines that are out of order or share a number, so its jumps are in doubt")
        self._taken = range(start, start + step * len(self._old), step)
        self.new = dict(zip(self._old, self._taken, strict=True))
        if (last := max(self._taken, default=0)) > MAX_LINE_NUMBER:
            raise InputError(f"the last line would be {last}, and BASIC allows {MAX_LINE_NUMBER}; take a smaller step")
        self._jumps = {line.number: list(self._follow(line)) for line in self._outline.lines}
        side_effects = side_effects_of(self._outline)
        self._code = side_effects.own_code
        if foreign_steps(Flow(self._outline, side_effects))[0]:
            _warn(f"{name} is not all BASIC V2; line numbers in its other commands were left as they are")
        elif side_effects.types or side_effects.rewrites:
            _warn(f"{name} types commands or changes its own text; line numbers in its strings were left as they are")
        elif side_effects.finds_lines:
            _warn(f"{name} may go to a line by SYS or USR; line numbers that it gives to those were left as they are")

    def _follow(self, line: Line) -> Iterator[tuple[Jump, int]]:
        for step in line.steps:
            for jump in step.statement.jumps:
                if step.statement.keyword == "LIST":
                    is_last = step.code[step.statement.start + 1 : jump.start].strip()
                    is_alone = len(step.statement.jumps) == 1 and not is_last and jump.end == step.statement.end
                    new = self._missing(jump.number) if is_alone else self._bound(jump.number, bool(is_last))
                    new = self.new.get(jump.number, new) if jump.number else 0  # LIST takes 0 for no limit
                elif (new := self.new.get(jump.number, -1)) < 0:
                    new = self._missing(jump.number)
                    if jump.number or not step.statement.keyword.startswith("ON"):
                        now = "it was left as it is" if new == jump.number else f"it is now {new}, which is free too"
                        _warn(f"{self._name}: line {self.new[line.number]} jumps to the missing {jump.number}; {now}")
                if new != jump.number:
                    yield jump, new

    def _missing(self, number: int) -> int:
        """A jump to nowhere must not come to hit a line."""
        if number not in self._taken:
            return number
        return number + 1 if self._taken.step > 1 else self._taken.stop

    def _bound(self, number: int, is_last: bool) -> int:
        """One end of LIST's range, which need not be a line."""
        at = bisect_right(self._old, number) - 1 if is_last else bisect_left(self._old, number)
        if 0 <= at < len(self._old):
            return self.new[self._old[at]]
        return max(self._taken[0] - 1, 1) if is_last else min(self._taken[-1] + 1, MAX_LINE_NUMBER)

    def body(self) -> bytes:
        """The renumbered program."""
        lines = []
        for line in self._outline.lines:
            text = _with_numbers(line.text, self._jumps[line.number])
            if len(text) > max(MAX_LINE_BYTES, len(line.text)):
                raise InputError(f"{self._name}: line {line.number} would grow too long; take smaller numbers")
            if len(text) != len(line.text) and any(address >= line.address for address in self._code):
                raise InputError(f"{self._name} has machine code in its own file, which renumbering would move")
            lines.append((self.new[line.number], text))
        old_size = len(join_lines((line.number, line.text) for line in self._outline.lines))
        linked = join_lines(lines)
        if len(self._body) > old_size + 2 and len(linked) != old_size:
            raise InputError(f"{self._name} has machine code or data after its last line, which renumbering would move")
        return linked + self._body[old_size:]

    def edits(self, source_map: SourceMap) -> dict[Span, str]:
        """The changes to a listing's text. A jump to a label needs none."""
        labels = {use for symbol in source_map.symbols for use in symbol.uses}
        edits = {}
        for old, new in self.new.items():
            if not (written := source_map.number_span(old)):
                source = source_map.source(old)
                raise InputError(
                    f"{source.file}, line {source.line}: this line has no number, so there is none to change"
                )
            edits[written] = str(new)
            for jump, number in self._jumps[old]:
                if (span := source_map.span(old, jump.start, jump.end)) not in labels:
                    edits[span] = str(number)
        return edits


def _with_numbers(text: bytes, jumps: Iterable[tuple[Jump, int]]) -> bytes:
    for jump, number in sorted(jumps, key=lambda pair: -pair[0].start):
        text = text[: jump.start] + b"%d" % number + text[jump.end :]
    return text


def edited_text(text: str, edits: Mapping[Span, str]) -> str:
    """Line numbers that were set flush right stay so."""
    lines = _AFTER_LINE_END.split(text)
    leading = [span for span in edits if not lines[span.line - 1][: span.column - 1].strip(" ")]
    is_flush = len({span.end_column for span in leading}) == 1 and len({span.column for span in leading}) > 1
    if is_flush:
        width = max(leading[0].end_column - 1, *(len(edits[span]) for span in leading))
        flush = {span._replace(column=1): edits[span].rjust(width) for span in leading}
        edits = {span: edits[span] for span in edits.keys() - leading} | flush
    for span, new in sorted(edits.items(), reverse=True):
        # Of a number that is wrapped onto a further line, only the first part is kept.
        last = lines[span.end_line - 1]
        lines[span.line - 1 : span.end_line] = [
            lines[span.line - 1][: span.column - 1] + new + last[span.end_column - 1 :]
        ]
    return "".join(lines)


def encoded_like(data: bytes, old: str, new: str) -> bytes:
    """The file's bytes with `new` in place of its text, in the same encoding and with any mark or padding kept."""
    for encoding in _ENCODINGS:
        before, found, after = data.partition(old.encode(encoding, "replace"))
        if found and before in (b"", "\ufeff".encode(encoding, "ignore")):
            return before + new.encode(encoding) + after
    return codecs.BOM_UTF8 + new.encode()
