"""A .tap file for the Datasette, and the files on a tape as `c64emu disk` shows them."""

import os
from itertools import count
from typing import NamedTuple, Self

from c64emu.errors import InputError
from c64emu.formats.containers import TAPE_KINDS, files_on_tape
from c64emu.formats.tap import read_pulses, standard_files
from c64emu.media.archive import DISK_KINDS, Item, only_item, unpack
from c64emu.media.convert import RESERVED_FIRST, name_for_disk, openable
from c64emu.media.directory import NAME_LENGTH
from c64emu.media.disk import Disk
from c64emu.media.geometry import D81
from c64emu.media.medium import Medium
from c64emu.media.volume import blank_image


class TapeImage(NamedTuple):
    name: str
    pulses: bytes

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        return cls.of(only_item(path, "tap", "tape recording"))

    @classmethod
    def of(cls, item: Item) -> Self:
        pulses = read_pulses(item.read(), item.name)
        if not pulses:
            raise InputError(f"{item.name} is a tape with nothing on it; it is empty or cut short")
        return cls(item.name, pulses)

    @property
    def has_program(self) -> bool:
        """One that the KERNAL could load."""
        return any(file.is_program for file in standard_files(self.pulses))


def disks_to_read(path: str) -> list[Disk]:
    """The disks at a path or, if it has only tapes, a disk in memory with the files of each."""
    items = [] if os.path.isdir(path) else unpack(path)  # noqa: PTH112  (Path.is_dir raises if it may not look)
    tapes = [item for item in items if item.kind in TAPE_KINDS]
    if not tapes or any(item.kind in DISK_KINDS for item in items):
        return Disk.all_in(path)
    return [_as_disk(tape) for tape in tapes]


def _as_disk(tape: Item) -> Disk:
    """Files on a tape often have the same name, or none."""
    disk = Disk.of(Medium(blank_image(name_for_disk(tape.file_name), geometry=D81)))
    with disk.together():
        for file in files_on_tape(tape.read(), tape.name):
            stem = openable(file.name).lstrip(b"".join(RESERVED_FIRST)) or b"FILE"
            endings = (b" %d" % number if number > 1 else b"" for number in count(1))
            names = (stem[: NAME_LENGTH - len(ending)] + ending for ending in endings)
            disk.put(file.data, next(name for name in names if name not in disk), file.type)
    return disk
