"""Puts a program into memory as LOAD leaves it."""

from c64emu.errors import InputError
from c64emu.formats.lines import relink
from c64emu.formats.program import Program
from c64emu.machine import cells
from c64emu.machine.engine import Engine

RAM_END = 0x10000
DISK_DEVICE = 8


def load_program(engine: Engine, program: Program) -> None:
    """BASIC goes to the start of BASIC's memory. Anything else goes to its own address, and leaves BASIC alone."""
    start, body = program.address, program.body
    if program.is_basic:
        start = engine.word(cells.PROGRAM_START)
    end = start + len(body)
    if end > RAM_END:
        raise InputError(f"{program.name} does not fit: its {len(body):,} bytes from ${start:04X} run past $FFFF")
    engine.memory[start:end] = relink(body, program.address, start) if program.is_basic else body
    if program.is_basic:
        for pointer in (cells.VARIABLES_START, cells.ARRAYS_START, cells.ARRAYS_END):
            engine.set_word(pointer, end)
        engine.set_word(cells.STRINGS_START, engine.word(cells.MEMORY_TOP))
        engine.set_word(cells.DATA_POINTER, start - 1)
        engine.set_word(cells.CONTINUE_POINTER, 0)
    engine.set_word(cells.LOAD_END, end)
    engine.memory[cells.DEVICE] = DISK_DEVICE
    engine.peripherals.clear_status()
