"""Decides when the guest does nothing but wait for a key, from the reads that the core reports.

The screen editor waits in a tight loop with the cursor on, and is known at once. A program's own loop is watched:

- If it leaves everything as it was and does not read a clock, it can only go on doing so.
- If it counts, prints, draws random numbers or reads a clock, it is waiting when it looks often and the picture
  stays still.
"""

from c64emu.core.signals import (
    KEY_COUNT,
    LAST_KEY,
    READ_CLOCK,
    READ_HELD_KEY,
    READ_KEY_BUFFER,
    READ_MATRIX,
)
from c64emu.formats.petscii import RETURN
from c64emu.machine import cells
from c64emu.machine.engine import Engine
from c64emu.machine.screen import ROWS, Screen

LOOKS = READ_KEY_BUFFER | READ_HELD_KEY | READ_MATRIX
EDITOR_LOOP_CYCLES = 100  # for one turn, even across a bad line
EDITOR_TURNS = 3
SAMPLE_SECONDS = 0.04
UNCHANGED_LOOKS = 3
LONGEST_GAP_SECONDS = 2.0  # between looks, in a loop that changes nothing
BUSY_GAP_SECONDS = 0.12  # a loop that changes things, and looks less often than this, has work to do
STILL_SECONDS = 2.0
REST_FRACTION = 50  # watching is slow, so a busy guest is left alone for this part of the time waited so far


class IdleWatch:
    def __init__(self, engine: Engine, screen: Screen) -> None:
        self.engine = engine
        self.screen = screen
        self.was_quiet = True  # so far, nothing but a still picture and frequent looks
        self.has_looked = False

    def wait(self, deadline: int) -> bool:
        """Run until the guest is idle, which gives True, or until the deadline."""
        engine = self.engine
        began = engine.now
        if self.editor_waits():
            return True
        while engine.now < deadline:
            if not engine.advance(deadline, LOOKS) & LOOKS:
                return False
            if self.watch_loop(deadline):
                return True
            engine.advance(min(deadline, engine.now + (engine.now - began) // REST_FRACTION))
        return self.has_looked and self.was_quiet

    def editor_waits(self) -> bool:
        engine = self.engine
        return all(
            not engine.memory[KEY_COUNT]
            and self.screen.cursor_on
            and engine.advance(engine.now + EDITOR_LOOP_CYCLES, READ_KEY_BUFFER) & READ_KEY_BUFFER
            for _ in range(EDITOR_TURNS)
        )

    def program_state(self) -> tuple[bytes, ...]:
        """What a BASIC program's next steps depend on."""
        engine = self.engine
        variables = slice(engine.word(cells.VARIABLES_START), engine.word(cells.ARRAYS_END))
        others = ((cells.RND_SEED, 5), (cells.DATA_POINTER, 2), (LAST_KEY, 2))
        return bytes(engine.memory[variables]), *(bytes(engine.memory[at : at + size]) for at, size in others)

    def watch_loop(self, deadline: int) -> bool:
        """From one look, follow the guest until it proves idle, or not to be."""
        engine = self.engine
        if self.editor_waits():
            return True
        picture, state = self.screen.fingerprint(), self.program_state()
        still_at, unchanged = engine.after(STILL_SECONDS), 0
        while engine.now < deadline:
            busy_at, printed = engine.after(BUSY_GAP_SECONDS), engine.printed_total
            seen = self.next_look(deadline, picture)
            if seen is None or self.has_scrolled(printed, seen):
                return self.found_busy()
            if not seen & LOOKS:
                break
            if self.editor_waits():
                return True
            before, state = state, self.program_state()
            same = state == before and printed == engine.printed_total
            if engine.now > busy_at and not same:
                return self.found_busy()
            self.has_looked = True
            unchanged = unchanged + 1 if same and not seen & READ_CLOCK else 0
            if unchanged >= UNCHANGED_LOOKS or engine.now >= still_at:
                return True
        return False

    def found_busy(self) -> bool:
        self.was_quiet = False
        return False

    def next_look(self, deadline: int, picture: object) -> int | None:
        """Run for a moment and then to a look, and give the events. None if the picture moves or no look comes."""
        engine = self.engine
        gone_at = engine.after(LONGEST_GAP_SECONDS)
        seen = engine.advance(min(deadline, engine.after(SAMPLE_SECONDS))) & ~LOOKS
        while not seen & LOOKS and engine.now < deadline:
            seen |= engine.advance(min(deadline, engine.after(SAMPLE_SECONDS)), LOOKS)
            if engine.now > gone_at or self.screen.fingerprint() != picture:
                return None
        return seen

    def has_scrolled(self, printed_before: int, seen: int) -> bool:
        """The same line over and over makes a picture that only seems still. A scroll looks for CTRL."""
        engine = self.engine
        count = engine.printed_total - printed_before
        at_bottom = engine.memory[cells.CURSOR_ROW] >= ROWS - 1
        return count > 0 and at_bottom and (RETURN in engine.transcript[-count:] or seen & READ_MATRIX != 0)
