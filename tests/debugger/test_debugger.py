import pytest
from debugger.driving import debugged, go, here

from c64emu.errors import InputError
from c64emu.formats.labels import Labels
from c64emu.inspect.checkpoints import READ, WRITE
from c64emu.inspect.debugger.watcher import Step
from c64emu.machine.state import take_state

NESTED = """
10 gosub 100: a = 1
20 end
100 for i = 1 to 2: gosub 200: next: return
200 for j = 1 to 2: next: n = n + 1: if n < 3 then gosub 200
210 return
"""


def test_steps_over_and_out_of_nested_and_recursive_subroutines(roms):
    c64, debugger = debugged(NESTED, roms=roms)
    seen = []
    for step in Step.INTO, Step.OVER, Step.OVER, Step.OVER, Step.INTO, Step.OUT, Step.OUT, Step.OVER:
        go(c64, debugger, step)
        seen.append(here(debugger))
    assert seen == ["for i = 1 to 2", "gosub 200", "next", "gosub 200", "for j = 1 to 2", "next", "a = 1", "end"]
    assert go(c64, debugger, Step.OVER).reason == "end"


def test_an_error_stops_with_its_stack_and_can_be_stepped_back_from(roms):
    c64, debugger = debugged("10 for i = 2 to 0 step -1: gosub 30: next: end\n30 b = i: a = 1 / i: return", roms=roms)
    assert go(c64, debugger)[:4:3] == ("error", "?DIVISION BY ZERO ERROR IN 30")
    assert [place.line for place in debugger.calls()] == [30, 10]
    assert (here(debugger), len(c64.basic.stack)) == ("a = 1 / i", 2)
    debugger.step_back()
    debugger.assign("i", "-1", in_code=False)
    assert go(c64, debugger)[:4:3] == ("end", "The program has ended")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("A * 2 + M%(1,2)", "10"),
        ('left$(a$, 2) + "Z"', '"HEZ"'),
        ("fn f(3)", "10.5"),
        ("1/3", ".333333333"),
        ("new$", "?SYNTAX ERROR in new$"),
        ("q + z(5)", "0"),
        ("m%(9,9)", "?BAD SUBSCRIPT ERROR in m%(9,9)"),
        ("1 2 )", "?SYNTAX ERROR in 1 2 )"),
        ("a:a=9", "?SYNTAX ERROR in a:a=9"),
        ("int(rnd(1)) + sgn(fre(0))", "-1"),
        ("peek(53280) and 15", "14"),
        ("peek($d020) & %1111 == 14", "1 ($01)"),
        ("<$1234 + >$1234 * 2", "88 ($58)"),
        ("$10 / 0", "$10 / 0 divides by zero"),
        ("$10 +", "a value is missing at the end in '$10 +'"),
    ],
)
def test_an_expression_changes_nothing(text, shown, roms):
    c64, debugger = debugged(
        '10 dim m%(2,3): a = 1.5: m%(1,2) = 7: a$ = "hello": def fn f(x) = x*x+a\n20 end', roms=roms
    )
    debugger.points.add("20")
    go(c64, debugger)
    before = take_state(c64._engine)
    try:
        found = debugger.expressions.value(c64, text, in_code=False).text
    except InputError as error:
        found = str(error)
    assert (found, take_state(c64._engine)) == (shown, before)


