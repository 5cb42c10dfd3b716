"""The tracks under a drive's head, kept in step with the disk image in both directions."""

from c64emu.core.drive.head import HALF_TRACKS, TRACK_ROOM, ZONE_BYTES, Head
from c64emu.core.signals import NEVER
from c64emu.drive.losses import Loss
from c64emu.drive.unit import Unit
from c64emu.media.disk import Disk
from c64emu.media.geometry import D64, D71
from c64emu.media.surface import rings_of, store_ring

_BLANK = bytes(ZONE_BYTES[0])


def has_tracks(disk: Disk) -> bool:
    """Whether a 1541 could read it."""
    return disk.medium.volume.geometry in (D64, D71)


class Tracks:
    def __init__(self, head: Head) -> None:
        self._head = head
        head.surface = bytearray(HALF_TRACKS * TRACK_ROOM)
        self._image: bytes | None = None  # the one that the tracks stand for
        self._stored: dict[int, bytes] = {}  # each track as it was then
        self._rewritten: set[int] = set()  # the half tracks that are no longer as they were laid out
        self.unheld: set[int] = set()  # those of them that the image cannot hold

    def follow(self, drive: Unit) -> bool:
        """Lay the tracks out again if the image has changed. Gives whether it had."""
        if drive.volume.image.contents == self._image:
            return False
        self.store(drive)
        self.lay_out(drive)
        return True

    def lay_out(self, drive: Unit) -> None:
        self._head.protected = drive.is_protected
        self._image = drive.volume.image.contents
        self._stored = rings_of(drive.volume.image) if has_tracks(drive.disk) else {}
        self._rewritten, self.unheld = set(), set()
        for half_track in range(HALF_TRACKS):
            self._put(half_track, self._stored.get(half_track, _BLANK))

    def store(self, drive: Unit) -> None:
        """Bring the image, and its file, up to date with what the head has written.

        A file that another program has changed is not read again first, as the drive wrote with no knowledge of that.
        """
        head = self._head
        if head.written_at == NEVER:
            return
        image = drive.volume.image
        is_followed = image.contents == self._image
        for half_track in self._written():
            ring = self._ring(half_track)
            before = self._stored.get(half_track, _BLANK)
            if has_tracks(drive.disk) and store_ring(image, half_track, before, ring):
                self.unheld.discard(half_track)
            else:
                self.unheld.add(half_track)
            self._stored[half_track] = ring
            self._rewritten.add(half_track)
        self.forget_writes()
        drive.volume.forget()
        self._image = image.contents if is_followed else None
        drive.store()

    def forget_writes(self) -> None:
        self._head.written[:] = bytes(HALF_TRACKS)
        self._head.written_at = NEVER

    def discard(self) -> None:
        self._image, self.unheld = None, set()

    def take_out(self, drive: Unit) -> None:
        """The disk is leaving the drive, so what its image cannot hold is lost."""
        self.store(drive)
        if self.unheld and drive.medium.host:
            tracks = ", ".join(f"{half_track / 2 + 1:g}" for half_track in sorted(self.unheld))
            message = f"{drive.medium.name} cannot hold what the program recorded on track {tracks}; a .g64 can"
            drive.losses.add(Loss(drive.unit, message, None), is_in_status=False)
        if self._rewritten:
            self.discard()

    def save(self) -> dict[str, bytes]:
        """The tracks that the image alone would not give."""
        return {str(half_track): self._ring(half_track) for half_track in sorted(self._rewritten | self._written())}

    def load(self, rings: dict[str, bytes], unheld: list[int]) -> None:
        """After `lay_out`."""
        for name, ring in rings.items():
            self._put(int(name), ring)
            self._rewritten.add(int(name))
        self.unheld = set(unheld)

    def _written(self) -> set[int]:
        return {half_track for half_track, written in enumerate(self._head.written) if written}

    def _ring(self, half_track: int) -> bytes:
        """A track's bytes, which form a circle."""
        start = half_track * TRACK_ROOM
        return bytes(self._head.surface[start : start + self._head.track_bytes[half_track]])

    def _put(self, half_track: int, ring: bytes) -> None:
        start = half_track * TRACK_ROOM
        self._head.surface[start : start + TRACK_ROOM] = ring.ljust(TRACK_ROOM, b"\0")
        self._head.track_bytes[half_track] = len(ring)
