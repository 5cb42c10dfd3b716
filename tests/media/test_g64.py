"""Disks as their tracks' bits: group code, and .g64 files."""

import gzip
import random
import shutil
import struct
import subprocess

import pytest

from c64emu import C64, Disk, InputError
from c64emu.media import gcr
from c64emu.media.g64 import RawImage, read_rings, to_raw
from c64emu.media.geometry import D64
from c64emu.media.image import NO_ERROR, Image

DATA = random.Random(1).randbytes(6000)
FIRST_TRACK = 12 + 8 * 84


@pytest.fixture
def path(tmp_path):
    Disk.new(tmp_path / "raw.g64").put(DATA, "data", "seq")
    return tmp_path / "raw.g64"


def test_group_code_has_five_bits_for_four():
    assert gcr.encode(bytes([0x08, 0x01, 0x00, 0x01])) == bytes.fromhex("52 54 b5 29 4b")


@pytest.mark.parametrize("error", [1, 2, 4, 5, 9, 11])
def test_blocks_and_their_errors_come_back_from_the_tracks(error):
    blocks = random.Random(error).randbytes(D64.standard_size)
    image = RawImage(to_raw(Image(blocks + bytes([error]).ljust(683, b"\1"))))
    assert [image.error_byte((1, sector)) for sector in (0, 1)] == [error, 1]
    assert image.peek(256, D64.standard_size - 256) == blocks[256:]


@pytest.mark.parametrize("turn", [1, 3, 45, 199, 1500, 61_530])
def test_a_track_may_start_at_any_bit(turn):
    sectors = [gcr.Sector(NO_ERROR, bytes([number]) * 256, b"AB") for number in range(21)]
    ring = gcr.record_track(1, sectors)
    bits = f"{int.from_bytes(ring):0{8 * len(ring)}b}"
    ring = int(bits[turn:] + bits[:turn], 2).to_bytes(len(ring))
    assert [sector[:3] for sector in gcr.read_track(1, ring)] == [sector[:3] for sector in sectors]
    ring = gcr.rewrite(ring, gcr.read_track(1, ring)[0].data_at, DATA[:256])
    assert [sector.block for sector in gcr.read_track(1, ring)] == [DATA[:256]] + [each.block for each in sectors[1:]]


def test_a_save_leaves_the_other_tracks_as_they_are(path):
    image = RawImage(path.read_bytes())
    assert image.put_ring(69, DATA)
    path.write_bytes(image.contents)
    before = read_rings(path.read_bytes())
    with C64(path) as c64:
        c64.type('10 rem kept\nsave"mine",8\n')
    after = read_rings(path.read_bytes())
    assert b"KEPT" in Disk(path).get("mine")
    assert after[69] == DATA
    assert sum(after[half_track] != ring for half_track, ring in before.items()) == 2


def test_formatting_records_every_track_afresh(path):
    with C64(path) as c64:
        c64.type('open1,8,15,"n:fresh,xy":close1\n')
        c64.wait_idle()
    disk = Disk(path)
    assert (disk.name, disk.ls(), disk.medium.volume.image.recorded_id) == ("fresh", [], b"XY")


def test_a_save_to_one_in_an_archive_is_there_next_time(path):
    (archive := path.with_suffix(".g64.gz")).write_bytes(gzip.compress(path.read_bytes()))
    Disk(archive).put(b"more", "more", "seq")
    assert (Disk(archive).get("data"), Disk(archive).get("more")) == (DATA, b"more")


def test_a_snapshot_holds_the_tracks(path, tmp_path):
    C64(path).snapshot().save(tmp_path / "state")
    assert bytes(C64.from_snapshot(tmp_path / "state").disk) == path.read_bytes()


@pytest.mark.skipif(not shutil.which("c1541"), reason="needs VICE's c1541")
def test_c1541_and_we_read_each_others_files(path, tmp_path):
    subprocess.run(["c1541", path, "-bread", tmp_path / "out", "17", "0"], capture_output=True, check=True)
    assert (tmp_path / "out").read_bytes()[2:] == DATA[:254]
    (tmp_path / "out").write_bytes(DATA)
    theirs = ["-format", "theirs,ab", "g64", tmp_path / "theirs.g64", "-write", tmp_path / "out", "data"]
    subprocess.run(["c1541", *theirs], capture_output=True, check=True)
    assert Disk(tmp_path / "theirs.g64").get("data") == DATA


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file[:100], "cut short before its first track"),
        (lambda file: file[:9000], "cut short in or before track 2"),
        (lambda file: file[:8] + b"\7" + file[9:], "version 7"),
        (lambda file: file[:12] + struct.pack("<I", 20) + file[16:], "track 1 lies in the header"),
        (lambda file: file[:FIRST_TRACK] + b"\xff\xff" + file[FIRST_TRACK + 2 :], "track 1 has 65,535 bytes"),
        (lambda file: b"X" + file[1:], "does not start with GCR-1541"),
        (lambda file: file + bytes(2 << 20), "over 2 MiB"),
    ],
)
def test_damage_is_named(path, damage, message):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        Disk(path)


def test_a_file_with_random_damage_opens_or_is_refused(path):
    whole, chance, opened = path.read_bytes(), random.Random(3), 0
    directory = struct.unpack_from("<I", whole, 12 + 4 * 34)[0]
    for _ in range(120):
        file = bytearray(whole)
        for _ in range(chance.randint(1, 4)):
            at = chance.choice([chance.randrange(8, FIRST_TRACK + 2), directory + chance.randrange(800), directory])
            file[at : at + 2] = chance.choice([chance.randbytes(2), b"\xff\xff", b"\0\0", b"\x09\0"])
        path.write_bytes(file[: chance.choice([len(file)] * 9 + [chance.randrange(len(file))])])
        try:
            disk = Disk(path)
            disk.ls()
            disk.put(b"more", "more", "seq")
        except InputError:
            continue
        assert Disk(path).get("more") == b"more"
        opened += 1
    assert 10 < opened < 110
