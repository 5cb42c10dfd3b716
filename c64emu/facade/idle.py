"""Decides whether anything more will happen without a key.

The guest is certainly waiting if the CPU's registers and the RAM return to an earlier state, and it has meanwhile read
nothing that changes by itself, used no device, and left the picture unchanged. Any other loop is run to the time limit,
and counts as waiting if by then it does nothing but poll the keyboard.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from typing import TYPE_CHECKING, cast

from c64emu.core import signals
from c64emu.errors import Exited, Halted
from c64emu.facade.copying import Copying
from c64emu.formats.keywords import TOKENS
from c64emu.machine import cells
from c64emu.machine.controls import any_closed
from c64emu.machine.engine import Engine
from c64emu.machine.polling import KEY_WANTED, POLL_EVENTS, Place, Polling

if TYPE_CHECKING:
    from c64emu.inspect.stack import For

SAMPLE_CYCLES = 0x10000  # cycles between samples of the picture; every raster interrupt and timer A's come within that
STILL_SECONDS = 2.0  # the stretch over which a guest is judged to be only polling
BELOW_STACK = 64  # bytes under the stack pointer, where calls and interrupts leave stale values
UNWATCHED_SHARE = 50  # watching is slow, so a guest that draws runs unwatched for 1/50 of its time so far
ACTIVITY = signals.SCROLLED | signals.SERIAL_REQUEST


class Idle(Enum):
    EDITOR = auto()  # at READY or in INPUT
    LOOP = auto()  # in a loop of the program's own


class IdleWatch:
    """Examines the guest just after it polls the keyboard, at intervals that grow while the picture is unchanged."""

    def __init__(self, c64: Copying, editor_is_enough: Callable[[], bool] = lambda: False) -> None:
        self.c64 = c64  # for a while, this may be a copy
        self.editor_is_enough = editor_is_enough  # to call the editor idle though a program's handler is installed
        self.picture: tuple[object, ...] = ()  # empty from a visible change until the next poll
        self.is_printing = False
        self.steps = 0  # since the last visible change
        self.states: dict[int, int] = {}  # a hash of the state after each of those steps, and the step's number
        self.progress: dict[Place, list[float]] = {}  # how far the open FOR loops were, at each place that polls
        self.has_settled = False  # the state was the same at the last two polls examined
        self.variables = b""  # BASIC's, at the last poll examined
        self.keeps_variables = False
        self.began = self.worked_at = self.polled_at = c64.cycles
        self.longest_pause = 0
        self.polls: deque[bool] = deque(maxlen=round(STILL_SECONDS * c64.model.hz / SAMPLE_CYCLES))  # by sample

    @property
    def engine(self) -> Engine:
        return self.c64._engine

    @property
    def only_polls(self) -> bool:
        return 2 * sum(self.polls) > len(self.polls)

    def wait(self, deadline: int, ahead: bool = False) -> Idle | None:
        """None if the guest is busy at the deadline, or keys are queued before. For `ahead`, see `C64.wait_ahead`."""
        engine = self.engine
        idle = self.run_to_poll(max(deadline, engine.now + SAMPLE_CYCLES) if self.c64.screen.cursor_on else deadline)
        while not idle and self.picture and engine.now < deadline and not self.c64.pending_keys:
            is_still = self.worked_at < engine.after(-STILL_SECONDS) and self.only_polls
            if ahead and is_still and deadline < signals.NEVER // 2:
                idle = self.run_ahead(deadline, keep_up=True)
            else:
                idle = self.step(deadline)
            if not (idle or self.picture or self.c64.pending_keys):
                unwatched = min((engine.now - self.began) // UNWATCHED_SHARE, (deadline - engine.now) // 2)
                self.advance(engine.now + unwatched)
                idle = self.run_to_poll(deadline)
        if not idle and self.picture and not self.c64.pending_keys:
            idle = self.run_ahead(deadline, keep_up=False)
        return None if self.c64.pending_keys else idle

    def run_ahead(self, deadline: int, keep_up: bool) -> Idle | None:
        """Run a copy of the machine until it does something. With `keep_up`, the machine itself then runs to there.

        Past the deadline, the copy shows whether the guest is just in one more of the pauses that it has been making.
        """
        c64, worked_at, idle = self.c64, self.worked_at, None
        end = max(deadline, worked_at + 2 * (self.longest_pause + SAMPLE_CYCLES))
        self.c64 = c64.copy()
        with suppress(Halted, Exited):  # the machine itself will come to that too
            while not (idle := self.step(end)) and self.worked_at == worked_at and not c64.pending_keys:
                if self.engine.now >= end or not self.only_polls:
                    idle = Idle.LOOP if self.only_polls else None
                    break
                c64._engine.tell_monitors(KEY_WANTED)
        has_acted = not idle or self.worked_at != worked_at or bool(self.engine.peripherals.losses)
        reached, self.c64 = min(self.engine.now, deadline), c64
        if keep_up and not c64.pending_keys and (has_acted or self.has_settled):
            self.advance(reached)
        return idle if self.worked_at == worked_at else None

    def advance(self, until: int, stop_on: int = 0) -> int:
        c64 = self.c64
        return self.engine.advance(until, stop_on, lambda: bool(c64.pending_keys))

    def run_to_poll(self, deadline: int) -> Idle | None:
        """A guest cannot be waiting for a key until it polls, so nothing is watched before that."""
        if self.c64.pending_keys or not self.advance(deadline, POLL_EVENTS) & POLL_EVENTS:
            return None
        self.picture, self.worked_at = self.c64.screen.fingerprint(), self.engine.now
        return self.examine()

    def step(self, deadline: int) -> Idle | None:
        """Run for some samples and on to the next poll, unless there is a visible change first."""
        engine, c64 = self.engine, self.c64
        printed, samples, events = engine.printed_total, self.steps + 1, 0
        while samples >= 0 or not events & POLL_EVENTS:
            if (now := engine.now) >= deadline or c64.pending_keys:
                return None
            events = engine.advance(min(deadline, now + SAMPLE_CYCLES), 0 if samples > 0 else POLL_EVENTS)
            self.note_polling(events)
            samples -= 1
            if events & signals.READ_CLOCK:
                self.states.clear()
            before, self.picture = self.picture, c64.screen.fingerprint()
            if events & ACTIVITY or before != self.picture:
                self.note_activity()
                return None
        was_printing, self.is_printing = self.is_printing, engine.printed_total != printed
        self.steps += 1
        if self.is_printing != was_printing:  # a loop that prints its prompt over itself at every turn may be waiting
            self.note_activity()
            return None
        return self.examine()

    def note_polling(self, events: int) -> None:
        """The time between polls is work, unless it is a short delay that leaves BASIC's variables as they were."""
        engine = self.engine
        if events & POLL_EVENTS:
            self.polled_at = engine.now
        is_delay = self.keeps_variables and self.polled_at > engine.after(-STILL_SECONDS)
        self.polls.append(bool(events & POLL_EVENTS) or is_delay)

    def note_activity(self) -> None:
        self.note_work()
        self.picture, self.steps = (), 0
        self.states.clear()
        self.polls.clear()

    def note_work(self) -> None:
        now = self.engine.now
        self.longest_pause, self.worked_at = max(self.longest_pause, now - self.worked_at), now

    def examine(self) -> Idle | None:
        """Just after a poll: whether the wait is proved. A new place, or a FOR that has advanced, is work."""
        engine, polling = self.engine, Polling(self.engine)
        place, is_kernals = polling.place(), polling.kernal_handles_interrupts()
        state = hash(guest_state(engine, with_clock=not is_kernals))
        in_editor, events = polling.try_editor()
        if in_editor and ((is_kernals and not any_closed(engine)) or self.editor_is_enough()):
            return Idle.EDITOR
        if state in self.states and (is_kernals or not engine.bus.has_rare_interrupts()):
            self.has_settled = self.states[state] == self.steps - 1
            return Idle.EDITOR if in_editor else Idle.LOOP
        self.states[state] = self.steps
        if events & signals.READ_CLOCK:
            self.states.clear()
        variables = bytes(engine.memory[engine.word(cells.VARIABLES_START) : engine.word(cells.ARRAYS_END)])
        self.variables, self.keeps_variables = variables, variables == self.variables
        has_loops = TOKENS["FOR"] in bytes(engine.memory[signals.STACK + engine.bus.s : signals.STACK + 0x100])
        frames = self.c64.basic.stack if has_loops else []
        loops = [cast("For", frame) for frame in frames if hasattr(frame, "step")]
        progress = [min(loop.value * loop.step, loop.limit * loop.step) for loop in loops]
        if place not in self.progress or progress > self.progress[place]:
            self.note_work()
        self.progress[place] = progress
        return None


def guest_state(engine: Engine, with_clock: bool) -> tuple[object, ...]:
    """The jiffy clock matters only if it is read, which the probe reports unless an interrupt handler does it."""
    bus, ram = engine.bus, bytearray(engine.memory[: signals.RAM_SIZE])
    stale = min(BELOW_STACK, bus.s + 1)
    ram[signals.STACK + bus.s + 1 - stale : signals.STACK + bus.s + 1] = bytes(stale)
    if not with_clock:
        ram[signals.JIFFY_CLOCK : signals.JIFFY_CLOCK + 3] = bytes(3)
    return bytes(ram), bus.pc, bus.a, bus.x, bus.y, bus.s, engine.core.get_flags(bus)
