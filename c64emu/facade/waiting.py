"""Running the machine until something is so."""

import re
from collections.abc import Callable

from c64emu.errors import DEFAULT_TIMEOUT
from c64emu.facade.copying import Copying
from c64emu.facade.idle import Idle, IdleWatch
from c64emu.machine.polling import KEY_WANTED
from c64emu.machine.screen import shows

POLL_SECONDS = 0.05  # how often a condition is tried


class Waiting(Copying):
    def wait_idle(self, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Run until nothing more happens without a key. A wait that cannot be proved takes the whole of `timeout`."""
        if not self._after_typing(lambda deadline: IdleWatch(self).wait(deadline), timeout):
            raise self._timeout(f"the program was still busy after {timeout:g} emulated seconds")
        self._engine.peripherals.losses.warn()

    def wait_ahead(
        self, seconds_left: Callable[[], float], editor_is_enough: Callable[[], bool] = lambda: False
    ) -> Idle | None:
        """`wait_idle` for front ends, which gives None for a timeout, and whose limit may move as keys are taken.

        A wait that cannot be proved is seen through on a copy, so that it uses up none of the time.
        """
        while True:
            deadline = self._engine.after(seconds_left())
            if not self.pending_keys:
                idle = IdleWatch(self, editor_is_enough).wait(deadline, ahead=True)
                if not self.pending_keys:
                    return idle
            elif not (self._finish_typing(deadline) or seconds_left()):
                return None

    def wait_for(self, text: str | re.Pattern[str], timeout: float = DEFAULT_TIMEOUT) -> None:
        """Run until the screen shows the text or a match of the pattern, in either case."""
        screen, searched = self.screen, None

        def has_appeared() -> bool:
            nonlocal searched
            before, searched = searched, (screen.code_bytes, screen.lower_case)
            return searched != before and shows(text, *searched)

        self._poll(has_appeared, timeout, f"{text!r} did not appear in")

    def wait_until(self, condition: Callable[[], object], timeout: float = DEFAULT_TIMEOUT) -> None:
        """Run until `condition()` is true. It is tried 20 times in an emulated second."""
        self._poll(condition, timeout, "the condition was still false after")

    def _poll(self, condition: Callable[[], object], timeout: float, failure: str) -> None:
        engine = self._engine
        deadline, interval = engine.after(timeout), self.model.cycles_in(POLL_SECONDS)
        while not condition():
            if (now := engine.now) >= deadline:
                raise self._timeout(f"{failure} {timeout:g} emulated seconds")
            engine.advance(min(deadline, now + interval))

    def wait_key_wanted(self, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Run until the guest has taken every key and looks for another, even if it goes on animating."""
        if not self._after_typing(lambda deadline: self._engine.advance(deadline, KEY_WANTED) & KEY_WANTED, timeout):
            raise self._timeout(f"the program had not looked for a key after {timeout:g} emulated seconds")

    def _after_typing(self, wait: Callable[[int], object], timeout: float) -> bool:
        """Type what is queued, and then wait. If a key is queued meanwhile, do both again."""
        deadline = self._engine.after(timeout)
        while self._finish_typing(deadline):
            found = wait(deadline)
            if not self.pending_keys:
                return bool(found)
        return False
