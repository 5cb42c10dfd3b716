"""Whether state that comes from a file is fit for the core, which checks nothing. Its fields state the rules."""

import re
from typing import Any

from c64emu.core.board import Board
from c64emu.core.drive.board import DriveBoard
from c64emu.core.expansion.kinds import NO_CARTRIDGE
from c64emu.core.expansion.ports import Expansion
from c64emu.core.signals import NEVER, RAM_SIZE
from c64emu.formats.crt import contents_size
from c64emu.machine.plugged import REU_KIB
from c64emu.machine.state import COLOR_RAM, State, saved_fields

ANY = range(-NEVER, NEVER + 1)
RECENT = 1 << 20  # cycles
FAR_AHEAD = 1 << 34  # beyond two of a CIA's timers in cascade


def check_part(kind: Any, state: State, now: int) -> None:
    fields = {name: kind.__dataclass_fields__[name] for name in saved_fields(kind)}
    if state.keys() != fields.keys():
        raise ValueError(f"the fields of its {kind.__name__} are wrong")
    for name, field in fields.items():
        value, about = state[name], field.metadata
        if "part" in about:
            check_part(about["part"], dict(value), now)
        elif "length" in about:
            if not isinstance(value, bytes) or len(value) != memoryview(field.default_factory()).nbytes:
                raise ValueError(f"its {name} has the wrong size")
        elif not isinstance(value, field.type | int):
            raise ValueError(f"its {name} is not a number of the right kind")
        elif about.get("moment"):
            earliest, latest = (now - RECENT, now + RECENT) if about["recent"] else (-NEVER, now + FAR_AHEAD)
            if not earliest <= value <= latest and (about["recent"] or value != NEVER):
                raise ValueError(f"its {name} does not fit its other times")
        elif field.type is int and int(value) not in about.get("range", ANY):
            raise ValueError(f"its {name} is out of range")


def check_state(state: State) -> None:
    """Raise ValueError if it is not."""
    bus = dict(state["bus"])
    now = int(bus["cycles"] + bus["clock"]["stolen"])
    check_part(Board, bus, now)
    if bus["vic"]["steady"] and bus["vic"]["review_at"] != NEVER:  # a deadline that nothing would ever move on
        raise ValueError("its VIC's review_at does not fit its other times")
    if drive := state.get("drive"):
        check_part(DriveBoard, dict(drive), int(drive["cycles"]))
        if not 0 <= now - drive["met_at"] <= RECENT:
            raise ValueError("its drive's time does not fit its other times")
    if [len(memoryview(state[name])) for name in ("ram", "colors")] != [RAM_SIZE, COLOR_RAM.stop - COLOR_RAM.start]:
        raise ValueError("its memory has the wrong size")
    if plugged := state.get("expansion"):
        check_part(Expansion, dict(plugged["parts"]), now)
        check_memories(plugged["parts"], plugged["memories"])
        name, digest = plugged["origin"]
        if not isinstance(name, str) or not re.fullmatch("([0-9a-f]{64})?", digest):
            raise ValueError("its cartridge's name is damaged")
    if not isinstance(state["printed"], bytes):
        raise ValueError("its transcript is not bytes")


def check_memories(parts: dict[str, Any], memories: dict[str, bytes]) -> None:
    """Raise ValueError unless each has the size that the core will rely on."""
    cartridge, reu_size = parts["cartridge"], parts["reu"]["size"]
    sizes = {"cartridge": 0, "reu": reu_size, "datasette": parts["datasette"]["size"]}
    if cartridge["kind"] != NO_CARTRIDGE or cartridge["lines"] or cartridge["lines_at_reset"]:
        sizes["cartridge"] = contents_size(cartridge["kind"], cartridge["bank_count"])
    if reu_size and reu_size / 1024 not in REU_KIB:
        raise ValueError("its REU has no possible size")
    for part, size in sizes.items():
        if not isinstance(memories[part], bytes) or len(memories[part]) != size:
            raise ValueError(f"its {part} has the wrong size")
