"""The 6526 CIA: two ports, two timers, the time of day and the shift register.

Left out: the CNT and FLAG pins, to which nothing is connected, and the last cycle or so of the timers' pipeline.
"""

from dataclasses import dataclass

from c64emu.core.native import exposed, inline, part, within
from c64emu.core.signals import NEVER
from c64emu.core.time_of_day import TimeOfDay

PRA = 0
PRB = 1
DDRA = 2
DDRB = 3
TA_LO = 4
TA_HI = 5
TB_LO = 6
TB_HI = 7
TOD_10THS = 8
TOD_HR = 11
SDR = 12
ICR = 13
CRA = 14
CRB = 15

CR_START = 1
CR_PBON = 2
CR_TOGGLE = 4
CR_ONE_SHOT = 8
CR_LOAD = 16
CR_COUNT_PIN = 32
CRA_SHIFT_OUT = 64
CRA_50_HZ = 128
CRB_COUNT_TIMER_A = 64
CRB_ALARM = 128

ICR_TA = 1
ICR_TB = 2
ICR_ALARM = 4
ICR_SP = 8
UNDERFLOWS_PER_BYTE = 16


@dataclass
class Timer:
    counter: int = within(0xFFFF, default=0xFFFF)
    latch: int = within(0xFFFF, default=0xFFFF)
    control: int = 0
    delay: int = 0  # cycles before it begins to count
    toggle: int = 0

    def count(self, pulses: int) -> int:
        """Count down, and give the number of underflows."""
        if not self.control & CR_START:
            return 0
        waited = min(pulses, self.delay)
        self.delay -= waited
        beyond = pulses - waited - self.counter - 1
        if beyond < 0:
            self.counter = -beyond - 1
            return 0
        underflows = 1
        if self.control & CR_ONE_SHOT:
            self.control &= ~CR_START
            beyond = 0
        elif beyond > self.latch:
            underflows += beyond // (self.latch + 1)
            beyond %= self.latch + 1
        self.counter = self.latch - beyond
        self.toggle ^= underflows & 1
        return underflows

    def pulses_until(self, underflows: int) -> int:
        if not self.control & CR_START or (underflows > 1 and self.control & CR_ONE_SHOT):
            return NEVER
        return self.delay + self.counter + 1 + (underflows - 1) * (self.latch + 1)

    def set_latch(self, high: bool, value: int) -> None:
        self.latch = self.latch & 0xFF | value << 8 if high else self.latch & 0xFF00 | value
        if high and not self.control & CR_START:
            self.counter = self.latch

    def set_control(self, value: int, counts_cycles: bool) -> None:
        starts = value & ~self.control & CR_START
        if starts:
            self.toggle = 1
        if value & CR_LOAD:
            self.counter = self.latch
        self.delay = 0 if not counts_cycles else 2 if value & CR_LOAD else starts
        self.control = value & ~CR_LOAD

    def drive_pin(self, pins: int, bit: int) -> int:
        """Port B's pins, with this timer's output on one of them if that is switched on."""
        if not self.control & CR_PBON:
            return pins
        return pins | bit if self.control & CR_TOGGLE and self.toggle else pins & ~bit

    def reset(self) -> None:
        self.counter = self.latch = 0xFFFF
        self.control = self.delay = self.toggle = 0


