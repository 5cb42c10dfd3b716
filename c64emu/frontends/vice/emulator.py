"""A session that starts, stops and ends as VICE's emulator does."""

import os
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial

from c64emu.errors import C64Error, C64Warning, Exited, Halted, InputError, Jammed
from c64emu.frontends.session import Session
from c64emu.frontends.vice.memspace import Memspace
from c64emu.frontends.vice.settings import JamAction, Settings
from c64emu.inspect.checkpoints import Checkpoint, Stopped
from c64emu.machine.engine import POWER_ON_RAM
from c64emu.machine.matrix import chord_of_code
from c64emu.storage import write_atomically

LIMIT_STATUS = 1
MOST_KEYS = 1 << 16
MOST_CHECKPOINTS = 1024
# PETSCII has two codes for some characters, and the keys give only one.
SAME_KEYS = bytes.maketrans(
    bytes([*range(0x60, 0x80), *range(0xE0, 0xFF)]), bytes([*range(0xC0, 0xE0), *range(0xA0, 0xBF)])
)
# Wall-clock time. Clients count on VICE's taking so long to boot: VS64 ignores a stop that comes at once.
RESTART_SECONDS = 1.0


class Observer:
    """Is told what the emulator does."""

    def stopped(self) -> None: ...
    def resumed(self) -> None: ...
    def halted(self, error: Halted) -> None: ...
    def hit(self, checkpoint: Checkpoint) -> None: ...


