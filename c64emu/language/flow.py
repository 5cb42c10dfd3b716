"""Where control can go, and the mistakes that show there: missing lines, dead code, and falling into a subroutine."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from c64emu.formats.syntax.expressions import CHAR
from c64emu.formats.syntax.tree import key
from c64emu.language.constants import constant
from c64emu.language.findings import Finding, as_warning, error, warning
from c64emu.language.machine_code import SideEffects
from c64emu.language.outline import Outline, Step

NEVER_CONTINUES = frozenset({"GOTO", "RETURN", "RUN", "NEW"})  # not even with CONT
_ENDS = frozenset({"END", "STOP", "LIST", "LOAD", "CONT"})  # after a LOAD, the program starts again
_CALLS = frozenset({"GOSUB", "ON GOSUB"})
_PASSIVE = frozenset({"REM", "DATA", ""})
_DEEPEST_LOOPS = 10  # that fit on the stack
_RESETS = {64738, 64760}
_TO_BE_TYPED = re.compile("(?:GO ?TO|GOSUB|RUN|G\xcf|R\xd5) *([0-9]+)")


class Flow:
    """Statements are known by their index in `outline.steps`."""

    def __init__(self, outline: Outline, side_effects: SideEffects) -> None:
        self.outline, self.steps, self.side_effects = outline, outline.steps, side_effects
        self.first: dict[int, int] = {}  # of each line, or of the next that has a statement
        self._next_line: list[int] = []
        for line in outline.lines:
            self.first.setdefault(line.number, len(self._next_line))
            self._next_line += [len(self._next_line) + len(line.steps)] * len(line.steps)

    def jumps(self, at: int) -> list[int]:
        statement = self.steps[at].statement
        if not statement.jumps or statement.keyword == "LIST":
            return []
        return [self.first[jump.number] for jump in statement.jumps if jump.number in self.first]

    def falls(self, at: int, resumes: bool = False) -> list[int]:
        """Where a statement goes without a jump. With `resumes`, someone may type CONT."""
        statement = self.steps[at].statement
        keyword = statement.keyword
        if keyword == "IF":
            return [at + 1, self._next_line[at]]
        if statement.fault:  # once it is mended, an assignment will go on, but anything else may be a GOTO
            return [at + 1] if resumes or CHAR["="] in self.steps[at].text else []
        if keyword in _ENDS:
            return [at + 1] if resumes and (keyword != "END" or self.side_effects.types) else []
        if keyword in NEVER_CONTINUES or (keyword == "SYS" and constant(statement.values[0]) in _RESETS):
            return []
        return [at + 1]

    def lines_to_type(self) -> set[int]:
        """The lines that a string or a REM tells someone to RUN."""
        texts = "\0".join(line.steps[0].code for line in self.outline.lines if line.steps)
        return {int(digits[-9:]) for digits in _TO_BE_TYPED.findall(texts)} & self.outline.numbers

    @cached_property
    def reached(self) -> set[int]:
        seen = {len(self.steps)}
        waiting = [0, *(self.first[number] for number in self.lines_to_type())]
        while waiting:
            if (at := waiting.pop()) not in seen:
                seen.add(at)
                waiting += self.falls(at, resumes=True) + self.jumps(at)
        return seen

    @cached_property
    def opening(self) -> set[int]:
        """The ids of the steps that run first, before any choice is made."""
        straight = takewhile(lambda step: not step.statement.jumps and step.statement.keyword != "IF", self.steps)
        return set() if self.lines_to_type() else set(map(id, straight))

    def notes(self) -> set[int]:
        """The ids of the steps that are not meant to run: notes after a GOTO, and rows of signs out of reach."""
        rows = (step for at, step in enumerate(self.steps) if not step.statement.keyword and at not in self.reached)
        return {id(step) for step in (*dead_ends(self.outline), *rows)}

    @cached_property
    def _before(self) -> dict[int, list[int]]:
        before: dict[int, list[int]] = {}
        for at, step in enumerate(self.steps):
            for after in self.falls(at) + ([] if step.statement.keyword in _CALLS else self.jumps(at)):
                before.setdefault(after, []).append(at)
        return before

    def leading_to(self, goals: Iterable[int]) -> set[int]:
        """The statements from which one of these can be reached, stepping over any GOSUB on the way."""
        waiting = list(goals)
        seen = set(waiting)
        while waiting:
            for earlier in self._before.get(waiting.pop(), ()):
                if earlier not in seen:
                    seen.add(earlier)
                    waiting.append(earlier)
        return seen


def dead_ends(outline: Outline) -> Iterator[Step]:
    """The statements that follow a GOTO or the like in their own line, where people put notes."""
    for line in outline.lines:
        for at, step in enumerate(line.steps[:-1]):
            if step.statement.keyword in NEVER_CONTINUES and not step.statement.fault:
                yield from line.steps[at + 1 :]
                break


def check_jumps(outline: Outline, side_effects: SideEffects, may_be_computed: bool = False) -> Iterator[Finding]:
    for step in outline.having("GOTO", "GOSUB", "RUN", "ON GOTO", "ON GOSUB"):
        statement = step.statement
        if may_be_computed and statement.unread < statement.end:
            continue
        is_list = statement.keyword.startswith("ON")
        for jump in statement.jumps:
            if jump.number in outline.numbers or statement.fault or (is_list and jump.number == 0):
                continue  # in a list, a gap or a 0 stands for a value that never comes
            message = f"there is no line {jump.number}"
            if jump.start == jump.end:
                message = f"{statement.keyword} needs a line number in digits; without one it looks for line 0"
            finding = error(step, jump if jump.start < jump.end else None, "missing-line", message)
            yield as_warning(finding) if side_effects.types or side_effects.rewrites else finding


def check_reach(flow: Flow) -> Iterator[Finding]:
    """One finding for each stretch of dead statements."""
    stretches: list[list[Step]] = [[]]
    for at, step in enumerate(flow.steps):
        statement = step.statement
        if at in flow.reached:
            if stretches[-1]:
                stretches.append([])
            if statement.keyword in ("GOTO", "GOSUB") and step.code[statement.unread :].lstrip().startswith("ELSE"):
                yield warning(step, None, "unreachable", "BASIC V2 has no ELSE, and skips what follows the number")
        elif statement.keyword not in _PASSIVE and (step.is_first or not statement.fault):
            stretches[-1].append(step)
    for steps in stretches:
        # A spare END or RETURN does no harm.
        if any(step.statement.keyword not in ("END", "STOP", "RETURN") for step in steps):
            first, last = steps[0], steps[-1]
            what = "this line" if first.is_first else "the rest of this line"
            if last.number != first.number:
                count = len({step.number for step in steps}) - 1
                what += " and the next" if count == 1 else f" and the next {count}"
            yield warning(first, None, "unreachable", f"nothing leads to {what}")


def _endless_nexts(steps: list[Step]) -> Iterator[int]:
    """Loops with STEP 0, or which set their own counter, are a quick way to repeat for ever."""
    loops: list[tuple[str, bool]] = []  # those that are open in the text: the counter, and whether it is endless
    for at, step in enumerate(steps):
        statement = step.statement
        if statement.keyword == "FOR" and statement.targets:
            loops.append((key(statement.targets[0]), [*map(constant, statement.values[2:])] == [0]))
            del loops[:-_DEEPEST_LOOPS]
        elif statement.keyword == "LET" and loops and statement.targets:
            name = key(statement.targets[0])
            loops = [(counter, is_endless or counter == name) for counter, is_endless in loops]
        elif statement.keyword == "NEXT":
            closed = [loops.pop()[1] for _ in range(len(statement.targets) or 1) if loops]
            if any(closed):
                yield at


def check_falls(flow: Flow) -> Iterator[Finding]:
    """Follow the main program, stepping over each GOSUB, to where it runs on into a line that a GOSUB calls."""
    steps = flow.steps
    returning = flow.leading_to(at for at, step in enumerate(steps) if step.statement.keyword == "RETURN")
    called = {to for at, step in enumerate(steps) if step.statement.keyword in _CALLS for to in flow.jumps(at)}
    endless = set(_endless_nexts(steps))
    main: set[int] = set()
    entered: set[int] = set()
    waiting = [0]
    while waiting:
        if (at := waiting.pop()) in main or at == len(steps):
            continue
        main.add(at)
        keyword, jumps = steps[at].statement.keyword, flow.jumps(at)
        if keyword not in _CALLS:
            waiting += jumps
        # Authors know that an ON covers every value, and that a GOSUB will not come back.
        if keyword != "ON GOTO" and at not in endless and not (keyword == "GOSUB" and returning.isdisjoint(jumps)):
            for after in flow.falls(at):
                if after in called and after in returning:
                    entered.add(after)
                else:
                    waiting.append(after)
    # Lines that have a way back into the main program may be shared with it on purpose.
    for at in entered and entered - flow.leading_to(main):
        message = "the main program runs on into this subroutine; is an END or a GOTO missing above it?"
        yield warning(steps[at], None, "fall-through", message)
