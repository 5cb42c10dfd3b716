"""BASIC V2's arithmetic in Python, to the last bit and with the original's faults, as a reference for the ROM."""

import re
from typing import NamedTuple

OVERFLOW, ILLEGAL_QUANTITY, DIVISION_BY_ZERO = 15, 14, 20
TOP = 1 << 39


class Refused(Exception):
    """A BASIC error; the argument is its number."""


class Number(NamedTuple):
    """A working value: `bits` is the 32-bit mantissa and 8 extra bits, and an exponent of 0 means zero."""

    exponent: int = 0
    bits: int = 0
    negative: bool = False

    def __bool__(self):
        return self.exponent != 0

    def __neg__(self):
        return self._replace(negative=not self.negative) if self else self

    def __abs__(self):
        return self._replace(negative=False)


ZERO = Number()


def unpack(packed):
    mantissa = int.from_bytes(packed[1:5])
    return Number(packed[0], mantissa << 8 | TOP, mantissa >> 31 == 1) if packed[0] else ZERO


def pack(v):
    v = rounded(v)
    return bytes([v.exponent]) + ((v.bits & ~TOP) >> 8 | v.negative << 31).to_bytes(4)


def constants(*texts):
    return [unpack(bytes.fromhex(word)) for text in texts for word in text.split()]


ONE, HALF, QUARTER, TEN, MIN_INTEGER = constants("8100000000 8000000000 7F00000000 8420000000 9080000000")
LOW, HIGH, BILLION = constants("9B3EBC1FFD 9E6E6B27FD 9E6E6B2800")
ROOT_HALF, ROOT_TWO, LN_TWO, LOG2_E = constants("803504F334 813504F334 80317217F8 8138AA3B29")
HALF_PI, TWO_PI, RND_MULTIPLIER, RND_ADDEND = constants("81490FDAA2 83490FDAA2 9835447A00 6828B14600")
LOG_SERIES = constants("7F5E56CB79 80139B0B64 8076389316 8238AA3B20")
EXP_SERIES = constants("7134583E56 74167EB31B 772FEEE385 7A1D841C2A 7C6359580A 7E75FDE7C6 8031721810 8100000000")
SIN_SERIES = constants("84E61A2D1B 862807FBF8 8799688901 872335DFE1 86A55DE728 83490FDAA2")
ATN_SERIES = constants(
    "76B383BDD3 791EF4A6F5 7B83FCB010 7C0C1F67CA 7CDE53CBC1 7D1464704C",
    "7DB7EA517A 7D6330887E 7E9244993A 7E4CCC91C7 7FAAAAAA13 8100000000",
)


def normalised(exponent, bits, negative=False):
    shift = 40 - bits.bit_length()
    exponent -= shift
    if bits < 256 or exponent <= 0:
        return ZERO
    if exponent > 255:
        raise Refused(OVERFLOW)
    return Number(exponent, bits << shift if shift >= 0 else bits >> -shift, negative)


def from_integer(n):
    return normalised(160, abs(n) << 8, n < 0)


def rounded(v):
    return normalised(v.exponent, (v.bits + 128) & ~255, v.negative) if v else ZERO


def floor(v):
    return (-v.bits if v.negative else v.bits) >> (168 - v.exponent) if v else 0


def add(a, b):
    if not a or not b:
        return b or a
    exponent = max(a.exponent, b.exponent)
    left, right = (v.bits >> (exponent - v.exponent) for v in (a, b))
    if a.negative == b.negative:
        return normalised(exponent, left + right + (a.exponent == b.exponent), a.negative)
    return normalised(exponent, abs(left - right), a.negative if left > right else b.negative)


def subtract(a, b):
    return add(a, -b)


def multiply(a, b):
    if not a or not b:
        return ZERO
    exponent = a.exponent + b.exponent - 128
    if exponent > 255:
        raise Refused(OVERFLOW)
    product, previous = 0, None
    for byte in b.bits.to_bytes(5, "little"):
        product = (product >> 8) + byte * (a.bits >> 8) >> (byte == previous == 0)
        previous = byte
    return normalised(exponent, product, a.negative != b.negative)


