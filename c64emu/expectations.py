"""`expect(c64)`: assertions that run the machine until they hold, so that no test needs a delay."""

import math
import re
import textwrap
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from c64emu.errors import DEFAULT_TIMEOUT, InputError, Timeout
from c64emu.inspect.reports import HEIGHT, WIDTH, difference, framed

if TYPE_CHECKING:
    from c64emu.facade import C64
    from c64emu.inspect.ending import Ending

__tracebackhide__ = True  # pytest shows the failure in the test, not in here

PRECISION = 1e-8  # BASIC's numbers have nine digits
TAIL_LINES = 20
PRINTING_SECONDS = 0.005  # BASIC prints several characters in this time
DYING_SECONDS = 0.2  # enough for a BRK to clear the screen and come to READY
START_ADVICE = "type RUN or SYS first, with a RETURN"


class Failures:
    """How one machine's program has died, if it has. A BRK leaves no trace, so it has to be seen as it happens."""

    def __init__(self, c64: "C64") -> None:
        self.crash: Ending | None = None
        self.expected: Ending | None = None  # the error that `to_end` was last told to expect
        c64.basic.on_ready(self._note)

    def _note(self, ending: "Ending") -> None:
        if ending.text and not (self.crash and ending.error and ending.line is None):  # not just stray keys
            self.crash = ending if ending.is_failure and not ending.error else None


_failures: "WeakKeyDictionary[C64, Failures]" = WeakKeyDictionary()


def watch_for_failures(c64: "C64") -> Failures:
    if c64 not in _failures:
        _failures[c64] = Failures(c64)
    return _failures[c64]


def fatal_error(c64: "C64") -> "Ending | None":
    """The BASIC error or the BRK that the program has died of, unless it was expected or keys are still to come."""
    failures = watch_for_failures(c64)
    if c64.pending_keys or not c64.basic.at_ready:
        return None
    ending = failures.crash or c64.basic.error
    return None if ending == failures.expected else ending


def check_started(c64: "C64", failure: str) -> None:
    """A BASIC program that was only loaded shows nothing, which proves nothing. Other files may be pictures."""
    from c64emu.inspect.unrun import Unrun

    if not c64.pending_keys and c64.basic.unrun is Unrun.LOADED_BY_HOST and c64.basic.lines:
        raise AssertionError(f"{failure}, but the program has not been run; {START_ADVICE}\n{describe(c64)}")


def expect(c64: "C64", timeout: float = DEFAULT_TIMEOUT) -> "Expectation":
    """Each expectation gives the machine up to `timeout` emulated seconds to meet it. With 0, it is checked at once."""
    return Expectation(c64, timeout)


def settle(c64: "C64", timeout: float) -> None:
    """Let the program finish reacting to the keys that it has been given."""
    failures = watch_for_failures(c64)
    with suppress(Timeout):
        c64.wait_key_wanted(timeout)
        if failures.crash or c64.basic.error:  # the editor looks for a key a moment before it shows its cursor
            c64.wait_until(lambda: c64.basic.at_ready, min(timeout, PRINTING_SECONDS))


def tidy(text: str) -> str:
    """Without the indentation of a triple-quoted string, blank lines around it, and spaces at the ends of lines."""
    return "\n".join(line.rstrip() for line in textwrap.dedent(text).strip("\n").upper().split("\n")).strip("\n")


def one_line(text: str) -> str:
    return " ".join(text.split())


def check_text(text: str | re.Pattern[str]) -> None:
    """Refuse text that no screen can show, since its absence would prove nothing."""
    from c64emu.formats.petscii import LOWER_CASE_SET, UPPER_CASE_SET

    if not isinstance(text, str | re.Pattern):
        raise TypeError(f"the text must be a string or a compiled pattern, not {text!r}")
    if text == "":
        raise InputError("the text is empty, so every screen shows it")
    shown = f"{UPPER_CASE_SET}{LOWER_CASE_SET}\n".lower()
    for char in text if isinstance(text, str) else "":
        if char.lower() not in shown:
            advice = "; leave out escapes, which do not show" * (char == "{")
            raise InputError(f"no screen can show {text!r}, as the C64 has no character {char!r}{advice}")


