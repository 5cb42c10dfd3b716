"""Where c64emu keeps its files on the host, and how it writes one so that it is never left half written."""

import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from c64emu.errors import StorageError

_TEMPORARY_SUFFIX = ".c64emu-draft"
_JOURNAL_SUFFIX = ".c64emu-journal"
_NAME_KEPT = 40  # characters of a file's name in those of its temporary files
_SHARING_SECONDS = 2.0  # how long to wait on Windows for a process that shares the file with no writer
_NOTHING = slice(0)


def data_folder() -> Path:
    """Where downloaded programs and the programs' own disks are kept. It may not exist yet."""
    if folder := os.environ.get("C64EMU_DATA"):
        return Path(folder).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("c64emu", appauthor=False)


def numbered(path: Path) -> Iterator[Path]:
    """The path, and then NAME-2, NAME-3 and so on."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def unused(path: Path) -> Path:
    return next(other for other in numbered(path) if not os.path.lexists(other))


def write_atomically(path: Path, data: bytes, last: slice = _NOTHING) -> None:
    """Write the file, or the one that it links to. It keeps its mode, its owner and its hard links.

    A new file takes its place in one step. Where that would lose its links or its owner, or Windows forbids it
    because another process has it open, it is overwritten instead, with the bytes in `last` after all others.
    """
    try:
        if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
            path.write_bytes(data)
        elif not _replace(real := Path(os.path.realpath(path)), data):
            _overwrite(real, data, last)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None


def replace_file(path: Path, data: bytes) -> None:
    """Put a new file under this name in one step. Nothing that the name was linked with changes. Raises OSError."""
    with _temporary_file(path, data) as temporary:
        temporary.replace(path)


def read_whole(path: Path) -> bytes:
    """The file's contents, as they were meant if their overwriting is under way or was cut short. Raises OSError."""
    data = path.read_bytes()
    try:
        journal = _journal_of(path).read_bytes()
    except OSError:
        again = path.read_bytes()  # a writer may have finished since the first reading
        return data if again == data else again
    old, new = journal[: len(data)], journal[len(data) :]
    is_torn = len(new) == len(data) and data != old and all(map(tuple.__contains__, zip(old, new, strict=True), data))
    return new if is_torn else data


def recover(path: Path) -> None:
    """Finish or clear away what killed processes left of their writing to a file. Only its one writer may do that."""
    import glob

    with suppress(OSError):
        if (journal := _journal_of(path)).exists():
            if (whole := read_whole(path)) != path.read_bytes():
                _write_in_place(path, whole, _NOTHING)
            journal.unlink()
    if len(path.name) <= _NAME_KEPT:  # or they might be another file's
        with suppress(OSError):
            for temporary in path.parent.glob(f".{glob.escape(path.name)}.{'?' * 12}{_TEMPORARY_SUFFIX}"):
                temporary.unlink()


def _journal_of(path: Path) -> Path:
    return path.with_name(f".{path.name}{_JOURNAL_SUFFIX}")


@contextmanager
def _temporary_file(path: Path, data: bytes) -> Iterator[Path]:
    """A whole new file beside the path and with its mode, which is removed unless it has been renamed."""
    temporary = path.with_name(f".{path.name[: _NAME_KEPT + 1]}.{os.urandom(6).hex()}{_TEMPORARY_SUFFIX}")
    try:
        with temporary.open("xb") as file:
            with suppress(OSError):  # there may be no old file, and not every file system has modes
                temporary.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield temporary
    finally:
        with suppress(OSError):
            temporary.unlink()


def _replace(path: Path, data: bytes) -> bool:
    """Whether a new file could take the old one's place with no loss. A read-only file is not got past that way."""
    old = path.stat() if path.exists() else None
    if old and (old.st_nlink > 1 or not os.access(path, os.W_OK)):
        return False
    with _temporary_file(path, data) as temporary:
        new = temporary.stat()
        if old and (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            return False
        try:
            temporary.replace(path)
        except PermissionError:
            if old is None:
                raise
            return False
    return True


def _overwrite(path: Path, data: bytes, last: slice) -> None:
    """Meanwhile a journal beside it holds the old contents and the new, for `read_whole` and `recover`."""
    _await_writable(path)
    journal = _journal_of(path)
    with _temporary_file(path, path.read_bytes() + data) as temporary:
        temporary.replace(journal)
    _write_in_place(path, data, last)
    with suppress(OSError):  # a reader on Windows may have it open, and it does no harm
        journal.unlink()


def _await_writable(path: Path) -> None:
    """Virus scanners and backup tools on Windows keep writers out of a file for a moment."""
    give_up = time.monotonic() + (_SHARING_SECONDS if sys.platform == "win32" and os.access(path, os.W_OK) else 0)
    while True:
        try:
            return path.open("r+b").close()
        except PermissionError:
            if time.monotonic() >= give_up:
                raise
            time.sleep(_SHARING_SECONDS / 100)


def _write_in_place(path: Path, data: bytes, last: slice) -> None:
    start, stop, _ = last.indices(len(data))
    with path.open("r+b") as file:
        for at, end in ((0, start), (stop, len(data)), (start, stop)):
            file.seek(at)
            file.write(data[at:end])
        file.truncate(len(data))
        os.fsync(file.fileno())
