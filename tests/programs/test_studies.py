import csv

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageFont

from programs.studies import common, pictures, vision, walker
from programs.studies.fonts import DRAWN, read_font
from programs.studies.network import Plan, learn


def command(study, *arguments, **options):
    return CliRunner().invoke(study.main, list(map(str, arguments)), catch_exceptions=False, **options)


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_the_vision_study_writes_its_results(tmp_path):
    result = command(vision, "--font", "round", "--variant", "plain", "--variant", "scrambled", "-o", tmp_path)
    assert "Scrambling the pixels changed no outcome" in result.output
    folder = tmp_path / "plain"
    cycles, runs = table(folder / "outcomes.csv"), table(folder / "runs.csv")
    assert [cycles[0][f"neuron_{digit}"] for digit in range(10)] == list("0111111111")  # sums of 0 fire
    assert sum(int(row["errors"]) for row in cycles) == sum(
        int(row["false_positive"]) + int(row["false_negative"]) for row in runs
    )
    assert table(folder / "scores.csv")[0]["alone"] == "10"
    assert table(folder / "weights.csv") != table(tmp_path / "scrambled" / "weights.csv")
    with Image.open(folder / "learning.gif") as animation:
        assert animation.n_frames == sum(row["errors"] != "0" for row in cycles)
    assert {"errors.png", "weights.png", "fonts.png"} <= {path.name for path in folder.iterdir()}


def test_results_do_not_depend_on_the_number_of_machines_or_on_matplotlib(tmp_path, monkeypatch):
    monkeypatch.setattr(common, "find_spec", lambda name: None)
    for machines in "14":
        arguments = "--font", "round", "--variant", "filled", "-o", tmp_path / machines
        assert "need matplotlib" in command(vision, *arguments, env={"NUM_THREADS": machines}).output
    one, four = ({path.name: path.read_bytes() for path in (tmp_path / name).glob("*/*")} for name in "14")
    assert one == four
    assert len(one) == 7


def test_the_animation_ends_on_the_weights_that_the_machine_saved():
    fonts = [read_font(name).pictures() for name in ("serif", "round")]
    result = learn(Plan(fonts))
    *_, (_, _, _, weights) = pictures.replay(result, fonts)
    assert (weights == result.weights).all()


def test_a_tie_is_not_the_loudest():
    sums = np.eye(10, dtype=int) * 2 - 1
    sums[0, 1], sums[1, 2], sums[2] = 0, 1, sums[2] - 5
    assert vision.Score.of(sums) == (7, 9, 10)


def test_a_truetype_font_keeps_a_margin_unless_it_is_to_fill_the_frame(tmp_path):
    (path := tmp_path / "pillow.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    font = read_font(str(path))
    assert not font.pictures()[:, [0, -1]].any()
    filled = font.filled().pictures()
    assert filled[:, [0, -1]].any(axis=2).mean() > 0.9
    assert filled[:, :, [0, -1]].any(axis=1).mean() > 0.9


def test_a_drawn_font_may_have_other_line_ends_and_titles(tmp_path):
    text = (DRAWN / "serif.txt").read_text()
    (path := tmp_path / "mine.TXT").write_bytes(("\ufeffMy font, no. #1\n\n" + text).replace("\n", " \r\n").encode())
    assert (read_font(str(path)).pictures() == read_font("serif").pictures()).all()


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("bad.ttf", "no outlines", "cannot read the font"),
        ("short.txt", "title\n..##", "has 4 pixels"),
        ("twins.txt", "title\n" + "#" * 1440, "ten different digits"),
        ("missing.txt", None, "No such file"),
    ],
)
def test_a_bad_font_is_explained(tmp_path, name, contents, message):
    if contents:
        (tmp_path / name).write_text(contents)
    result = command(vision, "--font", tmp_path / name, "-o", tmp_path / "results")
    assert result.exit_code
    assert message in result.output
    assert not (tmp_path / "results").exists()


def test_the_walker_study_repeats_exactly_and_damages_a_tenth_of_the_dots(shared, tmp_path):
    for jobs in "12":
        arguments = "--trials", 3, "--patterns", 2, "--jobs", jobs, "-o", tmp_path / jobs
        assert command(walker, shared / "walker" / "article.txt", *arguments).exit_code == 0
    recalls = table(tmp_path / "1" / "recalls.csv")
    assert recalls == table(tmp_path / "2" / "recalls.csv")
    assert len({row["seed"] for row in recalls}) == len(recalls) == 2 * 3 * 2 * 4
    assert {row["outcome"] for row in recalls if row["patterns"] == "1"} == {"right"}
    damage = [int(row["damaged_dots"]) for row in recalls if row["presses"] == "1"]
    assert 2 < np.mean(damage) < 7
    assert len(set(damage)) > 2
    assert (tmp_path / "1" / "recall.png").exists()


def test_the_walker_study_refuses_another_program(tmp_path):
    (path := tmp_path / "other.bas").write_text("10 get a$: goto 10\n")
    assert "is it his listing?" in command(walker, path, "-o", tmp_path).output


def test_a_fonts_name_is_no_formula(tmp_path):
    (font := tmp_path / "=1+$a_{$.txt").write_bytes((DRAWN / "round.txt").read_bytes())
    command(vision, "--font", font, "--unseen", "Italic", "--variant", "plain", "-o", tmp_path)
    assert [row["font"] for row in table(tmp_path / "plain" / "scores.csv")] == ["_1__a___", "italic"]
