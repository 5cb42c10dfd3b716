"""The file system on an image: its header, its directory and its files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

from c64emu.media.blockmap import BlockMap
from c64emu.media.directory import ENTRY_SIZE, NAME_LENGTH, PADDING, Entry, Kind, listing_lines, pad
from c64emu.media.geometry import BLOCK_SIZE, D64, D71, D81, Address, Geometry
from c64emu.media.image import blocks_needed
from c64emu.media.images import open_image
from c64emu.media.status import DosError

DEFAULT_NAME = b"C64EMU"
DEFAULT_ID = b"01"

# Places in the header.
_FORMAT_AT = 2
_GEOS_MARK_AT = 0xAD

_TWO_SIDES = b"\x80"  # follows the format's letter on a 1571's disk
_VERIFY_AND_CHECK = b"\xc0"  # the usual settings, in a 1581's map
_EMPTY_DIRECTORY_BLOCK = b"\0\xff"


class Volume:
    def __init__(self, data: bytes) -> None:
        self.image = open_image(data)
        self.geometry = self.image.geometry
        self.map = BlockMap(self.image, self.owned_blocks)
        self.being_written: set[int] = set()  # the slots of files that are open for writing
        self.revision = 0  # goes up whenever files may have moved
        self._owned: set[Address] | None = None

    @property
    def label(self) -> bytes:
        """The disk's name, its ID and the DOS type, with the padding between them."""
        return self._header(self.geometry.label_at, 23)

    @property
    def disk_id(self) -> bytes:
        return self._header(self.geometry.id_at, 2)

    @property
    def has_foreign_format(self) -> bool:
        """A 1541 reads such a disk but does not write to it, which was used as a soft write protection."""
        return self._header(_FORMAT_AT, 1) not in (self.geometry.format_letter, b"\0")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Whatever is done inside happens whole or not at all."""
        try:
            with self.image.transaction():
                yield
        except BaseException:
            self.forget()
            raise

    # The directory

    def directory_blocks(self) -> list[Address]:
        return self.image.walk(self.geometry.first_directory_block, stop=[self.geometry.header])

    def entry_at(self, slot: int) -> Entry:
        return Entry.decode(slot, self.image.peek(slot, ENTRY_SIZE))

    def entry_in_directory(self, slot: int) -> Entry | None:
        """None unless a file is listed in that slot."""
        in_directory = slot // BLOCK_SIZE in map(self.geometry.numbers.get, self.directory_blocks())
        return entry if in_directory and (entry := self.entry_at(slot)).flags else None

    def entries(self) -> Iterator[Entry]:
        return (entry for entry in self._slots() if entry.flags)

    def entries_starting(self, pattern: bytes) -> Iterator[Entry]:
        """Those whose names start as the pattern does, up to its first wildcard. No other can match it."""
        start = pattern[:NAME_LENGTH].partition(b"*")[0].partition(b"?")[0]
        return (entry for entry in self._slots() if entry.flags and entry.padded_name.startswith(start))

    def find(self, pattern: bytes) -> Entry | None:
        return next((entry for entry in self.entries_starting(pattern) if entry.matches(pattern)), None)

    def listing(self, entries: Iterable[Entry]) -> list[tuple[int, bytes]]:
        return listing_lines(self.label, entries, self.map.blocks_free())

    def free_slot(self) -> int:
        """The first unused slot, in a new directory block if need be."""
        for entry in self._slots():
            if not entry.flags and self.geometry.address_at(entry.slot)[0] == self.geometry.directory_track:
                return entry.slot
        last = self.directory_blocks()[-1]
        block = self.map.take_for_directory(last)
        self.image.write(block, _EMPTY_DIRECTORY_BLOCK)
        self.image.poke(self.geometry.offset_of(last), bytes(block))
        return self.geometry.offset_of(block)

    def update(self, entry: Entry) -> None:
        self.image.poke(entry.slot + 2, entry.encode())
        self.forget()

    def extend(self, entry: Entry, blocks: Iterable[Address]) -> None:
        """As `update`, where the file has gained these blocks and lost none. No chain need then be followed again."""
        owned = self.owned_blocks()
        self.update(entry)
        owned.update(blocks, self.directory_blocks())
        self._owned = owned

    # Who owns which blocks

    def system_blocks(self) -> set[Address]:
        return {self.geometry.header, *self.geometry.map_blocks, *self.directory_blocks()}

    def partition(self, entry: Entry) -> list[Address]:
        """The blocks that the entry sets aside, if it is a 1581's partition."""
        if entry.kind != Kind.CBM or self.geometry is not D81 or entry.start not in self.image:
            return []
        first = self.geometry.numbers[entry.start]
        return self.geometry.addresses[first : first + entry.blocks]

    def chain_starts(self, entry: Entry) -> list[Address]:
        """A file is one chain, but REL files have side sectors, and GEOS files an icon and perhaps an index."""
        if self.partition(entry):
            return []
        starts = [entry.start]
        is_geos = entry.spare[0] != 0 and self._header(_GEOS_MARK_AT, 4) == b"GEOS"
        if entry.kind == Kind.REL or is_geos:
            starts.append(entry.side_start)
        if is_geos and entry.record_length == 1 and entry.start in self.image:
            index = self.image.peek(self.geometry.offset_of(entry.start), BLOCK_SIZE)
            starts += [(index[at], index[at + 1]) for at in range(2, BLOCK_SIZE, 2) if index[at]]
        return starts

    def blocks_of(self, entries: Iterable[Entry]) -> set[Address]:
        blocks: set[Address] = set()
        for entry in entries:
            blocks.update(self.partition(entry))
            for start in self.chain_starts(entry):
                blocks.update(self.image.walk(start, stop=blocks))
        return blocks

    def blocks_of_others(self, entry: Entry) -> set[Address]:
        return self.system_blocks() | self.blocks_of(other for other in self.entries() if other.slot != entry.slot)

    def owned_blocks(self) -> set[Address]:
        """The blocks of the directory and of every file, whatever the map says."""
        if self._owned is None:
            self._owned = self.system_blocks().union(self.geometry.spare_blocks, self.blocks_of(self.entries()))
        return self._owned

    def release(self, blocks: Iterable[Address]) -> None:
        """Free the blocks that a file has given up, except those that another still uses."""
        for address in set(blocks) - self.owned_blocks():
            self.map.mark(address, free=True)

    # Changes

    def write_block(self, address: Address, block: bytes) -> None:
        self.image.write(address, block)
        self.forget()

    def store(self, slot: int, name: bytes, kind: int, data: bytes) -> None:
        """Write a whole file that is not a REL file, in a slot that is unused."""
        blocks = [self.map.take_first()]
        while len(blocks) < blocks_needed(len(data)):
            blocks.append(self.map.take_next(blocks[-1]))
        self.image.write_chain(blocks, data)
        self.extend(Entry.new(slot, name, kind, blocks[0]).finished(blocks[0], len(blocks)), blocks)

    def remove(self, entries: list[Entry]) -> None:
        """The links of DEL entries often point at nothing in particular, so they free nothing."""
        blocks = self.blocks_of(entry for entry in entries if entry.kind != Kind.DEL)
        for entry in entries:
            self.update(entry._replace(flags=0))
        self.release(blocks)

    def validate(self) -> None:
        """Drop unclosed files, and rebuild the map from the others. A broken file stops it."""
        with self.transaction():
            for entry in list(self.entries()):
                if not entry.closed:
                    self.update(entry._replace(flags=0))
                elif entry.kind != Kind.DEL and entry.start[0] and not self.partition(entry):
                    self.image.read_chain(entry.start).whole()
            self.map.rebuild(self.owned_blocks())

    def format(self, name: bytes, disk_id: bytes | None) -> None:
        """With an ID, wipe every block. Without, only empty the directory."""
        if disk_id is None:
            disk_id = self.disk_id
        else:
            self.image.erase(disk_id[:2].ljust(2))
        geometry, disk_id = self.geometry, disk_id[:2].ljust(2)
        start = bytes(geometry.first_directory_block) + geometry.format_letter + _TWO_SIDES * (geometry is D71)
        label = pad(name) + PADDING * 2 + disk_id + geometry.label_end
        with self.transaction():
            self.write_block(geometry.header, start.ljust(geometry.label_at, b"\0") + label)
            self.write_block(geometry.first_directory_block, _EMPTY_DIRECTORY_BLOCK)
            if geometry is D81:  # its map is a chain, each block of which repeats the format, its complement and the ID
                letter = geometry.format_letter[0]
                first, last = geometry.map_blocks
                for address, link in ((first, last), (last, (0, 255))):
                    self.write_block(address, bytes([*link, letter, letter ^ 255]) + disk_id + _VERIFY_AND_CHECK)
            self.map.rebuild(self.owned_blocks())

    def require_readable(self) -> None:
        for address in (self.geometry.header, self.geometry.first_directory_block):
            if code := self.image.read_error(address):
                raise DosError(code, *address)

    def forget(self) -> None:
        """Blocks have changed, so files may have moved."""
        self.revision += 1
        self._owned = None

    def _header(self, at: int, length: int) -> bytes:
        return self.image.peek(self.geometry.offset_of(self.geometry.header) + at, length)

    def _slots(self) -> Iterator[Entry]:
        for start in map(self.geometry.offset_of, self.directory_blocks()):
            yield from _decode_block(start, self.image.peek(start, BLOCK_SIZE))


@lru_cache(maxsize=1024)  # the directory is searched for every file, and seldom changes
def _decode_block(start: int, block: bytes) -> tuple[Entry, ...]:
    return tuple(Entry.decode(start + at, block[at : at + ENTRY_SIZE]) for at in range(0, BLOCK_SIZE, ENTRY_SIZE))


@cache
def blank_image(name: bytes = DEFAULT_NAME, disk_id: bytes = DEFAULT_ID, geometry: Geometry = D64) -> bytes:
    volume = Volume(bytes(geometry.standard_size))
    volume.format(name, disk_id)
    return volume.image.contents
