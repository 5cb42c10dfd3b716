"""What follows from the sprites' coordinates, kept so that it is not worked out in every line."""

from array import array
from dataclasses import dataclass

from c64emu.core.native import byte_array, inline, int_array
from c64emu.core.vic.bits import lowest_sprite
from c64emu.core.vic.registers import SPRITE_WIDE, SPRITE_X, SPRITE_X_HIGH, SPRITE_Y
from c64emu.core.vic.timing import (
    DOTS_END_CYCLE,
    HALT_DARK,
    HALT_LENGTH,
    LEFT_EDGE_CYCLE,
    PAL_CYCLES,
    REPEATED_X,
    SHOW_POSITION,
    X_ORIGIN,
    halt_position,
    position_of,
)

# The positions at which the graphics can have dots, however they are scrolled.
DISPLAY_START = 8 * LEFT_EDGE_CYCLE
DISPLAY_END = 8 * (DOTS_END_CYCLE + 2)


@inline
def sprite_x(registers: bytearray, sprite: int) -> int:
    return registers[SPRITE_X + 2 * sprite] | (registers[SPRITE_X_HIGH] >> sprite & 1) << 8


@inline
def is_far_right(x: int) -> bool:
    """Whether a sprite there is shown in the very line in which it starts."""
    return x >= SHOW_POSITION - X_ORIGIN


@dataclass
class Layout:
    """The numbers are masks of sprites."""

    sprites_at_y: bytearray = byte_array(256)
    sprite_left: "array[int]" = int_array(8)  # the position of its first dot,
    sprite_right: "array[int]" = int_array(8)  # and after its last, which may be in the next line
    ordinary: int = 0  # shown whole within a line, and clear of its own fetch
    fetched_first: int = 0  # shown after its fetch in the same line
    far_right: int = 0
    in_display: int = 0  # it could lie on the graphics

    # These are worked out when they are asked for.
    moved: int = 0  # since then
    sprite_neighbors: bytearray = byte_array(8)  # those that each could touch
    crowded: int = 0  # has any neighbours

    def survey(self, registers: bytearray, line_cycles: int) -> None:
        for y in range(256):
            self.sprites_at_y[y] = 0
        for sprite in range(8):
            self.sprites_at_y[registers[SPRITE_Y + 2 * sprite]] |= 1 << sprite
        self.place_sprites(registers, 255, line_cycles)

    @inline
    def move_y(self, sprite: int, before: int, y: int) -> None:
        self.sprites_at_y[before] &= ~(1 << sprite)
        self.sprites_at_y[y] |= 1 << sprite

    def place_sprites(self, registers: bytearray, sprites: int, line_cycles: int) -> None:
        """After their X or their width has changed."""
        while sprites:
            self.place_sprite(registers, lowest_sprite(sprites), line_cycles)
            sprites &= sprites - 1

    @inline
    def place_sprite(self, registers: bytearray, sprite: int, line_cycles: int) -> None:
        bit = 1 << sprite
        x = sprite_x(registers, sprite)
        left = position_of(x, 0, line_cycles)
        right = left + (48 if registers[SPRITE_WIDE] & bit else 24)
        halt = halt_position(sprite, 0, line_cycles)
        first: bool = halt + HALT_LENGTH <= left
        if first:
            halt += 8 * line_cycles
        ordinary: bool = right < min(halt, 8 * line_cycles)
        if line_cycles != PAL_CYCLES and REPEATED_X <= x < REPEATED_X + 8:
            ordinary = False
            right += 8  # it may start at either place
        if left < halt <= right:
            right = halt + HALT_DARK
        self.ordinary = self.ordinary & ~bit | (bit if ordinary else 0)
        self.fetched_first = self.fetched_first & ~bit | (bit if first else 0)
        self.far_right = self.far_right & ~bit | (bit if is_far_right(x) else 0)
        self.in_display = self.in_display & ~bit | (bit if left < DISPLAY_END and right > DISPLAY_START else 0)
        self.sprite_left[sprite] = left
        self.sprite_right[sprite] = right
        self.moved |= bit

    def find_neighbors(self, line_cycles: int) -> None:
        while self.moved:
            sprite = lowest_sprite(self.moved)
            self.moved &= self.moved - 1
            left = self.sprite_left[sprite]
            right = self.sprite_right[sprite]
            near = 0
            for other in range(8):
                # How far the right of each lies beyond the left of the other. The end of a line meets its start.
                reach = right - self.sprite_left[other]
                back = self.sprite_right[other] - left
                overlaps = (min(reach, back) > 0) | (max(reach, back) > 8 * line_cycles)
                near |= overlaps << other
                self.sprite_neighbors[other] = self.sprite_neighbors[other] & ~(1 << sprite) | overlaps << sprite
            self.sprite_neighbors[sprite] = near & ~(1 << sprite)
        self.crowded = 0
        for sprite in range(8):
            self.crowded |= self.sprite_neighbors[sprite]

    @inline
    def could_touch(self, shown: int, known: int, line_cycles: int) -> int:
        """Those of the sprites shown that lie near another, unless both are known to have touched one."""
        if self.moved:
            self.find_neighbors(line_cycles)
        found = 0
        left = shown & self.crowded & ~known
        while left:
            near = self.sprite_neighbors[lowest_sprite(left)] & shown
            found |= near | left & -left if near else 0
            left &= left - 1
        return found
