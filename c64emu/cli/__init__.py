"""The `c64emu` command. Each subcommand lives in its own module, imported only when it is asked for."""

import gc
import importlib
import os
from typing import Any

import click

from c64emu import __version__
from c64emu.cli.reporting import reporting

COMMANDS = {
    "check": "check",
    "dap": "debug",
    "debug": "debug",
    "disk": "disk",
    "list": "listings",
    "lsp": "lsp",
    "profile": "profile",
    "programs": "programs",
    "renumber": "renumber",
    "roms": "roms",
    "run": "run",
    "tokenize": "listings",
}


class Commands(click.Group):
    """Finds `NAME_command` in its module, and turns our errors into a message and an exit status."""

    def main(self, *args: Any, **options: Any) -> Any:
        """On Windows, click would expand `*`, `~`, `$` and `%` in every argument, and so in C64 names and keys too."""
        return super().main(*args, windows_expand_args=False, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"c64emu.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """A file in place of a command is run. A missing one gets the message of `run`, if it looks like a file."""
        is_file = args[0] not in COMMANDS and (os.path.lexists(args[0]) or not args[0].replace("-", "").isalnum())
        return super().resolve_command(ctx, ["run", *args] if is_file else args)

    def invoke(self, ctx: click.Context) -> object:
        with reporting():
            return super().invoke(ctx)


def release_collector() -> None:
    """Once the command's modules are in, which it need never examine. `__main__` has held it till then."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
@click.pass_context
def main(ctx: click.Context) -> None:
    """A Commodore 64 that needs no Commodore ROMs.

    `c64emu FILE` is short for `c64emu run FILE`. With nothing after it, `c64emu` opens a window at READY.
    """
    release_collector()
    if ctx.invoked_subcommand is None:
        from c64emu.cli.run import run_command

        ctx.invoke(run_command)
