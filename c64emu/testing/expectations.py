"""`expect(c64)`: assertions that run the machine until they hold, so that no test needs a delay."""

import math
import re
import textwrap
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from c64emu.errors import DEFAULT_TIMEOUT, Timeout
from c64emu.testing.reports import WIDTH, difference, framed

if TYPE_CHECKING:
    from c64emu.machine import C64

__tracebackhide__ = True  # pytest shows the failure in the test, not in here

PRECISION = 1e-8  # BASIC's numbers have nine digits
TAIL_LINES = 20


def expect(c64: "C64", timeout: float = DEFAULT_TIMEOUT) -> "Expectation":
    """Each expectation gives the machine up to `timeout` emulated seconds to meet it. With 0, it is checked at once."""
    return Expectation(c64, timeout)


def settle(c64: "C64", timeout: float) -> None:
    """Let the program finish reacting to the keys that it has been given."""
    with suppress(Timeout):
        c64.wait_key_wanted(timeout)


def tidy(text: str) -> str:
    """Without the indentation of a triple-quoted string, blank lines around it, and spaces at the ends of lines."""
    return "\n".join(line.rstrip() for line in textwrap.dedent(text).strip("\n").upper().split("\n")).strip("\n")


def matches(found: Any, wanted: Any) -> bool:
    """Numbers agree to BASIC's precision, strings in either case, and arrays element by element."""
    if isinstance(found, str) or isinstance(wanted, str):
        return isinstance(found, str) and isinstance(wanted, str) and found.upper() == wanted.upper()
    if hasattr(found, "__len__"):
        return hasattr(wanted, "__len__") and len(found) == len(wanted) and all(map(matches, found, wanted))
    return not hasattr(wanted, "__len__") and math.isclose(found, wanted, rel_tol=PRECISION)


class Expectation:
    """Text is compared in either case. A failure is an AssertionError that shows the screen."""

    def __init__(self, c64: "C64", timeout: float) -> None:
        self._c64 = c64
        self._timeout = timeout

    def to_show(self, text: str | re.Pattern[str], row: int | None = None, column: int | None = None) -> None:
        """The text appears on the screen: anywhere, or in a row, or starting at a column of it. They count from 0."""
        screen = self._c64.screen
        source, flags = (re.escape(text), 0) if isinstance(text, str) else (text.pattern, text.flags)
        pattern = re.compile(source, flags | re.IGNORECASE)

        def shows() -> bool:
            if row is None and column is None:
                return text in screen
            lines = screen.text.split("\n")
            lines = lines if row is None else [lines[row]]
            lines = [line.ljust(WIDTH) for line in lines] if isinstance(text, str) else lines
            return any(pattern.search(line) if column is None else pattern.match(line, column) for line in lines)

        if not self._comes_true(shows):
            where = ("" if row is None else f" in row {row}") + ("" if column is None else f" at column {column}")
            nearest = self._nearest(text) if isinstance(text, str) else ""
            raise self._failure(f"expected the screen to show {text!r}{where}{nearest}")

    def not_to_show(self, text: str | re.Pattern[str]) -> None:
        """The text is not on the screen once the program has reacted to its keys, or it goes later."""
        if not self._comes_true(lambda: text not in self._c64.screen, settled=True):
            raise self._failure(f"expected the screen not to show {text!r}")

    def to_have_screen(self, text: str) -> None:
        """The screen holds this text and no other. Margins that all rows share do not count."""
        wanted, screen = tidy(text), self._c64.screen
        if not self._comes_true(lambda: tidy(screen.text) == wanted):
            raise self._failure(f"the screen is not as expected {difference(wanted, tidy(screen.text))}")

    def to_have_printed(self, text: str) -> None:
        """The text is in `output`, even if it has scrolled away."""
        c64, found = self._c64, text.upper() in self._c64.output.upper()
        recent = c64.output[-len(text) :]

        def search(new: str) -> None:
            nonlocal found, recent
            recent = recent[-len(text) :] + new
            found = found or text.upper() in recent.upper()

        with c64.on_output(search):
            if not self._comes_true(lambda: found):
                tail = textwrap.indent("\n".join(c64.output.splitlines()[-TAIL_LINES:]), "    ")
                raise self._failure(f"expected {text!r} to be printed. The output ends:\n{tail}")

    def to_have_variable(self, name: str, value: Any) -> None:
        """A BASIC variable or array comes to have this value."""
        basic = self._c64.basic
        if not self._comes_true(lambda: (found := basic.get(name)) is not None and matches(found, value)):
            fault = f"it is {basic[name]!r}" if name in basic else f"BASIC has only: {', '.join(basic) or 'nothing'}"
            raise self._failure(f"expected {name} to be {value!r}, but {fault}")

    def to_end(self, error: str | None = None) -> None:
        """The program comes back to READY, without an error or with the one that is named, such as "syntax"."""
        name = error.upper().strip("? ").removesuffix("ERROR").rstrip() if error else None
        c64, wanted = self._c64, f"with ?{name} ERROR" if error else "without an error"
        if not self._comes_true(lambda: c64.basic.at_ready and not c64.pending_keys):
            raise self._failure(f"expected the program to end {wanted}, but it is still running")
        if (c64.basic.ending and c64.basic.ending.error) != name:
            raise self._failure(f"expected the program to end {wanted}")

    def _comes_true(self, condition: Callable[[], object], settled: bool = False) -> bool:
        began = self._c64.seconds
        if settled:
            settle(self._c64, self._timeout)
        with suppress(Timeout):
            self._c64.wait_until(condition, self._timeout - (self._c64.seconds - began))
        return bool(condition())

    def _nearest(self, text: str) -> str:
        from difflib import get_close_matches

        lines = [line.strip() for line in self._c64.screen.text.upper().split("\n")]
        close = [line for line in get_close_matches(text.upper(), lines, 1) if text.upper() not in line]
        return f"; the nearest is {close[0]!r}" if close else ""

    def _failure(self, message: str) -> AssertionError:
        return AssertionError(f"{message}\n{describe(self._c64)}")


def describe(c64: "C64") -> str:
    """What BASIC is doing, and the screen."""
    basic = c64.basic
    ending, line = basic.ending, basic.line
    if ending and ending.line is not None:
        state = f"BASIC stopped with {ending.message}: {basic.lines.get(ending.line, '')}"
    elif line is not None:
        state = f"BASIC is in line {line}: {basic.lines.get(line, '')}"
    else:
        state = f"BASIC stopped with {ending.message}" if ending and ending.message else "No BASIC program is running"
    return f"{state}\n{framed(c64.screen.text)}"
