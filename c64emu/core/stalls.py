"""Lists for the clock where the VIC-II stops the CPU in a frame: in bad lines, and to fetch sprites."""

from dataclasses import dataclass

from c64emu.core.clock import Clock
from c64emu.core.graphics import FIRST_BAD_LINE, LAST_BAD_LINE
from c64emu.core.native import byte_array, inline
from c64emu.core.sprites import Sprites, sprite_height
from c64emu.core.video import CONTROL_1, FINE_SCROLL, ROW_FETCH_CYCLE, SPRITE_ENABLE, SPRITE_Y

MOST_LINES = 312
WARNING_CYCLES = 3  # the VIC asks for the bus this long before it needs it
ROW_STALL = WARNING_CYCLES + 40
FETCH_CYCLES = 2  # for each sprite
PAL_LINE_CYCLES = 63
SPRITE_FETCH_LEAD = 9  # sprite 0 stops the CPU this many cycles before the line that it shows in; on NTSC, one more
LOWEST_BIT = tuple((bits & -bits).bit_length() - 1 for bits in range(257))


@dataclass
class Stalls:
    has_bad_lines: bool = False
    provisional: int = 0  # the sprites that were changed while they showed; the list is made again as each ends
    fetched: bytearray = byte_array(MOST_LINES, saved=False)  # the sprites that each line shows

    def fill(
        self, clock: Clock, registers: bytearray, sprites: Sprites, line: int, lines: int, line_cycles: int
    ) -> None:
        """`line` is the one that `sprites` have come to."""
        self.mark_sprites(registers, sprites, line, lines)
        bad_line = FIRST_BAD_LINE + (registers[CONTROL_1] & FINE_SCROLL) if self.has_bad_lines else -1
        lead = SPRITE_FETCH_LEAD if line_cycles == PAL_LINE_CYCLES else SPRITE_FETCH_LEAD + 1
        for each in range(lines + 1):
            fetched = self.fetched[each if each < lines else 0]
            position = each * line_cycles - lead
            while fetched:
                # Sprites with consecutive numbers make one stall. The sum's carry runs to the bit after the last.
                carried = fetched + (fetched & -fetched)
                start = position + FETCH_CYCLES * LOWEST_BIT[fetched]
                end = position + FETCH_CYCLES * LOWEST_BIT[carried] + WARNING_CYCLES
                if start < clock.frame_cycles and end > 0:
                    clock.add_stall(max(start, 0), end - max(start, 0))
                fetched &= carried
            if each == bad_line and each <= LAST_BAD_LINE:
                clock.add_stall(each * line_cycles + ROW_FETCH_CYCLE, ROW_STALL)
                bad_line += 8

    def mark_sprites(self, registers: bytearray, sprites: Sprites, line: int, lines: int) -> None:
        for each in range(MOST_LINES):
            self.fetched[each] = 0
        self.provisional = 0
        for sprite in range(8):
            height = sprite_height(registers, sprite)
            y = registers[SPRITE_Y + 2 * sprite]
            enabled = registers[SPRITE_ENABLE] >> sprite & 1
            if sprites.shown >> sprite & 1:
                left = sprites.lines_left(registers, sprite)
                if not enabled or (line + left - height - 1 + lines) % lines & 0xFF != y:
                    self.provisional |= 1 << sprite
                    self.mark(sprite, line, left, lines)
                    continue
            if enabled:
                self.mark(sprite, y + 1, height, lines)
                if y + 256 < lines:
                    self.mark(sprite, y + 257, height, lines)

    @inline
    def mark(self, sprite: int, first: int, count: int, lines: int) -> None:
        for each in range(first, first + count):
            self.fetched[each if each < lines else each - lines] |= 1 << sprite
