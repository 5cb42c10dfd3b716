"""The wrappers that a C64's files come in: PC64's .p00, .s00, .u00 and .r00, and the .t64 and .tap of tapes."""

import re
import warnings
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from c64emu.errors import C64Warning, InputError, first_few
from c64emu.formats.escapes import spell
from c64emu.formats.kinds import identify
from c64emu.formats.patterns import regex

if TYPE_CHECKING:
    from c64emu.formats.t64 import ArchivedFile
    from c64emu.formats.tap import TapeFile

TAPE_KINDS = ("t64", "tap")
_P00_MARK = b"C64File\0"
_P00_NAME, _P00_RECORD_LENGTH, PC64_HEADER = slice(8, 24), 25, 26
_PC64_SUFFIX = regex(r"\.([psur])\d\d\Z", re.IGNORECASE)  # the letter is the file's type
_PC64_TYPES = {"p": "prg", "s": "seq", "u": "usr", "r": "rel"}


class Wrapped(NamedTuple):
    """A C64's file, as it was on its disk or tape."""

    data: bytes
    name: bytes  # in PETSCII; it may be empty
    type: str = "prg"  # or seq, usr or rel
    record_length: int | None = None  # of a REL file


_File = TypeVar("_File", "ArchivedFile", "TapeFile")


def has_wrapper_suffix(name: str) -> bool:
    return name.lower().endswith((".t64", ".tap")) or bool(pc64_type(name))


def holds_several(data: bytes) -> bool:
    """Whether it is a tape with more than one file."""
    from c64emu.formats import t64, tap

    kind = identify(data)
    if kind and kind.name == "tap":
        return len(list(islice(tap.standard_files(tap.read_pulses(data, "the tape")), 2))) > 1
    return kind is not None and kind.name == "t64" and len(t64.directory(data)) > 1


def files_on_tape(data: bytes, name: str) -> Iterator[Wrapped]:
    """Those of a .t64, or the standard files of a .tap. One that cannot be read is left out, with a warning."""
    from c64emu.formats import t64, tap

    kind = identify(data)
    if kind and kind.name == "t64":
        yield from (Wrapped(t64.read_prg(data, name, file), file.label) for file in t64.directory(data))
        return
    for file in tap.standard_files(tap.read_pulses(data, name)):
        if file.data is None:
            warnings.warn(_unreadable(file, name), C64Warning, stacklevel=2)
        else:
            yield wrap_recorded(file)


def wrap_recorded(file: "TapeFile") -> Wrapped:
    if file.is_program:
        return Wrapped(file.address.to_bytes(2, "little") + (file.data or b""), file.label)
    return Wrapped(file.data or b"", file.label, "seq")


def recorded_program(pulses: bytes, name: str, member: str | None) -> "TapeFile":
    """The first on a .tap, or the one called `member`."""
    from c64emu.formats.tap import standard_files

    programs = (file for file in standard_files(pulses) if file.is_program)
    files = list(islice(programs, 1) if member is None else programs)
    if not files:
        raise InputError(
            f"{name} has no program that the KERNAL could load; it is damaged, or needs a turbo loader from "
            "elsewhere: run that with --tape"
        )
    file = files[0] if member is None else _named(files, name, member)
    if file.data is None:
        raise InputError(_unreadable(file, name))
    return file


def _unreadable(file: "TapeFile", name: str) -> str:
    return f'{name} is damaged or cut short: neither copy of "{spell(file.label)}" on it can be read'


def open_wrapper(data: bytes, name: str, member: str | None = None) -> Wrapped | None:
    """The file inside a PC64 file, a .t64 or a .tap, or else None. Every other known kind is refused.

    `member` is the name of a file on the tape, with * and ? as wildcards. Without it, the first is taken.
    """
    kind = identify(data)
    if kind and kind.name == "t64":
        return _archived_program(data, name, member)
    if kind and kind.name == "tap":
        from c64emu.formats.tap import read_pulses

        return wrap_recorded(recorded_program(read_pulses(data, name), name, member))
    if kind and kind.name != "p00":
        raise InputError(kind.refusal(name))
    if member is not None:
        raise InputError(f"{name} is not a disk image or a tape, so it has no program {member!r} in it")
    if kind:
        return read_pc64(data, name)
    if name.lower().endswith((".p00", ".t64", ".tap", ".crt")):
        raise InputError(f"{name} does not start as a {name[-4:]} file does; it is damaged or of another kind")
    return None


def pc64_type(name: str) -> str | None:
    """The type that a PC64 file's suffix gives, or None if it is no such suffix."""
    suffix = _PC64_SUFFIX.search(name)
    return _PC64_TYPES[suffix[1].lower()] if suffix else None


def pc64_header(name: bytes, record_length: int) -> bytes:
    return (_P00_MARK + name).ljust(_P00_RECORD_LENGTH, b"\0") + bytes([record_length])


def read_pc64(data: bytes, name: str) -> Wrapped:
    """The header has the name and a REL file's record length. Only the suffix tells the other types apart."""
    if not data.startswith(_P00_MARK):
        raise InputError(f"{name} does not start as a PC64 file does; it is damaged or of another kind")
    label = data[_P00_NAME].partition(b"\0")[0].rstrip(b"\xa0")
    record_length = int.from_bytes(data[_P00_RECORD_LENGTH:PC64_HEADER])
    file_type = pc64_type(name) or ("rel" if record_length else "prg")
    if file_type == "rel" and not 1 <= record_length <= 254:
        raise InputError(f"{name} is damaged: the records of a REL file cannot be {record_length} bytes long")
    return Wrapped(data[PC64_HEADER:], label, file_type, record_length if file_type == "rel" else None)


def _archived_program(data: bytes, name: str, member: str | None) -> Wrapped:
    """The first in a .t64, or the one called `member`."""
    from c64emu.formats import t64

    if not (files := t64.directory(data)):
        raise InputError(f"{name} is a tape archive with no program in it; it is empty or cut short")
    if member is None and len(files) > 1:
        message = f"{name} holds {len(files)} files ({_names(files)}); took the first. For another, give its name too"
        warnings.warn(message, C64Warning, stacklevel=2)
    file = files[0] if member is None else _named(files, name, member)
    return Wrapped(t64.read_prg(data, name, file), file.label)


def _names(files: list[_File]) -> str:
    return first_few([f'"{spell(file.label)}"' for file in files])


def name_matches(name: str, pattern: str) -> bool:
    """In any case, with * and ? as the only wildcards."""
    return fnmatchcase(name.lower(), pattern.lower().replace("[", "[[]"))


def _named(files: list[_File], name: str, member: str) -> _File:
    if matches := [file for file in files if name_matches(spell(file.label), member)]:
        return min(matches, key=lambda file: spell(file.label) != member)
    raise InputError(f"{name} has no file {member!r}; it has {_names(files)}")
