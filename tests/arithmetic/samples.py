"""Random operands that lean towards the edges: short mantissas, runs of set bits, and extreme exponents."""

from arithmetic.model import TOP, ZERO, Number, from_integer


def working(chance, near=None):
    """A value with extra bits. With `near`, it is often of about that size, or nearly the same."""
    kind = chance.random()
    if kind < 0.03:
        return ZERO
    if kind < 0.25:
        return from_integer(chance.choice([1, 1, -1]) * chance.getrandbits(chance.choice([2, 4, 8, 11, 16, 31])))
    kept = chance.choice([1, 2, 5, 5, 5])
    data = [chance.choice([0, 0, 255, 128, *[chance.getrandbits(8)] * 4]) if at < kept else 0 for at in range(5)]
    bits = int.from_bytes(bytes(data)) | TOP
    if kind < 0.3:
        bits = chance.choice([TOP + chance.getrandbits(10), 2 * TOP - 1 - chance.getrandbits(9)])
    exponent = chance.choice([chance.randint(1, 255), chance.randint(120, 165), chance.randint(126, 146)])
    if chance.random() < 0.08:
        exponent = chance.choice([1, 2, 3, 127, 128, 129, 144, 253, 254, 255])
    if near and chance.random() < 0.5:
        exponent = near.exponent + chance.choice([0, 0, 1, -1, chance.randint(-42, 42)])
        if chance.random() < 0.4:
            bits = min(
                max(near.bits + chance.randint(-1, 1) * chance.getrandbits(chance.randint(1, 34)), TOP), 2 * TOP - 1
            )
    return Number(min(max(exponent, 1), 255), bits, chance.random() < 0.4)


def stored(chance):
    """A value without extra bits."""
    value = working(chance)
    return value._replace(bits=value.bits & ~255)


def numeral(chance):
    """The text of an unsigned number, tidy or not."""

    def digits(*lengths):
        return "".join(chance.choices("00123456789999", k=chance.choice(lengths)))

    text = digits(0, 1, 1, 2, 3, 4, 5, 5, 6, 9, 10, 14)
    if chance.random() < 0.5 or not text:
        text += "." + digits(0, 1, 2, 5, 9, 12)
    if chance.random() < 0.3:
        text += (
            "E" + chance.choice(["", "+", "-", "-"]) + chance.choice([str(chance.randrange(42)), digits(0, 1, 2, 3)])
        )
    if chance.random() < 0.1:
        at = chance.randint(1, len(text))
        text = f"{text[:at]} {text[at:]}"
    return text
