"""The options that `c64emu run` and `c64emu profile` share, and the kinds of value that they take."""

import math
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from c64emu.cli.inputs import STANDARD_STREAM, dialect_option
from c64emu.errors import InputError
from c64emu.formats.document import STANDARD_INPUT
from c64emu.frontends.session import Options, Session, check_keys
from c64emu.machine.models import CIAS, MODELS
from c64emu.media.archive import DISK_SUFFIXES

HEADLESS_TIMEOUT = 3600.0
PATH = click.Path(path_type=Path)

Function = TypeVar("Function", bound=Callable[..., Any])


def amount(unlimited: str) -> Callable[[str], float]:
    """A number above zero, or this word for no limit."""

    def number(value: str) -> float:
        with suppress(ValueError):
            if (found := math.inf if value.lower() == unlimited else float(value)) > 0:
                return found
        raise click.BadParameter(f"{value!r} is neither a number above 0 nor {unlimited}")

    return number


def address(value: str) -> int:
    with suppress(ValueError):
        if 0 <= (found := int(value.replace("$", "0x", 1), 0)) <= 0xFFFF:
            return found
    raise click.BadParameter(f"{value!r} is not an address, such as 49152, $c000 or 0xc000")


def keys(value: str) -> str:
    try:
        return check_keys(value)
    except InputError as error:
        raise click.BadParameter(str(error)) from None


class OutputFile(click.Path):
    """Checked before the run, so that a slip in its name neither wastes the run nor overwrites another kind of file."""

    def __init__(self, suffix: str | None = None) -> None:
        super().__init__(dir_okay=False, writable=True, readable=False, path_type=Path)
        self.suffix = suffix

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(os.fsdecode(super().convert(value, param, ctx)))
        if self.suffix and path.suffix.lower() != self.suffix:
            self.fail(f"the name must end in {self.suffix}, and {value!r} does not", param, ctx)
        if not self.suffix and path.suffix.lower() in (".bas", ".prg", ".p00", ".t64", ".tap", ".crt", *DISK_SUFFIXES):
            self.fail(f"{value!r} is the name of a program or a disk; choose another", param, ctx)
        if not path.parent.is_dir():
            self.fail(f"there is no folder {str(path.parent)!r}", param, ctx)
        return path


SESSION_OPTIONS = [
    click.option(
        "--disk",
        type=PATH,
        multiple=True,
        metavar="IMAGE|FOLDER",
        help="The disk for drive 8; give it again for a set. [default: the program's own disk]",
    ),
    click.option("--scratch", is_flag=True, help="Give drive 8 a throw-away disk, or a copy of the image being run."),
    click.option("--write-protect", is_flag=True, help="Write-protect the disk in drive 8."),
    click.option("--disk9", type=PATH, metavar="IMAGE", help="Add a second drive, device 9, with this disk."),
    click.option("--printer", type=OutputFile(), metavar="FILE", help="Add a printer, device 4, whose text goes here."),
    click.option(
        "--roms", type=PATH, metavar="DIR", help="Use the ROMs in this folder [default: C64EMU_ROMS, or ours]."
    ),
    click.option("--drive-rom", type=PATH, metavar="FILE", help="Make drive 8 a 1541 that always runs this ROM."),
    click.option("--cartridge", type=PATH, metavar="FILE.crt", help="Plug this cartridge in before switching on."),
    click.option("--reu", type=int, metavar="KIB", help="Add a RAM expansion: 128, 256, 512 and so on up to 16384."),
    click.option("--tape", type=PATH, metavar="FILE.tap", help="Put this tape into the Datasette, and press PLAY."),
    click.option("--debug-exit", is_flag=True, help="End at a write to $D7FF, with that byte as the exit status."),
    click.option("--model", type=click.Choice(list(MODELS), case_sensitive=False), default="pal", show_default=True),
    click.option("--cia", type=click.Choice(list(CIAS)), default="6526", help="The CIAs' kind. [default: 6526]"),
    click.option("--seed", type=int, metavar="N", help="For RND(0) and RND(-TI). [default: 0 headless, else random]"),
    dialect_option,
    click.option("--sys", type=address, help="Start with SYS ADDRESS. [default for machine code: where it loads]"),
    click.option(
        "--keys",
        metavar="TEXT",
        type=keys,
        help=r"Type each key when the program looks for one, as in 'bob\n{f1}'. Stdin is then not read.",
    ),
    click.option("--script", type=PATH, metavar="FILE", help="Run headless, and follow the steps in this file."),
    click.option(
        "--timeout",
        type=amount("none"),
        metavar="SECONDS|none",
        help=f"Give up after so many emulated seconds. [default: headless {HEADLESS_TIMEOUT:g} after the last key]",
    ),
]


def session_options(command: Function) -> Function:
    for option in reversed(SESSION_OPTIONS):
        command = option(command)
    return command


def keep_apart(output: Path | None, *inputs: str | Path | None) -> None:
    """Refuse to write into a file that the command reads."""
    for given in inputs:
        with suppress(OSError):
            if output and given and output.is_file() and output.samefile(given):
                raise InputError(f"{output} is also an input of this command; write to another file")


def split_names(words: tuple[str, ...]) -> tuple[str | None, tuple[Path, ...]]:
    """What follows PROGRAM: the name of a program in it, and further disks, which are known by their suffixes."""
    disks = [word for word in words if word.lower().endswith(DISK_SUFFIXES) and os.path.lexists(word)]
    names = [word for word in words if word not in disks]
    if len(names) > 1:
        raise click.UsageError(f"{names[-1]!r} is not a disk image, and {names[0]!r} is already the program's name")
    return names[0] if names else None, tuple(map(Path, disks))


def open_session(program: str | None, file: str | None, headless: bool, **options: Any) -> Session:
    """A headless run is the same each time and cannot go on for ever, unless the options say otherwise."""
    if options["disk"] and options["scratch"]:
        raise click.UsageError("--disk and --scratch both choose the disk in drive 8; give one of them")
    if options["sys"] is not None and program is None:
        raise click.UsageError("--sys needs a program to load")
    keep_apart(options["printer"], program, options["cartridge"], options["tape"], options["drive_rom"])
    if options["seed"] is None and headless:
        options["seed"] = 0
    if options["timeout"] is None and headless:
        options |= {"timeout": HEADLESS_TIMEOUT, "timeout_from_last_key": True}
    return Session(STANDARD_INPUT if program == STANDARD_STREAM else program, Options(**options), file)


def read_script(path: Path | None) -> Callable[[Session], None] | None:
    if path is None:
        return None
    from c64emu.frontends.script import Script

    return Script(path)
