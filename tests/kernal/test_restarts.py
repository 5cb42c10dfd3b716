"""Reset, PAL and NTSC, cartridges, RUN/STOP and RESTORE."""

import pytest

from c64emu import C64

BORDER = 53280
CARTRIDGE_MARK = bytes([0xC3, 0xC2, 0xCD]) + b"80"


@pytest.mark.parametrize(("model", "flag"), [("pal", 1), ("ntsc", 0)])
def test_model_is_detected_and_the_clock_runs_at_sixty_hertz(roms, model, flag):
    with C64(roms=roms, model=model) as c64:
        before = int.from_bytes(c64.ram[160:163])
        c64.run(seconds=100)
        assert c64.ram[678] == flag
        assert int.from_bytes(c64.ram[160:163]) - before == pytest.approx(6000, abs=2)


def test_boot_takes_under_a_fifth_of_a_second():
    with C64() as c64:
        assert c64.seconds < 0.2


def test_reset_keeps_memory(c64):
    pattern = bytes(range(251)) * 150
    c64.ram[0x0900] = pattern
    c64.reset()
    assert c64.ram[0x0900 : 0x0900 + len(pattern)] == pattern
    assert c64.ram[643:645] == bytes([0, 160])


def test_reset_and_restore_go_to_a_cartridge(c64):
    c64.ram[0x8000] = bytes([0x00, 0xC0, 0x10, 0xC0]) + CARTRIDGE_MARK
    c64.ram[0xC000] = [0xE6, 0xFB, 0x4C, 0x02, 0xC0]  # INC $FB and stay
    c64.ram[0xC010] = [0xE6, 0xFC, 0x4C, 0xBC, 0xFE]  # INC $FC and leave the NMI
    c64.press("restore")
    c64.type("sys 64738\n")
    c64.run(seconds=0.1)
    assert c64.ram[0xFB:0xFD] == bytes([1, 1])


def test_sys_64760_restarts_without_clearing_low_memory(c64, enter):
    assert "BYTES FREE" in enter(c64, "poke 828,7:poke 53280,0:sys 64760")
    assert (c64.ram[828], c64.memory[BORDER] & 15) == (7, 14)


def test_restore_alone_does_nothing(c64):
    c64.memory[BORDER] = 0
    c64.press("restore")
    assert c64.memory[BORDER] & 15 == 0


@pytest.mark.parametrize(
    ("poke", "stops", "restarts"),
    [
        ("rem", True, True),
        ("poke 808,239", False, True),
        ("poke 808,225", False, False),
        ("poke 808,234", False, False),
        ("poke 808,251", False, False),
        ("poke 808,254", False, False),
        ("poke 809,255", False, False),
        ("poke 788,52", False, True),
        ("poke 792,193", True, False),
    ],
)
def test_pokes_that_turn_off_stop_or_restore(c64, poke, stops, restarts):
    c64.type(f"10 poke 53280,0:{poke}\n20 goto 20\nrun\n")
    c64.run(seconds=0.2)
    c64.press("stop")
    assert ("BREAK IN 20" in c64.output) == stops
    with c64.hold("stop"):
        c64.press("restore")
    assert (c64.memory[BORDER] & 15 == 14) == restarts


def test_stop_with_restore_keeps_program_and_variables(c64, enter):
    c64.ram[0xC000] = [0x78, 0x4C, 0x01, 0xC0]  # SEI and stay
    c64.type("10 a=42:sys 49152\nrun\n")
    c64.run(seconds=0.2)
    c64.press("stop", "restore")
    assert c64.screen.text.strip() == "READY."
    assert enter(c64, "print a:list").split() == ["42", "10", "A=42:SYS", "49152", "READY."]
