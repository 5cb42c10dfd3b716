"""Has vision.bas learn on one or more machines, and reads what it leaves on their disks."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from c64emu import C64, C64Error, Disk, InputError

from .fonts import DIGITS, Pictures, font_file

PROGRAM = Path(__file__).resolve().parents[1] / "vision.bas"
CORRECT, FALSE_POSITIVE, FALSE_NEGATIVE = range(3)
MOST_LEARNED, MOST_FONTS = 9, 30  # the program's limits
TIMEOUT = 500_000  # emulated seconds: more than the program takes to give up on every font

Numbers = NDArray[np.int_]


@dataclass(frozen=True)
class Plan:
    learned: Sequence[Pictures]
    unseen: Sequence[Pictures] = ()
    neighbours: bool = False

    def __post_init__(self) -> None:
        if len(self.learned) > MOST_LEARNED or len(self.fonts) > MOST_FONTS:
            raise InputError(f"too many fonts: the program learns up to {MOST_LEARNED}, and takes {MOST_FONTS} in all")

    @property
    def fonts(self) -> list[Pictures]:
        return [*self.learned, *self.unseen]

    def disk(self, neurons: Sequence[int]) -> Disk:
        disk = Disk()
        orders = ["NEURONS " + "".join(map(str, neurons))] + ["NEIGHBOURS"] * self.neighbours
        for number, pictures in enumerate(self.fonts):
            disk.put(font_file(pictures), f"font{number}", "seq")
            orders += [f"LEARN FONT{number}"] * (number < len(self.learned)) + [f"TEST FONT{number}"]
        disk.put("".join(f"{order}\r" for order in orders).encode(), "plan", "seq")
        return disk


@dataclass(frozen=True)
class Result:
    runs: list[Numbers]  # the outcomes of each font run, by cycle and neuron; a cycle shows one digit
    weights: Numbers  # by neuron and input
    sums: Numbers  # after learning, by font, digit and neuron


def read_result(disk: Disk) -> Result:
    """What the program saved, for the neurons that it ran."""
    runs: dict[str, list[list[int]]] = {}
    for line in disk.get_text("vision.log").splitlines():
        run, _pass, _digit, outcomes = line.split()
        runs.setdefault(run, []).append([int(outcome) for outcome in outcomes])
    weights, sums = (np.array(disk.get_text(name).split(), int) for name in ("vision.weights", "vision.answers"))
    neurons = len(runs["1"][0])
    return Result(list(map(np.array, runs.values())), weights.reshape(neurons, -1), sums.reshape(-1, DIGITS, neurons))


def _learn_on_one_machine(disk: Disk, roms: Path | None) -> Result:
    with C64(disk, roms=roms) as c64:
        c64.load(PROGRAM)
        c64.type("run\n")
        c64.wait_idle(TIMEOUT)
        if "done" not in c64.screen or "not saved" in c64.screen:
            raise C64Error(f"vision.bas did not finish. The screen shows:\n{c64.screen.text.rstrip()}")
        return read_result(c64.disk)


def _side_by_side(parts: Sequence[Numbers]) -> Numbers:
    """Neurons that have learned a font stay right about it, for as long as those on other machines still need."""
    cycles = max(map(len, parts))
    return np.hstack([np.pad(part, ((0, cycles - len(part)), (0, 0)), constant_values=CORRECT) for part in parts])


def learn(plan: Plan, jobs: int = 1, roms: Path | None = None) -> Result:
    """The result is the same however many machines share the neurons."""
    disks = [plan.disk(share.tolist()) for share in np.array_split(range(DIGITS), min(jobs, DIGITS))]
    with ThreadPoolExecutor(len(disks)) as pool:
        parts = list(pool.map(lambda disk: _learn_on_one_machine(disk, roms), disks))
    return Result(
        [_side_by_side(run) for run in zip(*(part.runs for part in parts), strict=True)],
        np.vstack([part.weights for part in parts]),
        np.dstack([part.sums for part in parts]),
    )
