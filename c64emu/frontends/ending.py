"""How a run has ended, for every front end."""

from c64emu.errors import Exited, Timeout
from c64emu.facade import C64
from c64emu.formats.listing import program_lines
from c64emu.formats.program import Program
from c64emu.frontends.session import Session
from c64emu.inspect.ending import Ending
from c64emu.machine.polling import POLL_GAP_SECONDS


def is_soon_idle(c64: C64) -> bool:
    try:
        c64.wait_idle(POLL_GAP_SECONDS)
    except (Timeout, Exited):
        return False
    return True


def place_of(session: Session, line: int | None) -> str:
    """The file, and the line of it that holds this line of BASIC, as a compiler gives them."""
    program, place = session.program, str(session.path or "at READY")
    if not program or line is None or (text := session.c64.basic.lines.get(line)) is None:
        return place
    if program.is_basic and program_lines(program.body).get(line) != text:
        return f"{place}, in a program that it loaded or changed"
    if not (program.source_map and (source := program.source.get(line))):
        return place
    is_main = source.file == program.source_map.files[0] and not source.file.startswith(f"{place}/")  # in an archive
    return f"{place if is_main else source.file}:{source.line}"


def describe(session: Session, ending: Ending) -> str:
    """BASIC's message after its place, and then the text of the line, as the file has it if possible."""
    program, line, message = session.program, ending.line, f"{place_of(session, ending.line)}: {ending.message}"
    if line is None or (text := session.c64.basic.lines.get(line)) is None:
        return message
    source = program.source.get(line) if program and program_lines(program.body).get(line) == text else None
    written = source.text.strip() if source else ""
    shown = written if written and written.isprintable() else f"{line} {text}"
    return f"{message}\n  {shown}{_notes(program, ending, text)}"


def _notes(program: Program | None, ending: Ending, text: str) -> str:
    """What the checker knows about the line, if that is still as it was loaded."""
    if not (program and ending.error and ending.line is not None):
        return ""
    from c64emu.language.report import notes_on

    is_same = program_lines(program.body).get(ending.line) == text
    return "".join(f"\n  note: {note}" for note in notes_on(program, ending.line, ending.error)) if is_same else ""
