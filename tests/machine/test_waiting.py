import re

import pytest
from running import started

from c64emu import C64, Timeout

WORK = "5 for t=1 to 3000:next:poke 251,7\n"
WAITS = {
    "READY": "10 end",
    "INPUT": "10 input a$",
    "GET": '10 get a$:if a$="" then 10',
    "WAIT": "10 wait 198,1",
    "PEEK": "10 if peek(197)=64 then 10",
    "the joystick": "10 wait 56320,16,16",
    "GET with the cursor on": '10 poke 204,0\n20 get a$:if a$="" then 20',
    "GET between pauses": '10 for t=1 to 400:next:get a$:if a$="" then 10',
    "GET while drawing the same again": '10 print "{home}press a key":get a$:if a$="" then 10',
    "GET that sets the border again": '10 poke 53280,0:get a$:if a$="" then 10',
    "a FOR that stands still": '10 for i=0 to 1 step 0:get a$:if a$="" then next',
    "a FOR that starts again": '10 for i=1 to 5:get a$:if a$="" then next:goto 10',
    "an interrupt handler of its own": (
        "10 poke 56333,127:for i=0 to 5:read b:poke 49152+i,b:next:data 173,13,220,76,129,234\n"
        "20 poke 788,0:poke 789,192:poke 56333,129:wait 56320,16,16"
    ),
}
UNPROVED_WAITS = {
    "GET while stirring RND": '10 r=rnd(1):c=c+1:get a$:if a$="" then 10',
    "GET with garbage": "10 get a$:if asc(a$+chr$(0))=0 then 10",
    "GET with the clock, between pauses": '10 for t=1 to 400:next:get a$:if a$="" and ti>0 then 10',
    "GET in a FOR that was left": '10 for i=1 to 9\n20 i=i+1:get a$:if a$="" then 20',
}
# Each polls under a still picture for a while, and then sets 252 to 9 and waits.
ON_INTERRUPT = "10 poke 56333,127:for i=0 to 99:read b:if b>=0 then poke 49152+i,b:next\n20 poke 788,0:poke 789,192"
WORKS = {
    "a count in RAM": "10 get a$:poke 2,peek(2)+1 and 255:if peek(2) then 10\n20 poke 252,9",
    "a count low on the stack's page": "10 get a$:poke 300,peek(300)+1 and 255:if peek(300) then 10\n20 poke 252,9",
    "the jiffy clock": "10 get a$:if ti<900 then 10\n20 poke 252,9",
    "the time of day": "10 poke 56328,0\n20 get a$:if peek(56329)<9 then 20\n30 poke 252,9",
    "the cursor's blink": "10 poke 204,0:poke 205,255\n20 get a$:if peek(205)>20 then 20\n30 poke 252,9",
    "the SID's envelope": (
        "10 poke 54291,240:poke 54292,240:poke 54290,1\n20 get a$:if peek(54300)<250 then 20\n30 poke 252,9"
    ),
    # dec 2, bne +4, lda #9, sta 252, jmp $ea31
    "an interrupt that counts": f"{ON_INTERRUPT}:poke 56333,129\n30 data 198,2,208,4,169,9,133,252,76,49,234,-1",
    # lda $dc0d, and #4, beq +4, lda #9, sta 252, jmp $ea81
    "an alarm": (
        f"{ON_INTERRUPT}:poke 56335,128:poke 56331,1:poke 56330,0:poke 56329,9:poke 56328,0\n"
        "30 poke 56335,0:poke 56331,1:poke 56330,0:poke 56329,0:poke 56328,0:poke 56333,133:wait 198,1\n"
        "40 data 173,13,220,41,4,240,4,169,9,133,252,76,129,234,-1"
    ),
    "a count that never stops": "10 get a$:c=c+1:if c=1000 then poke 252,9\n20 goto 10",
}
NEVER_WAITS = {
    "a loop": "10 goto 10",
    "a game": "10 get a$:poke 1024,i:i=i+1 and 255:goto 10",
    "a clock": '10 get a$:print "{home}";ti$:goto 10',
    "a change each second": "10 get a$:if ti$<>t$ then t$=ti$:print t$\n20 goto 10",
    "a blink by the clock": "10 get a$:poke 1024,42+(ti and 64):goto 10",
    "a slow counter": "10 get a$:c=c+1:if c<100 then 10\n20 c=0:poke 53280,peek(53280)+1 and 15:goto 10",
    "a blink between looks": "10 poke 1024,42:for t=1 to 200:next:poke 1024,32:for t=1 to 200:next:get a$:goto 10",
    "a sprite": "10 poke 53269,1\n20 get a$:poke 53248,i:i=i+1 and 255:goto 20",
    "a bitmap": "10 poke 53265,59:poke 53272,24\n20 get a$:poke 9000,i:i=i+1 and 255:goto 20",
    "scrolling the same line": '10 print "y":get a$:goto 10',
    "scrolling a blank screen": '10 print "{down}";:goto 10',
    "scrolling a blank screen while it polls": "10 print:get a$:goto 10",
    "a FOR that advances": "10 for i=1 to 1e6:get a$:next",
    "a FOR that advances seldom": "10 for i=1 to 99:t=ti+180\n20 get a$:if ti<t then 20\n30 next",
    "polling, and then work": "10 get a$:if ti<600 then 10\n20 goto 20",
    "work that can be interrupted": '10 for i=1 to 30:s=s+sqr(i):next:get a$:if a$="" then 10',
}


