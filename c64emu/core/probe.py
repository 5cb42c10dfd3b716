"""What the host learns of the guest without disturbing it. It relies only on what every ROM set has in common."""

from array import array
from dataclasses import dataclass

from c64emu.core.native import byte_array, inline, int_array, unsaved
from c64emu.core.signals import (
    ALWAYS_STOP,
    BOTTOM_ROW_LINK,
    BUFFER_FULL,
    CURRENT_KEY,
    FOUND_KEY,
    FOUND_NO_KEY,
    INPUT_DEVICE,
    JIFFY_CLOCK,
    KEY_BUFFERED,
    KEY_COUNT,
    KEYS_SCANNED,
    LAST_KEY,
    NO_KEY,
    OUTPUT_DEVICE,
    RAM_SIZE,
    READ_CLOCK,
    READ_HELD_KEY,
    READ_MATRIX,
    RS232_DEVICE,
    RS232_READ,
    RS232_WRITTEN,
    SCAN_BEGUN,
    SCREEN_PAGE,
    SCROLLED,
    SHIFT_STATE,
    TEXT_POINTER,
    VECTOR_TAKEN,
)
from c64emu.core.statements import (
    BRK_VECTOR,
    CHOICE,
    CHOICE_SHIFT,
    CONDITION,
    DIRECT_MODE,
    LINE_SHIFT,
    NO_PLACE,
    STARTS_LINE,
    STATEMENT_VECTOR,
    statement_place,
)

PRINTED_SIZE = 4096
SCREEN_DEVICE = 3
LOG_SIZE = 4096

BIT_ABSOLUTE = 0x2C
SID_PAGES = 0xD400
KEYBOARD_PAGE = 0xDC00
EXPANSION_PAGES = 0xDE00


def is_skip(opcode: int, place: int) -> bool:
    """Whether the instruction at a place in memory is a ROM's BIT, which only hops over the one in its operand."""
    return opcode == BIT_ABSOLUTE and place >= RAM_SIZE


def changes_by_itself(address: int, in_handler: bool) -> bool:
    """Whether a chip's register does. An interrupt handler reads the interrupt flags only to learn why it runs."""
    if address < SID_PAGES:
        register = address & 63
        return 0x11 <= register <= 0x14 or 0x1E <= register <= 0x1F or (register == 0x19 and not in_handler)
    if address < KEYBOARD_PAGE:
        return 0x19 <= address & 31 <= 0x1C  # the paddles, and the third voice
    register = address & 15
    return address >= EXPANSION_PAGES or register < 2 or 4 <= register <= 12 or (register == 13 and not in_handler)


