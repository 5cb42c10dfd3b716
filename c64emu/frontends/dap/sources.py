"""Call stacks and breakpoints, by the files that the editor shows.

A program that has no source file gets a listing, and machine code gets pages of disassembly. The editor asks for those.
"""

import os
import re
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path

from c64emu.errors import InputError
from c64emu.frontends.dap.connection import Arguments, Body
from c64emu.frontends.debug import reports
from c64emu.inspect.checkpoints import EXECUTE, READ, WRITE
from c64emu.inspect.debugger import places
from c64emu.inspect.debugger.debugger import Debugger
from c64emu.inspect.debugger.places import Place
from c64emu.inspect.debugger.points import DebugPoint
from c64emu.inspect.text import ProgramText, source_map_of

PAGE_INSTRUCTIONS = 100
MOST_BREAKPOINTS = 1000  # in one request
ACCESS_TYPES = {"write": WRITE, "read": READ, "readWrite": READ | WRITE}
Rows = list[tuple[str, str]]  # of a page: each line's place, as `break` takes it, and its text


class Sources:
    """`line_shift` and `column_shift` are 1 for an editor that counts from 0."""

    def __init__(self, debugger: Debugger, line_shift: int, column_shift: int) -> None:
        self._debugger, self._line_shift, self._column_shift = debugger, line_shift, column_shift
        self._pages: list[tuple[str, Rows]] = []
        self._groups: dict[Hashable, list[DebugPoint]] = {}  # each request replaces one group

    def frames(self) -> list[Body]:
        frames = [{"id": number, **self._frame(place)} for number, place in enumerate(self._debugger.calls(), 1)]
        return frames or [{"id": 1, "name": "READY", "line": 0, "column": 0}]

    def _frame(self, place: Place) -> Body:
        if place.file:
            source, row = {"name": Path(place.file).name, "path": str(Path(place.file).absolute())}, place.file_line
        else:
            source, row = self._page_with(place)
        row, start = row - self._line_shift, place.column - self._column_shift
        name = place.title if place.line is None else place.statement
        frame = {"name": name, "source": source, "line": row, "column": start + place.part.start}
        return frame | ({"endLine": row, "endColumn": start + place.part.stop} if place.part else {})

    def _page_with(self, place: Place) -> tuple[Body, int]:
        """The page that shows a place, and the line there. A new page is made if the code on the old has changed."""
        wanted = (str(place.line), place.text) if place.address is None else self._code_rows(place.address, 1)[-1]
        if not any(wanted in rows for _, rows in self._pages):
            if place.address is None:
                self._pages.append(("listing.bas", list(dict.fromkeys([*self._listing_rows(), wanted]))))
            else:
                self._pages.append((f"{place.title}.6502", self._code_rows(place.address, PAGE_INSTRUCTIONS)))
        number, (name, rows) = next((at, page) for at, page in enumerate(self._pages, 1) if wanted in page[1])
        return {"name": name, "sourceReference": number}, rows.index(wanted) + 1

    def _listing_rows(self) -> Rows:
        engine = self._debugger.guest._engine
        return [(str(each.line), each.text) for each in places.line_places(engine, ProgramText.of(engine).lines)]

    def _code_rows(self, address: int, count: int) -> Rows:
        return [(f"${at:04x}", text) for at, text in reports.instructions(self._debugger, address, count)]

    def page(self, number: int) -> Rows:
        if not 0 < number <= len(self._pages):
            raise InputError(f"there is no source {number}")
        return self._pages[number - 1][1]

    # Breakpoints

    def set_in_source(self, arguments: Arguments) -> Body:
        source, engine = arguments.part("source"), self._debugger.guest._engine
        number, path = source.get("sourceReference", 0), source.get("path", "")

        def add(wanted: Arguments) -> tuple[DebugPoint, Body]:
            row = wanted.need("line", int) + self._line_shift
            if number and not 0 < row <= len(self.page(number)):
                raise InputError(f"the source has no line {row}")
            point = self._add(self.page(number)[row - 1][0] if number else f"{path}:{row}", EXECUTE, wanted)
            if not number and point.line is not None and (source_map := source_map_of(engine)):
                rows = [each.line for each in source_map.lines[point.line].draft.sources]
                row = row if row in rows else rows[0]
            return point, {"line": row - self._line_shift}

        return self._replace(number or os.path.normcase(path), arguments, add)

    def set_by_name(self, arguments: Arguments) -> Body:
        return self._replace(("names",), arguments, partial(self._add_named, "name", lambda _: EXECUTE))

    def set_on_data(self, arguments: Arguments) -> Body:
        def kinds(wanted: Arguments) -> int:
            return ACCESS_TYPES.get(wanted.get("accessType", "write"), WRITE)

        return self._replace(("data",), arguments, partial(self._add_named, "dataId", kinds))

    def _add_named(self, field: str, kinds: Callable[[Arguments], int], wanted: Arguments) -> tuple[DebugPoint, Body]:
        return self._add(wanted.need(field, str), kinds(wanted), wanted), {}

    def _add(self, place: str, kinds: int, wanted: Arguments) -> DebugPoint:
        if not (hit := re.fullmatch(r"\s*(?:>=)?\s*([0-9]{0,9})\s*", wanted.get("hitCondition", ""))):
            raise InputError("a hit count is a number, such as 5 to stop from the fifth time on")
        point = self._debugger.points.add(place, kinds, wanted.get("condition", ""))
        point.ignore = max(int(hit[1] or 0) - 1, 0)
        return point

    def _replace(
        self, group: Hashable, arguments: Arguments, add: Callable[[Arguments], tuple[DebugPoint, Body]]
    ) -> Body:
        """Replace one group of breakpoints. One that cannot be set is answered with the reason."""
        if len(asked := arguments.parts("breakpoints")) > MOST_BREAKPOINTS:
            raise InputError(f"there can be at most {MOST_BREAKPOINTS:,} breakpoints")
        answers = []
        with self._debugger.points.changing():
            for point in self._groups.pop(group, ()):
                self._debugger.points.remove(point)
            for wanted in asked:
                try:
                    point, where = add(wanted)
                except InputError as error:
                    answers.append({"verified": False, "message": str(error)})
                else:
                    self._groups.setdefault(group, []).append(point)
                    answers.append({"verified": True, "id": point.number, **where})
        return {"breakpoints": answers}
