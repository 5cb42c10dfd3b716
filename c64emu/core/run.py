"""Runs the machine. The CPU goes on to the nearest deadline, and a chip catches up when it is touched or that comes.

The host finds the whole core in this module.
"""

from c64emu.core.board import Board as Board
from c64emu.core.cpu.control import RESET_VECTOR
from c64emu.core.cpu.instructions import INSTRUCTIONS
from c64emu.core.cpu.interpreter import interpret, load_registers, store_registers
from c64emu.core.cpu.interrupts import NOP, POLL_DELAY, enter_interrupt, interrupt_is_due, may_interrupt, note_poll
from c64emu.core.cpu.registers import Registers, set_status, status
from c64emu.core.drive.cable import change_disk as change_disk
from c64emu.core.drive.cable import meet_drive as meet_drive
from c64emu.core.drive.cable import refresh_drive as refresh_drive
from c64emu.core.drive.cable import reset_drive as reset_drive
from c64emu.core.drive.cable import run_drive_alone as run_drive_alone
from c64emu.core.drive.cable import settle_drive
from c64emu.core.expansion.transfer import run_transfer as run_transfer
from c64emu.core.native import exposed, inline, without_gil
from c64emu.core.signals import ALWAYS_STOP, BREAKPOINT, MOST_TRACES, NEVER, TRAP_BREAK
from c64emu.core.translated import chrget_is_ours, has_block, run_blocks, translated_roms
from c64emu.core.vic.stalls import stall_left
from c64emu.core.waiting import may_be_waiting, skip_wait

WRITE_CYCLES = tuple(instruction.writes for instruction in INSTRUCTIONS)
# Blocks call each other in tail position. Where a compiler does not make those calls jumps, this bounds the stack.
LONGEST_STRETCH = 20_000
SHORT_STRETCH = 32  # cycles, in which few blocks would fit
# The interpreter comes back this often, in case it has entered a loop that waits. Each return is dear, as the host
# processor then mispredicts the next instructions.
WAIT_CHECK_CYCLES = 2000


@exposed
def reset(bus: Board) -> None:
    """Pull the reset line. RAM stays. It is let go as the next frame begins, so every start runs alike."""
    frame = bus.vic.line_cycles * bus.vic.lines
    now = (bus.cycles + bus.clock.stolen + frame - 1) // frame * frame
    bus.clock.stolen = now - bus.cycles
    bus.catch_up(now)
    bus.port.write(0, 0, now)
    bus.port.write(1, 0, now)
    bus.expansion.reset(now)
    replug(bus)
    bus.vic.reset(bus.memory, now)
    bus.sid.reset(now)
    bus.cia1.reset(now)
    bus.cia2.reset(now)
    bus.serial.reset()
    bus.update_cia2_pins(now)
    bus.update_lines(now)
    bus.clock.stall_at = bus.vic.next_stall(now)
    bus.nmi_at = bus.irq_was_at = NEVER
    bus.in_handler = bus.in_programs_handler = False
    bus.halted = 0
    bus.flipped_late = False
    bus.i = 1
    bus.s = 0xFD
    bus.pc = bus.peek_pointer(RESET_VECTOR)


@exposed
def replug(bus: Board) -> None:
    """After the host has changed the cartridge, the REU or the Datasette."""
    now = bus.cycles + bus.clock.stolen
    bus.expansion.cartridge.forget_windows()
    bus.expansion.datasette.switch_motor(bus.port.pins(), now)
    bus.update_expansion(now)
    bus.bank()


@exposed
def press_restore(bus: Board) -> None:
    """RESTORE gives a pulse on the NMI line, which CIA 2 may be holding low already."""
    if not bus.nmi_is_low:
        bus.nmi_at = min(bus.nmi_at, bus.cycles + bus.clock.stolen)


@exposed
def use_short_cuts(bus: Board, roms_crc: int) -> None:
    """Skip waiting loops and, if these are the ROMs that were translated, run that code."""
    bus.skips_waits = True
    bus.translation = roms_crc == translated_roms()


@exposed
def refresh(bus: Board) -> None:
    """Work out again what is not saved, after the host has changed the state."""
    now = bus.cycles + bus.clock.stolen
    bus.bank()
    bus.vic.refresh(bus.memory, now)
    bus.keyboard.refresh()
    bus.update_light_pen(now)
    bus.update_lines(now)
    bus.chrget_written = True
    bus.clock.stall_at = max(bus.clock.stall_at, now)
    bus.clock.held_cycle = bus.flipped_at = -1


@exposed
def settle(bus: Board) -> None:
    """Bring every chip up to now, so that the state does not depend on when each was last touched."""
    now = bus.cycles + bus.clock.stolen
    bus.cia1.catch_up(now)
    bus.cia2.catch_up(now)
    bus.sid.settle(now)
    if bus.drive.awake:
        settle_drive(bus.drive)
    bus.vic.settle(bus.memory, now)
    if not bus.vic.steady:  # the forecast may have been too early, by more the longer ago it was made
        bus.clock.stall_at = now if stall_left(bus.vic.beam, bus.vic.line_cycles) else bus.vic.next_stall(now + 1)


