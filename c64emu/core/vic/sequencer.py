"""The graphics' shift register: turns cells into dots, which are foreground or not, and have a colour."""

from dataclasses import dataclass

from c64emu.core.native import inline, unsaved, within
from c64emu.core.vic.registers import BACKGROUND_COLOR, BMM, ECM, MCM
from c64emu.core.vic.rows import CELL_CODE_SHIFT, CELL_COLOR_SHIFT, NO_CELL, Rows
from c64emu.core.vic.shifters import STRIP_LENGTH
from c64emu.core.vic.view import BankView

MULTICOLOR_CELL = 8 << CELL_COLOR_SHIFT
PAIR_HIGHS = 0xAA


@inline
def cell_palette(registers: bytearray, mode: int, cell: int) -> int:
    """Four bits of colour for each of the four values of a dot, with those for 0 lowest."""
    color = cell >> CELL_COLOR_SHIFT & 15
    code = cell >> CELL_CODE_SHIFT & 255
    background = registers[BACKGROUND_COLOR]
    if mode == 0 or (mode == MCM and color < 8):
        return background * 0x11 | color * 0x1100
    if mode == MCM:
        return (
            background | registers[BACKGROUND_COLOR + 1] << 4 | registers[BACKGROUND_COLOR + 2] << 8 | (color & 7) << 12
        )
    if mode == BMM:
        return (code & 15) * 0x11 | (code >> 4) * 0x1100
    if mode == BMM | MCM:
        return background | code & 0xF0 | (code & 15) << 8 | color << 12
    if mode == ECM:
        return registers[BACKGROUND_COLOR + (code >> 6)] * 0x11 | color * 0x1100
    return 0  # the other three modes are all black


@dataclass
class Sequencer:
    """A dot has two bits, and is foreground if the higher is set."""

    scroll: int = within(7)  # a cell is taken at this position of each cycle
    mode: int = within(255)  # ECM, BMM and MCM, as they choose the colours
    pairing: bool = False  # MCM, as it makes dots of two bits
    bits: int = within(255)
    dot: int = within(3)
    mid_pair: bool = False
    multicolor_cell: bool = False
    colors: int = unsaved(0)  # the last cell that had any

    # The present span has part of a cell at each end, which is shifted dot by dot, and whole cells between.
    span_start: int = unsaved(0)
    first_load: int = unsaved(0)
    last_load: int = unsaved(0)
    head: int = unsaved(0)  # the foreground of the cell before `first_load`
    tail: int = unsaved(0)  # and of the one from `last_load`

    @inline
    def run(self, registers: bytearray, memory: bytearray, view: BankView, rows: Rows, start: int, end: int,
            line: bytearray, drawing: bool) -> None:  # fmt: skip
        """If `drawing`, the colours go into `line`."""
        self.span_start = start
        self.first_load = start + ((self.scroll - start) & 7)
        self.last_load = end - 1 - ((end - 1 - self.scroll) & 7)
        stop = min(self.first_load, end)
        self.head = self.shift(registers, start, stop, line, drawing) << self.first_load - stop
        if self.first_load >= end:
            return
        if drawing:
            self.draw_cells(registers, memory, view, rows, line)
        self.load(rows.cell_shown(registers, memory, view, self.last_load >> 3))
        self.tail = self.shift(registers, self.last_load, end, line, drawing) << self.last_load + 8 - end

    @inline
    def load(self, cell: int) -> None:
        self.bits = cell & 255
        self.mid_pair = False
        self.multicolor_cell = cell & MULTICOLOR_CELL != 0
        if cell != NO_CELL:
            self.colors = cell

    @inline
    def shift(self, registers: bytearray, start: int, end: int, line: bytearray, drawing: bool) -> int:
        """Dot by dot. Gives the foreground, with the last dot lowest."""
        if not (self.bits or self.dot or drawing):
            self.mid_pair = self.mid_pair != ((end - start) & 1 != 0)
            return 0
        may_pair: bool = self.multicolor_cell or self.mode & BMM != 0
        palette = cell_palette(registers, self.mode, self.colors) if drawing else 0
        foreground = 0
        for position in range(start, end):
            if not (self.pairing and may_pair):
                self.dot = self.bits >> 6 & 2
            elif not self.mid_pair:
                self.dot = self.bits >> 6
            self.bits = self.bits << 1 & 255
            self.mid_pair = not self.mid_pair
            foreground = foreground << 1 | self.dot >> 1
            if drawing:
                line[position] = palette >> 4 * self.dot & 15
        return foreground

    @inline
    def has_pairs(self, cell: int) -> bool:
        return self.pairing and (self.mode & BMM != 0 or cell & MULTICOLOR_CELL != 0)

    def draw_cells(self, registers: bytearray, memory: bytearray, view: BankView, rows: Rows, line: bytearray) -> None:
        left = self.first_load
        while left < self.last_load:
            cell = rows.cell_shown(registers, memory, view, left >> 3)
            if cell != NO_CELL:
                self.colors = cell
            palette = cell_palette(registers, self.mode, self.colors)
            if not cell & 255:
                for dot in range(8):
                    line[left + dot] = palette & 15
            elif self.has_pairs(cell):
                for dot in range(8):
                    line[left + dot] = palette >> 4 * (cell >> 6 - (dot & 6) & 3) & 15
            else:
                for dot in range(8):
                    line[left + dot] = palette >> 8 * (cell >> 7 - dot & 1) & 15
            left += 8

    @inline
    def look_ahead(self, start: int) -> None:
        """Make `may_have_foreground` answer for positions from the next one on."""
        self.first_load = start + 8
        self.head = self.bits | self.dot

    @inline
    def may_have_foreground(self, registers: bytearray, memory: bytearray, view: BankView, rows: Rows, left: int,
                            right: int) -> bool:  # fmt: skip
        """Between two positions of the present span. It looks at whole cells, so it may say yes wrongly."""
        if left < self.first_load and self.head:
            return True
        first = (left - self.scroll) >> 3  # the cycles in which those cells are shown, one after they are fetched
        last = (right - 1 - self.scroll) >> 3
        dots = rows.merged_dots(registers, memory, view, first - 1, last)
        if first <= rows.span_start:
            dots |= rows.shown_cell | rows.next_cell
        return dots & (PAIR_HIGHS if self.pairing and self.mode & BMM else 255) != 0

    def foreground(self, registers: bytearray, memory: bytearray, view: BankView, rows: Rows, left: int,
                   dots: int) -> int:  # fmt: skip
        """Which dots of a strip lie on foreground in the present span. The strip may have begun before it."""
        dots &= (1 << STRIP_LENGTH - min(max(self.span_start - left, 0), STRIP_LENGTH)) - 1
        load = left - ((left - self.scroll) & 7)
        shift = STRIP_LENGTH + left - load  # puts a cell under the strip, once both are moved 8 bits to the left
        found = 0
        while shift > 0 and dots & (1 << min(shift, STRIP_LENGTH)) - 1:
            under = (dots >> shift - 8 if shift >= 8 else dots << 8 - shift) & 255
            if under:
                if load < self.first_load:
                    under &= self.head
                elif load == self.last_load:
                    under &= self.tail
                else:
                    cell = rows.cell_shown(registers, memory, view, load >> 3)
                    under &= ((cell & PAIR_HIGHS) >> 1) * 3 if self.has_pairs(cell) else cell
                found |= under << shift - 8 if shift >= 8 else under >> 8 - shift
            load += 8
            shift -= 8
        return found
