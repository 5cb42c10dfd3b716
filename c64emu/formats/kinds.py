"""The kinds of file that are known by their contents, whatever they are called. A .prg or a listing has no signature.

To teach c64emu a kind, add a row to KINDS, and have the code that reads it ask `identify` or `identify_file`. Where a
program is wanted, every kind that is not opened on the way there is refused with its `description` and `advice`.
"""

import os
import re
import zlib
from collections.abc import Callable
from typing import NamedTuple

LARGEST_KNOWN_BY_SIZE = 1_070_662  # a .d82 with its error bytes; all signatures lie well before that
_GZIP = b"\x1f\x8b\x08"
_SNAPSHOT_START = b'{"format": "c64emu snapshot"'

Test = Callable[[bytes], object]


class FileKind(NamedTuple):
    name: str  # its usual suffix
    matches: Test  # is given the file's contents
    description: str  # follows "NAME is"
    advice: str = ""

    def refusal(self, name: str) -> str:
        return f"{name} is {self.description}" + (f"; {self.advice}" if self.advice else "")


def _starts(*marks: bytes, at: int = 0, then: bytes = b"") -> Test:
    """`then` is a pattern for what follows the mark."""

    def test(data: bytes) -> bool:
        ends = [at + len(mark) for mark in marks if data.startswith(mark, at)]
        return any(re.compile(then, re.DOTALL).match(data, end) for end in ends)

    return test


def _sectors(*counts: int) -> Test:
    """A disk image is its sectors of 256 bytes, and perhaps an error byte for each. Text has no runs of zeros."""
    return lambda data: any(len(data) in (256 * count, 257 * count) for count in counts) and b"\0\0\0" in data


def _is_t64(data: bytes) -> bool:
    return data.startswith(b"C64") and b"tape" in data[:32].lower() and b"\0" in data[:64]


def _is_snapshot(data: bytes) -> bool:
    if not data.startswith(_GZIP):
        return False
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, len(_SNAPSHOT_START)) == _SNAPSHOT_START
    except zlib.error:
        return False


_TO_D64 = "convert it to .d64"
_UNPACK = "unpack it first"
_AS_TEXT = "save it as plain text"
_PICTURE, _SOUND = "a picture, not a program", "a recording, not a program"
_NATIVE = "a program for a PC or a Mac"
_AS_WHOLE = "`c64emu run` opens it, and so does c64.start in Python"

