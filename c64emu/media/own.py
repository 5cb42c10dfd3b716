"""The disks in the data folder: each program's own, and the changed copies of disks from archives and snapshots.

Beside a disk NAME.d64 is a note, NAME.json, that says whose it is. A disk without one belongs to the path that its
name was made from.
"""

import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from c64emu.errors import InputError
from c64emu.formats.document import read_file
from c64emu.media.host import Host
from c64emu.media.hostfile import HostFile
from c64emu.media.images import suffix_of
from c64emu.media.medium import Medium
from c64emu.storage import data_folder, numbered, replace_file

_NOTE = ".json"
_LINES_KEPT = 64
DIGITS = 12  # of a digest, in a disk's name


class Owner(NamedTuple):
    """A program's file, with what it takes to know it again under another path."""

    path: str
    sha256: str = ""
    inode: int = 0
    lines: tuple[int, ...] = ()  # the lowest checksums of its lines, which are a fair sample of them

    @classmethod
    def of(cls, program: Path) -> Self:
        """Only a regular file can be read twice, and so be known by its contents."""
        import hashlib

        path = os.path.realpath(program)
        with suppress(OSError, InputError):
            if program.is_file():
                data = read_file(program)
                lines = sorted({zlib.crc32(line) for line in re.split(rb"[\r\n\0]+", data) if line})
                return cls(path, hashlib.sha256(data).hexdigest(), program.stat().st_ino, tuple(lines[:_LINES_KEPT]))
        return cls(path)

    @classmethod
    def noted_for(cls, disk: Path) -> Self | None:
        import json

        try:
            note = json.loads(disk.with_suffix(_NOTE).read_bytes())
            return cls(str(note["path"]), str(note["sha256"]), int(note["inode"]), tuple(map(int, note["lines"])))
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def note_for(self, disk: Path) -> None:
        """The disk matters more than its note, so a failure is no error."""
        import json

        if self != self.noted_for(disk):
            with suppress(OSError):
                replace_file(disk.with_suffix(_NOTE), json.dumps(self._asdict()).encode())

    def has_moved_to(self, other: "Owner") -> bool:
        """Whether it is gone and the other has its contents, or is the same file or name with most of its lines."""
        same_file = self.inode == other.inode or Path(self.path).name == Path(other.path).name
        is_edited = same_file and 2 * len(set(self.lines) & set(other.lines)) > max(len(self.lines), len(other.lines))
        return bool(self.sha256) and (self.sha256 == other.sha256 or is_edited) and not os.path.lexists(self.path)


class OwnDiskFile(HostFile):
    """It is made at the first write, and its note with it."""

    def __init__(self, path: Path, owner: Owner) -> None:
        super().__init__(path)
        self.owner = owner

    def store(self, data: bytes, saved: bytes) -> Host:
        self.owner.note_for(self.path)
        return super().store(data, saved)


def disks_folder() -> Path:
    return data_folder() / "disks"


def own_disks() -> Iterator[tuple[Path, Owner | None]]:
    for disk in sorted(disks_folder().glob("[!.]*")):
        if disk.suffix != _NOTE:
            yield disk, Owner.noted_for(disk)


def disk_of(program: Owner) -> Path:
    """Where the program's own disk is, or will be. That is the one made for its path, or one that it has moved from."""
    import hashlib

    real = _comparable(program.path)
    usual = _disk_named(Path(real).stem, hashlib.sha256(os.fsencode(real)).hexdigest(), ".d64")
    if os.access(usual, os.F_OK) and _comparable((Owner.noted_for(usual) or program).path) == real:
        return usual
    owners = {disk: owner for disk, owner in own_disks() if owner}
    if mine := [disk for disk, owner in owners.items() if _comparable(owner.path) == real]:
        return max(mine, key=lambda disk: disk.stat().st_mtime_ns)
    if left := [disk for disk, owner in owners.items() if owner.has_moved_to(program)]:
        return max(left, key=lambda disk: (owners[disk].inode == program.inode, disk.stat().st_mtime_ns))
    return next(disk for disk in numbered(usual) if disk not in owners)


def own_medium(path: Path, owner: Owner, first_contents: Callable[[], bytes]) -> Medium:
    host = OwnDiskFile(path, owner)
    if not os.access(path, os.F_OK):
        return Medium(first_contents(), host)
    owner.note_for(path)
    return Medium(host.read() or first_contents(), host)


def kept_copy(name: str, digest: str, image: bytes) -> Medium:
    """For a disk in a file that is never changed. What is saved goes to a copy, which is found again by `digest`."""
    path = _disk_named(Path(name).stem.lower(), digest, suffix_of(image))
    path = min(disks_folder().glob(f"*-{digest[:DIGITS]}{path.suffix}"), default=path)  # the file may be renamed
    medium = own_medium(path, Owner(os.path.abspath(name)), lambda: image)  # noqa: PTH100
    medium.title = name
    return medium


def plain_name(stem: str) -> str:
    """One that is safe in any folder."""
    return re.sub(r"[^a-z0-9]+", "-", stem.lower())[:40].strip("-") or "program"


def _disk_named(stem: str, digest: str, suffix: str) -> Path:
    return disks_folder() / f"{plain_name(stem)}-{digest[:DIGITS]}{suffix}"


def _comparable(path: str) -> str:
    return path.lower() if sys.platform == "darwin" else os.path.normcase(path)  # macOS ignores case, unknown to it
