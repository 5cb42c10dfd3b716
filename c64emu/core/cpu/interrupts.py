"""When the CPU takes an interrupt. It looks at the two lines in the last cycle but one of each instruction."""

from c64emu.core.cpu.bus import Bus
from c64emu.core.cpu.control import interrupt
from c64emu.core.cpu.instructions import INSTRUCTIONS, Access
from c64emu.core.cpu.interpreter import load_registers
from c64emu.core.cpu.registers import Registers
from c64emu.core.native import inline
from c64emu.core.signals import NEVER, TRAP_FETCH, TRAP_WRITE

BRK = 0x00
NOP = 0xEA
POLL_DELAY = 2  # cycles from the look at the lines to the end of the instruction
INTERRUPT_CYCLES = INSTRUCTIONS[BRK].cycles
INTERRUPT_BYTES = INSTRUCTIONS[BRK].pushes
IS_BRANCH = tuple(instruction.access is Access.BRANCH for instruction in INSTRUCTIONS)


@inline
def drive_irq(bus: Bus, low_from: int, now: int) -> None:
    """As of an access in cycle `now`, the chips hold IRQ low from this time, or NEVER."""
    if low_from > bus.irq_at and bus.irq_at <= now:
        bus.irq_was_at = bus.irq_at
        bus.irq_was_until = now + 1
    bus.irq_at = low_from


@inline
def note_poll(bus: Bus, now: int, held_for: int, since_held: int) -> None:
    """After an instruction: work out when it looked at the lines.

    The CPU was last held for so many cycles, and has had `since_held` since that read. One that is held in an
    instruction's last cycle goes on looking, by when a CLI or an SEI has done its work.
    """
    bus.polled_at = now - POLL_DELAY
    bus.flipped_late = bus.flipped_at == bus.cycles
    if bus.opcode == BRK:
        bus.polled_at = -1
    elif IS_BRANCH[bus.opcode] and bus.crossed < 0:  # a branch within its page does not look again once taken
        bus.polled_at -= 1 if since_held else 1 + held_for
    elif since_held == 0 and bus.flipped_late and not bus.flipped_by_pull:
        bus.flipped_late = bus.i != 0 and bus.irq_at <= bus.polled_at - held_for


@inline
def may_interrupt(bus: Bus) -> bool:
    """Whether an interrupt is about to come, so that the CPU must go one instruction at a time."""
    return bus.nmi_at != NEVER or (bus.irq_at != NEVER and not bus.i)


@inline
def interrupt_is_due(bus: Bus) -> bool:
    if bus.nmi_at <= bus.polled_at:
        return True
    is_low: bool = bus.irq_at <= bus.polled_at or bus.irq_was_at <= bus.polled_at < bus.irq_was_until
    return is_low and bus.i == bus.flipped_late


def enter_interrupt(bus: Bus) -> None:
    """To the chip this is a BRK, which reads the next opcode twice and drops it."""
    r = Registers()
    load_registers(r, bus)
    r.opcode = BRK
    r.source = r.pc
    if bus.traps[bus.read_place(r.pc)] & TRAP_FETCH:
        bus.read_trapped(r.pc, r.cycles + 1, r.pc)
        bus.read_trapped(r.pc, r.cycles + 2, r.pc)
    if bus.minds_untrapped():
        bus.note_stack(r.s + 1 - INTERRUPT_BYTES, INTERRUPT_BYTES, TRAP_WRITE, r.source)
    r.cycles += INTERRUPT_CYCLES
    interrupt(r, bus, 0)
    bus.pc, bus.s, bus.i, bus.cycles, bus.source, bus.opcode = r.pc, r.s, r.i, r.cycles, r.source, r.opcode
