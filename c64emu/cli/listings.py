"""`c64emu tokenize` and `c64emu list`."""

from pathlib import Path

import click

from c64emu.cli.inputs import STANDARD_STREAM, dialect_option, read_input
from c64emu.cli.output import deliver, force_option, refuse_to_replace
from c64emu.formats.lines import split_lines
from c64emu.formats.program import Program, parse_program


def _read(source: str, member: str | None, dialect: str | None) -> Program:
    if source == STANDARD_STREAM:
        return parse_program(*read_input(source), dialect, member)
    from c64emu.catalogue import find_program
    from c64emu.media.software import open_software

    return open_software(find_program(source).path, member, dialect).require_program()


def _write(contents: str | bytes, output: str, may_replace: bool) -> None:
    path = None if output == STANDARD_STREAM else Path(output)
    if path and not may_replace:
        refuse_to_replace(path)
    deliver(contents, path)


def _crunched(program: Program) -> tuple[Program, str]:
    """The smaller program, and what to say about it."""
    from c64emu.language.crunch import crunch

    body, obstacle = crunch(program.body) if program.is_basic else (program.body, "it is not BASIC")
    if obstacle:
        return program, f"{program.name} was not crunched, because {obstacle}"
    old, new = len(program.prg), len(program.prg) - len(program.body) + len(body)
    lines = " to ".join(f"{sum(1 for _ in split_lines(text)):,}" for text in (program.body, body))
    note = f"crunched {old:,} bytes to {new:,}, which saved {old - new:,} ({1 - new / old:.0%}), and {lines} lines"
    return program._replace(body=body), note


@click.command("tokenize")
@click.argument("listing")
@click.option("-o", "--output", metavar="FILE.prg", help="Where to write; - is standard output. [default: LISTING.prg]")
@click.option("--crunch", is_flag=True, help="Drop REMs and spaces, and join lines where that is safe.")
@dialect_option
@force_option
def tokenize_command(listing: str, output: str | None, crunch: bool, dialect: str | None, force: bool) -> None:
    """Turn a listing into a .prg file.

    LISTING is a text file, an article or a web page, or - for standard input.
    """
    program = _read(listing, None, dialect)
    # A .prg that is named as the output is rebuilt, as a compiler would; anything else is taken for a slip.
    rebuilds = output is not None and output.lower().endswith(".prg") and not listing.lower().endswith(".prg")
    if output is None:
        output = listing if listing == STANDARD_STREAM else str(Path(listing).with_suffix(".prg"))
    program, note = _crunched(program) if crunch else (program, "")
    _write(program.prg, output, may_replace=force or rebuilds)
    if note:
        click.echo(f"c64emu: {note}", err=True)


@click.command("list")
@click.argument("file")
@click.argument("name", required=False)
@click.option("-o", "--output", metavar="FILE.bas", default=STANDARD_STREAM, help="Write to this file.")
@click.option("--abbreviate", is_flag=True, help="Abbreviate the keywords, and give each line's length in a comment.")
@dialect_option
@force_option
def list_command(file: str, name: str | None, output: str, abbreviate: bool, dialect: str | None, force: bool) -> None:
    """Print a BASIC program as text, in petcat's conventions.

    FILE is a .prg, .p00, .t64 or .d64 file, a listing, a program's name, or - for standard input. Of a .d64 or .t64,
    the first program is listed, or the one called NAME.
    """
    from c64emu.formats.listing import list_program

    _write(list_program(_read(file, name, dialect), abbreviate), output, may_replace=force)
