"""Parses whole-number expressions, for the debugger's syntax and for that of VICE's monitor."""

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from c64emu.errors import InputError

MOST_CHARACTERS, MOST_TOKENS = 1000, 200  # these bound the size of the numbers, and the nesting
Scope = TypeVar("Scope")  # what gives the names in an expression their values
Term = Callable[[Scope], int]
Operation = Callable[[int, int], int]
OPERATIONS: dict[str, Operation] = {
    "||": lambda left, right: bool(left or right),
    "&&": lambda left, right: bool(left and right),
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "|": operator.or_,
    "&": operator.and_,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Parser(ABC, Generic[Scope]):
    """It reads operators and parentheses. A subclass says which operators there are, and reads the operands."""

    TOKEN: re.Pattern[str]
    LEVELS: Sequence[Mapping[str, Operation]]  # of precedence, from the lowest; each goes from left to right

    def __init__(self, text: str) -> None:
        if len(text) > MOST_CHARACTERS or len(tokens := self.TOKEN.findall(text)) > MOST_TOKENS:
            raise InputError(f"an expression has at most {MOST_TOKENS} parts and {MOST_CHARACTERS:,} characters")
        self._text = text
        self._tokens: list[str] = tokens[::-1]

    def parse(self) -> Term[Scope]:
        whole = self._expression()
        if self.next:
            raise self.missing("an operator")
        return whole

    @abstractmethod
    def operand(self) -> Term[Scope]:
        """Read a value that does not start with a parenthesis."""

    @property
    def next(self) -> str:
        """The next token, which is empty at the end."""
        return self._tokens[-1] if self._tokens else ""

    def take(self) -> str:
        if not self.next:
            raise self.missing("a value")
        return self._tokens.pop()

    def missing(self, wanted: str) -> InputError:
        where = f"before {self.next!r}" if self.next else "at the end"
        return InputError(f"{wanted} is missing {where} in {self._text!r}")

    def primary(self) -> Term[Scope]:
        """Read an operand, or an expression in parentheses."""
        if self.next != "(":
            return self.operand()
        self.take()
        inner = self._expression()
        if self.next != ")":
            raise self.missing("a )")
        self.take()
        return inner

    def _expression(self, lowest: int = 0) -> Term[Scope]:
        left, levels = self.primary(), self.LEVELS
        while found := [level for level in range(lowest, len(levels)) if self.next.lower() in levels[level]]:
            left = _joined(levels[found[0]][self.take().lower()], left, self._expression(found[0] + 1))
        return left


def _joined(operation: Operation, left: Term[Scope], right: Term[Scope]) -> Term[Scope]:
    return lambda scope: operation(left(scope), right(scope))
