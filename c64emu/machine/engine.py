"""Runs the core, and does what it stops for: serving the drive, collecting output, and the host's tasks."""

import importlib
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from c64emu.core import signals
from c64emu.drive.peripherals import Peripherals
from c64emu.errors import Breakpoint, C64Error, Exited, InputError
from c64emu.formats.program import Program
from c64emu.machine.models import Model
from c64emu.machine.roms import RomSet

if TYPE_CHECKING:
    from c64emu.core.board import Board

CORES = {"translated": "c64emu.built.core", "interpreted": "c64emu.built.core", "python": "c64emu.core.run"}
LONGEST_RUN = 5_000_000  # cycles; Ctrl-C is noticed between runs
TRANSCRIPT_LIMIT = 4 << 20
# What a C64C's RAM chips hold when the power comes on, less their few random bits. Some loaders rely on it.
POWER_ON_RAM = (bytes.fromhex("0000FFFFFFFF0000") * 0x800 + bytes.fromhex("FFFF00000000FFFF") * 0x800) * 2

Control = Literal["held_down", "typed", "joystick_1", "joystick_2", "restore", "paddles_1", "paddles_2", "light_pen"]


class Wait(NamedTuple):
    """What a task sleeps until: a time, or any of some events."""

    until: int = signals.NEVER
    events: int = 0


Steps = Generator[Wait, int, None]  # is sent all the events that happened while it slept
Monitor = Callable[[int], None]  # is given the events of each run of the core, and may raise to end the call


class Recorder(Protocol):
    """What must know of all that the host does to the machine between two runs of the core."""

    def before_run(self) -> None: ...
    def after_run(self, events: int) -> None: ...
    def note_control(self, control: Control, value: int) -> None: ...


class Task:
    """Something that the host does alongside the guest, whichever call is running the machine."""

    def __init__(self, steps: Steps) -> None:
        self.steps = steps
        self.seen = 0
        self.cancelled = False
        self.wait = next(steps, None)  # None once it is over

    def offer(self, now: int, events: int) -> None:
        self.seen |= events
        if self.wait and (now >= self.wait.until or events & self.wait.events):
            seen, self.seen, self.wait = self.seen, 0, None
            try:
                self.wait = self.steps.send(seen)
            except StopIteration:
                return
            if self.cancelled:
                self.cancel()

    def cancel(self) -> None:
        """A task may cancel itself. It has no `wait` while it runs, and is closed when it next sleeps."""
        sleeping, self.wait, self.cancelled = self.wait, None, True
        if sleeping:
            self.steps.close()


def load_core(name: str) -> Any:
    if name not in CORES:
        raise InputError(f"there is no core {name!r}; choose from {', '.join(CORES)}")
    try:
        return importlib.import_module(CORES[name])
    except ImportError as error:
        raise C64Error(f"c64emu's core is not built ({error}); run `pip install -e .` in the checkout") from None


