"""Screens, and the differences between them, laid out for a person to read."""

from itertools import zip_longest

WIDTH, HEIGHT = 40, 25  # as in machine/screen.py, which the pytest plugin must not load


def framed(text: str) -> str:
    """In a frame, with the rows numbered from 0. Empty rows at the end are left out."""
    rows = [f"{number:2} |{row:{WIDTH}}|" for number, row in enumerate(text.rstrip().split("\n"))]
    edge = f"   +{'-' * WIDTH}+"
    return "\n".join([edge, *rows, edge])


def difference(expected: str, actual: str) -> str:
    """The lines that differ, with a ^ under each wrong character, or as a plain diff if lines have come or gone."""
    import difflib

    wanted, found = expected.split("\n"), actual.split("\n")
    report = ["(- expected, + found)"]
    for kind, start, end, found_start, found_end in difflib.SequenceMatcher(None, wanted, found, False).get_opcodes():
        old, new = wanted[start:end], found[found_start:found_end]
        if kind == "replace" and len(old) == len(new):
            for row, (one, other) in enumerate(zip(old, new, strict=True), found_start):
                marks = "".join(" " if a == b else "^" for a, b in zip_longest(one, other, fillvalue=" "))
                report += [f"{row:2} - {one}", f"{row:2} + {other}", f"     {marks}".rstrip()]
        elif kind != "equal":
            report += [f"{row:2} - {line}" for row, line in enumerate(old, start)]
            report += [f"{row:2} + {line}" for row, line in enumerate(new, found_start)]
    return "\n".join(report)
