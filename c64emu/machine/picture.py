"""The picture on the television: its colours, its size, and the forms that it is handed out in."""

import io
import os
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from c64emu.core.vic.frame import FRAME_SIZE, NTSC_ROWS, NTSC_TOP, PAL_ROWS, PAL_TOP, PICTURE_LEFT, PICTURE_WIDTH
from c64emu.drive.peripherals import Peripherals
from c64emu.errors import InputError, StorageError
from c64emu.machine.controls import operate, pair
from c64emu.machine.engine import Engine, Steps, Task, Wait
from c64emu.machine.state import State, put_state, take_state
from c64emu.storage import write_atomically

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# Philip Timmermann's "Colodore" measurements of the VIC-II
PALETTE = (
    (0x00, 0x00, 0x00),  # black
    (0xFF, 0xFF, 0xFF),  # white
    (0x81, 0x33, 0x38),  # red
    (0x75, 0xCE, 0xC8),  # cyan
    (0x8E, 0x3C, 0x97),  # purple
    (0x56, 0xAC, 0x4D),  # green
    (0x2E, 0x2C, 0x9B),  # blue
    (0xED, 0xF1, 0x71),  # yellow
    (0x8E, 0x50, 0x29),  # orange
    (0x55, 0x38, 0x00),  # brown
    (0xC4, 0x6C, 0x71),  # light red
    (0x4A, 0x4A, 0x4A),  # dark grey
    (0x7B, 0x7B, 0x7B),  # grey
    (0xA9, 0xFF, 0x9F),  # light green
    (0x70, 0x6D, 0xEB),  # light blue
    (0xB2, 0xB2, 0xB2),  # light grey
)
VISIBLE_LINES = {"pal": range(PAL_TOP, PAL_TOP + PAL_ROWS), "ntsc": range(NTSC_TOP, NTSC_TOP + NTSC_ROWS)}


def next_frame_end(engine: Engine) -> int:
    """By when the beam has drawn the first frame whose top row has yet to begin."""
    model, lines = engine.model, VISIBLE_LINES[engine.model.name]
    top = engine.now + 1 + (lines.start * model.line_cycles - engine.now - 1) % model.frame_cycles
    return top + len(lines) * model.line_cycles


def last_frame(engine: Engine) -> bytes:
    """The last that the beam has drawn whole."""
    drawn = engine.bus.vic.beam.canvas
    start = (drawn.frames - 1) % 2 * FRAME_SIZE
    return bytes(drawn.frame_pixels[start : start + PICTURE_WIDTH * len(VISIBLE_LINES[engine.model.name])])


