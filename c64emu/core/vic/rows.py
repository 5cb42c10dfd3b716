"""The rows of characters: bad lines, the video counters, the fetches, and the top and bottom border."""

from dataclasses import dataclass

from c64emu.core.native import byte_array, inline, unsaved, within
from c64emu.core.signals import COLOR_AT, RAM_SIZE
from c64emu.core.vic.registers import BMM, CONTROL_1, CONTROL_2, CSEL, DEN, ECM, MEMORY_POINTERS, RSEL, YSCROLL
from c64emu.core.vic.timing import (
    BA_LEAD,
    BOTTOM_LINE,
    DOTS_END_CYCLE,
    FIRST_BAD_LINE,
    FIRST_CODE_CYCLE,
    FIRST_DOTS_CYCLE,
    LAST_BAD_LINE,
    LEFT_EDGE_CYCLE,
    ROW_END_CYCLE,
    ROW_INSET,
    ROW_STALL_CYCLE,
    ROW_STALL_END,
    ROW_START_CYCLE,
    TEXT_COLUMNS,
    TOP_LINE,
)
from c64emu.core.vic.view import ECM_MASK, IDLE_ADDRESS, BankView

# A cell is one number: eight dots, then four bits of colour, then the screen code.
CELL_COLOR_SHIFT = 8
CELL_CODE_SHIFT = 12
NO_CELL = 1 << 20  # has no dots, and leaves the colours as they were
NOT_BAD = 127
SHIFTED_IDLE_ADDRESS = 0x38FF  # read in place of IDLE_ADDRESS in the cycle in which a late bad line begins


@inline
def graphics_address(pointers: int, mode: int, vc: int, code: int, rc: int) -> int:
    address = ((pointers & 8) << 10 | (vc & 1023) << 3 if mode & BMM else (pointers & 14) << 10 | code << 3) | rc
    return address & ECM_MASK if mode & ECM else address


@inline
def idle_dots(view: BankView, memory: bytearray, control: int) -> int:
    return memory[view.place(ECM_MASK if control & ECM else IDLE_ADDRESS)]


@inline
def matrix_place(registers: bytearray, view: BankView) -> int:
    """Where the screen codes are in the board's `memory`."""
    return view.place((registers[MEMORY_POINTERS] & 0xF0) << 6)