@dataclass
class Cia:
    pra: int = 0
    prb: int = 0
    ddra: int = 0
    ddrb: int = 0
    timer_a: Timer = part(Timer)
    timer_b: Timer = part(Timer)
    tod: TimeOfDay = part(TimeOfDay)
    sdr: int = 0
    shifting: int = 0  # underflows of timer A until the byte is out
    flags: int = 0
    mask: int = 0
    irq: bool = False
    time: int = 0  # up to which the timers have counted
    deadline: int = NEVER  # when `irq` may rise

    def reset(self, now: int) -> None:
        self.pra = self.prb = self.ddra = self.ddrb = self.sdr = self.shifting = self.flags = self.mask = 0
        self.timer_a.reset()
        self.timer_b.reset()
        self.tod.reset(now)
        self.irq = False
        self.time = now
        self.deadline = NEVER

    @inline
    def port_a(self) -> int:
        """The pins as the chip drives them; inputs float high."""
        return (self.pra | ~self.ddra) & 0xFF

    @inline
    def timer_drives_pins(self) -> bool:
        return (self.timer_a.control | self.timer_b.control) & CR_PBON != 0

    def port_b(self) -> int:
        return self.timer_b.drive_pin(self.timer_a.drive_pin((self.prb | ~self.ddrb) & 0xFF, 0x40), 0x80)

    @exposed
    def catch_up(self, now: int) -> None:
        elapsed = max(now - self.time, 0)
        self.time += elapsed
        underflows = 0 if self.timer_a.control & CR_COUNT_PIN else self.timer_a.count(elapsed)
        if underflows:
            self.flags |= ICR_TA
            if 0 < self.shifting <= underflows:
                self.flags |= ICR_SP
            self.shifting = max(self.shifting - underflows, 0)
        source = self.timer_b.control & (CRB_COUNT_TIMER_A | CR_COUNT_PIN)
        if source != CR_COUNT_PIN and self.timer_b.count(underflows if source else elapsed):
            self.flags |= ICR_TB
        if self.tod.catch_up(self.time, 5 if self.timer_a.control & CRA_50_HZ else 6):
            self.flags |= ICR_ALARM
        self.plan()

    def cycles_until_timer_a(self, underflows: int) -> int:
        if underflows == NEVER or self.timer_a.control & CR_COUNT_PIN:
            return NEVER
        return self.timer_a.pulses_until(underflows)

    def plan(self) -> None:
        if self.flags & self.mask:
            self.irq = True
        wait = NEVER
        if self.mask & ICR_TA:
            wait = self.cycles_until_timer_a(1)
        if self.mask & ICR_SP and self.shifting:
            wait = min(wait, self.cycles_until_timer_a(self.shifting))
        if self.mask & ICR_TB:
            if self.timer_b.control & CRB_COUNT_TIMER_A:
                wait = min(wait, self.cycles_until_timer_a(self.timer_b.pulses_until(1)))
            elif not self.timer_b.control & CR_COUNT_PIN:
                wait = min(wait, self.timer_b.pulses_until(1))
        if self.mask & ICR_ALARM and self.tod.running:
            wait = min(wait, self.tod.next_pulse - self.time)
        self.deadline = NEVER if self.irq or wait == NEVER else self.time + wait

    def peek(self, register: int) -> int:
        """What a read would give, once the chip has caught up. The bus reads the ports' pins itself."""
        if register == DDRA:
            return self.ddra
        if register == DDRB:
            return self.ddrb
        if register < TOD_10THS:
            counter = self.timer_a.counter if register < TB_LO else self.timer_b.counter
            return counter >> 8 if register & 1 else counter & 0xFF
        if register <= TOD_HR:
            return self.tod.peek(register - TOD_10THS)
        if register == SDR:
            return self.sdr
        if register == ICR:
            return self.flags | self.irq << 7
        return self.timer_a.control if register == CRA else self.timer_b.control

    def after_read(self, register: int) -> None:
        if register == ICR:
            self.flags = 0
            self.irq = False
            self.plan()
        elif TOD_10THS <= register <= TOD_HR:
            self.tod.after_read(register - TOD_10THS)

    def write(self, register: int, value: int, now: int) -> None:
        if register == PRA:
            self.pra = value
        elif register == PRB:
            self.prb = value
        elif register == DDRA:
            self.ddra = value
        elif register == DDRB:
            self.ddrb = value
        else:
            self.catch_up(now)
            self.write_timed(register, value)
            self.plan()

    def write_timed(self, register: int, value: int) -> None:
        if register <= TA_HI:
            self.timer_a.set_latch(register == TA_HI, value)
        elif register <= TB_HI:
            self.timer_b.set_latch(register == TB_HI, value)
        elif register <= TOD_HR:
            if self.tod.write(register - TOD_10THS, value, self.timer_b.control & CRB_ALARM != 0):
                self.flags |= ICR_ALARM
        elif register == SDR:
            self.sdr = value
            if self.timer_a.control & CRA_SHIFT_OUT:
                self.shifting = UNDERFLOWS_PER_BYTE
        elif register == ICR:
            self.mask = (self.mask | value if value & 0x80 else self.mask & ~value) & 0x1F
        elif register == CRA:
            self.timer_a.set_control(value, not value & CR_COUNT_PIN)
        else:
            self.timer_b.set_control(value, not value & (CRB_COUNT_TIMER_A | CR_COUNT_PIN))
