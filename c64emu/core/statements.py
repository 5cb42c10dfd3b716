"""How the probe and the host follow BASIC from statement to statement."""

from c64emu.core.signals import CURRENT_LINE, TEXT_POINTER

# BASIC's vectors.
ERROR_VECTOR = 0x300  # with the error's number in X, or with bit 7 set for a plain return to READY
READY_VECTOR = 0x302
STATEMENT_VECTOR = 0x308
DIRECT_MODE = 0xFF00  # line numbers from here up

BRK_VECTOR = 0x316  # the KERNAL's; the statement that was running goes on if its handler returns

# A statement's place is one number: its line, whether it is the line's first, and the address of the byte before it.
LINE_SHIFT = 17
STARTS_LINE = 0x10000
NO_PLACE = DIRECT_MODE << LINE_SHIFT

# A visit of the text pointer to a trapped byte is logged too: with these two cells for a time, and minus the address.
CONDITION = 0x61  # the exponent of the last value, which is 0 for false
CHOICE = 0x65  # what ON counts down
CHOICE_SHIFT = 8


def statement_place(memory: bytearray) -> int:
    """Before a line's first statement the text pointer is on the line number, which is 3 bytes past a zero."""
    line = memory[CURRENT_LINE] | memory[CURRENT_LINE + 1] << 8
    text = memory[TEXT_POINTER] | memory[TEXT_POINTER + 1] << 8
    first: bool = memory[(text - 4) & 0xFFFF] == 0 and memory[(text - 1) & 0xFFFF] | memory[text] << 8 == line
    return line << LINE_SHIFT | (STARTS_LINE if first else 0) | text
