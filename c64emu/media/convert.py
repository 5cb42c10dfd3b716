"""Between the host's files and names and those on a disk."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from c64emu.errors import InputError
from c64emu.formats.containers import TAPE_KINDS, has_wrapper_suffix, holds_several, open_wrapper
from c64emu.formats.document import MAX_FILE_BYTES, decode, is_text, read_file, visible_lines
from c64emu.formats.escapes import encode, expand, spell
from c64emu.formats.patterns import regex
from c64emu.formats.petscii import from_text
from c64emu.formats.program import parse_program
from c64emu.media.directory import NAME_LENGTH, Kind

FILE_TYPES = ("prg", "seq", "usr", "rel")

RESERVED = b'*?,:="'  # the drive reads these as syntax, so no program could open a name with one
RESERVED_FIRST = (b"$", b"#")

_OPENABLE = bytes.maketrans(RESERVED, b"-" * len(RESERVED))
_LISTING_SUFFIXES = ("bas", "basic", "lbl")
WINDOWS_DEVICE = regex(r"(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))", re.IGNORECASE)


class Contents(NamedTuple):
    kind: Kind
    data: bytes
    name: bytes = b""  # its own, if it has kept that in a PC64 header
    record_length: int | None = None


def kind_named(file_type: str) -> Kind:
    if file_type.lower() not in FILE_TYPES:
        raise InputError(f"there is no file type {file_type!r}; choose from {', '.join(FILE_TYPES)}")
    return Kind[file_type.upper()]


def encode_name(name: str, exact: bool = False) -> bytes:
    """Capitals are shifted letters, as in a listing. But unless `exact`, a name all in capitals is a plain one."""
    try:
        text = expand(name)
        return encode(text, shifted_capitals=exact or re.search("[a-z]", text) is not None)
    except InputError as error:
        raise InputError(f"{name!r} cannot be a name on a disk: {error}") from None


def openable(name: bytes) -> bytes:
    return name.translate(_OPENABLE)


def name_for_disk(path: str | os.PathLike[str]) -> bytes:
    """The file's name without its suffix, made into one that is easy to type on a C64."""
    plain = re.sub(r"[^a-z0-9 !%&'()+./;<>-]", "-", Path(path).stem.lower())
    return from_text(plain)[:NAME_LENGTH]


def name_for_host(name: bytes) -> str:
    """A name that is safe in any folder on any system, and is not hidden or taken for an option."""
    plain = re.sub(r"\{.*?\}|[^\w !#&'()+,.=-]", "_", spell(name)).strip()
    plain = re.sub(r"^[.=+-]|^$", "_", plain)
    return f"_{plain}" if WINDOWS_DEVICE.match(plain) else plain


def read_for_disk(
    path: str | os.PathLike[str], kind: Kind | None, raw: bool, dialect: str | None, member: str | None
) -> Contents:
    """What to store for a host file. A listing is tokenised and other text becomes PETSCII, unless `raw`.

    Of several files in a tape archive, it is the file named `member`, or else the first.
    """
    data, name, suffix = read_file(path), os.fspath(path), Path(path).suffix[1:].lower()
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over {MAX_FILE_BYTES >> 20} MiB, which no disk holds")
    if raw or suffix in FILE_TYPES:
        return Contents(kind or (kind_named(suffix) if suffix in FILE_TYPES else Kind.PRG), data)
    if has_wrapper_suffix(name):
        if not (inner := open_wrapper(data, name, member if holds_several(data) else None)):
            raise InputError(f"{name} does not start as a PC64 file does; store it raw if it is of another kind")
        own_name = b"" if suffix in TAPE_KINDS else openable(inner.name)
        return Contents(kind or kind_named(inner.type), inner.data, own_name, inner.record_length)
    if suffix in _LISTING_SUFFIXES and kind in (None, Kind.PRG):
        return Contents(Kind.PRG, parse_program(data, name, dialect).prg)
    if kind == Kind.REL or not is_text(data):
        return Contents(kind or Kind.PRG, data)
    from c64emu.formats.extract import holds_listing

    text = decode(data, name)
    if kind == Kind.PRG or (kind is None and holds_listing(visible_lines(text, name))):
        try:
            return Contents(Kind.PRG, parse_program(data, name, dialect).prg)
        except InputError as error:
            raise InputError(f"{error}\nIf it is not a listing, store it with the type seq, or raw.") from None
    return Contents(kind or Kind.SEQ, _text_to_petscii(text, name))


def _text_to_petscii(text: str, name: str) -> bytes:
    from c64emu.formats.tokenizer import plain_signs

    lines = []
    for number, line in enumerate((text.lower() if text.isupper() else text).splitlines(keepends=True), 1):
        try:
            lines.append(from_text(plain_signs(line).replace("\xa0", " ").expandtabs()))
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}, or store the file raw") from None
    return b"".join(lines)
