"""Numbered lines of text to tokenised BASIC."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from c64emu.errors import InputError
from c64emu.formats import brackets, escapes
from c64emu.formats.abbreviations import choose_spelling
from c64emu.formats.draft import BLANKS, INVISIBLE, NUMBERED, Draft, Problems, SourceError
from c64emu.formats.escapes import NAMED
from c64emu.formats.keywords import PI, TOKENS
from c64emu.formats.lines import MAX_LINE_BYTES, MAX_LINE_NUMBER
from c64emu.formats.patterns import regex
from c64emu.formats.petscii import PLAIN_CAPITALS, from_screen_code
from c64emu.formats.spelling import ANY_CASE, CACHED_LINES, Kind, Part, Spelling, abbreviated, petcat

MAX_LINE_CHARACTERS = 4000  # room for 250 of the longest escapes
_MAX_CHARACTERS = 500_000  # room for 64 KiB of the longest keywords

# Characters beyond PETSCII's own: blanks, raw control codes, and the private ranges of C64 Studio's font.
_IN_TEXT = (
    {chr(code): code for code in (*range(1, 0x20), *range(0x80, 0xA0))}
    | dict.fromkeys(BLANKS, 0x20)
    | {chr(page + code): code for page in (0xE000, 0xE100) for code in range(1, 0x100)}
    | {chr(0xEE00 + code): from_screen_code(code) for code in range(0xE0)}
)
_PI_AND_POWER = {0x7E: PI, 0xDE: PI, 0x5E: TOKENS["^"]}
_IN_CODE = (
    _IN_TEXT
    | {char: _PI_AND_POWER[code] for char, code in _IN_TEXT.items() if code in _PI_AND_POWER}
    | {chr(NAMED + code): token for code, token in _PI_AND_POWER.items()}
    | {"↑": TOKENS["^"]}
)

# What word processors and web pages make of plain signs.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚′´", "'") | dict.fromkeys("‐‑‒–—−", "-") | {"…": "..."} | dict.fromkeys(INVISIBLE, "")
)
_CURLY_QUOTES = str.maketrans(dict.fromkeys("“”„″", '"'))
_LOOKALIKES = {"{": "(", "}": ")", "|": "!", "`": "'", "©": "c", "®": "r", "→": ">", "«": "<", "»": ">", "•": "*"}
_NOT_ASCII = regex("[^\0-\x7f]")

_NUMBER = regex(r"[-+. 0-9]+E[-+ 0-9]+")
_SMALL = regex("[a-z]")
_CAPITAL = regex("[A-Z]")


class _Letters(NamedTuple):
    """Where the capitals of a listing are shifted letters."""

    in_strings: bool
    code_is_small: bool
    everywhere: bool = False

    def are_shifted(self, part: Part) -> bool:
        if self.everywhere:
            return True
        if part.kind is Kind.DATA:  # as a string, unless it is a number or is all in the capitals of the code
            is_text = self.code_is_small or _SMALL.search(part.text)
            return self.in_strings and bool(is_text) and not _NUMBER.fullmatch(part.text)
        return self.in_strings and part.kind is Kind.STRING


def _choose_letters(lines: Sequence[Sequence[Part]], spelling: Spelling, dialect: str | None) -> _Letters:
    if dialect == "petcat":
        return _Letters(in_strings=True, code_is_small=True, everywhere=True)

    def holds(letter: re.Pattern[str], *kinds: Kind) -> bool:
        texts = {text for parts in lines for kind, text in parts if kind in kinds}
        return any(letter.search(text[0] if text in spelling.abbreviations else text) for text in texts)

    small_code = not holds(_CAPITAL, Kind.KEYWORD, Kind.CODE)
    shifted = dialect == "mixed" if dialect in ("mixed", "upper") else small_code or holds(_SMALL, Kind.STRING)
    return _Letters(in_strings=shifted, code_is_small=small_code)


def _choose_spelling(drafts: Sequence[Draft], dialect: str | None, problems: Problems) -> Spelling:
    if dialect in ("upper", "mixed"):
        return ANY_CASE
    if dialect in ("petcat", "abbreviated"):
        return petcat() if dialect == "petcat" else abbreviated()
    return choose_spelling(drafts, problems)


def _remark(text: str) -> str:
    """Text of any kind, as near as the C64 can show it. A REM is only read by people."""

    def nearest(char: str) -> str:
        if char in _IN_TEXT or char in PLAIN_CAPITALS or escapes.STAND_INS.get(char):
            return char
        import unicodedata

        plain = unicodedata.normalize("NFKD", char.casefold())[0]
        return _LOOKALIKES.get(char) or (plain if plain in PLAIN_CAPITALS else "?")

    return "".join(map(nearest, text))


@lru_cache(maxsize=CACHED_LINES)
def _part_bytes(part: Part, spelling: Spelling, letters: _Letters) -> bytes:
    if part.kind is Kind.KEYWORD:
        return bytes([spelling.token(part.text)])
    special = _IN_CODE if part.kind is Kind.CODE and spelling.ignore_case else _IN_TEXT
    written = _remark(part.text) if part.kind is Kind.REMARK else part.text
    return escapes.encode(written, letters.are_shifted(part), special)


def _encode(draft: Draft, parts: Sequence[Part], spelling: Spelling, letters: _Letters) -> bytes:
    text = bytearray()
    for index, part in enumerate(parts):
        try:
            text += _part_bytes(part, spelling, letters)
        except InputError as error:
            raise _unreadable(draft, sum(len(part.text) for part in parts[:index]), str(error)) from None
    if len(text) > MAX_LINE_BYTES:
        raise draft.error(f"it takes {len(text)} bytes, and BASIC allows {MAX_LINE_BYTES}; split it in two")
    if 0 in text[1:] or text == b"\0":
        raise draft.error("a zero byte would end it early; use CHR$(0)")
    return bytes(text)


def _unreadable(draft: Draft, start: int, cause: str) -> SourceError:
    """The error for the first character from `start` on that has no code. A brace starts an unknown escape."""
    known = _IN_CODE.keys() | PLAIN_CAPITALS.keys() | escapes.STAND_INS.keys()
    start = next(at for at in range(start, len(draft.text)) if draft.text[at] not in known)
    end = match.end() if (match := escapes.BRACES.match(draft.text, start)) else start + 1
    try:
        escapes.expand(draft.text[start:end])
    except InputError as error:
        cause = str(error)
    return draft.error(cause, start, end)


def _typography(text: str) -> dict[int, str]:
    """Curly quotes inside straight ones are left, to be refused."""
    return _TYPOGRAPHY if '"' in text else _TYPOGRAPHY | _CURLY_QUOTES


def plain_signs(text: str) -> str:
    """Undo a word processor's work."""
    return text if text.isascii() else text.translate(_typography(text))


