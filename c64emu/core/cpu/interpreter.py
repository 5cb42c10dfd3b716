"""The 6502 as an interpreter.

An instruction runs in one step, and each access that is trapped is told its own cycle, counted back from the
instruction's last. Of the dummy accesses, those that a chip can see are made: the read after a one-byte opcode, the
read before an index has carried, and the first write of a read-modify-write.

Left out: that early read when only it, and not the true address, reaches a chip; and the reads that a taken branch and
an RTS drop.
"""

from c64emu.core.cpu.addressing import indirect_x
from c64emu.core.cpu.arithmetic import bne
from c64emu.core.cpu.bus import Bus
from c64emu.core.cpu.control import branch
from c64emu.core.cpu.delays import skip_delay
from c64emu.core.cpu.instructions import INSTRUCTIONS, Access
from c64emu.core.cpu.registers import Registers
from c64emu.core.native import inline, per_opcode, unlikely
from c64emu.core.signals import (
    TRAP_BREAK,
    TRAP_CHIP,
    TRAP_FETCH,
    TRAP_FLOATING,
    TRAP_READ,
    TRAP_WRITE,
)

LAST_FETCH_CYCLE = tuple(instruction.last_fetch for instruction in INSTRUCTIONS)


@inline
def load_registers(r: Registers, bus: Bus) -> None:
    r.pc, r.a, r.x, r.y, r.s, r.cycles = bus.pc, bus.a, bus.x, bus.y, bus.s, bus.cycles
    r.nz, r.c, r.v, r.d, r.i = bus.nz, bus.c, bus.v, bus.d, bus.i
    r.source, r.opcode, r.crossed = bus.source, bus.opcode, bus.crossed


@inline
def store_registers(r: Registers, bus: Bus) -> None:
    bus.pc, bus.a, bus.x, bus.y, bus.s, bus.cycles = r.pc, r.a, r.x, r.y, r.s, r.cycles
    bus.nz, bus.c, bus.v, bus.d, bus.i = r.nz, r.c, r.v, r.d, r.i
    bus.source, bus.opcode, bus.crossed = r.source, r.opcode, r.crossed


@inline
def read_too_early(r: Registers, bus: Bus, address: int, cycles: int) -> None:
    early = (address - (r.crossed << 8)) & 0xFFFF
    if bus.traps[bus.read_place(early)] & TRAP_CHIP:
        bus.read_trapped(early, cycles, r.source)


@inline
def load(r: Registers, bus: Bus, address: int, indexed: bool, zero_page: bool) -> int:
    if indexed:
        r.cycles += r.crossed
    place = address if zero_page else bus.read_place(address)
    if unlikely(bus.traps[place] & (TRAP_READ | TRAP_FLOATING)):
        if indexed and r.crossed:
            read_too_early(r, bus, address, r.cycles - 1)
        return bus.load_trapped(address, r.cycles, r.source)
    return bus.memory[place]


@inline
def store(r: Registers, bus: Bus, address: int, value: int, indexed: bool, zero_page: bool, writes: int) -> None:
    place = address if zero_page else bus.write_place(address)
    if unlikely(bus.traps[place] & TRAP_WRITE) or unlikely(r.cycles > bus.quiet_until):
        if indexed:
            read_too_early(r, bus, address, r.cycles - 1)
        bus.write_trapped(address, value, r.cycles, writes, r.source)
    else:
        bus.memory[place] = value


@inline
def begin_modify(r: Registers, bus: Bus, address: int, indexed: bool, zero_page: bool) -> int:
    """Read a value, and write it back unchanged."""
    place = address if zero_page else bus.read_place(address)
    if unlikely(bus.traps[place] & (TRAP_READ | TRAP_FLOATING)):
        if indexed:
            read_too_early(r, bus, address, r.cycles - 3)
        value = bus.load_trapped(address, r.cycles - 2, r.source)
        if bus.traps[place] & TRAP_READ:
            bus.write_trapped(address, value, r.cycles - 1, 1, r.source)
        return value
    return bus.memory[place]


@inline
def store_unstable(r: Registers, bus: Bus, address: int, value: int) -> None:
    """The value is ANDed with the base's page + 1, unless the CPU was held just before. A carry spoils the address."""
    read_too_early(r, bus, address, r.cycles - 1)
    masked = value & (address >> 8) - r.crossed + 1
    stored = value if bus.was_held(r.cycles - 1, r.source) else masked
    store(r, bus, masked << 8 | address & 0xFF if r.crossed else address, stored, False, False, 1)


