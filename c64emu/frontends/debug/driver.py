"""Runs a session under the debugger, in a window or without one, and carries out what other threads ask for."""

import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Protocol

from c64emu.errors import Breakpoint, C64Error, Exited, Halted, InputError
from c64emu.formats.labels import Labels, read_labels
from c64emu.frontends.live.companion import Companion
from c64emu.frontends.session import Session
from c64emu.inspect.debugger.debugger import Debugger
from c64emu.inspect.debugger.points import Stop
from c64emu.machine.loader import start_command

if TYPE_CHECKING:
    from c64emu.frontends.live.player import Player

LABEL_SUFFIXES = (".vs", ".lbl", ".sym", ".labels")
LONGEST_RUN = 3600.0  # emulated seconds without a window, unless --timeout says otherwise
SIGNAL_SECONDS = 0.1  # Windows delivers no Ctrl-C to a thread that waits
Inbox = SimpleQueue[Callable[[], object]]


class Listener(Protocol):
    def stopped(self, stop: Stop) -> None: ...
    def resumed(self) -> None: ...
    def printed(self, text: str) -> None:
        """The program has printed this, and there is no window to show it."""

    def warned(self, text: str) -> None: ...


def labels_for(session: Session, given: Sequence[Path]) -> Labels:
    """From the files that are given or, with none, from those beside the program that have its name."""
    addresses: dict[str, int] = {}
    for path in given:
        addresses |= read_labels(path)
    for suffix in LABEL_SUFFIXES if session.path and not given else ():
        with suppress(InputError):
            addresses |= read_labels(Path(session.path or "").with_suffix(suffix))
    return Labels(addresses)


