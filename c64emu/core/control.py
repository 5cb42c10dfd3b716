"""The 6510's operations on the stack and on the flow of control. `r.pc` is already past the instruction."""

from c64emu.core.arithmetic import lda
from c64emu.core.bus import Bus
from c64emu.core.native import inline
from c64emu.core.registers import Registers, set_status, status
from c64emu.core.signals import JAMMED, STACK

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
    push(r, bus, value >> 8 & 0xFF)
    push(r, bus, value & 0xFF)


@inline
def pull_word(r: Registers, bus: Bus) -> int:
    low = pull(r, bus)
    return low | pull(r, bus) << 8


@inline
def interrupt(r: Registers, bus: Bus, vector: int, flags: int) -> None:
    push_word(r, bus, r.pc)
    push(r, bus, status(r) | flags)
    r.i = 1
    r.pc = bus.peek_pointer(vector)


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
    if masked and not r.i:
        bus.unmask(r.cycles)


@inline
def cli(r: Registers, bus: Bus) -> None:
    if r.i:
        bus.unmask(r.cycles)
    r.i = 0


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
    bus.in_handler = bus.in_handler and r.i != 0
    if bus.irq:
        bus.limit = 0


@inline
def brk(r: Registers, bus: Bus) -> None:
    r.pc = (r.pc + 1) & 0xFFFF
    interrupt(r, bus, IRQ_VECTOR, BREAK_FLAG)


@inline
def jam(r: Registers, bus: Bus) -> None:
    r.pc = (r.pc - 1) & 0xFFFF
    bus.halt(JAMMED)


@inline
def branch(r: Registers, target: int) -> None:
    """Take a branch, which costs a cycle, and another if it leaves the page."""
    r.cycles += 1 + ((r.pc ^ target) >> 8 != 0)
    r.pc = target
