"""Build the ROM set: `python -m builder.roms [FOLDER] [EXTRA.s ...]`, by default into the package."""

import sys
from pathlib import Path

from builder.font import FontError, draw_character_rom
from builder.link import Linked, LinkError, link

ROOT = Path(__file__).resolve().parent.parent
BUILT = ROOT / "c64emu" / "built"


def build_roms(folder: Path, extra: list[Path] | None = None) -> Linked:
    """Write the three ROMs, their entry points and their labels."""
    linked = link(ROOT, extra)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "basic.bin").write_bytes(linked.basic)
    (folder / "kernal.bin").write_bytes(linked.kernal)
    (folder / "chargen.bin").write_bytes(draw_character_rom(ROOT / "roms" / "font"))
    (folder / "entries.txt").write_text("".join(f"{address:04X}\n" for address in sorted(linked.entries)))
    by_address = sorted((address, name) for name, address in linked.labels.items())
    (folder / "labels.txt").write_text("".join(f"{address:04X} {name}\n" for address, name in by_address))
    return linked


def main(folder: str | Path = BUILT, *extra: str) -> None:
    try:
        gaps = build_roms(Path(folder), [Path(name) for name in extra]).gaps
    except (LinkError, FontError) as error:
        sys.exit(str(error))
    print(f"{sum(map(len, gaps))} bytes are free; the largest gap is {max(map(len, gaps), default=0)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
