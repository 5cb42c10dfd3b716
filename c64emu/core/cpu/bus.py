"""What a 6502 is plugged into: a memory map and two interrupt lines. Each computer derives its board from `Bus`.

An address has a *place* in `memory`, which depends on the banking. Most accesses go straight there. A place that is
marked in `traps` takes the `*_trapped` methods instead, which are told the cycle of the access: `cycles` is always the
CPU's count at the end of that cycle.

All that an instruction needs is in this one object, so that the compiled CPU reaches it through one pointer.
"""

from array import array
from dataclasses import dataclass

from c64emu.core.cpu.registers import Registers
from c64emu.core.native import byte_array, generic, inline, int_array, moment, unsaved
from c64emu.core.signals import NEVER, RAM_SIZE

FETCH_BUFFER_SIZE = 3


@generic
@dataclass
class Bus(Registers):
    """The CPU's registers rest here between its runs."""

    memory: bytearray = byte_array(RAM_SIZE + FETCH_BUFFER_SIZE, saved=False)
    traps: bytearray = byte_array(RAM_SIZE, saved=False)
    read_offset: "array[int]" = int_array(16, saved=False)  # from an address to its place, for each 4 KiB
    write_offset: "array[int]" = int_array(16, saved=False)
    fetch_buffer: int = unsaved(RAM_SIZE)  # the place where an instruction is put together after a trapped fetch

    limit: int = unsaved(0)  # the CPU starts no instruction from this count on; 0 ends its run at once
    quiet_until: int = unsaved(NEVER)  # after this count, every store is trapped
    resumed_at: int = unsaved(0)  # the count at which the run began; no breakpoint stops its first instruction
    skips_waits: bool = unsaved(False)  # and counted delays
    halted: int = 0  # the event that stopped the CPU until a reset

    # The interrupt lines, in the machine's time. `interrupts.py` works on these.
    irq_at: int = moment(NEVER)  # since when IRQ is low
    irq_was_at: int = moment(NEVER)  # the last time before that: it was low from then,
    irq_was_until: int = moment()  # and high again from then
    nmi_at: int = moment(NEVER)  # when NMI fell, until the CPU has answered
    polled_at: int = moment(-1)  # the cycle in which the last instruction looked at the lines
    flipped_late: bool = False  # it changed I after that look
    flipped_at: int = unsaved(-1)  # the count when CLI, SEI or PLP last changed I
    flipped_by_pull: bool = unsaved(False)  # it was PLP, which must wait for its last read

    @inline
    def read_place(self, address: int) -> int:
        return address + self.read_offset[address >> 12]

    @inline
    def write_place(self, address: int) -> int:
        return address + self.write_offset[address >> 12]

    @inline
    def peek(self, address: int) -> int:
        return self.memory[self.read_place(address)]

    @inline
    def poke(self, address: int, value: int) -> None:
        self.memory[self.write_place(address)] = value

    @inline
    def peek_pointer(self, address: int) -> int:
        """As the CPU reads one: the high byte comes from the same page."""
        return self.peek(address) | self.peek(address & 0xFF00 | (address + 1) & 0xFF) << 8

    # What a board overrides. `source` is the address of the instruction.

    @inline
    def peek_zero_page(self, address: int) -> int:
        """Half of a pointer."""
        return self.memory[address]

    @inline
    def code_place(self, address: int) -> int:
        """Where an instruction is whose `read_place` has TRAP_FETCH."""
        return self.read_place(address)

    def read_trapped(self, address: int, cycles: int, source: int) -> int:
        return self.peek(address)

    def load_trapped(self, address: int, cycles: int, source: int) -> int:
        """A trapped read whose value the instruction works on: no fetch, and no read that it drops."""
        return self.read_trapped(address, cycles, source)

    @inline
    def minds_untrapped(self) -> bool:
        """Whether the interpreter must call the next two, for the accesses that pass the traps by."""
        return False

    def note_stack(self, first: int, count: int, kind: int, source: int) -> None:
        """Bytes from `first` up are about to be pulled or pushed, as TRAP_READ or TRAP_WRITE tells."""

    def note_pointer(self, address: int, source: int) -> None:
        """The pointer at this address is about to be read."""

    def write_trapped(self, address: int, value: int, cycles: int, writes: int, source: int) -> None:
        """`writes` has a bit for this cycle and each before it, from the lowest, that is set if the CPU wrote."""
        self.poke(address, value)

    def was_held(self, cycles: int, source: int) -> bool:
        """Whether the CPU had to wait for the read in that cycle."""
        return False

    def lines_at(self, cycles: int) -> int:
        """Bring the interrupt lines up to a count, at which an interrupt has made its pushes. Gives the time."""
        return cycles

    @inline
    def route_jump(self, r: Registers, pointer: int, target: int) -> int:
        """Where a JMP or a JSR really goes. It goes through `pointer`, unless that is negative."""
        return target

    @inline
    def route_return(self, target: int, mark: int) -> int:
        """The same for an RTS or an RTI, as MARK_NO_RTS or MARK_NO_RTI tells."""
        return target

    @inline
    def after_unmask(self) -> None:
        """I has been cleared."""

    @inline
    def is_translated(self, r: Registers) -> bool:
        """Whether native code can take over from the interpreter at `r.pc`."""
        return False

    def halt(self, event: int) -> None:
        self.halted = event
        self.limit = 0
