"""The VIC-II's text and bitmap layer: which row of cells a raster line shows, and the dots in each cell."""

from dataclasses import dataclass

from c64emu.core.native import inline, within
from c64emu.core.signals import COLOR_AT, MEMORY_SIZE
from c64emu.core.video import (
    BITMAP_MODE,
    CONTROL_1,
    CONTROL_2,
    DISPLAY_ON,
    EXTENDED_MODE,
    FINE_SCROLL,
    MEMORY_POINTERS,
    MULTICOLOR_MODE,
    ROWS_25,
    TEXT_COLUMNS,
    matrix_place,
    video_place,
)

FIRST_BAD_LINE = 0x30
LAST_BAD_LINE = 0xF7
BORDER_ENDS = 51  # with 25 rows; with 24, the border takes four more lines at each end
BORDER_BEGINS = 251
IDLE_ADDRESS = 0x3FFF
EXTENDED_MASK = 0x39FF  # extended colour mode holds two address lines low


@dataclass
class Graphics:
    """Follows the beam down a frame. Call `begin_line` and `end_line` for every line from 0."""

    enabled: bool = False  # the display was on in the first bad line, without which the frame has none
    idle: bool = True  # between rows, or above or below them all
    first_cell: int = 0  # of the row, 0 to 1023
    cell_line: int = 0  # 0 to 7
    matrix: int = within(MEMORY_SIZE - 0x400)  # where the row's codes were fetched from
    in_border: bool = True  # the upper or the lower one

    @inline
    def begin_line(self, registers: bytearray, line: int) -> None:
        if line == 0:
            self.first_cell = 0
            self.enabled = False
        if self.fetch_row(registers, line):
            self.cell_line = 0
        self.switch_border(registers, line)

    @inline
    def end_line(self, registers: bytearray, line: int) -> None:
        if self.cell_line == 7 and not self.idle:
            self.first_cell = (self.first_cell + TEXT_COLUMNS) & 0x3FF
            self.idle = True
        if self.is_bad_line(registers, line):
            self.idle = False
        if not self.idle:
            self.cell_line = (self.cell_line + 1) & 7
        self.switch_border(registers, line)

    @inline
    def is_bad_line(self, registers: bytearray, line: int) -> bool:
        return (line ^ registers[CONTROL_1]) & FINE_SCROLL == 0 and self.enabled and line <= LAST_BAD_LINE

    @inline
    def fetch_row(self, registers: bytearray, line: int) -> bool:
        """Take up a row of cells if this is a bad line, and say whether it is."""
        if line == FIRST_BAD_LINE and registers[CONTROL_1] & DISPLAY_ON:
            self.enabled = True
        if not self.is_bad_line(registers, line):
            return False
        self.idle = False
        self.matrix = matrix_place(registers)
        return True

    @inline
    def switch_border(self, registers: bytearray, line: int) -> None:
        margin = 0 if registers[CONTROL_1] & ROWS_25 else 4
        if line == BORDER_BEGINS - margin:
            self.in_border = True
        elif line == BORDER_ENDS + margin and registers[CONTROL_1] & DISPLAY_ON:
            self.in_border = False

    @inline
    def cell_code(self, memory: bytearray, column: int) -> int:
        return 0 if self.idle else memory[self.matrix + ((self.first_cell + column) & 0x3FF)]

    @inline
    def cell_color(self, memory: bytearray, column: int) -> int:
        return 0 if self.idle else memory[COLOR_AT + ((self.first_cell + column) & 0x3FF)] & 15

    @inline
    def cell_dots(self, registers: bytearray, memory: bytearray, column: int) -> int:
        pointers = registers[MEMORY_POINTERS]
        if self.idle:
            address = IDLE_ADDRESS
        elif registers[CONTROL_1] & BITMAP_MODE:
            address = (pointers & 8) << 10 | ((self.first_cell + column) & 0x3FF) << 3 | self.cell_line
        else:
            address = (pointers & 14) << 10 | self.cell_code(memory, column) << 3 | self.cell_line
        if registers[CONTROL_1] & EXTENDED_MODE:
            address &= EXTENDED_MASK
        return memory[video_place(registers, address)]

    @inline
    def is_multicolor(self, registers: bytearray, memory: bytearray, column: int) -> bool:
        if not registers[CONTROL_2] & MULTICOLOR_MODE:
            return False
        return registers[CONTROL_1] & BITMAP_MODE != 0 or self.cell_color(memory, column) >= 8

    @inline
    def foreground(self, registers: bytearray, memory: bytearray, column: int) -> int:
        """The dots of a cell that sprites collide with and can go behind. Multicolour's pair 01 is not among them."""
        dots = self.cell_dots(registers, memory, column)
        return dots & 0xAA | (dots & 0xAA) >> 1 if self.is_multicolor(registers, memory, column) else dots
