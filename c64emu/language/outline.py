"""A whole program, parsed: its lines, their statements, and where each variable is used."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from c64emu.formats.lines import BASIC_START, split_lines
from c64emu.formats.spelling import CACHED_LINES, STRING
from c64emu.formats.syntax.expressions import KEYWORD
from c64emu.formats.syntax.parser import parse_line
from c64emu.formats.syntax.tree import Expression, Form, Statement, key

# A threshold for the garbage collector. Trees are many small objects in no cycle, which it would walk again and again.
FEW_COLLECTIONS = 500_000

_STRING = re.compile(STRING)
_LOOSE_NAME = re.compile(r"[0-9.]+E?|([A-Z][A-Z0-9]*[$%]?)( *\()?")
_NAMED = ("variable", "element", "fn")
_SPELT = str.maketrans(KEYWORD)


class Step(NamedTuple):
    """A statement, with the line that it stands in."""

    number: int  # of its line
    code: str  # the line's tokenised text, as Latin-1
    statement: Statement
    nodes: list[Expression]  # all that it reads, operands and subscripts included
    names: list[Expression]  # the variables, elements and FNs among those
    is_first: bool  # in its line

    @property
    def text(self) -> str:
        return self.code[self.statement.start : self.statement.end]

    def loose_names(self) -> Iterator[Expression]:
        """What look like names in a statement that is wrong, or in the arguments of a SYS."""
        statement = self.statement
        if statement.fault or (statement.unread < statement.end and statement.keyword not in ("REM", "DATA")):
            for match in _LOOSE_NAME.finditer(without_strings(self.code), statement.start, statement.end):
                if name := match[1]:
                    form: Form = "element" if match[2] else "variable"
                    yield Expression(form, name, *match.span(1), name[-1] == "$")


class Line(NamedTuple):
    number: int
    text: bytes
    steps: list[Step]
    address: int  # of its link


def spelt(code: str) -> str:
    """Tokenised code with its keywords in letters."""
    return code.translate(_SPELT)


def without_strings(code: str) -> str:
    """With quotes all through each string, so that offsets stay as they are."""
    return _STRING.sub(lambda match: '"' * len(match[0]), code)


def listed(number: int, text: bytes) -> str:
    """A line as LIST shows it, but with its strings masked."""
    return f"{number} {spelt(without_strings(text.decode('latin-1')))}"


@lru_cache(maxsize=CACHED_LINES)
def _parsed(text: bytes) -> list[tuple[Statement, list[Expression], list[Expression]]]:
    parsed = []
    for statement in parse_line(text):
        nodes = [subscript for target in statement.targets for subscript in target.operands] + statement.values
        for node in nodes:  # the list grows as it is read
            nodes += node.operands
        parsed.append((statement, nodes, [node for node in nodes if node.form in _NAMED]))
    return parsed


def _line(number: int, text: bytes, start: int) -> Line:
    code = text.decode("latin-1")
    steps = [Step(number, code, *parts, not at) for at, parts in enumerate(_parsed(text))]
    return Line(number, text, steps, BASIC_START + start)


class Outline:
    def __init__(self, body: bytes) -> None:
        self.end_address = BASIC_START + len(body)
        self.lines = [_line(*line) for line in split_lines(body)]
        self.numbers = {line.number for line in self.lines}
        self.steps = [step for line in self.lines for step in line.steps]

    @cached_property
    def _by_keyword(self) -> dict[str, list[Step]]:
        steps: dict[str, list[Step]] = {}
        for step in self.steps:
            steps.setdefault(step.statement.keyword, []).append(step)
        return steps

    def having(self, *keywords: str) -> Iterable[Step]:
        """The statements of these kinds."""
        return [step for keyword in keywords for step in self._by_keyword.get(keyword, ())]

    @cached_property
    def uses(self) -> dict[str, list["Use"]]:
        """Each place where a variable, array or function is named, in order, by its key."""
        uses: dict[str, list[Use]] = {}
        keys: dict[tuple[str, str], list[Use]] = {}
        for step in self.steps:
            for is_target, nodes in ((True, step.statement.targets), (False, step.names)):
                for node in nodes:
                    if (found := keys.get(spelling := node[:2])) is None:
                        found = keys[spelling] = uses.setdefault(key(node), [])
                    found.append(Use(step, node, is_target))
        return uses


class Use(NamedTuple):
    step: Step
    node: Expression
    is_target: bool
