"""The wrappers that a C64's files come in: PC64's .p00, .s00, .u00 and .r00, and the .t64 and .tap of tapes."""

import re
import warnings
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from c64emu.errors import C64Warning, InputError
from c64emu.formats.escapes import spell
from c64emu.formats.kinds import identify
from c64emu.formats.lines import END_MARK, MEMORY_SIZE, split_lines, word
from c64emu.formats.patterns import regex

if TYPE_CHECKING:
    from c64emu.formats.tap import TapeFile

TAPE_KINDS = ("t64", "tap")
_P00_MARK = b"C64File\0"
_P00_NAME, _P00_RECORD_LENGTH, PC64_HEADER = slice(8, 24), 25, 26
_PC64_SUFFIX = regex(r"\.([psur])\d\d\Z", re.IGNORECASE)  # the letter is the file's type
_PC64_TYPES = {"p": "prg", "s": "seq", "u": "usr", "r": "rel"}
_T64_HEADER = 64
_T64_ENTRY = 32
_NAMES_SHOWN = 8
_T64_BAD_END = 0xC3C6  # one converter wrote this end address for every file
_XMODEM_BLOCK = 128


class Wrapped(NamedTuple):
    """A C64's file, as it was on its disk or tape."""

    data: bytes
    name: bytes  # in PETSCII; it may be empty
    type: str = "prg"  # or seq, usr or rel
    record_length: int | None = None  # of a REL file


class _TapeFile(NamedTuple):
    offset: int
    limit: int  # the offset of whatever follows it in the archive
    start: int
    end: int
    label: bytes


_File = TypeVar("_File", _TapeFile, "TapeFile")


def has_wrapper_suffix(name: str) -> bool:
    return name.lower().endswith((".t64", ".tap")) or bool(pc64_type(name))


def holds_several(data: bytes) -> bool:
    kind = identify(data)
    return kind is not None and kind.name in TAPE_KINDS and len(list(islice(files_on_tape(data, ""), 2))) > 1


def files_on_tape(data: bytes, name: str) -> Iterator[Wrapped]:
    """Those of a .t64, or the standard files of a .tap. One that cannot be read is left out, with a warning."""
    kind = identify(data)
    if kind and kind.name == "t64":
        yield from (_from_archive(data, name, file) for file in _tape_files(data))
        return
    from c64emu.formats.tap import read_pulses, standard_files

    for file in standard_files(read_pulses(data, name or "the tape")):
        if file.data is not None:
            yield wrap_recorded(file)
        elif name:
            warnings.warn(_unreadable(file, name), C64Warning, stacklevel=2)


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
        return _from_archive(data, name, _pick(_tape_files(data), name, member))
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


def _tape_files(data: bytes) -> list[_TapeFile]:
    """The directory. Its count of used entries is often wrong, so every entry is looked at."""
    entries = []
    directory_end = len(data)
    for slot in range(max(word(data, 34), 1)):
        at = _T64_HEADER + slot * _T64_ENTRY
        if at + _T64_ENTRY > directory_end:
            break
        offset = int.from_bytes(data[at + 8 : at + 12], "little")
        if at + _T64_ENTRY <= offset < len(data):
            entries.append((offset, data[at : at + _T64_ENTRY]))
            if data[at] == 1:
                directory_end = min(directory_end, offset)
    # The bytes of an entry that has been freed, or that is not a file, still end the file before them.
    limits = dict(pairwise(sorted({offset for offset, _ in entries} | {len(data)})))
    return [
        _TapeFile(offset, limits[offset], word(entry, 2), word(entry, 4), entry[16:].rstrip(b" \xa0\0"))
        for offset, entry in entries
        if entry[0] == 1
    ]


def _pick(files: list[_TapeFile], name: str, member: str | None) -> _TapeFile:
    if not files:
        raise InputError(f"{name} is a tape archive with no program in it; it is empty or cut short")
    if member is None:
        if len(files) > 1:
            message = (
                f"{name} holds {len(files)} files ({_names(files)}); took the first. For another, give its name too"
            )
            warnings.warn(message, C64Warning, stacklevel=2)
        return files[0]
    return _named(files, name, member)


def _names(files: list[_File]) -> str:
    return ", ".join(f'"{spell(file.label)}"' for file in files[:_NAMES_SHOWN]) + ", ..." * (len(files) > _NAMES_SHOWN)


def _named(files: list[_File], name: str, member: str) -> _File:
    pattern = member.lower().replace("[", "[[]")
    if matches := [file for file in files if fnmatchcase(spell(file.label).lower(), pattern)]:
        return min(matches, key=lambda file: spell(file.label) != member)
    raise InputError(f"{name} has no file {member!r}; it has {_names(files)}")


def _from_archive(data: bytes, name: str, file: _TapeFile) -> Wrapped:
    """End addresses are often wrong, so a file runs to the next one unless there is good reason to stop sooner."""
    body = data[file.offset : file.limit]
    if file.start < file.end != _T64_BAD_END:
        length = file.end - file.start
        if len(body) < length:
            warnings.warn(f"{name} is shorter than its directory says; it may be cut short", C64Warning, stacklevel=2)
        elif (
            _is_whole_basic(body[:length], file.start)
            or file.start + len(body) > MEMORY_SIZE
            or (file.limit % _XMODEM_BLOCK == 0 and set(body[length:]) in ({0}, {0x1A}))  # filled up to a block
        ):
            body = body[:length]
    return Wrapped(file.start.to_bytes(2, "little") + body, file.label)


def _is_whole_basic(body: bytes, address: int) -> bool:
    """Whether it is a BASIC program whose end mark is its last bytes."""
    ends = [line.end for line in split_lines(body, address)]
    return bool(ends) and body[ends[-1] :] == END_MARK
