"""The devices' side of the serial bus: it follows the three lines bit by bit, and trades whole bytes with the host.

Nothing ticks. Most steps of the protocol are handshakes, which move on when the C64 changes a line. The others last
until the C64 has watched them for a while, so no bad line or sprite can make it miss one.

A drive whose own CPU is running is none of these devices: see `drive/cable.py`.

Left out: transfers from one device to another, and several listeners at once.
"""

from dataclasses import dataclass

from c64emu.core.native import byte_array, unsaved
from c64emu.core.signals import (
    SERIAL_BUFFER_SIZE,
    SERIAL_END_MESSAGE,
    SERIAL_EVERY_DEVICE,
    SERIAL_MAKE_ROOM,
    SERIAL_NOBODY,
    SERIAL_OFFER,
    SERIAL_SETTLE,
)

# The lines as CIA 2 drives them (1 pulls the line low) and as it reads them (1 is high).
SERIAL_ATN_OUT = 0x08
SERIAL_CLK_OUT = 0x10
SERIAL_DATA_OUT = 0x20
SERIAL_CLK_IN = 0x40
SERIAL_DATA_IN = 0x80

# Commands, which are the bytes sent under ATN. From SERIAL_SECONDARY up, they select a channel of the device.
SERIAL_LISTEN = 0x20
SERIAL_TALK = 0x40
SERIAL_SECONDARY = 0x60

# Times, in cycles.
SERIAL_EOI_PAUSE = 200  # a talker that waits this long announces its last byte
SERIAL_GLANCE = 8  # the most that one read of the port counts as watching
SERIAL_BIT_TIME = 24  # enough for a loop that reads the port until two reads agree
SERIAL_PULSE_TIME = 60

# The steps of the protocol: for a listener, then for a talker.
SERIAL_IDLE = 0
SERIAL_ATTENTION = 1
SERIAL_BUSY = 2
SERIAL_READY_FOR_DATA = 3
SERIAL_EOI_ANSWER = 4
SERIAL_READY_FOR_LAST = 5
SERIAL_AWAIT_BIT = 6
SERIAL_GOT_BIT = 7
SERIAL_PARTING = 8  # it has acknowledged a byte that nobody wants, and is about to let go of DATA
SERIAL_TURN_AROUND = 9
SERIAL_TAKE_CLOCK = 10
SERIAL_READY_TO_SEND = 11
SERIAL_GOT_EOI_ANSWER = 12
SERIAL_AWAIT_EOI_ANSWER = 13
SERIAL_BIT_SETUP = 14
SERIAL_BIT_VALID = 15
SERIAL_AWAIT_ACKNOWLEDGE = 16