@dataclass
class Probe:
    events: int = unsaved(0)  # since the run began
    stop_on: int = unsaved(ALWAYS_STOP)
    printed: bytearray = byte_array(PRINTED_SIZE, saved=False)  # the host empties it after each run
    printed_count: int = unsaved(0)
    lower_case: int = unsaved(0)  # not 0 if the last byte was printed in the second character set
    vector: int = unsaved(0)  # the pointer of the last VECTOR_TAKEN
    has_new_row: bool = unsaved(False)  # the editor has just begun a line at the bottom of the screen
    rs232_use: int = unsaved(0)  # the last since the host cleared this

    # BASIC's statements are seen only while the host has TRAP_VECTOR on their vector.
    stepping: bool = unsaved(False)  # stop at each
    step_floor: int = unsaved(0)  # but for those with a lower stack pointer than this
    break_lines: bytearray = byte_array(8192, saved=False)  # stop at the start of these lines, a bit for each
    logging: bool = unsaved(False)
    log: "array[int]" = int_array(LOG_SIZE, saved=False)  # a time and a place for each; the host empties it too
    log_count: int = unsaved(0)

    @inline
    def note_read(self, memory: bytearray, address: int, in_handler: bool) -> int:
        """The CPU reads a cell of RAM that has TRAP_READ. Gives an event, or 0."""
        if self.logging and address == memory[TEXT_POINTER] | memory[TEXT_POINTER + 1] << 8:
            return self.add_to_log(memory[CONDITION] | memory[CHOICE] << CHOICE_SHIFT, -address)
        if in_handler or address > SHIFT_STATE:
            return 0
        if JIFFY_CLOCK <= address <= JIFFY_CLOCK + 2:
            return READ_CLOCK
        if address == KEY_COUNT:
            return FOUND_KEY if memory[KEY_COUNT] else FOUND_NO_KEY
        return READ_HELD_KEY if address in (LAST_KEY, CURRENT_KEY, SHIFT_STATE) else 0

    @inline
    def note_write(self, memory: bytearray, address: int, value: int, in_handler: bool) -> int:
        """The CPU writes a cell of RAM that has TRAP_WRITE. Gives an event, or 0."""
        if address == INPUT_DEVICE and value == RS232_DEVICE:
            self.rs232_use = RS232_READ
        if address == BOTTOM_ROW_LINK:
            self.has_new_row = value == (memory[SCREEN_PAGE] + 3) | 0x80
        if address == CURRENT_KEY and value == NO_KEY:
            return SCAN_BEGUN
        if address == KEY_COUNT and value != 0 and in_handler:
            return KEY_BUFFERED
        return KEYS_SCANNED if address == LAST_KEY else 0

    @inline
    def note_chip_read(self, address: int, in_handler: bool) -> int:
        """Gives an event, or 0. After a scroll the editor looks whether CTRL is down, which is not asking for a key."""
        if address & 0xFF0E != KEYBOARD_PAGE:
            return READ_CLOCK if changes_by_itself(address, in_handler) else 0
        if in_handler:
            return 0
        event = SCROLLED if self.has_new_row and address & 1 != 0 else READ_MATRIX
        self.has_new_row = False
        return event

    def note_chip_write(self, address: int) -> int:
        """Gives an event, or 0. What is plugged into the expansion port may have memory of its own."""
        return READ_CLOCK if address >= EXPANSION_PAGES else 0

    def note_output(self, memory: bytearray, value: int, lower_case: int) -> int:
        """A byte has reached the default CHROUT. Gives an event, or 0.

        A byte in another character set than the one before it ends the run, so the host knows the set of each.
        """
        self.has_new_row = False
        if memory[OUTPUT_DEVICE] != SCREEN_DEVICE:
            if memory[OUTPUT_DEVICE] == RS232_DEVICE:
                self.rs232_use = RS232_WRITTEN
            return 0
        self.printed[self.printed_count & (PRINTED_SIZE - 1)] = value
        self.printed_count += 1
        stop: bool = self.printed_count >= PRINTED_SIZE or lower_case != self.lower_case
        self.lower_case = lower_case
        return BUFFER_FULL if stop else 0

    def add_to_log(self, now: int, place: int) -> int:
        self.log[self.log_count & (LOG_SIZE - 2)] = now
        self.log[self.log_count & (LOG_SIZE - 2) | 1] = place
        self.log_count += 2
        return BUFFER_FULL if self.log_count >= LOG_SIZE else 0

    def note_vector(self, memory: bytearray, pointer: int, now: int, s: int) -> int:
        """The CPU has jumped through a pointer that has TRAP_VECTOR. Gives events, or 0."""
        place = statement_place(memory) if pointer == STATEMENT_VECTOR else NO_PLACE
        events = 0
        if self.logging and pointer != BRK_VECTOR:
            events = self.add_to_log(now, place)
        line = place >> LINE_SHIFT
        at_break: bool = place & STARTS_LINE != 0 and self.break_lines[line >> 3] >> (line & 7) & 1 != 0
        if pointer != STATEMENT_VECTOR or at_break or (self.stepping and line < DIRECT_MODE and s >= self.step_floor):
            self.vector = pointer
            events |= VECTOR_TAKEN
        return events
