"""Source that is not plain BASIC V2, and is known by sight."""

import re
from collections.abc import Sequence

from c64emu.formats.draft import SourceLine
from c64emu.formats.patterns import regex

COMMENT = regex(r"\s*(?:[;#]|!-|(?:start|stop) tok(?:64|128|x)\b|\(bastext|\(tok64)", re.IGNORECASE)
COMMAND = regex(r"\s*(?:run|list|new|end|stop|ready\.|(?:load|save)\b.*)\s*", re.IGNORECASE)  # beside a listing
FENCE = regex(r"\s*(?:```|~~~)")  # of a block of code in Markdown

# Source that another tool must build first. The first table is sure wherever it matches; the second only explains
# a line that is wrong in any case.
DIRECTIVES = {
    r"[^{]*\{:[^{}]*\}": ("C64List source (with {:labels})", "C64List"),
    r"\s*\{(?:alpha|renumber|nice|step|number|uses|include|assign|def|asm|crunch|remremoval)\b": (
        "C64List source (with {directives})",
        "C64List",
    ),
    r"\s*#define\b": ("source for a preprocessor (with #define)", "its own tool"),
}
REMARKS = {
    r"\s*'": ("C64List source (with ' comments)", "C64List"),
}


def refuse_languages(sources: Sequence[SourceLine], languages: dict[str, tuple[str, str]]) -> None:
    for pattern, (language, tool) in languages.items():
        matches = re.compile(pattern).match
        if source := next((source for source in sources if matches(source.text)), None):
            raise source.refusal(
                f"this is {language}, which c64emu does not read. Build it with {tool}, and give c64emu the .prg."
            )
