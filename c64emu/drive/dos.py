"""A drive as the serial bus sees it: sixteen channels, of which the last takes commands and gives the status."""

import re
from contextlib import suppress

from c64emu.drive.channels import NOTHING, RETURN, Buffer, Channel, Offer, Reader, Records, Writer
from c64emu.drive.commands import execute
from c64emu.drive.losses import Loss
from c64emu.drive.names import FileRequest, without_return
from c64emu.drive.opening import open_channel
from c64emu.drive.unit import Unit
from c64emu.formats.escapes import spell
from c64emu.media import status
from c64emu.media.geometry import BLOCK_SIZE
from c64emu.media.status import DosError

COMMAND_CHANNEL = 15

# A secondary address is one of these, plus the channel. Any other value selects the channel for data.
CLOSE = 0xE0
OPEN = 0xF0

_LONGEST_COMMAND = 41

# The statuses with which a command fails to make its change, though there is nothing wrong with the command.
_REFUSALS = {
    status.WRITE_PROTECT_ON,
    status.FILE_TOO_LARGE,
    status.FILE_EXISTS,
    status.ILLEGAL_SYSTEM_BLOCK,
    status.DISK_FULL,
    status.DOS_VERSION,
}
_WHOLE_STATUS = re.compile(rb"\d\d,[ -~]*,\d+,")  # once the program has begun to read one, the error is its own affair
_CAUSES = {
    status.WRITE_PROTECT_ON: "the disk is write-protected, or in use by another c64emu",
    status.FILE_EXISTS: 'a name that starts with "@0:" replaces a file',
    status.ILLEGAL_SYSTEM_BLOCK: "disk full",
    status.DOS_VERSION: "the disk is unformatted, or its header protects it",
}


class Drive(Unit):
    def room(self, secondary: int) -> tuple[int, bool]:
        """How many bytes it takes in one go, and whether they are a stream in which UNLISTEN means nothing."""
        if secondary >= CLOSE or secondary & 15 == COMMAND_CHANNEL:
            return BLOCK_SIZE, False
        channel = self.channels.get(secondary & 15)
        if not channel or isinstance(channel, Reader):
            self._refuse_to_listen(secondary & 15)
        return (channel.room(), isinstance(channel, Writer)) if channel else (0, False)

    def _refuse_to_listen(self, number: int) -> None:
        """PRINT# gives no error on a channel that the drive has closed, or that was opened for reading."""
        what = f"did not store what was written to channel {number}"
        if number in self.channels:
            message = f'drive {self.number} {what}, which is open for reading (a name that ends in ",s,w" writes)'
            self.losses.add(Loss(self.unit, message, None), is_in_status=False)
        elif (name := self.cut_off.get(number)) is not None:
            cause = "it was already closed, as all files are by closing channel 15 or by a command such as I"
            message = f'drive {self.number} did not store all of "{spell(name)}": {cause}'
            self.losses.add(Loss(self.unit, message, name), is_in_status=False)
        elif self.has_failed and _WHOLE_STATUS.match(self.reply) and not self.losses.is_in_status(self.unit):
            self._note_loss(f"{what}, which could not be opened for reading")

    def write(self, secondary: int, data: bytes) -> None:
        channel = self.channels.get(secondary & 15) if secondary < CLOSE else None
        if not isinstance(channel, Writer | Buffer):
            self.message = (self.message + data)[: 2 * BLOCK_SIZE]  # which is too long for any use
            return
        try:
            channel.write(data)
        except DosError as error:
            if isinstance(channel, Writer) and channel.has_overflowed:
                self.fail(error)
                self._note_loss(f'did not store all of "{spell(channel.name)}"', channel.name)
                self.channels.pop(secondary & 15).abandon()
                self.store()
            else:
                self.report(*error.args)

    def unlisten(self, secondary: int) -> None:
        message, self.message = self.message, b""
        number = secondary & 15
        if secondary & OPEN == CLOSE:
            numbers = list(self.channels) if number == COMMAND_CHANNEL else [number]
            for other in set(numbers) - {number}:
                self.note_cut_off(other)
            self.cut_off.pop(number, None)
            self._close(numbers)
        elif message and number == COMMAND_CHANNEL:
            self._obey(message)
        elif message and secondary >= OPEN:
            self._open(number, message)
        elif message and isinstance(channel := self.channels.get(number), Records):
            self._write_record(channel, message)

    def offer(self, secondary: int) -> Offer:
        if secondary & 15 == COMMAND_CHANNEL:
            return self.reply[:BLOCK_SIZE], len(self.reply) <= BLOCK_SIZE
        if channel := self.channels.get(secondary & 15):
            with self.reporting():
                return channel.offer()
        return NOTHING

    def advance(self, secondary: int, count: int) -> None:
        if secondary & 15 == COMMAND_CHANNEL:
            self.losses.status_was_read(self.unit)
            self.reply = self.reply[count:]
            if not self.reply:
                self.report(status.OK)
        elif channel := self.channels.get(secondary & 15):
            with self.reporting():
                channel.advance(count)

    def _open(self, number: int, name: bytes) -> None:
        if number in self.channels:
            self.abandon(number)
            self.store()
        self.cut_off.pop(number, None)
        with self.reporting():
            self._begin(name)
            self.channels[number] = open_channel(self, number, name)
        if self.has_failed and not name.startswith((b"$", b"#")):
            with suppress(DosError):
                if (request := FileRequest.parse(name, number)).writes:
                    self._note_loss(f'did not store "{spell(request.name)}"', request.name)

    def _write_record(self, channel: Records, record: bytes) -> None:
        """Nothing is lost if only the RETURN that PRINT# adds has no room."""
        fits = False
        try:
            self.begin_write()
            fits = len(record.removesuffix(RETURN)) <= channel.file.record_length - channel.position
            channel.write(record)
        except DosError as error:
            self.fail(error)
            if not (fits and error.code == status.OVERFLOW_IN_RECORD):
                self._note_loss(f'did not store all of a record of "{spell(channel.name)}"')

    def _obey(self, command: bytes) -> None:
        before = self.volume.image.contents
        with self.reporting():
            self._begin(command)
            execute(self, command)
        if self.has_failed and self._code in _REFUSALS:
            self._note_loss(f'refused the command "{spell(without_return(command))}"')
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
            self._close_channel(channel)
        if any(isinstance(channel, Writer | Records) for channel in closing):
            self.store()

    def _close_channel(self, channel: Channel) -> None:
        if isinstance(channel, Writer):
            try:
                channel.close()
            except DosError as error:
                self.fail(error)
                self._note_loss(f'did not store all of "{spell(channel.name)}"', channel.name)
            else:
                if channel.mode != "append":
                    self.losses.file_was_stored(self.unit, channel.name)

    @property
    def _code(self) -> int:
        """That of a status which has just been set."""
        return int(self.reply[:2])

    def _note_loss(self, what: str, file: bytes | None = None) -> None:
        """For a loss that the status reports. After WRITE ERROR the data is still in memory, and not lost."""
        if self._code != status.WRITE_ERROR:
            said = f"{self._code}, {self.reply.split(b',')[1].decode().strip()}"
            cause = f" ({_CAUSES[self._code]})" if self._code in _CAUSES else ""
            self.losses.add(Loss(self.unit, f"drive {self.number} {what}: {said}{cause}", file), is_in_status=True)
