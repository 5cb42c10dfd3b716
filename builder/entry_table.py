"""Rewrite the table of entry points in docs/compatibility.md from the ROM map: `python -m builder.entry_table`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "compatibility.md"
MAPS = {"kernal": "KERNAL", "basic": "BASIC", "arithmetic": "BASIC"}


def tables_of(name: str, rom: str) -> str:
    """A table for each run of rows in one map, headed by the comment above it."""
    text, heading = "", ""
    for line in (ROOT / "roms" / "map" / f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("# "):
            heading = f"\n### {rom}: {line[2].lower()}{line[3:]}\n\n| Address | SYS | What it does |\n|---|---|---|\n"
        elif line.startswith("$"):
            address, _, words = line.split(None, 2)
            words = words.replace("$", r"\$")  # or Markdown sees formulas
            text += f"{heading}| `{address}` | {int(address[1:], 16)} | {words} |\n"
            heading = ""
    return text


def updated_page() -> str:
    """The page as it should be. The tables are its last part."""
    prose = PAGE.read_text("utf-8").partition("\n### KERNAL: ")[0]
    return prose + "".join(tables_of(name, rom) for name, rom in MAPS.items())


if __name__ == "__main__":
    PAGE.write_text(updated_page(), "utf-8")
