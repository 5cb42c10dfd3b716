"""Writes that a drive refused or cut short, and that the program does not know of."""

import warnings
from collections.abc import Iterator
from typing import NamedTuple

from c64emu.errors import C64Warning

_MOST = 20  # that wait to be reported; more would only flood the user


class Loss(NamedTuple):
    unit: int  # the device
    message: str
    file: bytes | None  # the name of the file, if writing it afresh would make up for the loss


class Losses:
    """Iterating gives a message for each. A loss is forgotten if the program reads the status that reports it."""

    def __init__(self) -> None:
        self.warns = True  # unless a front end reports them in its own way
        self._told: dict[Loss, bool] = {}  # whether each has had its warning
        self._in_status: dict[int, Loss] = {}  # by drive: the loss that its present status reports

    def __len__(self) -> int:
        return len(self._told)

    def __iter__(self) -> Iterator[str]:
        return (loss.message for loss in self._told)

    def add(self, loss: Loss, is_in_status: bool) -> None:
        if loss in self._told or sum(not told for told in self._told.values()) < _MOST:
            self._told[loss] = False
        if is_in_status:
            self._in_status[loss.unit] = loss

    def is_in_status(self, unit: int) -> bool:
        return unit in self._in_status

    def status_was_read(self, unit: int) -> None:
        if unit in self._in_status:
            self._told.pop(self._in_status[unit], None)

    def status_was_replaced(self, unit: int) -> None:
        self._in_status.pop(unit, None)

    def file_was_stored(self, unit: int, name: bytes) -> None:
        self._told = {loss: told for loss, told in self._told.items() if (loss.unit, loss.file) != (unit, name)}

    def warn(self) -> None:
        """Of each loss, once."""
        for loss in [loss for loss, told in self._told.items() if self.warns and not told]:
            self._told[loss] = True
            warnings.warn(loss.message, C64Warning, stacklevel=2)

    def clear(self) -> None:
        self._told.clear()
