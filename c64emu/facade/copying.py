"""Snapshots and copies of the machine."""

from typing import Self

from c64emu.drive.peripherals import Peripherals
from c64emu.facade.controls import Controls
from c64emu.facade.running import PathLike
from c64emu.machine.engine import Engine
from c64emu.machine.snapshot import Snapshot
from c64emu.machine.state import put_state, take_state


class Copying(Controls):
    def snapshot(self) -> Snapshot:
        """The whole machine and its disks, as they are now. Queued keys are not part of it."""
        engine = self._engine
        return Snapshot(engine.roms, engine.model, take_state(engine), engine.peripherals.save_state())

    def restore(self, snapshot: Snapshot | PathLike) -> None:
        """Go back to a snapshot, or to one in a file. An image on the host keeps what has been saved to it since."""
        engine = self._engine
        if not isinstance(snapshot, Snapshot):
            snapshot = Snapshot.load(snapshot, engine.roms, engine.peripherals.drive_rom)
        self.cancel_keys()
        self._typist.taken_at = 0
        engine.peripherals.store()
        with self.sound.across_time_jump(), self.cartridge.changing():
            before = engine.now
            engine.install(snapshot.roms, snapshot.model)
            put_state(engine, snapshot.machine)
            engine.shift_tasks(engine.now - before)
        engine.peripherals.load_state(snapshot.peripherals)

    @classmethod
    def from_snapshot(
        cls,
        snapshot: Snapshot | PathLike,
        roms: PathLike | None = None,
        core: str | None = None,
        drive_rom: PathLike | None = None,
    ) -> Self:
        """A new machine, whose disks are in memory. A file that was saved on other ROMs than ours needs them again."""
        if not isinstance(snapshot, Snapshot):
            snapshot = Snapshot.load(snapshot, roms, drive_rom)
        machine = cls.__new__(cls)
        machine._assemble(Engine(snapshot.roms, snapshot.model, Peripherals(), core))
        machine.cartridge.keeps_saves = False
        machine.restore(snapshot)
        return machine

    def __reduce__(self) -> tuple[object, ...]:
        arguments = self.snapshot(), None, self._engine.core_name
        properties = {"program": self._engine.program, "debug_exit": self.debug_exit}
        return type(self).from_snapshot, arguments, ({"seed": self.seed}, properties)

    def copy(self) -> Self:
        """An independent machine in the same state, whose disks are in memory."""
        import copy

        return copy.copy(self)
