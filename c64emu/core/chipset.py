"""The C64's chips, and what they share: the time, their deadlines and the CPU's interrupt lines.

This is the first of the board's three layers, which the build joins into one object. `cycles` is always a count of the
CPU's, and `now` the machine's time (see `Clock`).
"""

from array import array
from dataclasses import dataclass

from c64emu.core.cia import Cia
from c64emu.core.clock import Clock
from c64emu.core.cpu.bus import Bus
from c64emu.core.cpu.interrupts import drive_irq
from c64emu.core.drive.board import DriveBoard
from c64emu.core.drive.cable import keep_meeting
from c64emu.core.expansion.ports import Expansion
from c64emu.core.guard import Guard, own_place
from c64emu.core.keyboard import Keyboard
from c64emu.core.memory import BANKING_PINS, Port, map_memory
from c64emu.core.native import byte_array, generic, inline, int_array, part, unsaved
from c64emu.core.probe import Probe
from c64emu.core.serial import Serial
from c64emu.core.sid import Sid
from c64emu.core.signals import (
    CHRGET,
    CHRGET_END,
    FETCH_BUFFER_AT,
    GAME,
    MEMORY_SIZE,
    MOST_BLOCKS,
    MOST_TRACES,
    NEVER,
    ROMH_AT,
    SERIAL_REQUEST,
)
from c64emu.core.vic.chip import Vic
from c64emu.core.watchpoints import Watchpoints

BASIC_START = 0xA000
ULTIMAX_VIEW = ROMH_AT + 0x1000  # what the VIC sees of a cartridge
INTERRUPT_PUSHES = 0b111
IRQ_HANDLER_PAGE = 0x315  # the high byte of the KERNAL's vector
KERNAL_HANDLER_PAGE = 0xEA


