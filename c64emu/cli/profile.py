"""`c64emu profile`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from c64emu.cli.options import OutputFile, keep_apart, open_session, read_script, session_options
from c64emu.errors import InputError
from c64emu.formats.listing import program_lines
from c64emu.frontends.headless import report, run_headless
from c64emu.frontends.interrupts import shell_statuses
from c64emu.frontends.session import Session
from c64emu.frontends.stdout import write_out
from c64emu.inspect.coverage import share
from c64emu.storage import write_atomically

if TYPE_CHECKING:
    from c64emu.inspect.profile import Profile


def summary(profile: "Profile", seconds: float) -> str:
    with_code = [line for line in profile.lines.values() if line.has_code]
    reached = sum(line.seconds > 0 for line in with_code)
    lines = [
        f"Hot spot: {line.place}, with {line.seconds / profile.seconds:.1%} of the time" for line in profile.hottest(1)
    ]
    lines.append(f"Time: {profile.seconds:.3f} s in the lines, of {seconds:.3f} emulated seconds in the run")
    lines.append(f"Coverage: {reached} of {len(with_code)} lines ({share(reached, len(with_code))})")
    if ways := [count for line in with_code for branch in line.branches for count in branch.counts]:
        taken = sum(map(bool, ways))
        lines.append(f"Branches: {taken} of {len(ways)} ways ({share(taken, len(ways))})")
    return "\n".join(lines)


def write_results(session: Session, profile: "Profile", seconds: float, top: int | None, lcov: Path | None) -> None:
    program = session.program
    assert program and session.path
    if session.c64.basic.lines != program_lines(program.body):
        report(f"{session.path} loaded another program or changed itself; lines of the same number are counted as one")
    if lcov:
        write_atomically(lcov, os.fsencode(profile.lcov(str(session.path))))
    write_out(f"{profile.table(top)}\n\n{summary(profile, seconds)}\n")


@click.command("profile")
@click.argument("program")
@click.argument("name", required=False)
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Show only the N lines that took longest.")
@click.option(
    "--lcov", type=OutputFile(), metavar="FILE", help="Write the coverage of lines and branches to this file, as LCOV."
)
@session_options
def profile_command(
    program: str, name: str | None, top: int | None, lcov: Path | None, script: Path | None, **options: Any
) -> None:
    """Run a BASIC program headless, and show the hits and the emulated time of each line.

    PROGRAM, NAME, the keys and the exit status are as for `c64emu run`. A run that fails or times out is reported too.
    """
    keep_apart(lcov, program, script)
    keep_apart(options["printer"], script)
    steps = read_script(script)
    with shell_statuses(), open_session(program, name, headless=True, **options) as session:
        if not (session.program and session.program.is_basic):
            raise InputError(f"{session.path} is not a BASIC program, so it has no lines to profile")
        c64 = session.c64
        began = c64.seconds
        profile = c64.basic.profile()
        try:
            with session.requiring_storage(), profile:
                run_headless(session, steps, quiet=True)
        finally:
            write_results(session, profile, c64.seconds - began, top, lcov)
