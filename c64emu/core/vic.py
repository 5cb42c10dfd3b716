"""The VIC-II as the guest meets it: its registers, the raster, collisions, interrupts and the cycles that it steals.

It draws nothing; `Picture` does, on demand. With no sprite enabled it has no work but the raster interrupt. With
sprites, it wakes as each one ends and whenever it is touched, and looks for collisions in the lines since, as memory
is then.

Left out: the light pen, and effects that hang on a single cycle, such as sprite crunching and shifted rows.
"""

from dataclasses import dataclass

from c64emu.core.clock import Clock
from c64emu.core.collisions import near_pairs, touching_foreground, touching_sprites
from c64emu.core.graphics import FIRST_BAD_LINE, Graphics
from c64emu.core.history import History
from c64emu.core.native import byte_array, exposed, inline, part, unsaved, within
from c64emu.core.signals import NEVER
from c64emu.core.sprites import Sprites, sprite_pointer
from c64emu.core.stalls import Stalls
from c64emu.core.video import (
    BACKGROUND_HIT,
    BACKGROUND_HITS,
    BORDER_COLOR,
    CONTROL_1,
    CONTROL_2,
    DISPLAY_ON,
    FINE_SCROLL,
    INTERRUPT_ENABLE,
    INTERRUPTS,
    LIGHT_PEN_X,
    LIGHT_PEN_Y,
    LINE_END_CYCLE,
    MEMORY_POINTERS,
    RASTER,
    RASTER_HIGH,
    RASTER_REACHED,
    REGISTER_SLOTS,
    SPRITE_ENABLE,
    SPRITE_HIT,
    SPRITE_HITS,
    SPRITE_POINTER,
    SPRITE_TALL,
    SPRITE_X_HIGH,
    VIC_BANK,
    VIC_REGISTERS,
)

IRQ_DELAY = 1  # an instruction that ends in the cycle in which the line falls is not interrupted


