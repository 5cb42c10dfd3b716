"""Expectations, and the pytest plugin as a project that has installed c64emu meets it."""

import re
from pathlib import Path

import pytest
from running import run_pytest

from c64emu import C64, InputError
from c64emu.testing import expect
from c64emu.testing.golden import Golden, file_name

SLOW = (
    '10 dim a(2):for i=1 to 2000:next:a(1)=1/3:n$="bob"\n20 print "gone{clr}{down}  one":print "   two"\n30 wait 198,1'
)
TESTS = """
import pytest

pytestmark = pytest.mark.c64("p.bas")

@pytest.mark.parametrize("key", ["a", "A", "/"])
def test_text(c64, golden_screen, key):
    golden_screen(c64)
    c64.type(key)
    golden_screen(c64)

@pytest.mark.c64(model="ntsc")
def test_picture(c64, golden_screen):
    assert c64.model.name == "ntsc"
    golden_screen(c64, "start.png")
"""
PROMPTER = '10 print "{clr}press a key"\n20 get a$:if a$="" then 20\n30 for i=1 to 999:next:print a$:goto 20'


def test_expectations_wait(started):
    for check in (
        lambda it: it.to_show("TWO"),
        lambda it: it.to_show("one", row=1, column=2),
        lambda it: it.to_show(re.compile(r"^ +t.o$")),
        lambda it: it.to_show(re.compile(r"o\w+$"), row=1, column=2),
        lambda it: it.not_to_show("ready"),
        lambda it: it.to_have_screen("\n    one\n     two\n    "),
        lambda it: it.to_have_printed("gone"),
        lambda it: it.to_have_variable("a", [0, 1 / 3, 0]),
        lambda it: it.to_have_variable("n$", "Bob"),
    ):
        with pytest.raises(AssertionError):
            check(expect(started(SLOW), timeout=1))
        check(expect(started(SLOW)))


@pytest.mark.parametrize(
    "check",
    [
        lambda it: it.not_to_show("{wht}ready"),
        lambda it: it.not_to_show("it\N{RIGHT SINGLE QUOTATION MARK}s over"),
        lambda it: it.not_to_show_line("game_over"),
        lambda it: it.not_to_show_line("x" * 41),
        lambda it: it.to_show(""),
        lambda it: it.to_have_printed(""),
        lambda it: it.to_show("ready", row=25),
        lambda it: it.to_show("ready", column=-3),
    ],
)
def test_what_no_screen_can_show_is_refused(c64, check):
    with pytest.raises(InputError):
        check(expect(c64))


def test_an_array_is_compared_by_its_shape_and_every_element(started):
    c64 = started("10 dim m%(1,2): for i = 0 to 2: for j = 1 to 99: next: m%(1,2-i) = 3-i: next")
    expect(c64).to_have_variable("m%", [[0, 0, 0], [1, 2, 3]])
    for wrong in [[0, 1], [0, 2], [0, 3]], [[9, 0, 0], [1, 2, 3]], [[0, 0, 0], [1, 2, "3"]], [[0], [1, 2]], 0:
        with pytest.raises(AssertionError):
            expect(c64, timeout=0.2).to_have_variable("m%", wrong)


def test_not_to_show_is_not_met_by_a_program_that_has_yet_to_react(started):
    with pytest.raises(AssertionError):
        expect(started(SLOW), timeout=10).not_to_show("two")


def test_to_end(started):
    expect(started("10 for i=1 to 999:next")).to_end()
    expect(started("10 return")).to_end("return without gosub")
    with pytest.raises(AssertionError, match=r"stopped with \?RETURN WITHOUT GOSUB  ERROR IN 10: return"):
        expect(started("10 return")).to_end()
    with pytest.raises(AssertionError, match="still running"):
        expect(started("10 input a"), timeout=1).to_end()


def play(c64, steps):
    """Each step is typed, but for a listing in a list, which the host loads."""
    for step in steps:
        c64.type(step) if isinstance(step, str) else c64.load(text=step[0])
        c64.wait_idle(10)
    return c64


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([], "switched on"),
        ([["10 end"]], "was loaded"),
        ([["10 end"], "run"], "was loaded"),
        ([["10 input a"], "21\n\n"], "was loaded"),
        ([["10 end"], "run\n", ["20 end"]], "was loaded"),
        (["10 end\n"], "was typed"),
        (["10 end\n\n"], "switched on"),
        (["10 end\nrun\n", "20 end\n"], "was typed"),
        (['10 end\nsave"p",8\n', 'load"p",8\n', "\n"], "since LOAD"),
    ],
)
def test_a_program_that_was_not_run_has_not_ended(roms, steps, cause):
    with pytest.raises(AssertionError, match=f"{cause}.*type RUN"):
        expect(play(C64(roms=roms), steps)).to_end()


