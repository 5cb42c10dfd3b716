"""What both studies need: their options, their errors and their files."""

import csv
import io
import os
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from c64emu import C64Error

if TYPE_CHECKING:
    from matplotlib.figure import Figure

jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=os.cpu_count() or 1,
    envvar="NUM_THREADS",
    help="How many machines run at once. Default: $NUM_THREADS, or one for each core.",
)
roms_option = click.option("--roms", type=click.Path(path_type=Path), help="A folder with another ROM set.")


def output_option(study: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option("-o", "--output", type=folder, default=f"results/{study}", show_default=True)


class Study(click.Command):
    """Shows a fault in the user's files as a message."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except C64Error as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            raise click.ClickException(f"cannot use {error.filename or 'a file'}: {error.strerror}") from None


def write_csv(path: Path, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([heading, *rows])


def can_plot() -> bool:
    """Whether matplotlib is there. If not, say how to get it."""
    if not (found := find_spec("matplotlib") is not None):
        click.echo("The plots need matplotlib, and are left out. To get it: pip install '.[plots]'", err=True)
    return found


def new_figure(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=90, layout="constrained")


def save_figure(figure: "Figure", path: Path) -> None:
    """As a PNG with a palette, which is a third of the size."""
    from PIL import Image

    figure.savefig(drawn := io.BytesIO(), format="png")
    Image.open(drawn).convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
