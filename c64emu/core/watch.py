"""What the host learns of the guest without disturbing it. It relies only on what every ROM set has in common."""

from dataclasses import dataclass

from c64emu.core.native import byte_array, unsaved
from c64emu.core.signals import (
    ALWAYS_STOP,
    BUFFER_FULL,
    JIFFY_CLOCK,
    KEY_COUNT,
    OUTPUT_DEVICE,
    READ_CLOCK,
    READ_HELD_KEY,
    READ_KEY_BUFFER,
    VECTOR_TAKEN,
)

PRINTED_SIZE = 4096
SCREEN_DEVICE = 3


def event_of_read(address: int) -> int:
    """What it means that a program reads this watched cell of RAM."""
    if JIFFY_CLOCK <= address <= JIFFY_CLOCK + 2:
        return READ_CLOCK
    return READ_KEY_BUFFER if address == KEY_COUNT else READ_HELD_KEY


@dataclass
class Watch:
    events: int = unsaved(0)  # since the run began
    stop_on: int = unsaved(ALWAYS_STOP)
    printed: bytearray = byte_array(PRINTED_SIZE, saved=False)  # the host empties it after each run
    printed_count: int = unsaved(0)
    vector: int = unsaved(0)  # the pointer of the last VECTOR_TAKEN

    def note_output(self, memory: bytearray, value: int) -> int:
        """A byte has reached the default CHROUT. Gives an event, or 0."""
        if memory[OUTPUT_DEVICE] != SCREEN_DEVICE:
            return 0
        self.printed[self.printed_count & (PRINTED_SIZE - 1)] = value
        self.printed_count += 1
        return BUFFER_FULL if self.printed_count >= PRINTED_SIZE else 0

    def note_vector(self, memory: bytearray, pointer: int, now: int) -> int:
        """The CPU has jumped through a pointer that has TRAP_VECTOR. Gives an event, or 0."""
        self.vector = pointer
        return VECTOR_TAKEN
