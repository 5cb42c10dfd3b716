"""One program on one machine, set up as the command line asks. Every front end is given one."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from c64emu.catalogue import NO_PROGRAM, Found, find_program
from c64emu.drive.peripherals import DiskSource, as_disks
from c64emu.errors import Failed, InputError
from c64emu.facade import C64
from c64emu.formats.draft import SourceError
from c64emu.formats.keys import encode_keys
from c64emu.formats.program import Program
from c64emu.machine.matrix import chord_of_code
from c64emu.media.software import Software, open_software

if TYPE_CHECKING:
    from c64emu.media.disk import Disk

FIRST_FREE_PAGE = 0x0800


class Options(NamedTuple):
    disk: Path | tuple[Path, ...] | None = None  # several are a set
    more_disks: tuple[Path, ...] = ()  # that come with the program, and form a set with its own
    scratch: bool = False
    write_protect: bool = False
    disk9: Path | None = None
    printer: Path | None = None
    cartridge: Path | None = None
    reu: int | None = None
    tape: Path | None = None
    debug_exit: bool = False
    roms: Path | None = None
    drive_rom: Path | None = None
    model: str = "pal"
    cia: str = "6526"
    seed: int | None = 0  # None for another one at each start
    dialect: str | None = None
    sys: int | None = None  # start with SYS to this address
    speed: float | None = None
    keys: str | None = None
    timeout: float | None = None
    timeout_from_last_key: bool = False  # rather than from the start


def file_stamp(path: Path) -> tuple[int, int] | None:
    """None while the file is missing or empty, as it is for a moment when an editor saves it."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_size) if status.st_size else None


def check_keys(text: str) -> str:
    """Keys as they are written in a shell or a script, where backslash and n is RETURN too."""
    keys = text.replace("\\n", "\n")
    for code in encode_keys(keys):
        chord_of_code(code)
    return keys


def first_disk(found: Found, scratch: bool) -> "Disk":
    """For a program that is given none: its own, or a throw-away one. Either starts with the files that it expects."""
    from c64emu.catalogue.disks import open_own_disk
    from c64emu.media.disk import Disk

    return Disk.in_memory(found.files) if scratch else open_own_disk(found)


