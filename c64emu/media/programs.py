"""Every BASIC program on a disk, on a tape or in an archive, for tools that read them all."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from c64emu.errors import C64Warning, InputError
from c64emu.formats.containers import TAPE_KINDS, files_on_tape
from c64emu.formats.escapes import spell
from c64emu.formats.program import Program, from_prg, parse_program
from c64emu.media.archive import DISK_KINDS, Item, unpack
from c64emu.media.choosing import included_files, is_program
from c64emu.media.disk import Disk
from c64emu.media.mounting import mount
from c64emu.media.software import open_software

Named = tuple[Program, str]  # with its name for messages, such as "work.d64(game)"


def basic_programs(path: Path, dialect: str | None = None) -> list[Named]:
    """A file that is a single program gives that, even if it is machine code."""
    items = unpack(path)
    if len(items) == 1 and items[0].kind not in (*DISK_KINDS, *TAPE_KINDS):
        return [(open_software(path, None, dialect).require_program(), items[0].name)]
    includes = included_files(items)
    if found := [named for item in items for named in _programs_in(item, dialect, includes) if named[0].is_basic]:
        return found
    raise InputError(f"{path} has no BASIC program in it")


def _programs_in(item: Item, dialect: str | None, includes: dict[str, str]) -> Iterator[Named]:
    """Entries that only decorate a directory have no blocks, and are passed over in silence."""
    if item.kind in DISK_KINDS:
        disk = Disk.of(mount(item))
        for entry in disk.ls():
            if entry.type == "prg" and entry.closed:
                try:
                    yield disk.program(entry), f"{item.name}({entry.name})"
                except InputError as error:
                    if entry.blocks and disk.medium.volume.image.read_chain(entry.entry.start).error:
                        warnings.warn(f"passed over: {error}", C64Warning, stacklevel=2)
    elif item.kind in TAPE_KINDS:
        for file in files_on_tape(item.read(), item.name):
            if file.type == "prg":
                with suppress(InputError):
                    yield from_prg(file.data, item.name), f"{item.name}({spell(file.name)})"
    elif is_program(item) and item.name not in includes:
        yield parse_program(item.read(), item.name, dialect, buffers=includes), item.name
