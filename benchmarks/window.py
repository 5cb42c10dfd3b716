"""Measures the window: `python benchmarks/window.py [SECONDS]`, on a display or under `xvfb-run`.

At normal speed it gives frames a second, the share of one core and the drift from the wall clock, for a program that
scrolls the screen and plays a note. In warp it compares emulated seconds per second of CPU with a headless run.
"""

import math
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pygame

from c64emu.frontends.session import Options, Session
from c64emu.frontends.window.app import App

LISTING = """\
10 s=54272:poke s+24,15:poke s+6,240:poke s+4,33
20 print chr$(205.5+rnd(1));:poke s+1,10+rnd(1)*30:poke 53280,rnd(1)*16:goto 20
"""
WARM_UP_SECONDS, WARP_SECONDS = 2, 5


class Reading(NamedTuple):
    wall: float
    cpu: float
    emulated: float


def read(session: Session) -> Reading:
    return Reading(time.perf_counter(), time.process_time(), session.c64.seconds)


def between(first: Reading, last: Reading) -> Reading:
    return Reading(*(end - start for start, end in zip(first, last, strict=True)))


def in_window(session: Session, seconds: float) -> tuple[Reading, int]:
    """The times that passed, and the frames that were shown."""
    app, readings = App(session, watch=False), list[Reading]()
    start = time.perf_counter() + WARM_UP_SECONDS

    def show() -> None:
        app.show()
        now = read(session)
        if now.wall > start and (not readings or now.emulated != readings[-1].emulated):
            readings.append(now)
        if now.wall > start + seconds:
            app.player.quit()

    app.player.play(app.take_input, show)
    app.speaker.close()
    app.view.window.destroy()
    return between(readings[0], readings[-1]), len(readings) - 1


def main() -> None:
    pygame.display.init()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "busy.bas").write_text(LISTING)
        with Session(path, Options(scratch=True)) as session:
            took, frames = in_window(session, float(sys.argv[1]) if sys.argv[1:] else 60)
        drift = took.emulated / took.wall - 1
        print(f"normal: {frames / took.wall:.1f} frames/s, {took.cpu / took.wall:.1%} of a core, drift {drift:+.3%}")
        with Session(path, Options(scratch=True, speed=math.inf)) as session:
            warp, _ = in_window(session, WARP_SECONDS)
            before = read(session)
            session.c64.run(seconds=warp.emulated)
            headless = between(before, read(session))
        print(
            f"warp: {warp.emulated / warp.cpu:.0f} times the original, {headless.cpu / warp.cpu:.0%} of headless speed"
        )


if __name__ == "__main__":
    main()
