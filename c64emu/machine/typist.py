"""The one queue of keys, from scripts and from people, and how each gets through the matrix exactly once.

The KERNAL notes one key a scan, of several the one with the highest number, and drops it if its buffer is full. So
each key goes down alone and waits for room. A guest that reads the switches itself, as games do, sees
all of a person's keys at once.
"""

from collections import deque
from collections.abc import Callable, Generator
from enum import Enum, auto

from c64emu.core import signals
from c64emu.core.signals import FOUND_KEY, FOUND_NO_KEY, LAST_KEY, READ_HELD_KEY, READ_KEY_BUFFER, READ_MATRIX
from c64emu.errors import InputError
from c64emu.formats.keys import encode_keys
from c64emu.formats.petscii import RETURN, is_control
from c64emu.machine import cells
from c64emu.machine.controls import any_closed, held_switches, operate
from c64emu.machine.engine import Engine, Steps, Task, Wait
from c64emu.machine.matrix import MODIFIERS, STOP, Chord, chord_of_code, chord_of_name, switches
from c64emu.machine.polling import POLL_EVENTS, POLL_GAP_SECONDS, Polling
from c64emu.machine.screen import EDITOR_LINE, Screen

MODIFIER_KEYS = frozenset(MODIFIERS.values())
FRAME_SECONDS = 1 / 50  # long enough to hold a whole scan, or a game's own
END_OF_SCAN = 400  # cycles: more than the KERNAL takes from noting a key to leaving its interrupt handler
HOLD_SECONDS = 16 / 60  # after so long the KERNAL takes a key to be held on purpose, and repeats it
TAP_SECONDS = 0.1  # how long a finger takes to react, and how long it stays on a key


class Timing(Enum):
    AHEAD = auto()  # as soon as the buffer has room
    WHEN_ASKED = auto()  # when the guest has looked for a key and found none
    BY_HAND = auto()  # a person's key, which stays down until it is released


class Keystroke:
    """One press of a key."""

    __slots__ = ("chord", "chords", "code", "lifted", "on_release", "timing")

    def __init__(self, chords: tuple[Chord, Chord], timing: Timing, code: int = 0) -> None:
        self.chords = chords  # in the upper-case character set, and in the lower-case one
        self.timing = timing
        self.code = code
        self.on_release: Callable[[], None] | None = None  # only while a finger is on it
        self.chord: Chord = ()  # the one that applied when its turn came
        self.lifted = False  # to let a later key be seen

    @property
    def is_modifier(self) -> bool:
        return self.chords[0][0] in MODIFIER_KEYS

    def release(self) -> None:
        action, self.on_release = self.on_release, None
        if action:
            action()


