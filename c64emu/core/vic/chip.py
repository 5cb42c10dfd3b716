"""The VIC-II as the board meets it: its registers, its other inputs, and what it leaves on the bus."""

from dataclasses import dataclass

from c64emu.core.native import byte_array, exposed, inline, moment
from c64emu.core.vic.bus_values import can_look_ahead, first_half_byte, note_idle_byte, note_stray_byte
from c64emu.core.vic.registers import (
    BACKGROUND_HITS,
    BANK_SLOT,
    BORDER_COLOR,
    CONTROL_1,
    CONTROL_2,
    DEN,
    IMBC,
    IMMC,
    INTERRUPT_ENABLE,
    INTERRUPTS,
    LIGHT_PEN_X,
    LIGHT_PEN_Y,
    MEMORY_POINTERS,
    RASTER,
    REGISTER_SLOTS,
    RSEL,
    RST8,
    SPRITE_ENABLE,
    SPRITE_HITS,
    SPRITE_TALL,
    VIC_REGISTERS,
    YSCROLL,
)
from c64emu.core.vic.schedule import Schedule
from c64emu.core.vic.timing import CRUNCH_CYCLE, raster_line
from c64emu.core.vic.view import ECM_MASK, IDLE_ADDRESS
from c64emu.core.vic.writes import can_wait, write_in_cycle, write_unseen

MOVES_STALLS = 0xAAAA | 1 << CONTROL_1 | 1 << SPRITE_ENABLE  # the odd registers up to 15 hold the sprites' Y
MOVES_DEADLINE = 1 << CONTROL_1 | 1 << RASTER | 1 << SPRITE_ENABLE  # unless collisions interrupt
READ_ONLY = 1 << LIGHT_PEN_X | 1 << LIGHT_PEN_Y | 1 << SPRITE_HITS | 1 << BACKGROUND_HITS


