"""What users wait for besides the emulation: the calls of the Python interface, and whole commands."""

import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.jobs import basic
from benchmarks.runners import call_seconds, process_seconds
from c64emu import C64, Disk, Snapshot, Timeout

WORK = {10: 'for i=1 to 9:a$=str$(sqr(i)):print "{home}";a$:next', 20: "goto 10"}
GAME = {10: "get a$:poke 1024,i:i=i+1 and 255:goto 10"}
MINUTES = 10


def running(lines: dict[int, str]) -> C64:
    c64 = C64()
    c64.load(basic(lines))
    c64.type("run\n")
    return c64


def in_vain(wait: Callable[[], object]) -> None:
    with suppress(Timeout):
        wait()


def profiled(c64: C64) -> None:
    with c64.basic.profile():
        c64.run(seconds=60 * MINUTES)


def calls(folder: Path) -> dict[str, Callable[[], object]]:
    ready, work, game = C64(), running(WORK), running(GAME)
    snapshot, file = work.snapshot(), folder / "state.snapshot"
    return {
        "C64()": C64,
        "snapshot()": work.snapshot,
        "restore()": lambda: work.restore(snapshot),
        "save and load a snapshot": lambda: (snapshot.save(file), Snapshot.load(file)),
        "screen.text": lambda: work.screen.text,
        "screen.image()": work.screen.image,
        "screen.png()": work.screen.png,
        "type() 1,000 keys": lambda: ready.type("rem 1234567890 abcd\n" * 50),
        f"run(), {MINUTES} minutes": lambda: work.run(seconds=60 * MINUTES),
        "  the same in wait_for()": lambda: in_vain(lambda: work.wait_for("never", 60 * MINUTES)),
        "  the same in wait_idle()": lambda: in_vain(lambda: work.wait_idle(60 * MINUTES)),
        "  the same, profiled": lambda: profiled(work),
        "  a game that polls, in wait_idle()": lambda: in_vain(lambda: game.wait_idle(60 * MINUTES)),
    }


def commands(folder: Path) -> dict[str, list[str | Path]]:
    hello, large, image = folder / "hello.bas", folder / "large.bas", folder / "full.d64"
    hello.write_text('10 print "hello"\n')
    large.write_text("".join(f'{number} print "line {number:04} of a long listing"\n' for number in range(1000)))
    disk = Disk.new(image)
    with disk.together():
        for number in range(144):
            disk.put(bytes(1000), f"file {number}", "seq")
    headless = ["--headless", "--scratch"]
    return {
        "run hello.bas --headless": ["run", hello, *headless],
        "  with --screenshot": ["run", hello, *headless, "--screenshot", folder / "hello.png"],
        "run, 1,000 lines of output": ["run", large, *headless],
        "  with --record (a minute)": ["run", large, *headless, "--record", folder / "large.gif"],
        "  with --wav": ["run", large, *headless, "--wav", folder / "large.wav"],
        "profile, the same": ["profile", large],
        "tokenize 38 KB": ["tokenize", large, "-o", folder / "large.prg"],
        "disk ls, 144 files": ["disk", "ls", image],
    }


def interface_times(repeats: int) -> Iterator[tuple[str, float]]:
    with tempfile.TemporaryDirectory() as folder:
        for name, call in calls(Path(folder)).items():
            call()
            yield name, statistics.median(call_seconds(call) for _ in range(repeats))
        for name, arguments in commands(Path(folder)).items():
            command = [sys.executable, "-m", "c64emu", *arguments]
            yield name, statistics.median(process_seconds(command) for _ in range(repeats))
