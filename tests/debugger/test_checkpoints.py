import pytest

from c64emu import C64
from c64emu.core.signals import TRAP_BREAK, TRAP_READ, TRAP_WRITE
from c64emu.errors import InputError
from c64emu.formats.labels import Labels, parse_labels, read_labels
from c64emu.inspect.checkpoints import EXECUTE, READ, WRITE, Checkpoint, Stopped
from c64emu.machine.state import take_state

START = 0xC000


def with_code(code, **options):
    c64 = C64(**options)
    c64.ram[START] = bytes.fromhex(code)
    c64.cpu.pc, c64.cpu.s, c64.cpu.p, c64.cpu.x, c64.cpu.y = START, 0xF0, 0x04, 2, 1
    return c64


def stop_of(c64, seconds=1):
    with pytest.raises(Stopped) as stopped:
        c64.run(seconds=seconds)
    return stopped.value


@pytest.mark.parametrize("core", ["translated", "python"])
@pytest.mark.parametrize(
    ("code", "address", "kind"),
    [
        ("ad 00 20", 0x2000, READ),
        ("9d fe 1f", 0x2000, WRITE),
        ("ee 00 20", 0x2000, READ),
        ("ee 00 20", 0x2000, WRITE),
        ("8d 20 d0", 0xD020, WRITE),
        ("ad 00 d8", 0xD800, READ),
        ("8d 00 a0", 0xA000, WRITE),
        ("b1 fb", 0xFC, READ),
        ("81 f9", 0xFB, READ),
        ("6c 00 20", 0x2001, READ),
        ("48", 0x1F0, WRITE),
        ("20 00 c0", 0x1EF, WRITE),
        ("00", 0x1EE, WRITE),
        ("68", 0x1F1, READ),
        ("60", 0x1F2, READ),
    ],
)
def test_a_watchpoint_sees_each_way_to_reach_memory(code, address, kind, core):
    c64 = with_code("ea " + code, core=core)
    c64.ram[0x1F1], c64.ram[0x2000] = b"\xff\xbf", b"\x00\xc0"
    watch = c64.cpu.checkpoints.add(Checkpoint(range(address, address + 1), kind))
    stop = stop_of(c64)
    assert stop.checkpoints == [watch]
    assert {(each.address, each.kind, each.source) for each in stop.accesses} == {(address, kind, START + 1)}


def test_a_fetch_is_no_read_and_a_read_is_no_write():
    c64 = with_code("ad 00 20 4c ff cf")
    c64.ram[0xCFFC], c64.ram[START + 4] = bytes.fromhex("4c 00 c0"), 0xFC
    c64.cpu.checkpoints.add(Checkpoint(range(0xC000, 0xD000), READ))
    c64.cpu.checkpoints.add(Checkpoint(range(0x2000, 0x2001), WRITE))
    c64.run(cycles=1000)
    assert [each.hits for each in c64.cpu.checkpoints] == [0, 0]


def test_conditions_ignored_hits_and_temporary_breakpoints():
    c64 = with_code("e8 4c 00 c0")
    checkpoint = Checkpoint(range(START, START + 1), condition=lambda: c64.cpu.x % 10 == 0, ignore=2, temporary=True)
    c64.cpu.checkpoints.add(checkpoint)
    stop_of(c64)
    assert (c64.cpu.x, checkpoint.hits, list(c64.cpu.checkpoints)) == (30, 3, [])


def test_an_interrupt_does_not_make_a_breakpoint_count_twice():
    c64 = with_code("58 e8 4c 01 c0")
    seen = []
    c64.cpu.checkpoints.add(Checkpoint(range(START + 1, START + 2), condition=lambda: seen.append(c64.cpu.x)))
    c64.run(seconds=0.1)
    assert seen == [(2 + count) % 256 for count in range(len(seen))]


def test_steps_into_over_and_out():
    # The subroutine at $C010 pulls its return address, calls another, and pushes the address back.
    c64 = with_code("20 10 c0 20 10 c0 ea" + " ea" * 9 + " 68 aa 68 20 1a c0 48 8a 48 60 60")
    checkpoints, places = c64.cpu.checkpoints, []
    for step in checkpoints.step_over, checkpoints.step_into, checkpoints.step_out, lambda: checkpoints.step_into(2):
        step()
        assert stop_of(c64).checkpoints == []
        places.append(c64.cpu.pc - START)
    assert places == [3, 0x10, 6, 8]


