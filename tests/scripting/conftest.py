import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from c64emu.cli import main
from c64emu.formats.program import parse_program


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(params=["ours", "original"])
def roms(request):
    return request.getfixturevalue("original_roms") if request.param == "original" else None


@pytest.fixture
def started(new_c64, roms):
    """Gives a machine on which RUN has just been typed, with either ROM set."""

    def start(listing):
        c64 = new_c64(roms=roms)
        c64.load(parse_program(listing.encode()))
        c64.type("run\n")
        return c64

    return start


@pytest.fixture
def c64emu(folder):
    """Runs the command in this process. What it reads from stdin is in a file."""

    def invoke(*arguments, stdin=b""):
        (folder / "stdin").write_bytes(stdin if isinstance(stdin, bytes) else stdin.encode())
        saved = os.dup(0)
        try:
            with (folder / "stdin").open("rb") as file:
                os.dup2(file.fileno(), 0)
            return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        finally:
            os.dup2(saved, 0)
            os.close(saved)

    return invoke


@pytest.fixture
def run(c64emu, roms):
    """Runs a listing headless, with either ROM set."""

    def invoke(listing, *arguments, stdin=b""):
        Path("p.bas").write_text(listing)
        return c64emu("run", "p.bas", "--headless", *arguments, *(["--roms", roms] if roms else []), stdin=stdin)

    return invoke


@pytest.fixture
def spawn():
    """Starts a headless run of a listing as a process of its own, with pipes unless told otherwise."""
    processes = []

    def start(listing, *arguments, **streams):
        Path("p.bas").write_text(listing)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        command = [sys.executable, "-m", "c64emu", "run", "p.bas", "--headless", *arguments]
        processes.append(subprocess.Popen(command, **streams))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()
