"""Random sequences of DOS commands, against a dictionary and against other people's tools."""

import random
import shutil
import subprocess

import pytest
from conformance.d64read import read_disk
from d64 import DiskImage
from d64.scripts import d64_fsck
from drive.client import OK, Client

from c64emu import Disk

NAMES = [stem + end for stem in "ABC" for end in "1234"]
KINDS = {"S": "seq", "P": "prg", "U": "usr"}


class Session:
    """Each method does one thing to the drive and to `files`, and checks the status."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.dos = Client()
        self.files = {}  # name: (type, bytes) or ("rel", list of records)

    def data(self):
        return self.rng.randbytes(self.rng.choice([1, 253, 254, 255, 508, self.rng.randrange(1, 6000)]))

    def write(self, name):
        letter, data, replace = self.rng.choice("SPU"), self.data(), self.rng.random() < 0.5
        code = "00" if name not in self.files else "63" if not replace else "00"
        if code == "00" and self.files.get(name, [KINDS[letter]])[0] != KINDS[letter]:
            code = "64"
        assert self.dos.save(f"{'@0:' * replace}{name},{letter},W", data)[:2] == code
        if code == "00":
            self.files[name] = (KINDS[letter], data)

    def append(self, name):
        data, (kind, old) = self.data(), self.files.get(name, (None, b""))
        code = {None: "62", "rel": "64"}.get(kind, "00")
        assert self.dos.save(f"{name},A", data)[:2] == code
        if code == "00":
            self.files[name] = (kind, old + data)

    def write_record(self, name):
        kind, records = self.files.get(name, ("rel", []))
        length = len(records[0]) if kind == "rel" and records else self.rng.randrange(2, 255)
        assert self.dos.open(3, f"{name},L,{chr(length)}")[:2] == ("00" if kind == "rel" else "64")
        if kind == "rel":
            number = self.rng.randrange(140 if name == "A1" else 30)
            data = self.rng.randbytes(self.rng.randint(1, length))
            self.dos.position(3, number + 1)
            self.dos.print(3, data)
            count = -(-(number + 1) * length // 254) * 254 // length
            records = records + [b"\xff".ljust(length, b"\0")] * (count - len(records))
            records[number] = data.ljust(length, b"\0")
            self.files[name] = ("rel", records)
        self.dos.close(3)

    def scratch(self, name):
        pattern = self.rng.choice([name, name, name[0] + "*", "?" + name[1]])
        gone = [old for old in self.files if all(a in (b, "*", "?") for a, b in zip(pattern, old, strict=True))]
        assert self.dos.command(f"S0:{pattern}") == f"01, FILES SCRATCHED,{len(gone):02},00"
        self.files = {old: file for old, file in self.files.items() if old not in gone}

    def rename_or_copy(self, name):
        old, verb = self.rng.choice(NAMES), self.rng.choice("RC")
        code = "62" if old not in self.files else "63" if name in self.files else "00"
        if verb == "C" and self.dos.disk.blocks_free < 300:
            return
        assert self.dos.command(f"{verb}0:{name}={old}")[:2] == code
        if code == "00":
            self.files[name] = self.files.pop(old) if verb == "R" else self.files[old]

    def housekeep(self, name):
        command = self.rng.choice(["V", "V", "I", "I", "I", "N:FRESH"])
        assert self.dos.command(command) == OK
        if command == "N:FRESH":
            self.files.clear()

    def run(self, steps):
        actions = [self.write, self.append, self.write_record, self.scratch, self.rename_or_copy, self.housekeep]
        for _ in range(steps):
            action = self.rng.choices(actions, [8, 4, 3, 2, 4, 1])[0]
            (action if self.dos.disk.blocks_free > 160 else self.scratch)(self.rng.choice(NAMES))
        return {name: (kind, b"".join(data) if kind == "rel" else data) for name, (kind, data) in self.files.items()}


@pytest.fixture(params=range(25))
def outcome(request, tmp_path):
    session = Session(request.param)
    files = session.run(80)
    session.dos.disk.save_as(tmp_path / "disk.d64")
    return tmp_path / "disk.d64", files


def test_the_image_holds_what_the_model_says(outcome):
    path, files = outcome
    disk = Disk(path)
    assert {file.name.upper(): (file.type, disk.get(file)) for file in disk.ls()} == files
    assert disk.check() == []
    assert read_disk(path.read_bytes())["free"] == 664 - sum(file.blocks for file in disk.ls())


def test_the_d64_package_agrees(outcome, monkeypatch):
    path, files = outcome
    monkeypatch.setattr("sys.argv", ["d64-fsck", "--quiet", str(path)])
    d64_fsck.main()  # which exits if it finds a fault
    with DiskImage(path) as image:
        assert {entry.name.decode() for entry in image.iterdir()} == set(files)


@pytest.mark.skipif(not shutil.which("cbmconvert"), reason="needs cbmconvert")
def test_cbmconvert_agrees(outcome, tmp_path):
    path, files = outcome
    (folder := tmp_path / "out").mkdir()
    result = subprocess.run(["cbmconvert", "-v1", "-N", "-d", path], cwd=folder, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert {file.stem.upper(): file.read_bytes() for file in folder.iterdir()} == {
        name: data for name, (_, data) in files.items()
    }
