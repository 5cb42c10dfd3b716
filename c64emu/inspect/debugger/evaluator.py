"""BASIC expressions, which the ROM works out on a replica, so that nothing changes."""

import re
from contextlib import suppress
from typing import NamedTuple

from c64emu.core.signals import BREAKPOINT, CURRENT_LINE, OUTPUT_DEVICE, STACK, TEXT_POINTER, TRAP_BREAK
from c64emu.core.statements import ERROR_VECTOR, READY_VECTOR
from c64emu.errors import Halted, InputError
from c64emu.formats.lines import split_lines
from c64emu.formats.program import parse_text
from c64emu.formats.spelling import STRING
from c64emu.inspect.debugger.guest import Guest, Replica
from c64emu.inspect.debugger.keyframes import replica_state
from c64emu.inspect.ending import read_ending
from c64emu.inspect.floats import unpack_float
from c64emu.inspect.text import short_names
from c64emu.inspect.variables import string_text
from c64emu.machine.cells import INPUT_PAGE
from c64emu.machine.engine import Engine

RETURN_ADDRESS = 0x02A7  # spare RAM with a breakpoint, where each call ends, and READY after an error
# Entry points and cells that every ROM set has.
EVALUATE, TAKE_STRING, PACK_NUMBER, FORMAT_NUMBER = 0xAD9E, 0xB6A3, 0xBBD4, 0xBDDD
DEFAULT_HANDLERS = {ERROR_VECTOR: 0xE38B, READY_VECTOR: RETURN_ADDRESS}
VALUE_IS_STRING, NO_SUBSCRIPTS, CHANNEL, NEXT_DESCRIPTOR = 0x0D, 0x10, 0x13, 0x16
FIRST_DESCRIPTOR = 0x19
ALL_ROMS = 0x2F, 0x37  # in the CPU's port
EMPTY_STACK = 0xF8
LONGEST_TEXT = 88
SECONDS = 120  # emulated; enough for the original's garbage collection in all but the worst cases
_STRING_OR_LONG_NAME = re.compile(rf"{STRING}|@\w+[$%]?")


class Value(NamedTuple):
    value: float | bytes
    text: str  # a number as BASIC prints it, or a string in quotes

    def __bool__(self) -> bool:
        return bool(self.value)


def with_short_names(engine: Engine, text: str) -> str:
    names = short_names(engine) if "@" in text else {}

    def shorten(match: re.Match[str]) -> str:
        if match[0].startswith('"'):
            return match[0]
        if match[0].lower() not in names:
            raise InputError(f"the source has no name {match[0]}")
        return names[match[0].lower()]

    return _STRING_OR_LONG_NAME.sub(shorten, text)


class Evaluator:
    def __init__(self, original: Engine) -> None:
        self._replica = Replica(original)
        self._engine = self._replica._engine
        self._replica.cpu.traps.set(self, [(range(RETURN_ADDRESS, RETURN_ADDRESS + 1), TRAP_BREAK)])
        self._tokenised: dict[tuple[str, bool], bytes] = {}

    def evaluate(self, guest: Guest, text: str) -> Value:
        """Raises InputError with BASIC's own message."""
        engine, memory = self._engine, self._engine.memory
        tokens = self._tokenise(with_short_names(guest._engine, text), guest.screen.lower_case)
        self._copy(guest._engine)
        memory[INPUT_PAGE : INPUT_PAGE + len(tokens) + 1] = tokens + b"\0"
        engine.set_word(TEXT_POINTER, INPUT_PAGE)
        self._call(EVALUATE, text)
        if memory[engine.word(TEXT_POINTER)]:
            raise InputError(f"?SYNTAX ERROR in {text}")
        if memory[VALUE_IS_STRING]:
            self._call(TAKE_STRING, text)
            start = engine.bus.x | engine.bus.y << 8
            string = bytes(memory[start : start + engine.bus.a])
            return Value(string, f'"{string_text(string, guest.screen.lower_case)}"')
        engine.bus.x, engine.bus.y = INPUT_PAGE.to_bytes(2, "little")
        self._call(PACK_NUMBER, text)
        number = unpack_float(bytes(memory[INPUT_PAGE : INPUT_PAGE + 5]))
        self._call(FORMAT_NUMBER, text)
        return Value(number, bytes(memory[STACK : STACK + 0x20]).partition(b"\0")[0].decode("latin-1").strip().lower())

    def coming_error(self, guest: Guest) -> str:
        """The message that BASIC is about to print, when it has just jumped through its error vector."""
        self._copy(guest._engine, for_a_call=False)
        self._engine.bus.pc = DEFAULT_HANDLERS[ERROR_VECTOR]
        self._run()
        return self._error() or "a BASIC error"

    def _tokenise(self, text: str, lower_case: bool) -> bytes:
        if (text, lower_case) not in self._tokenised:
            if not text.strip() or not text.isprintable():
                raise InputError("give an expression, on one line")
            code = re.sub(rf'{STRING}|[^"]+', lambda part: part[0] if part[0][0] == '"' else part[0].lower(), text)
            try:
                body = parse_text(f"0 ?{code if lower_case else code.lower()}", "", "petcat").body
            except InputError as error:
                raise InputError(f"cannot read {text[:LONGEST_TEXT]}: {getattr(error, 'cause', error)}") from None
            if len(tokens := next(iter(split_lines(body))).text[1:]) > LONGEST_TEXT:
                raise InputError(f"an expression has at most {LONGEST_TEXT} characters and keywords")
            self._tokenised[text, lower_case] = tokens
        return self._tokenised[text, lower_case]

    def _copy(self, original: Engine, for_a_call: bool = True) -> None:
        """Copy the machine. BASIC may be in the middle of anything, so for a call its temporary state is cleared."""
        engine, bus, memory = self._engine, self._engine.bus, self._engine.memory
        self._replica.become(replica_state(original) | {"drive": {}})
        if computer := original.peripherals.computer:
            computer.share_with(bus)
        for vector, handler in DEFAULT_HANDLERS.items():
            engine.set_word(vector, handler)
        memory[CHANNEL], memory[OUTPUT_DEVICE - 1], memory[OUTPUT_DEVICE] = 0, 0, 3
        if for_a_call:
            for address, value in enumerate(ALL_ROMS):
                bus.write_at(address, value, engine.now)
            memory[NO_SUBSCRIPTS], memory[NEXT_DESCRIPTOR], memory[CURRENT_LINE + 1] = 0, FIRST_DESCRIPTOR, 0xFF
            bus.halted, bus.d, bus.i = 0, 0, 1

    def _call(self, routine: int, text: str) -> None:
        engine, bus = self._engine, self._engine.bus
        engine.set_word(STACK + EMPTY_STACK - 1, RETURN_ADDRESS - 1)
        bus.s, bus.pc = EMPTY_STACK - 2, bus.pass_guard(routine) if bus.guard.detours[routine] else routine
        printed = engine.printed_total
        if not self._run():
            raise InputError(f"BASIC did not come back from {text}")
        if engine.printed_total != printed and (error := self._error()):
            raise InputError(f"{error} in {text}")

    def _run(self) -> bool:
        with suppress(Halted):
            return bool(self._engine.advance(self._engine.after(SECONDS), BREAKPOINT) & BREAKPOINT)
        return False

    def _error(self) -> str | None:
        ending = read_ending(self._engine)
        return " ".join(ending.message.split()) if ending and ending.message else None
