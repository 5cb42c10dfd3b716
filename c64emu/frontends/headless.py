"""Runs a program as a Unix command: text to stdout, keys from stdin, and an error if it fails."""

import math
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack

from c64emu.errors import C64Error, C64Warning, Failed, InputError, Timeout
from c64emu.facade.idle import Idle
from c64emu.formats.keys import encode_keys
from c64emu.frontends.console import Console
from c64emu.frontends.ending import describe, place_of
from c64emu.frontends.interrupts import Interrupts
from c64emu.frontends.session import Session
from c64emu.frontends.stdin import Answers
from c64emu.inspect.ending import Ending
from c64emu.machine.polling import EDITOR_KNOWN_AFTER

TICK_SECONDS = 0.5  # text is held for at least so long, which is more than BASIC takes to print an error and READY
PACE_SECONDS = 0.05
WATCH_SECONDS = 0.1


def run_headless(session: Session, script: Callable[[Session], None] | None = None, quiet: bool = False) -> None:
    """Run until the program ends, or waits for a key that will not come, or the script is over.

    With `quiet`, what it prints is not shown. A BASIC error raises Failed, and the session's deadline Timeout.
    """
    HeadlessRun(session, script, quiet).run()


def run_on_each_save(session: Session, run: Callable[[Session], None]) -> None:
    """Run, and run again whenever the program's file has changed, until interrupted. Errors are only reported."""
    while True:
        try:
            run(session)
        except C64Error as error:
            report(str(error))
        while True:
            report(f"waiting for {session.path} to change; Ctrl-C ends this")
            while not session.has_changed():
                time.sleep(WATCH_SECONDS)
            try:
                session.restart()
                break
            except InputError as error:
                report(str(error))


def report(message: str) -> None:
    with warnings.catch_warnings(action="always", category=C64Warning):
        warnings.warn(message, C64Warning, stacklevel=1)


class HeadlessRun:
    def __init__(self, session: Session, script: Callable[[Session], None] | None, quiet: bool) -> None:
        self.session = session
        self.script = script
        self.c64 = session.c64
        self.console = Console(shown=not quiet)
        self.answers = Answers(self.c64, enabled=session.options.keys is None and not script)
        self.began = self.c64.seconds
        self.asking_since = 0  # the first poll of the keyboard since the last key
        self.has_ended = False  # the program has come back to READY, and left no command for it to type

    def run(self) -> None:
        c64, speed = self.c64, self.session.options.speed or math.inf
        self.console.drop_newline = True  # of the RUN
        with Interrupts() as self.interrupts, ExitStack() as hooks:
            hooks.callback(self.console.finish)
            hooks.enter_context(c64.on_output(self.console.add))
            hooks.enter_context(c64.basic.on_ready(self.at_ready))
            hooks.enter_context(c64.on_key_wanted(self.answer_if_possible))
            hooks.callback(c64.every(TICK_SECONDS, self.tick).cancel)
            if speed < math.inf:
                hooks.callback(c64.every(PACE_SECONDS * speed, self.pacer()).cancel)
            c64.queue_keys(self.session.keys, when_asked=True)
            if self.script:
                self.script(self.session)
            else:
                self.run_to_the_end()

    def run_to_the_end(self) -> None:
        c64, answers = self.c64, self.answers
        while idle := c64.wait_ahead(lambda: self.session.seconds_left, self.editor_is_enough):
            if self.session.program and c64.basic.ending:
                return
            if answers.open:
                self.wait_for_answer(idle)
            elif idle is Idle.EDITOR and answers.lacks_return:
                answers.type("\n")
            else:
                if idle is Idle.EDITOR and (line := c64.basic.line) is not None:
                    source = "standard input" if self.session.options.keys is None else "--keys"
                    self.warn(f"{place_of(self.session, line)}: {source} ran out at the INPUT in line {line}")
                return
        raise self.timeout()

    def editor_is_enough(self) -> bool:
        """A program has ended at READY, whatever interrupt handler it leaves behind. At INPUT, an answer may be due."""
        return self.c64.basic.line is None or self.answers.open or self.answers.lacks_return

    def wait_for_answer(self, idle: Idle) -> None:
        answers = self.answers
        with self.interrupts.allowed():
            self.console.flush()
            answers.type_line(wait=True, for_editor=idle is Idle.EDITOR)
        if idle is Idle.EDITOR and answers.is_terminal and self.console.is_terminal and answers.open:
            self.console.drop_newline, self.console.mid_line = True, False  # the terminal has echoed it

    def answer_if_possible(self) -> None:
        """Give a program that polls what stdin has so far. Its first polls are let pass, in case it is the editor."""
        self.interrupts.check()
        c64 = self.c64
        if self.asking_since <= c64.last_key:
            self.asking_since = c64.cycles
        is_polling = c64.cycles - self.asking_since > EDITOR_KNOWN_AFTER
        if is_polling and self.answers.open and not (self.session.program and c64.basic.ending):
            self.answers.type_line(wait=False)

    def tick(self) -> None:
        with self.interrupts.allowed():
            self.console.tick()
        if self.console.wants_progress():
            limit = self.session.options.timeout
            of = f" of at most {limit:,.0f}" if limit and limit < math.inf else ""
            self.console.show_progress(f"{self.c64.seconds - self.began:,.0f}{of} emulated seconds{self.in_line()}")

    def pacer(self) -> Callable[[], None]:
        """An action that returns PACE_SECONDS of real time after it last did."""
        due = time.monotonic()

        def pace() -> None:
            nonlocal due
            due = max(due + PACE_SECONDS, now := time.monotonic())
            with self.interrupts.allowed():
                time.sleep(due - now)

        return pace

    def at_ready(self, ending: Ending) -> None:
        if not self.console.take_back(self.session.greeting):  # after SYS 64738
            self.console.take_back(ending.text)
        self.console.drop_newline = True  # of the next command
        if ending.error and self.has_ended and ending.line is None and not self.script:
            self.warn(f"{ending.message} at READY, from keys that were left when the program ended")
        elif ending.is_failure and (self.session.program or not self.answers.is_terminal):
            raise Failed(describe(self.session, ending))
        elif ending.message:
            self.warn(describe(self.session, ending))
        if self.session.program and not self.types_a_command():
            self.has_ended = True
            if self.answers.last:  # what is left of stdin must not be run as commands
                self.c64.cancel_keys()
                self.c64.drop_unread_keys()
            self.answers.open, self.answers.last = False, ""

    def types_a_command(self) -> bool:
        """Whether the program has put keys in the buffer for READY. It may also have left ours there unread."""
        keys, ours = self.c64.unread_keys, self.answers.last or self.session.keys
        return bool(keys) and not (keys.strip(b"\r") and keys in encode_keys(ours, self.c64.screen.lower_case))

    def warn(self, message: str) -> None:
        self.console.finish()
        report(message)

    def in_line(self) -> str:
        line = self.c64.basic.line
        if line is None:
            return ""
        source_map = self.c64.program.source_map if self.c64.program else None
        is_hidden = source_map and not source_map.is_plain and self.c64.basic.source(line)
        return f", in line {line}" + (f" ({place_of(self.session, line)})" if is_hidden else "")

    def timeout(self) -> Timeout:
        keys = self.c64.pending_keys
        untyped = f", and had not asked for {keys} of its keys" if keys else ""
        return Timeout(
            f"{self.session.path or 'the machine'} was still running after {self.session.options.timeout:g} "
            f"emulated seconds{self.in_line()}{untyped}; allow more with --timeout"
        )
