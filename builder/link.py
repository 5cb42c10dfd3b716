"""Assemble `roms/` and `basic/`, and fit their sections around the addresses that programs rely on.

The source is Ophis assembly with one more directive, which docs/roms.md describes:

    .section            a block that the linker may put anywhere
    .section at $EA31   a block that must start here

Sections from a folder called `annex` go into the annex (see `c64emu/core/guard.py`). Where an entry point's label
is not at its address, the linker puts a JMP to it there.
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

from builder.keywords import keyword_definitions
from builder.rom_map import read_map
from c64emu.core.signals import ANNEX_END, ANNEX_START, RAM_SIZE

OPHIS = [sys.executable, "-c", "import sys, Ophis.Main as m; sys.exit(m.run_ophis(sys.argv[1:]))"]
BASIC_ROM = range(0xA000, 0xC000)
KERNAL_ROM = range(0xE000, 0x10000)
ANNEX = range(ANNEX_START, ANNEX_END)
FILLER = 0x02  # jams the CPU, so that a stray jump into a gap is reported
JUMP_SIZE = 3
# Where sections are put to be measured: clear of the zero page and the ROMs, and too far apart for a branch.
TRIAL_ADDRESSES = range(0x1000, 0x9D00, 0x300)

SECTION = re.compile(r"\s*\.section(?:\s+at\s+\$(\w{4}))?\s*(?:;|$)")
LISTED = re.compile(r"\s*([0-9A-F]{4})  ((?:[0-9A-F]{2} ){1,3})\s*([A-Z]{3})\b")
MAPPED = re.compile(r"\$(\w{4}) \| (\w+) ")
RETURNED_TO = re.compile(r"(?:\.word|,)\s*([a-z]\w*)-1\b")  # in a table of addresses for RTS
ENDINGS = {"RTS", "RTI", "JMP", "BCC", "BCS", "BEQ", "BNE", "BMI", "BPL", "BVC", "BVS"}


class LinkError(Exception):
    """The ROMs cannot be built from this source."""


@dataclass
class Section:
    """A block of source that is placed as a whole."""

    origin: str
    lines: list[tuple[str, str]] = field(default_factory=list)  # where each is from, and its text
    address: int | None = None
    homes: tuple[range, ...] = (BASIC_ROM, KERNAL_ROM)
    size: int = 0


@dataclass(frozen=True)
class Linked:
    """The two ROMs, and what is known about their contents."""

    basic: bytes
    kernal: bytes
    annex: bytes
    entries: dict[int, str]  # address to label, of those that are in the two ROMs
    detours: dict[int, int]  # from an entry point to the routine that the guard sends programs on to
    tables: frozenset[int]  # the address of each byte that a program may change in a copy
    returns: frozenset[int]  # where our own code goes by RTS
    labels: dict[str, int]
    instructions: frozenset[int]  # the address of each
    gaps: list[range]


def homes_of(path: Path, root: Path) -> tuple[range, ...]:
    """BASIC may spill into the KERNAL's ROM, but the KERNAL must work with BASIC banked out."""
    if path.parent.name == "annex":
        return (ANNEX,)
    return (KERNAL_ROM,) if path.is_relative_to(root / "roms") else (BASIC_ROM, KERNAL_ROM)


def read_sections(root: Path, extra: list[Path]) -> tuple[Section, list[Section]]:
    """What stands before each file's first section (names and macros), and the sections."""
    definitions = Section("definitions", [("the keyword table", text) for text in keyword_definitions(root)])
    kernal = sorted(path for path in root.glob("roms/**/*.s") if path.parent.name != "drive")
    paths = [*kernal, *sorted(root.glob("basic/**/*.s")), *extra]
    return definitions, [each for path in paths for each in split_sections(path, definitions, homes_of(path, root))]


def split_sections(path: Path, definitions: Section, homes: tuple[range, ...]) -> list[Section]:
    """What stands before the first is added to `definitions`."""
    sections = [definitions]
    for number, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        origin = f"{path}:{number}"
        if found := SECTION.match(text):
            sections.append(Section(origin, [], int(found[1], 16) if found[1] else None, homes))
        else:
            sections[-1].lines.append((origin, text))
    return sections[1:]


