"""The VIC's short cuts against its plain way, in which it does one cycle at a time and works out every pixel."""

import random
from functools import partial

import pytest
from chips.meddlers import START, SUM, jostler, meddler
from core.test_lockstep import state

from c64emu import C64
from c64emu.core.vic.chip import Vic

# The sequencer does not run while no one needs its dots.
IDLE_WHEN_UNSEEN = ("bus.vic.beam.sequencer.", "bus.vic.beam.rows.shown_cell")


def machine(seed, program=meddler, *, stepwise=False, drawing=False):
    c64 = C64(model="ntsc" if seed % 3 == 0 else "pal")
    for address, data in program(seed).items():
        c64._engine.memory[address : address + len(data)] = data
    c64.cpu.pc = START
    c64._engine.bus.vic.beam.stepwise = stepwise
    if drawing:
        c64.screen.watch()
    return c64


def differences(first, second, left_out=()):
    first, second = state(first), state(second)
    return [name for name in first if first[name] != second[name] and not name.startswith(left_out)]


@pytest.mark.parametrize("program", [meddler, jostler])
@pytest.mark.parametrize("seed", range(60))
def test_whole_spans_and_unmade_pixels_are_invisible(seed, program):
    plain = machine(seed, program, stepwise=True, drawing=True)
    drawn, unseen = machine(seed, program, drawing=True), machine(seed, program)
    chance = random.Random(seed)
    for _ in range(12):
        cycles = chance.randrange(30_000)
        for c64 in plain, drawn, unseen:
            c64.run(cycles=cycles)
        assert not differences(plain, drawn)
        assert plain.screen.beam_bytes() == drawn.screen.beam_bytes()
        assert plain.ram[:] == unseen.ram[:]
        if not unseen._engine.bus.vic.steady:
            assert not differences(plain, unseen, (*IDLE_WHEN_UNSEEN, "bus.vic.touched"))
    assert plain._engine.bus.vic.beam.canvas.frames > 3


@pytest.mark.parametrize("program", [meddler, jostler])
@pytest.mark.parametrize("seed", range(60, 90))
def test_looking_and_copying_change_nothing(seed, program):
    alone, disturbed, chance = machine(seed, program), machine(seed, program), random.Random(seed)
    for stop in range(100):
        disturbed.run(cycles=chance.randrange(2000))
        disturbed.memory[0xD000:0xD030], disturbed.memory[0xDE00]
        if stop % 10 == 0:
            disturbed = disturbed.copy()
    alone.run(cycles=disturbed.cycles - alone.cycles)
    assert not differences(alone, disturbed)


@pytest.mark.parametrize("seed", range(20))
def test_a_restore_forgets_the_work_that_was_put_off(seed):
    used, chance = machine(seed, jostler), random.Random(seed)
    for _ in range(10):
        used.run(cycles=chance.randrange(3000))
        snapshot, fresh = used.snapshot(), used.copy()
        used.run(cycles=chance.randrange(300))
        used.restore(snapshot)
        for c64 in used, fresh:
            c64.run(cycles=100)
        assert not differences(used, fresh)


@pytest.mark.parametrize("seed", range(9))
def test_a_steady_chip_stalls_and_interrupts_as_the_beam_does(seed):
    program = partial(meddler, written=[0x00, 0x01, 0x12, 0x16, 0x19, 0x1A, 0x20])
    plain, steady = machine(seed, program, stepwise=True, drawing=True), machine(seed, program)
    for c64 in plain, steady:
        c64.memory[0xD011] = 0x18 + seed if seed < 8 else 0x0B
        # A steady chip keeps no row of codes, so the bank must stay for the open bus to be the same: STA becomes BIT.
        code = c64.ram[START : START + 0x1000]
        c64.ram[START] = code.replace(b"\x8d\x00\xdd", b"\x2c\x00\xdd")
        c64.run(cycles=400_000)
    assert steady._engine.bus.vic.steady
    assert (plain.cycles, plain.cpu.pc, plain.ram[SUM : SUM + 2]) == (
        steady.cycles,
        steady.cpu.pc,
        steady.ram[SUM : SUM + 2],
    )


def test_the_uncompiled_core_is_the_same():
    for seed in range(4):
        fast, slow = machine(seed), C64(core="python")
        fast.run(cycles=30_000)
        slow.restore(fast.snapshot())
        for c64 in fast, slow:
            c64.run(cycles=20_000)
        assert not differences(fast, slow)


def scramble(kind, values, chance):
    """Anything that a snapshot's file could hold without being refused."""
    for name, value in values.items():
        about = kind.__dataclass_fields__[name].metadata
        if "part" in about:
            scramble(about["part"], value, chance)
        elif chance.random() < 0.5:
            continue
        elif isinstance(value, bytes):
            values[name] = chance.randbytes(len(value))
        elif isinstance(value, bool):
            values[name] = not value
        else:
            values[name] = chance.choice(about.get("range", [-(1 << 62), 0, value - 9, 1 << 33, 1 << 62]))


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_state_runs_on(seed):
    c64 = machine(seed, drawing=True)
    c64.run(cycles=30_000)
    snapshot = c64.snapshot()
    scramble(Vic, snapshot.machine["bus"]["vic"], random.Random(seed))
    c64.restore(snapshot)
    c64.run(cycles=80_000)
    assert c64.cycles < snapshot.machine["bus"]["cycles"] + snapshot.machine["bus"]["clock"]["stolen"] + 80_100
    assert len(c64.screen.beam_bytes()) == 384 * c64.screen.size[1]
