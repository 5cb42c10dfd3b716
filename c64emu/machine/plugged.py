"""The state of the cartridge, the REU and the Datasette. A machine that has none of them saves nothing here."""

from typing import TYPE_CHECKING

from c64emu.core.expansion.kinds import EPYX_FASTLOAD, NO_CARTRIDGE
from c64emu.core.signals import ROM_SIZE, ROML_AT, TRAP_BREAK, TRAP_CHIP, TRAP_FETCH, TRAP_READ, default_traps

if TYPE_CHECKING:
    from c64emu.core.board import Board

MEMORIES = {"cartridge": "contents", "reu": "dram", "datasette": "recording"}  # the attached field of each part
REU_KIB = tuple(128 << doublings for doublings in range(8))


def is_anything_plugged(bus: "Board") -> bool:
    expansion = bus.expansion
    return expansion.cartridge.kind != NO_CARTRIDGE or bool(expansion.reu.size or expansion.datasette.size)


def attached_memories(bus: "Board") -> dict[str, bytearray]:
    return {part: getattr(getattr(bus.expansion, part), field) for part, field in MEMORIES.items()}


def attach_memories(bus: "Board", memories: dict[str, bytes]) -> None:
    """The machine gets copies."""
    for part, own in attached_memories(bus).items():
        given = memories.get(part, b"")
        if len(own) == len(given):
            memoryview(own)[:] = given
        else:
            setattr(getattr(bus.expansion, part), MEMORIES[part], bytearray(given))


def watch_cartridge_rom(bus: "Board") -> None:
    """An Epyx FastLoad notices each read of its ROM."""
    wanted = (TRAP_READ | TRAP_CHIP | TRAP_FETCH) * (bus.expansion.cartridge.kind == EPYX_FASTLOAD)
    if wanted & TRAP_CHIP != bus.traps[ROML_AT] & TRAP_CHIP:
        usual = default_traps()
        for place in range(ROML_AT, ROML_AT + ROM_SIZE):
            bus.traps[place] = bus.traps[place] & TRAP_BREAK | usual[place] | wanted
