"""Writes an instruction's access to memory, with no more tests than its possible addresses need."""

from typing import NamedTuple

from builder.translate.code import VECTORS, Code, Step
from c64emu.core import signals
from c64emu.core.board import CIA1_START
from c64emu.core.cpu.instructions import Access
from c64emu.core.guard import SYS_POINTER

FIRST_BANKED = 0xA000  # translated code runs only in the banking of power-on, in which all below this is RAM
EVERYWHERE = range(signals.RAM_SIZE)
# At power-on each of these is one stretch of memory in which no read is trapped: RAM, BASIC, the colours, the KERNAL.
PLAIN_PAGES = (range(0x04, 0xA0), range(0xA0, 0xC0), range(0xD8, 0xDC), range(0xE0, 0xFF))
TRAPS_OF = {
    Access.READ: signals.TRAP_READ,
    Access.WRITE: signals.TRAP_WRITE,
    Access.MODIFY: signals.TRAP_READ | signals.TRAP_WRITE,
}


class Plan(NamedTuple):
    find: tuple[str, ...]  # works out `at`
    lines: tuple[str, ...]
    doubt: str | None = None  # when the instruction must be left to the interpreter instead
    tests_traps: bool = True  # so that a watchpoint is noticed
    signals: bool = False  # it may end the run
    timed: bool = False  # it looks at the time too


def pointer_of(step: Step) -> int | None:
    """Where the instruction finds the address that it adds Y to. CHRGET's operand is such a pointer too."""
    if step.address + 1 == signals.TEXT_POINTER:
        return signals.TEXT_POINTER
    return step.operand if step.instruction.mode == "(zp),y" else None


def possible_addresses(step: Step) -> range:
    match step.instruction.mode:
        case "zp" | "abs" if pointer_of(step) is None:
            return range(step.operand, step.operand + 1)
        case "zp,x" | "zp,y":
            return range(256)
        case "abs,x" | "abs,y" if step.operand + 256 <= signals.RAM_SIZE:
            return range(step.operand, step.operand + 256)
    return EVERYWHERE


def word_at(code: Code, address: int) -> str:
    if code.bus.read_offset[address >> 12] or address & 0xFF == 0xFF:
        return f"bus.peek_pointer({address})"
    if address in VECTORS:  # a word that was just written as two bytes would be slow to load as one
        return f"load_word(bus.memory, {address})"
    return f"(bus.memory[{address}] + bus.memory[{address + 1}] * 256)"


def finding(code: Code, step: Step) -> tuple[str, ...]:
    operand = word_at(code, signals.TEXT_POINTER) if step.address + 1 == signals.TEXT_POINTER else step.operand
    return (f"at = {step.instruction.address.__name__}(r, bus, {operand})",)


def apply(step: Step, load: str, store: str) -> str:
    """The operation between an expression that loads, and a statement with a gap for the value that it stores."""
    if step.operation == "bit":
        return f"tested = {load}; bit(r, tested)"
    if step.instruction.access is Access.READ:
        return f"{step.operation}(r, {load})"
    return store.format(f"{step.operation}(r{'' if step.instruction.access is Access.WRITE else ', ' + load})")


def on_memory(step: Step, place: str) -> tuple[str, ...]:
    line = apply(step, f"bus.memory[{place}]", f"bus.memory[{place}] = {{}}")
    may_take_longer = step.instruction.indexed and step.instruction.access is Access.READ
    return (line, "r.cycles += r.crossed") if may_take_longer else (line,)


def plan_plain_access(code: Code, step: Step, pages: range) -> Plan:
    """To `page`, which is one of these PLAIN_PAGES, and `at`, which is counted from its start."""
    first, line = pages.start * 256, apply(step, "bus.memory[at]", "bus.memory[at] = {}")
    if step.instruction.access is Access.READ:
        return Plan((f"at += page * 256 + {code.bus.read_place(first) - first}",), (line,))
    # The mask shows the C compiler that the store leaves the lowest pages alone.
    find = f"at = ((at + page * 256 - {first}) & 0xFFFF) + {code.bus.write_place(first)}"
    return Plan((find,), (line,), f"bus.traps[at] & {signals.TRAP_WRITE}")


def plan_access(code: Code, step: Step) -> Plan | None:
    """None if only the interpreter can do it."""
    instruction, bus, addresses = step.instruction, code.bus, possible_addresses(step)
    trap = TRAPS_OF[instruction.access] | (signals.TRAP_FLOATING if step.operand == SYS_POINTER else 0)
    place_of = bus.write_place if instruction.access is Access.WRITE else bus.read_place
    trapped = addresses == EVERYWHERE or any(bus.traps[place_of(address)] & trap for address in addresses)
    at, find = (str(step.operand), ()) if len(addresses) == 1 else ("at", finding(code, step))
    if trapped and len(addresses) == 1 and (line := probed_cell(code, step)):
        return Plan((), (line,), tests_traps=False, signals=True)
    if len(addresses) == 1 and (line := known_chip(step)):
        return Plan((), (line,), tests_traps=False, signals=True, timed=True)
    if trapped and (len(addresses) == 1 or step.address in code.polls):
        flags = f"{instruction.indexed}, {instruction.zero_page}"
        load = "load" if instruction.access is Access.READ else "begin_modify"
        store = f"store(r, bus, {at}, {{}}, {flags}, {instruction.writes})"
        return Plan(find, (apply(step, f"{load}(r, bus, {at}, {flags})", store),), signals=True, timed=True)

    pages = range(addresses[0] >> 12, (addresses[-1] >> 12) + 1)
    reads, writes = {bus.read_offset[page] for page in pages}, {bus.write_offset[page] for page in pages}
    if instruction.access is Access.MODIFY and reads != writes:
        return None
    offsets = writes if instruction.access is Access.WRITE else reads
    place = f"{at} + {min(offsets)}"
    if len(offsets) > 1:
        find += (f"if unlikely(at >= {FIRST_BANKED}): at = bus.{place_of.__name__}(at)",)
        place = "at"
    return Plan(find, on_memory(step, place), f"bus.traps[{place}] & {trap}" if trapped else None, trapped)


def known_chip(step: Step) -> str | None:
    """The access, if it is one of those of each keyboard scan, for which the board need not decode the address."""
    at, instruction = step.operand, step.instruction
    now = f"bus.time_after(r.cycles, {instruction.writes}, r.source) - 1"
    if instruction.access is Access.READ and at < 2:
        return apply(step, f"bus.port.read({at}, {now})", "")
    if instruction.access is Access.MODIFY or at >> 8 != CIA1_START >> 8:
        return None
    return apply(step, f"bus.read_cia1({at}, r.cycles, r.source)", f"bus.write_cia1({at}, {{}}, {now})")


def probed_cell(code: Code, step: Step) -> str | None:
    """The access, if it is to a cell of RAM that only the probe wants to hear of, and needs no time."""
    at, traps = step.operand, code.bus.traps[step.operand]
    is_written = traps & signals.TRAP_WRITE
    if at > signals.SHIFT_STATE or traps & signals.TRAP_CHIP or signals.CHRGET <= at < signals.CHRGET_END:
        return None
    if step.operation == "bit" or (is_written and step.instruction.access is Access.MODIFY):
        return None
    store = f"bus.write_watched({at}, {{}})" if is_written else f"bus.memory[{at}] = {{}}"
    return apply(step, f"bus.read_watched({at})", store)
