"""Calls into the screen editor, beyond what the recorded cases hold."""

import pytest

from c64emu import C64


@pytest.mark.parametrize("column", [1, 39])
def test_printing_below_the_screen_spares_the_program(column):
    with C64() as c64:
        c64.type(
            f'10 for r=25 to 255:poke 781,r:poke 782,{column}:poke 783,0:sys 65520\n20 print "hello":next:sys 58692\n'
        )
        c64.wait_idle()
        program = c64.ram[0x800 : int.from_bytes(c64.ram[45:47], "little")]
        c64.type("run\n")
        c64.wait_idle()
        assert c64.ram[0x800 : 0x800 + len(program)] == program
        assert c64.screen.text.strip() == "READY."


def test_sys_58648_resets_the_editor(c64, enter):
    enter(c64, "poke 646,2:poke 649,1:poke 53280,0:sys 58648")
    assert (c64.ram[646], c64.ram[649], c64.memory[53280] & 15, c64.screen.text.strip()) == (14, 10, 14, "READY.")


def test_sys_59595_takes_a_colour_code(c64, enter):
    enter(c64, "poke 780,158:sys 59595:poke 780,65:sys 59595")
    assert c64.ram[646] == 7


def test_tables_that_programs_peek(c64):
    assert c64.memory[0xEB81 + 10] == ord("A")
    assert c64.memory[0xE8DA + 7] == 158
    assert c64.memory[0xECF0 : 0xECF0 + 25] == bytes(40 * row % 256 for row in range(25))
