"""Says why the CPU has halted. If our own ROMs are the cause, it points to Commodore's in an installed VICE."""

import glob
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from c64emu.core import signals
from c64emu.core.statements import DIRECT_MODE
from c64emu.errors import Halted, InputError, Jammed, UnsupportedAddress
from c64emu.machine.engine import Engine
from c64emu.machine.rom_folders import roms_in
from c64emu.machine.roms import ROM_STARTS

if TYPE_CHECKING:
    from c64emu.core.board import Board

# Patterns for the folder that holds VICE's `C64` folder.
USUAL_PLACES = (
    "~/.local/share/vice",
    "~/.vice",
    "/usr/local/share/vice",
    "/usr/share/vice",
    "/usr/local/lib*/vice",
    "/usr/lib*/vice",
    "/var/lib/flatpak/app/net.sf.VICE/current/active/files/share/vice",
    "~/.local/share/flatpak/app/net.sf.VICE/current/active/files/share/vice",
    "/opt/homebrew/share/vice",
    "/opt/local/share/vice",
    "/Applications/[Vv][Ii][Cc][Ee]*/VICE.app/Contents/Resources/share/vice",
    "~/scoop/apps/vice/current",
    "C:/Program Files*/*VICE*",
    "C:/*VICE*",
)


def _place_of(engine: Engine, line: int) -> str:
    """The file and line that it was written in, if the listing in memory is still the one that the host loaded."""
    program = engine.program
    if not (program and line in program.source):
        return ""
    is_loaded = bytes(engine.memory[program.address : program.address + len(program.body)]) == program.body
    return f" ({program.source[line].file}:{program.source[line].line})" if is_loaded else ""


def halt_error(engine: Engine) -> Halted:
    pc, line = engine.bus.pc, engine.word(signals.CURRENT_LINE)
    where = f"${pc:04X} ({pc})" + (f" in line {line}{_place_of(engine, line)}" if line < DIRECT_MODE else "")
    if reason := refusal(engine.bus, where):
        return UnsupportedAddress(reason)
    return Jammed(f"the CPU jammed on opcode ${engine.bus.inspect(pc):02X} at {where}; only a reset restarts it")


def advice() -> str:
    """How to use Commodore's ROMs: with the very folder, if VICE has them."""
    for folder in vice_folders():
        with suppress(InputError):
            if not roms_in(folder).marks:
                quoted = subprocess.list2cmdline([folder]) if os.name == "nt" else shlex.quote(str(folder))
                return f"try the originals with --roms {quoted}"
    return "try the originals with --roms DIR"


def refusal(bus: "Board", where: str) -> str | None:
    """Why a halted program cannot run on our ROMs, if they are the cause. A patch may jam the CPU before it is seen."""
    for name, start in ROM_STARTS.items():
        if (patch := bus.find_patch(start)) > 0:
            return (
                f"the program changed ${patch:04X} ({patch}) in its copy of the {name} ROM, "
                f"where c64emu's own ROMs have other code; {advice()}"
            )
    if bus.halted == signals.UNSUPPORTED:
        return f"the program jumped to {where}, which c64emu's own ROMs do not support; {advice()}"
    if signals.ANNEX_START <= bus.pc < signals.ANNEX_END and bus.guard.marks[bus.pc]:
        return f"the program called a routine in a way that c64emu's own ROMs do not support; {advice()}"
    return None


def vice_folders() -> Iterator[Path]:
    """Folders that may hold the ROMs: first those of the VICE on the PATH."""
    for command in filter(None, map(shutil.which, ("x64sc", "x64"))):
        programs = Path(command).resolve().parent
        yield from (programs / "C64", programs.parent / "C64", programs.parent / "share" / "vice" / "C64")
    for place in USUAL_PLACES:
        pattern = place.replace("~", glob.escape(str(Path.home())))
        yield from (Path(found, "C64") for found in sorted(glob.glob(pattern), reverse=True))  # noqa: PTH207
