"""A whole machine at one moment."""

from typing import NamedTuple

from c64emu.machine.models import Model
from c64emu.machine.roms import RomSet
from c64emu.machine.state import State


class Snapshot(NamedTuple):
    roms: RomSet
    model: Model
    machine: State
    peripherals: State
