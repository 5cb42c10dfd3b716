"""The screen as text, as arrays and as pixels."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from c64emu.core.signals import COLOR_AT
from c64emu.core.vic.registers import (
    BACKGROUND_COLOR,
    BACKGROUND_HITS,
    BANK_SLOT,
    BMM,
    BORDER_COLOR,
    CONTROL_1,
    INTERRUPTS,
    LIGHT_PEN_X,
    LIGHT_PEN_Y,
    MEMORY_POINTERS,
    RASTER,
    SPRITE_HITS,
)
from c64emu.formats.petscii import screen_text
from c64emu.machine import cells
from c64emu.machine.picture import Picture

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ROWS, COLUMNS = 25, 40
CELLS = ROWS * COLUMNS
EDITOR_LINE = 2 * COLUMNS  # the most that the screen editor reads at a RETURN
LOW_NYBBLE = bytes(range(16)) * 16
ANY_CASE_ANY_LINE = int(re.IGNORECASE | re.MULTILINE)
# They change by themselves, and not the picture.
PASSING_REGISTERS = (RASTER, LIGHT_PEN_X, LIGHT_PEN_Y, INTERRUPTS, SPRITE_HITS, BACKGROUND_HITS)


def grid(data: bytes) -> "NDArray[np.uint8]":
    import numpy as np

    return np.frombuffer(data, np.uint8).reshape(ROWS, COLUMNS).copy()


@lru_cache
def as_codes(text: str, lower_case: bool) -> tuple[bytes | None, bytes]:
    """Its screen codes, unless no screen can show it, and a table that folds case and reverse video into those."""
    glyphs = screen_text(bytes(range(256)), lower_case).lower()
    codes = [glyphs.find(character) for character in text.lower()]
    return None if -1 in codes else bytes(codes), bytes(map(glyphs.index, glyphs))


def as_text(codes: bytes, lower_case: bool) -> str:
    text = screen_text(codes, lower_case)
    return "\n".join([text[start : start + COLUMNS].rstrip() for start in range(0, CELLS, COLUMNS)])


def shows(text: str | re.Pattern[str], codes: bytes, lower_case: bool) -> bool:
    """Whether the text shows, in either case: within a row, running on into the next, or on several lines."""
    if isinstance(text, re.Pattern):
        return bool(re.search(text.pattern, as_text(codes, lower_case), text.flags | ANY_CASE_ANY_LINE))
    if "\n" in text:
        return text.lower() in as_text(codes, lower_case).lower()
    wanted, folding = as_codes(text, lower_case)
    return wanted is not None and wanted in codes.translate(folding)


class Screen(Picture):
    """What the VIC shows now. Each property is a copy."""

    @property
    def address(self) -> int:
        """Where the screen codes are in RAM."""
        vic = self._engine.bus.vic
        return vic.bank_address() + (vic.registers[MEMORY_POINTERS] >> 4) * 1024

    @property
    def lower_case(self) -> bool:
        """Whether the second character set is selected."""
        return bool(self._engine.bus.vic.registers[MEMORY_POINTERS] & 2)

    @property
    def code_bytes(self) -> bytes:
        start = self.address
        return bytes(self._engine.memory[start : start + CELLS])

    @property
    def codes(self) -> "NDArray[np.uint8]":
        """25 by 40 screen codes."""
        return grid(self.code_bytes)

    @property
    def colors(self) -> "NDArray[np.uint8]":
        """25 by 40 colours, 0 to 15."""
        return grid(bytes(self._engine.memory[COLOR_AT : COLOR_AT + CELLS]).translate(LOW_NYBBLE))

    @property
    def border_color(self) -> int:
        return self._engine.bus.vic.registers[BORDER_COLOR] & 15

    @property
    def background_color(self) -> int:
        return self._engine.bus.vic.registers[BACKGROUND_COLOR] & 15

    @property
    def cursor_on(self) -> bool:
        """Whether the cursor blinks, as it does at READY and in INPUT."""
        return not self._engine.memory[cells.CURSOR_HIDDEN]

    @property
    def cursor_row(self) -> int:
        return int(self._engine.memory[cells.CURSOR_ROW])

    @property
    def cursor_column(self) -> int:
        return int(self._engine.memory[cells.CURSOR_COLUMN]) % COLUMNS

    @property
    def text(self) -> str:
        """25 lines, without trailing spaces. Reverse video does not show."""
        return as_text(self.code_bytes, self.lower_case)

    def __str__(self) -> str:
        return self.text

    def __contains__(self, text: str | re.Pattern[str]) -> bool:
        return shows(text, self.code_bytes, self.lower_case)

    def fingerprint(self) -> tuple[object, ...]:
        """Something that changes when the picture does, but not when the cursor blinks."""
        engine = self._engine
        memory, vic = engine.memory, engine.bus.vic
        # As the frame found them, so that a raster split is no change.
        if engine.now < vic.frame_end:
            registers = bytearray(vic.frame_registers)
        else:
            registers = bytearray(vic.registers)
            registers[BANK_SLOT] = vic.beam.view.bank
        for register in PASSING_REGISTERS:
            registers[register] = 0
        bank = (registers[BANK_SLOT] & 3) << 14
        start = bank + (registers[MEMORY_POINTERS] >> 4) * 1024
        codes, colors = bytearray(memory[start : start + 1024]), bytearray(memory[COLOR_AT : COLOR_AT + CELLS])
        cursor = engine.word(cells.ROW_POINTER) + memory[cells.CURSOR_COLUMN] - start
        if self.cursor_on and 0 <= cursor < CELLS:
            codes[cursor] &= 0x7F
            colors[cursor] = 0
        size = 8192 if registers[CONTROL_1] & BMM else 2048
        dots = bank + (registers[MEMORY_POINTERS] & 14) * 1024 // size * size
        from_rom = size == 2048 and dots & 0x7000 == 0x1000
        return codes, colors, registers, from_rom or bytes(memory[dots : dots + size])
