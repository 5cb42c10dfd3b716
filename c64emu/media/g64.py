"""A .g64 image, which holds each track's bits as they were recorded, with any copy protection.

The file has a header, a table of where each half track starts, a table of their bit rates, and the tracks, each after
its length. The DOS sees the blocks that it can read in those tracks.
"""

import struct

from c64emu.core.drive.head import HALF_TRACKS, SHORTEST_TRACK, TRACK_ROOM, ZONE_BYTES
from c64emu.media import gcr
from c64emu.media.geometry import D64, LARGEST_RAW, RAW_SIGNATURE
from c64emu.media.image import NO_ERROR, WRONG_ID, Image

_HEADER = struct.Struct("<8sBBH")  # the signature, the version, how many half tracks, and the room for each
_USUAL_ROOM = 7928


def read_rings(file: bytes) -> dict[int, bytes]:
    """By half track. Raises ValueError with what is wrong."""
    if len(file) > LARGEST_RAW:
        raise ValueError(f"it has over {LARGEST_RAW >> 20} MiB")
    if len(file) < _HEADER.size or len(file) < _HEADER.size + 8 * _HEADER.unpack_from(file)[2]:
        raise ValueError("it is cut short before its first track")
    if version := _HEADER.unpack_from(file)[1]:
        raise ValueError(f"it is of version {version}, and only 0 is known")
    rings = {}
    for half_track, start in enumerate(_starts(file)[:HALF_TRACKS]):
        if start:
            name, length = f"track {half_track / 2 + 1:g}", int.from_bytes(file[start : start + 2], "little")
            if start < _HEADER.size + 8 * len(_starts(file)):
                raise ValueError(f"{name} lies in the header")
            if start + 2 + length > len(file):
                raise ValueError(f"it is cut short in or before {name}")
            if length > TRACK_ROOM:
                raise ValueError(f"{name} has {length:,} bytes, and none has over {TRACK_ROOM:,}")
            if length >= SHORTEST_TRACK:
                rings[half_track] = file[start + 2 : start + 2 + length]
    return rings


def _starts(file: bytes | bytearray) -> tuple[int, ...]:
    return struct.unpack_from(f"<{_HEADER.unpack_from(file)[2]}I", file, _HEADER.size)


def to_raw(image: Image) -> bytes:
    """A .g64 with the blocks of a .d64."""
    file = bytearray(_HEADER.pack(RAW_SIGNATURE, 0, HALF_TRACKS, _USUAL_ROOM) + bytes(8 * HALF_TRACKS))
    for track in sorted({track for track, _ in image}):
        _put(file, 2 * track - 2, gcr.record_track(track, gcr.sectors_of(image, track)))
    return bytes(file)


def _put(file: bytearray, half_track: int, ring: bytes) -> bool:
    """A track stays in its place if it has room there. All else in the file stays as it is."""
    starts = _starts(file)
    if half_track >= len(starts):
        return False
    start, room = starts[half_track], max(_HEADER.unpack_from(file)[3], len(ring))
    ends = [other for number, other in enumerate(starts) if number != half_track and other >= start]
    if not start or start + 2 + len(ring) > min(ends, default=len(file)):
        start = len(file)
        if start + 2 + room > LARGEST_RAW:
            return False
        file += bytes(2 + room)
    if len(ring) != int.from_bytes(file[start : start + 2], "little"):
        zone = min(range(len(ZONE_BYTES)), key=lambda zone: abs(ZONE_BYTES[zone] - len(ring)))
        struct.pack_into("<I", file, _HEADER.size + 4 * (len(starts) + half_track), zone)
    _HEADER.pack_into(file, 0, RAW_SIGNATURE, 0, len(starts), room)
    struct.pack_into("<I", file, _HEADER.size + 4 * half_track, start)
    file[start : start + 2 + len(ring)] = len(ring).to_bytes(2, "little") + ring
    return True


class RawImage(Image):
    """Its blocks are those of a .d64 with error bytes. A change to them is recorded on the tracks in `contents`."""

    def __init__(self, file: bytes) -> None:
        self._open(file)

    def _open(self, file: bytes) -> None:
        self._file, self._rings = file, read_rings(file)
        tracks = [self._sectors(track) for track in range(1, len(D64.sectors))]
        used = max((n for n, track in enumerate(tracks, 1) if any(s.error == NO_ERROR for s in track)), default=0)
        count = next(count for count in D64.track_counts if count >= used)
        self.recorded_id = tracks[D64.header[0] - 1][0].disk_id
        sectors = [sector for track in tracks[:count] for sector in track]
        errors = [WRONG_ID if s.disk_id not in (b"", self.recorded_id) else s.error for s in sectors]
        self._recorded = Image(b"".join(sector.block for sector in sectors) + bytes(errors))
        super().__init__(self._recorded.contents)

    def _sectors(self, track: int) -> tuple[gcr.Sector, ...]:
        return gcr.read_track(track, self._rings.get(2 * track - 2, bytes(1)))

    @property
    def contents(self) -> bytes:
        if self._data != self._recorded.contents:
            self._open(self._with_changed_blocks())
        return self._file

    def _with_changed_blocks(self) -> bytes:
        file = bytearray(self._file)
        for track in sorted({track for track, _ in self}):
            now, before = gcr.sectors_of(self, track), gcr.sectors_of(self._recorded, track)
            ring = original = self._rings.get(2 * track - 2, b"")
            for new, old, found in zip(now, before, self._sectors(track), strict=True):
                if (new.error, new.block) != (old.error, old.block) and found.data_at is not None:
                    ring = gcr.rewrite(ring, found.data_at, new.block)
            if ring != original:
                _put(file, 2 * track - 2, ring)
        return bytes(file)

    def erase(self, disk_id: bytes) -> None:
        super().erase(disk_id)
        self._open(to_raw(self))

    def rings(self) -> dict[int, bytes]:
        return read_rings(self.contents)

    def put_ring(self, half_track: int, ring: bytes) -> bool:
        """False if the file has no place for it."""
        file = bytearray(self.contents)
        fits = _put(file, half_track, ring)
        self._open(bytes(file))
        return fits
