"""Tells the VIC-II's registers that a program changes within every frame from those that it has simply set.

A picture takes the latter as they are now. The former go through the changes of the last whole frame again, at the
same places, which is what shows raster splits and reused sprites.
"""

from array import array
from dataclasses import dataclass

from c64emu.core.native import byte_array, exposed, inline, int_array
from c64emu.core.vic import Vic
from c64emu.core.video import REGISTER_SLOTS, SPRITE_X_HIGH

SPLIT_CHANGES = 2  # a split takes one change, and another to go back


@dataclass
class Splits:
    registers: bytearray = byte_array(REGISTER_SLOTS)  # as they are at `next_change`
    next_change: int = 0  # its number in the history
    is_split: bytearray = byte_array(REGISTER_SLOTS)
    now: int = 0
    frame_start: int = 0
    rises: "array[int]" = int_array(REGISTER_SLOTS)  # in the frame
    falls: "array[int]" = int_array(REGISTER_SLOTS)
    changes_lately: "array[int]" = int_array(REGISTER_SLOTS)  # since the start of the frame before it

    @exposed
    def find(self, vic: Vic, now: int, first_line: int, wanted: bool) -> None:
        """Go to the start of the last whole frame, counting frames from `first_line`. Unless `wanted`, find none."""
        frame = vic.lines * vic.line_cycles
        self.now = now
        self.frame_start = now - (now + frame - first_line * vic.line_cycles) % frame - frame
        for register in range(REGISTER_SLOTS):
            self.is_split[register] = 0
        if wanted:
            self.count_changes(vic, frame)
            for register in range(REGISTER_SLOTS):
                if self.is_split[register] and not self.keeps_changing(register):
                    self.is_split[register] = 0
        self.rewind(vic)

    def count_changes(self, vic: Vic, frame: int) -> None:
        """Also mark the registers that have changed within a frame from now, give or take a late interrupt."""
        for register in range(REGISTER_SLOTS):
            self.registers[register] = vic.registers[register]
            self.rises[register] = self.falls[register] = self.changes_lately[register] = 0
        number = vic.history.change_count - 1
        while number >= vic.history.oldest() and vic.history.time_of(number, self.now) >= self.frame_start - frame:
            time = vic.history.time_of(number, self.now)
            register = vic.history.register_of(number)
            after = self.registers[register]
            vic.history.flip(number, self.registers)
            self.changes_lately[register] += 1
            if self.frame_start <= time < self.frame_start + frame:
                if after > self.registers[register]:
                    self.rises[register] += 1
                else:
                    self.falls[register] += 1
            if time >= self.now - frame - frame // 8:
                self.is_split[register] = 1
            number -= 1

    @inline
    def keeps_changing(self, register: int) -> bool:
        if register < SPRITE_X_HIGH and not (self.rises[register] and self.falls[register]):
            return False  # the sprite is only on its way somewhere
        in_frame = self.rises[register] + self.falls[register]
        return in_frame >= SPLIT_CHANGES and self.changes_lately[register] >= 2 * SPLIT_CHANGES

    def rewind(self, vic: Vic) -> None:
        for register in range(REGISTER_SLOTS):
            self.registers[register] = vic.registers[register]
        number = vic.history.change_count
        while number > vic.history.oldest() and vic.history.time_of(number - 1, self.now) >= self.frame_start:
            number -= 1
            if self.is_split[vic.history.register_of(number)]:
                vic.history.flip(number, self.registers)
        self.next_change = number

    @inline
    def has_change_before(self, vic: Vic, time: int) -> bool:
        """Move `next_change` on to the next of a split register, and say whether that came before this time."""
        while self.next_change < vic.history.change_count:
            if self.is_split[vic.history.register_of(self.next_change)]:
                return vic.history.time_of(self.next_change, self.now) < time
            self.next_change += 1
        return False

    @inline
    def make_change(self, vic: Vic) -> None:
        vic.history.flip(self.next_change, self.registers)
        self.next_change += 1