class Picture:
    """The screen as pixels, with its border. Taking a picture needs no preparation and does not run the machine.

    It is the next frame, as a spare machine in the same state draws it. If the program races the beam, the spare's CPU
    runs, so that raster effects show. Otherwise it is held, and the frame shows memory and registers just as they are.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._viewers = 0

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return PICTURE_WIDTH, len(VISIBLE_LINES[self._engine.model.name])

    def pixel_bytes(self) -> bytes:
        """Colours from 0 to 15, row by row."""
        state, spare = take_state(self._engine, as_views=True, output_kept=0), self._spare
        vic, frame = spare.bus.vic, self._engine.model.frame_cycles
        self._ready_spare(state)
        spare.core.run(spare.bus, spare.now + 2 * frame, 0)
        raced = vic.beam.canvas.raced
        self._ready_spare(state)
        end = next_frame_end(spare)
        if raced:
            spare.core.set_drawing(spare.bus, True, spare.now)
            spare.core.run(spare.bus, end, 0)  # if it stops early, for the drive or a jam, it is held from there
        else:
            # A frame later, nothing is left of what the registers were. Its first dots have the last cell's colours.
            spare.core.set_drawing(spare.bus, True, end - frame // 4)
            end += frame
        spare.core.run_vic(spare.bus, max(end, spare.now))
        return last_frame(spare)

    def watch(self) -> ExitStack:
        """Have the machine's own beam draw, until the result is closed. That is for `beam_bytes`, and slows it."""
        engine = self._engine

        def count(change: int) -> None:
            self._viewers += change
            engine.core.set_drawing(engine.bus, self._viewers > 0, engine.now)

        count(1)
        watching = ExitStack()
        watching.callback(count, -1)
        return watching

    def beam_bytes(self) -> bytes:
        """As `pixel_bytes`, but the last frame that the beam has finished, if that was watched from its top."""
        engine = self._engine
        engine.core.run_vic(engine.bus, engine.now)
        canvas = engine.bus.vic.beam.canvas
        is_last = canvas.frames and 0 <= engine.now - canvas.finished_at < engine.model.frame_cycles
        return last_frame(engine) if is_last else self.pixel_bytes()

    def film(self, seconds: float, action: Callable[[bytes], object]) -> Task:
        """Give `action` the beam's last frame at this interval, until `.cancel()`. No other frames are drawn."""
        engine = self._engine
        if not seconds > 0:
            raise InputError("film() needs an interval above zero")

        def steps() -> Steps:
            lead = 2 * engine.model.frame_cycles  # the last whole frame lies within two
            has_gaps = seconds * engine.model.hz > lead
            with ExitStack() if has_gaps else self.watch():
                for due in engine.due_times(seconds):
                    if has_gaps:
                        yield Wait(due - lead)
                    with self.watch():
                        yield Wait(engine.now + lead if has_gaps else due)
                        action(self.beam_bytes())

        return engine.start(steps())

    @property
    def light_pen(self) -> tuple[int, int] | None:
        """The column and row of the picture at which a light pen is held, or None. It can be set."""
        pen, model = self._engine.bus.vic.pen, self._engine.model
        if pen.aim_position < 0:
            return None
        return pen.aim_position - PICTURE_LEFT, (pen.aim_line - VISIBLE_LINES[model.name].start) % model.lines

    @light_pen.setter
    def light_pen(self, place: tuple[int, int] | None) -> None:
        engine, (width, height) = self._engine, self.size
        position, line = -1, 0
        if place is not None:
            x, y = place
            if x not in range(width) or y not in range(height):
                raise InputError(f"the light pen cannot be at {place}: the picture is {width} by {height} pixels")
            position, line = PICTURE_LEFT + int(x), VISIBLE_LINES[engine.model.name][int(y)] % engine.model.lines
        operate(engine, "light_pen", pair(position, line))

    @cached_property
    def _spare(self) -> Engine:
        return Engine(self._engine.roms, self._engine.model, Peripherals(), self._engine.core_name)

    def _ready_spare(self, state: State) -> None:
        spare, engine = self._spare, self._engine
        if (spare.roms, spare.model) != (engine.roms, engine.model):
            spare.install(engine.roms, engine.model)
        spare.bus.vic.beam.canvas.drawing = spare.bus.vic.beam.canvas.raced = False
        spare.bus.vic.beam.sequencer.colors = 0
        put_state(spare, state)
        if computer := engine.peripherals.computer:
            computer.share_with(spare.bus)

    def pixels(self) -> "NDArray[np.uint8]":
        """Colours from 0 to 15, by row and column."""
        import numpy as np

        return np.frombuffer(self.pixel_bytes(), np.uint8).reshape(-1, PICTURE_WIDTH).copy()

    def image(self) -> "NDArray[np.uint8]":
        """Red, green and blue, by row and column."""
        import numpy as np

        return np.array(PALETTE, np.uint8).take(self.pixels(), axis=0)

    def png(self) -> bytes:
        from PIL import Image

        image = Image.frombytes("P", self.size, self.pixel_bytes())
        image.putpalette([level for color in PALETTE for level in color])
        file = io.BytesIO()
        image.convert("RGB").save(file, "PNG")
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture as a PNG file."""
        if Path(path).suffix.lower() not in (".png", ""):
            raise InputError(f"the picture is a PNG, so it cannot be called {Path(path).name}")
        try:
            write_atomically(Path(path), self.png())
        except StorageError as error:
            raise InputError(str(error)) from None
