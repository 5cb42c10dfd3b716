"""Other people's BASIC programs, with the same keys on our ROMs and on the originals.

C64EMU_TEST_PROGRAMS names a folder, in which every .bas and .prg file is tried.

A program is first played in real time, and its screens are compared whenever it waits for a key. That cannot
settle one that never waits, or that reads the clock or RND(0), for no two ROM sets take exactly the same time. Such
a program is played again in lockstep, where the clock, the timer and the keys move on by the count of statements.
"""

import os
import random
import warnings
from pathlib import Path

import pytest

from c64emu import C64
from c64emu.core.signals import JIFFY_CLOCK, KEY_COUNT, READ_KEY_BUFFER, TRAP_VECTOR, VECTOR_TAKEN
from c64emu.core.statements import STATEMENT_VECTOR
from c64emu.errors import Halted, InputError, Timeout
from c64emu.formats.lines import split_lines
from c64emu.formats.program import read_program

FOLDER = os.environ.get("C64EMU_TEST_PROGRAMS")
KEYS = b"1\rY\r 2\rN\r5\rA\r\x853\r10\r\x11\x1dB\r4,2\r \rY\r7\rN\r"
PATIENCE = 60  # emulated seconds
STATEMENTS_A_JIFFY, JIFFIES_A_KEY = 8, 60
KEY_BUFFER, TIMER, TIMER_CONTROL = 0x277, 0xDC04, 0xDC0E
CURSOR_OFF, CURSOR_ROW_ADDRESS, CURSOR_COLUMN = 0xCC, 0xD1, 0xD3
PORT, SHOWS_IO = 1, 4
SYS = 0x9E


def programs():
    """Each different BASIC program, leaving out those that only start machine code."""
    found = {}
    for path in sorted(Path(FOLDER).rglob("*")) if FOLDER else []:
        if path.suffix.lower() in (".bas", ".prg") and path.is_file():
            try:
                with warnings.catch_warnings(action="ignore"):
                    program = read_program(path)
            except InputError:
                continue
            lines = list(split_lines(program.body)) if program.is_basic else []
            if len(lines) > 2 and lines[0].text[:1] != bytes([SYS]):
                found.setdefault(program.body, pytest.param(program, id=str(path.relative_to(FOLDER))))
    return list(found.values())


def printed(c64):
    """Everything after the start-up message, which differs."""
    return c64.printed.partition(b"READY.")[2]


def look(c64):
    """What the machine shows and has printed, without the cursor."""
    codes, colors = c64.screen.codes.flatten(), c64.screen.colors.flatten()
    cursor = int.from_bytes(c64.ram[CURSOR_ROW_ADDRESS:CURSOR_COLUMN], "little") + c64.ram[CURSOR_COLUMN] & 0x3FF
    if not c64.ram[CURSOR_OFF] and cursor < len(codes):
        codes[cursor], colors[cursor] = codes[cursor] & 0x7F, 0
    return {
        "printed": printed(c64),
        "codes": codes.tobytes(),
        "colors": colors.tobytes(),
        "video": c64.memory[0xD015:0xD019] + c64.memory[0xD020:0xD02F] if c64.memory[PORT] & SHOWS_IO else b"",
    }


def has_ended(c64):
    return printed(c64).endswith(b"READY.\r\n")


def in_real_time(c64):
    for keys in [b"RUN\r", *(bytes([key]) for key in KEYS)]:
        c64.type(keys, timeout=PATIENCE)
        c64.wait_idle(timeout=PATIENCE)
        yield look(c64)
        if has_ended(c64):
            return


def next_statement(engine):
    """Run to the start of a statement. False if the guest waits for a key instead, or does not get there."""
    waiting = 0
    for _ in range(PATIENCE * 10):
        events = engine.advance(engine.after(0.1), VECTOR_TAKEN)
        waiting = waiting + 1 if events & READ_KEY_BUFFER else 0
        if events & VECTOR_TAKEN or waiting > 2:
            break
    return bool(events & VECTOR_TAKEN)


def in_lockstep(c64):
    engine, chance = c64._engine, random.Random(0)
    c64.ram[JIFFY_CLOCK] = bytes(3)
    engine.bus.traps[STATEMENT_VECTOR] |= TRAP_VECTOR
    engine.bus.probe.stepping = True
    for keys in [b"RUN\r", *(bytes([key]) for key in KEYS)]:
        c64.ram[KEY_BUFFER], c64.ram[KEY_COUNT] = keys, len(keys)
        for count in range(STATEMENTS_A_JIFFY * JIFFIES_A_KEY):
            c64.memory[TIMER_CONTROL] = 0  # no interrupts, even if the program has started the timer again
            if count % STATEMENTS_A_JIFFY == 0:
                jiffies = int.from_bytes(c64.ram[JIFFY_CLOCK : JIFFY_CLOCK + 3]) + 1
                c64.ram[JIFFY_CLOCK] = (jiffies % (1 << 24)).to_bytes(3)
                c64.memory[TIMER] = chance.randrange(0x1000, 0x4000).to_bytes(2, "little")
            if not next_statement(engine):
                break
        yield look(c64)
        if has_ended(c64):
            return


def play(method, program, roms):
    """The screens, ending with the error if there was one."""
    screens = []
    with C64(roms=roms) as c64:
        c64.load(program)
        c64.type("{clr}")
        c64.run(seconds=0.1)
        try:
            for screen in method(c64):
                screens.append(screen)
        except (Halted, Timeout) as error:
            screens.append(error)  # which equals no other
    return screens


@pytest.mark.skipif(not FOLDER, reason="needs other people's programs: set C64EMU_TEST_PROGRAMS to their folder")
@pytest.mark.parametrize("program", programs())
def test_published_program(program, original_roms, record_property):
    for method in (in_real_time, in_lockstep):
        ours, theirs = (play(method, program, roms) for roms in (None, original_roms))
        if ours == theirs:
            record_property("agrees", method.__name__)
            break
    assert ours == theirs