def divide(a, b):
    if not b:
        raise Refused(DIVISION_BY_ZERO)
    b = rounded(b)
    if not a:
        return ZERO
    exponent = a.exponent - b.exponent + 129
    if exponent > 255:
        raise Refused(OVERFLOW)
    return normalised(exponent, 64 * ((a.bits << 33) // b.bits), a.negative != b.negative and exponent != 1)


def times_ten(v):
    v = rounded(v)
    return normalised(v.exponent, v.bits * 10, v.negative)


def divide_by_ten(v):
    return divide(abs(rounded(v)), TEN)


def sign(v):
    return (-1 if v.negative else 1) if v else 0


def compare(v, p):
    """-1, 0 or 1 as the working value v is less than, equal to or greater than the rounded value p."""
    if sign(v) != sign(p) or not v:
        return (sign(v) > sign(p)) - (sign(v) < sign(p))
    low, other_low = (v.bits >> 8 & 255) + (v.bits >> 7 & 1), p.bits >> 8 & 255
    left = v.exponent, v.bits >> 16, low if other_low else low & 255
    right = p.exponent, p.bits >> 16, other_low
    return ((left > right) - (left < right)) * sign(v)


def whole(v):
    return v if v.exponent >= 160 else from_integer(floor(v))


def to_signed_word(v):
    if v.exponent >= 144 and compare(v, MIN_INTEGER):
        raise Refused(ILLEGAL_QUANTITY)
    return (floor(v) + 0x8000) % 0x10000 - 0x8000


def to_stored_integer(v):
    near = rounded(v)
    extra = v.bits & 127 if near.exponent > v.exponent else v.bits * 2 & 255
    return to_signed_word(near._replace(bits=near.bits | extra))


def to_address(v):
    if v.negative or v.exponent >= 145:
        raise Refused(ILLEGAL_QUANTITY)
    return floor(v)


def parse(text):
    form = r"([-+]?)(\d*)\.?(\d*)(?:E([-+]?)(\d*))?"
    lead, before, after, exponent_sign, exponent = re.match(form, text.replace(" ", "")).groups("")
    v, n = ZERO, 0
    for digit in before + after:
        v = add(rounded(times_ten(v)), from_integer(int(digit)))
    for digit in exponent:
        if n >= 10 and exponent_sign != "-":
            raise Refused(OVERFLOW)
        n = 10 * n + int(digit) if n < 10 else 100
    scale = ((-n if exponent_sign == "-" else n) - len(after) + 128) % 256 - 128
    for _ in range(abs(scale)):
        v = times_ten(v) if scale > 0 else divide_by_ten(v)
    return -v if lead == "-" else v


def to_text(v):
    lead, v, scale = "-" if v.negative else " ", abs(v), 0
    if not v:
        return " 0"
    if v.exponent <= 128:
        v, scale = multiply(BILLION, v), -9
    while compare(v, HIGH) > 0:
        v, scale = divide_by_ten(v), scale + 1
    while compare(v, LOW) <= 0:
        v, scale = times_ten(v), scale - 1
    digits = str(floor(add(HALF, v)))
    if scale == -10:
        return f"{lead}.0{digits}".rstrip("0")
    point, exponent = (scale + 9, "") if -9 <= scale <= 0 else (1, f"E{scale + 8:+03}")
    return f"{lead}{digits[:point]}.{digits[point:]}".rstrip("0").rstrip(".") + exponent


def polynomial(series, v):
    u = rounded(v)
    result = add(series[1], multiply(series[0], u))
    for coefficient in series[2:]:
        result = add(coefficient, multiply(u, result))
    return result


def odd_polynomial(series, v):
    t = rounded(v)
    return multiply(t, polynomial(series, multiply(t, t)))


def log(v):
    if sign(v) <= 0:
        raise Refused(ILLEGAL_QUANTITY)
    z = subtract(ONE, divide(ROOT_TWO, add(ROOT_HALF, v._replace(exponent=128))))
    fraction = add(-HALF, odd_polynomial(LOG_SERIES, z))
    return multiply(LN_TWO, add(rounded(fraction), from_integer(v.exponent - 128)))


def exp(v):
    t = multiply(LOG2_E, v)
    if not t:
        return ONE
    bits = t.bits + 80
    t = normalised(t.exponent + 1, TOP + bits % 256, t.negative) if bits >> 40 else t._replace(bits=bits)
    n = floor(t._replace(bits=t.bits & ~255)) if t.exponent < 136 else -128 if t.negative else 127
    if n == 127:
        raise Refused(OVERFLOW)
    if n == -128:
        return ZERO
    result = polynomial(EXP_SERIES, -subtract(from_integer(n), t))
    return normalised(result.exponent + n, result.bits)


def power(a, b):
    if not a or not b:
        return ZERO if b else ONE
    y = rounded(b)
    if a.negative and whole(y) != y:
        raise Refused(ILLEGAL_QUANTITY)
    result = exp(multiply(y, log(abs(a))))
    return -result if a.negative and y.exponent < 160 and floor(y) % 2 else result


def sqr(v):
    return power(rounded(v), HALF)


def folded_angle(v):
    """The angle in turns between -1/4 and 1/4 that has the same sine, and whether the cosine is zero or less."""
    turns = rounded(divide(rounded(v), TWO_PI))
    g = subtract(QUARTER, subtract(turns, whole(turns)))
    if not g.negative:
        return add(QUARTER, -g), False
    h = add(HALF, g)
    return -add(QUARTER, -abs(h)), not h.negative


def sin(v):
    return odd_polynomial(SIN_SERIES, folded_angle(v)[0])


def cos(v):
    return sin(add(HALF_PI, v))


def tan(v):
    z, left_half = folded_angle(v)
    w = add(QUARTER, -abs(rounded(z)))
    return divide(rounded(sin(v)), odd_polynomial(SIN_SERIES, -w if left_half else w))


def atn(v):
    if v.exponent <= 128:
        result = odd_polynomial(ATN_SERIES, abs(v))
    else:
        result = subtract(HALF_PI, odd_polynomial(ATN_SERIES, divide(ONE, abs(v))))
    return -result if v.negative else result


def rnd(seed, v):
    """For an argument that is not zero."""
    w = v if v.negative else add(RND_ADDEND, multiply(RND_MULTIPLIER, seed))
    return rounded(normalised(128, int.from_bytes((w.bits >> 8).to_bytes(4), "little") << 8 | w.exponent))
