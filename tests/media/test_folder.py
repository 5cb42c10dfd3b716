"""A host folder as the drive, and the files beside a program."""

import os
import random

import pytest
from drive.client import OK, Client

from c64emu import C64, C64Warning, Disk, InputError
from c64emu.media.folder import TRASH
from c64emu.media.layout import MOST_FILES

needs_links = pytest.mark.skipif(os.name != "posix", reason="needs links")
NOT_FOUND = "62, FILE NOT FOUND,00,00"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    (folder / "Font.PRG").write_bytes(b"\x00\xc0font")
    (folder / "notes.seq").write_bytes(b"OLD")
    (folder / "letter.txt").write_text("private")
    return folder


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def trashed(folder):
    return sorted(files(folder / TRASH).values())


def test_only_c64_files_are_on_the_disk(folder):
    dos = Client(folder)
    assert [(file.name, file.type) for file in dos.disk.ls()] == [("font", "prg"), ("notes", "seq")]
    assert dos.load("FONT", 0) == dos.load("FONT.PRG", 0) == b"\x00\xc0font"
    assert dos.load("LETTER.TXT") == dos.load("LETTER*") == NOT_FOUND
    assert (dos.disk.name, dos.disk.check()) == ("folder", [])


def test_a_file_with_no_suffix_is_a_program_or_text(folder):
    (folder / "GAME").write_bytes(b"\x01\x08\0\0")
    (folder / "words").write_bytes(b"ONE\rTWO\r")
    (folder / "tool").write_bytes(bytes(100_000))
    dos = Client(folder)
    assert [(file.name, file.type) for file in dos.disk.ls()][1::2] == [("game", "prg"), ("words", "seq")]
    assert (dos.load("GAME", 0), dos.load("TOOL")) == (b"\x01\x08\0\0", NOT_FOUND)
    assert dos.save("WORDS,S,A", "3") == OK
    assert files(folder)["words"] == b"ONE\rTWO\r3"
    assert dos.save("@0:WORDS,S,W", "\x01\x02") == OK  # with no suffix, that would come back as a program
    assert (files(folder)["words.seq"], trashed(folder)) == (b"\x01\x02", [b"ONE\rTWO\r3"])


def test_what_is_scratched_replaced_or_renamed_can_be_got_back(folder):
    dos = Client(folder)
    assert dos.save("NOTES,S,A", "+") == OK
    assert not (folder / TRASH).exists()
    assert dos.save("@0:NOTES,S,W", "NEW") == dos.save("@0:NOTES,S,W", "LAST") == dos.command("R:GLYPHS=FONT") == OK
    assert files(folder) == {"glyphs.prg": b"\x00\xc0font", "notes.seq": b"LAST", "letter.txt": b"private"}
    dos.command("S:*")
    assert files(folder) == {"letter.txt": b"private"}
    assert trashed(folder) == [b"\x00\xc0font"] * 2 + [b"LAST", b"NEW", b"OLD+"]


@pytest.mark.parametrize("command", ["N:GONE,01", "N:GONE", "U2 5 0 2 0", "B-W 5 0 2 0", "B-F 0 3 0"])
def test_a_folder_is_never_formatted_nor_written_by_blocks(folder, command):
    before, dos = files(folder), Client(folder)
    dos.open(5, "#")
    assert dos.command(command).startswith("26,")
    dos.drive.close()
    assert files(folder) == before


def test_any_name_stays_in_the_folder_and_comes_back(folder):
    rng, codes = random.Random(1), bytes(set(range(1, 256)) - set(b"*?,:=\xa0\r"))
    names = [b"../OUT", b"/ETC", b"..", b".HIDDEN", b"A\\B", b"CON", b"NUL.X", b"A ", b"A", b"\xc1", b"%41", b"-RF"]
    names += [b"X" + bytes(rng.choices(codes, k=rng.randint(1, 15))) for _ in range(40)]
    dos = Client(folder)
    for name in names:
        assert dos.save(b"0:" + name + b",S,W", name) == OK
    assert [path for path in folder.parent.rglob("*") if path.parent != folder] == [folder]
    assert len({name.lower() for name in files(folder)}) == len(names) + 3
    again = Client(folder)
    assert [again.load(b"0:" + name + b",S") for name in names] == names


@needs_links
def test_no_link_leads_out(folder, tmp_path):
    (outside := tmp_path / "outside.seq").write_bytes(b"SECRET")
    (folder / "soft.seq").symlink_to(outside)
    (folder / "dangling.seq").symlink_to(tmp_path / "made.seq")
    (folder / "hard.seq").hardlink_to(outside)
    dos = Client(folder)
    assert dos.load("SOFT") == dos.load("SOFT.SEQ") == NOT_FOUND
    assert [dos.save(f"@0:{name},S,W", name) for name in ("SOFT", "DANGLING", "HARD")] == [OK] * 3
    assert (outside.read_bytes(), (tmp_path / "made.seq").exists()) == (b"SECRET", False)
    assert Client(folder).load("SOFT") == b"SOFT"