class Typist:
    def __init__(self, engine: Engine, screen: Screen, polling: Polling) -> None:
        self.engine = engine
        self.screen = screen
        self.polling = polling
        self.queue: deque[Keystroke] = deque()  # the first stays here until the guest has seen it
        self.down: list[Keystroke] = []  # oldest first
        self.latest: Keystroke | None = None  # stays down for the guest to see, with or without a finger on it
        self.task: Task | None = None  # runs `steps`
        self.lifting: Task | None = None  # runs `lift_older_keys`
        self.taken_at = 0  # when the guest last took a key
        self.wrapped_at: int | None = None  # the count of printed bytes, if the last key filled the editor's line

    def add(self, keys: str | bytes, timing: Timing) -> None:
        upper, lower = (encode_keys(keys), encode_keys(keys, True)) if isinstance(keys, str) else (keys, keys)
        pairs = zip(upper, lower, strict=True)
        self.insert(len(self.queue), [Keystroke((chord_of_code(a), chord_of_code(b)), timing, a) for a, b in pairs])

    def add_by_hand(self, key: str, modifiers: tuple[str, ...]) -> Keystroke:
        """It overtakes keys that the guest has not asked for. RUN/STOP clears away keys that would hold it up."""
        plain = chord_of_name(key)
        in_lower_case = chord_of_code(encode_keys(key, True)[0]) if len(key) == 1 else plain
        extra = tuple(switch for name in modifiers for switch in chord_of_name(name))
        stroke = Keystroke((plain + extra, in_lower_case + extra), Timing.BY_HAND)
        stroke.on_release = self.update
        is_pasting = self.queue and self.queue[0].timing is Timing.AHEAD
        if plain[0] == STOP and (is_pasting or not (self.has_room() or self.polling.reads_switches())):
            self.clear()
        place = len(self.queue)
        while place and (before := self.queue[place - 1]).timing is Timing.WHEN_ASKED and not before.chord:
            place -= 1
        self.insert(place, [stroke])
        return stroke

    def insert(self, place: int, strokes: list[Keystroke]) -> None:
        later = [self.queue.pop() for _ in range(len(self.queue) - place)]
        self.queue += strokes + later[::-1]
        if self.task and strokes and not place and strokes[0].timing is not Timing.WHEN_ASKED:
            self.task.cancel()  # it was only waiting: for another key's turn, or to see what became of the last
        if not (self.task and self.task.wait):
            self.task = self.engine.start(self.steps())

    def clear(self) -> None:
        if self.task:
            self.task.cancel()
        self.queue.clear()
        self.down.clear()
        self.wrapped_at = None
        self.update()

    def update(self) -> None:
        """Set the matrix. Only the newest key's modifiers count: a SHIFT held to type : must not turn it into [."""
        self.down = [stroke for stroke in self.down if stroke.on_release or stroke is self.latest]
        keys: set[int] = set()
        for stroke in self.down:
            if not stroke.lifted:
                keys = (keys if stroke.is_modifier else keys - MODIFIER_KEYS).union(stroke.chord)
        operate(self.engine, "typed", switches(keys))

    def let_go(self) -> None:
        self.latest = None
        self.update()

    def has_room(self) -> bool:
        memory = self.engine.memory
        return memory[signals.KEY_COUNT] < max(memory[cells.KEY_BUFFER_SIZE], 1)

    def steps(self) -> Steps:
        self.let_go()
        while self.queue:
            stroke = self.queue[0]
            seen = yield from self.press(stroke) if stroke.timing is Timing.BY_HAND else self.type(stroke)
            self.queue.popleft()
            before, self.taken_at = self.taken_at, self.engine.now
            if self.latest and not (self.latest.on_release or self.queue):
                yield Wait(self.engine.after(TAP_SECONDS))
            if self.latest:
                self.let_go()
            if stroke.timing is Timing.WHEN_ASKED and seen & signals.KEY_BUFFERED:
                if not seen & (READ_KEY_BUFFER | READ_HELD_KEY):
                    seen = yield Wait(events=READ_KEY_BUFFER | READ_HELD_KEY)
                if not seen & (FOUND_KEY | READ_HELD_KEY):  # thrown away unseen, as by POKE 198,0
                    self.queue.appendleft(Keystroke(stroke.chords, stroke.timing, stroke.code))
                    self.taken_at = before

    def type(self, stroke: Keystroke) -> Generator[Wait, int, int]:
        """Put a key down and up. Gives what happened just after the scan."""
        engine, key = self.engine, stroke.chords[0][0]
        yield from self.until_seen_up(stroke)
        if stroke.timing is Timing.WHEN_ASKED:
            poll = yield from self.polling.until_asked(TAP_SECONDS)
            self.check_line_length(stroke.code)
        else:
            poll = yield from self.until_room(key)
        if poll == READ_MATRIX:
            self.put_down(stroke)
            yield Wait(engine.after(TAP_SECONDS))
            self.let_go()
            yield Wait(engine.after(TAP_SECONDS))
            return 0
        yield from self.put_down_for_scan(stroke)
        if poll == READ_HELD_KEY:
            yield Wait(engine.after(POLL_GAP_SECONDS), READ_HELD_KEY)
        self.let_go()
        if poll == READ_HELD_KEY:
            yield Wait(engine.after(POLL_GAP_SECONDS), signals.KEYS_SCANNED)
            yield Wait(engine.after(POLL_GAP_SECONDS), READ_HELD_KEY)
            return 0
        return (yield Wait(engine.now + END_OF_SCAN))

    def press(self, stroke: Keystroke) -> Generator[Wait, int, int]:
        """Put a person's key down, and leave it there."""
        engine, key = self.engine, stroke.chords[0][0]
        if stroke.is_modifier and set(stroke.chords[0]) == {key} and len(self.queue) > 1 and not stroke.on_release:
            return 0  # it only served to choose the next character
        yield from self.until_seen_up(stroke)
        while not (key == STOP or self.has_room() or self.polling.reads_switches()):
            yield Wait(engine.after(FRAME_SECONDS))
        if key != STOP and self.polling.reads_switches():
            self.put_down(stroke)
            yield Wait(engine.after(FRAME_SECONDS))
        else:
            yield from self.put_down_for_scan(stroke)
            yield Wait(engine.now + END_OF_SCAN)
        return 0

    def put_down(self, stroke: Keystroke) -> None:
        stroke.chord = stroke.chords[self.screen.lower_case]
        self.down.append(stroke)
        self.latest = stroke
        self.update()

    def put_down_for_scan(self, stroke: Keystroke) -> Steps:
        """Put a key down, and wait until the KERNAL's scan has noted it.

        In two cases it goes down only as the next scan begins. A scan that is under way would mix its switches with
        the last key's, and CTRL would slow a scroll. RUN/STOP never waits, since it is read before the scan.
        """
        engine, key = self.engine, stroke.chords[0][0]
        others_are_down = any_closed(engine)
        if key != STOP and (others_are_down or engine.bus.in_handler or MODIFIERS["ctrl"] in stroke.chords[0]):
            yield from self.until_scan(stroke, signals.SCAN_BEGUN)
        if self.down and not stroke.is_modifier and not self.polling.reads_switches():
            if self.lifting:
                self.lifting.cancel()
            self.lifting = engine.start(self.lift_older_keys())
        self.put_down(stroke)
        give_up = engine.after(TAP_SECONDS)  # a held key or a joystick can hide it
        scanned = signals.KEYS_SCANNED | (signals.SCAN_BEGUN if others_are_down or stroke.is_modifier else 0)
        while (yield from self.until_scan(stroke, scanned)):
            if engine.memory[LAST_KEY] == key or stroke.is_modifier or engine.now >= give_up:
                break
        if key == STOP:  # BASIC looks at it only between statements
            yield Wait(engine.after(HOLD_SECONDS), READ_KEY_BUFFER)

    def lift_older_keys(self) -> Steps:
        """A quick typist presses a key before releasing the last, which could hide it from the scan."""
        older = [stroke for stroke in self.down if not stroke.is_modifier]
        for stroke in older:
            stroke.lifted = True
        yield Wait(self.engine.after(HOLD_SECONDS))
        for stroke in older:
            stroke.lifted = False
        self.update()

    def until_scan(self, stroke: Keystroke, events: int) -> Generator[Wait, int, bool]:
        """Wait for a step of the KERNAL's scan. False if the key is a person's, and the guest does its own scanning."""
        while not (yield Wait(self.engine.after(FRAME_SECONDS), events)) & events:
            if stroke.timing is Timing.BY_HAND and self.polling.reads_switches():
                return False
        return True

    def until_seen_up(self, stroke: Keystroke) -> Steps:
        """The same key counts again only once a scan has found it up."""
        key = stroke.chords[0][0]
        if self.down and not stroke.is_modifier:
            self.down = [older for older in self.down if older.chord[0] != key]
            self.update()
        while self.engine.memory[LAST_KEY] == key and not held_switches(self.engine) >> key & 1:
            if not (yield from self.until_scan(stroke, signals.KEYS_SCANNED)):
                return

    def until_room(self, key: int) -> Generator[Wait, int, int]:
        """Wait for room in the buffer, unless the guest reads its keys in another way and so never makes any."""
        while not self.has_room():
            seen = yield Wait(self.engine.after(POLL_GAP_SECONDS), READ_KEY_BUFFER)
            if seen & POLL_EVENTS & ~READ_MATRIX == READ_HELD_KEY:
                return READ_HELD_KEY
            if key == STOP and not seen & READ_KEY_BUFFER:
                break  # BASIC sees this key without the buffer
            yield Wait(self.engine.now + END_OF_SCAN)
        return FOUND_NO_KEY

    def check_line_length(self, code: int) -> None:
        """A key in the last column takes the editor's cursor to a new line, and RETURN would read only that one."""
        column, printed = self.engine.memory[cells.CURSOR_COLUMN], self.engine.printed_total
        if self.wrapped_at == printed and column == 0 and (code == RETURN or not is_control(code)):
            self.clear()
            raise InputError(
                f"an answer is too long for the C64's editor, which takes under {EDITOR_LINE} characters, "
                "prompt included; shorten it, or read it with GET"
            )
        self.wrapped_at = printed if column == EDITOR_LINE - 1 and not is_control(code) else None
