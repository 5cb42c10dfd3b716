"""Runs the emulator, in a window or headless, and gives its monitor a share of the time."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from c64emu.errors import C64Error, Halted
from c64emu.frontends.interrupts import Interrupts
from c64emu.frontends.live.companion import Companion
from c64emu.frontends.live.runner import Runner
from c64emu.frontends.vice.commands import Monitor
from c64emu.frontends.vice.emulator import Emulator
from c64emu.frontends.vice.playback import Playback
from c64emu.frontends.vice.server import Server

if TYPE_CHECKING:
    from c64emu.frontends.live.player import Player

TURN_SECONDS = 0.02  # the longest that a client keeps the window, or Ctrl-C, waiting


class Driver(Companion):
    """By itself it runs headless. `attach` makes it the companion of a window."""

    def __init__(self, emulator: Emulator, server: Server | None) -> None:
        self.emulator, self.server = emulator, server
        self.monitor = Monitor(emulator, server) if server else None
        if self.monitor:
            emulator.observer = self.monitor
        path = emulator.settings.commands
        self.playback = Playback(emulator, path) if path else None
        self.runner = Runner(emulator.session)
        self.player: Player | None = None

    def switch_on(self) -> None:
        """Without `-initbreak`, the file of commands is obeyed before the program has begun."""
        emulator = self.emulator
        with self._handling():
            emulator.switch_on()
            if self.playback and emulator.settings.first_break is None:
                emulator.stop()
                self.playback.play()
                emulator.resume()

    def handles(self, error: C64Error) -> bool:
        return self.emulator.handle(error)

    @contextmanager
    def _handling(self) -> Iterator[None]:
        try:
            yield
        except C64Error as error:
            if not self.handles(error):
                raise

    def turn(self, step: Callable[[], None]) -> None:
        """A client may stop and resume the machine many times in a turn, as VS64 does at each BASIC statement."""
        emulator, until = self.emulator, time.monotonic() + TURN_SECONDS
        with self._handling(), self._in_step_with_window():
            while emulator.status is None:
                if self.playback:
                    self.playback.play()
                self._serve(until)
                if emulator.is_running:
                    self._run(step)
                if time.monotonic() >= until or not (emulator.is_stopped and self.server):
                    break
        if self.server:
            self.server.flush()

    def _run(self, step: Callable[[], None]) -> None:
        runner = self.runner
        if self.emulator.is_stepping:
            runner.pace.due = min(runner.pace.due, runner.clock())
        runner.warp = self.emulator.warp
        self._show_state()
        with self._handling():
            step()

    def _serve(self, until: float) -> None:
        """Answer what has come and, while the machine is stopped, what comes by then. A step is taken first."""
        emulator, server = self.emulator, self.server
        while server and self.monitor and emulator.status is None:
            was_attended = server.is_attended
            found = server.next_request(max(until - time.monotonic(), 0) if emulator.is_stopped else 0)
            if found:
                self.monitor.answer(*found)
            elif was_attended and not server.is_attended:
                emulator.resume()
            if emulator.is_stepping or time.monotonic() >= until or not (found or emulator.is_stopped):
                return

    def wait(self, seconds: float) -> None:
        if self.server:
            self.server.wait(0 if self.emulator.is_stopped else seconds)
        else:
            time.sleep(seconds)

    # In a window

    def attach(self, player: "Player") -> None:
        self.player, self.runner, player.companion = player, player.runner, self
        self.emulator.around_restart = player.new_start
        self._show_state()

    @contextmanager
    def _in_step_with_window(self) -> Iterator[None]:
        """The person at the window may have paused, resumed or reset the machine, or switched the warp."""
        if player := self.player:
            emulator = self.emulator
            emulator.warp, emulator.halt = player.runner.warp, player.halt
            if player.paused:
                emulator.stop()
            else:
                emulator.resume()
        try:
            yield
        finally:
            self._show_state()

    def _show_state(self) -> None:
        if player := self.player:
            emulator = self.emulator
            player.paused, player.halt, player.runner.warp = emulator.is_stopped, emulator.halt, emulator.warp
            player.caption = f"Stopped at ${emulator.c64.cpu.pc:04X}. {player.shortcuts.spell('p')} resumes."
            player.ended |= emulator.status is not None

    # Headless

    def run_headless(self) -> None:
        """Where nobody watches and the run has an end, there is no point in waiting for the wall clock."""
        emulator, runner, settings = self.emulator, self.runner, self.emulator.settings
        emulator.warp |= not self.server and bool(settings.limit or settings.options.debug_exit)
        runner.start_afresh()
        with Interrupts() as interrupts:
            while emulator.status is None:
                interrupts.check()
                self.turn(self._run_frame)
                if not self.server and emulator.status is None:
                    self._require_way_on()
                wait = runner.pace.due - runner.clock() if emulator.is_running else TURN_SECONDS
                self.wait(min(max(wait, 0), TURN_SECONDS))

    def _run_frame(self) -> None:
        if self.runner.clock() >= self.runner.pace.due:
            self.runner.run_frame()

    def _require_way_on(self) -> None:
        """Where VICE would wait for ever, for a person."""
        emulator = self.emulator
        if emulator.is_stopped and self.playback and self.playback.has_more:
            return
        if emulator.halt:
            raise emulator.halt
        if emulator.is_stopped:
            raise Halted(
                f"the machine has stopped for the monitor at ${emulator.c64.cpu.pc:04X}, and nothing can resume it; "
                "give -binarymonitor, or end the commands of -moncommands with x"
            )
