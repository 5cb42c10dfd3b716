"""The kinds of disk: their tracks and sectors, and where each keeps its name, its directory and its block map."""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import accumulate, chain, zip_longest
from pathlib import PurePath
from typing import NamedTuple

Address = tuple[int, int]  # track, from 1, and sector, from 0

BLOCK_SIZE = 256


class Layout(NamedTuple):
    suffix: str
    dos_version: str  # what its drive says when switched on
    sectors: tuple[int, ...]  # by track; there is no track 0
    track_counts: tuple[int, ...]  # those that an image may have. The DOS reads them all, but maps only the first
    header: Address  # the block with the disk's name
    label_at: int  # where in that block the name starts
    label_end: bytes  # what follows the disk's ID: the DOS type, whose letter also marks the format
    first_directory_block: Address
    halves: tuple[range, ...]  # the tracks for files, in pairs: from the middle of each side outwards and inwards
    map_row: Callable[[int], tuple[int, int]]  # for a track, how far from the header its count and its bitmap are
    file_interleave: int
    directory_interleave: int
    map_blocks: tuple[Address, ...] = ()  # those that the map takes apart from the header
    spare_blocks: tuple[Address, ...] = ()  # those that hold nothing, but that the DOS marks as used


class Geometry(Layout):
    """A layout, with what follows from it."""

    @cached_property
    def _first_blocks(self) -> list[int]:
        """By track, how many blocks come before it."""
        return [0, *accumulate(self.sectors)]

    @cached_property
    def addresses(self) -> list[Address]:
        """Every block, in the order of the image."""
        return [(track, sector) for track, count in enumerate(self.sectors) for sector in range(count)]

    @cached_property
    def numbers(self) -> dict[Address, int]:
        return {address: number for number, address in enumerate(self.addresses)}

    def offset_of(self, address: Address) -> int:
        return self.numbers[address] * BLOCK_SIZE

    def address_at(self, offset: int) -> Address:
        return self.addresses[offset // BLOCK_SIZE]

    @cached_property
    def blocks_by_size(self) -> dict[int, int]:
        """The sizes of its images, and the blocks in each. An image may end with an error byte per block."""
        counts = (self._first_blocks[tracks + 1] for tracks in self.track_counts)
        return {blocks * size: blocks for blocks in counts for size in (BLOCK_SIZE, BLOCK_SIZE + 1)}

    @property
    def standard_size(self) -> int:
        return min(self.blocks_by_size)

    @cached_property
    def mapped_tracks(self) -> range:
        return range(1, self.track_counts[0] + 1)

    @cached_property
    def file_tracks(self) -> list[int]:
        """The tracks for files, the nearest to the middle of the first side first."""
        sides = map(zip_longest, self.halves[::2], self.halves[1::2])
        return [track for pair in chain(*sides) for track in pair if track]

    @property
    def directory_track(self) -> int:
        return self.first_directory_block[0]

    @property
    def directory_span(self) -> slice:
        """Where the directory's track lies in an image."""
        start, end = self._first_blocks[self.directory_track : self.directory_track + 2]
        return slice(start * BLOCK_SIZE, end * BLOCK_SIZE)

    @property
    def id_at(self) -> int:
        """Where in the header the disk's ID is: after the name, and two bytes of padding."""
        return self.label_at + 18

    @property
    def format_letter(self) -> bytes:
        return self.label_end[2:3]

    @property
    def file_suffix(self) -> str:
        """For a copy of such a disk in a file. Only c64emu reads that of a folder."""
        return self.suffix or ".disk"

    @property
    def is_folder(self) -> bool:
        return not self.suffix


_SECTORS_1541 = (0, *[21] * 17, *[19] * 7, *[18] * 6, *[17] * 12)
_SIDE = 35  # tracks

D64 = Geometry(
    suffix=".d64",
    dos_version="CBM DOS V2.6 1541",
    sectors=_SECTORS_1541,
    track_counts=(_SIDE, 40, 42),
    header=(18, 0),
    label_at=0x90,
    label_end=b"\xa02A\xa0\xa0\xa0\xa0",
    first_directory_block=(18, 1),
    halves=(range(17, 0, -1), range(19, 36)),
    map_row=lambda track: (4 * track, 4 * track + 1),
    file_interleave=10,
    directory_interleave=3,
)


def _row_1571(track: int) -> tuple[int, int]:
    """The second side has its counts at the end of the header, and its bitmaps in the block behind it, 53/0."""
    index = track - _SIDE - 1
    return D64.map_row(track) if index < 0 else (0xDD + index, D64.standard_size + 3 * index)


D71 = Geometry(
    suffix=".d71",
    dos_version="CBM DOS V3.0 1571",
    sectors=(0, *_SECTORS_1541[1 : _SIDE + 1] * 2),
    track_counts=(2 * _SIDE,),
    header=D64.header,
    label_at=D64.label_at,
    label_end=D64.label_end,
    first_directory_block=D64.first_directory_block,
    halves=(*D64.halves, range(52, 35, -1), range(54, 71)),
    map_row=_row_1571,
    file_interleave=6,
    directory_interleave=3,
    map_blocks=((53, 0),),
    spare_blocks=tuple((53, sector) for sector in range(1, _SECTORS_1541[18])),
)


def _row_1581(track: int) -> tuple[int, int]:
    """The two blocks after the header map 40 tracks each, from their 16th byte."""
    block, index = divmod(track - 1, 40)
    count_at = (block + 1) * BLOCK_SIZE + 16 + 6 * index
    return count_at, count_at + 1


D81 = Geometry(
    suffix=".d81",
    dos_version="COPYRIGHT CBM DOS V10 1581",
    sectors=(0, *[40] * 80),
    track_counts=(80,),
    header=(40, 0),
    label_at=4,
    label_end=b"\xa03D\xa0\xa0",
    first_directory_block=(40, 3),
    halves=(range(39, 0, -1), range(41, 81)),
    map_row=_row_1581,
    file_interleave=1,
    directory_interleave=1,
    map_blocks=((40, 1), (40, 2)),
)

IMAGES = (D64, D71, D81)
RAW_SUFFIX = ".g64"  # a 1541's disk as its tracks' bits, in a file of any size
RAW_SIGNATURE = b"GCR-1541"
LARGEST_RAW = 2 << 20
IMAGE_SUFFIXES = (*(geometry.suffix for geometry in IMAGES), RAW_SUFFIX)
IMAGE_SIZES = {size: geometry for geometry in IMAGES for size in geometry.blocks_by_size}

FOLDER_SECTORS = 255  # as many as a byte of the map can count
FOLDER_TRACKS = range(3, 256)  # those for files, at most


@cache
def folder_geometry(tracks: int) -> Geometry:
    """The disk, made to measure, that holds a host folder's files: the map on track 1, and the directory on 2."""
    row = 1 + -(-FOLDER_SECTORS // 8)
    return Geometry(
        suffix="",
        dos_version=D64.dos_version,
        sectors=(0, *[FOLDER_SECTORS] * tracks),
        track_counts=(tracks,),
        header=(1, 0),
        label_at=D64.label_at,
        label_end=D64.label_end,
        first_directory_block=(2, 0),
        halves=(range(0), range(FOLDER_TRACKS.start, tracks + 1)),
        map_row=lambda track: (BLOCK_SIZE + row * track, BLOCK_SIZE + row * track + 1),
        file_interleave=1,
        directory_interleave=1,
        map_blocks=tuple((1, sector) for sector in range(1, FOLDER_SECTORS)),
    )


def is_image_size(size: int) -> bool:
    tracks, rest = divmod(size, FOLDER_SECTORS * BLOCK_SIZE)
    return size in IMAGE_SIZES or (not rest and tracks in FOLDER_TRACKS)


def geometry_of(size: int) -> Geometry:
    """That of an image with so many bytes."""
    if not is_image_size(size):
        raise ValueError(f"no disk has {size:,} bytes")
    return IMAGE_SIZES.get(size) or folder_geometry(size // (FOLDER_SECTORS * BLOCK_SIZE))


def geometry_for(name: str | PurePath) -> Geometry:
    """That which a file's suffix asks for, and otherwise the 1541's."""
    return next((geometry for geometry in IMAGES if geometry.suffix == PurePath(name).suffix.lower()), D64)
