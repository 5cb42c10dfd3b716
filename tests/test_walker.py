"""John Walker's 1987 article, "Neural Network on a Commodore 64", with his listing unchanged."""

import re

import numpy as np
import pytest
from click.testing import CliRunner

from c64emu import Disk
from c64emu.cli import main
from c64emu.testing import expect


@pytest.fixture
def walker(shared):
    return shared / "walker" / "walker.bas"


def pattern_after(c64, keys):
    """The 42 dots of the left-hand box, once the program has obeyed the keys."""
    c64.type(keys)
    c64.wait_idle()
    return c64.basic["f1%"]


def test_the_article(new_c64, walker, tmp_path):
    Disk.new(disk := tmp_path / "brain.d64")
    c64 = new_c64(walker, disk=disk)
    expect(c64).to_show("neuron network associative memory")

    letters = {letter: pattern_after(c64, letter + "{f1}") for letter in "atz"}
    weights = sum(np.outer(dots, dots) for dots in letters.values())
    expect(c64).to_have_variable("m%", weights)

    c64.type("{f2}")
    expect(c64).to_show("press any key to continue")
    assert (c64.screen.codes[:24, :39] == ord("0") + abs(weights[1:25, 1:40])).all()
    c64.type(" ")

    assert (pattern_after(c64, "a{f3}{f3}{f3}") != letters["a"]).any()
    for dots in letters.values():
        c64.basic["f1%"] = np.where(np.arange(43) % 10 == 5, -dots, dots)  # a tenth of the dots, as F3 flips
        assert (pattern_after(c64, "{f5}") == dots).all()

    c64.type("{f7}brain\n")
    c64.wait_idle()
    c64.close()

    c64 = new_c64(walker, disk=disk)
    c64.type("{f8}brain\n")
    expect(c64).to_have_variable("m%", weights)
    assert (pattern_after(c64, "i{f5}") == letters["t"]).all()


def test_the_profile_of_training(walker):
    report = CliRunner().invoke(main, ["profile", str(walker), "--scratch", "--keys", "a{f1}"]).stdout
    assert "Hot spot: line 1040," in report
    assert re.search(r"\n +1764 +1764 .* 1040 m%", report)
    lines = sum(map(float, re.findall(r"^ +\d+ +\d+ +(\d+\.\d+) ", report, re.MULTILINE)))
    run = float(re.search(r"of ([\d.]+) emulated seconds in the run", report)[1])
    assert lines == pytest.approx(run, rel=0.01)
    assert run > 30
