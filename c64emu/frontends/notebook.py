"""The `%%basic` cell of IPython and Jupyter, which `%load_ext c64emu` adds."""

import argparse
import shlex
import sys
from contextlib import ExitStack
from typing import Any, NoReturn

from IPython.core.error import UsageError
from IPython.display import display

from c64emu.errors import C64Error, InputError, Timeout
from c64emu.facade import C64
from c64emu.formats.program import DIALECTS, parse_text
from c64emu.frontends.session import check_keys
from c64emu.inspect.ending import Ending

CELL = "cell"  # its name in messages
SECONDS = 60.0


class BasicError(C64Error):
    """IPython shows it as one message, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see %%basic?")


_OPTIONS = _Parser(add_help=False)
_OPTIONS.add_argument("machine", nargs="?")
_OPTIONS.add_argument("--keys", default="")
_OPTIONS.add_argument("--seconds", type=float, default=SECONDS)
_OPTIONS.add_argument("--dialect", choices=DIALECTS)


class BasicCell:
    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables

    def basic(self, line: str, cell: str) -> None:
        r"""Run the cell as a BASIC program, and show what it prints and the picture.

        %%basic [MACHINE] [--keys KEYS] [--seconds SECONDS] [--dialect DIALECT]

        MACHINE    A variable with the C64 to use. If there is none of that name, it is given the new one.
        --keys     What to type when the program asks, as in --keys "ada\n".
        --seconds  The emulated time after which a program is left running: 60 by default.
        --dialect  How to read the listing, as for `c64emu run`.
        """
        try:
            options = _OPTIONS.parse_args(shlex.split(line))
        except ValueError as error:
            _OPTIONS.error(str(error))
        if not options.seconds > 0:
            _OPTIONS.error("--seconds must be above zero")
        try:
            program, keys = parse_text(cell, CELL, options.dialect), check_keys(options.keys)
            with ExitStack() as closing:
                c64 = self._machine(options.machine) if options.machine else closing.enter_context(C64())
                if not c64.basic.at_ready:
                    c64.reset()
                c64.start(program)
                c64.queue_keys(keys, when_asked=True)
                _show_run(c64, options.seconds)
        except C64Error as error:
            raise BasicError(str(error)) from None

    def _machine(self, name: str) -> C64:
        if not name.isidentifier():
            raise InputError(f"{name!r} is not a name for a Python variable")
        if name not in self._variables:
            self._variables[name] = C64()
        if not isinstance(c64 := self._variables[name], C64):
            raise InputError(f"{name} is a {type(c64).__name__}, not a C64; choose another name")
        return c64


def _show_run(c64: C64, seconds: float) -> None:
    printed: list[str] = []
    endings: list[Ending] = []

    def at_ready(ending: Ending) -> None:
        printed[:] = ["".join(printed).removesuffix(ending.text)]
        endings.append(ending)

    note = ""
    try:
        with c64.on_output(printed.append), c64.basic.on_ready(at_ready):
            c64.wait_idle(seconds)
        if c64.screen.cursor_on and (line := c64.basic.line) is not None:
            note = f"The program waits at the INPUT in line {line}; give it an answer with --keys."
    except Timeout:
        note = f"Still running after {seconds:g} emulated seconds; allow more with --seconds."
    finally:
        if output := "".join(printed).removeprefix("\n").rstrip():
            print(output)
        display({"image/png": c64.screen.png(), "text/plain": c64.screen.text}, raw=True)  # type: ignore[no-untyped-call]
    if note:
        print(note, file=sys.stderr)
    if ending := next((ending for ending in endings if ending.is_failure), None):
        source = None if ending.line is None else c64.basic.source(ending.line)
        where, text = (f"{source.file}:{source.line}: ", f"\n  {source.text.strip()}") if source else ("", "")
        raise BasicError(f"{where}{ending.message}{text}")
