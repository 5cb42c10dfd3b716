"""Numbered lines of text to tokenised BASIC."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from c64emu.errors import C64Warning, InputError
from c64emu.formats import brackets, escapes
from c64emu.formats.escapes import NAMED
from c64emu.formats.keywords import KEYWORDS, PI, TOKENS
from c64emu.formats.lines import MAX_LINE_BYTES, MAX_LINE_NUMBER
from c64emu.formats.petscii import from_screen_code

DIALECTS = ("petcat", "upper", "mixed")
MAX_LINE_CHARACTERS = 4000  # room for 250 of the longest escapes
_MAX_CHARACTERS = 500_000  # room for 64 KiB of the longest keywords

BLANKS = " \t\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
NUMBERED = re.compile(rf"[{BLANKS}\f]*([0-9]+)[{BLANKS}]*(.*)", re.DOTALL)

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

# What word processors and web pages make of plain signs, and what they slip in unseen.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚′´", "'") | dict.fromkeys("‐‑‒–—−", "-") | {"…": "..."} | dict.fromkeys("\xad\u200b\ufeff", "")
)
_CURLY_QUOTES = str.maketrans(dict.fromkeys("“”„″", '"'))

_STRING = r'"[^"]*"?'
_DATA_PART = re.compile(rf'{_STRING}|,|[^",]+')
_DATA_TEXT = re.compile(rf'(?:{_STRING}|[^":])*')
_NUMBER = re.compile(r"[-+. 0-9]+E[-+ 0-9]+")
_SMALL = re.compile("[a-z]")
_CAPITAL = re.compile("[A-Z]")


@dataclass(frozen=True)
class SourceLine:
    """Where a BASIC line came from: its place in the file, counted from 1, and its text there, number included."""

    line: int
    text: str


class Kind(Enum):
    KEYWORD = auto()
    CODE = auto()  # names, numbers and punctuation
    STRING = auto()
    DATA = auto()  # an item without quotes
    REMARK = auto()


class Part(NamedTuple):
    kind: Kind
    text: str


class Spelling:
    """A way to write the keywords, and the splitting of a line that follows from it."""

    def __init__(self, tokens: dict[str, int], ignore_case: bool) -> None:
        self.tokens = tokens
        self.ignore_case = ignore_case
        words = "|".join(map(re.escape, tokens))
        self.pattern = re.compile(f"({words})|{_STRING}", re.ASCII | (re.IGNORECASE if ignore_case else 0))

    def token(self, word: str) -> int:
        return self.tokens[word.lower() if self.ignore_case else word]

    def split(self, text: str) -> Iterator[Part]:
        """Split as BASIC does: the first keyword that fits wins, even in the middle of a name."""
        at = 0
        while match := self.pattern.search(text, at):
            if match.start() > at:
                yield Part(Kind.CODE, text[at : match.start()])
            yield Part(Kind.KEYWORD if match[1] else Kind.STRING, match[0])
            at = match.end()
            token = self.token(match[1]) if match[1] else None
            if token == TOKENS["REM"]:
                yield Part(Kind.REMARK, text[at:])
                return
            if token == TOKENS["DATA"] and (data := _DATA_TEXT.match(text, at)):
                for item in _DATA_PART.findall(data[0]):
                    yield Part(Kind.STRING if item[0] == '"' else Kind.DATA, item)
                at = data.end()
        if at < len(text):
            yield Part(Kind.CODE, text[at:])


_IN_FULL = {keyword.lower(): token for keyword, token in TOKENS.items()}
ANY_CASE = Spelling(_IN_FULL | {"?": TOKENS["PRINT"]}, ignore_case=True)


def _petcat_spelling() -> Spelling:
    """Small letters only. A capital ends an abbreviation, which means the first keyword that it fits."""
    tokens = dict(_IN_FULL)
    for keyword in KEYWORDS:
        for last in range(1, len(keyword) - 1):
            tokens.setdefault(keyword[:last].lower() + keyword[last], TOKENS[keyword])
    return Spelling(dict(sorted(tokens.items(), key=lambda item: item[1])), ignore_case=False)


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


def _choose_letters(lines: Sequence[Sequence[Part]], dialect: str | None) -> _Letters:
    if dialect == "petcat":
        return _Letters(in_strings=True, code_is_small=True, everywhere=True)

    def holds(letter: re.Pattern[str], *kinds: Kind) -> bool:
        return any(letter.search(text) for parts in lines for kind, text in parts if kind in kinds)

    small_code = not holds(_CAPITAL, Kind.KEYWORD, Kind.CODE)
    shifted = dialect == "mixed" if dialect else small_code or holds(_SMALL, Kind.STRING)
    return _Letters(in_strings=shifted, code_is_small=small_code)


def _encode(parts: Sequence[Part], spelling: Spelling, letters: _Letters) -> bytes:
    in_code = _IN_CODE if spelling.ignore_case else _IN_TEXT
    text = bytearray()
    for part in parts:
        if part.kind is Kind.KEYWORD:
            text.append(spelling.token(part.text))
        else:
            special = in_code if part.kind is Kind.CODE else _IN_TEXT
            text += escapes.encode(part.text, letters.are_shifted(part), special)
    if len(text) > MAX_LINE_BYTES:
        raise InputError(f"it takes {len(text)} bytes, and BASIC allows {MAX_LINE_BYTES}; split it in two")
    if 0 in text[1:] or text == b"\0":
        raise InputError("a zero byte would end it early; use CHR$(0)")
    return bytes(text)


def plain_signs(text: str) -> str:
    """Undo a word processor's work. Curly quotes inside straight ones are left, to be refused."""
    if text.isascii():
        return text
    return text.translate(_TYPOGRAPHY if '"' in text else _TYPOGRAPHY | _CURLY_QUOTES)


