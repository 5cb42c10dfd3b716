"""The CIA: two ports, two timers, the time of day and the shift register.

`step` is the chip, a cycle at a time. `catch_up` uses it near a write, and near an underflow that sets off more than
timer A's interrupt, and leaps over all other cycles by arithmetic.

Left out: input on the CNT and SP pins, and the PC handshake. They lead only to the user port.
"""

from dataclasses import dataclass

from c64emu.core.cia.shifter import Shifter
from c64emu.core.cia.time_of_day import TimeOfDay
from c64emu.core.cia.timer import (
    COUNT_NOW,
    COUNTING,
    CR_COUNT_PIN,
    CR_ONE_SHOT,
    CR_PBON,
    CR_START,
    LOADING,
    UNDERFLOWED,
    Timer,
)
from c64emu.core.native import exposed, inline, moment, part, within
from c64emu.core.signals import CIA_8521, CIA_BATCH_4485, NEVER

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

CRA_SHIFT_OUT = 64
CRA_50_HZ = 128
CRB_COUNT_TIMER_A = 64
CRB_ALARM = 128

ICR_TA = 1
ICR_TB = 2
ICR_ALARM = 4
ICR_SP = 8
ICR_FLAG = 16
ICR_SOURCES = 0x1F
ICR_IR = 0x80

SLOW_TIMER = 4096  # cycles


