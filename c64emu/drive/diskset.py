"""The disks that go with a program, of which one at a time is in drive 8."""

from collections.abc import Callable, Iterator

from c64emu.errors import InputError
from c64emu.media.disk import Disk


class DiskSet:
    """A single disk is a set of one. Disks count from 1, as on their labels."""

    def __init__(self, disks: list[Disk], insert: Callable[[Disk], None], number: int = 1) -> None:
        self._disks = disks
        self._insert = insert
        self._number = number

    def __len__(self) -> int:
        return len(self._disks)

    def __iter__(self) -> Iterator[Disk]:
        return iter(self._disks)

    def __repr__(self) -> str:
        return f"<DiskSet at {self.number} of {self._disks}>"

    @property
    def number(self) -> int:
        """That of the disk in the drive."""
        return self._number

    def select(self, number: int) -> Disk:
        """Put that disk into the drive, unless it is there."""
        if number not in range(1, len(self) + 1):
            raise InputError(f"there is no disk {number}; the set has {len(self)}")
        if number != self._number:
            self._insert(self._disks[number - 1])
            self._number = number
        return self._disks[number - 1]

    def next(self) -> Disk:
        """The first follows the last."""
        return self._step(1)

    def previous(self) -> Disk:
        return self._step(-1)

    def _step(self, by: int) -> Disk:
        if len(self) == 1:
            raise InputError("there is no other disk; for a set, give several images, or an archive that holds them")
        return self.select((self._number - 1 + by) % len(self) + 1)
