"""`c64emu disk`."""

import sys
from itertools import count
from pathlib import Path

import click

from c64emu.catalogue.disks import find_disk, owner_name
from c64emu.cli.inputs import STANDARD_STREAM, dialect_option, expand_wildcards
from c64emu.cli.output import deliver, refuse_to_replace
from c64emu.errors import InputError, StorageError
from c64emu.formats.containers import pc64_type
from c64emu.frontends.stdout import write_out
from c64emu.media.browsing import disks_to_read
from c64emu.media.convert import FILE_TYPES, name_for_disk, read_for_disk
from c64emu.media.disk import Disk, File
from c64emu.media.own import own_disks

image_argument = click.argument("image", callback=lambda _context, _parameter, name: find_disk(name))


@click.group("disk")
def disk_command() -> None:
    """Make, list and change disks.

    IMAGE is a .d64, .g64, .d71 or .d81 file, a .zip or .gz that holds one, or a folder. Name a program in its place to
    reach the disk that it saved to when it ran with no --disk, or `ready` for the one used with no program. `ls` and
    `get` also read a .tap or .t64 tape.

    Names on a disk are written as `ls` shows them, and may hold the wildcards * and ?.
    """


def _to_change(image: str) -> Disk:
    disk = Disk(image)
    if disk.medium.title:
        click.echo(f"c64emu: {image} stays as it is; changes go to the copy that it runs with, {disk.path}", err=True)
    return disk


@disk_command.command()
@click.argument("image")
@click.option("--name", help="The disk's name, up to 16 characters. [default: that of IMAGE]")
@click.option("--id", "disk_id", help="Its two-character ID. [default: 01]")
@click.option("-f", "--force", is_flag=True, help="Replace IMAGE if it exists.")
def new(image: str, name: str | None, disk_id: str | None, force: bool) -> None:
    """Make an empty disk, of the kind that the suffix names: .d64, .g64, .d71 or .d81."""
    Disk.new(image, name, disk_id, overwrite=force)


@disk_command.command()
@click.argument("image", required=False)
@click.argument("pattern", required=False)
def ls(image: str | None, pattern: str | None) -> None:
    """List the directory. With no IMAGE, list the programs' own disks."""
    if image is not None:
        write_out("\n".join(disk.directory(pattern) for disk in disks_to_read(find_disk(image))))
        return
    rows = [(owner_name(disk, owner), disk) for disk, owner in own_disks()]
    width = max((len(name) for name, _ in rows), default=0)
    for name, disk in rows:
        write_out("".join(char if char.isprintable() else "?" for char in f"{name:{width}}  {disk}") + "\n")
    if not rows:
        click.echo("c64emu: no program has saved to a disk of its own yet", err=True)


@disk_command.command()
@image_argument
@click.argument("files", nargs=-1, required=True, callback=lambda _, __, files: tuple(expand_wildcards(files)))
@click.option(
    "-n",
    "--name",
    help="The name on the disk, for one file; on a tape, which file. [default: its own]",
)
@click.option("-t", "--type", "file_type", type=click.Choice(FILE_TYPES, case_sensitive=False), help="The file type.")
@click.option("--record-length", type=click.IntRange(1, 254), help="Store a REL file with records of this length.")
@click.option("--raw", is_flag=True, help="Store the bytes as they are.")
@dialect_option
@click.option("-f", "--force", is_flag=True, help="Replace files that have the same name.")
def put(
    image: str,
    files: tuple[str, ...],
    name: str | None,
    file_type: str | None,
    record_length: int | None,
    raw: bool,
    dialect: str | None,
    force: bool,
) -> None:
    """Copy files to the disk: all of them, or none.

    A listing is tokenised, and other text becomes a SEQ file in PETSCII. Files that end in .prg, .seq, .usr or .rel
    are stored as they are.
    """
    if name is not None and len(files) > 1:
        raise InputError("--name is for one file at a time")
    disk = _to_change(image)
    sources: dict[bytes, str] = {}
    for source in files:
        own_name = read_for_disk(source, None, raw, dialect, name).name if pc64_type(source) else b""
        if (other := sources.setdefault(own_name or name_for_disk(source), source)) != source:
            raise InputError(f"{other} and {source} would get the same name on the disk; put one of them with --name")
    with disk.together():
        stored = [
            disk.put(source, name, file_type, overwrite=force, raw=raw, dialect=dialect, record_length=record_length)
            for source in sources.values()
        ]
    for source, file in zip(sources.values(), stored, strict=True):
        write_out(f'{source} -> "{file.name}" {file.type}, {file.blocks} block{"s" * (file.blocks != 1)}\n')