class Driver(Companion):
    """Only the thread in `run` touches the machine. Others put what they want done into `inbox`."""

    def __init__(self, session: Session, label_files: Sequence[Path], inbox: Inbox, listener: Listener) -> None:
        self.session, self.c64, self._label_files = session, session.c64, label_files
        self._inbox, self._listener = inbox, listener
        labels = labels_for(session, label_files)
        self.debugger = Debugger(self.c64, self.c64.restore)
        self.debugger.expressions.labels = labels
        self.player: Player | None = None
        self.has_ended = False
        self._reported: Stop | None = None
        self._is_quiet = True  # until the first stop, since the machine only echoes RUN
        self._left_at = 0  # the machine's time when the last turn ended
        self._was_paused = self._takes_ctrl_c = False
        self._cleanup = ExitStack()

    def run(self, headless: bool) -> None:
        """Until `quit`, or the window is closed."""
        with self._cleanup:
            self._cleanup.callback(self.debugger.close)
            self._enter()
            if headless or not self._run_in_window():
                self._run_headless()

    def quit(self) -> None:
        self.has_ended = True
        if self.player:
            self.player.quit()

    def restart(self) -> None:
        """Read the program and its labels again."""
        labels = labels_for(self.session, self._label_files)
        self.debugger.go_to_present()
        self._is_quiet = True
        try:
            with self.player.new_start() if self.player else ExitStack():
                self.c64.finish_saving()
                self.session.restart()
        except C64Error:
            self._is_quiet = False  # the old program goes on
            raise
        self.debugger.expressions.labels = labels
        self.c64.queue_keys(self.session.keys, when_asked=True)
        self._enter()

    def _enter(self) -> None:
        program = self.session.program
        self.debugger.enter(is_starting=bool(program and start_command(program, self.session.options.sys)))

    def _serve(self, patience: float = 0) -> None:
        """Carry out what has been asked for, and tell of each stop."""
        self._report_stops()
        with suppress(Empty):
            while not self.has_ended:
                action, patience = self._inbox.get(patience > 0, patience or None), 0
                action()
                self._report_stops()

    def _report_stops(self) -> None:
        while not self.debugger.is_running and self._reported is not self.debugger.stop:
            self._reported, self._is_quiet = self.debugger.stop, False
            if self._reported.reason == "end":
                self.c64.unstored.warn()
            self._listener.stopped(self._reported)
            self.show()

    def _take_ctrl_c(self) -> None:
        """From now on, Ctrl-C pauses the program."""
        if not self._takes_ctrl_c and threading.current_thread() is threading.main_thread():
            self._takes_ctrl_c = True
            before = signal.signal(signal.SIGINT, lambda *_: setattr(self.debugger, "interrupted", True))
            if not self.player:  # a player puts back the handler that it found
                self._cleanup.callback(signal.signal, signal.SIGINT, before)

    # Without a window

    def _run_headless(self) -> None:
        self._take_ctrl_c()
        self.debugger.wants_attention = lambda: not self._inbox.empty()
        self.c64.queue_keys(self.session.keys, when_asked=True)
        self._cleanup.enter_context(self.c64.on_output(self._print))
        while not self.has_ended:
            if self.debugger.is_running:
                self._run_to_stop()
            self._serve(0 if self.debugger.is_running else SIGNAL_SECONDS)

    def _print(self, text: str) -> None:
        if not self._is_quiet:
            self._listener.printed(text)

    def _run_to_stop(self) -> None:
        c64, debugger, options = self.c64, self.debugger, self.session.options
        seconds = LONGEST_RUN if options.timeout is None else options.timeout
        end = c64._engine.after(seconds)  # in whole cycles, or a fraction of one could be left for ever
        try:
            with debugger.driving():
                if not c64.wait_ahead(lambda: max(end - c64.cycles, 0) / c64.model.hz):
                    debugger.stop_now("pause", f"The program is still running after {seconds:g} emulated seconds")
                elif c64.basic.at_ready and c64.basic.ending:
                    debugger.stop_now("end", "BASIC is at READY")
                else:
                    debugger.stop_now("key", "The program waits for a key")
        except C64Error as error:
            self._stop_for(error)

    def _stop_for(self, error: C64Error) -> None:
        if isinstance(error, Exited):
            self.debugger.stop_now("end", str(error), error.status)
        else:
            self.debugger.stop_now("error", str(error))

    # In a window

    def _run_in_window(self) -> bool:
        from c64emu.frontends.window import NoDisplay, run_window

        def attach(player: "Player") -> None:
            self.player, player.companion = player, self

        try:
            run_window(self.session, watch=False, attach=attach)
        except NoDisplay as error:
            self._listener.warned(f"{error}; going on without a window")
            return False
        return True

    def turn(self, step: Callable[[], None]) -> None:
        debugger, player = self.debugger, self.player
        assert player
        self._take_ctrl_c()
        # The person at the window may have paused the machine, resumed it or reset it since the last turn.
        if debugger.is_running and player.paused:
            debugger.stop_now("pause")
        elif not debugger.is_running and self._was_paused and not (player.paused and self.c64.cycles == self._left_at):
            if self.c64.cycles != self._left_at:  # by a command of the window's, such as a reset
                debugger.go_to_present()
            self._listener.resumed()
            debugger.resume()
        self._serve()
        player.paused = not debugger.is_running
        if debugger.is_running:
            player.paused_picture = None
        with debugger.driving():
            step()
        self._report_stops()
        self._was_paused = player.paused = not debugger.is_running
        self._left_at = self.c64.cycles

    def wait(self, seconds: float) -> None:
        assert self.player
        self._serve(seconds)
        self._was_paused = self.player.paused = not self.debugger.is_running
        self._left_at = self.c64.cycles

    def handles(self, error: C64Error) -> bool:
        if isinstance(error, Breakpoint | Halted):
            self.debugger.notice(error)
        elif isinstance(error, Exited):
            self._stop_for(error)
        return isinstance(error, Breakpoint | Halted | Exited)

    def show(self) -> None:
        """Have the window show the screen and the place of the moment that the debugger is at."""
        if self.player and not self.debugger.is_running:
            place = next(iter(self.debugger.calls()), None)
            where = f"{Path(place.title).name}: {place.statement}" if place else "At READY"
            self.player.caption = where + " (in the past)" * bool(self.debugger.cycles_ago)
            self.player.paused_picture = self.debugger.guest.screen.pixel_bytes()