@dataclass
class Rows:
    vc: int = within(1023)  # the cell of the screen
    vc_base: int = within(1023)  # and the first of its row
    rc: int = within(7, default=7)  # the line of the row
    vmli: int = within(63)  # the place in `row_codes`
    idle: bool = True  # between rows
    bad_lines_allowed: bool = False  # DEN was set in FIRST_BAD_LINE
    bad_from: int = within(NOT_BAD, default=NOT_BAD)  # the cycle since which this line has been bad
    in_border: bool = True  # above or below the display
    border_due: bool = True  # what `in_border` becomes at the next left edge or line
    fetch_mode: int = within(255)  # CONTROL_1 as it was a cycle ago
    row_codes: bytearray = byte_array(64)
    row_colors: bytearray = byte_array(64)
    shown_cell: int = within(NO_CELL, default=NO_CELL)  # for the positions of the last cycle done
    next_cell: int = within(NO_CELL, default=NO_CELL)  # fetched in that cycle

    # The g-accesses of the present span are made when their dots are asked for. This is what they need.
    span_start: int = unsaved(0)
    span_idle: bool = unsaved(True)
    span_vc: int = unsaved(0)  # less the cycle
    span_vmli: int = unsaved(0)
    span_rc: int = unsaved(0)
    span_cpu_bus: int = unsaved(0)  # for the c-accesses

    def begin_frame(self) -> None:
        """As any frame finds them that follows one without tricks."""
        self.vc = self.vc_base = self.vmli = 0
        self.rc = 7
        self.idle = self.in_border = self.border_due = True
        self.bad_lines_allowed = False
        self.bad_from = NOT_BAD
        self.shown_cell = self.next_cell = NO_CELL

    @inline
    def is_bad(self, control: int, line: int) -> bool:
        return self.bad_lines_allowed and line & 7 == control & YSCROLL

    @inline
    def border_is_closing(self) -> bool:
        return self.border_due and not self.in_border

    @inline
    def compare_line(self, registers: bytearray, line: int, cycle: int) -> None:
        """It changes nothing but in a line's first cycle, after a write to CONTROL_1, and at the left edge."""
        control = registers[CONTROL_1]
        if cycle == 0:
            self.bad_from = NOT_BAD
            if line == 0:
                self.vc = self.vc_base = 0
            elif line == LAST_BAD_LINE + 1:
                self.bad_lines_allowed = False
        if control & DEN and (line == FIRST_BAD_LINE or (line == FIRST_BAD_LINE + 1 and cycle == 0)):
            self.bad_lines_allowed = True
        inset = 0 if control & RSEL else ROW_INSET
        if line == BOTTOM_LINE - inset:
            self.border_due = True
        elif line == TOP_LINE + inset and control & DEN:
            self.in_border = self.border_due = False
        edge = LEFT_EDGE_CYCLE if registers[CONTROL_2] & CSEL else LEFT_EDGE_CYCLE + 1
        if self.border_due and cycle in (0, edge):
            self.in_border = True

    @inline
    def run(self, registers: bytearray, memory: bytearray, view: BankView, line: int, start: int, end: int) -> None:
        """The cycles of a line from `start` up to `end`."""
        bad: bool = self.is_bad(registers[CONTROL_1], line)
        # A g-access comes before the test for a bad line in the same cycle.
        self.span_idle = self.idle and not (bad and start < FIRST_DOTS_CYCLE)
        if bad:
            self.idle = False
            self.bad_from = min(self.bad_from, max(start, ROW_STALL_CYCLE))
        else:
            self.bad_from = NOT_BAD
        if start <= ROW_START_CYCLE < end:
            self.vc = self.vc_base
            self.vmli = 0
            if bad:
                self.rc = 0
        self.begin_span(start)
        if bad and start < ROW_STALL_END and end > FIRST_CODE_CYCLE:
            self.fetch_codes(registers, memory, view, max(start, FIRST_CODE_CYCLE), min(end, ROW_STALL_END))
        if not self.span_idle:
            count = max(min(end, DOTS_END_CYCLE) - max(start, FIRST_DOTS_CYCLE), 0)
            self.vc = (self.vc + count) & 1023
            self.vmli = (self.vmli + count) & 63
        if start <= ROW_END_CYCLE < end:
            self.end_line(bad)

    @inline
    def begin_span(self, start: int) -> None:
        first = max(start, FIRST_DOTS_CYCLE)
        self.span_start = start
        self.span_vc = (self.vc if start > ROW_START_CYCLE else self.vc_base) - first
        self.span_vmli = (self.vmli if start > ROW_START_CYCLE else 0) - first
        self.span_rc = self.rc

    @inline
    def look_ahead(self, start: int) -> None:
        """Make `merged_dots` answer for the rest of a line that is not bad."""
        self.span_idle = self.idle
        self.begin_span(start)

    @inline
    def end_line(self, bad: bool) -> None:
        if self.rc == 7:
            self.vc_base = self.vc
            self.idle = not bad
        if not self.idle:
            self.rc = (self.rc + 1) & 7

    @inline
    def pass_lines(self, count: int) -> None:
        """Whole lines, none of them bad, in which no comparison of the line comes true."""
        self.in_border = self.border_due
        self.bad_from = NOT_BAD
        shown = 0 if self.idle else 8 - self.rc
        self.vc = self.vc_base
        self.vmli = 0
        if shown:
            self.vc = (self.vc + TEXT_COLUMNS) & 1023
            self.vmli = TEXT_COLUMNS if count <= shown else 0
            self.rc = min(self.rc + count, 7)
            if count >= shown:
                self.vc_base = self.vc
                self.idle = True

    def fetch_codes(self, registers: bytearray, memory: bytearray, view: BankView, start: int, end: int) -> None:
        """The c-accesses. Until the chip has the bus it reads $FF, and for a colour what the CPU is reading."""
        matrix = matrix_place(registers, view)
        ahead = 0 if self.span_idle else 1  # the cycle's g-access has moved the counters on
        vc = self.span_vc + ahead
        vmli = self.span_vmli + ahead
        owned = min(max(start, self.bad_from + BA_LEAD), end)
        for cycle in range(start, owned):
            self.row_codes[(vmli + cycle) & 63] = 0xFF
            self.row_colors[(vmli + cycle) & 63] = self.span_cpu_bus & 15
        for cycle in range(owned, end):
            self.row_codes[(vmli + cycle) & 63] = memory[matrix + ((vc + cycle) & 1023)]
            self.row_colors[(vmli + cycle) & 63] = memory[COLOR_AT + ((vc + cycle) & 1023)] & 15

    @inline
    def take_bus_color(self, cycle: int, cpu_bus: int) -> None:
        """For a c-access of the last cycle done, which was made before the CPU had put anything on the bus."""
        if max(self.bad_from, FIRST_CODE_CYCLE) <= cycle < min(self.bad_from + BA_LEAD, ROW_STALL_END):
            self.row_colors[self.vmli] = cpu_bus & 15

    @inline
    def dots_address(self, pointers: int, mode: int, cycle: int) -> int:
        code = self.row_codes[(self.span_vmli + cycle) & 63]
        return graphics_address(pointers, mode, self.span_vc + cycle, code, self.span_rc)

    @inline
    def fetch_cell(self, registers: bytearray, memory: bytearray, view: BankView, cycle: int) -> int:
        """The g-access of a cycle of the present span."""
        if not FIRST_DOTS_CYCLE <= cycle < DOTS_END_CYCLE:
            return NO_CELL
        control = registers[CONTROL_1]
        if self.span_idle:
            if self.bad_from == cycle and not self.idle:
                return memory[view.place(SHIFTED_IDLE_ADDRESS)]
            return idle_dots(view, memory, control)
        pointers = registers[MEMORY_POINTERS]
        address = self.dots_address(pointers, control, cycle)
        if (control ^ self.fetch_mode) & BMM:
            address = self.changing_address(view, pointers, control, cycle)
        index = (self.span_vmli + cycle) & 63
        colors = self.row_codes[index] << CELL_CODE_SHIFT | (self.row_colors[index] & 15) << CELL_COLOR_SHIFT
        return memory[view.place(address)] | colors

    @inline
    def merged_dots(self, registers: bytearray, memory: bytearray, view: BankView, start: int, end: int) -> int:
        """The OR of the dots that are fetched in some cycles of the present span."""
        start = max(start, self.span_start, FIRST_DOTS_CYCLE)
        end = min(end, DOTS_END_CYCLE)
        if self.in_border or start >= end:
            return 0
        control = registers[CONTROL_1]
        if self.span_idle:
            return idle_dots(view, memory, control)
        pointers = registers[MEMORY_POINTERS]
        dots = 0
        for cycle in range(start, end):
            dots |= memory[view.place(self.dots_address(pointers, control, cycle))]
        return dots

    def changing_address(self, view: BankView, pointers: int, control: int, cycle: int) -> int:
        """BMM falls a cycle late. And the ROM, which latches no address, sees the new mode in the high byte."""
        before = self.dots_address(pointers, self.fetch_mode, cycle)
        after = self.dots_address(pointers, control, cycle)
        if view.place(before) < RAM_SIZE <= view.place(after):
            return after & 0x3F00 | before & 0xFF
        return self.dots_address(pointers, control | BMM, cycle)

    @inline
    def cell_shown(self, registers: bytearray, memory: bytearray, view: BankView, cycle: int) -> int:
        """What the sequencer is offered during a cycle's positions."""
        if cycle < self.span_start:
            return self.shown_cell
        if self.in_border:
            return NO_CELL
        return self.next_cell if cycle == self.span_start else self.fetch_cell(registers, memory, view, cycle - 1)

    @inline
    def end_span(self, registers: bytearray, memory: bytearray, view: BankView, end: int) -> None:
        """Make the two g-accesses whose dots have yet to be shown."""
        self.shown_cell = self.cell_shown(registers, memory, view, end - 1)
        self.next_cell = self.fetch_cell(registers, memory, view, end - 1)
        self.span_start = end
        self.fetch_mode = registers[CONTROL_1] & (BMM | ECM)
