"""A record of the statements that BASIC runs."""

from collections import deque
from collections.abc import Iterator
from functools import cache, partial
from typing import Self

from c64emu.core.statements import NO_PLACE
from c64emu.inspect.flow import Flow
from c64emu.inspect.text import Statement, read_statement


class Trace:
    """The latest statements, oldest first. It records until `close` or the end of a `with` block.

    Their text is looked up when they are read, in the program that is in memory then.
    """

    def __init__(self, flow: Flow, limit: int) -> None:
        self._engine = flow.engine
        self._records: deque[tuple[int, int]] = deque(maxlen=limit)
        self._listening = flow.listen(flow.log_readers, self._add)

    def _add(self, log: bytes) -> None:
        numbers = memoryview(log).cast("q")
        self._records += (
            record for record in zip(numbers[1::2], numbers[::2], strict=True) if 0 <= record[0] < NO_PLACE
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._listening.close()

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[Statement]:
        read = cache(partial(read_statement, self._engine))
        return (read(place)(cycles) for place, cycles in tuple(self._records))

    def __str__(self) -> str:
        return "\n".join(map(str, self))
