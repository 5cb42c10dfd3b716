"""`c64emu run`."""

import math
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from c64emu.cli.options import OutputFile, amount, keep_apart, open_session, read_script, session_options, split_names
from c64emu.frontends.headless import run_headless, run_on_each_save
from c64emu.frontends.interrupts import shell_statuses
from c64emu.frontends.session import Session
from c64emu.frontends.stdout import write_out


def has_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def last_screen(session: Session, wanted: bool) -> ExitStack:
    """Prints the screen when it is closed."""
    printing = ExitStack()
    if wanted:
        printing.callback(lambda: write_out(session.c64.screen.text + "\n"))
    return printing


def start_recording(
    session: Session, outputs: ExitStack, screenshot: Path | None, gif: Path | None, wav: Path | None
) -> None:
    """Each file is finished when `outputs` is closed, however the run has ended."""
    if screenshot:
        outputs.callback(session.c64.screen.save, screenshot)
    if gif:
        from c64emu.frontends.recorder import Recorder

        speed = session.options.speed or math.inf
        outputs.callback(Recorder(session.c64, gif, speed if speed < math.inf else 1).close)
    if wav:
        outputs.enter_context(session.c64.sound.record(wav))


def show(session: Session, terminal: bool, watch: bool) -> bool:
    """Run in a window or, failing that, in the terminal. False if there is neither."""
    if not terminal:
        from c64emu.frontends.window import NoDisplay, run_window

        try:
            run_window(session, watch)
            return True
        except NoDisplay as error:
            instead = "using this terminal" if has_terminal() else "running headless, and printing the last screen"
            click.echo(f"c64emu: {error}; {instead}", err=True)
    if has_terminal():
        from c64emu.frontends.terminal import run_terminal

        run_terminal(session, watch)
    return has_terminal()


@click.command("run")
@click.argument("program", required=False)
@click.argument("more", nargs=-1, metavar="[NAME] [DISK]...")
@click.option("--headless", is_flag=True, help="No window: text goes to stdout, and keys come from stdin.")
@click.option("--terminal", is_flag=True, help="Show the text screen in this terminal.")
@click.option("--watch", is_flag=True, help="Run the program again whenever its file is saved.")
@click.option(
    "--speed",
    type=amount("max"),
    metavar="N|max",
    help="As a multiple of the original's. [default: max headless, else 1 or what suits the program]",
)
@session_options
@click.option("--screen", is_flag=True, help="Print the 25 rows of the last screen, and nothing else.")
@click.option("--screenshot", type=OutputFile(".png"), metavar="FILE.png", help="Save the last picture.")
@click.option("--record", "gif", type=OutputFile(".gif"), metavar="FILE.gif", help="Record an animation.")
@click.option("--wav", type=OutputFile(".wav"), metavar="FILE.wav", help="Record the sound.")
def run_command(
    program: str | None,
    more: tuple[str, ...],
    headless: bool,
    terminal: bool,
    watch: bool,
    script: Path | None,
    screen: bool,
    screenshot: Path | None,
    gif: Path | None,
    wav: Path | None,
    **options: Any,
) -> None:
    """Run a program, in a window unless told otherwise.

    PROGRAM is a listing, a .prg, .p00 or .t64 file, a .d64, .g64, .d71 or .d81 disk, a .tap tape, a .crt cartridge, a
    .zip or .gz around any of those, a snapshot, or a name from `c64emu programs`. Of a file with several programs, the
    first is run, or the one called NAME. Further DISKs form a set. With no PROGRAM, the machine waits at READY.

    Exit status: 0 the program ended, or waits for a key after the last one given; 1 a BASIC error, a failed
    expectation or data that was not stored; 2 a bad command line or file; 3 a timeout, a jammed CPU or an unsupported
    ROM address.
    """
    name, options["more_disks"] = split_names(more)
    keep_apart(options["printer"], script)
    steps = read_script(script)
    headless = headless or steps is not None
    if headless and terminal:
        raise click.UsageError("--terminal cannot go with --headless or --script; give one of them")
    if terminal and not has_terminal():
        raise click.UsageError("--terminal needs a terminal on both stdin and stdout; in a pipeline use --headless")
    if watch and program is None:
        raise click.UsageError("--watch needs a program to watch")

    def run_unseen(session: Session) -> None:
        with session.requiring_storage(warns=program is None and has_terminal()), last_screen(session, screen):
            run_headless(session, steps, quiet=screen)

    with shell_statuses():
        if not headless:
            with open_session(program, name, headless=False, **options) as session, ExitStack() as outputs:
                start_recording(session, outputs, screenshot, gif, wav)
                printing = outputs.enter_context(last_screen(session, screen))
                if show(session, terminal, watch):
                    return
                printing.pop_all()  # nothing has run yet
            screen = True
        with open_session(program, name, headless=True, **options) as session, ExitStack() as outputs:
            start_recording(session, outputs, screenshot, gif, wav)
            if watch:
                run_on_each_save(session, run_unseen)
            else:
                run_unseen(session)
