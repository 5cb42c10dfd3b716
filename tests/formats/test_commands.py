import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from c64emu.cli import main

TEXT = '10 print "{clr}Hi"\n'
PRG = b'\x01\x08\x0d\x08\x0a\x00\x99 "\x93\xc8I"\x00\x00\x00'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hi.bas").write_text(TEXT)


def c64emu(*arguments, **options):
    return CliRunner().invoke(main, arguments, **options)


def test_there_and_back():
    assert c64emu("tokenize", "hi.bas").exit_code == 0
    assert Path("hi.prg").read_bytes() == PRG
    assert c64emu("list", "hi.prg").stdout == TEXT
    assert c64emu("list", "hi.prg", "-o", "again.bas").exit_code == 0
    assert Path("again.bas").read_text() == TEXT


def test_standard_streams():
    assert c64emu("tokenize", "-", input=TEXT).stdout_bytes == PRG
    assert c64emu("list", "-", "--dialect", "upper", input=TEXT).stdout == TEXT.lower()


@pytest.mark.parametrize(
    "arguments",
    [
        ("tokenize", "hi.bas"),
        ("tokenize", "hi.bas", "-o", "hi.bas"),
        ("tokenize", "hi.bas", "-o", "work.d64"),
        ("list", "hi.bas", "-o", "work.d64"),
    ],
)
def test_nothing_is_replaced_by_a_slip(arguments):
    for name in ("hi.prg", "work.d64"):
        Path(name).write_text("precious")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = c64emu(*arguments)
    assert (result.exit_code, "--force" in result.stderr) == (2, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert c64emu(*arguments, "--force").exit_code == 0


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
def test_a_named_prg_is_rebuilt_through_its_link_with_its_permissions():
    Path("real.prg").write_text("old")
    Path("real.prg").chmod(0o640)
    Path("out.prg").symlink_to("real.prg")
    assert c64emu("tokenize", "hi.bas", "-o", "out.prg").exit_code == 0
    assert (Path("real.prg").read_bytes(), Path("real.prg").stat().st_mode & 0o777) == (PRG, 0o640)


def test_an_error_leaves_the_old_output():
    Path("bad.bas").write_text("10 ?{oops}")
    Path("out.prg").write_bytes(PRG)
    result = c64emu("tokenize", "bad.bas", "-o", "out.prg")
    assert result.exit_code == 2
    assert "bad.bas, line 1" in result.stderr
    assert Path("out.prg").read_bytes() == PRG


def test_an_output_that_cannot_be_written():
    result = c64emu("tokenize", "hi.bas", "-o", "missing/out.prg")
    assert (result.exit_code, "cannot write" in result.stderr) == (2, True)


def test_machine_code_after_the_program_is_mentioned():
    Path("stub.prg").write_bytes(PRG + b"\xa9\x00\x60")
    result = c64emu("list", "stub.prg")
    assert result.stdout == TEXT
    assert "3 more bytes" in result.stderr
