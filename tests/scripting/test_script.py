"""`--script`."""

from pathlib import Path

import pytest
from PIL import Image

from c64emu import Disk
from c64emu.frontends.script import key_names

MENU = """
10 print "{clr}menu"
20 get a$:if a$="" then 20
30 for i=1 to 3000:next
40 if a$="{f1}" then input "{clr}name";n$:print "hi ";n$:poke 53280,1
50 goto 20
"""


@pytest.fixture
def play(run):
    def play(listing, script, *options):
        Path("steps.txt").write_bytes(script if isinstance(script, bytes) else script.encode())
        return run(listing, "--script", "steps.txt", *options)

    return play


def test_steps_need_no_delays(play):
    script = """
        # comments and blank lines are skipped

        Wait for MENU
        press f1
        expect not menu
        type "bob\\n"
        screenshot greeting.png
        expect hi bob
        wait idle
    """
    result = play(MENU, script.replace("\n", "\r\n").encode("utf-16"))
    assert (result.exit_code, result.stdout, result.stderr) == (0, "MENU\nNAME? \nHI BOB\n", "")
    assert Image.open("greeting.png").getpixel((0, 0)) == (255, 255, 255)


def test_the_program_reacts_to_the_last_key(play):
    assert play(MENU, "type {f1}al{return}").stdout.endswith("HI AL\n")


def test_the_end_of_the_script_does_not_cut_a_file_short(play):
    Disk.new("d.d64")
    listing = '10 open 2,8,2,"f,s,w":print "saving":for i=1 to 500:print#2,"x";:next:close 2:wait 198,1'
    assert play(listing, "expect saving", "--disk", "d.d64").stderr == ""
    assert Disk("d.d64").get("f") == b"X" * 500


def test_held_keys_and_joysticks(play):
    listing = """
        10 s$=str$(peek(653))+str$(peek(56320) and 31)
        20 if s$<>o$ then print s$:o$=s$
        30 goto 10
    """
    script = """
        wait 0.5
        hold shift + commodore
        wait for 1 second
        release shift
        wait .5s
        release
        joystick up fire for 0.5
        joystick port 2 left
        wait 0.5
        joystick centre
        hold ctrl for 0.5
        wait 0.5
    """
    result = play(listing, script)
    seen = [tuple(map(int, line.split())) for line in result.stdout.splitlines()]
    wanted = [(0, 31), (3, 31), (2, 31), (0, 14), (0, 27), (4, 31), (0, 31)]
    remaining = iter(seen)
    assert all(state in remaining for state in wanted), seen
    assert result.exit_code == 0


def test_paddles(play):
    listing = "10 poke 56333,127:poke 56320,128\n20 print peek(54297);peek(54298):goto 20"
    steps = "paddles 1 2\npaddles port 2 30, 40\nwait for 30  40\npaddles port 2 off\nwait for 255  255"
    assert play(listing, steps + "\npaddles port 2 7\nwait for 7  255").exit_code == 0


def test_stop_needs_no_asking(play):
    result = play("10 goto 10", "wait 1\npress stop\nexpect break in 10\ntype print 6*7\\n")
    assert (result.exit_code, result.stdout) == (0, " 42 \n")


def test_a_failed_expectation_shows_the_screen(play):
    result = play(MENU, "expect menu\nexpect menus", "--timeout", "5")
    assert result.exit_code == 1
    assert "steps.txt:2: expected the screen to show 'menus'" in result.stderr
    assert " 0 |MENU " in result.stderr


@pytest.mark.parametrize("step", ["wait for never", "wait idle", "wait 6", "type x"])
def test_waiting_in_vain_is_a_timeout(play, step):
    result = play("10 goto 10", step, "--timeout", "5")
    assert result.exit_code == 3
    assert result.stderr.startswith("c64emu: steps.txt:1: ")


def test_an_error_ends_the_script(play):
    result = play("10 next", "wait for never")
    assert result.exit_code == 1
    assert "NEXT WITHOUT FOR" in result.stderr


@pytest.mark.parametrize(
    "step",
    [
        "click",
        "type",
        "type {f9}",
        "press f9",
        "joystick north",
        "joystick 3 up",
        "paddles 256",
        "paddles port 3 1",
        "paddles left",
        "wait long",
        "screenshot p.bas",
    ],
)
def test_a_bad_step_is_found_before_any_is_run(play, step):
    result = play(MENU, f"expect menu\n{step}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("c64emu: steps.txt:2: ")


@pytest.mark.parametrize(
    ("text", "names"),
    [("shift+a", "shift a"), ("shift + a", "shift a"), ("+", "+"), ("shift++", "shift +"), ("shift +", "shift +")],
)
def test_keys_are_parted_by_spaces_or_plus(text, names):
    assert key_names(text) == names.split()


@pytest.mark.parametrize(
    ("step", "status"),
    [
        ("expect sum 55", 0),
        ("expect-line sum 55", 1),
        ("expect-line sum 550", 0),
        ("expect-line not sum 55", 0),
        ("expect-line not sum 550", 1),
        (r"expect-pattern sum +55\b", 1),
        (r"expect-pattern ^ *sum +\d+$", 0),
        (r"expect-pattern not sum +\d", 1),
        ("expect-pattern sum (", 2),
        ("expect not {wht}sum", 2),
        ("wait for sum_total", 2),
    ],
)
def test_whole_lines_and_patterns(play, step, status):
    assert play('10 print " sum";550', step, "--timeout", "5").exit_code == status


def test_waiting_for_a_prompt_that_will_not_wait_for_ever(play):
    listing = '10 for i=1 to 999:next:print "quick"\n20 for i=1 to 200:get a$:if a$="" then next:print "late"'
    assert play(listing, "wait key\nexpect-line not late").stdout == "QUICK\n"