@pytest.mark.parametrize(
    "steps",
    [
        ["print 6*7\n\n"],
        [["10 end"], "run\n", "5\n\n"],
        [["10 end"], "run\n", "5\n"],
        [["10 clr"], "run\n"],
        [["10 new"], "run\n"],
        [["10 list"], "run\n"],
        [["10 sys 64738"], "run\n"],
        [['10 print:print "loading";'], "run\n"],
        [["10 return"], "gosub 10\n"],
        [["10 end"], "poke 828,96:sys 828\n"],
        [["10 end"], 'save"p",8\n'],
    ],
)
def test_whatever_has_run_can_end(roms, steps):
    c64 = play(C64(roms=roms), steps)
    expect(c64).to_end()
    expect(c64.copy()).to_end()


def test_nothing_is_proved_by_a_program_that_was_only_loaded(c64, folder):
    c64.load(text='10 print "game over"')
    for machine in c64, c64.copy():
        with pytest.raises(AssertionError, match="has not been run"):
            expect(machine).not_to_show("game over")
        with pytest.raises(AssertionError, match="has not been run"):
            Golden(folder, "t", True, folder)(machine)
    c64.queue_keys("run\n")
    expect(c64).not_to_show("you win")


def test_machine_code_must_be_started_but_a_picture_need_not(c64, folder):
    (folder / "p.prg").write_bytes(b"\x00\x04\x01")
    play(c64, ["print 1\n"]).load(folder / "p.prg")
    expect(c64).not_to_show("game over")
    with pytest.raises(AssertionError, match="since it was loaded"):
        expect(c64).to_end()


def test_nothing_is_proved_by_a_program_that_never_takes_its_keys(started):
    c64 = started("10 goto 10")
    c64.queue_keys("q", when_asked=True)
    with pytest.raises(AssertionError, match="not taken all its keys"):
        expect(c64, timeout=1).not_to_show("game over")


def test_a_spare_return_does_not_hide_that_the_program_has_ended(started):
    c64 = started("10 input a")
    c64.type("1\n\n\n")
    expect(c64, timeout=5).to_end()
    assert c64.basic.line is None


def test_a_failure_shows_the_difference_and_the_screen(started):
    with pytest.raises(AssertionError) as failure:
        expect(started(SLOW), timeout=10).to_have_screen("one\n too")
    assert str(failure.value).splitlines()[:8] == [
        "the screen is not as expected (- expected, + found)",
        " 1 -  TOO",
        " 1 +  TWO",
        "       ^",
        "BASIC is in line 30: wait 198,1",
        f"   +{'-' * 40}+",
        f" 0 |{'':40}|",
        f" 1 |{'  ONE':40}|",
    ]


def test_a_near_miss_is_pointed_out(started):
    with pytest.raises(AssertionError, match="the nearest is 'HELLO BOB'"):
        expect(started('10 print "hello bob"'), timeout=1).to_show("hallo bob")


def test_golden_screens_under_xdist():
    Path("p.bas").write_text(PROMPTER)
    Path("test_p.py").write_text(TESTS)
    missing = run_pytest().stdout
    assert "4 failed" in missing
    assert "run pytest --update-screens" in missing
    assert "4 passed" in run_pytest("--update-screens", "-n", "2").stdout
    kept = sorted(path.read_text() for path in Path("screens/test_p").glob("*.txt"))
    assert kept == ["PRESS A KEY\n"] * 3 + ["PRESS A KEY\n/\n"] + ["PRESS A KEY\nA\n"] * 2
    assert "4 passed" in run_pytest().stdout
    Path("p.bas").write_text(PROMPTER.replace("a key", "a kez"))
    changed = run_pytest().stdout
    assert "4 failed" in changed
    assert " 0 + PRESS A KEZ" in changed
    assert "pixels differ from test_picture.start.png" in changed


