"""The latest changes to the VIC-II's registers, from which a frame can be drawn after it has gone by."""

from array import array
from dataclasses import dataclass

from c64emu.core.native import inline, int_array, within
from c64emu.core.signals import NEVER

HISTORY_LENGTH = 8192  # two frames of a program that does little else than change registers
TIME_MASK = (1 << 48) - 1


@dataclass
class History:
    """A ring of changes, numbered from power-on. Each holds the bits that it flipped, so it also undoes itself."""

    changes: "array[int]" = int_array(HISTORY_LENGTH)  # time << 14 | register << 8 | flipped bits
    change_count: int = within(NEVER)

    @inline
    def change(self, registers: bytearray, register: int, value: int, time: int) -> None:
        """Set a register. Times must not go backwards."""
        flipped = registers[register] ^ value
        if flipped:
            registers[register] = value
            self.changes[self.change_count & (HISTORY_LENGTH - 1)] = (time & TIME_MASK) << 14 | register << 8 | flipped
            self.change_count += 1

    @inline
    def oldest(self) -> int:
        return max(self.change_count - HISTORY_LENGTH, 0)

    @inline
    def time_of(self, number: int, now: int) -> int:
        return now - ((now - (self.changes[number & (HISTORY_LENGTH - 1)] >> 14)) & TIME_MASK)

    @inline
    def register_of(self, number: int) -> int:
        return self.changes[number & (HISTORY_LENGTH - 1)] >> 8 & 0x3F

    @inline
    def flip(self, number: int, registers: bytearray) -> None:
        """Do a change again, or undo it."""
        registers[self.register_of(number)] ^= self.changes[number & (HISTORY_LENGTH - 1)] & 0xFF
