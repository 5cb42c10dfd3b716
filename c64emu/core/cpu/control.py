"""The 6502's operations on the stack and on the flow of control. `r.pc` is already past the instruction."""

from c64emu.core.cpu.arithmetic import lda
from c64emu.core.cpu.bus import Bus
from c64emu.core.cpu.registers import Registers, set_status, status
from c64emu.core.native import inline, load_word, store_word, unlikely
from c64emu.core.signals import JAMMED, NEVER, STACK

NMI_VECTOR = 0xFFFA
RESET_VECTOR = 0xFFFC
IRQ_VECTOR = 0xFFFE
BREAK_FLAG = 0x10


@inline
def push(r: Registers, bus: Bus, value: int) -> None:
    bus.memory[STACK + r.s] = value
    r.s = (r.s - 1) & 0xFF


@inline
def pull(r: Registers, bus: Bus) -> int:
    r.s = (r.s + 1) & 0xFF
    return bus.memory[STACK + r.s]


@inline
def push_word(r: Registers, bus: Bus, value: int) -> None:
    if unlikely(r.s == 0):
        push(r, bus, value >> 8 & 0xFF)
        push(r, bus, value & 0xFF)
    else:
        store_word(bus.memory, STACK + r.s - 1, value)
        r.s = (r.s - 2) & 0xFF


@inline
def pull_word(r: Registers, bus: Bus) -> int:
    if unlikely(r.s >= 0xFE):
        low = pull(r, bus)
        return low | pull(r, bus) << 8
    r.s += 2
    return load_word(bus.memory, STACK + r.s - 1)


@inline
def interrupt(r: Registers, bus: Bus, flags: int) -> None:
    """The end of a BRK or of an interrupt. An NMI that comes before the last push takes either over."""
    push_word(r, bus, r.pc)
    push(r, bus, status(r) | flags)
    r.i = 1
    if bus.lines_at(r.cycles - 2) - 2 >= bus.nmi_at:
        bus.nmi_at = NEVER
        r.pc = bus.peek_pointer(NMI_VECTOR)
    else:
        r.pc = bus.peek_pointer(IRQ_VECTOR)


@inline
def check_unmasked(r: Registers, bus: Bus) -> None:
    if not r.i:
        bus.after_unmask()
        if bus.irq_at != NEVER:
            bus.limit = 0


@inline
def flip_mask(r: Registers, bus: Bus, by_pull: bool) -> None:
    """I has changed in the instruction's last cycle, which the interrupt logic sees one instruction late."""
    bus.flipped_at = r.cycles
    bus.flipped_by_pull = by_pull
    check_unmasked(r, bus)


@inline
def pha(r: Registers, bus: Bus) -> None:
    push(r, bus, r.a)


@inline
def pla(r: Registers, bus: Bus) -> None:
    lda(r, pull(r, bus))


@inline
def php(r: Registers, bus: Bus) -> None:
    push(r, bus, status(r) | BREAK_FLAG)


@inline
def plp(r: Registers, bus: Bus) -> None:
    masked = r.i
    set_status(r, pull(r, bus))
    if r.i != masked:
        flip_mask(r, bus, True)


@inline
def cli(r: Registers, bus: Bus) -> None:
    if r.i:
        r.i = 0
        flip_mask(r, bus, False)


@inline
def sei(r: Registers, bus: Bus) -> None:
    if not r.i:
        r.i = 1
        flip_mask(r, bus, False)


@inline
def jmp(r: Registers, bus: Bus, target: int) -> None:
    r.pc = target


@inline
def jsr(r: Registers, bus: Bus, target: int) -> None:
    push_word(r, bus, r.pc - 1)
    r.pc = target


@inline
def rts(r: Registers, bus: Bus) -> None:
    r.pc = (pull_word(r, bus) + 1) & 0xFFFF


@inline
def rti(r: Registers, bus: Bus) -> None:
    set_status(r, pull(r, bus))
    r.pc = pull_word(r, bus)
    check_unmasked(r, bus)


@inline
def brk(r: Registers, bus: Bus) -> None:
    r.pc = (r.pc + 1) & 0xFFFF
    interrupt(r, bus, BREAK_FLAG)
    bus.limit = 0


@inline
def jam(r: Registers, bus: Bus) -> None:
    r.pc = (r.pc - 1) & 0xFFFF
    bus.halt(JAMMED)


@inline
def branch(r: Registers, target: int) -> None:
    """Take a branch, which costs a cycle, and another if it leaves the page."""
    leaves_page = int((r.pc ^ target) >> 8 != 0)
    r.cycles += 1 + leaves_page
    r.crossed = 2 * leaves_page - 1
    r.pc = target
