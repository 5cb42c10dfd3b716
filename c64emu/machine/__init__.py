"""`C64`, the one facade that front ends, tests and users drive, and the parts that it is made of."""

from c64emu.machine.c64 import C64
from c64emu.machine.snapshot import Snapshot

__all__ = ["C64", "Snapshot"]
