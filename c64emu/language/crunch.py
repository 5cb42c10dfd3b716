"""Makes a program smaller without changing what it does."""

import re
from collections.abc import Mapping
from itertools import pairwise

from c64emu.formats.lines import END_MARK, MAX_LINE_BYTES, bytes_after_end, join_lines
from c64emu.formats.syntax.expressions import CHAR
from c64emu.formats.syntax.parser import parse_line
from c64emu.formats.syntax.tree import identity
from c64emu.language.check import foreign_steps
from c64emu.language.constants import constant
from c64emu.language.flow import NEVER_CONTINUES, Flow, dead_ends
from c64emu.language.machine_code import SideEffects, side_effects_of
from c64emu.language.outline import Line, Outline, Step

_SPACES = re.compile('("[^"]*"?)| +')
_DATA_ITEM = re.compile(' *((?:"[^"]*"?)?[^,]*,?)')
_SKIP_THE_REST = ("REM", "DATA", "GOTO", "GOSUB", "RUN")
_LONGEST_NUMBER = 5


def _loads_basic(step: Step) -> bool:
    """Whether a LOAD goes to the start of BASIC. The variables stay where the first program ended."""
    secondary = step.statement.values[2:]
    return not secondary or constant(secondary[0]) == 0


def _obstacle(outline: Outline, side_effects: SideEffects, body: bytes) -> str | None:
    """Why no byte of this program can safely be moved, if that is so."""
    if bytes_after_end(body):
        return "machine code or data follows its last line"
    if side_effects.rewrites or side_effects.reads_itself:
        return "it reads, lists or changes its own text"
    if side_effects.own_code:
        return "it calls machine code that lies in its own lines"
    if any(map(_loads_basic, outline.having("LOAD"))):
        return "it loads another program in its own place, which must not be the longer of the two"
    if foreign_steps(Flow(outline, side_effects))[0]:
        return "it has statements that are not BASIC V2"
    if any(above.number >= below.number for above, below in pairwise(outline.lines)):
        return "its lines are out of order"
    return None


def _is_understood(step: Step) -> bool:
    statement = step.statement
    is_read = statement.unread == statement.end or statement.keyword in _SKIP_THE_REST
    return is_read and not statement.fault and not statement.oversight


def _statement(step: Step, aliases: Mapping[int, int], after_then: bool) -> str:
    """A statement in the fewest bytes."""
    statement = step.statement
    if not _is_understood(step):
        return step.text
    if statement.keyword == "DATA":
        rest = step.code[statement.end :]  # spaces at the end are a part of the last item
        return CHAR["DATA"] + "".join(_DATA_ITEM.findall(step.text[1:] + rest[: len(rest) - len(rest.lstrip(" "))]))
    edits = [(node.start, node.end, identity(node.text)) for node in statement.targets + step.names]
    for jump in statement.jumps:
        if (number := aliases.get(jump.number, jump.number)) or jump.end > jump.start:
            edits.append((min(jump.start, statement.unread), min(jump.end, statement.unread), str(number)))
    code = step.code[: statement.unread]
    for start, end, new in sorted(edits, reverse=True):
        code = code[:start] + new + code[end:]
    code = _SPACES.sub(r"\1", code[statement.start :]).removeprefix(CHAR["LET"])
    if statement.keyword == "GOTO":
        digits = code.lstrip(CHAR["GOTO"] + CHAR["GO"] + CHAR["TO"])
        return digits if after_then and digits else CHAR["GOTO"] + digits
    return code


def _text(steps: list[Step], aliases: Mapping[int, int]) -> str:
    text, before = "", None
    for step in steps:
        follows_if = before is not None and before.statement.keyword == "IF"
        # READ finds a DATA only at the start of a line or after a colon.
        has_colon = before is not None and ":" in step.code[before.statement.end : step.statement.start]
        if before and (not follows_if or (has_colon and step.statement.keyword == "DATA")):
            text += ":"
        text += _statement(step, aliases, after_then=text.endswith(CHAR["THEN"]) and follows_if)
        before = step
    return text


