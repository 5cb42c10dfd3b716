"""Translates our own ROMs into straight-line code, which takes the place of `c64emu.core.translated`.

Each block is a function that runs from one address, through branches and small subroutines, and ends by calling the
next block in tail position, which the C compiler makes a jump. The busiest registers are its arguments. Its
instructions are calls to the interpreter's own operations, which the compiler inlines and strips of unread flags.

A block is invisible because it does nothing doubtful. Before a deadline that it might cross, an access that might
reach a chip, decimal mode, a changed vector or a changed CHRGET, it stores the registers and leaves the instruction
to the interpreter, which hands back at the next jump. So does a block that the host has switched off, because it would
pass a breakpoint or a watchpoint by.
"""

import json
import re
import zlib

from builder.declare import c_name
from builder.link import Linked
from builder.translate.block import OFTEN, Block
from builder.translate.code import Code
from builder.translate.text import ARGUMENTS, name_of
from c64emu.core.cpu.control import IRQ_VECTOR
from c64emu.core.signals import MOST_BLOCKS, RAM_SIZE
from c64emu.core.statements import STATEMENT_VECTOR

PARAMETERS = ", ".join(f"long long {name}" for name in ARGUMENTS)
FRAME = """
ctypedef void (*BlockFunction)(Board bus, {parameters}) noexcept nogil
cdef BlockFunction[{size}] BLOCKS

cpdef long long translated_roms() noexcept nogil:
    return {crc}LL

BLOCK_CONTENTS = {contents!r}

cdef inline bint has_block(long long address) noexcept nogil:
    return BLOCKS[address] != leave

cdef void run_blocks(Board bus) noexcept nogil:
    BLOCKS[bus.pc](bus, {from_bus})

cdef bint chrget_is_ours(Board bus) noexcept nogil:
    return {chrget}

cdef void leave(Board bus, {parameters}) noexcept nogil:
    {from_bus} = {arguments}

cdef inline void enter(Registers* r, Board bus, {parameters}) noexcept nogil:
    load_registers(r, bus)
    {in_registers} = {arguments}
    r.d = 0

cdef void list_blocks() noexcept nogil:
    cdef long long address
    for address in range({size}):
        BLOCKS[address] = leave
{table}

list_blocks()
"""


def translate(linked: Linked) -> str:
    """Cython source for the blocks, and for the functions by which the core reaches them."""
    code = Code(linked)
    blocks: dict[int, Block] = {}
    wanted = [code.bus.peek_pointer(vector) for vector in (STATEMENT_VECTOR, IRQ_VECTOR)]
    while wanted:
        if (address := wanted.pop()) not in blocks and address in code.steps:
            blocks[address] = Block(code, address, len(blocks), is_busy=code.runs[address] >= OFTEN)
            wanted += sorted(blocks[address].busy_exits)
    wanted = sorted(code.roots.union(*(block.successors for block in blocks.values())))
    while wanted:
        if (address := wanted.pop()) not in blocks:
            blocks[address] = Block(code, address, len(blocks), is_busy=False)
            wanted += sorted(blocks[address].successors)
    if len(blocks) > MOST_BLOCKS:
        raise ValueError(f"the ROMs make {len(blocks)} blocks; raise MOST_BLOCKS")
    frame = FRAME.format(
        contents=zlib.compress(json.dumps([sorted(block.instructions) for block in blocks.values()]).encode()),
        size=RAM_SIZE,
        crc=code.crc,
        parameters=PARAMETERS,
        arguments=", ".join(ARGUMENTS),
        from_bus=", ".join(f"bus.{name}" for name in ARGUMENTS),
        in_registers=", ".join(f"r.{name}" for name in ARGUMENTS),
        chrget=" and ".join(f"bus.memory[{address}] == {value}" for address, value in code.chrget.items()),
        table="\n".join(f"    BLOCKS[{address}] = {name_of(address)}" for address in sorted(blocks)),
    )
    lines = [frame]
    for address, block in sorted(blocks.items()):
        lines.append(f"cdef void {name_of(address)}(Board bus, {PARAMETERS}) noexcept nogil:")
        lines += [f"    {line}" for line in ("cdef Registers held", "cdef Registers* r = &held", "cdef long long at")]
        lines += [f"    {line}" for line in block.lines]
    return re.sub(r"\bbus\.(memory|traps|blocks_off)\b", lambda array: f"bus.{c_name(array[1])}", "\n".join(lines))