def plain_draft(draft: Draft) -> Draft:
    """As `plain_signs`."""
    if draft.text.isascii():
        return draft
    table = _typography(draft.text)
    return draft.sub(_NOT_ASCII, lambda match: table.get(ord(match[0])))


class Entry(NamedTuple):
    """A BASIC line that is ready to be tokenised."""

    number: int
    draft: Draft  # what follows the number
    written_number: Draft | None


class TokenizedLine(NamedTuple):
    text: bytes
    draft: Draft  # with a stand-in for each escape
    parts: list[Part]  # of the draft: a keyword is one byte, and so is any other character
    written_number: Draft | None


def numbered_entry(draft: Draft, keep_blanks: bool = False) -> Entry:
    """The entry for a line that starts with its number."""
    match = NUMBERED.match(draft.text)
    if not match:
        raise draft.error("it has no line number")
    digits, text = match[1].lstrip("0") or "0", match[2] if keep_blanks else match[2].rstrip(BLANKS)
    if len(digits) > len(str(MAX_LINE_NUMBER)) or int(digits) > MAX_LINE_NUMBER:
        raise draft.error(f"its number is over {MAX_LINE_NUMBER}, the highest that BASIC allows", *match.span(1))
    return Entry(int(digits), draft.cut(match.start(2), match.start(2) + len(text)), draft.cut(*match.span(1)))


