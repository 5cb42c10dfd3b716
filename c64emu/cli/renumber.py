"""`c64emu renumber`."""

import warnings
from pathlib import Path

import click

from c64emu.cli.inputs import STANDARD_STREAM, dialect_option, read_input
from c64emu.cli.output import deliver, force_option, refuse_to_replace
from c64emu.errors import C64Warning, InputError
from c64emu.formats.document import decode, read_file
from c64emu.formats.lines import MAX_LINE_NUMBER, relink, word
from c64emu.formats.program import Program, parse_program, parse_text
from c64emu.language.renumber import Renumbering, edited_text, encoded_like


def _listing(program: Program, data: bytes, renumbering: Renumbering, dialect: str | None) -> dict[str, bytes]:
    """The new contents of each of the listing's files, once they have been seen to give the renumbered program."""
    assert program.source_map
    main, *included = program.source_map.files
    edits = renumbering.edits(program.source_map)
    contents = {main: data} | {file: read_file(file) for file in included}
    old = {file: decode(data, file) for file, data in contents.items()}
    new = {file: edited_text(old[file], {at: text for at, text in edits.items() if at.file == file}) for file in old}
    with warnings.catch_warnings(action="ignore", category=C64Warning):  # the first reading has given them
        reread = parse_text(new[main], main, dialect, new, problems=[])
    if reread.body != renumbering.body():
        raise InputError(
            f"{main} cannot be renumbered where it stands, as it is a web page or repeats a line; "
            "`c64emu list` makes a plain listing of it"
        )
    return {file: encoded_like(contents[file], old[file], new[file]) for file in old}


def _program_file(program: Program, data: bytes, renumbering: Renumbering) -> bytes | None:
    """The new contents of a .prg, for the same address as before. None for a file of any other kind."""
    head = len(data) - len(program.body)
    address = word(data) + head - 2
    if head < 2 or relink(data[head:], address) != program.body or head - 2 not in (1, len(program.below)):
        return None
    return data[:head] + relink(renumbering.body(), program.address, address)


@click.command("renumber")
@click.argument("file")
@click.option("-o", "--output", metavar="FILE", help="Where to write; - is standard output. [default: FILE itself]")
@click.option(
    "--start", type=click.IntRange(0, MAX_LINE_NUMBER), default=10, show_default=True, help="The first number."
)
@click.option(
    "--step", type=click.IntRange(1, MAX_LINE_NUMBER), default=10, show_default=True, help="From line to line."
)
@dialect_option
@force_option
def renumber_command(file: str, output: str | None, start: int, step: int, dialect: str | None, force: bool) -> None:
    """Give a program's lines new numbers, and follow them with every jump.

    FILE is a listing, a .prg file, or - for standard input. In a listing, nothing but the numbers changes.
    """
    data, name = read_input(file)
    program = parse_program(data, name, dialect)
    if not program.is_basic:
        raise InputError(f"{name} is machine code or data at ${program.address:04X}, and has no lines to renumber")
    renumbering = Renumbering(program.body, name, start, step)
    if program.source_map:
        contents = _listing(program, data, renumbering, dialect)
    elif prg := _program_file(program, data, renumbering):
        contents = {name: prg}
    else:
        raise InputError(f"{name} is not a plain .prg; make one with `c64emu tokenize`, and renumber that")
    if output is None and file != STANDARD_STREAM:
        for path, new in contents.items():
            deliver(new, Path(path))
    elif len(contents) > 1:
        raise InputError(f"{name} includes other files, so it can only be renumbered where it stands; leave out -o")
    elif output in (None, STANDARD_STREAM):
        deliver(decode(contents[name], name) if program.source_map else contents[name], None)
    else:
        if not force and Path(output) != Path(file):
            refuse_to_replace(Path(output))
        deliver(contents[name], Path(output))
