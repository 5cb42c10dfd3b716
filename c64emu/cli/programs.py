"""`c64emu programs`."""

import click

from c64emu.catalogue import all_programs, locate


@click.command("programs")
def programs_command() -> None:
    """List the programs that `c64emu run` knows by name."""
    entries = all_programs()
    width = max(len(entry.name) for entry in entries)
    for entry in entries:
        note = " (downloaded on first use)" if entry.url and not locate(entry.name) else ""
        click.echo(f"{entry.name:{width}}  {entry.description}{note}")
