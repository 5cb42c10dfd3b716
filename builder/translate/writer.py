"""Writes one function: a tree of paths from an address, each ending in another function or in the interpreter."""

from abc import ABC, abstractmethod
from dataclasses import replace

from builder.translate.access import TRAPS_OF, Plan, plan_access, possible_addresses, word_at
from builder.translate.code import Code, Step
from builder.translate.effects import effects_of
from builder.translate.multiplication import CHANGES, Multiplication, multiplication_at
from builder.translate.text import (
    Call,
    Path,
    Text,
    do,
    either,
    entry_name,
    hand_over,
    leave,
    leave_if,
    settle,
    within_limit,
)
from c64emu.core import signals
from c64emu.core.cpu.instructions import Access

SMALL_ROUTINE = 16  # instructions; a subroutine up to this size is copied into its caller
LONGEST_UNCHECKED = 100  # cycles; the interpreter takes over so long before a deadline
LIKELY = 0.15  # a branch that goes one way less often than this is laid out for the other


class Writer(ABC):
    """What blocks and traces have in common."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.size = 0
        self.addresses: set[int] = set()  # of its instructions
        self.successors: set[int] = set()  # where it goes on in another function
        self.unseen: set[tuple[int, int, int]] = set()  # traps that it does not test: from, up to, and their bits

    @abstractmethod
    def takes_in(self, address: int, path: Path, is_call: bool) -> bool:
        """Whether the code there is worth copying into this function."""

    def is_rare(self, path: Path) -> bool:
        return False

    def go(self, address: int, path: Path, is_call: bool = False) -> Text:
        """Carry on at an address: within this function if that is worth it, or else in the one that starts there."""
        is_new = address in self.code.steps and (address, path.returns) not in path.passed
        if not (is_new and self.takes_in(address, path, is_call)):
            return self.exit_to(address, path)
        if path.unchecked > LONGEST_UNCHECKED:
            return within_limit(path, address, self.run(address, replace(path, unchecked=0)))
        return self.run(address, path)

    def exit_to(self, address: int, path: Path) -> Text:
        if address not in self.code.steps:
            return leave(path, address)
        self.successors.add(address)
        return hand_over(path, entry_name(address), self.is_rare(path))

    # Instructions

    def run(self, address: int, path: Path) -> Text:
        if address < signals.CHRGET_END and not path.chrget_checked:
            rest = self.run(address, replace(path, chrget_checked=True))
            return leave_if("not bus.chrget_intact", path, address, rest)
        self.size += 1
        self.addresses.add(address)
        self.unseen.add((address, address + 1, signals.TRAP_BREAK))
        step = self.code.steps[address]
        path = replace(path, passed=path.passed | {(address, path.returns)})
        if step.instruction.mode.startswith("("):
            cells = range(0x100) if step.instruction.mode == "(zp,x)" else range(step.operand, step.operand + 2)
            self.unseen.add((cells.start, cells.stop, signals.TRAP_READ))
        if delay := self.code.delay_at(address):
            return self.skip_delay(step, path, *delay)
        if loop := multiplication_at(self.code, address):
            return self.multiply(loop, path)
        match step.instruction.access:
            case Access.BRANCH:
                return self.branch(step, path)
            case Access.JUMP | Access.JUMP_INDIRECT:
                return self.jump(step, path)
            case Access.CONTROL if step.instruction.name not in ("brk", "jam"):
                ends_run = effects_of(step.instruction.operation).ends_run
                return self.then(step, path, Plan((), (f"{step.operation}(r, bus)",), signals=ends_run, timed=ends_run))
            case Access.READ | Access.WRITE | Access.MODIFY:
                return self.access(step, path)
            case Access.REGISTERS:
                return self.then(step, path, Plan((), (f"{step.operation}(r)",)))
            case Access.ACCUMULATOR:
                return self.then(step, path, Plan((), (f"r.a = {step.operation}(r, r.a)",)))
            case Access.IMMEDIATE:
                return self.then(step, path, Plan((), (f"{step.operation}(r, {step.operand})",)))
        return leave(path, address)

    def access(self, step: Step, path: Path) -> Text:
        plan, cells = plan_access(self.code, step), possible_addresses(step)
        if not plan:
            return leave(path, step.address)
        if not plan.tests_traps:
            self.unseen.add((cells.start, cells.stop, TRAPS_OF[step.instruction.access]))
        may_reach_stack = cells.start < signals.STACK_PAGE.stop and signals.STACK_PAGE.start < cells.stop
        if may_reach_stack and step.instruction.access is not Access.READ:
            path = path.unsure_of_stack()
        return self.then(step, path, plan)

    def then(self, step: Step, before: Path, plan: Plan) -> Text:
        """An instruction's lines, and all that follows."""
        instruction, path = step.instruction, self.after(step, before)
        text = do(*plan.lines, cycles=instruction.cycles + instruction.indexed)
        if plan.timed:
            absolute = do(f"r.cycles += {path.owed} + bus.blocks_end", f"r.source = {step.address}")
            text, path = absolute + text + do("r.cycles -= bus.blocks_end"), replace(path, owed=0)
        pc: int | str = "r.pc" if instruction.jumps else step.following
        rest = self.go_back(step, before, path) if instruction.jumps else self.go(step.following, path)
        if "d" in effects_of(instruction.operation).writes:
            rest = leave_if("r.d", path, pc, rest)
        if plan.signals:
            rest = leave_if("not bus.limit", path, pc, rest)
        text += rest
        return do(*plan.find) + (leave_if(plan.doubt, before, step.address, text) if plan.doubt else text)

    def after(self, step: Step, path: Path) -> Path:
        instruction = step.instruction
        changed = path.changed | effects_of(instruction.operation).writes
        if instruction.access is Access.ACCUMULATOR:
            changed |= {"a"}
        path = replace(path, changed=changed, after_bit=instruction.name == "bit")
        path = path.pushed(instruction.pushes - instruction.pulls)
        return (path.unsure_of_stack() if instruction.name == "txs" else path).plus(instruction.cycles)

    # Control

    def branch(self, step: Step, path: Path) -> Text:
        assert step.target is not None
        condition = f"{step.operation}(r)"
        if path.after_bit and step.operation in ("bmi", "bpl"):  # the C compiler does not see through the flags here
            condition = f"tested {'>=' if step.operation == 'bmi' else '<'} 128"
        onward, away = self.code.sample.split(step.address, path.visits)
        chance = (len(away) + 0.5) / (len(path.visits) + 1)
        cycles = step.instruction.cycles
        not_taken = do(cycles=cycles) + self.go(step.following, path.narrowed(onward).plus(cycles))
        taken, path = do(cycles=step.taken_cycles), path.narrowed(away).plus(step.taken_cycles)
        if (step.target, path.returns) in path.passed and (wait := self.code.waits.get(step.address)):
            settled, path = settle(path)
            skip = f"r.cycles += max(-r.cycles, 0) // {wait.cycles} * {wait.cycles}"
            changing = f"bus.traps[bus.read_place(at)] & {signals.TRAP_CHANGING}"
            taken += settled + do(skip if wait.polls is None else f"if not (r.crossed or {changing}): {skip}")
        taken += self.go(step.target, path)
        if step.operation in ("bcc", "bcs"):  # which spares the C compiler from keeping C
            taken = do(f"r.c = {int(step.operation == 'bcs')}") + taken
            not_taken = do(f"r.c = {int(step.operation == 'bcc')}") + not_taken
        if chance > 1 - LIKELY:
            return either(f"unlikely(not {condition})", not_taken, taken)
        return either(f"unlikely({condition})" if chance < LIKELY else condition, taken, not_taken)

    def skip_delay(self, step: Step, path: Path, register: str, turn: int) -> Text:
        """Count down to the last turn in one step, or as far as the limit allows."""
        again = self.code.steps[step.following]
        self.unseen.add((again.address, again.address + 1, signals.TRAP_BREAK))
        settled, path = settle(replace(path, changed=path.changed | {"nz", register}, unchecked=0, after_bit=False))
        last = step.instruction.cycles + again.instruction.cycles
        rest = do(f"ld{register}(r, 0)", cycles=last) + self.go(again.following, path.plus(last))
        some = (
            f"at = min(at, -r.cycles // {turn})",
            f"r.cycles += at * {turn}",
            f"if at: ld{register}(r, (r.{register} - at) & 255)",
        )
        too_long = f"r.cycles + at * {turn} > {-rest.cycles}"
        skipped = leave_if(too_long, path, step.address, do(f"r.cycles += at * {turn}") + rest, some)
        return settled + do(f"at = (r.{register} - 1) & 255") + Text(skipped.lines)

    def multiply(self, loop: Multiplication, path: Path) -> Text:
        """The whole loop in one step if the limit allows, and otherwise turn by turn."""
        first, last = loop.steps[0], loop.steps[-1]
        self.unseen.add((first.address, last.following, signals.TRAP_BREAK))
        self.unseen.update((cell, cell + 1, TRAPS_OF[Access.MODIFY]) for cell in loop.cells)
        settled, path = settle(replace(path, unchecked=0, after_bit=False))
        visits = self.code.sample.leaving(range(first.address, last.following), path.visits)
        rest = self.go(last.following, replace(path, changed=path.changed | CHANGES, visits=visits))
        by_turns = within_limit(path, first.address, self.branch(first, path.narrowed(())))
        too_long = f"unlikely(r.cycles + spent > {-rest.cycles} or not turns)"
        return settled + Text((do(*loop.find) + either(too_long, by_turns, do(*loop.lines) + rest)).lines)

    def jump(self, step: Step, before: Path) -> Text:
        instruction, target, path = step.instruction, step.target, self.after(step, before)
        if target is None:
            rest = do("r.pc = at", cycles=instruction.cycles) + self.go_anywhere(step, path)
            trapped = f"bus.is_trapped_jump({step.address}, {step.operand}, at)"
            return do(f"at = {word_at(self.code, step.operand)}") + leave_if(trapped, before, step.address, rest)
        path = replace(path, visits=self.code.sample.targets(path.visits).get(target, ()))
        if instruction.name == "jsr":
            path = replace(path, calls=(*path.calls, Call(step.following, path.depth)))
        text = do(f"r.pc = {step.following}", f"{step.operation}(r, bus, {target})", cycles=instruction.cycles)
        rest = self.go(target, path, is_call=instruction.name == "jsr")
        if self.code.bus.traps[target] & signals.TRAP_OUTPUT:
            text = do(f"bus.jump_trapped({step.address}, -1, {target}, r.a)") + text
            rest = leave_if("not bus.limit", path, target, rest)
        if instruction.access is Access.JUMP:
            return text + rest
        changed = f"{word_at(self.code, step.operand)} != {target} or bus.traps[{step.operand}] & {signals.TRAP_VECTOR}"
        return leave_if(changed, before, step.address, text + rest)

    def go_back(self, step: Step, before: Path, path: Path) -> Text:
        """After a return, which is likely to lead to just after the JSR if that was copied in."""
        if not path.calls or step.operation != "rts":
            return self.go_anywhere(step, path)
        call = before.calls[-1]
        inner = replace(path, calls=path.calls[:-1])
        back = self.go(call.back, inner.narrowed(self.code.sample.targets(path.visits).get(call.back, ())))
        if call.depth == before.depth:
            return back
        return either(f"unlikely(r.pc != {call.back})", self.go_anywhere(step, replace(inner, visits=())), back)

    def go_anywhere(self, step: Step, path: Path) -> Text:
        """To `r.pc`."""
        if step.operation == "rts":
            return hand_over(path, "RETURNS[r.pc]", self.is_rare(path))
        anywhere = do("bus.pc = r.pc") + hand_over(path, "BLOCKS[r.pc]")
        if mark := step.instruction.return_mark:
            return leave_if(f"bus.is_guarded_return(r.pc, {mark})", path, "bus.pass_guard(r.pc)", anywhere)
        return anywhere
