"""Which switches of the key matrix each key and character closes."""

from collections.abc import Iterable

from c64emu.errors import InputError
from c64emu.formats.escapes import NAMES, WITH_COMMODORE, WITH_CONTROL, WITH_SHIFT, spell
from c64emu.formats.keys import encode_keys
from c64emu.formats.petscii import PLAIN_CAPITALS

# A row for each line of port A. A key's place here is its number in $C5.
KEYS = """
    del return right f7 f1 f3 f5 down
    3 w a 4 z s e shift
    5 r d 6 c f t x
    7 y g 8 b h u v
    9 i j 0 m k o n
    + p l - . : @ ,
    £ * ; home rshift = ↑ /
    1 ← ctrl 2 space commodore q stop
""".split()  # noqa: SIM905
MODIFIERS = {name: KEYS.index(name) for name in ("shift", "rshift", "ctrl", "commodore")}
OTHER_NAMES = {"cbm": "commodore", "c=": "commodore", "control": "ctrl", "lshift": "shift", "leftshift": "shift"}
OTHER_NAMES |= {"rightshift": "rshift"}
STOP = KEYS.index("stop")
SHIFTED_SIGNS = dict(zip(b"123456789,./:;", b"!\"#$%&'()<>?[]", strict=True))

Chord = tuple[int, ...]  # a key, then any modifier that goes with it


def all_chords() -> dict[int, Chord]:
    plain = {NAMES.get(name) or PLAIN_CAPITALS[name]: key for key, name in enumerate(KEYS) if name not in MODIFIERS}
    chords: dict[int, Chord] = {}
    for modifier, table in (
        ("ctrl", WITH_CONTROL),
        ("commodore", WITH_COMMODORE),
        ("shift", WITH_SHIFT | SHIFTED_SIGNS),
    ):
        chords |= {code: (plain[alone], MODIFIERS[modifier]) for alone, code in table.items() if alone in plain}
    chords[0xDE] = chords[0xFF]  # the two codes of π
    del chords[142]  # listings spell it {ctrl-/}, but those keys give nothing
    return chords | {code: (key,) for code, key in plain.items()}


CHORDS = all_chords()


def chord_of_code(code: int) -> Chord:
    if code not in CHORDS:
        raise InputError(f"no key gives PETSCII {code} ({spell(bytes([code]))})")
    return CHORDS[code]


def chord_of_name(name: str) -> Chord:
    """For a modifier's name, a character, or the name of any escape."""
    plain = name.lower().strip("{}").replace(" ", "")
    if (modifier := OTHER_NAMES.get(plain, plain)) in MODIFIERS:
        return (MODIFIERS[modifier],)
    try:
        [code] = encode_keys(name if len(name) == 1 or name.startswith("{") else f"{{{name}}}")
    except ValueError:
        raise InputError(f"there is no key {name!r}; try a character, or a name such as shift, stop or f1") from None
    return chord_of_code(code)


def switches(keys: Iterable[int]) -> int:
    """The keys as bits. In little-endian order, they are the core's eight bytes."""
    return sum(1 << key for key in set(keys))
