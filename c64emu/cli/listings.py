"""`c64emu tokenize` and `c64emu list`."""

import sys
import warnings
from pathlib import Path

import click

from c64emu.errors import C64Warning, InputError
from c64emu.formats.lines import bytes_after_end
from c64emu.formats.listing import list_program
from c64emu.formats.program import DIALECTS, MAX_FILE_BYTES, Program, parse_program, read_program
from c64emu.storage import write_atomically

STANDARD_STREAM = "-"

dialect_option = click.option(
    "--dialect",
    type=click.Choice(DIALECTS),
    help="How to read a listing's capitals, in place of the guess: shifted everywhere (petcat), "
    "nowhere (upper) or in strings (mixed).",
)
force_option = click.option("-f", "--force", is_flag=True, help="Replace the output file, whatever it is.")


def _read(source: str, dialect: str | None) -> Program:
    if source == STANDARD_STREAM:
        return parse_program(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input", dialect)
    from c64emu.catalogue import find_program

    return read_program(find_program(source).path, dialect)


def _write(data: bytes, output: str, replace: bool) -> None:
    if output == STANDARD_STREAM:
        click.echo(data, nl=False)
        return
    path = Path(output)
    if not replace and path.is_file() and path.stat().st_size:
        raise InputError(f"{path} exists; add --force to replace it")
    write_atomically(path, data)


@click.command("tokenize")
@click.argument("listing")
@click.option("-o", "--output", metavar="FILE.prg", help="Where to write; - is standard output. [default: LISTING.prg]")
@dialect_option
@force_option
def tokenize_command(listing: str, output: str | None, dialect: str | None, force: bool) -> None:
    """Turn a listing into a .prg file.

    LISTING is a text file, an article or a web page, or - for standard input.
    """
    program = _read(listing, dialect)
    # A .prg that is named as the output is rebuilt, as a compiler would; anything else is taken for a slip.
    rebuilds = output is not None and output.lower().endswith(".prg") and not listing.lower().endswith(".prg")
    if output is None:
        output = listing if listing == STANDARD_STREAM else str(Path(listing).with_suffix(".prg"))
    _write(program.prg, output, replace=force or rebuilds)


@click.command("list")
@click.argument("file")
@click.option("-o", "--output", metavar="FILE.bas", default=STANDARD_STREAM, help="Write to this file.")
@dialect_option
@force_option
def list_command(file: str, output: str, dialect: str | None, force: bool) -> None:
    """Print a BASIC program as text, in petcat's conventions.

    FILE is a .prg, .p00 or .t64 file, a listing, a program's name, or - for standard input.
    """
    program = _read(file, dialect)
    _write(list_program(program).encode(), output, replace=force)
    if rest := bytes_after_end(program.body):
        message = f"{file} has {rest:,} more bytes after its last whole line, which are not in the listing"
        warnings.warn(message, C64Warning, stacklevel=1)
