"""The command that runs the vision study, and its tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from tqdm import tqdm

from . import pictures
from .common import Study, can_plot, jobs_option, output_option, roms_option, write_csv
from .fonts import DIGITS, SIZE, Font, Pictures, read_font, scramble
from .network import CORRECT, FALSE_NEGATIVE, FALSE_POSITIVE, Numbers, Plan, Result, learn


class Variant(NamedTuple):
    filled: bool = False
    scrambled: bool = False
    neighbours: bool = False

    def prepare(self, font: Font) -> Pictures:
        shown = (font.filled() if self.filled else font).pictures()
        return scramble(shown) if self.scrambled else shown


VARIANTS = {
    "plain": Variant(),
    "scrambled": Variant(scrambled=True),
    "filled": Variant(filled=True),
    "neighbours": Variant(neighbours=True),
    "neighbours-scrambled": Variant(neighbours=True, scrambled=True),
    "neighbours-filled": Variant(neighbours=True, filled=True),
}


class Score(NamedTuple):
    """How many digits were read, in two senses."""

    alone: int  # the digit's neuron fired, and no other
    loudest: int  # its sum was larger than any other
    digits: int

    @classmethod
    def of(cls, sums: Numbers) -> "Score":
        own = np.eye(DIGITS, dtype=bool)
        alone = ((sums >= 0) == own).all(axis=-1)
        loudest = ((sums == sums.max(axis=-1, keepdims=True)) == own).all(axis=-1)
        return cls(int(alone.sum()), int(loudest.sum()), alone.size)


def same_but_scrambled(plain: Result, scrambled: Result) -> bool:
    """Whether every outcome and sum is the same, and the weights have only moved with their pixels."""
    moved = scramble(plain.weights.reshape(-1, SIZE, SIZE)).reshape(DIGITS, -1)
    pairs = [*zip(plain.runs, scrambled.runs, strict=True), (plain.sums, scrambled.sums), (moved, scrambled.weights)]
    return all(np.array_equal(one, other) for one, other in pairs)


def write_results(folder: Path, names: Sequence[str], plan: Plan, result: Result, plots: bool) -> None:
    folder.mkdir(exist_ok=True)
    runs = [(run + 1, names[run % len(plan.learned)], cycles) for run, cycles in enumerate(result.runs)]
    shown = [
        (run, font, cycle // DIGITS + 1, cycle % DIGITS, np.count_nonzero(outcomes), *outcomes)
        for run, font, cycles in runs
        for cycle, outcomes in enumerate(cycles)
    ]
    write_csv(
        folder / "outcomes.csv",
        ["cycle", "run", "font", "pass", "digit", "errors", *(f"neuron_{digit}" for digit in range(DIGITS))],
        ((cycle, *row) for cycle, row in enumerate(shown, 1)),
    )
    kinds = (CORRECT, FALSE_POSITIVE, FALSE_NEGATIVE)
    write_csv(
        folder / "runs.csv",
        ["run", "font", "passes", "correct", "false_positive", "false_negative"],
        ((run, font, len(cycles) // DIGITS, *((cycles == kind).sum() for kind in kinds)) for run, font, cycles in runs),
    )
    write_csv(
        folder / "scores.csv",
        ["font", "learned", *Score._fields],
        ((name, font < len(plan.learned), *Score.of(result.sums[font])) for font, name in enumerate(names)),
    )
    write_csv(
        folder / "weights.csv",
        ["input", *(f"neuron_{digit}" for digit in range(DIGITS))],
        ((number, *weights) for number, weights in enumerate(result.weights.T)),
    )
    pictures.save_fonts(names, plan.fonts, folder / "fonts.png")
    pictures.save_weights(result, folder / "weights.png")
    pictures.save_animation(result, plan.learned, folder / "learning.gif")
    if plots:
        pictures.plot_errors(result, [f"{run} {font}" for run, font, _ in runs], folder / "errors.png")


def summarise(results: dict[str, Result], learned: int) -> str:
    lines = [f"{'':21}{'':15}{'learned fonts':>20}{'unseen fonts':>20}"]
    lines.append(f"{'variant':21}{'passes':>7}{'errors':>8}" + f"{'alone':>11}{'loudest':>9}" * 2)
    notes = []
    for name, result in results.items():
        outcomes = np.vstack(result.runs)
        line = f"{name:21}{len(outcomes) // DIGITS:7}{np.count_nonzero(outcomes):8}"
        for alone, loudest, digits in map(Score.of, np.split(result.sums, [learned])):
            line += f"{f'{alone}/{digits}':>11}{f'{loudest}/{digits}':>9}"
        lines.append(line)
        if any(cycles[-DIGITS:].any() for cycles in result.runs):
            notes.append(f"In {name}, the program gave up on a font that it could not learn.")
    if "plain" in results and "scrambled" in results:
        same = same_but_scrambled(results["plain"], results["scrambled"])
        notes.append("Scrambling the pixels changed " + ("no outcome, sum or weight." if same else "the results."))
    return "\n".join(lines + notes)


@click.command(cls=Study)
@click.option("--font", "learned", multiple=True, default=("serif", "round", "block"), help="A font to learn.")
@click.option("--unseen", multiple=True, default=("italic",), help="A font that is only tested.")
@click.option("--variant", "variants", multiple=True, type=click.Choice(list(VARIANTS)), help="Default: all of them.")
@output_option("vision")
@jobs_option
@roms_option
def main(
    learned: Sequence[str], unseen: Sequence[str], variants: Sequence[str], output: Path, jobs: int, roms: Path | None
) -> None:
    """Teach ten neurons the digits of some fonts, on emulated C64s, and write what happened.

    A font is serif, round, block or italic, a text file like theirs, or a TrueType file. Give --font, --unseen and
    --variant once for each.
    """
    fonts = [read_font(name) for name in (*learned, *unseen)]
    output.mkdir(parents=True, exist_ok=True)
    plots, results = can_plot(), {}
    for name in tqdm(variants or VARIANTS, unit="variant"):
        variant = VARIANTS[name]
        shown = [variant.prepare(font) for font in fonts]
        plan = Plan(shown[: len(learned)], shown[len(learned) :], variant.neighbours)
        results[name] = learn(plan, jobs, roms)
        write_results(output / name, [font.name for font in fonts], plan, results[name], plots)
    summary = summarise(results, len(learned))
    (output / "summary.txt").write_text(f"{summary}\n")
    click.echo(f"{summary}\nThe results are in {output}.")


if __name__ == "__main__":
    main()
