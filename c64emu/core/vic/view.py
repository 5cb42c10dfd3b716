"""The 16 KiB that the chip sees."""

from array import array
from dataclasses import dataclass

from c64emu.core.native import inline, int_array, within
from c64emu.core.signals import CHARGEN_AT, MEMORY_SIZE

IDLE_ADDRESS = 0x3FFF  # what is read when there is nothing to read
ECM_MASK = 0x39FF  # extended colour mode holds two address lines low
OVERLAY_SIZE = 0x1000


@dataclass
class BankView:
    bank: int = within(3)
    ultimax_place: int = within(MEMORY_SIZE - OVERLAY_SIZE, -1)  # in `memory`, of the cartridge's ROM; else -1
    page_places: "array[int]" = int_array(4, saved=False)  # of each 4 KiB

    def map_pages(self) -> None:
        """After `bank` or `ultimax_place` has changed."""
        for page in range(4):
            place = self.bank << 14 | page << 12
            if self.ultimax_place >= 0:
                place = self.ultimax_place if page == 3 else place
            elif place & 0x7000 == 0x1000:
                place = CHARGEN_AT
            self.page_places[page] = place

    @inline
    def place(self, address: int) -> int:
        """Where one of the chip's 14-bit addresses is in the board's `memory`."""
        return self.page_places[address >> 12 & 3] + (address & 0xFFF)
