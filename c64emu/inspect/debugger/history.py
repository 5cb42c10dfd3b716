"""The record of a machine's run, from which any moment of it can be made again.

The machine is deterministic, so the record is only what the host did to it. Keys, joysticks, paddles and the light pen
are logged. Anything else, such as a POKE, a reset or another disk, is noticed before the next run and gets a keyframe.
Further keyframes are only there to make replays short.
"""

import time
from array import array
from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import get_args

from c64emu.core.signals import RAM_SIZE, SERIAL_REQUEST
from c64emu.inspect.debugger.keyframes import Keyframe, Packer, size_of
from c64emu.machine.engine import Control, Engine, Steps, Wait

BUDGET = 80 << 20  # bytes of keyframes
REPLAY_SECONDS = 0.01  # of the host's time, from one keyframe to the next
KEYFRAME_SHARE = 0.1  # but keyframes take no more of the time than this, even with a large REU
SLICE = 1_000_000  # cycles; the longest run of the core, since keyframes are taken between runs
SHORTEST_GAP = SLICE // 10  # cycles, from one keyframe to the next that a replay adds
CONTROLS: tuple[Control, ...] = get_args(Control)
TIME = attrgetter("time")


class History:
    """Records from when it is made until `close`. `on_change` is called when the host has changed the machine."""

    def __init__(self, engine: Engine, on_change: Callable[[], object] = bool, budget: int = BUDGET) -> None:
        self._engine, self._on_change, self._budget = engine, on_change, budget
        self._packer = Packer()
        self._ram = memoryview(engine.memory)[:RAM_SIZE]
        self._ram_left = bytearray(RAM_SIZE)  # as the last run left it
        self._interval = REPLAY_SECONDS
        self._run_began = 0.0
        self.start_afresh()
        engine.recorder = self
        self._slices = engine.start(self._cut_runs())

    def close(self) -> None:
        self._engine.recorder = None
        self._slices.cancel()

    def start_afresh(self) -> None:
        self._keyframes: list[Keyframe] = []
        self._size = 0
        self._times, self._controls, self._values = array("q"), bytearray(), array("Q")
        self._latest: dict[Control, int] = {}
        self._program = self._engine.program
        self._stored = self._engine.peripherals.stored
        self.stored_at = 0  # when a file on the host was last written
        self.note_change()

    def cut_off(self) -> None:
        """The machine has been put back to a moment of its past, and goes another way from there."""
        now = self._engine.now
        del self._keyframes[bisect_left(self._keyframes, now, key=TIME) :]
        first = bisect_right(self._times, now)
        del self._times[first:], self._controls[first:], self._values[first:]
        self._latest.clear()
        self._stored = self._engine.peripherals.stored
        self.note_change()

    @property
    def start(self) -> int:
        return self._keyframes[0].time

    @property
    def size(self) -> int:
        """In bytes."""
        return self._size + len(self._times) * (self._times.itemsize + 1 + self._values.itemsize)

    # What the engine tells

    def note_control(self, control: Control, value: int) -> None:
        if control == "restore" or self._latest.get(control) != value:
            self._latest[control] = value
            self._times.append(self._engine.now)
            self._controls.append(CONTROLS.index(control))
            self._values.append(value)

    def before_run(self) -> None:
        self.catch_up()
        if self._work >= self._interval:
            self._keep_present(follows_change=False)
        self._run_began = time.perf_counter()

    def after_run(self, events: int) -> None:
        self._work += time.perf_counter() - self._run_began
        if events & SERIAL_REQUEST and self._note_storing():
            self._keep_present(follows_change=True)  # the host's answer is a part of what the drive did
        self._remember()

    def catch_up(self) -> None:
        """Take note of whatever the host has changed since the last run."""
        engine = self._engine
        if engine.now != self._time_left or engine.program is not self._program:
            self.start_afresh()
        elif self._ram_left != self._ram or self._host_state() != self._host_state_left:
            self._note_storing()
            self.note_change()
        else:
            return
        self._on_change()

    def note_change(self) -> None:
        self._keep_present(follows_change=True)
        self._remember()

    def _host_state(self) -> tuple[object, ...]:
        """What the host may change beside the RAM. A write to a chip does not show here, and needs `note_change`."""
        engine, bus, deck = self._engine, self._engine.bus, self._engine.bus.expansion.datasette
        media = engine.peripherals.disks_in_use, engine.cartridge_origin, deck.size, deck.position, deck.playing
        return bus.pc, bus.a, bus.x, bus.y, bus.s, bus.nz, bus.c, media

    def _remember(self) -> None:
        self._ram_left[:], self._time_left, self._host_state_left = self._ram, self._engine.now, self._host_state()

    def _note_storing(self) -> bool:
        """Gives whether a disk on the host has changed."""
        before, self._stored = self._stored, self._engine.peripherals.stored
        if before != self._stored:
            self.stored_at = self._engine.now
        return before[0] != self._stored[0]

    def _cut_runs(self) -> Steps:
        while True:
            yield Wait(self._engine.now + SLICE)

    # Keyframes

    def _keep_present(self, follows_change: bool) -> None:
        began = time.process_time()
        if self._keyframes and self._keyframes[-1].time == self._engine.now:
            follows_change |= self._keyframes.pop().follows_change
        self._add(self._packer.pack(self._engine, follows_change))
        self._work, self._interval = 0.0, max(REPLAY_SECONDS, (time.process_time() - began) / KEYFRAME_SHARE)

    def keep(self, replica: Engine) -> None:
        """Add a keyframe from a replay, if the last one before it is far away."""
        if self.keyframe_for(replica.now).time + SHORTEST_GAP < replica.now < self._time_left:
            self._add(self._packer.pack(replica, follows_change=False))

    def _add(self, keyframe: Keyframe) -> None:
        insort(self._keyframes, keyframe, key=TIME)
        self._size += self._packer.added
        if self._size > self._budget:
            self._thin_out(keyframe)

    def _thin_out(self, newest: Keyframe) -> None:
        """Drop the keyframes that leave the shortest gaps. If none can be spared, the start of the history goes."""
        while self._size > self._budget * 3 // 4 and len(self._keyframes) > 1:
            frames = self._keyframes
            spare = [
                at for at in range(1, len(frames) - 1) if not frames[at].follows_change and frames[at] is not newest
            ]
            spare = sorted(spare[::2], key=lambda at: frames[at + 1].time - frames[at - 1].time)
            dropped = set(spare[: len(frames) // 4 + 1] or range(len(frames) // 4 + 1))
            self._keyframes = [each for at, each in enumerate(frames) if at not in dropped]
            self._size = size_of(self._keyframes)

    # For replays

    def keyframe_for(self, moment: int) -> Keyframe:
        """The last keyframe that is not after the moment, or else the first."""
        return self._keyframes[max(bisect_right(self._keyframes, moment, key=TIME) - 1, 0)]

    def next_change(self, after: int, until: int) -> Keyframe | None:
        first, last = (bisect_right(self._keyframes, moment, key=TIME) for moment in (after, until))
        return next((self._keyframes[at] for at in range(first, last) if self._keyframes[at].follows_change), None)

    def controls_at(self, moment: int) -> Iterator[tuple[Control, int]]:
        for at in range(bisect_left(self._times, moment), bisect_right(self._times, moment)):
            yield CONTROLS[self._controls[at]], self._values[at]

    def next_control(self, after: int, otherwise: int) -> int:
        """The time of the next change to a key, a joystick or another control."""
        at = bisect_right(self._times, after)
        return self._times[at] if at < len(self._times) else otherwise
