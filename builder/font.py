"""Turn the character set's text files into the character ROM."""

import re
from pathlib import Path

HEIGHT = 8
CODES = 128  # the rest are these, reversed
DOTS = re.compile(r"[.#]{8}")
BITS = str.maketrans(".#", "01")


class FontError(Exception):
    """The character ROM cannot be built from these files."""


def rows_of(path: Path) -> list[list[str]]:
    """The words of each line that is neither blank nor a comment."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith(";")]


def read_glyphs(folder: Path) -> dict[str, bytes]:
    """Every picture by its name, a byte to a row."""
    glyphs: dict[str, bytes] = {}
    for path in sorted(folder.glob("*.txt")):
        rows = rows_of(path)
        for start in range(0, len(rows), HEIGHT + 1):
            names, *picture_rows = rows[start : start + HEIGHT + 1]
            for column, name in enumerate(names):
                picture = [row[column] for row in picture_rows if len(row) == len(names)]
                if len(picture) != HEIGHT or not all(map(DOTS.fullmatch, picture)):
                    raise FontError(f"{path}: the picture of {name} must be 8 rows of 8 dots, each . or #")
                if name in glyphs:
                    raise FontError(f"{path}: {name} is drawn twice")
                glyphs[name] = bytes(int(row.translate(BITS), 2) for row in picture)
    return glyphs


def draw_character_rom(folder: Path) -> bytes:
    """The upper-case set and its reverse, then the lower-case set and its reverse."""
    glyphs, path = read_glyphs(folder / "glyphs"), folder / "layout.txt"
    layout = rows_of(path)
    if [row[0] for row in layout] != [str(code) for code in range(CODES)]:
        raise FontError(f"{path}: there must be one line for each code from 0 to {CODES - 1}, in order")
    if missing := {name for row in layout for name in row[1:]} - glyphs.keys():
        raise FontError(f"{path}: there is no picture of {', '.join(sorted(missing))}")
    sets = (b"".join(glyphs[row[column]] for row in layout) for column in (1, -1))
    return b"".join(plain + bytes(byte ^ 0xFF for byte in plain) for plain in sets)
