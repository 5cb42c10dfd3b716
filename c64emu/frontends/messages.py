"""Messages for the person at a window, a terminal or an editor."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from c64emu.errors import C64Warning


def report(text: str) -> None:
    """Write to stderr, if that is still there: its terminal may have been closed."""
    with suppress(OSError):
        print(f"c64emu: {text}", file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in text)


@contextmanager
def warnings_to(show: Callable[[str], None]) -> Iterator[None]:
    """Give `show` each warning that comes in the block, however often it comes."""
    with warnings.catch_warnings(action="always", category=C64Warning):
        warnings.showwarning = lambda message, *_, **__: show(str(message))
        yield
