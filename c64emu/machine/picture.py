"""The picture on the television: its colours, its size, and the forms that it is handed out in."""

import io
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from c64emu.core.video import INTERRUPT_ENABLE, PICTURE_WIDTH, RASTER_REACHED
from c64emu.errors import InputError, StorageError
from c64emu.machine import cells
from c64emu.machine.engine import Engine
from c64emu.storage import write_atomically

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from c64emu.core.picture import Picture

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
VISIBLE_LINES = {"pal": range(16, 288), "ntsc": range(28, 275)}
KERNAL_START = 0xE000


class Camera:
    """The screen as pixels, with its border. Taking a picture needs no preparation and does not run the machine."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @cached_property
    def _picture(self) -> "Picture":
        picture: Picture = self._engine.core.Picture()
        return picture

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return PICTURE_WIDTH, len(VISIBLE_LINES[self._engine.model.name])

    def pixel_bytes(self) -> bytes:
        """Colours from 0 to 15, row by row."""
        lines = VISIBLE_LINES[self._engine.model.name]
        self._picture.draw(self._engine.bus, lines.start, len(lines), not self._program_is_over())
        return bytes(self._picture.painter.pixels[: PICTURE_WIDTH * len(lines)])

    def _steady_registers(self) -> bytearray:
        """The VIC's registers, with those of a raster split as each frame finds them."""
        splits = self._picture.splits
        splits.find(self._engine.bus.vic, self._engine.now, 0, True)
        return bytearray(splits.registers)

    def _program_is_over(self) -> bool:
        """With the cursor on and no raster interrupt, quick changes of a register are a finished program's last."""
        bus = self._engine.bus
        in_editor = bus.pc >= KERNAL_START and not bus.i and not self._engine.memory[cells.CURSOR_HIDDEN]
        return in_editor and not bus.vic.registers[INTERRUPT_ENABLE] & RASTER_REACHED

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
