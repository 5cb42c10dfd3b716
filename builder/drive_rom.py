"""Assemble `roms/drive/` into the 32 KiB that a drive's CPU sees from $8000.

A 1541's ROM is at $C000, and appears again at $8000, where no program looks for it. Ours has its code there. From $C000
it has only tables, a JMP at each entry point, and an opcode that jams, so that a jump to anywhere else is noticed.
"""

from pathlib import Path

from builder.link import LinkError, Section, assemble, instructions_in, jumps_to, lay_out, measure, split_sections

START = 0x8000
CODE = range(START + 2, 0xC000)


def read_entries(root: Path) -> dict[int, str]:
    rows = (line.split() for line in (root / "roms" / "drive" / "entries.txt").read_text(encoding="utf-8").splitlines())
    return {int(row[0], 16): row[1] for row in rows if row and row[0] != "#"}


def link_drive_rom(root: Path) -> bytes:
    definitions = Section("definitions")
    paths = sorted(root.glob("roms/drive/*.s"))
    sections = [section for path in paths for section in split_sections(path, definitions, (CODE,))]
    sections += jumps_to(read_entries(root), measure(definitions, sections))
    placed, free = [], CODE.start
    for section in sections:
        placed.append((section.address or free, section))
        free += 0 if section.address else section.size
    taken: set[int] = set()
    for address, section in placed:
        if taken & (span := set(range(address, address + section.size))):
            raise LinkError(f"{section.origin}: this overlaps another section")
        taken |= span
    code, _, listing = assemble(definitions, placed)
    return bytes(lay_out(code, placed, instructions_in(listing))[START:])
