"""Sets the core's traps for breakpoints and watchpoints in machine code, on behalf of all who want some."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product

from c64emu.core.signals import STACK_PAGE, TRAP_BREAK, TRAP_READ, TRAP_WRITE, places_of
from c64emu.machine.engine import Engine

ANY_ACCESS = TRAP_READ | TRAP_WRITE
Wanted = Iterable[tuple[range, int]]  # addresses, with any of TRAP_BREAK, TRAP_READ and TRAP_WRITE


@cache
def unseen_by_page(contents: bytes) -> dict[int, list[tuple[int, int, int, int]]]:
    """The spans of `BLOCK_CONTENTS` that reach into each page, each with the number of its function."""
    spans = defaultdict(list)
    for number, unseen in enumerate(json.loads(zlib.decompress(contents))):
        for start, stop, bits in unseen:
            for page in pages_of(range(start, stop)):
                spans[page].append((start, stop, bits, number))
    return dict(spans)


def pages_of(addresses: range) -> range:
    return range(addresses.start >> 8, (addresses.stop + 0xFF) >> 8)


def blocks_missing(contents: bytes, addresses: range, wanted: int) -> set[int]:
    """The functions of translated code that would pass these traps by."""
    spans = (span for page in pages_of(addresses) for span in unseen_by_page(contents).get(page, ()))
    first, end = addresses.start, addresses.stop
    return {number for start, stop, bits, number in spans if bits & wanted and start < end and first < stop}


def kinds_in(bits: int) -> list[int]:
    return [bit for bit in (TRAP_BREAK, TRAP_READ, TRAP_WRITE) if bits & bit]


class Traps:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._wanted: dict[object, frozenset[tuple[range, int]]] = {}
        # How many want each, so that a change costs only as much as it changes.
        self._by_address: Counter[tuple[int, int]] = Counter()  # with one of the three traps
        self._by_place: Counter[tuple[int, int]] = Counter()  # the same, unless the board has it there anyway
        self._blocks_off: Counter[int] = Counter()
        self._read_watches = self._stack_watches = 0

    def set(self, owner: object, wanted: Wanted) -> None:
        """In place of what the owner wanted before."""
        before, now = self._wanted.get(owner, frozenset()), frozenset(wanted)
        if now == before:
            return
        self._wanted[owner] = now
        bus = self._engine.bus
        for spans, change in (now - before, 1), (before - now, -1):
            for addresses, bits in spans:
                for key in product(addresses, kinds_in(bits)):
                    self._by_address[key] += change
                    if self._by_address[key] == max(change, 0):
                        self._switch(*key, change)
                if bus.translation:
                    for number in blocks_missing(self._engine.core.BLOCK_CONTENTS, addresses, bits):
                        self._blocks_off[number] += change
                        bus.blocks_off[number] = self._blocks_off[number] > 0
        bus.stack_is_watched = self._stack_watches > 0
        bus.watchpoints.sees_untrapped = self._stack_watches + self._read_watches > 0

    def _switch(self, address: int, trap: int, change: int) -> None:
        """On for the first that wants it, with a change of 1, or off after the last, with -1."""
        bus = self._engine.bus
        traps = bus.traps
        for place in places_of(address):
            if self._by_place[place, trap] or not traps[place] & trap:
                self._by_place[place, trap] = max(self._by_place[place, trap] + change, 0)
                traps[place] = traps[place] | trap if self._by_place[place, trap] else traps[place] & ~trap
        bus.watchpoints.marks[address] ^= trap & ANY_ACCESS
        self._read_watches += change * (trap == TRAP_READ)
        self._stack_watches += change * (trap != TRAP_BREAK and address in STACK_PAGE)
