"""The programs that are timed. Each says that it has finished in a way that VICE and c64emu both see."""

import json
import math
import random
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from builder.link import OPHIS
from c64emu.formats.listing import program_lines
from c64emu.formats.program import Program, parse_program, read_program

HERE = Path(__file__).resolve().parent
PACE_CASES = HERE.parent / "tests" / "conformance" / "cases" / "pace.json"
CYCLES = 300_000_000
PUBLISHED_CYCLES = 30_000_000
PAL_HZ = 985_248
TRAINING_SECONDS = 37.4
FINISH = "poke 55295,0:end"  # VICE's debug cartridge quits here; to anything else it is an unused SID register
CODE_START = 0x0810


class Job(NamedTuple):
    name: str
    program: Program
    cycles: int | None = None  # for one that never finishes
    files: dict[str, bytes] | None = None  # on the disk, for one that needs a drive


def basic(lines: dict[int, str]) -> Program:
    return parse_program("".join(f"{number} {text}\n" for number, text in sorted(lines.items())).encode())


def looped(name: str, lines: dict[int, str], at: int, seconds: float) -> Job:
    """At line `at`, the program starts again, until it has taken `CYCLES` on the original."""
    times = math.ceil(CYCLES / PAL_HZ / seconds)
    first = min(lines)
    ending = {at: f"poke 251,peek(251)+1:if peek(251)<{times} then run {first}", at + 1: FINISH}
    return Job(name, basic({0: "poke 251,0"} | lines | ending))


def pace_jobs() -> list[Job]:
    jobs = []
    for case in json.loads(PACE_CASES.read_text()):
        lines = program_lines(parse_program(case["program"].replace(":end", "").encode()).body)
        jobs.append(looped(case["name"], lines, 98, case["steps"][0]["seconds"]))
    return jobs


def program_jobs() -> list[Job]:
    """Whole programs, which neither the ROMs nor their translation were fitted to. Each runs once."""
    listings = {path.stem: program_lines(read_program(path).body) for path in sorted(HERE.glob("programs/*.bas"))}
    return [Job(name, basic(lines | {998: FINISH})) for name, lines in listings.items()]


def published_jobs(folder: Path) -> list[Job]:
    """The first half minute of each game or demo."""
    return [Job(path.stem, read_program(path), PUBLISHED_CYCLES) for path in sorted(folder.glob("*.prg"))]


def walker_training(listing: Path) -> Job:
    lines = program_lines(read_program(listing).body)
    del lines[50]  # opens the drive
    lines[81] = "for i=1 to 42:f1%(i)=1-2*(i and 1):next:gosub 1020"
    return looped("Walker's training", lines, 82, TRAINING_SECONDS)


def walker_state(listing: Path) -> Job:
    lines = program_lines(read_program(listing).body)
    lines[81] = f'a$="brain":gosub 1840:a$="brain":gosub 2030:{FINISH}'
    return Job("saving and loading Walker's state", basic(lines), files={})


def large_load() -> Job:
    program = basic({10: f"if a then {FINISH}", 20: 'a=1:load "large",8,1'})
    return Job("loading 200 blocks", program, files={"large": b"\x00\x09" + (bytes(range(253)) * 201)[: 200 * 254 - 2]})


def assembled(name: str, source: str) -> Job:
    with tempfile.TemporaryDirectory() as folder:
        origin, code = Path(folder, "origin.s"), Path(folder, "code")
        origin.write_text(f".org {CODE_START}\n")
        subprocess.run([*OPHIS, "-q", "-o", code, origin, HERE / source], check=True)
        stub = basic({1: f"sys{CODE_START}"})
        return Job(
            name, parse_program(stub.prg.ljust(CODE_START - stub.address + 2, b"\0") + code.read_bytes()), CYCLES
        )


def fast_load(blocks: int = 190) -> Job:
    data = random.Random(blocks).randbytes(blocks * 254)
    return assembled(f"a fast loader, {blocks} blocks", "fast_loader.s")._replace(cycles=None, files={"large": data})


HELLO = Job("a one-line program, as a whole process", basic({10: f'print "hello":{FINISH}'}))
NOTHING = Job("start-up", basic({10: FINISH}))
READY = Job("waiting at READY", basic({10: "end"}), CYCLES)
