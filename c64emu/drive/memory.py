"""The drive's memory as M-R and M-W find it: 2 KiB of RAM, and the few other cells that programs look at."""

from c64emu.drive.rom import own_rom
from c64emu.media.geometry import BLOCK_SIZE, D64, D81, Address
from c64emu.media.volume import Volume

RAM_SIZE = 0x800
BUFFER_COUNT = 4  # a fifth holds the block map
JOB_COUNT = 5  # from address 0, a cell per buffer in which to ask the disk controller for a job

_JOB_ADDRESSES = 0x06
_DISK_ID = 0x12
_LAST_HEADER = 0x16  # the disk ID in the last sector header that was read
_LAST_BLOCK = 0x18  # the track and sector in that header
HEAD_TRACK = 0x22
_INTERLEAVE = 0x69
_LISTEN_ADDRESS = 0x77
_FORMAT = 0x101
_BLOCKS_FREE_LOW = 0x2FA
_BLOCKS_FREE_HIGH = 0x2FC
_BUFFERS = 0x300
_BLOCK_MAP = 0x700
_CONTROLLER_PORT = 0x1C00
_ROM = 0xC000
_MODEL_NAME_END = 0xE5C8
_MODEL_NAME_END_1581 = 0xA6EB

# The cells that the DOS fills in from the disk, with their sizes.
_FROM_DISK = {
    _DISK_ID: 2,
    _LAST_HEADER: 2,
    _FORMAT: 1,
    _BLOCKS_FREE_LOW: 1,
    _BLOCKS_FREE_HIGH: 1,
    _BLOCK_MAP: BLOCK_SIZE,
}

_PORT_AT_REST = 0xC6
_PORT_WRITABLE = 0x10


def buffer_address(buffer: int) -> int:
    return _BUFFERS + buffer * BLOCK_SIZE


class Memory:
    def __init__(self, device: int) -> None:
        self.ram = bytearray(RAM_SIZE)
        self.write(_INTERLEAVE, bytes([D64.file_interleave]))
        self.write(_LISTEN_ADDRESS, bytes([0x20 + device, 0x40 + device]))

    @property
    def device(self) -> int:
        """The number that the drive answers to, which programs change with M-W."""
        return self.ram[_LISTEN_ADDRESS] & 0x1F

    def page(self, buffer: int) -> memoryview:
        start = buffer_address(buffer)
        return memoryview(self.ram)[start : start + BLOCK_SIZE]

    def job_address(self, buffer: int) -> Address:
        at = _JOB_ADDRESSES + 2 * buffer
        return self.ram[at], self.ram[at + 1]

    def write(self, address: int, data: bytes | bytearray) -> None:
        data = data[: max(RAM_SIZE - address, 0)]
        self.ram[address : address + len(data)] = data

    def note_read(self, address: Address, of_directory: bool = False) -> None:
        """Loaders look at where the head has been, to find the file that they have just opened."""
        self.write(_LAST_BLOCK, bytes(address))
        self.ram[HEAD_TRACK] = address[0]
        if of_directory:
            self.forget_disk()

    def forget_disk(self) -> None:
        for at, size in _FROM_DISK.items():
            self.write(at, bytes(size))

    def ram_with(self, volume: Volume) -> bytearray:
        """Cells that the DOS would keep up to date are worked out from the disk, unless a program has filled them."""
        geometry, ram = volume.geometry, self.ram.copy()
        header = volume.image.peek(geometry.offset_of(geometry.header), BLOCK_SIZE)
        free = volume.map.blocks_free()
        disk_id = volume.image.recorded_id or volume.disk_id
        values = disk_id, disk_id, header[2:3], bytes([free & 0xFF]), bytes([free >> 8]), header
        head = {_LAST_BLOCK: bytes(geometry.header), HEAD_TRACK: bytes([geometry.header[0]])}
        for at, value in (dict(zip(_FROM_DISK, values, strict=True)) | head).items():
            if not any(ram[at : at + len(value)]):
                ram[at : at + len(value)] = value
        return ram

    def read(self, address: int, count: int, volume: Volume, writable: bool) -> bytes:
        """Of the ROM of another drive than a 1541, there is only its name."""
        geometry = volume.geometry
        model = geometry.dos_version.encode()
        model_at = (_MODEL_NAME_END_1581 if geometry is D81 else _MODEL_NAME_END) - len(model)
        view = self.ram_with(volume).ljust(0x10000 + BLOCK_SIZE, b"\0")
        if geometry is not D81 and address + count > _ROM:
            view[_ROM:0x10000] = own_rom()[_ROM - 0x10000 :]
        view[_CONTROLLER_PORT] = _PORT_AT_REST | _PORT_WRITABLE * writable
        view[model_at : model_at + len(model)] = [model[0] | 0x80, *model[1:-1], model[-1] | 0x80]  # ends are marked
        return bytes(view[address : address + count])
