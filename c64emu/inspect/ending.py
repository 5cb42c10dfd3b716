"""How BASIC came back to READY, read from the last words that it printed."""

import re
from typing import NamedTuple

from c64emu.formats.petscii import to_text
from c64emu.machine.engine import Engine

_READY = r"\nREADY\.\n\Z"
_LINE = r"(?: IN (?P<line>\d+))?"
_BREAK = re.compile(rf"(?:\n(?P<message>BREAK{_LINE}))?{_READY}")
_ERROR = re.compile(rf"\n(?P<message>\?(?P<error>[A-Z' ]+?) +ERROR{_LINE}){_READY}")
_LONGEST = 80


class Ending(NamedTuple):
    text: str  # all that BASIC printed of its own, with READY
    message: str = ""  # such as "?SYNTAX  ERROR IN 10" or "BREAK IN 20"; empty after a plain end
    error: str | None = None  # such as "SYNTAX"
    line: int | None = None  # the one that the message names


def read_ending(engine: Engine, may_be_error: bool = True) -> Ending | None:
    """None unless READY is the last thing printed."""
    tail = to_text(bytes(engine.transcript[-_LONGEST:]))
    if not (match := (may_be_error and _ERROR.search(tail)) or _BREAK.search(tail)):
        return None
    line = match["line"]
    return Ending(match[0], match["message"] or "", match.groupdict().get("error"), int(line) if line else None)
