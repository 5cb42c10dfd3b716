"""The ways to write BASIC's keywords, and the splitting of a line into keywords and the text between them."""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from c64emu.formats.escapes import NAMED
from c64emu.formats.keywords import KEYWORDS, TOKENS
from c64emu.formats.patterns import regex
from c64emu.formats.petscii import SHIFT, to_text

STATEMENT_KEYWORDS = frozenset({*KEYWORDS[: KEYWORDS.index("TAB(")], "GO"})  # those that can start a statement
CACHED_LINES = 16_384  # an editor asks again after each key, when only one line has changed
STRING = r'"[^"]*"?'
DATA_TEXT = regex(rf'(?:{STRING}|[^":])*')
_DATA_PART = regex(rf'{STRING}|,|[^",]+')


class Kind(IntEnum):
    KEYWORD = auto()
    CODE = auto()  # names, numbers and punctuation
    STRING = auto()
    DATA = auto()  # an item without quotes
    REMARK = auto()


class Part(NamedTuple):
    kind: Kind
    text: str


class Spelling:
    """Keywords in full, and `abbreviations`, which are written just so."""

    def __init__(self, abbreviations: dict[str, int], ignore_case: bool = True) -> None:
        self.abbreviations = abbreviations
        self.ignore_case = ignore_case
        self._in_full = {keyword.lower(): token for keyword, token in TOKENS.items()}
        if ignore_case:
            self._in_full["?"] = TOKENS["PRINT"]
        # BASIC tries the keywords in the order of their tokens. Grouped by first letter, they are found far sooner.
        words = [(token, word[0], f"(?<={word[0]}){re.escape(word[1:])}") for word, token in abbreviations.items()]
        case = "i" * ignore_case
        words += [(token, word[0], f"(?{case}:{re.escape(word[1:])})") for word, token in self._in_full.items()]
        endings: dict[str, list[str]] = {}
        for _, first, rest in sorted(words, key=lambda word: word[0]):
            endings.setdefault(first.lower() + first.upper() * ignore_case, []).append(rest)
        keyword = "|".join(f"[{re.escape(first)}](?:{'|'.join(rests)})" for first, rests in endings.items())
        self.pattern = regex(f"({keyword})|{STRING}", re.ASCII)

    def token(self, word: str) -> int:
        return self.abbreviations.get(word) or self._in_full[word.lower()]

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
            if token == TOKENS["DATA"] and (data := DATA_TEXT.match(text, at)):
                for item in _DATA_PART.findall(data[0]):
                    yield Part(Kind.STRING if item[0] == '"' else Kind.DATA, item)
                at = data.end()
        if at < len(text):
            yield Part(Kind.CODE, text[at:])


def _abbreviations(write: Callable[[str, str], list[str]]) -> dict[str, int]:
    """The start of a keyword and then its next letter with SHIFT mean the first keyword that they fit."""
    tokens: dict[str, int] = {}
    for keyword in KEYWORDS:
        for last in range(1, len(keyword) - 1):
            for word in write(keyword[:last], keyword[last]):
                tokens.setdefault(word, TOKENS[keyword])
    return tokens


def _with_capital(start: str, letter: str) -> list[str]:
    return [start.lower() + letter]


def _with_graphic(start: str, letter: str) -> list[str]:
    code = ord(letter) + SHIFT
    return [
        case(start) + last for case in (str.lower, str.upper) for last in (chr(NAMED + code), to_text(bytes([code])))
    ]


ANY_CASE = Spelling({})


@cache
def petcat() -> Spelling:
    """Small letters only."""
    return Spelling(_abbreviations(_with_capital), ignore_case=False)


@cache
def abbreviated() -> Spelling:
    """As the lower-case set shows them: pO."""
    return Spelling(_abbreviations(_with_capital))


@cache
def abbreviated_in_capitals() -> Spelling:
    """With the cases swapped: Po."""
    return Spelling(_abbreviations(lambda start, letter: [start + letter.lower()]))


@cache
def abbreviated_with_graphics() -> Spelling:
    """As the upper-case set shows them: P🭽, or P{shift-o}."""
    return Spelling(_abbreviations(_with_graphic))
