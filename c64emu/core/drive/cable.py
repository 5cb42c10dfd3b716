"""Runs the drive beside the C64. It lags, and catches up when the C64 touches the serial lines or a deadline comes.

`now` is the C64's time here. The drive starts only those instructions that could reach a VIA before that, so it never
reads a line too early. The two `meet` when the drive has caught up, and each has the other's lines.
"""

from c64emu.core.cpu.control import RESET_VECTOR
from c64emu.core.cpu.interpreter import interpret
from c64emu.core.cpu.interrupts import enter_interrupt, interrupt_is_due, may_interrupt, note_poll
from c64emu.core.drive.board import DRIVE_HAND_BACK, PB_OUTPUTS, DriveBoard
from c64emu.core.drive.waiting import is_worth_a_trial, try_to_skip
from c64emu.core.native import exposed, inline
from c64emu.core.serial import SERIAL_ATN_OUT, SERIAL_CLK_OUT, Serial
from c64emu.core.signals import NEVER

DRIVE_HZ = 1_000_000
RATE_FRACTION = 24  # binary places of `rate`, which is the drive's cycles in one of the C64's
MEETING_INTERVAL = 20_000  # of the C64's cycles
STORE_AFTER = 500_000  # cycles without a write, so that the blocks of one file reach the host together
FIRST_ACCESS = 3  # the earliest cycle of an instruction, from 0, in which it can reach a VIA

# A change of a line takes this long from the start of the write to the start of a read that sees it, as fractions of a
# cycle. Their sum is what Jochen Adler measured on a 1541-II.
TO_DRIVE = 8 << RATE_FRACTION - 4
FROM_DRIVE = 6 << RATE_FRACTION - 4


@inline
def run_drive(drive: DriveBoard, until: int) -> None:
    while drive.cycles < until and not drive.request:
        if drive.cycles >= drive.due:
            drive.wake_chips()
        if interrupt_is_due(drive):
            enter_interrupt(drive)
        else:
            drive.limit = drive.cycles + 1 if may_interrupt(drive) else min(until, drive.due)
            if not is_worth_a_trial(drive):
                interpret(drive)
            elif drive.cycles >= drive.next_trial:
                try_to_skip(drive)
            else:
                drive.limit = min(drive.limit, drive.next_trial)
                interpret(drive)
        note_poll(drive, drive.cycles, 0, 1)


@inline
def drive_cycle(drive: DriveBoard, now: int, delay: int) -> int:
    """The first of the drive's cycles that starts more than `delay` after the C64's does."""
    fraction = drive.met_fraction + (now - drive.met_at) * drive.rate
    drive.met_at = now
    drive.met_cycle += fraction >> RATE_FRACTION
    drive.met_fraction = fraction & (1 << RATE_FRACTION) - 1
    return drive.met_cycle + ((drive.met_fraction + delay) >> RATE_FRACTION) + 1


@exposed
def meet_drive(drive: DriveBoard, serial: Serial, now: int) -> None:
    """Bring the drive up to the C64's time, and tell `serial` which lines it then pulls."""
    lines = serial.lines | serial.held
    if lines != drive.outside:
        drive.outside_before, drive.outside = drive.outside, lines
        drive.outside_at = drive_cycle(drive, now, TO_DRIVE)
        drive.clocked = lines & SERIAL_ATN_OUT != 0 and (drive.clocked or serial.lines & SERIAL_CLK_OUT != 0)
        run_drive(drive, drive.outside_at - FIRST_ACCESS)
        drive.note_attention()
        drive.next_trial = 0
    unseen = drive_cycle(drive, now, -FROM_DRIVE)
    run_drive(drive, unseen - FIRST_ACCESS)
    serial.foreign = drive.pulled(drive.outputs if drive.outputs_at < unseen else drive.outputs_before, lines)
    if drive.request == DRIVE_HAND_BACK and drive.meeting != NEVER:
        drive.meeting = NEVER
        serial.take_over(drive.unit, drive.clocked, now)


def settle_drive(drive: DriveBoard) -> None:
    """Bring its chips up to its own time, so that their state does not depend on when each was last touched."""
    drive.turn_disk(drive.cycles)
    drive.via1.catch_up(drive.cycles)
    drive.via2.catch_up(drive.cycles)
    drive.update_lines(drive.cycles)


def keep_meeting(drive: DriveBoard, serial: Serial) -> None:
    """The deadline has come. It keeps the drive near enough for the host to see its light and store its writes."""
    when = drive.meeting
    drive.meeting = when + MEETING_INTERVAL
    meet_drive(drive, serial, max(when, drive.met_at))
    settle_drive(drive)
    drive.store_is_due = drive.cycles - STORE_AFTER >= drive.head.written_at


# For the host


@exposed
def reset_drive(drive: DriveBoard, now: int, half_track: int) -> None:
    """Start afresh, so that nothing is left of any earlier run but the RAM. The host has attached the buffers."""
    drive.cycles = drive.met_cycle = drive.met_at = now
    drive.via1.reset(now)
    drive.via2.reset(now)
    drive.head.reset(now, half_track)
    drive.outputs = drive.outputs_before = PB_OUTPUTS
    drive.outside = drive.outside_before = drive.outside_at = drive.outputs_at = drive.met_fraction = 0
    drive.byte_ready = drive.flipped_late = drive.clocked = drive.store_is_due = False
    drive.irq_at = drive.irq_was_at = NEVER
    drive.request = drive.halted = drive.irq_was_until = drive.polled_at = 0
    drive.a = drive.x = drive.y = drive.s = drive.nz = drive.c = drive.v = drive.d = 0
    drive.i = 1
    drive.pc = drive.peek_pointer(RESET_VECTOR)
    refresh_drive(drive)


@exposed
def refresh_drive(drive: DriveBoard) -> None:
    """Work out again what is not saved, after the host has changed the state."""
    drive.meeting = drive.met_at - drive.met_at % MEETING_INTERVAL + MEETING_INTERVAL
    drive.flipped_at = -1
    drive.next_trial = 0
    drive.head.measure_track()
    drive.update_lines(drive.cycles)


@exposed
def run_drive_alone(drive: DriveBoard, cycles: int) -> None:
    """Give the drive so many cycles in none of the C64's time."""
    drive.met_cycle += cycles
    run_drive(drive, drive.met_cycle - FIRST_ACCESS)
    settle_drive(drive)


@exposed
def change_disk(drive: DriveBoard, by_hand: bool) -> None:
    """After the host has laid out other tracks. If it has changed the disk `by_hand`, the drive can tell."""
    drive.head.keep_angle()
    if by_hand:
        drive.head.changed_at = drive.cycles
    drive.update_lines(drive.cycles)
