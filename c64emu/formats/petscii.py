"""PETSCII and screen codes, to and from Unicode.

Graphics are box-drawing and block characters where Unicode has them, and Symbols for Legacy Computing otherwise.
"""

import codecs

from c64emu.errors import InputError

RETURN = 0x0D
SHIFT_RETURN = 0x8D
CURSOR_RIGHT = 0x1D
SHIFT = 0x80  # what SHIFT adds to a letter

SMALL_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_CAPITALS = SMALL_LETTERS.upper()

# The two character sets, in the order of screen codes 0 to 127.
_SIGNS = "[£]↑←" + bytes(range(32, 64)).decode()
UPPER_CASE_SET = f"@{_CAPITALS}{_SIGNS}─♠│─🭷🭶🭺🭱🭴╮╰╯🭼╲╱🭽🭾●🭻♥🭰╭╳○♣🭵♦┼🮌│π◥ ▌▄▔▁▏▒▕🮏◤🮇├▗└┐▂┌┴┬┤▎▍🮈🮂🮃▃🭿▖▝┘▘▚"
LOWER_CASE_SET = f"@{SMALL_LETTERS}{_SIGNS}─{_CAPITALS}┼🮌│🮖🮘 ▌▄▔▁▏▒▕🮏🮙🮇├▗└┐▂┌┴┬┤▎▍🮈🮂🮃▃✓▖▝┘▘▚"


def is_control(code: int) -> bool:
    return code & 0x7F < 0x20


def to_screen_code(code: int) -> int:
    """The screen code that shows a PETSCII code. A control code gives the reversed sign seen between quotes."""
    if code == 0xFF:
        return 0x5E
    return (0x80, 0x20, 0x00, 0x40, 0xC0, 0x60, 0x40, 0x60)[code >> 5] | code & 0x1F


def from_screen_code(code: int) -> int:
    """The inverse of `to_screen_code`, giving the code that the keyboard sends. Other reversed signs lose that."""
    return (0x40, 0x20, 0xC0, 0xA0, 0x00, 0x20, 0x80, 0xA0)[code >> 5] | code & 0x1F


def _printed(glyphs: str) -> str:
    moves = {RETURN: "\n", SHIFT_RETURN: "\n", CURSOR_RIGHT: " "}
    return "".join(moves.get(code) or glyphs[to_screen_code(code) & 0x7F] for code in range(256))


_PRINTED = (_printed(UPPER_CASE_SET), _printed(LOWER_CASE_SET))
_UNSEEN = bytes(code for code in range(256) if is_control(code) and code not in (RETURN, SHIFT_RETURN, CURSOR_RIGHT))

# Every character but the letters. Where two codes look alike, the one that boxes are drawn with wins.
_SIGN_CODES = {
    glyphs[code]: from_screen_code(code)
    for glyphs in (LOWER_CASE_SET, UPPER_CASE_SET)
    for code in range(128)
    if glyphs[code] not in SMALL_LETTERS + _CAPITALS
} | {" ": 0x20, "─": 0xC0, "🭲": 0xC2, "🭸": 0xC3, "π": 0xFF, "\\": 0x5C, "^": 0x5E, "_": 0x5F, "~": 0xFF}

# Characters to PETSCII. Small letters are unshifted in both; they differ in what a capital is.
SHIFTED_CAPITALS = (
    _SIGN_CODES
    | {letter: ord(letter.upper()) for letter in SMALL_LETTERS}
    | {letter: ord(letter) + SHIFT for letter in _CAPITALS}
)
PLAIN_CAPITALS = SHIFTED_CAPITALS | {letter: ord(letter) for letter in _CAPITALS}


def to_text(petscii: bytes, lower_case: bool = False) -> str:
    """What the screen would show. RETURN is a newline, cursor-right a space, and other control codes are dropped."""
    return _decode(bytes(petscii).translate(None, _UNSEEN), _PRINTED[lower_case])


def screen_text(codes: bytes, lower_case: bool = False) -> str:
    """One character for each screen code. Reverse video is ignored."""
    return _decode(bytes(codes), (LOWER_CASE_SET if lower_case else UPPER_CASE_SET) * 2)


def _decode(data: bytes, table: str) -> str:
    return codecs.charmap_decode(data, "strict", table)[0]


def from_text(text: str) -> bytes:
    """PETSCII for a name or a text, as petcat has it: small letters are unshifted and capitals shifted."""
    try:
        return bytes(RETURN if char in "\r\n" else SHIFTED_CAPITALS[char] for char in text.replace("\r\n", "\n"))
    except KeyError as error:
        raise no_such_character(error.args[0]) from None


def no_such_character(char: str) -> InputError:
    return InputError(f"the C64 has no character {char!r} (U+{ord(char):04X}); replace or remove it")
