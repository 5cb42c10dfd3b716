"""Plays recorded cases, and compares with what an original PAL C64 and 1541 did with them."""

import os
from pathlib import Path

import pytest
from conformance.player import all_cases, faults

ROM_SETS = [None, *([Path(os.environ["C64EMU_TEST_ROMS"])] if "C64EMU_TEST_ROMS" in os.environ else [])]


@pytest.mark.parametrize("roms", ROM_SETS, ids=lambda roms: "original" if roms else "own")
@pytest.mark.parametrize("core", ["translated", "interpreted"])
@pytest.mark.parametrize(("name", "case"), [pytest.param(name, case, id=name) for name, case in all_cases()])
def test_case(name, case, core, roms, tmp_path, request):
    listing = request.getfixturevalue("shared") / "conformance" / case["listing"] if "listing" in case else None
    assert list(faults(case, listing, tmp_path, name.startswith("pace"), roms=roms, core=core)) == []
