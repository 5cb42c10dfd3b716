"""Ctrl-C and `kill`, put off until the machine is between two steps, so that no disk operation is cut in half."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
SIGNAL_STATUS = 128  # a shell adds the signal's number to this
SIGPIPE = 13  # Windows has no name for it


@contextmanager
def shell_statuses() -> Iterator[None]:
    """End quietly on Ctrl-C or a closed pipe, with the status that a shell expects."""
    try:
        yield
    except KeyboardInterrupt:
        raise SystemExit(SIGNAL_STATUS + signal.SIGINT) from None
    except BrokenPipeError:
        raise SystemExit(SIGNAL_STATUS + SIGPIPE) from None


class Interrupts(ExitStack):
    """Inside a `with` block, a signal becomes SystemExit at the next `check`. A second one does not wait."""

    def __init__(self) -> None:
        super().__init__()
        self.received = 0
        self.at_once = False
        self.callback(self.check)  # for one that comes at the very end
        if threading.current_thread() is threading.main_thread():
            for number in SIGNALS:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    self.callback(signal.signal, number, signal.signal(number, self._receive))

    def _receive(self, number: int, _frame: object) -> None:
        urgent, self.received = self.at_once or self.received, number
        if urgent:
            self.check()

    def check(self) -> None:
        if self.received:
            raise SystemExit(SIGNAL_STATUS + self.received)

    @contextmanager
    def allowed(self) -> Iterator[None]:
        """For a read or a write that may block."""
        self.at_once = True
        try:
            self.check()
            yield
        finally:
            self.at_once = False
