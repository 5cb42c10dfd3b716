"""Turns stretches of a raster line into pixels: the graphics, the sprites over or behind them, and the border."""

from array import array
from dataclasses import dataclass

from c64emu.core.graphics import Graphics
from c64emu.core.native import byte_array, inline, int_array, part
from c64emu.core.sprites import SPRITE_SPAN, Sprites, own_dots, shared_dots, sprite_left, sprite_width
from c64emu.core.video import (
    BACKGROUND_COLOR,
    BITMAP_MODE,
    BORDER_COLOR,
    COLUMNS_40,
    CONTROL_1,
    CONTROL_2,
    DISPLAY_LEFT,
    EXTENDED_MODE,
    FINE_SCROLL,
    MULTICOLOR_MODE,
    PICTURE_WIDTH,
    SPRITE_BEHIND,
    SPRITE_COLOR,
    SPRITE_SHARED_COLOR,
    TEXT_COLUMNS,
)

MOST_ROWS = 272
PICTURE_LEFT = -8  # the sprites' X of the first pixel
WINDOW_LEFT = DISPLAY_LEFT - PICTURE_LEFT  # the pixels between the side borders, with 40 columns
WINDOW_RIGHT = WINDOW_LEFT + 8 * TEXT_COLUMNS
NARROW_LEFT = WINDOW_LEFT + 7  # and with 38
NARROW_RIGHT = WINDOW_RIGHT - 9


@dataclass
class Painter:
    pixels: bytearray = byte_array(PICTURE_WIDTH * MOST_ROWS)  # colour indexes
    row_start: int = 0  # of the line in `pixels`
    graphics: Graphics = part(Graphics)
    sprites: Sprites = part(Sprites)
    sprite_bits: "array[int]" = int_array(8)  # what each shows in this line
    covered: bytearray = byte_array(PICTURE_WIDTH)  # where a sprite with a lower number has a dot
    in_side_border: bool = True
    last_code: int = 0  # of the cell that was drawn last, whose background shows where there is no cell

    def forget_frame(self) -> None:
        self.sprites.shown = self.last_code = 0
        self.graphics.in_border = self.graphics.idle = self.in_side_border = True

    def paint(self, registers: bytearray, memory: bytearray, start: int, end: int, line_cycles: int) -> None:
        """The pixels of the line from `start` up to `end`, during which no register changes."""
        wide = registers[CONTROL_2] & COLUMNS_40
        left = WINDOW_LEFT if wide else NARROW_LEFT
        right = WINDOW_RIGHT if wide else NARROW_RIGHT
        # The border is switched only as the beam passes an edge, so moving the edge in time leaves it open.
        while start < end:
            if start == left and not self.graphics.in_border:
                self.in_side_border = False
            elif start == right:
                self.in_side_border = True
            stop = min(end, left if start < left else right if start < right else end)
            if self.in_side_border:
                self.fill(start, stop, registers[BORDER_COLOR])
            else:
                self.paint_graphics(registers, memory, start, stop)
                self.paint_sprites(registers, memory, start, stop, line_cycles)
            start = stop

    @inline
    def fill(self, start: int, end: int, color: int) -> None:
        row = self.row_start
        for x in range(start, end):
            self.pixels[row + x] = color & 15

    def paint_graphics(self, registers: bytearray, memory: bytearray, start: int, end: int) -> None:
        left = WINDOW_LEFT + (registers[CONTROL_2] & FINE_SCROLL)
        first = end if self.graphics.in_border else min(max(start, left), end)
        last = max(min(end, left + 8 * TEXT_COLUMNS), first)
        gap_color = self.cell_colors(registers, self.last_code, 0) & 15
        self.fill(start, first, gap_color)
        self.fill(last, end, gap_color)
        row = self.row_start
        while first < last:
            column = (first - left) >> 3
            rightmost = left + 8 * column + 7
            dots = self.graphics.cell_dots(registers, memory, column)
            code = self.graphics.cell_code(memory, column)
            colors = self.cell_colors(registers, code, self.graphics.cell_color(memory, column))
            stop = min(rightmost + 1, last)
            if self.graphics.is_multicolor(registers, memory, column):
                for x in range(first, stop):
                    self.pixels[row + x] = colors >> 4 * (dots >> ((rightmost - x) & 6) & 3) & 15
            else:
                for x in range(first, stop):
                    self.pixels[row + x] = colors >> 4 * (dots >> (rightmost - x) & 1) & 15
            first = stop

    def finish_cells(self, memory: bytearray) -> None:
        if not self.graphics.in_border:
            self.last_code = self.graphics.cell_code(memory, TEXT_COLUMNS - 1)

    @inline
    def cell_colors(self, registers: bytearray, code: int, color: int) -> int:
        """Four bits for each value of a dot, or of a pair of dots, with those for 0 lowest."""
        mode = registers[CONTROL_1] & (BITMAP_MODE | EXTENDED_MODE) | registers[CONTROL_2] & MULTICOLOR_MODE
        background = registers[BACKGROUND_COLOR]
        if mode == 0:
            return background | color << 4
        if mode == MULTICOLOR_MODE:
            if color < 8:
                return background | color << 4
            shared = registers[BACKGROUND_COLOR + 1] << 4 | registers[BACKGROUND_COLOR + 2] << 8
            return background | shared | (color & 7) << 12
        if mode == BITMAP_MODE:
            return code
        if mode == BITMAP_MODE | MULTICOLOR_MODE:
            return background | code & 0xF0 | (code & 15) << 8 | color << 12
        if mode == EXTENDED_MODE:
            return registers[BACKGROUND_COLOR + (code >> 6)] | color << 4
        return 0  # the other three modes are all black

    def paint_sprites(self, registers: bytearray, memory: bytearray, start: int, end: int, line_cycles: int) -> None:
        """The lowest sprite with a dot decides a pixel, even where it then goes behind the foreground."""
        if not self.sprites.shown:
            return
        for x in range(start, end):
            self.covered[x] = 0
        for sprite in range(8):
            if not self.sprites.shown >> sprite & 1:
                continue
            left = sprite_left(registers, sprite, line_cycles) - PICTURE_LEFT
            own = own_dots(registers, sprite, self.sprite_bits[sprite])
            shared = shared_dots(registers, sprite, self.sprite_bits[sprite])
            behind = registers[SPRITE_BEHIND] >> sprite & 1
            for x in range(max(start, left), min(end, left + sprite_width(registers, sprite))):
                bit = SPRITE_SPAN - 1 - (x - left)
                if (own | shared) >> bit & 1 and not self.covered[x]:
                    self.covered[x] = 1
                    if not (behind and self.is_foreground(registers, memory, x)):
                        source = SPRITE_SHARED_COLOR + (own >> bit & 1) if shared >> bit & 1 else SPRITE_COLOR + sprite
                        self.pixels[self.row_start + x] = registers[source] & 15

    def is_foreground(self, registers: bytearray, memory: bytearray, x: int) -> bool:
        x -= WINDOW_LEFT + (registers[CONTROL_2] & FINE_SCROLL)
        if self.graphics.in_border or not 0 <= x < 8 * TEXT_COLUMNS:
            return False
        return self.graphics.foreground(registers, memory, x >> 3) << (x & 7) & 0x80 != 0
