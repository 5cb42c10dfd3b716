"""The sprites' shift registers. For a span of positions they give strips: where a sprite has dots, and which."""

from array import array
from dataclasses import dataclass

from c64emu.core.native import byte_array, inline, int_array, part, unsaved, within
from c64emu.core.vic.bits import lowest_sprite, widened
from c64emu.core.vic.dma import SpriteDma
from c64emu.core.vic.layout import Layout, sprite_x
from c64emu.core.vic.registers import SPRITE_MULTICOLOR, SPRITE_WIDE
from c64emu.core.vic.timing import (
    HALT_DARK,
    HALT_LENGTH,
    MOST_POSITIONS,
    NTSC_CYCLES,
    PAL_CYCLES,
    SHOW_POSITION,
    halt_position,
    position_of,
)
from c64emu.core.vic.view import IDLE_ADDRESS, BankView

STRIP_LENGTH = 56  # a strip's leftmost dot is bit 55
MOST_STRIPS = 32
ROW_MASK = 0xFFFFFF
PAIR_LOWS = 0x555555

# By the position in a PAL line, and then in an NTSC line: the sprites whose shift registers have taken their rows.
LOADED_BEFORE = tuple(
    sum(1 << sprite for sprite in range(8) if halt_position(sprite, 0, line_cycles) + HALT_LENGTH < position)
    for line_cycles in (PAL_CYCLES, NTSC_CYCLES)
    for position in range(MOST_POSITIONS + 1)
)


@inline
def sprites_loaded_before(position: int, line_cycles: int) -> int:
    return LOADED_BEFORE[position if line_cycles == PAL_CYCLES else MOST_POSITIONS + 1 + position]


@inline
def strip_plane(bits: int, wide: int) -> int:
    """24 bits, from the left of a strip."""
    return widened(bits) << STRIP_LENGTH - 48 if wide else bits << STRIP_LENGTH - 24


