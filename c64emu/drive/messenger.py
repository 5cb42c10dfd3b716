"""Sends a command to a drive that runs its own DOS, as the KERNAL would, but in none of the C64's time."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from c64emu.core.serial import (
    SERIAL_ATN_OUT,
    SERIAL_CLK_OUT,
    SERIAL_DATA_OUT,
    SERIAL_LISTEN,
    SERIAL_SECONDARY,
)
from c64emu.core.signals import SERIAL_EVERY_DEVICE
from c64emu.drive.dos import COMMAND_CHANNEL

if TYPE_CHECKING:
    from c64emu.core.board import Board

# In the drive's cycles.
_STEP = 20
_HALF_BIT = 100
_ATTENTION = 1000
_PATIENCE = 100_000


def send_command(core: Any, bus: "Board", device: int, command: bytes) -> None:
    """Nothing happens if the bus is in use, or the drive is too busy to listen."""
    serial, lines, now = bus.serial, bus.serial.lines, bus.cycles + bus.clock.stolen

    def pull(pulled: int, cycles: int = _STEP) -> None:
        serial.lines = pulled
        core.meet_drive(bus.drive, serial, now)
        core.run_drive_alone(bus.drive, cycles)
        core.meet_drive(bus.drive, serial, now)

    def wait_for_data(is_low: bool) -> None:
        for _ in range(_PATIENCE // _STEP):
            if bool(serial.foreign & SERIAL_DATA_OUT) == is_low:
                return
            pull(serial.lines)
        raise TimeoutError

    def send(data: bytes, attention: int) -> None:
        pull(attention | SERIAL_CLK_OUT, _ATTENTION)
        for number, byte in enumerate(data, 1):
            pull(attention)
            wait_for_data(is_low=False)
            if number == len(data) and not attention:
                wait_for_data(is_low=True)
                wait_for_data(is_low=False)
            pull(attention, _HALF_BIT)
            for bit in range(8):
                level = attention | (0 if byte >> bit & 1 else SERIAL_DATA_OUT)
                pull(level | SERIAL_CLK_OUT, _HALF_BIT)
                pull(level, _HALF_BIT)
            pull(attention | SERIAL_CLK_OUT)
            wait_for_data(is_low=True)
            pull(serial.lines, _HALF_BIT)

    if serial.role or serial.foreign or lines & SERIAL_ATN_OUT:
        return
    with suppress(TimeoutError):
        send(bytes([SERIAL_LISTEN + device, SERIAL_SECONDARY + COMMAND_CHANNEL]), SERIAL_ATN_OUT)
        send(command, 0)
        send(bytes([SERIAL_LISTEN + SERIAL_EVERY_DEVICE]), SERIAL_ATN_OUT)
    pull(SERIAL_CLK_OUT)
    pull(0, _PATIENCE)
    pull(lines)
