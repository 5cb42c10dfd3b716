"""Writes one trace: a function that follows the ways which the sample program took, and counts on what is usual.

It goes on through subroutines, returns and loops for as long as the way is likely. It runs only while CHRGET is intact,
the host watches nothing that it would miss, and S is far enough from the ends of the stack. Where a pointer usually
leads to plain memory, it tests only that. When any of this does not hold, the block at that address takes over.

Traces are kept short, for the host's cache of instructions limits their speed more than their length does.
"""

import random
from dataclasses import replace

from builder.translate.access import PLAIN_PAGES, plan_plain_access, pointer_of
from builder.translate.code import Code, Step
from builder.translate.text import Path, Text, block_name, do, either, hand_over, park, settle, within_limit
from builder.translate.writer import LIKELY, SMALL_ROUTINE, Writer
from c64emu.core.cpu.instructions import Access
from c64emu.core.guard import SYS_POINTER
from c64emu.core.signals import TRAP_READ

OFTEN = 60  # times in the sample program; code that runs so often is worth a trace
LARGEST_TRACE = 100  # instructions
MOST_VISITS = 400  # that are looked at, to keep the build quick
# Chances that a trace takes a way. It copies in a routine that others call too only on one that is NEARLY_SURE.
NEARLY_SURE = 0.75
RARE = 0.01


class Trace(Writer):
    def __init__(self, code: Code, address: int, number: int) -> None:
        super().__init__(code)
        every = code.sample.visits[address]
        visits = tuple(sorted(random.Random(address).sample(every, min(len(every), MOST_VISITS))))
        self.busy_chance = OFTEN / len(every)
        self.busy_exits: set[int] = set()  # where the sample often went on from here
        self.fallbacks = {address}  # the blocks that it needs
        self.depths = {0}
        self.most_pulls = 0xFF - max(code.sample.stack_pointer(address, visit) for visit in visits)

        body = self.run(address, Path(chrget_checked=True, visits=visits))
        unusual = f"r.cycles + {body.cycles} > bus.trace_ends[{number}]"
        if any(self.depths):  # with this test, the C compiler leaves out the wrapping of S
            unusual += f" or not {max(self.depths)} <= r.s <= {0xFF + min(self.depths)}"
        self.text = either(f"unlikely({unusual})", hand_over(Path(), block_name(address), rarely=True), body)

    def takes_in(self, address: int, path: Path, is_call: bool) -> bool:
        if self.size >= LARGEST_TRACE or self.code.steps[address].instruction.pulls - path.depth > self.most_pulls:
            return False
        is_shared = address in self.code.routines and not self.code.reach(address, SMALL_ROUTINE)
        return path.chance >= max(self.busy_chance / 2, NEARLY_SURE if is_shared else LIKELY)

    def is_rare(self, path: Path) -> bool:
        return path.chance < RARE

    def note_exit(self, address: int, path: Path) -> None:
        if path.chance >= self.busy_chance:
            self.busy_exits.add(address)

    def exit_to(self, address: int, path: Path) -> Text:
        head, known = path.loop or (None, path)
        if (address, path.depth, path.calls) == (head, known.depth, known.calls):
            return park(path.changed - known.changed) + do(f"r.cycles += {path.owed}", "continue")
        self.note_exit(address, path)
        return super().exit_to(address, path)

    def run(self, address: int, path: Path) -> Text:
        """If the sample often came round to this address again, it becomes the head of a loop."""
        turns, loops = self.code.sample.turns(address, path.visits, path.loop[0] if path.loop else None)
        if loops >= len(turns) * (1 - LIKELY):
            return super().run(address, path)
        settled, path = settle(path)
        # The chance is that of all the turns together, so that the ways out of the loop share the chance of the way in.
        path = replace(path, unchecked=0, after_bit=False, visits=turns, chance=path.chance * len(turns) / loops)
        body = super().run(address, replace(path, loop=(address, path)))
        return settled + within_limit(path, address, body).under("while True:")

    def after(self, step: Step, path: Path) -> Path:
        path = super().after(step, path)
        self.depths.add(path.depth)
        return path

    def access(self, step: Step, path: Path) -> Text:
        pointer = pointer_of(step)
        # PEEK and POKE aim their pointer anywhere, and a loop that waits asks where its own has led.
        if pointer is None or step.operand == SYS_POINTER or step.address in self.code.polls:
            return super().access(step, path)
        pages, plain = PLAIN_PAGES[0], path.visits  # CHRGET reads a program
        if step.instruction.indexed:
            found = {pages: self.code.sample.pointing_into(pages, step.address, path.visits) for pages in PLAIN_PAGES}
            pages, plain = max(found.items(), key=lambda each: len(each[1]))
        if len(plain) < (1 - LIKELY) * len(path.visits):
            return super().access(step, path)
        self.fallbacks.add(step.address)
        if step.instruction.access is Access.READ:
            self.unseen.add((pages.start * 256, pages.stop * 256, TRAP_READ))
        index = "r.y" if step.instruction.indexed else "0"
        find = do(f"page = bus.memory[{pointer + 1}]", f"at = bus.memory[{pointer}] + {index}")
        unusual = f"not {pages.start} <= page < {pages.stop}"
        if step.instruction.indexed and step.instruction.access is Access.READ:
            unusual += " or at > 255"  # which takes a cycle more
        rest = self.then(step, path.narrowed(plain), plan_plain_access(self.code, step, pages))
        return find + either(f"unlikely({unusual})", hand_over(path, block_name(step.address), rarely=True), rest)

    def go_anywhere(self, step: Step, path: Path) -> Text:
        """A target that is nearly sure is tested for, and copied in."""
        text = super().go_anywhere(step, path)
        if step.operation == "rti":
            return text
        for target, visits in self.code.sample.targets(path.visits).items():
            way = path.narrowed(visits)
            is_known = target in (self.code.returns if step.operation == "rts" else self.code.steps)
            if is_known and way.chance >= NEARLY_SURE and self.takes_in(target, way, False):
                text = either(f"unlikely(r.pc != {target})", text, self.go(target, way))
            else:
                self.note_exit(target, way)
        return text
