"""The C64's main board. It only wires: which chip the CPU reaches at an address, and how the chips' pins are joined.

It stands on `chipset.py`, which has the chips and their time, and on `hooks.py`.
"""

from dataclasses import dataclass

from c64emu.core.cia import DDRA, DDRB, PRA, PRB
from c64emu.core.drive.cable import meet_drive
from c64emu.core.expansion.datasette import MOTOR_PIN
from c64emu.core.guard import SYS_POINTER
from c64emu.core.hooks import HookedChipset
from c64emu.core.memory import BANKING_PINS
from c64emu.core.native import exposed, inline, unlikely, unsaved
from c64emu.core.probe import is_skip
from c64emu.core.signals import (
    CHRGET,
    CHRGET_END,
    DEBUG_EXIT,
    EXITED,
    IO_AT,
    OPEN_AT,
    RAM_SIZE,
    REU_TRIGGER,
    ROML_AT,
    TRAP_CHANGING,
    TRAP_CHIP,
    TRAP_FLOATING,
    TRAP_READ,
    TRAP_WRITE,
)

SID_START = 0xD400
COLOR_START = 0xD800
CIA1_START = 0xDC00
CIA1_AT = IO_AT + CIA1_START % 0x1000
CIA2_START = 0xDD00
EXPANSION_START = 0xDE00
LIGHT_PEN_PIN = 0x10  # of CIA 1's port B
PADDLE_PINS = 0xC0  # of its port A
SERIAL_PINS = 0x38  # of CIA 2's port A


