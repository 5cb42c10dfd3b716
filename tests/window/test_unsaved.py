"""A program that was typed or edited is not lost, and errors are reported."""

from pathlib import Path

import pytest

from c64emu.frontends.live.player import Player
from c64emu.frontends.session import Options, Session
from c64emu.frontends.window.keyboard import WITH_CMD

pytestmark = pytest.mark.filterwarnings("ignore::c64emu.C64Warning")

GAME = '10 print "one"\n'
EDIT = '20 print "♥two"\n'
EDITED = '10 print "one"\n20 print "Stwo"\n'


@pytest.fixture
def reports():
    return []


@pytest.fixture
def open_player(tmp_path, monkeypatch, roms, reports):
    monkeypatch.chdir(tmp_path)
    sessions = []

    def open_player(keys="", listing=GAME, **options):
        if listing:
            Path("game.bas").write_text(listing)
        sessions.append(Session(listing and "game.bas", Options(roms=roms, **options)))
        player = Player(sessions[-1], False, reports.append)
        player.c64.run(seconds=1)
        type_in(player, keys)
        return player

    yield open_player
    for session in sessions:
        session.close()


@pytest.fixture
def kept(data_folder):
    return lambda: [path.read_text() for path in sorted(data_folder.glob("listings/*.bas"))]


def type_in(player, keys):
    for line in keys.splitlines(keepends=True):
        player.c64.type(line)
        player.c64.wait_idle()


def leave(player):
    player.play(player.quit, lambda: None)


@pytest.mark.parametrize(
    "drop",
    [
        leave,
        Player.reset,
        Player.run_again,
        Player.restore_state,
        lambda player: player.open(Path("game.bas")),
        lambda player: type_in(player, "sys 64738\n"),
        lambda player: type_in(player, 'load "$",8\n'),
    ],
    ids=["quit", "reset", "again", "restore", "open", "sys", "load"],
)
def test_an_edit_is_kept_once_and_the_user_is_told_where(open_player, kept, reports, drop):
    player = open_player()
    player.save_state()
    type_in(player, EDIT + "run\n")
    drop(player)
    (report,) = reports
    path = Path(report.partition("kept as ")[2])
    assert path.read_text() == EDITED
    assert path.name in player.notice.text
    leave(player)
    assert kept() == [EDITED]
    assert Path("game.bas").read_text() == GAME


@pytest.mark.parametrize(
    "keys",
    ["", "\nlist\nrun\n", EDIT + "20\n", EDIT + "new\n", EDIT + 'save "work",8\n', "poke 2056,42\n", 'load "$",8\n\n'],
)
def test_nothing_is_kept_if_nothing_would_be_lost(open_player, kept, reports, keys):
    leave(open_player(keys))
    assert kept() == reports == []


@pytest.mark.parametrize(
    ("keys", "options"),
    [
        ('save "work",8\n' + EDIT, {}),
        ('save "work",8\n' + EDIT + 'save "work",8\n', {}),
        (EDIT + 'save "work",8\n', {"write_protect": True}),
        (EDIT + 'save "work",8\n', {"scratch": True}),
    ],
    ids=["edited since", "file exists", "write-protected", "scratch"],
)
def test_a_save_that_does_not_hold_the_edit_does_not_count(open_player, kept, keys, options):
    leave(open_player(keys, **options))
    assert kept() == [EDITED]


def test_a_program_that_wipes_itself_and_jams_is_kept_as_it_was_typed(open_player, kept):
    listing = "10 poke 2050,0:poke 2053,2:poke 49152,2:sys 49152\n"
    player = open_player(listing, listing=None)
    with player.attempt():
        type_in(player, "run\n")
    assert player.halt
    player.reset()
    assert kept() == [listing]


def test_lines_that_the_editor_has_yet_to_take_are_kept_too(open_player, kept):
    player = open_player()
    player.paste(EDIT)
    leave(player)
    assert kept() == [EDITED]


def test_a_listing_that_cannot_be_written_is_reported_whole(open_player, data_folder, reports):
    player = open_player(EDIT)
    data_folder.mkdir(exist_ok=True)
    (data_folder / "listings").write_text("not a folder")
    player.reset()
    assert player.notice.is_trouble
    assert EDITED.strip() in reports[-1]


def test_the_command_saves_a_listing_that_then_needs_no_keeping(open_player, kept):
    player = open_player(EDIT)
    player.obey("b")
    assert Path("game-001.bas").read_text() == EDITED
    player.reset()
    assert kept() == []
    player.obey("b")
    assert "no BASIC program" in player.notice.text


def test_an_error_in_the_program_is_reported_with_its_place_and_a_slip_at_ready_is_not(open_player, reports):
    open_player("oops\n", listing="Title\n\n10 print 1\n20 goto 665\n")
    assert reports == ["game.bas:4: ?UNDEF'D STATEMENT  ERROR IN 20\n  20 goto 665\n  note: there is no line 665"]


def test_a_mac_s_shortcuts_leave_its_menu_alone_and_are_named_as_they_are(open_player):
    player = open_player()
    player.shortcuts = WITH_CMD
    assert not player.obey("w")
    assert player.obey("t") and player.runner.warp
    player.obey("p")
    assert player.notice.text == "Paused. Cmd+P resumes."
