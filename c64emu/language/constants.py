"""Constants that are out of range for what they are given to."""

import operator
from collections.abc import Iterator

from c64emu.formats.syntax.tree import Expression, key
from c64emu.language.findings import Finding, error
from c64emu.language.outline import Outline, Step

LARGEST = 1.70141184e38  # just over the largest number
_EXACT = 2**31  # BASIC adds and multiplies whole numbers below this without rounding
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}

_BYTE, _ADDRESS, _INTEGER, _SUBSCRIPT = range(256), range(65536), range(-32768, 32768), range(32768)
# The range of each argument, where it has one.
_ARGUMENTS: dict[str, tuple[range | None, ...]] = {
    "POKE": (_ADDRESS, _BYTE),
    "WAIT": (_ADDRESS, _BYTE, _BYTE),
    "MID$": (None, range(1, 256), _BYTE),
    **dict.fromkeys(("SYS", "PEEK"), (_ADDRESS,)),
    **dict.fromkeys(("CHR$", "TAB", "SPC", "ON GOTO", "ON GOSUB", "PRINT#", "INPUT#", "GET#", "CMD"), (_BYTE,)),
    **dict.fromkeys(("LEFT$", "RIGHT$"), (None, _BYTE)),
    **dict.fromkeys(("OPEN", "CLOSE"), (_BYTE, _BYTE, _BYTE)),
    **dict.fromkeys(("LOAD", "SAVE", "VERIFY"), (None, _BYTE, _BYTE)),
    **dict.fromkeys(("AND", "OR", "NOT"), (_INTEGER, _INTEGER)),
}


def constant(node: Expression, known: dict[str, float] | None = None) -> float | None:
    """The value of a number, or of a sum that BASIC works out exactly. `known` has values for variables."""
    if node.form == "number":
        if node.text.isdigit():
            return float(node.text)
        digits, _, power = node.text.replace("π", "3.141592653").partition("E")
        return float(f"0{digits}e{power if power[-1:].isdigit() else 0}")
    if node.form != "operator" or node.text not in _ARITHMETIC:
        return known.get(node.text) if known and node.form == "variable" else None
    if (left := constant(node.operands[0], known)) is None or len(node.operands) == 1:
        return None if left is None else -left
    if (right := constant(node.operands[1], known)) is None:
        return None
    result: float = _ARITHMETIC[node.text](left, right)
    return result if all(abs(value) < _EXACT and value.is_integer() for value in (left, right, result)) else None


def _outside(step: Step, node: Expression, allowed: range | None, user: str) -> Iterator[Finding]:
    # The margin is for rounding, and for tiny numbers, which BASIC takes for 0.
    if allowed and (value := constant(node)) is not None and not allowed.start - 1e-3 < value < allowed.stop:
        message = f"{user} takes {allowed.start} to {allowed[-1]}, not {value:.9g}"
        yield error(step, node, "range", f"{message} (ILLEGAL QUANTITY)")


def _in_expression(step: Step, node: Expression) -> Iterator[Finding]:
    word = node.text
    if node.form == "element":
        for subscript in node.operands:
            yield from _outside(step, subscript, _SUBSCRIPT, "a subscript")
    elif word in _ARGUMENTS:
        for operand, allowed in zip(node.operands, _ARGUMENTS[word], strict=False):
            yield from _outside(step, operand, allowed, word)
    elif word == "ASC" and node.operands[0].form == "string" and not node.operands[0].text:
        yield error(step, node, "range", "ASC cannot take an empty string (ILLEGAL QUANTITY)")
    elif word in ("/", "SQR", "LOG") and (value := constant(last := node.operands[-1])) is not None:
        if word == "/" and value == 0:
            yield error(step, last, "range", "this divides by 0 (DIVISION BY ZERO)")
        elif word != "/" and (value < -1e-30 or (word, value) == ("LOG", 0)):
            yield error(step, last, "range", f"{word} cannot take {value:.9g} (ILLEGAL QUANTITY)")


def _in_assignment(step: Step, target: Expression, value: Expression) -> Iterator[Finding]:
    if target.text[-1] == "%":
        yield from _outside(step, value, _INTEGER, target.text)
    elif value.form == "string" and key(target) == "TI$" and not (len(value.text) == 6 and value.text.isdigit()):
        yield error(step, value, "range", "TI$ takes exactly six digits (ILLEGAL QUANTITY)")


def _in_statement(step: Step) -> Iterator[Finding]:
    statement = step.statement
    if statement.keyword in _ARGUMENTS:
        for value, allowed in zip(statement.values, _ARGUMENTS[statement.keyword], strict=False):
            yield from _outside(step, value, allowed, statement.keyword.split()[0])
    elif statement.keyword == "LET" and statement.values:
        yield from _in_assignment(step, statement.targets[0], statement.values[0])
    for node in statement.targets + step.nodes:
        if node.operands:
            if node.form != "fn" and node.text not in _ARITHMETIC:
                yield from _in_expression(step, node)
        elif node.form == "number" and ("E" in node.text or len(node.text) > 38) and _overflows(node):
            yield error(step, node, "range", "BASIC's largest number is 1.70141183E+38 (OVERFLOW)")


def check_constants(outline: Outline) -> Iterator[Finding]:
    for step in outline.steps:
        yield from _in_statement(step)


def _overflows(number: Expression) -> bool:
    return (constant(number) or 0) >= LARGEST
