"""What a seed does: it makes it seem that the machine was switched on at another moment."""

from c64emu.core.signals import JIFFY_CLOCK
from c64emu.machine.engine import Engine

JIFFIES = slice(JIFFY_CLOCK, JIFFY_CLOCK + 3)
JIFFIES_A_DAY = 24 * 60 * 60 * 60
MOST_JIFFIES = 1 << 15
MOST_TENTHS = 600  # RND(0) reads the tenths and the seconds


def shift_phases(engine: Engine, seed: int) -> None:
    import random

    chance, cia = random.Random(str(seed)), engine.bus.cia1
    cia.catch_up(engine.now)
    cia.timer_a.counter = (cia.timer_a.counter + chance.getrandbits(32)) % (cia.timer_a.latch + 1)
    cia.catch_up(engine.now)  # plans the next interrupt
    for _ in range(chance.randrange(MOST_TENTHS)):
        cia.tod.tick()
    jiffies = int.from_bytes(engine.memory[JIFFIES]) + chance.randrange(MOST_JIFFIES)
    engine.memory[JIFFIES] = (jiffies % JIFFIES_A_DAY).to_bytes(3)
