"""The program that a person types or edits, which is kept as a listing rather than lost."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from c64emu.errors import InputError, StorageError
from c64emu.formats.lines import BASIC_START, END_MARK, MEMORY_SIZE, join_lines, split_lines, word
from c64emu.formats.listing import list_program
from c64emu.formats.program import Program
from c64emu.frontends.live.files import NumberedFiles
from c64emu.frontends.session import Session
from c64emu.inspect.ending import Ending
from c64emu.machine import cells
from c64emu.storage import data_folder, write_atomically

Lines = list[tuple[int, bytes]]  # the number and the tokenised text of each


def lines_of(body: bytes, address: int = BASIC_START) -> Lines:
    return [(line.number, line.text) for line in split_lines(body, address)]


def listing_of(lines: Lines) -> str:
    return list_program(Program(BASIC_START, join_lines(lines) + END_MARK))


class UnsavedProgram:
    """Takes a copy of the program whenever BASIC has stored a typed line, since a crash may wipe it from memory.

    `announce` is told where each listing has been kept. If one cannot be written, `rescue` is given why, and its text.
    """

    def __init__(
        self, session: Session, announce: Callable[[str], object], rescue: Callable[[str, str], object]
    ) -> None:
        self.session, self.c64 = session, session.c64
        self.announce, self.rescue = announce, rescue
        self.start_afresh()

    def start_afresh(self) -> None:
        """What is in memory now has come from a file."""
        self._seen = self._in_memory()  # at the last READY
        self._is_edited = False

    def at_ready(self, ending: Ending) -> None:
        now = self._in_memory()
        if now == self._seen:
            return
        if not ending.text:  # BASIC says READY after everything but the storing of a line
            self._is_edited = True
        elif self._is_edited and self._has_been_replaced(lines_of(*now)):
            self.keep()
        self._seen = now

    def _has_been_replaced(self, lines: Lines) -> bool:
        """As by a LOAD, a crash or SYS 64738. A NEW is meant, and a program that POKEs its own text is still there."""
        if not lines:
            return self.c64.output.upper().endswith(self.session.greeting.upper())
        return [number for number, _ in lines] != [number for number, _ in lines_of(*self._seen)]

    def keep(self) -> None:
        """Write the edited program to the data folder, unless it has been saved."""
        was_edited, self._is_edited = self._is_edited, False
        if not was_edited or not (lines := lines_of(*self._seen)) or self._is_saved(lines):
            return
        try:
            path = self._write(lines, data_folder() / "listings", self.session.name or "ready")
        except StorageError as error:
            self.rescue(f"the unsaved program could not be kept: {error}", listing_of(lines))
        else:
            self.announce(f"the unsaved program is kept as {path}")

    def save(self) -> Path:
        """Write the program in memory to the current folder."""
        start = self._pointer(cells.PROGRAM_START)
        if not (lines := lines_of(self.c64.ram[start:MEMORY_SIZE], start)):
            raise InputError("there is no BASIC program in memory to save")
        path = self._write(lines, Path(), self.session.name or "c64emu")
        self._is_edited = self._is_edited and lines != lines_of(*self._seen)
        return path.absolute()

    def _write(self, lines: Lines, folder: Path, name: str) -> Path:
        return NumberedFiles(folder, name, ".bas").add(lambda path: write_atomically(path, listing_of(lines).encode()))

    def _is_saved(self, lines: Lines) -> bool:
        """Whether it is the program that was started, or is on the disk, and that is not a throw-away one."""
        if (program := self.session.program) and lines_of(program.body) == lines:
            return True
        if self.session.options.scratch:
            return False
        disk = self.c64.disk
        with suppress(InputError, StorageError):
            for file in disk.ls():
                with suppress(InputError):  # such as a file that was never closed
                    if file.type == "prg" and lines_of((data := disk.get(file))[2:], word(data)) == lines:
                        return True
        return False

    def _in_memory(self) -> tuple[bytes, int]:
        """The program's bytes, and where they start."""
        start, end = self._pointer(cells.PROGRAM_START), self._pointer(cells.VARIABLES_START)
        return self.c64.ram[start : max(start, end)], start

    def _pointer(self, cell: int) -> int:
        return word(self.c64.ram[cell : cell + 2])
