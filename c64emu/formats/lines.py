"""A BASIC program as it lies in memory: lines of a link, a number and tokenised text, then a link of zero."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

BASIC_START = 0x0801
BASIC_END = 0xA000
MEMORY_SIZE = 0x10000
MAX_LINE_NUMBER = 63999
MAX_LINE_BYTES = 250
END_MARK = b"\0\0"
_HEADER = 4  # the link and the number


class Line(NamedTuple):
    number: int
    text: bytes  # tokenised, without the closing zero
    start: int  # offset of its link in the program

    @property
    def end(self) -> int:
        return self.start + _HEADER + len(self.text) + 1


def word(data: bytes, at: int = 0) -> int:
    return int.from_bytes(data[at : at + 2], "little")


def split_lines(body: bytes, address: int = BASIC_START) -> Iterator[Line]:
    """Each whole line, found as LOAD finds it: by the zero that closes it, since the links may be wrong.

    LOAD takes the first byte of the text to be there, so a zero in that place ends a line only if the link agrees.
    """
    start = 0
    while start + _HEADER < len(body) and body[start + 1]:
        text = start + _HEADER
        may_be_empty = word(body, start) == address + text + 1
        end = body.find(0, text if may_be_empty else text + 1, start + 256)
        if end < 0:
            return
        yield Line(word(body, start + 2), bytes(body[text:end]), start)
        start = end + 1


def is_closed(body: bytes, end: int) -> bool:
    """Whether the end mark follows the line that ends there. Only its high byte counts."""
    return body[end + 1 : end + 2] == b"\0"


def join_lines(lines: Iterable[tuple[int, bytes]], address: int = BASIC_START) -> bytes:
    """These numbers and texts with their links for a program at `address`, and no end mark."""
    body = bytearray()
    for number, text in lines:
        link = (address + len(body) + _HEADER + len(text) + 1) % MEMORY_SIZE
        body += link.to_bytes(2, "little") + number.to_bytes(2, "little") + text + b"\0"
    return bytes(body)


def relink(body: bytes, old_address: int, new_address: int = BASIC_START) -> bytes:
    """The same program for another address. Whatever follows its last line is kept."""
    linked = join_lines(((line.number, line.text) for line in split_lines(body, old_address)), new_address)
    return linked + body[len(linked) :]


def bytes_after_end(body: bytes) -> int:
    """How much machine code or data follows the program."""
    end = max((line.end for line in split_lines(body)), default=0)
    return len(body) - end - (len(END_MARK) if is_closed(body, end) else 0)
