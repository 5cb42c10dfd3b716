"""Finds mistakes in a program without running it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from c64emu.formats.keywords import FIRST_TOKEN, KEYWORDS
from c64emu.formats.syntax.tree import SYNTAX, key
from c64emu.language.constants import check_constants
from c64emu.language.explain import FOREIGN, command_of, explain
from c64emu.language.findings import Finding, as_warning, warning
from c64emu.language.flow import Flow, check_falls, check_jumps, check_reach
from c64emu.language.machine_code import side_effects_of
from c64emu.language.names import Names
from c64emu.language.outline import Outline, Step, listed, without_strings

EDITABLE_WIDTH = 80  # two rows of the screen
_FEWEST_FOREIGN_WORDS = 3  # fewer may be slips of someone who is used to another BASIC
# The tokens that later BASICs and most extensions add, and the byte that starts each of Simons' BASIC's.
_FOREIGN_TOKEN = re.compile(f"[{chr(FIRST_TOKEN + len(KEYWORDS))}-\xfe\x64]")
_UNSHIFTED = {code: code & 0x7F for code in range(0xC1, 0xDB)}
_NOCHECK = re.compile(r"\bNOCHECK\b([-A-Z, ]*)")


def foreign_steps(flow: Flow) -> tuple[list[Step], str]:
    """The wrong statements that some other interpreter may understand, and the reason to think so."""
    outline, side_effects, notes = flow.outline, flow.side_effects, flow.notes()
    wrong = [step for step in outline.steps if step.statement.fault and id(step) not in notes]
    if any(_FOREIGN_TOKEN.search(without_strings(step.text)) for step in wrong):
        return wrong, "the program has tokens of another BASIC"
    commands = Counter(command for step in wrong if (command := command_of(step)) and command != "ELSE")
    if len(commands) >= _FEWEST_FOREIGN_WORDS and any(word in FOREIGN or commands[word] > 1 for word in commands):
        return wrong, f"the program has commands of another BASIC, such as {', '.join(list(commands)[:3])}"
    if side_effects.hooks or (side_effects.calls_code and commands):
        return wrong, "the program's machine code may add commands to BASIC"
    return [], ""


def _check_statements(outline: Outline, notes: Collection[int]) -> Iterator[Finding]:
    """A command that BASIC lacks is reported once, however often it is used."""
    wrong = [(step, command_of(step)) for step in outline.steps if step.statement.fault and id(step) not in notes]
    counts = Counter(command for _, command in wrong if command)
    for step, command in wrong:
        fault = step.statement.fault
        if fault and (count := counts.pop(command, 0) if command else 1):
            start, end, message = explain(step, fault)
            more = f" (and {count - 1} more like it)" if count > 1 else ""
            finding = Finding(
                step.number, start, end, "error", "syntax" if fault.error == SYNTAX else "type", message + more
            )
            yield as_warning(finding) if fault.when and not _is_called(outline, step) else finding
    for step in outline.steps:
        if fault := step.statement.oversight:
            message = f"{fault.reason}; BASIC misses the mistake here, and goes on with nonsense"
            yield Finding(step.number, fault.at, fault.at + 1, "warning", "type", message)


def _is_called(outline: Outline, step: Step) -> bool:
    if step.statement.keyword != "DEF":
        return False
    return any(not use.is_target for use in outline.uses[key(step.statement.targets[0])])


def _check_widths(outline: Outline) -> Iterator[Finding]:
    for line in outline.lines:
        if (width := len(listed(line.number, line.text))) > EDITABLE_WIDTH:
            message = f"this line lists as {width} characters, and the C64's editor takes {EDITABLE_WIDTH}"
            yield Finding(line.number, 0, len(line.text), "warning", "long-line", message)


def _all_findings(outline: Outline) -> Iterator[Finding]:
    side_effects = side_effects_of(outline)
    flow = Flow(outline, side_effects)
    foreign, reason = foreign_steps(flow)
    if foreign:
        # Unknown commands may set variables, define functions and jump, so little else can be said.
        first, *others = foreign
        count = f"this statement and {len(others)} more are" if others else "this statement is"
        cause = explain(first, first.statement.fault)[2] if first.statement.fault else ""
        yield warning(first, None, "extension", f"{count} not BASIC V2 ({cause}); {reason}, so only jumps were checked")
        yield from check_jumps(outline, side_effects, may_be_computed=True)
        return
    names = Names(outline)
    yield from _check_statements(outline, flow.notes())
    yield from check_jumps(outline, side_effects)
    yield from check_constants(outline)
    yield from names.check_setting()
    yield from names.check_arrays(flow)
    yield from names.check_spellings()
    yield from check_falls(flow)
    if not side_effects.rewrites:
        yield from check_reach(flow)
    yield from _check_widths(outline)


def _turned_off(outline: Outline) -> dict[int, set[str]]:
    """The rules that each line's REM NOCHECK names. None at all stands for every rule."""
    return {
        step.number: set(match[1].lower().replace(",", " ").split())
        for step in outline.having("REM")
        if (match := _NOCHECK.search(step.text[1:].translate(_UNSHIFTED)))
    }


def check(outline: Outline, ignore: Collection[str] = ()) -> list[Finding]:
    """The findings in a BASIC program, in order, but for those of the rules in `ignore`."""
    off = _turned_off(outline)

    def is_wanted(finding: Finding) -> bool:
        rules = off.get(finding.number)
        return finding.rule not in ignore and (rules is None or (bool(rules) and finding.rule not in rules))

    return sorted(set(filter(is_wanted, _all_findings(outline))))
