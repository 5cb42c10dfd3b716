"""A disk image as numbered blocks, and the chains that they form."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from c64emu.media.geometry import BLOCK_SIZE, Address, geometry_of
from c64emu.media.status import ILLEGAL_BLOCK, DosError

PAYLOAD = 254  # the first two bytes of a block link to the next, or give 0 and the place of the last byte
NOWHERE = (0, 0)

# What the disk controller makes of a sector. These are also the error bytes of an image.
NO_ERROR = 1
NO_HEADER = 2
NO_SYNC = 3
NO_DATA = 4
BAD_DATA = 5
BAD_CODE = 6
BAD_HEADER = 9
WRONG_ID = 11
NO_DISK = 15

# The status that each gives. A bad header also stops a write; bad data is cured by one.
_HEADER_ERRORS = {NO_HEADER: 20, NO_SYNC: 21, BAD_HEADER: 27, WRONG_ID: 29, NO_DISK: 74}
_READ_ERRORS = _HEADER_ERRORS | {NO_DATA: 22, BAD_DATA: 23, BAD_CODE: 24}


def blocks_needed(length: int) -> int:
    return max(1, -(-length // PAYLOAD))


class Chain(NamedTuple):
    """As much of a chain as can be read, and what stopped the reading if it was not the end."""

    blocks: list[Address]
    data: bytes
    error: DosError | None

    def whole(self) -> "Chain":
        if self.error:
            raise self.error
        return self


class Image:
    """The bytes are shared with whoever gave or took them, until the first write."""

    recorded_id = b""  # that in the sectors' headers, if the image has those

    def __init__(self, data: bytes) -> None:
        self.geometry = geometry_of(len(data))
        self.block_count = self.geometry.blocks_by_size[len(data)]
        self._numbers = self.geometry.numbers
        self._data: bytes | bytearray = data

    def __contains__(self, address: Address) -> bool:
        return self._numbers.get(address, self.block_count) < self.block_count

    def __iter__(self) -> Iterator[Address]:
        return iter(self.geometry.addresses[: self.block_count])

    @property
    def contents(self) -> bytes:
        self._data = bytes(self._data)
        return self._data

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """An exception inside leaves it as it was. Every field is immutable here, so keeping them is enough."""
        self._data = bytes(self._data)
        before = dict(vars(self))
        try:
            yield
        except BaseException:
            vars(self).update(before)
            raise

    def peek(self, offset: int, length: int) -> bytes:
        return bytes(self._data[offset : offset + length])

    def bytes_at(self, offsets: Iterable[int]) -> Iterator[int]:
        return map(self._data.__getitem__, offsets)

    def poke(self, offset: int, data: bytes) -> None:
        if isinstance(self._data, bytes):
            self._data = bytearray(self._data)
        self._data[offset : offset + len(data)] = data

    def require(self, address: Address) -> None:
        if address not in self:
            raise DosError(ILLEGAL_BLOCK, *address)

    def read_error(self, address: Address) -> int | None:
        """The status with which the original disk failed to give this block."""
        return _READ_ERRORS.get(self.error_byte(address))

    def read(self, address: Address) -> bytes:
        self.require(address)
        if code := self.read_error(address):
            raise DosError(code, *address)
        return self.peek(self.geometry.offset_of(address), BLOCK_SIZE)

    def write(self, address: Address, block: bytes) -> None:
        self.require(address)
        if code := _HEADER_ERRORS.get(self.error_byte(address)):
            raise DosError(code, *address)
        self.mend(address, block)

    def mend(self, address: Address, block: bytes) -> None:
        """Write a block, whatever was wrong with it."""
        if self.read_error(address):
            self.poke(self.block_count * BLOCK_SIZE + self._numbers[address], bytes([NO_ERROR]))
        self.poke(self.geometry.offset_of(address), block.ljust(BLOCK_SIZE, b"\0"))

    def erase(self, disk_id: bytes) -> None:
        """Leave every block sound, and blank but for the disk's ID."""
        end = self.block_count * BLOCK_SIZE
        self._data = bytes(end).ljust(len(self._data), bytes([NO_ERROR]))
        self.poke(self.geometry.offset_of(self.geometry.header) + self.geometry.id_at, disk_id)

    def link(self, address: Address) -> Address:
        offset = self.geometry.offset_of(address)
        return self._data[offset], self._data[offset + 1]

    def walk(self, address: Address, stop: Container[Address] = ()) -> list[Address]:
        """The blocks linked from here, up to the last, a bad link, a loop or one of `stop`."""
        return list(self._offsets_from(address, stop))

    def _offsets_from(self, address: Address, stop: Container[Address] = ()) -> dict[Address, int]:
        offsets: dict[Address, int] = {}
        data, numbers, count = self._data, self._numbers, self.block_count
        while (number := numbers.get(address, count)) < count and address not in offsets and address not in stop:
            offsets[address] = offset = number * BLOCK_SIZE
            address = data[offset], data[offset + 1]
        return offsets

    def read_chain(self, start: Address) -> Chain:
        offsets, data = self._offsets_from(start), self._data
        blocks, has_error_bytes = list(offsets), len(data) > self.block_count * BLOCK_SIZE
        parts: list[bytes | bytearray] = []
        for index, (address, at) in enumerate(offsets.items()):
            if has_error_bytes and (code := self.read_error(address)):
                return Chain(blocks[:index], b"".join(parts), DosError(code, *address))
            parts.append(data[at + 2 : at + (BLOCK_SIZE if data[at] else data[at + 1] + 1)])
        link = self.link(blocks[-1]) if blocks else start
        return Chain(blocks, b"".join(parts), DosError(ILLEGAL_BLOCK, *link) if link[0] or not blocks else None)

    def write_chain(self, blocks: Sequence[Address], data: bytes) -> None:
        for index, address in enumerate(blocks):
            part = data[index * PAYLOAD : (index + 1) * PAYLOAD]
            link = blocks[index + 1] if index + 1 < len(blocks) else (0, len(part) + 1)
            self.write(address, bytes(link) + part)

    def error_byte(self, address: Address) -> int:
        offset = self.block_count * BLOCK_SIZE + self._numbers[address]
        return self._data[offset] if offset < len(self._data) else NO_ERROR
