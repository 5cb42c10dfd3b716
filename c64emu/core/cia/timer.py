"""One of a CIA's two timers.

What is written to its control register reaches the counter through a pipeline, a stage a cycle. `step` is one cycle of
that. Once the pipeline is steady, `leap` does any number of cycles by arithmetic.
"""

from dataclasses import dataclass

from c64emu.core.native import inline, within
from c64emu.core.signals import NEVER

# Bits of a control register
CR_START = 1
CR_PBON = 2
CR_TOGGLE = 4
CR_ONE_SHOT = 8
CR_LOAD = 16
CR_COUNT_PIN = 32

# The pipeline's stages, as the next cycle finds them. Each bit moves one place up in each cycle.
COUNT_SENT = 0x01
COUNT_COMING = 0x02  # a counter of zero underflows already here
COUNT_NOW = 0x04
LOAD_COMING = 0x08
LOAD_NOW = 0x10
LOADED = 0x20  # in the cycle just done
WAS_ONE_SHOT = 0x40
UNDERFLOWED = 0x80  # in the cycle just done
MOVING_STAGES = COUNT_SENT | COUNT_COMING | LOAD_COMING | LOAD_NOW
LOADING = LOAD_COMING | LOAD_NOW
COUNTING = COUNT_SENT | COUNT_COMING | COUNT_NOW


@dataclass
class Timer:
    counter: int = within(0xFFFF, default=0xFFFF)
    latch: int = within(0xFFFF, default=0xFFFF)
    control: int = within(0xFF)
    counts_cycles: bool = False  # it is started, and its input is the clock
    stages: int = within(0xFF)
    toggle: int = within(1)

    def reset(self) -> None:
        self.counter = self.latch = 0xFFFF
        self.control = self.stages = self.toggle = 0
        self.counts_cycles = False

    def set_latch(self, high: bool, value: int) -> None:
        self.latch = self.latch & 0xFF | value << 8 if high else self.latch & 0xFF00 | value
        if self.stages & LOADED:
            self.counter = self.latch
        if high and not self.control & CR_START:
            self.stages |= LOAD_COMING

    def set_control(self, value: int, input_is_clock: bool) -> None:
        if value & ~self.control & CR_START:
            self.toggle = 1
        if value & CR_LOAD:
            self.stages |= LOAD_COMING
        self.control = value & ~CR_LOAD
        self.counts_cycles = input_is_clock and value & CR_START != 0

    @inline
    def drive_pin(self, pins: int, bit: int) -> int:
        """Port B's pins, with this timer's output on one of them if that is switched on."""
        if not self.control & CR_PBON:
            return pins
        high = self.toggle if self.control & CR_TOGGLE else self.stages & UNDERFLOWED
        return pins | bit if high else pins & ~bit

    @inline
    def step(self, pulse: bool) -> bool:
        """Do one cycle, in which an input other than the clock may give a pulse. True if it underflows."""
        stages = self.stages
        if stages & COUNT_NOW and self.counter:
            self.counter -= 1
        if self.counts_cycles or (pulse and self.control & CR_START):
            stages |= COUNT_SENT
        underflow: bool = self.counter == 0 and stages & COUNT_COMING != 0
        if underflow:
            self.toggle ^= 1
            stages |= LOAD_NOW
            if self.control & CR_ONE_SHOT or stages & WAS_ONE_SHOT:
                self.control &= ~CR_START
                self.counts_cycles = False
                stages &= ~COUNT_SENT
        if stages & LOAD_NOW:
            self.counter = self.latch
            stages &= ~COUNT_COMING
        self.stages = (stages & MOVING_STAGES) << 1 | self.one_shot_stage() | (UNDERFLOWED if underflow else 0)
        return underflow

    @inline
    def one_shot_stage(self) -> int:
        return WAS_ONE_SHOT if self.control & CR_ONE_SHOT else 0

    @inline
    def is_steady(self) -> bool:
        """Whether all that was written has passed the pipeline, but for the pulses of an input other than the clock."""
        if self.stages & (LOADING | WAS_ONE_SHOT) != self.one_shot_stage():
            return False
        return not self.counts_cycles or self.stages & COUNT_COMING != 0

    @inline
    def pulses_on_the_way(self) -> int:
        return (self.stages & COUNT_COMING != 0) + (self.stages & COUNT_NOW != 0)

    @inline
    def cycles_to_underflow(self) -> int:
        """Exact for a steady timer that counts cycles."""
        return max(self.counter + (self.stages & COUNT_NOW == 0), 1)

    @inline
    def soonest_underflow(self) -> int:
        """In how many cycles it could underflow, if no new pulse comes from an input other than the clock."""
        if not self.counts_cycles:
            return 1 if self.stages & COUNT_COMING else NEVER
        if self.stages & LOADING:
            return max(min(self.counter, self.latch), 1)
        return self.cycles_to_underflow()

    @inline
    def leap(self, cycles: int) -> int:
        """Do so many cycles of a steady timer that does not stop in them. Gives the number of underflows."""
        self.stages &= ~(LOADED | UNDERFLOWED)
        if not self.counts_cycles:
            return 0
        beyond = cycles - self.cycles_to_underflow()
        self.stages |= COUNT_NOW
        if beyond < 0:
            self.counter = -beyond
            return 0
        underflows = 1
        if beyond > self.latch:
            underflows += beyond // (self.latch + 1)
            beyond %= self.latch + 1
        self.toggle ^= underflows & 1
        self.counter = self.latch + 1 - max(beyond, 1)
        if beyond == 0:
            self.stages = self.stages & ~COUNT_NOW | LOADED | UNDERFLOWED
        return underflows

    @inline
    def take_pulses(self, pulses: int, in_last_cycle: bool, in_last_but_one: bool) -> None:
        """Count the pulses of a leap of two cycles or more, which are too few for an underflow."""
        self.counter -= self.pulses_on_the_way() + pulses - in_last_cycle - in_last_but_one
        self.stages &= ~COUNTING
        self.stages |= (COUNT_COMING if in_last_cycle else 0) | (COUNT_NOW if in_last_but_one else 0)
