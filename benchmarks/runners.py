"""Runs a job on one emulator, and gives the CPU time that the job took, without the emulator's start-up."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.jobs import CYCLES, NOTHING, Job
from c64emu import C64, Disk
from c64emu.formats.listing import list_program

VICE_OPTIONS = "-default -silent +logcolorize -warp +sound -VICIIfilter 0 -debugcart -autostartprgmode 1"
VICE_BOOT_CYCLES = 3_000_000


def process_seconds(command: Sequence[str | Path], statuses: tuple[int, ...] = (0,)) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, timeout=600, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in statuses:
        raise RuntimeError(f"{command[0]} exited with {done.returncode}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def call_seconds(call: Callable[[], object]) -> float:
    began = time.process_time()
    call()
    return time.process_time() - began


def make_disk(job: Job, folder: str) -> Path:
    disk = Disk.new(Path(folder, "job.d64"))
    for name, contents in (job.files or {}).items():
        disk.put(contents, name, "prg")
    return Path(folder, "job.d64")


def write_program(job: Job, folder: str) -> Path:
    Path(folder, "job.prg").write_bytes(job.program.prg)
    return Path(folder, "job.prg")


@dataclass(frozen=True)
class Ours:
    roms: Path | None = None

    def whole_seconds(self, job: Job) -> float:
        with tempfile.TemporaryDirectory() as folder:
            command = Path(sys.executable).with_name("c64emu")
            return process_seconds([command, "run", write_program(job, folder), "--headless", "--scratch"])

    def seconds(self, job: Job) -> float:
        with tempfile.TemporaryDirectory() as folder, C64(make_disk(job, folder), roms=self.roms) as c64:
            c64.start(job.program)
            took = call_seconds(lambda: c64.run(cycles=job.cycles) if job.cycles else c64.wait_idle(timeout=3600))
            if not job.cycles and ("error" in c64.screen or "break" in c64.screen):
                raise RuntimeError(f"{job.name} failed:\n{c64.screen.text}")
            return took


@dataclass(frozen=True)
class Vice:
    """x64 or x64sc in warp with no sound, and with its true drive only where the job needs a drive.

    The drive's idle trap is left off, because Walker's file does not read back with it.
    """

    program: Path

    def whole_seconds(self, job: Job) -> float:
        with tempfile.TemporaryDirectory() as folder:
            command: list[str | Path] = [self.program, *VICE_OPTIONS.split(), "+autostart-delay-random"]
            if job.files is None:
                command += ["-drive8type", "0", "+drive8truedrive"]
            else:
                command += ["-drive8type", "1541", "-drive8truedrive", "-8", make_disk(job, folder)]
            command += ["-limitcycles", str((job.cycles or 3 * CYCLES) + VICE_BOOT_CYCLES)]
            return process_seconds([*command, write_program(job, folder)], (1, 255) if job.cycles else (0,))

    def seconds(self, job: Job) -> float:
        return self.whole_seconds(job) - self.whole_seconds(job._replace(program=NOTHING.program, cycles=None))


@dataclass(frozen=True)
class CbmBasic:
    program: Path

    def whole_seconds(self, job: Job) -> float:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "job.bas").write_text(list_program(job.program).upper())
            return process_seconds([self.program, Path(folder, "job.bas")])

    def seconds(self, job: Job) -> float:
        return self.whole_seconds(job) - self.whole_seconds(NOTHING)
