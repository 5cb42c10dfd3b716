"""Finds the numbered lines of a listing among comments and prose."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from c64emu.errors import InputError
from c64emu.formats.draft import NUMBERED, Draft, SourceLine
from c64emu.formats.languages import COMMAND, COMMENT, REMARKS, refuse_languages
from c64emu.formats.margins import without_gutter
from c64emu.formats.patterns import regex
from c64emu.formats.statements import has_basic, is_sound

MAX_NUMBERED_LINES = 20_000  # memory is full at 10,581 of the shortest
_EXAMPLES_SHARE = 1 / 4  # of a listing's lines: the manual's limit between short examples and a second listing
_WIDEST_STEP = 100  # from one line's number to the next, as people number them

_SIGNS_OF_CODE = regex(r'["=$#{]')
_SIGNS_OF_REST = regex(r'["=$+*^<>(]')
_WORDS = regex(r"[A-Z][a-z]{2}|[A-Za-z] [A-Za-z]{2}")  # a title, or more than one word
_NUMBERS = regex(r"[0-9],[0-9]{1,2}\b|[0-9],[0-9]+[,:]")  # as arguments, rather than as thousands
_PETCAT_HEADING = regex(r";.* ==[0-9a-f]{4}==\s*")
_MISREAD_NUMBER = regex(r"\s*(?=\S{0,4}\d)[\dBIOSlo]{2,5}(.*)")  # as a scanner makes "l0" of "10"
_HIDDEN_NUMBER = regex(r"\s*+(?:[^\w\s]++|.*?[\]>])([0-9]{1,5})(.*)")  # behind signs, or a tag such as [code]


class _Numbered(NamedTuple):
    number: int
    draft: Draft
    statement: str
    after_gap: bool  # a blank line stands between it and the numbered line before
    glued: bool  # no space follows the number

    @property
    def source(self) -> SourceLine:
        return self.draft.sources[0]


_Block = list[_Numbered]


def _sort_lines(drafts: Iterable[Draft]) -> tuple[list[_Block], list[SourceLine]]:
    """The unbroken runs of numbered lines, and all the other lines but blank ones."""
    blocks: list[_Block] = [[]]
    others: list[SourceLine] = []
    after_gap = False
    for draft in drafts:
        if not draft.text.strip():
            after_gap = True
        elif match := NUMBERED.match(draft.text):
            number = int(match[1].lstrip("0")[:9] or "0")
            glued = match.end(1) == match.start(2)
            blocks[-1].append(_Numbered(number, draft, match[2], after_gap, glued))
            after_gap = False
        else:
            others += draft.sources
            if blocks[-1] and not COMMENT.match(draft.text):
                blocks.append([])
    return [block for block in blocks if block], others


def _is_heading(line: _Numbered, first: _Numbered, second: _Numbered) -> bool:
    """Whether `line`, one of two neighbours at the edge of a listing, is prose that starts with a number."""
    text = line.statement
    if _SIGNS_OF_CODE.search(text) or not any(map(str.isalpha, text)) or has_basic(text):
        return False
    return first.number >= second.number or ((second.after_gap or line.glued) and bool(_WORDS.search(text)))


def _trim(block: _Block) -> tuple[_Block, _Block]:
    """The block without titles and footers such as "64 TRICKS", and those of them that may be code after all."""
    first, last = 0, len(block) - 1
    while first < last and _is_heading(block[first], block[first], block[first + 1]):
        first += 1
    while first < last and _is_heading(block[last], block[last - 1], block[last]):
        last -= 1
    titles = [line for line in block[:first] if line.number < block[first].number]
    return block[first : last + 1], titles + block[last + 1 :]


def _identity(line: _Numbered) -> tuple[int, str]:
    return line.number, line.statement.strip().lower()


def _choose(blocks: Sequence[_Block], prose: Sequence[SourceLine]) -> _Block:
    """The listing. Any other block must be an excerpt from it, or a short example that is not a part of it."""
    main = max(blocks, key=len)
    statements = set(map(_identity, main))
    rivals = [block for block in blocks if not statements.issuperset(map(_identity, block))]
    are_short = sum(map(len, rivals)) <= len(main) * _EXAMPLES_SHARE
    for block in rivals:
        before, after = sorted((block, main), key=lambda lines: lines[0].source.line)
        continues = before[-1].number < after[0].number
        if are_short and not continues:
            block[0].source.warn(f"skipped {block[0].source.excerpt}, taken for an example apart from the listing")
            continue
        between = [source for source in prose if before[-1].source.line <= source.line <= after[0].source.line]
        refuse_languages(between, REMARKS)
        advice = "Join it to the line above, start it with # or remove it"
        if not continues:
            advice = f"If another listing starts at line {after[0].source.line}, give each a file of its own"
        note = between[0] if between else after[0].source
        raise note.refusal(f"text with no line number stands between numbered lines: {note.excerpt}. {advice}.")
    return main


def _refuse_broken_lines(listing: _Block, prose: Sequence[SourceLine]) -> None:
    """Where a line was wrapped, its rest may start with a number, or stand below the listing like prose."""
    last = listing[-1]
    rests = [line.source for line in listing[1:] if line.glued and line.statement.startswith(",")]
    for text in prose:
        if text.line == last.source.line + 1 and not is_sound(last.statement) and _SIGNS_OF_REST.search(text.text):
            rests.append(text)
    if rests:
        raise rests[0].refusal(
            f"{rests[0].excerpt} looks like the rest of the line above, not like a line of its own. Join the two."
        )


def _check_neighbours(listing: _Block, prose: Sequence[SourceLine]) -> None:
    """The text next to the listing may be a part of it whose number is spoilt or lost."""
    first, last = listing[0].source.line, listing[-1].source.line
    before = [source for source in prose if source.line < first]
    after = [source for source in prose if source.line > last]
    for source in before[-1:] + after[:1]:
        if (match := _MISREAD_NUMBER.match(source.text)) and has_basic(match[1]):
            raise source.refusal(f"{source.excerpt} has a letter in its number; correct it")
        if source.line not in (first - 1, last + 1):
            continue
        match = _HIDDEN_NUMBER.match(source.text)
        if match and not listing[0].number <= int(match[1]) <= listing[-1].number and has_basic(match[2]):
            raise source.refusal(f"{source.excerpt} has something before its line number; remove that")
        if _is_code(source):
            advice = "; if it is the rest of the line above, use --dialect wrapped" * (source.line > last)
            source.warn(f"skipped {source.excerpt}, which has no line number{advice}")


def _is_code(source: SourceLine) -> bool:
    return has_basic(source.text) and not COMMAND.fullmatch(source.text)


def _doubtful_strays(listing: _Block, strays: Sequence[_Block]) -> _Block:
    """Numbered text that does not read as BASIC is prose. But if it carries the numbering on, it may be a slip."""
    before = [block[-1] for block in strays if block[-1].source.line < listing[0].source.line]
    after = [block[0] for block in strays if block[0].source.line > listing[-1].source.line]
    steps = [(line, listing[0].number - line.number) for line in before[-1:]]
    steps += [(line, line.number - listing[-1].number) for line in after[:1]]
    return [
        line
        for line, step in steps
        if 0 < step <= _WIDEST_STEP
        and line.statement[:1].isalpha()
        and (len(line.statement.split()) <= 2 or _NUMBERS.search(line.statement))
    ]


def holds_listing(sources: list[SourceLine]) -> bool:
    """Whether a text that could be anything has two numbered lines of BASIC running, or one that stands alone."""
    blocks, _ = _sort_lines(map(Draft, without_gutter(sources)))
    runs = ([has_basic(line.statement) for line in block] for block in blocks)
    return any(all(run) or (True, True) in pairwise(run) for run in runs)


def find_listing(drafts: Iterable[Draft], name: str) -> list[Draft]:
    """Of all the lines of the file `name`, those of its program."""
    numbered, others = _sort_lines(drafts)
    if sum(map(len, numbered)) > MAX_NUMBERED_LINES:
        raise InputError(f"{name} has over {MAX_NUMBERED_LINES:,} numbered lines, more than a C64 can hold")
    if not numbered and len(others) == 1 and _PETCAT_HEADING.fullmatch(others[0].text):
        return []
    prose = [source for source in others if not COMMENT.match(source.text)]
    blocks: list[_Block] = []
    strays: list[_Block] = []
    for block in numbered:
        (blocks if not prose or any(has_basic(line.statement) for line in block) else strays).append(block)
    length = sum(map(len, blocks))
    if len(prose) > length and len(code := list(filter(_is_code, prose))) > length:
        refuse_languages(prose, REMARKS)
        advice = "If all of the file is code, give --dialect vs64; if not, take the prose out"
        raise code[0].refusal(f"this BASIC has no line numbers, and stands among text. {advice}.")
    if not blocks:
        raise InputError(f"{name} holds no BASIC listing: no line in it has a line number and then a statement")

    trimmed = [_trim(block) for block in blocks]
    listing = _choose([block for block, _ in trimmed], prose)
    _refuse_broken_lines(listing, prose)
    _check_neighbours(listing, prose)
    for line in next(edges for block, edges in trimmed if block is listing) + _doubtful_strays(listing, strays):
        line.source.warn(f"skipped {line.source.excerpt}, which reads as prose")
    return [line.draft for line in listing]
