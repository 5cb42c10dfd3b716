"""The computer's memspace, as VICE calls it: its registers and banks of memory, under VICE's names and numbers."""

from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from c64emu.errors import InputError
from c64emu.facade import C64

BANKS = {"default": 0, "cpu": 0, "ram": 1, "rom": 2, "io": 3, "cart": 4}
BANK_NAMES = {number: name for name, number in BANKS.items()}
CPU_BANK, RAM_BANK = BANKS["cpu"], BANKS["ram"]


class Register(NamedTuple):
    number: int
    name: str
    bits: int
    attribute: str = ""  # of `c64.cpu`


REGISTERS = (
    Register(0x03, "PC", 16, "pc"),
    Register(0x00, "A", 8, "a"),
    Register(0x01, "X", 8, "x"),
    Register(0x02, "Y", 8, "y"),
    Register(0x04, "SP", 8, "s"),
    Register(0x37, "00", 8),
    Register(0x38, "01", 8),
    Register(0x05, "FL", 8, "p"),
    Register(0x35, "LIN", 16),
    Register(0x36, "CYC", 16),
)
PORT = {"00": 0, "01": 1}


class Memspace:
    def __init__(self, c64: C64) -> None:
        self.c64 = c64

    def register(self, register: Register) -> int:
        c64 = self.c64
        if register.attribute:
            return int(getattr(c64.cpu, register.attribute))
        if register.name in PORT:
            return c64.memory[PORT[register.name]]
        line, cycle = divmod(c64.cycles % c64.model.frame_cycles, c64.model.line_cycles)
        return line if register.name == "LIN" else cycle

    def set_register(self, register: Register, value: int) -> None:
        value &= (1 << register.bits) - 1
        if register.attribute:
            setattr(self.c64.cpu, register.attribute, value)
        elif register.name in PORT:
            self.c64.memory[PORT[register.name]] = value
        elif value != self.register(register):
            raise InputError("the beam cannot be moved")

    def read(self, bank: int, address: int, count: int) -> bytes:
        with self._showing(bank):
            return (self.c64.ram if bank == RAM_BANK else self.c64.memory)[address : address + count]

    def write(self, bank: int, address: int, data: bytes) -> None:
        if address + len(data) > len(self.c64.ram):
            raise InputError(f"{len(data):,} bytes from ${address:04X} run past $FFFF")
        with self._showing(bank):
            (self.c64.ram if bank == RAM_BANK else self.c64.memory)[address] = data

    def _showing(self, bank: int) -> AbstractContextManager[None]:
        return nullcontext() if bank in (CPU_BANK, RAM_BANK) else self.c64.memory.banked(BANK_NAMES[bank])
