"""Between the places in a running program and those in its author's source."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from c64emu.core.cpu.instructions import INSTRUCTIONS
from c64emu.core.signals import CHRGET, CHRGET_END, CURRENT_LINE, RAM_SIZE, ROML_AT, STACK
from c64emu.core.statements import DIRECT_MODE, LINE_SHIFT
from c64emu.errors import InputError
from c64emu.formats.labels import Labels
from c64emu.formats.lines import Line, split_lines
from c64emu.formats.listing import line_text
from c64emu.inspect.debugger.guest import Guest
from c64emu.inspect.disassembly import disassemble
from c64emu.inspect.flow import DEFAULT_BRK_HANDLER, brk_address
from c64emu.inspect.stack import Gosub
from c64emu.inspect.text import ProgramText, line_of_label, loaded_map, source_map_of, statement_bytes
from c64emu.machine import cells
from c64emu.machine.engine import Engine

LINE_HEADER = 4  # the link and the number
JSR_SIZE = 3
_OPERAND = re.compile(r"(?<!#)\$([0-9a-f]+)")


class Place(NamedTuple):
    """A statement or an instruction."""

    title: str  # such as "primes.bas:12", "line 110" or "$c003 loop+3"
    text: str  # the whole line, as written if possible, or the instruction
    part: range = range(0)  # of `text`, which is the statement
    line: int | None = None  # BASIC's number
    file: str | None = None
    file_line: int = 0
    column: int = 1  # where `text` starts in the file
    address: int | None = None  # of an instruction

    @property
    def statement(self) -> str:
        return self.text[self.part.start : self.part.stop] if self.part else self.text

    def __str__(self) -> str:
        return f"{self.title}: {self.text}"


def is_system_code(engine: Engine, address: int) -> bool:
    place = engine.bus.read_offset[address >> 12] + address
    return RAM_SIZE <= place < ROML_AT or CHRGET <= address < CHRGET_END


def statement_now(engine: Engine) -> int | None:
    """The statement that BASIC is in or is about to begin, coded as the probe logs it. None in direct mode."""
    line, before = engine.word(CURRENT_LINE), engine.word(cells.CONTINUE_POINTER)
    if line >= DIRECT_MODE:
        return None
    return line << LINE_SHIFT | (before if engine.memory[before] else before + LINE_HEADER) & 0xFFFF


def statement_place(engine: Engine, place: int) -> Place:
    number, start = place >> LINE_SHIFT, (place & 0xFFFF) + 1
    program = ProgramText.of(engine)
    if number not in program.tokenized:
        return Place(f"line {number}", "", line=number)
    line = program.line_at(start)
    if not (line and line.number == number and 0 <= (offset := start - program.address_of(line)) < len(line.text)):
        return line_place(engine, number, program.tokenized[number])
    statement = statement_bytes(line.text[offset:])
    first = offset + len(statement) - len(statement.lstrip(b" "))
    return line_place(engine, number, line.text, range(first, offset + len(statement.rstrip(b" "))))


def line_place(engine: Engine, number: int, tokens: bytes, part: range = range(0)) -> Place:
    """`part` is a range of the line's bytes."""
    source_map = loaded_map(engine, number, tokens)
    source = source_map.source(number) if source_map else None
    if source_map and source and source.text.replace("\t", " ").isprintable():
        text = source.text.replace("\t", " ").strip()
        column = source.column + len(source.text) - len(source.text.lstrip())
        if part:
            span = source_map.span(number, part.start, part.stop)
            stop = span.end_column - column if span.end_line == source.line else len(text)
            part = range(span.column - column, stop) if span.line == source.line else range(0)
        return Place(f"{source.file}:{source.line}", text, part, number, source.file, source.line, column)
    listed = f"{number} {line_text(tokens)}"
    if part:
        before = line_text(tokens[: part.start].rstrip(b" ")) if tokens[: part.start].strip(b" ") else ""
        statement = line_text(tokens[part.start : part.stop])
        start = listed.find(statement, len(f"{number} {before}".rstrip()))
        part = range(start, start + len(statement)) if start >= 0 else range(0)
    file, file_line = (source.file, source.line) if source else (None, 0)
    return Place(f"line {number}", listed, part, number, file, file_line)


def line_places(engine: Engine, lines: Iterable[Line]) -> list[Place]:
    return [line_place(engine, line.number, line.text) for line in lines]


def instruction_place(engine: Engine, address: int, labels: Labels) -> Place:
    text = disassemble(engine.bus.inspect, address).text
    text = _OPERAND.sub(lambda match: labels.at(int(match[1], 16)) or match[0], text)
    name = None if is_system_code(engine, address) and not labels.at(address) else labels.near(address)
    return Place(f"${address:04x} {name or ''}".rstrip(), text, address=address)


def open_calls(guest: Guest, labels: Labels, in_code: bool) -> list[Place]:
    """Where the machine is, and then the JSRs and GOSUBs that led there, the latest first.

    A JSR is known by two bytes on the stack that point to one, so data that looks the same is taken for a call.
    """
    engine, places = guest._engine, []
    if in_code:
        pc = engine.bus.pc
        places.append(instruction_place(engine, brk_address(engine) if pc == DEFAULT_BRK_HANDLER else pc, labels))
        at = STACK + engine.bus.s + 1
        while at < STACK + 0xFF:
            call = (engine.word(at) + 1 - JSR_SIZE) % RAM_SIZE
            is_call = INSTRUCTIONS[engine.bus.inspect(call)].name == "jsr"
            if is_call and not is_system_code(engine, call):
                places.append(instruction_place(engine, call, labels))
            at += 1 + is_call
    if (statement := statement_now(engine)) is not None and guest.basic.line is not None:
        places.append(statement_place(engine, statement))
        lines = ProgramText.of(engine).tokenized
        calls = [frame.line for frame in reversed(guest.basic.stack) if isinstance(frame, Gosub)]
        places += [line_place(engine, line, lines.get(line, b"")) for line in calls if line is not None]
    return places


# From what the author says to a line of BASIC


def is_same_file(one: str, other: str) -> bool:
    try:
        return Path(one).samefile(other)
    except (OSError, ValueError):
        return one == other


def line_in_file(engine: Engine, file: str, line: int) -> int:
    """The BASIC line at or after a line of a file. The file may be given by its name alone."""
    source_map = source_map_of(engine)
    files = source_map.files if source_map else []
    known = [each for each in files if is_same_file(each, file)] or [each for each in files if Path(each).name == file]
    if not (source_map and known):
        raise InputError(f"{file} is not a part of the program")
    if (number := source_map.line_from(known[0], line)) is None:
        raise InputError(f"{file} has no BASIC at or after its line {line}")
    return number


def find_line(engine: Engine, text: str) -> int | None:
    """The line that a number, a label or FILE:LINE names. If the source has no numbers, a number is a file's line."""
    source_map = source_map_of(engine)
    file, colon, row = text.rpartition(":")
    if row.isascii() and row.isdigit() and len(row) < 10:
        if colon:
            return line_in_file(engine, file, int(row))
        if source_map and not any(line.written_number for line in source_map.lines.values()):
            return line_in_file(engine, source_map.files[0], int(row))
        loaded = split_lines(engine.program.body) if engine.program else ()
        if int(row) not in ProgramText.of(engine).tokenized and all(line.number != int(row) for line in loaded):
            raise InputError(f"the program has no line {row}; for an address, write ${int(row) & 0xFFFF:04x}")
        return int(row)
    return line_of_label(engine, text)
