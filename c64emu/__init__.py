"""A Commodore 64 that needs no Commodore ROMs. `C64` is the machine, and `Disk` a disk image."""

import importlib
from typing import TYPE_CHECKING, Any

from c64emu.errors import (
    Breakpoint,
    C64Error,
    C64Warning,
    Exited,
    Halted,
    InputError,
    Jammed,
    StorageError,
    Timeout,
    UnsupportedAddress,
    UnsupportedDriveCode,
)

if TYPE_CHECKING:
    from c64emu.facade import C64
    from c64emu.machine.snapshot import Snapshot
    from c64emu.media.disk import Disk

__version__ = "0.3.0"
__all__ = [
    "C64",
    "Breakpoint",
    "C64Error",
    "C64Warning",
    "Disk",
    "Exited",
    "Halted",
    "InputError",
    "Jammed",
    "Snapshot",
    "StorageError",
    "Timeout",
    "UnsupportedAddress",
    "UnsupportedDriveCode",
]
_HOMES = {"C64": "facade", "Snapshot": "machine.snapshot", "Disk": "media.disk"}


def load_ipython_extension(ipython: Any) -> None:
    """`%load_ext c64emu` adds the `%%basic` cell."""
    from c64emu.frontends.notebook import BasicCell

    ipython.register_magic_function(BasicCell(ipython.user_ns).basic, "cell", "basic")


def __getattr__(name: str) -> object:
    """Import on first use, so that a command which needs no machine starts quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module 'c64emu' has no attribute {name!r}")
    return getattr(importlib.import_module(f"c64emu.{_HOMES[name]}"), name)
