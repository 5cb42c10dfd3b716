import hashlib

import pytest

from c64emu import catalogue
from c64emu.formats.program import parse_program

SHA256 = hashlib.sha256(parse_program(b'10 print "far"').prg).hexdigest()
ROWS = f"""
[near]
description = "Comes with it"
files = ["weights.seq"]
speed = 4

[far]
description = "Is fetched"
url = "http://127.0.0.1:0/"
sha256 = "{SHA256}"
"""


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """A catalogue that has no real address in it, and an empty working folder."""
    folder = tmp_path.resolve() / "bundled"
    folder.mkdir()
    (folder / "catalogue.toml").write_text(ROWS)
    (folder / "near.bas").write_text("10 end\n")
    monkeypatch.setattr(catalogue, "PROGRAMS", folder)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return folder
