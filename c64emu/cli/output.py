"""Where the commands that convert files put them."""

import os
import sys
from pathlib import Path

import click

from c64emu.errors import InputError
from c64emu.frontends.stdout import write_out
from c64emu.storage import write_atomically

force_option = click.option("-f", "--force", is_flag=True, help="Replace the output file, whatever it is.")


def refuse_to_replace(path: Path) -> None:
    """An empty file, as mktemp makes, has nothing to lose."""
    # Unlike Path's, this test says no where it may not look, and leaves the reason for the writing to give.
    if os.path.isfile(path) and path.stat().st_size:  # noqa: PTH113
        raise InputError(f"{path} exists; add --force to replace it")


def deliver(contents: str | bytes, path: Path | None) -> None:
    """To a file, or with no path to standard output. A terminal would obey the control codes in bytes."""
    if path:
        write_atomically(path, contents.encode() if isinstance(contents, str) else contents)
    elif isinstance(contents, bytes) and sys.stdout and sys.stdout.isatty():
        raise InputError("raw bytes would garble the terminal; send them to a file or a pipe")
    else:
        write_out(contents)