def check_line(text: str) -> None:
    """As `check_text`, for a whole row, which may be blank."""
    if line := one_line(text):
        check_text(line)
    if len(line) > WIDTH:
        raise InputError(f"no row can show {text!r}, as it has only {WIDTH} columns")


def elements(value: Any) -> tuple[tuple[int, ...], list[Any]]:
    """Its shape, and its values in the order that BASIC keeps an array's."""
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return (), [value]
    import numpy as np

    array = np.array(value, object)
    return array.shape, list(array.ravel(order="F"))


def matches(found: float | str, wanted: Any) -> bool:
    """Numbers agree to BASIC's precision, and strings in either case."""
    if isinstance(found, str):
        return isinstance(wanted, str) and found.upper() == wanted.upper()
    return not hasattr(wanted, "__len__") and math.isclose(found, wanted, rel_tol=PRECISION)


class Expectation:
    """Text is compared in either case. A failure is an AssertionError that shows the screen.

    Once the program has died, an expectation that does not hold fails at once, and one of absence fails in any case.
    So does one of absence before the program has been started.
    """

    def __init__(self, c64: "C64", timeout: float) -> None:
        self._failures = watch_for_failures(c64)
        self._c64 = c64
        self._timeout = timeout

    def to_show(self, text: str | re.Pattern[str], row: int | None = None, column: int | None = None) -> None:
        """The text appears on the screen: anywhere, or in a row, or starting at a column of it. They count from 0."""
        check_text(text)
        if row not in (None, *range(HEIGHT)) or column not in (None, *range(WIDTH)):
            raise InputError(f"rows run from 0 to {HEIGHT - 1}, and columns from 0 to {WIDTH - 1}")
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

        if not self._comes_to_show(shows if isinstance(text, str) else self._lasting(shows)):
            where = ("" if row is None else f" in row {row}") + ("" if column is None else f" at column {column}")
            nearest = self._nearest(text) if isinstance(text, str) else ""
            raise self._failure(f"expected the screen to show {text!r}{where}{nearest}")

    def not_to_show(self, text: str | re.Pattern[str]) -> None:
        """The text is not on the screen once the program has reacted to its keys, or it goes later."""
        check_text(text)
        self._expect_absence(lambda: text in self._c64.screen, repr(text))

    def to_show_line(self, text: str) -> None:
        """A row of the screen holds this text and no more. Margins, and the number of spaces in a gap, do not count."""
        check_line(text)
        if not self._comes_to_show(self._lasting(lambda: self._has_line(text))):
            raise self._failure(f"expected the screen to show the line {text!r}{self._nearest(text, whole=True)}")

    def not_to_show_line(self, text: str) -> None:
        """As `not_to_show`, for a whole row."""
        check_line(text)
        self._expect_absence(lambda: self._has_line(text), f"the line {text!r}")

    def to_have_screen(self, text: str) -> None:
        """The screen holds this text and no other. Margins that all rows share do not count."""
        wanted, screen = tidy(text), self._c64.screen
        if not self._comes_to_show(lambda: tidy(screen.text) == wanted):
            raise self._failure(f"the screen is not as expected {difference(wanted, tidy(screen.text))}")

    def to_have_printed(self, text: str) -> None:
        """The text is in `output`, even if it has scrolled away."""
        if not text:
            raise InputError("the text is empty, so every output holds it")
        c64, recent = self._c64, self._c64.output
        found = text.upper() in recent.upper()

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
        basic, (shape, wanted) = self._c64.basic, elements(value)
        order = deque(range(len(wanted)))  # begins with the element that last differed, as it probably still does

        def has_value() -> bool:
            if name not in basic or (entry := basic.find(name)).shape != shape:
                return False
            for _ in wanted:
                if not matches(basic.variables.value(entry.element(order[0])), wanted[order[0]]):
                    return False
                order.rotate(-1)
            return True

        if not self._comes_true(has_value):
            fault = f"it is {basic[name]!r}" if name in basic else f"BASIC has only: {', '.join(basic) or 'nothing'}"
            raise self._failure(f"expected {name} to be {value!r}, but {fault}")

    def to_end(self, error: str | None = None) -> None:
        """The program comes back to READY, without an error or with the one that is named, such as "syntax"."""
        name = error.upper().strip("? ").removesuffix("ERROR").rstrip() if error else None
        c64, wanted = self._c64, f"with ?{name} ERROR" if error else "without an error"
        if not self._comes_true(lambda: c64.basic.at_ready and not c64.pending_keys):
            raise self._failure(f"expected the program to end {wanted}, but it is still running")
        last = c64.basic.ending
        ending = last if last and last.error == name and name else fatal_error(c64) or last
        if (ending.error or ending.message if ending and ending.is_failure else None) != name:
            raise self._failure(f"expected the program to end {wanted}")
        if not name and (unrun := c64.basic.unrun):
            raise self._failure(f"expected the program to end, but {unrun.value}; {START_ADVICE}")
        if name:
            self._failures.expected = c64.basic.error

    def _comes_true(self, condition: Callable[[], object], timeout: float | None = None) -> bool:
        c64, holds = self._c64, False

        def is_decided() -> bool:
            nonlocal holds
            holds = bool(condition())
            return holds or fatal_error(c64) is not None

        with suppress(Timeout):
            c64.wait_until(is_decided, self._timeout if timeout is None else timeout)
        return holds

    def _comes_to_show(self, shows: Callable[[], bool], timeout: float | None = None) -> bool:
        """As `_comes_true`, for a condition that need only be tried when the screen's text has changed."""
        screen, tried = self._c64.screen, None

        def shows_now() -> bool:
            nonlocal tried
            if tried == (screen.code_bytes, screen.lower_case):
                return False
            holds = shows()  # which may run the machine
            tried = screen.code_bytes, screen.lower_case
            return holds

        return self._comes_true(shows_now, timeout)

    def _expect_absence(self, shows: Callable[[], bool], what: str) -> None:
        c64, deadline = self._c64, self._c64.seconds + self._timeout
        settle(c64, self._timeout)
        if not (is_absent := not shows()):
            is_absent = self._comes_to_show(lambda: not shows(), deadline - c64.seconds)
            settle(c64, min(self._timeout, DYING_SECONDS))
        if fatal_error(c64):
            raise self._failure(f"expected the screen not to show {what}, but the program has died")
        check_started(c64, f"expected the screen not to show {what}")
        if c64.pending_keys and self._timeout > 0:
            raise self._failure(f"expected the screen not to show {what}, but the program has not taken all its keys")
        if not is_absent:
            raise self._failure(f"expected the screen not to show {what}")

    def _has_line(self, text: str) -> bool:
        return one_line(text.upper()) in map(one_line, self._c64.screen.text.upper().split("\n"))

    def _lasting(self, shows: Callable[[], bool]) -> Callable[[], bool]:
        """SUM 55 is a whole line for a moment while SUM 550 is printed, so a match has to outlast that moment."""

        def still_shows() -> bool:
            if not shows():
                return False
            self._c64.run(seconds=max(min(PRINTING_SECONDS, self._timeout), 0))
            return shows()

        return still_shows

    def _nearest(self, text: str, whole: bool = False) -> str:
        from difflib import get_close_matches

        lines = [line.strip() for line in self._c64.screen.text.upper().split("\n")]
        close = [line for line in get_close_matches(text.upper(), lines, 1) if whole or text.upper() not in line]
        return f"; the nearest is {close[0]!r}" if close else ""

    def _failure(self, message: str) -> AssertionError:
        return AssertionError(f"{message}\n{describe(self._c64)}")


def describe(c64: "C64") -> str:
    """What BASIC is doing, and the screen."""
    basic = c64.basic
    ending, line = fatal_error(c64) or basic.ending, basic.line
    if ending and ending.is_failure and not ending.error:
        state = ending.message[0].upper() + ending.message[1:]
    elif ending and ending.line is not None:
        state = f"BASIC stopped with {ending.message}: {basic.written(ending.line)}"
    elif line is not None:
        state = f"BASIC is in line {line}: {basic.written(line)}"
    else:
        state = f"BASIC stopped with {ending.message}" if ending and ending.message else "No BASIC program is running"
    return f"{state}\n{framed(c64.screen.text)}"
