"""Data that a drive did not store is never passed over in silence."""

import errno
import gzip
import json
import os
import random
from pathlib import Path

import pytest
from click.testing import CliRunner
from drive.client import Client, disk_with

from c64emu import C64, C64Warning, Disk, InputError, StorageError
from c64emu.cli import main
from c64emu.frontends.live.player import Player
from c64emu.frontends.session import Options, Session

WRITE = 'open 2,8,2,"{}":print#2,"x":close 2'
ASK = "open 15,8,15:input#15,e:close 15"


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return disk_with(tmp_path / "disk.d64", old=b"old").path


def run(text, *options):
    Path("a.bas").write_text(f"10 {text}\n")
    return CliRunner().invoke(main, ["run", "a.bas", "--headless", "--disk=disk.d64", *options])


@pytest.mark.parametrize(
    ("text", "options", "told"),
    [
        (WRITE.format("old,s,w"), [], '"old": 63, FILE EXISTS'),
        ('save "old",8', [], '"old": 63, FILE EXISTS'),
        (WRITE.format("new,s,w"), ["--write-protect"], '"new": 26, WRITE PROTECT ON'),
        (WRITE.format("log,s,a"), [], '"log": 62, FILE NOT FOUND'),
        (WRITE.format("new"), [], "channel 2, which could not be opened for reading: 62, FILE NOT FOUND"),
        (WRITE.format("a*,s,w"), [], '"a*": 33, SYNTAX ERROR'),
        ('open 2,8,2,"r,l,"+chr$(3):print#2,"long":close 2', [], '"r": 51, OVERFLOW IN RECORD'),
        ('open 1,8,15,"c:old=old"', [], 'the command "c:old=old": 63'),
        ('for i=1 to 144:open 2,8,2,str$(i)+",s,w":close 2:next', [], '" 144": 72, DISK FULL'),
    ],
)
def test_a_refused_write_fails_the_run_unless_the_status_is_read(path, text, options, told):
    before = path.read_bytes()
    result = run(text, *options)
    assert (result.exit_code, result.stderr.count(told)) == (1, 1)
    path.write_bytes(before)
    result = run(f"{text}:{ASK}", *options)
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "text",
    [
        f'{WRITE.format("old,s,w")}:open 2,8,2,"old":close 2:{ASK}',  # the status that it reads is a later one
        f'open 2,8,2,"@0:old,s,w":print#2,"x":{ASK.removesuffix(":close 15")}',
        f'open 2,8,2,"@0:old,s,w":print#2,"x":open 1,8,15,"i":{ASK}',
    ],
)
def test_reading_another_status_does_not_help(path, text):
    result = run(text)
    assert (result.exit_code, '"old"' in result.stderr, Disk(path).get("old")) == (1, True, b"old")


@pytest.mark.parametrize(
    "text",
    [
        f"{WRITE.format('old,s,w')}:{WRITE.format('@0:old,s,w')}",
        'open 2,8,2,"missing":close 2',
        'open 15,8,15:open 2,8,2,"missing":get#15,a$:print#2,"x":close 2',
        'open 15,8,15:open 2,8,2,"new,s,w":print#2,"a":close 15:close 2',
        'open 1,8,15,"s:missing":print#1,"r:a=missing"',
        'open 2,8,2,"r,l,"+chr$(3):print#2,"fit":close 2',
    ],
)
def test_nothing_lost_is_no_failure(path, text):
    result = run(text)
    assert (result.exit_code, result.stderr) == (0, "")


def test_writing_to_a_file_that_is_open_for_reading_fails_the_run(path):
    result = run(WRITE.format("old"))
    assert (result.exit_code, result.stderr.count("which is open for reading")) == (1, 1)


@pytest.mark.parametrize("closing", ["open 15,8,15:close 15", 'open 15,8,15,"i"'])
@pytest.mark.filterwarnings("ignore:.*never closed")
def test_writing_on_after_the_drive_has_closed_the_file_fails_the_run(path, closing):
    result = run(f'open 2,8,2,"new,s,w":print#2,"a":{closing}:print#2,"b":close 2')
    assert (result.exit_code, result.stderr.count('did not store all of "new": it was already closed')) == (1, 1)


def test_a_failed_open_for_writing_is_reported_once(path):
    assert run(WRITE.format("old,s,w")).stderr.count("did not store") == 1


def test_a_disk_in_use_by_another_fails_the_run(path):
    other = Client(path)
    other.save("FIRST,S,W", "x")
    result = run(WRITE.format("new,s,w"))
    assert (result.exit_code, "another c64emu is writing" in result.stderr) == (1, True)


def test_a_basic_error_does_not_hide_it(path):
    result = run(WRITE.format("old,s,w") + ":goto 5")
    assert (result.exit_code, "UNDEF'D" in result.stderr, "FILE EXISTS" in result.stderr) == (1, True, True)


