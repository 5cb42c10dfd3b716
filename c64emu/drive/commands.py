"""The commands of channel 15. Only the first letter of a command's word counts."""

import re
from collections.abc import Callable

from c64emu.drive.channels import RETURN, Buffer, Records
from c64emu.drive.memory import JOB_COUNT, buffer_address
from c64emu.drive.names import Selection, after_colon, require_drive_zero, split_names, without_return
from c64emu.drive.unit import Start, Unit
from c64emu.media import status
from c64emu.media.directory import Entry, Kind, has_wildcard
from c64emu.media.geometry import BLOCK_SIZE, Address
from c64emu.media.image import NO_DISK, NO_ERROR, NO_HEADER
from c64emu.media.relative import RECORD_LENGTHS, store_file
from c64emu.media.status import DosError
from c64emu.media.volume import Volume

# What the disk controller can be asked to do. A job's cell is replaced by its result: 1, or the status less 18.
_JOB_READ, _JOB_WRITE, _JOB_JUMP = 0x80, 0x90, 0xD0  # from there up, they run code
_JOB_RESULTS = {status.ILLEGAL_BLOCK: NO_HEADER, status.DRIVE_NOT_READY: NO_DISK, status.DOS_VERSION: 8}


def execute(drive: Unit, message: bytes) -> None:
    if not (command := _COMMANDS.get(message[:1])):
        raise DosError(status.UNKNOWN_COMMAND)
    # In P, M-W and M-E, a last byte of 13 may well be a number.
    command(drive, message if message.startswith((b"P", b"M-W", b"M-E")) else without_return(message))


# Files and disks


def _argument(text: bytes) -> bytes:
    if b":" not in text:
        raise DosError(status.NO_NAME)
    return after_colon(text)


def _new_and_old_names(text: bytes) -> tuple[bytes, list[bytes]]:
    new, equals, old = _argument(text).partition(b"=")
    if not equals or b"," in new or has_wildcard(new + old):
        raise DosError(status.BAD_SYNTAX)
    if not new or not old:
        raise DosError(status.NO_NAME)
    return new, split_names(old)


def _find_sources(volume: Volume, new: bytes, names: list[bytes]) -> list[Entry]:
    sources = [entry for name in names if (entry := volume.find(name))]
    if len(sources) < len(names):
        raise DosError(status.FILE_NOT_FOUND)
    if volume.find(new):
        raise DosError(status.FILE_EXISTS)
    return sources


def _scratch(drive: Unit, text: bytes) -> None:
    selection = Selection.parse(_argument(text))
    in_use = {channel.slot for channel in drive.channels.values()}

    def doomed(volume: Volume) -> list[Entry]:
        return [
            entry for entry in filter(selection.picks, volume.entries()) if not (entry.locked or entry.slot in in_use)
        ]

    if entries := doomed(drive.volume):
        volume = drive.begin_write(drive.geometry.address_at(entries[0].slot))
        volume.remove(entries := doomed(volume))
    drive.report(status.FILES_SCRATCHED, len(entries))


def _rename(drive: Unit, text: bytes) -> None:
    new, old = _new_and_old_names(text)
    if len(old) > 1:
        raise DosError(status.BAD_SYNTAX)
    volume = drive.begin_write(drive.geometry.address_at(_find_sources(drive.volume, new, old)[0].slot))
    volume.update(_find_sources(volume, new, old)[0].renamed(new))


def _copy(drive: Unit, text: bytes) -> None:
    if b":" not in text:
        raise DosError(status.UNKNOWN_COMMAND)  # it would copy a whole disk, on a unit with two drives
    new, old = _new_and_old_names(text)
    _find_sources(drive.volume, new, old)
    volume = drive.begin_write()
    first, *others = sources = _find_sources(volume, new, old)
    if any(not entry.closed or entry.slot in volume.being_written for entry in sources):
        raise DosError(status.WRITE_FILE_OPEN)
    if any(entry.kind == Kind.REL for entry in sources) and (others or first.record_length not in RECORD_LENGTHS):
        raise DosError(status.FILE_TYPE_MISMATCH)
    data = b"".join(volume.image.read_chain(entry.start).whole().data for entry in sources)
    store_file(volume, new, first.kind, data, first.record_length, None)


