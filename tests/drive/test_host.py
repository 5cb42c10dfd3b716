"""The image file on the host: it is never half written, and nobody's files are lost to another writer."""

import errno
import os
import random
import signal
import time
from itertools import count
from pathlib import Path

import pytest
from drive.client import OK, Client, disk_with

from c64emu import C64Warning, Disk, InputError, StorageError

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork, modes and links")


@pytest.fixture
def path(tmp_path):
    return disk_with(tmp_path / "disk.d64", old=b"old").path


def names(path):
    return [file.name for file in Disk(path).ls()]


def test_a_file_reaches_the_host_when_it_is_closed(path):
    before, dos = path.read_bytes(), Client(path)
    dos.open(2, "NEW,S,W")
    dos.print(2, bytes(1000))
    dos.command("S:NOTHING")
    assert path.read_bytes() == before
    dos.close(2)
    assert Disk(path).get("new") == bytes(1000)
    dos.drive.close()
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("command", [b"P\2\1\0\1", b"I", b"UI", b"UJ"])
def test_records_reach_the_host_without_a_close(path, command):
    dos = Client(path)
    dos.open(2, "R,L,\x10")
    dos.print(2, "KEPT")
    dos.command(command)
    assert Disk(path).get("r").startswith(b"KEPT")


def test_each_command_stores_the_records_written_before_it(path):
    dos = Client(path)
    dos.open(2, "R,L,\x10")
    for record in range(1, 6):
        dos.print(2, f"R{record}")
        dos.position(2, record + 1)
        assert Disk(path).get_text("r").split()[-1] == f"r{record}"


def test_a_machine_that_is_dropped_lets_go_of_its_disk(path):
    for name in "AB":
        assert Client(path).save(name + ",S,W", "x") == OK
    assert list(path.parent.iterdir()) == [path]


def test_a_file_left_open_is_kept_and_told_of(path):
    dos = Client(path)
    dos.open(2, "NEW,S,W")
    dos.print(2, "half")
    with pytest.warns(C64Warning, match='never closed the file "new"'):
        dos.drive.close()
    with pytest.warns(C64Warning, match="never closed"):
        assert Disk(path).get("new") == b"half"


@posix_only
def test_mode_and_links_are_kept(path):
    path.chmod(0o640)
    (hard := path.with_name("hard.d64")).hardlink_to(path)
    (soft := path.with_name("soft.d64")).symlink_to(path)
    Disk(soft).put(b"x", "new")
    assert (soft.is_symlink(), hard.samefile(path), path.stat().st_mode & 0o777) == (True, True, 0o640)
    assert names(hard) == ["old", "new"]
    assert len(list(path.parent.iterdir())) == 3


class Killed(BaseException):
    pass


@posix_only
def test_a_write_in_place_that_is_cut_short_is_made_whole(path, monkeypatch):
    def half(path, data, last):
        path.write_bytes(data[: last.start] + before[last.start :])
        raise Killed

    before = path.read_bytes()
    (link := path.with_name("link.d64")).hardlink_to(path)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr("c64emu.storage._write_in_place", half)
        Disk(path).put(bytes([1]) * 999, "new")
    assert (names(path), names(link), Disk(link).check()) == (["old", "new"], ["old"], [])
    Disk(path).rm("old")
    assert (names(link), list(path.parent.glob(".*"))) == (["new"], [])


def test_a_save_succeeds_while_another_process_has_the_image_open(path, monkeypatch):
    """Windows refuses to replace such a file. Elsewhere that is feigned."""
    replace = Path.replace

    def refusing(source, target):
        if target == path:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", refusing)
    with path.open("rb") as other:
        assert Client(path).save("NEW,S,W", "x") == OK
        assert other.read() == path.read_bytes()
    assert (names(path), list(path.parent.glob(".*"))) == (["old", "new"], [])


def test_a_read_only_file_is_a_protected_disk(path):
    path.chmod(0o444)
    with pytest.warns(C64Warning, match="read-only"):
        assert Client(path).save("NEW,S,W", "x") == "26, WRITE PROTECT ON,18,00"
    with pytest.raises(StorageError, match="read-only"):
        Disk(path).rm("old")
    assert names(path) == ["old"]


def test_a_second_writer_is_locked_out_until_the_first_is_done(path, monkeypatch):
    monkeypatch.setattr("c64emu.media.medium._LOCK_TIMEOUT", 0)
    first, second = Client(path), Client(path)
    first.save("FIRST,S,W", "1")
    with pytest.warns(C64Warning, match="another c64emu is writing"):
        assert second.save("SECOND,S,W", "2") == "26, WRITE PROTECT ON,18,00"
    with pytest.raises(StorageError, match="another c64emu is writing"):
        Disk(path).put(b"3", "third")
    assert second.load("FIRST") == b"1"
    first.drive.close()
    assert second.save("SECOND,S,W", "2") == OK
    assert names(path) == ["old", "first", "second"]


@posix_only
@pytest.mark.parametrize("link", ["hardlink_to", "symlink_to"])
def test_a_link_does_not_get_round_the_lock(path, link):
    getattr(other := path.with_name("other.d64"), link)(path)
    first, second = Client(path), Client(other)
    first.save("FIRST,S,W", "1")
    with pytest.warns(C64Warning, match="another c64emu is writing"):
        assert second.save("SECOND,S,W", "2") == "26, WRITE PROTECT ON,18,00"
    first.drive.close()
    assert second.save("SECOND,S,W", "2") == OK
    assert names(path) == ["old", "first", "second"]


