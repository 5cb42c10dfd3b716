"""The board's second layer: where the CPU's jumps and its stack meet the probe, the watchpoints and the guard."""

from dataclasses import dataclass

from c64emu.core.chipset import Chipset
from c64emu.core.cia.chip import ICR_TA
from c64emu.core.cpu.registers import Registers
from c64emu.core.guard import REFUSED
from c64emu.core.native import exposed, generic, inline, unlikely
from c64emu.core.signals import (
    ANNEX_AT,
    ANNEX_START,
    TRAP_OUTPUT,
    TRAP_VECTOR,
    UNSUPPORTED,
)
from c64emu.core.translated import has_block

MEMORY_POINTERS = 0x18


@generic
@dataclass
class HookedChipset(Chipset):
    @exposed
    def has_rare_interrupts(self) -> bool:
        """Whether a CIA may interrupt for another cause than timer A, which comes within 65,536 cycles or never."""
        return (self.cia1.mask | self.cia2.mask) & ~ICR_TA != 0

    @inline
    def minds_untrapped(self) -> bool:
        return self.watchpoints.sees_untrapped

    def note_stack(self, first: int, count: int, kind: int, source: int) -> None:
        self.signal(self.watchpoints.note_stack(self.memory, first, count, kind, source))

    def note_pointer(self, address: int, source: int) -> None:
        self.signal(self.watchpoints.note_pointer(self.memory, address, source))

    @inline
    def code_place(self, address: int) -> int:
        return self.guard.code_place(address, self.read_place(address))

    @inline
    def is_trapped_jump(self, source: int, pointer: int, target: int) -> bool:
        """Whether the jump prints, or is one for the guard."""
        if self.traps[target] & TRAP_OUTPUT:
            return True
        return self.guard.minds_jump(source, self.read_place(source), pointer, target)

    @inline
    def route_jump(self, r: Registers, pointer: int, target: int) -> int:
        if unlikely(self.is_trapped_jump(r.source, pointer, target)):
            target = self.jump_trapped(r.source, pointer, target, r.a)
        if pointer >= 0 and self.traps[pointer] & TRAP_VECTOR:
            self.signal(self.probe.note_vector(self.memory, pointer, self.time_after(r.cycles, 0, r.source), r.s))
        return target

    def jump_trapped(self, source: int, pointer: int, target: int, a: int) -> int:
        if self.traps[target] & TRAP_OUTPUT:
            self.signal(self.probe.note_output(self.memory, a, self.vic.registers[MEMORY_POINTERS] & 2))
        place = self.code_place(source)
        if not self.guard.minds_jump(source, place, pointer, target):
            return target
        return target if self.guard.is_copys_jump(self.memory, source, place, pointer) else self.pass_guard(target)

    @inline
    def is_guarded_return(self, target: int, mark: int) -> bool:
        return self.guard.marks[target] & mark != 0

    @inline
    def route_return(self, target: int, mark: int) -> int:
        return self.pass_guard(target) if unlikely(self.is_guarded_return(target, mark)) else target

    @exposed
    def pass_guard(self, target: int) -> int:
        """Where a program goes on that jumps or returns to an address that the guard has marked."""
        annex_visible: bool = self.code_place(ANNEX_START) == ANNEX_AT
        routed = self.guard.route(self.memory, target, self.code_place(target), annex_visible)
        if routed != REFUSED:
            return routed
        self.halt(UNSUPPORTED)
        return target

    @exposed
    def find_patch(self, rom: int) -> int:
        """As the guard's, if the RAM under the ROM that starts at this address is banked in."""
        return self.guard.find_patch(self.memory, rom) if self.read_place(rom) == rom else -1

    @inline
    def is_translated(self, r: Registers) -> bool:
        return r.cycles < self.hand_over_until and has_block(r.pc)
