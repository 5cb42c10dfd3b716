"""Reads commands from standard input, in a thread of its own, since the window needs the main one."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Semaphore, Thread

from c64emu.frontends.debug.commands import Commands
from c64emu.frontends.debug.driver import Driver, Inbox
from c64emu.frontends.messages import printable, report
from c64emu.frontends.session import Session
from c64emu.frontends.stdout import write_out
from c64emu.inspect.debugger.points import Stop

PROMPT = "(c64) "
LONGEST_COMMAND = 4096


class Prompt:
    """A command is read only once the one before has come to its stop. Those from a pipe or a file are echoed."""

    def __init__(self, session: Session, label_files: Sequence[Path]) -> None:
        self._inbox: Inbox = SimpleQueue()
        self._driver = Driver(session, label_files, self._inbox, self)
        self._commands = Commands(self._driver, self._say)
        self._is_terminal = bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
        self._turn = Semaphore(0)
        self._is_asking = self._in_mid_line = False

    def run(self, headless: bool) -> None:
        with ExitStack() as cleanup:
            if self._is_terminal:
                self._edit_lines(cleanup)
            Thread(target=self._read, daemon=True).start()
            self._driver.run(headless)
        if self._is_asking and self._is_terminal:
            write_out("\n")

    def _edit_lines(self, cleanup: ExitStack) -> None:
        """If the window is closed while readline waits, the terminal must get its echo back."""
        if sys.platform != "win32":
            import termios

            cleanup.callback(termios.tcsetattr, sys.stdin, termios.TCSANOW, termios.tcgetattr(sys.stdin))
            with suppress(ImportError):
                import readline  # noqa: F401

    def _read(self) -> None:
        line: str | None = ""
        with suppress(OSError), ExitStack() as ending:
            ending.callback(self._inbox.put, self._driver.quit)
            # Python cannot close sys.stdin at exit while a thread waits in it, so this is a stream of its own.
            stream = os.fdopen(0, encoding="utf-8-sig", errors="replace", closefd=False)
            while self._turn.acquire():
                if self._is_terminal:
                    with suppress(EOFError, UnicodeError):
                        line = None
                        line = input(PROMPT)
                elif line := stream.readline(LONGEST_COMMAND) or None:
                    while len(line) >= LONGEST_COMMAND and not line.endswith("\n") and (rest := stream.readline(1024)):
                        line = line[:LONGEST_COMMAND] + rest[-1]
                if line is None:
                    return
                self._inbox.put(partial(self._obey, line.strip()))

    def _obey(self, line: str) -> None:
        debugger, before = self._driver.debugger, self._driver.debugger.stop
        self._is_asking = False
        if not self._is_terminal:
            self._say(PROMPT + printable(line))
        if debugger.is_running:  # it was told to go on in the window
            debugger.stop_now("pause")
        if len(line) >= LONGEST_COMMAND:
            self._say(f"*** a command has under {LONGEST_COMMAND:,} characters")
        else:
            self._commands.obey(line)
        if not (debugger.is_running or self._driver.has_ended) and debugger.stop is before:
            self._ask()

    def _ask(self) -> None:
        self._is_asking = True
        self._turn.release()

    def _say(self, text: str) -> None:
        lines = "\n".join(map(printable, text.split("\n")))
        write_out("\n" * self._in_mid_line + lines + "\n")
        self._in_mid_line = False

    # What the driver tells

    def stopped(self, stop: Stop) -> None:
        is_at_prompt = self._is_asking and self._is_terminal
        self._in_mid_line |= is_at_prompt
        self._commands.report(stop)
        if stop.reason == "key":
            self._say(r"Give it some with `type`, as in: type yes\n")
        if is_at_prompt:
            write_out(PROMPT)
        elif not self._is_asking:
            self._ask()

    def resumed(self) -> None:
        pass

    def printed(self, text: str) -> None:
        write_out(text)
        self._in_mid_line = not text.endswith("\n")

    def warned(self, text: str) -> None:
        report(text)
