"""RS-232 with nothing plugged in, on each ROM set."""

import pytest

from c64emu import C64


@pytest.mark.filterwarnings("ignore:what was written to RS-232")
@pytest.mark.parametrize(
    ("program", "printed"),
    [
        ("a=1:open 2,2,0,chr$(6):print a;peek(56);peek(248);peek(250);st", "0  158  159  158  0"),
        ("open 2,2,0,chr$(6):a=1:close2:?a;peek(56);peek(248);peek(250);peek(152)", "0  160  0  0  0"),
        ("open 2,2,0,chr$(6):get#2,a$:print len(a$);st;st", "0  8  0"),
        ('open 2,2,0,chr$(8):print#2,"at":print st;peek(659);peek(664)', "0  8  9"),
        ("open 2,2,0,chr$(38)+chr$(16):print peek(660);peek(664);peek(56579)", "16  8  6"),
        ("open 2,2,0,chr$(6):open 3,2,0,chr$(6):print peek(56);peek(152)", "158  2"),
    ],
)
def test_with_nothing_plugged_in(program, printed, roms):
    with C64(roms=roms) as c64:
        c64.type(f"10 {program}\n{{clr}}run\n")
        c64.wait_idle()
        assert c64.screen.text.split("\n")[1].strip() == printed


def test_input_waits_for_ever(roms):
    with C64(roms=roms) as c64:
        c64.type("10 open 2,2,0,chr$(6):input#2,a$\n{clr}run\n")
        c64.run(seconds=2)
        assert c64.screen.text.strip() == "RUN"
