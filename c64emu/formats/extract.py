"""Finds the numbered lines of a listing among comments and prose, and refuses source in other languages."""

import re
import warnings
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from c64emu.errors import C64Warning, InputError
from c64emu.formats.keywords import KEYWORDS, TOKENS
from c64emu.formats.tokenizer import ANY_CASE, NUMBERED, Kind, SourceLine, place, plain_signs

MAX_NUMBERED_LINES = 20_000  # memory is full at 10,581 of the shortest
_ENOUGH = 400  # characters of a line to tell BASIC from prose by

_COMMENT = re.compile(r"\s*(?:[;#]|!-|(?:start|stop) tok(?:64|128|x)\b|\(bastext|\(tok64)", re.IGNORECASE)

# Source that another tool must build first. The first table is sure wherever it matches; the second only explains
# a line that is wrong in any case.
_DIRECTIVES = {
    r"[^{]*\{:[^{}]*\}": ("C64List source (with {:labels})", "C64List"),
    r"\s*\{(?:alpha|renumber|nice|step|number|uses|include|assign|def|asm|crunch|remremoval)\b": (
        "C64List source (with {directives})",
        "C64List",
    ),
    r"\s*#(?:include|define)\b": ("source for a preprocessor (with #include or #define)", "its own tool, such as VS64"),
}
_LABELS = {
    r"\s*LABEL\w+\s*$": ("C64 Studio source in label mode", "C64 Studio"),
    r"\s*[A-Za-z_@.][\w.]*:\s*$": ("BASIC with labels in place of line numbers", "its own tool, such as VS64"),
    r"\s*'": ("C64List source (with ' comments)", "C64List"),
}

