"""Takes the core's state out as named, plain values, and puts it back."""

from typing import Any

from c64emu.core.signals import COLOR_AT, RAM_SIZE
from c64emu.machine.engine import TRANSCRIPT_LIMIT, Engine
from c64emu.machine.plugged import (
    attach_memories,
    attached_memories,
    is_anything_plugged,
    watch_cartridge_rom,
)

State = dict[str, Any]  # numbers, bytes, and more of the same
COLOR_RAM = slice(COLOR_AT, COLOR_AT + 1024)


def saved_fields(part: Any) -> tuple[str, ...]:
    if hasattr(part, "saved_fields"):
        return tuple(part.saved_fields)  # the build lists them in a compiled class
    return tuple(name for name, field in part.__dataclass_fields__.items() if field.metadata.get("saved", True))


def take_part(part: Any) -> State:
    state: State = {}
    for name in saved_fields(part):
        value = getattr(part, name)
        if isinstance(value, int | float):
            state[name] = value
        else:
            state[name] = bytes(value) if hasattr(value, "__len__") else take_part(value)
    return state


def put_part(part: Any, state: State) -> None:
    for name, value in state.items():
        if isinstance(value, dict):
            put_part(getattr(part, name), value)
        elif isinstance(value, bytes):
            memoryview(getattr(part, name)).cast("B")[:] = value
        else:
            setattr(part, name, value)


def take_expansion(engine: Engine, as_views: bool) -> State | None:
    if not is_anything_plugged(engine.bus):
        return None
    memories = {part: own if as_views else bytes(own) for part, own in attached_memories(engine.bus).items()}
    return {"parts": take_part(engine.bus.expansion), "memories": memories, "origin": list(engine.cartridge_origin)}


def put_expansion(engine: Engine, state: State | None) -> None:
    expansion = engine.bus.expansion
    if state or is_anything_plugged(engine.bus):
        state = state or {"parts": take_part(type(expansion)()), "memories": {}, "origin": ("", "")}
        put_part(expansion, state["parts"])
        attach_memories(engine.bus, state["memories"])
        engine.cartridge_origin = tuple(state["origin"])
        engine.bus.cartridge_lines = expansion.cartridge.lines
        replug(engine)


def replug(engine: Engine) -> None:
    """After the host has changed the cartridge, the REU or the Datasette."""
    watch_cartridge_rom(engine.bus)
    engine.core.replug(engine.bus)


def take_state(engine: Engine, as_views: bool = False, output_kept: int = TRANSCRIPT_LIMIT) -> State:
    """With `as_views` the large memories are not copied, so the result is good only until the machine runs on."""
    engine.core.settle(engine.bus)
    return ({"drive": take_part(engine.bus.drive)} if engine.bus.drive.awake else {}) | {
        "bus": take_part(engine.bus),
        "ram": bytes(engine.memory[:RAM_SIZE]),
        "colors": bytes(engine.memory[COLOR_RAM]),
        "expansion": take_expansion(engine, as_views),
        "printed": bytes(engine.transcript[max(len(engine.transcript) - output_kept, 0) :]),
    }


def put_state(engine: Engine, state: State) -> None:
    put_part(engine.bus, state["bus"])
    engine.bus.vic.beam.after_restore()
    put_part(engine.bus.drive, state.get("drive", {}))
    memory = memoryview(engine.memory)
    memory[:RAM_SIZE], memory[COLOR_RAM] = state["ram"], state["colors"]
    put_expansion(engine, state.get("expansion"))
    engine.transcript, engine.printed_at_load = bytearray(state["printed"]), None
    engine.core.refresh(engine.bus)
