"""Tells BASIC from English, by asking the parser."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from c64emu.formats import escapes
from c64emu.formats.abbreviations import likely_spellings, rough_tokens
from c64emu.formats.patterns import regex
from c64emu.formats.tokenizer import MAX_LINE_CHARACTERS, plain_signs

if TYPE_CHECKING:
    from c64emu.formats.syntax.tree import Statement

_ENOUGH = 400  # characters of a line to judge it by
_FREE_TEXT = ("REM", "DATA")
_WORDS = regex(rb'"[^"]*"?|([A-Z] +[A-Z]|[A-Z]\.(?: |$))')  # BASIC would take two words for one long name
_SIGNS_OF_CODE = regex(rb'["(,]')


def _readings(text: str) -> Iterator[tuple[bytes, list["Statement"]]]:
    """The text tokenised and parsed, in each spelling of the keywords that it may use."""
    from c64emu.formats.syntax.parser import parse_line  # a plain listing never needs the parser

    text = escapes.BRACES.sub("~", plain_signs(text))
    for spelling in likely_spellings(text):
        line = rough_tokens(text, spelling)
        yield line, parse_line(line)


def is_sound(text: str) -> bool:
    """Whether this text is whole statements with nothing wrong, missing or left over."""

    def is_whole(statement: "Statement") -> bool:
        is_read = statement.unread == statement.end or statement.keyword in (*_FREE_TEXT, "SYS")
        return is_read and not statement.fault and all(jump.start < jump.end for jump in statement.jumps)

    return len(text) <= MAX_LINE_CHARACTERS and any(all(map(is_whole, found)) for _, found in _readings(text))


def has_basic(text: str) -> bool:
    """Whether this line is code rather than prose. It may have slips, so one statement that reads as BASIC will do,
    if none before it reads as English.
    """
    for line, statements in _readings(text.strip()[:_ENOUGH]):
        for statement in statements:
            code = line[statement.start : statement.end]
            if statement.keyword not in _FREE_TEXT and any(_WORDS.findall(code)):
                break
            if not statement.fault or (statement.keyword not in ("", "LET") and _SIGNS_OF_CODE.search(code)):
                return True
        if line and not statements:  # only colons
            return True
    return False
