"""Disks and tapes as the commands that only read them want them."""

import os

from c64emu.formats.containers import TAPE_KINDS, files_on_tape
from c64emu.media.archive import DISK_KINDS, Item, unpack
from c64emu.media.convert import RESERVED_FIRST, kind_named, name_for_disk, openable
from c64emu.media.disk import Disk
from c64emu.media.hostnames import C64File
from c64emu.media.layout import free_name, image_of, require_room
from c64emu.media.medium import Medium
from c64emu.media.mounting import mount_all


def disks_to_read(path: str) -> list[Disk]:
    """A copy in memory of each disk at a path or, if it has only tapes, a disk with the files of each.

    A copy need not look at the host for changes before each file is read.
    """
    items = [] if os.path.isdir(path) else unpack(path)  # noqa: PTH112  (Path.is_dir raises if it may not look)
    tapes = [item for item in items if item.kind in TAPE_KINDS]
    if tapes and not any(item.kind in DISK_KINDS for item in items):
        return [Disk.of(Medium(_image_of_tape(tape), title=tape.name)) for tape in tapes]
    return [Disk.of(Medium(medium.saved, title=medium.name)) for medium in mount_all(path, items)]


def _image_of_tape(tape: Item) -> bytes:
    """Files on a tape often have the same name, or none."""
    files: dict[bytes, C64File] = {}
    size = 0
    for file in files_on_tape(tape.read(), tape.name):
        require_room(tape.name, len(files) + 1, size := size + len(file.data))
        name = free_name([openable(file.name).lstrip(b"".join(RESERVED_FIRST)) or b"FILE"], files, b" ")
        files[name] = C64File(name, kind_named(file.type), file.data)
    return image_of(name_for_disk(tape.file_name), files.values())
