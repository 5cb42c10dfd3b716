"""Which lines and branches were reached, by the files that their author wrote."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple


class Totals(NamedTuple):
    lines_reached: int
    lines: int
    ways_taken: int
    ways: int

    @property
    def percent(self) -> float:
        """Of the lines and the ways together."""
        whole = self.lines + self.ways
        return 100 * (self.lines_reached + self.ways_taken) / whole if whole else 100.0


def share(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{100 * part // whole if whole else 100}%"


class FileCoverage:
    def __init__(self) -> None:
        self.lines: Counter[int] = Counter()
        self.ways: Counter[tuple[int, int, int]] = Counter()  # by line, by branch in that line, and by way

    @property
    def totals(self) -> Totals:
        lines, ways = self.lines.values(), self.ways.values()
        return Totals(sum(map(bool, lines)), len(lines), sum(map(bool, ways)), len(ways))

    def lcov_records(self) -> Iterator[str]:
        totals = self.totals
        for (line, branch), group in groupby(sorted(self.ways.items()), lambda item: item[0][:2]):
            counts = [count for _, count in group]
            for way, count in enumerate(counts):
                yield f"BRDA:{line},{branch},{way},{count if any(counts) else '-'}"
        if self.ways:
            yield from (f"BRF:{totals.ways}", f"BRH:{totals.ways_taken}")
        yield from (f"DA:{line},{hits}" for line, hits in sorted(self.lines.items()))
        yield from (f"LF:{totals.lines}", f"LH:{totals.lines_reached}")

    @property
    def missing(self) -> str:
        """The lines that were not reached, as ranges, and with a ? those where a branch has not gone every way."""
        partly = {line for (line, _, _), count in self.ways.items() if not count}
        found = []
        for is_reached, group in groupby(sorted(self.lines), lambda line: bool(self.lines[line])):
            numbers = list(group)
            if is_reached:
                found += [f"{line}?" for line in numbers if line in partly]
            else:
                found.append(f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else str(numbers[0]))
        return ", ".join(found)


class Coverage:
    """Counts for any number of runs and programs. A file that several include is counted once, for them all."""

    def __init__(self) -> None:
        self.files: dict[str, FileCoverage] = defaultdict(FileCoverage)

    def add(self, file: str, line: int, hits: int, branches: Iterable[Iterable[int]]) -> None:
        counted = self.files[file]
        counted.lines[line] += hits
        for branch, counts in enumerate(branches):
            for way, count in enumerate(counts):
                counted.ways[line, branch, way] += count

    @property
    def totals(self) -> Totals:
        each = (counted.totals for counted in self.files.values())
        return Totals(*map(sum, zip(Totals(0, 0, 0, 0), *each, strict=True)))

    def lcov(self) -> str:
        """An LCOV tracefile."""
        files = (("TN:", f"SF:{file}", *its.lcov_records(), "end_of_record") for file, its in self.files.items())
        return "".join(f"{record}\n" for records in files for record in records)

    def table(self) -> str:
        """A row for each file, and the total."""
        width = max(map(len, ["Total", *self.files]))
        rows = [f"{'File':{width}} {'Lines':>11} {'Branches':>11} {'Cover':>6}  Missing"]
        files = [(file, self.files[file].totals, self.files[file].missing) for file in sorted(self.files)]
        for name, (reached, lines, taken, ways), missing in (*files, ("Total", self.totals, "")):
            counts = f"{f'{reached}/{lines}':>11} {f'{taken}/{ways}':>11} {share(reached + taken, lines + ways):>6}"
            rows.append(f"{name:{width}} {counts}  {missing}".rstrip())
        return "\n".join(rows)
