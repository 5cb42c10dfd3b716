"""The expansion port as users meet it: `c64.cartridge` and `c64.reu`."""

import os
import time
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from c64emu.core.expansion.kinds import NO_CARTRIDGE
from c64emu.core.signals import EXROM, GAME, READ_KEY_BUFFER
from c64emu.errors import Exited, Halted, InputError
from c64emu.machine.cells import CURSOR_HIDDEN
from c64emu.machine.engine import Engine
from c64emu.machine.plugged import REU_KIB
from c64emu.machine.state import put_part, replug, take_part

if TYPE_CHECKING:
    from c64emu.core.expansion.cartridge import Cartridge
    from c64emu.media.cartridge import CartridgeFile

SETTLING_SECONDS = 0.01
STORE_SECONDS = 1.0  # of the wall clock: a game saves a byte at a time, and the whole file is written for it


class FlashKeeper:
    """Stores a cartridge's contents when the guest has changed them."""

    def __init__(self, cartridge: "Cartridge", name: str, digest: str) -> None:
        self.cartridge, self.name, self.digest = cartridge, name, digest
        self.based_on = bytes(cartridge.contents)
        self.next_store = time.monotonic()

    def __call__(self, _events: int) -> None:
        if self.cartridge.changed and time.monotonic() >= self.next_store:
            self.store()

    def store(self) -> None:
        from c64emu.media.cartridge import flash_path, store_flash

        if self.cartridge.changed and (contents := bytes(self.cartridge.contents)) != self.based_on:
            self.next_store = time.monotonic() + STORE_SECONDS
            store_flash(flash_path(self.name, self.digest), contents, self.based_on)
            self.based_on = contents
        self.cartridge.changed = False


class CartridgePort:
    """It is true while a cartridge is plugged in. A change needs a reset after it, which `c64.start` gives."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._keeping = ExitStack()
        self._keeper: FlashKeeper | None = None
        self.keeps_saves = True  # if not, a cartridge that is plugged in is as new, and its saves are dropped

    def __bool__(self) -> bool:
        return self._engine.bus.expansion.cartridge.kind != NO_CARTRIDGE

    def __repr__(self) -> str:
        return f"<{self.type} cartridge {self._engine.cartridge_origin[0]!r}>" if self else "<no cartridge>"

    @property
    def type(self) -> str | None:
        from c64emu.formats.crt import type_name

        return type_name(self._engine.bus.expansion.cartridge.kind) if self else None

    def insert(self, path: "str | os.PathLike[str] | CartridgeFile") -> None:
        from c64emu.media.cartridge import CartridgeFile

        file = path if isinstance(path, CartridgeFile) else CartridgeFile.open(path)
        self.store()
        image = file.with_saves() if self.keeps_saves else file.image
        with self.changing():
            cartridge = self._emptied()
            cartridge.contents = bytearray(image.contents)
            cartridge.kind, cartridge.bank_count = image.type_number, image.bank_count
            cartridge.lines_at_reset = GAME * image.game | EXROM * image.exrom
            self._engine.cartridge_origin = file.name, file.digest
            replug(self._engine)

    def eject(self) -> None:
        with self.changing():
            self._emptied().contents = bytearray()
            self._engine.cartridge_origin = "", ""
            replug(self._engine)

    def store(self) -> None:
        """Bring the file of saves up to date. That happens by itself within a second, and at the end."""
        if self._keeper:
            self._keeper.store()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Around whatever replaces the cartridge or its contents."""
        self.store()
        self._keeping.close()
        self._keeper = None
        try:
            yield
        finally:
            name, digest = self._engine.cartridge_origin
            if digest and self.keeps_saves:
                self._keeper = FlashKeeper(self._engine.bus.expansion.cartridge, name, digest)
                self._keeping.enter_context(self._engine.monitor(self._keeper))
                self._keeping.callback(weakref.finalize(self, self._keeper.store).detach)

    def _emptied(self) -> "Cartridge":
        cartridge = self._engine.bus.expansion.cartridge
        put_part(cartridge, take_part(type(cartridge)()))
        return cartridge


def time_of_ready(engine: Engine, seconds: float) -> int:
    """Run a machine that has just been reset. Gives when the editor waits for a key, or else when it began."""
    began, deadline = engine.now, engine.after(seconds)
    with suppress(Exited, Halted):
        while engine.now < deadline and engine.advance(deadline, READ_KEY_BUFFER) & READ_KEY_BUFFER:
            engine.advance(engine.after(SETTLING_SECONDS))
            if not engine.memory[CURSOR_HIDDEN]:
                return engine.now
    return began


def plug_reu(engine: Engine, kib: int) -> None:
    if kib not in REU_KIB:
        raise InputError(f"there is no REU of {kib!r} KiB; choose from {', '.join(map(str, REU_KIB))}")
    reu, size = engine.bus.expansion.reu, int(kib) << 10
    at_power_on = bytearray.fromhex("FF0000FF") * 0x8000 + bytearray.fromhex("00FFFF00") * 0x8000
    reu.dram, reu.size = at_power_on[:size] * max(size // len(at_power_on), 1), size
