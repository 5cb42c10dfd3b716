"""Splits the core, as LLVM's intermediate language, into modules that can be compiled one by one.

The first has the interpreter, the chips and all variables. The translated ROMs, which are most of the code, fill the
others. Every module has its own copy of the inline functions that it uses.
"""

import re
from collections.abc import Iterator

MODULE_SIZE = 1_000_000  # characters of translated code, which Clang compiles in under a second
TRANSLATED = re.compile(r"_(block|trace)_[0-9a-f]{4}$")

_FUNCTION = re.compile(r"^define [^@]*@([\w.]+)\(.*\n(?:.*\n)*?}\n", re.MULTILINE)
_VARIABLE = re.compile(r"^@([\w.]+) = (?!external).*\n", re.MULTILINE)
_LOCAL = re.compile(r"\A(define|@\S+ =) (?:internal|private)")
_SHARED = "hidden"  # seen by the other modules, and not outside the library


def split(program: str, size: int = MODULE_SIZE) -> list[str]:
    """`program` is what Clang writes before it optimises."""
    functions = {found[1]: found[0] for found in _FUNCTION.finditer(program)}
    rest = _FUNCTION.sub("", program)
    variables = {found[1]: found[0] for found in _VARIABLE.finditer(rest)}
    common = _VARIABLE.sub("", rest)  # types, attributes and what is imported
    always = re.findall(r"^attributes (#\d+) = {.* alwaysinline ", common, re.MULTILINE)
    inline = {name: text for name, text in functions.items() if any(mark in _head(text).split() for mark in always)}
    functions = {name: text for name, text in functions.items() if name not in inline}

    def module(own: dict[str, str]) -> str:
        texts = [_LOCAL.sub(rf"\1 {_SHARED}", text) for text in own.values()]
        known = set(own)
        for text in texts:  # it grows by what each uses
            for name in sorted(set(re.findall(r"@([\w.]+)", text)) - known):
                known.add(name)
                if name in inline:
                    texts.append(inline[name])
                elif name in functions:
                    texts.append(_head(functions[name]).replace("define internal", f"declare {_SHARED}") + "\n")
                elif name in variables:
                    texts.append(f"@{name} = external {_SHARED} global [0 x i8]\n")
        return common + "".join(texts)

    translated = {name: text for name, text in functions.items() if TRANSLATED.search(name)}
    first = variables | {name: text for name, text in functions.items() if name not in translated}
    return [module(own) for own in (first, *_batches(translated, size))]


def _head(function: str) -> str:
    return function[: function.index(" {\n")]


def _batches(functions: dict[str, str], size: int) -> Iterator[dict[str, str]]:
    batch: dict[str, str] = {}
    room = size
    for name, text in functions.items():
        batch[name] = text
        room -= len(text)
        if room <= 0:
            yield batch
            batch, room = {}, size
    if batch:
        yield batch