class _Cruncher:
    def __init__(self, outline: Outline, side_effects: SideEffects) -> None:
        self._outline = outline
        self._dropped = {id(step) for step in dead_ends(outline) if step.statement.keyword != "DATA"}
        self._dropped |= {id(step) for step in outline.having("REM")}
        self._verbatim = {line.number for line in outline.lines if self._must_stay(line)}
        # Lines that must keep their numbers. Typed commands and machine code may name any line.
        needs_all = side_effects.types or side_effects.finds_lines
        self._pinned = set(outline.numbers if needs_all else Flow(outline, side_effects).lines_to_type())
        self._pinned |= self._targets([line for line in outline.lines if line.number in self._verbatim])

    def _steps(self, line: Line) -> list[Step]:
        return [step for step in line.steps if id(step) not in self._dropped]

    def _must_stay(self, line: Line) -> bool:
        """It has a mistake, or it would be too long if its jumps went to higher numbers."""
        steps = self._steps(line)
        is_wrong = any(step.statement.fault or step.statement.oversight for step in steps)
        growth = sum(_LONGEST_NUMBER for step in steps for _ in step.statement.jumps)
        return is_wrong or (bool(growth) and len(_text(steps, {})) + growth > MAX_LINE_BYTES)

    @staticmethod
    def _targets(lines: list[Line]) -> set[int]:
        return {jump.number for line in lines for step in line.steps for jump in step.statement.jumps}

    def _aliases(self) -> dict[int, int]:
        """For each line that will be gone, the line that runs in its place."""
        aliases, following = {}, None
        targets = self._targets(self._outline.lines)
        for line in reversed(self._outline.lines):
            if self._steps(line) or line.number in self._pinned or (following is None and line.number in targets):
                following = line.number
            else:
                aliases[line.number] = following or 0
        return aliases

    def lines(self) -> list[tuple[int, str]]:
        aliases = self._aliases()
        heads = {aliases.get(number, number) for number in self._targets(self._outline.lines)} | self._pinned
        lines: list[tuple[int, str]] = []
        may_grow = takes_code = False
        for line in self._outline.lines:
            if line.number in self._verbatim:
                lines.append((line.number, line.text.decode("latin-1")))
                may_grow = False
            elif line.number not in aliases:
                steps = self._steps(line)
                text = _text(steps, aliases) or CHAR["REM"]
                keywords = {step.statement.keyword for step in steps}
                joins = may_grow and line.number not in heads and (takes_code or keywords == {"DATA"})
                if joins and len(joined := _closed(lines[-1][1]) + ":" + text) <= MAX_LINE_BYTES:
                    lines[-1] = lines[-1][0], joined
                else:
                    lines.append((line.number, text))
                    takes_code = True
                # What follows an IF would depend on it, and a line after a GOTO or an END is for someone to RUN.
                takes_code &= keywords.isdisjoint({"IF", "END", *NEVER_CONTINUES})
                may_grow = bool(steps) and (text.count('"') % 2 == 0 or _ends_in_value(steps[-1]))
        return [(number, text if number in self._verbatim else _opened(text)) for number, text in lines]


def _ends_in_value(step: Step) -> bool:
    return _is_understood(step) and step.statement.keyword != "DATA"


def _closed(text: str) -> str:
    return text + '"' * (text.count('"') % 2)


def _opened(text: str) -> str:
    """The end of the line closes a string."""
    last = parse_line(text.encode("latin-1"))[-1]
    is_spare = text[-1] == '"' and text.count('"') % 2 == 0 and last.unread == last.end and last.keyword != "DATA"
    return text[:-1] if is_spare else text


def crunch(body: bytes) -> tuple[bytes, str | None]:
    """The smaller program. Where that is not safe, the same program and the reason."""
    outline = Outline(body)
    side_effects = side_effects_of(outline)
    if reason := _obstacle(outline, side_effects, body):
        return body, reason
    lines = _Cruncher(outline, side_effects).lines()
    return join_lines((number, text.encode("latin-1")) for number, text in lines) + END_MARK, None