@inline
@per_opcode
def execute(r: Registers, bus: Bus, opcode: int, place: int) -> bool:
    """Run the instruction at `r.pc`, whose bytes are at `place`. True if it has jumped to code that was translated."""
    instruction = INSTRUCTIONS[opcode]
    operand = 0
    if instruction.size > 1:
        operand = bus.memory[place + 1]
    if instruction.size > 2:
        operand |= bus.memory[place + 2] << 8
    r.pc = (r.pc + instruction.size) & 0xFFFF
    r.cycles += instruction.cycles
    if instruction.passes_traps and unlikely(bus.minds_untrapped()):
        if instruction.pushes:
            bus.note_stack(r.s + 1 - instruction.pushes, instruction.pushes, TRAP_WRITE, r.source)
        elif instruction.pulls:
            bus.note_stack(r.s + 1, instruction.pulls, TRAP_READ, r.source)
        elif instruction.address is indirect_x:
            bus.note_pointer((operand + r.x) & 0xFF, r.source)
        else:
            bus.note_pointer(operand, r.source)
    address = instruction.address(r, bus, operand)

    if instruction.access is Access.REGISTERS:
        instruction.operation(r)
    elif instruction.access is Access.ACCUMULATOR:
        r.a = instruction.operation(r, r.a)
    elif instruction.access is Access.IMMEDIATE:
        instruction.operation(r, operand)
    elif instruction.access is Access.READ:
        instruction.operation(r, load(r, bus, address, instruction.indexed, instruction.zero_page))
    elif instruction.access is Access.WRITE:
        value = instruction.operation(r)
        store(r, bus, address, value, instruction.indexed, instruction.zero_page, instruction.writes)
    elif instruction.access is Access.WRITE_UNSTABLE:
        store_unstable(r, bus, address, instruction.operation(r))
    elif instruction.access is Access.MODIFY:
        value = instruction.operation(r, begin_modify(r, bus, address, instruction.indexed, instruction.zero_page))
        store(r, bus, address, value, False, instruction.zero_page, instruction.writes)
    elif instruction.access is Access.CONTROL:
        instruction.operation(r, bus)
        if instruction.return_mark:
            r.pc = bus.route_return(r.pc, instruction.return_mark)
    elif instruction.access is Access.BRANCH:
        r.crossed = 0
        if not instruction.operation(r):
            return False
        branch(r, address)
        if instruction.operation is bne:
            skip_delay(r, bus, operand)
    elif instruction.access is Access.JUMP:
        instruction.operation(r, bus, bus.route_jump(r, -1, address))
        if instruction.writes:  # JSR reads its last byte after the pushes, which may have changed it
            r.pc ^= (bus.memory[place + 2] ^ operand >> 8) << 8
    elif instruction.access is Access.JUMP_INDIRECT:
        instruction.operation(r, bus, bus.route_jump(r, operand, address))

    return instruction.jumps and unlikely(bus.is_translated(r))


def fetch_trapped(bus: Bus, pc: int, cycles: int) -> None:
    """Read an instruction into the fetch buffer, a byte at a time."""
    opcode = bus.read_trapped(pc, cycles + 1, pc)
    bus.memory[bus.fetch_buffer] = opcode
    bus.memory[bus.fetch_buffer + 1] = bus.read_trapped((pc + 1) & 0xFFFF, cycles + 2, pc)
    if LAST_FETCH_CYCLE[opcode] > 2:
        bus.memory[bus.fetch_buffer + 2] = bus.read_trapped((pc + 2) & 0xFFFF, cycles + LAST_FETCH_CYCLE[opcode], pc)


def interpret(bus: Bus) -> None:
    """Run until `bus.limit` or a breakpoint, or until translated code can take over."""
    r = Registers()
    load_registers(r, bus)
    while r.cycles < bus.limit:
        place = bus.read_place(r.pc)
        if unlikely(bus.traps[place] & (TRAP_FETCH | TRAP_BREAK)):
            if bus.traps[r.pc] & TRAP_BREAK and r.cycles != bus.resumed_at:
                break
            place = bus.code_place(r.pc)
            if bus.traps[place] & TRAP_FETCH:
                fetch_trapped(bus, r.pc, r.cycles)
                place = bus.fetch_buffer
        r.source = r.pc
        r.opcode = bus.memory[place]
        if execute(r, bus, r.opcode, place):
            break
    store_registers(r, bus)
