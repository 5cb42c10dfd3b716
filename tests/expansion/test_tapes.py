"""The files on a tape, the Datasette, and LOAD from it."""

import struct
import subprocess
import sys

import pytest
from click.testing import CliRunner
from expansion import made
from expansion.made import block, header, recorded, tap

from c64emu import C64, InputError
from c64emu.cli import main
from c64emu.formats.program import parse_program, parse_text, read_program

HELLO, OTHER = (parse_text(f'10 print "{word}"').prg for word in ("hello", "other"))
TWO = recorded(b"ONE", HELLO) + recorded(b"TWO", OTHER)

# At $0351, in the header. It times pulses by counting, and after a first long one reads eight bits to $0400.
TURBO = bytes.fromhex(
    "78 a90b 8d11d0 a917 8501"  # no interrupts, no bad lines, the motor on
    "206e03 90fb"
    "a008 206e03 2e0004 88 d0f7"
    "4c6b03"
    "a200 a910 e8 2c0ddc f0fa e06e 60"  # $036E: set C for a long pulse
)


def turbo_pulses(value):
    return bytes([0x28] * 2000 + [0xC0] + [0xC0 if value >> bit & 1 else 0x28 for bit in range(7, -1, -1)] + [0x28] * 9)


def test_files_open_by_name(file):
    path = file(tap(TWO))
    assert (read_program(path).prg, read_program(path, member="t*").prg) == (HELLO, OTHER)
    with pytest.raises(InputError, match='it has "one", "two"'):
        read_program(path, member="three")


@pytest.mark.parametrize("speed", [0.85, 1.2])
def test_a_tape_that_runs_fast_or_slow(speed):
    pulses = block(header(1, b"A", 0x801, 0x7FF + len(HELLO))) + block(HELLO[2:])
    assert parse_program(tap(b"\0", bytes(round(pulse * speed) for pulse in pulses), version=0), "a.tap").prg == HELLO


def damaged(pulses, *places):
    """With a dropout in these bytes of the last block, counted over both copies."""
    pulses = bytearray(pulses)
    start = pulses.rindex(made.byte_pulses(0x89))
    for place in places:
        pulses[start + 20 * place + 5 : start + 20 * place + 9] = b"\x70\x11\x11\x70"
    return bytes(pulses)


def test_each_copy_mends_the_other():
    second = len(HELLO) + 12
    assert parse_program(tap(damaged(recorded(b"A", HELLO), 11, second + 15)), "a.tap").prg == HELLO
    with pytest.raises(InputError, match='neither copy of "a"'):
        parse_program(tap(damaged(recorded(b"A", HELLO), 11, second + 11)), "a.tap")


def test_turbo_pulses_are_not_taken_for_a_missing_second_copy(file):
    whole = recorded(b"A", HELLO)
    first_only = whole[: whole.rindex(made.byte_pulses(9))]
    c64 = C64()
    c64.start(file(tap(first_only, b"\x20" * len(whole), *map(made.byte_pulses, (1, 2, 4, 8)))))
    assert c64.tape.position < 0.5


def test_relocatable_basic_goes_to_the_start_of_basic(file):
    c64 = C64()
    c64.start(file(tap(recorded(b"A", b"\x49\xcc" + HELLO[2:]))))
    c64.wait_for("hello")


def test_load_reads_the_pulses(file, roms):
    c64 = C64(tape=file(tap(TWO)), roms=roms)
    c64.run(seconds=5)
    assert c64.tape.position == 0
    c64.type('load "tw"\n')
    c64.wait_for("loading", timeout=90)
    c64.run(seconds=20)
    assert c64.basic.lines == {10: 'print "other"'}


def test_our_load_takes_the_second_copy_and_reports_faults(file):
    c64 = C64(tape=file(tap(damaged(recorded(b"A", HELLO), 11), damaged(recorded(b"B", OTHER), 11, len(OTHER) + 24))))
    c64.type("load\nrun\n")
    c64.wait_for("hello")
    c64.type("load\n")
    c64.wait_for("?load  error")
    c64.type("load\n")
    c64.wait_for("?file not found")
    c64.type("load\n")
    c64.wait_for("?device not present")
    c64.tape.rewind()
    c64.type("load\n")
    c64.press("stop")
    c64.wait_for("?break")


def test_a_program_loads_the_next_one(file, roms):
    first = parse_text('10 if a=0 then a=1:load "",1,1\n20 print peek(49152);peek(186)').prg
    c64 = C64(roms=roms)
    c64.start(file(tap(recorded(b"A", first), recorded(b"B", b"\x00\xc0\x2a", 3))))
    c64.wait_for(" 42  1", timeout=60)


