"""The ten digits of a font, as the pictures that vision.bas reads."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from c64emu import InputError

SIZE = 12
PIXELS = SIZE * SIZE
DIGITS = 10
BAND = 5  # digits side by side in a font's file
DRAWN = Path(__file__).resolve().parents[1] / "vision"

DIGIT_HEIGHT = 10  # in pixels, of a TrueType font that is not scaled to fill the frame
DETAIL = 20  # outlines are drawn this many times finer than the pixels
INK = 0.35  # a pixel is on if it has this much of the darkest one's ink, so that hairlines survive

Pictures = NDArray[np.bool_]  # digit, row, column
Pixel = TypeVar("Pixel", bound=np.generic)


@dataclass(frozen=True)
class Font:
    name: str
    glyphs: tuple[Image.Image, ...]  # square frames with white ink, at any resolution

    def filled(self) -> Self:
        """Each digit stretched until it touches all four sides of the frame."""
        return replace(self, glyphs=tuple(glyph.crop(glyph.getbbox()) for glyph in self.glyphs))

    def pictures(self) -> Pictures:
        ink = np.array([glyph.resize((SIZE, SIZE), Image.Resampling.BOX) for glyph in self.glyphs])
        return np.asarray(ink > INK * ink.max(axis=(1, 2), keepdims=True))


def read_font(name: str) -> Font:
    """One of the drawn fonts, a text file like theirs, or a TrueType or OpenType font by its path or file name."""
    drawn = DRAWN / f"{name.lower()}.txt"
    path = drawn if name.isalpha() and drawn.exists() else Path(name)
    label = re.sub(r"^-|[^\w .-]", "_", path.stem)  # no formula to a spreadsheet, or to matplotlib
    font = Font(label, _read_drawn(path) if path.suffix.lower() == ".txt" else _read_outlines(name))
    pictures = font.pictures()
    if not pictures.any(axis=(1, 2)).all() or len(np.unique(pictures, axis=0)) < DIGITS:
        raise InputError(f"{name} does not have ten different digits at {SIZE} by {SIZE} pixels; choose another font")
    return font


def _read_drawn(path: Path) -> tuple[Image.Image, ...]:
    rows = [row for row in path.read_bytes().splitlines() if re.fullmatch(rb"[.#\s]+", row)]
    dots = np.frombuffer(re.sub(rb"\s", b"", b"".join(rows)), np.uint8) == ord("#")
    if len(dots) != DIGITS * PIXELS:
        raise InputError(f"{path} has {len(dots)} pixels, not {DIGITS * PIXELS}; lay it out like {DRAWN / 'serif.txt'}")
    pictures = dots.reshape(-1, SIZE, BAND, SIZE).swapaxes(1, 2).reshape(DIGITS, SIZE, SIZE)
    return tuple(Image.fromarray(picture.repeat(DETAIL, 0).repeat(DETAIL, 1)).convert("L") for picture in pictures)


def _read_outlines(name: str) -> tuple[Image.Image, ...]:
    """The digits at one scale and on one baseline, each centred in its frame."""
    frame = SIZE * DETAIL
    try:
        face = ImageFont.truetype(name, frame)
    except OSError:
        raise InputError(
            f"cannot read the font {name}; give the path of a TrueType file, or a name such as serif or DejaVuSans"
        ) from None
    _, top, _, bottom = face.getbbox("0123456789")
    widest = max(face.getlength(str(digit)) for digit in range(DIGITS))
    scale = min(DIGIT_HEIGHT * DETAIL / max(bottom - top, 1), frame / max(widest, 1))
    face = face.font_variant(size=frame * scale)
    glyphs = tuple(Image.new("L", (frame, frame)) for _ in range(DIGITS))
    for digit, glyph in enumerate(glyphs):
        place = (frame - face.getlength(str(digit))) / 2, (frame - (top + bottom) * scale) / 2
        ImageDraw.Draw(glyph).text(place, str(digit), fill=255, font=face)
    return glyphs


def scramble(pictures: NDArray[Pixel]) -> NDArray[Pixel]:
    """Move the pixels about at random, in the same way in every picture."""
    order = np.random.default_rng(0).permutation(PIXELS)
    return pictures.reshape(-1, PIXELS)[:, order].reshape(pictures.shape)


def font_file(pictures: Pictures) -> bytes:
    """The sequential file that vision.bas reads: a title, then two bands of five digits."""
    bands = np.where(pictures, "#", ".").reshape(-1, BAND, SIZE, SIZE).swapaxes(1, 2)
    lines = ["FONT", *(" ".join(map("".join, row)) for band in bands for row in band)]
    return "".join(f"{line}\r" for line in lines).encode()
