"""`c64.cpu`."""

import pytest
from py65.devices.mpu6502 import MPU
from py65.disassembler import Disassembler

from c64emu import Breakpoint, InputError, Timeout
from c64emu.testing import expect

START = 0xC000
TIMES_FIVE = bytes.fromhex("85fb a204 18 65fb ca d0fb 60")


@pytest.fixture
def c64(new_c64, roms):
    c64 = new_c64(roms=roms)
    c64.ram[START] = TIMES_FIVE
    return c64


def test_disassembly_agrees_with_py65(new_c64):
    c64, other = new_c64(), MPU()
    compared = 0
    for opcode in range(256):
        c64.ram[START] = other.memory[START : START + 3] = [opcode, 0xF0, 0x12]
        size, text = Disassembler(other).instruction_at(START)
        if text != "???":
            [ours] = c64.cpu.disassemble(START, 1)
            assert (len(ours.code), ours.text) == (size, text.lower().removesuffix(" a"))
            compared += 1
    assert compared == 151


def test_breakpoints_stepping_and_registers(c64):
    cpu = c64.cpu
    c64.type("poke 780,7:sys 49152:print peek(780)\n")
    assert str(cpu.run_to(START)) == "c000  85 fb     sta $fb"
    assert [cpu.step().text for _ in range(3)] == ["ldx #$04", "clc", "adc $fb"]
    cpu.break_at(START + 7)
    assert (cpu.resume().text, cpu.a, cpu.x) == ("dex", 14, 4)
    with pytest.raises(Breakpoint, match=r"\$C007"):
        c64.run(seconds=1)
    cpu.a, cpu.x, cpu.p = 100, 1, cpu.p | 1
    assert cpu.flags.endswith("zC")
    cpu.clear_breakpoints()
    expect(c64).to_show(" 100")


def test_calling_a_subroutine(c64):
    returned = c64.cpu.call(START, a=9)
    assert (returned.a, returned.x) == (45, 0)
    assert 44 <= returned.cycles <= 44 + 43  # the VIC may take one bad line
    c64.ram[START] = bytes.fromhex("4c00c0")
    with pytest.raises(Timeout, match="did not return"):
        c64.cpu.call(START, timeout=0.01)
    c64.type("print 6*7\n")
    expect(c64).to_show(" 42")


def test_values_out_of_range(c64):
    with pytest.raises(InputError):
        c64.cpu.s = 256
    with pytest.raises(InputError):
        c64.cpu.break_at(65536)
