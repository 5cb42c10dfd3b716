"""The 1541's board. It only wires: the memory map, VIA 1 to the serial bus, and VIA 2 to the mechanism.

Times are the drive's own cycles, of which it has a million in a second.
"""

from dataclasses import dataclass

from c64emu.core.cpu.bus import Bus
from c64emu.core.cpu.instructions import INSTRUCTIONS
from c64emu.core.cpu.interrupts import drive_irq
from c64emu.core.drive.head import Head
from c64emu.core.drive.via import (
    ACR_LATCH_A,
    ACR_T1_ON_PB7,
    FLAG_CA1,
    PCR_CA1_RISING,
    VIA_DDRA,
    VIA_IFR,
    VIA_ORA,
    VIA_ORA_QUIET,
    VIA_ORB,
    VIA_PCR,
    VIA_T1_LOW,
    VIA_T2_HIGH,
    Via,
)
from c64emu.core.native import attached_bytes, inline, moment, part, unsaved, within
from c64emu.core.serial import SERIAL_ATN_OUT, SERIAL_CLK_OUT, SERIAL_DATA_OUT
from c64emu.core.signals import NEVER

# A place in `memory` is the address, except that the first 8 KiB repeat up to the ROM.
DRIVE_RAM_SIZE = 0x800
VIA1_START = 0x1800
VIA2_START = 0x1C00
DRIVE_MIRROR = 0x2000
DRIVE_ROM_START = 0x8000
DOORBELL = 0x8000  # our own ROM calls the host by a write to here

# What `request` asks of the host. The drive stands still until then.
DRIVE_HAND_BACK = 1  # our DOS takes over
DRIVE_CALL = 2  # our ROM wants something of the DOS, and then goes on
DRIVE_HALTED = 3

# VIA 1's port B. A line that is low reads as 1, and a 1 pulls it low.
PB_DATA_IN = 0x01
PB_DATA_OUT = 0x02
PB_CLK_IN = 0x04
PB_CLK_OUT = 0x08
PB_ATN_ANSWER = 0x10  # DATA is pulled for as long as this differs from ATN
PB_ATN_IN = 0x80
PB_OUTPUTS = PB_DATA_OUT | PB_CLK_OUT | PB_ATN_ANSWER
PB_JUMPERS_SHIFT = 5

# VIA 2's port B, and its two control outputs.
PB_STEPPER = 0x03
PB_MOTOR = 0x04
PB_LIGHT = 0x08
PB_WRITABLE = 0x10
PB_ZONE_SHIFT = 5
PB_NO_SYNC = 0x80
CA2_MODE = 0x0E  # while CA2 is high, each byte from the disk sets V
CA2_LOW = 0x0C
CB2_MODE = 0xE0  # while CB2 is low, the head writes
CB2_LOW = 0xC0

IS_ABSOLUTE = tuple(instruction.size == 3 for instruction in INSTRUCTIONS)


