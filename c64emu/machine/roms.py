"""A set of ROMs, and our own set, which the build made."""

import os
import zlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from c64emu.core import signals
from c64emu.errors import C64Error, InputError

if TYPE_CHECKING:
    from c64emu.core.board import Board

BUILT = Path(__file__).resolve().parent.parent / "built"
KERNAL_START = 0xE000
ROM_STARTS = {"BASIC": 0xA000, "KERNAL": KERNAL_START}
ANNEX_SIZE = signals.ANNEX_END - signals.ANNEX_START
SIZES = {"basic": 8192, "kernal": 8192, "chargen": 4096}


class RomSet(NamedTuple):
    basic: bytes
    kernal: bytes
    chargen: bytes
    name: str
    # What the guard works with (`core/guard.py`). Other sets than ours have none of it.
    annex: bytes = b""
    marks: bytes = b""
    detours: tuple[tuple[int, int], ...] = ()  # from an entry point to its routine

    @property
    def crc(self) -> int:
        """Of the code."""
        return zlib.crc32(self.basic + self.kernal + self.annex)

    def instruct_guard(self, bus: "Board") -> None:
        bus.memory[signals.ANNEX_AT : signals.ANNEX_AT + ANNEX_SIZE] = self.annex.ljust(ANNEX_SIZE, b"\0")
        chip = signals.TRAP_READ | signals.TRAP_WRITE | signals.TRAP_CHIP | (0 if self.annex else signals.TRAP_FETCH)
        bus.traps[signals.ANNEX_AT : signals.ANNEX_AT + ANNEX_SIZE] = bytes([chip]) * ANNEX_SIZE
        bus.guard.marks[:] = self.marks.ljust(signals.RAM_SIZE, b"\0")
        cells = memoryview(bus.guard.detours).cast("B")
        cells[:] = bytes(len(cells))
        words = cells.cast("H")
        for entry, routine in self.detours:
            words[entry] = routine

    def export(self, folder: Path) -> list[Path]:
        """Write the three files. One that is there already with other contents is not replaced."""
        files = {folder / f"{kind}.bin": getattr(self, kind) for kind in SIZES}
        try:
            if taken := [str(path) for path, rom in files.items() if path.exists() and path.read_bytes() != rom]:
                raise InputError(f"other ROMs are in {', '.join(taken)}; remove them or choose another folder")
            folder.mkdir(parents=True, exist_ok=True)
            for path, rom in files.items():
                path.write_bytes(rom)
        except OSError as error:
            raise InputError(f"cannot write to {error.filename or folder}: {error.strerror}") from None
        return list(files)


@cache
def own_roms() -> RomSet:
    try:
        basic, kernal, chargen = ((BUILT / f"{kind}.bin").read_bytes() for kind in SIZES)
        annex, marks = (BUILT / "annex.bin").read_bytes(), (BUILT / "marks.bin").read_bytes()
        words = [int(word, 16) for word in (BUILT / "detours.txt").read_text().split()]
    except FileNotFoundError:
        raise C64Error("c64emu's ROMs are not built; run `pip install -e .` in the checkout") from None
    return RomSet(basic, kernal, chargen, "c64emu", annex, marks, tuple(zip(words[::2], words[1::2], strict=True)))


def find_roms(folder: str | os.PathLike[str] | None) -> RomSet:
    """The set in a folder. With no folder, the one that C64EMU_ROMS names, or else ours."""
    if folder is None and not os.environ.get("C64EMU_ROMS"):
        return own_roms()
    from c64emu.machine.rom_folders import roms_in

    if folder is not None:
        return roms_in(folder)
    try:
        return roms_in(Path(os.environ["C64EMU_ROMS"]).expanduser())
    except InputError as error:
        raise InputError(f"C64EMU_ROMS: {error}") from None
