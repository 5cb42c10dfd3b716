"""Runs the machine a frame at a time, as fast as is wanted at each moment."""

import math
import time
from collections.abc import Callable
from contextlib import nullcontext

from c64emu.frontends.live.pace import Meter, Pace
from c64emu.frontends.session import Session
from c64emu.machine.picture import VISIBLE_LINES
from c64emu.machine.saving import TRANSFER_GAP_SECONDS

WARP_FRAME_SECONDS = 0.04  # of the wall clock, from one picture to the next
WARP_STEP_SECONDS = 0.002  # steps grow until each takes this long
FASTEST_WITH_KEY_DOWN = 2  # any faster, and an ordinary press would outlast the KERNAL's repeat delay
PASTE_GAP_SECONDS = 1.0  # emulated; a guest that takes no key for so long is not hurried
KEY_FRAMES = 12  # the editor takes a key well within so many
STORING_SECONDS = 2.0  # emulated; BASIC stores a line in this time, even into a program that fills the memory


class Runner:
    def __init__(self, session: Session, clock: Callable[[], float] = time.perf_counter) -> None:
        self.session, self.c64, self.clock = session, session.c64, clock
        self.warp = session.speed == math.inf
        self.disk_warp = True
        self.key_is_down = False
        self.draws = False  # whether the beam draws the last frame before each picture
        self._pasted_left = 0
        self._paste_moved_at = 0.0
        self.start_afresh()

    def start_afresh(self) -> None:
        """After a pause or a change of speed, neither catch up nor measure across it."""
        self.pace, self.meter = Pace(self.clock()), Meter(self.clock())

    @property
    def speed(self) -> float:
        """What is wanted at this moment, as a multiple of the original's."""
        hurried = self.warp or (self.disk_warp and self.transferring) or self._pasting
        speed = math.inf if hurried else self._usual_speed
        return 1 if self.key_is_down and speed > FASTEST_WITH_KEY_DOWN else speed

    @property
    def _usual_speed(self) -> float:
        return 1 if self.session.speed == math.inf else self.session.speed

    @property
    def is_audible(self) -> bool:
        """Sound keeps its pitch and its pace only at the original's speed."""
        return self.speed == self._usual_speed == 1 and not self.warp

    @property
    def transferring(self) -> bool:
        c64 = self.c64
        return 0 <= c64.cycles - c64.last_transfer < TRANSFER_GAP_SECONDS * c64.model.hz

    @property
    def _pasting(self) -> bool:
        return bool(self._pasted_left) and 0 <= self.c64.seconds - self._paste_moved_at < PASTE_GAP_SECONDS

    def hurry_paste(self) -> None:
        """Warp through the keys that are queued now, for as long as the guest keeps taking them."""
        self._pasted_left, self._paste_moved_at = self.c64.pending_keys, self.c64.seconds

    def run_frame(self) -> None:
        """Run as far as the next picture."""
        speed, before = self.speed, self.c64.seconds
        try:
            self._run_at(speed)
        finally:  # a breakpoint may cut it short
            now = self.clock()
            self.pace.ran(self.c64.seconds - before, speed, now)
            self.meter.ran(self.c64.seconds - before, now)

    def _run_at(self, speed: float) -> None:
        began = self.clock()
        wanted = math.inf if speed == math.inf else math.ceil(speed) - 1  # the C64's frames before the last
        now, step = began, 1
        while wanted > 0 and now - began < WARP_FRAME_SECONDS and self.speed == speed and self.session.seconds_left:
            frames = int(min(step, wanted))
            self._run(frames)
            wanted -= frames
            took, now = self.clock() - now, self.clock()
            may_grow = speed < math.inf or self.warp  # a long step would overrun the end of a transfer or a paste
            if may_grow and took < WARP_STEP_SECONDS:
                step *= 2
        if self.session.seconds_left:
            with self.c64.screen.watch() if self.draws else nullcontext():
                self._run(1)

    def _run(self, frames: int) -> None:
        """Run to the end of a frame. On NTSC, run to the end of the picture, which comes a few lines later."""
        c64, frame = self.c64, self.c64.model.frame_cycles
        since = (c64.cycles - max(VISIBLE_LINES[c64.model.name].stop * c64.model.line_cycles, frame)) % frame
        c64.run(cycles=int(min(frames * frame - since, self.session.seconds_left * c64.model.hz + 1)))
        if c64.pending_keys < self._pasted_left:
            self.hurry_paste()

    def finish_typing(self) -> None:
        """Let the editor catch up with the keys, and BASIC store the last line. A program is not run on."""
        c64, left, give_up = self.c64, math.inf, math.inf
        while c64.basic.line is None and self.session.seconds_left:
            if c64.pending_keys < left:
                left, give_up = c64.pending_keys, c64.seconds + STORING_SECONDS
            elif c64.seconds > give_up or (c64.basic.at_ready and not left):
                return
            self._run(KEY_FRAMES)