def test_stepping_over_passes_interrupts_by():
    c64 = with_code("58 e8 4c 01 c0")
    c64.cpu.checkpoints.step_over(1 + 2 * 4000)
    stop_of(c64)
    assert (c64.cpu.pc, c64.cpu.x) == (START + 1, (2 + 4000) % 256)


PROGRAM = '10 dim a(9): for i=0 to 9: a(i)=sqr(i): a$=a$+"x": print a$;a(i): poke 251,i: next'


def hits_on(core, addresses, kinds):
    c64, seen = C64(core=core), []
    c64.load(text=PROGRAM)
    if kinds:
        c64.cpu.checkpoints.add(Checkpoint(addresses, kinds, condition=lambda: seen.append(c64.cycles)))
    c64.type("run\n")
    c64.run(seconds=1)
    return seen, take_state(c64._engine), c64._engine.bus


@pytest.mark.parametrize(
    ("addresses", "kinds"),
    [
        (range(0x830, 0x900), READ | WRITE),
        (range(251, 252), WRITE),
        (range(0x22, 0x23), READ),
        (range(0x1E8, 0x1E9), WRITE),
        (range(0x400, 0x800), WRITE),
        (range(0xD800, 0xDC00), WRITE),
        (range(0xFFD2, 0xFFD3), EXECUTE),
        (range(0xA0, 0xA3), WRITE),
        (range(0x7A, 0x7C), WRITE),
        (range(0x61, 0x62), READ),
        (range(0xC5, 0xCC), READ),
        (range(0xC5, 0xCC), WRITE),
        (range(0x01, 0x02), READ),
        (range(0x27, 0x28), WRITE),
        (range(0xDC00, 0xDC10), READ),
        (range(0xDC00, 0xDC10), WRITE),
        (range(0xA000, 0xC000), READ),
        (range(0xBF00, 0xC000), EXECUTE),
        (range(0x79, 0x7A), EXECUTE),
        (range(0xA7E4, 0xA7F0), EXECUTE),
        (range(0xEA31, 0xEA90), EXECUTE),
    ],
)
def test_watching_changes_nothing_and_translated_code_misses_nothing(addresses, kinds):
    seen, state, _ = hits_on("translated", addresses, kinds)
    assert seen or addresses.start == 0x1E8
    assert seen == hits_on("interpreted", addresses, kinds)[0]
    assert state == hits_on("translated", addresses, 0)[1]


def test_watching_a_variable_keeps_the_translation_and_removal_leaves_no_trap():
    c64 = C64()
    bus, before = c64._engine.bus, bytes(c64._engine.bus.traps)
    c64.cpu.checkpoints.add(Checkpoint(range(0x900, 0x905), WRITE))
    assert not bus.stack_is_watched
    c64.cpu.checkpoints.add(Checkpoint(range(0x300), TRAP_BREAK | TRAP_READ | TRAP_WRITE))
    for each in c64.cpu.checkpoints:
        c64.cpu.checkpoints.remove(each)
    assert bytes(bus.traps) == before


def test_a_breakpoint_in_our_roms_switches_off_only_the_blocks_that_hold_it():
    c64 = C64()
    c64.cpu.break_at(0xA43A)
    assert 0 < sum(c64._engine.bus.blocks_off) < 50
    c64.cpu.clear_breakpoints()
    assert not any(c64._engine.bus.blocks_off)


def test_label_files(tmp_path):
    labels = Labels(parse_labels("al 000810 .__CODE_RUN__\r\nal C:0810 .Start\r\nbreak 0810\r\nAL $c000 loop\r\n"))
    assert (labels.find(".start"), labels.at(0x810), labels.near(0xC003)) == (0x810, "Start", "loop+3")
    assert labels.near(0x400) is labels.near(0xD000) is None
    (tmp_path / "none.vs").write_text("start = $0810")
    with pytest.raises(InputError, match="no labels"):
        read_labels(tmp_path / "none.vs")
