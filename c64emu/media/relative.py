"""REL files: records of one length, in a chain of blocks that side sectors index."""

from itertools import chain

from c64emu.media.directory import Entry, Kind
from c64emu.media.geometry import D64, D71, Address
from c64emu.media.image import PAYLOAD, blocks_needed
from c64emu.media.status import FILE_TOO_LARGE, RECORD_NOT_PRESENT, DosError
from c64emu.media.volume import Volume

RECORD_LENGTHS = range(1, PAYLOAD + 1)

_GROUP = 6  # side sectors; all that a file can have on a 1541 or 1571
_MAX_GROUPS = 126  # on a larger disk, where a super side sector lists the groups
_SUPER_MARK = b"\xfe"
_BLOCKS_PER_SIDE_SECTOR = 120
_UNUSED_RECORD = b"\xff"


class RelativeFile:
    """Records count from 0. The chain is trusted, not the side sectors, which are written afresh when it grows."""

    def __init__(self, volume: Volume, entry: Entry) -> None:
        if entry.record_length not in RECORD_LENGTHS:
            raise DosError(RECORD_NOT_PRESENT)
        blocks, data, _ = volume.image.read_chain(entry.start).whole()
        self.volume = volume
        self.slot = entry.slot
        self.record_length = entry.record_length
        self.count = len(data) // self.record_length
        self._blocks = blocks
        self._supers = int(volume.geometry not in (D64, D71))  # how many super side sectors it has
        self._index_blocks: list[Address] = []  # its super side sector and side sectors, once it has grown
        self._revision = volume.revision

    def is_current(self, volume: Volume) -> bool:
        return volume is self.volume and volume.revision == self._revision

    @classmethod
    def create(cls, volume: Volume, slot: int, name: bytes, record_length: int, data: bytes = b"") -> "RelativeFile":
        """A file that starts with these records, and has at least one."""
        start = volume.map.take_first()
        volume.image.write_chain([start], b"")
        entry = Entry.new(slot, name, Kind.REL, start)._replace(record_length=record_length)
        volume.update(entry)
        file = cls(volume, entry)
        count = -(-len(data) // record_length)
        file._grow(max(count, 1), data.ljust(count * record_length, b"\0"))
        return file

    def read(self, record: int) -> bytes:
        return b"".join(self.volume.image.peek(offset, length) for offset, length in self._pieces(record))

    def write(self, record: int, start: int, data: bytes) -> None:
        """Keep the record's bytes before `start`, and clear those after the data."""
        if record >= self.count:
            self._grow(record + 1)
        data = (self.read(record)[:start] + data).ljust(self.record_length, b"\0")
        for offset, length in self._pieces(record):
            self.volume.image.poke(offset, data[:length])
            data = data[length:]

    def _pieces(self, record: int) -> list[tuple[int, int]]:
        """Where a record lies in the image: in one block, or across two."""
        offset_of = self.volume.geometry.offset_of
        index, at = divmod(record * self.record_length, PAYLOAD)
        length = min(self.record_length, PAYLOAD - at)
        pieces = [(offset_of(self._blocks[index]) + 2 + at, length)]
        if length < self.record_length:
            pieces.append((offset_of(self._blocks[index + 1]) + 2, self.record_length - length))
        return pieces

    def _grow(self, count: int, added: bytes = b"") -> None:
        """Make room for so many records, and for as many more as fit in the last block. `added` are the next ones."""
        volume, length = self.volume, self.record_length
        needed = max(blocks_needed(count * length), len(self._blocks))
        count = needed * PAYLOAD // length
        kept = min(self.count * length // PAYLOAD, len(self._blocks) - 1)  # blocks that stay as they are
        tail = volume.image.read_chain(self._blocks[kept]).data[: self.count * length - kept * PAYLOAD]
        unused = _UNUSED_RECORD.ljust(length, b"\0") * (count - self.count - len(added) // length)
        entry = volume.entry_at(self.slot)
        with volume.transaction():
            own = self._index_blocks or self._own_side_sectors(entry)
            blocks, sides = self._take_blocks(needed, own[self._supers :])
            supers = own[: self._supers] or [volume.map.take_next(blocks[-1]) for _ in range(self._supers)]
            volume.image.write_chain(blocks[kept:], tail + added + unused)
            volume.image.write_chain(sides, self._index(blocks, sides))
            for address in supers:
                volume.image.write(address, bytes(sides[0]) + _SUPER_MARK + _packed(sides[::_GROUP]))
            index = supers + sides
            entry = entry._replace(side_start=index[0]).finished(blocks[0], len(blocks) + len(index))
            volume.extend(entry, blocks[kept:] + index)
        self._blocks, self._index_blocks, self.count, self._revision = blocks, index, count, volume.revision

    def _own_side_sectors(self, entry: Entry) -> list[Address]:
        """On a damaged disk the link may lead into another file, which must not be written over."""
        volume = self.volume
        taken = volume.blocks_of_others(entry).union(self._blocks)
        count = self._supers + -(-len(self._blocks) // _BLOCKS_PER_SIDE_SECTOR)
        return volume.image.walk(entry.side_start, stop=taken)[:count]

    def _take_blocks(self, needed: int, sides: list[Address]) -> tuple[list[Address], list[Address]]:
        blocks = list(self._blocks)
        if needed > (_MAX_GROUPS if self._supers else 1) * _GROUP * _BLOCKS_PER_SIDE_SECTOR:
            raise DosError(FILE_TOO_LARGE)
        try:
            while True:
                # The drive works one block ahead, so it has taken that one by the time it needs a further side sector.
                indexed = len(sides) * _BLOCKS_PER_SIDE_SECTOR
                if len(blocks) > indexed + (bool(sides) and len(blocks) < needed):
                    sides.append(self.volume.map.take_next(blocks[indexed]))
                elif len(blocks) < needed:
                    blocks.append(self.volume.map.take_next(blocks[-1]))
                else:
                    return blocks, sides
        except DosError:
            raise DosError(FILE_TOO_LARGE) from None

    def _index(self, blocks: list[Address], sides: list[Address]) -> bytes:
        """A side sector has its number, the record length, and the places of its group of six and of 120 blocks."""
        parts = []
        for number, first in enumerate(range(0, len(blocks), _BLOCKS_PER_SIDE_SECTOR)):
            place = number % _GROUP
            group = _packed(sides[number - place :][:_GROUP]).ljust(2 * _GROUP, b"\0")
            parts += [
                bytes([place, self.record_length]),
                group,
                _packed(blocks[first : first + _BLOCKS_PER_SIDE_SECTOR]),
            ]
        return b"".join(parts)


def store_file(volume: Volume, name: bytes, kind: int, data: bytes, record_length: int, slot: int | None) -> Entry:
    """Write a whole file of any kind, in the slot given or else the first free one. It all fits, or nothing is done."""
    with volume.transaction():
        slot = volume.free_slot() if slot is None else slot
        if kind == Kind.REL:
            RelativeFile.create(volume, slot, name, record_length, data)
        else:
            volume.store(slot, name, kind, data)
    return volume.entry_at(slot)


def _packed(addresses: list[Address]) -> bytes:
    return bytes(chain.from_iterable(addresses))
