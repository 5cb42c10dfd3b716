"""Takes the chip's parts through time, a span at a go: some cycles of one line in which no register changes.

There are three stages, and within a line each may fall behind the one before it until something that it uses changes.
`run` fetches the sprites, which is what stops the CPU. `make_graphics` counts and fetches the rows of characters, and
turns them into dots. `make_sprites` turns the sprites into dots, and finds their collisions.
"""

from dataclasses import dataclass

from c64emu.core.native import exposed, inline, moment, part, unsaved, within
from c64emu.core.vic.bits import lowest_sprite
from c64emu.core.vic.canvas import Canvas
from c64emu.core.vic.collisions import covered_dots, strip_dots, touching_sprites
from c64emu.core.vic.dma import SpriteDma
from c64emu.core.vic.registers import (
    BACKGROUND_HITS,
    CONTROL_1,
    CONTROL_2,
    IMBC,
    IMMC,
    INTERRUPTS,
    RSEL,
    SPRITE_BEHIND,
    SPRITE_ENABLE,
    SPRITE_HITS,
    SPRITE_Y,
    XSCROLL,
    YSCROLL,
)
from c64emu.core.vic.rows import NO_CELL, Rows
from c64emu.core.vic.sequencer import Sequencer
from c64emu.core.vic.shifters import Shifters
from c64emu.core.vic.timing import (
    BOTTOM_LINE,
    FIRST_BAD_LINE,
    LAST_BAD_LINE,
    LEFT_EDGE_CYCLE,
    MOST_POSITIONS,
    NTSC_CYCLES,
    PAL_LINES,
    ROW_INSET,
    TOP_LINE,
    whole_lines,
)
from c64emu.core.vic.view import BankView

CLEARING_PIXELS = 12  # for which a collision register takes no hits once it is read


@inline
def lines_to_sprite(registers: bytearray, line: int, lines: int) -> int:
    """From this line to the next in which an enabled sprite's Y comes true; at most to the end of the frame."""
    nearest = lines - line
    left = registers[SPRITE_ENABLE]
    while left:
        nearest = min(nearest, (registers[SPRITE_Y + 2 * lowest_sprite(left)] - line) & 255)
        left &= left - 1
    return nearest