@pytest.mark.parametrize("finish", [C64.wait_idle, C64.close])
def test_python_warns_once(path, finish, recwarn):
    c64 = C64(path)
    c64.type('save "old",8\n')
    finish(c64)
    assert [str(warning.message) for warning in recwarn] == list(c64.unstored)
    c64.close()
    assert (len(recwarn), recwarn.pop(C64Warning).message.args[0].count('"old": 63')) == (1, 1)


@pytest.mark.parametrize(
    ("statements", "status"),
    [
        ('print#2,"data":close 2', 1),
        ("cmd 2:list", 1),
        ('get#2,a$:print#2,"data":for i=1 to 999:next', 1),
        ('print#2,"anyone there?":for i=1 to 999:next:get#2,a$', 0),
        ("close 2", 0),
    ],
)
def test_what_goes_to_rs232_is_lost_unless_the_program_listens_for_an_answer(path, statements, status):
    result = run(f"open 2,2,0,chr$(6):{statements}")
    assert (result.exit_code, result.stderr.count("written to RS-232 (device 2) is lost")) == (status, status)


def test_python_warns_once_of_what_goes_to_rs232(roms, recwarn):
    with C64(roms=roms) as c64:
        c64.type('10 open 2,2,0,chr$(8)\nrun\nprint#2,"a"\n')
        c64.wait_idle()
        c64.type('print#2,"b"\n')
    assert ["RS-232" in str(warning.message) for warning in recwarn] == [True]


def test_the_window_shows_a_notice(path):
    Path("a.bas").write_text('10 save "old",8\n20 goto 20\n')
    told = []
    with Session("a.bas", Options(disk=path, speed=100)) as session:
        player = Player(session, False, told.append)
        player.play(lambda: None, lambda: (told or session.c64.seconds > 20) and player.quit())
    assert player.notice.is_trouble and '"old": 63' in player.notice.text and len(told) == 1


def test_closing_finishes_a_long_save_but_not_an_endless_one(path):
    with C64(path) as c64:
        c64.type('poke 46,120:save "long",8\n')
    assert Disk(path).find("long")[0].closed and len(Disk(path).get("long")) > 28_000
    with C64(path) as c64:
        c64.type('10 open 2,8,2,"long":get#2,a$:close 2:goto 10\nrun\n')
        began = c64.seconds
    assert c64.seconds - began < 3


def test_what_the_host_refuses_is_kept_elsewhere(path, monkeypatch):
    def refuse(*_, **__):
        raise StorageError(f"cannot write: {os.strerror(errno.EIO)}")

    monkeypatch.setattr("c64emu.media.hostfile.write_atomically", refuse)
    result = run(WRITE.format("new,s,w"))
    kept = Path(result.stderr.rpartition(" is kept as ")[2].strip())
    assert (result.exit_code, Disk(kept).get("new"), "new" in Disk(path)) == (2, b"X\r", False)
    assert list(kept.parent.iterdir()) == [kept]


def places(value, trail=()):
    yield trail
    if isinstance(value, list) or (isinstance(value, dict) and "base64" not in value):
        for key in range(len(value)) if isinstance(value, list) else value:
            yield from places(value[key], (*trail, key))


@pytest.mark.filterwarnings("ignore::c64emu.C64Warning")
@pytest.mark.parametrize("opens", ['open 2,8,2,"old":open 3,8,3,"w,s,w":open 4,8,4,"#"', 'open 2,8,2,"r,l,a"'])
def test_a_snapshot_with_any_bad_drive_field_is_refused_or_carries_on(path, opens):
    c64 = C64(Disk(path).copy(), printer="paper.txt")
    c64.type(
        f"1 for i=2 to 4:close i+8:open i+8,8,i:get#i+8,a$:print#i+8,1:next:open 1,8,15:get#1,a$:close 1\n{opens}\n"
    )
    c64.wait_idle()
    (snapshot := c64.snapshot()).save("a.snapshot")
    text = gzip.decompress(Path("a.snapshot").read_bytes())
    rng, refused = random.Random(5), 0
    for trail in list(places(json.loads(text)["peripherals"]))[1:]:
        for bad in rng.sample([None, -1, 255, 1 << 40, 1.5, "x", [], {}, {"base64": ""}, {"base64": "AAAA"}], 3):
            document = json.loads(text)
            parent = document["peripherals"]
            for key in trail[:-1]:
                parent = parent[key]
            parent[trail[-1]] = bad
            Path("b.snapshot").write_bytes(gzip.compress(json.dumps(document).encode(), 0))
            try:
                c64.restore("b.snapshot")
            except InputError:
                refused += 1
                continue
            c64.type("goto 1\n")
            c64.run(2)
            c64.close()
            c64.restore(snapshot)
    assert refused > 50
