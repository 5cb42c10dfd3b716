"""Records the picture as an animated GIF. Each frame holds only the rectangle that has changed."""

import warnings
from pathlib import Path

from PIL import GifImagePlugin, Image, ImageChops

from c64emu.errors import C64Warning
from c64emu.facade import C64
from c64emu.machine.picture import PALETTE
from c64emu.storage import write_atomically

FRAME_MILLISECONDS = 40
LONGEST_STILL = 5000  # milliseconds; a picture that stays for longer is cut to this
LAST_STILL = 2000  # the least that the last picture is shown for, before the animation starts again
MOST_FRAMES = 15_000  # ten minutes of constant motion
TRAILER = b";"


class Recorder:
    """Follows the machine whatever runs it, and writes the file at `close`. It plays `speed` times as fast."""

    def __init__(self, c64: C64, path: Path, speed: float = 1) -> None:
        self.c64 = c64
        self.path = path
        self.size = c64.screen.size
        self.pixels = c64.screen.pixel_bytes()  # the picture that is showing, and not yet written
        self.milliseconds = 0
        self.written: Image.Image | None = None
        self.frames: list[bytes] = []
        self.task = c64.screen.film(FRAME_MILLISECONDS / 1000 * speed, self.tick)

    def tick(self, pixels: bytes) -> None:
        if len(self.frames) < MOST_FRAMES:
            self.show(pixels)
            if len(self.frames) == MOST_FRAMES:
                message = f"{self.path} is full at {MOST_FRAMES:,} frames, and will skip from here to the last picture"
                warnings.warn(message, C64Warning, stacklevel=1)

    def show(self, pixels: bytes) -> None:
        """One frame's time has passed. If the picture has changed, the one before it is written."""
        self.milliseconds += FRAME_MILLISECONDS
        if self.c64.screen.size == self.size and pixels != self.pixels:
            self.add_frame()
            self.pixels, self.milliseconds = pixels, 0

    def add_frame(self) -> None:
        picture = Image.frombytes("L", self.size, self.pixels)  # the grey levels stand for the colours' numbers
        box = (self.written and ImageChops.difference(picture, self.written).getbbox()) or (0, 0, *self.size)
        duration = min(self.milliseconds, LONGEST_STILL)
        self.frames.append(b"".join(GifImagePlugin.getdata(picture.crop(box), box[:2], duration=duration, disposal=1)))
        self.written = picture

    def close(self) -> None:
        self.task.cancel()
        self.show(self.c64.screen.pixel_bytes())
        self.milliseconds = max(self.milliseconds, LAST_STILL)
        self.add_frame()
        canvas = Image.new("P", self.size)
        canvas.putpalette([level for color in PALETTE for level in color])
        header, _ = GifImagePlugin.getheader(canvas, info={"loop": 0, "optimize": False})
        write_atomically(self.path, b"".join([*header, *self.frames, TRAILER]))
