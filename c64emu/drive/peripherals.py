"""Everything on the serial bus, and its dealings with the core, which moves the bits.

The core has a buffer of bytes to send and one for bytes that come. It calls on Python only when one of them runs out,
or the C64 turns to another channel. Before anything else is done, the devices are told what was sent and received.

Most programs never turn to a device. So the drive, its disk and their modules wait until something needs them.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, TypeAlias

from c64emu.core.signals import (
    RS232_DEVICE,
    RS232_READ,
    RS232_WRITTEN,
    SERIAL_BUFFER_SIZE,
    SERIAL_END_MESSAGE,
    SERIAL_EVERY_DEVICE,
    SERIAL_MAKE_ROOM,
    SERIAL_NOBODY,
    SERIAL_OFFER,
)
from c64emu.drive.losses import Loss, Losses
from c64emu.errors import InputError

if TYPE_CHECKING:
    from c64emu.core.board import Board
    from c64emu.core.serial import Serial
    from c64emu.drive.channels import State
    from c64emu.drive.computer import Computer
    from c64emu.drive.diskset import DiskSet
    from c64emu.drive.dos import Drive
    from c64emu.drive.printer import Printer
    from c64emu.media.disk import Disk
    from c64emu.media.software import Beside

OneSource: TypeAlias = "str | os.PathLike[str] | Disk"
DiskSource: TypeAlias = (
    "OneSource | Sequence[OneSource] | Callable[[], Disk] | None"  # a function is called at first use
)

DRIVE_UNITS = (8, 9)
RS232_LOSS = Loss(
    RS232_DEVICE, "what was written to RS-232 (device 2) is lost, as nothing can be plugged in there", None
)


class Peripherals:
    """Drive 8 is always there; drive 9 and the printer are there if they are given a disk and a file."""

    def __init__(
        self,
        disk: DiskSource = None,
        write_protect: bool = False,
        disk9: DiskSource = None,
        printer: str | os.PathLike[str] | None = None,
        drive_rom: str | os.PathLike[str] | None = None,
    ) -> None:
        self.drive_rom: bytes | None = None
        self.computer: Computer | None = None  # the CPU of a drive, once it has been needed
        self._losses = Losses()
        self._serial: Serial | None = None
        self._printer: Printer | None = None
        self._drives: dict[int, Drive] = {}  # empty until `_main_drive` is called
        # What drive 8 starts with.
        self._first_disk, self._write_protect = disk, write_protect
        self._program_files: Beside | None = None
        self._status_is_clear = False
        if drive_rom is not None:
            from c64emu.drive.rom import read_rom

            self.drive_rom = read_rom(drive_rom)
        if not (disk is None or callable(disk)):  # a bad file is reported at once
            self._main_drive()
        if disk9 is not None:
            self.insert(disk9, 9)
        if printer is not None:
            self._add_printer(printer)
        self._list_devices()

    def _main_drive(self) -> "Drive":
        """Drive 8, which the first call makes."""
        if not self._drives:
            disks = as_disks(self._first_disk)
            self._add_drive(8, disks[0], self._write_protect).program_files = self._program_files
            self._use_set(disks, 1)
            if self._status_is_clear:
                self._drives[8].clear_status()
        return self._drives[8]

    def _add_drive(self, unit: int, disk: "Disk", write_protect: bool) -> "Drive":
        from c64emu.drive.dos import Drive

        self._drives[unit] = Drive(unit, disk, write_protect, self._losses)
        self._list_devices()
        return self._drives[unit]

    def _add_printer(self, path: str | os.PathLike[str] | None) -> "Printer":
        from c64emu.drive.printer import Printer

        self._printer = Printer(path)
        return self._printer

    def _use_set(self, disks: "list[Disk]", number: int) -> None:
        from c64emu.drive.diskset import DiskSet

        self._disks = DiskSet(disks, self._swap, number)

    @property
    def disks(self) -> "DiskSet":
        self._main_drive()
        return self._disks

    def plug_into(self, core: Any, bus: "Board") -> None:
        self._core, self._bus = core, bus
        self.connect(bus.serial)

    def switch_on(self) -> None:
        """Start a drive that has a ROM, which is then ready at once."""
        if self.drive_rom:
            with self._interruption():
                self._computer().switch_on(self._main_drive(), self.drive_rom)

    def _computer(self) -> "Computer":
        from c64emu.drive.computer import Computer

        self.computer = self.computer or Computer(self._core, self._bus)
        return self.computer

    @property
    def _running(self) -> "Computer | None":
        return self.computer if self.computer and self.computer.drive else None

    def connect(self, serial: "Serial") -> None:
        self._serial = serial
        self._list_devices()

    def serve(self, serial: "Serial") -> None:
        """Do what the core has stopped for."""
        if computer := self._running:
            computer.serve()
            if not computer.drive:
                self._list_devices()
        if serial.request:
            self._serve_bytes(serial)

    def _serve_bytes(self, serial: "Serial") -> None:
        self._main_drive()
        request, serial.request = serial.request, 0
        self._flush(serial)
        if request == SERIAL_END_MESSAGE:
            listener, serial.listener, serial.room = serial.listener, SERIAL_NOBODY, 0
            if device := self._devices.get(listener >> 8):
                device.unlisten(listener & 0xFF)
                for drive in self._drives.values():
                    if drive is device and drive.start:
                        self._computer().wake(drive)
                self._list_devices()
            return
        self._open_input(serial, serial.address if request == SERIAL_MAKE_ROOM else serial.listener)
        if request == SERIAL_OFFER:
            self._fill_output(serial, serial.address)

    @property
    def light(self) -> bool:
        if computer := self._running:
            return computer.light or any(drive.light for drive in self._drives.values() if drive is not computer.drive)
        return any(drive.light for drive in self._drives.values())

    def disk(self, device: int = 8) -> "Disk":
        self._main_drive()
        if device not in self._drives:
            raise InputError(f"there is no drive {device}; the drives are 8 and, once it is given a disk, 9")
        self.store()
        return self._drives[device].disk

    @property
    def has_disk_on_host(self) -> bool:
        """Whether drive 8's is a file or a folder."""
        return bool((self._drives or self._first_disk) and self.disk().path)

    def store(self) -> None:
        """Take what a drive's CPU has just written into the image, without waiting for more."""
        if computer := self._running:
            computer.store()

    @property
    def disks_in_use(self) -> "list[tuple[Disk, bool, bytes]]":
        """It changes when a disk is swapped, protected or written to."""
        self._main_drive()
        return [(drive.disk, drive.write_protect, drive.medium.saved) for drive in self._drives.values()]

    @property
    def stored(self) -> tuple[list[bytes], int]:
        """What the host has of the drives' disks, and how many characters the printer has written to it."""
        self._main_drive()
        images = [drive.medium.saved for drive in self._drives.values() if drive.medium.host]
        return images, self._printer.written if self._printer else 0

    @property
    def is_writing(self) -> bool:
        if (computer := self._running) and computer.is_writing:
            return True
        return any(drive.is_writing for drive in self._drives.values())

    def insert(self, disk: DiskSource, device: int = 8, write_protect: bool | None = False, number: int = 1) -> None:
        """Swap a drive's disk, for that with this number if it is a set. Files that were open are not closed."""
        if device not in DRIVE_UNITS:
            raise InputError(f"there is no drive {device}; use 8 or 9")
        disks = as_disks(disk)
        self._swap(disks[number - 1], device, write_protect)
        if device == 8:
            self._use_set(disks, number)

    def _swap(self, disk: "Disk", device: int = 8, write_protect: bool | None = None) -> None:
        """With no word on it, the write protection stays as it is."""
        self._main_drive()
        with self._interruption():
            if drive := self._drives.get(device):
                computer = self._running
                with computer.changing_to(disk) if computer and computer.drive is drive else nullcontext():
                    drive.insert(disk, drive.write_protect if write_protect is None else write_protect)
            else:
                self._add_drive(device, disk, bool(write_protect))

    def offer_files(self, beside: "Beside | None") -> None:
        """Let drive 8 read these too."""
        self._program_files = beside
        if self._drives:
            self._drives[8].program_files = beside

    @property
    def losses(self) -> Losses:
        self._note_rs232()
        if self._losses:
            with self._interruption():  # the core may not have said yet that the status was read
                pass
        return self._losses

    def _note_rs232(self) -> None:
        """A program that goes on to read from there finds that nothing answers, as if it had read a drive's status."""
        probe = self._bus.probe
        use, probe.rs232_use = probe.rs232_use, 0
        if use == RS232_READ:
            self._losses.status_was_read(RS232_DEVICE)
        elif use == RS232_WRITTEN and RS232_LOSS.message not in self._losses:
            self._losses.add(RS232_LOSS, is_in_status=True)

    def clear_status(self) -> None:
        """Leave drive 8 saying 00, as a LOAD does."""
        self._status_is_clear = True
        with self._interruption():
            if self._drives:
                self._drives[8].clear_status()
            if (computer := self._running) and computer.rom:
                computer.initialise()

    def reset(self) -> None:
        self._status_is_clear = False
        with self._interruption():
            if computer := self._running:
                computer.reset()
            for drive in self._drives.values():
                drive.reset()

    def close(self) -> None:
        """Bring every image on the host up to date, or raise StorageError."""
        with self._interruption(), ExitStack() as closing:
            closing.callback(self.losses.warn)
            for drive in self._drives.values():
                closing.callback(drive.close)
            if self.computer:
                self.computer.finish()

    def save_state(self) -> "State":
        """Together with the core's state at the same moment, this carries on exactly."""
        from c64emu.drive.snapshots import save_drive

        self._main_drive()
        computer = self._running
        return ({"computer": computer.save_state()} if computer else {}) | {
            "drives": [save_drive(drive) for drive in self._drives.values()],
            "set": [
                None if number == self.disks.number else disk.medium.volume.image.contents
                for number, disk in enumerate(self.disks, 1)
            ],
            "printer": self._printer and self._printer.save_state(),
        }

    def load_state(self, state: "State") -> None:
        """Devices that have a file on the host keep it, and stay even if the snapshot lacks them."""
        from c64emu.drive.fields import fits, require
        from c64emu.drive.snapshots import check_computer, check_drive, load_drive
        from c64emu.media.disk import Disk

        saved = {drive["unit"]: drive for drive in state["drives"]}
        require(8 in saved and all(fits(unit, range(8, 10)) for unit in saved))
        for drive in saved.values():
            check_drive(drive)
        if running := state.get("computer"):
            check_computer(running, saved)
        if self.computer:
            self.computer.leave()
        require(state["set"].count(None) == 1 and all(fits(image, (bytes, None)) for image in state["set"]))
        self._load_set(state["set"])
        for unit in DRIVE_UNITS:
            if unit in saved:
                if unit not in self._drives:
                    self._add_drive(unit, Disk(), False)
                load_drive(self._drives[unit], saved[unit])
            elif unit in self._drives and self._drives[unit].medium.host:
                self._drives[unit].reset()
            else:
                self._drives.pop(unit, None)
        if state["printer"]:
            (self._printer or self._add_printer(None)).load_state(state["printer"])
        elif self._printer and not self._printer.path:
            self._printer = None
        if running and self._serial:  # with no machine, the state is only being checked
            self._computer().load_state(self._drives[running["unit"]], running, saved[running["unit"]]["image"])
        self._list_devices()

    def _load_set(self, images: list[bytes | None]) -> None:
        """The disk in the drive is None there. A set with disks on the host stays, and only turns to the same place."""
        from c64emu.media.disk import Disk

        number, drive = images.index(None) + 1, self._main_drive()
        if len(images) != len(self.disks):
            if any(disk.path for disk in self.disks):
                return
            self._use_set([drive.disk if image is None else Disk() for image in images], number)
        elif number != self.disks.number:
            drive.insert(list(self.disks)[number - 1], drive.write_protect)
            self._use_set(list(self.disks), number)
        for disk, image in zip(self.disks, images, strict=True):
            if image is not None and disk.path is None:
                disk.medium.load(image, image)

    def _list_devices(self) -> None:
        devices: list[Drive | Printer | None] = [self._printer, *self._drives.values()]
        busy = self.computer and self.computer.drive  # its own CPU answers for it
        self._devices = {device.number: device for device in devices if device and device is not busy}
        if self._serial:
            numbers = {*self._devices} if self._drives else {8, *self._devices}
            self._serial.devices = sum(1 << number for number in numbers if number != SERIAL_EVERY_DEVICE)

    def _flush(self, serial: "Serial") -> None:
        received, serial.received = serial.received, 0
        sent, talker = min(serial.sent, serial.offered), serial.talker
        serial.talker, serial.sent, serial.offered = SERIAL_NOBODY, 0, 0
        if sent and (device := self._devices.get(talker >> 8)):
            device.advance(talker & 0xFF, sent)
        if received and (device := self._devices.get(serial.listener >> 8)):
            device.write(serial.listener & 0xFF, bytes(serial.incoming[:received]))

    def _open_input(self, serial: "Serial", address: int) -> None:
        device = self._devices.get(address >> 8)
        room, serial.stream = device.room(address & 0xFF) if device else (0, False)
        serial.listener, serial.room = address, min(room, SERIAL_BUFFER_SIZE)

    def _fill_output(self, serial: "Serial", address: int) -> None:
        device = self._devices.get(address >> 8)
        data, serial.offer_ends = device.offer(address & 0xFF) if device else (b"", False)
        serial.outgoing[: len(data)] = data
        serial.talker, serial.offered = address, len(data)

    @contextmanager
    def _interruption(self) -> Iterator[None]:
        """Let the host meddle with the devices, even in the middle of a byte."""
        if not (serial := self._serial):
            yield
            return
        talker = serial.talker
        try:
            self._flush(serial)
            yield
        finally:
            self._list_devices()
            self._open_input(serial, serial.listener)
            self._fill_output(serial, talker)


def as_disks(source: DiskSource) -> "list[Disk]":
    from c64emu.media.disk import Disk

    if callable(source):
        return [source()]
    if source is None or isinstance(source, Disk):
        return [Disk() if source is None else source]
    if isinstance(source, str | os.PathLike):
        return Disk.all_in(source)
    return [disk for one in source for disk in as_disks(one)] or [Disk()]
