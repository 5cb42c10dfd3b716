"""Skips the turns of a loop in which machine code only waits: for an interrupt, a cell of memory, a key or the raster.

Such a loop is a jump or a branch back over at most two instructions, which test a value and store nothing. No turn
depends on the one before, so all but the last few can be counted instead of run, for as long as the test must hold.
"""

from c64emu.core.board import CIA1_AT, Board
from c64emu.core.cpu.addressing import relative
from c64emu.core.cpu.arithmetic import and_, bit, cmp, cpx, cpy, lda, ldx, ldy
from c64emu.core.cpu.control import branch
from c64emu.core.cpu.instructions import INSTRUCTIONS
from c64emu.core.cpu.interpreter import interpret, load_registers
from c64emu.core.cpu.interrupts import IS_BRANCH
from c64emu.core.cpu.registers import Registers, status
from c64emu.core.native import inline
from c64emu.core.signals import IO_AT, TRAP_BREAK, TRAP_CHANGING, TRAP_FETCH
from c64emu.core.vic.bus_values import shows_unfetched
from c64emu.core.vic.registers import CONTROL_1, IMBC, IMMC, INTERRUPT_ENABLE, RASTER, SPRITE_Y

TEST_NUMBERS = {name: number for number, name in enumerate(("lda", "ldx", "ldy", "cmp", "cpx", "cpy", "bit", "and"), 1)}
LDA, LDX, LDY, CMP, CPX, CPY, BIT, AND = TEST_NUMBERS.values()
TEST_OF = tuple(TEST_NUMBERS.get(each.name, 0) if each.mode in ("#", "zp", "abs") else 0 for each in INSTRUCTIONS)
IS_IMMEDIATE = tuple(instruction.mode == "#" for instruction in INSTRUCTIONS)
SIZE_OF = tuple(instruction.size for instruction in INSTRUCTIONS)
CYCLES_OF = tuple(instruction.cycles for instruction in INSTRUCTIONS)
BRANCH_FLAGS = (0x80, 0x40, 0x01, 0x02)  # that a branch tests, by the top two bits of its opcode
JMP = 0x4C
MOST_TESTS = 2
LAST_TURNS = 2  # are run, wherever in the loop the CPU stood
LONGEST_HOLD = 2 * 65  # a turn cannot be held up for more than two raster lines

# What a test reads.
CONSTANT = 0
RASTER_LINE = 1
UNKNOWN = 2


@inline
def operand_place(bus: Board, address: int) -> int:
    """Where the instruction at an address finds its value."""
    place = bus.read_place(address)
    opcode = bus.memory[place]
    if IS_IMMEDIATE[opcode]:
        return place + 1
    return bus.read_place(bus.memory[place + 1] | (bus.memory[place + 2] << 8 if SIZE_OF[opcode] > 2 else 0))


@inline
def source_at(bus: Board, place: int) -> int:
    if not bus.traps[place] & TRAP_CHANGING:
        return CONSTANT
    if place >> 1 == CIA1_AT >> 1:
        return UNKNOWN if bus.cia1.shows_timers() else CONSTANT
    if place != IO_AT + RASTER and place != IO_AT + CONTROL_1:
        return UNKNOWN
    for sprite in range(8):
        if shows_unfetched(bus.vic.registers, sprite, bus.vic.registers[SPRITE_Y + 2 * sprite]):
            return UNKNOWN  # such a sprite shows what the CPU reads from the chip
    return RASTER_LINE


@inline
def apply_test(r: Registers, test: int, value: int) -> None:
    if test == LDA:
        lda(r, value)
    elif test == LDX:
        ldx(r, value)
    elif test == LDY:
        ldy(r, value)
    elif test == CMP:
        cmp(r, value)
    elif test == CPX:
        cpx(r, value)
    elif test == CPY:
        cpy(r, value)
    elif test == BIT:
        bit(r, value)
    else:
        and_(r, value)