@needs_links
def test_a_trash_that_is_a_link_is_not_used(folder, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (folder / TRASH).symlink_to(outside)
    with pytest.warns(C64Warning, match="is a link"):
        assert Client(folder).command("S:NOTES").startswith("25,")
    assert (files(outside), (folder / "notes.seq").exists()) == ({}, True)


def test_records_keep_their_length_and_are_backed_up_once(folder):
    for text in ("ONE", "TWO"):
        dos = Client(folder)
        dos.open(2, "R,L,\x10")
        for record in (1, 2, 3):
            dos.position(2, record)
            dos.print(2, text)
        dos.close(2)
    assert [(file.name, file.record_length) for file in Disk(folder).ls("r")] == [("r", 16)]
    assert Disk(folder).get_text("r").split() == ["two"] * 3
    assert ((folder / "r.r00").exists(), len(trashed(folder))) == (True, 1)


def test_others_may_change_the_folder_even_during_a_save(folder):
    dos = Client(folder)
    dos.open(2, "MINE,S,W")
    (folder / "theirs.seq").write_bytes(b"T")
    (folder / "notes.seq").write_bytes(b"EDITED")
    dos.print(2, "M")
    dos.close(2)
    assert [dos.load(name) for name in ("MINE", "THEIRS", "NOTES")] == [b"M", b"T", b"EDITED"]


def test_files_whose_names_clash_can_all_be_read(folder):
    for name in ("notes.prg", "a very long name indeed 1.seq", "a very long name indeed 2.seq"):
        (folder / name).write_text(name)
    disk = Disk(folder)
    assert len({file.name for file in disk.ls()}) == len({disk.get(file) for file in disk.ls()}) == 5


def test_too_large_a_folder_is_refused(folder):
    for number in range(MOST_FILES - 2):
        (folder / f"{number}.seq").touch()
    assert len(Disk(folder).ls()) == MOST_FILES
    (folder / "more.seq").touch()
    with pytest.raises(InputError, match="2,000 C64 files"):
        Disk(folder)


def test_a_snapshot_holds_the_folder_and_never_rolls_it_back(folder, tmp_path):
    with C64(disk=folder) as c64:
        c64.snapshot().save(tmp_path / "a.snapshot")
        c64.type('10 rem\nsave "new",8\n')
        c64.wait_idle()
        c64.restore(tmp_path / "a.snapshot")
        assert "new" in c64.disk
    before = files(folder)
    with C64.from_snapshot(tmp_path / "a.snapshot") as copy:
        copy.type('open 1,8,15,"s:notes":close 1\n')
        copy.wait_idle()
        assert [file.name for file in copy.disk.ls()] == ["font"]
    assert files(folder) == before


class TestBeside:
    def run(self, folder, text, **arguments):
        (folder / "game.bas").write_text(text + "\n")
        before = files(folder)
        with C64(**arguments) as c64:
            c64.start(folder / "game.bas")
            c64.wait_idle()
        assert files(folder) == before
        return c64

    def test_a_program_file_is_found_in_any_case(self, folder):
        assert self.run(folder, '10 if a=0 then a=1:load "font",8,1').ram[0xC000:0xC004] == b"font"

    def test_a_pc64_file_goes_by_the_name_in_its_header(self, folder):
        (folder / "short.p00").write_bytes(b"C64File\0" + b"A LONG/NAME".ljust(18, b"\0") + b"\x00\xc0pc64")
        assert self.run(folder, '10 if a=0 then a=1:load "a long/name",8,1').ram[0xC000:0xC004] == b"pc64"

    def test_a_listing_is_a_program_file(self, folder):
        (folder / "part2.bas").write_text('10 print "second"\n')
        assert "SECOND" in self.run(folder, '10 load "part2",8:rem longer than the next').output

    def test_writes_go_to_the_disk_which_then_comes_first(self, folder):
        text = '10 open 2,8,2,"notes,s,a":print#2,"er":close 2:open 2,8,2,"notes":input#2,a$:print a$:close 2'
        c64 = self.run(folder, text)
        assert ("OLDER" in c64.output, c64.disk.get("notes")) == (True, b"OLDER\r")

    @pytest.mark.parametrize("name", ["letter.txt", "letter", "../outside", "game,s,r"])
    def test_nothing_else_is_found(self, folder, name):
        (folder.parent / "outside.prg").write_bytes(b"\x00\xc0x")
        assert " 62" in self.run(folder, f'10 open 2,8,2,"{name}":open 1,8,15:input#1,e:print e').output

    def test_a_disk_that_is_given_hides_them(self, folder, tmp_path):
        c64 = self.run(folder, '10 load "font",8,1', disk=Disk.new(tmp_path / "a.d64"))
        assert "FILE NOT FOUND" in c64.output

    def test_a_copy_still_finds_them(self, folder, tmp_path):
        self.run(folder, "10 end").snapshot().save(tmp_path / "a.snapshot")
        copy = C64.from_snapshot(tmp_path / "a.snapshot")
        copy.type('load "font",8,1\n')
        copy.wait_idle()
        assert copy.ram[0xC000:0xC004] == b"font"
