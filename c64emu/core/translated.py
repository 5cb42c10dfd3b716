"""Where the translated ROMs plug in.

These bodies are those of a core with no translation, as the uncompiled one is. The build replaces the module with the
same functions over the blocks that it makes from our ROMs (`builder/translate/`).
"""

from typing import TYPE_CHECKING

from c64emu.core.native import exposed, inline

if TYPE_CHECKING:
    from c64emu.core.board import Board

# The build also defines BLOCK_CONTENTS: as zipped JSON, for each function by number, the traps that it does not test.
# Each is a first address, the one after the last, and bits of `Bus.traps`. The stack's are left out.


@exposed
def translated_roms() -> int:
    """The CRC-32 of the BASIC and the KERNAL that were translated."""
    return -1


@inline
def has_block(address: int) -> bool:
    """Whether translated code starts at this address."""
    return False


def run_blocks(bus: "Board") -> None:
    """Run translated code from `bus.pc`, until something comes that only the interpreter can do."""


def chrget_is_ours(bus: "Board") -> bool:
    """Whether CHRGET, which is translated although it is in RAM, is as our BASIC put it there."""
    return False
