"""A CIA's time of day, which counts the pulses of the mains.

A time is four BCD bytes in one number: from the lowest, tenths, seconds, minutes and hours.
"""

from dataclasses import dataclass

from c64emu.core.native import exposed, inline, unsaved

TENTHS = 0
HOURS = 3
PM = 0x80
ONE_O_CLOCK = 0x01000000
TOD_BITS = 0x9F7F7F0F


def next_bcd(value: int) -> int:
    return value + 7 if value & 15 == 9 else value & 0xF0 | (value + 1) & 15


@dataclass
class TimeOfDay:
    pulse_cycles: int = unsaved(19705)
    next_pulse: int = 0
    pulses: int = 0  # since the last tenth
    time: int = ONE_O_CLOCK
    alarm: int = 0
    latched: int = -1  # the time when the hours were read, until the tenths are
    running: bool = False

    def reset(self, now: int) -> None:
        self.next_pulse = now + self.pulse_cycles
        self.time = ONE_O_CLOCK
        self.pulses = self.alarm = 0
        self.latched = -1
        self.running = False

    @inline
    def catch_up(self, now: int, pulses_per_tenth: int) -> bool:
        """True if the alarm's time came meanwhile."""
        rang: bool = False
        while self.next_pulse <= now:
            self.next_pulse += self.pulse_cycles
            self.pulses += self.running
            if self.pulses >= pulses_per_tenth:
                self.pulses = 0
                self.tick()
                rang = rang or self.time == self.alarm
        return rang

    def set_field(self, index: int, value: int) -> None:
        self.time = (self.time & ~(0xFF << 8 * index) | value << 8 * index) & TOD_BITS

    @exposed
    def tick(self) -> None:
        for index in range(HOURS):
            value = self.time >> 8 * index & 0xFF
            if value != (0x59 if index else 9):
                self.set_field(index, next_bcd(value))
                return
            self.set_field(index, 0)
        hours = self.time >> 24 & 0x1F
        half = self.time >> 24 & PM
        self.set_field(HOURS, (1 if hours == 0x12 else next_bcd(hours)) | (half ^ PM if hours == 0x11 else half))

    def peek(self, index: int) -> int:
        return (self.time if self.latched < 0 else self.latched) >> 8 * index & 0xFF

    def after_read(self, index: int) -> None:
        if index == TENTHS:
            self.latched = -1
        elif index == HOURS and self.latched < 0:
            self.latched = self.time

    def write(self, index: int, value: int, to_alarm: bool) -> bool:
        """True if this makes the time and the alarm equal."""
        equal: bool = self.time == self.alarm
        if to_alarm:
            self.alarm = (self.alarm & ~(0xFF << 8 * index) | value << 8 * index) & TOD_BITS
        elif index == HOURS:
            self.running = False
            self.set_field(HOURS, value ^ PM if value & 0x1F == 0x12 else value)  # the chip flips AM and PM for 12
        else:
            if index == TENTHS and not self.running:
                self.running = True
                self.pulses = 0
            self.set_field(index, value)
        return self.time == self.alarm and not equal
