"""BASIC's keywords as assembler definitions, from the one table in the package."""

import runpy
from collections.abc import Iterator
from pathlib import Path

OPERATOR_NAMES = {
    "+": "plus", "-": "minus", "*": "times", "/": "divide", "^": "power", ">": "greater", "=": "equal", "<": "less",
}  # fmt: skip
LAST_LETTER = 0x80


def keyword_definitions(root: Path) -> Iterator[str]:
    """A name such as `token_goto` for each token, and the macro `keyword_text`, which spells them all."""
    # Importing the module would import the package, which is not built yet.
    tokens: dict[str, int] = runpy.run_path(str(root / "c64emu" / "formats" / "keywords.py"))["TOKENS"]
    for keyword, token in tokens.items():
        name = OPERATOR_NAMES.get(keyword) or keyword.lower().replace("#", "_file").rstrip("$(")
        yield f".alias token_{name} {token}"
    yield ".macro keyword_text"
    for keyword in tokens:
        *first, last = keyword.encode()
        yield ".byte " + ", ".join(map(str, [*first, last | LAST_LETTER]))
    yield ".macend"
