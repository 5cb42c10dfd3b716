import numpy as np
import pytest
from keypress import press

from c64emu import Disk

HEART = [102, 255, 255, 255, 126, 60, 24, 0]
TILE = 207


def picture(c64):
    """The rows of the picture, as the screen shows them."""
    return np.packbits(c64.screen.codes[2:18:2, 1:17:2] == TILE).tolist()


def memories(c64):
    return c64.basic["m()"][1 : int(c64.basic["n"]) + 1].astype(int).tolist()


def distance(one, other):
    return sum((a ^ b).bit_count() for a, b in zip(one, other, strict=True))


def test_a_damaged_heart_comes_back(run):
    c64 = run("recall")
    assert "ready" in press(c64, "")
    assert picture(c64) == HEART
    assert c64.screen.text.splitlines()[1].endswith("╭1───╮ ╭2───╮ ╭3───╮")
    assert " 8 off" in press(c64, "{f3}")
    assert distance(picture(c64), HEART) == 8
    assert "recalled memory 1, dots flipped: 8" in press(c64, "{f5}")
    assert picture(c64) == HEART


def test_letters_are_taught_and_i_is_recalled_as_t(run):
    c64 = run("recall")
    press(c64, "a{f1}z{f1}t{f1}")
    t = picture(c64)
    assert "already memory 6" in press(c64, "{f1}")
    assert "all six are in use" in press(c64, "i{f1}")
    assert picture(c64) != t
    press(c64, "{f5}")
    assert picture(c64) == t


def test_a_recall_ends_where_no_flip_would_make_the_memories_louder(new_c64):
    c64 = new_c64("recall")
    press(c64, "e{f1}f{f1}p{f1}")

    for memory, letter in enumerate("efp", 4):
        press(c64, letter + "{f5}")
        assert picture(c64) == memories(c64)[memory - 1]

    def loudness(rows):
        return sum(3.0 ** -distance(rows, memory) for memory in memories(c64))

    for cue in ("b", "r", "l{f3}", "f{f3}{f3}", "{del}", "8", "x"):
        press(c64, cue + "{f5}")
        rows = picture(c64)
        flips = ([row ^ (1 << x) * (y == at) for at, row in enumerate(rows)] for x in range(8) for y in range(8))
        assert max(map(loudness, flips)) < 1.002 * loudness(rows)
        assert c64.basic["d()"][1:].tolist() == [distance(rows, memory) for memory in memories(c64)]


def test_drawing_wraps_at_the_edges(run):
    c64 = run("recall")
    press(c64, "{del} {left} {up} {rght}  {f1}")
    assert picture(c64) == memories(c64)[3] == [129, 0, 0, 0, 0, 0, 0, 1]


def test_memories_outlast_the_machine(run):
    first = run("recall", disk=(disk := Disk()))
    assert "memories saved: 3" in press(first, "{f2}q{f1}{f7}")
    second = run("recall", disk=disk.copy())
    assert "memories loaded: 3" in press(second, "{f8}")
    assert memories(second) == memories(first)
    assert HEART not in memories(second)


def test_every_key_works_with_no_memories(run):
    c64 = run("recall")
    assert "nothing to forget" in press(c64, "{f2}{f2}{f2}{f2}")
    assert "nothing to recall" in press(c64, " {f3}{f4}{f5}")
    assert "memories loaded: 0" in press(c64, "{f7}{f1}{f8}")
    assert "ready." in press(c64, "{f6}")


@pytest.mark.parametrize("contents", [None, b"x", b"RECALL123", bytes(500)])
def test_a_missing_or_foreign_file_changes_nothing(run, contents):
    disk = Disk()
    if contents:
        disk.put(contents, "memories", "seq")
    c64 = run("recall", disk=disk)
    assert ("is not recall's" if contents else "no memories on this disk") in press(c64, "{f8}")
    assert len(memories(c64)) == 3


def test_a_protected_disk_is_reported(run):
    assert "write protect on" in press(run("recall", write_protect=True), "{f7}")


def test_a_full_disk_keeps_the_last_save(run, fill):
    c64 = run("recall")
    press(c64, "{f7}")
    fill(c64.disk)
    assert "disk full" in press(c64, "a{f1}{f7}")
    assert "memories loaded: 3" in press(c64, "{f8}")
