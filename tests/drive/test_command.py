"""`c64emu disk`, and through it the `Disk` class."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from drive.client import DIRECTORY, disk_with, patched

from c64emu import Disk, InputError
from c64emu.cli import main
from c64emu.media.geometry import D64

HELLO = b'\x01\x08\x0c\x08\x0a\0\x99 "HI"\0\0\0'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("Hello.bas").write_text('10 PRINT "HI"\n')
    Disk.new("a.d64")


def disk(*arguments, status=0):
    result = CliRunner().invoke(main, ["disk", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_a_first_session():
    disk("new", "My Work.d64", "--id", "mw")
    assert disk("put", "My Work.d64", "Hello.bas") == 'Hello.bas -> "hello" prg, 1 block\n'
    disk("mv", "My Work.d64", "HELLO", "GREETING")
    listing = '0 "my work         " mw 2a\n1    "greeting"         prg\n663 blocks free.\n'
    assert disk("ls", "My Work.d64") == listing
    assert disk("get", "My Work.d64", "gr*", "--text", "-o", "-") == '10 print "hi"\n'
    disk("get", "My Work.d64")
    assert Path("greeting.prg").read_bytes() == HELLO
    assert disk("rm", "My Work.d64", "greeting") == 'removed "greeting"\n'
    assert disk("check", "My Work.d64") == "My Work.d64: no faults found\n"


@pytest.mark.parametrize(
    ("name", "contents", "options", "stored"),
    [
        ("f.txt", b'My program\r\n\r\n10 print "hi"\r\n', [], ("prg", HELLO)),
        ("f.txt", b"Dear Sir\r\n12\r\n", [], ("seq", b"\xc4EAR \xd3IR\r12\r")),
        ("f.txt", b"3 apples\n2 pears\n", [], ("seq", b"3 APPLES\r2 PEARS\r")),
        ("f.txt", b"5 newts\n3 ontario\n", [], ("seq", b"5 NEWTS\r3 ONTARIO\r")),
        ("f.txt", b"we have\n3 end users\n", [], ("seq", b"WE HAVE\r3 END USERS\r")),
        ("f.txt", b"2 mice\n3 printers\n9 pens\n", [], ("seq", b"2 MICE\r3 PRINTERS\r9 PENS\r")),
        ("f.html", b'<pre>10 <b>print</b> "hi"</pre>', [], ("prg", HELLO)),
        ("f.s00", b"C64File\0".ljust(26, b"\0") + b"DATA", [], ("seq", b"DATA")),
        ("f.txt", "SHOUT\n".encode("utf-16"), [], ("seq", b"SHOUT\r")),
        ("f.bas", b"10 end\n", ["--type", "seq"], ("seq", b"10 END\r")),
        ("f.txt", b"as is\n", ["--raw", "--type", "usr"], ("usr", b"as is\n")),
        ("f.seq", b"as is\n", [], ("seq", b"as is\n")),
        ("f.prg", b"\x01\x1c\0\0", [], ("prg", b"\x01\x1c\0\0")),
        ("f.bin", b"\0\xc0\x60", [], ("prg", b"\0\xc0\x60")),
        ("f.p00", b"C64File\0".ljust(26, b"\0") + HELLO, [], ("prg", HELLO)),
        ("f.rel", b"abc", ["--record-length", "127"], ("rel", b"abc".ljust(127, b"\0") + b"\xff".ljust(127, b"\0"))),
    ],
)
def test_what_put_stores(name, contents, options, stored):
    Path(name).write_bytes(contents)
    disk("put", "a.d64", name, *options)
    assert (Disk("a.d64").ls()[0].type, Disk("a.d64").get("f")) == stored


@pytest.mark.parametrize(
    ("arguments", "path"),
    [("-o out", "out/hello.prg"), ("h* -o out", "out/hello.prg"), ("hello -o out", "out"), ("-o out.prg", "out.prg")],
)
def test_whether_the_output_is_a_folder_does_not_depend_on_the_disk(arguments, path):
    disk("put", "a.d64", "Hello.bas")
    disk("get", "a.d64", *arguments.split())
    assert Path(path).read_bytes() == HELLO


def test_text_comes_back_as_it_went():
    Path("letter.txt").write_text("Dear Sir,\n£5 is due.\n", encoding="utf-8")
    disk("put", "a.d64", "letter.txt")
    disk("get", "a.d64", "letter", "-o", "back.txt")
    assert Path("back.txt").read_text(encoding="utf-8") == "Dear Sir,\n£5 is due.\n"


@pytest.mark.parametrize(
    "command", ["new a.d64", "put a.d64 Hello.bas", "mv a.d64 other hello", "get a.d64 other -o Hello.bas", "get a.d64"]
)
def test_nothing_is_overwritten_unasked(command):
    Disk("a.d64").put(b"old", "hello", "seq")
    Disk("a.d64").put(HELLO.replace(b"HI", b"HO"), "other")
    Path("other.prg").write_bytes(b"mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "--force" in disk(*command.split(), status=2)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    disk(*command.split(), "--force")
    assert {path: path.read_bytes() for path in before} != before


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("put a.d64 Hello.bas big.prg", "it needs 665 blocks, and 663 are free"),
        ("put a.d64 Hello.bas hello.prg --force", "would get the same name"),
        ("put a.d64 Hello.bas --name a,b", "no program could open"),
        ("put a.d64 Hello.bas --name seventeen-letters", "1 to 16 characters"),
        ("put a.d64 missing.bas", "cannot read missing.bas"),
        ("put a.d64 big.prg --type rel", "record length"),
        ("rm a.d64 ghost", 'no file "ghost"; it is empty'),
        ("get a.d64 -o all.txt", "0 files cannot go into the one file"),
        ("new Hello.bas/b.d64", "no such folder"),
        ("ls Hello.bas", "not a .d64"),
        ("new no/folder.d64", "no such folder"),
        ("new " + "x" * 300, "too long" if os.name == "posix" else "cannot write"),
        ("new b.d64 --id abc", "its ID has 2"),
    ],
)
def test_a_refusal_changes_nothing(command, message):
    Path("big.prg").write_bytes(bytes(254 * 665))
    before = Path("a.d64").read_bytes()
    assert message in disk(*command.split(), status=2)
    assert Path("a.d64").read_bytes() == before


def test_the_directory_holds_144_files():
    full = Disk()
    for number in range(144):
        full.put(b"x", f"f{number}")
    with pytest.raises(InputError, match="the directory is full"):
        full.put(b"x", "more")
    assert len(full.directory().splitlines()) == 146


def test_a_file_can_be_replaced_on_a_full_disk_and_keeps_its_place():
    full = disk_with(gone=b"", big=bytes(254 * 662), last=b"")
    full.rm("gone")
    full.put(b"\1" * 254 * 663, "big", overwrite=True)
    full.rm("last")
    full.put(b"", "new")
    assert ([file.name for file in full.ls()], full.check()) == (["new", "big"], [])


def test_names_on_a_disk_stay_inside_the_folder_and_out_of_the_terminal():
    names = [b"../../X", b"/ETC/X", b"..", b"CON", b"\x1b[2J", b"", b"SAME", b"SAME", b"\xd3AME", b"-RF"]
    image = disk_with(**{f"f{n}": bytes([n]) for n in range(len(names))})
    slots = [file.entry.slot for file in image.ls()]
    patched(Path("a.d64"), image, *[(at + 5, name.ljust(16, b"\xa0")) for at, name in zip(slots, names, strict=True)])
    assert "\x1b" not in disk("ls", "a.d64") + disk("get", "a.d64", "-o", "out")
    assert {path.stem: path.read_bytes()[0] for path in Path("out").iterdir()} == {
        name: n
        for n, name in enumerate(["_._.._x", "_etc_x", "_.", "_con", "__2j", "_", "same", "same~2", "Same~3", "_rf"])
    }


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_get_follows_no_link_and_never_writes_over_the_image():
    Disk("a.d64").put(b"x", "f")
    Path("f.prg").symlink_to("Hello.bas")
    assert "is a link" in disk("get", "a.d64", "--force", status=2)
    assert "it is the disk image" in disk("get", "a.d64", "f", "-o", "a.d64", "--force", status=2)


def test_a_damaged_file_does_not_stop_the_others_and_can_be_salvaged():
    patched(Path("a.d64"), disk_with(bad=bytes(600), good=b"g"), (D64.offset_of((17, 10)), b"\x30\1"))
    assert "breaks off after 508 bytes" in disk("get", "a.d64", "-o", "out", status=2)
    assert [path.name for path in Path("out").iterdir()] == ["good.seq"]
    disk("get", "a.d64", "bad", "--salvage")
    assert Path("bad.seq").read_bytes() == bytes(508)
    assert "does not exist" in disk("check", "a.d64", status=1)


def test_a_locked_file_is_removed_only_by_force():
    patched(Path("a.d64"), disk_with(safe=b"s", other=b"o"), (DIRECTORY + 2, b"\xc1"))
    assert "is locked" in disk("rm", "a.d64", "*", status=2)
    assert len(Disk("a.d64").ls()) == 2
    disk("rm", "a.d64", "*", "--force")
    assert Disk("a.d64").blocks_free == 664


def test_the_first_or_a_named_program():
    games = disk_with(notes=b"text", first=("prg", HELLO), code=("prg", b"\0\xc0\x60"))
    assert (games.program().name, games.program().prg, games.program("CO*").address) == ("first", HELLO, 0xC000)
    with pytest.raises(InputError, match=r'no program "notes"; it has "notes" \(seq\)'):
        games.program("notes")


def test_a_program_stands_for_its_own_disk(monkeypatch):
    monkeypatch.setenv("C64EMU_DATA", "data")
    Path("game.bas").write_text('10 open 2,8,2,"scores,s,w":print#2,"ada":close 2\n')
    assert "has not saved anything" in disk("ls", "recall", status=2)
    assert "not a .d64" in disk("ls", "game.bas", status=2)
    assert CliRunner().invoke(main, ["run", "game.bas", "--headless"]).exit_code == 0
    assert disk("get", "game.bas", "scores", "--text", "-o", "-") == "ada\n"


@pytest.mark.parametrize("name", ["b.t64", "b.d82", "b.zip"])
def test_a_new_disk_does_not_pass_for_another_kind_of_file(name):
    assert "does not write" in disk("new", name, status=2)
    assert not Path(name).exists()


def test_a_word_processors_signs_in_text():
    Path("note.txt").write_text("\u201cno\u201d\xa0\u2013 it\u2019s", "utf-8")
    disk("put", "a.d64", "note.txt")
    assert Disk("a.d64").get_text("note") == '"no" - it\'s'


def test_the_checker_names_a_program_that_it_cannot_read():
    (image := Disk("a.d64")).put(HELLO, "sound")
    broken = image.put(HELLO, "broken")
    data = bytearray(bytes(image))
    data[D64.offset_of(broken.entry.start)] = 99
    Path("a.d64").write_bytes(data)
    assert 'passed over: "broken"' in CliRunner().invoke(main, ["check", "a.d64"]).stderr
