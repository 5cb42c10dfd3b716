"""Directory entries, the patterns that pick them, and the listing that LOAD"$" gets."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from c64emu.media.geometry import Address
from c64emu.media.image import NOWHERE

NAME_LENGTH = 16
PADDING = b"\xa0"
ENTRY_SIZE = 32  # the first two bytes belong to the block, not to the entry

_CLOSED = 0x80
_LOCKED = 0x40
_SEVEN_BITS = bytes(range(128)) * 2


class Kind(IntEnum):
    DEL = 0
    SEQ = 1
    PRG = 2
    USR = 3
    REL = 4
    CBM = 5  # a partition of a 1581's disk: a run of blocks, with no links


class Entry(NamedTuple):
    slot: int  # where it is in the image
    flags: int  # the kind, and whether it is closed and locked; 0 in an unused slot
    start: Address
    padded_name: bytes
    side_start: Address = NOWHERE  # a REL file's first side sector
    record_length: int = 0
    spare: bytes = bytes(6)
    blocks: int = 0  # as listed, which need not be true

    @classmethod
    def new(cls, slot: int, name: bytes, kind: int, start: Address) -> "Entry":
        """The entry of a file that is not closed yet."""
        return cls(slot, kind, start, b"").renamed(name)

    @classmethod
    def decode(cls, slot: int, raw: bytes) -> "Entry":
        return cls(
            slot, raw[2], (raw[3], raw[4]), raw[5:21], (raw[21], raw[22]), raw[23], raw[24:30], raw[30] | raw[31] << 8
        )

    def encode(self) -> bytes:
        """The bytes from the third on."""
        rest = bytes([*self.side_start, self.record_length]) + self.spare + self.blocks.to_bytes(2, "little")
        return bytes([self.flags, *self.start]) + self.padded_name + rest

    @property
    def name(self) -> bytes:
        return self.padded_name.partition(PADDING)[0]

    @property
    def kind(self) -> int:
        return self.flags & 7

    @property
    def kind_name(self) -> str:
        return Kind(self.kind).name if self.kind <= Kind.CBM else "???"

    @property
    def closed(self) -> bool:
        return bool(self.flags & _CLOSED)

    @property
    def locked(self) -> bool:
        return bool(self.flags & _LOCKED)

    def renamed(self, name: bytes) -> "Entry":
        return self._replace(padded_name=pad(name))

    def finished(self, start: Address, blocks: int) -> "Entry":
        return self._replace(flags=self.flags | _CLOSED, start=start, blocks=blocks)

    def matches(self, pattern: bytes) -> bool:
        return name_fits(self.padded_name, pattern)


def name_fits(padded_name: bytes, pattern: bytes) -> bool:
    """`?` stands for any one character, and `*` for all the rest, whatever follows it."""
    name = padded_name.partition(PADDING)[0]
    stem, star, _ = pattern[:NAME_LENGTH].partition(b"*")
    if stem.startswith(name + PADDING):  # a name that was saved with a shifted space in it
        return padded_name == pad(stem)
    is_long_enough = len(stem) <= len(name) if star else len(stem) == len(name)
    return is_long_enough and all(wanted in (found, ord("?")) for wanted, found in zip(stem, name, strict=False))


def pad(name: bytes) -> bytes:
    return name[:NAME_LENGTH].ljust(NAME_LENGTH, PADDING)


def has_wildcard(name: bytes) -> bool:
    return b"*" in name or b"?" in name


def listing_lines(label: bytes, entries: Iterable[Entry], blocks_free: int) -> list[tuple[int, bytes]]:
    """The directory as numbered lines of PETSCII. The label is the header's 23 bytes, from the name to the DOS type."""
    label = label.replace(PADDING, b" ")
    files = [(entry.blocks, _file_line(entry)) for entry in entries]
    return [(0, b'\x12"%s" %s' % (label[:16], label[18:])), *files, (blocks_free, b"BLOCKS FREE.".ljust(25))]


def listing_program(lines: Iterable[tuple[int, bytes]]) -> bytes:
    """The lines as a BASIC program for $0401, with links that only LOAD's relinking makes right."""
    body = b"".join(b"\x01\x01" + number.to_bytes(2, "little") + text + b"\0" for number, text in lines)
    return b"\x01\x04" + body + b"\0\0"


def _file_line(entry: Entry) -> bytes:
    """The name closes at its first padding or quote. The rest stays visible, which is how `"GAME",8,1` is done."""
    name = entry.name.partition(b'"')[0]
    quoted = b'"%s"%s' % (name, (entry.padded_name + b" ")[len(name) + 1 :].translate(_SEVEN_BITS))
    indent = b" " * max(1, 4 - len(str(entry.blocks)))
    kind = (b" " if entry.closed else b"*") + entry.kind_name.encode() + (b"<" if entry.locked else b" ")
    return (indent + quoted + kind).ljust(27)
