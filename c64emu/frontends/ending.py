"""How a run has ended, for every front end."""

from c64emu.errors import Exited, Timeout
from c64emu.facade import C64
from c64emu.formats.lines import split_lines
from c64emu.formats.program import Program
from c64emu.frontends.session import Session
from c64emu.inspect.ending import Ending
from c64emu.inspect.text import ProgramText, as_listed
from c64emu.machine.polling import POLL_GAP_SECONDS


def is_soon_idle(c64: C64) -> bool:
    try:
        c64.wait_idle(POLL_GAP_SECONDS)
    except (Timeout, Exited):
        return False
    return True


def _tokens(session: Session, line: int | None) -> bytes | None:
    return None if line is None else ProgramText.of(session.c64._engine).tokenized.get(line)


def _is_as_loaded(program: Program, line: int | None, tokens: bytes) -> bool:
    return any((each.number, each.text) == (line, tokens) for each in split_lines(program.body))


def place_of(session: Session, line: int | None) -> str:
    """The file, and the line of it that holds this line of BASIC, as a compiler gives them."""
    program, place = session.program, str(session.path or "at READY")
    if not program or line is None or (tokens := _tokens(session, line)) is None:
        return place
    if program.is_basic and not _is_as_loaded(program, line, tokens):
        return f"{place}, in a program that it loaded or changed"
    if not (program.source_map and (source := program.source.get(line))):
        return place
    is_main = source.file == program.source_map.files[0] and not source.file.startswith(f"{place}/")  # in an archive
    return f"{place if is_main else source.file}:{source.line}"


def describe(session: Session, ending: Ending) -> str:
    """BASIC's message after its place, the line as the file has it if possible, and what the checker knows of it."""
    program, line, message = session.program, ending.line, f"{place_of(session, ending.line)}: {ending.message}"
    if line is None or (tokens := _tokens(session, line)) is None:
        return message
    shown, notes = f"{line} {as_listed(tokens)}", []
    if program and _is_as_loaded(program, line, tokens):
        if (source := program.source.get(line)) and source.text.strip().isprintable():
            shown = source.text.strip() or shown
        if ending.error:
            from c64emu.language.report import notes_on

            notes = [f"note: {note}" for note in notes_on(program, line, ending.error)]
    return "\n  ".join([message, shown, *notes])