class Engine:
    bus: "Board"
    memory: bytearray

    def __init__(self, roms: RomSet, model: Model, peripherals: Peripherals, core: str | None = None) -> None:
        self.core_name = core or os.environ.get("C64EMU_CORE") or "translated"
        self.core = load_core(self.core_name)
        self.bus = self.core.Board()
        self.memory = self.bus.memory  # a view into the bus, which must not outlive it
        self.peripherals = peripherals
        self.transcript = bytearray()  # the last of what was printed
        self.printed_total = 0
        self.cartridge_origin = "", ""  # its name and, if it can be written to, the SHA-256 of its file
        self.tasks: list[Task] = []
        self.monitors: list[Monitor] = []
        self.is_held = False  # a debugger has stopped the program, which must not run on by itself
        self.recorder: Recorder | None = None
        self.program: Program | None = None  # the last BASIC program that the host loaded
        self.printed_at_load: int | None = None  # `printed_total` at the host's last load; a snapshot lacks it
        self.event_times: dict[int, int] = {}  # for each set of events, when the last run that had them ended
        self.bus.traps[:] = signals.default_traps()
        self.memory[: signals.RAM_SIZE] = POWER_ON_RAM
        self._put_in(roms)
        self.install(roms, model)
        self.core.reset(self.bus)
        peripherals.plug_into(self.core, self.bus)

    def _put_in(self, roms: RomSet) -> None:
        self.roms = roms
        for start, rom in zip((signals.BASIC_AT, signals.KERNAL_AT, signals.CHARGEN_AT), roms[:3], strict=True):
            self.memory[start : start + len(rom)] = rom
        roms.instruct_guard(self.bus)
        if self.core_name == "translated":
            self.core.use_short_cuts(self.bus, roms.crc)

    def install(self, roms: RomSet, model: Model) -> None:
        """Make this a machine of that model, with those ROMs."""
        bus = self.bus
        self.model = model
        if roms is not self.roms:
            self._put_in(roms)
        bus.vic.line_cycles, bus.vic.lines = model.line_cycles, model.lines
        for cia in bus.cia1, bus.cia2:
            cia.tod.cycle_hz, cia.tod.mains_hz = model.hz, model.mains_hz

    @property
    def now(self) -> int:
        return self.bus.cycles + self.bus.clock.stolen

    def after(self, seconds: float) -> int:
        """The time that it will be."""
        return self.now + self.model.cycles_in(seconds)

    def due_times(self, seconds: float) -> Iterator[int]:
        """At this interval, without drift. After a jump in time, or a whole interval missed, they start afresh."""
        interval, due = max(self.model.cycles_in(seconds), 1), self.now
        while True:
            due = due + interval if due <= self.now < due + interval else self.now + interval
            yield due

    def word(self, address: int) -> int:
        return self.memory[address] | self.memory[address + 1] << 8

    def set_word(self, address: int, value: int) -> None:
        self.memory[address : address + 2] = (value & 0xFFFF).to_bytes(2, "little")

    def start(self, steps: Steps) -> Task:
        self.tasks.append(task := Task(steps))
        return task

    def shift_tasks(self, cycles: int) -> None:
        """After the time has jumped, each task has as long to sleep as it had before."""
        for task in self.tasks:
            if task.wait and task.wait.until != signals.NEVER:
                task.wait = task.wait._replace(until=task.wait.until + cycles)

    def monitor(self, monitor: Monitor) -> ExitStack:
        """Call it after each run of the core, until the result is closed."""
        self.monitors.append(monitor)
        removal = ExitStack()
        removal.callback(self.monitors.remove, monitor)
        return removal

    def advance(self, until: int, stop_on: int = 0, done: Callable[[], bool] | None = None) -> int:
        """Run until a time, one of some events, or a task has made `done` true. Gives all the events that happened."""
        bus, peripherals, seen, now = self.bus, self.peripherals, 0, self.now
        while True:
            wake, watched = min(until, now + LONGEST_RUN), stop_on
            for task in self.tasks:
                if wait := task.wait:
                    wake, watched = min(wake, wait.until), watched | wait.events
            if peripherals.computer:
                peripherals.computer.before_run()
            if self.recorder:
                self.recorder.before_run()
            events: int = self.core.run(bus, wake, watched)
            seen |= events
            now = self.event_times[events] = self.now
            if bus.probe.printed_count:
                self._collect_output()
            if bus.serial.request or peripherals.computer:
                peripherals.serve(bus.serial)
            if self.recorder:
                self.recorder.after_run(events)
            if self.tasks:
                self._wake_tasks(now, events)
            if self.monitors:
                self.tell_monitors(events)
            if bus.halted:
                from c64emu.machine.halts import halt_error

                raise halt_error(self)
            if events & signals.EXITED:
                raise Exited(bus.exit_status)
            if now >= until or events & stop_on or (done and done()):
                return seen

    def _wake_tasks(self, now: int, events: int) -> None:
        for task in tuple(self.tasks):
            task.offer(now, events)
        self.tasks = [task for task in self.tasks if task.wait]

    def tell_monitors(self, events: int) -> None:
        """All of them, even if one has come to a breakpoint."""
        stop = None
        for monitor in tuple(self.monitors):
            try:
                monitor(events)
            except Breakpoint as raised:
                stop = stop or raised
        if stop:
            raise stop

    def has_lately_seen(self, events: int, seconds: float) -> bool:
        times = range(self.after(-seconds), self.now + 1)
        return any(seen & events and time in times for seen, time in self.event_times.items())

    def _collect_output(self) -> None:
        probe = self.bus.probe
        count, probe.printed_count = probe.printed_count, 0
        self.transcript += probe.printed[:count]
        self.printed_total += count
        del self.transcript[:-TRANSCRIPT_LIMIT]
