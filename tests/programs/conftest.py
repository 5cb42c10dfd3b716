import pytest

from c64emu import Disk


@pytest.fixture
def run(new_c64, roms):
    """Starts a bundled program, on each ROM set in turn."""
    return lambda program, **arguments: new_c64(program, roms=roms, **arguments)


@pytest.fixture
def fill():
    """Leaves a disk with only so many blocks free."""

    def fill(disk: Disk, free=0):
        disk.put(bytes(254 * (disk.blocks_free - free)), "ballast")
        return disk

    return fill