@pytest.mark.parametrize("name", WAITS)
def test_idle(roms, name):
    c64 = started(WORK + WAITS[name], roms=roms)
    began = c64.seconds
    c64.wait_idle()
    assert c64.ram[251] == 7
    assert c64.seconds - began < 8


@pytest.mark.parametrize("name", UNPROVED_WAITS)
def test_a_wait_that_cannot_be_proved_is_seen_through(roms, name):
    c64 = started(WORK + UNPROVED_WAITS[name], roms=roms)
    ahead, began = c64.copy(), c64.seconds
    c64.wait_idle(30)
    assert c64.seconds - began == pytest.approx(30, abs=0.1)
    assert ahead.wait_ahead(lambda: 30)
    assert ahead.ram[251] == 7
    assert ahead.seconds - began < 10


@pytest.mark.parametrize("name", WORKS)
def test_what_happens_without_a_key_is_waited_for(roms, name):
    c64 = started("1 poke 2,0:poke 252,0:poke 300,0\n" + WORKS[name], roms=roms)
    c64.wait_idle(30)
    assert c64.ram[252] == 9


def test_a_timed_prompt_wants_a_key_but_is_not_idle():
    c64 = started('10 get a$:if a$="" and ti<600 then 10\n20 print "too late"')
    c64.wait_key_wanted()
    assert "too late" not in c64.screen
    c64.wait_idle()
    assert "too late" in c64.screen


@pytest.mark.parametrize("name", NEVER_WAITS)
def test_never_idle(roms, name):
    with pytest.raises(Timeout, match="still busy after 20 emulated seconds"):
        started(NEVER_WAITS[name], roms=roms).wait_idle(timeout=20)


def test_a_few_looks_before_work_are_not_waiting(roms):
    c64 = started("1 get a$:get a$:for i=1 to 20:get a$:next\n" + WORK, roms=roms)
    c64.wait_idle()
    assert c64.ram[251] == 7


def test_keys_in_the_buffer_are_dealt_with_first(roms):
    c64 = started('10 get a$:if a$="" then 10\n20 for t=1 to 2000:next:print a$;:goto 10', roms=roms)
    c64.type("abc")
    c64.wait_idle()
    assert "abc" in c64.screen


def test_a_short_timeout_is_enough_for_a_program_that_already_waits():
    c64 = started(UNPROVED_WAITS["GET while stirring RND"])
    c64.wait_idle(timeout=0.5)
    assert "ready" not in c64.screen


def test_wait_for_finds_text_in_either_case_and_across_rows():
    c64 = started(WORK + '10 print spc(35)"over the edge"')
    c64.wait_for("Over The Edge")
    assert c64.ram[251] == 7


def test_wait_for_sees_text_that_a_change_of_character_set_brings():
    c64 = C64()
    c64.load(text='10 print "HELLO":for t=1 to 999:next:poke 53272,23\n20 goto 20')
    c64.type("run\n")
    c64.wait_for("hello", timeout=5)
    assert c64.screen.lower_case


def test_a_timeout_shows_the_screen():
    with pytest.raises(Timeout, match=r"(?s)'goodbye' did not appear in 2 emulated seconds.*HELLO"):
        started('10 print "hello"').wait_for("goodbye", timeout=2)


def test_every_keeps_time_whatever_runs_the_machine():
    c64, times = started(WORK), []
    began = c64.seconds
    ticking = c64.every(0.5, lambda: times.append(round(c64.seconds - began, 3)))
    c64.run(seconds=1.2)
    c64.type("abc")
    c64.run(seconds=0.9)
    ticking.cancel()
    c64.run(seconds=2)
    assert times == [0.5, 1.0, 1.5, 2.0]


def test_ready_is_idle_with_no_time_allowed(roms):
    c64 = C64(roms=roms)
    began = c64.cycles
    c64.wait_idle(timeout=0)
    assert c64.cycles - began < 400


def test_every_keeps_its_interval_across_a_restore():
    c64, times = C64(), []
    early, began = c64.snapshot(), c64.seconds
    c64.run(seconds=100)
    c64.every(1, lambda: times.append(round(c64.seconds - began, 3)))
    c64.run(seconds=0.25)
    c64.restore(early)
    c64.run(seconds=3)
    assert times == [0.75, 1.75, 2.75]


@pytest.mark.parametrize("lower_case", [False, True])
def test_all_that_the_screen_shows_is_found_in_it(lower_case):
    c64 = C64()
    c64.memory[53272] = 23 if lower_case else 21
    c64.ram[1024] = range(256)
    rows = c64.screen.text.split("\n")[:7]
    assert all(row in c64.screen and row.lower() in c64.screen for row in rows)
    assert "é" not in c64.screen
    assert "acb" not in c64.screen


def test_wait_for_a_pattern():
    c64 = started('10 for i=1 to 200:print "{home}score";i:for t=1 to 50:next t,i')
    c64.wait_for(re.compile(r"^score \d{3}$"))
    assert c64.basic["i"] == 100
    with pytest.raises(Timeout, match="did not appear"):
        c64.wait_for(re.compile(r"score \d{4}"), timeout=20)