# The first row that matches counts. Any two bytes may be a .prg's load address, so a signature must be longer.
KINDS = (
    FileKind("p00", _starts(b"C64File\0"), "a PC64 file (.p00)"),
    FileKind("tap", _starts(b"C64-TAPE-RAW"), "a recording of a tape (.tap)"),
    FileKind("t64", _is_t64, "a tape archive (.t64)"),
    FileKind("g64", _starts(b"GCR-1541"), "a raw disk image (.g64)", _AS_WHOLE),
    FileKind("crt", _starts(b"C64 CARTRIDGE"), "a cartridge image (.crt), not a program", _AS_WHOLE),
    FileKind("g71", _starts(b"GCR-1571"), "a raw disk image (.g71)", _TO_D64),
    FileKind("p64", _starts(b"P64-1541"), "a raw disk image (.p64)", _TO_D64),
    FileKind("nib", _starts(b"MNIB-1541-RAW"), "a raw disk image (.nib)", _TO_D64),
    FileKind("x64", _starts(b"C\x15\x41\x64"), "a disk image with a header (.x64)", _TO_D64),
    FileKind("snapshot", _is_snapshot, "a snapshot of a whole machine, not a program",
             "`c64emu run` resumes it, and so does C64.from_snapshot in Python"),
    FileKind("vsf", _starts(b"VICE Snapshot File"), "a snapshot of VICE's, which only VICE can resume"),
    FileKind("sid", _starts(b"PSID\0", b"RSID\0", then=rb"[\x01-\x04]"), "a SID tune (.sid), not a program",
             "play it in a SID player, or make a .prg of it with PSID64"),
    FileKind("cvt", _starts(b"PRG formatted GEOS file", b"SEQ formatted GEOS file", at=30),
             "a GEOS file (.cvt), which only GEOS can open"),
    FileKind("other", _starts(b"C16-TAPE-RAW", b"C128 CARTRIDGE", b"CBM2 CARTRIDGE", b"VIC20 CARTRIDGE",
                              b"PLUS4 CARTRIDGE"),
             "a tape or a cartridge for another Commodore computer"),
    FileKind("zip", _starts(b"PK\x03\x04", b"PK\x05\x06"), "a zip archive or an office document",
             f"unpack it, or {_AS_TEXT}"),
    FileKind("gz", _starts(_GZIP), "compressed with gzip", _UNPACK),
    FileKind("bz2", _starts(b"BZh", then=rb"[1-9]1AY&SY"), "compressed with bzip2", _UNPACK),
    FileKind("xz", _starts(b"\xfd7zXZ\0"), "compressed with xz", _UNPACK),
    FileKind("zst", _starts(b"\x28\xb5\x2f\xfd"), "compressed with Zstandard", _UNPACK),
    FileKind("7z", _starts(b"7z\xbc\xaf\x27\x1c"), "a 7-Zip archive", _UNPACK),
    FileKind("rar", _starts(b"Rar!\x1a\x07"), "a RAR archive", _UNPACK),
    FileKind("lha", _starts(b"-lh", at=2, then=rb"[0-7]-.{13}[\0-\x03]"), "an LHA archive", _UNPACK),
    FileKind("tar", _starts(b"ustar\x0000", b"ustar  \0", at=257), "a tar archive", _UNPACK),
    FileKind("pdf", _starts(b"%PDF-"), "a PDF document", "copy the listing into a text file"),
    FileKind("rtf", _starts(b"{\\rtf"), "a rich-text document", _AS_TEXT),
    FileKind("doc", _starts(b"\xd0\xcf\x11\xe0\xa1\xb1"), "an office document", _AS_TEXT),
    FileKind("png", _starts(b"\x89PNG"), _PICTURE),
    FileKind("gif", _starts(b"GIF87a", b"GIF89a"), _PICTURE),
    FileKind("jpg", _starts(b"\xff\xd8\xff", then=rb"[\xdb\xe0-\xef\xfe]"), _PICTURE),
    FileKind("bmp", _starts(b"BM", then=rb".{4}\0{4}.{4}[\x0c\x28\x38\x6c\x7c]\0{3}"), _PICTURE),
    FileKind("webp", _starts(b"RIFF", then=rb".{4}WEBP"), _PICTURE),
    FileKind("wav", _starts(b"RIFF", then=rb".{4}WAVE"), _SOUND),
    FileKind("mp3", _starts(b"ID3\2\0", b"ID3\3\0", b"ID3\4\0", b"OggS\0", b"fLaC\0", b"fLaC\x80"), _SOUND),
    FileKind("exe", _starts(b"\x7fELF", b"\xcf\xfa\xed\xfe"), _NATIVE),
    FileKind("exe", _starts(b"MZ", then=rb".{76}This program"), _NATIVE),
    FileKind("lfs", _starts(b"version https://git-lfs"), "a Git LFS pointer", "fetch the real file with git lfs pull"),
    FileKind("d64", _sectors(683, 768, 802), "a disk image, not a program", _AS_WHOLE),
    FileKind("d71", _sectors(1366), "a 1571's disk image (.d71)", _AS_WHOLE),
    FileKind("d81", _sectors(3200), "a 1581's disk image (.d81)", _AS_WHOLE),
    FileKind("d80", _sectors(2083), "an 8050's disk image (.d80)", _TO_D64),
    FileKind("d82", _sectors(4166), "an 8250's disk image (.d82)", _TO_D64),
)  # fmt: skip


def identify(data: bytes) -> FileKind | None:
    """None for a file of no known kind, which may be a .prg or a listing."""
    return next((kind for kind in KINDS if kind.matches(data)), None)


def identify_file(path: str | os.PathLike[str]) -> str | None:
    """The name of the file's kind. None too if it cannot be read, or is a pipe, which can be read only once."""
    if not os.path.isfile(path):  # noqa: PTH113  (Path's test raises where it may not look)
        return None
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            kind = identify(file.read(LARGEST_KNOWN_BY_SIZE + 1))
    except OSError:
        return None
    return kind.name if kind else None
