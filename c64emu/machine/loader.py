"""Puts a program into memory as LOAD leaves it, and knows how it is started."""

from collections.abc import Iterator
from contextlib import contextmanager

from c64emu.core.signals import CURRENT_KEY, LAST_KEY, NO_KEY, RAM_SIZE
from c64emu.core.statements import READY_VECTOR
from c64emu.errors import InputError
from c64emu.formats.lines import relink, word
from c64emu.formats.program import Program
from c64emu.machine import cells
from c64emu.machine.engine import Engine
from c64emu.machine.screen import COLUMNS

DISK_DEVICE = 8
# A file that loads over the top of the stack or over a vector starts by itself.
AUTOSTART_CELLS = (0x01F8, 0x0303, 0x0305, 0x0309, 0x0315, 0x0325, 0x0327, 0x0329, 0x032D)
MAIN_LOOP = 0xA483  # where READY_VECTOR usually leads


def load_program(engine: Engine, program: Program) -> None:
    """BASIC goes to the start of BASIC's memory. Anything else goes to its own address, and leaves BASIC alone."""
    start, body = program.address, program.body
    if program.is_basic:
        start = engine.word(cells.PROGRAM_START)
    end = start + len(body)
    if end > RAM_SIZE:
        raise InputError(f"{program.name} does not fit: its {len(body):,} bytes from ${start:04X} run past $FFFF")
    engine.memory[program.address - len(program.below) : program.address] = program.below
    engine.memory[start:end] = relink(body, program.address, start) if program.is_basic else body
    if program.is_basic:
        for pointer in (cells.VARIABLES_START, cells.ARRAYS_START, cells.ARRAYS_END):
            engine.set_word(pointer, end)
        engine.set_word(cells.STRINGS_START, engine.word(cells.MEMORY_TOP))
        engine.set_word(cells.DATA_POINTER, start - 1)
        engine.set_word(cells.CONTINUE_POINTER, 0)
    engine.printed_at_load = engine.printed_total
    engine.set_word(cells.LOAD_END, end)
    engine.memory[cells.DEVICE] = DISK_DEVICE
    engine.peripherals.clear_status()


def start_command(program: Program, address: int | None) -> str:
    """What a person would type to start it."""
    if address is not None:
        return f"sys{address}"
    if program.is_basic:
        vector_at = READY_VECTOR - (program.address - len(program.below))
        return "" if vector_at >= 0 and word(program.below, vector_at) != MAIN_LOOP else "run"
    loaded = range(program.address, program.address + len(program.body))
    return "" if any(cell in loaded for cell in AUTOSTART_CELLS) else f"sys{program.address}"


@contextmanager
def keeping_typed_command(engine: Engine) -> Iterator[None]:
    """The editor reads a command from the screen, so a file that loads over the screen must leave that row alone."""
    start = engine.word(cells.ROW_POINTER)
    row = bytes(engine.memory[start : start + COLUMNS]) if engine.memory[cells.CURSOR_COLUMN] else b""
    yield
    engine.memory[start : start + len(row)] = row


def forget_last_key(engine: Engine) -> None:
    """Or a quick PEEK(197) would take the RETURN that started the program for its own."""
    engine.memory[LAST_KEY] = engine.memory[CURRENT_KEY] = NO_KEY
