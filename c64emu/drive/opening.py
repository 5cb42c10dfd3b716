"""OPEN: from a name to a channel."""

from c64emu.drive.channels import Buffer, Channel, Reader, Records, Writer
from c64emu.drive.memory import BUFFER_COUNT
from c64emu.drive.names import (
    APPEND,
    LOAD_CHANNEL,
    RECOVER,
    SAVE_CHANNEL,
    WRITE,
    FileRequest,
    Selection,
    require_drive_zero,
    without_return,
)
from c64emu.drive.unit import Unit
from c64emu.media import status
from c64emu.media.beside import find_beside
from c64emu.media.directory import Entry, Kind, has_wildcard, listing_program
from c64emu.media.geometry import Address
from c64emu.media.hostnames import C64File
from c64emu.media.relative import RECORD_LENGTHS, RelativeFile, store_file
from c64emu.media.status import DosError
from c64emu.media.volume import Volume


def open_channel(drive: Unit, number: int, text: bytes) -> Channel:
    if text.startswith(b"#"):
        return _open_buffer(drive, without_return(text)[1:])
    _require_buffers(drive, Reader)
    drive.volume.require_readable()
    drive.memory.note_read(drive.geometry.header, of_directory=True)
    if text.startswith(b"$"):
        if number == LOAD_CHANNEL:
            return _open_listing(drive.volume, without_return(text)[1:])
        return _open_reader(drive, drive.geometry.header, None)
    if text.startswith(b"*") and number == LOAD_CHANNEL:
        entry = _usual_program(drive)
        return _open_reader(drive, entry.start, entry.slot)
    request = FileRequest.parse(text, number)
    channel = _open_file(drive, request)
    if number in (LOAD_CHANNEL, SAVE_CHANNEL):
        drive.last_program = channel.slot
    return channel


def _require_buffers(drive: Unit, kind: type[Channel]) -> None:
    if sum(channel.BUFFERS[0] for channel in drive.channels.values()) + kind.BUFFERS[1] > BUFFER_COUNT:
        raise DosError(status.NO_CHANNEL)


def _open_buffer(drive: Unit, wanted: bytes) -> Buffer:
    _require_buffers(drive, Buffer)
    free = set(range(BUFFER_COUNT)) - {other.number for other in drive.channels.values() if isinstance(other, Buffer)}
    number = int(wanted) if wanted.strip().isdigit() else max(free)
    if number not in free:
        raise DosError(status.NO_CHANNEL)
    return Buffer(drive.memory.page(number), number)


def _open_listing(volume: Volume, text: bytes) -> Reader:
    if text in (b"", b"0", b"1"):
        require_drive_zero(text)
        text = b"*"
    return Reader(listing_program(volume.listing(filter(Selection.parse(text).picks, volume.entries()))))


def _usual_program(drive: Unit) -> Entry:
    """LOAD"*" means the program last used, and at first the first one."""
    closed = [entry for entry in drive.volume.entries() if entry.closed]
    programs = [entry for entry in closed if entry.kind == Kind.PRG or entry.slot == drive.last_program]
    if not programs:
        raise DosError(status.FILE_NOT_FOUND)
    return min(programs, key=lambda entry: entry.slot != drive.last_program)


def _open_reader(drive: Unit, start: Address, slot: int | None) -> Reader:
    _, data, error = drive.volume.image.read_chain(start)
    drive.memory.note_read(start)
    if error and not data:
        raise error
    return Reader(data, slot, error=list(error.args) if error else None)


def _open_file(drive: Unit, request: FileRequest) -> Channel:
    volume = drive.volume
    entry = volume.find(request.name)
    if entry is None and (found := _find_beside(drive, request)):
        if found.kind != Kind.REL and request.mode != APPEND:
            return Reader(found.data)
        _copy_to_disk(drive, found._replace(name=request.name))
        return _open_file(drive, request)
    _check(volume, request, entry)
    if entry and entry.kind == Kind.REL:
        return _open_records(drive, entry, request.record_length)
    if entry and request.mode not in (WRITE, APPEND):
        return _open_reader(drive, entry.start, entry.slot)
    first_change = volume.geometry.address_at(entry.slot) if entry and request.mode == APPEND else None
    if drive.begin_write(first_change) is not volume:
        return _open_file(drive, request)  # another program had just changed the disk
    if entry:
        return Writer.append(volume, entry) if request.mode == APPEND else Writer.replace(volume, entry)
    if request.record_length is None:
        return Writer.create(volume, request.name, request.kind or Kind.SEQ)
    _require_buffers(drive, Records)
    with volume.transaction():
        file = RelativeFile.create(volume, volume.free_slot(), request.name, request.record_length)
    drive.medium.commit()
    return _open_records(drive, volume.entry_at(file.slot), None)


def _find_beside(drive: Unit, request: FileRequest) -> C64File | None:
    if not (drive.beside and request.name) or (request.mode == WRITE and request.kind != Kind.REL):
        return None
    file = find_beside(drive.beside, request.name, request.kind)
    may_change = file is not None and (file.kind == Kind.REL or request.mode == APPEND)
    return None if may_change and (has_wildcard(request.name) or drive.geometry.is_folder) else file


def _copy_to_disk(drive: Unit, file: C64File) -> None:
    """A file beside the program is never changed, so one that is to be added to goes to the disk first."""
    volume = drive.begin_write()
    if volume.find(file.name) is None:  # or another program has just stored it
        store_file(volume, file.name, file.kind, file.data, file.record_length, None)
        drive.medium.commit()
    if volume.find(file.name) is None:
        raise DosError(status.BAD_NAME)


def _check(volume: Volume, request: FileRequest, entry: Entry | None) -> None:
    """Refuse a request that does not suit the file that has its name, or the lack of one."""
    writes = request.mode == WRITE and request.kind != Kind.REL
    if writes and has_wildcard(request.name) and not (entry and request.replace):
        raise DosError(status.BAD_NAME)
    if entry is None:
        if not writes and request.record_length is None:
            raise DosError(status.FILE_NOT_FOUND)
        if not request.name or has_wildcard(request.name):
            raise DosError(status.BAD_NAME if request.name else status.NO_NAME)
        if not writes and request.record_length not in RECORD_LENGTHS:
            raise DosError(status.OVERFLOW_IN_RECORD)
    elif writes and not request.replace:
        raise DosError(status.FILE_EXISTS)
    elif entry.slot in volume.being_written or not (entry.closed or writes or request.mode in (RECOVER, APPEND)):
        raise DosError(status.WRITE_FILE_OPEN)
    elif request.kind not in (None, entry.kind) or (entry.kind == Kind.REL and (writes or request.mode == APPEND)):
        raise DosError(status.FILE_TYPE_MISMATCH)


def _open_records(drive: Unit, entry: Entry, record_length: int | None) -> Records:
    if record_length not in (None, entry.record_length):
        raise DosError(status.RECORD_NOT_PRESENT)
    _require_buffers(drive, Records)
    return Records(drive.medium, entry.name, entry.slot, _file=RelativeFile(drive.volume, entry))
