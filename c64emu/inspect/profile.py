"""Where a BASIC program spends its emulated time, and which of its lines and branches it reaches."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from c64emu.core.statements import DIRECT_MODE, LINE_SHIFT, STARTS_LINE
from c64emu.formats.keywords import TOKENS
from c64emu.inspect.branches import Branch, BranchCounter, branches
from c64emu.inspect.coverage import Coverage
from c64emu.inspect.flow import Flow
from c64emu.inspect.text import ProgramText, as_written, loaded_map

LINE_NUMBERS = 0x10000
# A line of only DATA, colons and a REM does nothing, so coverage leaves it out.
_NO_CODE = re.compile(b'(?:[ :]|%c(?:[^":]|"[^"]*(?:"|\\Z))*+)*+(?:%c.*)?' % (TOKENS["DATA"], TOKENS["REM"]), re.DOTALL)


def has_code(text: bytes) -> bool:
    return not _NO_CODE.fullmatch(text)


class LineProfile(NamedTuple):
    line: int
    hits: int  # how often it was entered at its start
    statements: int  # how many of its statements were run
    seconds: float  # in the line itself, not in the subroutines that it calls
    text: str
    has_code: bool
    branches: tuple[Branch, ...] = ()
    written: str | None = None  # its file, line and text, if it is from source with labels or without numbers

    @property
    def place(self) -> str:
        """What its author would call it."""
        return self.written.partition(": ")[0] if self.written else f"line {self.line}"


class Profile:
    """Records until `close` or the end of a `with` block. Each statement has the time until the next begins."""

    def __init__(self, flow: Flow, line: int | None) -> None:
        self._engine = flow.engine
        self._hits, self._statements, self._cycles = np.zeros((3, LINE_NUMBERS), np.int64)
        self._line, self._since = DIRECT_MODE if line is None else line, flow.engine.now
        self._open = True
        self._listening = flow.listen(flow.log_readers, self._add)
        self._visits: Counter[tuple[int, int]] = Counter()
        self._listening.callback(BranchCounter(flow, self._visits).close)

    def _add(self, log: bytes) -> None:
        records = np.frombuffer(log, np.int64).reshape(-1, 2)
        times, places = records[records[:, 1] >= 0].T
        if not len(times):
            return
        lines = places >> LINE_SHIFT
        self._catch_up(int(times[0]))
        np.add.at(self._cycles, lines[:-1], np.diff(times))
        np.add.at(self._statements, lines, 1)
        np.add.at(self._hits, lines[places & STARTS_LINE != 0], 1)
        self._line, self._since = int(lines[-1]), int(times[-1])

    def _catch_up(self, now: int) -> None:
        if self._open:
            self._cycles[self._line] += max(now - self._since, 0)  # restoring a snapshot turns the time back
            self._since = now

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._catch_up(self._engine.now)
        self._open = False
        self._listening.close()

    @property
    def lines(self) -> dict[int, LineProfile]:
        """Each line of the program that is in memory, and any other that was run, in the order of their numbers."""
        self._catch_up(self._engine.now)
        program, hz = ProgramText.of(self._engine), self._engine.model.hz
        texts = program.tokenized
        return {
            line: LineProfile(
                line,
                int(self._hits[line]),
                int(self._statements[line]),
                int(self._cycles[line]) / hz,
                program.listed.get(line, ""),
                has_code(texts.get(line, b"")),
                tuple(branches(line, texts.get(line, b""), self._visits)),
                as_written(source_map, line) if source_map else None,
            )
            for line in sorted({*texts, *np.flatnonzero(self._cycles[:DIRECT_MODE]).tolist()})
            for source_map in [loaded_map(self._engine, line, texts.get(line))]
        }

    @property
    def seconds(self) -> float:
        """The time of all the lines together."""
        self._catch_up(self._engine.now)
        return int(self._cycles[:DIRECT_MODE].sum()) / self._engine.model.hz

    def hottest(self, count: int = 10) -> list[LineProfile]:
        """The lines that took longest, the longest first."""
        return sorted((line for line in self.lines.values() if line.seconds), key=lambda line: -line.seconds)[:count]

    def table(self, top: int | None = None) -> str:
        """Hits and time beside the source: of every line, or of the hottest."""
        rows, total = [f"{'hits':>9} {'statements':>11} {'seconds':>10} {'time':>6} {'ways':>5}   line"], self.seconds
        for line in self.lines.values() if top is None else self.hottest(top):
            if line.seconds:
                counts = f"{line.hits:9} {line.statements:11} {line.seconds:10.3f} {line.seconds / total:6.1%}"
            else:
                counts = f"{0 if line.has_code else '':9}{'':30}"
            ways = [count for branch in line.branches for count in branch.counts]
            taken = f"{sum(map(bool, ways))}/{len(ways)}" if ways else ""
            missed = f"    <- {_never(line.branches)}" if line.seconds and not all(ways) else ""
            rows.append(f"{counts} {taken:>5}  {line.written or f'{line.line:5} {line.text}'}{missed}")
        return "\n".join(rows)

    def __str__(self) -> str:
        return self.table()

    def coverage(self, source_file: str | None = None, file_lines: Mapping[int, int] | None = None) -> Coverage:
        """By the files and lines of the listing that was loaded. `source_file` gives the main file another name.

        `file_lines` says where each BASIC line stands in that file. Without it or a listing, they follow one another.
        """
        lines, program = self.lines, self._engine.program
        name = source_file or (f"{program.name}.prg" if program else "program")
        if program and program.source_map and not file_lines:
            main = program.source_map.files[0]
            places = {
                number: (source_file if source_file and source.file == main else source.file, source.line)
                for number, source in program.source.items()
            }
        else:
            file_lines = file_lines or {number: index for index, number in enumerate(lines, 1)}
            places = {number: (name, line) for number, line in file_lines.items()}
        coverage = Coverage()
        for number, line in lines.items():
            if line.has_code and number in places:
                hits = line.hits or int(line.seconds > 0)
                coverage.add(*places[number], hits, (branch.counts for branch in line.branches))
        return coverage

    def lcov(self, source_file: str | None = None, file_lines: Mapping[int, int] | None = None) -> str:
        """The `coverage` of lines and branches as an LCOV tracefile."""
        return self.coverage(source_file, file_lines).lcov()


def _never(line: tuple[Branch, ...]) -> str:
    """The ways that were not taken, of the branches that were reached."""
    return "; ".join(
        f"{branch.keyword}{f' {index}' if len(line) > 1 else ''} never {', '.join(branch.missed)}"
        for index, branch in enumerate(line, 1)
        if branch.missed and any(branch.counts)
    )