@dataclass
class Board(HookedChipset):
    light_pen_is_low: bool = False
    debug_exit: bool = unsaved(False)
    exit_status: int = unsaved(0)

    # Reads

    @inline
    def peek_zero_page(self, address: int) -> int:
        return self.port.read(address, 0) if unlikely(address < 2) else self.memory[address]

    @inline
    def read_watched(self, address: int) -> int:
        self.signal(self.probe.note_read(self.memory, address, self.in_handler))
        return self.peek(address)

    def load_trapped(self, address: int, cycles: int, source: int) -> int:
        if unlikely(self.watchpoints.marks[address]) and not is_skip(self.peek(source), self.code_place(source)):
            self.signal(self.watchpoints.note_access(address, TRAP_READ, self.peek(address), source))
        return self.read_trapped(address, cycles, source)

    def read_trapped(self, address: int, cycles: int, source: int) -> int:
        place = self.read_place(address)
        traps = self.traps[place]
        if not traps & TRAP_CHANGING:
            if traps & TRAP_READ and not is_skip(self.peek(source), self.code_place(source)):
                return self.read_watched(address)
            return self.memory[place]
        if place >> 8 == CIA1_AT >> 8:
            return self.read_cia1(address, cycles, source)
        if traps & TRAP_FLOATING and self.is_our_code(source) and self.peek((source + 1) & 0xFFFF) != SYS_POINTER:
            return self.memory[place]  # our editor only copies colours; PEEK and WAIT read through SYS_POINTER
        now = self.time_after(cycles, 0, source) - 1
        if place < IO_AT:
            return self.port.read(address, now)
        return self.read_at(address, now)

    def read_at(self, address: int, now: int) -> int:
        """Where a chip, the colour RAM or nothing answers."""
        self.catch_up(now)
        place = self.read_place(address)
        if not IO_AT <= place < OPEN_AT or self.traps[place] & TRAP_FLOATING:
            return self.peek_at(address, now)
        if place < ROML_AT:
            self.signal(self.probe.note_chip_read(address, self.in_handler))
        if place >= ROML_AT or address >= EXPANSION_START:
            value = self.peek_at(address, now)
            self.expansion.after_read(address, now)
            self.update_expansion(now)
            return value
        if address < SID_START:
            value = self.vic.read(self.memory, address & 63, now)
            if self.vic.watching and self.quiet_until >= 0:  # once a collision is read, stores matter for the next
                self.limit = 0
        elif address < COLOR_START:
            return self.sid.read(address & 31, now)
        elif address < CIA2_START:
            value = self.cia1_register(address & 15, now)
        elif address & 15 == PRA:
            self.serial.sense(now)
            if self.drive.awake:
                meet_drive(self.drive, self.serial, now)
            self.pass_serial_requests()
            return self.peek_at(address, now)
        else:
            value = self.cia2.read(address & 15, now)
        self.update_lines(now)
        return value

    @inline
    def read_cia1(self, address: int, cycles: int, source: int) -> int:
        """As `read_at`, for the chip that is read most. Its ports mostly need no time."""
        self.signal(self.probe.note_chip_read(address, self.in_handler))
        if address & 15 <= PRB and not self.cia1.shows_timers():
            return self.keyboard_pins(address & 15, 0)
        now = self.time_after(cycles, 0, source) - 1
        self.catch_up(now)
        value = self.cia1_register(address & 15, now)
        self.update_lines(now)
        return value

    @inline
    def cia1_register(self, register: int, now: int) -> int:
        if register <= PRB:
            return self.keyboard_pins(register, now)
        return self.cia1.read(register, now)

    @inline
    def keyboard_pins(self, register: int, now: int) -> int:
        if register == PRA:
            return self.keyboard.pins_a(self.cia1.port_a(), self.cia1.port_b(now))
        return self.keyboard.pins_b(self.cia1.port_a(), self.cia1.port_b(now))

    def peek_at(self, address: int, now: int) -> int:
        """What the CPU would read, without what reading does."""
        place = self.read_place(address)
        register = address & 15
        if self.traps[place] & TRAP_FLOATING:
            return self.memory[place] & 15 | self.vic.fetched(self.memory, now) & 0xF0
        if not self.traps[place] & TRAP_CHIP:
            return self.memory[place]
        if address < 2:
            return self.port.read(address, now)
        if place >= ROML_AT or address >= EXPANSION_START:
            return self.expansion.peek(address, self.vic.fetched(self.memory, now))
        if address < SID_START:
            return self.vic.peek(self.memory, address & 63, now)
        if address < COLOR_START:
            return self.sid.peek(address & 31, now)
        if address < CIA2_START:
            return self.keyboard_pins(register, now) if register <= PRB else self.cia1.peek(register, now)
        return self.cia2.port_a() & 0x3F | self.serial.levels() if register == PRA else self.cia2.peek(register, now)

    @exposed
    def inspect(self, address: int) -> int:
        """For the host. The colour RAM's upper bits are left at 0."""
        place = self.read_place(address & 0xFFFF)
        if self.traps[place] & TRAP_FLOATING:
            return self.memory[place] & 15
        return self.peek_at(address & 0xFFFF, self.cycles + self.clock.stolen)

    # Writes

    @inline
    def write_watched(self, address: int, value: int) -> None:
        self.poke(address, value)
        self.signal(self.probe.note_write(self.memory, address, value, self.in_handler))

    def write_trapped(self, address: int, value: int, cycles: int, writes: int, source: int) -> None:
        """Every store comes here while the VIC is `watching`, and most are of no interest to it."""
        place = self.write_place(address)
        is_quiet: bool = cycles + self.clock.stolen <= self.clock.stall_at and not self.traps[place] & TRAP_WRITE
        if is_quiet and not self.vic.minds_store(address):
            self.memory[place] = value
        else:
            self.write_timed(address, value, cycles, writes, source)

    def write_timed(self, address: int, value: int, cycles: int, writes: int, source: int) -> None:
        if unlikely(self.watchpoints.marks[address]):
            old = self.memory[self.write_place(address)]
            self.signal(self.watchpoints.note_access(address, TRAP_WRITE, old, source))
        self.write_at(address, value, self.time_after(cycles, writes, source) - 1)

    @exposed
    def write_at(self, address: int, value: int, now: int) -> None:
        """Right for any address, trapped or not."""
        place = self.write_place(address)
        if address == REU_TRIGGER:
            self.limit = 0
            if not self.expansion.reu.pass_trigger(now):
                return
        if not self.traps[place] & TRAP_CHIP:
            if place < RAM_SIZE and self.vic.minds_store(address):
                self.vic.before_store(self.memory, address, now)
                if self.vic.deadline < self.due:  # the store may bring a collision nearer
                    self.update_lines(now)
            if not self.traps[place] & TRAP_WRITE:
                self.memory[place] = value
            else:
                self.write_watched(address, value)
                if CHRGET <= address < CHRGET_END:
                    self.chrget_written = True
                    self.limit = 0
        elif address < 2:
            self.write_port(address, value, now)
        elif place < OPEN_AT and address < EXPANSION_START:
            self.catch_up(now)
            self.write_chip(address, value, now)
        else:
            self.catch_up(now)
            self.signal(self.probe.note_chip_write(address))
            self.expansion.write(address, value, now)
            self.update_expansion(now)

    def write_port(self, address: int, value: int, now: int) -> None:
        """The CPU does not drive the bus then, so the RAM underneath takes what the VIC has left on it."""
        self.memory[address] = self.vic.fetched(self.memory, now)
        before = self.port.pins()
        self.port.write(address, value, now)
        if (before ^ self.port.pins()) & MOTOR_PIN and self.expansion.datasette.playing:
            self.catch_up(now)
            self.expansion.datasette.switch_motor(self.port.pins(), now)
            self.update_expansion(now)
        if (before ^ self.port.pins()) & BANKING_PINS:
            self.bank()
            if self.translation and before & BANKING_PINS == BANKING_PINS:
                self.limit = 0

    @inline
    def write_chip(self, address: int, value: int, now: int) -> None:
        register = address & 15
        self.signal(self.probe.note_chip_write(address))
        if address < SID_START:
            self.vic.write(self.memory, address & 63, value, now)
            self.update_stalls(now)
        elif address < COLOR_START:
            self.sid.write(address & 31, value, now)
            if address == DEBUG_EXIT and self.debug_exit:
                self.exit_status = value
                self.signal(EXITED)
            return
        elif address < CIA2_START:
            self.write_cia1(address, value, now)
            return
        else:
            self.cia2.write(register, value, now)
            if register in (PRA, DDRA):
                self.update_cia2_pins(now)
        self.update_lines(now)

    @inline
    def write_cia1(self, address: int, value: int, now: int) -> None:
        self.catch_up(now)
        pins = self.cia1.port_a()
        self.cia1.write(address & 15, value, now)
        if (pins ^ self.cia1.port_a()) & PADDLE_PINS:
            self.sid.select_paddles(self.cia1.port_a(), now)
        if address & 15 <= DDRB:  # a key may join the pen's line to one of port A
            self.update_light_pen(now)
        if address & 15 > DDRB or self.cia1.shows_timers():
            self.update_lines(now)

    @inline
    def update_light_pen(self, now: int) -> None:
        is_low: bool = not self.keyboard_pins(PRB, now) & LIGHT_PEN_PIN
        if is_low != self.light_pen_is_low:
            self.light_pen_is_low = is_low
            self.vic.set_light_pen(self.memory, is_low, now)
            self.update_lines(now)

    def update_cia2_pins(self, now: int) -> None:
        pins = self.cia2.port_a()
        self.vic.set_bank(self.memory, ~pins & 3, now)
        if self.vic.watching and self.quiet_until >= 0:
            self.limit = 0
        self.serial.pull(pins & SERIAL_PINS, now)
        if self.drive.awake and self.drive.outside != self.serial.lines | self.serial.held:
            meet_drive(self.drive, self.serial, now)
        self.pass_serial_requests()
