"""`c64.basic`: the interpreter seen from outside."""

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any

from c64emu.core.signals import CURRENT_LINE, KEY_COUNT
from c64emu.core.statements import DIRECT_MODE
from c64emu.errors import DEFAULT_TIMEOUT, InputError
from c64emu.formats.draft import SourceLine
from c64emu.inspect.ending import Ending, follows_empty_line, read_ending, read_error
from c64emu.inspect.flow import Flow
from c64emu.inspect.text import ProgramText, Statement, as_written, line_of_label, loaded_map, short_names
from c64emu.machine.cells import MESSAGE_MODE
from c64emu.machine.engine import Engine
from c64emu.machine.screen import Screen

if TYPE_CHECKING:
    from c64emu.formats.sourcemap import SourceMap
    from c64emu.inspect.profile import Profile
    from c64emu.inspect.stack import For, Gosub
    from c64emu.inspect.trace import Trace
    from c64emu.inspect.unrun import Unrun
    from c64emu.inspect.variables import Entry, Variables

TRACE_LIMIT = 100_000


class Basic(Mapping[str, Any]):
    """The variables by name, as in `basic["a$"]`, with the program's lines and flow.

    An array is a NumPy array, and a copy. Its name is "m%()", or just "m%" if no variable has that name.
    """

    def __init__(self, engine: Engine, screen: Screen) -> None:
        self._engine = engine
        self._screen = screen
        self.flow = Flow(engine)

    # Variables

    @cached_property
    def variables(self) -> "Variables":
        from c64emu.inspect.variables import Variables

        return Variables(self._engine, self._screen)

    def __getitem__(self, name: str) -> Any:
        return self.variables.read(self.find(name))

    def __setitem__(self, name: str, value: Any) -> None:
        """Do this while BASIC waits or stands between statements."""
        self.variables.write(self._short(name), value)

    def __contains__(self, name: object) -> bool:
        try:
            return isinstance(name, str) and bool(self.find(name))
        except KeyError:
            return False

    def find(self, name: str) -> "Entry":
        """Where a variable is in memory. Raises KeyError if there is none of that name."""
        return self.variables.find(self._short(name))

    def _short(self, name: str) -> str:
        """What BASIC calls a variable that has a long name in the source, such as "@score" or "@map%()"."""
        if not name.startswith("@"):
            return name
        names = short_names(self._engine)
        long, bracket, _ = name.lower().partition("(")
        if long not in names:
            raise KeyError(f"the source has no name {long}; it has {', '.join(names) or 'no long ones'}")
        return names[long] + "()" * bool(bracket)

    def __iter__(self) -> Iterator[str]:
        return iter(self.variables.entries())

    def __len__(self) -> int:
        return len(self.variables.entries())

    def __repr__(self) -> str:
        where = "at READY" if self.line is None else f"in line {self.line}"
        return f"<BASIC {where}, with {', '.join(self) or 'no variables'}>"

    def petscii(self, name: str) -> bytes:
        """The exact bytes of a string variable."""
        entry = self.find(name)
        if entry.suffix != "$" or entry.shape:
            raise InputError(f"{name} is not a string variable")
        return self.variables.string_bytes(entry.address)

    # Where it is

    @property
    def lines(self) -> dict[int, str]:
        """The program in memory, by line number."""
        return dict(ProgramText.of(self._engine).listed)

    def source(self, line: int) -> SourceLine | None:
        """The `file`, `line` and `text` that a line was loaded from. None if it is from no listing, or has changed."""
        source_map = self._map_of(line)
        return source_map.source(line) if source_map else None

    def written(self, line: int) -> str:
        """A line's text for a message: with its file and its place there, if its number would not lead to it."""
        source_map = self._map_of(line)
        return (source_map and as_written(source_map, line)) or self.lines.get(line, "")

    def _map_of(self, line: int) -> "SourceMap | None":
        return loaded_map(self._engine, line, ProgramText.of(self._engine).tokenized.get(line))

    @property
    def line(self) -> int | None:
        """The line that is running, or None if no program is."""
        line = self._engine.word(CURRENT_LINE)
        return None if line >= DIRECT_MODE or self.ending or follows_empty_line(self._engine) else line

    @property
    def stack(self) -> "list[Gosub | For]":
        """The open GOSUBs and FOR loops, the outermost first."""
        from c64emu.inspect.stack import read_stack

        return read_stack(self._engine)

    @property
    def ending(self) -> Ending | None:
        """How the last program or command ended, with any error. None once another has been entered."""
        has_ended = self._engine.memory[MESSAGE_MODE] & 0x80  # a program may print READY too
        return read_ending(self._engine) if has_ended else None

    @property
    def error(self) -> Ending | None:
        """The error that has left BASIC at READY, until a command succeeds. Stray keys typed since do not hide it."""
        return read_error(self._engine) if self.line is None else None

    @property
    def at_ready(self) -> bool:
        """Whether it waits for a command, with no key in the buffer."""
        return self._screen.cursor_on and not self._engine.memory[KEY_COUNT] and self.line is None

    @property
    def unrun(self) -> "Unrun | None":
        """Why it is at READY, if that is not because a program or a command has ended."""
        from c64emu.inspect.unrun import why_unrun

        return why_unrun(self._engine) if self.at_ready else None

    def on_ready(self, action: Callable[[Ending], object]) -> ExitStack:
        """Call `action` each time that BASIC is about to read a command, until the result is closed."""
        return self.flow.listen(self.flow.ready_actions, action)

    # Debugging

    @property
    def breakpoints(self) -> list[int]:
        return sorted(self.flow.breakpoints)

    def _number(self, line: int | str) -> int:
        if not isinstance(line, str):
            return operator.index(line)
        if (number := line_of_label(self._engine, line)) is None:
            raise InputError(f"the program in memory has no line {line!r}")
        return number

    def break_at(self, *places: int | str) -> None:
        """Stop before these lines or labels. `resume` and `step` return there, and any other call raises Breakpoint."""
        known, lines = ProgramText.of(self._engine).tokenized, list(map(self._number, places))
        if missing := [line for line in lines if line not in known]:
            raise InputError(f"the program in memory has no line {missing[0]!r}")
        self.flow.set_breakpoints(self.flow.breakpoints | set(lines))

    def clear_breakpoints(self, *lines: int | str) -> None:
        """With no lines, all of them."""
        self.flow.set_breakpoints(self.flow.breakpoints - set(map(self._number, lines)) if lines else set())

    def resume(self, timeout: float = DEFAULT_TIMEOUT) -> Statement | None:
        """Run to a breakpoint and give the statement that is next. None if BASIC comes back to READY first."""
        return self.flow.resume(timeout)

    def run_to(self, line: int | str, timeout: float = DEFAULT_TIMEOUT) -> Statement | None:
        """As `resume`, with one more breakpoint for this once."""
        before = self.flow.breakpoints
        self.break_at(line)
        try:
            return self.resume(timeout)
        finally:
            self.flow.set_breakpoints(before)

    def step(self, timeout: float = DEFAULT_TIMEOUT) -> Statement | None:
        """Run to the start of the next statement and give it. None if BASIC comes back to READY first."""
        return self.flow.resume(timeout, stepping=True)

    def trace(self, limit: int = TRACE_LIMIT) -> "Trace":
        """Start to record the statements that are run, keeping the last `limit`."""
        from c64emu.inspect.trace import Trace

        return Trace(self.flow, limit)

    def profile(self) -> "Profile":
        """Start to count the hits and the time of each line."""
        from c64emu.inspect.profile import Profile

        return Profile(self.flow, self.line)
