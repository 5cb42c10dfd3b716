"""The one way of opening a file to run it, whatever its kind: for `C64.start`, `c64emu run` and a drop on the window.

To add a kind: give `Software` a field for it, add its reader to READERS, and let `C64.start` put it into the machine.
It then opens from an archive too.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from c64emu.errors import InputError
from c64emu.formats.containers import recorded_program, wrap_recorded
from c64emu.formats.program import Program, from_prg, parse_program, read_program
from c64emu.media.archive import DISK_KINDS, Item, unpack

if TYPE_CHECKING:
    from c64emu.formats.tap import TapeFile
    from c64emu.media.cartridge import CartridgeFile
    from c64emu.media.disk import Disk, HostPath
    from c64emu.media.tape import TapeImage


class Beside(NamedTuple):
    """The files that lie beside a program, in its folder or its archive."""

    folder: Path | None = None
    files: Mapping[str, bytes] = {}  # if there is no folder


class Software:
    """What some files hold, read and checked, and ready to go into a machine."""

    def __init__(self, name: str = "", member: str | None = None, dialect: str | None = None) -> None:
        self.name = name  # of the first file, for messages
        self.member = member  # which program is wanted, of those on a disk, on a tape or in an archive
        self.dialect = dialect
        self.program: Program | None = None
        self.disks: list[Disk] = []  # for drive 8; several are a set
        self.disk_number = 1  # that of the one to start with
        self.beside: Beside | None = None
        self.includes: dict[str, str] = {}  # the text of the files in its archive that listings include
        self.snapshot: Path | None = None
        self.cartridge: CartridgeFile | None = None
        self.tape: TapeImage | None = None
        self.tape_file: TapeFile | None = None  # that of `program`

    def use_disks(self, disks: "list[Disk]") -> None:
        """Run with these in place of those that it came on."""
        self.disks, self.disk_number = disks, self.disk_number if len(disks) == len(self.disks) else 1

    def leave_folder(self) -> None:
        """A program that is given a disk does not see the files in its folder as well."""
        if self.beside and self.beside.folder:
            self.beside = None

    def require_program(self) -> Program:
        if self.program is None:
            raise InputError(f"{self.name} is not a program and has none in it to take out; `c64emu run` opens it")
        return self.program


def open_software(
    paths: "HostPath | Sequence[HostPath]", member: str | None = None, dialect: str | None = None
) -> Software:
    """The first path is what to run. Any others are further disks."""
    first, *others = [paths] if isinstance(paths, str | os.PathLike) else paths or [""]
    software = Software(os.fspath(first), member, dialect)
    items = unpack(first)
    if len(items) == 1 and items[0].packed is None:
        READERS.get(items[0].kind, _read_program)(software, items[0])
        software.beside = None if software.disks or software.snapshot else _folder_of(items[0].path)
    else:
        _read_archive(software, items)
    runs_from_disk = bool(software.disks)
    if others:
        from c64emu.media.disk import Disk

        software.disks += [disk for path in others for disk in Disk.all_in(path)]
    if runs_from_disk:
        _take_program_from_disk(software)
    return software


def _read_disk(software: Software, item: Item) -> None:
    from c64emu.media.disk import Disk
    from c64emu.media.mounting import mount

    software.disks.append(Disk.of(mount(item)))


def _read_program(software: Software, item: Item) -> None:
    """It refuses, by name, every kind of file that has no reader."""
    if item.packed is None:
        software.program = read_program(item.name, software.dialect, software.member)
    else:
        software.program = parse_program(item.packed, item.name, software.dialect, software.member, software.includes)


def _read_cartridge(software: Software, item: Item) -> None:
    from c64emu.media.cartridge import CartridgeFile

    if software.member is not None:
        raise InputError(f"{item.name} is a cartridge, so it has no program {software.member!r} in it")
    software.cartridge = CartridgeFile.of(item)


def _read_tape(software: Software, item: Item) -> None:
    from c64emu.media.tape import TapeImage

    software.tape = TapeImage.of(item)
    software.tape_file = recorded_program(software.tape.pulses, item.name, software.member)
    software.program = from_prg(wrap_recorded(software.tape_file).data, item.name)


def _read_snapshot(software: Software, item: Item) -> None:
    if item.packed is not None:
        raise InputError(f"{item.name} is a snapshot; unpack it first")
    software.snapshot = item.path


# By the kind's name in `formats.kinds`. Of the files in an archive, that whose kind comes first here is run.
READERS: dict[str | None, Callable[[Software, Item], None]] = {
    **dict.fromkeys(DISK_KINDS, _read_disk),
    "crt": _read_cartridge,
    "t64": _read_program,
    "tap": _read_tape,
    "snapshot": _read_snapshot,
}


def _folder_of(path: Path) -> Beside | None:
    return Beside(Path(os.path.realpath(path)).parent) if os.path.isfile(path) else None  # noqa: PTH113


def _read_archive(software: Software, items: list[Item]) -> None:
    """All of its disks form a set. Otherwise one file is run, and the rest lie beside it."""
    from c64emu.media.choosing import choose, files_beside, included_files

    software.includes = included_files(items)
    chosen, software.member = choose(items, list(READERS), software.name, software.member, software.includes)
    if chosen.kind in DISK_KINDS:
        disks = [item for item in items if item.kind in DISK_KINDS]
        software.disk_number = disks.index(chosen) + 1
        for item in disks:
            _read_disk(software, item)
        return
    READERS.get(chosen.kind, _read_program)(software, chosen)
    software.beside = _folder_of(chosen.path) if len(items) == 1 else Beside(files=files_beside(chosen, items))


def _take_program_from_disk(software: Software) -> None:
    """From the disk to start with or, if that has no such program, from the first that has."""
    numbers = sorted(range(1, len(software.disks) + 1), key=lambda number: number != software.disk_number)
    for number in numbers:
        with suppress(InputError):
            software.program, software.disk_number = software.disks[number - 1].program(software.member), number
            return
    software.disks[software.disk_number - 1].program(software.member)  # raises why not
