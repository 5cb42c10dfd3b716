"""`pytest --c64-cov`: the coverage of every BASIC program that a suite loads from a file, on any machine."""

import os
from collections import Counter
from collections.abc import Generator, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from c64emu.core.statements import LINE_SHIFT, NO_PLACE, STARTS_LINE
from c64emu.facade.c64 import C64, LOAD_ACTIONS
from c64emu.formats.lines import split_lines
from c64emu.formats.program import Program
from c64emu.inspect.branches import BranchCounter, branches
from c64emu.inspect.coverage import Coverage
from c64emu.inspect.flow import Flow
from c64emu.inspect.profile import has_code
from c64emu.storage import write_atomically

_FROM_WORKER = "c64_coverage"


def _name_from(root: Path, file: str) -> str:
    path = Path(os.path.normpath(file))
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else file


class _Tally:
    """What all the machines have run of one program. It does not keep them alive."""

    def __init__(self, program: Program) -> None:
        self.texts = {line.number: line.text for line in split_lines(program.body)}
        absolute = cache(lambda file: str(Path(file).absolute()))
        self.places = {number: (absolute(source.file), source.line) for number, source in program.source.items()} or {
            number: (f"{program.name}.prg", line) for line, number in enumerate(self.texts, 1)
        }
        self.statements: Counter[int] = Counter()
        self.visits: Counter[tuple[int, int]] = Counter()

    def counts(self, root: Path) -> Iterator[tuple[str, int, int, list[tuple[int, ...]]]]:
        """The arguments of `Coverage.add` for each line."""
        name_of = cache(partial(_name_from, root))
        for number, text in self.texts.items():
            if has_code(text):
                file, line = self.places[number]
                start = number << LINE_SHIFT
                hits = self.statements[start | STARTS_LINE] or int(self.statements[start] > 0)
                yield name_of(file), line, hits, [branch.counts for branch in branches(number, text, self.visits)]


class _Recorder:
    """Counts for one machine, for as long as the program that was loaded is the one in its memory."""

    def __init__(self, flow: Flow, tally: _Tally) -> None:
        self._flow, self._tally = flow, tally
        self._visits: Counter[tuple[int, int]] = Counter()
        self._counter = BranchCounter(flow, self._visits)
        self.listening = flow.listen(flow.log_readers, self._add)
        self.listening.callback(self._counter.close)

    def _add(self, log: bytes) -> None:
        places = np.frombuffer(log, np.int64)[1::2]
        places, counts = np.unique(places[(places >= 0) & (places < NO_PLACE)] & ~0xFFFF, return_counts=True)
        same = self._counter.lines_as(self._tally.texts)
        for place, count in zip(places.tolist(), counts.tolist(), strict=True):
            if place >> LINE_SHIFT in same:
                self._tally.statements[place] += count
        self._tally.visits.update({point: count for point, count in self._visits.items() if point[0] in same})
        self._visits.clear()


class CoveragePlugin:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._tallies: dict[object, _Tally] = {}
        self._coverage = Coverage()
        LOAD_ACTIONS.append(self._on_load)
        config.add_cleanup(lambda: LOAD_ACTIONS.remove(self._on_load))

    def _on_load(self, c64: C64) -> None:
        flow, program = c64.basic.flow, c64.program
        for reader in tuple(flow.log_readers):
            if isinstance(recorder := getattr(reader, "__self__", None), _Recorder):
                recorder.listening.close()
        if program and (not program.source_map or Path(program.source_map.files[0]).is_file()):
            tally = _Tally(program)
            _Recorder(flow, self._tallies.setdefault((program.body, *tally.places.values()), tally))

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """One of xdist's workers has finished."""
        for counts in getattr(node, "workeroutput", {}).get(_FROM_WORKER, ()):
            self._coverage.add(*counts)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        try:
            result = yield
        finally:
            counted = [counts for tally in self._tallies.values() for counts in tally.counts(self._config.rootpath)]
            for counts in counted:
                self._coverage.add(*counts)
        if (output := getattr(self._config, "workeroutput", None)) is not None:
            output[_FROM_WORKER] = counted
        elif not self._config.option.collectonly:
            if lcov := self._config.getoption("--c64-cov-lcov"):
                write_atomically(self._config.invocation_params.dir / lcov, os.fsencode(self._coverage.lcov()))
            session.testsfailed += bool(self._shortfall())
        return result

    def _shortfall(self) -> str:
        wanted = self._config.getoption("--c64-cov-fail-under")
        percent = self._coverage.totals.percent if self._coverage.files else 0
        return f"BASIC coverage is {percent:.2f}%, under the {wanted:g}% required" if percent < (wanted or 0) else ""

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:  # public from pytest 8.4
        if not self._config.option.collectonly:
            terminalreporter.section("BASIC coverage")
            table = self._coverage.table() if self._coverage.files else "No test loaded a BASIC program from a file."
            terminalreporter.line(table)
            if shortfall := self._shortfall():
                terminalreporter.line(f"FAIL: {shortfall}", red=True)
