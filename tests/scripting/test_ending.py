"""When a headless run ends: never before something that a plain `run()` to the same limit would have done."""

import random
from pathlib import Path

import pytest

from c64emu import C64
from c64emu.catalogue import find_program
from c64emu.catalogue.disks import own_disk
from c64emu.frontends.headless import run_headless
from c64emu.frontends.session import Options, Session

LIMIT = 60
POLLS = ["get a$", "k=peek(197)", "k=peek(56320)", "k=peek(56321)", "k=peek(198)", "sys 65508"]
# A loop that is left after about N hundredths of a second: what comes before it, and its lines.
LOOPS = [
    ("c=0", "c=c+1:{poll}:if c<{n} then {here}"),
    ("for i=1 to {n}", "s=s+i:{poll}:next"),
    ("t=ti+{n}", "{poll}:if ti<t then {here}"),
    (
        "poke 2,0:poke 251,0",
        "{poll}:poke 2,peek(2)+1 and 63:poke 251,peek(251)-(peek(2)=0):if peek(251)<{n}/200 then {here}",
    ),
    ("x=rnd(-{n})", "{poll}:if rnd(1)>1/{n} then {here}"),
    ('a$="":c=0', 'b$=b$+"x":b$=right$(b$,9):c=c+1:{poll}:if c<{n}/2 then {here}'),
    ("poke 56329,0:poke 56328,0", "{poll}:if peek(56329)<{n}/300 then {here}"),
]
DEEDS = [
    'print "deed";{n}',
    'print "";chr$(7);" {{left}}";',
    "poke 1024+{n}/4,42",
    "poke 53280,peek(53280)+1 and 15",
    'open 2,8,2,"f{here},s,w":print#2,{n}:close 2',
    "rem",
]
ENDS = ["end", "wait 198,1", "{poll}:goto {here}", "x=rnd(1):{poll}:goto {here}", "c=c+1:{poll}:t=ti:goto {here}"]


def generate(chance):
    statements = [each for _ in range(chance.randint(1, 3)) for each in (*chance.choice(LOOPS), chance.choice(DEEDS))]
    statements.append(chance.choice(ENDS))
    lines = []
    for index, statement in enumerate(statements):
        if index % 3 == 0:
            details = {"n": chance.choice([30, 300, 900, 2500]), "poll": chance.choice(POLLS)}
        lines.append(f"{index + 1} {statement.format(here=index + 1, **details)}")
    return "\n".join(lines)


def deeds(c64):
    return c64.printed, c64.screen.fingerprint(), bytes(c64.disk), c64.basic.ending


@pytest.mark.parametrize("seed", range(40))
def test_a_run_does_all_that_a_plain_run_to_the_limit_does(seed, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    Path("p.bas").write_text(listing := generate(random.Random(seed)))
    with Session("p.bas", Options(timeout=LIMIT, scratch=True)) as session, session.c64.copy() as plain:
        waiting = plain.copy()
        plain.run(LIMIT)
        try:
            run_headless(session, quiet=True)
            waiting.wait_idle(LIMIT)
        except TimeoutError:
            assert session.seconds_left == 0
            assert plain.basic.line < len(listing.splitlines()), f"it had come to its last line:\n{listing}"
        else:
            assert deeds(waiting) == deeds(plain), listing
        assert deeds(session.c64) == deeds(plain), listing


@pytest.mark.parametrize(("deed", "status"), [("poke 55295,5", 5), ('print#2,"x"', 1)])
def test_a_deed_that_does_not_show_is_not_missed_in_a_long_wait(run, deed, status):
    listing = f"5 open 2,2,0,chr$(6)\n10 get a$:c=c+1:if c=3000 then {deed}\n20 goto 10"
    assert run(listing, "--debug-exit", "--timeout", "100").exit_code == status


@pytest.mark.parametrize("option", ["--timeout", "--speed"])
def test_a_huge_number_is_as_good_as_no_limit(run, option):
    assert run("10 end", option, "1e308").exit_code == 0


def test_the_printer_may_not_write_into_the_script(run):
    Path("steps.txt").write_text("wait idle\n")
    result = run('10 open 4,4:print#4,"x"', "--script", "steps.txt", "--printer", "steps.txt")
    assert (result.exit_code, Path("steps.txt").read_text()) == (2, "wait idle\n")


def test_a_programs_own_disk_is_opened_when_it_first_uses_the_drive(run):
    listing = '10 wait 198,1:get a$:if a$="s" then save "x",8'
    assert run(listing, "--keys", "s").exit_code == 0
    (disk := own_disk(find_program("p.bas"))).write_text("junk")
    assert [run(listing, "--keys", key).exit_code for key in "ns"] == [0, 2]
    assert disk.read_text() == "junk"


def test_the_default_limit_counts_from_the_last_key(run, monkeypatch):
    monkeypatch.setattr("c64emu.cli.options.HEADLESS_TIMEOUT", 3)
    listing, lines = '10 input a$:if a$<>"end" then for t=1 to 999:next:goto 10', "more\n" * 9 + "end\n"
    assert run(listing, stdin=lines).exit_code == run(listing, "--keys", lines).exit_code == 0
    assert run(listing, "--timeout", "3", stdin=lines).exit_code == 3


def test_a_key_that_is_always_thrown_away_does_not_move_the_limit(run, monkeypatch):
    monkeypatch.setattr("c64emu.cli.options.HEADLESS_TIMEOUT", 3)
    result = run("10 poke 56333,127:poke 198,0:get a$:poke 56333,129:for t=1 to 200:next:goto 10", "--keys", "ab")
    assert result.exit_code == 3


def test_a_program_that_leaves_an_animation_behind_has_ended(run):
    listing = "10 for i=0 to 5:read b:poke 49152+i,b:next:data 238,0,4,76,49,234\n"  # inc $0400, jmp $ea31
    result = run(listing + "20 poke 56333,127:poke 788,0:poke 789,192:poke 56333,129", "--timeout", "5")
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_script_has_time_left_after_a_wait_that_cannot_be_proved(c64emu):
    Path("p.bas").write_text('10 x=rnd(1):get a$:if a$="" then 10\n20 print "got ";a$')
    Path("steps").write_text("wait idle\ntype x\nexpect got x")
    assert c64emu("run", "p.bas", "--script", "steps", "--timeout", "30").exit_code == 0


def test_the_profile_counts_silent_work_but_not_the_wait_after_it(c64emu):
    Path("p.bas").write_text("10 n=n+1:get a$:if n<2000 then 10\n20 x=rnd(1):get a$:goto 20")
    report = c64emu("profile", "p.bas", "--timeout", "300").stdout
    assert " 2000 " in report
    assert "Hot spot: line 10," in report


def test_a_wait_is_not_proved_by_the_highest_byte_of_the_clock():
    c64 = C64()
    c64.type('10 ti$="001800"\n20 get a$:if peek(160)=0 then 20\nrun\n')
    c64.wait_idle()
    assert c64.basic.at_ready
