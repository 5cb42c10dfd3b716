"""`c64emu-vice`, the command that takes the flags of VICE's x64sc."""

import sys
from contextlib import ExitStack, closing

import click

from c64emu import __version__
from c64emu.cli import release_collector
from c64emu.cli.options import OutputFile, keep_apart
from c64emu.cli.reporting import reporting
from c64emu.cli.vice_flags import parse_flags
from c64emu.errors import Halted, InputError
from c64emu.frontends.interrupts import shell_statuses
from c64emu.frontends.session import Session
from c64emu.frontends.vice.emulator import Emulator
from c64emu.frontends.vice.running import Driver
from c64emu.frontends.vice.server import Server
from c64emu.frontends.vice.settings import Settings

BAD_INPUT = 255  # VICE's status for a bad flag or file
HELP = """\
Usage: c64emu-vice [FLAG]... [FILE]

  Runs c64emu in place of VICE's x64sc, for IDEs, makefiles and test benches.

  -autostart FILE, -autoload FILE     Run or only load a file, or IMAGE:PROGRAM
  -8 IMAGE, -9 IMAGE, -1 TAPE         Put in a disk or a tape
  -cartcrt FILE, -reu, -reusize KIB   Plug in a cartridge or a RAM expansion
  -pal, -ntsc, -model NAME            Choose the machine
  -console                            Open no window
  -warp, -speed PERCENT               Choose the speed
  -keybuf TEXT                        Type this, where \\n is RETURN
  -limitcycles N                      End after so many cycles, with status 1
  -debugcart                          End at a write to $D7FF, with that byte as the status
  -exitscreenshot FILE                Save the last picture as a PNG
  -moncommands FILE                   Obey these monitor commands, such as labels and breakpoints
  -initbreak ADDRESS|reset|ready      Stop there for the monitor
  -binarymonitor                      Serve VICE's binary monitor
  -binarymonitoraddress ADDRESS       There, and not at ip4://127.0.0.1:6502

  Other flags are ignored if they cannot change the result, and otherwise refused with status 255.
  docs/vice.md in the manual has them all."""


def check_screenshot(settings: Settings) -> None:
    if settings.screenshot:
        try:
            OutputFile().convert(str(settings.screenshot), None, None)
        except click.BadParameter as error:
            raise InputError(f"-exitscreenshot: {error.message}") from None
        keep_apart(settings.screenshot, settings.autostart, settings.commands, settings.options.drive_rom)


def show(driver: Driver) -> bool:
    """Run in a window. False if there is no display for one."""
    from c64emu.frontends.window import NoDisplay, run_window

    emulator = driver.emulator
    try:
        run_window(emulator.session, False, driver.attach, muted=not emulator.settings.sound)
    except NoDisplay as error:
        click.echo(f"c64emu: {error}; running as with -console", err=True)
        return False
    except Halted:  # the window was closed on a halted machine
        if emulator.status is None:
            raise
    return True


def run(settings: Settings) -> int:
    """Gives the exit status."""
    check_screenshot(settings)
    with ExitStack() as ending:
        server = ending.enter_context(closing(Server(settings.monitor_address))) if settings.monitor else None
        emulator = Emulator(ending.enter_context(Session(None, settings.options)), settings)
        driver = Driver(emulator, server)
        driver.switch_on()
        ending.callback(emulator.end, 0)
        if emulator.status is None and (settings.console or not show(driver)):
            driver.run_headless()
    return emulator.status or 0


def main() -> None:
    release_collector()
    arguments = sys.argv[1:]
    if arguments[:1] in (["-help"], ["--help"], ["-h"], ["-?"]):
        click.echo(HELP)
    elif arguments[:1] in (["-version"], ["--version"]):
        click.echo(f"c64emu-vice, version {__version__}")
    else:
        with reporting(BAD_INPUT), shell_statuses():
            sys.exit(run(parse_flags(arguments)))
