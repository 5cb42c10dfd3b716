"""`c64.basic`, with either ROM set."""

import random
import re
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c64emu import Breakpoint, InputError, Timeout
from c64emu.inspect.floats import pack_float, unpack_float
from c64emu.inspect.stack import For, Gosub
from c64emu.testing import expect

VARIABLES = """
10 a=-1.5:count=1e30:a%=-7:a$="hi{red}"+chr$(13):def fn f(x)=x
20 dim a(2),m%(1,2),s$(1):a(1)=.25:s$(1)="b"
30 for i=0 to 1:for j=0 to 2:m%(i,j)=10*i-j:next j,i
"""
LOOPS = """
10 for i=1 to 3:gosub 100:next
20 print "a:b":rem c:d
30 end
100 for j=9 to 1 step -2.5
110 s=s+j
120 next:return
"""


@pytest.fixture
def ended(started):
    c64 = started(VARIABLES)
    expect(c64).to_end()
    return c64


def test_variables(ended):
    basic = ended.basic
    assert list(basic) == ["a", "co", "a%", "a$", "x", "i", "j", "a()", "m%()", "s$()"]
    assert (basic["A"], basic["a%"], basic["a$"]) == (-1.5, -7, "HI{red}\n")
    assert basic["counter"] == pytest.approx(1e30)
    assert basic.petscii("a$") == b"HI\x1c\r"
    assert basic["a()"].tolist() == [0, 0.25, 0]
    assert basic["m%"].tolist() == [[0, -1, -2], [10, 9, 8]]
    assert basic["s$"].tolist() == ["", "B"]
    assert "b" not in basic
    with pytest.raises(KeyError, match="no variable zz; it has a, co"):
        basic["zz"]


def test_setting_variables(ended):
    for name, value in {"a": 0.1, "new%": -300, "t$": "new", "m%": np.arange(6).reshape(2, 3), "s$": "z"}.items():
        ended.basic[name] = value
    ended.type('f=fre(0):print "{clr}";a=.1;ne%;t$;m%(1,0);m%(0,2);s$(0);a(1);fn f(4)\n')
    expect(ended).to_show("-1 -300 NEW 3  2 Z .25  4")


@pytest.mark.parametrize(
    ("name", "value"),
    [("a", 1e39), ("a", "1"), ("a%", 32768), ("a%", 1.5), ("a$", 1), ("b$", "x" * 256), ("m%", [1, 2]), ("z()", 1)],
)
def test_a_value_that_does_not_fit_changes_nothing(ended, name, value):
    before = ended.ram[:]
    with pytest.raises(InputError):
        ended.basic[name] = value
    assert ended.ram[:] == before


@settings(derandomize=True, database=None)
@given(st.integers(1, 255), st.binary(min_size=4, max_size=4))
def test_every_number_survives_python(exponent, mantissa):
    packed = bytes([exponent]) + mantissa
    assert pack_float(unpack_float(packed)) == packed


def test_the_line_and_the_ending(started):
    c64 = started("10 input a\n20 if a then stop\n30 print 1/a")
    c64.wait_idle()
    assert (c64.basic.line, c64.basic.ending, c64.basic.at_ready) == (10, None, False)
    c64.type("1\n")
    c64.wait_idle()
    assert (c64.basic.line, c64.basic.ending[1:], c64.basic.at_ready) == (None, ("BREAK IN 20", None, 20), True)
    c64.type("a=0:goto 30\n")
    c64.wait_idle()
    assert (c64.basic.ending.error, c64.basic.ending.line) == ("DIVISION BY ZERO", 30)


def test_breakpoints_and_the_stack(started):
    basic = started(LOOPS).basic
    basic.break_at(110, 20)
    assert basic.resume()[:2] == (110, "s=s+j")
    assert basic.resume().line == 110
    assert basic.stack == [For(10, "i", 1, 3, 1), Gosub(10), For(100, "j", 6.5, 1, -2.5)]
    basic.clear_breakpoints(110)
    assert basic.breakpoints == [20]
    assert (basic.resume().line, basic["s"], basic.stack) == (20, 63, [])
    assert basic.resume() is None


def test_the_stack_is_right_in_mid_statement(started):
    c64 = started("10 for i=1 to 2:gosub 20\n20 gosub 30\n30 x=(-129+(141*(sin(x)+(2^x)/9)))/999:goto 30")
    c64.basic.run_to(30)
    for _ in range(300):
        c64.run(cycles=997)
        assert c64.basic.stack == [For(10, "i", 1, 2, 1), Gosub(10), Gosub(20)]


