"""Turn the character set's text files into the character ROM."""

from pathlib import Path


def draw_character_rom(folder: Path) -> bytes:
    return bytes(4096)
