"""Draws a frame on demand, without touching the machine: from memory as it is now, and the registers in `Splits`."""

from dataclasses import dataclass

from c64emu.core.bus import Bus
from c64emu.core.native import exposed, part
from c64emu.core.painter import MOST_ROWS, Painter
from c64emu.core.splits import Splits
from c64emu.core.sprites import sprite_pointer
from c64emu.core.video import (
    CONTROL_1,
    LINE_BEGIN_CYCLE,
    LINE_END_CYCLE,
    MEMORY_POINTERS,
    PICTURE_WIDTH,
    SPRITE_POINTER,
    VIC_BANK,
)

FIRST_PIXEL_CYCLE = 12  # of a line
WRITE_DELAY = 1  # pixels until a write shows
FETCH_DELAY = 16  # and one that changes where the dots are fetched from


@dataclass
class Picture:
    painter: Painter = part(Painter)
    splits: Splits = part(Splits)
    painted: int = 0  # how many pixels of the line

    @exposed
    def draw(self, bus: Bus, top_line: int, height: int, with_splits: bool) -> None:
        """Fill `painter.pixels` with `height` rows, of which the first shows raster line `top_line`."""
        lines = bus.vic.lines
        first_line = max(top_line + height - lines, 0)  # NTSC's last rows are the first lines of the next frame
        self.splits.find(bus.vic, bus.clock.now(bus.cycles), first_line, with_splits)
        self.painter.forget_frame()
        # A blind pass comes first, because sprites and an open border carry over from the frame before.
        for seeing in range(2):
            self.splits.rewind(bus.vic)
            for count in range(lines):
                row = first_line + count - top_line
                self.painted = 0 if seeing and 0 <= row < min(height, MOST_ROWS) else PICTURE_WIDTH
                self.painter.row_start = row * PICTURE_WIDTH
                time = self.splits.frame_start + count * bus.vic.line_cycles
                self.draw_line(bus, self.splits.registers, (first_line + count) % lines, time)

    def draw_line(self, bus: Bus, registers: bytearray, line: int, time: int) -> None:
        self.replay(bus, line, time, LINE_BEGIN_CYCLE)
        self.painter.graphics.begin_line(registers, line)
        self.fetch_sprites(registers, bus.memory)
        self.replay(bus, line, time, LINE_END_CYCLE)
        self.paint_to(bus, 8 * (LINE_END_CYCLE - FIRST_PIXEL_CYCLE))
        self.painter.finish_cells(bus.memory)
        self.replay(bus, line, time, bus.vic.line_cycles)
        self.paint_to(bus, PICTURE_WIDTH)
        self.painter.graphics.end_line(registers, line)
        self.painter.sprites.finish_rows(registers)
        self.painter.sprites.start_rows(registers, line)

    def fetch_sprites(self, registers: bytearray, memory: bytearray) -> None:
        for sprite in range(8):
            if self.painter.sprites.shown >> sprite & 1:
                if self.splits.is_split[SPRITE_POINTER + sprite]:
                    pointer = registers[SPRITE_POINTER + sprite]
                else:
                    pointer = sprite_pointer(registers, memory, sprite)
                self.painter.sprite_bits[sprite] = self.painter.sprites.row_bits(registers, memory, sprite, pointer)

    def replay(self, bus: Bus, line: int, time: int, end_cycle: int) -> None:
        """Make the changes that came before a cycle of the line that began at `time`, painting up to each."""
        while self.splits.has_change_before(bus.vic, time + end_cycle):
            cycle = bus.vic.history.time_of(self.splits.next_change, self.splits.now) - time
            register = bus.vic.history.register_of(self.splits.next_change)
            delay = FETCH_DELAY if register in (CONTROL_1, MEMORY_POINTERS, VIC_BANK) else WRITE_DELAY
            self.paint_to(bus, 8 * (cycle - FIRST_PIXEL_CYCLE) + delay)
            self.splits.make_change(bus.vic)
            if register == CONTROL_1 and LINE_BEGIN_CYCLE <= cycle < LINE_END_CYCLE:
                self.painter.graphics.fetch_row(self.splits.registers, line)

    def paint_to(self, bus: Bus, x: int) -> None:
        x = min(x, PICTURE_WIDTH)
        if x > self.painted:
            self.painter.paint(self.splits.registers, bus.memory, self.painted, x, bus.vic.line_cycles)
            self.painted = x
