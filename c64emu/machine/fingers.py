"""A person's keys, passed on to the matrix in order and at a pace that the guest can follow.

The KERNAL notes one key a scan, of several the one with the highest number, and drops it if its buffer is full. So
while the guest takes its keys from that buffer, each key goes down alone and waits for room. A guest that looks at
the keys themselves, as games do, sees all that are down, without waiting.
"""

from collections import deque
from collections.abc import Generator
from dataclasses import dataclass

from c64emu.core.signals import KEYS_SCANNED, LAST_KEY, READ_HELD_KEY, READ_KEY_BUFFER, READ_MATRIX
from c64emu.formats.keys import encode_keys
from c64emu.machine.engine import Engine, Steps, Task, Wait
from c64emu.machine.matrix import MODIFIERS, STOP, Chord, chord_of_code, chord_of_name, switches
from c64emu.machine.typist import END_OF_SCAN, SCANS_IF_HIDDEN, Typist

IRQ_PAGE, KERNAL_IRQ_PAGE = 0x315, 0xEA
CPU_PORT, KERNAL_IN = 1, 2
MODIFIER_KEYS = frozenset(MODIFIERS.values())
ROUND_SECONDS = 0.02  # a little more than from one scan to the next
TAP_SECONDS = 0.1  # for a key that was let go before its turn came
ROLLOVER_SECONDS = 0.3  # a key that stays down so long after the next one is being held on purpose
SCROLL_SECONDS = 0.1  # so soon after printing, a look at the matrix may be the screen editor's, for CTRL
GAME_SECONDS = 1.0  # how long one look at the keys counts


@dataclass(eq=False)
class Stroke:
    """One press of a key. It is down until `release`."""

    chords: tuple[Chord, Chord]  # in the upper-case character set, and in the lower-case one
    down: bool = True
    chord: Chord = ()  # the one that applied when its turn came
    lifted_until: int = 0  # to let a later key be seen

    def release(self) -> None:
        self.down = False

    @property
    def key(self) -> int:
        return self.chords[0][0]

    @property
    def is_modifier(self) -> bool:
        return self.key in MODIFIER_KEYS


class Fingers:
    def __init__(self, engine: Engine, typist: Typist) -> None:
        self.engine = engine
        self.typist = typist
        self.queue: deque[Stroke] = deque()
        self.struck: list[Stroke] = []  # oldest first
        self.task: Task | None = None
        self.game_until = self.scrolling_until = 0

    def add(self, key: str, modifiers: tuple[str, ...]) -> Stroke:
        plain = chord_of_name(key)
        in_lower_case = chord_of_code(encode_keys(key, True)[0]) if len(key) == 1 else plain
        extra = tuple(switch for name in modifiers for switch in chord_of_name(name))
        stroke = Stroke((plain + extra, in_lower_case + extra))
        if stroke.key == STOP and not self.may_strike():
            self.queue.clear()
            self.typist.clear()
        self.queue.append(stroke)
        if not (self.task and self.task.wait):
            self.task = self.engine.start(self.steps())
        return stroke

    def clear(self) -> None:
        if self.task and self.task.wait:
            self.task.cancel()
            self.engine.bus.keyboard.held_down[:] = bytes(8)
        self.queue.clear()
        self.struck.clear()
        self.game_until = self.scrolling_until = 0

    @property
    def in_game(self) -> bool:
        return self.engine.now < self.game_until and not self.typist.screen.cursor_on

    def may_strike(self) -> bool:
        pasted = self.typist.queue
        return self.in_game or (self.typist.has_room() and (not pasted or pasted[0].when_asked))

    def steps(self) -> Steps:
        while self.queue or self.struck:
            if self.queue and (self.queue[0].key == STOP or self.may_strike()):
                yield from self.strike(self.queue.popleft())
            else:
                yield from self.round()

    def strike(self, stroke: Stroke) -> Steps:
        engine = self.engine
        if stroke.is_modifier and len(set(stroke.chords[0])) == 1 and self.queue and not stroke.down:
            return  # it only served to choose the next character
        if not stroke.is_modifier:
            is_again = engine.memory[LAST_KEY] == stroke.key or self.typist.is_held(stroke.key)
            self.struck = [older for older in self.struck if older.key != stroke.key]
            if is_again:
                yield from self.until_seen(None, stroke.key)
            for older in self.struck:
                older.lifted_until = 0 if older.is_modifier else engine.after(ROLLOVER_SECONDS)
        stroke.chord = stroke.chords[self.typist.screen.lower_case]
        self.struck.append(stroke)
        yield from self.until_seen(stroke, stroke.key)
        end = engine.now if stroke.down else engine.after(TAP_SECONDS)
        while engine.now < end and (stroke.key == STOP or not self.queue):
            yield from self.round(stroke)

    def until_seen(self, stroke: Stroke | None, key: int) -> Steps:
        """Until the guest has seen the stroke's key down or, with no stroke, that key up."""
        for _ in range(SCANS_IF_HIDDEN):
            while not (yield from self.round(stroke)):
                pass  # interrupts are off
            if key in MODIFIER_KEYS or (self.engine.memory[LAST_KEY] == key) == (stroke is not None):
                return

    def round(self, kept: Stroke | None = None) -> Generator[Wait, int, bool]:
        """Set the switches, and wait for one scan or as long. Gives whether the guest may have seen them."""
        engine, keyboard = self.engine, self.engine.bus.keyboard
        self.struck = [stroke for stroke in self.struck if stroke.down or stroke is kept]
        keyboard.held_down[:] = switches(self.closed_keys()).to_bytes(8, "little")
        began, printed = engine.now, engine.printed_total
        seen = yield Wait(engine.after(ROUND_SECONDS), KEYS_SCANNED)
        if seen & KEYS_SCANNED:
            seen |= yield Wait(engine.now + END_OF_SCAN)
        if printed != engine.printed_total:
            self.scrolling_until = engine.after(SCROLL_SECONDS)
        looked = seen & READ_HELD_KEY or (seen & READ_MATRIX and engine.now >= self.scrolling_until)
        has_own_handler = engine.memory[IRQ_PAGE] != KERNAL_IRQ_PAGE or not engine.bus.inspect(CPU_PORT) & KERNAL_IN
        if looked or (has_own_handler and not seen & READ_KEY_BUFFER):
            self.game_until = engine.after(GAME_SECONDS)
        # Commodore's KERNAL does not note a key again while it stays down.
        return bool(seen & KEYS_SCANNED) or (keyboard.scanning and keyboard.read_at >= began) or self.in_game

    def closed_keys(self) -> set[int]:
        """The newest key brings its own modifiers, since the host's SHIFT may have gone into choosing it."""
        keys: set[int] = set()
        for stroke in self.struck:
            if self.in_game or self.engine.now >= stroke.lifted_until:
                keys = (keys if stroke.is_modifier else keys - MODIFIER_KEYS).union(stroke.chord)
        return keys