@generic
@dataclass
class Chipset(Bus):
    memory: bytearray = byte_array(MEMORY_SIZE, saved=False)  # of which snapshots take the RAM and the colours
    traps: bytearray = byte_array(MEMORY_SIZE, saved=False)
    fetch_buffer: int = unsaved(FETCH_BUFFER_AT)

    port: Port = part(Port)
    clock: Clock = part(Clock)
    vic: Vic = part(Vic)
    sid: Sid = part(Sid)
    cia1: Cia = part(Cia)
    cia2: Cia = part(Cia)
    keyboard: Keyboard = part(Keyboard)
    serial: Serial = part(Serial)
    drive: DriveBoard = part(DriveBoard, saved=False)  # which the host saves while it is awake
    expansion: Expansion = part(Expansion, saved=False)
    probe: Probe = part(Probe)
    watchpoints: Watchpoints = part(Watchpoints, saved=False)
    guard: Guard = part(Guard, saved=False)

    due: int = unsaved(0)  # the earliest of the chips' deadlines
    cartridge_lines: int = unsaved(0)
    nmi_is_low: bool = False
    in_handler: bool = False  # from an interrupt until I is cleared
    in_programs_handler: bool = False  # the same, unless it leads only through our own KERNAL's usual handler

    translation: bool = unsaved(False)  # the ROMs are those that were translated, and the host wants that used
    translating: bool = unsaved(False)  # and they are banked in
    stack_is_watched: bool = unsaved(False)  # which hardly any block would notice
    blocks_off: bytearray = byte_array(MOST_BLOCKS, saved=False)  # those that would miss another watch or a breakpoint
    blocks_end: int = unsaved(0)  # the limit that translated code set out with, and counts its cycles from
    trace_ends: "array[int]" = int_array(MOST_TRACES, saved=False)  # from there: 0, or long ago if it may not run
    hand_over_until: int = unsaved(0)  # before this count, the interpreter stops where translated code starts
    across_stalls: bool = unsaved(False)  # `limit` lies beyond the next stall
    chrget_intact: bool = unsaved(False)
    chrget_written: bool = unsaved(True)

    def bank(self) -> None:
        map_memory(self.read_offset, self.write_offset, self.port.pins(), self.cartridge_lines)
        is_plain: bool = self.port.pins() & BANKING_PINS == BANKING_PINS and not self.cartridge_lines
        self.translating = self.translation and not self.stack_is_watched and is_plain

    @inline
    def is_our_code(self, source: int) -> bool:
        return self.guard.marks[source] != 0 and self.read_place(source) == own_place(source)

    @inline
    def is_our_basic(self, source: int) -> bool:
        """Whether the instruction there is one of our own ROMs', at work for BASIC and not for a program's handler.

        Its timing is not the original's anyway, so its writes wait for a stall as reads do. That makes stalls plain
        arithmetic, and translated code need not stop for them.
        """
        if self.in_programs_handler or not self.is_our_code(BASIC_START):
            return False
        return CHRGET <= source < CHRGET_END or self.is_our_code(source)

    @inline
    def time_after(self, cycles: int, writes: int, source: int) -> int:
        if self.clock.stall_at < cycles + self.clock.stolen:
            self.settle_stalls(cycles, writes, source)
        return cycles + self.clock.stolen

    def settle_stalls(self, cycles: int, writes: int, source: int) -> None:
        self.vic.cpu_bus = self.peek(source)
        self.clock.count_stalls(self.vic, self.memory, cycles, 0 if writes and self.is_our_basic(source) else writes)
        if self.vic.deadline < self.due or self.vic.irq_at < self.irq_at:  # its fetches may have started a sprite
            self.update_lines(cycles + self.clock.stolen - 1)

    def was_held(self, cycles: int, source: int) -> bool:
        self.time_after(cycles, 0, source)
        return self.clock.held_cycle == cycles

    @inline
    def catch_up(self, now: int) -> None:
        if now >= self.due:
            self.wake_chips(now)

    def wake_chips(self, now: int) -> None:
        if now >= self.expansion.deadline:
            self.expansion.catch_up(self.cia1, now)
            self.update_expansion(now)
        if now >= self.cia1.deadline:
            self.cia1.catch_up(now)
        if now >= self.cia2.deadline:
            self.cia2.catch_up(now)
        if now >= self.vic.deadline:
            self.vic.catch_up(self.memory, now)
        if now >= self.drive.meeting:
            keep_meeting(self.drive, self.serial)
            self.pass_serial_requests()
        self.update_lines(now)
        self.limit = 0

    @inline
    def update_lines(self, now: int) -> None:
        """After a chip was touched. The CPU's run ends if a line has fallen or a deadline is nearer."""
        irq_at = min(self.cia1.irq_at, self.vic.irq_at, self.expansion.irq_at)
        due = min(
            self.cia1.deadline, self.cia2.deadline, self.vic.deadline, self.expansion.deadline, self.drive.meeting
        )
        if irq_at < self.irq_at or due < self.due:
            self.limit = 0
        self.due = due
        drive_irq(self, irq_at, now)
        if self.cia2.irq_at != NEVER and not self.nmi_is_low:
            self.nmi_at = min(self.nmi_at, self.cia2.irq_at)
            self.limit = 0
        self.nmi_is_low = self.cia2.irq_at != NEVER

    def update_expansion(self, now: int) -> None:
        """After the cartridge, the REU or the Datasette was touched."""
        lines = self.expansion.cartridge.lines
        if self.cartridge_lines == GAME:
            self.vic.catch_up(self.memory, now)  # with the bank that it has seen so far
        self.expansion.cartridge.show(self.memory)
        if lines != self.cartridge_lines or self.expansion.reu.starts_at != NEVER:
            self.cartridge_lines = lines
            self.vic.set_ultimax(self.memory, ULTIMAX_VIEW if lines == GAME else -1, now)
            self.bank()
            self.limit = 0
        self.port.pulled_low = self.expansion.datasette.pulled_low()
        self.expansion.plan()
        self.update_lines(now)

    def update_stalls(self, now: int) -> None:
        """After the VIC was changed."""
        before = self.clock.stall_at
        if before > now:
            self.clock.stall_at = self.vic.next_stall(now + 1)
        if self.clock.stall_at < before or self.across_stalls or (self.vic.watching and self.quiet_until >= 0):
            self.limit = 0

    def lines_at(self, cycles: int) -> int:
        now = self.time_after(cycles, INTERRUPT_PUSHES, 0)
        self.catch_up(now - 1)
        return now

    @inline
    def before_interrupt(self) -> None:
        is_ours: bool = self.is_our_code(BASIC_START) and self.memory[IRQ_HANDLER_PAGE] == KERNAL_HANDLER_PAGE
        self.in_handler = True
        self.in_programs_handler = self.nmi_at != NEVER or not is_ours

    @inline
    def after_unmask(self) -> None:
        if self.in_programs_handler:
            self.limit = 0  # what it returns to may have a short cut
        self.in_handler = self.in_programs_handler = False

    @inline
    def signal(self, events: int) -> None:
        self.probe.events |= events
        if events & self.probe.stop_on:
            self.limit = 0

    def halt(self, event: int) -> None:
        self.halted = event
        self.signal(event)

    @inline
    def pass_serial_requests(self) -> None:
        if self.serial.request or self.drive.request or self.drive.store_is_due:
            self.signal(SERIAL_REQUEST)
