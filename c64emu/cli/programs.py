"""`c64emu programs`."""

import click

from c64emu.catalogue import all_programs, locate
from c64emu.frontends.stdout import write_out


@click.command("programs")
def programs_command() -> None:
    """List the programs that `c64emu run` knows by name."""
    entries = all_programs()
    width = max(len(entry.name) for entry in entries)
    for entry in entries:
        note = " (downloaded on first use)" if entry.url and not locate(entry.name) else ""
        write_out(f"{entry.name:{width}}  {entry.description}{note}\n")
