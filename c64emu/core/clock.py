"""The machine's time: the CPU's own count of cycles, plus those that the VIC has stolen from it.

The VIC stops the CPU at its first read while BA is low; writes go on. The CPU runs each instruction in one step, and
the clock settles up afterwards, or before an access that a chip can see, from the instruction's pattern of writes.
"""

from dataclasses import dataclass

from c64emu.core.native import inline, moment, unsaved, within
from c64emu.core.signals import LONGEST_TIME, NEVER
from c64emu.core.vic.chip import Vic
from c64emu.core.vic.stalls import ROW_STALL

LONGEST_INSTRUCTION = 8  # cycles


@dataclass
class Clock:
    stolen: int = within(LONGEST_TIME)
    stall_at: int = moment()  # the first cycle that is not settled in which BA may be low
    held_cycle: int = unsaved(-1)  # the CPU's count at the end of the last read that had to wait,
    held_for: int = unsaved(0)  # and for how long
    numbered_at: int = unsaved(-1)  # the start of the last steady stall that was worked out,
    stall_number: int = unsaved(0)  # and how many come before it

    @inline
    def count_stalls(self, vic: Vic, memory: bytearray, cycles: int, writes: int) -> None:
        """Add the stalls in the CPU's cycles up to a count. `writes` has a bit for each that wrote, counting back."""
        long_past = cycles + self.stolen - self.stall_at - LONGEST_INSTRUCTION
        if long_past > 0 and vic.has_steady_stalls():
            free = self.free_before_stall(vic) + long_past
            stalls = vic.stalls_before(free)
            self.stolen += free + stalls * ROW_STALL - self.stall_at - long_past
            self.stall_at = self.numbered_at = vic.stall_start(stalls)
            self.stall_number = stalls
        while self.stall_at < cycles + self.stolen:
            back = cycles + self.stolen - self.stall_at - 1
            free = self.stall_at
            if back >= LONGEST_INSTRUCTION or not writes >> back & 1:
                free = vic.hold(memory, self.stall_at)
            if free > self.stall_at:
                self.held_cycle = cycles - back
                self.held_for = free - self.stall_at
                self.stolen += self.held_for
            self.stall_at = vic.next_stall(free + 1)

    @inline
    def count_before_stall(self, time: int) -> int:
        """The CPU's count at a time, or just after the next stall's first cycle if that comes sooner."""
        return min(time, self.stall_at + 1) - self.stolen

    @inline
    def count_across_stalls(self, vic: Vic, time: int) -> int:
        """The CPU's count at a time, if the VIC is steady and every stall takes its full length."""
        if time <= self.stall_at or time >= NEVER or not vic.has_steady_stalls():
            return time - self.stolen
        return self.stall_at - self.stolen + vic.free_before(time - 1) + 1 - self.free_before_stall(vic)

    @inline
    def free_before_stall(self, vic: Vic) -> int:
        if self.stall_at == self.numbered_at:
            return self.stall_at - self.stall_number * ROW_STALL
        return vic.free_before(self.stall_at)
