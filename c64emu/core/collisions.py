"""Finds the sprites that touch each other or the foreground in one raster line, with bit masks instead of pixels."""

from c64emu.core.graphics import Graphics
from c64emu.core.native import inline
from c64emu.core.signals import NEVER
from c64emu.core.sprites import SPRITE_SPAN, Sprites, own_dots, shared_dots, sprite_left, sprite_width
from c64emu.core.video import CONTROL_2, DISPLAY_LEFT, FINE_SCROLL, SPRITE_POINTER, TEXT_COLUMNS


def solid_dots(sprites: Sprites, registers: bytearray, memory: bytearray, sprite: int) -> int:
    bits = sprites.row_bits(registers, memory, sprite, registers[SPRITE_POINTER + sprite])
    return own_dots(registers, sprite, bits) | shared_dots(registers, sprite, bits)


def near_pairs(registers: bytearray, among: int, known: int, line_cycles: int) -> int:
    """The pairs of sprites that overlap from left to right, unless both are `known` to have collided.

    Each is bit `8 * first + second`, where `first` is the lower number.
    """
    pairs = 0
    for first in range(7):
        left = sprite_left(registers, first, line_cycles)
        if among >> first & 1 and left != NEVER:
            for second in range(first + 1, 8):
                if among >> second & 1 and not known >> first & known >> second & 1:
                    gap = sprite_left(registers, second, line_cycles) - left
                    if -sprite_width(registers, second) < gap < sprite_width(registers, first):
                        pairs |= 1 << (8 * first + second)
    return pairs


@inline
def touching_sprites(sprites: Sprites, registers: bytearray, memory: bytearray, pairs: int, line_cycles: int) -> int:
    """Those of the `near_pairs` that share a dot."""
    hits = 0
    for first in range(7):
        partners = pairs >> 8 * first & 0xFF
        if partners:
            dots = solid_dots(sprites, registers, memory, first)
            for second in range(first + 1, 8):
                if partners >> second & 1:
                    others = solid_dots(sprites, registers, memory, second)
                    gap = sprite_left(registers, second, line_cycles) - sprite_left(registers, first, line_cycles)
                    if dots & others >> gap if gap >= 0 else others & dots >> -gap:
                        hits |= 1 << first | 1 << second
    return hits


@inline
def touching_foreground(
    sprites: Sprites, graphics: Graphics, registers: bytearray, memory: bytearray, among: int, line_cycles: int
) -> int:
    hits = 0
    for sprite in range(8):
        if among >> sprite & 1:
            left = sprite_left(registers, sprite, line_cycles) - DISPLAY_LEFT - (registers[CONTROL_2] & FINE_SCROLL)
            first = left >> 3
            end = min((left + sprite_width(registers, sprite) + 7) >> 3, TEXT_COLUMNS)
            under = 0  # the seven cells from `first`
            for column in range(max(first, 0), end):
                under |= graphics.foreground(registers, memory, column) << (SPRITE_SPAN - 8 * (column - first))
            if under and under >> (8 - (left & 7)) & solid_dots(sprites, registers, memory, sprite):
                hits |= 1 << sprite
    return hits
