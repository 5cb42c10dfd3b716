"""The hooks by which a debugger, or VICE's monitor, shares the window's loop."""

import time
from collections.abc import Callable

from c64emu.errors import C64Error


class Companion:
    """The player calls it in each turn of its loop, paused or not. This base class only runs the machine."""

    def turn(self, step: Callable[[], None]) -> None:
        """`step` runs a frame if one is due and the player is not paused."""
        step()

    def wait(self, seconds: float) -> None:
        """Sleep between two turns, or until there is something to do."""
        time.sleep(seconds)

    def handles(self, error: C64Error) -> bool:
        """Whether it has dealt with what the machine raised, such as a Breakpoint. If not, the player shows it."""
        return False
