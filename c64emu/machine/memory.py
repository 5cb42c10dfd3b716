"""The two views of memory: what the CPU sees, and the RAM underneath."""

import operator
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import SupportsIndex, overload

from c64emu.core.signals import BASIC_AT, CHARGEN_AT, IO_AT, KERNAL_AT, RAM_SIZE, ROMH_AT, ROML_AT, TRAP_CHANGING
from c64emu.machine.engine import Engine

PAGE = 0x1000  # the PLA maps memory in pieces of this size
IO_START = 0xD000
# What a bank shows in place of RAM: from which address, how many pages, and their place in the core's memory.
BANKS = {
    "rom": ((0xA000, 2, BASIC_AT), (IO_START, 1, CHARGEN_AT), (0xE000, 2, KERNAL_AT)),
    "io": ((IO_START, 1, IO_AT),),
    "cart": ((0x8000, 2, ROML_AT), (0xA000, 2, ROMH_AT)),
}
STEADY = bytes(traps for traps in range(256) if not traps & TRAP_CHANGING)


class Ram:
    """The 64 KiB of RAM, whatever is banked over it. An index gives an int, and a slice bytes."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def __len__(self) -> int:
        return RAM_SIZE

    def __bytes__(self) -> bytes:
        return self[:]

    def __iter__(self) -> Iterator[int]:
        return iter(self[:])

    @overload
    def __getitem__(self, where: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, where: slice) -> bytes: ...
    def __getitem__(self, where: SupportsIndex | slice) -> int | bytes:
        return self._read(range(RAM_SIZE)[where]) if isinstance(where, slice) else self._read(_one(where))[0]

    def __setitem__(self, where: SupportsIndex | slice, value: int | Iterable[int]) -> None:
        """Bytes may be given to a slice of their length, or to the address where they start."""
        data = bytes(iter(value) if isinstance(value, Iterable) else [value])
        if isinstance(where, slice):
            addresses = range(RAM_SIZE)[where]
        else:
            addresses = range(RAM_SIZE)[_one(where).start :][: len(data)]
        if len(addresses) != len(data):
            raise ValueError(f"cannot put {len(data)} bytes at {len(addresses)} addresses")
        if data:
            self._write(addresses, data)

    def _read(self, addresses: range) -> bytes:
        memory = self._engine.memory
        if addresses.step == 1:
            return bytes(memory[addresses.start : addresses.stop])
        return bytes(map(memory.__getitem__, addresses))

    def _write(self, addresses: range, data: bytes) -> None:
        stop = addresses.stop if addresses.stop >= 0 else None  # a range that runs down to 0 stops at -1
        memoryview(self._engine.memory)[addresses.start : stop : addresses.step] = data


class Memory(Ram):
    """Memory as the CPU sees it. Reading has no side effects; writing is a POKE."""

    def _read(self, addresses: range) -> bytes:
        bus = self._engine.bus
        if addresses.step != 1 or len(addresses) == 1:
            return bytes(map(bus.inspect, addresses))
        data = bytearray()
        for page in range(addresses.start & -PAGE, addresses.stop, PAGE):
            start, stop = max(page, addresses.start), min(page + PAGE, addresses.stop)
            places = slice(start + bus.read_offset[page // PAGE], stop + bus.read_offset[page // PAGE])
            is_plain = not bytes(bus.traps[places]).translate(None, STEADY)
            data.extend(bus.memory[places] if is_plain else map(bus.inspect, range(start, stop)))
        return bytes(data)

    @contextmanager
    def banked(self, bank: str) -> Iterator[None]:
        """Inside the block it shows one of BANKS, whatever the port says. The machine must not run there."""
        bus = self._engine.bus
        for page in range(RAM_SIZE // PAGE):
            bus.read_offset[page] = bus.write_offset[page] = 0
        for start, pages, place in BANKS[bank]:
            for page in range(start // PAGE, start // PAGE + pages):
                bus.read_offset[page] = place - start
                bus.write_offset[page] = place - start if place == IO_AT else 0
        try:
            yield
        finally:
            self._engine.core.refresh(bus)

    def _write(self, addresses: range, data: bytes) -> None:
        engine = self._engine
        for address, value in zip(addresses, data, strict=True):
            engine.bus.write_at(address, value, engine.now)
            engine.core.run_transfer(engine.bus)  # if that has started an REU


def _one(where: SupportsIndex) -> range:
    address = operator.index(where)
    if not 0 <= address < RAM_SIZE:
        raise IndexError(f"{address} is not an address: they run from 0 to 65535")
    return range(address, address + 1)
