"""The two television standards, which set the machine's speed, and the kinds of CIA."""

from typing import NamedTuple

from c64emu.core.signals import CIA_6526, CIA_8521, CIA_BATCH_4485, NEVER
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

    def cycles_in(self, seconds: float) -> int:
        """An infinite time gives a number that is never reached, but can still be added to."""
        return round(min(seconds * self.hz, NEVER // 2))


MODELS = {model.name: model for model in (Model("pal", 985_248, 63, 312, 50), Model("ntsc", 1_022_727, 65, 263, 60))}
CIAS = {"6526": CIA_6526, "6526-4485": CIA_BATCH_4485, "8521": CIA_8521}


def find_model(name: str) -> Model:
    if name.lower() not in MODELS:
        raise InputError(f"there is no model {name!r}; choose from {', '.join(MODELS)}")
    return MODELS[name.lower()]


def find_cia(name: str) -> int:
    if str(name) not in CIAS:
        raise InputError(f"there is no CIA {name!r}; choose from {', '.join(CIAS)}")
    return CIAS[str(name)]
