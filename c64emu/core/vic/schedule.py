"""When the beam runs, when the interrupt line falls, and when BA does.

The raster interrupt and the light pen are arithmetic on the time. All else comes from the beam, which catches up when
the CPU is stopped for it or touches what it uses. After a frame without sprites, tricks or drawing, the chip is
`steady`: the beam is left where it is, and starts again from the top of the frame in which it is next needed. It then
reads the codes of the present row of characters as they are in memory, not as they were up to eight lines before.
"""

from dataclasses import dataclass

from c64emu.core.native import byte_array, generic, inline, moment, part, unsaved
from c64emu.core.signals import NEVER, RAM_SIZE
from c64emu.core.vic.beam import Beam
from c64emu.core.vic.light_pen import LightPen
from c64emu.core.vic.outlook import cycles_to_collision
from c64emu.core.vic.registers import (
    BACKGROUND_HITS,
    BMM,
    CONTROL_1,
    CONTROL_2,
    DEN,
    ECM,
    ILP,
    IMBC,
    IMMC,
    INTERRUPT_ENABLE,
    INTERRUPTS,
    IRST,
    MCM,
    MEMORY_POINTERS,
    RASTER,
    REGISTER_SLOTS,
    RST8,
    SPRITE_ENABLE,
    SPRITE_HITS,
)
from c64emu.core.vic.rows import NO_CELL
from c64emu.core.vic.stalls import (
    ROW_STALL,
    Forecast,
    free_cycles,
    stall_left,
    stalls_among,
    start_of_stall,
    steady_stall,
)
from c64emu.core.vic.timing import (
    NTSC_CYCLES,
    NTSC_LINES,
    PAL_CYCLES,
    PAL_LINES,
    place_in_frame,
    raster_line,
)
from c64emu.core.vic.writes import graphics_to_pixel


