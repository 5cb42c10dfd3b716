"""Finds a set of ROMs in a user's folder."""

import os
import re
from pathlib import Path

from c64emu.errors import InputError
from c64emu.machine.roms import SIZES, RomSet, own_roms

# What each is called in the usual collections, and the part number of the usual revision.
NAMES = {"basic": "basic|901226", "kernal": "kern[ae]l|901227", "chargen": "char|901225"}
USUAL = {"basic": "901226-01", "kernal": "901227-03", "chargen": "901225-01"}
ROM_SUFFIX = re.compile(r"|\.(bin|rom|c64|[-0-9]+)")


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


def roms_in(folder: str | os.PathLike[str]) -> RomSet:
    """Under any of the usual names."""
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
