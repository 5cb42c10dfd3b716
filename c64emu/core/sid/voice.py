"""A SID voice: a 24-bit phase accumulator, the waveforms that are taken from it, and an envelope.

Several waveforms at once are ANDed, as the data sheet says; a real chip gives something thinner.
"""

from dataclasses import dataclass

from c64emu.core.native import inline, part, within
from c64emu.core.sid.envelope import Envelope
from c64emu.core.sid.noise import NOISE_MASK, noise_wave, shift_after_test, shift_noise, written_back
from c64emu.core.signals import NEVER

FREQUENCY_LOW = 0
FREQUENCY_HIGH = 1
PULSE_WIDTH_LOW = 2
PULSE_WIDTH_HIGH = 3
VOICE_CONTROL = 4
ATTACK_DECAY = 5
VOICE_REGISTERS = 7

# Bits of VOICE_CONTROL
GATE = 0x01
SYNC = 0x02
RING_MODULATION = 0x04
TEST = 0x08
TRIANGLE = 0x10
SAWTOOTH = 0x20
PULSE = 0x40
NOISE = 0x80
WAVEFORMS = 0xF0

PHASE_MASK = 0xFFFFFF
PHASE_TOP = 0x800000
NOISE_CLOCK_BIT = 19  # of the phase
WAVE_MASK = 0xFFF
WAVE_MIDDLE = 0x800
WAVE_SHIFT = 12  # a waveform is made from the phase's top 12 bits
POWER_ON_PHASE = 0x555555
NOISE_AFTER_RESET = NOISE_MASK - 1
SHIFT_DELAY = 2  # cycles from the rise of the phase's bit to the shift
# The test bit, held for so long, turns the noise register to ones. Chips need more than 0.04 s and less than 1.2 s.
NOISE_FADE_CYCLES = 250_000
# Once these bits of the output are low, the pulse alone does not pull them up in time for the noise's next shift.
SLOW_LINES = 0x07F


