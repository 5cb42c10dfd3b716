"""The VIC-II's registers, the points in a raster line at which it acts, and its view of memory."""

from c64emu.core.native import inline
from c64emu.core.signals import CHARGEN_AT

SPRITE_X = 0x00  # and every second one after it
SPRITE_Y = 0x01
SPRITE_X_HIGH = 0x10
CONTROL_1 = 0x11
RASTER = 0x12
LIGHT_PEN_X = 0x13
LIGHT_PEN_Y = 0x14
SPRITE_ENABLE = 0x15
CONTROL_2 = 0x16
SPRITE_TALL = 0x17
MEMORY_POINTERS = 0x18
INTERRUPTS = 0x19
INTERRUPT_ENABLE = 0x1A
SPRITE_BEHIND = 0x1B
SPRITE_MULTICOLOR = 0x1C
SPRITE_WIDE = 0x1D
SPRITE_HITS = 0x1E
BACKGROUND_HITS = 0x1F
BORDER_COLOR = 0x20
BACKGROUND_COLOR = 0x21  # four of them
SPRITE_SHARED_COLOR = 0x25  # two
SPRITE_COLOR = 0x27  # eight
VIC_REGISTERS = 0x2F
# These are not the chip's. They are kept with its registers because they too can change from line to line.
VIC_BANK = 0x2F  # which 16 KiB it sees, as CIA 2 selects
SPRITE_POINTER = 0x30  # eight, as last seen in memory
REGISTER_SLOTS = 0x40

# Bits of CONTROL_1
FINE_SCROLL = 0x07  # and of CONTROL_2
ROWS_25 = 0x08
DISPLAY_ON = 0x10
BITMAP_MODE = 0x20
EXTENDED_MODE = 0x40
RASTER_HIGH = 0x80
# Bits of CONTROL_2
COLUMNS_40 = 0x08
MULTICOLOR_MODE = 0x10
# Bits of INTERRUPTS
RASTER_REACHED = 1
BACKGROUND_HIT = 2
SPRITE_HIT = 4

# Cycles of a line, from 0
ROW_FETCH_CYCLE = 11  # a bad line stops the CPU from here
LINE_BEGIN_CYCLE = 14  # what is written from here on is too late to start a row of characters
LINE_END_CYCLE = 56  # and from here on, to start a sprite

# Horizontal positions are in the sprites' coordinates.
DISPLAY_LEFT = 24
TEXT_COLUMNS = 40
PICTURE_WIDTH = 384  # with the borders


@inline
def video_place(registers: bytearray, address: int) -> int:
    """Where one of the VIC's 14-bit addresses is in `Bus.memory`. In banks 0 and 2, $1000 is the character ROM."""
    address = (registers[VIC_BANK] & 3) << 14 | address & 0x3FFF
    return CHARGEN_AT + (address & 0xFFF) if address & 0x7000 == 0x1000 else address


@inline
def matrix_place(registers: bytearray) -> int:
    """Where the screen codes are in `Bus.memory`."""
    return video_place(registers, (registers[MEMORY_POINTERS] & 0xF0) << 6)
