"""What an editor asks about a listing: its mistakes, and where each line, label and variable is defined and used."""

import re
import warnings
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Literal, NamedTuple, cast

from c64emu.errors import C64Warning, InputError
from c64emu.formats.document import MAX_FILE_BYTES
from c64emu.formats.draft import SourceError, SourceWarning, Span
from c64emu.formats.lines import BASIC_START, END_MARK, MAX_LINE_NUMBER
from c64emu.formats.program import Program, parse_text
from c64emu.formats.sourcemap import SourceMap
from c64emu.formats.syntax.tree import BUILT_IN, Expression, Jump, key
from c64emu.language.findings import Severity
from c64emu.language.outline import Outline, Step
from c64emu.language.renumber import edited_text
from c64emu.language.report import Report, report

_NAMES = {
    "line": (r"[0-9]{1,5}", "a number"),
    "label": (r"[^\W\d]\w*", "a letter, and then letters, digits or _"),
    "name": (r"@[^\W\d]\w*[$%]?", "@, and then letters, digits or _"),
    "variable": (r"[A-Za-z][A-Za-z0-9]*[$%]?", "a letter, and then letters or digits"),
}


class Subject(NamedTuple):
    """Something that is defined and used. A "name" is a long one; a "variable" may be an array or a function too."""

    kind: Literal["line", "label", "name", "variable"]
    value: str  # what it is to BASIC
    here: Span  # the mention that was asked about
    definition: Span | None
    uses: list[Span]  # all the other places


class Analysis:
    """`texts` has the main file, and any other whose text is not the one on the disk."""

    def __init__(self, main: str, texts: Mapping[str, str], dialect: str | None = None) -> None:
        self.main, self._dialect = main, dialect
        self._problems: list[SourceError] = []
        self._messages: list[tuple[Severity, Exception]] = []  # all but the mistakes in single lines
        self.program = Program(BASIC_START, END_MARK)
        with warnings.catch_warnings(record=True, action="always", category=C64Warning) as caught:
            try:
                if len(texts[main]) > MAX_FILE_BYTES:
                    raise InputError(f"{main} is over {MAX_FILE_BYTES >> 20} MiB, too big to be a listing")
                if texts[main].strip():
                    self.program = parse_text(texts[main], main, dialect, texts, self._problems)
            except SourceError as error:
                self._problems.append(error)
            except InputError as error:
                self._messages.append(("error", error))
        self._messages += [("warning", cast("Warning", warning.message)) for warning in caught or ()]
        self.map = self.program.source_map or SourceMap({}, [main])

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.program.body)

    def reports(self, ignore: Collection[str] = ()) -> list[Report]:
        found = report(self.program, self.main, ignore, self._problems)
        for severity, message in self._messages if "source" not in ignore else ():
            if isinstance(message, SourceWarning):
                span, text = message.span, message.cause
            else:
                span, text = Span(self.main, 1, 1, 2, 1), str(message).replace(self.main, "this")
            found.append(Report(span, None, severity, "source", text))
        return found

    def step_at(self, file: str, line: int, column: int) -> tuple[Step, int] | None:
        """The statement under a cursor, or just before it, and the offset in its line."""
        for place in filter(None, (self.map.byte_at(file, line, near) for near in (column, column - 1))):
            for step in self.outline.steps:
                if step.number == place[0] and step.statement.start <= place[1] < step.statement.end:
                    return step, place[1]
        return None

    def subject_at(self, file: str, line: int, column: int) -> Subject | None:
        if symbol := self.map.symbol_at(file, line, column):
            here = next(span for span in (symbol.definition, *symbol.uses) if span.holds(file, line, column))
            return Subject(symbol.kind, symbol.value, here, symbol.definition, symbol.uses)
        if (number := self.map.line_at(file, line)) is None:
            return None
        if (written := self.map.number_span(number)) and written.holds(file, line, column):
            return self._line(number, written)
        for step in (step for step in self.outline.steps if step.number == number):
            statement = step.statement
            parts: list[Jump | Expression] = [*statement.jumps, *statement.targets, *step.names, *step.loose_names()]
            for part in parts:
                if (span := self.map.span(number, part.start, part.end)).holds(file, line, column):
                    return self._variable(part, span) if isinstance(part, Expression) else self._line(part.number, span)
        return None

    def _line(self, number: int, here: Span) -> Subject:
        jumps = [(step, jump) for step in self.outline.steps for jump in step.statement.jumps if jump.number == number]
        uses = [self.map.span(step.number, jump.start, jump.end) for step, jump in jumps]
        definition = (self.map.number_span(number) or self.map.span(number, 0, 0)) if number in self.map.lines else None
        return Subject("line", str(number), here, definition, uses)

    def _variable(self, node: Expression, here: Span) -> Subject:
        """A variable is defined by its DEF or DIM, or else where it is first set."""
        name = key(node)
        known = self.outline.uses.get(name, [])
        loose = [(step, other) for step in self.outline.steps for other in step.loose_names() if key(other) == name]
        setters = [use[:2] for use in known if use.is_target]
        setters.sort(key=lambda use: use[0].statement.keyword != "DIM")
        mentions = (*setters[:1], *(use[:2] for use in known), *loose)
        spans = list(dict.fromkeys(self.map.span(step.number, part.start, part.end) for step, part in mentions))
        return Subject("variable", name, here, spans[0] if setters else None, spans[bool(setters) :])

    def rename(self, subject: Subject, new: str, texts: Mapping[str, str]) -> dict[Span, str]:
        """The edits, once the program has been seen to mean the same after them. `texts` has all of its files."""
        pattern, description = _NAMES[subject.kind]
        suffix = "".join(re.findall("[$%]", subject.value))
        new = "@" * (subject.kind == "name" and not new.startswith("@")) + new.strip()
        new += suffix * (not new.endswith(("$", "%")))
        if not re.fullmatch(pattern, new) or "".join(re.findall("[$%]", new)) != suffix:
            raise InputError(f"{new} will not do; it must be {description}{f', and end in {suffix}' * bool(suffix)}")
        spans = {*subject.uses, *filter(None, [subject.definition])}
        if subject.kind == "line":
            if int(new) > MAX_LINE_NUMBER or not (subject.definition and self.map.number_span(int(subject.value))):
                raise InputError(f"only a line with a number can be given another, of up to {MAX_LINE_NUMBER}")
            spans -= {use for symbol in self.map.symbols for use in symbol.uses}
        edits = dict.fromkeys(sorted(spans), new)
        edited = {
            file: edited_text(texts[file], {span: new for span in spans if span.file == file})
            for file in self.map.files
        }
        if Analysis(self.main, edited, self._dialect)._meaning() != self._meaning():
            clash = "is taken or out of order" if subject.kind == "line" else "holds a keyword, or is taken"
            letters = " (BASIC reads only two letters)" * (subject.kind == "variable")
            raise InputError(f"{new} would change the program: it {clash}{letters}")
        return edits

    def _meaning(self) -> list[object]:
        """All about the program that a change of name must leave as it is."""
        lines = {line.number: at for at, line in enumerate(self.outline.lines)}
        names = {name: -at for at, name in enumerate(BUILT_IN, 1)}
        meaning: list[object] = [len(self._problems), len(self._messages), len(self.map.symbols)]
        for step in self.outline.steps:
            statement = step.statement
            named = [names.setdefault(key(node), len(names)) for node in (*statement.targets, *step.names)]
            jumps = [lines.get(jump.number) for jump in statement.jumps]
            meaning.append((statement.keyword, bool(statement.fault), len(step.nodes), named, jumps))
        return meaning
