"""An image file on the host: read with a limit, written in one step, and by one writer at a time."""

import os
import stat
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from c64emu.drive.image import BLOCKS_BY_SIZE, STANDARD_SIZE
from c64emu.errors import InputError, StorageError
from c64emu.storage import remove_drafts, write_atomically

if TYPE_CHECKING:
    from filelock import BaseFileLock

_OTHER_FORMATS = {".g64": "a raw 1541 image", ".d71": "a 1571 image", ".d81": "a 1581 image", ".gz": "compressed"}


class HostFile:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name = os.fspath(path)
        self.path = Path(os.path.realpath(path))
        self._unlock: Callable[[], object] | None = None

    def read(self) -> bytes | None:
        """The image, or None if there is no such file."""
        try:
            if not stat.S_ISREG(self.path.stat().st_mode):
                raise InputError(f"{self.name} is not a file; give the name of a .d64 disk image")
            with self.path.open("rb") as file:
                size = os.fstat(file.fileno()).st_size
                data = file.read(size) if size in BLOCKS_BY_SIZE else b""
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"cannot read {self.name}: {error.strerror}") from None
        if len(data) in BLOCKS_BY_SIZE:
            return data
        if kind := _OTHER_FORMATS.get(self.path.suffix.lower()):
            raise InputError(f"{self.name} is {kind}, and c64emu reads only .d64 images; convert it first")
        raise InputError(
            f"{self.name} is not a .d64 disk image, or is cut short: it has {size:,} bytes, "
            f"where 35 tracks take {STANDARD_SIZE:,} and none is over {max(BLOCKS_BY_SIZE):,}"
        )

    @property
    def is_read_only(self) -> bool:
        """The mode counts even for a user whom it does not bind."""
        try:
            return not (self.path.stat().st_mode & 0o222 and os.access(self.path, os.W_OK))
        except OSError:
            return False

    @property
    def is_claimed(self) -> bool:
        return self._unlock is not None

    def claim(self, patience: float = 0) -> None:
        """Become the only writer, waiting so many seconds for another to finish."""
        if self.is_read_only:
            raise StorageError(f"{self.name} is read-only, so the disk is write-protected; work on a copy of it")
        if self.is_claimed:
            return
        from filelock import FileLock, Timeout

        lock = FileLock(self.path.with_name(f".{self.path.name}.lock"), thread_local=False)  # it makes the folder too
        try:
            lock.acquire(timeout=patience)
        except Timeout:
            message = f"{self.name} is locked, as another c64emu is writing to it; close that one, or use another disk"
            raise StorageError(message) from None
        except OSError as error:
            raise StorageError(f"cannot write in the folder of {self.name}: {error.strerror}") from None
        self._unlock = weakref.finalize(self, _remove_lock, lock)  # in case the machine is never closed
        remove_drafts(self.path)

    def release(self) -> None:
        if self._unlock is not None:
            self._unlock()
            self._unlock = None

    def create(self, data: bytes, overwrite: bool) -> None:
        if not os.path.isdir(self.path.parent):  # noqa: PTH112  (Path.is_dir raises if it may not look)
            raise InputError(f"cannot make {self.name}: there is no such folder")
        if os.access(self.path, os.F_OK) and not (overwrite and self.path.is_file()):
            raise InputError(f"{self.name} exists; overwrite it with --force, or choose another name")
        self.claim()
        try:
            self.write(data)
        finally:
            self.release()

    def write(self, data: bytes) -> None:
        write_atomically(self.path, data)


def _remove_lock(lock: "BaseFileLock") -> None:
    with suppress(OSError):
        Path(lock.lock_file).unlink()
    lock.release()
