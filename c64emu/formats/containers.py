"""The wrappers that program files come in: PC64's .p00 and the .t64 tape archive."""

import warnings
from fnmatch import fnmatchcase
from typing import NamedTuple

from c64emu.errors import C64Warning, InputError
from c64emu.formats.escapes import spell
from c64emu.formats.lines import word

_P00_MARK = b"C64File\0"
_P00_HEADER = 26
_T64_HEADER = 64
_T64_ENTRY = 32
_NAMES_SHOWN = 8
_T64_BAD_END = 0xC3C6  # one converter wrote this end address for every file

_DISK_SIZES = (174_848, 175_531, 196_608, 197_376)
_NOT_READ = {
    b"C64-TAPE-RAW": "a recording of a tape (.tap), and c64emu has no tape drive; convert it to .t64 or .prg",
    b"C64 CARTRIDGE": "a cartridge image (.crt), and c64emu has no cartridge port",
    b"GCR-1541": "a raw disk image (.g64); convert it to .d64",
    b"PK\x03\x04": "a zip archive or an office document; unpack it, or save it as plain text",
    b"\x1f\x8b\x08": "compressed with gzip; unpack it first",
    b"%PDF-": "a PDF document; copy the listing into a text file",
    b"{\\rtf": "a rich-text document; save it as plain text",
    b"\x89PNG": "a picture, not a program",
    b"version https://git-lfs": "a Git LFS pointer; fetch the real file with git lfs pull",
}


class _TapeFile(NamedTuple):
    offset: int
    start: int
    end: int
    name: str


def _is_tape(data: bytes) -> bool:
    return data.startswith(b"C64") and b"tape" in data[:32].lower() and b"\0" in data[:_T64_HEADER]


def holds_several(data: bytes) -> bool:
    return _is_tape(data) and len(_tape_files(data)) > 1


def unwrap(data: bytes, name: str, member: str | None = None) -> bytes | None:
    """The file inside a .p00 or .t64, or None if this is neither. Kinds that hold no program are refused.

    `member` is the name of a file on the tape, with * and ? as wildcards. Without it, the first is taken.
    """
    for mark, kind in _NOT_READ.items():
        if data.startswith(mark):
            raise InputError(f"{name} is {kind}")
    if len(data) in _DISK_SIZES and b"\0\0\0" in data:
        raise InputError(
            f"{name} is a disk image, not a program; `c64emu run`, `list` and `disk` take it as a .d64.\n"
            "In Python, give it to C64(disk=...), and then call c64.load(c64.disk.program())"
        )
    if _is_tape(data):
        return _from_tape(data, name, member)
    if member is not None:
        raise InputError(f"{name} is not a .d64 image or a .t64 archive, so it has no program {member!r} in it")
    if data.startswith(_P00_MARK):
        return data[_P00_HEADER:]
    if name.lower().endswith((".p00", ".t64")):
        raise InputError(f"{name} does not start as a {name[-4:]} file does; it is damaged or of another kind")
    return None


def _tape_files(data: bytes) -> list[_TapeFile]:
    """The directory. Its count of used entries is often wrong, so every entry is looked at."""
    files = []
    directory_end = len(data)
    for slot in range(max(word(data, 34), 1)):
        at = _T64_HEADER + slot * _T64_ENTRY
        if at + _T64_ENTRY > directory_end:
            break
        offset = int.from_bytes(data[at + 8 : at + 12], "little")
        if data[at] == 1 and at + _T64_ENTRY <= offset < len(data):
            label = spell(data[at + 16 : at + 32].rstrip(b" \xa0\0"))
            files.append(_TapeFile(offset, word(data, at + 2), word(data, at + 4), label))
            directory_end = min(directory_end, offset)
    return files


def _pick(files: list[_TapeFile], name: str, member: str | None) -> _TapeFile:
    if not files:
        raise InputError(f"{name} is a tape archive with no program in it; it is empty or cut short")
    names = ", ".join(f'"{file.name}"' for file in files[:_NAMES_SHOWN]) + ", ..." * (len(files) > _NAMES_SHOWN)
    if member is None:
        if len(files) > 1:
            message = f"{name} holds {len(files)} files ({names}); took the first. For another, give its name too"
            warnings.warn(message, C64Warning, stacklevel=2)
        return files[0]
    pattern = member.lower().replace("[", "[[]")
    if matches := [file for file in files if fnmatchcase(file.name.lower(), pattern)]:
        return min(matches, key=lambda file: file.name != member)
    raise InputError(f"{name} has no file {member!r}; it has {names}")


def _from_tape(data: bytes, name: str, member: str | None) -> bytes:
    files = _tape_files(data)
    file = _pick(files, name, member)
    body = data[file.offset : min((other.offset for other in files if other.offset > file.offset), default=len(data))]
    if file.start < file.end != _T64_BAD_END:
        if len(body) < file.end - file.start:
            warnings.warn(f"{name} is shorter than its directory says; it may be cut short", C64Warning, stacklevel=2)
        body = body[: file.end - file.start]
    return file.start.to_bytes(2, "little") + body
