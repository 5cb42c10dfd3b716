"""Damaged files give a program or a message, and never another exception."""

import random
import struct

import pytest

from c64emu.errors import InputError
from c64emu.formats.lines import MEMORY_SIZE
from c64emu.formats.listing import list_program
from c64emu.formats.program import parse_program

LISTING = b'Title\n10 PRINT "{clr}{3 down}[s B]Hi":REM x\n20 DATA 1,"a":IF A<B THEN 10\n30 ?[2"[UP]"]{$41*2}\n'
PRG = parse_program(LISTING).prg
TAPE = b"C64 tape image file".ljust(32, b"\0") + struct.pack(
    "<HHH26xBBHH2xI20x", 0x100, 1, 1, 1, 0x82, 0x0801, 0x07FF + len(PRG), 96
)
SAMPLES = {
    "a.bas": LISTING,
    "a.txt": LISTING.decode().encode("utf-16"),
    "a.html": b"<html><![CDATA[x]]><p>&#49;&pound;<br><pre>" + LISTING + b"</pre><!-- x -->",
    "a.prg": PRG,
    "a": PRG,
    "a.p00": b"C64File\0".ljust(26, b"\0") + PRG,
    "a.t64": TAPE + PRG[2:],
}


def damage(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randint(0, len(data)), chance.randint(0, len(data))
        match chance.randrange(5):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + 3]
            case 2:
                data[at : at + 1] = chance.randbytes(chance.randint(1, 4))
            case 3:
                data[at:at] = data[other : other + 20]
            case 4:
                data[at : at + 1] = bytes([chance.choice(b'\0\xff\n"{}[]<>&#*:9')])
    return bytes(data)


@pytest.mark.filterwarnings("ignore::c64emu.errors.C64Warning")
@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(name):
    chance = random.Random(name)
    accepted = 0
    for _ in range(1500):
        try:
            program = parse_program(damage(SAMPLES[name], chance), name, chance.choice([None, None, "petcat"]))
        except InputError as error:
            assert str(error).startswith(name)
            assert str(error).isprintable()
        else:
            accepted += 1
            assert program.address + len(program.body) <= MEMORY_SIZE
            assert not program.is_basic or list_program(program).isascii()
    assert 0 < accepted < 1500
