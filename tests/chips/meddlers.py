"""Random machine code that meddles with the VIC at every sort of moment, and keeps a sum of all that it reads."""

import random

START = 0xC000
LONGEST = 0xE00
SUM = 0xFB
SPRITE_PLACES = list(range(0x11))
WRITTEN = [*SPRITE_PLACES, *[0x11, 0x12, 0x15, 0x16, 0x17, 0x18, 0x19, 0x1A, 0x1B, 0x1C, 0x1D] * 2, *range(0x20, 0x2F)]
READ = [0xD011, 0xD012, 0xD013, 0xD014, 0xD019, 0xD01E, 0xD01F, 0xD01E, 0xD01F, 0xD800, 0xDE00]
# It adds the time of each interrupt to the sum, and acknowledges it.
HANDLER = bytes.fromhex("48 AD04DC 45FC 2A 85FC A90F 8D19D0 68 40")
HANDLER_AT = 0xCF00


def absolute(opcode, address):
    return bytes([opcode]) + address.to_bytes(2, "little")


def store(address, value):
    return bytes([0xA9, value]) + absolute(0x8D, address)


def add_to_sum(address):
    return absolute(0xAD, address) + bytes([0x45, SUM, 0x2A, 0x85, SUM])  # EOR, ROL, STA


def delay(chance, longest):
    loops = chance.randrange(longest)
    return bytes([0xA2, loops, 0xCA, 0xD0, 0xFD]) if loops else chance.choice([b"", b"\xea", b"\x24\x02"])


def meddle(chance, registers):
    register, value, kind = chance.choice(registers), chance.getrandbits(8), chance.random()
    if kind < 0.55:
        return store(0xD000 + register, value | 0x10 if register == 0x11 and value & 3 else value)
    if kind < 0.65:
        return absolute(chance.choice([0xEE, 0xCE, 0x0E]), 0xD000 + register)  # INC, DEC, ASL
    if kind < 0.85:
        return add_to_sum(chance.choice(READ))
    if kind < 0.88:
        return store(0xDD00, chance.randrange(3))  # any bank but the stack's
    if kind < 0.90:
        return store(0xDC01, value)  # the light pen
    return absolute(0xEE, chance.choice([0x7FFF, 0x79FF, 0xD800 + value, chance.randrange(0x4000, 0xA000)]))


def set_up(chance, written):
    code = b"\x78" + store(0xDC0D, 0x7F) + absolute(0xAD, 0xDC0D) + store(1, 0x35) + store(0xDD00, 2)
    code += store(0xFFFE, HANDLER_AT & 255) + store(0xFFFF, HANDLER_AT >> 8) + store(0xDC03, 0xFF)
    for register in sorted({*written} - {0x11, 0x1A}):
        code += store(0xD000 + register, chance.getrandbits(8))
    return code + b"\x58"


def meddler(seed, written=WRITTEN):
    """Gives bytes for each of some addresses. The code starts at START."""
    chance = random.Random(seed)
    dots = chance.getrandbits(8 * 0x8000)
    for _ in range(chance.randrange(5)):
        dots &= chance.getrandbits(8 * 0x8000)
    code = set_up(chance, written)
    loop = START + len(code)
    registers, longest = chance.sample(written, chance.randrange(2, len(written))), chance.choice([1, 3, 20, 250])
    while len(code) < LONGEST:
        code += meddle(chance, registers) + delay(chance, longest)
    return {0x4000: dots.to_bytes(0x8000), START: code + absolute(0x4C, loop), HANDLER_AT: HANDLER}


def jostler(seed):
    """As `meddler`, but its sprites keep to the raster and nearly touch, over graphics that are nearly empty."""
    chance = random.Random(seed)
    dots = bytes(1 << chance.randrange(8) if chance.random() < 0.1 else 0 for _ in range(0x4000))
    shapes, pointers = chance.randbytes(0x400), bytes(chance.sample(range(0xE0, 0xE7), 7)) + b"\xef"
    memory = {0x4000: dots, 0x7800: shapes, 0x47F8: pointers, HANDLER_AT: HANDLER}
    # At the edges of the display, where the sprites are fetched, or where the line ends
    middle, spread = chance.choice([0, 150, 330, 370, 400, 440]), chance.choice([30, 60, 120])
    places = [x % 512 for x in range(middle - spread, middle + spread)]
    high = [chance.choice(places) >> 8 for _ in range(8)]

    def move(sprite):
        return store(0xD000 + 2 * sprite, chance.choice([x & 255 for x in places if x >> 8 == high[sprite]]))

    code = set_up(chance, [0x16, 0x17]) + b"".join(map(move, range(8)))
    code += store(0xD010, sum(bit << sprite for sprite, bit in enumerate(high))) + store(0xD018, 0x18)
    code += store(0xD015, chance.getrandbits(8) | 1 << seed % 8) + store(0xD011, chance.choice([0x1B, 0x3B]))
    code += store(0xD01A, chance.choice([0, 0, 2, 4, 6]))
    loop = START + len(code)
    registers, longest = chance.sample([0x11, 0x16, 0x17, 0x1A, 0x1C, 0x1D], 2), chance.choice([2, 6, 20])
    while len(code) < LONGEST - 0x80:
        code += absolute(0xAD, 0xD012) + b"\x69\x02"  # each Y is two lines on
        code += b"".join(absolute(0x8D, 0xD001 + 2 * sprite) for sprite in range(8))
        for _ in range(8):
            changes = [meddle(chance, registers), move(chance.randrange(8)), add_to_sum(0xD01E), add_to_sum(0xD01F)]
            # Most cells hold character 0, so a line of its glyph shows under nearly any sprite.
            change = chance.choice([*changes, store(0x6000 + chance.randrange(8), chance.choice([0, 0, 0, 0x18]))])
            code += delay(chance, longest) + (b"" if change.endswith(b"\x00\xdd") else change)  # the bank stays
    return memory | {START: code + absolute(0x4C, loop)}
