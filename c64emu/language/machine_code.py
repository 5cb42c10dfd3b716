"""What a program does behind BASIC's back, as far as its POKEs, SYSes and DATA show."""

import re
from typing import NamedTuple

from c64emu.formats.lines import BASIC_END, BASIC_START
from c64emu.language.constants import constant
from c64emu.language.outline import Outline

_KEY_BUFFER = range(631, 641)
_CHRGET = range(115, 139)
_HOOKS = {*_CHRGET, 768, 769, 772, 773, 776, 777, 778, 779}  # and the vectors for errors, tokens, statements, values
_TEXT_POINTERS = {43, 44, 122, 123}  # to the program, and to the place in it
_PLACES = {*range(57, 67), *_TEXT_POINTERS}  # also the numbers and addresses of this line, the last one and the DATA
_BASIC_ROM, _KERNAL = range(BASIC_END, 0xC000), range(0xE000, 0x10000)
# A store of A, X or Y into one of the vectors, or the JMP that goes into CHRGET, as numbers in DATA.
_STORES_HOOK = re.compile(r",(?:14[012],[0489],3|169,76,133,1(?:1[5-9]|2[0-9])),")
_FINDS_LINE = re.compile(r",(?:32|76),(?:19,166|16[03],168),")  # a JSR or JMP to BASIC's search for a line, or its GOTO


class SideEffects(NamedTuple):
    types: bool  # it fills the key buffer, so it may enter lines and commands at READY
    rewrites: bool  # it POKEs into its own text, or moves BASIC's pointers to the text
    reads_itself: bool  # it LISTs or PEEKs its own text, or works with BASIC's pointers into it
    own_code: set[float]  # the addresses that it calls in its own file, where machine code may lie in a REM
    finds_lines: bool  # it may have the ROM go to a line whose number it works out
    calls_code: bool  # it may call machine code that is not the ROM's
    hooks: bool  # it changes how BASIC reads statements, or has machine code in its own file


def fixed_variables(outline: Outline) -> dict[str, float]:
    """Those that are set in only one place, to a constant or, by FOR, to start at one."""
    known: dict[str, float] = {}
    for uses in outline.uses.values():
        setters = [use for use in uses if use.is_target and use.step.statement.keyword != "NEXT"]
        if len(setters) == 1 and (statement := setters[0].step.statement).keyword in ("LET", "FOR"):
            value = constant(statement.values[0]) if statement.values else None
            if value is not None and setters[0].node.form == "variable":
                known[setters[0].node.text] = value
    return known


def side_effects_of(outline: Outline) -> SideEffects:
    known = fixed_variables(outline)

    def addresses(keyword: str) -> set[float | None]:
        return {constant(value, known) for step in outline.having(keyword) for value in step.statement.values[:1]}

    def within(values: set[float | None], area: range) -> bool:
        return any(value is not None and area.start <= value < area.stop for value in values)

    poked, called = addresses("POKE"), addresses("SYS")
    functions = [node for step in outline.steps for node in step.nodes if node.form == "function"]
    peeked = {constant(node.operands[0], known) for node in functions if node.text == "PEEK"}
    uses_rom = within(called, _BASIC_ROM) or any(node.text == "USR" for node in functions)
    program = range(BASIC_START, outline.end_address)
    data = ",".join(step.text[1:] for step in outline.having("DATA"))
    data = re.sub(r",0+(?=[0-9])", ",", f",{data},".replace(" ", ""))
    own_code = {address for address in called if address and within({address}, program)}
    calls_code = any(not any(within({address}, rom) for rom in (_BASIC_ROM, _KERNAL)) for address in called)
    return SideEffects(
        types=within(poked, _KEY_BUFFER),
        rewrites=within(poked, program) or not poked.isdisjoint(_TEXT_POINTERS),
        reads_itself=bool(outline.having("LIST")) or within(peeked, program) or bool((peeked | poked) & _PLACES),
        own_code=own_code,
        finds_lines=uses_rom or bool(calls_code and _FINDS_LINE.search(data)),
        calls_code=calls_code,
        hooks=not poked.isdisjoint(_HOOKS) or bool(own_code or (calls_code and _STORES_HOOK.search(data))),
    )
