"""The VIC-II's registers and timing: the raster, its interrupt and the cycles that it steals."""

from dataclasses import dataclass

from c64emu.core.clock import Clock
from c64emu.core.native import byte_array
from c64emu.core.signals import NEVER

CONTROL_1 = 0x11
RASTER = 0x12
CONTROL_2 = 0x16
MEMORY_POINTERS = 0x18
INTERRUPTS = 0x19
INTERRUPT_ENABLE = 0x1A
BORDER_COLOR = 0x20
VIC_REGISTERS = 0x2F


@dataclass
class Vic:
    line_cycles: int = 63
    lines: int = 312
    registers: bytearray = byte_array(64)
    bank: int = 0  # the address of the 16 KiB that it sees
    raster_at: int = 0  # when the raster next reaches the compared line
    irq: bool = False
    deadline: int = NEVER  # when `catch_up` must be called
    stalls_changed: bool = False  # the bus then calls `list_stalls`

    def reset(self, memory: bytearray, now: int) -> None:
        for register in range(64):
            self.registers[register] = 0
        self.stalls_changed = True
        self.plan(now)

    def catch_up(self, memory: bytearray, now: int) -> None:
        if now >= self.raster_at:
            self.registers[INTERRUPTS] |= 1
            self.plan(now)

    def plan(self, now: int) -> None:
        line = self.registers[RASTER] | (self.registers[CONTROL_1] & 0x80) << 1
        frame = self.line_cycles * self.lines
        at = now - now % frame + line * self.line_cycles
        self.raster_at = NEVER if line >= self.lines else at if at > now else at + frame
        self.irq = self.registers[INTERRUPTS] & self.registers[INTERRUPT_ENABLE] & 15 != 0
        self.deadline = self.raster_at if self.registers[INTERRUPT_ENABLE] & 1 else NEVER

    def list_stalls(self, clock: Clock) -> None:
        if self.registers[CONTROL_1] & 0x10:
            for row in range(25):
                line = 0x30 + 8 * row + (self.registers[CONTROL_1] & 7)
                clock.add_stall(line * self.line_cycles + 11, 43)

    def set_bank(self, memory: bytearray, bank: int, now: int) -> None:
        self.bank = bank

    def peek(self, memory: bytearray, register: int, now: int) -> int:
        """What a read would give."""
        self.catch_up(memory, now)
        value = self.registers[register]
        line = now // self.line_cycles % self.lines
        if register == CONTROL_1:
            return value & 0x7F | line >> 1 & 0x80
        if register == RASTER:
            return line & 0xFF
        if register == CONTROL_2:
            return value | 0xC0
        if register == MEMORY_POINTERS:
            return value | 1
        if register == INTERRUPTS:
            return value | 0x70 | self.irq << 7
        if register == INTERRUPT_ENABLE or register >= BORDER_COLOR:
            return value | 0xF0 if register < VIC_REGISTERS else 0xFF
        return value

    def after_read(self, register: int, now: int) -> None:
        pass

    def write(self, memory: bytearray, register: int, value: int, now: int) -> None:
        self.catch_up(memory, now)
        self.stalls_changed = register == CONTROL_1 and (value ^ self.registers[CONTROL_1]) & 0x17 != 0
        self.registers[register] = self.registers[register] & ~value & 15 if register == INTERRUPTS else value
        self.plan(now)
