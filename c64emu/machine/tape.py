"""The Datasette as users meet it, `c64.tape`, and how the first program on a tape is started without the wait."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from c64emu.core.signals import KEY_COUNT, NEVER, RAM_SIZE, STACK, TRAP_VECTOR, VECTOR_TAKEN
from c64emu.core.statements import READY_VECTOR
from c64emu.errors import InputError, Timeout
from c64emu.formats.keys import encode_keys
from c64emu.machine import cells
from c64emu.machine.engine import Engine
from c64emu.machine.roms import KERNAL_START
from c64emu.machine.state import put_part, replug, take_part

if TYPE_CHECKING:
    from c64emu.formats.tap import TapeFile
    from c64emu.media.tape import TapeImage

TAPE_DEVICE = 1
MOTOR_PIN = 0x20
SCREEN_START = 0x0400  # a file that loads below this is out to take the machine over
LOAD_SECONDS = 2  # for BASIC to read a command and come to the KERNAL's LOAD


def starts_itself(file: "TapeFile") -> bool:
    return file.address < SCREEN_START


class Tape:
    """It is true while a tape is in the Datasette."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._deck = engine.bus.expansion.datasette

    def __bool__(self) -> bool:
        return bool(self._deck.size)

    def __repr__(self) -> str:
        return f"<tape at {self.position:.0%}{', playing' * self.playing}>" if self else "<no tape>"

    @property
    def playing(self) -> bool:
        """Whether PLAY is down. The tape moves only while the guest also runs the motor."""
        return self._deck.playing

    @property
    def position(self) -> float:
        """The part of the tape's pulses that has passed, from 0 to 1."""
        return self._deck.position / (self._deck.size or 1)

    def insert(self, path: "str | os.PathLike[str] | TapeImage") -> None:
        """Put a tape in, rewound, and press PLAY."""
        from c64emu.media.tape import TapeImage

        pulses = (path if isinstance(path, TapeImage) else TapeImage.open(path)).pulses
        self.eject()
        self._deck.recording, self._deck.size = bytearray(pulses), len(pulses)
        self.play()

    def eject(self) -> None:
        put_part(self._deck, take_part(type(self._deck)()))
        self._deck.recording = bytearray()
        replug(self._engine)

    def play(self) -> None:
        """At READY the tape then waits for a LOAD, as it does after one, rather than running away."""
        if not self:
            raise InputError("there is no tape in the Datasette")
        engine = self._engine
        if engine.memory[cells.CURSOR_HIDDEN] == 0 and engine.bus.inspect(cells.CPU_PORT) & MOTOR_PIN:
            engine.memory[cells.MOTOR_LOCK] = 1
        self._deck.playing = True
        replug(engine)

    def stop(self) -> None:
        self._deck.playing = False
        replug(self._engine)

    def rewind(self) -> None:
        """Wind back to the start at once, and press PLAY."""
        self._wind(0)

    @contextmanager
    def resting(self) -> Iterator[None]:
        """PLAY is up meanwhile. The KERNAL runs the motor as it starts."""
        was_playing = self.playing
        if was_playing:
            self.stop()
        yield
        if was_playing:
            self.play()

    def _wind(self, position: int) -> None:
        deck = self._deck
        deck.position, deck.cycles_left, deck.edge_at, deck.stops_at = position, 0, NEVER, NEVER
        self.play()

    def note_loaded(self, file: "TapeFile") -> None:
        """Leave the tape, its buffer and the KERNAL's cells as a LOAD of this file does."""
        engine = self._engine
        buffer = engine.word(cells.TAPE_BUFFER_POINTER)
        header = file.header[: RAM_SIZE - buffer]
        engine.memory[buffer : buffer + len(header)] = header
        engine.memory[cells.DEVICE], engine.memory[cells.STATUS], engine.memory[cells.MOTOR_LOCK] = TAPE_DEVICE, 0, 1
        engine.set_word(cells.BLOCK_START, file.address)
        engine.set_word(cells.LOAD_START, file.address)
        self._wind(file.end)

    def load_over_system(self, file: "TapeFile", command: str) -> None:
        """For a file that starts itself. BASIC is given LOAD, and the file is there when the KERNAL is asked for it.

        All that follows is the guest's doing, so the file gets control by whichever vector or return it has changed.
        """
        engine, data = self._engine, file.data or b""
        self._buffer_keys("load\n")
        if not self._run_to_vector(cells.LOAD_VECTOR):
            raise Timeout("a tape can be started only from READY; reset the machine first")
        main_loop, printed = engine.word(READY_VECTOR), engine.printed_total
        self._buffer_keys(command and f"{command}\n")
        self.note_loaded(file)
        stop, irq, end = engine.word(cells.STOP_VECTOR), engine.word(cells.IRQ_VECTOR), file.address + len(data)
        engine.set_word(cells.LOAD_END, end)
        engine.set_word(cells.KEPT_IRQ_VECTOR, irq)
        engine.memory[file.address : end] = data
        if engine.word(cells.IRQ_VECTOR) == irq or engine.word(cells.IRQ_VECTOR) >= KERNAL_START:
            engine.set_word(cells.IRQ_VECTOR, engine.word(cells.KEPT_IRQ_VECTOR))
        engine.memory[cells.KEPT_IRQ_VECTOR + 1] = 0
        bus = engine.bus
        bus.x, bus.y, bus.c = end & 0xFF, end >> 8 & 0xFF, 0
        if engine.word(cells.STOP_VECTOR) != stop:  # the KERNAL asks it all the while
            bus.pc = engine.word(cells.STOP_VECTOR)
        else:
            low, high = (engine.memory[STACK + (bus.s + depth) % 256] for depth in (1, 2))
            bus.pc, bus.s = ((low | high << 8) + 1) % RAM_SIZE, (bus.s + 2) % 256
        if engine.word(READY_VECTOR) != main_loop and self._run_to_vector(READY_VECTOR):
            del engine.transcript[len(engine.transcript) - (engine.printed_total - printed) :]  # that READY is no end

    def _run_to_vector(self, vector: int) -> bool:
        """Until the CPU has jumped through it. False if it does not soon."""
        engine, traps = self._engine, self._engine.bus.traps
        deadline, before = engine.after(LOAD_SECONDS), traps[vector]
        traps[vector] |= TRAP_VECTOR
        try:
            while engine.now < deadline:
                if engine.advance(deadline, VECTOR_TAKEN) & VECTOR_TAKEN and engine.bus.probe.vector == vector:
                    return True
            return False
        finally:
            traps[vector] = before

    def _buffer_keys(self, text: str) -> None:
        keys = encode_keys(text)
        self._engine.memory[cells.KEY_BUFFER : cells.KEY_BUFFER + len(keys)] = keys
        self._engine.memory[KEY_COUNT] = len(keys)
