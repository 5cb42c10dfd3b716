"""Whether a listing abbreviates its keywords, as in pE(1) for PEEK(1), or is just careless of case."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from c64emu.formats import spelling as spellings
from c64emu.formats.draft import Draft, Problems
from c64emu.formats.escapes import NAMED, STAND_INS
from c64emu.formats.keywords import PI, TOKENS
from c64emu.formats.patterns import regex
from c64emu.formats.spelling import ANY_CASE, CACHED_LINES, STRING, Kind, Spelling

# What a listing's code must hold for each spelling to be worth a try.
_SIGNS: dict[Callable[[], Spelling], re.Pattern[str]] = {
    spellings.abbreviated: regex("[a-z][A-Z]"),
    spellings.abbreviated_in_capitals: regex("[A-Z][a-z]"),
    spellings.abbreviated_with_graphics: regex(f"[a-zA-Z][^\0-\xffπ↑\ud800-{chr(NAMED + 0xC0)}]"),
}
_NOT_CODE = regex(f"{STRING}|rem.*", re.IGNORECASE)
_PI = regex(f"[~Π{chr(NAMED + PI)}{chr(NAMED + 0x7E)}]")  # in capitals
_IN_CODE = str.maketrans({"↑": chr(TOKENS["^"]), "\t": " ", "\xa0": " "} | STAND_INS)


def likely_spellings(text: str) -> list[Spelling]:
    """The spellings that could make a difference to this text, after the plain one."""
    code = _NOT_CODE.sub(" ", text)
    return [ANY_CASE, *(spelling() for spelling, sign in _SIGNS.items() if sign.search(code))]


@lru_cache(maxsize=CACHED_LINES)
def rough_tokens(line: str, spelling: Spelling) -> bytes:
    """A line tokenised well enough to be parsed, whatever it holds. The text of strings is not right."""
    pieces = []
    for kind, text in spelling.split(line):
        if kind is Kind.KEYWORD:
            pieces.append(chr(spelling.token(text)))
        else:
            pieces.append(_PI.sub(chr(PI), text.upper()).translate(_IN_CODE))
    return "".join(pieces).replace("\0", "?").encode("latin-1", "replace")


@lru_cache(maxsize=CACHED_LINES)
def _survey(line: bytes) -> tuple[int, set[str], set[str]]:
    """How many of its statements are wrong, the variables that it sets, and all that it names."""
    from c64emu.formats.syntax.parser import parse_line
    from c64emu.formats.syntax.tree import BUILT_IN, key

    statements = parse_line(line)
    given = {key(node) for statement in statements if statement.keyword != "NEXT" for node in statement.targets}
    used = {
        key(node)
        for statement in statements
        for value in (*statement.values, *statement.targets)
        for node in value.walk()
        if node.form in ("variable", "element")
    }
    wrong = sum(
        bool(statement.fault) or any(jump.start == jump.end < statement.end for jump in statement.jumps)
        for statement in statements
    )
    return wrong, given, used - BUILT_IN


def _doubts(lines: Sequence[bytes]) -> tuple[int, int]:
    """How many statements are wrong, and how many variables are read or counted up but never set."""
    wrong, given, used = zip(*map(_survey, lines), strict=True)
    return sum(wrong), len(set().union(*used).difference(*given))


def choose_spelling(drafts: Sequence[Draft], problems: Problems) -> Spelling:
    """The spelling in which the whole listing makes most sense."""
    candidates = likely_spellings("\n".join(_NOT_CODE.sub(" ", draft.text) for draft in drafts))
    if len(candidates) == 1:
        return ANY_CASE
    readings: dict[tuple[bytes, ...], Spelling] = {}
    for spelling in candidates:
        readings.setdefault(tuple(rough_tokens(draft.text, spelling) for draft in drafts), spelling)
    if len(readings) == 1:
        return ANY_CASE
    (doubts, best), (next_doubts, next_best), *_ = sorted(
        ((_doubts(lines), lines) for lines in readings), key=lambda reading: reading[0]
    )
    if doubts == next_doubts and not doubts[0]:
        draft = next(draft for draft, one, other in zip(drafts, best, next_best, strict=True) if one != other)
        problems.report(
            draft.error(
                "its mixed letters make sense both as abbreviated keywords and as they stand; "
                "choose --dialect abbreviated or --dialect mixed"
            )
        )
    return readings[best]
