"""Translates our own ROMs into straight-line code, which takes the place of `c64emu.core.translated`.

Each *block* is a function that runs from one address, through branches and small subroutines, and ends by calling the
next in tail position, which the C compiler makes a jump. Its arguments are S and the cycles, which count up
to zero at the limit. Its instructions are calls to the interpreter's own operations, which the compiler inlines and
strips of unread flags. Where a sample program comes often, there is a *trace* too, which is longer and quicker.

Translated code is invisible because it does nothing doubtful. Before a deadline that it might cross, an access that
might reach a chip, decimal mode, a changed vector or a changed CHRGET, it stores the registers and leaves the
instruction to the interpreter, which hands back at the next jump. So does code that the host has switched off,
because it would pass a breakpoint or a watchpoint by.
"""

import json
import re
import zlib

from builder.declare import c_name
from builder.link import Linked
from builder.translate import multiplication
from builder.translate.block import Block
from builder.translate.code import Code
from builder.translate.text import block_name, define_ways_out, do, trace_name
from builder.translate.trace import OFTEN, Trace
from c64emu.core.signals import MARK_NO_RTS, MOST_BLOCKS, MOST_TRACES, RAM_SIZE

PARAMETERS = "Board bus, long long s, long long cycles"
OPENING = (
    f"cdef long long at, page, tested, {multiplication.LOCALS}",
    "cdef Registers held",
    "cdef Registers* r = &held",
    "enter(r, bus, s, cycles)",
)
FRAME = """
ctypedef int (*BlockFunction)({parameters}) noexcept nogil
cdef BlockFunction[{size}] BLOCKS
cdef BlockFunction[{size}] RETURNS  # the same, for an RTS

cpdef long long translated_roms() noexcept nogil:
    return {crc}LL

BLOCK_CONTENTS = {contents!r}

cdef inline bint has_block(long long address) noexcept nogil:
    return BLOCKS[address] != leave

cdef void run_blocks(Board bus) noexcept nogil:
    bus.blocks_end = bus.limit
    BLOCKS[bus.pc](bus, bus.s, bus.cycles - bus.blocks_end)

cdef bint chrget_is_ours(Board bus) noexcept nogil:
    return {chrget}

cdef inline void enter(Registers* r, {parameters}) noexcept nogil:
    load_registers(r, bus)
    r.s, r.cycles, r.d = s, cycles, 0

cdef int leave({parameters}) noexcept nogil:
    bus.s, bus.cycles = s, cycles + bus.blocks_end

# After an RTS to where no call of ours returns, which the guard may have to see.
cdef int return_elsewhere({parameters}) noexcept nogil:
    cdef Registers held
    held.s = (s - 2) & 255
    rts(&held, bus)
    bus.pc = bus.route_return(held.pc, {mark})
    return (BLOCKS[bus.pc] if bus.limit else leave)(bus, s, cycles)

cdef extern from *:
    ctypedef int cold_int "__attribute__((cold, noinline)) int"

# The C compiler moves each way that leads to this out of the usual code, which then fits the host's caches better.
cdef cold_int go_rarely({parameters}, BlockFunction function) noexcept nogil:
    return function(bus, s, cycles)

cdef void list_blocks() noexcept nogil:
    cdef long long address
    for address in range({size}):
        BLOCKS[address] = leave
        RETURNS[address] = return_elsewhere
{table}

list_blocks()
"""


def write_traces(code: Code) -> dict[int, Trace]:
    """From the busiest code that no trace holds yet, and wherever a trace often goes on."""
    traces: dict[int, Trace] = {}
    for start in code.sample.targets_by_use(OFTEN):
        wanted = [] if any(start in trace.addresses for trace in traces.values()) else [start]
        while wanted:
            if (address := wanted.pop()) not in traces and address in code.steps:
                traces[address] = Trace(code, address, len(traces))
                wanted += sorted(traces[address].busy_exits)
    return traces


def write_blocks(code: Code, traces: dict[int, Trace]) -> dict[int, Block]:
    blocks: dict[int, Block] = {}
    wanted = sorted(code.roots.union(*(trace.successors | trace.fallbacks for trace in traces.values())))
    while wanted:
        if (address := wanted.pop()) not in blocks:
            blocks[address] = Block(code, address, len(traces) + len(blocks), stops=traces)
            wanted += sorted(blocks[address].successors)
    return blocks


def translate(linked: Linked) -> str:
    """Cython source for the blocks and the traces, and for the functions by which the core reaches them."""
    code = Code(linked)
    traces = write_traces(code)
    blocks = write_blocks(code, traces)
    writers = [*traces.values(), *blocks.values()]
    if len(traces) > MOST_TRACES or len(writers) > MOST_BLOCKS:
        raise ValueError(
            f"the ROMs make {len(traces)} traces and {len(blocks)} blocks; raise their limits in signals.py"
        )
    functions = {trace_name(at): trace.text for at, trace in traces.items()}
    functions |= {block_name(at): block.text for at, block in blocks.items()}
    entries = {at: trace_name(at) if at in traces else block_name(at) for at in sorted(blocks)}
    table = [f"BLOCKS[{at}] = {name}" for at, name in entries.items()]
    table += [f"RETURNS[{at}] = {name}" for at, name in entries.items() if at in code.returns]
    frame = FRAME.format(
        contents=zlib.compress(json.dumps([sorted(writer.unseen) for writer in writers]).encode()),
        size=RAM_SIZE,
        mark=MARK_NO_RTS,
        crc=code.crc,
        parameters=PARAMETERS,
        chrget=" and ".join(f"bus.memory[{address}] == {value}" for address, value in code.chrget.items()),
        table="\n".join(f"    {line}" for line in table),
    )
    lines = [multiplication.TABLES, frame]
    for name, text in functions.items():
        lines += (do(*OPENING) + text).under(f"cdef int {name}({PARAMETERS}) noexcept nogil:").lines
    source = re.sub(r"\bentry_(\w{4})\b", lambda entry: entries[int(entry[1], 16)], "\n".join(lines))
    source = "\n".join([source, *define_ways_out(source).lines])
    return re.sub(r"\bbus\.(memory|traps|blocks_off|trace_ends)\b", lambda array: f"bus.{c_name(array[1])}", source)