def _read(source: SourceLine, keep_blanks: bool, has_brackets: bool) -> tuple[int, str | None]:
    """A line's number, and its text with the escapes expanded, or None if it has no text."""
    match = NUMBERED.match(plain_signs(source.text))
    if not match:
        raise InputError("it has no line number")
    digits, text = match[1].lstrip("0") or "0", match[2] if keep_blanks else match[2].rstrip(BLANKS)
    if len(digits) > len(str(MAX_LINE_NUMBER)) or int(digits) > MAX_LINE_NUMBER:
        raise InputError(f"its number is over {MAX_LINE_NUMBER}, the highest that BASIC allows")
    if not text:
        return int(digits), None
    if has_brackets:
        text = brackets.expand(_bounded(text))
    return int(digits), _bounded(escapes.expand(_bounded(text)))


def _bounded(text: str) -> str:
    """Stop a hopeless line before its repeats multiply it."""
    if len(text) > MAX_LINE_CHARACTERS:
        raise InputError(f"it is far longer than the {MAX_LINE_BYTES} bytes that BASIC allows; split it")
    return text


def place(name: str, source: SourceLine) -> str:
    """The start of a message about a line: the file, the line in the file, and the BASIC line if there is one."""
    match = NUMBERED.match(source.text)
    return f"{name}, line {source.line}" + (f" (BASIC line {match[1][:12]})" if match else "")


def tokenize(
    sources: Sequence[SourceLine], name: str, dialect: str | None = None
) -> dict[int, tuple[bytes, SourceLine]]:
    """The tokenised text and the source of each line, in order of number. Of two with one number, the later wins."""
    spelling = _petcat_spelling() if dialect == "petcat" else ANY_CASE
    has_brackets = dialect != "petcat" and brackets.are_used("\n".join(source.text for source in sources))
    numbered: list[tuple[int, SourceLine]] = []
    split: list[list[Part]] = []
    lines: dict[int, tuple[bytes, SourceLine]] = {}
    length = 0
    try:
        for source in sources:
            number, text = _read(source, keep_blanks=dialect == "petcat", has_brackets=has_brackets)
            if (length := length + len(text or "")) > _MAX_CHARACTERS:
                raise InputError("by here the listing is far bigger than the C64's memory")
            if text is not None:
                numbered.append((number, source))
                split.append(list(spelling.split(text)))
        letters = _choose_letters(split, dialect)
        for (number, source), parts in zip(numbered, split, strict=True):
            lines[number] = _encode(parts, spelling, letters), source
    except InputError as error:
        raise InputError(f"{place(name, source)}: {error}") from None
    _warn_of_disorder(numbered, name)
    return dict(sorted(lines.items()))


def _warn_of_disorder(numbered: Sequence[tuple[int, SourceLine]], name: str) -> None:
    seen: set[int] = set()
    repeated, misplaced = [], []
    previous = -1
    for number, source in numbered:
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
            warnings.warn(f"{place(name, sources[0])}: {fault}{more}", C64Warning, stacklevel=2)
