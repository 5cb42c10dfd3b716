"""Archives, sets of disks, and the one way of opening a file."""

import gzip
import io
import random
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from c64emu import C64, C64Error, Disk, InputError
from c64emu.cli import main
from c64emu.formats.program import parse_program
from c64emu.frontends.live.player import Player
from c64emu.frontends.session import Session
from c64emu.media.geometry import D64, D71, D81
from c64emu.media.medium import Medium
from c64emu.media.software import open_software
from c64emu.media.volume import blank_image

COUNTER = '10 open 2,8,2,"n,s,r":input#2,n:close 2:n=n+1:open 2,8,2,"@0:n,s,w":print#2,n:close 2:print n'
READER = '10 open 2,8,2,"side":input#2,s$:close 2:print "side ";s$\n20 get k$:if k$="" then 20\n30 goto 10'


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def prg(text):
    return parse_program(text.encode()).prg


def image(program=None, geometry=D64, **texts):
    disk = Disk.of(Medium(blank_image(geometry=geometry)))
    if program:
        disk.put(prg(program), "main")
    for name, text in texts.items():
        disk.put(text, name, "seq")
    return bytes(disk)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, contents in files.items():
            archive.writestr(zipfile.ZipInfo(name), contents, method)
    return data.getvalue()


def write(name, data):
    Path(name).write_bytes(data)
    return name


def cli(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


SIDES = {"side 10.d81": image(None, D81, side=b"C\r"), "side 2.d64": image(side=b"B\r")}
SIDES |= {"side 1.d64": image(READER, side=b"A\r")}
HELLO = '10 print "hello"'
PACKED = {
    "a.d64": image(HELLO),
    "looks like lha.d64": b"\1\12-lh5-" + image(HELLO)[7:],
    "a.d71": image(HELLO, D71),
    "no suffix": image(HELLO, D81),
    "a.prg.gz": gzip.compress(prg(HELLO)),
    "a.bas.GZ": gzip.compress(HELLO.encode()),
    "a.d81.gz": gzip.compress(image(HELLO, D81)),
    "nested.zip": zipped({"x/a.d64.gz": gzip.compress(image(HELLO)), "a.prg": prg("10 stop")}),
    "mac.zip": zipped({"__MACOSX/._a.d64": b"x", "read me.txt": b"Enjoy", "b/A.D64": image(HELLO)}),
    "data first.zip": zipped({"data.d64": image(side=b"x"), "game.d64": image(HELLO)}),
    "loose.zip": zipped({"a font.prg": b"\0\xc0x", "loose.prg": prg('10 load "b",8:rem longer'), "b.prg": prg(HELLO)}),
}


@pytest.mark.parametrize("name", PACKED)
def test_python_the_command_and_a_drop_open_it_alike(name):
    write(name, PACKED[name])
    assert cli("run", name, "--headless") == "HELLO\n"
    with C64() as c64, Session() as session:
        c64.start(name)
        Player(session, False, pytest.fail).open(Path(name))
        c64.wait_for("hello", 10)
        session.c64.wait_for("hello", 10)


@pytest.mark.parametrize("data", [zipped({"a.d64": image(COUNTER)}), gzip.compress(image(COUNTER))], ids=["zip", "gz"])
def test_saves_last_wherever_the_archive_goes_and_it_never_changes(data):
    assert cli("run", write("a.zip", data), "--headless").split() == ["1"]
    Path("a.zip").rename("b.zip")
    assert [cli("run", "b.zip", "--headless", *more).split() for more in (["--scratch"], [])] == [["2"], ["2"]]
    assert (Disk("b.zip").get_text("n").split(), Path("b.zip").read_bytes()) == (["2"], data)
    assert list(Path().iterdir()) == [Path("b.zip")]
    assert "b.zip" in cli("disk", "ls")


def test_a_name_picks_a_file_or_a_program_on_any_disk():
    second = Disk()
    second.put(prg('10 print "two"'), "other")
    write("a.zip", zipped({"1.d64": image(HELLO), "2.d64": bytes(second), "loose.prg": prg('10 print "loose"')}))
    printed = [cli("run", "a.zip", name, "--headless") for name in ("other", "2.d64", "loose")]
    assert printed == ["TWO\n", "TWO\n", "LOOSE\n"]
    assert '"main"' in cli("disk", "ls", "a.zip") and '"other"' in cli("disk", "ls", "a.zip")
    assert cli("disk", "get", "a.zip", "other", "--text", "-o", "-") == '10 print "two"\n'


@pytest.mark.parametrize("how", ["archive", "arguments", "options"])
def test_a_script_steps_through_a_set(how):
    sides = [write(name, SIDES[name]) for name in reversed(SIDES)]
    arguments = {
        "archive": [write("a.zip", zipped(SIDES))],
        "arguments": sides,
        "options": [write("a.bas", READER.encode()), *(f"--disk={side}" for side in sides)],
    }[how]
    steps = "".join(f"disk {step}\ntype x\n" for step in ("next", "next", "next", "previous", "2"))
    assert cli("run", *arguments, "--script", write("a.steps", steps.encode())).split()[1::2] == list("ABCACB")


def test_a_key_steps_through_a_set_and_running_again_goes_back():
    with Session(write("a.zip", zipped(SIDES))) as session:
        player = Player(session, False, pytest.fail)
        player.obey("n")
        assert player.notice.text == "Drive 8 has side 2.d64 (2 of 3)"
        player.obey("a")
        assert session.disk_name == "side 1.d64 (1 of 3)"


def test_a_snapshot_holds_the_set_and_its_place():
    with C64() as c64:
        c64.start([write(name, SIDES[name]) for name in reversed(SIDES)])
        c64.disks.select(3)
        c64.snapshot().save("a.snapshot")
        c64.disks.next()
        c64.restore("a.snapshot")
        assert c64.disk.path.name == "side 10.d81"
    copy = C64.from_snapshot("a.snapshot")
    assert ([disk.get("side") for disk in copy.disks], copy.disks.number) == ([b"A\r", b"B\r", b"C\r"], 3)
    assert copy.disk.get("side") == b"C\r"
    with pytest.raises(InputError, match="no disk 4"):
        copy.disks.select(4)


def test_what_a_resumed_snapshot_saves_is_there_next_time():
    with C64() as c64:
        c64.start(write("a.bas", f"5 input a$\n{COUNTER}".encode()))
        c64.wait_idle()
        c64.snapshot().save("a.snapshot")
    assert [cli("run", "a.snapshot", "--headless", "--keys", r"x\n").split()[-1] for _ in range(2)] == ["1", "2"]


BOMB = gzip.compress(bytes(10 << 20)) * 100


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.gz", BOMB, "unpacks to over 64 MiB"),
        ("a.zip", zipped({"a.gz": BOMB}), "unpacks to over 64 MiB"),
        ("a.zip", zipped({str(number): b"" for number in range(10_001)}, zipfile.ZIP_STORED), "10,000 files"),
        ("a.zip", zipped({"a.d64": image(HELLO)})[:-30], "damaged or cut short"),
        ("a.d64.gz", b"\x01\x08not gzip", r"not a \.gz file"),
        ("a.zip", zipped({}), "nothing in it that c64emu runs; it has no files"),
        ("a.zip", zipped({"a.txt": b"x", "\x1b[2J.jpg": b"x"}), r"it has \?\[2J.jpg, a.txt"),
        ("a.zip", zipped({"a.d64": bytes(1000)}), r"a.zip/a.d64 is not a \.d64 disk image"),
        ("a.zip", zipped({"a.d64": image(HELLO)}, zipfile.ZIP_BZIP2), "another method"),
    ],
    ids=range(9),
)
def test_refusals(name, data, message):
    with pytest.raises(InputError, match=message):
        open_software(write(name, data))


