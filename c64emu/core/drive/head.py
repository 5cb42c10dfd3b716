"""The drive's mechanism: a disk that turns five times a second, and a head that reads and writes a stream of bits.

A track is a ring of bits, which come at the rate at which they were recorded. Ten ones in a row are a sync mark, after
which every eight bits make a byte.

Left out: the time that the motor and the stepper take, and what a track reads as at the wrong bit rate.
"""

from array import array
from dataclasses import dataclass

from c64emu.core.native import attached_bytes, byte_array, inline, int_array, moment, unsaved, within
from c64emu.core.signals import NEVER

HALF_TRACKS = 84
TRACK_ROOM = 0x2800  # bytes of `surface` for each
SHORTEST_TRACK = 8  # bytes
TURN_CYCLES = 200_000
ZONE_BYTES = (6250, 6666, 7142, 7692)  # in one turn at each of the four bit rates
ZONE_TOLERANCE = 32  # neighbouring rates differ by a 16th, so a track within a 32nd of one was recorded at it
BIT_FRACTION = 16  # times within a cycle have so many binary places
SYNC_BITS = 0x3FF
NOISE_TAPS = 0xB400

# While a disk is changed, its edge passes the write-protect sensor on the way out, and the next one's on the way in.
CHANGE_STEP_CYCLES = 250_000
CHANGE_CYCLES = 3 * CHANGE_STEP_CYCLES


@dataclass
class Head:
    surface: bytearray = attached_bytes()
    track_bytes: "array[int]" = int_array(HALF_TRACKS, saved=False)  # from SHORTEST_TRACK to TRACK_ROOM
    written: bytearray = byte_array(HALF_TRACKS)  # 1 for each track that the host has yet to store
    written_at: int = moment(NEVER)  # when the last write ended, if there is any such track
    protected: bool = unsaved(False)
    borrowed: bool = unsaved(False)  # the surface is another machine's, and must stay as it is
    changed_at: int = moment(-CHANGE_CYCLES)  # when the disk was taken out

    half_track: int = within(HALF_TRACKS - 1)
    turning: bool = False
    writing: bool = False
    zone: int = within(3)

    at: int = moment(recent=True)  # the time that the rest holds for
    position: int = within(TRACK_ROOM * 8)  # of the next bit
    into_bit: int = within(TURN_CYCLES << BIT_FRACTION)  # for how long that has been coming
    window: int = within(SYNC_BITS)  # the last ten bits
    bit_count: int = within(7)  # how many of them belong to the next byte
    byte: int = within(0xFF)  # the last whole byte
    to_write: int = within(0xFF)  # the bits of a byte that are still to be written
    noise: int = within(0xFFFF, default=1)  # a shift register, for the random bits of a track that is blank
    ring_bits: int = unsaved(1)  # of this track
    bit_time: int = unsaved(1)

    def reset(self, now: int, half_track: int) -> None:
        self.at, self.half_track, self.changed_at = now, half_track, -CHANGE_CYCLES
        self.turning = self.writing = False
        self.zone = self.position = self.into_bit = self.window = self.bit_count = self.byte = self.to_write = 0
        self.noise = 1

    def measure_track(self) -> None:
        self.ring_bits = self.track_bytes[self.half_track] * 8
        self.bit_time = (TURN_CYCLES << BIT_FRACTION) // self.ring_bits
        self.position %= self.ring_bits
        self.into_bit = min(self.into_bit, self.bit_time - 1)

    def keep_angle(self) -> None:
        """After the ring under the head has become another."""
        self.position = self.position * self.track_bytes[self.half_track] * 8 // self.ring_bits
        self.measure_track()

    def step(self, phase: int) -> None:
        """The stepper's four coils take turns along the half tracks, and each pulls the head from its neighbours."""
        ahead = (phase - self.half_track) & 3
        if ahead & 1:
            self.half_track = min(max(self.half_track + 2 - ahead, 0), HALF_TRACKS - 1)
            self.keep_angle()

    @inline
    def in_sync(self) -> bool:
        return self.window == SYNC_BITS and self.turning and not self.writing

    @inline
    def is_changing(self, now: int) -> bool:
        return now < self.changed_at + CHANGE_CYCLES

    @inline
    def sees_light(self, now: int) -> bool:
        """Whether the write-protect sensor does."""
        if self.is_changing(now):
            return CHANGE_STEP_CYCLES <= now - self.changed_at < 2 * CHANGE_STEP_CYCLES
        return not self.protected

    @inline
    def next_byte_at(self) -> int:
        """A sync mark may yet put it off."""
        return self.at + (((8 - self.bit_count) * self.bit_time - self.into_bit - 1) >> BIT_FRACTION) + 1

    @inline
    def catch_up(self, now: int, port: int) -> bool:
        """Whether a byte has been completed. `port` is the next to write."""
        if now <= self.at:
            return False
        elapsed = now - self.at
        self.at = now
        if not self.turning:
            return False
        self.into_bit += elapsed << BIT_FRACTION
        return self.write_bits(port) if self.writing else self.read_bits()

    def read_bits(self) -> bool:
        start = self.half_track * TRACK_ROOM
        position, window, count, time = self.position, self.window, self.bit_count, self.into_bit
        present = 0 if self.is_changing(self.at) else 1
        completed: bool = False
        while time >= self.bit_time:
            time -= self.bit_time
            bit = self.surface[start + (position >> 3)] >> (~position & 7) & present
            if not (window & 7 | bit):  # with no change of flux for so long, the amplifier makes some up
                bit = self.noise & 1
                self.noise = self.noise >> 1 ^ NOISE_TAPS * bit
            position = position + 1 if position + 1 < self.ring_bits else 0
            window = (window << 1 | bit) & SYNC_BITS
            count = 0 if window == SYNC_BITS else count + 1
            if count == 8:
                count = 0
                self.byte = window & 0xFF
                completed = True
        self.position, self.window, self.bit_count, self.into_bit = position, window, count, time
        return completed

    def write_bits(self, port: int) -> bool:
        records: bool = not (self.protected or self.borrowed or self.is_changing(self.at))
        if records:
            self.begin_recording()
        completed: bool = False
        while self.into_bit >= self.bit_time:
            self.into_bit -= self.bit_time
            bit = self.to_write >> 7
            if records:
                place, shift = self.half_track * TRACK_ROOM + (self.position >> 3), ~self.position & 7
                self.surface[place] = self.surface[place] & ~(1 << shift) | bit << shift
            self.position = (self.position + 1) % self.ring_bits
            self.window = (self.window << 1 | bit) & SYNC_BITS
            self.to_write = self.to_write << 1 & 0xFF
            self.bit_count = (self.bit_count + 1) & 7
            if self.bit_count == 0:
                self.to_write = port
                completed = True
        return completed

    @inline
    def begin_recording(self) -> None:
        """A track has one bit rate, which is that of the last write."""
        self.written[self.half_track] = 1
        self.written_at = self.at
        nominal = ZONE_BYTES[self.zone]
        if abs(self.track_bytes[self.half_track] - nominal) * ZONE_TOLERANCE > nominal:
            self.track_bytes[self.half_track] = nominal
            self.keep_angle()