class Session:
    """`c64` is the same machine throughout, and its time never goes back.

    A new session has started its program; with none, it is at READY. `keys` are for the front end to queue.
    """

    def __init__(
        self, program: str | os.PathLike[str] | None = None, options: Options | None = None, file: str | None = None
    ) -> None:
        self.options = options = options or Options()
        self._stamps: dict[Path, tuple[int, int] | None] = {}  # of the program's file and those that it includes
        self.program: Program | None = None
        self.keys = options.keys or ""
        found = NO_PROGRAM if program is None else find_program(program)
        software = self._read(found, file, options.more_disks)
        self._comes_on_disk, self._more_disks = bool(software.disks), options.more_disks
        disks, self._disk_title = self._choose_disks(found, software)
        self.c64 = C64(
            disks,
            write_protect=options.write_protect,
            disk9=options.disk9,
            printer=options.printer,
            roms=options.roms,
            drive_rom=options.drive_rom,
            model=options.model,
            cia=options.cia,
            seed=self._choose_seed(),
            reu=options.reu,
            tape=options.tape,
            debug_exit=options.debug_exit,
        )
        self.c64.cartridge.keeps_saves = not options.scratch
        if options.cartridge:
            self.c64.cartridge.insert(options.cartridge)
            self.c64.reset()
            self.c64.reseed(self.c64.seed)
        self.greeting = self.c64.output  # what these ROMs print at power-on
        self._start(found, file, software)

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
    def disk_name(self) -> str:
        """That of the disk in drive 8, with its place in its set."""
        disks = self.c64.disks
        name = self._disk_title or Path(self.c64.disk.medium.name).name
        return name if len(disks) == 1 else f"{name} ({disks.number} of {len(disks)})"

    @property
    def speed(self) -> float:
        """As a multiple of the original's; infinite for as fast as the host goes."""
        speed = self.options.speed or self._found.speed or 1
        return math.inf if speed == "max" else float(speed)

    @property
    def seconds_left(self) -> float:
        """Until the deadline."""
        c64, options = self.c64, self.options
        if self.deadline is None or options.timeout is None:
            return math.inf
        renewed = c64.last_key + c64.model.cycles_in(options.timeout) if options.timeout_from_last_key else 0
        return max(max(self.deadline, renewed) - c64.cycles, 0) / c64.model.hz

    def open(self, path: str | os.PathLike[str], file: str | None = None, runs: bool = True) -> None:
        """Run or only load another file of any kind. If that is bad, the error leaves the old program running."""
        found = find_program(path)
        software = self._read(found, file, ())
        comes_on_disk = bool(software.disks)
        disks, title = self._choose_disks(found, software)
        self.c64.insert(disks, write_protect=self.options.write_protect)
        self._comes_on_disk, self._more_disks, self._disk_title = comes_on_disk, (), title
        self._switch_on_again()
        self._start(found, file, software, runs)

    def restart(self) -> None:
        """Read the program's file again and run it from the start, with the disks as they are now."""
        try:
            software = self._read(self._found, self._file, self._more_disks)
        except SourceError as error:  # perhaps in a file that has just been included
            self._stamps.setdefault(Path(error.span.file), file_stamp(Path(error.span.file)))
            raise
        software.use_disks(list(self.c64.disks))
        self._switch_on_again()
        self._start(self._found, self._file, software)

    @contextmanager
    def requiring_storage(self, warns: bool = False) -> Iterator[None]:
        """Raise Failed if, by the end of the block, a drive has not stored something and the program does not know."""
        unstored = self.c64.unstored
        unstored.warns = warns
        try:
            yield
            self.c64.close()
            messages = [f"{self.path or 'at READY'}: {message}" for message in unstored]
            unstored.clear()
        finally:
            unstored.warns = True
        if messages:
            raise Failed("\n".join(messages))

    def has_changed(self) -> bool:
        """Whether a file of the program has been saved since the last call, or since the program was started."""
        before = self._stamps
        self._stamps = {path: file_stamp(path) or stamp for path, stamp in before.items()}
        if before != self._stamps and self._comes_on_disk:  # perhaps only by the program's own writing
            with suppress(InputError):
                return self._read(self._found, self._file, self._more_disks).program != self.program
        return before != self._stamps

    def _read(self, found: Found, file: str | None, more_disks: tuple[Path, ...]) -> Software:
        if found is NO_PROGRAM:
            return Software()
        software = open_software([found.path, *more_disks], file, self.options.dialect)
        if found.catalogued or self.options.disk:
            software.leave_folder()
        return software

    def _choose_disks(self, found: Found, software: Software) -> tuple[DiskSource, str]:
        """Drive 8 gets --disk, else the disks being run, else the program's own. --scratch is none of them.

        With them comes a title, unless the name of their file will do.
        """
        options, title = self.options, f"{found.name}'s disk"
        if options.scratch:
            disks, title = [disk.copy() for disk in software.disks], "scratch disk"
        elif options.disk or software.disks:
            disks, title = as_disks(options.disk or software.disks), ""
        elif software.snapshot:
            from c64emu.machine.snapshot_file import disks_in_snapshot

            disks = disks_in_snapshot(software.snapshot, options.roms, options.drive_rom)
        else:
            disks = []
        software.use_disks(disks)
        return disks or partial(first_disk, found, options.scratch), title

    def _choose_seed(self) -> int:
        return int.from_bytes(os.urandom(4)) + 1 if self.options.seed is None else self.options.seed

    def _switch_on_again(self) -> None:
        """A reset alone would leave the last program's bytes and held keys to the next one."""
        c64 = self.c64
        with C64(roms=self.options.roms, model=self.options.model, cia=self.options.cia) as fresh:
            c64.ram[FIRST_FREE_PAGE:] = fresh.ram[FIRST_FREE_PAGE:]
        c64.release()
        for port, path in (c64.cartridge, self.options.cartridge), (c64.tape, self.options.tape):
            port.eject()
            if path:
                port.insert(path)
        c64.reset()
        c64.reseed(self._choose_seed())

    def _start(self, found: Found, file: str | None, software: Software, runs: bool = True) -> None:
        c64, timeout = self.c64, self.options.timeout
        source_map = software.program.source_map if software.program else None
        included = map(Path, source_map.files[1:] if source_map else ())
        self._found, self._file = found, file
        self._stamps = {path: file_stamp(path) for path in (found.path, *included)}
        self.program = software.program
        if not runs:
            software.program = None
        c64.start(software, self.options.sys)
        if self.program and not runs:
            c64.load(self.program)
        self.deadline = None if timeout is None or timeout == math.inf else c64.cycles + c64.model.cycles_in(timeout)
