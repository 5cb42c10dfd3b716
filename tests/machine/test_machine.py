import gc
import weakref
from collections import Counter

import pytest
from running import started

from c64emu import C64, InputError, Jammed, UnsupportedAddress
from c64emu.formats.program import Program, parse_program
from c64emu.machine import engine
from c64emu.machine.roms import own_roms

DICE = "10 print rnd(0):print rnd(1):print rnd(-ti)"


def printed_by(listing, **machine):
    c64 = started(listing, **machine)
    c64.wait_idle()
    return c64.screen.text.split()[1:-1]


def test_it_starts_at_ready_and_says_who_it_is():
    c64 = C64()
    assert "c64emu" in c64.screen
    assert "38911 basic bytes free" in c64.screen
    assert c64.screen.text.split()[-1] == "READY."
    assert c64.screen.codes.shape == c64.screen.colors.shape == (25, 40)


def test_a_seed_moves_only_what_depends_on_time(roms):
    first, again, other = (printed_by(DICE.replace("print rnd(0):", ""), seed=seed, roms=roms) for seed in (1, 1, 2))
    assert first == again
    assert first[0] == other[0] == ".185564016"
    assert first[1] != other[1]
    assert len({printed_by(DICE, seed=seed, roms=roms)[0] for seed in range(20)}) == 20


def test_ntsc(roms):
    c64 = started("10 print peek(678)", model="ntsc", roms=roms)
    before = int.from_bytes(c64.ram[160:163])
    c64.run(cycles=10_227_270)
    assert c64.screen.text.split()[1] == "0"
    assert int.from_bytes(c64.ram[160:163]) - before in (599, 600, 601)


def test_load_leaves_memory_as_basics_load_does(roms):
    program = parse_program(b'10 print "a"\n20 goto 10')
    direct, from_disk = C64(roms=roms), C64(roms=roms)
    printed = direct.printed
    direct.load(program)
    from_disk.disk.put(program.prg, "p", "prg")
    from_disk.type('load"p",8\n')
    from_disk.wait_idle()
    assert direct.printed == printed
    for cells in (slice(43, 53), slice(174, 176), slice(2048, 2100)):
        assert direct.ram[cells] == from_disk.ram[cells]


def test_loading_machine_code_keeps_the_basic_program():
    c64 = C64()
    c64.load(parse_program(b"10 sys 49152:print peek(251)"))
    c64.load(Program(49152, bytes([0xE6, 251, 0x60]), is_basic=False))
    c64.type("{clr}run\n")
    c64.wait_idle()
    assert c64.screen.text.split() == ["RUN", "1", "READY."]


def test_memory_and_ram():
    c64 = C64()
    c64.memory[0xA000] = 1
    c64.memory[0xD020] = 2
    c64.ram[0xD020:0xD022] = b"ab"
    c64.memory[0xC000] = [5, 6]
    assert (c64.ram[0xA000], c64.memory[0xA000]) == (1, own_roms().basic[0])
    assert (c64.ram[0xD020], c64.memory[0xD020]) == (97, 0xF2)
    assert c64.memory[0xC000:0xC003] == b"\5\6\0"
    assert len(c64.ram[:]) == len(c64.memory[:]) == 65536
    with pytest.raises(IndexError):
        c64.ram[65536]
    with pytest.raises(ValueError, match="3 bytes at 2 addresses"):
        c64.ram[65534] = b"abc"


@pytest.mark.parametrize("where", [slice(5, 9), slice(9, 2, -2), slice(3, None, -1), slice(-3, None), slice(9, 5)])
def test_ram_takes_slices_as_a_bytearray_does(where):
    ram = C64().ram
    model = bytearray(bytes(ram))
    ram[where] = model[where] = bytes(range(1, len(model[where]) + 1))
    assert bytes(ram) == bytes(list(ram)) == model


def test_looking_at_memory_changes_nothing():
    listing = '10 open 1,8,2,"a,s,w":for i=1 to 30:print#1,i:print rnd(0):next:close 1'
    watched, alone = started(listing), started(listing)
    for _ in range(300):
        watched.run(cycles=997)
        watched.memory[0xDC00:0xDE00:1] + watched.memory[0xD000:0xD040] + watched.memory[0xD400:0xD420]
    watched.wait_idle()
    alone.wait_idle()
    assert watched.output == alone.output


