"""Pacing, files and messages, on a clock that the tests turn."""

import math
from array import array
from itertools import pairwise

import pytest

from c64emu import InputError, StorageError
from c64emu.frontends.live.characters import typed_keys
from c64emu.frontends.live.files import NumberedFiles
from c64emu.frontends.live.player import Player
from c64emu.frontends.live.runner import Runner
from c64emu.frontends.session import Options, Session
from c64emu.frontends.window.speaker import CHUNK, SampleBuffer


class Clock:
    """Each look at it takes a little time, as work would."""

    now = 0.0

    def __call__(self):
        self.now += 0.0001
        return self.now


@pytest.fixture
def start(tmp_path):
    sessions = []

    def start(listing, **options):
        (tmp_path / "game.bas").write_text(listing)
        sessions.append(Session(tmp_path / "game.bas", Options(**options)))
        return sessions[-1]

    yield start
    for session in sessions:
        session.close()


def play(runner, seconds, until=lambda: False):
    """Gives the number of frames. Every sleep is a little too long."""
    clock, frames = runner.clock, 0
    while clock.now < seconds and not until():
        runner.run_frame()
        frames += 1
        clock.now = max(clock.now, runner.pace.due) + 0.003
    return frames


@pytest.mark.parametrize(
    ("model", "speed", "rate"), [("pal", 1, 50.1), ("ntsc", 1, 59.8), ("pal", 3, 50.1), ("pal", 0.5, 25)]
)
def test_late_wakings_do_not_add_up(start, model, speed, rate):
    runner = Runner(start("10 goto 10", model=model, speed=speed), Clock())
    began = runner.c64.seconds
    frames = play(runner, 20)
    assert runner.c64.seconds - began == pytest.approx(20 * speed, rel=0.003)
    assert frames / 20 == pytest.approx(rate, rel=0.01)


def test_a_long_stall_is_not_caught_up(start):
    runner = Runner(start("10 goto 10"), Clock())
    runner.clock.now = 1000
    assert play(runner, 1001) < 55


@pytest.mark.parametrize("disk_warp", [True, False])
def test_only_the_transfer_runs_in_warp(start, disk_warp):
    listing = '10 open 2,8,2,"f,s,w":for i=1 to 999:print#2,"abc":next:close 2:print "done"\n20 goto 20'
    runner = Runner(start(listing, scratch=True), Clock())
    runner.disk_warp = disk_warp
    play(runner, 60, until=lambda: "done" in runner.c64.screen)
    assert "done" in runner.c64.screen
    assert (runner.clock.now < 1) == disk_warp
    play(runner, runner.clock.now + 0.2)
    assert runner.speed == 1


def test_a_paste_that_nobody_takes_is_not_hurried_for_ever(start):
    player = Player(start("10 goto 10"), False, print)
    player.paste("a" * 50)
    assert player.runner.speed == math.inf
    player.runner.run_frame()
    player.c64.run(seconds=2)
    assert player.runner.speed == 1


@pytest.mark.parametrize(("text", "message"), [("10 rem\n20 rem " + "x" * 80, "line 2 "), ("é", "no character")])
def test_a_paste_that_would_be_mangled_is_refused_whole(start, text, message):
    player = Player(start("10 end"), False, print)
    with pytest.raises(InputError, match=message):
        player.paste(text)
    assert not player.c64.pending_keys


def test_a_failed_save_is_shown_and_the_machine_goes_on(start, data_folder):
    reports = []
    player = Player(start('10 save "x",8:print "after"'), False, reports.append)
    data_folder.write_text("not a folder")

    def show():
        if "after" in player.c64.screen:
            player.quit()

    player.play(lambda: None, show)
    assert player.notice.is_trouble
    assert str(data_folder) in reports[0]
    data_folder.unlink()


def test_a_series_goes_on_from_its_highest_number_and_keeps_no_failure(tmp_path):
    def fail(path):
        raise StorageError("full")

    series = NumberedFiles(tmp_path, "a[1]", ".png")
    (tmp_path / "a[1]-999.png").write_text("old")
    new = series.add(lambda path: path.write_text("new"))
    with pytest.raises(StorageError):
        series.add(fail)
    assert series.newest() == new
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a[1]-1000.png", "a[1]-999.png"]


@pytest.mark.parametrize(("text", "keys"), [("²", "↑2"), ("ê", "↑e"), ("⁻", "↑-"), ("`", "←"), ("’", "'")])
def test_typed_characters(text, keys):
    assert typed_keys(text) == keys


@pytest.mark.parametrize("device_rate", [44_070, 44_130])
def test_sound_has_no_gap_or_step_though_the_clocks_differ(device_rate):
    reserve, heard = SampleBuffer(), array("h")
    frame = [round(8000 * math.sin(at / 882 * 2 * math.pi)) for at in range(882)]
    for number in range(7000):
        reserve.put(array("h", frame))
        while len(heard) + CHUNK <= number * device_rate / 50:
            heard += reserve.get(CHUNK)
    tail = heard[-1_000_000:]
    assert max(abs(second - first) for first, second in pairwise(tail)) <= 57


@pytest.mark.parametrize(("seed", "games"), [(None, 3), (7, 1)])
def test_running_again_is_another_game_unless_a_seed_is_given(start, seed, games):
    player, screens = Player(start("10 print rnd(0);rnd(-ti)", seed=seed), False, print), set()
    for _ in range(3):
        player.run_again()
        player.c64.wait_idle()
        screens.add(player.c64.screen.text)
    assert len(screens) == games
