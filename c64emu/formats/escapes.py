"""Escapes such as {clr}, {cbm-a} and {3 down}, as petcat, VS64, CBM prg Studio, C64 Studio and magazines spell them.

`expand` turns each escape into stand-in characters, one for each byte, which no later step takes for a quote, a
letter or part of a keyword. `encode` then turns text and stand-ins alike into PETSCII.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from c64emu.errors import InputError
from c64emu.formats.patterns import regex
from c64emu.formats.petscii import PLAIN_CAPITALS, SHIFTED_CAPITALS, SMALL_LETTERS, no_such_character

MAX_REPEAT = 255

# Stand-ins are surrogates, which decoded text never holds.
EXACT = 0xD800  # + a byte given in hexadecimal, which is stored as it is wherever it stands
NAMED = 0xD900  # + a byte given in any other way
STAND_INS = {chr(base + code): code for base in (EXACT, NAMED) for code in range(256)}

# The names that petcat writes.
PETCAT_NAMES = {
    3: "stop", 5: "wht", 8: "dish", 9: "ensh", 14: "swlc", 17: "down", 18: "rvon", 19: "home", 20: "del", 27: "esc",
    28: "red", 29: "rght", 30: "grn", 31: "blu", 129: "orng", 133: "f1", 134: "f3", 135: "f5", 136: "f7", 137: "f2",
    138: "f4", 139: "f6", 140: "f8", 141: "sret", 142: "swuc", 144: "blk", 145: "up", 146: "rvof", 147: "clr",
    148: "inst", 149: "brn", 150: "lred", 151: "gry1", 152: "gry2", 153: "lgrn", 154: "lblu", 155: "gry3",
    156: "pur", 157: "left", 158: "yel", 159: "cyn",
}  # fmt: skip

# Everyone else's, without spaces or punctuation and with "grey" spelt "gray".
_OTHER_NAMES = {
    0: "null",
    3: "runstop",
    5: "white wh",
    8: "altdis switchdisable disable lock uplolockon",
    9: "altena switchenable enable unlock uplolockoff",
    10: "lf",
    13: "return enter ret",
    14: "lower lowercase locase text cset1",
    17: "cd cursordown crsrdown",
    18: "reverseon reverse rvrson rvson rvs revon rv",
    19: "hm",
    20: "delete backspace instdel",
    27: "escape",
    29: "right cr cursorright crsrright rgt",
    30: "green",
    31: "blue",
    32: "space spaces spc",
    34: "quote",
    42: "asterisk",
    43: "plus",
    45: "minus",
    64: "at",
    92: "pound ep",
    94: "uparrow arrowup",
    95: "backarrow leftarrow arrowleft",
    129: "orange",
    142: "upper uppercase upcase graphics cset0",
    144: "black",
    145: "cu cursorup crsrup crsrdup",
    146: "reverseoff rvrsoff rvsoff rvoff revoff off ro",
    147: "clear sc clrhome cls clearscreen",
    148: "insert ins",
    149: "brown",
    150: "ltred lightred ligred pink",
    151: "gray1 darkgray dkgray",
    152: "gray2 gray mediumgray medgray",
    153: "ltgreen lightgreen lgreen liggreen lg",
    154: "ltblue lightblue lblue ligblue",
    155: "gray3 lightgray ltgray",
    156: "purple",
    157: "cl cursorleft crsrleft lft",
    158: "yellow",
    159: "cyan cy",
    160: "ss shiftspace",
    221: "pipe",
    255: "pi",
}
NAMES = {name: code for table in (PETCAT_NAMES, _OTHER_NAMES) for code in table for name in table[code].split()}


def _keys(characters: str, codes: range | tuple[int, ...]) -> dict[int, int]:
    return {PLAIN_CAPITALS[char]: code for char, code in zip(characters, codes, strict=True)}


# What a key sends with a modifier held, by what it sends alone.
WITH_SHIFT = (
    _keys(SMALL_LETTERS, range(193, 219))
    | _keys("*+-@£ ↑", (192, 219, 221, 186, 169, 160, 255))
    | {code: code + 128 for code in (3, 13, 17, 19, 20, 29)}
    | {code: code + 4 for code in range(133, 137)}
)
WITH_COMMODORE = (
    _keys("kit@g+m£", range(161, 169))
    | _keys("nqdzspaerwhjlyuo", range(170, 186))
    | _keys("fcxvb-* ↑", (187, 188, 189, 190, 191, 220, 223, 160, 255))
    | _keys("12345678", (129, *range(149, 156)))
)
WITH_CONTROL = (
    _keys(SMALL_LETTERS, range(1, 27))
    | _keys("1234567890", (144, 5, 28, 159, 156, 30, 31, 158, 18, 146))
    | _keys("@:[£;]↑=←/", (0, 27, 27, 28, 29, 29, 30, 31, 6, 142))
)
_MODIFIERS = (
    dict.fromkeys(("shift", "shft", "sh", "s"), WITH_SHIFT)
    | dict.fromkeys(("commodore", "cbm", "cm", "c=", "c"), WITH_COMMODORE)
    | dict.fromkeys(("control", "cntrl", "ctrl", "ct"), WITH_CONTROL)
)

BRACES = regex(r"\{([^{}\n]*)\}")
_HEXADECIMAL = regex(r"(?:\$|0x)([0-9a-f]{1,2})", re.IGNORECASE)
_MODIFIED = regex(r"([a-z]+=?)(?:[-+]| +|(?<==))(.+)")
_BINARY = regex(r"(?:%|0b)([01]{1,8})")
_REPEATS = (
    regex(r"(?P<what>.+)[*:] *(?P<count>[0-9]{1,9}) *"),
    regex(r" *(?P<count>[0-9]{1,9})(?![0-9]) *\*?(?P<what>.+)"),
)
_LONGEST_ESCAPE = 80

_SHIFTED = SHIFTED_CAPITALS | STAND_INS
_PLAIN = PLAIN_CAPITALS | STAND_INS


def _key(name: str) -> int | None:
    """The code of a key or a control code, given as a name or as the character itself."""
    if len(name) == 1:
        return PLAIN_CAPITALS.get(name)
    return NAMES.get(re.sub(r"[-_./ ]", "", name).replace("grey", "gray"))


def _single(name: str) -> str | None:
    """The stand-in for an escape that has no repeat count."""
    name = name.strip().lower() or " "
    if match := _HEXADECIMAL.fullmatch(name):
        return chr(EXACT + int(match[1], 16))
    code: int | None
    if match := _BINARY.fullmatch(name):
        code = int(match[1], 2)
    elif name.isdecimal():
        code = int(name) if int(name) < 256 else None
    elif (match := _MODIFIED.fullmatch(name)) and match[1] in _MODIFIERS:
        code = _MODIFIERS[match[1]].get(_key(match[2]) or 0)
    elif len(name) == 1 and name in SMALL_LETTERS:  # the magazines mean CTRL by a lone letter, assemblers a symbol
        code = None
    else:
        code = _key(name)
    return None if code is None else chr(NAMED + code)


def _repeated(name: str) -> str | None:
    for form in _REPEATS:
        if match := form.fullmatch(name):
            what, count = match["what"], int(match["count"])
            if char := what if len(what) == 1 and what.isalpha() else _single(what):
                if count > MAX_REPEAT:
                    raise InputError(f"{{{name}}} repeats more than {MAX_REPEAT} times")
                return char * count
    return None


@lru_cache(maxsize=1024)
def lookup(name: str) -> str | None:
    """The stand-ins for what stands between two braces, or None if it is no escape."""
    if not 0 < len(name) <= _LONGEST_ESCAPE:
        return None
    if (found := _single(name) or _repeated(name)) is not None or "," not in name:
        return found
    parts = [lookup(part) for part in name.split(",")]
    return None if None in parts else "".join(filter(None, parts))


def _expand_one(match: re.Match[str]) -> str:
    if (found := lookup(match[1])) is None:
        from difflib import get_close_matches

        name = match[1][:_LONGEST_ESCAPE]
        close = get_close_matches(name.lower(), NAMES, n=1, cutoff=0.7)
        advice = f"did you mean {{{close[0]}}}?" if close else "use a name such as {clr}, or a code such as {$93}"
        raise InputError(f"unknown escape {{{repr(name)[1:-1]}}}; {advice}")
    return found


def expand(text: str) -> str:
    """The text with stand-ins in place of its escapes."""
    text = BRACES.sub(_expand_one, text)
    if "{" in text or "}" in text:
        raise InputError("a brace has no partner; braces go around an escape such as {clr}, and the C64 has none")
    return text


def encode(text: str, shifted_capitals: bool, special: Mapping[str, int] | None = None) -> bytes:
    """PETSCII for expanded text. `special` gives further characters, or other codes for known ones."""
    codes = _SHIFTED if shifted_capitals else _PLAIN
    special = special or {}
    try:
        return bytes([special[char] if char in special else codes[char] for char in text])
    except KeyError as error:
        raise no_such_character(error.args[0]) from None


def _spellings() -> tuple[str, ...]:
    spelling = {code: f"${code:02x}" for code in range(256)}
    for modifier, table in (("CBM", WITH_COMMODORE), ("SHIFT", WITH_SHIFT)):
        spelling |= {
            code: f"{modifier}-{'POUND' if key == 92 else chr(key)}" for key, code in table.items() if code > 160
        }
    spelling |= {code: f"CTRL-{chr(code + 64)}" for code in range(1, 27) if code not in (10, 13)}
    spelling |= PETCAT_NAMES
    plain = {code: char for char, code in SHIFTED_CAPITALS.items() if char.isascii()}
    return tuple(plain.get(code) or f"{{{spelling[code]}}}" for code in range(256))


SPELLINGS = _spellings()  # how petcat writes each code between quotes


def spell(petscii: bytes) -> str:
    """ASCII text that names every byte, in petcat's conventions."""
    return "".join([SPELLINGS[code] for code in petscii])