@disk_command.command()
@image_argument
@click.argument("names", nargs=-1)
@click.option("-o", "--output", metavar="PATH", default=".", help="A folder, a file, or - for standard output.")
@click.option("-t", "--text", is_flag=True, help="Give a BASIC program as a listing, and other files as text.")
@click.option("--salvage", is_flag=True, help="Take as much of a damaged file as can be read.")
@click.option("-f", "--force", is_flag=True, help="Replace files that exist.")
def get(image: str, names: tuple[str, ...], output: str, text: bool, salvage: bool, force: bool) -> None:
    """Copy files from the disk, or all of them if none is named.

    An output file that ends in .bas or .txt gets text. A file that cannot be read does not stop the others.
    """
    disks = disks_to_read(image)
    found = [(disk, file) for disk in disks for file in _wanted(disk, names, disks)]
    files = [file for _, file in found]
    text = text or output.lower().endswith((".bas", ".txt"))
    try:
        targets = _targets(files, output, text, is_one=len(names) == 1 and not set(names[0]) & set("*?"))
        for path in filter(None, targets):
            if path.exists() and path.samefile(image):
                raise InputError(f"cannot write {path}: it is the disk image")
            if not force:
                refuse_to_replace(path)
    except OSError as error:
        raise StorageError(f"cannot write to {output}: {error.strerror}") from None
    failed = False
    for (disk, file), target in zip(found, targets, strict=True):
        try:
            contents = disk.get_text(file, salvage) if text else disk.get(file, salvage)
        except InputError as error:
            click.echo(f"c64emu: {error}", err=True)
            failed = True
            continue
        deliver(contents, target)
        if target:
            write_out(f'"{file.name}" -> {target}\n')
    if failed:
        sys.exit(2)


def _wanted(disk: Disk, names: tuple[str, ...], disks: list[Disk]) -> list[File]:
    """Of a set, any of the disks may have the file."""
    if not names:
        return [file for file in disk.ls() if file.type != "del"]
    return disk.find(*(name for name in names if name in disk or not any(name in other for other in disks)))


def _targets(files: list[File], output: str, text: bool, is_one: bool) -> list[Path | None]:
    """Where each file goes; None is standard output. Names that would clash on any host get a number.

    An output that does not exist is a file if it has a suffix or `is_one` name was given, and otherwise a folder.
    """
    if output == STANDARD_STREAM:
        return [None] * len(files)
    folder = Path(output)
    if not (folder.is_dir() or output.endswith(("/", "\\"))) and (is_one or folder.suffix or folder.exists()):
        if len(files) != 1:
            raise InputError(f"{len(files)} files cannot go into the one file {output}; end a folder's name with /")
        return [folder]
    folder.mkdir(parents=True, exist_ok=True)
    targets: dict[str, Path] = {}
    for file in files:
        suffix = ("bas" if file.type == "prg" else "txt") if text else file.type.replace("???", "bin")
        spellings = (f"{file.host_name}{f'~{number}' * (number > 1)}.{suffix}" for number in count(1))
        name = next(name for name in spellings if name.lower() not in targets)
        if (folder / name).is_symlink():
            raise InputError(f"{folder / name} is a link, which a name from a disk may not follow; remove it first")
        targets[name.lower()] = folder / name
    return list(targets.values())


@disk_command.command()
@image_argument
@click.argument("names", nargs=-1, required=True)
@click.option("-f", "--force", is_flag=True, help="Remove locked files too.")
def rm(image: str, names: tuple[str, ...], force: bool) -> None:
    """Remove files from the disk."""
    for file in _to_change(image).rm(*names, force=force):
        write_out(f'removed "{file.name}"\n')


@disk_command.command()
@image_argument
@click.argument("old")
@click.argument("new")
@click.option("-f", "--force", is_flag=True, help="Replace a file that has the new name.")
def mv(image: str, old: str, new: str, force: bool) -> None:
    """Rename a file on the disk."""
    _to_change(image).mv(old, new, overwrite=force)


@disk_command.command()
@image_argument
def check(image: str) -> None:
    """Report what is wrong with the disk, and exit with 1 if anything is. It changes nothing."""
    faults = {disk.medium.name: disk.check() for disk in Disk.all_in(image)}
    for name, found in faults.items():
        for fault in found or ["no faults found"]:
            write_out(f"{name}: {fault}\n")
    sys.exit(1 if any(faults.values()) else 0)
