import copy
import gzip
import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Pool
from pathlib import Path

import pytest
from running import outcome, started

from c64emu import C64, Disk, InputError, Snapshot
from c64emu.machine.roms import own_roms

TRANSFERS = """
10 open 2,8,2,"numbers,s,w":for i=1 to 80:print#2,rnd(0):next:close 2
20 open 2,8,2,"numbers,s,r":for i=1 to 80:input#2,a:s=s+a:next:close 2
30 print s;ti
"""


def through_a_file(c64, folder):
    c64.snapshot().save(folder / "state.snapshot")
    return C64.from_snapshot(folder / "state.snapshot")


def onto_another(c64, _):
    other = C64(model="ntsc")
    other.restore(c64.snapshot())
    return other


WAYS = {
    "copy": lambda c64, _: c64.copy(),
    "deepcopy": lambda c64, _: copy.deepcopy(c64),
    "pickle": lambda c64, _: pickle.loads(pickle.dumps(c64)),
    "file": through_a_file,
    "restore": onto_another,
}


@pytest.mark.parametrize("way", WAYS)
def test_a_copy_carries_on_cycle_for_cycle_from_the_middle_of_a_transfer(way, tmp_path):
    chance = random.Random(way)
    for _ in range(15):
        c64 = started(TRANSFERS)
        c64.run(cycles=chance.randrange(5_000_000))
        twin = WAYS[way](c64, tmp_path)
        assert outcome(twin) == outcome(c64)


def test_a_snapshot_can_be_used_again_and_again():
    c64 = started(TRANSFERS)
    c64.run(seconds=1)
    snapshot = c64.snapshot()
    first = outcome(c64)
    c64.restore(snapshot)
    assert outcome(c64) == first


def test_restoring_keeps_what_was_saved_to_the_users_disk_since(tmp_path):
    Disk.new(tmp_path / "mine.d64")
    with C64(tmp_path / "mine.d64") as c64:
        snapshot = c64.snapshot()
        c64.type('10 rem\nsave"first",8\n')
        c64.wait_idle()
        c64.restore(snapshot)
        c64.type('20 rem\nsave"second",8\n')
        c64.wait_idle()
    assert [file.name for file in Disk(tmp_path / "mine.d64").ls()] == ["first", "second"]


def test_a_copy_does_not_write_to_the_users_disk(tmp_path):
    before = bytes(Disk.new(tmp_path / "mine.d64"))
    with C64(tmp_path / "mine.d64") as c64, c64.copy() as twin:
        twin.type('10 rem\nsave"first",8\n')
        twin.wait_idle()
        assert "first" in twin.disk
    assert (tmp_path / "mine.d64").read_bytes() == before


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, Pool])  # any ProcessPoolExecutor hangs under Wine 8
def test_pools_spread_machines(pool):
    machines = [started(TRANSFERS, seed=seed) for seed in range(4)]
    expected = [outcome(c64.copy()) for c64 in machines]
    with pool(2) as workers:
        assert list(workers.map(outcome, machines)) == expected


def test_a_file_names_other_roms_and_does_not_hold_them(tmp_path):
    own_roms()._replace(kernal=own_roms().kernal.replace(b"SEARCHING", b"RUMMAGING")).export(tmp_path / "roms")
    C64(roms=tmp_path / "roms").snapshot().save(tmp_path / "state")
    assert json.loads(gzip.decompress((tmp_path / "state").read_bytes()))["roms"].keys() == {"name", "sha256"}
    with pytest.raises(InputError, match=r"needs the ROM set 'basic.bin, kernal.bin, chargen.bin'"):
        C64.from_snapshot(tmp_path / "state")
    assert "ready" in C64.from_snapshot(tmp_path / "state", roms=tmp_path / "roms").screen


def test_bad_files_are_refused_and_leave_the_machine_alone(tmp_path):
    c64, path = C64(), tmp_path / "state"
    c64.snapshot().save(path)
    whole = path.read_bytes()
    document = json.loads(gzip.decompress(whole))

    def packed(value):
        return gzip.compress(json.dumps(value).encode())

    wild = document | {"machine": document["machine"] | {"bus": document["machine"]["bus"] | {"pc": 1 << 20}}}
    bus = document["machine"]["bus"]
    stuck = document | {"machine": document["machine"] | {"bus": bus | {"vic": bus["vic"] | {"review_at": 0}}}}
    for contents, message in [
        (packed(stuck), "does not fit its other times"),
        (b"", "not a whole c64emu snapshot"),
        (whole[:-20], "cut short"),
        (b"10 print", "another kind of file"),
        (packed([1]), "not a whole c64emu snapshot"),
        (packed(document | {"version": 99}), "version 99; upgrade"),
        (packed(document | {"peripherals": {"drives": [{}]}}), "not a whole c64emu snapshot"),
        (packed(wild), "its pc is out of range"),
        (gzip.compress(bytes(20 << 20)) * 7, "over 128 MiB"),
    ]:
        path.write_bytes(contents)
        with pytest.raises(InputError, match=message):
            c64.restore(path)
    with pytest.raises(InputError, match="cannot read"):
        Snapshot.load(tmp_path / "nowhere")
    assert c64.snapshot().machine == C64().snapshot().machine


def test_a_file_of_version_1_carries_on():
    """It was saved in the middle of a PRINT#, with a sprite moving and a note playing. It is never made again."""
    c64 = C64.from_snapshot(Path(__file__).with_name("version-1.snapshot"))
    assert "sum" not in c64.screen
    c64.wait_idle()
    assert "sum 5050" in c64.screen
    assert c64.disk.get("numbers").split() == [str(number).encode() for number in range(1, 101)]
    assert (c64.memory[53248], c64.memory[54300]) == (100, 255)


def test_a_file_of_version_2_carries_on():
    """It was saved while writing a file, with a sprite, a note and a byte in an REU. It is never made again."""
    c64 = C64.from_snapshot(Path(__file__).with_name("version-2.snapshot"))
    assert "sum" not in c64.screen
    c64.wait_idle()
    assert "sum 5050  77" in c64.screen
    assert c64.disk.get("numbers").split() == [str(number).encode() for number in range(1, 101)]
    assert (c64.memory[53248], c64.memory[54300]) == (100, 255)