def damaged(rng, data, places):
    data = bytearray(data)
    for _ in range(rng.choice([1, 3, 20])):
        data[rng.choice(places)] = rng.choice([0, 1, 40, 255, rng.randrange(256)])
    return bytes(data)


def test_damaged_archives_open_or_are_refused():
    rng = random.Random(3)
    samples = [data for name, data in PACKED.items() if name.lower().endswith((".zip", ".gz")) and "d81" not in name]
    outcomes = set()
    for _ in range(600):
        data = rng.choice(samples)
        data = damaged(rng, data, range(len(data)))[: rng.choice([None, None, rng.randrange(len(data))])]
        try:
            with warnings.catch_warnings(action="ignore"):
                outcomes.add(bool(open_software(write("a.zip", data))))
        except InputError:
            outcomes.add(False)
    assert outcomes == {True, False}


@pytest.mark.parametrize("geometry", [D71, D81], ids=["d71", "d81"])
def test_damaged_larger_disks_raise_only_our_errors(geometry):
    from drive.client import Client

    rng = random.Random(4)
    sound = Disk.of(Medium(image(HELLO, geometry, text=bytes(3000))))
    sound.put(bytes(2000), "r", record_length=20)
    blocks = sorted(sound.medium.volume.owned_blocks())
    places = [geometry.offset_of(block) + at for block in blocks for at in (0, 1, 2, 3, 4, 21, 22, 23, 30, 31, 66, 87)]
    for _ in range(60):
        dos = Client(disk := Disk.of(Medium(damaged(rng, bytes(sound), places))))
        with warnings.catch_warnings(action="ignore"):
            for action in (disk.check, disk.directory, disk.program, lambda: disk.put(bytes(999), "new")):
                with suppress(C64Error):
                    action()
            dos.load("TEXT"), dos.save("TEXT,S,A", "x"), dos.open(3, "R"), dos.position(3, 500), dos.print(3, "X")
            dos.command("V"), dos.command("S:*")
        assert len(bytes(disk)) == geometry.standard_size


def test_source_in_an_archive_finds_its_includes():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("src/lib/a.bas", 'greet:\nprint "hi":return\n#include "../end.inc"\n')
        archive.writestr("src/end.inc", "fin:\nreturn\n")
        archive.writestr("src/main.bas", 'gosub greet:gosub fin\nx=0:print 1/x:end\n#include "lib\\a.bas"\n')
    result = CliRunner().invoke(main, ["run", "a.zip", "--headless"])
    assert (result.stdout, "a.zip/src/main.bas:2: ?DIVISION" in result.stderr) == ("HI\n", True)
    result = CliRunner().invoke(main, ["check", "a.zip"])
    assert (result.exit_code, result.output) == (0, "")


def test_includes_in_an_archive_are_found_in_any_case_and_encoding():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("LIB/Greet.BAS", 'print "hi"\r')
        archive.writestr("main.bas", '#include "lib/greet.bas"\rend\r'.encode("utf-16"))
    assert CliRunner().invoke(main, ["list", "a.zip"]).output == '1 print "hi"\n2 end\n'
