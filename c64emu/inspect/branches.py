"""Counts the ways that each IF and ON has gone.

Neither jumps through a vector as it decides. But on any ROM set, BASIC's text pointer comes to the byte after THEN, or
to a line number in an ON's list, with the outcome still in the floating-point accumulator. The core logs those visits.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from c64emu.core.statements import CHOICE_SHIFT
from c64emu.formats.keywords import TOKENS
from c64emu.formats.syntax.parser import parse_line
from c64emu.inspect.flow import Flow
from c64emu.inspect.text import ProgramText

_ON_WORDS = (TOKENS["GOTO"], TOKENS["GOSUB"])


class Branch(NamedTuple):
    """An IF or an ON, with how often it went each way."""

    keyword: str  # "IF" or "ON"
    offset: int  # in the line's tokenised text
    ways: tuple[str, ...]  # "true" and "false"; or "1", "2" and so on, and "none" for going on to the next statement
    counts: tuple[int, ...]

    @property
    def missed(self) -> list[str]:
        return [way for way, count in zip(self.ways, self.counts, strict=True) if not count]


class _BranchSite(NamedTuple):
    """Where an IF or an ON is, as offsets in its line's tokenised text."""

    keyword: str
    start: int
    entry: int  # of the statement at which BASIC last went through its vector: what follows THEN has no such start
    word: int  # of THEN, GOTO or GOSUB, where it comes whichever way it goes
    ways: tuple[int, ...]  # where it comes for each way but the last


@lru_cache(maxsize=16384)
def _branch_sites(text: bytes) -> tuple[_BranchSite, ...]:
    sites = []
    entry, after_then = 0, None
    for statement in parse_line(text):
        if after_then is None or b":" in text[after_then : statement.start]:
            entry = len(text[: statement.start].rstrip(b" "))
        after_then = statement.unread if statement.keyword == "IF" else None
        if statement.keyword == "IF" and not statement.fault:
            word = statement.unread - 1
            if text[word] != TOKENS["THEN"]:
                word = text.index(TOKENS["GOTO"], word)
            sites.append(_BranchSite("IF", statement.start, entry, word, (word + 1,)))
        elif statement.keyword.startswith("ON ") and statement.jumps:
            before = [len(text[: jump.start].rstrip(b" ")) for jump in statement.jumps]
            if text[before[0] - 1] in _ON_WORDS:
                sites.append(_BranchSite("ON", statement.start, entry, before[0] - 1, tuple(before)))
    return tuple(sites)


class _WatchedByte(NamedTuple):
    line: int
    offset: int
    entry: int  # the address of the byte before its statement, as in the log
    needs: str  # "IF": a condition that is true; "ON": a choice that is counted down to 0; or nothing


class BranchCounter:
    """Counts the text pointer's visits into `visits`, by line number and offset, until `close`."""

    def __init__(self, flow: Flow, visits: Counter[tuple[int, int]]) -> None:
        self._flow, self._visits = flow, visits
        self._points: dict[int, _WatchedByte] = {}
        self._statement, self._seen = 0, set[int]()  # the last statement that was logged, and its visits so far
        self._watch_program()
        self._listening = flow.listen(flow.log_readers, self._add)
        self._listening.enter_context(flow.engine.monitor(self._after_run))
        self._listening.callback(flow.watch_text, self, ())

    def close(self) -> None:
        self._listening.close()

    def _watch_program(self) -> None:
        engine = self._flow.engine
        self._program, self._text, self._points = engine.program, ProgramText.of(engine), {}
        for line in self._text.lines:
            text = self._text.address_of(line)
            for site in _branch_sites(line.text):
                for offset, needs in ((site.word, ""), *((way, site.keyword) for way in site.ways)):
                    self._points[text + offset] = _WatchedByte(line.number, offset, text + site.entry - 1, needs)
        self._flow.watch_text(self, self._points)

    def lines_as(self, texts: Mapping[int, bytes]) -> Set[int]:
        """The numbers of the lines in memory that have these texts."""
        own = self._text.tokenized
        return texts.keys() if texts == own else {number for number, text in own.items() if texts.get(number) == text}

    def _after_run(self, _: int) -> None:
        if self._flow.engine.program is not self._program:
            self._watch_program()

    def _add(self, log: bytes) -> None:
        values, places = np.frombuffer(log, np.int64).reshape(-1, 2).T
        is_statement = places >= 0
        statements = np.concatenate(([self._statement], places[is_statement] & 0xFFFF))
        owners = np.cumsum(is_statement)[~is_statement]
        last = 0
        visits = zip(
            owners.tolist(),
            statements[owners].tolist(),
            places[~is_statement].tolist(),
            values[~is_statement].tolist(),
            strict=True,
        )
        for owner, entry, place, value in visits:
            if owner != last:
                last, self._seen = owner, set()
            # BASIC may read a byte twice, and passes others as it looks for DATA or comes back from a GOSUB.
            if (point := self._points.get(-place)) and point.entry == entry and place not in self._seen:
                self._seen.add(place)
                if not point.needs or (value & 0xFF if point.needs == "IF" else not value >> CHOICE_SHIFT):
                    self._visits[point.line, point.offset] += 1
        if last != len(statements) - 1:
            self._seen = set()
        self._statement = int(statements[-1])
        if not self._text.is_in(self._flow.engine):
            self._watch_program()


def branches(number: int, text: bytes, visits: Counter[tuple[int, int]]) -> Iterator[Branch]:
    """The IFs and ONs of a line, with the counts that follow from a `BranchCounter`'s visits."""
    for site in _branch_sites(text):
        counts = [visits[number, way] for way in site.ways]
        ways = ("true", "false") if site.keyword == "IF" else (*map(str, range(1, len(counts) + 1)), "none")
        yield Branch(site.keyword, site.start, ways, (*counts, max(visits[number, site.word] - sum(counts), 0)))
