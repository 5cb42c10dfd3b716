"""The table of entry points in the docs is the ROM map."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def rows_of_map():
    lines = (line for path in ROOT.glob("roms/map/*.txt") for line in path.read_text("utf-8").splitlines())
    entries = (line.split(None, 2) for line in lines if line.startswith("$"))
    rows = ((address, words.replace("$", r"\$")) for address, _, words in entries)  # or Markdown sees formulas
    return [f"| `{address}` | {int(address[1:], 16)} | {words} |" for address, words in rows]


def test_every_entry_point_is_documented_in_the_maps_words():
    page = (ROOT / "docs" / "compatibility.md").read_text("utf-8")
    assert sorted(re.findall(r"^\| `\$[0-9A-F]{4}` \|.*", page, re.MULTILINE)) == sorted(rows_of_map())
