"""Obeys a file of commands for VICE's text monitor, as `-moncommands` names one: labels, checkpoints and the like."""

import re
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from c64emu.errors import InputError
from c64emu.formats.labels import parse_labels, read_labels, read_monitor_file
from c64emu.frontends.vice.conditions import NAMED, key_codes, number, parse_condition
from c64emu.frontends.vice.emulator import Emulator
from c64emu.frontends.vice.memspace import CPU_BANK
from c64emu.inspect.checkpoints import EXECUTE, READ, WRITE, Checkpoint
from c64emu.storage import write_atomically

LINE = re.compile(r'\s*+(>|[^\s;"]*+)((?:[^;"]++|"[^"]*+")*+)(?:;.*)?')  # the command, its arguments, a comment
WORD = re.compile(r'"[^"]*"|[^\s,]+')
OPERATIONS = {"load": READ, "store": WRITE, "exec": EXECUTE}
MOST_FILES = 100


class Line(NamedTuple):
    where: str
    command: Callable[[str], object]
    arguments: str


class Playback:
    """Commands are obeyed while the machine is stopped. Those after one that resumes it wait for the next stop."""

    def __init__(self, emulator: Emulator, path: Path) -> None:
        self.emulator, self.c64 = emulator, emulator.c64
        spellings: dict[str, Callable[[str], object]] = {
            "add_label al": self.add_label,
            "load_labels ll": lambda text: emulator.labels.update(read_labels(self._file(text))),
            "break bk": partial(self.add_checkpoint, EXECUTE),
            "watch w": partial(self.add_checkpoint, READ | WRITE),
            "trace tr": partial(self.add_checkpoint, READ | WRITE | EXECUTE, stops=False),
            "until un": self.until,
            "condition cond": self.condition,
            "ignore": self.ignore,
            "delete del": partial(self.for_checkpoints, emulator.checkpoints.remove),
            "enable en": partial(self.for_checkpoints, partial(emulator.checkpoints.enable, enabled=True)),
            "disable dis": partial(self.for_checkpoints, partial(emulator.checkpoints.enable, enabled=False)),
            ">": self.write,
            "load l": partial(self.load, True),
            "bload bl": partial(self.load, False),
            "save s": partial(self.save, True),
            "bsave bs": partial(self.save, False),
            "registers r": self.set_registers,
            "keybuf": lambda text: emulator.feed(key_codes(text.removeprefix('"').removesuffix('"'))),
            "warp": self.warp,
            "playback pb": lambda text: self._lines.extendleft(reversed(self._read(self._file(text)))),
            "goto g": self.go,
            "exit x": lambda _: emulator.resume(),
            "quit q": lambda _: emulator.end(0),
            "log logname": lambda _: None,  # nothing is printed that could be logged
        }
        self._commands = {name: command for names, command in spellings.items() for name in names.split()}
        self._files_read = 0
        self._lines = deque(self._read(path))

    def _read(self, path: Path) -> list[Line]:
        self._files_read += 1
        if self._files_read > MOST_FILES:
            raise InputError(f"over {MOST_FILES} files are played back; does one name itself?")
        lines = []
        for count, text in enumerate(read_monitor_file(path).splitlines(), 1):
            where, match = f"{path}:{count}", LINE.fullmatch(text)
            if not match:
                raise InputError(f"{where}: a quotation mark is missing")
            if command := self._commands.get(match[1].lower()):
                lines.append(Line(where, command, match[2].strip()))
            elif match[1] or match[2]:
                raise InputError(f"{where}: c64emu does not have the monitor command {match[1]!r}")
        return lines

    @property
    def has_more(self) -> bool:
        return bool(self._lines)

    def play(self) -> None:
        while self._lines and self.emulator.is_stopped and self.emulator.status is None:
            line = self._lines.popleft()
            try:
                line.command(line.arguments)
            except InputError as error:
                raise InputError(f"{line.where}: {error}") from None

    # Arguments

    def _numbers(self, words: list[str], least: int, most: int) -> list[int]:
        if not least <= len(words) <= most:
            raise InputError(f"there are too {'few' if len(words) < least else 'many'} numbers")
        return [number(word, self.emulator.labels) for word in words]

    def _file(self, text: str) -> Path:
        if not (match := re.search(r'"([^"\0]+)"', text)):
            raise InputError("the name of a file is missing, or its quotation marks")
        return Path(match[1])

    def _host_addresses(self, text: str, least: int, most: int) -> list[int]:
        """The addresses that follow a file's name and its device."""
        device, *addresses = self._numbers(WORD.findall(text)[1:], least + 1, most + 1)
        if device:
            raise InputError("only device 0, the host's files, can be used")
        return addresses

    def _checkpoint(self, word: str) -> Checkpoint:
        for checkpoint in self.emulator.checkpoints:
            if word == str(checkpoint.number):
                return checkpoint
        raise InputError(f"there is no checkpoint {word!r}")

    # Commands

    def add_label(self, text: str) -> None:
        """Linkers also name values that are no address, and those are passed over."""
        self.emulator.labels.update(parse_labels(f"al {text}"))

    def add_checkpoint(self, usual: int, text: str, stops: bool = True, temporary: bool = False) -> None:
        place, condition = split_condition(text)
        words = WORD.findall(place)
        kinds = sum({OPERATIONS[word.lower()] for word in words if word.lower() in OPERATIONS}) or usual
        if ends := self._numbers([word for word in words if word.lower() not in OPERATIONS], 0, 2):
            checkpoint = Checkpoint(range(ends[0], ends[-1] + 1), kinds, stops=stops, temporary=temporary)
            if condition is not None:
                checkpoint.condition = parse_condition(condition, self.emulator.memspace, self.emulator.labels)
            self.emulator.add_checkpoint(checkpoint)

    def until(self, text: str) -> None:
        self.add_checkpoint(EXECUTE, text, temporary=True)
        self.emulator.resume()

    def condition(self, text: str) -> None:
        word, condition = split_condition(text)
        self._checkpoint(word).condition = parse_condition(
            condition or "", self.emulator.memspace, self.emulator.labels
        )

    def ignore(self, text: str) -> None:
        word, *count = text.split() or [""]
        self._checkpoint(word).ignore = self._numbers(count or ["1"], 1, 1)[0]

    def for_checkpoints(self, action: Callable[[Checkpoint], None], text: str) -> None:
        for checkpoint in [self._checkpoint(text)] if text else self.emulator.checkpoints:
            action(checkpoint)

    def write(self, text: str) -> None:
        address, *values = self._numbers(WORD.findall(text), 2, len(self.c64.ram))
        if max(values) > 0xFF:
            raise InputError(f"${max(values):X} does not fit into a byte")
        self.emulator.memspace.write(CPU_BANK, address, bytes(values))

    def load(self, has_address: bool, text: str) -> None:
        path, addresses = self._file(text), self._host_addresses(text, 0 if has_address else 1, 1)
        try:
            with path.open("rb") as file:
                own_address, data = file.read(2 * has_address), file.read(len(self.c64.ram) + 1)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        self.emulator.memspace.write(
            CPU_BANK, addresses[0] if addresses else int.from_bytes(own_address, "little"), data
        )

    def save(self, has_address: bool, text: str) -> None:
        first, last = self._host_addresses(text, 2, 2)
        if first > last:
            raise InputError("the range ends before it starts")
        data = self.emulator.memspace.read(CPU_BANK, first, last + 1 - first)
        write_atomically(self._file(text), first.to_bytes(2, "little") * has_address + data)

    def set_registers(self, text: str) -> None:
        for assignment in filter(None, text.split(",")):
            name, _, value = (part.strip() for part in assignment.partition("="))
            if not (register := NAMED.get(name.upper().removeprefix("."))):
                raise InputError(f"there is no register {name!r}")
            self.emulator.memspace.set_register(register, number(value, self.emulator.labels))

    def warp(self, text: str) -> None:
        choices = {"on": True, "off": False, "toggle": not self.emulator.warp, "": self.emulator.warp}
        if text.lower() not in choices:
            raise InputError("the warp is on, off or toggle")
        self.emulator.warp = choices[text.lower()]

    def go(self, text: str) -> None:
        for address in self._numbers(WORD.findall(text), 0, 1):
            self.c64.cpu.pc = address
        self.emulator.resume()


def split_condition(text: str) -> tuple[str, str | None]:
    before, *condition = re.split(r"(?<![\w.])if\b", text, maxsplit=1, flags=re.IGNORECASE)
    return before.strip(), condition[0] if condition else None
