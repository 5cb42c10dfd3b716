"""C64 files as a host folder holds them: which files count, what they are called on the C64, and the way back."""

import os
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from c64emu.formats.containers import pc64_header, pc64_type, read_pc64
from c64emu.formats.patterns import regex
from c64emu.media.convert import RESERVED, WINDOWS_DEVICE
from c64emu.media.directory import NAME_LENGTH, Kind

_PLAIN_KINDS = {".prg": Kind.PRG, ".seq": Kind.SEQ, ".usr": Kind.USR}
_UNSAFE = regex(rb"[^A-Z0-9 !#$&'()+.;@\[\]_-]|\A[. -]| \Z")  # on some host, or as a word of a command
_TYPEABLE = bytes.maketrans(RESERVED + bytes(range(128, 256)), b"-" * (len(RESERVED) + 128))


class C64File(NamedTuple):
    name: bytes
    kind: Kind
    data: bytes
    record_length: int = 0


def kind_of(file_name: str) -> Kind | None:
    """None unless it is a C64 file: a .prg, .seq or .usr, or one with a PC64 header, and not hidden."""
    if file_name.startswith("."):
        return None
    wrapped = pc64_type(file_name)
    return Kind[wrapped.upper()] if wrapped else _PLAIN_KINDS.get(os.path.splitext(file_name)[1].lower())  # noqa: PTH122


def c64_name(text: str) -> bytes:
    """Letters of either case are the C64's plain ones, and %XX is any code."""
    return unquote_to_bytes(text.encode("ascii", "replace").upper().translate(_TYPEABLE))[:NAME_LENGTH]


def decode_file(file_name: str, kind: Kind, data: bytes) -> C64File:
    """Raises InputError if it should have a PC64 header, and has none."""
    name = c64_name(Path(file_name).stem)
    if not pc64_type(file_name):
        return C64File(name, kind, data)
    inner = read_pc64(data, file_name)
    return C64File(inner.name or name, kind, inner.data, inner.record_length or 0)


def encode_file(file_name: str, file: C64File) -> bytes:
    return pc64_header(file.name, file.record_length) + file.data if pc64_type(file_name) else file.data


def host_names(file: C64File) -> Iterable[str]:
    """Names that are safe on any host, and that lead back to this one. The best comes first.

    A REL file gets a PC64 header, which holds its record length. So does a file whose plain name is taken.
    """
    stem = _UNSAFE.sub(lambda code: b"%%%02X" % code[0][0], file.name).decode().lower()
    if WINDOWS_DEVICE.match(stem):
        stem = f"%{file.name[0]:02x}{stem[1:]}"
    kind = file.kind.name.lower()
    wrapped = (f"{stem}{f'-{number // 100}' * (number > 99)}.{kind[0]}{number % 100:02}" for number in count())
    return chain([f"{stem}.{kind}"] * (file.kind != Kind.REL), wrapped)


def files_in(folder: Path) -> list[os.DirEntry[str]]:
    """By name. A link counts only if it leads to a file in the same folder. Raises OSError."""
    with os.scandir(folder) as entries:
        return sorted((entry for entry in entries if _is_file_in(entry, folder)), key=lambda entry: entry.name.lower())


def _is_file_in(entry: os.DirEntry[str], folder: Path) -> bool:
    if entry.is_symlink():
        return Path(os.path.realpath(entry)).parent == folder and os.path.isfile(entry)  # noqa: PTH113
    return entry.is_file()
