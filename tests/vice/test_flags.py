"""`c64emu-vice` as a makefile or a test bench uses it."""

import subprocess
import sys
from pathlib import Path

import pytest
from expansion.made import EASYFLASH, autostart, crt, ultimax
from PIL import Image
from vice.client import SYS_2061

from c64emu import Disk
from c64emu.cli.vice_flags import parse_flags
from c64emu.errors import InputError

BENCH = ["-debugcart", "-limitcycles", "20000000"]


def exits_with(status):
    return bytes([0xA9, status, 0x8D, 0xFF, 0xD7, 0x60])


def test_the_flags_of_a_test_bench(vice):
    Path("t.prg").write_bytes(SYS_2061 + bytes.fromhex("a902 8d20d0") + exits_with(255))
    flags = "-default -model c64c -VICIIfilter 0 -VICIIextpal -warp -jamaction 1 +easyflashcrtwrite -pal -power50"
    assert vice(*flags.split(), *BENCH, "-exitscreenshot", "end.png", "t.prg").returncode == 255
    with Image.open("end.png") as picture:
        assert picture.size == (384, 272)
        assert picture.getpixel((0, 0)) == (0x81, 0x33, 0x38)


def test_the_limit_ends_a_run_with_status_1(vice):
    Path("t.prg").write_bytes(SYS_2061 + exits_with(0))
    result = vice("-limitcycles", "5000000", "-exitscreenshot", "end.png", "t.prg")
    assert (result.returncode, Path("end.png").exists()) == (1, True)
    assert "5,000,000 cycles" in result.stderr


@pytest.mark.parametrize(
    ("flags", "expression", "status"),
    [
        ("", "peek(678)", 1),
        ("-ntsc", "peek(678)", 0),
        ("-reu -reusize 128", "peek(57088) and 16", 0),
        ("-reu", "peek(57088) and 16", 16),
        ("", 'asc("A")', 193),
    ],
)
def test_keybuf_and_the_machine(vice, flags, expression, status):
    assert vice(*flags.split(), *BENCH, "-keybuf", rf"poke\x2055295,{expression}\n").returncode == status


def test_disks(vice):
    disk = Disk.new("two.d64")
    for name, status in ("one", 11), ("two", 12):
        disk.put(SYS_2061 + exits_with(status), name, "prg")
    assert vice(*BENCH, "-autostart", "two.d64").returncode == 11
    assert vice(*BENCH, "two.d64:two").returncode == 12
    assert vice(*BENCH, "-8", "two.d64", "-keybuf", r'load"two",8\nrun\n').returncode == 12
    assert vice(*BENCH, "-autoload", "two.d64", "-keybuf", r"poke55295,peek(2062)+10\n").returncode == 21


def test_keys_wait_for_the_program(vice):
    Path("t.bas").write_text("10 input a:poke 55295,a*2")
    assert vice(*BENCH, "-keybuf", r"21\n", "t.bas").returncode == 42


@pytest.mark.parametrize("flag", ["-cartcrt", "-autostart"])
def test_a_cartridge(vice, flag):
    Path("t.crt").write_bytes(crt(0, (0, 0x8000, autostart(exits_with(9).hex()))))
    assert vice(*BENCH, flag, "t.crt").returncode == 9


def test_a_cartridges_saves_are_kept_unless_told(vice):
    exits_with_first_byte_and_clears_it = "ae0080 a9aa8d5585 a9558daa82 a9a08d5585 a9008d0080 8effd7 4c1ae0"
    Path("t.crt").write_bytes(crt(EASYFLASH, (0, 0xA000, ultimax(exits_with_first_byte_and_clears_it))))
    runs = [vice(*BENCH, f"{sign}easyflashcrtwrite", "-cartcrt", "t.crt").returncode for sign in "+--"]
    assert runs == [0xFF, 0xFF, 0]


