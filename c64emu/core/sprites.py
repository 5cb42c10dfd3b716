"""The VIC-II's eight sprites: which of them a raster line shows, where, and with which dots."""

from dataclasses import dataclass

from c64emu.core.native import byte_array, inline, within
from c64emu.core.signals import NEVER
from c64emu.core.video import (
    SPRITE_ENABLE,
    SPRITE_MULTICOLOR,
    SPRITE_TALL,
    SPRITE_WIDE,
    SPRITE_X,
    SPRITE_X_HIGH,
    SPRITE_Y,
    matrix_place,
    video_place,
)

HALF_ROWS = 42  # a tall sprite takes a line for each, a plain one for every two
POINTERS_OFFSET = 0x3F8
SPRITE_SPAN = 48  # the bits in a line of dots, with the leftmost highest. A plain sprite uses the upper half.
LOW_OF_PAIRS = 0x555555


@dataclass
class Sprites:
    """Follows the beam. At the end of each line call `finish_rows`, and then `start_rows`."""

    shown: int = within(0xFF)  # a bit for each
    half_rows_left: bytearray = byte_array(8)

    @inline
    def finish_rows(self, registers: bytearray) -> None:
        if self.shown:
            for sprite in range(8):
                left = max(self.half_rows_left[sprite] - half_rows_a_line(registers, sprite), 0)
                self.half_rows_left[sprite] = left
                if not left:
                    self.shown &= ~(1 << sprite)

    def start_rows(self, registers: bytearray, line: int) -> None:
        """A sprite shows from the line after its Y, and once begun goes on whatever its registers say."""
        for sprite in range(8):
            if (registers[SPRITE_ENABLE] & ~self.shown) >> sprite & 1 and registers[
                SPRITE_Y + 2 * sprite
            ] == line & 0xFF:
                self.shown |= 1 << sprite
                self.half_rows_left[sprite] = HALF_ROWS

    @inline
    def lines_left(self, registers: bytearray, sprite: int) -> int:
        left = self.half_rows_left[sprite]
        return left if registers[SPRITE_TALL] >> sprite & 1 else (left + 1) >> 1

    def lines_to_start(self, registers: bytearray, line: int, lines: int) -> int:
        """How many lines after this one the beam next meets the Y of any sprite. That may be 0."""
        soonest = NEVER
        for sprite in range(8):
            if registers[SPRITE_ENABLE] >> sprite & 1:
                soonest = min(soonest, lines_to_y(registers, sprite, line, lines))
        return soonest

    def lines_to_finish(self, registers: bytearray, line: int, lines: int) -> int:
        """How many lines, counting this one, until any sprite has been shown to its end."""
        soonest = NEVER
        for sprite in range(8):
            if self.shown >> sprite & 1:
                soonest = min(soonest, self.lines_left(registers, sprite))
            elif registers[SPRITE_ENABLE] >> sprite & 1:
                soonest = min(
                    soonest, lines_to_y(registers, sprite, line, lines) + 1 + sprite_height(registers, sprite)
                )
        return soonest

    @inline
    def row_bits(self, registers: bytearray, memory: bytearray, sprite: int, pointer: int) -> int:
        """The 24 bits that a sprite shows in this line."""
        address = (pointer << 6) + 3 * ((HALF_ROWS - self.half_rows_left[sprite]) >> 1)
        bits = 0
        for offset in range(3):
            bits = bits << 8 | memory[video_place(registers, address + offset)]
        return bits


@inline
def half_rows_a_line(registers: bytearray, sprite: int) -> int:
    return 2 - (registers[SPRITE_TALL] >> sprite & 1)


@inline
def sprite_height(registers: bytearray, sprite: int) -> int:
    return HALF_ROWS if registers[SPRITE_TALL] >> sprite & 1 else HALF_ROWS >> 1


@inline
def sprite_width(registers: bytearray, sprite: int) -> int:
    return SPRITE_SPAN if registers[SPRITE_WIDE] >> sprite & 1 else SPRITE_SPAN >> 1


@inline
def lines_to_y(registers: bytearray, sprite: int, line: int, lines: int) -> int:
    """Y has eight bits, so a low one is met twice in a frame."""
    y = registers[SPRITE_Y + 2 * sprite]
    if line <= y:
        return y - line
    return y + 256 - line if line <= y + 256 < lines else y + lines - line


@inline
def sprite_pointer(registers: bytearray, memory: bytearray, sprite: int) -> int:
    return memory[matrix_place(registers) + POINTERS_OFFSET + sprite]


@inline
def sprite_left(registers: bytearray, sprite: int, line_cycles: int) -> int:
    """X, made negative where it has wrapped round to the left. NEVER for those that a PAL line is too short for."""
    x = registers[SPRITE_X + 2 * sprite] | (registers[SPRITE_X_HIGH] >> sprite & 1) << 8
    width = min(8 * line_cycles, 512)
    if x >= width:
        return NEVER
    return x - width if x >= width - 2 * SPRITE_SPAN else x


@inline
def spread(registers: bytearray, sprite: int, bits: int) -> int:
    """24 bits as SPRITE_SPAN dots."""
    if not registers[SPRITE_WIDE] >> sprite & 1:
        return bits << 24
    bits = (bits | bits << 16) & 0x00FF0000FFFF
    bits = (bits | bits << 8) & 0x00FF00FF00FF
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F
    bits = (bits | bits << 2) & 0x333333333333
    return ((bits | bits << 1) & 0x555555555555) * 3


@inline
def own_dots(registers: bytearray, sprite: int, bits: int) -> int:
    """The dots with the upper bit of their colour set. Alone, it stands for the sprite's own colour."""
    multicolor = registers[SPRITE_MULTICOLOR] >> sprite & 1
    return spread(registers, sprite, (bits >> 1 & LOW_OF_PAIRS) * 3 if multicolor else bits)


@inline
def shared_dots(registers: bytearray, sprite: int, bits: int) -> int:
    """The dots in one of the two colours that multicolour sprites share."""
    return spread(registers, sprite, (bits & LOW_OF_PAIRS) * 3) if registers[SPRITE_MULTICOLOR] >> sprite & 1 else 0
