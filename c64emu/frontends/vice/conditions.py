"""Numbers, addresses and conditions as VICE's monitor spells them."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from c64emu.errors import InputError
from c64emu.frontends.vice.memspace import BANKS, REGISTERS, Memspace
from c64emu.inspect.debugger.parser import OPERATIONS, Parser, Term

NAMED = {register.name: register for register in REGISTERS if register.name.isalpha()}
NAMED |= {"RL": NAMED["LIN"], "CY": NAMED["CYC"]}
RADIXES = {"$": 16, "%": 2, "+": 10, "&": 8}


def number(word: str, labels: Mapping[str, int]) -> int:
    """A number is hexadecimal unless a prefix says otherwise. A label starts with a dot."""
    word = re.sub("^[cC]:", "", word)
    if word.startswith("."):
        if word[1:] not in labels:
            raise InputError(f"there is no label {word!r}")
        return labels[word[1:]]
    radix = RADIXES.get(word[:1])
    try:
        value = int(word[1:], radix) if radix else int(word, 16)
    except ValueError:
        raise InputError(f"{word!r} is not a number, a label or a register of the C64") from None
    if not 0 <= value <= 0xFFFF:
        raise InputError(f"{word!r} does not fit into 16 bits")
    return value


def parse_condition(text: str, memspace: Memspace, labels: Mapping[str, int]) -> Callable[[], int]:
    return partial(_Parser(text, labels).parse(), memspace)


class _Parser(Parser[Memspace]):
    """As in VICE, all operators have the same precedence, and a division by zero gives 0."""

    TOKEN = re.compile(r"@\w+:|[=!<>]=|&&|\|\||(?:\w+:)?[$%.]?\w+|\S")
    LEVELS = (OPERATIONS | {"/": lambda left, right: left // right if right else 0},)

    def __init__(self, text: str, labels: Mapping[str, int]) -> None:
        super().__init__(text)
        self._labels = labels

    def operand(self) -> Term[Memspace]:
        token = self.take()
        if token.startswith("@") and (bank := BANKS.get(token[1:-1].lower())) is not None:
            address = self.primary()
            return lambda memspace: memspace.read(bank, address(memspace) & 0xFFFF, 1)[0]
        if register := NAMED.get(token.upper().removeprefix("C:").removeprefix(".")):
            return lambda memspace: memspace.register(register)
        value = number(token + self.take() if token in RADIXES else token, self._labels)
        return lambda _: value


def key_codes(text: str) -> bytes:
    """PETSCII for the text of `-keybuf`, where a small letter is the plain key and C's escapes count."""

    def code(match: re.Match[str]) -> str:
        if match[1]:
            return chr(int(match[1], 16))
        plain = {"n": "\r", "r": "\r"}.get(match[2], match[2]) if match[2] else match[0].replace("\n", "\r")
        if not plain.isascii():
            raise InputError(f"no key gives {plain!r}; write its PETSCII code, as in \\x5c")
        return chr(ord(plain) | 0x80) if plain.isupper() else plain.upper()

    return re.sub(r"\\x([0-9a-fA-F]{1,2})|\\(.)|.", code, text, flags=re.DOTALL).encode("latin-1")
