"""BASIC's five-byte numbers, to and from Python's. A Python float holds any of them exactly."""

import math

from c64emu.errors import InputError

FLOAT_SIZE = 5
_BIAS = 128
_TOP_BIT = 1 << 31  # always set in a mantissa, so its place holds the sign


def unpack_float(packed: bytes) -> float:
    if not packed[0]:
        return 0.0
    mantissa = int.from_bytes(packed[1:FLOAT_SIZE])
    size = math.ldexp(mantissa | _TOP_BIT, packed[0] - _BIAS - 32)
    return -size if mantissa & _TOP_BIT else size


def pack_float(value: float) -> bytes:
    """The nearest number that BASIC has. Below 2.9e-39 that is zero."""
    if math.isfinite(value):
        fraction, exponent = math.frexp(abs(value))
        mantissa = round(math.ldexp(fraction, 32))
        if mantissa >> 32:
            mantissa, exponent = _TOP_BIT, exponent + 1
        if not mantissa or exponent <= -_BIAS:
            return bytes(FLOAT_SIZE)
        if exponent < _BIAS:
            return bytes([exponent + _BIAS]) + (mantissa if value < 0 else mantissa ^ _TOP_BIT).to_bytes(4)
    raise InputError(f"{value} does not fit in a BASIC number, which goes up to 1.7e38")
