"""The .t64 file: a directory of programs with their addresses, and then their bytes."""

import warnings
from itertools import pairwise
from typing import NamedTuple

from c64emu.errors import C64Warning
from c64emu.formats.lines import END_MARK, MEMORY_SIZE, split_lines, word

_SLOT_COUNT_AT = 34
_HEADER = 64
_ENTRY = 32
_FILE = 1  # an entry's first byte, unless it is free or holds something else
_BAD_END = 0xC3C6  # one converter wrote this end address for every file
_XMODEM_BLOCK = 128


class ArchivedFile(NamedTuple):
    offset: int
    limit: int  # the offset of whatever follows it in the archive
    start: int
    end: int
    label: bytes


def directory(data: bytes) -> list[ArchivedFile]:
    """Its count of used entries is often wrong, so every entry is looked at."""
    entries = []
    directory_end = len(data)
    for slot in range(max(word(data, _SLOT_COUNT_AT), 1)):
        at = _HEADER + slot * _ENTRY
        if at + _ENTRY > directory_end:
            break
        offset = int.from_bytes(data[at + 8 : at + 12], "little")
        if at + _ENTRY <= offset < len(data):
            entries.append((offset, data[at : at + _ENTRY]))
            if data[at] == _FILE:
                directory_end = min(directory_end, offset)
    # The bytes of an entry that has been freed, or that is not a file, still end the file before them.
    limits = dict(pairwise(sorted({offset for offset, _ in entries} | {len(data)})))
    return [
        ArchivedFile(offset, limits[offset], word(entry, 2), word(entry, 4), entry[16:].rstrip(b" \xa0\0"))
        for offset, entry in entries
        if entry[0] == _FILE
    ]


def read_prg(data: bytes, name: str, file: ArchivedFile) -> bytes:
    """End addresses are often wrong, so a file runs to the next one unless there is good reason to stop sooner."""
    body = data[file.offset : file.limit]
    if file.start < file.end != _BAD_END:
        length = file.end - file.start
        if len(body) < length:
            warnings.warn(f"{name} is shorter than its directory says; it may be cut short", C64Warning, stacklevel=2)
        elif (
            _is_whole_basic(body[:length], file.start)
            or file.start + len(body) > MEMORY_SIZE
            or (file.limit % _XMODEM_BLOCK == 0 and set(body[length:]) in ({0}, {0x1A}))  # filled up to a block
        ):
            body = body[:length]
    return file.start.to_bytes(2, "little") + body


def _is_whole_basic(body: bytes, address: int) -> bool:
    """Whether it is a BASIC program whose end mark is its last bytes."""
    ends = [line.end for line in split_lines(body, address)]
    return bool(ends) and body[ends[-1] :] == END_MARK
