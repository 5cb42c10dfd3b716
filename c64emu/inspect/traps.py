"""Sets the core's traps for breakpoints and watchpoints in machine code, on behalf of all who want some."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product

from c64emu.core.signals import STACK, TRAP_BREAK, TRAP_READ, TRAP_WRITE, places_of
from c64emu.machine.engine import Engine

ANY_ACCESS = TRAP_READ | TRAP_WRITE
STACK_PAGE = range(STACK, STACK + 0x100)
Wanted = Iterable[tuple[range, int]]  # addresses, with any of TRAP_BREAK, TRAP_READ and TRAP_WRITE


@cache
def blocks_missing(contents: bytes) -> dict[tuple[int, int], set[int]]:
    """For an address and one of the three traps: the blocks of translated code that would pass it by."""
    by_span = defaultdict(set)
    for number, unseen in enumerate(json.loads(zlib.decompress(contents))):
        for span in unseen:
            by_span[tuple(span)].add(number)
    missing: dict[tuple[int, int], set[int]] = defaultdict(set)
    for (start, stop, bits), numbers in by_span.items():
        for key in product(range(start, stop), kinds_in(bits)):
            missing[key] |= numbers
    return dict(missing)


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
        for spans, change in (now - before, 1), (before - now, -1):
            for key in (key for addresses, bits in spans for key in product(addresses, kinds_in(bits))):
                self._by_address[key] += change
                if self._by_address[key] == max(change, 0):
                    self._switch(*key, change)
        bus = self._engine.bus
        bus.stack_is_watched = self._stack_watches > 0
        bus.watchpoints.sees_untrapped = self._stack_watches + self._read_watches > 0
        bus.traces_off = bus.watchpoints.sees_untrapped or any(self._blocks_off.values())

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
        if bus.translation:
            for number in blocks_missing(self._engine.core.BLOCK_CONTENTS).get((address, trap), ()):
                self._blocks_off[number] += change
                bus.blocks_off[number] = self._blocks_off[number] > 0
