"""A whole machine at one moment."""

import os
from typing import NamedTuple

from c64emu.machine.models import Model
from c64emu.machine.roms import RomSet
from c64emu.machine.state import State


class Snapshot(NamedTuple):
    roms: RomSet
    model: Model
    machine: State
    peripherals: State

    def __repr__(self) -> str:
        return f"<Snapshot of a {self.model.name.upper()} C64 with the ROMs {self.roms.name!r}>"

    def save(self, path: str | os.PathLike[str]) -> None:
        from c64emu.machine.snapshot_file import save_snapshot

        save_snapshot(self, path)

    @staticmethod
    def load(
        path: str | os.PathLike[str],
        roms: str | os.PathLike[str] | RomSet | None = None,
        drive_rom: str | os.PathLike[str] | bytes | None = None,
    ) -> "Snapshot":
        """`roms` and `drive_rom` are those that the snapshot was saved on, unless they were c64emu's own."""
        from c64emu.machine.snapshot_file import load_snapshot

        return load_snapshot(path, roms, drive_rom)
