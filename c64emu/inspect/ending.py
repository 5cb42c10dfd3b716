"""How BASIC came back to READY, read from the last words that it printed."""

import re
from typing import NamedTuple

from c64emu.core.signals import TEXT_POINTER
from c64emu.formats.keywords import TOKENS
from c64emu.formats.patterns import regex
from c64emu.formats.petscii import to_text
from c64emu.machine.cells import CONTINUE_POINTER, CURSOR_HIDDEN, INPUT_PAGE, MESSAGE_MODE
from c64emu.machine.engine import Engine

_READY = r"\nREADY\.\n\Z"
_LINE = r"(?: IN (?P<line>\d+))?"
_BREAK = regex(rf"(?:\n(?P<message>BREAK{_LINE}))?{_READY}")
_ERROR = regex(rf"\n(?P<message>\?(?P<error>[A-Z' ]+?) +ERROR{_LINE}){_READY}")
_LIST = regex(rb"%c[ \d%c]*\Z" % (TOKENS["LIST"], TOKENS["-"]))
_LONGEST = 80
_LOOKED_BACK = 4096  # bytes of output, for an error that stray keys have followed


class Ending(NamedTuple):
    text: str  # all that BASIC printed of its own, with READY
    message: str = ""  # such as "?SYNTAX  ERROR IN 10" or "BREAK IN 20"; empty after a plain end
    error: str | None = None  # such as "SYNTAX"
    line: int | None = None  # the one that the message names

    @property
    def is_failure(self) -> bool:
        """Whether it is a BASIC error or a BRK instruction, rather than an END, a STOP or the RUN/STOP key."""
        return bool(self.error or (self.message and not self.message.startswith("BREAK")))


def read_ending(engine: Engine, may_be_error: bool = True) -> Ending | None:
    """None unless READY is the last thing printed."""
    tail = to_text(bytes(engine.transcript[-_LONGEST:]))
    if not (match := (may_be_error and _ERROR.search(tail)) or _BREAK.search(tail)):
        return None
    ending = _ending(match)
    if not ending.message and not tail[: match.start()].endswith("\n") and _has_just_listed(engine):
        return ending._replace(text=ending.text.removeprefix("\n"))  # LIST leaves it to READY to end its last line
    return ending


def follows_empty_line(engine: Engine) -> bool:
    """Whether only RETURN has been pressed since READY. BASIC then still holds the number of the last line that ran."""
    memory = engine.memory
    return bool(
        memory[MESSAGE_MODE] & 0x80
        and engine.word(TEXT_POINTER) & 0xFF00 == INPUT_PAGE
        # A GET in a program that GOTO started looks the same, but it has no cursor, and CONT could continue it.
        and not (memory[CURSOR_HIDDEN] and memory[CONTINUE_POINTER + 1])
        and bytes(engine.transcript[-_LOOKED_BACK:]).rstrip(b"\r\n").endswith(b"READY.")
    )


def _has_just_listed(engine: Engine) -> bool:
    end = engine.word(TEXT_POINTER)
    return bool(_LIST.search(bytes(engine.memory[max(end - _LONGEST, 0) : end])))


def read_error(engine: Engine) -> Ending | None:
    """The error that BASIC stopped with, unless a command has succeeded since.

    Keys that were meant for a program go to READY once it has died, where they store lines or make more errors.
    """
    tail, found = to_text(bytes(engine.transcript[-_LOOKED_BACK:])), None
    while (found is None or found.line is None) and (match := _ERROR.search(tail.rstrip("\n") + "\n")):
        tail, found = tail[: match.start()], _ending(match)
    return found


def _ending(match: re.Match[str]) -> Ending:
    line = match["line"]
    return Ending(match[0], match["message"] or "", match.groupdict().get("error"), int(line) if line else None)