@exposed
def run_vic(bus: Board, now: int) -> None:
    """Bring the picture up to a time. Beyond the present, that leaves the CPU behind for good."""
    bus.vic.catch_up(bus.memory, now)


@exposed
def set_drawing(bus: Board, drawing: bool, now: int) -> None:
    bus.vic.set_drawing(bus.memory, drawing, now)


@exposed
def get_flags(bus: Board) -> int:
    r = Registers()
    load_registers(r, bus)
    return status(r)


@exposed
def set_flags(bus: Board, p: int) -> None:
    r = Registers()
    load_registers(r, bus)
    set_status(r, p)
    if r.i != bus.i:
        bus.flipped_late = False
    store_registers(r, bus)


@inline
def translated_limit(bus: Board, end: int) -> int:
    """Translated code stops short of the last instruction before `end`, which is the interpreter's."""
    if bus.chrget_written:
        bus.chrget_written = False
        bus.chrget_intact = chrget_is_ours(bus)
        all_off: bool = bus.probe.logging or not bus.chrget_intact  # the log may have traps in the program's text
        for trace in range(MOST_TRACES):
            bus.trace_ends[trace] = -NEVER * (all_off | bus.blocks_off[trace])
    bus.across_stalls = bus.vic.steady and not bus.in_programs_handler
    if bus.across_stalls:
        return bus.clock.count_across_stalls(bus.vic, end) - 1
    return bus.clock.count_before_stall(end) - 1


@inline
def plan_interpreter(bus: Board, end: int) -> None:
    bus.quiet_until = -1 if bus.vic.watching else bus.clock.stall_at - bus.clock.stolen
    bus.hand_over_until = end - bus.clock.stolen - SHORT_STRETCH if bus.translating and not bus.vic.watching else 0


@inline
def run_cpu(bus: Board, until: int) -> None:
    """At least one instruction, and at most up to the next deadline, interrupt or stall.

    Translated code and the interpreter take turns. Whatever would change the limit of either sets `bus.limit` to 0.
    """
    bus.resumed_at = bus.cycles
    bus.across_stalls = False
    end = bus.cycles + bus.clock.stolen + 1 if may_interrupt(bus) else min(until, bus.due + POLL_DELAY)
    plan_interpreter(bus, end)
    blocks_limit = -1
    while True:
        if bus.cycles < bus.hand_over_until and has_block(bus.pc) and not bus.d:
            if blocks_limit < 0:
                blocks_limit = translated_limit(bus, end)
            bus.limit = min(blocks_limit, bus.cycles + LONGEST_STRETCH)
            run_blocks(bus)
            bus.opcode = NOP
            bus.time_after(bus.cycles, 0, bus.source)
            if bus.limit <= 0:
                return
            plan_interpreter(bus, end)
        elif bus.skips_waits and may_be_waiting(bus) and skip_wait(bus, end):
            return
        bus.limit = min(bus.clock.count_before_stall(end), bus.cycles + WAIT_CHECK_CYCLES)
        interpret(bus)
        if bus.cycles >= bus.limit or bus.traps[bus.pc] & TRAP_BREAK:
            return


@inline
def finish_instruction(bus: Board) -> int:
    """Settle the last instruction's stalls, and note when it looked at the interrupt lines. Gives the time."""
    now = bus.time_after(bus.cycles, WRITE_CYCLES[bus.opcode], bus.source)
    if bus.expansion.reu.starts_at != NEVER:
        note_poll(bus, now, bus.clock.held_for, bus.cycles - bus.clock.held_cycle)
        run_transfer(bus)
        return bus.cycles + bus.clock.stolen
    bus.catch_up(now)
    note_poll(bus, now, bus.clock.held_for, bus.cycles - bus.clock.held_cycle)
    return now


@without_gil
def run(bus: Board, until: int, stop_on: int) -> int:
    """Run to the first instruction at or after a time, or to one of these events. Gives all events that happened."""
    bus.probe.events = bus.halted
    bus.watchpoints.hit_count = 0
    bus.probe.stop_on = stop_on | ALWAYS_STOP
    refresh(bus)
    now = bus.cycles + bus.clock.stolen
    bus.catch_up(now)
    while True:
        if bus.probe.events & bus.probe.stop_on or now >= until:
            return bus.probe.events
        if interrupt_is_due(bus):
            bus.before_interrupt()
            enter_interrupt(bus)
        else:
            run_cpu(bus, until)
        now = finish_instruction(bus)
        if bus.traps[bus.pc] & TRAP_BREAK and not interrupt_is_due(bus):  # else it stops when the handler is back
            bus.signal(BREAKPOINT)
