"""The standard streams of a headless run: keys from stdin, text to stdout, and progress on stderr."""

import os
import select
import sys
import time
import warnings

from c64emu.errors import C64Warning, InputError
from c64emu.formats.keys import encode_keys
from c64emu.formats.petscii import is_control
from c64emu.frontends.stdout import write_out
from c64emu.machine import C64
from c64emu.machine.screen import EDITOR_LINE

STDIN = 0
LONGEST_LINE = 1 << 20
CURSOR_SECONDS = 0.1
QUIET_SECONDS = 1.0  # of real time, before progress is shown
REDRAW_SECONDS = 0.2
ERASE_LINE = "\r\x1b[K"


class Answers:
    """Types what comes on stdin. It reads a line at a time, and so leaves the rest to whoever reads next."""

    def __init__(self, c64: C64, enabled: bool) -> None:
        self.c64 = c64
        self.open = enabled and sys.stdin is not None
        self.is_terminal = self.open and os.isatty(STDIN)
        self.last = ""  # the latest that was typed
        self.count = 0

    def has_more(self) -> bool:
        """Whether a read would not block. Windows cannot tell, so there stdin is read only for a guest that waits."""
        return self.open and sys.platform != "win32" and bool(select.select([STDIN], [], [], 0)[0])

    def type_line(self) -> None:
        """Wait for input, and queue a line of it, or as much of one as has come."""
        line = bytearray()
        while self.open and not line.endswith(b"\n") and len(line) < LONGEST_LINE:
            if line and sys.platform != "win32" and not self.has_more():
                break
            try:
                byte = os.read(STDIN, 1)
            except OSError:  # not open for reading, as nohup leaves it
                byte = b""
            line += byte
            self.open = bool(byte)
        if self.last.endswith("\r") and line.startswith(b"\n"):  # one line end, which came in two parts
            self.last += "\n"
        elif line:
            self.type(line.decode("utf-8-sig", "replace"))

    def type(self, text: str) -> None:
        try:
            self.c64.queue_keys(text, when_asked=True)
        except InputError as error:
            raise InputError(f"standard input: {error}") from None
        self.last, self.count = text, self.count + 1
        keys, room = encode_keys(text).rstrip(b"\r"), EDITOR_LINE - 1 - self.c64.screen.cursor_column
        if len(keys) > room and not any(map(is_control, keys)):
            self.warn_if_editing(
                f"standard input has a line of {len(keys):,} characters, and the C64's editor has room for {room}; "
                "as on the original, the start of it is lost"
            )

    def warn_if_editing(self, message: str) -> None:
        """GET takes any number of keys. That it is the editor which asks shows only later, by its cursor."""

        def look() -> None:
            if self.c64.screen.cursor_on:
                looking.cancel()
                warnings.warn(message, C64Warning, stacklevel=1)
            elif not self.c64.pending_keys:
                looking.cancel()

        looking = self.c64.every(CURSOR_SECONDS, look)


class Console:
    """Streams the guest's text, but a little late, so that BASIC's own last words can be taken back."""

    def __init__(self, shown: bool) -> None:
        self.shown = shown and sys.stdout is not None
        self.is_terminal = self.shown and sys.stdout.isatty()
        self.held = ""
        self.due = 0  # how much of `held` goes out at the next tick
        self.drop_newline = False  # the next text begins with the echo of a RETURN, which is not wanted
        self.mid_line = False
        self.has_progress = False
        self.progress_at = time.monotonic() + QUIET_SECONDS if sys.stderr and sys.stderr.isatty() else None

    def add(self, text: str) -> None:
        self.held += text.removeprefix("\n") if self.drop_newline else text
        self.drop_newline = False

    def take_back(self, text: str) -> bool:
        """Remove this from the end, if that is where it is. It may have been printed in either character set."""
        found = self.held.upper().endswith(text.upper())
        if found:
            self.held = self.held[: len(self.held) - len(text)]
            self.due = min(self.due, len(self.held))
        return found

    def tick(self) -> None:
        """Write what has been held since the last tick."""
        text, self.held = self.held[: self.due], self.held[self.due :]
        self.due = len(self.held)
        if text and self.shown:
            self.hide_progress()
            self.mid_line = not text.endswith("\n")
            write_out(text)

    def flush(self) -> None:
        self.due = len(self.held)
        self.tick()
        self.hide_progress()

    def finish(self) -> None:
        """Flush, and on a terminal leave the cursor at the start of a line."""
        self.flush()
        if self.is_terminal and self.mid_line:
            self.held = "\n"
            self.flush()

    def wants_progress(self) -> bool:
        waiting = self.progress_at is None or time.monotonic() < self.progress_at
        return not waiting and not (self.is_terminal and self.mid_line)

    def show_progress(self, text: str) -> None:
        print(ERASE_LINE + text, end="", file=sys.stderr, flush=True)
        self.has_progress, self.progress_at = True, time.monotonic() + REDRAW_SECONDS

    def hide_progress(self) -> None:
        if self.has_progress:
            print(ERASE_LINE, end="", file=sys.stderr, flush=True)
            self.has_progress = False
