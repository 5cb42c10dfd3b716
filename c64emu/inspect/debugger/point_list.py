"""The list of breakpoints and watchpoints, made from the author's words."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count

from c64emu.errors import InputError
from c64emu.inspect.checkpoints import EXECUTE, WRITE
from c64emu.inspect.debugger.expressions import Expressions
from c64emu.inspect.debugger.guest import Guest
from c64emu.inspect.debugger.places import find_line
from c64emu.inspect.debugger.points import DebugPoint
from c64emu.inspect.debugger.values import written_name

_RANGE = re.compile(r"\.\.|\s+to\s+", re.IGNORECASE)
_FIRST_NAME = re.compile(r"\??@?[a-z_]\w*[$%]?", re.IGNORECASE)


class PointList:
    def __init__(self, expressions: Expressions, guest: Callable[[], Guest], on_change: Callable[[], object]) -> None:
        self._expressions, self._guest, self._on_change = expressions, guest, on_change
        self._points: list[DebugPoint] = []
        self._numbers = count(1)

    def __iter__(self) -> Iterator[DebugPoint]:
        return iter(tuple(self._points))

    def __getitem__(self, number: int) -> DebugPoint:
        for point in self._points:
            if point.number == number:
                return point
        raise InputError(f"there is no breakpoint or watchpoint {number}")

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Around many changes, so that the machine's traps are set only once."""
        on_change, self._on_change = self._on_change, lambda: None
        try:
            yield
        finally:
            self._on_change = on_change
            on_change()

    def make(self, given: str, kinds: int = EXECUTE) -> DebugPoint:
        """Make a point, but do not add it to the list.

        A breakpoint takes a line, a label or an address. A watchpoint takes a variable, an address or `FIRST to LAST`.
        """
        point = DebugPoint(given=given.strip(), kinds=kinds)
        self._find(point)
        return point

    def add(self, given: str, kinds: int = EXECUTE, when: str = "", temporary: bool = False) -> DebugPoint:
        point = self.make(given, kinds)
        self.set_condition(point, when)
        point.number, point.temporary = next(self._numbers), temporary
        self._points.append(point)
        self._on_change()
        return point

    def add_unnumbered(self, given: str = "", line: int | None = None) -> DebugPoint:
        """A breakpoint of the front end's own, which stops without a message."""
        self._points.append(point := self.make(given) if line is None else DebugPoint(given=str(line), line=line))
        self._on_change()
        return point

    def remove(self, point: DebugPoint) -> None:
        with suppress(ValueError):  # a temporary one may have gone already
            self._points.remove(point)
        self._on_change()

    def enable(self, point: DebugPoint, enabled: bool) -> None:
        point.enabled = enabled
        self._on_change()

    def set_condition(self, point: DebugPoint, when: str) -> None:
        """A condition with bad syntax is refused. Other errors, such as a division by zero, may be gone by the hit."""
        try:
            if when.strip():
                self._expressions.holds(self._guest(), when, point.kinds == EXECUTE and point.line is None)
        except InputError as error:
            if not str(error).startswith("?") or str(error).startswith("?SYNTAX"):
                raise
        point.when = when.strip()

    def find_again(self) -> None:
        """Look up every place in a program that has been loaded anew. A point whose place has gone is disabled."""
        for point in self._points:
            was_enabled, point.enabled = point.enabled, False
            with suppress(InputError):
                self._find(point)
                point.enabled = was_enabled
        self._on_change()

    def _find(self, point: DebugPoint) -> None:
        guest, expressions, text = self._guest(), self._expressions, point.given
        name = _FIRST_NAME.match(text)
        if not text:
            wanted = "a line, a label" if point.kinds == EXECUTE else "a variable"
            raise InputError(f"give {wanted} or an address")
        if point.kinds == EXECUTE and (line := find_line(guest._engine, text)) is not None:
            point.line = line
        elif point.kinds != EXECUTE and name and expressions.labels.find(name[0]) is None:
            if point.kinds != WRITE:
                raise InputError("only changes of a variable can be watched, and not reads")
            point.variable = expressions.variable(guest, text)
            point.given = written_name(guest, point.variable)
        elif name and name[0] == text and expressions.labels.find(text) is None:
            raise InputError(f"there is no label {text}")
        else:
            ends = [expressions.whole_number(guest, end, in_code=True) for end in _RANGE.split(text, 1)]
            if ends[0] > ends[-1]:
                raise InputError(f"{text} ends before it begins")
            point.addresses = range(ends[0], ends[-1] + 1)