def _bounded(draft: Draft) -> Draft:
    """Refuse a line that is far too long, before escapes such as {255 down} make it longer still."""
    if len(draft.text) > MAX_LINE_CHARACTERS:
        raise draft.error(f"it is far longer than the {MAX_LINE_BYTES} bytes that BASIC allows; split it")
    return draft


def _known_escape(match: re.Match[str]) -> str | None:
    try:
        return escapes.lookup(match[1])
    except InputError:
        return None


def expanded(draft: Draft, has_brackets: bool = False) -> Draft:
    """The draft with stand-ins for its escapes. Unknown ones stay, since a REM may hold anything."""
    if has_brackets:
        draft = brackets.expand(_bounded(draft))
    return _bounded(_bounded(draft).sub(escapes.BRACES, _known_escape) if "{" in draft.text else draft)


@lru_cache(maxsize=CACHED_LINES)
def _split(spelling: Spelling, text: str) -> list[Part]:
    return list(spelling.split(text))


def tokenize_entries(
    entries: Sequence[Entry], dialect: str | None, problems: Problems, plain_capitals: bool = False
) -> dict[int, TokenizedLine]:
    """The lines in order of number. Of two with one number, the later wins. A line with a mistake holds only REM."""
    entries = [entry for entry in entries if entry.draft.text]
    has_brackets = dialect != "petcat" and brackets.are_used("\n".join(entry.draft.text for entry in entries))
    drafts = []
    length = 0
    for entry in entries:
        try:
            drafts.append(expanded(entry.draft, has_brackets))
        except SourceError as error:
            problems.report(error)
            drafts.append(entry.draft.replaced("rem"))
        if (length := length + len(drafts[-1].text)) > _MAX_CHARACTERS:
            raise entry.draft.error("by here the listing is far bigger than the C64's memory")
    spelling = _choose_spelling(drafts, dialect, problems)
    split = [_split(spelling, draft.text) for draft in drafts]
    letters = _choose_letters(split, spelling, "upper" if plain_capitals else dialect)
    lines = {}
    for entry, draft, parts in zip(entries, drafts, split, strict=True):
        try:
            line = _encode(draft, parts, spelling, letters), draft, parts
        except SourceError as error:
            problems.report(error)
            line = bytes([TOKENS["REM"]]), draft.replaced("rem"), [Part(Kind.KEYWORD, "rem")]
        lines[entry.number] = TokenizedLine(*line, entry.written_number)
    _warn_of_disorder(entries)
    return dict(sorted(lines.items()))


def tokenize(
    drafts: Sequence[Draft], dialect: str | None = None, problems: Problems | None = None
) -> dict[int, TokenizedLine]:
    """As `tokenize_entries`, for lines that start with their numbers."""
    problems = problems or Problems()
    entries = []
    for draft in drafts:
        try:
            entries.append(numbered_entry(plain_draft(draft), keep_blanks=dialect == "petcat"))
        except SourceError as error:
            problems.report(error)
    return tokenize_entries(entries, dialect, problems)


def _warn_of_disorder(entries: Sequence[Entry]) -> None:
    seen: set[int] = set()
    repeated, misplaced = [], []
    previous = -1
    for number, draft, _ in entries:
        source = draft.sources[0]
        if number in seen:
            repeated.append(source)
        elif number < previous:
            misplaced.append(source)
        seen.add(number)
        previous = number
    for sources, fault in (
        (repeated, "the number was used before, and this later line wins"),
        (misplaced, "the number is out of order, and the line was sorted into place"),
    ):
        if sources:
            more = f" ({len(sources) - 1} more like it)" if len(sources) > 1 else ""
            sources[0].warn(fault + more)
