"""How a 1541 records blocks on a track, in group code: five bits for every four, with no long runs of either value.

A track is a ring of bytes. Each sector on it is a sync mark, a header, a gap, another sync mark, the data and a gap.
"""

import re
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import pairwise, repeat
from operator import xor
from typing import NamedTuple

from c64emu.core.drive.head import ZONE_BYTES
from c64emu.media.geometry import BLOCK_SIZE, D64
from c64emu.media.image import BAD_DATA, BAD_HEADER, NO_DATA, NO_ERROR, NO_HEADER, NO_SYNC, WRONG_ID, Image

CODES = bytes.fromhex("0A 0B 12 13 0E 0F 16 17 09 19 1A 1B 0D 1D 1E 15")  # for each half of a byte
HEADER_MARK = 8
DATA_MARK = 7

_ZONES = {count: zone for zone, count in enumerate(sorted(set(D64.sectors[1:])))}  # by the sectors on a track
_SYNC = b"\xff" * 5
_GAP = b"\x55"
_HEADER_GAP = 9
_HEADER_BITS = 60  # those that mean something
_DATA_BITS = 2580
_TO_BASE_32 = str.maketrans("0123456789abcdef", "".join("0123456789abcdefghijklmnopqrstuv"[code] for code in CODES))
_BYTES = {f"{CODES[byte >> 4]:05b}{CODES[byte & 15]:05b}": byte for byte in range(256)}
_TEN_BITS = re.compile(".{10}")
_SYNC_END = re.compile("11111111110")


class Sector(NamedTuple):
    error: int = NO_HEADER
    block: bytes = bytes(BLOCK_SIZE)
    disk_id: bytes = b""
    data_at: int | None = None  # the bit of the ring at which its data starts


def zone_of(track: int) -> int:
    """Which of the four bit rates it is recorded at."""
    return _ZONES[D64.sectors[track]]


def encode(data: bytes) -> bytes:
    """Four bytes, or a multiple of that."""
    return int(data.hex().translate(_TO_BASE_32), 32).to_bytes(len(data) * 5 // 4)


def sectors_of(image: Image, track: int) -> list[Sector]:
    """An image of blocks has no headers, so they are given the ID that is in its directory."""
    disk_id = image.peek(D64.offset_of(D64.header) + D64.id_at, 2)
    addresses = [(track, number) for number in range(D64.sectors[track])]
    return [Sector(image.error_byte(at), image.peek(D64.offset_of(at), BLOCK_SIZE), disk_id) for at in addresses]


def record_track(track: int, sectors: Sequence[Sector]) -> bytes:
    """As the DOS formats and fills it, with the damage that each sector's error stands for."""
    length = ZONE_BYTES[zone_of(track)]
    parts = (_record(track, number, sector) for number, sector in enumerate(sectors))
    return b"".join(part.ljust(length // len(sectors), _GAP) for part in parts).ljust(length, _GAP)


def _record(track: int, number: int, sector: Sector) -> bytes:
    error = sector.error
    names = bytes([number, track, *(byte ^ 0xFF * (error == WRONG_ID) for byte in reversed(sector.disk_id))])
    start = bytes([HEADER_MARK * (error != NO_HEADER), reduce(xor, names, 0xFF * (error == BAD_HEADER))])
    sync = _GAP * len(_SYNC) if error == NO_SYNC else _SYNC
    return sync + encode(start + names + b"\x0f\x0f") + _GAP * _HEADER_GAP + sync + _record_data(sector)


def _record_data(sector: Sector) -> bytes:
    checksum = _checksum(sector.block) ^ 0xFF * (sector.error == BAD_DATA)
    return encode(bytes([DATA_MARK * (sector.error != NO_DATA)]) + sector.block + bytes([checksum, 0, 0]))


def _checksum(block: bytes) -> int:
    """The XOR of all its bytes, found by folding it in half again and again."""
    value, bits = int.from_bytes(block), 8 * BLOCK_SIZE
    while bits > 8:
        bits //= 2
        value ^= value >> bits
    return value & 0xFF


def _bits(ring: bytes) -> str:
    return f"{int.from_bytes(ring):0{8 * len(ring)}b}"


def _decode(bits: str, start: int, count: int) -> bytes:
    return bytes(map(_BYTES.get, _TEN_BITS.findall(bits, start, start + count), repeat(0xFF)))


@lru_cache(256)
def read_track(track: int, ring: bytes) -> tuple[Sector, ...]:
    """Every sector that the track should have, as the DOS would find it."""
    length = 8 * len(ring)
    bits = _bits(ring) * (3 + _DATA_BITS // length)
    starts = [found.end() - 1 for found in _SYNC_END.finditer(bits)]
    sectors = [Sector(NO_HEADER if starts else NO_SYNC)] * D64.sectors[track]
    for start, data_at in pairwise(starts):
        if start >= length + 10:  # which is where it has come round to the first sync mark that it could see
            break
        mark, checksum, number, on_track, *disk_id = _decode(bits, start, _HEADER_BITS)
        if (mark, on_track) != (HEADER_MARK, track) or number >= len(sectors) or sectors[number].data_at is not None:
            continue
        if reduce(xor, disk_id, checksum ^ number ^ track):
            sectors[number] = Sector(BAD_HEADER)
            continue
        data_at %= length
        data = _decode(bits, data_at, _DATA_BITS)
        error = NO_DATA if data[0] != DATA_MARK else BAD_DATA if _checksum(data[1:-1]) != data[-1] else NO_ERROR
        sectors[number] = Sector(error, data[1:-1], bytes(reversed(disk_id)), data_at)
    return tuple(sectors)


def rewrite(ring: bytes, data_at: int, block: bytes) -> bytes:
    """Put a block in place of the data that starts at this bit. The rest of the track stays as it is."""
    bits, new = _bits(ring), _bits(_record_data(Sector(NO_ERROR, block)))
    turned = (new + (bits[data_at:] + bits[:data_at])[len(new) :])[: len(bits)]
    back = len(bits) - data_at
    return int(turned[back:] + turned[:back], 2).to_bytes(len(ring))
