"""A disk image as the head of a 1541 finds it: rings of bits, by half track from 0. Track 1 is half track 0."""

from c64emu.core.drive.head import HALF_TRACKS
from c64emu.media import gcr
from c64emu.media.g64 import RawImage
from c64emu.media.gcr import Sector
from c64emu.media.geometry import D64
from c64emu.media.image import NO_ERROR, Image

_SKEW = 5 / 8  # of a turn: how much later a track starts than the one before, as formatting does not line them up


def rings_of(image: Image) -> dict[int, bytes]:
    """A half track that is left out has nothing on it. Of a 1571's disk, these are the first side's."""
    if isinstance(image, RawImage):
        return image.rings()
    rings = {}
    for track in _tracks(image):
        ring = gcr.record_track(track, gcr.sectors_of(image, track))
        start = int(-track * _SKEW % 1 * len(ring))
        rings[2 * track - 2] = ring[start:] + ring[:start]
    return rings


def store_ring(image: Image, half_track: int, before: bytes, after: bytes) -> bool:
    """Make the change that the head has made. Gives whether the image holds all of it."""
    if isinstance(image, RawImage):
        return image.put_ring(half_track, after)
    track = half_track // 2 + 1
    if half_track % 2 or track not in _tracks(image):
        return False
    sectors = gcr.read_track(track, after)
    for number, (old, new) in enumerate(zip(gcr.read_track(track, before), sectors, strict=True)):
        if new.error == NO_ERROR and _contents(new) != _contents(old):
            image.mend((track, number), new.block)
    return all(new.error == NO_ERROR or image.read_error((track, number)) for number, new in enumerate(sectors))


def _contents(sector: Sector) -> tuple[int, bytes, bytes]:
    return sector.error, sector.block, sector.disk_id


def _tracks(image: Image) -> list[int]:
    one_side = HALF_TRACKS // 2 if image.geometry is D64 else len(D64.mapped_tracks)
    return [track for track in range(1, one_side + 1) if (track, 0) in image]