def raster_wait_ends(bus: Board, head: int, last: int, end: int) -> int:
    """The start of the first line in which the loop from `head` to the branch at `last` would end, or else `end`."""
    r = Registers()
    load_registers(r, bus)
    closing = bus.peek(last)
    now = bus.cycles + bus.clock.stolen
    line_start = now - now % bus.vic.line_cycles
    while line_start < end:
        address = head
        while address != last:
            place = operand_place(bus, address)
            value = bus.memory[place]
            if place == IO_AT + RASTER or place == IO_AT + CONTROL_1:
                value = bus.vic.peek(bus.memory, place - IO_AT, line_start + 1)
            elif bus.traps[place] & TRAP_CHANGING:
                return now
            apply_test(r, TEST_OF[bus.peek(address)], value)
            address += SIZE_OF[bus.peek(address)]
        if closing != JMP and (status(r) & BRANCH_FLAGS[closing >> 6] != 0) != (closing & 0x20 != 0):
            return line_start
        line_start += bus.vic.line_cycles
    return end


@inline
def pass_turns(bus: Board, period: int, end: int) -> None:
    """The loop never writes, so each stall takes its full length."""
    if bus.vic.steady:
        turns = max(bus.clock.count_across_stalls(bus.vic, end) - bus.cycles, 0) // period
    else:
        while bus.clock.stall_at + LONGEST_HOLD + LAST_TURNS * period < end:
            bus.cycles += ((bus.clock.stall_at - bus.clock.stolen - bus.cycles) // period + 1) * period
            bus.time_after(bus.cycles, 0, bus.pc)
        turns = max(bus.clock.count_before_stall(end) - bus.cycles, 0) // period
    bus.cycles += max(turns - LAST_TURNS, 0) * period
    bus.time_after(bus.cycles, 0, bus.pc)


@inline
def may_be_waiting(bus: Board) -> bool:
    opcode = bus.peek(bus.pc)
    return TEST_OF[opcode] != 0 or IS_BRANCH[opcode] != 0 or opcode == JMP


def skip_wait(bus: Board, end: int) -> bool:
    """If the CPU is in a loop that waits, run one turn and skip towards `end`. False if it has run nothing."""
    r = Registers()
    last = bus.pc
    to_last = 0
    for _ in range(MOST_TESTS):
        if TEST_OF[bus.peek(last)] and last < 0xFFF0:
            to_last += CYCLES_OF[bus.peek(last)]
            last += SIZE_OF[bus.peek(last)]
    closing = bus.peek(last)
    if last >= 0xFFF0 or not (IS_BRANCH[closing] or closing == JMP):
        return False
    r.pc = last + SIZE_OF[closing]
    r.cycles = CYCLES_OF[closing]
    head = bus.peek(last + 1) | bus.peek(last + 2) << 8
    if closing != JMP:
        head = relative(r, bus, head & 0xFF)
        branch(r, head)
    to_head = to_last + r.cycles

    address = head
    period = r.cycles
    reads = CONSTANT
    first = TEST_OF[bus.peek(head)]
    for position in range(MOST_TESTS):
        test = TEST_OF[bus.peek(address)]
        if address >= last or not test or (test == AND and first != LDA) or (position and test <= LDY):
            break
        if bus.traps[bus.read_place(address)] & (TRAP_FETCH | TRAP_BREAK):
            return False
        reads = max(reads, source_at(bus, operand_place(bus, address)))
        period += CYCLES_OF[bus.peek(address)]
        address += SIZE_OF[bus.peek(address)]
    if address != last or reads == UNKNOWN or bus.traps[bus.read_place(last)] & (TRAP_FETCH | TRAP_BREAK):
        return False
    settled = bus.cycles + to_head + period
    if settled + LAST_TURNS * period >= bus.clock.count_before_stall(end):
        return False
    if bus.vic.registers[INTERRUPT_ENABLE] & (IMBC | IMMC):
        return False  # a stall may bring the time of a collision nearer

    bus.limit = settled - period
    interpret(bus)
    if bus.pc == head and bus.cycles == bus.limit:
        bus.limit = settled
        interpret(bus)
        if bus.pc == head and bus.cycles == settled == bus.limit:
            pass_turns(bus, period, raster_wait_ends(bus, head, last, end) if reads else end)
    return True
