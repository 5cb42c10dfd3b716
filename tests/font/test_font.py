"""The character ROM: its layout, how its graphics join, and what associative memories need of its letters."""

import shutil
import string
import unicodedata

import numpy as np
import pytest

from builder.font import FontError, draw_character_rom
from builder.roms import ROOT
from c64emu.formats.petscii import screen_text

FOLDER = ROOT / "roms" / "font"
ROM = draw_character_rom(FOLDER)
UPPER, LOWER = np.unpackbits(np.frombuffer(ROM, np.uint8)).reshape(2, 256, 8, 8).astype(int)
CHARACTERS = screen_text(bytes(range(128)))
MIDDLE = [0, 0, 0, 1, 1, 0, 0, 0]


def glyph(character):
    return UPPER[CHARACTERS.index(character)]


def named(prefix):
    return [
        pytest.param(UPPER[code], name, id=f"{code} {name}")
        for code, name in enumerate(map(unicodedata.name, CHARACTERS))
        if name.startswith(prefix) and "DIAGONAL" not in name
    ]


def test_the_second_half_of_each_set_is_the_first_reversed():
    for glyphs in (UPPER, LOWER):
        assert (glyphs[128:] == 1 - glyphs[:128]).all()


def test_the_sets_share_a_glyph_just_where_they_share_a_character():
    lower = screen_text(bytes(range(128)), lower_case=True)
    assert [(UPPER[code] == LOWER[code]).all() for code in range(128)] == list(map(str.__eq__, CHARACTERS, lower))
    assert (LOWER[65:91] == UPPER[1:27]).all()


def test_text_characters_are_distinct_and_only_spaces_are_blank():
    assert len({picture.tobytes() for picture in LOWER[:91]}) == 91
    assert [code for code in range(128) if not UPPER[code].any()] == [32, 96]


@pytest.mark.parametrize(("picture", "name"), named("BOX DRAWINGS"))
def test_lines_meet_the_middle_of_the_edges_that_they_name(picture, name):
    words = set(name.split())
    for edge, directions in (
        (picture[0], {"UP", "VERTICAL"}),
        (picture[7], {"DOWN", "VERTICAL"}),
        (picture[:, 0], {"LEFT", "HORIZONTAL"}),
        (picture[:, 7], {"RIGHT", "HORIZONTAL"}),
    ):
        assert list(edge) == (MIDDLE if words & directions else [0] * 8)


@pytest.mark.parametrize(("picture", "name"), named("QUADRANT"))
def test_quadrants_fill_the_corners_that_they_name(picture, name):
    corners = [[f"{row} {column}" in name for column in ("LEFT", "RIGHT")] for row in ("UPPER", "LOWER")]
    assert (picture == np.kron(corners, np.ones((4, 4)))).all()


def test_diagonals_run_from_corner_to_corner():
    assert glyph("╲").diagonal().all()
    assert (glyph("╱") == np.fliplr(glyph("╲"))).all()
    assert (glyph("╳") == glyph("╱") | glyph("╲")).all()


def test_corner_blocks_join_the_edge_blocks():
    assert (glyph("🭽") == glyph("▎") | glyph("🮂")).all()
    assert (glyph("🭾") == glyph("🮇") | glyph("🮂")).all()
    assert (glyph("🭼") == glyph("▎") | glyph("▂")).all()
    assert (glyph("🭿") == glyph("🮇") | glyph("▂")).all()


def pattern(character):
    """The 6 by 7 box that Walker's listing reads, as 42 values of 1 or -1."""
    return glyph(character)[:7, 1:7].ravel() * 2 - 1


def recall(cue):
    """What his network settles on, once it has learnt A, T and Z."""
    weights = sum(np.outer(pattern(letter), pattern(letter)) for letter in "ATZ")
    left = right = cue
    while True:
        right = np.where(left @ weights == 0, right, np.sign(left @ weights))
        before, left = left, np.where(weights @ right == 0, left, np.sign(weights @ right))
        if (left == before).all():
            return left


def test_capitals_and_digits_lie_in_the_box():
    for character in string.ascii_uppercase + string.digits:
        assert glyph(character).sum() == (pattern(character) == 1).sum(), character


def test_i_is_recalled_as_t():
    assert (recall(pattern("I")) == pattern("T")).all()


@pytest.mark.parametrize("letter", "ATZ")
def test_a_letter_with_a_tenth_of_its_dots_flipped_is_recalled(letter):
    noise = np.where(np.random.default_rng(0).random((500, 42)) < 0.1, -1, 1)
    assert (recall(pattern(letter)) == pattern(letter)).all()
    assert np.mean([(recall(pattern(letter) * flips) == pattern(letter)).all() for flips in noise]) > 0.95


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("glyphs/letters.txt", "..#####.", "..#####", "the picture of A must be 8 rows of 8 dots"),
        ("glyphs/signs.txt", "quote", "hash", "hash is drawn twice"),
        ("layout.txt", "spade", "shovel", "no picture of shovel"),
        ("layout.txt", "  0  at\n", "", "one line for each code"),
    ],
)
def test_a_slip_in_the_files_is_named(tmp_path, file, old, new, message):
    folder = shutil.copytree(FOLDER, tmp_path / "font")
    (folder / file).write_text((folder / file).read_text().replace(old, new, 1))
    with pytest.raises(FontError, match=message):
        draw_character_rom(folder)
