import re

import pytest

from c64emu.catalogue import PROGRAMS, all_programs
from c64emu.formats.listing import program_lines
from c64emu.formats.program import read_program

BUNDLED = [entry.name for entry in all_programs() if not entry.url]


def test_every_listing_is_in_the_catalogue_and_has_tests(request):
    assert {path.stem for path in PROGRAMS.glob("*.bas")} - {"walker"} == set(BUNDLED)
    assert all((request.path.parent / f"test_{name}.py").exists() for name in BUNDLED)


@pytest.mark.parametrize("name", BUNDLED)
def test_every_line_can_be_edited_on_the_machine_and_every_jump_has_a_target(name):
    lines = program_lines(read_program(PROGRAMS / f"{name}.bas").body)
    for number, text in lines.items():
        assert len(re.sub(r"\{.*?\}", "x", f"{number} {text}")) <= 80
        for targets in re.findall(r"(?:goto|gosub|then) ([\d,]+)", text.partition("rem ")[0]):
            assert set(map(int, targets.split(","))) <= set(lines), number
