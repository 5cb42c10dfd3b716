"""Recognises a loop that multiplies by shifting and adding, and writes what it comes to in the host's arithmetic.

The host's processor cannot predict the branches of such a loop, as they follow the bits of a number. The closed form
leaves every cell, register and flag as the loop does, and takes the same number of cycles.
"""

from typing import NamedTuple

from builder.translate.code import Code, Step

# The product is A, p1 to p4. The multiplier's first bit is in C, and the others are in `bits`, under a marker bit.
LOOP = """
bcc shift
tay, clc, lda p3, adc m3, sta p3, lda p2, adc m2, sta p2, lda p1, adc m1, sta p1, tya, adc m0
ror, ror p1, ror p2, ror p3, ror p4, lsr bits
bcc shift
bne add
"""
TABLES = f"""
cdef unsigned char[256] BIT_LENGTH = {[byte.bit_length() for byte in range(256)]}
cdef unsigned char[256] BIT_COUNT = {[byte.bit_count() for byte in range(256)]}
"""
LOCALS = "turns, factor, spent, addend, product, last"
CHANGES = frozenset({"a", "y", "c", "v", "nz"})

FIND = """\
turns = BIT_LENGTH[{bits}]
factor = ({bits} << 1 | r.c) & (1 << turns) - 1
spent = {least} + turns * {each_bit} + BIT_COUNT[factor >> 1] * {each_one} + r.c * {first_one}"""
# Y and V are left from the last addition.
MULTIPLY = """\
addend = (({m0} * 256LL + {m1}) * 256 + {m2}) * 65536 + {m3} * 256
product = (((r.a * 256 + {p1}) * 256 + {p2}) * 256 + {p3}) * 256 + {p4} + factor * addend
if factor:
    last = BIT_LENGTH[factor] - 1
    r.a = r.y = (product >> last) - addend >> 32
    r.c = (product >> last + 32) - r.a - {m0}
    adc(r, {m0})
product >>= turns
r.a = product >> 32
{p1} = product >> 24
{p2} = product >> 16
{p3} = product >> 8
{p4} = product
{bits} = lsr(r, 1)
r.cycles += spent"""


class Multiplication(NamedTuple):
    steps: list[Step]
    cells: list[int]
    find: list[str]  # works out `spent`, the cycles, and `turns`, which is 0 if the loop never ends
    lines: list[str]


def multiplication_at(code: Code, address: int) -> Multiplication | None:
    names: dict[str, int] = {}
    parts: list[list[Step]] = []
    for line in LOOP.strip().splitlines():
        parts.append([])
        for name, _, operand in (each.partition(" ") for each in line.split(", ")):
            step = code.steps.get(address)
            if not step or step.instruction.name != name or step.instruction.mode not in ("zp", "rel", "a", "-"):
                return None
            value = step.target or step.operand
            if (step.instruction.size > 1) != bool(operand) or names.setdefault(operand, value) != value:
                return None
            parts[-1].append(step)
            address = step.following
    (first,), add, shift, (again,), (more,) = parts
    cells = {name: at for name, at in names.items() if name not in ("", "add", "shift")}
    is_plain = len(set(cells.values())) == len(cells) and not any(code.bus.traps[at] for at in cells.values())
    if not is_plain or (names["add"], names["shift"]) != (add[0].address, shift[0].address):
        return None

    adding, shifting = (sum(step.instruction.cycles for step in part) for part in (add, shift))
    values = {name: f"bus.memory[{at}]" for name, at in cells.items()} | {
        "least": first.taken_cycles - again.taken_cycles + again.instruction.cycles + more.instruction.cycles,
        "each_bit": shifting + again.taken_cycles,
        "each_one": again.instruction.cycles + more.taken_cycles + adding - again.taken_cycles,
        "first_one": first.instruction.cycles + adding - first.taken_cycles,
    }
    find, lines = (template.format_map(values).splitlines() for template in (FIND, MULTIPLY))
    return Multiplication([step for part in parts for step in part], list(cells.values()), find, lines)
