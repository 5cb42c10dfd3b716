"""What the common commands must not import, because every start would pay for it."""

import subprocess
import sys

import pytest

from c64emu import Disk

LIBRARIES = """
    numpy pygame PIL blessed charset_normalizer filelock platformdirs pygls pytest tqdm truststore
    asyncio gzip hashlib importlib.metadata json random shutil socket ssl subprocess tempfile tomllib zipfile
"""
NEVER = """
    c64emu.core.board c64emu.core.cpu c64emu.core.drive c64emu.core.native c64emu.download c64emu.expectations
    c64emu.formats.source.builder c64emu.formats.webpage c64emu.frontends.live c64emu.frontends.script
    c64emu.frontends.window c64emu.inspect.debugger c64emu.inspect.variables c64emu.machine.halts
    c64emu.machine.rom_folders c64emu.machine.snapshot_file c64emu.testing
"""
DRIVE = "c64emu.drive.channels c64emu.drive.dos c64emu.media.directory c64emu.media.disk c64emu.formats.tap"
MACHINE = "c64emu.built c64emu.drive c64emu.facade c64emu.machine"
LANGUAGE = "c64emu.language"
READER = "c64emu.formats.listing c64emu.formats.reader c64emu.formats.tokenizer"

REPORT = "import atexit, gc, sys; atexit.register(lambda: print('\\n', gc.isenabled(), *sys.modules))"


def command(arguments):
    return f"sys.argv[1:] = {arguments.split()}; from c64emu.__main__ import main; main()"


@pytest.mark.parametrize(
    ("code", "printed", "unneeded"),
    [
        (command("run p.bas --headless"), "HELLO", [DRIVE, LANGUAGE, "dataclasses"]),
        (command("run p.prg --headless --scratch"), "HELLO", [DRIVE, LANGUAGE, READER]),
        (command("check p.bas"), "", [DRIVE, MACHINE]),
        (command("tokenize p.bas -o q.prg"), "", [DRIVE, MACHINE, LANGUAGE]),
        (command("disk ls p.d64"), "blocks free", [MACHINE, LANGUAGE, READER]),
        ("import c64emu; print(c64emu.C64().screen)", "READY.", [DRIVE, LANGUAGE, READER, "click", "inspect"]),
    ],
    ids=["listing", "program file", "check", "tokenize", "disk ls", "Python"],
)
def test_it_imports_nothing_that_it_does_not_need(tmp_path, monkeypatch, code, printed, unneeded):
    monkeypatch.delenv("C64EMU_DATA", raising=False)  # none of these touches the data folder
    monkeypatch.delenv("C64EMU_ROMS", raising=False)
    (tmp_path / "p.bas").write_text('10 print "hello"')
    disk = Disk.new(tmp_path / "p.d64")
    (tmp_path / "p.prg").write_bytes(disk.get(disk.put(tmp_path / "p.bas")))
    done = subprocess.run([sys.executable, "-c", f"{REPORT}; {code}"], cwd=tmp_path, input=b"", capture_output=True)
    *output, report = done.stdout.decode().splitlines()
    collects, *imported = report.split()
    assert (done.returncode, collects) == (0, "True")
    assert printed in "".join(output)
    assert "c64emu.formats.program" in imported
    assert not set(imported) & set(" ".join([LIBRARIES, NEVER, *unneeded]).split())
