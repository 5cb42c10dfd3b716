"""vision.bas, against the article's rule written again in NumPy."""

import numpy as np
import pytest
from keypress import press

from c64emu import Disk, InputError
from c64emu.catalogue import PROGRAMS
from programs.studies.fonts import font_file, read_font
from programs.studies.network import Plan, learn, read_result


def drawn(name):
    rows = [line.split() for line in (PROGRAMS / "vision" / f"{name}.txt").read_text().splitlines()[1:] if line]
    return np.array([[list(row[digit % 5]) for row in rows[digit // 5 * 12 :][:12]] for digit in range(10)]) == "#"


def inputs(font, neighbours=False):
    parts = [font, np.diff(font, axis=2), np.diff(font, axis=1)] if neighbours else [font]
    return np.hstack([part.reshape(10, -1) for part in parts]).astype(int)


def perceptrons(fonts):
    """The weights, and the outcomes of each font run."""
    weights, runs = np.zeros_like(fonts[0]), []
    for font in fonts * 2:
        runs.append(log := [])
        while not log or np.any(log[-10:]):
            for digit, image in enumerate(font):
                fires, should = weights @ image >= 0, np.arange(10) == digit
                weights[fires & ~should] -= image
                weights[~fires & should] += 10 * image
                log.append(((fires & ~should) + 2 * (~fires & should)).tolist())
    return weights, runs


def assert_agrees(result, learned, tested):
    weights, runs = perceptrons(learned)
    assert result.weights.tolist() == weights.tolist()
    assert [run.tolist() for run in result.runs] == runs
    assert result.sums.tolist() == [(font @ weights.T).tolist() for font in tested]


def small_disk(*orders):
    disk = Disk.in_memory([PROGRAMS / "vision" / "round.txt"])
    disk.put("\r".join(orders).upper().encode(), "plan", "seq")
    return disk


def test_it_learns_the_default_fonts_and_then_reads_the_users_digits(run):
    c64 = run("vision")
    assert "the results are on the disk" in press(c64, "")
    result = read_result(c64.disk)
    assert_agrees(result, [inputs(drawn(name)) for name in ("serif", "round", "block")], [inputs(drawn("italic"))])

    assert "block 7 fires 7" in press(c64, "{f1}{f1}{f1}7")
    shades = np.array([1, 15, 12, 11, 0])[np.digitize(result.weights[7], [-5, 0, 1, 10])]
    assert (c64.screen.colors[2:14, 26:38].ravel() == shades).all()

    assert "weights of 9" in press(c64, "0-")
    press(c64, "{del}{5 rght}" + "{down} " * 10)
    stroke = np.zeros((12, 12), bool)
    stroke[1:11, 5] = True
    assert (stroke == (c64.screen.codes[2:14, 1:13] & 127 == 81)).all()
    shown = [int(row[16:21]) for row in c64.screen.text.splitlines()[3:13]]
    assert shown == (result.weights @ stroke.ravel()).tolist()
    assert "ready." in press(c64, "{f6}")


def test_it_learns_liberation_serif_bold():
    try:
        font = read_font("LiberationSerif-Bold").pictures()
    except InputError:
        pytest.skip("needs the font LiberationSerif-Bold: install fonts-liberation")
    assert_agrees(learn(Plan([font])), [inputs(font)], [inputs(font)])


def test_neighbouring_pixels_on_three_machines():
    fonts = [drawn("serif"), drawn("round"), drawn("italic")]
    shown = [inputs(font, neighbours=True) for font in fonts]
    assert_agrees(learn(Plan(fonts[:2], fonts[2:], neighbours=True), jobs=3), shown[:2], shown)


def test_it_gives_up_on_twin_digits(new_c64):
    disk, twins = small_disk("neurons 0", "learn twins"), np.zeros((10, 12, 12), bool)
    twins[:2, 0, 0] = True
    disk.put(font_file(twins), "twins", "seq")
    assert "a font was never learned" in press(new_c64("vision", disk=disk), "")


@pytest.mark.parametrize(
    ("orders", "message"),
    [
        ((), "plan: file not found"),
        (("test round",), "no font to learn"),
        (("learn gothic",), "font gothic: file not found"),
        (("learn plan",), "font plan is too short"),
    ],
)
def test_a_bad_disk_is_explained(run, orders, message):
    assert message in press(run("vision", disk=small_disk(*orders) if orders else Disk()), "")


@pytest.mark.parametrize("free", [0, 1, 5, None])
def test_it_learns_on_a_full_or_protected_disk(run, fill, free):
    disk = small_disk("neurons 1", "learn round")
    c64 = run("vision", disk=disk if free is None else fill(disk, free), write_protect=free is None)
    assert ("not saved: write protect on" if free is None else "not saved: disk full") in press(c64, "")
    assert c64.basic["w%"][408 : 408 + 144].tolist() == perceptrons([inputs(drawn("round"))])[0][1].tolist()