class Emulator:
    """A front end runs the machine while `is_running`, and gives `handle` whatever that raises."""

    def __init__(self, session: Session, settings: Settings) -> None:
        self.session, self.c64, self.settings = session, session.c64, settings
        self.observer = Observer()
        self.memspace = Memspace(self.c64)
        self.checkpoints = self.c64.cpu.checkpoints
        self.checkpoints.on_trace = lambda checkpoint: self.observer.hit(checkpoint)
        self.labels: dict[str, int] = {}
        self.warp = settings.warp
        self.is_stopped = self.is_stepping = False
        self.halt: Halted | None = None
        self.status: int | None = None  # that of the process, once it is to end
        self.around_restart: Callable[[], AbstractContextManager[None]] = nullcontext
        self._held_until = 0.0
        self._first_start: Callable[[], None] | None = None  # put off until the machine is resumed
        self._keys = bytearray()
        self._key_feed = ExitStack()

    @property
    def is_running(self) -> bool:
        return self.status is None and not (self.is_stopped or self.halt) and time.monotonic() >= self._held_until

    def switch_on(self) -> None:
        settings, c64 = self.settings, self.c64
        with c64.cartridge.changing():
            c64.cartridge.keeps_saves = settings.keeps_flash
        if settings.limit:
            c64.every(settings.limit / c64.model.hz, self._reach_limit)
        self.feed(settings.key_codes)
        start = partial(self.autostart, settings.autostart, settings.runs) if settings.autostart else None
        if isinstance(settings.first_break, str):
            self._first_start, self.is_stopped = start, True
            if settings.first_break == "reset":
                self.reset(power_cycle=True)
            return
        if settings.first_break is not None:
            self.add_checkpoint(Checkpoint(range(settings.first_break, settings.first_break + 1)))
        if start:
            start()
        else:
            self.reset(power_cycle=True)

    def _reach_limit(self) -> None:
        warnings.warn(f"stopped after {self.settings.limit:,} cycles, as -limitcycles asked", C64Warning, stacklevel=1)
        raise Exited(LIMIT_STATUS)

    def end(self, status: int) -> None:
        """Have the process end with this status, unless it has been given one already."""
        if self.status is None:
            self.status = status
            if self.settings.screenshot:
                write_atomically(self.settings.screenshot, self.c64.screen.png())

    # Stopping and going on

    def add_checkpoint(self, checkpoint: Checkpoint) -> Checkpoint:
        if len(self.checkpoints) >= MOST_CHECKPOINTS:
            raise InputError(f"there can be at most {MOST_CHECKPOINTS} checkpoints")
        return self.checkpoints.add(checkpoint)

    def stop(self) -> None:
        if not self.is_stopped:
            self.is_stopped, self.is_stepping = True, False
            self.checkpoints.cancel_step()
            self.observer.stopped()

    def resume(self) -> None:
        if self.is_stopped:
            self.is_stopped = False
            self.observer.resumed()
            if start := self._first_start:
                start()
            elif self.halt:
                self.handle(self.halt)

    def step(self, arm: Callable[[], None]) -> None:
        """`arm` sets up a step of the debugger's."""
        self._first_start, put_off = None, self._first_start
        self._held_until, self.is_stepping = 0, True
        arm()
        self.resume()
        self._first_start = put_off

    def hold(self) -> None:
        """Keep the machine from running for a moment, after a client has restarted it."""
        self._held_until = time.monotonic() + RESTART_SECONDS

    def handle(self, error: C64Error) -> bool:
        """Gives False if the error is none of the ways in which a run ends."""
        if self.status is None:
            if isinstance(error, Exited):
                self.end(error.status)
            elif isinstance(error, Stopped):
                for checkpoint in error.checkpoints:
                    self.observer.hit(checkpoint)
                self.stop()
            elif isinstance(error, Halted):
                self._handle_halt(error)
        return isinstance(error, Exited | Stopped | Halted)

    def _handle_halt(self, error: Halted) -> None:
        """Only a jam is something that VICE knows too. The other halts are c64emu's own limits."""
        action = self.settings.jam_action if isinstance(error, Jammed) else JamAction.MONITOR
        if action in (JamAction.RESET, JamAction.POWER_CYCLE):
            self.reset(power_cycle=action == JamAction.POWER_CYCLE)
        elif action == JamAction.QUIT:
            self.end(0)
        elif action == JamAction.CONTINUE and self.settings.limit and not self.settings.monitor:
            warnings.warn(str(error), C64Warning, stacklevel=1)
            self.end(LIMIT_STATUS)  # nothing else would happen until then
        else:
            if self.settings.monitor and error is not self.halt:
                warnings.warn(str(error), C64Warning, stacklevel=1)
            self.halt = error
            self.observer.halted(error)
            if action != JamAction.CONTINUE or self.is_stepping:
                self.stop()

    # Starting afresh

    @contextmanager
    def restarting(self) -> Iterator[None]:
        with self.checkpoints.suspended(), self.around_restart():
            yield
            self.halt = self._first_start = None

    def reset(self, power_cycle: bool) -> None:
        put_off = self._first_start
        with self.restarting():
            if power_cycle:
                self.c64.ram[:] = POWER_ON_RAM
            self.c64.press_reset()
        self._first_start = put_off

    def autostart(self, name: str, runs: bool, program: str | None = None) -> None:
        """`name` may be IMAGE:PROGRAM. Checkpoints count from the RETURN that starts the program."""
        image, _, member = name.rpartition(":")
        if not os.path.lexists(name) and os.path.lexists(image):
            name, program = image, member
        if not os.path.lexists(name):
            raise InputError(f"there is no file {name!r} to start")
        with self.restarting():
            self.session.open(name, program, runs)

    # Keys

    def feed(self, codes: bytes) -> None:
        """Have PETSCII typed when the guest looks for keys, even if that is after a restart."""
        if len(self._keys) + len(codes) > MOST_KEYS:
            raise InputError(f"at most {MOST_KEYS:,} keys can wait to be typed")
        codes = codes.translate(SAME_KEYS)
        for code in codes:
            chord_of_code(code)
        if codes and not self._keys:
            self._key_feed = self.c64.on_key_wanted(self._type_keys)
        self._keys += codes

    def _type_keys(self) -> None:
        if not self.checkpoints.is_suspended:  # else the keys that are wanted are those of the start
            self.c64.queue_keys(bytes(self._keys), when_asked=True)
            self._keys.clear()
            self._key_feed.close()
