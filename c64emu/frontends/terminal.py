"""The text screen in a terminal, in colour, with the C64's graphics as Unicode."""

from __future__ import annotations

import os
import re
import time
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from c64emu.errors import C64Error, InputError
from c64emu.formats.keys import encode_keys
from c64emu.formats.petscii import screen_text
from c64emu.frontends.live.characters import NAMED_KEYS, typed_keys
from c64emu.frontends.live.player import Command, Player
from c64emu.frontends.messages import printable, report
from c64emu.frontends.session import Session
from c64emu.machine.picture import PALETTE
from c64emu.machine.screen import COLUMNS, ROWS

if TYPE_CHECKING:
    from blessed import Terminal
    from blessed.keyboard import Keystroke

STDIN, STDOUT = 0, 1
USUAL_SIZE = 80, 25  # for a terminal that does not know its own
ANSWER_SECONDS = 0.4  # for blessed's queries, which a terminal that a script drives never answers
REVERSE = 0x80
BORDER_COLUMNS = 4
COLOR_NAMES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
BLACK, WHITE = 0, 7
ANSI_COLORS = (0, 7, 1, 6, 5, 2, 4, 3, 3, 1, 1, 0, 7, 2, 6, 7)  # for each of the C64's; chosen to be legible
ESCAPE_SECONDS = 0.05
DRAW_SECONDS = 1 / 30
CTRL_C = "\x03"
KEY_NAMES = {"pgdown": "page down", "pgup": "page up", "btab": "shift_tab"}
HELP = """\
Esc           RUN/STOP
Page Up       RUN/STOP and RESTORE
F1 to F8      F1 to F8
Home, Insert  HOME, INST
^  _  \\  ~    ↑  ←  £  π
Tab, key      C= key: left graphic
Tab Tab, key  SHIFT key: right graphic
Shift+Tab, 1  CTRL 1: colours, reverse
{clr} {red}   Any key, by its name
Ctrl+C        Quit
"""