def _format(drive: Unit, text: bytes) -> None:
    name, comma, disk_id = _argument(text).partition(b",")
    if has_wildcard(name) or b"=" in name:
        raise DosError(status.BAD_SYNTAX)
    drive.abandon_channels()
    drive.begin_block_write(any_format=bool(comma)).format(name, disk_id if comma else None)


def _initialise(drive: Unit, text: bytes) -> None:
    require_drive_zero(text.removesuffix(b":"))
    drive.abandon_channels(keep=Buffer)
    drive.memory.note_read(drive.geometry.header, of_directory=True)
    drive.store()
    drive.volume.require_readable()


def _validate(drive: Unit, text: bytes) -> None:
    _initialise(drive, text)
    drive.begin_write().validate()


def _position(drive: Unit, text: bytes) -> None:
    """P, with a byte each for the channel, the record's two halves and the place in it. Both count from 1."""
    number, low, high, position = text[1:5].ljust(4, b"\0")
    channel = drive.channels.get(number & 15)
    if not isinstance(channel, Records):
        raise DosError(status.FILE_TYPE_MISMATCH if channel else status.NO_CHANNEL)
    channel.seek(max(low + 256 * high - 1, 0), max(position - 1, 0))


# Blocks


def _numbers(text: bytes, count: int) -> list[int]:
    """The decimal parameters after a command's word or its colon."""
    numbers = [int(digits) & 0xFF for digits in re.findall(rb"\d+", text.partition(b":")[2] or text[2:])]
    if len(numbers) > 4:
        raise DosError(status.BAD_SYNTAX)
    return (numbers + [0] * count)[:count]


def _buffer(drive: Unit, number: int) -> Buffer:
    channel = drive.channels.get(number & 15)
    if not isinstance(channel, Buffer):
        raise DosError(status.NO_CHANNEL)
    return channel


def _address(drive: Unit, unit: int, track: int, sector: int) -> Address:
    if unit & 1:
        raise DosError(status.DRIVE_NOT_READY)
    drive.volume.image.require((track, sector))
    return track, sector


def _read_block(drive: Unit, text: bytes) -> None:
    """U1 gives the whole block. B-R takes its first byte for the place of the last."""
    number, *place = _numbers(text, 4)
    buffer = _buffer(drive, number)
    buffer.page[:] = drive.volume.image.read(address := _address(drive, *place))
    drive.memory.note_read(address)
    counted = text.startswith(b"B")
    buffer.last = buffer.page[0] if counted else BLOCK_SIZE - 1
    buffer.seek(1 if counted else 0)


def _write_block(drive: Unit, text: bytes) -> None:
    """U2 writes the buffer as it is. B-W first notes in its first byte how far it is filled."""
    number, *place = _numbers(text, 4)
    buffer, address = _buffer(drive, number), _address(drive, *place)
    if text.startswith(b"B"):
        buffer.page[0] = max((buffer.position - 1) % BLOCK_SIZE, 1)
        buffer.seek(1)
    drive.begin_block_write(address).write_block(address, bytes(buffer.page))


def _point(drive: Unit, text: bytes) -> None:
    number, position = _numbers(text, 2)
    _buffer(drive, number).seek(position)


def _allocate(drive: Unit, text: bytes) -> None:
    """If the block is taken, the status names the next free one above it."""
    address = first_track, first_sector = _address(drive, *_numbers(text, 3))
    block_map = drive.begin_block_write().map
    for track in range(first_track, drive.geometry.mapped_tracks.stop):
        sectors = range(first_sector if track == first_track else 0, drive.geometry.sectors[track])
        free = block_map.first_available(track, sectors)
        if free == address:
            return block_map.mark(address, free=False)
        if free:
            raise DosError(status.NO_BLOCK, *free)
    raise DosError(status.NO_BLOCK)


def _free(drive: Unit, text: bytes) -> None:
    address = _address(drive, *_numbers(text, 3))
    drive.begin_block_write().map.mark(address, free=True)


def _block(drive: Unit, text: bytes) -> None:
    if not (command := _BLOCK_COMMANDS.get(text.partition(b"-")[2][:1])):
        raise DosError(status.UNKNOWN_COMMAND)
    command(drive, text)