@dataclass
class DriveBoard(Bus):
    memory: bytearray = attached_bytes()
    traps: bytearray = attached_bytes()
    ram_before: bytearray = attached_bytes()  # room to tell whether a loop has changed anything

    via1: Via = part(Via)
    via2: Via = part(Via)
    head: Head = part(Head)

    awake: bool = unsaved(False)  # only then has the host attached the buffers
    own_rom: bool = unsaved(False)
    unit: int = unsaved(8)
    request: int = unsaved(0)
    store_is_due: bool = unsaved(False)  # it has written to the disk, and goes on running
    due: int = unsaved(0)  # the earliest of the chips' deadlines
    byte_ready: bool = False  # V is to be set after this instruction

    # The lines that the others pull, in the bits of `serial`, and VIA 1's outputs. The drive and the C64 each run a
    # little ahead of the other, so the last change is kept with its time.
    outside: int = within(0xFF)
    outside_before: int = within(0xFF)
    outside_at: int = moment()
    outputs: int = within(0xFF)
    outputs_before: int = within(0xFF)
    outputs_at: int = moment()

    # For `cable.py`.
    rate: int = unsaved(0)
    met_at: int = 0  # the C64's time when the two last met,
    met_cycle: int = moment(recent=True)  # and the drive's
    met_fraction: int = within(0xFFFFFF)
    meeting: int = unsaved(NEVER)  # the C64's time by which they meet again
    clocked: bool = False  # the C64 has pulled CLK since it pulled ATN

    skips_waits: bool = unsaved(True)
    # For `waiting.py`.
    steady_until: int = unsaved(0)  # what the CPU has read from the chips stays as it is until then
    next_trial: int = unsaved(0)
    skipped: int = unsaved(0)  # cycles

    # Time

    @inline
    def signals_bytes(self) -> bool:
        return self.via2.pcr & CA2_MODE != CA2_LOW

    @inline
    def turn_disk(self, now: int) -> None:
        if self.head.catch_up(now, self.via2.pins_a()) and self.signals_bytes():
            self.byte_ready = True
            self.via2.set_flags(FLAG_CA1, now)

    def wake_chips(self) -> None:
        """Between two instructions."""
        now = self.cycles
        self.turn_disk(now)
        if self.byte_ready:
            self.byte_ready = False
            self.v = 1
        if now >= self.via1.next_flag(self.via1.ier):
            self.via1.catch_up(now)
        if now >= self.via2.next_flag(self.via2.ier):
            self.via2.catch_up(now)
        self.update_lines(now)

    def update_lines(self, now: int) -> None:
        """After a chip was touched. The CPU's run ends if IRQ has fallen or a deadline is nearer."""
        irq_at = min(self.via1.irq_at, self.via2.irq_at)
        due = min(self.via1.next_flag(self.via1.ier), self.via2.next_flag(self.via2.ier))
        if self.byte_ready:
            due = 0
        elif self.head.turning and self.signals_bytes():
            due = min(due, self.head.next_byte_at())
        if irq_at < self.irq_at or due < self.due:
            self.limit = 0
        self.due = due
        drive_irq(self, irq_at, now)

    def halt(self, event: int) -> None:
        self.halted = event
        self.ask_host(DRIVE_HALTED)

    def ask_host(self, request: int) -> None:
        self.request = request
        self.limit = 0

    # The serial bus

    @inline
    def pulled(self, outputs: int, outside: int) -> int:
        """The lines that the drive pulls."""
        unanswered = (outputs >> 1 ^ outside) & SERIAL_ATN_OUT
        return (outputs & PB_CLK_OUT) << 1 | (SERIAL_DATA_OUT if outputs & PB_DATA_OUT or unanswered else 0)

    @inline
    def bus_inputs(self, now: int) -> int:
        low = self.outside if now >= self.outside_at else self.outside_before
        low |= self.pulled(self.outputs, low)
        lines = (low & SERIAL_ATN_OUT) << 4 | (low & SERIAL_CLK_OUT) >> 2 | (low & SERIAL_DATA_OUT) >> 5
        return lines | PB_OUTPUTS | (self.unit & 3) << PB_JUMPERS_SHIFT

    def note_attention(self) -> None:
        """After the others' lines have changed. ATN also goes to CA1, inverted."""
        active = SERIAL_ATN_OUT if self.via1.pcr & PCR_CA1_RISING else 0
        if self.outside & SERIAL_ATN_OUT == active != self.outside_before & SERIAL_ATN_OUT:
            self.via1.set_flags(FLAG_CA1, self.outside_at)
            self.update_lines(self.cycles)

    def update_outputs(self, now: int) -> None:
        outputs = self.via1.pins_b() & PB_OUTPUTS
        if outputs != self.outputs:
            self.outputs_before, self.outputs, self.outputs_at = self.outputs, outputs, now

    # The mechanism

    def update_mechanism(self) -> None:
        pins = self.via2.pins_b()
        self.head.turning = pins & PB_MOTOR != 0
        self.head.zone = pins >> PB_ZONE_SHIFT & 3
        self.head.writing = self.via2.pcr & CB2_MODE == CB2_LOW
        if self.head.turning:  # the stepper has its power from the same switch
            self.head.step(pins & PB_STEPPER)

    @inline
    def read_mechanism(self, register: int, now: int) -> int:
        self.turn_disk(now)
        if self.head.turning or self.head.is_changing(now):
            self.steady_until = 0
        if register == VIA_ORB:
            dark = (PB_NO_SYNC if self.head.in_sync() else 0) | (0 if self.head.sees_light(now) else PB_WRITABLE)
            return self.via2.read_b(dark ^ 0xFF, now)
        return self.via2.read_a(self.head.byte if self.via2.acr & ACR_LATCH_A else self.head.window & 0xFF, register)

    # Accesses

    def read_trapped(self, address: int, cycles: int, source: int) -> int:
        place, register, now = self.read_place(address), address & 15, cycles - 1
        if place < DRIVE_RAM_SIZE or place >= DRIVE_ROM_START:
            return self.memory[place]
        if place < VIA1_START:
            return self.open_bus(address, source)
        if place < VIA2_START and register == VIA_ORB and not self.via1.acr & ACR_T1_ON_PB7:
            return self.via1.read_b(self.bus_inputs(now), now)
        flags = self.via1.ifr | self.via2.ifr << 8
        value = self.read_via1(register, now) if place < VIA2_START else self.read_via2(register, now)
        if flags != self.via1.ifr | self.via2.ifr << 8:
            self.steady_until = 0
        self.update_lines(now)
        return value

    @inline
    def read_via1(self, register: int, now: int) -> int:
        self.note_read(self.via1, register)
        if register == VIA_ORB:
            return self.via1.read_b(self.bus_inputs(now), now)
        if register in (VIA_ORA, VIA_ORA_QUIET):
            return self.via1.read_a(0xFF, register)
        return self.via1.read(register, now)

    @inline
    def read_via2(self, register: int, now: int) -> int:
        self.note_read(self.via2, register)
        if register in (VIA_ORB, VIA_ORA, VIA_ORA_QUIET):
            return self.read_mechanism(register, now)
        if register == VIA_IFR:
            self.turn_disk(now)
        return self.via2.read(register, now)

    @inline
    def note_read(self, via: Via, register: int) -> None:
        if VIA_T1_LOW <= register <= VIA_T2_HIGH or via.acr & ACR_T1_ON_PB7:
            self.steady_until = 0
        elif register == VIA_IFR:
            self.steady_until = min(self.steady_until, via.next_flag(0xFF))

    def open_bus(self, address: int, source: int) -> int:
        """The last byte that the CPU read: its operand's page or, if an index has carried, from the page before."""
        page = self.peek((source + 2) & 0xFFFF)
        if not IS_ABSOLUTE[self.peek(source)] or page == address >> 8:
            return address >> 8
        early = self.read_place((address - 0x100) & 0xFFFF)
        return self.memory[early] if early < DRIVE_RAM_SIZE or early >= DRIVE_ROM_START else page

    def write_trapped(self, address: int, value: int, cycles: int, writes: int, source: int) -> None:
        place, register, now = self.write_place(address), address & 15, cycles - 1
        if place >= DRIVE_ROM_START:
            if place == DOORBELL and self.own_rom and source >= DRIVE_ROM_START:
                self.ask_host(DRIVE_CALL if value else DRIVE_HAND_BACK)
        elif place >= VIA2_START:
            self.turn_disk(now)
            self.write_via(self.via2, register, value, now)
            if register <= VIA_DDRA or register == VIA_PCR:
                self.update_mechanism()
            self.update_lines(now)
        elif place >= VIA1_START:
            self.write_via(self.via1, register, value, now)
            self.update_outputs(now)
            if register != VIA_ORB:
                self.update_lines(now)

    @inline
    def write_via(self, via: Via, register: int, value: int, now: int) -> None:
        if register != VIA_ORB:
            self.steady_until = 0
            via.write(register, value, now)
        elif value != via.orb:
            self.steady_until = 0
            via.orb = value
