"""Generated expressions, numerals and number printing, on our ROMs and on the originals.

A batch is one program with a statement to a line. A harness in RAM records every bit of each result through USR,
catches what is printed, and carries on with the next line after an error.
"""

import os
import random
from itertools import zip_longest

import pytest
from arithmetic.model import pack
from arithmetic.samples import numeral, stored

from c64emu import C64
from c64emu.formats.program import parse_program

EXPRESSIONS = int(os.environ.get("C64EMU_TEST_EXPRESSIONS", "1000000"))
LINES = 250
PARTS = 20
VARIABLES = "abcdghjklmpquvwz"
FUNCTIONS = ["int", "int", "int", "abs", "sgn", "sqr", "log", "exp", "sin", "cos", "tan", "atn", "fnf"]

RECORD = 0x6000  # above the program and its variables, below its strings
PUT, USR, ERROR, HEX = 0xC000, 0xC020, 0xC060, 0xC0A0
HARNESS = {
    PUT: (  # record A; this stands in for CHROUT
        "8d0060"  # sta RECORD
        "ee01c0 d003 ee02c0"  # step that address
        "18 60"  # clc, rts
    ),
    USR: (  # record FAC, unless it is zero, whose mantissa is left open
        "a561 f016"  # lda exponent, beq to the rts
        "a2fb b566 20a0c0 e8 d0f8"  # HEX of the exponent and the mantissa
        "a570 20a0c0"  # HEX of the extra bits
        "a566 2980 20a0c0"  # HEX of the sign bit
        "60"  # rts
    ),
    ERROR: (  # record the error's number, and go to the next line
        "8a 1003 4c8be3"  # if there is no error, on to READY
        "20a0c0 a90d 2000c0"  # HEX of the number, PUT of a RETURN
        "a2fa 9a a919 8516"  # empty the stack and the temporary strings
        "a639 e8 8614 a900 8515"  # the line number plus one, to $14/$15
        "c63a"  # as in direct mode, so that the search starts from the top
        "20a3a8 4caea7"  # GOTO, and carry on
    ),
    HEX: (  # record A as two letters
        "48 4a4a4a4a 0960 2000c0"  # PUT of the high half
        "68 290f 0960 4c00c0"  # PUT of the low half
    ),
}


def operand(chance):
    kind = chance.random()
    if kind < 0.4:
        return chance.choice(VARIABLES)
    if kind < 0.7:
        return str(chance.getrandbits(chance.choice([1, 3, 4, 8, 10, 16])))
    return numeral(chance).lower() if kind < 0.97 else chance.choice(["{pi}", "rnd(1)"])


def expression(chance, depth):
    if depth == 0:
        return operand(chance)
    kind, left, right = chance.random(), expression(chance, depth - 1), expression(chance, chance.randrange(depth))
    if chance.random() < 0.5:
        left, right = right, left
    if kind < 0.62:
        return chance.choice(["{}{}{}", "({}){}({})"]).format(left, chance.choice("+-*/"), right)
    if kind < 0.68:
        return f"({left}{chance.choice(['<', '=', '>', '<=', '>=', '<>'])}{right})"
    if kind < 0.71:
        return chance.choice([f"(({left})and({right}))", f"(({left})or({right}))", f"(not({left}))"])
    if kind < 0.74:  # the sign of -1 to a huge power is left open
        return chance.choice([f"abs({left})^({right})", f"({left})^{chance.randint(-9, 9)}", f"({left})^.5"])
    if kind < 0.8:
        return chance.choice([f"-({left})", f"val(str$({left}))", f"rnd(-abs({left})-1e-30)"])
    return f"{chance.choice(FUNCTIONS)}({left})"


def statement(chance):
    kind, value = chance.random(), expression(chance, chance.choice([0, 1, 1, 1, 2, 2, 3]))
    if kind < 0.7:
        return f"print usr({value})"
    if kind < 0.78:
        return f"r={value}:print usr(r)"
    if kind < 0.88:
        return f"r%={value}:print r%"
    if kind < 0.92:
        return f'print usr(val("{chance.choice(["", "-", "+", " "])}{numeral(chance).lower()}"))'
    if kind < 0.95:
        return f"print asc(chr$({value}))"
    if kind < 0.97:
        return f"print {value}=a"
    loop = f"for i={operand(chance)} to {value} step {expression(chance, 1)}"
    return f"n=0:{loop}:n=n+1:print usr(i);chr$(-13*(n=4));:if n<4 then next:print"


def variables(chance):
    """A table of variables. Values next to the largest are left out: what their negation does is left open."""
    values = (stored(chance) for _ in VARIABLES)
    tame = (value._replace(exponent=min(value.exponent, 254)) for value in values)
    return b"".join(name.upper().encode() + b"\0" + pack(value) for name, value in zip(VARIABLES, tame, strict=True))


class Bench:
    def __init__(self, roms):
        self.c64 = C64(roms=roms)
        for address, code in HARNESS.items():
            self.c64.ram[address] = bytes.fromhex(code)
        for vector, address in ((0x326, PUT), (0x311, USR), (0x300, ERROR)):
            self.c64.ram[vector] = address.to_bytes(2, "little")
        self.ready = self.c64.snapshot()

    def run(self, program, table):
        """What each line recorded, which ends with its RETURN."""
        c64 = self.c64
        c64.restore(self.ready)
        c64.load(program)
        start = int.from_bytes(c64.ram[0x2D:0x2F], "little")
        assert start + len(table) + 100 < RECORD
        c64.ram[start] = table
        c64.ram[0x2F] = (start + len(table)).to_bytes(2, "little") * 2
        c64.type("goto\n")
        c64.wait_idle()
        return c64.ram[RECORD : int.from_bytes(c64.ram[PUT + 1 : PUT + 3], "little")].split(b"\r")[1:]


@pytest.mark.parametrize("part", range(PARTS))
def test_generated_expressions(original_roms, part):
    benches = Bench(None), Bench(original_roms)
    differences = []
    for batch in range(part, -(-EXPRESSIONS // LINES), PARTS):
        chance = random.Random(batch)
        lines = ["def fnf(x)=x/3+a:print", *(statement(chance) for _ in range(LINES)), "end"]
        listing = "".join(f"{number} {line}\n" for number, line in enumerate(lines))
        program, table = parse_program(listing.encode(), dialect="petcat"), variables(chance)
        ours, theirs = (bench.run(program, table) for bench in benches)
        assert len(theirs) > LINES
        differences += [(batch, *row) for row in zip_longest(lines, ours, theirs) if row[1] != row[2]][:1]
    assert differences == []