# The drive's own computer


def _execute_block(drive: Unit, text: bytes) -> None:
    buffer = _buffer(drive, _numbers(text, 1)[0])
    _read_block(drive, text)
    drive.start = Start(buffer_address(buffer.number), text)


def _run_utility(drive: Unit, text: bytes) -> None:
    """& runs a USR file of records: an address, a count, so many bytes, and their sum. It starts at the first."""
    if not (entry := drive.volume.find(after_colon(text) if b":" in text else text)):
        raise DosError(status.UTILITY_NOT_FOUND)
    rest = records = drive.volume.image.read_chain(entry.start).whole().data
    while rest:
        length = 3 + (rest[2:3] or b"\0")[0] + BLOCK_SIZE * (rest[2:3] == b"\0")
        record, checksum, rest = rest[:length], rest[length : length + 1], rest[length + 1 :]
        if not checksum:
            raise DosError(status.OVERFLOW_IN_RECORD)
        if (sum(record) - checksum[0]) % 255:  # each carry is added back in
            raise DosError(status.RECORD_NOT_PRESENT)
        drive.memory.write(int.from_bytes(record[:2], "little"), record[3:])
    drive.start = Start(int.from_bytes(records[:2], "little"), text)


def _memory(drive: Unit, text: bytes) -> None:
    address = int.from_bytes(text[3:5], "little")
    count = text[5] if len(text) > 5 else 1
    if text.startswith(b"M-R"):
        drive.reply = drive.memory.read(address, count or BLOCK_SIZE, drive.volume, not drive.is_protected) + RETURN
    elif text.startswith(b"M-W"):
        drive.memory.write(address, text[6 : 6 + count])
        for buffer in range(JOB_COUNT):
            if drive.memory.ram[buffer] >= _JOB_JUMP:
                drive.start = Start(None, text)
            elif drive.memory.ram[buffer] >= _JOB_READ:
                _do_job(drive, buffer)
    elif text.startswith(b"M-E"):
        drive.start = Start(address, text)
    else:
        raise DosError(status.UNKNOWN_COMMAND)


def _do_job(drive: Unit, buffer: int) -> None:
    """Jobs other than reading and writing only move the head or verify, and succeed."""
    memory = drive.memory
    job, address = memory.ram[buffer] & 0xF0, memory.job_address(buffer)
    memory.ram[buffer] = NO_ERROR
    try:
        if job == _JOB_READ:
            memory.page(buffer)[:] = drive.volume.image.read(address)
            memory.note_read(address)
        elif job == _JOB_WRITE:
            drive.begin_block_write(any_format=True).write_block(address, bytes(memory.page(buffer)))
    except DosError as error:
        memory.ram[buffer] = _JOB_RESULTS.get(error.code, error.code - 18)


def _user(drive: Unit, text: bytes) -> None:
    """U1 to U: are also spelt UA to UJ."""
    number = text[1] & 15 if len(text) > 1 else None
    if number == 1:
        _read_block(drive, text)
    elif number == 2:
        _write_block(drive, text)
    elif number is not None and 3 <= number <= 8:  # they lead to a table of jumps
        drive.start = Start(buffer_address(2) + 3 * (number - 3), text)
    elif number == 9:
        if text[2:3] not in (b"+", b"-"):  # those only choose the bus timing for a C64 or a VIC-20
            drive.abandon_channels()
            drive.report(status.DOS_VERSION)
            drive.store()
    elif number == 10:
        drive.reset()
    elif number != 0:
        raise DosError(status.UNKNOWN_COMMAND)


_Command = Callable[[Unit, bytes], None]
_BLOCK_COMMANDS: dict[bytes, _Command] = {
    b"A": _allocate,
    b"E": _execute_block,
    b"F": _free,
    b"P": _point,
    b"R": _read_block,
    b"W": _write_block,
}
_COMMANDS: dict[bytes, _Command] = {
    b"&": _run_utility,
    b"B": _block,
    b"C": _copy,
    b"I": _initialise,
    b"M": _memory,
    b"N": _format,
    b"P": _position,
    b"R": _rename,
    b"S": _scratch,
    b"U": _user,
    b"V": _validate,
}
