"""Measures the window, with a program that scrolls the screen and plays a note."""

import math
import tempfile
import time
from collections.abc import Iterator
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


def window_figures(seconds: float) -> Iterator[str]:
    """At normal speed for so long, and then in warp beside the same run with no window."""
    pygame.display.init()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "busy.bas").write_text(LISTING)
        with Session(path, Options(scratch=True)) as session:
            took, frames = in_window(session, seconds)
        drift = took.emulated / took.wall - 1
        rate, load = frames / took.wall, took.cpu / took.wall
        yield f"window: {rate:.1f} frames a second, {load:.1%} of a core, drift {drift:+.3%}"
        with Session(path, Options(scratch=True, speed=math.inf)) as session:
            warp, _ = in_window(session, WARP_SECONDS)
            before = read(session)
            session.c64.run(seconds=warp.emulated)
            headless = between(before, read(session))
        yield f"window in warp: {headless.cpu / warp.cpu:.0%} of headless speed"