def assemble(definitions: Section, placed: list[tuple[int, Section]]) -> tuple[bytes, dict[str, int], list[str]]:
    """The sections' bytes end to end, the global labels, and the listing."""
    lines = list(definitions.lines)
    for index, (address, section) in enumerate(placed):
        lines += [(section.origin, f".org ${address:04x}"), (section.origin, ".scope"), *section.lines]
        lines += [(section.origin, ".scend"), (section.origin, f".alias section_size_{index} ^-${address:04x}")]
    with tempfile.TemporaryDirectory() as folder:
        source, binary, labels, listing = (Path(folder, name) for name in ("all.s", "bin", "map", "list"))
        source.write_text("".join(text.encode("ascii", "replace").decode() + "\n" for _, text in lines))
        options = ["-q", "--no-branch-extend", "-o", binary.name, "-m", labels.name, "-l", listing.name, source.name]
        done = subprocess.run(OPHIS + options, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode or not binary.exists():
            raise LinkError(re.sub(r"all\.s:(\d+)", lambda at: lines[int(at[1]) - 1][0], done.stderr))
        names = {name: int(value, 16) for value, name in MAPPED.findall(labels.read_text()) if name[0] != "_"}
        return binary.read_bytes(), names, listing.read_text().splitlines()


def instructions_in(listing: list[str]) -> dict[int, tuple[int, str]]:
    """The size and mnemonic at each address that holds an instruction."""
    return {int(row[1], 16): (len(row[2]) // 3, row[3]) for row in map(LISTED.match, listing) if row}


def measure(definitions: Section, sections: list[Section]) -> dict[str, int]:
    """Set each section's size, and give the labels, which are final in pinned sections only."""
    # A branch from one section to another fails here, whatever the layout.
    trial = [(section.address or address, section) for section, address in zip(sections, cycle(TRIAL_ADDRESSES))]
    _, labels, _ = assemble(definitions, trial)
    for index, section in enumerate(sections):
        section.size = labels[f"section_size_{index}"]
    return labels


def jumps_to(entries: dict[int, str], labels: dict[str, int]) -> list[Section]:
    """A JMP at each entry point whose label is somewhere else."""
    jumps = []
    for address, label in entries.items():
        if labels.get(label) != address:
            origin = f"the entry ${address:04X} {label}"
            jumps.append(Section(origin, [(origin, f"jmp {label}")], address, size=JUMP_SIZE))
    return jumps


def lay_out(code: bytes, placed: list[tuple[int, Section]], instructions: dict[int, tuple[int, str]]) -> bytearray:
    """The whole address space, with each section's part of the code at its address."""
    memory = bytearray([FILLER]) * RAM_SIZE
    ending_at = {address + size: mnemonic for address, (size, mnemonic) in instructions.items()}
    for address, section in placed:
        if section.size and ending_at.get(address + section.size, "RTS") not in ENDINGS:
            raise LinkError(f"{section.origin}: the code runs off the end of its section")
        memory[address : address + section.size], code = code[: section.size], code[section.size :]
    return memory


def gaps_between(sections: list[Section]) -> list[range]:
    """What the sections that have an address leave free. They must not overlap."""
    gaps = []
    taken = sorted(((s.address, s) for s in sections if s.address is not None), key=lambda pair: pair[0])
    for rom in (BASIC_ROM, ANNEX, KERNAL_ROM):
        free_from, previous = rom.start, "the start of the ROM"
        for address, section in (pair for pair in taken if pair[0] in rom):
            if address < free_from:
                raise LinkError(f"{previous} runs to ${free_from - 1:04X}, over ${address:04X} ({section.origin})")
            gaps.append(range(free_from, address))
            free_from, previous = address + section.size, section.origin
        if free_from > rom.stop:
            raise LinkError(f"{previous} runs past the end of its ROM")
        gaps.append(range(free_from, rom.stop))
    return [gap for gap in gaps if gap]


def best_fill(sections: list[Section], room: int) -> list[Section]:
    """The sections that fill the room most nearly. Among equal fills, those early in the list are preferred."""
    totals = [1]  # bit n of totals[i] is set if some of the sections from i on add up to n bytes
    for section in reversed(sections):
        totals.insert(0, (totals[0] | totals[0] << section.size) & (2 << room) - 1)
    wanted = totals[0].bit_length() - 1
    chosen = []
    for section, later in zip(sections, totals[1:], strict=True):
        if section.size <= wanted and later >> wanted - section.size & 1:
            chosen.append(section)
            wanted -= section.size
    return chosen


def place(sections: list[Section]) -> None:
    """Give every section an address, filling small gaps before large ones."""
    floating = sorted((s for s in sections if s.address is None), key=lambda s: (len(s.homes), -s.size))
    for gap in sorted(gaps_between(sections), key=len):
        allowed = [s for s in floating if s.address is None and any(gap.start in home for home in s.homes)]
        address = gap.start
        for section in best_fill(allowed, len(gap)):
            section.address = address
            address += section.size
    if left := [section for section in floating if section.address is None]:
        wanted = sum(section.size for section in left)
        free = sum(len(gap) for gap in gaps_between(sections) if any(gap.start in home for home in left[0].homes))
        raise LinkError(
            f"{left[0].origin}: no gap holds these {left[0].size} bytes; split the section or save space. "
            f"{wanted} bytes are still to be placed and {free} are free."
        )


def link(root: Path, extra: list[Path] | None = None) -> Linked:
    """Build both ROMs from the source under `root`, and from any `extra` files."""
    definitions, sections = read_sections(root, extra or [])
    rows = read_map(root)
    entries = {row.address: row.label for row in rows if row.label}
    sections += jumps_to(entries, measure(definitions, sections))
    place(sections)
    placed = [(section.address or 0, section) for section in sections]
    code, labels, listing = assemble(definitions, placed)
    instructions = instructions_in(listing)
    memory = lay_out(code, placed, instructions)
    for address, (_, mnemonic) in instructions.items():
        target = int.from_bytes(memory[address + 1 : address + 3], "little")
        if mnemonic in ("JMP", "JSR") and target in ANNEX and address not in ANNEX:
            raise LinkError(f"${address:04X} jumps into the annex, which exported ROMs do not have")
    if missing := [row.detour for row in rows if row.detour and row.detour not in labels]:
        raise LinkError(f"the map names labels that do not exist: {', '.join(missing)}")
    listed = (text for section in sections for _, text in section.lines if ".word" in text)
    returns = {labels[name] for text in listed for name in RETURNED_TO.findall(text)}
    returns |= {address + size for address, (size, mnemonic) in instructions.items() if mnemonic == "JSR"}
    return Linked(
        basic=bytes(memory[BASIC_ROM.start : BASIC_ROM.stop]),
        kernal=bytes(memory[KERNAL_ROM.start :]),
        annex=bytes(memory[ANNEX.start : ANNEX.stop]),
        entries=entries,
        detours={row.address: labels[row.detour] for row in rows if row.detour},
        tables=frozenset(address for row in rows for address in range(row.address, row.address + row.size)),
        returns=frozenset(returns),
        labels={name: value for name, value in labels.items() if not name.startswith("section_size_")},
        instructions=frozenset(instructions),
        gaps=gaps_between(sections),
    )