@dataclass
class Serial:
    request: int = 0
    devices: int = 0  # bit n is set if there is a device n

    lines: int = 0  # those that the C64 pulls
    held: int = 0  # those that the devices pull, in the same bits
    foreign: int = unsaved(0)  # and those that a drive's CPU pulls
    step: int = 0
    step_began: int = 0
    watched: int = 0  # for how long the C64 has been reading the port during this step
    last_read: int = 0
    shifter: int = 0
    bits: int = 0

    role: int = 0  # SERIAL_LISTEN or SERIAL_TALK while a device is addressed
    address: int = 0  # its number times 256, plus the secondary address

    listener: int = SERIAL_NOBODY  # the address that `incoming` is for
    incoming: bytearray = byte_array(SERIAL_BUFFER_SIZE)
    received: int = 0
    room: int = 0  # how many bytes it takes before the host must empty it; with none, it refuses to listen
    stream: bool = False  # UNLISTEN means nothing to it, so bytes can gather over many PRINT#s

    talker: int = SERIAL_NOBODY  # the address that `outgoing` is from
    outgoing: bytearray = byte_array(SERIAL_BUFFER_SIZE)
    sent: int = 0
    offered: int = 0
    offer_ends: bool = False  # the last byte offered goes with EOI

    def reset(self) -> None:
        """Let go of the bus. The host sees to the buffers."""
        self.request = 0
        self.lines = 0
        self.role = 0
        self.enter(SERIAL_IDLE, 0, 0)

    def pull(self, lines: int, now: int) -> None:
        """The C64 now pulls these lines low."""
        lines &= SERIAL_ATN_OUT | SERIAL_CLK_OUT | SERIAL_DATA_OUT
        changed = lines ^ self.lines
        self.lines = lines
        if changed & lines & SERIAL_ATN_OUT:
            if self.devices:
                self.enter(SERIAL_ATTENTION, SERIAL_DATA_OUT, now)
        elif changed & SERIAL_ATN_OUT:
            self.end_attention(now)
        elif self.step == SERIAL_PARTING:
            self.enter(SERIAL_IDLE, 0, now)
        self.shake_hands(now)

    def sense(self, now: int) -> int:
        """The C64 reads CLK and DATA."""
        if self.step != SERIAL_IDLE:
            self.watched += min(now - self.last_read, SERIAL_GLANCE)
            self.last_read = now
            self.pass_time(now)
            self.shake_hands(now)
        return self.levels()

    def levels(self) -> int:
        """CLK and DATA as they stand, without counting that as a read."""
        return ~((self.lines | self.held | self.foreign) << 2) & (SERIAL_CLK_IN | SERIAL_DATA_IN)

    def take_over(self, device: int, clocked: bool, now: int) -> None:
        """Answer for a drive from now on. The C64 may have called it already, and have `clocked` since."""
        self.devices |= 1 << device
        self.foreign = 0
        if self.lines & SERIAL_ATN_OUT:
            self.enter(SERIAL_BUSY if clocked else SERIAL_ATTENTION, SERIAL_DATA_OUT, now)
            self.shake_hands(now)

    def enter(self, step: int, held: int, now: int) -> None:
        self.step = step
        self.held = held
        self.step_began = now
        self.last_read = now
        self.watched = 0

    def shake_hands(self, now: int) -> None:
        """Take the step that the C64's lines call for, if any."""
        step = self.step
        clock_low = (self.lines & SERIAL_CLK_OUT) != 0
        data_low = (self.lines & SERIAL_DATA_OUT) != 0
        if step == SERIAL_ATTENTION:
            if clock_low:
                self.enter(SERIAL_BUSY, SERIAL_DATA_OUT, now)
        elif step == SERIAL_BUSY:
            if not clock_low:
                self.enter(SERIAL_READY_FOR_DATA, 0, now)
        elif SERIAL_READY_FOR_DATA <= step <= SERIAL_READY_FOR_LAST:
            if clock_low:
                self.bits = 0
                self.enter(SERIAL_AWAIT_BIT, 0, now)
        elif step == SERIAL_AWAIT_BIT:
            if not clock_low:
                self.shifter = self.shifter >> 1 | (0 if data_low else 0x80)
                self.bits += 1
                self.step = SERIAL_GOT_BIT
        elif step == SERIAL_GOT_BIT:
            if clock_low and self.bits < 8:
                self.step = SERIAL_AWAIT_BIT
            elif clock_low:
                self.take_byte(now)
        elif step == SERIAL_TURN_AROUND:
            if not clock_low:
                self.enter(SERIAL_TAKE_CLOCK, SERIAL_CLK_OUT, now)
        elif SERIAL_READY_TO_SEND <= step <= SERIAL_GOT_EOI_ANSWER:
            if not data_low:
                self.start_byte(now)
        elif step == SERIAL_AWAIT_EOI_ANSWER:
            if data_low:
                self.step = SERIAL_GOT_EOI_ANSWER
        elif step == SERIAL_AWAIT_ACKNOWLEDGE and data_low:
            self.sent += 1
            if self.offer_ends and self.sent == self.offered:
                self.request = SERIAL_SETTLE
                self.enter(SERIAL_IDLE, 0, now)
            else:
                self.enter(SERIAL_READY_TO_SEND, 0, now)

    def pass_time(self, now: int) -> None:
        """End a step that no handshake ends, once the C64 has seen enough of it."""
        step = self.step
        if self.watched < SERIAL_BIT_TIME:
            return
        if step == SERIAL_BIT_SETUP:
            self.enter(SERIAL_BIT_VALID, self.held & SERIAL_DATA_OUT, now)
        elif step == SERIAL_BIT_VALID:
            self.shifter >>= 1
            self.bits += 1
            self.set_up_bit(now)
        elif step == SERIAL_READY_FOR_DATA:
            if now - self.step_began >= SERIAL_EOI_PAUSE:
                self.enter(SERIAL_EOI_ANSWER, SERIAL_DATA_OUT, now)
        elif self.watched >= SERIAL_PULSE_TIME:
            if step == SERIAL_EOI_ANSWER:
                self.enter(SERIAL_READY_FOR_LAST, 0, now)
            elif step == SERIAL_TAKE_CLOCK:
                self.enter(SERIAL_READY_TO_SEND, 0, now)
            elif step == SERIAL_PARTING:
                self.enter(SERIAL_IDLE, 0, now)

    def take_byte(self, now: int) -> None:
        """Acknowledge the byte in the shifter, and act on it."""
        self.enter(SERIAL_BUSY, SERIAL_DATA_OUT, now)
        if self.lines & SERIAL_ATN_OUT:
            self.obey(self.shifter)
        elif self.received < self.room:
            self.incoming[self.received & 0xFF] = self.shifter
            self.received += 1
            if self.received == self.room:
                self.request = SERIAL_MAKE_ROOM
        else:
            self.step = SERIAL_PARTING

    def obey(self, command: int) -> None:
        if command >= SERIAL_SECONDARY:
            self.address = self.address & 0xFF00 | command
            self.find_listener()
        elif command >= SERIAL_LISTEN:
            if self.role == SERIAL_LISTEN and not self.stream:
                self.request = SERIAL_END_MESSAGE
            device = command & SERIAL_EVERY_DEVICE
            self.role = 0
            if self.devices >> device & 1:
                self.role = command - device
                self.address = device << 8 | SERIAL_SECONDARY
            elif device != SERIAL_EVERY_DEVICE:
                self.step = SERIAL_PARTING  # the C64 finds nobody there for the secondary address

    def find_listener(self) -> None:
        if self.role == SERIAL_LISTEN and self.listener != self.address:
            self.request = SERIAL_MAKE_ROOM

    def end_attention(self, now: int) -> None:
        if self.role == SERIAL_TALK:
            self.enter(SERIAL_TURN_AROUND, 0, now)
        elif self.role == SERIAL_LISTEN and (self.room > 0 or self.listener != self.address):
            self.find_listener()  # it has not been asked yet if there was no secondary address
            self.enter(SERIAL_BUSY, SERIAL_DATA_OUT, now)
        else:
            self.enter(SERIAL_IDLE, 0, now)

    def start_byte(self, now: int) -> None:
        """The C64 is ready for data. A talker with none lets go, and the C64 times out."""
        if self.talker == self.address and self.offered == 0:
            self.enter(SERIAL_IDLE, 0, now)
        elif self.talker != self.address or self.sent == self.offered:
            self.request = SERIAL_OFFER
        elif self.offer_ends and self.sent == self.offered - 1 and self.step == SERIAL_READY_TO_SEND:
            self.step = SERIAL_AWAIT_EOI_ANSWER
        else:
            self.shifter = self.outgoing[self.sent & 0xFF]
            self.bits = 0
            self.set_up_bit(now)

    def set_up_bit(self, now: int) -> None:
        if self.bits == 8:
            self.enter(SERIAL_AWAIT_ACKNOWLEDGE, SERIAL_CLK_OUT, now)
        else:
            self.enter(SERIAL_BIT_SETUP, SERIAL_CLK_OUT | (0 if self.shifter & 1 else SERIAL_DATA_OUT), now)