@dataclass
class Shifters:
    armed: int = within(255)  # the sprites that start to shift when the beam reaches their X
    shifting: int = within(255)
    resting: int = within(255)  # a wide sprite shifts at every other position
    mid_pair: int = within(255)  # a multicolour sprite takes two bits at every other shift
    shifter_bits: "array[int]" = int_array(8)
    shifter_dot: bytearray = byte_array(8)  # the two bits that it is showing
    stray_bytes: bytearray = byte_array(16)  # inverted: what was on the chip's bus in each sprite's two cycles
    idle_bytes: bytearray = byte_array(8)  # and what it read between them,
    idle_kept: int = within(255)  # for these sprites; for the others, that is still in memory
    layout: Layout = part(Layout, saved=False)
    displaced: int = unsaved(0)  # changed in the middle of its row, so it may not be where `layout` says

    # In the order of their sprites. A dot with only the high bit has the sprite's own colour.
    wanted: int = unsaved(0)  # the sprites whose strips are made
    strips: int = unsaved(0)
    strip_sprite: bytearray = byte_array(MOST_STRIPS, saved=False)
    strip_left: "array[int]" = int_array(MOST_STRIPS, saved=False)
    strip_high: "array[int]" = int_array(MOST_STRIPS, saved=False)
    strip_low: "array[int]" = int_array(MOST_STRIPS, saved=False)

    @inline
    def run(self, registers: bytearray, memory: bytearray, view: BankView, dma: SpriteDma, start: int, end: int,
            line_cycles: int, stepwise: bool) -> None:  # fmt: skip
        self.strips = 0
        showing: bool = start <= SHOW_POSITION < end
        ordinary = 0 if stepwise else self.layout.ordinary & self.armed & dma.displayed & ~self.shifting
        loads = dma.loaded & ordinary
        loads &= sprites_loaded_before(end, line_cycles) & ~sprites_loaded_before(start, line_cycles)
        dma.loaded &= ~loads
        left = self.armed | self.shifting | dma.displayed | dma.loaded
        if not start and end == 8 * line_cycles:
            self.pass_line(dma, ordinary & ~self.wanted, loads)
            left &= ~ordinary | self.wanted
        while left:
            sprite = lowest_sprite(left)
            bit = left & -left
            left ^= bit
            if ordinary & bit:
                self.run_ordinary(registers, dma, sprite, loads & bit, start, end)
            elif showing and dma.displayed & ~self.armed & bit:
                self.run_sprite(registers, dma, sprite, start, SHOW_POSITION, line_cycles, stepwise)
                self.take_stray_row(sprite, memory[view.place(IDLE_ADDRESS)])
                self.run_sprite(registers, dma, sprite, SHOW_POSITION, end, line_cycles, stepwise)
            else:
                self.run_sprite(registers, dma, sprite, start, end, line_cycles, stepwise)
        self.displaced &= self.shifting
        if showing:
            self.armed = dma.displayed

    @inline
    def pass_line(self, dma: SpriteDma, sprites: int, loads: int) -> None:
        """A whole line of ordinary sprites whose dots no one wants. What is left is a row that came after them."""
        kept = loads & ~self.layout.fetched_first
        while sprites:
            sprite = lowest_sprite(sprites)
            sprites &= sprites - 1
            self.shifter_bits[sprite] = dma.sprite_rows[sprite] * (kept >> sprite & 1)

    def take_stray_row(self, sprite: int, idle_byte: int) -> None:
        """A sprite far to the right is shown before its first fetch, with what was on the bus in its cycles."""
        if self.idle_kept >> sprite & 1:
            idle_byte = self.idle_bytes[sprite]
            self.idle_kept &= ~(1 << sprite)
        stray = self.stray_bytes[2 * sprite] << 16 | self.stray_bytes[2 * sprite + 1]
        self.shifter_bits[sprite] = stray ^ 0xFF00FF | idle_byte << 8
        self.stray_bytes[2 * sprite] = self.stray_bytes[2 * sprite + 1] = 0

    @inline
    def run_ordinary(self, registers: bytearray, dma: SpriteDma, sprite: int, loads: int, start: int, end: int) -> None:
        """The short cut for a sprite that is neither starting nor ending, and is not in the middle of its row."""
        if loads & self.layout.fetched_first:
            self.shifter_bits[sprite] = dma.sprite_rows[sprite]
        left = self.layout.sprite_left[sprite]
        if start <= left < end and self.shifter_bits[sprite]:
            if self.layout.sprite_right[sprite] >= end:
                self.shift_many(registers, sprite, left, end, end)
            else:
                if self.wanted >> sprite & 1:
                    self.add_row(registers, sprite, left)
                self.shifter_bits[sprite] = 0
        if loads & ~self.layout.fetched_first:
            self.shifter_bits[sprite] = dma.sprite_rows[sprite]

    def run_sprite(self, registers: bytearray, dma: SpriteDma, sprite: int, at: int, end: int, line_cycles: int,
                   stepwise: bool) -> None:  # fmt: skip
        bit = 1 << sprite
        halt = halt_position(sprite, at, line_cycles)
        if dma.loaded & ~self.wanted & bit and halt + HALT_LENGTH < end:
            self.keep(sprite, 0, 0, 0, 0)  # the new row leaves no trace of this one
        while at < end:
            if self.shifting & bit:
                stop = min(end, max(halt + HALT_DARK, at) + 1)
                if stepwise:
                    self.shift(registers, sprite, at, stop, halt)
                else:
                    self.shift_many(registers, sprite, at, stop, halt)
                at = stop
                continue
            trigger = position_of(sprite_x(registers, sprite), at, line_cycles)
            armed = self.armed if trigger < SHOW_POSITION else dma.displayed
            if at <= trigger < min(end, halt) and armed & bit and self.shifter_bits[sprite]:
                self.shifting |= bit
                at = trigger
            else:
                at = halt + HALT_LENGTH
                halt += 8 * line_cycles
                if at < end and dma.loaded & bit:
                    self.shifter_bits[sprite] = dma.sprite_rows[sprite]
                    dma.loaded &= ~bit

    @inline
    def add_strip(self, sprite: int, left: int, high: int, low: int) -> None:
        strip = self.strips
        if high | low and strip < MOST_STRIPS:
            self.strip_sprite[strip] = sprite
            self.strip_left[strip] = left
            self.strip_high[strip] = high
            self.strip_low[strip] = low
            self.strips = strip + 1

    @inline
    def high_plane(self, registers: bytearray, sprite: int, bits: int) -> int:
        if registers[SPRITE_MULTICOLOR] >> sprite & 1:
            bits = (bits >> 1 & PAIR_LOWS) * 3
        return strip_plane(bits & ROW_MASK, registers[SPRITE_WIDE] >> sprite & 1)

    @inline
    def low_plane(self, registers: bytearray, sprite: int, bits: int) -> int:
        if not registers[SPRITE_MULTICOLOR] >> sprite & 1:
            return 0
        return strip_plane((bits & PAIR_LOWS) * 3, registers[SPRITE_WIDE] >> sprite & 1)

    @inline
    def add_row(self, registers: bytearray, sprite: int, left: int) -> None:
        bits = self.shifter_bits[sprite]
        self.add_strip(sprite, left, self.high_plane(registers, sprite, bits), self.low_plane(registers, sprite, bits))

    @inline
    def keep(self, sprite: int, bits: int, dot: int, resting: int, mid_pair: int) -> None:
        """A register stops when it is empty."""
        going = 1 if bits | dot else 0
        others = ~(1 << sprite)
        self.shifter_bits[sprite] = bits
        self.shifter_dot[sprite] = dot
        self.shifting = self.shifting & others | going << sprite
        self.resting = self.resting & others | (resting & going) << sprite
        self.mid_pair = self.mid_pair & others | (mid_pair & going) << sprite

    def shift(self, registers: bytearray, sprite: int, start: int, end: int, halt: int) -> None:
        """The plain way, dot by dot."""
        bits = self.shifter_bits[sprite] & ROW_MASK
        dot = self.shifter_dot[sprite] & 3
        resting = self.resting >> sprite & 1
        mid_pair = self.mid_pair >> sprite & 1
        high = 0
        low = 0
        for at in range(start, min(end, start + STRIP_LENGTH)):
            if at >= halt + HALT_DARK:
                bits = dot = 0
            elif at < halt:
                if not resting:
                    if not registers[SPRITE_MULTICOLOR] >> sprite & 1:
                        dot = bits >> 22 & 2
                    else:
                        if not mid_pair:
                            dot = bits >> 22
                        mid_pair ^= 1
                    bits = bits << 1 & ROW_MASK
                resting = ~resting & registers[SPRITE_WIDE] >> sprite & 1
            high |= (dot >> 1) << STRIP_LENGTH - 1 - (at - start)
            low |= (dot & 1) << STRIP_LENGTH - 1 - (at - start)
        self.add_strip(sprite, start, high, low)
        self.keep(sprite, bits, dot, resting, mid_pair)

    def shift_many(self, registers: bytearray, sprite: int, start: int, end: int, halt: int) -> None:
        """The same by arithmetic."""
        bits = self.shifter_bits[sprite] & ROW_MASK
        before = self.shifter_dot[sprite] & 3
        resting = self.resting >> sprite & 1
        mid_pair = self.mid_pair >> sprite & 1
        wide = registers[SPRITE_WIDE] >> sprite & 1
        paired = registers[SPRITE_MULTICOLOR] >> sprite & 1
        moving = min(max(min(end, halt) - start, 0), STRIP_LENGTH)  # positions
        shifts = min(max(moving - resting + wide, 0) >> wide, 32)
        taken = shifts - 1 - ((shifts - 1 + mid_pair) & paired)  # the last shift that took a dot
        dot = before if taken < 0 else bits << taken >> 22 & (2 | paired)
        if self.wanted >> sprite & 1:
            skipped = mid_pair & paired
            lead = resting + (skipped << wide)  # positions for which the last dot goes on
            lit = min(max(min(end, halt + HALT_DARK) - start, 0), STRIP_LENGTH)
            leading = leftmost_dots(lead)
            moved = leftmost_dots(moving)
            held = leftmost_dots(lit) & ~moved
            high = self.high_plane(registers, sprite, bits << skipped) >> lead | (before >> 1) * leading
            low = self.low_plane(registers, sprite, bits << skipped) >> lead | (before & 1) * leading
            self.add_strip(sprite, start, high & moved | (dot >> 1) * held, low & moved | (dot & 1) * held)
        if end > halt + HALT_DARK:
            self.keep(sprite, 0, 0, 0, 0)
        else:
            resting = (resting + moving) & wide if moving else resting
            self.keep(sprite, bits << shifts & ROW_MASK, dot, resting, (mid_pair + shifts * paired) & 1)


@inline
def leftmost_dots(count: int) -> int:
    return ((1 << count) - 1) << STRIP_LENGTH - count
