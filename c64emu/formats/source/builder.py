"""Numbers the lines of such source, and tokenises them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain

from c64emu.errors import InputError
from c64emu.formats.draft import BLANKS, NUMBERED, Draft, Problems, SourceError, SourceLine
from c64emu.formats.languages import COMMENT, FENCE
from c64emu.formats.lines import MAX_LINE_NUMBER
from c64emu.formats.source import studio
from c64emu.formats.source.includes import Includer
from c64emu.formats.source.scanner import jump_names
from c64emu.formats.source.signs import CASE, NUMBERING, is_code
from c64emu.formats.source.symbols import Symbols
from c64emu.formats.sourcemap import SourceMap
from c64emu.formats.statements import is_sound
from c64emu.formats.tokenizer import Entry, expanded, numbered_entry, plain_draft, tokenize_entries

_SIGNS_OF_CODE = re.compile('["=$?@]')
_TITLE = re.compile(r"[A-Z][a-z][^:]*|[^,(]*\w[A-Za-z]:? +[A-Za-z]{2}[^,(]*")  # like a sentence, or several words
_UNDERLINE = re.compile("[-=*]+")


class _Builder:
    """Gives the lines their numbers, in one pass, and notes the labels on the way."""

    def __init__(self, drafts: Sequence[Draft], heading: SourceLine, problems: Problems) -> None:
        self.problems = problems
        self.symbols = Symbols(drafts, problems)
        self.entries: list[Entry] = []
        self.lower_case: list[bool] = []  # for each entry
        self._is_studio = studio.is_heading(heading)
        self._next, self._step = studio.numbering(heading) or (1, 1)
        self._is_lower = False
        self._used: dict[int, SourceLine] = {}
        for draft in drafts:
            try:
                self._add(draft)
            except SourceError as error:
                problems.report(error)
        if label := self.symbols.waiting_label:  # it needs a line to stand for
            self._add_line(Entry(self._next, label.replaced("rem"), None))

    def _add(self, draft: Draft) -> None:
        if match := CASE.match(draft.text):
            self._is_lower = bool(match[1])
        elif match := NUMBERING.match(draft.text):
            self._renumber(draft, match)
        elif NUMBERED.match(draft.text):
            self._add_line(numbered_entry(draft))
        elif not COMMENT.match(draft.text):
            start = self.symbols.take_labels(draft, bare=self._is_studio)
            if (code := draft.text[start:].strip(BLANKS)) and not COMMENT.match(code):
                start = draft.text.index(code, start)
                self._add_line(Entry(self._next, draft.cut(start, start + len(code)), None))

    def _renumber(self, draft: Draft, match: re.Match[str]) -> None:
        digits = match[2].strip()
        if not (digits.isdecimal() and len(digits) < 9 and 0 < int(digits) <= MAX_LINE_NUMBER):
            raise draft.error(f"#line{match[1]} takes a number from 1 to {MAX_LINE_NUMBER}")
        count, last = int(digits), self.entries[-1].number if self.entries else 0
        if match[1].lower() == "step":
            self._step, self._next = count, last + count
        else:
            self._next = (last // count + 1) * count

    def _add_line(self, entry: Entry) -> None:
        if not entry.draft.text:
            return
        number, source = entry.number, entry.draft.sources[0]
        if number > MAX_LINE_NUMBER:
            raise entry.draft.error(
                f"it would be line {number}, and BASIC's last is {MAX_LINE_NUMBER}; lower #linestep"
            )
        last = self.entries[-1] if self.entries else None
        taken = self._used.get(number)
        # A listing may be out of order, but lines that were numbered for the author must stay where they are.
        if (taken and not (entry.written_number and NUMBERED.match(taken.text))) or (
            last and number < last.number and not last.written_number
        ):
            reached = last.number if last else number
            raise entry.draft.error(f"it is line {number}, but the lines without numbers have come to {reached}")
        self._used[number] = source
        self.symbols.place_labels(number)
        self.entries.append(entry)
        self.lower_case.append(self._is_lower)
        self._next = number + self._step


def _fenced(sources: Sequence[SourceLine]) -> Sequence[SourceLine]:
    """Of Markdown, the blocks of code that have BASIC in them. Any other text stays as it is."""
    stretches: list[list[SourceLine]] = [[]]
    for source in sources:
        if FENCE.match(source.text):
            stretches.append([])
        else:
            stretches[-1].append(source)
    blocks = [block for block in stretches[1::2] if any(is_code(source.text) for source in block)]
    return list(chain.from_iterable(blocks or stretches))


def _looks_like_title(text: str, stands_apart: bool) -> bool:
    """`stands_apart` says that a blank line follows."""
    numbered = NUMBERED.match(text)
    if COMMENT.match(text) or _SIGNS_OF_CODE.search(text) or (numbered and numbered.end(1) < numbered.start(2)):
        return False
    is_prose = _TITLE.fullmatch(text) or (stands_apart and not {",", ":"} & set(text))
    return bool(is_prose) and not is_sound(text) and not is_code(numbered[2] if numbered else text)


def _without_title(sources: Sequence[SourceLine]) -> Sequence[SourceLine]:
    jumped_to = cache(lambda: {name for source in sources for name in jump_names(source.text)})
    for index, source in enumerate(sources):
        if (text := source.text.strip()) and not _UNDERLINE.fullmatch(text):
            stands_apart = not any(below.text.strip() for below in sources[index + 1 : index + 2])
            if not _looks_like_title(text, stands_apart) or text.partition(":")[0].lower() in jumped_to():
                return sources[index:]
            source.warn(f"skipped {source.excerpt}, which reads as a title; start it with # to say so")
    return []


def read_source(
    sources: Sequence[SourceLine],
    heading: SourceLine,
    dialect: str | None,
    buffers: Mapping[str, str],
    problems: Problems,
) -> SourceMap:
    """The tokenised lines of a main file and of those that it includes. `heading` is its first line with any text."""
    name = heading.file
    includer = Includer(name, buffers, problems)
    drafts = [plain_draft(draft) for draft in includer.expand(_without_title(_fenced(sources)))]
    builder = _Builder(studio.with_macros(drafts, heading, problems), heading, problems)
    if not (builder.entries or problems.count):
        raise InputError(f"{name} holds no BASIC listing: it has no line with a statement")
    as_vs64 = dialect == "vs64" or (dialect in (None, "abbreviated") and not studio.is_heading(heading))
    builder.symbols.reserve_names(builder.entries)
    entries = []
    for entry, is_lower in zip(builder.entries, builder.lower_case, strict=True):
        try:
            entries.append(entry._replace(draft=builder.symbols.resolve(expanded(entry.draft), as_vs64, is_lower)))
        except SourceError as error:
            problems.report(error)
            entries.append(entry._replace(draft=entry.draft.replaced("rem")))
    lines = tokenize_entries(entries, dialect, problems, plain_capitals=as_vs64)
    return SourceMap(lines, includer.files, builder.symbols.all())
