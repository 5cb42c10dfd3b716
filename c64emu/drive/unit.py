"""What a drive keeps between requests: its disk, its open channels, its memory and its status."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from c64emu.drive.channels import Channel, Records, Writer
from c64emu.drive.losses import Loss, Losses
from c64emu.drive.memory import Memory
from c64emu.errors import C64Warning, StorageError
from c64emu.media import status
from c64emu.media.disk import Disk
from c64emu.media.geometry import Address, Geometry
from c64emu.media.medium import Medium
from c64emu.media.software import Beside
from c64emu.media.status import DosError, status_line
from c64emu.media.volume import Volume


class Start(NamedTuple):
    """A command wants code run by the drive's CPU."""

    address: int | None  # None if the code is a job, which the disk controller starts
    command: bytes


class Unit:
    def __init__(self, unit: int, disk: Disk, write_protect: bool = False, losses: Losses | None = None) -> None:
        self.unit = unit  # the device number that it has when switched on
        self.disk = disk
        self.write_protect = write_protect
        self.channels: dict[int, Channel] = {}
        self.cut_off: dict[int, bytes] = {}  # by channel: files being written that were closed without their CLOSE
        self.losses = Losses() if losses is None else losses
        self.program_files: Beside | None = None  # those beside the program that was started
        self.start: Start | None = None
        self._power_on()

    def _power_on(self) -> None:
        self.memory = Memory(self.unit)
        self.message = b""  # a name, a command or a record, while it comes in
        self.last_program: int | None = None  # its slot in the directory
        self.report(status.DOS_VERSION)

    @property
    def number(self) -> int:
        return self.memory.device

    @property
    def medium(self) -> Medium:
        return self.disk.medium

    @property
    def volume(self) -> Volume:
        return self.disk.medium.volume

    @property
    def geometry(self) -> Geometry:
        return self.volume.geometry

    @property
    def beside(self) -> Beside | None:
        """Where to look for a file that is not on the disk. In a folder, that finds listings and whole names."""
        host = self.medium.host
        return Beside(host.path) if host and host.is_folder else self.program_files

    @property
    def is_protected(self) -> bool:
        return self.write_protect or (self.medium.host is not None and self.medium.host.is_read_only)

    @property
    def is_writing(self) -> bool:
        return any(isinstance(channel, Writer | Records) for channel in self.channels.values())

    @property
    def light(self) -> bool:
        """It is on while a file is open or an error has not been read."""
        return bool(self.channels) or self.has_failed

    def report(self, code: int, track: int = 0, sector: int = 0) -> None:
        self.has_failed = False
        self.losses.status_was_replaced(self.unit)
        self.reply = status_line(code, track, sector, self.geometry.dos_version)  # what is left to read of it

    # For commands and channels

    def begin_write(self, address: Address | None = None, any_format: bool = False) -> Volume:
        """The volume to change. If it may not be changed, the status names the block that was to be written."""
        address = address or self.geometry.header
        if self.write_protect:
            raise DosError(status.WRITE_PROTECT_ON, *address)
        try:
            self.medium.claim()
        except StorageError as error:
            warnings.warn(str(error), C64Warning, stacklevel=2)
            raise DosError(status.WRITE_PROTECT_ON, *address) from None
        if self.volume.has_foreign_format and not any_format:
            raise DosError(status.DOS_VERSION, *address)
        return self.volume

    def begin_block_write(self, address: Address | None = None, any_format: bool = False) -> Volume:
        """As `begin_write`, for a change that is not to a file. A folder has nothing but files."""
        if self.geometry.is_folder:
            raise DosError(status.WRITE_PROTECT_ON, *(address or self.geometry.header))
        return self.begin_write(address, any_format)

    def store(self) -> None:
        with self.reporting():
            self.medium.commit()

    def abandon_channels(self, keep: type[Channel] | tuple[()] = ()) -> None:
        for number, channel in list(self.channels.items()):
            if not isinstance(channel, keep):
                self.abandon(number)

    def note_cut_off(self, number: int) -> None:
        """The drive is about to drop a channel that the program may go on writing to."""
        if isinstance(channel := self.channels[number], Writer):
            self.cut_off[number] = channel.name

    def abandon(self, number: int) -> None:
        """The channel is lost without a CLOSE. So is all that it was to replace a file with."""
        self.note_cut_off(number)
        channel = self.channels.pop(number)
        if isinstance(channel, Writer) and channel.mode == "replace":
            self.losses.add(Loss(self.unit, channel.describe_loss(), channel.name), is_in_status=False)
        channel.abandon()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn what goes wrong into the status. If the host fails, the changes are kept for the next try."""
        try:
            yield
        except DosError as error:
            self.fail(error)
        except StorageError as error:
            self.fail(DosError(status.WRITE_ERROR, *self.geometry.header))
            warnings.warn(f"{error}; what was saved is only in memory so far", C64Warning, stacklevel=2)

    def fail(self, error: DosError) -> None:
        self.report(*error.args)
        self.has_failed = True

    # The host

    def clear_status(self) -> None:
        self.report(status.OK)

    def reset(self) -> None:
        self.abandon_channels()
        self._power_on()
        self.store()

    def insert(self, disk: Disk, write_protect: bool) -> None:
        self.close()
        self.disk, self.write_protect, self.last_program = disk, write_protect, None
        self.memory.forget_disk()

    def close(self) -> None:
        """Bring the host's file up to date and let go of it, or raise StorageError."""
        writers = [channel for channel in self.channels.values() if isinstance(channel, Writer)]
        unfinished = [writer.describe_loss() for writer in writers if writer.mode != "replace"]
        self.abandon_channels()
        self.medium.close()
        for loss in unfinished if self.medium.host else ():
            warnings.warn(f"{self.medium.name}: {loss}", C64Warning, stacklevel=2)
