"""Whatever the author types as a value, in BASIC or about machine code.

An expression is in the language of the place where the machine has stopped. But a leading `?` makes it BASIC, and
`==`, `$c000` or `.label` makes it one about machine code.
"""

import re
from collections.abc import Callable
from functools import cached_property

from c64emu.core.signals import RAM_SIZE
from c64emu.errors import InputError
from c64emu.formats.labels import Labels
from c64emu.inspect.debugger import values
from c64emu.inspect.debugger.arithmetic import FLAGS, REGISTERS, calculate, cannot_be_basic
from c64emu.inspect.debugger.evaluator import Evaluator, Value
from c64emu.inspect.debugger.guest import Guest
from c64emu.inspect.debugger.points import Variable
from c64emu.machine.engine import Engine
from c64emu.machine.memory import Memory

_BYTE = re.compile(r"\s*peek\s*\((.*)\)\s*", re.IGNORECASE)
_NAME = re.compile(r"@?\w+[$%]?(\(\))?")


def is_basic(text: str, in_code: bool) -> bool:
    return text.lstrip().startswith("?") or not (in_code or cannot_be_basic(text))


def in_both_bases(number: int) -> str:
    return f"{number} (${number:0{2 if number < 0x100 else 4}x})" if number >= 0 else str(number)


class Expressions:
    def __init__(self, real: Engine) -> None:
        self._real = real
        self.labels = Labels()

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self._real)

    def value(self, guest: Guest, text: str, in_code: bool) -> Value:
        if is_basic(text, in_code):
            return self.evaluator.evaluate(guest, text.strip().removeprefix("?"))
        number = calculate(guest, self.labels, text.strip())
        return Value(number, in_both_bases(number))

    def holds(self, guest: Guest, text: str, in_code: bool) -> bool:
        return bool(self.value(guest, text, in_code))

    def whole_number(self, guest: Guest, text: str, in_code: bool, limit: int = RAM_SIZE) -> int:
        found = self.value(guest, text, in_code)
        if isinstance(found.value, bytes) or not 0 <= found.value < limit:
            value = f", and it is {found.text}" * (text.strip() not in found.text)
            raise InputError(f"{text.strip()} must be a number from 0 to {limit - 1}{value}")
        return int(found.value)

    def variable(self, guest: Guest, text: str) -> Variable:
        return values.find_variable(guest, text.strip().removeprefix("?"), lambda part: self.value(guest, part, False))

    def whole_array(self, guest: Guest, text: str, in_code: bool) -> str | None:
        """The name of the array, if the text is no more than that."""
        if not (is_basic(text, in_code) and _NAME.fullmatch(text.strip().removeprefix("?"))):
            return None
        try:
            name = self.variable(guest, text).name
        except InputError:
            return None
        return name if name.endswith("()") and name in guest.basic.variables.entries() else None

    def assignment(self, guest: Guest, target: str, text: str, in_code: bool) -> Callable[[], None]:
        """Check an assignment to a variable, a register, a flag or `peek(address)`. Calling the result makes it."""
        name, cpu = target.strip().lower(), guest.cpu
        if byte := _BYTE.fullmatch(target):
            address, number = self.whole_number(guest, byte[1], in_code), self.whole_number(guest, text, in_code, 256)
            return lambda: Memory(guest._engine).__setitem__(address, number)
        if in_code and name in REGISTERS:
            number = self.whole_number(guest, text, in_code)
            return lambda: setattr(cpu, REGISTERS[name], number)
        if in_code and name in FLAGS:
            number = cpu.p & ~FLAGS[name] | FLAGS[name] * self.holds(guest, text, in_code)
            return lambda: setattr(cpu, "p", number)
        if in_code and not name.startswith("?"):
            raise InputError(f"{target.strip()} is not a register or a flag; for memory, write peek({target.strip()})")
        variable, value = self.variable(guest, target), self.value(guest, text, False)
        return lambda: values.assign(guest, variable, value)
