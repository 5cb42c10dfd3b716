"""What VICE's flags ask for."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

from c64emu.frontends.session import Options

Changes = Mapping[str, Any]  # to fields of Settings, or of its Options


class JamAction(IntEnum):
    """VICE's numbers for what to do when the CPU jams."""

    ASK = 0
    CONTINUE = 1
    MONITOR = 2
    RESET = 3
    POWER_CYCLE = 4
    QUIT = 5


MONITOR_ADDRESS = "127.0.0.1", 6502
VICE_OPTIONS = Options(cia="8521", speed=1)
# VICE's word for the settings that `-default` puts back.
RESOURCES = (
    *("model", "cia", "drive_rom", "write_protect", "debug_exit", "speed"),
    *("has_reu", "reu_size", "keeps_flash", "sound", "jam_action", "monitor", "monitor_address"),
)


@dataclass
class Settings:
    options: Options = VICE_OPTIONS  # all that `c64emu run` has too
    has_reu: bool = False
    reu_size: int = 512  # KiB
    keeps_flash: bool = True  # what a cartridge saves
    sound: bool = True
    jam_action: JamAction = JamAction.CONTINUE
    monitor: bool = False
    monitor_address: tuple[str, int] = MONITOR_ADDRESS
    autostart: str | None = None  # a file, or IMAGE:PROGRAM
    runs: bool = True  # rather than only loading it
    key_codes: bytes = b""
    warp: bool = False
    console: bool = False
    limit: int = 0  # cycles; 0 is none
    screenshot: Path | None = None
    commands: Path | None = None
    first_break: int | str | None = None  # an address, "reset" or "ready"

    def change(self, changes: Changes) -> None:
        for name, value in changes.items():
            if name in Options._fields:
                self.options = self.options._replace(**{name: value})
            else:
                setattr(self, name, value)
        self.options = self.options._replace(reu=self.reu_size if self.has_reu else None)


def default_resources() -> Changes:
    return {name: getattr(VICE_OPTIONS if name in Options._fields else Settings, name) for name in RESOURCES}
