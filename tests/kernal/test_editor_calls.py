"""Calls into the screen editor that the recorded cases cannot hold, because the original's result is an accident."""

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
