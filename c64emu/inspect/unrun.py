"""Tells a READY that a program has come to from one at which nothing has been run yet."""

from enum import Enum

from c64emu.core.expansion.kinds import NO_CARTRIDGE
from c64emu.core.signals import TEXT_POINTER
from c64emu.machine.cells import CONTINUE_POINTER, INPUT_PAGE, PROGRAM_START
from c64emu.machine.engine import Engine

_READY = b"READY."
_LOOKED_BACK = 4096  # bytes of output


class Unrun(Enum):
    """Why nothing has ended, in words that follow a mention of the program."""

    LOADED_BY_HOST = "it has not been run since it was loaded"
    LOADED_BY_GUEST = "nothing has been run since LOAD"
    TYPED = "it has not been run since its last line was typed"
    SWITCHED_ON = "nothing has been run since the machine was switched on"


def why_unrun(engine: Engine) -> Unrun | None:
    """For a machine at READY. None if a program or a command other than LOAD has brought it there."""
    memory, start = engine.memory, engine.word(PROGRAM_START)
    if memory[CONTINUE_POINTER + 1]:  # each line that runs sets it; loading and editing clear it, but so does much else
        return None
    printed = bytes(engine.transcript[-_LOOKED_BACK:])
    text = printed.rstrip(b"\r\n")
    lines_entered = printed[len(text) :].count(b"\r") > 1  # BASIC ends each with a RETURN, beyond the one after READY
    if engine.printed_at_load is not None and engine.printed_total - engine.printed_at_load <= len(printed) - len(text):
        return Unrun.LOADED_BY_HOST
    if lines_entered and engine.word(TEXT_POINTER) == start - 1 and memory[INPUT_PAGE]:  # as storing a line leaves them
        return Unrun.TYPED
    before_ready = text.removesuffix(_READY).rstrip()
    if before_ready.endswith(b"\rLOADING"):
        return Unrun.LOADED_BY_GUEST
    is_first_ready = before_ready.endswith(b"BYTES FREE") and _READY not in before_ready
    if is_first_ready and engine.bus.expansion.cartridge.kind == NO_CARTRIDGE:  # a cartridge has run by itself
        has_program = engine.word(start)  # which a copy or a snapshot has brought along
        return Unrun.LOADED_BY_HOST if has_program and not lines_entered else Unrun.SWITCHED_ON
    return None
