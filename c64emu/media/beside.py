"""The C64 files that lie beside a program, in its folder or its archive. It may read them, and never changes them."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import IO

from c64emu.errors import C64Warning, InputError
from c64emu.formats.containers import PC64_HEADER, pc64_type, read_pc64
from c64emu.formats.document import MAX_FILE_BYTES, read_file
from c64emu.formats.program import parse_program
from c64emu.media.directory import Kind, name_fits, pad
from c64emu.media.hostnames import C64File, c64_name, decode_file, files_in, kind_of
from c64emu.media.software import Beside

_LISTING = ".bas"


def counts(file_name: str) -> bool:
    """A listing is a program file too."""
    return bool(kind_of(file_name)) or (file_name.lower().endswith(_LISTING) and not file_name.startswith("."))


def find_beside(beside: Beside, pattern: bytes, kind: Kind | None) -> C64File | None:
    """The first file of that kind whose name matches, with or without its suffix. Listings come last.

    Each file is read only when it is asked for, so the size of the folder hardly matters.
    """
    for file_name in sorted(filter(counts, _names(beside)), key=lambda name: kind_of(name) is None):
        own_kind = kind_of(file_name) or Kind.PRG
        named = any(_matches(c64_name(name), pattern) for name in (file_name.rpartition(".")[0], file_name))
        if kind not in (None, own_kind) or not (named or _matches(_pc64_name(beside, file_name), pattern)):
            continue
        if file := _read(beside, file_name, own_kind):
            return file
    return None


def _names(beside: Beside) -> Iterator[str]:
    yield from beside.files
    if beside.folder:
        with suppress(OSError):
            yield from (entry.name for entry in files_in(beside.folder))


def _open(beside: Beside, file_name: str) -> IO[bytes]:
    return (beside.folder / file_name).open("rb") if beside.folder else BytesIO(beside.files[file_name])


def _pc64_name(beside: Beside, file_name: str) -> bytes:
    """The name in its header, or else none."""
    if pc64_type(file_name):
        with suppress(OSError, InputError), _open(beside, file_name) as file:
            return read_pc64(file.read(PC64_HEADER), file_name).name
    return b""


def _read(beside: Beside, file_name: str, kind: Kind) -> C64File | None:
    """A file that is no C64 file after all is passed over. A faulty listing is, with a warning."""
    try:
        name = str(beside.folder / file_name) if beside.folder else file_name
        data = read_file(name) if beside.folder else beside.files[file_name]
        if kind_of(file_name) is None:
            data = parse_program(data, name).prg
        return decode_file(file_name, kind, data) if len(data) <= MAX_FILE_BYTES else None
    except InputError as error:
        if not pc64_type(file_name):
            warnings.warn(str(error), C64Warning, stacklevel=2)
        return None


def _matches(name: bytes, pattern: bytes) -> bool:
    return bool(name) and name_fits(pad(name), pattern)