def test_any_failure_shows_the_screen_and_other_tests_load_no_machine():
    Path("test_p.py").write_text(
        "import sys\n"
        "def test_other(): assert not {'c64emu.machine', 'c64emu.formats', 'numpy'} & sys.modules.keys()\n"
        "def test_wrong(c64): assert c64.memory[53280] == 0\n"
    )
    output = run_pytest().stdout
    assert "1 failed, 1 passed" in output
    assert "C64 screen" in output
    assert "|READY. " in output


def test_golden_file_names_are_safe_and_distinct():
    names = [file_name(name) for name in ("t[a]", "t[A]", "t[../a]", "t[a/]", "t" * 300, "t" * 301)]
    assert len(set(names)) == len(names)
    assert all(len(name) < 120 and name.replace("-", "").isalnum() for name in names)


@pytest.mark.parametrize("error", ["syntax", "Syntax error", "?SYNTAX  ERROR"])
def test_an_error_is_named_in_any_usual_way(started, error):
    expect(started("10 oops")).to_end(error)
    with pytest.raises(AssertionError, match=r"to end with \?SYNTAX ERROR"):
        expect(started("10 print 1/0")).to_end(error)


@pytest.mark.parametrize("name", ["s.txt", "s.png"])
def test_a_damaged_golden_screen_fails_and_can_be_updated(c64, folder, name):
    (folder / f"t.{name}").write_bytes(b"\xff junk")
    with pytest.raises(AssertionError, match="cannot read the golden screen"):
        Golden(folder, "t", False, folder)(c64, name)
    Golden(folder, "t", True, folder)(c64, name)
    Golden(folder, "t", False, folder)(c64, name)


def test_updating_refuses_two_screens_of_one_name(c64, folder):
    golden = Golden(folder, "t", True, folder)
    golden(c64, "s")
    c64.type("xyz")
    with pytest.raises(InputError, match="two different screens"):
        golden(c64, "s")
    assert "XYZ" not in (folder / "t.s.txt").read_text()


DEATHS = {'10 print "lives 3":goto 665': "UNDEF'D STATEMENT  ERROR IN 10", "10 poke 49152,0:sys 49152": "BRK"}


@pytest.mark.parametrize("keys", ["", "k", "\n\n", "5\n", "bob\n\n7\n"])
@pytest.mark.parametrize(("listing", "cause"), DEATHS.items())
def test_nothing_is_proved_by_a_program_that_has_died(started, folder, listing, cause, keys):
    c64 = started(listing)
    c64.type(keys)
    for check in (
        lambda: expect(c64).not_to_show("game over"),
        lambda: expect(c64).not_to_show_line("game over"),
        lambda: expect(c64).to_end(),
        lambda: Golden(folder, "t", True, folder)(c64),
        lambda: expect(c64).to_show("game over"),
        lambda: expect(c64).to_have_screen("game over"),
        lambda: expect(c64).to_have_printed("game over"),
        lambda: expect(c64).to_have_variable("a", 1),
    ):
        with pytest.raises(AssertionError, match=cause):
            check()
    assert c64.seconds < 10
    assert not (folder / "t.txt").exists()
    expect(c64).to_show("ready")


@pytest.mark.parametrize("dying", ['print "{clr}";:goto 665', "poke 49152,0:sys 49152"])
def test_a_text_that_goes_because_the_program_dies_has_not_gone(started, dying):
    c64 = started(f'10 print "wait":get a$:for i=1 to 999:next:{dying}')
    with pytest.raises(AssertionError, match="has died"):
        expect(c64).not_to_show("wait")


def test_an_error_that_was_expected_or_mended_is_no_failure(started, folder):
    c64 = started("10 goto 665")
    expect(c64).to_end("undef'd statement")
    expect(c64).not_to_show("game over")
    Golden(folder, "t", True, folder)(c64)
    c64 = started("10 goto 665")
    c64.queue_keys('665 for i=1 to 999:next:print "mended"\nrun\n')
    expect(c64).to_show_line("mended")
    expect(c64).not_to_show("game over")


@pytest.mark.parametrize("listing", ["10 stop", '10 print:print "?syntax  error in 10":print "ready.":input a'])
def test_a_program_that_stops_or_only_prints_an_error_has_not_died(started, listing):
    expect(started(listing)).not_to_show("game over")


def test_a_line_is_not_matched_while_it_is_being_printed(started):
    c64 = started('10 print "{clr}sum";550:for i=1 to rnd(1)*9:next:goto 10')
    with pytest.raises(AssertionError, match="the line 'sum 55'"):
        expect(c64, timeout=100).to_show_line("sum 55")
