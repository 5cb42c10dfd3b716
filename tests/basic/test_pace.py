"""Each kind of statement takes the original's emulated time.

paces.json holds `cycles_of` each program with Commodore's ROMs.
"""

import json
from pathlib import Path

import pytest
from basic.paces import PROGRAMS, cycles_of

from c64emu import C64

ORIGINAL = json.loads(Path(__file__).with_name("paces.json").read_text())


@pytest.mark.parametrize("name", PROGRAMS)
def test_pace(name):
    assert cycles_of(C64(), PROGRAMS[name]) == pytest.approx(ORIGINAL[name], rel=0.1)


def test_the_recorded_times_are_the_originals(original_roms):
    measured = {name: cycles_of(C64(roms=original_roms), listing) for name, listing in PROGRAMS.items()}
    assert measured == pytest.approx(ORIGINAL, rel=0.01)