@generic
@dataclass
class Schedule:
    line_cycles: int = unsaved(PAL_CYCLES)
    lines: int = unsaved(PAL_LINES)
    registers: bytearray = byte_array(REGISTER_SLOTS)
    beam: Beam = part(Beam)
    pen: LightPen = part(LightPen)
    cpu_bus: int = unsaved(0)  # what the CPU is about to read, or has last written here

    irq_at: int = moment(NEVER)
    raster_at: int = moment(NEVER)  # when the raster next comes to the compared line
    steady: bool = True
    review_at: int = moment(NEVER)  # the start of a frame, at which the chip may become steady
    touched: bool = False  # since the last of those, in a way that needs the beam

    # `plan` works these out.
    deadline: int = unsaved(0)
    collision_at: int = unsaved(0)  # none that would interrupt comes before this
    forecast: Forecast = part(Forecast, saved=False)
    watching: bool = unsaved(False)  # the graphics must catch up before a store to their dots, which lie here:
    watch_start: int = unsaved(0)
    watch_end: int = unsaved(0)

    # Time

    @inline
    def next_frame(self, now: int) -> int:
        return now - place_in_frame(now, self.line_cycles) + self.line_cycles * self.lines

    def catch_up(self, memory: bytearray, now: int) -> None:
        self.latch_events(now)
        if not self.steady:
            self.run_pixels(memory, now)
            if now >= self.review_at:
                self.review(now)
        self.plan(memory)

    def settle(self, memory: bytearray, now: int) -> None:
        """Between instructions: make the saved state the same, whenever the beam has run before."""
        self.catch_up(memory, now)
        if not self.steady and not self.beam.needs_graphics(self.registers):
            self.beam.forget_graphics(self.registers)
            self.beam.rows.shown_cell = NO_CELL

    @inline
    def run_beam(self, memory: bytearray, now: int) -> None:
        """Up to and including that cycle. Pixels are put off, unless they could interrupt."""
        if self.collisions_interrupt():
            self.run_pixels(memory, now)
        else:
            self.beam.run(self.registers, memory, now + 1, self.line_cycles, self.lines, self.cpu_bus)

    @inline
    def run_graphics(self, memory: bytearray, now: int) -> None:
        """The same, with the fetches of the graphics."""
        self.run_beam(memory, now)
        graphics_to_pixel(self.beam, self.registers, memory, 0, self.line_cycles)

    def run_pixels(self, memory: bytearray, now: int) -> None:
        """The same, with every collision that can be known by then."""
        while True:
            stop = min(now, max(self.collision_at, self.beam.time)) if self.awaited_collisions() else now
            before = self.registers[INTERRUPTS]
            self.beam.run(self.registers, memory, stop + 1, self.line_cycles, self.lines, self.cpu_bus)
            self.beam.flush(self.registers, memory, self.line_cycles)
            if self.registers[INTERRUPTS] & ~before & self.registers[INTERRUPT_ENABLE]:
                self.update_irq(stop)
            if stop == now:
                return
            self.plan_collision(memory)

    def wake(self, memory: bytearray, now: int) -> None:
        """Catch the beam up, and keep it going for this frame and the next."""
        self.touched = True
        if self.steady:
            self.start_beam(now)
        self.run_beam(memory, now)

    def start_beam(self, now: int) -> None:
        self.steady = False
        self.beam.begin_frame(now - place_in_frame(now, self.line_cycles))
        self.beam.shifters.layout.survey(self.registers, self.line_cycles)
        self.review_at = self.next_frame(now)
        self.beam.rows.fetch_mode = self.registers[CONTROL_1] & (ECM | BMM)
        self.beam.sequencer.mode = self.beam.rows.fetch_mode | self.registers[CONTROL_2] & MCM
        self.beam.sequencer.pairing = self.registers[CONTROL_2] & MCM != 0

    def review(self, now: int) -> None:
        """Once a frame: become steady if nothing has needed the beam."""
        needed: bool = self.touched or self.beam.canvas.drawing or self.beam.stepwise
        self.steady = not (needed or self.registers[SPRITE_ENABLE] | self.beam.busy_sprites())
        self.touched = False
        self.review_at = self.next_frame(now)
        if self.steady:
            self.review_at = NEVER
            self.beam.begin_frame(0)

    def set_drawing(self, memory: bytearray, drawing: bool, now: int) -> None:
        """Frames that begin from now on are drawn, or no longer."""
        if drawing != self.beam.canvas.drawing:
            self.wake(memory, now)
            self.beam.flush(self.registers, memory, self.line_cycles)
            self.beam.canvas.drawing = drawing
            self.beam.canvas.rows_drawn = -1
        self.plan(memory)

    def refresh(self, memory: bytearray, now: int) -> None:
        """Work out again what is not saved, after the host has changed the state."""
        self.beam.view.map_pages()
        if not self.steady:
            if not now - 2 * self.line_cycles * self.lines <= self.beam.time <= now + 1:  # a damaged snapshot
                self.start_beam(now)
            self.beam.shifters.layout.survey(self.registers, self.line_cycles)
            self.beam.dma.lasting = 0
            self.beam.shifters.displaced = self.beam.shifters.shifting
        elif self.beam.canvas.drawing:
            self.wake(memory, now)
        self.plan(memory)

    def plan(self, memory: bytearray) -> None:
        self.plan_deadline(memory)
        self.plan_beam()

    @inline
    def plan_beam(self) -> None:
        self.watching = False
        if not self.steady:
            self.forecast.make(self.beam, self.registers, self.line_cycles, self.lines)
            self.plan_watch()

    @inline
    def plan_watch(self) -> None:
        if self.beam.needs_graphics(self.registers):
            size = 0x2000 if (self.registers[CONTROL_1] | self.beam.rows.fetch_mode) & BMM else 0x800
            address = (self.registers[MEMORY_POINTERS] & 14) << 10 & -size
            self.watch_start = self.beam.view.place(address)
            self.watch_end = self.watch_start + size
            self.watching = self.watch_start < RAM_SIZE

    # Interrupts

    @inline
    def plan_deadline(self, memory: bytearray) -> None:
        self.deadline = min(self.review_at, self.pen.due())
        if self.registers[INTERRUPT_ENABLE] & ~self.registers[INTERRUPTS] & IRST:
            self.deadline = min(self.deadline, self.raster_at)
        if self.awaited_collisions() and not self.steady:
            self.plan_collision(memory)
            self.deadline = min(self.deadline, self.collision_at)

    @inline
    def collisions_interrupt(self) -> bool:
        return self.registers[INTERRUPT_ENABLE] & (IMBC | IMMC) != 0

    @inline
    def awaited_collisions(self) -> int:
        """Those of IMBC and IMMC that a collision would now set, and so pull the line low."""
        kinds = self.registers[INTERRUPT_ENABLE] & ~self.registers[INTERRUPTS] & (IMBC | IMMC)
        if kinds and self.registers[SPRITE_HITS]:
            kinds &= ~IMMC
        return kinds & ~IMBC if kinds and self.registers[BACKGROUND_HITS] else kinds

    def plan_collision(self, memory: bytearray) -> None:
        kinds = self.awaited_collisions()
        wait = cycles_to_collision(self.beam, self.registers, memory, kinds, self.line_cycles, self.lines)
        self.collision_at = self.beam.time + wait

    @inline
    def doubt_collision(self, now: int) -> None:
        """The graphics are about to change, so `collision_at` must be worked out again afterwards."""
        if self.awaited_collisions() & IMBC:
            self.collision_at = self.beam.time
            self.deadline = min(self.deadline, now + 1)

    @inline
    def update_irq(self, now: int) -> None:
        if self.registers[INTERRUPTS] & self.registers[INTERRUPT_ENABLE]:
            self.irq_at = min(self.irq_at, now)
        else:
            self.irq_at = NEVER

    @inline
    def latch_events(self, now: int) -> None:
        if now >= self.raster_at:
            self.registers[INTERRUPTS] |= IRST
            if self.registers[INTERRUPT_ENABLE] & IRST:
                self.update_irq(self.raster_at)
            self.plan_raster(now)
        if now >= self.pen.due():
            self.pen.catch_up(self.registers, now, self.line_cycles, self.lines)
            if self.registers[INTERRUPT_ENABLE] & ILP and self.pen.latched_at != NEVER:
                self.update_irq(self.pen.latched_at)

    @inline
    def compared_line(self) -> int:
        return self.registers[RASTER] | (self.registers[CONTROL_1] & RST8) << 1

    def plan_raster(self, now: int) -> None:
        line = self.compared_line()
        at = now - place_in_frame(now, self.line_cycles) + max(line * self.line_cycles, 1)
        self.raster_at = NEVER if line >= self.lines else at if at > now else at + self.line_cycles * self.lines

    def compare_anew(self, before: int, now: int) -> None:
        """It is the comparison's coming true that interrupts, so a value that follows the raster never does."""
        self.plan_raster(now + 1)
        was_true: bool = before == raster_line(now, self.line_cycles)
        if self.compared_line() == raster_line(now + 1, self.line_cycles) and not was_true:
            self.raster_at = now + 1

    # Stalls

    @inline
    def next_stall(self, now: int) -> int:
        """The first cycle from `now` in which BA is low if no register is written. It may be too early."""
        if not self.steady:
            return max(now, self.forecast.start)
        return max(now, self.steady_stall_at(now))

    @inline
    def steady_stall_at(self, now: int) -> int:
        control = self.registers[CONTROL_1]
        if not control & DEN:
            return NEVER
        if self.line_cycles == PAL_CYCLES:
            return steady_stall(now, control, PAL_CYCLES, PAL_LINES)
        return steady_stall(now, control, NTSC_CYCLES, NTSC_LINES)

    def hold(self, memory: bytearray, now: int) -> int:
        """The CPU wants to read in this cycle. Gives the first from then on in which BA is high."""
        if self.steady:
            start = self.steady_stall_at(now)
            return start + ROW_STALL if start <= now else now
        if self.beam.time > now:
            self.beam.rows.take_bus_color(self.beam.cycle - 1, self.cpu_bus)
        if self.forecast.start <= now < self.forecast.end and not self.beam.stepwise:
            now = self.forecast.end
        while True:
            self.run_beam(memory, now)
            left = stall_left(self.beam, self.line_cycles)
            if not left:
                break
            now += left
        self.plan_beam()
        if self.collisions_interrupt():
            self.latch_events(now)
            self.plan_deadline(memory)
        return now

    @inline
    def has_steady_stalls(self) -> bool:
        return self.steady and self.registers[CONTROL_1] & DEN != 0

    # The next three hold while it has.

    @inline
    def free_before(self, time: int) -> int:
        if self.line_cycles == PAL_CYCLES:
            return free_cycles(time, self.registers[CONTROL_1], PAL_CYCLES, PAL_LINES)
        return free_cycles(time, self.registers[CONTROL_1], NTSC_CYCLES, NTSC_LINES)

    @inline
    def stalls_before(self, free: int) -> int:
        if self.line_cycles == PAL_CYCLES:
            return stalls_among(free, self.registers[CONTROL_1], PAL_CYCLES, PAL_LINES)
        return stalls_among(free, self.registers[CONTROL_1], NTSC_CYCLES, NTSC_LINES)

    @inline
    def stall_start(self, number: int) -> int:
        return start_of_stall(number, self.registers[CONTROL_1], self.line_cycles, self.lines)