_NAME = r"[a-z][a-z0-9]*[$%]?"
_STATEMENT_WORDS = [word for word in KEYWORDS if TOKENS[word] <= TOKENS["NEW"]]
# How a statement starts. Keywords that are also English words must be followed by what BASIC wants there.
_STATEMENT = re.compile(
    rf"""[: ]*+(?:
        (?:end|return|stop|restore|clr|cont|new)\ *(?::|$)
      | (?:for|let)\ *{_NAME}\ *[=(]
      | if.*(?:then|go\ *to) | on.*go\ *(?:to|sub) | def\ *fn | go\ *to\ *[0-9]
      | (?:run|list)[-\ 0-9]*(?::|$)
      | (?!end|return|stop|restore|clr|cont|new|for|let|if|on|def|run|list)
        (?:{"|".join(map(re.escape, _STATEMENT_WORDS))}|\?)
      | {_NAME}\ *(?:\(.*\)\ *)?=
      | (?<=:)$
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_TWO_WORDS = re.compile(r"[a-z] +[a-z]|[a-z]\.(?: |$)", re.IGNORECASE)
_SIGNS_OF_CODE = re.compile(r'["=$#{]')
_WORDS = re.compile(r"[A-Z][a-z]{2}|[A-Za-z] [A-Za-z]{2}")  # a title, or more than one word
_PETCAT_HEADING = re.compile(r";.* ==[0-9a-f]{4}==\s*")
_COMMAND = re.compile(r"\s*(?:run|list|new|end|stop|ready\.|(?:load|save)\b.*)\s*", re.IGNORECASE)


class _Numbered(NamedTuple):
    number: int
    source: SourceLine
    statement: str
    after_gap: bool  # a blank line stands between it and the numbered line before
    glued: bool  # no space follows the number


_Block = list[_Numbered]


def _is_basic(statement: str) -> bool:
    """Whether this reads as BASIC rather than as English."""
    statement = plain_signs(statement.strip()[:_ENOUGH]).replace("\xa0", " ")
    if not _STATEMENT.match(statement):
        return False
    return not any(kind is Kind.CODE and _TWO_WORDS.search(text) for kind, text in ANY_CASE.split(statement))


def _has_basic(line: _Numbered) -> bool:
    """Whether any of its statements reads as BASIC. The first may be a slip, or a command of an extension."""
    first, *rest = line.statement.split(":", 3)
    return _is_basic(line.statement) or (not _TWO_WORDS.search(first) and any(map(_is_basic, rest)))


def _refuse_languages(sources: Sequence[SourceLine], languages: dict[str, tuple[str, str]], name: str) -> None:
    for pattern, (language, tool) in languages.items():
        matches = re.compile(pattern).match
        if source := next((source for source in sources if matches(source.text)), None):
            raise InputError(
                f"{name}, line {source.line}: this is {language}, which c64emu does not read. "
                f"Build it with {tool}, and give c64emu the .prg."
            )


def _sort_lines(lines: Iterable[tuple[int, str]], name: str) -> tuple[list[_Block], list[SourceLine]]:
    """The unbroken runs of numbered lines, and all the other lines but blank ones."""
    blocks: list[_Block] = [[]]
    others = []
    after_gap = False
    count = 0
    for line, text in lines:
        if not text.strip():
            after_gap = True
        elif match := NUMBERED.match(text):
            if (count := count + 1) > MAX_NUMBERED_LINES:
                raise InputError(f"{name} has over {MAX_NUMBERED_LINES:,} numbered lines, more than a C64 can hold")
            number = int(match[1].lstrip("0")[:9] or "0")
            glued = match.end(1) == match.start(2)
            blocks[-1].append(_Numbered(number, SourceLine(line, text), match[2], after_gap, glued))
            after_gap = False
        else:
            others.append(SourceLine(line, text))
            if blocks[-1] and not _COMMENT.match(text):
                blocks.append([])
    return [block for block in blocks if block], others


def _is_heading(line: _Numbered, first: _Numbered, second: _Numbered) -> bool:
    """Whether `line`, one of two neighbours at the edge of a listing, is prose that starts with a number."""
    if _SIGNS_OF_CODE.search(line.statement) or not any(map(str.isalpha, line.statement)) or _has_basic(line):
        return False
    return first.number >= second.number or ((second.after_gap or line.glued) and bool(_WORDS.search(line.statement)))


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


def _choose(blocks: Sequence[_Block], others: Sequence[SourceLine], name: str) -> _Block:
    """The listing. Any other block must be an excerpt from it, or a short example that is not a part of it."""
    main = max(blocks, key=len)
    statements = set(map(_identity, main))
    rivals = [block for block in blocks if not statements.issuperset(map(_identity, block))]
    are_short = sum(map(len, rivals)) * 4 <= len(main)
    for block in rivals:
        before, after = sorted((block, main), key=blocks.index)
        continues = before[-1].number < after[0].number
        if are_short and not continues:
            _warn_skipped(block[0].source, "taken for an example apart from the listing", name)
            continue
        between = [
            source
            for source in others
            if before[-1].source.line <= source.line <= after[0].source.line and not _COMMENT.match(source.text)
        ]
        _refuse_languages(between, _LABELS, name)
        advice = "Join it to the line above, start it with # or remove it"
        if not continues:
            advice = f"If another listing starts at line {after[0].source.line}, give each a file of its own"
        note = between[0] if between else after[0].source
        raise InputError(
            f"{name}, line {note.line}: text with no line number stands between numbered lines: "
            f"{note.text.strip()[:40]!r}. {advice}."
        )
    return main


def _warn_skipped(source: SourceLine, reason: str, name: str) -> None:
    warnings.warn(f"{place(name, source)}: skipped {source.text.strip()[:40]!r}, {reason}", C64Warning, stacklevel=2)


def find_listing(lines: Iterable[tuple[int, str]], name: str) -> list[SourceLine]:
    """The numbered lines of the program in a text, which is given as pairs of a place in the file and a line."""
    blocks, others = _sort_lines(lines, name)
    _refuse_languages([*others, *(line.source for block in blocks for line in block)], _DIRECTIVES, name)
    if not blocks and len(others) == 1 and _PETCAT_HEADING.fullmatch(others[0].text):
        return []
    prose = [source for source in others if not _COMMENT.match(source.text)]
    if prose:
        blocks = [block for block in blocks if any(map(_has_basic, block))]
    code = [source for source in prose if _is_basic(source.text) and not _COMMAND.fullmatch(source.text)]
    if len(code) > sum(map(len, blocks)):
        _refuse_languages(prose, _LABELS, name)
        raise InputError(f"{name}, line {code[0].line}: this BASIC has no line numbers. Start each line with one.")
    if not blocks:
        raise InputError(f"{name} holds no BASIC listing: no line in it has a line number and then a statement")

    trimmed = [_trim(block) for block in blocks]
    listing = _choose([block for block, _ in trimmed], others, name)
    if wrapped := next((line for line in listing if line.glued and line.statement.startswith(",")), None):
        raise InputError(
            f"{name}, line {wrapped.source.line}: {wrapped.source.text.strip()[:40]!r} looks like the rest of the "
            "line above, not like a line of its own. Join the two."
        )
    for line in next(edges for block, edges in trimmed if block is listing):
        _warn_skipped(line.source, "which reads as prose", name)
    for source in code:
        if source.line in (listing[0].source.line - 1, listing[-1].source.line + 1):
            _warn_skipped(source, "which has no line number", name)
    return [line.source for line in listing]