@dataclass
class Beam:
    time: int = moment()  # the next cycle to do
    line: int = within(PAL_LINES - 1)
    cycle: int = within(NTSC_CYCLES)  # a line that is over stays the present one until the next cycle is done
    position: int = within(MOST_POSITIONS)  # the next pixel to make, which is one of the last cycle done
    disturbed: bool = False  # CONTROL_1 has just changed, so the next cycle is not like those after it
    clearing: int = within(BACKGROUND_HITS)  # the collision register that was just read, if any,
    cleared_at: int = within(MOST_POSITIONS + CLEARING_PIXELS)  # and the position until which it takes no hits
    stepwise: bool = unsaved(False)  # the plain way, for tests: a cycle at a time
    rows_behind: int = unsaved(0)  # cycles before `cycle` that `rows` has yet to do
    sprites_behind: int = unsaved(0)  # positions before `position` that `shifters` has yet to do
    view: BankView = part(BankView)
    rows: Rows = part(Rows)
    dma: SpriteDma = part(SpriteDma)
    sequencer: Sequencer = part(Sequencer)
    shifters: Shifters = part(Shifters)
    canvas: Canvas = part(Canvas, saved=False)

    def begin_frame(self, time: int) -> None:
        """At the start of a frame that follows one without sprites or tricks."""
        self.time = time
        self.line = self.cycle = self.position = self.rows_behind = self.sprites_behind = 0
        self.rows.begin_frame()
        self.sequencer.bits = self.sequencer.dot = 0

    @exposed
    def after_restore(self) -> None:
        """A snapshot is taken with no stage behind another."""
        self.rows_behind = self.sprites_behind = 0
        self.rows.span_start = self.cycle

    @inline
    def busy_sprites(self) -> int:
        return self.dma.fetching | self.dma.displayed | self.dma.loaded | self.shifters.armed | self.shifters.shifting

    @inline
    def due_sprites(self, registers: bytearray, line: int) -> int:
        return self.shifters.layout.sprites_at_y[line & 255] & registers[SPRITE_ENABLE]

    @inline
    def needs_graphics(self, registers: bytearray) -> bool:
        """Whether their dots are of use to anyone in this line or the next, unless a sprite starts."""
        if self.canvas.drawing or self.stepwise:
            return True
        if not self.busy_sprites() & ~registers[BACKGROUND_HITS]:
            return False
        return not self.rows.in_border or TOP_LINE - 2 <= self.line <= TOP_LINE + ROW_INSET

    def run(self, registers: bytearray, memory: bytearray, until: int, line_cycles: int, lines: int,
            cpu_bus: int) -> None:  # fmt: skip
        """Do the cycles before `until`."""
        while self.time < until:
            if self.cycle >= line_cycles:
                self.next_line(registers, memory, until, line_cycles, lines)
            start = self.cycle
            closing: bool = self.rows.border_is_closing() and 0 < start <= LEFT_EDGE_CYCLE + 1
            singly: bool = self.stepwise or self.disturbed or closing
            end = start + 1 if singly else min(line_cycles, start + until - self.time)
            self.time += end - start
            self.cycle = end
            self.rows_behind += end - start
            if start == 0:
                self.sequencer.scroll = registers[CONTROL_2] & XSCROLL
            if start == 0 or singly:
                self.disturbed = False
                self.rows.compare_line(registers, self.line, start)
            if registers[SPRITE_ENABLE] | self.dma.fetching | self.dma.displayed:
                self.dma.run(
                    registers, memory, self.view, self.due_sprites(registers, self.line), start, end, line_cycles
                )
            if singly or self.canvas.drawing or self.rows.is_bad(registers[CONTROL_1], self.line):
                self.rows.span_cpu_bus = cpu_bus
                # A write in the last cycle can still change that cycle's pixels.
                self.make_graphics(registers, memory, 8 * end if self.time < until else 8 * end - 8, line_cycles)

    def next_line(self, registers: bytearray, memory: bytearray, until: int, line_cycles: int, lines: int) -> None:
        self.make_graphics(registers, memory, 8 * line_cycles, line_cycles)
        self.make_sprites(registers, memory, 0, line_cycles)
        if self.canvas.drawing:
            self.canvas.end_line(self.line, lines, self.time)
        self.line = self.line + 1 if self.line + 1 < lines else 0
        self.cycle = self.position = 0
        if self.clearing:
            self.cleared_at = max(self.cleared_at - 8 * line_cycles, 0)
        if until - self.time > line_cycles and not (self.busy_sprites() or self.canvas.drawing):
            self.pass_lines(registers, whole_lines(until - self.time - 1, line_cycles), line_cycles, lines)

    @inline
    def pass_lines(self, registers: bytearray, count: int, line_cycles: int, lines: int) -> None:
        """Go over as many as `count` lines, up to the next in which more happens than that a row goes on."""
        line = self.line
        if self.stepwise or self.disturbed or line == 0:
            return
        control = registers[CONTROL_1]
        inset = 0 if control & RSEL else ROW_INSET
        count = min(count, lines - 1 - line, lines_to_sprite(registers, line, lines))
        if self.rows.bad_lines_allowed:
            count = min(count, (control - line) & YSCROLL, (LAST_BAD_LINE + 1 - line) & 511)
        elif line <= FIRST_BAD_LINE + 1:
            count = min(count, max(FIRST_BAD_LINE - line, 0))
        count = min(count, (TOP_LINE + inset - line) & 511, (BOTTOM_LINE - inset - line) & 511)
        if count > 0:
            self.rows.pass_lines(count)
            self.line += count
            self.time += count * line_cycles

    @inline
    def last_cycle_position(self, line_cycles: int) -> int:
        """The first of the eight positions of the last cycle done."""
        return 8 * min(self.cycle, line_cycles) - 8

    @inline
    def flush(self, registers: bytearray, memory: bytearray, line_cycles: int) -> None:
        """Bring every stage up to the last cycle done."""
        self.make_pixels(registers, memory, self.last_cycle_position(line_cycles), line_cycles)

    def forget_graphics(self, registers: bytearray) -> None:
        """While no one needs them, what is left in the sequencer depends on when it last ran."""
        if not self.needs_graphics(registers):
            self.sequencer.load(NO_CELL)
            self.sequencer.dot = 0
            self.sequencer.scroll = registers[CONTROL_2] & XSCROLL

    def clear_hits(self, registers: bytearray, register: int) -> None:
        """It was read in the last cycle done, unless no sprite is busy."""
        self.forget_graphics(registers)
        registers[register] = 0
        if self.busy_sprites():
            self.clearing = register
            self.cleared_at = max(8 * (self.cycle - 1), 0) + CLEARING_PIXELS

    @inline
    def make_pixels(self, registers: bytearray, memory: bytearray, end: int, line_cycles: int) -> None:
        self.make_graphics(registers, memory, end, line_cycles)
        self.make_sprites(registers, memory, 0, line_cycles)

    def make_graphics(self, registers: bytearray, memory: bytearray, end: int, line_cycles: int) -> None:
        """Up to a position. The graphics' dots are not kept, so any sprite that may lie on them is made as well."""
        if self.rows_behind:
            self.rows.run(registers, memory, self.view, self.line, self.cycle - self.rows_behind, self.cycle)
        start = self.position
        if end > start:
            laid = 0
            if self.needs_graphics(registers):
                drawing: bool = self.canvas.drawing
                self.sequencer.run(
                    registers, memory, self.view, self.rows, start, end, self.canvas.line_pixels, drawing
                )
                laid = 255 if drawing or self.stepwise else self.sprites_near_foreground(registers, memory, start, end)
            else:
                self.sequencer.bits = self.sequencer.dot = 0
            self.sprites_behind += end - start
            self.position = end
            if laid:
                self.make_sprites(registers, memory, laid, line_cycles)
                if self.canvas.drawing:
                    self.canvas.draw_border(registers, start, end, not self.rows.border_due)
        if self.rows_behind:
            self.rows.end_span(registers, memory, self.view, self.cycle)
            self.rows_behind = 0

    def sprites_near_foreground(self, registers: bytearray, memory: bytearray, start: int, end: int) -> int:
        """Those that have yet to hit the graphics, and have some foreground within their outline in this span."""
        unhit = (self.shifters.armed | self.shifters.shifting) & ~registers[BACKGROUND_HITS]
        found = unhit & self.shifters.displaced
        sprites = unhit & self.shifters.layout.in_display
        while sprites:
            sprite = lowest_sprite(sprites)
            bit = sprites & -sprites
            sprites ^= bit
            left = max(self.shifters.layout.sprite_left[sprite], start)
            right = min(self.shifters.layout.sprite_right[sprite], end)
            if left >= right:
                continue
            has_dots = self.shifters.shifter_bits[sprite] | self.dma.sprite_rows[sprite] | self.shifters.shifting & bit
            if has_dots and self.sequencer.may_have_foreground(registers, memory, self.view, self.rows, left, right):
                found |= bit
        return found

    @inline
    def make_sprites(self, registers: bytearray, memory: bytearray, laid: int, line_cycles: int) -> None:
        """Up to `position`. Only those in `laid` are laid on the graphics. The others can still hit each other."""
        if self.clearing and self.position >= self.cleared_at:
            self.shift_sprites(registers, memory, laid, self.cleared_at, line_cycles)
            self.clearing = self.cleared_at = 0
        if self.sprites_behind:
            self.shift_sprites(registers, memory, laid, self.position, line_cycles)

    def shift_sprites(self, registers: bytearray, memory: bytearray, laid: int, end: int, line_cycles: int) -> None:
        start = self.position - self.sprites_behind
        if end <= start:
            return
        self.sprites_behind = self.position - end
        busy = self.busy_sprites()
        if not busy:
            return
        touching = 0
        if busy & ~registers[SPRITE_HITS] and busy & (busy - 1):
            anywhere: bool = self.shifters.displaced != 0 or self.stepwise
            touching = busy if anywhere else self.shifters.layout.could_touch(busy, registers[SPRITE_HITS], line_cycles)
        self.shifters.wanted = laid | touching
        self.shifters.run(registers, memory, self.view, self.dma, start, end, line_cycles, self.stepwise)
        if touching and self.shifters.strips > 1:
            self.latch_hits(registers, SPRITE_HITS, touching_sprites(self.shifters, registers[SPRITE_HITS]), IMMC)
        if laid and self.shifters.strips:
            self.lay_strips(registers, memory, laid)

    @inline
    def latch_hits(self, registers: bytearray, register: int, hits: int, interrupt: int) -> None:
        """Only the first collision since the register was read asks for an interrupt."""
        if hits != registers[register] and register != self.clearing:
            if not registers[register]:
                registers[INTERRUPTS] |= interrupt
            registers[register] = hits

    def lay_strips(self, registers: bytearray, memory: bytearray, laid: int) -> None:
        """On the graphics, and if drawing, into the line."""
        hits = registers[BACKGROUND_HITS]
        for strip in range(self.shifters.strips):
            bit = 1 << self.shifters.strip_sprite[strip]
            behind = registers[SPRITE_BEHIND] & bit if self.canvas.drawing else 0
            under = 0
            if behind or laid & ~hits & bit:
                left = self.shifters.strip_left[strip]
                dots = strip_dots(self.shifters, strip)
                under = self.sequencer.foreground(registers, memory, self.view, self.rows, left, dots)
                hits |= bit if under else 0
            if self.canvas.drawing:
                hidden = covered_dots(self.shifters, strip) | (under if behind else 0)
                self.canvas.draw_strip(registers, self.shifters, strip, hidden)
        self.latch_hits(registers, BACKGROUND_HITS, hits, IMBC)
