"""Writing a file on the host so that it is never left half written."""

import contextlib
import os
import stat
from pathlib import Path

from c64emu.errors import StorageError


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file, or the one that it links to, in one step. It keeps its permissions."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None


def _replace(path: Path, data: bytes) -> None:
    mode = None
    if path.exists():
        path.open("ab").close()  # renaming would get past a read-only file
        mode = stat.S_IMODE(path.stat().st_mode)
    draft = path.with_name(f".c64emu-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