MOVING = """
10 dim m(3): m(2) = 5: q = 1: r = 2: m(1) = 9: m(2) = 5: m(2) = 6
20 a$ = "a" + "b": b$ = a$ + a$: b$ = "": f = fre(0): a$ = "c"
30 read x: for x = 8 to 8: next
40 clr: y = 1: x = 3: data 7
"""
CHANGES = {
    "m()": [
        "m(2) = 5 (game.bas:2) changed m(2) from 0 to 5",
        "m(1) = 9 (game.bas:2) changed m(1) from 0 to 9",
        "m(2) = 6 (game.bas:2) changed m(2) from 5 to 6",
    ],
    "m(2)": ["m(2) = 5 (game.bas:2) changed m(2) from 0 to 5", "m(2) = 6 (game.bas:2) changed m(2) from 5 to 6"],
    "a$": [
        'a$ = "a" + "b" (game.bas:3) changed a$ from "" to "AB"',
        'a$ = "c" (game.bas:3) changed a$ from "AB" to "C"',
    ],
    "x": [
        "read x (game.bas:4) changed x from 0 to 7",
        "for x = 8 to 8 (game.bas:4) changed x from 7 to 8",
        "next (game.bas:4) changed x from 8 to 9",
        "x = 3 (game.bas:5) changed x from 0 to 3",
    ],
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_watchpoint_follows_a_variable_that_is_made_moved_and_cleared(name, roms):
    c64, debugger = debugged(MOVING, roms=roms)
    debugger.points.add(name, WRITE)
    forwards, backwards = [], []
    while go(c64, debugger).reason == "watchpoint":
        assert not c64._engine.bus.stack_is_watched
        forwards.append(debugger.stop.message.removeprefix("Watchpoint 1: "))
    while debugger.run_back():
        backwards.insert(0, debugger.stop.message.removeprefix("Watchpoint 1: "))
        assert backwards[0].startswith(here(debugger))
    assert forwards == backwards == CHANGES[name]


def test_running_back_meets_the_breakpoints_that_running_on_does():
    c64, debugger = debugged("10 for i = 1 to 3000\n20 a = a + 1\n30 next")
    debugger.points.add("20", when="i = 1 or i = 40 or i = 2999")
    forwards, backwards = [], []
    while go(c64, debugger).reason == "breakpoint":
        forwards.append((debugger.stop.time, c64.basic["i"]))
    while debugger.run_back():
        backwards.insert(0, (debugger.stop.time, debugger.guest.basic["i"]))
    assert forwards == backwards
    assert [i for _, i in forwards] == [1, 40, 2999]


def test_a_condition_that_fails_stops_and_says_so():
    c64, debugger = debugged("10 for i = 1 to 20\n20 next")
    with pytest.raises(InputError, match="SYNTAX"):
        debugger.points.add("20", when="i >")
    debugger.points.add("20", when="a(i) = 1")
    assert "bad condition: ?BAD SUBSCRIPT" in go(c64, debugger).message
    assert c64.basic["i"] == 11


def test_from_basic_into_machine_code_and_out_again(roms):
    c64, debugger = debugged("10 poke 251, 4: sys 49152: a = 1\n20 sys 49160", roms=roms)
    c64.ram[0xC000] = bytes.fromhex("20 05 c0 60 ea e6 fb 60 02")
    debugger.expressions.labels = Labels({"main": 0xC000, "bump": 0xC005, "count": 0xFB})
    seen = []
    for step in Step.INTO, Step.INTO, Step.INTO, Step.OUT, Step.OVER:
        go(c64, debugger, step)
        seen.append([place.statement for place in debugger.calls()])
    assert seen == [
        ["sys 49152"],
        ["jsr bump", "sys 49152"],
        ["inc count", "jsr bump", "sys 49152"],
        ["rts", "sys 49152"],
        ["a = 1"],
    ]
    assert "jammed" in go(c64, debugger).message
    debugger.points.add("count", READ | WRITE)
    debugger.run_back()
    assert here(debugger) == "inc count"
    assert debugger.stop.message == "Watchpoint 1: inc count ($c005 bump) wrote 5 to count, which was 4"
    debugger.run_back()
    assert here(debugger) == "poke 251, 4"


def test_labels_and_long_names_of_the_source():
    c64, debugger = debugged(
        "dim @map(3)\nfor @turn = 1 to 3\n  gosub roll\nnext\nend\n\nroll:\n  @map(@turn) = 7\n  return"
    )
    assert (
        debugger.points.make("6").line == debugger.points.make("game.bas:7").line == debugger.points.make("ROLL").line
    )
    debugger.points.add("roll", when="@turn = 2")
    go(c64, debugger)
    assert [str(place) for place in debugger.calls()] == ["game.bas:8: @map(@turn) = 7", "game.bas:3: gosub roll"]
    debugger.points.add("@map()", WRITE)
    assert go(c64, debugger).message.endswith("changed @map(2) from 0 to 7")


def test_a_brk_is_shown_where_it_is(roms):
    c64, debugger = debugged("10 poke 828, 0: sys 828", roms=roms)
    assert "a BRK instruction at $033C" in go(c64, debugger).message
    assert (here(debugger), debugger.calls()[-1].statement) == ("brk", "sys 828")
    assert go(c64, debugger).reason == "end"
