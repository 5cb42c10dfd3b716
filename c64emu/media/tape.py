"""A .tap file for the Datasette."""

import os
from typing import NamedTuple, Self

from c64emu.errors import InputError
from c64emu.formats.tap import read_pulses, standard_files
from c64emu.media.archive import Item, only_item


class TapeImage(NamedTuple):
    name: str
    pulses: bytes

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        return cls.of(only_item(path, "tap", "tape recording"))

    @classmethod
    def of(cls, item: Item) -> Self:
        pulses = read_pulses(item.read(), item.name)
        if not pulses:
            raise InputError(f"{item.name} is a tape with nothing on it; it is empty or cut short")
        return cls(item.name, pulses)

    @property
    def has_program(self) -> bool:
        """One that the KERNAL could load."""
        return any(file.is_program for file in standard_files(self.pulses))
