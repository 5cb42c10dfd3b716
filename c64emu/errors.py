"""The errors that c64emu raises on purpose. Each message is fit to show to a user as it is."""

DEFAULT_TIMEOUT = 600.0  # emulated seconds, after which a wait raises Timeout


def first_few(items: list[str], most: int = 8) -> str:
    """A list for a message, which stays short however many there are."""
    return ", ".join(items[:most]) + ", ..." * (len(items) > most)


class C64Error(Exception):
    """The base of them all."""


class InputError(C64Error, ValueError):
    """A file, a key or an argument cannot be used. The command line exits with 2."""


class StorageError(C64Error, OSError):
    """The host could not store what the guest saved. The command line exits with 2."""


class Failed(C64Error):
    """The program stopped with a BASIC error, or a script's expectation was not met. The command line exits with 1."""


class Timeout(C64Error, TimeoutError):
    """What was waited for did not happen in the emulated time allowed. The command line exits with 3."""


class Halted(C64Error):
    """The guest did something after which it cannot go on. The command line exits with 3."""


class Jammed(Halted):
    """The CPU met one of the twelve opcodes that stop it until a reset."""


class UnsupportedAddress(Halted):
    """A program jumped into c64emu's own ROMs at an address that is not an entry point."""


class UnsupportedDriveCode(Halted):
    """A program's code in the drive needs something that c64emu's own drive ROM, or the disk, does not have."""


class Breakpoint(C64Error):
    """A call that runs the machine came to a breakpoint before it was done. The machine can carry on from there."""


class Exited(C64Error):
    """A program wrote its result to $D7FF, and the machine has `debug_exit`. It can carry on from there."""

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status

    def __str__(self) -> str:
        return f"the program exited with status {self.status}"


class C64Warning(UserWarning):
    """Something was odd, and the run goes on."""
