"""The 6510's port and the PLA, which together decide what the CPU finds at each address."""

from array import array
from dataclasses import dataclass

from c64emu.core.native import inline, unsaved, within
from c64emu.core.signals import BASIC_AT, CHARGEN_AT, GAME, IO_AT, KERNAL_AT, OPEN_AT, ROMH_AT, ROML_AT

LORAM = 1
HIRAM = 2
CHAREN = 4
BANKING_PINS = LORAM | HIRAM | CHAREN
PORT_PULLED_UP = 0x17
PORT_FLOATING = 0xC8  # as inputs, these keep the level that they last drove
FADE_CYCLES = 350_000  # but bits 6 and 7, which have no pins, keep it only so long


@dataclass
class Port:
    direction: int = within(0xFF)
    data: int = within(0xFF)
    charge: int = within(0xFF)
    bit_6_fades_at: int = 0
    bit_7_fades_at: int = 0
    pulled_low: int = unsaved(0)  # by the Datasette

    def write(self, address: int, value: int, now: int) -> None:
        if self.direction & 0x40:
            self.bit_6_fades_at = now + FADE_CYCLES
        if self.direction & 0x80:
            self.bit_7_fades_at = now + FADE_CYCLES
        if address:
            self.data = value
        else:
            self.direction = value
        self.charge = self.charge & ~self.direction | self.data & self.direction

    @inline
    def pins(self) -> int:
        return self.data & self.direction | (PORT_PULLED_UP | self.charge & PORT_FLOATING) & ~self.direction

    @inline
    def read(self, address: int, now: int) -> int:
        if not address:
            return self.direction
        faded = (now >= self.bit_6_fades_at) << 6 | (now >= self.bit_7_fades_at) << 7
        return self.pins() & ~((faded | self.pulled_low) & ~self.direction)


@inline
def map_8k(offsets: "array[int]", address: int, place: int) -> None:
    offsets[address >> 12] = offsets[(address >> 12) + 1] = place - address


def map_memory(read_offset: "array[int]", write_offset: "array[int]", pins: int, cartridge: int) -> None:
    """Set each 4 KiB's offset from an address to its place, for the port's pins and the cartridge's lines."""
    is_ultimax: bool = cartridge == GAME
    if is_ultimax or read_offset[1]:
        for page in range(1, 16):
            read_offset[page] = write_offset[page] = OPEN_AT - (page << 12) if is_ultimax else 0
    if is_ultimax:
        map_8k(read_offset, 0x8000, ROML_AT)
        map_8k(read_offset, 0xE000, ROMH_AT)
        read_offset[0xD] = write_offset[0xD] = IO_AT - 0xD000
        return
    roms = pins & (LORAM | HIRAM)
    map_8k(read_offset, 0x8000, ROML_AT if cartridge and roms == LORAM | HIRAM else 0x8000)
    if cartridge & GAME:
        map_8k(read_offset, 0xA000, ROMH_AT if pins & HIRAM else 0xA000)
    else:
        map_8k(read_offset, 0xA000, BASIC_AT if roms == LORAM | HIRAM else 0xA000)
    map_8k(read_offset, 0xE000, KERNAL_AT if pins & HIRAM else 0xE000)
    write_offset[0xD] = IO_AT - 0xD000 if roms and pins & CHAREN else 0
    shows_characters: bool = not pins & CHAREN and (pins & HIRAM if cartridge & GAME else roms) != 0
    read_offset[0xD] = CHARGEN_AT - 0xD000 if shows_characters else write_offset[0xD]
