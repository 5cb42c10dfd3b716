"""Replays the history on a replica, and searches it backwards."""

import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress

from c64emu.errors import Breakpoint, C64Warning, Halted
from c64emu.inspect.debugger.guest import Replica
from c64emu.inspect.debugger.history import REPLAY_SECONDS, SLICE, History
from c64emu.inspect.debugger.keyframes import Keyframe
from c64emu.machine.controls import operate
from c64emu.machine.engine import Engine

RUN_UP = 200_000  # cycles; a keyframe is kept so far before each goal, since more steps back are likely
GROWTH = 4  # of each stretch that is searched, over the one before
LONGEST_STRETCH = 16 * SLICE


class Past:
    def __init__(self, history: History, original: Engine) -> None:
        self.history = history
        self.replica = Replica(original)
        self.engine = self.replica._engine
        self.on_change: Callable[[], object] = bool  # when the replay has come to a change that the host made

    def go_to(self, moment: int) -> None:
        """Go to the first instruction that starts at the moment or after it. Nothing may be watching the replica."""
        engine, history = self.engine, self.history
        self._restore(history.keyframe_for(moment))
        kept_at, near = time.perf_counter(), moment - RUN_UP
        while engine.now < near and not engine.bus.halted:
            self.replay(min(near, engine.now + SLICE))
            if engine.now >= near or time.perf_counter() - kept_at > REPLAY_SECONDS:
                history.keep(engine)
                kept_at = time.perf_counter()
        self.replay(moment)

    def replay(self, until: int) -> None:
        """Run on as the real machine did. A watcher may end that early, with Breakpoint."""
        engine, history = self.engine, self.history
        while (began := engine.now) < until and not engine.bus.halted:
            end = min(history.next_control(began, until), until, began + SLICE)
            change = history.next_change(began, end)
            try:
                with suppress(Halted):
                    engine.advance(change.time if change else end)
            finally:
                if change and engine.now >= change.time:
                    self._restore(change)
                    self.on_change()
                else:
                    self._apply_controls()

    def _restore(self, keyframe: Keyframe) -> None:
        machine, peripherals = keyframe.states()
        self.replica.become(machine)
        with warnings.catch_warnings(action="ignore", category=C64Warning):
            self.engine.peripherals.load_state(peripherals)
        self._apply_controls()

    def _apply_controls(self) -> None:
        for control, value in self.history.controls_at(self.engine.now):
            operate(self.engine, control, value)

    def stretches(self, end: int, length: int, settle: Callable[[int], object] = bool) -> Iterator[int]:
        """Go back through the history from `end`. For each stretch, put the replica at its start, and give its end.

        `settle` may run on from the start to a better one, but not past the time that it is given.
        """
        while end > self.history.start:
            self.go_to(end - length)
            if self.engine.now > self.history.start:
                with suppress(Breakpoint):
                    settle(end)
            if (start := self.engine.now) < end:
                yield end
                end = start
                length = min(length * GROWTH, LONGEST_STRETCH)
            else:
                length *= GROWTH

    def instruction_before(self, moment: int) -> int | None:
        """The time at which the last instruction before the moment began."""
        for end in self.stretches(moment, 16):
            while (began := self.engine.now) < end and not self.engine.bus.halted:
                self.replay(began + 1)
                if self.engine.now >= end:
                    return began
        return None
