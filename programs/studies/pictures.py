"""The vision study's pictures and plots."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from .common import new_figure, save_figure
from .fonts import DIGITS, PIXELS, SIZE, Pictures
from .network import Numbers, Result

STEPS = np.array([0, -1, 10])  # what each outcome did to the weights of the active pixels
OUTCOME_COLORS = ("white", "#d62728", "#1f77b4")
FULL_SHADE = 16  # weights this large are black or white
ZOOM = 4
GAP = 8
CAPTION = 16
PITCH = SIZE * ZOOM + GAP
FRAME_MILLISECONDS = 160
LAST_FRAME_MILLISECONDS = 3000

Greys = NDArray[np.uint8]


def _shades(weights: Numbers) -> Greys:
    """The pixels' weights, as in the article: black is for the neuron's digit, white against, and grey neutral."""
    shades = np.interp(weights[:, :PIXELS], (-FULL_SHADE, FULL_SHADE), (255, 0))
    return shades.astype(np.uint8).reshape(-1, SIZE, SIZE)


def _ink(pictures: Pictures) -> Greys:
    return np.where(pictures, 0, 235).astype(np.uint8)


def _strip(tiles: Greys, captions: Sequence[str], borders: Sequence[str] = ()) -> Image.Image:
    """Tiles in a row, under captions that start above each."""
    strip = Image.new("RGB", (len(tiles) * PITCH + GAP, CAPTION + PITCH), "white")
    pen = ImageDraw.Draw(strip)
    pen.fontmode = "1"
    for place, color in enumerate(borders):
        pen.rectangle((GAP + place * PITCH - 3, CAPTION - 3, (place + 1) * PITCH + 2, CAPTION + PITCH - GAP + 2), color)
    for place, tile in enumerate(tiles):
        strip.paste(Image.fromarray(tile.repeat(ZOOM, 0).repeat(ZOOM, 1)), (GAP + place * PITCH, CAPTION))
    for place, caption in enumerate(captions):
        pen.text((GAP + place * PITCH, 1), caption, "black")
    return strip


def save_fonts(names: Sequence[str], fonts: Sequence[Pictures], path: Path) -> None:
    strips = [np.asarray(_strip(_ink(pictures), [name])) for name, pictures in zip(names, fonts, strict=True)]
    Image.fromarray(np.vstack(strips)).convert("L").save(path, optimize=True)


def save_weights(result: Result, path: Path) -> None:
    _strip(_shades(result.weights), [f"neuron {digit}" for digit in range(DIGITS)]).save(path, optimize=True)


def replay(result: Result, learned: Sequence[Pictures]) -> Iterator[tuple[int, Pictures, Numbers, Numbers]]:
    """From the log, for each cycle with a mistake: its run, picture and outcomes, and the pixels' weights after it."""
    weights = np.zeros((DIGITS, PIXELS), int)
    for run, cycles in enumerate(result.runs):
        for cycle, outcomes in enumerate(cycles):
            if outcomes.any():
                picture = learned[run % len(learned)][cycle % DIGITS]
                weights = weights + np.outer(STEPS[outcomes], picture)
                yield run, picture, outcomes, weights


def save_animation(result: Result, learned: Sequence[Pictures], path: Path) -> None:
    """The digit shown, then each neuron's weights: framed in red at a false positive, in blue at a false negative."""
    frames = [
        _strip(
            np.vstack([_ink(picture[np.newaxis]), _shades(weights)]),
            [f"run {run + 1}", *(f"neuron {digit}" for digit in range(DIGITS))],
            ["white", *(OUTCOME_COLORS[outcome] for outcome in outcomes)],
        )
        for run, picture, outcomes, weights in replay(result, learned)
    ]
    palette = Image.new("P", (1, 1))
    colors = [*((grey,) * 3 for grey in range(0, 256, 15)), *map(ImageColor.getrgb, OUTCOME_COLORS[1:])]
    palette.putpalette([part for color in colors for part in color])
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    durations = [FRAME_MILLISECONDS] * (len(frames) - 1) + [LAST_FRAME_MILLISECONDS]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, loop=0)


def plot_errors(result: Result, labels: Sequence[str], path: Path) -> None:
    """Errors per cycle, and the right and wrong answers of each font run."""
    figure = new_figure(9, 5.5)
    by_cycle, by_run = figure.subplots(2)
    start = 1
    for run, (label, cycles) in enumerate(zip(labels, result.runs, strict=True)):
        errors = np.count_nonzero(cycles, axis=1)
        edges = np.arange(start, start + len(errors) + 1) - 0.5
        by_cycle.stairs(errors, edges, fill=True, color=f"C{run % (len(labels) // 2)}", label=label)
        by_cycle.axvline(edges[-1], color="lightgrey", linewidth=0.8)
        start += len(errors)
    by_cycle.set(title="Errors per cycle", xlabel="cycle", ylabel="neurons wrong", xlim=(0, start))
    by_cycle.legend(ncols=2, fontsize="small")

    places, wrong = np.arange(len(labels)), np.array([np.count_nonzero(cycles) for cycles in result.runs])
    right = [cycles.size for cycles in result.runs] - wrong
    by_run.bar_label(by_run.bar(places - 0.2, right, 0.4, color="grey", label="right"))
    by_run.bar_label(by_run.bar(places + 0.2, wrong, 0.4, color=OUTCOME_COLORS[1], label="wrong"))
    by_run.set_xticks(places, labels, rotation=20 if max(map(len, labels)) * len(labels) > 80 else 0)
    by_run.set(title="Answers per font run", ylabel="answers", ymargin=0.15)
    by_run.legend(fontsize="small")
    save_figure(figure, path)
