"""The text of a file, whatever its encoding and line ends, and whether or not it is a web page."""

import codecs
import os
import re
import sys
from functools import cache
from pathlib import Path
from typing import TextIO

from c64emu.errors import InputError
from c64emu.formats.draft import INVISIBLE, SourceLine
from c64emu.formats.patterns import regex

MAX_FILE_BYTES = 4 << 20  # a listing that fills the C64 with escapes, in UTF-16, is under 2 MiB
MAX_LINES = 100_000
STANDARD_INPUT = Path("/dev/stdin")  # `read_file` knows it on Windows too

_PADDING = "\0\x1a"  # what old editors and file transfers leave at the end
_WIDE_TEXT = regex(rb"(?:[\t\n\r -~]\0){4}|(?:\0[\t\n\r -~]){4}|\xff\xfe|\xfe\xff|\0\0\xfe\xff")
LINE_END = regex("\r\n|[\r\n\u2028\u2029]")
_PAGE = regex(r"\s*<(?:!|\?xml|(?:html|head|body|meta|title|pre|div|p|h[1-6]|code|table|span)\b)", re.IGNORECASE)


def read_file(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> bytes:
    """The bytes of a file, but no more than it takes to see that it is over the limit."""
    try:
        if Path(path) == STANDARD_INPUT:
            return _read_once(sys.stdin) if sys.stdin else b""
        with Path(path).open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


@cache
def _read_once(stream: TextIO) -> bytes:
    return stream.buffer.read(MAX_FILE_BYTES + 1)


def is_text(data: bytes) -> bool:
    """Whether these bytes could be a text file. A tokenised program never is: each of its lines ends in a zero."""
    if _WIDE_TEXT.match(data):
        return True
    start = data.removeprefix(codecs.BOM_UTF8)[:2]
    return b"\0" not in data.rstrip(_PADDING.encode()) and all(byte >= 0x20 or byte in b"\t\n\f\r" for byte in start)


def decode(data: bytes, name: str) -> str:
    """The text in these bytes. Unicode is known for certain; only between the 8-bit encodings is there a guess."""
    if _WIDE_TEXT.match(data):
        from json import detect_encoding

        return data.decode(detect_encoding(data), "replace").rstrip(_PADDING)
    try:
        return data.decode("utf-8-sig").rstrip(_PADDING)
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        if not (best := from_bytes(data, cp_isolation=["cp1252", "latin_1"], threshold=1.0).best()):
            raise InputError(f"{name} is not text in any usual encoding; save it as UTF-8") from None
        return str(best).rstrip(_PADDING)


def visible_lines(text: str, name: str) -> list[SourceLine]:
    """Each line that a reader would see. Of a web page, it has the number of the file's line where it starts."""
    text = LINE_END.sub("\n", text)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{name} has over {MAX_LINES:,} lines; copy the listing into a file of its own")
    lines = list(enumerate(text.split("\n"), 1))
    if _PAGE.match(text.lstrip(INVISIBLE)) or (name.lower().endswith((".html", ".htm", ".xhtml")) and "</" in text):
        from c64emu.formats.webpage import page_lines

        lines = page_lines(text, name)
    return [SourceLine(line, seen := row.lstrip(INVISIBLE), name, 1 + len(row) - len(seen)) for line, row in lines]
