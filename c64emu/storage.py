"""Writing a file on the host so that it is never left half written."""

import glob
import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from c64emu.errors import StorageError

_DRAFT_SUFFIX = ".c64emu-draft"
_NAME_KEPT = 40  # characters of a file's name in those of its drafts


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file, or the one that it links to, in one step. It keeps its mode, its owner and its hard links."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None


def remove_drafts(path: Path) -> None:
    """Clear away what killed processes left beside a file. Only its one writer may do that."""
    if len(path.name) <= _NAME_KEPT:  # or they might be another file's
        with suppress(OSError):
            for draft in path.parent.glob(f".{glob.escape(path.name)}.{'?' * 12}{_DRAFT_SUFFIX}"):
                draft.unlink()


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name[: _NAME_KEPT + 1]}.{os.urandom(6).hex()}{_DRAFT_SUFFIX}")


def _replace(path: Path, data: bytes) -> None:
    """A new file takes the place of the old one, so that the path always holds one or the other whole.

    If that would lose the old one's links or owner, it is then brought up to date under another name, and moved back.
    """
    draft, alias = _draft_of(path), _draft_of(path)
    try:
        with draft.open("xb") as file:
            moves_back = path.exists() and _take_after(path, draft, alias)
            _fill(file, data)
        draft.replace(path)
        if moves_back:
            with alias.open("r+b") as file:
                _fill(file, data)
            alias.replace(path)
    finally:
        for leftover in (draft, alias):
            with suppress(OSError):
                leftover.unlink()


def _take_after(path: Path, draft: Path, alias: Path) -> bool:
    """Give the draft the file's mode. If it cannot be made the same file in all else, give the file an alias."""
    path.open("ab").close()  # renaming would get past a read-only file
    old, new = path.stat(), draft.stat()
    with suppress(OSError):  # not every file system has modes, or hard links
        draft.chmod(stat.S_IMODE(old.st_mode))
        if old.st_nlink > 1 or (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            alias.hardlink_to(path)
            return True
    return False


def _fill(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.truncate()
    os.fsync(file.fileno())
