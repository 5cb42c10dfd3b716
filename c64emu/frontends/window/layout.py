"""The C64's keyboard: where its keys lie, and which of the host's reach them."""

from typing import NamedTuple

import pygame


class Cap(NamedTuple):
    key: str  # as `C64.key_down` takes it
    width: float = 1  # in ordinary keys
    label: str = ""  # for one that is no character


def _caps(keys: str) -> list[Cap]:
    return [Cap(key) for key in keys]


ROWS = (
    [*_caps("←1234567890+-£"), Cap("home", 1, "CLR HOME"), Cap("del", 1, "INST DEL")],
    [Cap("ctrl", 1.5, "CTRL"), *_caps("qwertyuiop@*↑"), Cap("restore", 1.5, "RESTORE")],
    [Cap("stop", 1.75, "RUN STOP"), *_caps("asdfghjkl:;="), Cap("return", 2.25, "RETURN")],
    [
        Cap("commodore", 1, "C="),
        Cap("shift", 1.25, "SHIFT"),
        *_caps("zxcvbnm,./"),
        Cap("rshift", 1.75, "SHIFT"),
        Cap("down", 1, "CRSR DOWN"),
        Cap("right", 1, "CRSR RIGHT"),
    ],
)

# The host's keys in the same places, by their names on a US keyboard.
_PLACES = {name: name.lower() for name in "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"} | {
    "GRAVE": "←", "MINUS": "+", "EQUALS": "-", "END": "£", "LEFTBRACKET": "@", "RIGHTBRACKET": "*", "SEMICOLON": ":",
    "APOSTROPHE": ";", "BACKSLASH": "=", "NONUSHASH": "=", "COMMA": ",", "PERIOD": ".", "SLASH": "/", "SPACE": " ",
}  # fmt: skip
BY_POSITION: dict[int, str] = {getattr(pygame, f"KSCAN_{name}"): key for name, key in _PLACES.items()}

# For the keyboard map: the host's key, where that is not plain to see.
_ALWAYS = {"home": "Home", "del": "Backsp", "ctrl": "Ctrl", "restore": "Page Up", "stop": "Esc", "commodore": "Tab"}
HINTS = _ALWAYS | {"←": "_  End", "£": "\\", "↑": "^  PgDn"}
HINTS_BY_POSITION = _ALWAYS | dict(zip("←+-@*:;=", "`-=[];'\\", strict=True)) | {"£": "End", "↑": "PgDn"}
