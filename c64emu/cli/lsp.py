"""`c64emu lsp`."""

import sys

import click

from c64emu.cli.check import ignore_option
from c64emu.cli.inputs import dialect_option, stdin_for_thread


@click.command("lsp")
@ignore_option
@dialect_option
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
def lsp_command(ignore: list[str], dialect: str | None) -> None:
    """Be an editor's language server for BASIC, on standard input and output."""
    from c64emu.frontends.lsp.connection import serve
    from c64emu.frontends.lsp.server import Server

    serve(Server(ignore, dialect), stdin_for_thread(), sys.stdout.buffer)
