"""What can be open on one of the drive's channels. Each kind saves itself as plain, named values."""

import warnings
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

from c64emu.errors import C64Warning
from c64emu.formats.escapes import spell
from c64emu.media.directory import Entry, Kind
from c64emu.media.geometry import BLOCK_SIZE, Address
from c64emu.media.image import PAYLOAD
from c64emu.media.medium import Medium
from c64emu.media.relative import RelativeFile
from c64emu.media.status import DISK_FULL, FILE_NOT_FOUND, OVERFLOW_IN_RECORD, RECORD_NOT_PRESENT, DosError
from c64emu.media.volume import Volume

State = dict[str, Any]
Offer = tuple[bytes, bool]  # the next bytes to send, and whether the last of them goes with EOI

NOTHING: Offer = (b"", False)
RETURN = b"\r"

_LOW_ON_BLOCKS = 3


class Channel:
    """The base of them all, which neither gives nor takes bytes. Any method may raise DosError."""

    KIND: ClassVar[str]
    BUFFERS: ClassVar[tuple[int, int]] = (1, 2)  # how many of the drive's it keeps, and how many it needs to open
    slot: int | None  # the directory entry of its file

    def offer(self) -> Offer:
        return NOTHING

    def advance(self, count: int) -> None:
        """So many bytes of the offer were taken."""

    def room(self) -> int:
        """How many bytes it can be sent before they may have an effect."""
        return 0

    def write(self, data: bytes) -> None:
        pass

    def abandon(self) -> None:
        """The channel is lost without a CLOSE."""

    def save_state(self) -> State:
        raise NotImplementedError


@dataclass
class Reader(Channel):
    """A file or a directory listing, read whole when it is opened."""

    KIND = "reader"

    data: bytes
    slot: int | None = None
    position: int = 0
    error: list[int] | None = None  # the status, track and sector at which a damaged file breaks off

    def offer(self) -> Offer:
        end = self.position + BLOCK_SIZE
        return self.data[self.position : end], end >= len(self.data)

    def advance(self, count: int) -> None:
        self.position += count
        if self.error and self.position == len(self.data):
            error = DosError(*self.error)
            message = f"a file on the disk is damaged, and breaks off after {self.position:,} bytes: {error}"
            warnings.warn(message, C64Warning, stacklevel=2)
            raise error

    def save_state(self) -> State:
        return {"data": self.data, "slot": self.slot, "position": self.position, "error": self.error}


@dataclass
class Writer(Channel):
    """It takes blocks as it grows, but fills them only at the end, so an old version stays whole until then."""

    KIND = "writer"

    volume: Volume
    slot: int
    mode: Literal["create", "replace", "append"]
    blocks: list[Address]
    data: bytearray

    def __post_init__(self) -> None:
        self.volume.being_written.add(self.slot)

    @classmethod
    def create(cls, volume: Volume, name: bytes, kind: int) -> Self:
        with volume.transaction():
            slot, start = volume.free_slot(), volume.map.take_first()
            volume.image.write_chain([start], b"")
            volume.update(Entry.new(slot, name, kind, start))
        return cls(volume, slot, "create", [start], bytearray())

    @classmethod
    def replace(cls, volume: Volume, entry: Entry) -> Self:
        return cls(volume, entry.slot, "replace", [volume.map.take_first()], bytearray())

    @classmethod
    def append(cls, volume: Volume, entry: Entry) -> Self:
        chain = volume.image.read_chain(entry.start).whole()
        if chain.blocks[-1] in volume.blocks_of_others(entry):  # it shares its end, so it gets blocks of its own
            writer = cls.replace(volume, entry)
            writer.data += chain.data
            return writer
        return cls(volume, entry.slot, "append", chain.blocks, bytearray(chain.data))

    def room(self) -> int:
        """Up to the first byte that needs another block, which may change the status."""
        return max(len(self.blocks) * PAYLOAD - len(self.data), 0) + 1

    def write(self, data: bytes) -> None:
        self.data += data
        if self._take_blocks() and self.volume.map.blocks_free() < _LOW_ON_BLOCKS:
            raise DosError(DISK_FULL, *self.blocks[-1])  # only a warning: the file goes on

    @property
    def has_overflowed(self) -> bool:
        return len(self.data) > len(self.blocks) * PAYLOAD

    def close(self) -> None:
        try:
            self._take_blocks()
        except DosError:
            self.abandon()
            raise
        volume, entry = self.volume, self.volume.entry_at(self.slot)
        old_blocks = volume.blocks_of([entry])
        volume.image.write_chain(self.blocks, bytes(self.data) or RETURN)
        volume.update(entry.finished(self.blocks[0], len(self.blocks)))
        volume.release(old_blocks)
        volume.being_written.discard(self.slot)

    def abandon(self) -> None:
        """A new file stays unclosed with what it has. An old one keeps all that it had, and what was added."""
        volume, entry = self.volume, self.volume.entry_at(self.slot)
        if self.mode == "replace":
            volume.release(self.blocks)
        else:
            volume.image.write_chain(self.blocks, bytes(self.data))
            volume.update(entry._replace(blocks=len(self.blocks)) if self.mode == "append" else entry)
        volume.being_written.discard(self.slot)

    @property
    def name(self) -> bytes:
        return self.volume.entry_at(self.slot).name

    def describe_loss(self) -> str:
        name = spell(self.name)
        outcome = {"create": "it is marked * as unfinished", "replace": "its old version was kept"}
        return f'the program never closed the file "{name}", so {outcome.get(self.mode, "its end may be missing")}'

    def save_state(self) -> State:
        blocks = [list(address) for address in self.blocks]
        return {"slot": self.slot, "mode": self.mode, "blocks": blocks, "data": bytes(self.data)}

    def _take_blocks(self) -> bool:
        grows = self.has_overflowed
        while self.has_overflowed:
            self.blocks.append(self.volume.map.take_next(self.blocks[-1]))
        return grows


