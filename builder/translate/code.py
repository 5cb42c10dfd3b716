"""What the translator knows of the ROMs: their instructions, how control flows, and the loops that it can skip."""

import zlib
from collections import Counter
from functools import cache
from typing import NamedTuple

from builder.link import Linked
from builder.translate.effects import effects_of
from builder.translate.recording import Recording
from builder.translate.sample import run_sample
from c64emu.core import signals
from c64emu.core.cpu.control import branch
from c64emu.core.cpu.instructions import INSTRUCTIONS, Access, Instruction
from c64emu.core.cpu.registers import Registers
from c64emu.core.guard import VECTORS_END, VECTORS_START

VECTORS = range(VECTORS_START, VECTORS_END)
LONGEST_WAIT = 8  # instructions in a loop that waits


class Step(NamedTuple):
    """An instruction where it stands."""

    address: int
    instruction: Instruction
    operand: int
    target: int | None  # where it jumps or branches; through a vector, where that points after power-on

    @property
    def following(self) -> int:
        return self.address + self.instruction.size

    @property
    def operation(self) -> str:
        return self.instruction.operation.__name__

    @property
    def taken_cycles(self) -> int:
        """What a branch costs when it is taken."""
        registers = Registers(pc=self.following, cycles=self.instruction.cycles)
        branch(registers, self.target or 0)
        return registers.cycles

    @property
    def falls_through(self) -> bool:
        return not self.instruction.jumps or self.instruction.access is Access.BRANCH


class Wait(NamedTuple):
    """A loop whose every turn does just what the last did."""

    cycles: int  # of a turn
    polls: int | None  # where it reads through a pointer; then it waits only if that leads to plain memory


class Code:
    def __init__(self, linked: Linked) -> None:
        self.bus = run_sample(linked)
        self.detours, self.returns = linked.detours, linked.returns
        self.crc = zlib.crc32(linked.basic + linked.kernal + linked.annex)
        chrget = range(signals.CHRGET, signals.CHRGET_END)
        self.chrget = {at: self.bus.peek(at) for at in chrget if self.bus.traps[at] & signals.TRAP_WRITE}
        self.steps = {address: self.decode(address) for address in linked.instructions}
        address = chrget.start
        while address in chrget:
            self.steps[address] = self.decode(address)
            address = self.steps[address].following

        self.ways_in = Counter(step.target for step in self.steps.values())
        self.ways_in.update(step.following for step in self.steps.values() if step.falls_through)
        # A block starts wherever control can arrive unforeseen: by a return, a table or a call from a program.
        unforeseen = {address for address in self.steps if not self.ways_in[address]}
        # An interrupt mostly returns into a delay.
        unforeseen |= {address + offset for address in self.steps if self.delay_at(address) for offset in (0, 1)}
        self.roots = (unforeseen | set(linked.entries) | set(linked.labels.values())) & self.steps.keys()
        self.ways_in.update(self.roots)
        jumped_to = {step.target for step in self.steps.values() if step.instruction.name in ("jmp", "jsr")}
        self.routines = jumped_to & set(linked.labels.values())
        self.reach = cache(self.find_reach)
        branches = (step for step in self.steps.values() if step.instruction.access is Access.BRANCH)
        self.waits = {step.address: wait for step in branches if (wait := self.find_wait(step))}
        self.polls = {wait.polls for wait in self.waits.values()}
        self.sample = Recording(self.bus.program_jumps + self.bus.handler_jumps, self.steps)

    def decode(self, address: int) -> Step:
        instruction = INSTRUCTIONS[self.bus.peek(address)]
        operand = int.from_bytes(bytes(map(self.bus.peek, range(address + 1, address + instruction.size))), "little")
        target = None
        if instruction.access in (Access.BRANCH, Access.JUMP) or (instruction.mode == "(abs)" and operand in VECTORS):
            target = instruction.address(Registers(pc=address + instruction.size), self.bus, operand)
        if instruction.mode == "(abs)" and target in self.detours:
            target = None  # the guard sends it on
        return Step(address, instruction, operand, target)

    def find_reach(self, address: int, most: int) -> bool:
        """Whether at most so many instructions can be run from here before a return or a jump into the unknown."""
        seen: set[int] = set()
        wanted = [address]
        while wanted and len(seen) <= most:
            if (step := self.steps.get(wanted.pop())) and step.address not in seen:
                seen.add(step.address)
                wanted += [step.following] if step.falls_through or step.instruction.name == "jsr" else []
                wanted += [step.target] if step.target is not None else []
        return len(seen) <= most

    def delay_at(self, address: int) -> tuple[str, int] | None:
        """If a loop here only counts a register down: the register, and the cycles of a turn."""
        count = self.steps[address]
        again = self.steps.get(count.following)
        if (
            count.instruction.name in ("dex", "dey")
            and again
            and (again.instruction.name, again.target) == ("bne", address)
        ):
            return count.instruction.name[-1], count.instruction.cycles + again.taken_cycles
        return None

    def find_wait(self, again: Step) -> Wait | None:
        """The wait that this branch closes, if it does."""
        address, cycles, polls = again.target or 0, again.taken_cycles, None
        read: set[int | str] = set()  # cells and registers, before the turn has written them
        written: set[int | str] = set()
        for _ in range(LONGEST_WAIT):
            if address == again.address:
                may_poll_own_store = polls is not None and any(isinstance(each, int) for each in written)
                return None if read & written or may_poll_own_store else Wait(cycles, polls)
            if address not in self.steps:
                break
            step = self.steps[address]
            instruction, effects = step.instruction, effects_of(step.instruction.operation)
            read |= effects.reads - written
            if instruction.access in (Access.READ, Access.WRITE) and instruction.mode in ("zp", "abs"):
                changing = signals.TRAP_WRITE if instruction.access is Access.WRITE else 0
                if self.bus.traps[self.bus.read_place(step.operand)] & (signals.TRAP_CHANGING | changing):
                    break
                (written if instruction.access is Access.WRITE else read).add(step.operand)
            elif (instruction.access, instruction.mode, polls) == (Access.READ, "(zp),y", None):
                read, polls = read | ({"y"} - written), address
            elif instruction.access not in (Access.IMMEDIATE, Access.REGISTERS):
                break
            written |= effects.writes
            address, cycles = step.following, cycles + instruction.cycles
        return None
