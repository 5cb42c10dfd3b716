"""The two television standards, which set the machine's speed."""

from typing import NamedTuple

from c64emu.errors import InputError


class Model(NamedTuple):
    name: str
    hz: int  # cycles a second
    line_cycles: int
    lines: int
    mains_hz: int

    @property
    def frame_cycles(self) -> int:
        return self.line_cycles * self.lines


MODELS = {model.name: model for model in (Model("pal", 985_248, 63, 312, 50), Model("ntsc", 1_022_727, 65, 263, 60))}


def find_model(name: str) -> Model:
    if name.lower() not in MODELS:
        raise InputError(f"there is no model {name!r}; choose from {', '.join(MODELS)}")
    return MODELS[name.lower()]
