"""Mistakes with variables, arrays and functions."""

from collections.abc import Iterator
from itertools import islice

from c64emu.formats.syntax.expressions import CHAR, FUNCTIONS
from c64emu.formats.syntax.tree import BUILT_IN, decorated, identity
from c64emu.language.constants import constant
from c64emu.language.explain import WORD, are_close
from c64emu.language.findings import Finding, as_warning, error, warning
from c64emu.language.flow import Flow
from c64emu.language.outline import Outline, Use, spelt

_DEFAULT_BOUND = 10
_IGNORE_ARGUMENT = {"FRE", "POS", "RND", "USR"}  # people give these any name at all


class Names:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._clears = bool(outline.having("CLR", "RUN"))
        self._loose = {identity(name.text) for step in outline.steps for name in step.loose_names()}

    def check_spellings(self) -> Iterator[Finding]:
        for uses in self._outline.uses.values():
            firsts: dict[str, Use] = {}
            for use in uses:
                if use.node.text not in firsts and not use.step.statement.fault and not _word_around(use):
                    firsts[use.node.text] = use
            first, *others = firsts.values() or [uses[0]]
            for use in others:
                if _is_shorthand(first.node.text, use.node.text, uses):
                    continue
                message = f"{_shown(use)} and {_shown(first)} are one to BASIC, which reads two letters"
                yield warning(use.step, use.node, "same-name", message)

    def check_setting(self) -> Iterator[Finding]:
        for name, uses in self._outline.uses.items():
            node = uses[0].node
            if name in BUILT_IN or identity(node.text) in self._loose:
                continue
            setters = {use.step.statement.keyword for use in uses if use.is_target}
            if "NEXT" in setters and "FOR" not in setters:
                for use in uses:
                    if use.is_target and use.step.statement.keyword == "NEXT":
                        yield error(use.step, use.node, "missing-loop", f"there is no FOR {_shown(use)}")
            elif node.form == "fn" and not setters:
                for use in uses:
                    yield error(use.step, use.node, "missing-function", f"there is no DEF {_shown(use)}")
            elif not setters or (node.form == "element" and setters == {"DIM"}):
                for use in islice((use for use in uses if not use.is_target and not _is_dummy(use)), 1):
                    yield warning(use.step, use.node, "unset", f"{_shown(use)} is read but never set{_hint(use)}")

    def check_arrays(self, flow: Flow) -> Iterator[Finding]:
        for uses in self._outline.uses.values():
            if uses[0].node.form != "element" or identity(uses[0].node.text) in self._loose:
                continue
            if dims := [use for use in uses if use.is_target and use.step.statement.keyword == "DIM"]:
                yield from self._against(uses, dims)
            else:
                yield from self._undeclared(uses, flow)

    def _against(self, uses: list[Use], dims: list[Use]) -> Iterator[Finding]:
        """A program may DIM an array in several ways, on different paths or with CLR between."""
        bounds: dict[int, list[float]] = {}
        for dim in dims:
            sizes = [float("inf") if (size := constant(node)) is None else size for node in dim.node.operands]
            bounds[len(sizes)] = list(map(max, sizes, bounds.get(len(sizes), sizes)))
        for use in uses:
            if (count := len(use.node.operands)) in bounds:
                yield from self._beyond(use, bounds[count], "its DIM")
            else:
                message = f"{_shown(use)} has {_subscripts(count)} here, but {min(bounds)} in its DIM"
                yield error(use.step, use.node, "subscripts", f"{message} (BAD SUBSCRIPT)")

    def _undeclared(self, uses: list[Use], flow: Flow) -> Iterator[Finding]:
        """Without a DIM, the use that runs first settles the number of subscripts."""
        first = uses[0]
        usual = len(first.node.operands)
        for use in uses:
            count = len(use.node.operands)
            yield from self._beyond(use, [_DEFAULT_BOUND] * count, "an array with no DIM")
            if count != usual:
                message = f"{_shown(use)} has {_subscripts(count)} here, but {usual} where it is first used"
                finding = error(use.step, use.node, "subscripts", f"{message} (BAD SUBSCRIPT)")
                comes_after = first.step.number == use.step.number or id(first.step) in flow.opening
                yield finding if comes_after and not self._clears else as_warning(finding)

    def _beyond(self, use: Use, bounds: list[float], giver: str) -> Iterator[Finding]:
        for subscript, bound in zip(use.node.operands, bounds, strict=True):
            if (value := constant(subscript)) is not None and bound // 1 + 1 <= value < 32768:
                message = f"{value:.9g} is too high for {_shown(use)}: {giver} goes up to {bound:.9g}"
                yield error(use.step, subscript, "range", f"{message} (BAD SUBSCRIPT)")


def _shown(use: Use) -> str:
    return decorated(use.node.text, use.node)


def _subscripts(count: int) -> str:
    return f"{count} subscript{'s' * (count != 1)}"


def _is_shorthand(one: str, other: str, uses: list[Use]) -> bool:
    """Whether the author sets ADDRESS, say, and knowingly reads it as AD."""
    short, long = sorted((one.rstrip("$%"), other.rstrip("$%")), key=len)
    return long.startswith(short) and not {one, other} <= {use.node.text for use in uses if use.is_target}


def _is_dummy(use: Use) -> bool:
    nodes = use.step.nodes
    return any(
        node.form == "function" and node.text in _IGNORE_ARGUMENT and use.node in node.operands for node in nodes
    )


def _word_around(use: Use) -> str | None:
    """A word such as SCORE, which BASIC reads as SC OR E, in a statement whose author spaces out the keywords."""
    code, start = use.step.code, use.step.statement.start
    if code[start + 1 : start + 2] == " " or use.step.statement.keyword == "LET":
        for word in WORD.finditer(code, start):
            if word.start() <= use.node.start < word.end() and {CHAR["OR"], CHAR["AND"]} & set(word[0][1:-1]):
                return spelt(word[0]) if spelt(word[0]).isalpha() else None
    return None


def _hint(use: Use) -> str:
    if word := _word_around(use):
        return f"; {word} holds the keyword {'OR' if 'OR' in word else 'AND'}, so it cannot be a name"
    if use.node.form == "element" and len(use.node.text) > 2:
        return next((f"; did you mean {name}?" for name in FUNCTIONS if are_close(use.node.text, name)), "")
    return ""