def test_a_jam_is_reported_until_a_reset():
    c64 = started("10 poke 49152,2\n20 sys 49152")
    for _ in range(2):
        with pytest.raises(Jammed, match=r"\$02 at \$C000 \(49152\) in line 20"):
            c64.run(seconds=1)
    c64.reset()
    c64.type("?6*7\n")
    c64.wait_for(" 42", timeout=1)


@pytest.mark.parametrize("core", ["translated", "interpreted"])
@pytest.mark.parametrize(
    "line",
    [
        "sys 61000",
        "poke 785,72:poke 786,238:print usr(0)",
        "poke 828,32:poke 829,72:poke 830,238:sys 828",
        "poke 828,76:poke 829,72:poke 830,238:sys 828",
        "poke 828,108:poke 829,251:poke 830,0:poke 251,72:poke 252,238:sys 828",
        "poke 810,72:poke 811,238:get a$",
    ],
)
def test_a_jump_to_an_unsupported_rom_address_stops_the_run(line, core):
    c64 = started(f"10 rem\n20 {line}", core=core)
    with pytest.raises(UnsupportedAddress, match=r"\$EE48 \(61000\) in line 20.*--roms"):
        c64.run(seconds=1)


def test_code_in_the_ram_under_the_roms_may_be_called():
    c64 = C64()
    c64.ram[61000] = [0xE6, 251, 0x60]
    c64.ram[828] = [0x78, 0xA9, 0x35, 0x85, 1, 0x20, 72, 238, 0xA9, 0x37, 0x85, 1, 0x58, 0x60]
    c64.type("sys 828\n")
    c64.wait_idle()
    assert c64.ram[251] == 1


def test_the_transcript_is_bounded(monkeypatch):
    monkeypatch.setattr(engine, "TRANSCRIPT_LIMIT", 1000)
    c64 = started("10 for i=1 to 2000:print i:next")
    c64.wait_idle()
    assert len(c64.printed) == 1000
    assert c64.output.split()[-2:] == ["2000", "READY."]


def test_a_closed_machine_is_freed():
    with C64() as c64:
        c64.queue_keys("abc")
        alive = weakref.ref(c64._engine)
    del c64
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: C64(model="secam"),
        lambda: C64(core="fast"),
        lambda: C64().run(),
        lambda: C64().run(seconds=-1),
        lambda: C64().run(seconds=1, cycles=1),
        lambda: C64().load("no such file.bas"),
    ],
)
def test_mistakes_are_input_errors(mistake):
    with pytest.raises(InputError):
        mistake()


def test_start_runs_basic_and_machine_code(roms, tmp_path):
    (tmp_path / "p.bas").write_text("10 poke 251,peek(197)")
    (tmp_path / "m.prg").write_bytes(bytes.fromhex("00c0 e6fb e6fb 60"))
    c64 = C64(roms=roms)
    for name, address, expected in (("p.bas", None, 64), ("m.prg", None, 66), ("m.prg", 0xC002, 67)):
        c64.start(tmp_path / name, address)
        c64.wait_idle()
        assert c64.ram[251] == expected


def test_a_picture_is_not_saved_over_another_kind_of_file(tmp_path):
    (disk := tmp_path / "work.d64").write_bytes(b"precious")
    with pytest.raises(InputError, match="is a PNG"):
        C64().screen.save(disk)
    assert disk.read_bytes() == b"precious"


def test_seeds_spread_a_started_programs_first_rnd_0_evenly():
    program, throws = parse_program(b"10 a=int(rnd(0)*10)"), Counter()
    for seed in range(1, 501):
        c64 = C64(seed=seed)
        c64.start(program)
        c64.wait_idle()
        throws[c64.basic["a"]] += 1
    assert all(30 <= throws[face] <= 70 for face in range(10))


def test_an_action_can_cancel_its_own_repetition():
    c64, times = C64(), []

    def act():
        times.append(c64.seconds)
        if len(times) == 3:
            repetition.cancel()

    repetition = c64.every(1, act)
    c64.run(seconds=10)
    assert len(times) == 3
