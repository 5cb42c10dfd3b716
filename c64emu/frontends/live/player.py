"""A session as a person uses it: the commands, and what there is to tell them."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from c64emu.catalogue import Found
from c64emu.catalogue.disks import own_disk
from c64emu.errors import C64Error, Exited, Failed, Halted, InputError, Timeout
from c64emu.formats.keys import encode_keys
from c64emu.formats.kinds import identify_file
from c64emu.frontends.ending import describe, is_soon_idle
from c64emu.frontends.interrupts import Interrupts
from c64emu.frontends.live.characters import pasted_keys
from c64emu.frontends.live.companion import Companion
from c64emu.frontends.live.files import NumberedFiles
from c64emu.frontends.live.runner import Runner
from c64emu.frontends.live.unsaved import UnsavedProgram
from c64emu.frontends.messages import printable, warnings_to
from c64emu.frontends.session import Session
from c64emu.inspect.ending import Ending
from c64emu.machine.screen import EDITOR_LINE
from c64emu.media.tape import TapeImage
from c64emu.storage import data_folder

NEWS_SECONDS, TROUBLE_SECONDS = 3.0, 10.0
WATCH_SECONDS = 0.1
IDLE_SECONDS = 0.02  # the longest sleep between looks at the host's keys
LONGEST_PASTE = 200_000  # characters; several times a listing that fills the memory
LET_GO_SECONDS = 0.25  # emulated; for the keys that asked for a paste to come up, lest they modify it
UNREAD_SECONDS = 1.0  # emulated; a program that has not read the drive's status by then is taken to ignore it
STATE_SUFFIX = ".snapshot"


class Notice(NamedTuple):
    text: str
    is_trouble: bool
    until: float


class Shortcuts(NamedTuple):
    """How commands are given on this host: with which modifier, and with which letter where the usual one is taken."""

    modifier: str = "Alt"
    substitutes: tuple[tuple[str, str], ...] = ()

    def letter(self, usual: str) -> str:
        return dict(self.substitutes).get(usual, usual)

    def spell(self, usual: str) -> str:
        return f"{self.modifier}+{self.letter(usual).upper()}"


WITH_ALT = Shortcuts()


class Command(NamedTuple):
    letter: str  # the usual one of its shortcut
    title: str
    action: Callable[[], object]
    key: str = ""  # a key of its own, if it has one too


class Player:
    """`report` is given each error and warning, so that they can still be read when their notice has gone."""

    def __init__(
        self, session: Session, watch: bool, report: Callable[[str], object], shortcuts: Shortcuts = WITH_ALT
    ) -> None:
        self.session, self.c64, self.report, self.shortcuts = session, session.c64, report, shortcuts
        self.unsaved = UnsavedProgram(session, self._announce, self._rescue)
        self.runner = Runner(session)
        self.companion = Companion()
        self.paused = self.ended = False
        self.caption = ""  # shown while it is paused
        self.paused_picture: bytes | None = None  # to show meanwhile, in place of the last frame
        self.halt: Halted | None = None
        self._notice: Notice | None = None
        self._watch_at = self.runner.clock() if watch else math.inf
        self._file_is_changing = False
        self.commands = [
            Command("w", "Warp", self.toggle_warp, "f9"),
            Command("p", "Pause", self.toggle_pause, "f10"),
            Command("r", "Reset", self.reset),
            Command("a", "Run the program again", self.run_again),
            Command("s", "Save the state", self.save_state),
            Command("l", "Restore the last state", self.restore_state),
            Command("b", "Save as a listing", self.save_listing),
            Command("i", "Screenshot", self.screenshot),
            Command("d", "Disk transfers in warp", self.toggle_disk_warp),
            Command("n", "Next disk of the set", self.next_disk),
            Command("e", "Rewind the tape", self.rewind_tape),
            Command("q", "Quit", self.quit),
        ]
        self.c64.basic.on_ready(self._at_ready)
        self.c64.queue_keys(session.keys, when_asked=True)

    def play(self, take_input: Callable[[], None], show: Callable[[], None]) -> None:
        """Until the person quits or the deadline comes. If the machine is halted then, that is raised."""
        runner = self.runner
        with Interrupts() as interrupts, warnings_to(self.complain):
            runner.start_afresh()
            try:
                while not (self.ended or interrupts.received):
                    take_input()
                    self.companion.turn(self._step)
                    show()
                    wait = runner.pace.due - runner.clock() if self.is_running else IDLE_SECONDS
                    self.companion.wait(min(max(wait, 0), IDLE_SECONDS))
            finally:
                self._leave_program()
        if self.halt:
            raise self.halt

    def _step(self) -> None:
        self._watch_file()
        if not self.is_running:
            self.runner.start_afresh()
        elif self.runner.clock() >= self.runner.pace.due:
            with self.attempt():
                self.runner.run_frame()
            if self.c64.cycles - self.c64.last_transfer > UNREAD_SECONDS * self.c64.model.hz:
                self.c64.unstored.warn()
        if not self.session.seconds_left:
            self._time_up()
        if self.halt and self.session.deadline is not None:  # which it would never reach
            self.quit()

    def _at_ready(self, ending: Ending) -> None:
        if ending.is_failure and not is_typing_slip(ending):
            self.report(describe(self.session, ending))
        self.unsaved.at_ready(ending)

    def _time_up(self) -> None:
        """End as a headless run would: it is a timeout only if the program is still busy."""
        if (ending := self.c64.basic.ending) and ending.error:
            earlier = "the program had stopped with an error when --timeout ended the run"
            raise Failed(describe(self.session, ending) if is_typing_slip(ending) else earlier)
        with self.c64.copy() as ahead:
            if self.c64.pending_keys or not is_soon_idle(ahead):
                raise Timeout(f"stopped after {self.session.options.timeout:g} emulated seconds, as --timeout asked")
        self.quit()

    def _watch_file(self) -> None:
        """Start again only when the file has come to rest, since an editor may write it in several steps."""
        if self.runner.clock() >= self._watch_at:
            self._watch_at = self.runner.clock() + WATCH_SECONDS
            was_changing, self._file_is_changing = self._file_is_changing, self.session.has_changed()
            if was_changing and not self._file_is_changing:
                with self.attempt():
                    self.run_again()

    def _leave_program(self) -> None:
        """Before the program in memory is dropped, let the machine finish with it, and keep it if it is not saved."""
        try:
            if not self.halt:
                with self.attempt():
                    self.runner.finish_typing()
                    self.c64.finish_saving()
        finally:
            self.unsaved.keep()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Show what goes wrong in the block, and carry on."""
        try:
            yield
        except C64Error as error:
            if self.companion.handles(error):
                return
            if isinstance(error, Exited):
                raise
            if isinstance(error, Halted):
                self.halt, self._notice = error, None
            else:
                self.complain(str(error))

    # What is shown

    @property
    def is_running(self) -> bool:
        return not (self.paused or self.halt)

    @property
    def title(self) -> str:
        return printable(f"{self.session.name} - c64emu") if self.session.name else "c64emu"

    @property
    def speed_text(self) -> str:
        if not self.is_running:
            return "halted" if self.halt else "paused"
        speed = self.runner.meter.speed
        figure = "" if speed is None else f"{speed:.0%}" if speed < 10 else f"{speed:,.0f}×"
        return f"warp {figure}".strip() if self.runner.warp else figure

    @property
    def notice(self) -> Notice | None:
        if self._notice and self.runner.clock() < self._notice.until:
            return self._notice
        if self.halt:
            reset, again = map(self.shortcuts.spell, "ra")
            return Notice(f"{self.halt}. {reset} resets, and {again} runs the program again.", True, math.inf)
        return Notice(printable(self.caption), False, math.inf) if self.paused and self.caption else None

    def tell(self, text: str) -> None:
        self._notice = Notice(printable(text), False, self.runner.clock() + NEWS_SECONDS)

    def complain(self, text: str, seconds: float = TROUBLE_SECONDS) -> None:
        text = printable(text)
        if not (self.notice and self.notice.text == text):
            self.report(text)
        self._notice = Notice(text, True, self.runner.clock() + seconds)

    def _announce(self, text: str) -> None:
        """Tell of something that must not be missed, on stderr too."""
        self.report(text := printable(text))
        self._notice = Notice(text[0].upper() + text[1:], False, self.runner.clock() + TROUBLE_SECONDS)

    def _rescue(self, trouble: str, listing: str) -> None:
        self.complain(f"{trouble}; its listing goes to stderr")
        self.report(f"the unsaved program:\n{listing.rstrip()}")

    # Commands

    def obey(self, name: str) -> bool:
        """Carry out the command that has this letter or key, if there is one."""
        for command in self.commands:
            if name and name in (self.shortcuts.letter(command.letter), command.key):
                with self.attempt():
                    command.action()
                return True
        return False

    def quit(self) -> None:
        self.ended = True

    def toggle_warp(self) -> None:
        self.runner.warp = not self.runner.warp
        self.runner.start_afresh()

    def toggle_disk_warp(self) -> None:
        self.runner.disk_warp = not self.runner.disk_warp
        self.tell("Disk transfers run in warp" if self.runner.disk_warp else "Disk transfers take their time")

    def next_disk(self) -> None:
        self.c64.finish_saving()
        self.c64.disks.next()
        self.tell(f"Drive 8 has {self.session.disk_name}")

    def rewind_tape(self) -> None:
        self.c64.tape.rewind()
        self.tell("The tape is rewound, and PLAY is down")

    def toggle_pause(self) -> None:
        self.paused, self.caption, self._notice = not self.paused, "", None
        if self.paused:
            line = self.c64.basic.line
            where = "" if line is None else f" in line {line}: {self.c64.basic.written(line)}"
            self.caption = f"Paused{where}. {self.shortcuts.spell('p')} resumes."
        else:
            self.tell("Running")

    @contextmanager
    def new_start(self) -> Iterator[None]:
        """Put this around whatever drops the program in memory, so that unsaved work is kept."""
        self._notice = None
        self._leave_program()
        yield
        self.unsaved.start_afresh()
        self.c64.release()
        self.halt = None
        self.paused, self.caption = False, ""
        self.runner.start_afresh()

    def reset(self) -> None:
        with self.new_start():
            self.c64.reset()

    def run_again(self) -> None:
        try:
            with self.new_start():
                self.session.restart()
        except InputError as error:
            self.complain(str(error), math.inf)  # until the file is mended
        else:
            self.c64.queue_keys(self.session.keys, when_asked=True)

    def open(self, path: Path) -> None:
        """Run a program or a disk image, or restore a saved state. A tape that cannot be started is the next side."""
        if path.suffix.lower() == STATE_SUFFIX or identify_file(path) == "snapshot":
            self._restore(path)
            return
        if self.c64.tape and identify_file(path) == "tap" and not (side := TapeImage.open(path)).has_program:
            self.c64.tape.insert(side)
            self.tell(f"The Datasette has {path.name}, and PLAY is down")
            return
        with self.new_start():
            self.session.open(path)
        self.runner.warp = self.session.speed == math.inf

    def press_restore(self, with_stop: bool) -> None:
        self.c64.cancel_keys()
        self.c64.press("restore", *["stop"] * with_stop)

    def paste(self, text: str) -> None:
        if len(text) > LONGEST_PASTE:
            raise InputError(f"cannot paste more than {LONGEST_PASTE:,} characters")
        keys = pasted_keys(text)
        for number, line in enumerate(encode_keys(keys).split(b"\r"), 1):
            if len(line.rstrip()) > EDITOR_LINE and line.lstrip()[:1].isdigit():
                raise InputError(
                    f"line {number} of the text is longer than the {EDITOR_LINE} characters that the C64's editor "
                    "takes, so nothing was pasted; save the listing as a file and run that"
                )
        if self.is_running:
            self.c64.run(seconds=LET_GO_SECONDS)
        self.c64.queue_keys(keys)
        self.runner.hurry_paste()

    def save_listing(self) -> None:
        if not self.halt:
            self.runner.finish_typing()
        self.tell(f"Saved {self.unsaved.save()}")

    def screenshot(self) -> None:
        path = NumberedFiles(Path(), self.session.name or "c64emu", ".png").add(self.c64.screen.save)
        self.tell(f"Saved {path.absolute()}")

    @property
    def _states(self) -> NumberedFiles:
        path = self.session.path
        name = own_disk(Found(path, self.session.name)).stem if path else "ready"
        return NumberedFiles(data_folder() / "states", name, STATE_SUFFIX)

    def save_state(self) -> None:
        self.tell(f"Saved {self._states.add(self.c64.snapshot().save)}")

    def restore_state(self) -> None:
        if not (path := self._states.newest()):
            raise InputError(f"this program has no saved state yet; {self.shortcuts.spell('s')} saves one")
        self._restore(path)

    def _restore(self, path: Path) -> None:
        with self.new_start():
            before = self.c64.cycles
            self.c64.restore(path)
        if self.session.deadline is not None:
            self.session.deadline += self.c64.cycles - before
        if not self.notice:
            self.tell(f"Restored {path.name}")


def is_typing_slip(ending: Ending) -> bool:
    """An error in a command that was typed at READY, which is in no file."""
    return bool(ending.error) and ending.line is None
