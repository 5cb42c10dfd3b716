import os
import subprocess
import sys

from c64emu import C64
from c64emu.formats.program import parse_program


def started(listing, **machine):
    """A machine on which the listing has just been RUN."""
    c64 = C64(**machine)
    c64.load(parse_program(listing.encode()))
    c64.type("{clr}run\n")
    return c64


def outcome(c64):
    """All that a run leaves behind."""
    c64.wait_idle()
    return c64.output, c64.ram[:], c64.cycles, bytes(c64.disk)


def run_pytest(*options):
    """In a process of its own. It loads our plugin by its installed name, but not other packages', which are slow."""
    plugins = ["-p", "c64emu", *["-p", "xdist"] * any(option.startswith("-n") for option in options)]
    command = [sys.executable, "-m", "pytest", "-q", *plugins, *options]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
