"""One program on one machine, set up as the command line asks. Every front end is given one."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from c64emu.catalogue import Found, find_program, own_disk
from c64emu.drive import Disk
from c64emu.errors import InputError
from c64emu.formats.program import Program, read_program
from c64emu.machine import C64

NO_PROGRAM = Found(Path(), "ready", catalogued=True)  # has a disk of its own, so that SAVE at READY lasts too
# A file that loads over the top of the stack or over a vector starts by itself.
AUTOSTART_CELLS = (0x01F8, 0x0303, 0x0305, 0x0309, 0x0315, 0x0325, 0x0327, 0x0329, 0x032D)
FIRST_FREE_PAGE = 0x0800


@dataclass(frozen=True)
class Options:
    disk: Path | None = None
    scratch: bool = False
    write_protect: bool = False
    disk9: Path | None = None
    printer: Path | None = None
    roms: Path | None = None
    model: str = "pal"
    seed: int = 0
    dialect: str | None = None
    sys: int | None = None  # start with SYS to this address
    speed: float | None = None
    keys: str | None = None
    timeout: float | None = None


def is_image(path: Path) -> bool:
    return path.suffix.lower() == ".d64"


def start_command(program: Program, address: int | None) -> str:
    """What a person would type to start it."""
    if address is not None:
        return f"sys{address}"
    if program.is_basic:
        return "run"
    loaded = range(program.address, program.address + len(program.body))
    return "" if any(cell in loaded for cell in AUTOSTART_CELLS) else f"sys{program.address}"


class Session:
    """`c64` is the same machine throughout, and its time never goes back.

    A new session has started its program; with none, it is at READY. `keys` are for the front end to queue.
    """

    def __init__(
        self, program: str | os.PathLike[str] | None = None, options: Options | None = None, file: str | None = None
    ) -> None:
        self.options = options = options or Options()
        self.keys = options.keys or ""
        found = NO_PROGRAM if program is None else find_program(program)
        self.program = self._read(found, file)
        disk, self.disk_name = self._choose_disk(found)
        self.c64 = C64(
            disk,
            write_protect=options.write_protect,
            disk9=options.disk9,
            printer=options.printer,
            roms=options.roms,
            model=options.model,
            seed=options.seed,
        )
        self._start(found, file)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.c64.close()

    @property
    def name(self) -> str:
        """The program's, for a title. Empty if there is none."""
        return "" if self._found is NO_PROGRAM else self._found.name

    @property
    def path(self) -> Path | None:
        """The file that the program came from."""
        return None if self._found is NO_PROGRAM else self._found.path

    @property
    def speed(self) -> float:
        """As a multiple of the original's; infinite for as fast as the host goes."""
        speed = self.options.speed or self._found.speed or 1
        return math.inf if speed == "max" else float(speed)

    def open(self, path: str | os.PathLike[str]) -> None:
        """Run another program or disk image. If that is bad, the error leaves the old program running."""
        found = find_program(path)
        program = self._read(found, None)
        disk, name = self._choose_disk(found)
        self.c64.insert(disk, write_protect=self.options.write_protect)
        self.program, self.disk_name = program, name
        self._switch_on_again()
        self._start(found, None)

    def restart(self) -> None:
        """Read the program's file again and run it from the start, with the disk as it is now."""
        self.program = self._read(self._found, self._file)
        self._switch_on_again()
        self._start(self._found, self._file)

    def _read(self, found: Found, file: str | None) -> Program | None:
        if is_image(found.path):
            return Disk(found.path).program(file)
        if file is not None:
            raise InputError(f"{found.path} is not a .d64 image, so it has no program {file!r} in it")
        return None if found is NO_PROGRAM else read_program(found.path, self.options.dialect)

    def _choose_disk(self, found: Found) -> tuple[Disk, str]:
        """Drive 8 is --disk, else the image being run, else the program's own. --scratch keeps none of them."""
        image = self.options.disk or (found.path if is_image(found.path) else None)
        if self.options.scratch:
            return Disk(image).copy() if image else Disk.in_memory(found.files), "scratch disk"
        if image:
            return Disk(image), image.name
        return Disk.on_first_write(own_disk(found), found.files), f"{found.name}'s disk"

    def _switch_on_again(self) -> None:
        """A reset alone would leave the last program's bytes and held keys to the next one."""
        c64 = self.c64
        with C64(roms=self.options.roms, model=self.options.model) as fresh:
            c64.ram[FIRST_FREE_PAGE:] = fresh.ram[FIRST_FREE_PAGE:]
        c64.release()
        c64.reset()
        c64.reseed(self.options.seed)

    def _start(self, found: Found, file: str | None) -> None:
        c64, timeout = self.c64, self.options.timeout
        self._found, self._file = found, file
        if self.program:
            c64.type(start_command(self.program, self.options.sys))
            c64.load(self.program)
            c64.type("\n")
        self.deadline = None if timeout is None else c64.cycles + round(timeout * c64.model.hz)
