"""Starting BASIC, and the prompt."""

from differential.outcome import program_of

from c64emu import C64


def test_start_up_message():
    rows = [row.strip() for row in C64().screen.text.splitlines()[:6]]
    assert rows == ["", "**** C64EMU BASIC V2 ****", "", "64K RAM SYSTEM  38911 BASIC BYTES FREE", "", "READY."]


def test_cold_start_takes_the_kernals_top_of_memory_and_empties_the_program():
    c64 = C64()
    c64.load(program_of("1 poke 644,128:sys 58260"))
    c64.type("run\nlist\n")
    c64.wait_idle()
    assert "30719 BASIC BYTES FREE" in c64.screen.text
    assert "POKE" not in c64.screen.text


def test_prompt_patched_in_a_copy_of_the_rom():
    c64 = C64()
    c64.load(program_of("1 for i=40960 to 49151:poke i,peek(i):next:poke 41853,33:poke 1,54"))
    c64.type("run\n")
    c64.wait_idle()
    assert c64.output.endswith("READY!\n")
