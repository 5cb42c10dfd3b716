"""How the guest polls the keyboard, worked out from the probe's events.

A guest polls for a key in one of three places: in the KERNAL's buffer (GET, INPUT and READY), in the cell where the
KERNAL's scan notes the key that is down (PEEK(197)), or in the matrix itself (games, and joysticks).
"""

from collections.abc import Generator

from c64emu.core import signals
from c64emu.core.signals import FOUND_NO_KEY, READ_HELD_KEY, READ_KEY_BUFFER, READ_MATRIX
from c64emu.machine import cells
from c64emu.machine.engine import Engine, Wait
from c64emu.machine.roms import KERNAL_START

POLL_EVENTS = READ_KEY_BUFFER | READ_HELD_KEY | READ_MATRIX
KEY_WANTED = FOUND_NO_KEY | READ_HELD_KEY  # a read of the matrix may be only for a joystick
POLL_GAP_SECONDS = 1.0  # a guest that has not polled a place for so long is taken not to use it
HIRAM = 2  # the bit of the CPU's port that banks the KERNAL in
EDITOR_TURN = 20  # cycles: the editor's loop takes 13, and one that calls GETIN over 30
STALLED_TURN = 100  # the same across a bad line with sprites
EDITOR_TURNS = 3  # enough for one that the VIC does not stall
EDITOR_KNOWN_AFTER = EDITOR_TURNS * STALLED_TURN  # the most cycles that `try_editor` takes

Place = tuple[int | bytes, ...]


class Polling:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.asked_from: Place = ()  # where the guest was given its last key

    def place(self) -> Place:
        """Where in the program this poll is: the instruction, its caller, and BASIC's statement."""
        engine, bus = self.engine, self.engine.bus
        caller = bytes(engine.memory[signals.STACK + bus.s + 1 : signals.STACK + bus.s + 3])
        return bus.pc, caller, engine.word(signals.CURRENT_LINE), engine.word(signals.TEXT_POINTER)

    def kernal_handles_interrupts(self) -> bool:
        """Whether no interrupt runs code of the program's own."""
        engine = self.engine
        vectors = cells.IRQ_VECTOR, cells.NMI_VECTOR, cells.DECODE_KEY_VECTOR
        return bool(engine.bus.inspect(cells.CPU_PORT) & HIRAM) and min(map(engine.word, vectors)) >= KERNAL_START

    def reads_switches(self) -> bool:
        """Whether it wants to know which keys are down, rather than which were typed. Its own handler may read them."""
        engine = self.engine
        if not engine.memory[cells.CURSOR_HIDDEN]:
            return False
        return engine.has_lately_seen(READ_HELD_KEY | READ_MATRIX, POLL_GAP_SECONDS) or not (
            self.kernal_handles_interrupts() or engine.has_lately_seen(READ_KEY_BUFFER, POLL_GAP_SECONDS)
        )

    def until_asked(self, reaction_seconds: float) -> Generator[Wait, int, int]:
        """Wait until the guest finds no key, and give the event that says where it polled.

        A poll from a new place gets its key only after a person's time to react. Otherwise a loop that is there to
        empty the buffer would throw the key away.
        """
        engine, has_reacted = self.engine, False
        while True:
            seen = yield Wait(engine.after(POLL_GAP_SECONDS), KEY_WANTED)
            if seen & FOUND_NO_KEY:
                place = self.place()
                if has_reacted or place == self.asked_from:
                    break
                has_reacted = True
                if not (yield Wait(engine.after(reaction_seconds))) & FOUND_NO_KEY:
                    break
            elif seen & READ_HELD_KEY:
                return READ_HELD_KEY
            elif seen & POLL_EVENTS == READ_MATRIX:
                return READ_MATRIX
        self.asked_from = place
        return FOUND_NO_KEY

    def try_editor(self) -> tuple[bool, int]:
        """Just after a poll, run a few more turns of its loop. Gives whether that is the editor's, and their events.

        Its address differs between ROM sets, so it is known by being quicker than any loop that calls GETIN.
        """
        engine, seen = self.engine, 0
        pc = engine.bus.pc
        for _ in range(EDITOR_TURNS if pc >= KERNAL_START else 0):
            began = engine.now
            seen |= (events := engine.advance(began + STALLED_TURN, POLL_EVENTS))
            if not events & FOUND_NO_KEY:
                break
            if engine.now - began <= EDITOR_TURN and engine.bus.pc == pc:
                return not engine.memory[cells.CURSOR_HIDDEN], seen
        return False, seen
