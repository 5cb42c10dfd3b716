"""Writes one block: a function that is right for any state of the machine, and copies in only what is small."""

from collections.abc import Container

from builder.translate.code import Code
from builder.translate.text import Path, leave_if, within_limit
from builder.translate.writer import SMALL_ROUTINE, Writer

SMALL_TAIL = 4  # instructions; so much is copied in of code that other paths lead to as well
LARGEST_BLOCK = 120


class Block(Writer):
    def __init__(self, code: Code, address: int, number: int, stops: Container[int]) -> None:
        """It ends at the `stops`, where there is quicker code."""
        super().__init__(code)
        self.stops = stops
        body = within_limit(Path(), address, self.run(address, Path()))
        self.text = leave_if(f"bus.blocks_off[{number}]", Path(), address, body)

    def takes_in(self, address: int, path: Path, is_call: bool) -> bool:
        code = self.code
        if address in self.stops or self.size >= LARGEST_BLOCK:
            return False
        if is_call:
            return code.reach(address, SMALL_ROUTINE)
        ways_in = code.ways_in[address] - (2 if code.delay_at(address) else 0)  # its own loop, and being a root
        return ways_in <= 1 or bool(path.calls) or code.reach(address, SMALL_TAIL)