@dataclass
class Cia:
    pra: int = within(0xFF)
    prb: int = within(0xFF)
    ddra: int = within(0xFF)
    ddrb: int = within(0xFF)
    timer_a: Timer = part(Timer)
    timer_b: Timer = part(Timer)
    tod: TimeOfDay = part(TimeOfDay)
    shifter: Shifter = part(Shifter)
    kind: int = within(CIA_8521)
    flags: int = within(0xFF)  # what a read of ICR gives
    mask: int = within(ICR_SOURCES)
    raising: bool = False  # the interrupt line falls in the next cycle
    icr_read_at: int = moment(NEVER)
    lingering: int = within(0xFF)  # what a read in the very next cycle still finds
    irq_at: int = moment(NEVER)
    time: int = moment(recent=True)  # the last cycle that has been done
    deadline: int = moment(NEVER)

    @exposed
    def reset(self, now: int) -> None:
        self.pra = self.prb = self.ddra = self.ddrb = self.flags = self.mask = 0
        self.timer_a.reset()
        self.timer_b.reset()
        self.tod.reset()
        self.shifter.reset()
        self.raising = False
        self.time = now
        self.irq_at = self.deadline = NEVER

    @inline
    def port_a(self) -> int:
        """The pins as the chip drives them; inputs float high."""
        return (self.pra | ~self.ddra) & 0xFF

    @inline
    def shows_timers(self) -> bool:
        """On port B. Otherwise the ports do not depend on the time."""
        return (self.timer_a.control | self.timer_b.control) & CR_PBON != 0

    @inline
    def port_b(self, now: int) -> int:
        pins = (self.prb | ~self.ddrb) & 0xFF
        if not self.shows_timers():
            return pins
        self.catch_up(now)
        return self.timer_b.drive_pin(self.timer_a.drive_pin(pins, 0x40), 0x80)

    # Time

    @exposed
    def catch_up(self, now: int) -> None:
        self.run_until(now)
        self.plan()

    def run_until(self, now: int) -> None:
        while self.time < now:
            if now - self.time > 1:
                cycles = min(now - self.time, self.quiet_cycles())
                if cycles > 1:
                    self.leap(cycles)
            if self.time < now:
                self.step()

    @exposed
    def step(self) -> None:
        self.time += 1
        self.raise_interrupt(self.time)
        underflow_before: bool = self.timer_a.stages & UNDERFLOWED != 0
        underflow: bool = self.timer_a.step(False)
        if underflow:
            self.flags |= ICR_TA
        if not self.shifter.is_idle() and self.shifter.step(underflow, underflow_before):
            self.flags |= ICR_SP
        if self.time >= self.tod.next_pulse and self.tod.pulse(self.time, 5 if self.timer_a.control & CRA_50_HZ else 6):
            self.flags |= ICR_ALARM
        sources = self.flags
        if self.timer_b.step(self.pulse_for_timer_b(underflow)):
            sources |= ICR_TB
            # A fault of the 6526: straight after a read it interrupts, but the flag is lost.
            if self.time != self.icr_read_at + 1 or self.kind == CIA_8521:
                self.flags = sources
        self.raising = sources & self.mask != 0 and self.irq_at == NEVER
        if self.raises_at_once(self.time):
            self.raise_interrupt(self.time)

    @inline
    def raises_at_once(self, time: int) -> bool:
        """Whether the line falls in the very cycle of a flag, and not in the next."""
        return self.kind == CIA_8521 and time != self.icr_read_at + 1

    @inline
    def raise_interrupt(self, time: int) -> None:
        if self.raising:
            self.raising = False
            self.flags |= ICR_IR
            self.irq_at = time

    @inline
    def pulse_for_timer_b(self, underflow: bool) -> bool:
        if not self.timer_b.control & CRB_COUNT_TIMER_A:
            return self.timer_b.control & CR_COUNT_PIN != 0 and self.shifter.cnt_rose()
        return underflow and not (self.timer_b.control & CR_COUNT_PIN and self.shifter.cnt_was_low & 1)

    @inline
    def is_cascaded(self) -> bool:
        return self.timer_b.control & (CRB_COUNT_TIMER_A | CR_START) == CRB_COUNT_TIMER_A | CR_START

    @inline
    def armed(self) -> int:
        """The sources that would pull the line low."""
        return self.mask if self.irq_at == NEVER else 0

    @inline
    def quiet_cycles(self) -> int:
        """How many cycles `leap` can do from here."""
        armed = self.armed()
        if self.raising or self.flags & armed or (self.icr_read_at == self.time and self.timer_b.counter <= 1):
            return 0
        if not (self.timer_a.is_steady() and self.timer_b.is_steady() and self.shifter.is_steady()):
            return 0
        cycles = self.tod.next_pulse - self.time
        if self.timer_a.counts_cycles:
            if self.timer_a.control & CR_ONE_SHOT or self.shifter.halves_left:
                cycles = min(cycles, self.timer_a.cycles_to_underflow())
        elif self.timer_a.stages & COUNTING:
            return 0
        if self.timer_b.counts_cycles:
            if armed & ICR_TB or self.timer_b.control & CR_ONE_SHOT:
                cycles = min(cycles, self.timer_b.cycles_to_underflow())
        elif self.is_cascaded():
            cycles = min(cycles, self.soonest_cascaded_underflow() - 1)
        elif self.timer_b.stages & COUNTING:
            return 0
        return cycles - 1

    @inline
    def soonest_cascaded_underflow(self) -> int:
        spare_pulses = self.timer_b.counter - self.timer_b.pulses_on_the_way()
        if spare_pulses < 0 or self.timer_b.stages & LOADING:
            return 1
        cycles = self.timer_a.soonest_underflow()
        return NEVER if cycles == NEVER else cycles + spare_pulses * (self.timer_a.latch + 1) + 1

    @inline
    def leap(self, cycles: int) -> None:
        first_underflow = self.time + self.timer_a.cycles_to_underflow()
        self.time += cycles
        underflows = self.timer_a.leap(cycles)
        if underflows:
            self.flags |= ICR_TA
            self.raising = self.armed() & ICR_TA != 0
            falls_at = first_underflow if self.raises_at_once(first_underflow) else first_underflow + 1
            if falls_at <= self.time:
                self.raise_interrupt(falls_at)
        if self.timer_b.leap(cycles):
            self.flags |= ICR_TB
        if self.is_cascaded():
            last: bool = underflows != 0 and not self.timer_a.stages & COUNT_NOW
            before_last: bool = underflows > last and self.timer_a.counter == (0 if last else self.timer_a.latch)
            self.timer_b.take_pulses(underflows, last, before_last)

    @inline
    def plan(self) -> None:
        """Set the deadline. The line falls in the cycle after a flag is set or, on the 8521, in the same."""
        armed = self.armed()
        cycles = NEVER
        # A slow timer keeps its deadline while the line is low, so that the handler's acknowledging moves none.
        if (self.mask if self.timer_a.latch >= SLOW_TIMER else armed) & ICR_TA:
            cycles = self.timer_a.soonest_underflow()
        if armed & ICR_TB:
            cycles = min(cycles, self.timer_b.soonest_underflow())
            if self.is_cascaded():
                cycles = min(cycles, self.soonest_cascaded_underflow())
        if armed & (ICR_SP | ICR_TB) and not self.shifter.is_idle():
            cycles = min(cycles, self.timer_a.soonest_underflow() if self.shifter.is_steady() else 0)
        if armed & ICR_ALARM and self.tod.next_pulse != NEVER:
            cycles = min(cycles, self.tod.next_pulse - self.time)
        if self.raising or self.flags & armed:
            cycles = 0
        self.deadline = NEVER if cycles == NEVER else self.time + max(cycles + (self.kind != CIA_8521), 1)

    # Accesses

    @exposed
    def pulse_flag(self, now: int) -> None:
        """A falling edge on the FLAG pin."""
        self.run_until(now)
        self.flags |= ICR_FLAG
        self.plan()

    @exposed
    def peek(self, register: int, now: int) -> int:
        """What a read would give, if nothing else pulls on the ports' pins."""
        if register <= PRB:
            return self.port_b(now) if register == PRB else self.port_a()
        if register <= DDRB:
            return self.ddrb if register == DDRB else self.ddra
        self.catch_up(now)
        if register < TOD_10THS:
            counter = self.timer_a.counter if register < TB_LO else self.timer_b.counter
            return counter >> 8 if register & 1 else counter & 0xFF
        if register <= TOD_HR:
            return self.tod.peek(register - TOD_10THS)
        if register == SDR:
            return self.shifter.sdr
        if register == ICR:
            return self.interrupt_data()
        return self.timer_a.control if register == CRA else self.timer_b.control

    @exposed
    def read(self, register: int, now: int) -> int:
        if register == ICR:
            return self.acknowledge(now)
        value = self.peek(register, now)
        if TOD_10THS <= register <= TOD_HR:
            self.tod.after_read(register - TOD_10THS)
        return value

    @inline
    def interrupt_data(self) -> int:
        if self.time != self.icr_read_at + 1:
            return self.flags
        return self.flags | self.lingering | (ICR_IR if self.raising and self.kind == CIA_8521 else 0)

    @inline
    def acknowledge(self, now: int) -> int:
        self.run_until(now)
        value = self.interrupt_data()
        self.lingering = self.flags & (0xFF if self.kind == CIA_8521 else ICR_IR) | (ICR_IR if self.raising else 0)
        self.flags = 0
        self.raising = False
        self.irq_at = NEVER
        self.icr_read_at = now
        self.plan()
        return value

    @exposed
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
            self.write_timed(register, value, now)

    @inline
    def set_mask(self, mask: int) -> None:
        """Masking a source in the cycle of its flag is too late, unless the flags were read two cycles before."""
        if self.time == self.icr_read_at + 2 and self.flags & self.mask and not self.flags & mask:
            self.raising = False
        self.mask = mask

    def write_timed(self, register: int, value: int, now: int) -> None:
        self.run_until(now)
        if register <= TA_HI:
            self.timer_a.set_latch(register == TA_HI, value)
        elif register <= TB_HI:
            self.timer_b.set_latch(register == TB_HI, value)
        elif register <= TOD_HR:
            if self.tod.write(register - TOD_10THS, value, self.timer_b.control & CRB_ALARM != 0, now):
                self.flags |= ICR_ALARM
        elif register == SDR:
            self.shifter.write(value, self.timer_a.control & CRA_SHIFT_OUT != 0)
        elif register == ICR:
            self.set_mask((self.mask | value if value & ICR_IR else self.mask & ~value) & ICR_SOURCES)
        elif register == CRA:
            if (value ^ self.timer_a.control) & CRA_SHIFT_OUT:
                self.shifter.turn_round(value & CRA_SHIFT_OUT != 0, self.kind == CIA_BATCH_4485)
            self.timer_a.set_control(value, not value & CR_COUNT_PIN)
        else:
            self.timer_b.set_control(value, not value & (CRB_COUNT_TIMER_A | CR_COUNT_PIN))
        self.plan()
