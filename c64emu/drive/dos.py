"""A 1541 as the serial bus sees it: sixteen channels, of which the last takes commands and gives the status."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from c64emu.drive import status
from c64emu.drive.blockmap import HEADER
from c64emu.drive.channels import NOTHING, Buffer, Channel, Offer, Records, Writer
from c64emu.drive.commands import execute
from c64emu.drive.disk import Disk
from c64emu.drive.image import BLOCK_SIZE, Address
from c64emu.drive.medium import Medium
from c64emu.drive.memory import Memory
from c64emu.drive.names import SAVE_CHANNEL, without_return
from c64emu.drive.opening import open_channel
from c64emu.drive.status import DosError, status_line
from c64emu.drive.volume import Volume
from c64emu.errors import C64Warning, StorageError

COMMAND_CHANNEL = 15

# A secondary address is one of these, plus the channel. Any other value selects the channel for data.
CLOSE = 0xE0
OPEN = 0xF0

_LONGEST_COMMAND = 41


class Drive:
    def __init__(self, unit: int, disk: Disk, write_protect: bool = False) -> None:
        self.unit = unit  # the device number that it has when switched on
        self.disk = disk
        self.write_protect = write_protect
        self.channels: dict[int, Channel] = {}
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
    def is_protected(self) -> bool:
        return self.write_protect or (self.medium.host is not None and self.medium.host.is_read_only)

    @property
    def light(self) -> bool:
        """It is on while a file is open or an error has not been read."""
        return bool(self.channels) or self.has_failed

    def report(self, code: int, track: int = 0, sector: int = 0) -> None:
        self.has_failed = False
        self.reply = status_line(code, track, sector)  # what is left to read from the command channel

    # The bus

    def room(self, secondary: int) -> tuple[int, bool]:
        """How many bytes it takes in one go, and whether they are a stream in which UNLISTEN means nothing."""
        if secondary >= CLOSE or secondary & 15 == COMMAND_CHANNEL:
            return BLOCK_SIZE, False
        channel = self.channels.get(secondary & 15)
        return (channel.room(), isinstance(channel, Writer)) if channel else (0, False)

    def write(self, secondary: int, data: bytes) -> None:
        channel = self.channels.get(secondary & 15) if secondary < CLOSE else None
        if not isinstance(channel, Writer | Buffer):
            self.message = (self.message + data)[: 2 * BLOCK_SIZE]  # which is too long for any use
            return
        try:
            channel.write(data)
        except DosError as error:
            if isinstance(channel, Writer) and channel.has_overflowed:
                self._fail(error)
                self._warn_if_saving(secondary & 15)
                self.channels.pop(secondary & 15).abandon()
                self.store()
            else:
                self.report(*error.args)

    def unlisten(self, secondary: int) -> None:
        message, self.message = self.message, b""
        number = secondary & 15
        if secondary & OPEN == CLOSE:
            self._close(list(self.channels) if number == COMMAND_CHANNEL else [number])
        elif message and number == COMMAND_CHANNEL:
            self._obey(message)
        elif message and secondary >= OPEN:
            self._open(number, message)
        elif message and isinstance(channel := self.channels.get(number), Records):
            with self._reporting():
                self.begin_write()
                channel.write(message)

    def offer(self, secondary: int) -> Offer:
        if secondary & 15 == COMMAND_CHANNEL:
            return self.reply[:BLOCK_SIZE], len(self.reply) <= BLOCK_SIZE
        if channel := self.channels.get(secondary & 15):
            with self._reporting():
                return channel.offer()
        return NOTHING

    def advance(self, secondary: int, count: int) -> None:
        if secondary & 15 == COMMAND_CHANNEL:
            self.reply = self.reply[count:]
            if not self.reply:
                self.report(status.OK)
        elif channel := self.channels.get(secondary & 15):
            with self._reporting():
                channel.advance(count)

    def _open(self, number: int, name: bytes) -> None:
        if number in self.channels:
            self.channels.pop(number).abandon()
            self.store()
        with self._reporting():
            self._begin(name)
            self.channels[number] = open_channel(self, number, name)
        if self.has_failed:
            self._warn_if_saving(number)

    def _obey(self, command: bytes) -> None:
        before = self.volume.image.contents
        with self._reporting():
            self._begin(command)
            execute(self, command)
        has_records = any(isinstance(channel, Records) for channel in self.channels.values())
        if has_records or self.volume.image.contents != before:
            self.store()

    def _begin(self, text: bytes) -> None:
        self.report(status.OK)
        if len(without_return(text)) > _LONGEST_COMMAND:
            raise DosError(status.COMMAND_TOO_LONG)
        self.medium.refresh()

    def _close(self, numbers: list[int]) -> None:
        if not self.has_failed:
            self.report(status.OK)
        closing = [self.channels.pop(number) for number in numbers if number in self.channels]
        for channel in closing:
            with self._reporting():
                channel.close()
        if any(isinstance(channel, Writer | Records) for channel in closing):
            self.store()

    # For commands and channels

    def begin_write(self, address: Address = HEADER, any_format: bool = False) -> Volume:
        """The volume to change. If it may not be changed, the status names the block that was to be written."""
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

    def store(self) -> None:
        with self._reporting():
            self.medium.commit()

    def abandon_channels(self, keep: type[Channel] | tuple[()] = ()) -> None:
        for number, channel in list(self.channels.items()):
            if not isinstance(channel, keep):
                self.channels.pop(number).abandon()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Turn what goes wrong into the status. If the host fails, the changes are kept for the next try."""
        try:
            yield
        except DosError as error:
            self._fail(error)
        except StorageError as error:
            self._fail(DosError(status.WRITE_ERROR, *HEADER))
            warnings.warn(f"{error}; what was saved is only in memory so far", C64Warning, stacklevel=2)

    def _fail(self, error: DosError) -> None:
        self.report(*error.args)
        self.has_failed = True

    def _warn_if_saving(self, channel: int) -> None:
        """BASIC says READY after a SAVE that the drive refused, and only the light would tell."""
        if channel == SAVE_CHANNEL:
            hint = '; SAVE"@0:NAME",8 replaces a file' if self.reply == status_line(status.FILE_EXISTS) else ""
            message = f"SAVE failed: drive {self.number} says {self.reply.decode().strip()}{hint}"
            warnings.warn(message, C64Warning, stacklevel=2)

    # The host

    def reset(self) -> None:
        self.abandon_channels()
        self._power_on()
        self.store()

    def insert(self, disk: Disk, write_protect: bool) -> None:
        self.close()
        self.disk, self.write_protect, self.last_program = disk, write_protect, None

    def close(self) -> None:
        """Bring the host's file up to date and let go of it, or raise StorageError."""
        losses = [channel.describe_loss() for channel in self.channels.values() if isinstance(channel, Writer)]
        self.abandon_channels()
        try:
            self.medium.commit()
        finally:
            self.medium.release()
        for loss in losses if self.medium.host else ():
            warnings.warn(f"{self.medium.name}: {loss}", C64Warning, stacklevel=2)
