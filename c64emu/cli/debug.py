"""`c64emu debug` and `c64emu dap`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from c64emu.cli.inputs import STANDARD_STREAM, stdin_for_thread
from c64emu.cli.options import PATH, amount, open_session, session_options, split_names
from c64emu.errors import InputError
from c64emu.frontends.interrupts import shell_statuses
from c64emu.frontends.session import Session

if TYPE_CHECKING:
    from c64emu.frontends.dap.server import Launch


def open_debugged(program: str, more: tuple[str, ...], headless: bool, script: Path | None, **options: Any) -> Session:
    if script or program == STANDARD_STREAM:
        raise click.UsageError("the debugger takes its commands from standard input, and no --script or program there")
    name, options["more_disks"] = split_names(more)
    return open_session(program, name, headless, **options)


@click.command("debug")
@click.argument("program")
@click.argument("more", nargs=-1, metavar="[NAME] [DISK]...")
@click.option("--headless", is_flag=True, help="No window: what the program prints goes to stdout.")
@click.option(
    "--labels",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Names for machine code, in VICE's form. [default: PROGRAM's name with .vs, .lbl, .sym or .labels]",
)
@click.option("--speed", type=amount("max"), metavar="N|max", help="In the window, as a multiple of the original's.")
@session_options
def debug_command(labels: tuple[Path, ...], **options: Any) -> None:
    """Debug a program at a prompt with pdb's commands, backwards too. `help` there lists them.

    PROGRAM is anything that `run` takes. It stops at its first statement or instruction.
    """
    from c64emu.frontends.debug.prompt import Prompt

    with shell_statuses(), open_debugged(**options) as session:
        Prompt(session, labels).run(options["headless"])


def launch(arguments: list[str]) -> "Launch":
    from c64emu.frontends.dap.server import Launch

    try:
        options = debug_command.make_context("debug", arguments, help_option_names=[]).params
        labels = options.pop("labels")
        return Launch(open_debugged(**options), labels, options["headless"])
    except click.ClickException as error:
        raise InputError(error.format_message()) from None


@click.command("dap")
def dap_command() -> None:
    """Be an editor's debug adapter, on standard input and output."""
    from c64emu.frontends.dap.server import Server

    with shell_statuses():
        Server(sys.stdout.buffer, launch).serve(stdin_for_thread())
