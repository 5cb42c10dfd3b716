"""ROM sets: our own, which the build made, and those in a user's folder."""

import os
import re
import zlib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from c64emu.core.signals import TRAP_UNSUPPORTED, default_traps
from c64emu.errors import C64Error, InputError

BUILT = Path(__file__).resolve().parent.parent / "built"
SIZES = {"basic": 8192, "kernal": 8192, "chargen": 4096}
# What each is called in the usual collections, and the part number of the usual revision.
NAMES = {"basic": "basic|901226", "kernal": "kern[ae]l|901227", "chargen": "char|901225"}
USUAL = {"basic": "901226-01", "kernal": "901227-03", "chargen": "901225-01"}
ROM_SUFFIX = re.compile(r"|\.(bin|rom|c64|[-0-9]+)")


class RomSet(NamedTuple):
    basic: bytes
    kernal: bytes
    chargen: bytes
    name: str
    entries: tuple[int, ...] | None = None  # where programs may jump into our own ROMs; None for other sets

    @property
    def crc(self) -> int:
        """Of the code."""
        return zlib.crc32(self.kernal, zlib.crc32(self.basic))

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
        entries = tuple(int(line, 16) for line in (BUILT / "entries.txt").read_text().split())
    except FileNotFoundError:
        raise C64Error("c64emu's ROMs are not built; run `pip install -e .` in the checkout") from None
    return RomSet(basic, kernal, chargen, "c64emu", entries)


def choose_file(kind: str, files: list[Path]) -> Path:
    named = [path for path in files if re.search(NAMES[kind], path.name, re.IGNORECASE)]
    if not named:
        raise InputError(f"no {kind} ROM (such as {kind}, {kind}.bin or {kind}-{USUAL[kind]}.bin)")
    whole = [path for path in named if path.stat().st_size == SIZES[kind]]
    if not whole:
        raise InputError(f"{named[0].name} has {named[0].stat().st_size:,} bytes, not {SIZES[kind]:,}")
    chosen = (
        [path for path in whole if path.stem.lower() == kind] or [p for p in whole if USUAL[kind] in p.name] or whole
    )
    if len({path.read_bytes() for path in chosen}) > 1:
        raise InputError(f"several {kind} ROMs ({', '.join(path.name for path in chosen)}): keep one")
    return chosen[0]


def find_roms(folder: str | os.PathLike[str] | None) -> RomSet:
    """The set in a folder, under any of the usual names. With no folder, ours."""
    if folder is None:
        return own_roms()
    found, faults = [], []
    try:
        files = sorted(p for p in Path(folder).iterdir() if ROM_SUFFIX.fullmatch(p.suffix.lower()) and p.is_file())
        for kind in SIZES:
            try:
                found.append(choose_file(kind, files))
            except InputError as fault:
                faults.append(str(fault))
        if faults:
            raise InputError(f"cannot use the ROMs in {folder}: {'; '.join(faults)}")
        basic, kernal, chargen = (path.read_bytes() for path in found)
    except OSError as error:
        raise InputError(f"cannot read ROMs from {error.filename}: {error.strerror}") from None
    if (basic, kernal) == own_roms()[:2]:
        return own_roms()._replace(chargen=chargen)
    return RomSet(basic, kernal, chargen, ", ".join(path.name for path in found))


@lru_cache(maxsize=4)
def traps_for(entries: tuple[int, ...] | None) -> bytes:
    traps = default_traps()
    if entries is not None:
        marked = bytes(value | TRAP_UNSUPPORTED for value in range(256))
        for rom in (slice(0xA000, 0xC000), slice(0xE000, 0x10000)):
            traps[rom] = traps[rom].translate(marked)
        for address in entries:
            traps[address] &= ~TRAP_UNSUPPORTED
    return bytes(traps)