def test_any_other_call_raises_at_a_breakpoint(started):
    c64 = started(LOOPS)
    c64.basic.break_at(20)
    with pytest.raises(Breakpoint, match="line 20"):
        c64.wait_idle()
    assert c64.basic.line == 20
    assert "A:B" not in c64.output
    expect(c64).to_show("a:b")


def test_a_line_number_that_looks_like_a_colon(started):
    basic = started("14848 a=1:b=2\n14906 c=3:d=4").basic
    basic.break_at(14848, 14906)
    assert [basic.resume().text, basic.resume().text, basic.resume()] == ["a=1", "c=3", None]


def test_breakpoints_that_cannot_be_reached(started):
    basic = started("10 goto 10\n20 end").basic
    with pytest.raises(InputError, match="no line 15"):
        basic.break_at(15)
    with pytest.raises(Timeout):
        basic.run_to(20, timeout=1)
    assert basic.breakpoints == []


def test_stepping_and_the_trace_agree(started):
    stepped = list(iter(started(LOOPS).basic.step, None))
    assert list(map(str, stepped[:4])) == ["10 for i=1 to 3", "10 gosub 100", "100 for j=9 to 1 step -2.5", "110 s=s+j"]
    assert [statement.text for statement in stepped[-3:]] == ['print "a:b"', "rem c:d", "end"]
    c64 = started(LOOPS)
    with c64.basic.trace() as trace, c64.basic.trace(limit=2) as tail:
        c64.wait_idle()
    assert list(trace) == stepped
    assert str(tail) == "20 rem c:d\n30 end"


def test_watching_changes_nothing_and_leaves_no_trap(started):
    plain, watched = started(LOOPS), started(LOOPS)
    end = plain.cycles + 1_000_000
    with watched.basic.profile(), watched.basic.trace():
        watched.basic.run_to(110)
        watched.basic.step()
    for c64 in (plain, watched):
        c64.run(cycles=end - c64.cycles)
    assert watched.snapshot() == plain.snapshot()
    assert watched._engine.bus.traps == plain._engine.bus.traps
    assert len(watched._engine.monitors) == len(plain._engine.monitors)


def test_basic_is_at_ready_after_storing_a_line_but_not_when_a_program_says_so(started):
    c64 = started('10 print:print "ready.":wait 198,1')
    c64.wait_idle()
    assert (c64.basic.line, c64.basic.ending, c64.basic.at_ready) == (10, None, False)
    c64.type(" 20 rem\n")
    c64.wait_idle()
    assert (c64.basic.line, c64.basic.at_ready) == (None, True)


@pytest.mark.parametrize("seed", range(5))
def test_junk_among_the_variables_is_passed_over(c64, seed):
    c64.type("a=1\n")
    c64.wait_idle()
    start = c64.ram[0x2F] + 256 * c64.ram[0x30]
    junk = random.Random(seed).randbytes(7 * 4000) + b"A\0\x82\0\0\0\0"  # and a second A
    empty_array = b"B\0\x0f\0\x05" + b"\0\0" + b"\xff\xff" * 4
    c64.ram[start : start + len(junk + empty_array)] = junk + empty_array
    c64.ram[0x2F:0x33] = struct.pack("<HH", start + len(junk), start + len(junk + empty_array))
    variables = dict(c64.basic)
    assert variables["a"] == 1
    assert all(re.fullmatch(r"[a-z][a-z0-9]?[%$]?", name) for name in variables)


def test_the_lines_follow_each_change_to_the_program(new_c64):
    one, other = new_c64(), new_c64()
    one.load(text="10 a=1")
    assert (one.basic.lines, other.basic.lines) == ({10: "a=1"}, {})
    one.ram[0x0807] = ord("2")
    assert one.basic.lines == {10: "a=2"}
    one.type("20 end\n")
    one.wait_idle()
    one.basic.lines.clear()
    assert one.basic.lines == {10: "a=2", 20: "end"}


def test_no_variable_is_made_while_the_pointers_are_damaged(c64):
    c64.ram[48] = 255
    before = c64.ram[:]
    with pytest.raises(InputError, match="damaged"):
        c64.basic["q$"] = "abc"
    assert c64.ram[:] == before
