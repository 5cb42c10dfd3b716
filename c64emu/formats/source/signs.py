"""The signs by which such source is told from a numbered listing."""

import re
from collections.abc import Sequence

from c64emu.formats.draft import NUMBERED, Draft, SourceLine
from c64emu.formats.keywords import KEYWORDS
from c64emu.formats.languages import COMMAND, COMMENT, FENCE
from c64emu.formats.patterns import regex
from c64emu.formats.source import studio
from c64emu.formats.source.scanner import LABEL, LONG_NAME_SET, jump_names, plain_code
from c64emu.formats.statements import has_basic, is_sound
from c64emu.formats.tokenizer import MAX_LINE_CHARACTERS
from c64emu.formats.wrapping import whole_lines

_END = r"\s*+(?:[;#].*)?$"  # of a directive, which a comment may follow
INCLUDE = regex(rf"""\s*#include(?:\s*["<'“]([^"<>'”]+)[">'”]|\s++(\S+(?={_END})|.*?\.\w+(?={_END}))|\s*$)""", re.I)
CASE = regex(rf"\s*#(?:(lower|lowercase|cset1)|upper|uppercase|cset0){_END}", re.IGNORECASE)
NUMBERING = regex(r"\s*#line(step|skip)\b([^;#]*)", re.IGNORECASE)
_ENOUGH = 500  # lines to tell code from prose by
_DIRECTIVES = (INCLUDE, CASE, NUMBERING, studio.DATA_DIRECTIVE)


def is_source(sources: Sequence[SourceLine], heading: SourceLine, joined: Sequence[Draft]) -> bool:
    """Whether a text is such source. If not, it is a numbered listing, perhaps wrapped or among prose.

    A directive, a long name or a label that is jumped to settles it. Otherwise most lines must be unnumbered code.
    """
    unnumbered = [source.text for source in sources if source.text.strip() and not NUMBERED.match(source.text)]
    if any(directive.match(text) for text in unnumbered for directive in _DIRECTIVES):
        return True
    numbered, others = [], []
    for draft in whole_lines(sources, joined):
        if match := NUMBERED.match(draft.text):
            numbered.append(match[2])
        elif draft.text.strip() and not COMMENT.match(draft.text) and not FENCE.match(draft.text):
            others.append(draft.text)
    if any(LONG_NAME_SET.match(text) for text in (*numbered, *others) if "@" in text):
        return True
    labels = {match[1].lower() for text in unnumbered if (match := LABEL.match(text)) and not is_sound(text)}
    labels |= {match[1].lower() for text in others if (match := LABEL.match(text)) and ":" in text}
    labels -= {keyword.lower() for keyword in KEYWORDS}
    if labels and any(labels & jump_names(text) and is_code(text) for text in (*numbered, *others)):
        return True
    others = others[: _ENOUGH + 2 * len(numbered)]
    code = [text for text in others if not (numbered and COMMAND.fullmatch(text)) and is_code(text)]
    if code and studio.is_heading(heading):
        return True
    return len(code) > len(numbered) and 2 * len(code) >= len(others) - len(labels)


def is_code(text: str) -> bool:
    return len(text) <= MAX_LINE_CHARACTERS and has_basic(plain_code(text))
