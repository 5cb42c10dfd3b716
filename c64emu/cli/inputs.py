"""How the commands name and read their files."""

import os
import sys
from collections.abc import Iterable
from typing import BinaryIO

import click

from c64emu.formats.document import STANDARD_INPUT, read_file
from c64emu.formats.program import DIALECTS

STANDARD_STREAM = "-"

dialect_option = click.option(
    "--dialect",
    type=click.Choice(DIALECTS),
    help="How to read a listing, in place of the guess. Capitals are shifted everywhere (petcat), nowhere (upper) or "
    "in strings (mixed), or end keywords (abbreviated). A line with no number continues the one above (wrapped) or "
    "stands alone (vs64).",
)


def read_input(file: str) -> tuple[bytes, str]:
    """The contents, and a name for messages."""
    return (read_file(STANDARD_INPUT), "standard input") if file == STANDARD_STREAM else (read_file(file), file)


def stdin_for_thread() -> BinaryIO:
    """Python cannot close sys.stdin at exit while a thread waits in it, so a server's thread gets its own stream."""
    return os.fdopen(sys.stdin.fileno(), "rb", closefd=False)


def expand_wildcards(paths: Iterable[str]) -> list[str]:
    """Windows' shells leave `*` and `?` to the command. A pattern that matches nothing stays as it is.

    This is for files on the host only, never for names on a disk.
    """
    if sys.platform != "win32":
        return list(paths)
    import glob

    return [found for path in paths for found in sorted(glob.glob(path.replace("[", "[[]"))) or [path]]  # noqa: PTH207
