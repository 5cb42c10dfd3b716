"""Each arithmetic entry point of our ROMs, run on py65's 6502, against the model."""

import os
import random

import pytest
from arithmetic import model
from arithmetic.model import Number, Refused
from arithmetic.samples import numeral, stored, working
from py65.devices.mpu6502 import MPU

from builder.link import link
from builder.roms import ROOT

ROUNDS = int(os.environ.get("C64EMU_TEST_ROUNDS", "1"))
FAC, ARG, EXTRA, SEED, TEXT_POINTER = 0x61, 0x69, 0x70, 0x8B, 0x7A
RETURNED, REFUSED, PACKED, TEXT = 0x400, 0x410, 0x4FE, 0x8FD  # the last two cross a page boundary
CHRGET = bytes.fromhex("e67a d002 e67b ad0000 c93a b00a c920 f0ef 38 e930 38 e9d0 60")


class Calculator:
    """Calls one routine at a time, with junk in every cell that is not an input."""

    def __init__(self, linked):
        self.cpu, self.labels = MPU(), linked.labels
        self.memory = self.cpu.memory
        self.memory[0xA000:0xC000], self.memory[0xE000:] = linked.basic, linked.kernal
        self.memory[0x300:0x302] = REFUSED.to_bytes(2, "little")
        self.junk = random.Random(0)

    def call(self, label, fac=None, arg=None, cells=(), **registers):
        cpu, memory = self.cpu, self.memory
        memory[0:0x73] = self.junk.randbytes(0x73)
        memory[0x73 : 0x73 + len(CHRGET)] = CHRGET
        for address, value in ((FAC, fac), (ARG, arg)):
            if value is not None:
                bits = value.bits.to_bytes(5) if value else self.junk.randbytes(5)
                memory[address : address + 6] = value.exponent, *bits[:4], value.negative << 7 | memory[2] >> 1
                memory[EXTRA] = bits[4] if address == FAC else memory[EXTRA]
        for address, data in dict(cells).items():
            memory[address : address + len(data)] = data
        cpu.a, cpu.x, cpu.y, cpu.p = *self.junk.randbytes(3), self.junk.getrandbits(8) & ~cpu.DECIMAL
        for name, value in registers.items():
            setattr(cpu, name, value)
        cpu.pc, cpu.sp = self.labels[label], 0xFF
        cpu.stPushWord(RETURNED - 1)
        while cpu.pc not in (RETURNED, REFUSED):
            cpu.step()
        if cpu.pc == REFUSED:
            raise Refused(cpu.x)
        return self

    @property
    def fac(self):
        exponent, *mantissa, sign = self.memory[FAC : FAC + 6]
        return Number(exponent, int.from_bytes([*mantissa, self.memory[EXTRA]]) if exponent else 0, sign > 127)

    def packed(self, address):
        return model.unpack(bytes(self.memory[address : address + 5]))

    @property
    def order(self):
        assert (self.cpu.p & 0x80, bool(self.cpu.p & 2)) == (self.cpu.a & 0x80, self.cpu.a == 0)
        return {0: 0, 1: 1, 255: -1}[self.cpu.a]

    def word(self, signed):
        assert self.memory[FAC + 3 : FAC + 5] == [self.cpu.a, self.cpu.y]
        return int.from_bytes([self.cpu.a, self.cpu.y], signed=signed)


@pytest.fixture(scope="module")
def rom():
    return Calculator(link(ROOT))


def outcome(action):
    try:
        return action()
    except Refused as refusal:
        return f"error {refusal}"


def agree(count, make, ours, reference):
    chance = random.Random(count)
    for _ in range(count * ROUNDS):
        inputs = make(chance)
        assert outcome(lambda: ours(*inputs)) == outcome(lambda: reference(*inputs)), inputs  # noqa: B023


def one(chance):
    return (working(chance),)


def two(chance):
    left = stored(chance)
    return left, working(chance, near=left)


def at_packed(value):
    return {"cells": {PACKED: model.pack(value)}, "a": PACKED & 255, "y": PACKED >> 8}


@pytest.mark.parametrize("name", ["add", "subtract", "multiply", "divide"])
def test_operations(rom, name):
    agree(1000, two, lambda a, b: rom.call(name, b, a).fac, getattr(model, name))
    agree(50, two, lambda a, b: rom.call(f"{name}_packed", b, **at_packed(a)).fac, getattr(model, name))


def test_comparison(rom):
    agree(2000, two, lambda p, v: rom.call("compare_arg", v, p).order, lambda p, v: model.compare(v, p))
    agree(2000, two, lambda p, v: rom.call("compare_packed", v, **at_packed(p)).order, lambda p, v: model.compare(v, p))


