"""Finds which ways through the ROMs are the usual ones, by running a sample program on the uncompiled core."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from builder.link import Linked
from c64emu.core import run, signals
from c64emu.core.board import Board
from c64emu.core.cpu.control import IRQ_VECTOR
from c64emu.core.cpu.instructions import INSTRUCTIONS
from c64emu.core.cpu.registers import Registers

SAMPLE = Path(__file__).with_name("sample.bas")
KEY_BUFFER = 0x277
CURSOR_HIDDEN = 0xCC
MOST_CYCLES = 100_000_000


class Jump(NamedTuple):
    """One that the CPU made: a branch that was taken, a JMP, a JSR or a return."""

    source: int
    target: int
    s: int  # after it
    pages: dict[int, int]  # by address, for the instructions since the last jump that used a pointer: its high byte


@dataclass
class RecordingBoard(Board):
    # Interrupts are kept apart, so that each list reads as one unbroken run.
    program_jumps: list[Jump] = field(default_factory=list)
    handler_jumps: list[Jump] = field(default_factory=list)
    pages: dict[int, int] = field(default_factory=dict)

    def minds_untrapped(self) -> bool:
        return True

    def note_stack(self, first: int, count: int, kind: int, source: int) -> None:
        pass

    def note_pointer(self, address: int, source: int) -> None:
        self.pages[source] = self.memory[address + 1]

    def is_translated(self, r: Registers) -> bool:
        """The interpreter asks after every jump. The turns of a counted delay are not recorded."""
        if r.source != r.pc + 1 or INSTRUCTIONS[self.peek(r.pc)].name not in ("dex", "dey"):
            in_handler = self.in_handler or INSTRUCTIONS[r.opcode].name == "rti"
            jump = Jump(r.source, r.pc, r.s, self.pages)
            (self.handler_jumps if in_handler else self.program_jumps).append(jump)
            self.pages = {}
        return False

    def before_interrupt(self) -> None:
        super().before_interrupt()
        self.handler_jumps.append(Jump(IRQ_VECTOR, self.peek_pointer(IRQ_VECTOR), self.s - 3, {}))


def run_to_editor(bus: Board) -> None:
    """Until the screen editor has shown its cursor and waits for a key."""
    while run.run(bus, MOST_CYCLES, signals.FOUND_NO_KEY) & signals.FOUND_NO_KEY:
        if not bus.memory[CURSOR_HIDDEN]:
            return
    raise ValueError("the ROMs do not come to READY")


def type_text(bus: Board, text: str) -> None:
    for code in text.upper().replace("\n", "\r").encode():
        bus.memory[KEY_BUFFER], bus.memory[signals.KEY_COUNT] = code, 1
        run_to_editor(bus)


def run_sample(linked: Linked) -> RecordingBoard:
    """A machine that is back at READY, which also shows what the ROMs put in RAM."""
    bus = RecordingBoard(skips_waits=True)
    bus.traps[:] = signals.default_traps()
    for start, code in (signals.BASIC_AT, linked.basic), (signals.KERNAL_AT, linked.kernal):
        bus.memory[start : start + len(code)] = code
    bus.memory[signals.ANNEX_AT : signals.ANNEX_AT + len(linked.annex)] = linked.annex
    run.reset(bus)
    run_to_editor(bus)
    type_text(bus, SAMPLE.read_text(encoding="utf-8") + "run")
    bus.program_jumps.clear()
    bus.handler_jumps.clear()
    type_text(bus, "\n")
    if b"ERROR" in bus.probe.printed:
        raise ValueError(f"{SAMPLE} fails on these ROMs")
    return bus
