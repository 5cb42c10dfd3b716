"""Keeps emulated time in step with the wall clock, and measures how fast it really goes."""

import math

LONGEST_CATCH_UP = 0.5  # seconds; after a longer stall, such as the host's sleep, the time is let go
MEASURING_SECONDS = 1.0


class Pace:
    """Each frame's time is reckoned from the last one's, not from when that was shown, so lateness does not add up."""

    def __init__(self, now: float) -> None:
        self.due = now  # when the machine is next to run

    def ran(self, seconds: float, speed: float, now: float) -> None:
        """Note that so many emulated seconds were run, meant to go at this speed."""
        self.due = now if speed == math.inf else self.due + seconds / speed
        if self.due < now - LONGEST_CATCH_UP:
            self.due = now


class Meter:
    def __init__(self, now: float) -> None:
        self.speed: float | None = None  # as a multiple of the original's, once known
        self._since, self._seconds = now, 0.0

    def ran(self, seconds: float, now: float) -> None:
        self._seconds += seconds
        if now - self._since >= MEASURING_SECONDS:
            self.speed = self._seconds / (now - self._since)
            self._since, self._seconds = now, 0.0