@dataclass
class Vic:
    line_cycles: int = within(65, 63)
    lines: int = within(312, 263, default=312)
    registers: bytearray = byte_array(REGISTER_SLOTS)
    graphics: Graphics = part(Graphics)  # kept up only while there are sprites
    sprites: Sprites = part(Sprites)
    history: History = part(History)
    stall_list: Stalls = part(Stalls)

    scanned_at: int = within(NEVER)  # the lines that ended by this time have been looked at for collisions
    raster_at: int = 0  # when the raster next reaches the compared line
    scan_due: int = NEVER
    display_due: int = NEVER  # when DISPLAY_ON, changed too late for its frame, takes effect
    irq: bool = False
    deadline: int = NEVER  # when `catch_up` must be called
    stalls_changed: bool = unsaved(False)  # the bus then calls `list_stalls`

    def reset(self, memory: bytearray, now: int) -> None:
        for register in range(VIC_REGISTERS):
            self.write(memory, register, 0, now)
        self.registers[INTERRUPTS] = self.registers[SPRITE_HITS] = self.registers[BACKGROUND_HITS] = 0
        self.switch_display()
        self.plan_raster(now)
        self.update_irq()

    @exposed
    def bank_address(self) -> int:
        return (self.registers[VIC_BANK] & 3) << 14

    # Time

    def catch_up(self, memory: bytearray, now: int) -> None:
        if now >= self.raster_at:
            self.registers[INTERRUPTS] |= RASTER_REACHED
            self.plan_raster(now)
        if now >= self.display_due:
            self.switch_display()
        if self.has_sprites():
            self.scan(memory, now)
        self.update_irq()

    @inline
    def update_irq(self) -> None:
        enabled = self.registers[INTERRUPT_ENABLE]
        self.irq = self.registers[INTERRUPTS] & enabled != 0
        self.deadline = min(self.scan_due, self.display_due)
        if enabled & RASTER_REACHED:
            self.deadline = min(self.deadline, self.raster_at + IRQ_DELAY)

    @inline
    def raster_line(self, now: int) -> int:
        """The counter goes back to 0 a cycle late."""
        position = now % (self.line_cycles * self.lines)
        return position // self.line_cycles if position else self.lines - 1

    @inline
    def compared_line(self) -> int:
        return self.registers[RASTER] | (self.registers[CONTROL_1] & RASTER_HIGH) << 1

    def plan_raster(self, now: int) -> None:
        line = self.compared_line()
        frame = self.line_cycles * self.lines
        at = now - now % frame + max(line * self.line_cycles, 1)
        self.raster_at = NEVER if line >= self.lines else at if at > now else at + frame

    def switch_display(self) -> None:
        self.stall_list.has_bad_lines = self.registers[CONTROL_1] & DISPLAY_ON != 0
        self.stalls_changed = True
        self.display_due = NEVER

    def list_stalls(self, clock: Clock) -> None:
        line = self.lines_ended(self.scanned_at) % self.lines
        self.stall_list.fill(clock, self.registers, self.sprites, line, self.lines, self.line_cycles)

    # Collisions

    @inline
    def has_sprites(self) -> bool:
        return self.registers[SPRITE_ENABLE] | self.sprites.shown != 0

    @inline
    def lines_ended(self, time: int) -> int:
        """Since power-on."""
        return (time + self.line_cycles - LINE_END_CYCLE) // self.line_cycles

    def join_beam(self, now: int) -> None:
        """Take up following the beam, for the first sprite."""
        self.graphics.in_border = self.graphics.idle = True
        for line in range(self.lines_ended(now) % self.lines):
            self.graphics.begin_line(self.registers, line)
            self.graphics.end_line(self.registers, line)
        self.scanned_at = now

    def scan(self, memory: bytearray, now: int) -> None:
        """Go through the lines that have ended since the last time."""
        ended = self.lines_ended(self.scanned_at)
        count = self.lines_ended(now) - ended
        if count > 0:
            for sprite in range(8):
                pointer = sprite_pointer(self.registers, memory, sprite)
                self.history.change(self.registers, SPRITE_POINTER + sprite, pointer, self.scanned_at)
            self.scan_lines(memory, ended % self.lines, min(count, 2 * self.lines))
        self.scanned_at = now
        if count > 0:
            self.plan_scan()

    def scan_lines(self, memory: bytearray, line: int, count: int) -> None:
        next_start = self.sprites.lines_to_start(self.registers, line, self.lines)
        paired = 0  # the sprites for which `pairs` holds
        pairs = 0
        for done in range(count):
            self.graphics.begin_line(self.registers, line)
            shown = self.sprites.shown
            if shown:
                if shown != paired:
                    paired = shown
                    pairs = near_pairs(self.registers, shown, self.registers[SPRITE_HITS], self.line_cycles)
                self.collide(memory, pairs)
                self.sprites.finish_rows(self.registers)
                if shown & ~self.sprites.shown & self.stall_list.provisional:
                    self.stalls_changed = True
            self.graphics.end_line(self.registers, line)
            following = line + 1 if line + 1 < self.lines else 0
            if done == next_start:
                self.sprites.start_rows(self.registers, line)
                next_start += 1 + self.sprites.lines_to_start(self.registers, following, self.lines)
            line = following

    @inline
    def collide(self, memory: bytearray, pairs: int) -> None:
        if pairs:
            hits = touching_sprites(self.sprites, self.registers, memory, pairs, self.line_cycles)
            self.latch(SPRITE_HITS, hits, SPRITE_HIT)
        clear = self.sprites.shown & ~self.registers[BACKGROUND_HITS]
        if clear and not self.graphics.in_border:
            hits = touching_foreground(self.sprites, self.graphics, self.registers, memory, clear, self.line_cycles)
            self.latch(BACKGROUND_HITS, hits, BACKGROUND_HIT)

    @inline
    def latch(self, register: int, hits: int, interrupt: int) -> None:
        """Only the first collision since the register was read asks for an interrupt."""
        if hits and not self.registers[register]:
            self.registers[INTERRUPTS] |= interrupt
        self.registers[register] |= hits

    def plan_scan(self) -> None:
        """Wake as the next sprite ends, or in every line of one if a collision would interrupt."""
        if not self.has_sprites():
            self.scan_due = NEVER
            return
        ended = self.lines_ended(self.scanned_at)
        line = ended % self.lines
        if not self.registers[INTERRUPT_ENABLE] & (SPRITE_HIT | BACKGROUND_HIT):
            count = self.sprites.lines_to_finish(self.registers, line, self.lines)
        elif self.sprites.shown:
            count = 1
        else:
            count = self.sprites.lines_to_start(self.registers, line, self.lines) + 2
        self.scan_due = (ended + count - 1) * self.line_cycles + LINE_END_CYCLE

    # The bus's side

    def set_bank(self, memory: bytearray, bank: int, now: int) -> None:
        if bank != self.registers[VIC_BANK]:
            self.catch_up(memory, now)
            self.history.change(self.registers, VIC_BANK, bank, now)

    def peek(self, register: int, now: int) -> int:
        """What a read would give. It changes nothing, so collisions are as of the last time that the chip woke."""
        value = self.registers[register]
        if register == CONTROL_1:
            return value & ~RASTER_HIGH | self.raster_line(now) >> 1 & RASTER_HIGH
        if register == RASTER:
            return self.raster_line(now) & 0xFF
        if register == CONTROL_2:
            return value | 0xC0
        if register == MEMORY_POINTERS:
            return value | 1
        if register == INTERRUPTS:
            value |= RASTER_REACHED if now >= self.raster_at else 0
            return value | (0xF0 if value & self.registers[INTERRUPT_ENABLE] else 0x70)
        if register == INTERRUPT_ENABLE or register >= BORDER_COLOR:
            return value | 0xF0 if register < VIC_REGISTERS else 0xFF
        return value

    def read(self, memory: bytearray, register: int, now: int) -> int:
        if register not in (INTERRUPTS, SPRITE_HITS, BACKGROUND_HITS):
            return self.peek(register, now)
        self.catch_up(memory, now)
        value = self.peek(register, now)
        if register != INTERRUPTS:
            self.registers[register] = 0
        return value

    def write(self, memory: bytearray, register: int, value: int, now: int) -> None:
        if register >= VIC_REGISTERS or register in (LIGHT_PEN_X, LIGHT_PEN_Y, SPRITE_HITS, BACKGROUND_HITS):
            return
        self.catch_up(memory, now)
        if register == INTERRUPTS:
            self.registers[INTERRUPTS] &= ~value
        elif register == INTERRUPT_ENABLE:
            self.registers[INTERRUPT_ENABLE] = value & 15
            self.plan_scan()
        elif register >= BORDER_COLOR:
            self.history.change(self.registers, register, value & 15, now)
        elif value != self.registers[register]:
            self.set_register(register, value, now)
        self.update_irq()

    def set_register(self, register: int, value: int, now: int) -> None:
        flipped = value ^ self.registers[register]
        compared = self.compared_line()
        if register == SPRITE_ENABLE and not self.has_sprites():
            self.join_beam(now)
        self.history.change(self.registers, register, value, now)
        if self.compared_line() != compared:
            if self.compared_line() == self.raster_line(now):
                self.registers[INTERRUPTS] |= RASTER_REACHED
            self.plan_raster(now)
        if register == CONTROL_1 and flipped & DISPLAY_ON:
            frame = self.line_cycles * self.lines
            if now % frame < (FIRST_BAD_LINE + 1) * self.line_cycles:
                self.switch_display()
            else:
                self.display_due = now - now % frame + frame
        if register == CONTROL_1 and flipped & FINE_SCROLL:
            self.stalls_changed = True
        moved = register < SPRITE_X_HIGH and register & 1 and self.registers[SPRITE_ENABLE] >> (register >> 1) & 1
        if moved or register in (SPRITE_ENABLE, SPRITE_TALL):
            self.stalls_changed = True
            self.plan_scan()
