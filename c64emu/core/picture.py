"""Draws a frame on demand, from memory as it is now and without touching the machine.

Most registers are taken as they are now too. Those that the program keeps changing within a frame go through the
changes of the last whole frame again, at the same places, which is what shows raster splits and reused sprites.
"""

from array import array
from dataclasses import dataclass

from c64emu.core.bus import Bus
from c64emu.core.history import History
from c64emu.core.native import byte_array, exposed, int_array, part
from c64emu.core.painter import MOST_ROWS, PICTURE_WIDTH, Painter
from c64emu.core.sprites import sprite_pointer
from c64emu.core.video import (
    CONTROL_1,
    LINE_BEGIN_CYCLE,
    LINE_END_CYCLE,
    MEMORY_POINTERS,
    REGISTER_SLOTS,
    SPRITE_POINTER,
    VIC_BANK,
)

FIRST_PIXEL_CYCLE = 12  # of a line
WRITE_DELAY = 1  # pixels until a write shows
FETCH_DELAY = 16  # and one that changes where the dots are fetched from
SPLIT_CHANGES = 2  # a split takes one change, and another to go back


@dataclass
class Picture:
    painter: Painter = part(Painter)
    registers: bytearray = byte_array(REGISTER_SLOTS)  # as the beam finds them
    is_split: bytearray = byte_array(REGISTER_SLOTS)
    changes_in_frame: "array[int]" = int_array(REGISTER_SLOTS)
    changes_lately: "array[int]" = int_array(REGISTER_SLOTS)
    now: int = 0
    next_change: int = 0  # its number in the history
    painted: int = 0  # how many pixels of the line

    @exposed
    def draw(self, bus: Bus, top_line: int, height: int, with_splits: bool) -> None:
        """Fill `painter.pixels` with `height` rows, of which the first shows raster line `top_line`."""
        line_cycles = bus.vic.line_cycles
        lines = bus.vic.lines
        frame = lines * line_cycles
        self.now = bus.clock.now(bus.cycles)
        overhang = max(top_line + height - lines, 0)  # NTSC's last rows are the first lines of the next frame
        start = self.now - (self.now + frame - overhang * line_cycles) % frame - frame
        self.find_splits(bus.vic.history, start, frame, with_splits)
        self.painter.sprites.shown = self.painter.last_code = 0
        self.painter.graphics.in_border = self.painter.in_side_border = True
        # A blind pass comes first, because sprites and an open border carry over from the frame before.
        for rows in range(2):
            self.rewind(bus, start)
            for count in range(lines):
                row = overhang + count - top_line
                self.painted = 0 if rows and 0 <= row < min(height, MOST_ROWS) else PICTURE_WIDTH
                self.painter.row_start = row * PICTURE_WIDTH
                self.draw_line(bus, (overhang + count) % lines, start + count * line_cycles)

    def find_splits(self, history: History, start: int, frame: int, wanted: bool) -> None:
        """Mark the registers that were split in the frame from `start`, in another beside it, and still change."""
        for register in range(REGISTER_SLOTS):
            self.is_split[register] = 0
            self.changes_in_frame[register] = self.changes_lately[register] = 0
        number = history.change_count - 1
        while number >= history.oldest() and history.time_of(number, self.now) >= start - frame:
            time = history.time_of(number, self.now)
            register = history.register_of(number)
            self.changes_lately[register] += 1
            if start <= time < start + frame:
                self.changes_in_frame[register] += 1
            if wanted and time >= self.now - frame - frame // 8:
                self.is_split[register] = 1
            number -= 1
        for register in range(REGISTER_SLOTS):
            if self.changes_in_frame[register] < SPLIT_CHANGES or self.changes_lately[register] < 2 * SPLIT_CHANGES:
                self.is_split[register] = 0

    def rewind(self, bus: Bus, time: int) -> None:
        for register in range(REGISTER_SLOTS):
            self.registers[register] = bus.vic.registers[register]
        number = bus.vic.history.change_count
        while number > bus.vic.history.oldest() and bus.vic.history.time_of(number - 1, self.now) >= time:
            number -= 1
            if self.is_split[bus.vic.history.register_of(number)]:
                bus.vic.history.flip(number, self.registers)
        self.next_change = number

    def draw_line(self, bus: Bus, line: int, time: int) -> None:
        self.replay(bus, line, time, LINE_BEGIN_CYCLE)
        self.painter.graphics.begin_line(self.registers, line)
        self.fetch_sprites(bus.memory)
        self.replay(bus, line, time, LINE_END_CYCLE)
        self.paint_to(bus, 8 * (LINE_END_CYCLE - FIRST_PIXEL_CYCLE))
        self.painter.finish_cells(bus.memory)
        self.replay(bus, line, time, bus.vic.line_cycles)
        self.paint_to(bus, PICTURE_WIDTH)
        self.painter.graphics.end_line(self.registers, line)
        self.painter.sprites.finish_rows(self.registers)
        self.painter.sprites.start_rows(self.registers, line)

    def fetch_sprites(self, memory: bytearray) -> None:
        for sprite in range(8):
            if self.painter.sprites.shown >> sprite & 1:
                if self.is_split[SPRITE_POINTER + sprite]:
                    pointer = self.registers[SPRITE_POINTER + sprite]
                else:
                    pointer = sprite_pointer(self.registers, memory, sprite)
                self.painter.sprite_bits[sprite] = self.painter.sprites.row_bits(
                    self.registers, memory, sprite, pointer
                )

    def replay(self, bus: Bus, line: int, time: int, end_cycle: int) -> None:
        """Make the changes that came before a cycle of the line that began at `time`, painting up to each."""
        while self.next_change < bus.vic.history.change_count:
            cycle = bus.vic.history.time_of(self.next_change, self.now) - time
            if cycle >= end_cycle:
                return
            register = bus.vic.history.register_of(self.next_change)
            if self.is_split[register]:
                delay = FETCH_DELAY if register in (CONTROL_1, MEMORY_POINTERS, VIC_BANK) else WRITE_DELAY
                self.paint_to(bus, 8 * (cycle - FIRST_PIXEL_CYCLE) + delay)
                bus.vic.history.flip(self.next_change, self.registers)
                if LINE_BEGIN_CYCLE <= cycle < LINE_END_CYCLE:
                    self.painter.graphics.fetch_row(self.registers, line)
            self.next_change += 1

    def paint_to(self, bus: Bus, x: int) -> None:
        x = min(x, PICTURE_WIDTH)
        if x > self.painted:
            self.painter.paint(self.registers, bus.memory, self.painted, x, bus.vic.line_cycles)
            self.painted = x
