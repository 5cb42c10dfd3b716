"""Where the two commands start.

Importing makes no garbage, and none is worth collecting at exit, so the collector is kept out of both.
"""

import atexit
import gc


def hold_collector() -> None:
    gc.disable()
    atexit.register(gc.freeze)


def main() -> None:
    hold_collector()
    from c64emu import cli

    cli.main()


def vice() -> None:
    hold_collector()
    from c64emu.cli import vice

    vice.main()


if __name__ == "__main__":
    main()
