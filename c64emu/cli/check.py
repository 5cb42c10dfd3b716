"""`c64emu check`."""

import gc
import os
import sys
from collections.abc import Collection
from functools import partial

import click

from c64emu.cli.inputs import STANDARD_STREAM, dialect_option, expand_wildcards, read_input
from c64emu.errors import InputError
from c64emu.formats.document import decode, is_text
from c64emu.formats.draft import SourceError
from c64emu.formats.program import Program, parse_program, parse_text
from c64emu.frontends.stdout import write_out
from c64emu.language.findings import RULES
from c64emu.language.outline import FEW_COLLECTIONS
from c64emu.language.report import Report, report

_RULE_TABLE = "\b\nThe rules:\n" + "\n".join(f"  {rule:18}{meaning}" for rule, meaning in RULES.items())


def _stored_programs(file: str, dialect: str | None) -> list[tuple[Program, str]]:
    """What a name or a file of any kind holds."""
    from c64emu.catalogue import find_program
    from c64emu.media.programs import basic_programs

    return basic_programs(find_program(file).path, dialect)


def _reports(file: str, dialect: str | None, ignore: Collection[str]) -> list[Report]:
    is_piped = file == STANDARD_STREAM
    data, file = read_input(file) if is_piped or os.path.isfile(file) else (b"", file)  # noqa: PTH113
    problems: list[SourceError] = []
    if is_piped or (data and is_text(data)):
        try:
            programs = [(parse_program(data, file, dialect), file)]
        except SourceError:
            programs = [(parse_text(decode(data, file), file, dialect, problems=problems), file)]
    else:
        programs = _stored_programs(file, dialect)
    for program, name in programs:
        if not program.is_basic:
            raise InputError(f"{name} is machine code or data at ${program.address:04X}, and only BASIC can be checked")
    return [found for program, name in programs for found in report(program, name, ignore, problems)]


def _spare_the_collector() -> None:
    """It would take a third of the time, in walking the trees as they grow."""
    click.get_current_context().call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(FEW_COLLECTIONS)


def _rules(ctx: click.Context, param: click.Parameter, lists: tuple[str, ...]) -> list[str]:
    choice = click.Choice(list(RULES), case_sensitive=False)
    return [choice.convert(rule.strip(), param, ctx) for rules in lists for rule in rules.split(",")]


ignore_option = click.option(
    "--ignore", multiple=True, metavar="RULE,...", callback=_rules, help="Turn these rules off."
)


def _as_json(reports: list[Report]) -> str:
    import json

    rows = [found.span._asdict() | found._asdict() for found in reports]
    return json.dumps([{key: value for key, value in row.items() if key != "span"} for row in rows], indent=2) + "\n"


@click.command("check", epilog=_RULE_TABLE)
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@ignore_option
@click.option("--strict", is_flag=True, help="Exit with 1 for a warning too.")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as a JSON list.")
@dialect_option
def check_command(files: tuple[str, ...], ignore: list[str], strict: bool, as_json: bool, dialect: str | None) -> None:
    """Find mistakes in BASIC programs without running them.

    Each FILE is a listing, a program file, a disk, a tape, an archive, or - for standard input. A sound program prints
    nothing. The status is 1 if there is an error, and 2 if a file cannot be read. REM NOCHECK at the end of a line
    turns off every rule for that line, or the rules that are named after it.
    """
    _spare_the_collector()
    reports: list[Report] = []
    status = 0
    for file in expand_wildcards(files):
        try:
            reports += (fresh := _reports(file, dialect, ignore))
        except InputError as error:
            click.echo(f"c64emu: {error}", err=True)
            status = 2
        else:
            if not as_json:
                write_out("".join(f"{found}\n" for found in fresh))
    if as_json:
        write_out(_as_json(reports))
    sys.exit(status or int(any(strict or found.severity == "error" for found in reports)))
