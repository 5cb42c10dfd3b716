"""The text notation of the conformance cases: lower case is unshifted, {name} or {$xx} is any other code."""

import re

NAMES = {
    "wht": 5, "down": 17, "rvon": 18, "home": 19, "del": 20, "red": 28, "rght": 29, "grn": 30, "blu": 31,
    "orng": 129, "f1": 133, "f3": 134, "f5": 135, "f7": 136, "f2": 137, "f4": 138, "f6": 139, "f8": 140,
    "sret": 141, "blk": 144, "up": 145, "rvof": 146, "clr": 147, "inst": 148, "brn": 149, "lred": 150,
    "gry1": 151, "gry2": 152, "lgrn": 153, "lblu": 154, "gry3": 155, "pur": 156, "left": 157, "yel": 158,
    "cyn": 159,
}  # fmt: skip
PLAIN = {"\n": 13, "[": 91, "]": 93, "^": 94, "_": 95}
PLAIN |= {chr(code): code for code in range(32, 65)}
PLAIN |= {chr(code + 32): code for code in range(65, 91)}
PLAIN |= {chr(code): code + 128 for code in range(65, 91)}
SPELLING = {code: text for text, code in PLAIN.items()} | {code: f"{{{name}}}" for name, code in NAMES.items()}


def encode_keys(text: str) -> bytes:
    """PETSCII for text in this notation."""
    return bytes(
        int(number, 16) if number else NAMES[name] if name else PLAIN[plain]
        for number, name, plain in re.findall(r"\{\$([0-9a-f]{2})\}|\{(\w+)\}|(.)", text, re.DOTALL)
    )


def show_output(petscii: bytes) -> str:
    return "".join(SPELLING.get(code, f"{{${code:02x}}}") for code in petscii)


def show_row(codes: bytes) -> str:
    """One row of screen codes, without its trailing spaces."""
    return "".join(
        chr(code + 96) if 1 <= code <= 26 else chr(code) if 32 <= code <= 63 else f"{{${code:02x}}}" for code in codes
    ).rstrip(" ")


def parse_row(text: str) -> bytes:
    return bytes(
        int(number, 16) if number else ord(plain) - 96 if plain.islower() else ord(plain)
        for number, plain in re.findall(r"\{\$([0-9a-f]{2})\}|(.)", text)
    ).ljust(40, b" ")
