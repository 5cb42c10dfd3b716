"""Text with {escapes}, as keys to type."""

from c64emu.errors import InputError
from c64emu.formats.escapes import encode, expand
from c64emu.formats.petscii import RETURN

_HOST_KEYS = {"\n": RETURN, "\r": RETURN, "\t": 0x20, "\N{NO-BREAK SPACE}": 0x20}


def encode_keys(text: str, lower_case: bool = False) -> bytes:
    """The PETSCII code of each key.

    Letters are typed so that the screen shows them as written, as far as it can: in the lower-case character set a
    capital is a shifted letter, and in the upper-case set "RUN" and "run" both type RUN.
    """
    try:
        return encode(expand(text.replace("\r\n", "\n")), lower_case, _HOST_KEYS)
    except InputError as error:
        raise InputError(f"cannot type these keys: {error}") from None