class Display:
    """Writes only the lines that have changed."""

    def __init__(self, term: Terminal, player: Player) -> None:
        self.term, self.player, self.c64 = term, player, player.c64
        self.attributes = cache(self._attributes)
        self.help = False
        self.prefix = self.escape = ""  # a modifier for the next key; the start of something like {clr}
        self._lines: list[str] = []
        self._size = (0, 0)
        self._top = 0
        self._drawn_at = 0.0

    def draw(self) -> None:
        if time.perf_counter() - self._drawn_at < DRAW_SECONDS:
            return
        term, self._drawn_at = self.term, time.perf_counter()
        size = term.width or USUAL_SIZE[0], term.height or USUAL_SIZE[1]
        lines = self._compose(*size)
        old = self._lines if size == self._size else []
        changes = "".join(
            f"{term.move_yx(row, 0)}{line}{term.normal}{term.clear_eol}"
            for row, line in enumerate(lines)
            if old[row : row + 1] != [line]
        )
        term.stream.write(("" if old else term.clear) + changes)
        term.stream.flush()
        self._lines, self._size = lines, size

    def _compose(self, width: int, height: int) -> list[str]:
        width -= 1  # writing in the last column would wrap
        footer = self._footer(width)[: height - 1]
        room = height - len(footer)
        side = min(max((width - COLUMNS) // 2, 0), BORDER_COLUMNS)
        border = self.attributes(0, self.c64.screen.border_color, False)
        if self.help:
            lines = [line[:width] for line in self._help_lines()]
        else:
            lines = [f"{border}{' ' * side}{row}{border}{' ' * side}" for row in self._rows(width)]
            lines = lines[self._first_row(room) :]
            edge = [border + " " * min(COLUMNS + 2 * side, width)] * (room >= ROWS + 2)
            lines = edge + lines + edge
        lines = lines[:room] + footer
        return lines + [""] * (height - len(lines))

    def _first_row(self, room: int) -> int:
        """A short terminal shows the rows around the cursor."""
        row = min(self.c64.screen.cursor_row, ROWS - 1)
        self._top = max(min(self._top, row, ROWS - room), row - room + 1, 0)
        return self._top

    def _rows(self, width: int) -> list[str]:
        screen = self.c64.screen
        codes, colors, paper = screen.code_bytes, screen.colors.tobytes(), screen.background_color
        text = screen_text(codes, screen.lower_case)
        rows = []
        for start in range(0, len(codes), COLUMNS):
            row = ""
            cells = range(start, start + min(COLUMNS, width))
            for (color, reverse), run in groupby(cells, lambda at: (colors[at], codes[at] & REVERSE)):
                row += self.attributes(color, paper, bool(reverse)) + "".join(text[at] for at in run)
            rows.append(row + self.term.normal)
        return rows

    def _attributes(self, ink: int, paper: int, reverse: bool) -> str:
        """The escape codes that select these colours."""
        term = self.term
        if not term.number_of_colors:
            return term.normal + (term.reverse if reverse else "")
        if reverse:
            ink, paper = paper, ink
        if term.number_of_colors >= 256:
            return term.color_rgb(*PALETTE[ink]) + term.on_color_rgb(*PALETTE[paper])
        front, back = ANSI_COLORS[ink], ANSI_COLORS[paper]
        if front == back and ink != paper:
            front = BLACK if back == WHITE else WHITE
        return term.formatter(f"{COLOR_NAMES[front]}_on_{COLOR_NAMES[back]}")

    def _help_lines(self) -> list[str]:
        spell = self.player.shortcuts.spell
        commands = [f"{f'{spell(it.letter)}  {it.key.upper()}':14}{it.title}" for it in self.player.commands]
        return [*HELP.splitlines(), "", *commands, "Any key goes back."]

    def _footer(self, width: int) -> list[str]:
        term, player = self.term, self.player
        light = "●" if self.c64.drive_light else "○"
        hint = self.escape or (f"{self.prefix} and ..." if self.prefix else "Alt+H help  Ctrl+C quit")
        status = f"{player.speed_text:11} {light} {printable(player.session.disk_name)}  {hint}"
        notice = player.notice
        lines = term.wrap(notice.text, max(width, 2)) if notice else []
        emphasis = term.bold_red if notice and notice.is_trouble else term.bold
        return [*map(emphasis, lines), term.truncate(status, width)]


class Keys:
    """A terminal tells of no key going up and of no modifier by itself, so keys are taps and Tab is a prefix."""

    def __init__(self, term: Terminal, player: Player, display: Display) -> None:
        self.term, self.player, self.display = term, player, display

    def take(self) -> None:
        try:
            while not self.player.ended and (key := self.term.inkey(timeout=0, esc_delay=ESCAPE_SECONDS)):
                with self.player.attempt():
                    self._handle(key)
        except EOFError:
            self.player.quit()

    def _handle(self, key: Keystroke) -> None:
        player, display = self.player, self.display
        name = (key.name or "").lower().removeprefix("key_")
        modifiers, name = split_modifiers(KEY_NAMES.get(name, name))
        if key == CTRL_C:
            player.quit()
        elif name == "bracketed_paste":
            player.paste(getattr(key.mode_values, "text", ""))
        elif display.help:
            self.toggle_help()
        elif "alt" in modifiers or (re.fullmatch(r"f(9|1[0-2])", name) and not modifiers):
            player.obey(name)
        elif not player.is_running:
            pass
        elif display.escape or key == "{":
            self._continue_escape(key)
        elif name == "tab":
            display.prefix = "ctrl" if modifiers else {"": "commodore", "commodore": "shift"}.get(display.prefix, "")
        elif name == "page up":
            player.press_restore(with_stop=True)
        elif name in NAMED_KEYS:
            self._tap(NAMED_KEYS[name], *modifiers)
        elif "ctrl" in modifiers and len(name) == 1:
            self._tap(name, "ctrl")
        elif key.isprintable():
            try:
                for char in typed_keys(key):
                    self._tap(char)
            except InputError as error:
                player.tell(str(error))

    def _continue_escape(self, key: str) -> None:
        """Not every terminal marks a paste as such, so a listing's escapes may come key by key."""
        text, self.display.escape = self.display.escape + key, ""
        if key == "}":
            for code in encode_keys(text):
                self._tap(f"${code:02x}")
        elif key.isprintable():
            self.display.escape = text

    def _tap(self, key: str, *modifiers: str) -> None:
        prefix, self.display.prefix = self.display.prefix, ""
        self.player.c64.key_down(key, *modifiers, *filter(None, [prefix])).release()

    def toggle_help(self) -> None:
        self.display.help = self.player.paused = not self.display.help


def split_modifiers(name: str) -> tuple[list[str], str]:
    """From a name such as ctrl_shift_home."""
    words = name.split("_")
    modifiers = [word for word in words if word in ("alt", "ctrl", "shift")]
    return modifiers, "_".join(word for word in words if word not in modifiers)


def run_terminal(session: Session, watch: bool) -> None:
    os.environ.setdefault("BLESSED_QUERY_TIMEOUT_SECONDS", str(ANSWER_SECONDS))  # read on import
    from blessed import Terminal

    reports = list[str]()
    try:
        term, player = Terminal(), Player(session, watch, reports.append)
        display = Display(term, player)
        keys = Keys(term, player, display)
        player.commands.insert(-1, Command("h", "Help", keys.toggle_help, "f12"))
        with term.fullscreen(), term.hidden_cursor(), term.raw(), term.bracketed_paste(timeout=ANSWER_SECONDS):
            player.play(keys.take, display.draw)
    except Exception as error:
        # On a terminal that has been closed, each of blessed's calls fails in its own way.
        if isinstance(error, C64Error) or not is_closed():
            raise
    finally:
        if is_closed():  # what is left in stdout's buffer would fail again at the exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), STDOUT)
        for text in dict.fromkeys(reports):  # the screen that showed them has gone
            report(text)


def is_closed() -> bool:
    """Whether the terminal has gone."""
    return not (os.isatty(STDIN) and os.isatty(STDOUT))