@pytest.mark.parametrize(
    "hook",
    [b"\x02\x03\x51\x03", b"\x26\x03\x51\x03", b"\x28\x03\x51\x03", b"\x9f\x02\x51\x03", b"\x00\x01" + b"\x02" * 259],
    ids=["main loop", "chrout", "stop", "irq", "stack"],
)
def test_a_turbo_loader_starts_by_itself(file, roms, hook):
    hook += b"\x4c\x51\x03" * (len(hook) > 4)
    c64 = C64(roms=roms)
    c64.start(file(tap(recorded(b"A", hook, 3, TURBO), turbo_pulses(0xA7))))
    c64.run(seconds=0.3)
    assert c64.cycles - c64.last_transfer < 1000
    c64 = c64.copy()
    c64.screen.pixels()
    c64.run(seconds=1)
    assert c64.ram[0x400] == 0xA7


def test_a_program_that_starts_by_itself_gets_its_keys(file):
    echo = bytes.fromhex("20e4ff f0fb 20d2ff 4c5103")
    path = file(tap(recorded(b"A", b"\x02\x03\x51\x03", 3, echo)))
    command = [sys.executable, "-m", "c64emu", "run", path, "--headless"]
    assert subprocess.run(command, input=b"abc", capture_output=True, check=True).stdout.strip() == b"ABC"


def test_the_entry_points_of_loaders(file, roms):
    """It waits for PLAY, finds a header, reads that file to another place, and tidies up."""
    c64 = C64(roms=roms, tape=file(tap(recorded(b"A", b"\x00\x10xyz", 3))))
    c64.ram[0xC000] = bytes.fromhex(
        "2017f8 202ef8 d020 a900 8593 202cf7 8602 a9c1 85c2 85af a900 85c1 a903 85ae 204af8 2093fc 20cafc 60"
    )
    c64.type("sys49152\n")
    c64.wait_until(lambda: c64.ram[0xC100:0xC103] == b"xyz", timeout=60)
    c64.wait_idle()
    assert (c64.ram[2], c64.memory[1]) == (3, 0x27 | 0x10 * (not c64.tape.playing))


def test_the_motor_coasts_and_then_holds_its_place(file):
    c64 = C64(tape=file(tap(b"\x7d" * 1000)))
    c64.memory[1] = 0x17
    c64.run(cycles=100_000)
    c64.memory[1] = 0x37
    c64.run(seconds=1)
    assert (c64.memory[1], c64.tape.position) == (0x27, pytest.approx(0.133, abs=0.001))
    c64.memory[1] = 0x17
    c64.run(seconds=1)
    assert (c64.memory[1], c64.tape.playing) == (0x37, False)


def test_the_disk_command_lists_and_copies(file, tmp_path):
    data = block(header(4, b"NOTES", 0x33C, 0x3FC)) + block(b"\2" + b"A" * 191) + block(b"\2BC\0".ljust(192))
    path = str(file(tap(TWO, data, recorded(b"", HELLO), recorded(b"ONE", OTHER))))
    listed = CliRunner().invoke(main, ["disk", "ls", path]).output.lower()
    assert [line.split('"')[1] for line in listed.splitlines()[1:-1]] == ["one", "two", "notes", "file", "one 2"]
    assert CliRunner().invoke(main, ["disk", "get", path, "-o", f"{tmp_path}/out/"]).exit_code == 0
    assert (tmp_path / "out/notes.seq").read_bytes() == b"A" * 191 + b"BC"
    assert (tmp_path / "out/two.prg").read_bytes() == OTHER


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (tap(), "nothing on it"),
        (tap(b"\x20" * 5000), "--tape"),
        (tap(b"\x20", version=2), "version 2"),
        (tap(recorded(b"A", HELLO)[:13_000]), "cut short"),
    ],
    ids=range(4),
)
def test_refusals(file, data, message):
    with pytest.raises(InputError, match=f"a.tap .*{message}"):
        C64().start(file(data))


def test_a_tape_with_more_files_than_a_disk_image_holds(tmp_path):
    count, body = 300, HELLO[2:]
    entry = struct.Struct("<BBHH2xI4x16s")
    entries = [entry.pack(1, 0x82, 0x801, 0, 64 + 32 * count + n * len(body), b"SAME") for n in range(count)]
    start = b"C64 tape image file".ljust(32, b"\0") + struct.pack("<HHH26x", 0x100, count, count)
    (tmp_path / "all.t64").write_bytes(start + b"".join(entries) + body * count)
    assert CliRunner().invoke(main, ["disk", "get", f"{tmp_path}/all.t64", "-o", f"{tmp_path}/out/"]).exit_code == 0
    assert (tmp_path / "out/same 300.prg").read_bytes() == HELLO
