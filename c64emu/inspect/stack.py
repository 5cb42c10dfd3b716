"""The GOSUBs and FOR loops that are open, read from the CPU's stack."""

import math
import struct
from typing import NamedTuple

from c64emu.core.signals import STACK
from c64emu.core.statements import DIRECT_MODE
from c64emu.formats.keywords import TOKENS
from c64emu.inspect.floats import unpack_float
from c64emu.inspect.text import ProgramText
from c64emu.inspect.variables import stored_name
from c64emu.machine.cells import INPUT_PAGE
from c64emu.machine.engine import Engine

GOSUB_FRAME = struct.Struct("<BHH")  # the token, the line, the text pointer
# The token, the variable's address, the step's size and sign, the limit, the line, the text pointer high byte first.
FOR_FRAME = struct.Struct("<BH5sb5sH2s")


class Gosub(NamedTuple):
    line: int | None  # where it was called; None in direct mode


class For(NamedTuple):
    line: int | None
    variable: str
    value: float
    limit: float
    step: float


def read_stack(engine: Engine) -> list[Gosub | For]:
    """The outermost first. In mid-statement other things lie on the stack, so a frame must point into its own line."""
    memory, program = engine.memory, ProgramText.of(engine)
    stack = bytes(memory[STACK + engine.bus.s + 1 : STACK + 0x100])

    def is_real(line: int, text: int) -> bool:
        if line >= DIRECT_MODE:
            return text & 0xFF00 == INPUT_PAGE
        return (found := program.line_at(text)) is not None and found.number == line

    def frame_at(at: int) -> tuple[Gosub | For | None, int]:
        """The frame that starts there, if one does, and how far on the next may."""
        if stack[at] == TOKENS["GOSUB"] and at + GOSUB_FRAME.size <= len(stack):
            _, line, text = GOSUB_FRAME.unpack_from(stack, at)
            if is_real(line, text):
                return Gosub(line if line < DIRECT_MODE else None), GOSUB_FRAME.size
        if stack[at] == TOKENS["FOR"] and at + FOR_FRAME.size <= len(stack):
            _, variable, step, sign, limit, line, text = FOR_FRAME.unpack_from(stack, at)
            if is_real(line, int.from_bytes(text)) and (
                name := stored_name(memory[variable - 2], memory[variable - 1])
            ):
                value = unpack_float(bytes(memory[variable : variable + len(limit)]))
                numbers = value, unpack_float(limit), math.copysign(unpack_float(step), sign)
                return For(line if line < DIRECT_MODE else None, name[0], *numbers), FOR_FRAME.size
        return None, 1

    frames, at = [], 0
    while at < len(stack):
        frame, size = frame_at(at)
        frames += [frame] if frame else []
        at += size
    return frames[::-1]
