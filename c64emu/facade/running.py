"""The machine as it runs: its parts, its time and what it prints."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from c64emu.errors import InputError, Timeout
from c64emu.formats.petscii import to_text
from c64emu.machine.cartridge import CartridgePort
from c64emu.machine.engine import Engine, Steps, Task, Wait
from c64emu.machine.memory import Memory, Ram
from c64emu.machine.models import Model
from c64emu.machine.polling import Polling
from c64emu.machine.screen import Screen
from c64emu.machine.seed import shift_phases
from c64emu.machine.sound import Sound
from c64emu.machine.tape import Tape
from c64emu.machine.typist import Typist

if TYPE_CHECKING:
    from c64emu.inspect.basic import Basic
    from c64emu.inspect.cpu import Cpu

PathLike = str | os.PathLike[str]


class Running:
    def _assemble(self, engine: Engine) -> None:
        self._engine = engine
        self.screen = Screen(engine)
        self.sound = Sound(engine)
        self.memory = Memory(engine)
        self.ram = Ram(engine)
        self.cartridge = CartridgePort(engine)
        self.tape = Tape(engine)
        self._typist = Typist(engine, self.screen, Polling(engine))
        self.seed = 0

    # Time

    @property
    def model(self) -> Model:
        return self._engine.model

    @property
    def translated(self) -> bool:
        """Whether the ROMs run as native code. Only our own can; others take the interpreter."""
        return self._engine.bus.translation

    @property
    def debug_exit(self) -> bool:
        """Whether a write to $D7FF raises Exited. It can be set."""
        return self._engine.bus.debug_exit

    @debug_exit.setter
    def debug_exit(self, value: bool) -> None:
        self._engine.bus.debug_exit = value

    @property
    def cycles(self) -> int:
        """Since power-on."""
        return self._engine.now

    @property
    def seconds(self) -> float:
        """Emulated seconds since power-on."""
        return self.cycles / self.model.hz

    def run(self, seconds: float | None = None, cycles: int | None = None) -> None:
        """Let emulated time pass, as fast as the host goes. It ends on the first whole instruction after that."""
        if (seconds is None) == (cycles is None) or (seconds or cycles or 0) < 0:
            raise InputError("run() takes either seconds= or cycles=, and not a negative number")
        self._engine.advance(self._engine.after(seconds or 0) + int(cycles or 0))

    def every(self, seconds: float, action: Callable[[], object]) -> Task:
        """Call `action` at this interval of emulated time, whatever runs the machine, until `.cancel()`."""
        if not seconds > 0:
            raise InputError("every() needs an interval above zero")

        def steps() -> Steps:
            for due in self._engine.due_times(seconds):
                yield Wait(due)
                action()

        return self._engine.start(steps())

    def _timeout(self, message: str) -> Timeout:
        return Timeout(f"{message}. The screen shows:\n{self.screen.text.rstrip()}")

    def reseed(self, seed: int) -> None:
        """Shift the phase of the timer and the clocks, which is what RND(0) and RND(-TI) see. 0 shifts nothing."""
        self.seed = seed
        if seed:
            shift_phases(self._engine, seed)

    # Output

    @property
    def printed(self) -> bytes:
        """The PETSCII that has been printed on the screen: the last 4 MiB of it."""
        return bytes(self._engine.transcript)

    @property
    def output(self) -> str:
        """`printed` as text."""
        return to_text(self.printed, self.screen.lower_case)

    def on_output(self, action: Callable[[str], object]) -> ExitStack:
        """Call `action` with each piece of text, in the character set that it was printed in, until closed."""
        from c64emu.inspect.output import OutputStream

        return self._engine.monitor(OutputStream(self._engine, action))

    # Looking inside

    @cached_property
    def basic(self) -> "Basic":
        """BASIC's variables, lines and stack, with breakpoints, stepping, a trace and a profile."""
        from c64emu.inspect.basic import Basic

        return Basic(self._engine, self.screen)

    @cached_property
    def cpu(self) -> "Cpu":
        """The 6510's registers, with breakpoints, stepping and disassembly."""
        from c64emu.inspect.cpu import Cpu

        return Cpu(self._engine)