@dataclass
class Records(Channel):
    """A REL file. Reading stops with EOI at each record's last byte that is not zero, and moves on to the next."""

    KIND = "records"
    BUFFERS = (2, 3)

    medium: Medium
    name: bytes
    slot: int
    record: int = 0
    position: int = 0
    _file: RelativeFile | None = None

    @property
    def file(self) -> RelativeFile:
        """It is looked up again if anything else has changed the disk."""
        volume = self.medium.volume
        if self._file is None or not self._file.is_current(volume):
            named = [entry for entry in volume.entries() if entry.kind == Kind.REL and entry.name == self.name]
            if not named:
                raise DosError(FILE_NOT_FOUND)
            entry = min(named, key=lambda entry: entry.slot != self.slot)
            self.slot, self._file = entry.slot, RelativeFile(volume, entry)
        return self._file

    def seek(self, record: int, position: int) -> None:
        self.record, self.position = record, 0
        if position >= self.file.record_length:
            raise DosError(OVERFLOW_IN_RECORD)
        self.position = position
        if record >= self.file.count:
            raise DosError(RECORD_NOT_PRESENT)

    def offer(self) -> Offer:
        if self.record >= self.file.count:
            return RETURN, True
        return self.file.read(self.record)[self.position :].rstrip(b"\0") or b"\0", True

    def advance(self, count: int) -> None:
        if self.record >= self.file.count:
            raise DosError(RECORD_NOT_PRESENT)
        if count < len(self.offer()[0]):
            self.position += count
        else:
            self.record, self.position = self.record + 1, 0

    def room(self) -> int:
        return BLOCK_SIZE

    def write(self, data: bytes) -> None:
        """All that one PRINT# sends is one record."""
        space = self.file.record_length - self.position
        self.file.write(self.record, self.position, data[:space])
        self.record, self.position = self.record + 1, 0
        if len(data) > space:
            raise DosError(OVERFLOW_IN_RECORD)

    def save_state(self) -> State:
        return {"name": self.name, "slot": self.slot, "record": self.record, "position": self.position}


@dataclass
class Buffer(Channel):
    """A page of the drive's memory, opened as "#" for the block commands."""

    KIND = "buffer"
    BUFFERS = (1, 1)
    slot = None

    page: memoryview
    number: int
    position: int = 1
    last: int = BLOCK_SIZE - 1  # the byte that goes with EOI
    fresh: bool = True  # the first byte read from a new buffer is its number

    def seek(self, position: int) -> None:
        self.position, self.fresh = position % BLOCK_SIZE, False

    def offer(self) -> Offer:
        if self.fresh:
            return bytes([self.number]), False
        ends = self.position <= self.last
        return bytes(self.page[self.position : self.last + 1 if ends else BLOCK_SIZE]), ends

    def advance(self, count: int) -> None:
        self.seek(1 if self.fresh or self.position + count - 1 == self.last else self.position + count)

    def room(self) -> int:
        return BLOCK_SIZE

    def write(self, data: bytes) -> None:
        for byte in data:
            self.page[self.position] = byte
            self.seek(self.position + 1)

    def save_state(self) -> State:
        return {"number": self.number, "position": self.position, "last": self.last, "fresh": self.fresh}
