"""The disk that belongs to a program."""

import os
from pathlib import Path

from c64emu.catalogue import NO_PROGRAM, Found, all_programs, find_program, locate
from c64emu.errors import InputError
from c64emu.media.disk import Disk
from c64emu.media.geometry import IMAGE_SUFFIXES
from c64emu.media.own import Owner, disk_of, disks_folder, own_medium
from c64emu.media.software import Software


def scratch_disks(found: Found, software: Software) -> list[Disk]:
    """Copies in memory of the disks that it comes on, or a disk that starts with the files that the program expects."""
    return [disk.copy() for disk in software.disks] or [Disk.in_memory(found.files)]


def _owner(found: Found) -> Owner:
    return Owner(found.name) if found.catalogued else Owner.of(found.path)


def own_disk(found: Found) -> Path:
    """Where the program's own disk is, or will be. That of a catalogued program goes by its name."""
    return disks_folder() / f"{found.name}.d64" if found.catalogued else disk_of(_owner(found))


def open_own_disk(found: Found) -> Disk:
    """It starts with the files that the program expects, and is stored when it is first changed."""
    return Disk.of(own_medium(own_disk(found), _owner(found), lambda: bytes(Disk.in_memory(found.files))))


def owner_name(disk: Path, owner: Owner | None) -> str:
    """What a listing of the programs' own disks says of one."""
    if disk.stem in (NO_PROGRAM.name, *(entry.name for entry in all_programs())):
        return disk.stem
    if owner is None:
        return "(not known until its program runs again)"
    return owner.path + " (gone)" * (bool(owner.sha256) and not os.path.lexists(owner.path))


def find_disk(name: str) -> str:
    """A disk stands for itself. A program, by path or by name, stands for its own disk once it has saved to it."""
    is_file = os.path.isfile(name)  # noqa: PTH113
    is_ready = name.lower() == NO_PROGRAM.name and not is_file
    if Path(name).suffix.lower() in IMAGE_SUFFIXES or not (is_file or is_ready or locate(name)):
        return name
    disk = own_disk(NO_PROGRAM if is_ready else find_program(name))
    if os.access(disk, os.F_OK):
        return str(disk)
    if os.access(name, os.F_OK):  # it may be an archive, or an image under another suffix
        return name
    raise InputError(f"{name} has not saved anything yet, so it has no disk; `c64emu disk ls` shows those that have")
