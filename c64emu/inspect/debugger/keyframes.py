"""States of the whole machine, kept small: one shares with its predecessor each piece of memory that is the same."""

import io
import pickle
from dataclasses import dataclass
from typing import Any

from c64emu.machine.engine import Engine
from c64emu.machine.state import State, take_state

SMALLEST_PIECE = 1024
MOST_PIECES = 256  # of one memory
OUTPUT_KEPT = 4096  # bytes, from which BASIC's last error is read
Pieces = tuple[bytes, ...]


def replica_state(engine: Engine) -> State:
    """The state with the typist's key still down, unlike a snapshot's. It is valid only until the machine runs on."""
    state = take_state(engine, as_views=True, output_kept=OUTPUT_KEPT)
    state["bus"]["keyboard"]["typed"] = bytes(engine.bus.keyboard.typed)
    return state


@dataclass(slots=True)
class Keyframe:
    time: int
    follows_change: bool  # the host changed the machine here, so no replay from an earlier keyframe leads to it
    rest: bytes  # the pickled state, without its memories
    memories: list[Pieces]

    def states(self) -> tuple[State, State]:
        """The states of the machine and of its peripherals."""
        memories = self.memories

        class Reader(pickle.Unpickler):
            def persistent_load(self, index: int) -> bytes:
                return b"".join(memories[index])

        machine, peripherals = Reader(io.BytesIO(self.rest)).load()
        return machine, peripherals

    @property
    def own_size(self) -> int:
        """In bytes, without the pieces themselves."""
        return len(self.rest) + sum(8 * len(pieces) for pieces in self.memories)


class Packer:
    def __init__(self) -> None:
        self.added = 0  # bytes that the last keyframe does not share
        self._last: dict[int, tuple[object, Pieces]] = {}  # each memory and its pieces, by its order in the state

    def pack(self, engine: Engine, follows_change: bool) -> Keyframe:
        memories: list[Pieces] = []
        split = self._split

        class Writer(pickle.Pickler):
            def persistent_id(self, value: Any) -> int | None:
                if type(value) not in (bytes, bytearray) or len(value) <= SMALLEST_PIECE:
                    return None
                memories.append(split(len(memories), value))
                return len(memories) - 1

        self.added = 0
        peripherals = engine.peripherals.save_state()
        Writer(file := io.BytesIO()).dump((replica_state(engine), peripherals))
        keyframe = Keyframe(engine.now, follows_change, file.getvalue(), memories)
        self.added += keyframe.own_size
        return keyframe

    def _split(self, order: int, memory: bytes | bytearray) -> Pieces:
        last_memory, last = self._last.get(order, (None, ()))
        if memory is last_memory and type(memory) is bytes:
            return last
        size, pieces = max(len(memory) // MOST_PIECES, SMALLEST_PIECE), []
        for number, at in enumerate(range(0, len(memory), size)):
            piece = last[number] if number < len(last) else b""
            if len(piece) != min(size, len(memory) - at) or not memory.startswith(piece, at):
                piece = bytes(memory[at : at + size])
                self.added += len(piece)
            pieces.append(piece)
        self._last[order] = memory, tuple(pieces)
        return self._last[order][1]


def size_of(keyframes: list[Keyframe]) -> int:
    pieces = {id(piece): len(piece) for each in keyframes for memory in each.memories for piece in memory}
    return sum(pieces.values()) + sum(each.own_size for each in keyframes)
