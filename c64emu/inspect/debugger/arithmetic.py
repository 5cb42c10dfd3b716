"""Expressions about machine code, such as `a == $41 && peek(count) > 3`."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from c64emu.core.signals import RAM_SIZE
from c64emu.errors import InputError
from c64emu.formats.labels import Labels
from c64emu.formats.spelling import STRING
from c64emu.inspect.debugger.guest import Guest
from c64emu.inspect.debugger.parser import OPERATIONS, Parser, Term

REGISTERS = {"a": "a", "x": "x", "y": "y", "s": "s", "sp": "s", "p": "p", "pc": "pc"}
FLAGS = {"n": 0x80, "v": 0x40, "d": 0x08, "i": 0x04, "z": 0x02, "c": 0x01}
RADIXES = {"$": 16, "%": 2}
PRECEDENCE = ("|| or", "&& and", "== = != <> < <= > >=", "| ^", "&", "+ -", "* /")  # from the lowest
SPELLINGS = {"or": "||", "and": "&&", "=": "==", "<>": "!="}
OPERATORS = OPERATIONS | {"^": operator.xor} | {other: OPERATIONS[usual] for other, usual in SPELLINGS.items()}
PREFIXES: dict[str, Callable[[int], int]] = {"-": operator.neg, "<": lambda a: a & 0xFF, ">": lambda a: a >> 8 & 0xFF}
READERS = {"peek": 1, "word": 2}  # and their sizes
_NOT_BASIC = re.compile(r"[=!]=|&|\||(?<![\w])(?:\$[0-9a-f]|\.[a-df-z_]|word\()", re.IGNORECASE)


class Scope(NamedTuple):
    guest: Guest
    labels: Labels


def cannot_be_basic(text: str) -> bool:
    return bool(_NOT_BASIC.search(re.sub(STRING, "", text)))


def calculate(guest: Guest, labels: Labels, text: str) -> int:
    try:
        return int(parse(text)(Scope(guest, labels)))
    except ZeroDivisionError:
        raise InputError(f"{text} divides by zero") from None


@lru_cache(256)
def parse(text: str) -> Term[Scope]:
    return _Parser(text).parse()


class _Parser(Parser[Scope]):
    TOKEN = re.compile(r"\$[0-9a-fA-F]+|%[01]+|[.@]?\w+(?:[.:]+\w+)*|[=!<>]=|<>|&&|\|\||\S", re.ASCII)
    LEVELS = tuple({name: OPERATORS[name] for name in level.split()} for level in PRECEDENCE)

    def operand(self) -> Term[Scope]:
        if self.next in PREFIXES:
            prefix, operand = PREFIXES[self.take()], self.primary()
            return lambda scope: prefix(operand(scope))
        if not re.fullmatch(r"\w", self.next[-1:], re.ASCII):
            raise self.missing("a value")
        token = self.take()
        if token.lower() in READERS and self.next == "(":
            size, address = READERS[token.lower()], self.primary()
            return lambda scope: _read(scope.guest, address(scope), size)
        if token[0] in RADIXES or token.isdigit():
            value = int(token[1:], RADIXES[token[0]]) if token[0] in RADIXES else int(token)
            return lambda _: value
        return partial(_value_of, token)


def _read(guest: Guest, address: int, size: int) -> int:
    return int.from_bytes([guest._engine.bus.inspect((address + at) % RAM_SIZE) for at in range(size)], "little")


def _value_of(name: str, scope: Scope) -> int:
    if register := REGISTERS.get(name.lower()):
        return int(getattr(scope.guest.cpu, register))
    if flag := FLAGS.get(name.lower()):
        return bool(scope.guest.cpu.p & flag)
    if (address := scope.labels.find(name)) is None:
        raise InputError(f"{name} is neither a register, a flag nor a label")
    return address
