"""A SID voice's envelope: an 8-bit counter that is stepped up in the attack, and down ever more slowly after it.

A rate counter gives ticks. In the attack each tick is a step, and otherwise every `slowness`-th is: that is the
period of the exponential counter. A write shows in the level four cycles later at the soonest. So the envelope takes it
three cycles late, and may be that far ahead of the rest of the chip.
"""

from dataclasses import dataclass

from c64emu.core.native import inline, moment, within

# Cycles a tick, for each rate, as measured on chips. 255 steps make the data sheet's attack times, from 2 ms to 8 s.
RATE_PERIODS = (9, 32, 63, 95, 149, 220, 267, 313, 392, 977, 1954, 3126, 3907, 11720, 19532, 31251)
RATE_COUNTER_PERIOD = 0x7FFF
PEAK = 0xFF
# On reaching one of these levels from either side, `slowness` changes. In all, the way down takes three attacks.
SLOW_FROM = (PEAK, 93, 54, 26, 14, 6, 0)
SLOWEST = 30
SLOW_BY = (1, 2, 4, 8, 16, SLOWEST, 1)
SLOWNESS_AT = tuple(dict(zip(SLOW_FROM, SLOW_BY, strict=True)).get(level, 0) for level in range(PEAK + 1))
WRITE_LAG = 3

# The gate passes three latches, a cycle each.
GATE_TURNS = 1  # the first turns the direction, and starts an attack
GATE_HOLDS = 2  # the second chooses the release's rate or the others, and lets an attack skip `slowness`
GATE_SETTLED = 4  # the attack's own rate needs the third, so an attack has the decay's for one cycle
GATE_LATCHES = 7


@dataclass
class Envelope:
    attack_decay: int = within(0xFF)
    sustain_release: int = within(0xFF)
    gate: int = within(1)
    latches: int = within(GATE_LATCHES)
    attacking: bool = False
    frozen: bool = True  # from a step to zero until the next attack
    level: int = within(PEAK)
    rate_count: int = within(RATE_COUNTER_PERIOD)  # cycles since the last tick
    slowness: int = within(SLOWEST, least=1)
    slow_count: int = within(SLOWEST)  # ticks since the last step
    step_owed: bool = False  # a step that took several ticks comes a cycle after the last of them
    time: int = moment(recent=True)

    def reset(self) -> None:
        self.attack_decay = self.sustain_release = self.gate = self.latches = self.level = self.slow_count = 0
        self.attacking = self.step_owed = False
        self.frozen = True
        self.slowness = 1

    @inline
    def before_write(self, now: int) -> None:
        self.catch_up(now + WRITE_LAG)

    @inline
    def catch_up(self, now: int) -> None:
        cycles = now - self.time
        if cycles > 0:
            if self.is_steady() and cycles < self.period() - self.rate_count:
                self.rate_count += cycles
                self.time = now
            else:
                self.run_until(now)

    @inline
    def is_steady(self) -> bool:
        return self.latches == self.gate * GATE_LATCHES and not self.step_owed

    @inline
    def period(self) -> int:
        if not self.latches & GATE_HOLDS:
            return RATE_PERIODS[self.sustain_release & 15]
        return RATE_PERIODS[
            self.attack_decay >> 4 if self.attacking and self.latches & GATE_SETTLED else self.attack_decay & 15
        ]

    @inline
    def is_resting(self) -> bool:
        """The sustain level is only met on the way down: raise it, and the decay goes on to zero."""
        if self.frozen or self.attacking:
            return self.frozen
        return self.latches & GATE_HOLDS != 0 and self.level == (self.sustain_release >> 4) * 0x11

    def run_until(self, now: int) -> None:
        while self.time < now:
            if self.is_steady():
                self.leap(now - self.time)
            if self.time < now:
                self.step()

    @inline
    def leap(self, cycles: int) -> None:
        """Do at most so many cycles, stopping before the next one that steps the level."""
        period = self.period()
        to_tick = period - self.rate_count
        if to_tick <= 0:  # the period was cut to below the count, which must go all the way round: the "ADSR delay"
            to_tick += RATE_COUNTER_PERIOD
        if not self.is_resting():
            idle_ticks = 0 if self.attacking else max(self.slowness - self.slow_count - 1, 0)
            cycles = min(cycles, to_tick + idle_ticks * period - 1)
        self.time += cycles
        if cycles < to_tick:
            self.rate_count = (self.rate_count + cycles) % RATE_COUNTER_PERIOD
        else:
            ticks = 1 + (cycles - to_tick) // period
            self.rate_count = (cycles - to_tick) % period
            self.slow_count = 0 if self.attacking else (self.slow_count + ticks) % self.slowness

    @inline
    def step(self) -> None:
        """One cycle."""
        self.time += 1
        self.latches = (self.latches << 1 | self.gate) & GATE_LATCHES
        if self.latches & (GATE_TURNS | GATE_HOLDS) == GATE_TURNS:
            self.attacking = True
            self.frozen = False
        elif not self.latches & (GATE_TURNS | GATE_HOLDS):
            self.attacking = False
        moves: bool = self.step_owed
        self.step_owed = False
        self.rate_count = (self.rate_count + 1) % RATE_COUNTER_PERIOD
        if self.rate_count == self.period():
            self.rate_count = 0
            quick: bool = self.attacking and self.latches & GATE_HOLDS != 0
            self.slow_count = 0 if quick else (self.slow_count + 1) % self.slowness
            if self.slow_count == 0 and not self.is_resting():
                self.step_owed = self.slowness > 1 and not quick
                moves = not self.step_owed
        if moves:
            self.move()

    @inline
    def move(self) -> None:
        """The level wraps at either end, if the gate has just turned it round there."""
        rising: bool = self.attacking and self.latches & GATE_TURNS != 0
        self.level = (self.level + (1 if rising else -1)) & PEAK
        self.slowness = SLOWNESS_AT[self.level] or self.slowness
        self.frozen = self.level == 0
        if self.level == PEAK:
            self.attacking = False
