"""The keyboard scan, with keys held down in the matrix."""

import pytest

from c64emu import C64
from c64emu.machine.matrix import CHORDS, KEYS, MODIFIERS

KEY_BUFFER, KEY_COUNT, REPEAT_MODE, COLUMN, VIDEO_MEMORY = 631, 198, 650, 211, 53272
FOREVER = [0x4C, 0x00, 0xC0]  # JMP $C000


def stop_reading_keys(c64):
    c64.ram[0xC000] = FOREVER
    c64.type("sys 49152\n")
    c64.run(seconds=0.1)


def buffered(c64, *keys):
    c64.ram[KEY_COUNT] = 0
    c64.press(*keys, seconds=0.04)
    return c64.ram[KEY_BUFFER : KEY_BUFFER + c64.ram[KEY_COUNT]]


def every_key(c64):
    stop_reading_keys(c64)
    modifiers = [[], ["shift"], ["rshift"], ["commodore"], ["ctrl"], ["ctrl", "shift"], ["ctrl", "commodore"]]
    return {(key, *held): buffered(c64, key, *held) for key in KEYS if key not in MODIFIERS for held in modifiers}


def test_each_chord_gives_its_character(c64):
    stop_reading_keys(c64)
    found = {code: buffered(c64, *(KEYS[key] for key in chord)) for code, chord in CHORDS.items() if code != 0xFF}
    assert found == {code: bytes([code]) for code in found}


def test_key_tables_agree_with_the_original(original_roms):
    with C64() as ours, C64(roms=original_roms) as original:
        assert every_key(ours) == every_key(original)


def test_highest_of_several_keys_counts(c64):
    stop_reading_keys(c64)
    assert buffered(c64, "a", "q", "j") == b"Q"


def test_cells_show_what_is_held(c64):
    c64.type("wait 653,4:print peek(197);peek(653):wait 653,4,4:print peek(197);peek(653)\n")
    c64.run(seconds=0.1)
    c64.press("ctrl", "rshift", "j", seconds=0.2)
    assert c64.output.split()[-5:] == ["34", "5", "64", "0", "READY."]


@pytest.mark.parametrize(
    ("mode", "key", "count"), [(0, "a", 1), (0, "space", 12), (0, "right", 12), (128, "a", 12), (64, "space", 1)]
)
def test_repeat_in_a_second(c64, mode, key, count):
    c64.ram[REPEAT_MODE] = mode
    c64.ram[651] = 4
    c64.press(key, seconds=1.02)
    assert c64.ram[COLUMN] == count


def test_no_repeat_into_an_unread_buffer(c64):
    stop_reading_keys(c64)
    c64.press("space", seconds=2)
    assert c64.ram[KEY_COUNT] == 1


def test_buffer_holds_ten_keys(c64):
    stop_reading_keys(c64)
    for key in "abcdefghijkl":
        c64.press(key, seconds=0.04)
    assert c64.ram[KEY_BUFFER : KEY_BUFFER + c64.ram[KEY_COUNT]] == b"ABCDEFGHIJ"


def test_shift_with_commodore_switches_once_a_press_unless_locked(c64, enter):
    c64.press("shift", "commodore", seconds=0.5)
    assert c64.memory[VIDEO_MEMORY] == 23
    c64.press("shift", "commodore")
    assert c64.memory[VIDEO_MEMORY] == 21
    enter(c64, "print chr$(8)")
    c64.press("shift", "commodore")
    assert c64.memory[VIDEO_MEMORY] == 21


def test_ctrl_slows_scrolling(c64):
    c64.type("{25 down}for i=1 to 1e9:print:poke 2,i and 255:next\n")
    c64.run(seconds=0.5)
    with c64.hold("ctrl"):
        before = c64.ram[2]
        c64.run(seconds=5)
    assert c64.ram[2] - before in (8, 9, 10)


def test_shift_with_stop_types_load(c64):
    c64.type("{clr}")
    c64.press("shift", "stop", seconds=0.04)
    assert c64.screen.text.startswith("LOAD")


def test_program_may_bring_its_own_key_table(c64):
    c64.ram[0xC100] = bytes(range(64, 128)) + b"\xff"
    c64.ram[0xC000] = [0xA9, 0x00, 0x85, 0xF5, 0xA9, 0xC1, 0x85, 0xF6, 0x4C, 0xE0, 0xEA]  # aim $F5, JMP $EAE0
    c64.ram[655] = [0x00, 0xC0]
    c64.press("a")
    assert "\nJ" in c64.screen.text
