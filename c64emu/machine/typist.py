"""Types keys through the matrix, at the pace of the guest's own keyboard scan."""

from collections import deque
from collections.abc import Generator
from typing import NamedTuple

from c64emu.core.signals import (
    CURRENT_LINE,
    FOUND_NO_KEY,
    KEY_COUNT,
    KEYS_SCANNED,
    LAST_KEY,
    READ_HELD_KEY,
    READ_KEY_BUFFER,
    READ_MATRIX,
)
from c64emu.formats.keys import encode_keys
from c64emu.machine import cells
from c64emu.machine.engine import Engine, Steps, Task, Wait
from c64emu.machine.matrix import STOP, Chord, chord_of_code, switches
from c64emu.machine.screen import Screen

END_OF_SCAN = 400  # cycles from noting a key to putting it in the buffer
HANDLER_STEP = 20  # fewer cycles than from there to the end of the interrupt
SCANS_IF_HIDDEN = 3  # a held key or a joystick can hide the typed one from the scan
STOP_SECONDS = 0.25  # BASIC looks at RUN/STOP only between statements
PATIENCE_SECONDS = 1.0
MATRIX_SECONDS = 0.1
TIGHT_SECONDS = 0.01  # from one look to the next, in a loop that does nothing else
FLUSH_SECONDS = 0.1  # longer than FOR I=1 TO 20:GET A$:NEXT takes to empty the buffer


class Key(NamedTuple):
    chords: tuple[Chord, Chord]  # in the upper-case character set, and in the lower-case one
    when_asked: bool


class Typist:
    def __init__(self, engine: Engine, screen: Screen) -> None:
        self.engine = engine
        self.screen = screen
        self.queue: deque[Key] = deque()  # the first stays here until it has been typed
        self.task: Task | None = None
        self.asking_line: int | None = None  # the line of BASIC that last asked for a key

    def add(self, keys: str | bytes, when_asked: bool) -> None:
        upper, lower = (encode_keys(keys), encode_keys(keys, True)) if isinstance(keys, str) else (keys, keys)
        pairs = zip(upper, lower, strict=True)
        if self.task and not (self.queue or when_asked):
            self.task.cancel()  # these keys do not wait to see whether the last one is read
        self.queue += [Key((chord_of_code(first), chord_of_code(second)), when_asked) for first, second in pairs]
        if not (self.task and self.task.wait):
            self.task = self.engine.start(self.steps())

    def clear(self) -> None:
        if self.task:
            self.task.cancel()
        self.queue.clear()
        self.asking_line = None
        self.close_switches(())

    def close_switches(self, chord: Chord) -> None:
        self.engine.bus.keyboard.typed[:] = switches(chord).to_bytes(8, "little")

    def steps(self) -> Steps:
        memory = self.engine.memory
        while self.queue:
            key = self.queue[0]
            while memory[LAST_KEY] == key.chords[0][0] and not self.is_held(key.chords[0][0]):
                yield Wait(events=KEYS_SCANNED)  # the same key again counts only once it has been seen up
            look = yield from self.until_asked() if key.when_asked else self.until_room(key)
            chord = key.chords[self.screen.lower_case]
            self.close_switches(chord)
            yield from self.until_seen(chord[0], look)
            self.close_switches(())
            is_unread = yield from self.until_buffered(key.when_asked and look == READ_KEY_BUFFER)
            if look == READ_MATRIX:
                yield Wait(self.engine.after(MATRIX_SECONDS))
            elif look == READ_HELD_KEY:
                yield Wait(self.engine.after(PATIENCE_SECONDS), KEYS_SCANNED)
                yield Wait(self.engine.after(PATIENCE_SECONDS), READ_HELD_KEY)
            self.queue.popleft()
            if is_unread and chord[0] != STOP and (yield from self.is_thrown_away()):
                self.queue.appendleft(key)

    def is_held(self, key: int) -> bool:
        return bool(self.engine.bus.keyboard.held_down[key >> 3] >> (key & 7) & 1)

    def has_room(self) -> bool:
        memory = self.engine.memory
        return memory[KEY_COUNT] < max(memory[cells.KEY_BUFFER_SIZE], 1)

    def until_room(self, key: Key) -> Generator[Wait, int, int]:
        """Wait for room in the buffer, unless the guest reads its keys in another way and so never makes any."""
        while not self.has_room():
            seen = yield Wait(self.engine.after(PATIENCE_SECONDS), READ_KEY_BUFFER)
            if seen & (READ_HELD_KEY | READ_KEY_BUFFER) == READ_HELD_KEY:
                return READ_HELD_KEY
            if key.chords[0][0] == STOP and not seen & READ_KEY_BUFFER:
                break  # BASIC sees this key without the buffer
            yield Wait(self.engine.now + END_OF_SCAN)
        return READ_KEY_BUFFER

    def until_asked(self) -> Generator[Wait, int, int]:
        """Wait until the guest finds no key, and give the way in which it looked."""
        outlasted_flush = False
        while True:
            printed = self.engine.printed_total
            seen = yield Wait(self.engine.after(PATIENCE_SECONDS), READ_KEY_BUFFER | READ_HELD_KEY)
            if seen & READ_KEY_BUFFER:
                if not seen & FOUND_NO_KEY:
                    continue
                line = self.engine.word(CURRENT_LINE)
                if outlasted_flush or line == self.asking_line or not (yield from self.may_be_flushing()):
                    self.asking_line = line
                    return READ_KEY_BUFFER
                yield Wait(self.engine.after(FLUSH_SECONDS))
                outlasted_flush = True
            elif seen & READ_HELD_KEY:
                return READ_HELD_KEY
            elif seen & READ_MATRIX and printed == self.engine.printed_total:  # scrolling looks for CTRL
                return READ_MATRIX

    def may_be_flushing(self) -> Generator[Wait, int, bool]:
        """Whether the program looks again at once, as it does to empty the buffer."""
        if self.screen.cursor_on:
            return False
        seen = yield Wait(self.engine.after(TIGHT_SECONDS), READ_KEY_BUFFER)
        return bool(seen & READ_KEY_BUFFER)

    def until_buffered(self, follow: bool) -> Generator[Wait, int, bool]:
        """Let the scan end. With `follow`, gives whether it left the key in the buffer, and nothing has looked yet."""
        engine = self.engine
        end, buffered, seen = engine.now + END_OF_SCAN, False, 0
        while engine.now < end:
            if in_scan := follow and engine.bus.in_handler:
                buffered = bool(engine.memory[KEY_COUNT])
            seen |= yield Wait(engine.now + HANDLER_STEP if in_scan else end)
        return buffered and not seen & READ_KEY_BUFFER

    def is_thrown_away(self) -> Generator[Wait, int, bool]:
        """Whether the key in the buffer has gone by the guest's next look, as it has after POKE 198,0."""
        seen = yield Wait(events=READ_KEY_BUFFER | READ_HELD_KEY)
        return bool(seen & FOUND_NO_KEY)

    def until_seen(self, key: int, look: int) -> Steps:
        if look == READ_MATRIX:
            yield Wait(self.engine.after(MATRIX_SECONDS))
            return
        for _ in range(SCANS_IF_HIDDEN):
            yield Wait(events=KEYS_SCANNED)
            if self.engine.memory[LAST_KEY] == key:
                break
        if key == STOP:
            yield Wait(self.engine.after(STOP_SECONDS), READ_KEY_BUFFER)
        elif look == READ_HELD_KEY:
            yield Wait(self.engine.after(PATIENCE_SECONDS), READ_HELD_KEY)
