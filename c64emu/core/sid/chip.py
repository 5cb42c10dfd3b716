"""The SID: three voices and a filter, behind 29 registers.

The oscillators catch up when a voice is written or read, and an envelope only when it is written or read itself.
They get there in a few long strides, or in short steps while the host listens, and end in the same state either way.

Left out: the external input.
"""

from dataclasses import dataclass

from c64emu.core.native import exposed, inline, moment, part, within
from c64emu.core.sid.filter import CUTOFF_LOW, MODE_VOLUME, Filter
from c64emu.core.sid.paddles import Paddles
from c64emu.core.sid.sampler import Sampler
from c64emu.core.sid.voice import SYNC, VOICE_CONTROL, VOICE_REGISTERS, WAVEFORMS, Voice

PADDLE_X = 0x19
PADDLE_Y = 0x1A
OSCILLATOR_3 = 0x1B
ENVELOPE_3 = 0x1C
BUS_FADE_CYCLES = 0x1D00  # reading any other register gives the last value on the chip's bus, for so long
WAVE_FADE_CYCLES = 0x10000  # and so long does OSCILLATOR_3 keep its value when the waveform is taken away


@dataclass
class Sid:
    voice_1: Voice = part(Voice)
    voice_2: Voice = part(Voice)
    voice_3: Voice = part(Voice)
    filter: Filter = part(Filter)
    paddles: Paddles = part(Paddles)
    sampler: Sampler = part(Sampler)
    time: int = moment(recent=True)  # that the oscillators have come to
    bus_value: int = within(0xFF)
    bus_fades_at: int = moment()
    wave_fades_at: int = moment()

    def reset(self, now: int) -> None:
        self.catch_up(now)
        self.voice_1.reset(now)
        self.voice_2.reset(now)
        self.voice_3.reset(now)
        for register in range(CUTOFF_LOW, MODE_VOLUME + 1):
            self.write(register, 0, now)

    @exposed
    def listen(self, rate: int, hz: int, now: int) -> None:
        """Make so many samples a second from now on, beginning at rest. 0 stops that."""
        self.sampler.step_rate = 0
        self.catch_up(now)
        if rate:
            self.sampler.start(rate, hz, now)
            self.filter.tune(self.sampler.step_rate)
            first = self.voice_1.output(self.voice_3.phase, self.time)
            second = self.voice_2.output(self.voice_1.phase, self.time)
            third = self.voice_3.output(self.voice_2.phase, self.time)
            self.filter.settle(first, second, third)
            self.sampler.offset = self.filter.mix(first, second, third)

    @exposed
    def catch_up(self, now: int) -> None:
        self.make_samples(now)
        self.run_oscillators(now)

    def make_samples(self, now: int) -> None:
        while self.sampler.step_rate and self.sampler.step_due <= now:
            self.run_oscillators(self.sampler.step_due)
            first = self.voice_1.output(self.voice_3.phase, self.time)
            second = self.voice_2.output(self.voice_1.phase, self.time)
            third = self.voice_3.output(self.voice_2.phase, self.time)
            self.sampler.add(self.filter.mix(first, second, third))

    @exposed
    def settle(self, now: int) -> None:
        """Leave nothing to be done later, so that the state is the same whether or not anybody has listened."""
        self.catch_up(now)
        self.voice_1.settle(now)
        self.voice_2.settle(now)
        self.voice_3.settle(now)
        self.paddles.catch_up(now)

    @inline
    def run_oscillators(self, until: int) -> None:
        cycles = until - self.time
        if cycles <= 0:
            return
        self.time = until
        if (self.voice_1.control | self.voice_2.control | self.voice_3.control) & SYNC:
            self.turn_in_sync(cycles)
        else:
            self.turn_oscillators(cycles)

    @inline
    def turn_oscillators(self, cycles: int) -> None:
        self.voice_1.turn(cycles)
        self.voice_2.turn(cycles)
        self.voice_3.turn(cycles)

    def turn_in_sync(self, cycles: int) -> None:
        """Go from one restart to the next. Each voice is restarted by the one before it, and the first by the third."""
        while cycles:
            first = self.voice_3.cycles_to_sync(self.voice_1.control)
            second = self.voice_1.cycles_to_sync(self.voice_2.control)
            third = self.voice_2.cycles_to_sync(self.voice_3.control)
            stride = min(cycles, first, second, third)
            self.turn_oscillators(stride)
            cycles -= stride
            # A voice that is restarted in the very cycle of its rise restarts no other.
            if stride == first and stride != third:
                self.voice_1.phase = 0
            if stride == second and stride != first:
                self.voice_2.phase = 0
            if stride == third and stride != second:
                self.voice_3.phase = 0

    @inline
    @inline
    def select_paddles(self, pins: int, now: int) -> None:
        """Bits 6 and 7 of CIA 1's port A connect the paddles of control ports 1 and 2."""
        self.paddles.catch_up(now)
        self.paddles.ports = pins >> 6 & 3

    @exposed
    def read(self, register: int, now: int) -> int:
        value = self.peek(register, now)
        if PADDLE_X <= register <= ENVELOPE_3:
            self.drive_bus(value, now)
        return value

    @inline
    def drive_bus(self, value: int, now: int) -> None:
        self.bus_value = value
        self.bus_fades_at = now + BUS_FADE_CYCLES

    @exposed
    def peek(self, register: int, now: int) -> int:
        """What a read would give."""
        if register in (PADDLE_X, PADDLE_Y):
            self.paddles.catch_up(now)
            return self.paddles.pot_x if register == PADDLE_X else self.paddles.pot_y
        if register == OSCILLATOR_3:
            self.catch_up(now)
            driven: bool = self.voice_3.control & WAVEFORMS != 0 or now < self.wave_fades_at
            return self.voice_3.wave(self.voice_2.phase) >> 4 if driven else 0
        if register == ENVELOPE_3:
            self.make_samples(now)
            self.voice_3.envelope.catch_up(now)
            return self.voice_3.envelope.level
        return self.bus_value if now < self.bus_fades_at else 0

    @exposed
    def write(self, register: int, value: int, now: int) -> None:
        self.drive_bus(value, now)
        if register >= CUTOFF_LOW:
            self.make_samples(now)
            self.filter.write(register, value)
            if self.sampler.step_rate:
                self.filter.tune(self.sampler.step_rate)
            return
        self.catch_up(now)
        if register < VOICE_REGISTERS:
            self.voice_1.write(register, value, self.voice_3.phase, now)
        elif register < 2 * VOICE_REGISTERS:
            self.voice_2.write(register - VOICE_REGISTERS, value, self.voice_1.phase, now)
        else:
            if register == 2 * VOICE_REGISTERS + VOICE_CONTROL and self.voice_3.control & WAVEFORMS:
                self.wave_fades_at = now + WAVE_FADE_CYCLES
            self.voice_3.write(register - 2 * VOICE_REGISTERS, value, self.voice_2.phase, now)
