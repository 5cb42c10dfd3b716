"""How many patterns does Walker's network hold? Drives his unchanged listing by its keys, and reads its screen."""

import random
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string import ascii_lowercase, digits
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from c64emu import C64, Snapshot
from c64emu.catalogue import find_program

from .common import Study, can_plot, jobs_option, new_figure, output_option, roms_option, save_figure, write_csv

SYMBOLS = ascii_lowercase + digits
ARTICLE_SYMBOLS = "atz"
PRESSES = range(4)
WINDOW = np.s_[5:12, 7:13]  # the left one, where a recall ends
DOT = 81
SERIES = {"distinct": "A, T, Z and the least alike", "random": "Random letters and digits"}

Glyphs = dict[str, NDArray[np.bool_]]


class Recall(NamedTuple):
    series: str
    patterns: int
    presses: int
    seed: int
    taught: str
    cue: str
    damaged_dots: int
    outcome: str  # "right", "other" (another pattern that was taught) or "spurious"


def press(c64: C64, keys: str) -> NDArray[np.bool_]:
    """Type, let the program finish, and give the dots in its window."""
    c64.type(keys)
    c64.wait_idle(timeout=3600)
    return np.asarray(c64.screen.codes[WINDOW] == DOT)


def start(listing: Path, roms: Path | None) -> tuple[Snapshot, Glyphs]:
    """The program at its first prompt, and the pattern that each key gives."""
    with C64(roms=roms) as c64:
        c64.load(listing)
        press(c64, "run\n")
        return c64.snapshot(), {symbol: press(c64, symbol) for symbol in SYMBOLS}


def least_alike(glyphs: Glyphs, count: int) -> str:
    """The article's three letters, then each time the symbol whose greatest likeness to those before is smallest."""
    chosen = ARTICLE_SYMBOLS

    def likeness(symbol: str) -> float:  # to this network, a pattern and its negative are the same
        return max(abs(float(np.mean(glyphs[symbol] == glyphs[other])) - 0.5) for other in chosen)

    while len(chosen) < count:
        chosen += min(SYMBOLS, key=likeness)
    return chosen[:count]


def trial(ready: Snapshot, glyphs: Glyphs, series: str, most: int, seed: int) -> Iterator[Recall]:
    """Teach one pattern after another. After each, try a recall at every amount of damage."""
    chance = random.Random(f"{series} {seed}")
    symbols = least_alike(glyphs, most) if series == "distinct" else "".join(chance.sample(SYMBOLS, most))
    with C64.from_snapshot(ready) as c64:
        for count in range(1, most + 1):
            taught = symbols[:count]
            press(c64, taught[-1] + "{f1}")
            trained = c64.snapshot()
            for presses in PRESSES:
                # Cues take turns, so that each of a fixed series is tried equally often.
                cue, own_seed = taught[seed % count], chance.randrange(1, 1 << 31)
                dots = press(c64, cue)
                for number in range(presses):
                    c64.type("{f3}")
                    c64.reseed(own_seed + number)  # after the key, which arrives in step with the timer
                    dots = press(c64, "")
                damaged = int(np.sum(dots != glyphs[cue]))
                recalled = press(c64, "{f5}")
                matches = [symbol for symbol in taught if np.array_equal(recalled, glyphs[symbol])]
                outcome = "right" if cue in matches else "other" if matches else "spurious"
                yield Recall(series, count, presses, own_seed, taught, cue, damaged, outcome)
                c64.restore(trained)


def share_right(recalls: list[Recall], series: str, most: int, trials: int) -> NDArray[np.float64]:
    """By presses and by patterns."""
    right = Counter((r.presses, r.patterns) for r in recalls if r.series == series and r.outcome == "right")
    return np.array([[right[presses, count + 1] / trials for count in range(most)] for presses in PRESSES])


def plot(shares: dict[str, NDArray[np.float64]], trials: int, path: Path) -> None:
    figure = new_figure(9, 3.8)
    for axes, (series, table) in zip(figure.subplots(1, len(shares), sharey=True), shares.items(), strict=True):
        patterns = np.arange(table.shape[1]) + 1
        for presses, row in zip(PRESSES, table, strict=True):
            axes.plot(patterns, 100 * row, "o-", label=str(presses), clip_on=False)
        axes.set(title=SERIES[series], xlabel="patterns taught", xticks=patterns, ylim=(0, 100))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel(f"right recalls, % of {trials}")
    figure.axes[-1].legend(title="F3 presses")
    save_figure(figure, path)


@click.command(cls=Study)
@click.argument("listing", default="walker")
@click.option("--trials", type=click.IntRange(min=1), default=60, show_default=True, help="For each point.")
@click.option("--patterns", type=click.IntRange(1, len(SYMBOLS)), default=6, show_default=True, help="The most taught.")
@click.option("--seed", default=0, help="That of the first trial.")
@output_option("walker")
@jobs_option
@roms_option
def main(listing: str, trials: int, patterns: int, seed: int, output: Path, jobs: int, roms: Path | None) -> None:
    """Measure how often Walker's network recalls the right pattern.

    LISTING is his listing or his article. By default it is found as `c64emu run walker` finds it.
    """
    ready, glyphs = start(find_program(listing).path, roms)
    if not all(glyph.any() for glyph in glyphs.values()):
        raise click.ClickException(f"{listing} shows no patterns where Walker's program does; is it his listing?")
    output.mkdir(parents=True, exist_ok=True)
    plots = can_plot()
    work = [(series, patterns, seed + number) for series in SERIES for number in range(trials)]
    with ThreadPoolExecutor(jobs) as pool:
        done = pool.map(lambda job: list(trial(ready, glyphs, *job)), work)
        recalls = [recall for batch in tqdm(done, total=len(work), unit="trial") for recall in batch]
    write_csv(output / "recalls.csv", Recall._fields, recalls)
    shares = {series: share_right(recalls, series, patterns, trials) for series in SERIES}
    for series, table in shares.items():
        click.echo(f"{SERIES[series]}: right recalls")
        click.echo("  patterns  " + "".join(f"{count + 1:6}" for count in range(patterns)))
        for presses, row in zip(PRESSES, table, strict=True):
            click.echo(f"  F3 x {presses}    " + "".join(f"{share:6.0%}" for share in row))
    if plots:
        plot(shares, trials, output / "recall.png")
    click.echo(f"The results are in {output}.")


if __name__ == "__main__":
    main()
