"""Turns the CPU's cycles into the machine's, and back.

The VIC stops the CPU at the same places in every frame until its registers change. With those places in a table, the
CPU need not stop for them: it counts only its own cycles, and the stolen ones are added when somebody asks the time.
"""

from array import array
from dataclasses import dataclass

from c64emu.core.native import exposed, inline, int_array, unsaved, within

MOST_STALLS = 1024


@dataclass
class Clock:
    frame_cycles: int = unsaved(63 * 312)
    stalls: int = within(MOST_STALLS)
    stall_at: "array[int]" = int_array(MOST_STALLS, item="h")  # the CPU's cycles in a frame before each stall
    stolen_before: "array[int]" = int_array(MOST_STALLS + 1, item="h")  # the last is the whole frame's
    origin: int = 0  # the CPU's count when the first frame would have begun, had the table always been this one
    # Between two stalls, the clocks differ by a constant.
    span_start: int = unsaved(0)
    span_end: int = unsaved(0)
    span_offset: int = unsaved(0)

    @inline
    def now(self, cycles: int) -> int:
        """The time when the CPU has had this many cycles."""
        if cycles >= self.span_end or cycles < self.span_start:
            self.find_span(cycles)
        return cycles + self.span_offset

    @exposed
    def time_at(self, cycles: int) -> int:
        return self.now(cycles)

    def find_span(self, cycles: int) -> None:
        stolen = self.stolen_before[self.stalls]
        free = self.frame_cycles - stolen
        frames = (cycles - self.origin) // free
        start = self.origin + frames * free
        passed = self.stalls_before(cycles - start + 1, False)
        self.span_start = start + self.stall_at[passed - 1] if passed else start
        self.span_end = start + self.stall_at[passed] if passed < self.stalls else start + free
        self.span_offset = frames * stolen + self.stolen_before[passed] - self.origin

    def stalls_before(self, position: int, with_stolen: bool) -> int:
        """How many stalls begin before a position in the frame, which counts the stolen cycles or does not."""
        low = 0
        high = self.stalls
        while low < high:
            middle = (low + high) >> 1
            if self.stall_at[middle] + (self.stolen_before[middle] if with_stolen else 0) < position:
                low = middle + 1
            else:
                high = middle
        return low

    def cycles_at(self, time: int) -> int:
        """The least count of the CPU's at which it is this time or later."""
        frames = time // self.frame_cycles
        position = time - frames * self.frame_cycles
        passed = self.stalls_before(position, True)
        worked = max(position - self.stolen_before[passed], self.stall_at[passed - 1]) if passed else position
        return self.origin + frames * (self.frame_cycles - self.stolen_before[self.stalls]) + worked

    def clear_stalls(self) -> None:
        """Begin a new table. Then call `add_stall` for each in order, and `resume`."""
        self.stalls = 0

    def add_stall(self, position: int, length: int) -> None:
        """Stop the CPU from this cycle of each frame. Stalls may overlap, and are cut off at the frame's end."""
        stolen = self.stolen_before[self.stalls]
        end = min(position + length, self.frame_cycles)
        if self.stalls and position <= self.stall_at[self.stalls - 1] + stolen:
            self.stolen_before[self.stalls] = max(stolen, end - self.stall_at[self.stalls - 1])
        elif self.stalls < MOST_STALLS:
            self.stall_at[self.stalls] = position - stolen
            self.stalls += 1
            self.stolen_before[self.stalls] = stolen + end - position

    def resume(self, cycles: int, now: int) -> None:
        """Carry on with the new table, from a count of the CPU's that was this time under the old one."""
        self.origin += cycles - self.cycles_at(now)
        self.span_end = 0