@pytest.mark.parametrize(
    ("label", "reference", "count"),
    [
        ("round_fac", model.rounded, 500),
        ("negate", Number.__neg__, 50),
        ("abs_function", abs, 50),
        ("sgn_function", lambda v: model.from_integer(model.sign(v)), 50),
        ("int_function", model.whole, 1500),
        ("times_ten", model.times_ten, 300),
        ("divide_by_ten", model.divide_by_ten, 200),
        *((f"{name}_function", getattr(model, name), 25) for name in ("log", "sqr", "sin", "cos", "tan", "atn")),
        ("exp_function", model.exp, 80),
    ],
)
def test_functions(rom, label, reference, count):
    agree(count, one, lambda v: rom.call(label, v).fac, reference)


def test_powers(rom):
    def operands(chance):
        return stored(chance), chance.choice([working(chance), model.from_integer(chance.randint(-9, 9))])

    agree(50, operands, lambda a, b: rom.call("power", b, a).fac, model.power)


def test_storing(rom):
    agree(500, one, lambda v: rom.call("store_fac", v, x=PACKED & 255, y=PACKED >> 8).packed(PACKED), model.rounded)


@pytest.mark.parametrize("name", ["to_signed_word", "to_stored_integer", "to_address"])
def test_to_words(rom, name):
    agree(1500, one, lambda v: rom.call(f"fac_{name}", v).word(signed=name != "to_address"), getattr(model, name))


def test_to_long(rom):
    def below_two_to_the_31(chance):
        value = working(chance)
        return (value._replace(exponent=min(value.exponent, 159)),)

    def ours(v):
        return int.from_bytes(rom.call("fac_to_long", v).memory[FAC + 1 : FAC + 5], signed=True)

    agree(500, below_two_to_the_31, ours, model.floor)


def test_from_integers(rom):
    for n in [*range(300), *range(300, 65536, 251), *range(65200, 65536), 0x7FFF, 0x8000]:
        high, low = divmod(n, 256)
        unsigned, signed = model.from_integer(n), model.from_integer(n - (n >> 15 << 16))
        cells = {FAC + 1: n.to_bytes(2)}
        assert rom.call("unsigned_word_to_fac", a=high, y=low).fac == unsigned
        assert rom.call("signed_word_to_fac", a=high, y=low).fac == signed
        assert rom.call("signed_byte_to_fac", a=low).fac == model.from_integer(low - (low >> 7 << 8))
        assert rom.call("scale_word", cells=cells, x=0x90, p=1).fac == unsigned
        assert rom.call("scale_signed_word", cells=cells, x=0x90).fac == signed
        assert rom.call("unsigned_long_to_fac", cells={FAC + 1: (n * n).to_bytes(4)}).fac == model.from_integer(n * n)


@pytest.mark.parametrize(("high", "sign"), [(1, 0), (0xFE, 0xFF)])
def test_an_integer_fills_the_whole_sign_cell(rom, high, sign):
    assert rom.call("signed_word_to_fac", a=high, y=0x23).memory[FAC + 5] == sign


def test_parsing(rom):
    def ours(text):
        cells = {TEXT: f"{text},".encode(), TEXT_POINTER: TEXT.to_bytes(2, "little")}
        rom.call("parse_number", cells=cells, a=ord(text[0]), p=int(not text[0].isdigit()))
        assert int.from_bytes(rom.memory[TEXT_POINTER : TEXT_POINTER + 2], "little") == TEXT + len(text)
        return rom.fac

    agree(300, lambda chance: (chance.choice(["", "", "-", "+"]) + numeral(chance),), ours, model.parse)


def test_formatting(rom):
    def ours(v):
        rom.call("format_number", v)
        assert (rom.cpu.a, rom.cpu.y) == (0, 1)
        return bytes(rom.memory[0x100:0x111]).split(b"\0")[0].decode()

    agree(250, one, ours, model.to_text)


def test_rnd(rom):
    def ours(seed, v):
        rom.call("rnd_function", v or model.ONE, cells={SEED: model.pack(seed)})
        assert rom.packed(SEED) == rom.fac
        return rom.fac

    agree(200, two, ours, lambda seed, v: model.rnd(seed, v or model.ONE))


def test_rnd_of_zero_reads_the_timer_and_the_clock(rom):
    rom.call("rnd_function", model.ZERO, cells={0xDC04: b"\x91\x22", 0xDC08: b"\x03\x44"})
    assert rom.fac == Number(128, 0x9103224400)
