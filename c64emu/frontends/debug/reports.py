"""What the debugger has to say, as lines of text."""

from collections.abc import Iterator

from c64emu.core.signals import RAM_SIZE
from c64emu.errors import InputError
from c64emu.inspect.debugger import values
from c64emu.inspect.debugger.debugger import Debugger
from c64emu.inspect.debugger.places import Place, instruction_place, line_places
from c64emu.inspect.debugger.points import Variable
from c64emu.inspect.stack import For
from c64emu.inspect.text import ProgramText

ROW_BYTES = 16
ROW_ELEMENTS = 10
MOST_ELEMENTS = 1000


def position(debugger: Debugger, place: Place | None) -> Iterator[str]:
    """Where the machine has stopped. The statement is underlined if its line has others."""
    seconds = debugger.cycles_ago / debugger.guest._engine.model.hz
    ago = f"  ({seconds:.{3 if seconds >= 0.001 else 6}f} s ago)" if seconds else ""
    if place and place.address is not None:
        yield f"> {place!s:40} {registers(debugger)}{ago}"
    elif place:
        yield f"> {place}{ago}"
        others = place.text[: place.part.start] + place.text[place.part.stop :]
        if place.part and ":" in others:
            yield " " * (len(f"> {place.title}: ") + place.part.start) + "^" * len(place.part)


def registers(debugger: Debugger) -> str:
    cpu = debugger.guest.cpu
    return f"a={cpu.a:02x} x={cpu.x:02x} y={cpu.y:02x} s={cpu.s:02x} {cpu.flags}"


def open_loops(debugger: Debugger) -> list[tuple[str, str]]:
    """The variable of each, and its state."""
    loops = [frame for frame in debugger.guest.basic.stack if isinstance(frame, For)]
    return [
        (
            values.written_name(debugger.guest, Variable(loop.variable)),
            "{} to {} step {}".format(*map(values.shown, (loop.value, loop.limit, loop.step)))
            + f", from line {loop.line}" * (loop.line is not None),
        )
        for loop in loops
    ]


def value(debugger: Debugger, text: str, in_code: bool) -> str:
    guest = debugger.guest
    if name := debugger.expressions.whole_array(guest, text, in_code):
        found = list(values.elements(guest, name, slice(MOST_ELEMENTS + 1)))
        rows: list[str] = []
        for each, its in found[:MOST_ELEMENTS]:
            if each.subscripts[-1] % ROW_ELEMENTS:
                rows[-1] += f", {values.shown(its)}"
            else:
                rows.append(f"{values.written_name(guest, each)} = {values.shown(its)}")
        return "\n".join(rows + ["..."] * (len(found) > MOST_ELEMENTS))
    return debugger.expressions.value(guest, text, in_code).text


def variables(debugger: Debugger) -> Iterator[str]:
    guest = debugger.guest
    for name, entry in guest.basic.variables.entries().items():
        yield f"{values.written_name(guest, Variable(name))} = {values.summary(guest, entry)}"


def listing(debugger: Debugger, here: Place | None, around: int | None, count: int) -> Iterator[str]:
    """`count` lines around a line. One that was written without a number is shown with its line in the file."""
    engine = debugger.guest._engine
    if not (lines := ProgramText.of(engine).lines):
        raise InputError("there is no BASIC program in memory")
    middle = next((at for at, line in enumerate(lines) if line.number == around), 0)
    marked = {point.line for point in debugger.points}
    first = max(middle - count // 2, 0)
    for place in line_places(engine, lines[first : first + count]):
        row = "" if place.text.lstrip().startswith(str(place.line)) else f"{place.file_line:4}  "
        yield f"{' B'[place.line in marked]} {'->' if here and place.line == here.line else '  '} {row}{place.text}"


def instructions(debugger: Debugger, address: int, count: int) -> Iterator[tuple[int, str]]:
    """The address and the text of each line. A label has a line of its own, with the address that it names."""
    guest, labels = debugger.guest, debugger.labels
    for each in guest.cpu.disassemble(address, count):
        if label := labels.at(each.address):
            yield each.address, f"{label}:"
        yield each.address, f"  {each._replace(text=instruction_place(guest._engine, each.address, labels).text)}"


def memory(debugger: Debugger, address: int, count: int) -> Iterator[str]:
    addresses = range(address, min(address + count, RAM_SIZE))
    for at in range(0, len(addresses), ROW_BYTES):
        row = addresses[at : at + ROW_BYTES]
        yield f"{row.start:04x}  {bytes(map(debugger.guest._engine.bus.inspect, row)).hex(' ')}"
