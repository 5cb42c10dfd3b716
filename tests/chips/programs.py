"""Ways to get a test's program running."""

from c64emu import C64
from c64emu.formats.program import parse_program

VIC, SID = 0xD000, 0xD400
SHAPE, POINTERS = 832, 2040

# Through the KERNAL's vector: the border and the paper are white from line 100, and red from line 200.
RASTER_SPLIT = """
    1 for i=49152 to 49179:read b:poke i,b:next
    2 poke 56333,127:poke 788,0:poke 789,192:poke 53265,27:poke 53266,100:poke 53274,1
    3 data 14,25,208,162,1,160,200,173,18,208,16,4,162,2,160,100,142,32,208,142,33,208
    4 data 140,18,208,76,49,234
"""


def start(program, **options):
    """A machine in which RUN has been typed, for a listing or the bytes of a program file."""
    c64 = C64(**options)
    c64.load(parse_program(program, "test.prg") if isinstance(program, bytes) else parse_program(program.encode()))
    c64.type("run\n")
    return c64


def show_blocks(c64, *places):
    """Show a solid sprite at each x and y."""
    c64.memory[SHAPE] = b"\xff" * 63
    for number, (x, y) in enumerate(places):
        c64.memory[POINTERS + number] = SHAPE // 64
        c64.memory[VIC + 2 * number] = bytes([x, y])
    c64.memory[VIC + 21] = (1 << len(places)) - 1
