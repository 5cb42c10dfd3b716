"""The block availability map (BAM), and the order in which a 1541 takes blocks from it."""

from collections.abc import Callable, Container, Iterable

from c64emu.drive.image import SECTORS, Address, Image, offset_of
from c64emu.drive.status import DISK_FULL, ILLEGAL_SYSTEM_BLOCK, DosError

DIRECTORY_TRACK = 18
HEADER = (DIRECTORY_TRACK, 0)  # the block with the map and the disk's name
TRACKS = range(1, 36)  # the DOS reads further tracks, but has no map of them

FILE_INTERLEAVE = 10
DIRECTORY_INTERLEAVE = 3

_INNER_HALF = range(DIRECTORY_TRACK + 1, TRACKS.stop)
_OUTER_HALF = range(DIRECTORY_TRACK - 1, 0, -1)
_FROM_THE_MIDDLE = [track for pair in zip(_OUTER_HALF, _INNER_HALF, strict=True) for track in pair]


class BlockMap:
    """Each track has four bytes: a count of its free sectors, and a bit for each that is set while it is free.

    Many images have a wrong map, so a block is only handed out if it is also not among those that `owned` gives.
    """

    def __init__(self, image: Image, owned: Callable[[], Container[Address]]) -> None:
        self._image = image
        self._owned = owned

    def row(self, track: int) -> tuple[int, int]:
        """The count and the bits."""
        row = self._image.peek(offset_of(HEADER) + 4 * track, 4)
        return row[0], int.from_bytes(row[1:], "little") & (1 << SECTORS[track]) - 1

    def blocks_free(self) -> int:
        counts = self._image.peek(offset_of(HEADER), 4 * TRACKS.stop)[::4]
        return sum(counts[TRACKS.start :]) - counts[DIRECTORY_TRACK]

    def is_free(self, address: Address) -> bool:
        track, sector = address
        return track in TRACKS and bool(self.row(track)[1] >> sector & 1)

    def mark(self, address: Address, free: bool) -> None:
        track, sector = address
        if track in TRACKS and self.is_free(address) != free:
            self._set_row(track, self.row(track)[1] ^ 1 << sector)

    def rebuild(self, used: Iterable[Address]) -> None:
        for track in TRACKS:
            self._set_row(track, (1 << SECTORS[track]) - 1)
        for address in used:
            self.mark(address, free=False)

    def first_available(self, track: int, sectors: Iterable[int]) -> Address | None:
        count, bits = self.row(track)
        if count:
            for sector in sectors:
                address = (track, sector)
                if bits >> sector & 1 and address not in self._owned() and not self._image.read_error(address):
                    return address
        return None

    def take_first(self) -> Address:
        """The first block of a file: the lowest sector of the track nearest the directory."""
        for track in _FROM_THE_MIDDLE:
            if address := self._take(track, 0):
                return address
        raise DosError(ILLEGAL_SYSTEM_BLOCK, TRACKS.stop, 1)

    def take_next(self, after: Address) -> Address:
        """A further block: on the same track, then away from the directory, then on the disk's other half."""
        last_track, last_sector = after
        half, other = (_OUTER_HALF, _INNER_HALF) if last_track < DIRECTORY_TRACK else (_INNER_HALF, _OUTER_HALF)
        onward = half[half.index(last_track) :] if last_track in half else ()
        for tracks, sector in ((onward, last_sector), (other, 0), (half, 0)):
            for track in tracks:
                if address := self._take(track, _step(track, sector, FILE_INTERLEAVE)):
                    return address
        raise DosError(DISK_FULL)

    def take_for_directory(self, after: Address) -> Address:
        if address := self._take(DIRECTORY_TRACK, _step(DIRECTORY_TRACK, after[1], DIRECTORY_INTERLEAVE)):
            return address
        raise DosError(DISK_FULL)

    def _take(self, track: int, sector: int) -> Address | None:
        if address := self.first_available(track, [*range(sector, SECTORS[track]), *range(sector)]):
            self.mark(address, free=False)
        return address

    def _set_row(self, track: int, bits: int) -> None:
        self._image.poke(offset_of(HEADER) + 4 * track, bytes([bits.bit_count()]) + bits.to_bytes(3, "little"))


def _step(track: int, sector: int, interleave: int) -> int:
    """Each time round the track, the drive falls back by one sector."""
    sector += interleave
    return sector if sector < SECTORS[track] else max(sector - SECTORS[track] - 1, 0)