@pytest.mark.parametrize(("flags", "status"), [("", 3), ("-limitcycles 9000000", 1), ("-jamaction 5", 0)])
def test_a_jam_never_hangs(vice, flags, status):
    Path("t.prg").write_bytes(SYS_2061 + b"\x02")
    assert vice(*flags.split(), "t.prg").returncode == status


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-georam", "-georam is refused"),
        ("none.prg", "there is no file 'none.prg'"),
        ("-exitscreenshot counter.prg counter.prg", "is the name of a program"),
        ("-moncommands none.txt", "cannot read none.txt"),
    ],
)
def test_bad_input_has_status_255(vice, flags, message):
    result = vice(*flags.split())
    assert result.returncode == 255
    assert message in result.stderr


@pytest.mark.parametrize(
    "flags",
    [
        "-sidmodel 1",
        "-ntscold",
        "-remotemonitor",
        "-kernal k.bin",
        "-cart8 c.bin",
        "-power60",
        "-limitcycles",
        "-limitcycles many",
        "-initbreak 0x10000",
        "-keybuf é",
        "-binarymonitoraddress ip4://127.0.0.1:70000",
        "+VICIIchecksb",
    ],
)
def test_a_flag_is_refused_by_name(flags):
    with pytest.raises(InputError) as refusal:
        parse_flags(flags.split())
    assert str(refusal.value).startswith(flags.split()[0])


def test_flags_as_people_write_them():
    settings = parse_flags(["-ntsc", "-default", "--warp", "-moncommand", "l.txt", "-binarymon", "+remotemonitor"])
    assert (settings.options.model, settings.warp, settings.commands, settings.monitor) == (
        "pal",
        True,
        Path("l.txt"),
        True,
    )
    assert parse_flags(["-reusize", "128", "-reu"]).options.reu == 128
    assert parse_flags(["-reu", "-8", "a.d64", "-default"]).options == parse_flags(["-8", "a.d64"]).options
    assert settings.monitor_address == ("127.0.0.1", 6502)
    for given, address in (
        ("127.0.0.1:6510", ("127.0.0.1", 6510)),
        ("ip6://[::1]:7", ("::1", 7)),
        (":7", ("127.0.0.1", 7)),
    ):
        assert parse_flags(["-binarymonitoraddress", given]).monitor_address == address


def test_a_file_of_commands_goes_on_at_each_stop(vice):
    Path("labels").write_text("al 000818 .bump\n")
    Path("c.txt").write_bytes(
        b'; counts\r\nll "labels"\r\n\r\n> 2 +10\r\nBREAK .bump if x == 2 ; the fourth call\r\ng\r\n'
        b'save "count.prg" 0 2 2\r\nr x = 1\r\ndelete 1\r\nuntil 815\r\nbs "count.bin" 0 2 2\r\nquit\r\n'
    )
    assert vice("-moncommands", "c.txt", "counter.prg").returncode == 0
    assert (Path("count.prg").read_bytes(), Path("count.bin").read_bytes()) == (b"\2\0\x0d", b"\x0e")


@pytest.mark.parametrize(
    ("commands", "status", "message"),
    [
        ("al C:0818 .bump\nbreak .bump", 3, "stopped for the monitor at $0818"),
        ("\nbreak .nothing", 255, "c.txt:2: there is no label '.nothing'"),
        ("assemble 1000", 255, "c.txt:1: c64emu does not have the monitor command 'assemble'"),
        ('pb "c.txt"', 255, "does one name itself?"),
    ],
)
def test_commands_that_lead_nowhere(vice, commands, status, message):
    Path("c.txt").write_text(commands)
    result = vice("-moncommands", "c.txt", "counter.prg")
    assert result.returncode == status
    assert message in result.stderr


def test_c64emu_runs_a_file_that_is_given_alone():
    Path("t.bas").write_text("10 print 6*7")
    command = [sys.executable, "-m", "c64emu", "t.bas", "--headless"]
    assert subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout.strip() == "42"
