"""Branches in a profile, `pytest --c64-cov`, and what the tools say of source in several files."""

import pytest
from running import run_pytest

from c64emu import C64, InputError
from c64emu.frontends.session import Options, Session

MAIN = """@total=0
again:
  gosub count
  if @total<3 then again
end
#include "lib.bas"
"""
LIBRARY = """# Helpers
count:
  @total=@total+1: if @total>9 then print "many"
  return
  print "never"
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "main.bas").write_text(MAIN)
    (tmp_path / "lib.bas").write_text(LIBRARY)
    return tmp_path


def profiled(c64, **source):
    with c64.basic.profile() as profile:
        c64.load(**source)
        c64.type("run\n")
        c64.wait_idle()
    return profile


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("if i=1 then a=0", [(1, 4)]),
        ("if i>2 then 30", [(2, 3)]),
        ("if i goto 30", [(4, 1)]),
        ("if i=1 then", [(1, 4)]),
        ("a=1:  if i<2 then : if i then rem", [(2, 3), (1, 1)]),
        ("if i>0 then if i>3 then gosub 50:if 0 then stop", [(4, 1), (1, 3), (0, 1)]),
        ("if i=9 then if 1 then stop", [(0, 5), (0, 0)]),
        ("on i goto 30,30, 30", [(1, 1, 1, 2)]),
        ("on i gosub 50,50:a=1", [(1, 1, 3)]),
        ("if i then on i-1 gosub 50", [(4, 1), (1, 3)]),
        ("restore:read a:if a=i then:data 2", [(1, 4)]),
        ('if str$(i)=" 3" then print', [(1, 4)]),
    ],
)
def test_each_way_is_counted(roms, line, counts):
    profile = profiled(C64(roms=roms), text=f"10 for i=0 to 4\n20 {line}\n30 next\n40 end\n50 return")
    assert [branch.counts for branch in profile.lines[20].branches] == counts


def test_counts_hold_across_many_logs_and_change_no_timing():
    text = "10 for i=1 to 3000:if i and 3 then a=a+1\n20 next:t=ti"
    watched, plain = C64(), C64()
    assert profiled(watched, text=text).lines[10].branches[0].counts == (2250, 750)
    plain.load(text=text)
    plain.type("run\n")
    plain.wait_idle()
    assert watched.basic["t"] == plain.basic["t"]


def test_a_profile_speaks_of_the_authors_files(project):
    profile = profiled(C64(), path="main.bas")
    assert 'lib.bas:3: @total=@total+1: if @total>9 then print "many"    <- IF never true' in profile.table()
    library = profile.lcov().partition("SF:lib.bas\n")[2].split()
    assert library == [
        "BRDA:3,0,0,0",
        "BRDA:3,0,1,3",
        "BRF:2",
        "BRH:1",
        "DA:3,3",
        "DA:4,3",
        "DA:5,0",
        "LF:3",
        "LH:2",
        "end_of_record",
    ]


def test_so_do_traces_breakpoints_and_variables(project):
    c64 = C64()
    c64.load("main.bas")
    c64.type("run\n")
    assert str(c64.basic.run_to("count")) == "lib.bas:3: @total=@total+1"
    with c64.basic.trace(limit=3) as trace:
        c64.wait_idle()
    assert str(trace) == "lib.bas:4: return\nmain.bas:4: if @total<3 then again\nmain.bas:5: end"
    assert c64.basic["@Total"] == c64.copy().basic["@total"] == 3
    assert (c64.basic.source(6).file, c64.basic.source(6).line) == ("lib.bas", 4)


def test_watching_follows_included_files(project):
    with Session("main.bas", Options(scratch=True)) as session:
        assert not session.has_changed()
        (project / "new.bas").write_text("goto nowhere")
        (project / "lib.bas").write_text(f'{LIBRARY}#include "new.bas"')
        assert session.has_changed()
        with pytest.raises(InputError, match="nowhere"):
            session.restart()
        (project / "new.bas").write_text("end")
        assert session.has_changed()


SUITE = """
from c64emu import C64

def test_few(new_c64):
    new_c64("main.bas").wait_idle()

def test_many():
    c64 = C64()
    c64.load("main.bas")
    c64.type("a0=9:gosub 5\\n")
    c64.wait_for("many")
"""


@pytest.mark.parametrize(
    ("options", "status"), [(["--c64-cov-fail-under=90"], 0), (["--c64-cov-fail-under=95", "-n2"], 1)]
)
def test_a_suite_is_totalled(project, options, status):
    (project / "test_it.py").write_text(SUITE)
    done = run_pytest("--c64-cov-lcov=all.info", *options)
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["lib.bas", "2/3", "2/2", "80%", "5"] in rows
    assert ["Total", "6/7", "4/4", "90%"] in rows
    assert (done.returncode, "under the 95% required" in done.stdout) == (status, bool(status))
    assert "DA:3,4" in (project / "all.info").read_text()