def test_what_other_tools_write_between_saves_is_taken_up(path):
    dos = Client(path)
    dos.save("FIRST,S,W", "1")
    path.write_bytes(bytes(disk_with(other=b"o")))
    dos.save("SECOND,S,W", "2")
    assert names(path) == ["other", "second"]


@pytest.mark.parametrize("same_object", [False, True])
def test_an_open_rel_file_follows_a_change_from_the_host(path, same_object):
    Disk(path).put(b"one", "r", record_length=10)
    dos = Client(path)
    dos.open(2, "R")
    disk = dos.disk if same_object else Disk(path)
    disk.rm("r", "old")
    disk.put(b"TWO", "r", record_length=10)
    disk.put(b"new", "new")
    dos.position(2, 2), dos.print(2, "THREE"), dos.close(2)
    assert (Disk(path).get_text("r").split(), Disk(path).get("new")) == (["two", "three"], b"new")


def test_what_other_tools_write_during_a_save_costs_neither_version(path):
    dos = Client(path)
    dos.open(2, "MINE,S,W")
    path.write_bytes(bytes(disk_with(other=b"o")))
    with pytest.warns(C64Warning, match=r"goes on with .*disk-2\.d64"):
        dos.close(2)
    assert (names(path), names(path.with_name("disk-2.d64"))) == (["other"], ["old", "mine"])


@pytest.fixture
def full_host(monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        yield lambda: patch.setattr(os, "fsync", refuse) or patch


def test_a_full_host_is_reported_and_the_save_is_tried_again(path, full_host):
    before, dos, patch = path.read_bytes(), Client(path), full_host()
    with pytest.warns(C64Warning, match="No space left"):
        assert dos.save("NEW,S,W", "x") == "25, WRITE ERROR,18,00"
    with pytest.raises(StorageError, match="No space left"):
        dos.drive.close()
    assert (path.read_bytes(), [file for file in path.parent.rglob("*") if file.is_file()]) == (before, [path])
    patch.undo()
    dos.drive.close()
    assert names(path) == ["old", "new"]


def test_a_change_from_python_that_cannot_be_stored_is_not_made(path, full_host):
    disk = Disk(path)
    full_host()
    with pytest.raises(StorageError):
        disk.rm("old")
    assert "old" in disk


def test_a_disk_can_wait_for_its_first_write(tmp_path):
    (tmp_path / "words.txt").write_text("hello\n")
    path = tmp_path / "data" / "disks" / "own.d64"
    dos, other = (Client(Disk.on_first_write(path, [tmp_path / "words.txt"])) for _ in range(2))
    assert (dos.load("WORDS"), dos.command("I"), path.parent.exists()) == (b"HELLO\r", OK, False)
    dos.save("A,S,W", "a")
    dos.drive.close()
    other.save("B,S,W", "b")
    assert names(path) == ["words", "a", "b"]
    with pytest.raises(InputError, match="c64emu disk new"):
        Disk(tmp_path / "missing.d64")


def test_an_own_disk_in_an_impossible_place_is_write_protected(tmp_path):
    dos = Client(Disk.on_first_write(tmp_path / ("x" * 300) / "own.d64"))
    with pytest.warns(C64Warning, match="cannot write in the folder"):
        assert dos.save("A,S,W", "a") == "26, WRITE PROTECT ON,18,00"


def contents(version):
    return version.to_bytes(4, "little") + random.Random(version).randbytes(version % 7 * 300)


def save_forever(path, first, pipe):
    os.fsync = lambda _: (
        None
    )  # a kill does not lose what the system has yet to write, so waiting for that only costs time
    dos = Client(path)
    os.write(pipe, bytes(4))
    for version in count(first):
        if dos.save(f"@0:F{version % 5},S,W", contents(version)) == OK:
            os.write(pipe, version.to_bytes(4, "little"))


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_killing_a_saving_process_loses_no_closed_file(path):
    rng, closed, latest, link = random.Random(4), {}, 0, path.with_name("link.d64")
    for moment in range(200):
        if moment == 100:
            link.hardlink_to(path)  # which is written another way
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                save_forever(path, latest + 1, writer)
            finally:
                os._exit(1)
        os.close(writer)
        with os.fdopen(reader, "rb") as pipe:
            reports = pipe.read(rng.choice([4, 8]))[4:]
            time.sleep(rng.uniform(0, 0.01))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            reports += pipe.read()
        for at in range(0, len(reports), 4):
            latest = int.from_bytes(reports[at : at + 4], "little")
            closed[f"f{latest % 5}"] = latest
        disk = Disk(path)
        assert moment < 100 or link.samefile(path)
        assert (disk.check(), disk.get("old")) == ([], b"old")
        for name, version in closed.items():
            being_saved = [contents(latest + 1)] if name == f"f{(latest + 1) % 5}" else []
            assert disk.get(name) in [contents(version), *being_saved]
    assert len(closed) == 5
    Disk(path).rm("old")
    assert list(path.parent.glob(".*")) == []  # the next writer clears away temporary files and the lock