@dataclass
class Voice:
    frequency: int = within(0xFFFF)
    pulse_width: int = within(WAVE_MASK)
    control: int = within(0xFF)
    phase: int = within(PHASE_MASK, default=POWER_ON_PHASE)
    noise: int = within(NOISE_MASK, default=NOISE_AFTER_RESET)
    shifts_owed: int = within(NOISE_MASK)  # to `noise`, which is brought up to date only when it is used
    shift_in: int = within(SHIFT_DELAY)  # cycles, if one is under way
    noise_fades_in: int = within(NOISE_FADE_CYCLES)
    held_wave: int = within(WAVE_MASK)  # with no waveform selected, the output stays where it was
    envelope: Envelope = part(Envelope)

    def reset(self, now: int) -> None:
        """The phase stays."""
        self.frequency = self.pulse_width = self.control = self.shifts_owed = self.shift_in = self.held_wave = 0
        self.noise = NOISE_AFTER_RESET
        self.envelope.catch_up(now)
        self.envelope.reset()

    @inline
    def write(self, register: int, value: int, source_phase: int, now: int) -> None:
        if register == FREQUENCY_LOW:
            self.frequency = self.frequency & 0xFF00 | value
        elif register == FREQUENCY_HIGH:
            self.frequency = self.frequency & 0xFF | value << 8
        elif register == PULSE_WIDTH_LOW:
            self.pulse_width = self.pulse_width & 0xF00 | value
        elif register == PULSE_WIDTH_HIGH:
            self.pulse_width = self.pulse_width & 0xFF | (value & 15) << 8
        elif register == VOICE_CONTROL:
            if value != self.control:
                self.set_control(value, source_phase, now)
        elif register == ATTACK_DECAY:
            if value != self.envelope.attack_decay:
                self.envelope.before_write(now)
                self.envelope.attack_decay = value
        elif value != self.envelope.sustain_release:
            self.envelope.before_write(now)
            self.envelope.sustain_release = value

    def set_control(self, value: int, source_phase: int, now: int) -> None:
        if not value & WAVEFORMS:
            self.held_wave = self.wave(source_phase)
        if (value ^ self.control) & GATE:
            self.envelope.before_write(now)
            self.envelope.gate = value & GATE
        if value & ~self.control & TEST:
            self.phase = self.shift_in = 0
            self.noise_fades_in = NOISE_FADE_CYCLES
        elif self.control & ~value & TEST:
            self.noise = shift_after_test(written_back(self.current_noise(), self.lines_through(value)))
        self.control = value

    def lines_through(self, control: int) -> int:
        """What is written back to the noise as the test bit is cleared: only waveforms that stay selected count."""
        staying = self.control & control
        if not staying & NOISE:
            return WAVE_MASK
        if staying & (TRIANGLE | SAWTOOTH):
            return 0
        return WAVE_MASK & ~SLOW_LINES if staying & PULSE and self.control & (TRIANGLE | SAWTOOTH) else WAVE_MASK

    @inline
    def turn(self, cycles: int) -> None:
        """Move the oscillator on."""
        if self.control & TEST:
            self.noise_fades_in = max(self.noise_fades_in - cycles, 0)
            if not self.noise_fades_in:
                self.noise = NOISE_MASK
                self.shifts_owed = 0
        elif self.control & WAVEFORMS > NOISE:
            self.turn_writing_back(cycles)
        else:
            self.accumulate(cycles)

    @inline
    def accumulate(self, cycles: int) -> None:
        phase = self.phase + self.frequency * cycles
        shifts = noise_clocks(phase) - noise_clocks(self.phase)
        if self.shift_in:
            self.shifts_owed += self.shift_in <= cycles
            self.shift_in = max(self.shift_in - cycles, 0)
        past_rise = (phase ^ 1 << NOISE_CLOCK_BIT) & ((2 << NOISE_CLOCK_BIT) - 1)
        if past_rise < SHIFT_DELAY * self.frequency and shifts:
            self.shift_in = SHIFT_DELAY - past_rise // self.frequency
            shifts -= 1
        self.shifts_owed += shifts
        if self.shifts_owed >= NOISE_MASK:
            self.shifts_owed %= NOISE_MASK
        self.phase = phase & self.phase_bits()

    def turn_writing_back(self, cycles: int) -> None:
        """With noise and another waveform, go from one change of the output to the next, until the noise has locked."""
        always_high: bool = self.control & WAVEFORMS == NOISE | PULSE and self.pulse_width == 0
        while cycles and self.current_noise() and not always_high:
            self.accumulate(1)
            self.noise = written_back(self.current_noise(), self.tone(self.phase))
            cycles -= 1
            unchanging = min(cycles, self.cycles_of_same_output())
            self.accumulate(unchanging)
            cycles -= unchanging
        self.accumulate(cycles)

    @inline
    def cycles_of_same_output(self) -> int:
        below_wave = self.phase & ((1 << WAVE_SHIFT) - 1)
        if self.shift_in or below_wave < self.frequency:
            return 0
        return ((1 << WAVE_SHIFT) - 1 - below_wave) // self.frequency if self.frequency else NEVER

    @inline
    def phase_bits(self) -> int:
        """The sawtooth connects the phase's top bit straight to the output, where a second waveform pulls it low."""
        return PHASE_MASK >> 1 if self.control & SAWTOOTH and self.control & WAVEFORMS != SAWTOOTH else PHASE_MASK

    @inline
    def cycles_to_sync(self, follower_control: int) -> int:
        """Until the phase's top bit next rises, if the voice that follows this one is restarted by that."""
        if not follower_control & SYNC or not self.frequency or self.control & TEST:
            return NEVER
        return ((PHASE_TOP - 1 - self.phase) & self.phase_bits()) // self.frequency + 1

    @inline
    def wave(self, source_phase: int) -> int:
        """12 bits. `source_phase` is that of the voice before, which ring modulation mixes in."""
        if not self.control & WAVEFORMS:
            return self.held_wave
        wave = self.tone(self.phase ^ ~source_phase if self.control & RING_MODULATION else self.phase)
        return wave & noise_wave(self.current_noise()) if self.control & NOISE else wave

    @inline
    def tone(self, turning: int) -> int:
        """The waveforms but noise. The top bit of `turning` makes the triangle fall, unless the sawtooth is on."""
        wave = WAVE_MASK
        if self.control & SAWTOOTH:
            wave = self.phase >> WAVE_SHIFT
        if self.control & TRIANGLE:
            falling: bool = turning & PHASE_TOP != 0 and not self.control & SAWTOOTH
            wave &= (~self.phase if falling else self.phase) >> (WAVE_SHIFT - 1) & 0xFFE
        if self.control & (PULSE | TEST) == PULSE:
            compared = (self.phase - self.frequency) & self.phase_bits()  # the comparator is a cycle behind
            if compared >> WAVE_SHIFT < self.pulse_width:
                wave = 0
        return wave

    @inline
    def current_noise(self) -> int:
        if self.shifts_owed:
            self.noise = shift_noise(self.noise, self.shifts_owed)
            self.shifts_owed = 0
        return self.noise

    @inline
    def output(self, source_phase: int, now: int) -> int:
        self.envelope.catch_up(now)
        return (self.wave(source_phase) - WAVE_MIDDLE) * self.envelope.level

    def settle(self, now: int) -> None:
        self.envelope.catch_up(now)
        self.current_noise()


@inline
def noise_clocks(phase: int) -> int:
    """How often the bit that shifts the noise has risen, on the way from 0."""
    return (phase + (1 << NOISE_CLOCK_BIT)) >> (NOISE_CLOCK_BIT + 1)
