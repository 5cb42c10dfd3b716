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
from c64emu.machine import cells
from c64emu.machine.engine import Engine
from c64emu.machine.screen import Screen

LOOKS = READ_KEY_BUFFER | READ_HELD_KEY | READ_MATRIX
EDITOR_LOOP_CYCLES = 100  # for one turn, even across a bad line
EDITOR_TURNS = 3
SAMPLE_SECONDS = 0.04
UNCHANGED_LOOKS = 3
LONGEST_GAP_SECONDS = 2.0  # between looks, in a loop that changes nothing
BUSY_GAP_SECONDS = 0.12  # a loop that changes things, and looks less often than this, has work to do
STILL_SECONDS = 2.0
ANIMATION_SECONDS = 0.2  # a picture that has just moved is left alone for so long


class IdleWatch:
    def __init__(self, engine: Engine, screen: Screen) -> None:
        self.engine = engine
        self.screen = screen
        self.was_quiet = True  # so far, nothing but a still picture and frequent looks
        self.has_looked = False

    def wait(self, deadline: int) -> bool:
        """Run until the guest is idle, which gives True, or until the deadline."""
        engine = self.engine
        while engine.now < deadline:
            if not engine.advance(deadline, LOOKS) & LOOKS:
                return False
            if self.watch_loop(deadline):
                return True
        return self.has_looked and self.was_quiet

    def editor_waits(self) -> bool:
        engine = self.engine
        return all(
            not engine.memory[KEY_COUNT]
            and not engine.memory[cells.CURSOR_HIDDEN]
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
            busy_at, gone_at = engine.after(BUSY_GAP_SECONDS), engine.after(LONGEST_GAP_SECONDS)
            printed = engine.printed_total
            seen = engine.advance(min(deadline, engine.after(SAMPLE_SECONDS))) & ~LOOKS
            while not seen & LOOKS and engine.now < deadline:
                seen |= engine.advance(min(deadline, engine.after(SAMPLE_SECONDS)), LOOKS)
                if seen & LOOKS and self.editor_waits():
                    return True
                if engine.now > gone_at or self.screen.fingerprint() != picture:
                    self.was_quiet = False
                    engine.advance(min(deadline, engine.after(ANIMATION_SECONDS)), 0 if seen & LOOKS else LOOKS)
                    return False
            before, state = state, self.program_state()
            silent = printed == engine.printed_total
            unchanged = unchanged + 1 if state == before and silent and not seen & READ_CLOCK else 0
            if engine.now > busy_at and not (state == before and silent):
                still_at, self.was_quiet = engine.after(STILL_SECONDS), False
            elif seen & LOOKS:
                self.has_looked = True
                if unchanged >= UNCHANGED_LOOKS or engine.now >= still_at:
                    return True
        return False