@dataclass
class Vic(Schedule):
    # The registers and the bank as the frame found them in which one last changed: a raster split leaves these alone.
    frame_registers: bytearray = byte_array(REGISTER_SLOTS)
    frame_end: int = moment()

    def reset(self, memory: bytearray, now: int) -> None:
        self.beam.view.map_pages()
        for register in range(VIC_REGISTERS):
            self.write(memory, register, 0, now)
        self.registers[INTERRUPTS] = self.registers[SPRITE_HITS] = self.registers[BACKGROUND_HITS] = 0
        self.plan_raster(now)
        self.update_irq(now)
        self.plan(memory)

    @exposed
    def bank_address(self) -> int:
        return self.beam.view.bank << 14

    # The other inputs

    def set_bank(self, memory: bytearray, bank: int, now: int) -> None:
        if bank != self.beam.view.bank:
            self.before_new_view(memory, now)
            self.note_change(BANK_SLOT, bank, now)
            self.beam.view.bank = bank & 3
            self.beam.view.map_pages()
            self.plan_watch()

    def set_ultimax(self, memory: bytearray, place: int, now: int) -> None:
        if place != self.beam.view.ultimax_place:
            self.before_new_view(memory, now)
            self.beam.view.ultimax_place = place
            self.beam.view.map_pages()
            self.plan_watch()

    @inline
    def before_new_view(self, memory: bytearray, now: int) -> None:
        """Codes and sprites are fetched during stalls, through which the beam has run. That leaves the dots."""
        if self.steady:
            return
        if self.beam.dma.fetching & ~self.beam.shifters.armed:  # a sprite that starts takes the idle byte
            self.run_pixels(memory, now)
        elif self.beam.needs_graphics(self.registers):
            self.run_graphics(memory, now)
        self.doubt_collision(now)

    def set_light_pen(self, memory: bytearray, low: bool, now: int) -> None:
        if low != self.pen.low:
            self.latch_events(now)
            self.pen.low = low
            if low:
                self.pen.edge_at = now + 1
            self.plan_deadline(memory)

    @exposed
    def aim_light_pen(self, position: int, line: int, now: int) -> None:
        """Hold a pen to the screen, or take it away with a position of -1."""
        self.latch_events(now)
        self.pen.aim(position, line, now, self.line_cycles, self.lines)
        self.deadline = min(self.deadline, self.pen.due())

    @inline
    def minds_store(self, address: int) -> bool:
        """Whether that could be the idle byte, or among the dots that are being watched."""
        return address & ECM_MASK == ECM_MASK or (self.watching and self.watch_start <= address < self.watch_end)

    def before_store(self, memory: bytearray, address: int, now: int) -> None:
        self.before_new_view(memory, now)
        if not self.steady and address == self.beam.view.place(IDLE_ADDRESS) and self.far_right_sprites():
            self.run_beam(memory, now)
            note_idle_byte(self.beam, self.registers, memory[address], self.line_cycles)

    @inline
    def far_right_sprites(self) -> int:
        return self.beam.shifters.layout.far_right & self.registers[SPRITE_ENABLE]

    @inline
    def note_bus(self, value: int, now: int) -> None:
        """The CPU reads or writes a register. It cannot do so in the cycles of a sprite that is being fetched."""
        if self.far_right_sprites() & ~self.beam.dma.fetching:
            note_stray_byte(self.beam, self.registers, value, now, self.line_cycles)

    def fetched(self, memory: bytearray, now: int) -> int:
        """The byte that the chip read in the first half of this cycle."""
        if not (self.steady or can_look_ahead(self.beam, now, self.line_cycles)):
            self.run_graphics(memory, now)
        return first_half_byte(self.beam, self.registers, memory, now, self.line_cycles, self.steady)

    # Registers

    @inline
    def hit_can_latch(self) -> bool:
        """Whether a collision could still set a bit of INTERRUPTS."""
        return not (self.registers[SPRITE_HITS] and self.registers[BACKGROUND_HITS])

    def peek(self, memory: bytearray, register: int, now: int) -> int:
        """What a read would give."""
        if register == RASTER:
            return raster_line(now, self.line_cycles) & 0xFF
        if register == CONTROL_1:
            return self.registers[CONTROL_1] & ~RST8 | raster_line(now, self.line_cycles) >> 1 & RST8
        if register in (INTERRUPTS, SPRITE_HITS, BACKGROUND_HITS, LIGHT_PEN_X, LIGHT_PEN_Y):
            self.latch_events(now)
            if self.beam.busy_sprites() and (register != INTERRUPTS or self.hit_can_latch()):
                self.run_pixels(memory, now)
        value = self.registers[register]
        if register == CONTROL_2:
            return value | 0xC0
        if register == MEMORY_POINTERS:
            return value | 1
        if register == INTERRUPTS:
            return value | (0xF0 if value & self.registers[INTERRUPT_ENABLE] else 0x70)
        if register == INTERRUPT_ENABLE or register >= BORDER_COLOR:
            return value | 0xF0 if register < VIC_REGISTERS else 0xFF
        return value

    def read(self, memory: bytearray, register: int, now: int) -> int:
        value = self.peek(memory, register, now)
        if register in (RASTER, CONTROL_1):
            self.beam.canvas.raced = True
        if register in (SPRITE_HITS, BACKGROUND_HITS):
            self.beam.clear_hits(self.registers, register)
            self.plan(memory)
        self.note_bus(value, now)
        return value

    def write(self, memory: bytearray, register: int, value: int, now: int) -> None:
        self.cpu_bus = value
        self.note_bus(value, now)
        if register >= BORDER_COLOR:
            if register >= VIC_REGISTERS or value & 15 == self.registers[register]:
                return
            self.note_change(register, value & 15, now)
            if self.beam.canvas.drawing:
                self.run_beam(memory, now)
                write_in_cycle(self.beam, self.registers, memory, register, value & 15, self.line_cycles)
                self.update_irq(now + 1)
            self.registers[register] = value & 15
        elif register in (INTERRUPTS, INTERRUPT_ENABLE):
            self.latch_events(now)
            if self.beam.busy_sprites() and value & (IMBC | IMMC) and self.hit_can_latch():
                self.run_pixels(memory, now)
            if register == INTERRUPTS and value & self.registers[INTERRUPTS] & self.registers[INTERRUPT_ENABLE]:
                self.beam.canvas.raced = True
            kept = self.registers[INTERRUPTS] & ~value
            self.registers[register] = kept if register == INTERRUPTS else value & 15
            self.update_irq(now + 1)
            self.plan_deadline(memory)
        elif value != self.registers[register] and not READ_ONLY >> register & 1:
            self.change(memory, register, value, now)

    @inline
    def note_change(self, register: int, value: int, now: int) -> None:
        """Keep `frame_registers`. A register that goes back to its value there is a sign of a raster effect."""
        if now >= self.frame_end:
            self.frame_end = self.next_frame(now)
            for slot in range(REGISTER_SLOTS):
                self.frame_registers[slot] = self.registers[slot]
            self.frame_registers[INTERRUPTS] = self.frame_registers[SPRITE_HITS] = 0  # these depend on the beam's time
            self.frame_registers[BACKGROUND_HITS] = 0
            self.frame_registers[LIGHT_PEN_X] = self.frame_registers[LIGHT_PEN_Y] = 0
            self.frame_registers[BANK_SLOT] = self.beam.view.bank
        if value == self.frame_registers[register]:
            self.beam.canvas.raced = True

    def change(self, memory: bytearray, register: int, value: int, now: int) -> None:
        self.note_change(register, value, now)
        if register in (CONTROL_1, RASTER):
            self.latch_events(now)
        compared = self.compared_line()
        changed = value ^ self.registers[register]
        if register == SPRITE_ENABLE or (register == CONTROL_1 and changed & (DEN | RSEL | YSCROLL)):
            self.wake(memory, now)
        if self.steady:
            self.registers[register] = value
        elif can_wait(self.beam, self.registers, register, changed, now, self.line_cycles):
            write_unseen(self.beam, self.registers, register, value, self.line_cycles)
        else:
            self.run_beam(memory, now)
            write_in_cycle(self.beam, self.registers, memory, register, value, self.line_cycles)
            self.update_irq(now + 1)
        if register in (CONTROL_1, RASTER) and self.compared_line() != compared:
            self.compare_anew(compared, now)
        if MOVES_STALLS >> register & 1 or (register == SPRITE_TALL and self.beam.cycle - 1 == CRUNCH_CYCLE):
            self.plan_beam()
        elif register == MEMORY_POINTERS:
            self.plan_watch()
        if MOVES_DEADLINE >> register & 1 or self.collisions_interrupt():
            self.plan_deadline(memory)
