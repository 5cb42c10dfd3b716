"""`c64.cpu`: the 6510 seen from outside."""

import operator
from collections.abc import Iterable
from typing import NamedTuple

from c64emu.core.signals import BREAKPOINT, CALL_RETURN, RAM_SIZE, STACK
from c64emu.errors import DEFAULT_TIMEOUT, InputError, Timeout
from c64emu.inspect.checkpoints import Checkpoint, Checkpoints
from c64emu.inspect.disassembly import Disassembled, disassemble
from c64emu.inspect.traps import Traps
from c64emu.machine.engine import Engine

FLAGS = "nv-bdizc"
INTERRUPTS_OFF = 0x04


def checked(value: int, limit: int, what: str) -> int:
    if not 0 <= operator.index(value) < limit:
        raise InputError(f"{what} runs from 0 to {limit - 1}, so it cannot be {value}")
    return int(value)


def register(name: str, limit: int = 0x100) -> property:
    def read(cpu: "Cpu") -> int:
        return int(getattr(cpu._engine.bus, name))

    def write(cpu: "Cpu", value: int) -> None:
        setattr(cpu._engine.bus, name, checked(value, limit, name.upper()))

    return property(read, write)


class Returned(NamedTuple):
    """What a subroutine left in the registers, and how long it took with its RTS."""

    a: int
    x: int
    y: int
    p: int
    cycles: int


class Cpu:
    """The registers can be read and set."""

    a, x, y, s = register("a"), register("x"), register("y"), register("s")
    pc = register("pc", RAM_SIZE)

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._breakpoints: dict[int, Checkpoint] = {}  # those of `break_at`, by address
        self._resuming = False
        self.traps = Traps(engine)
        self.checkpoints = Checkpoints(engine, self.traps)

    @property
    def p(self) -> int:
        """The status register."""
        return int(self._engine.core.get_flags(self._engine.bus))

    @p.setter
    def p(self, value: int) -> None:
        self._engine.core.set_flags(self._engine.bus, checked(value, 0x100, "P"))

    @property
    def flags(self) -> str:
        """As "Nv-bdIzc": a capital for each that is set."""
        return "".join(flag.upper() if self.p << bit & 0x80 else flag for bit, flag in enumerate(FLAGS))

    def __repr__(self) -> str:
        registers = f"a={self.a:02x} x={self.x:02x} y={self.y:02x} s={self.s:02x}"
        return f"{self.instruction!s:31} {registers} {self.flags}"

    @property
    def instruction(self) -> Disassembled:
        """The next instruction."""
        return disassemble(self._engine.bus.inspect, self.pc)

    def disassemble(self, address: int | None = None, count: int = 10) -> list[Disassembled]:
        """Instructions as the CPU sees them, from an address or from PC."""
        at, found = checked(self.pc if address is None else address, RAM_SIZE, "an address"), []
        for _ in range(count):
            found.append(instruction := disassemble(self._engine.bus.inspect, at))
            at = (at + len(instruction.code)) % RAM_SIZE
        return found

    @property
    def breakpoints(self) -> list[int]:
        return sorted(self._breakpoints)

    def break_at(self, *addresses: int) -> None:
        """Stop before these instructions. `resume` and `step` return there, and any other call raises Breakpoint."""
        self._set_breakpoints(self._breakpoints.keys() | {checked(at, RAM_SIZE, "an address") for at in addresses})

    def clear_breakpoints(self, *addresses: int) -> None:
        """With no addresses, all of them."""
        self._set_breakpoints(self._breakpoints.keys() - set(addresses) if addresses else set())

    def _set_breakpoints(self, addresses: Iterable[int]) -> None:
        old = self._breakpoints.values()
        self._breakpoints = {
            at: Checkpoint(range(at, at + 1), condition=lambda: not self._resuming) for at in addresses
        }
        self.checkpoints.replace(old, list(self._breakpoints.values()))

    def _advance(self, until: int) -> bool:
        """Run, and give whether a breakpoint was reached. That raises nothing here."""
        self._resuming = True
        try:
            while self._engine.advance(until, BREAKPOINT) & BREAKPOINT:
                if self.pc in self._breakpoints:
                    return True
            return False
        finally:
            self._resuming = False

    def step(self) -> Disassembled:
        """Run one instruction, or enter an interrupt that is due, and give the instruction that is next."""
        self._advance(self._engine.now + 1)
        return self.instruction

    def resume(self, timeout: float = DEFAULT_TIMEOUT) -> Disassembled:
        """Run to a breakpoint, and give the instruction that is next."""
        if not self._advance(self._engine.after(timeout)):
            raise Timeout(f"the CPU came to no breakpoint in {timeout:g} emulated seconds; it is at ${self.pc:04X}")
        return self.instruction

    def run_to(self, address: int, timeout: float = DEFAULT_TIMEOUT) -> Disassembled:
        """As `resume`, with one more breakpoint for this once."""
        before = self._breakpoints
        self.break_at(address)
        try:
            return self.resume(timeout)
        finally:
            self._set_breakpoints(before)

    def call(self, address: int, a: int = 0, x: int = 0, y: int = 0, timeout: float = DEFAULT_TIMEOUT) -> Returned:
        """Run a subroutine with interrupts off and no breakpoints, then put the registers back for the guest."""
        registers = self.a, self.x, self.y, self.s, self.p, self.pc
        breakpoints, began = self._breakpoints, self._engine.now
        try:
            for byte in (CALL_RETURN - 1).to_bytes(2):
                self._engine.memory[STACK + self.s] = byte
                self.s = (self.s - 1) & 0xFF
            self.a, self.x, self.y, self.p, self.pc = a, x, y, INTERRUPTS_OFF, address
            if self._engine.bus.guard.detours[address]:
                self.pc = self._engine.bus.pass_guard(address)
            self._set_breakpoints({CALL_RETURN})
            if not self._advance(self._engine.after(timeout)):
                raise Timeout(f"the subroutine at ${address:04X} did not return in {timeout:g} emulated seconds")
            return Returned(self.a, self.x, self.y, self.p, self._engine.now - began)
        finally:
            self._set_breakpoints(breakpoints)
            self.a, self.x, self.y, self.s, self.p, self.pc = registers
