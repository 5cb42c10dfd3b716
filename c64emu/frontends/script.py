"""The steps of a `--script` file: what to type, press and hold, and what to wait for and expect."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from c64emu.errors import DEFAULT_TIMEOUT, Failed, InputError, Timeout
from c64emu.expectations import Expectation, check_line, check_text, expect, one_line, settle
from c64emu.formats.document import decode
from c64emu.frontends.session import Session, check_keys
from c64emu.machine.controls import check_port, is_restore, joystick_lines, paddle_position
from c64emu.machine.matrix import MODIFIERS, STOP, chord_of_name

LARGEST_FILE = 1 << 20
CENTRE = {"center", "centre", "none", "off"}
_SECONDS = r"(\d+\.?\d*|\.\d+) *(?:s|secs?|seconds?)?"
_FOR_SECONDS = re.compile(rf"(.+?)\s+for\s+{_SECONDS}", re.IGNORECASE)
_PORT = re.compile(r"(?:\bport\s*)?\b(\d+)\b", re.IGNORECASE)

Action = Callable[[Session], object]
Check = Callable[..., None]  # a method of Expectation


class Step(NamedTuple):
    line: int
    action: Action
    gives_key: bool  # the program has yet to react when it is done
    needs_reaction: bool  # it does not wait by itself, so the program must first react to the last key


class Script:
    """The whole file is read and checked before any step is run."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                data = file.read(LARGEST_FILE + 1)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        if len(data) > LARGEST_FILE:
            raise InputError(f"{path} is over {LARGEST_FILE >> 20} MiB, too big to be a script")
        lines = enumerate((line.strip() for line in decode(data, str(path)).splitlines()), 1)
        self.steps = [self._parse(number, line) for number, line in lines if line and not line.startswith("#")]
        if not self.steps:
            raise InputError(f"{path} has no steps; they are {STEPS}")

    def _parse(self, number: int, line: str) -> Step:
        verb, rest = [*line.split(maxsplit=1), ""][:2]
        verb = verb.lower().removesuffix(":")
        try:
            if verb not in PARSERS:
                raise InputError(f"there is no step {verb!r}; they are {STEPS}")
            if not rest and verb not in ("release", "joystick"):
                raise InputError(f"{verb} needs something after it")
            return Step(number, PARSERS[verb](rest), verb in ("type", "press"), verb in ("screenshot", "disk"))
        except InputError as error:
            raise InputError(f"{self.path}:{number}: {error}") from None

    def __call__(self, session: Session) -> None:
        reacting = True  # to RUN, at first
        for step in self.steps:
            try:
                if step.needs_reaction and reacting:
                    let_react(session)
                step.action(session)
            except AssertionError as error:
                raise Failed(f"{self.path}:{step.line}: {error}") from None
            except (Timeout, InputError) as error:
                raise type(error)(f"{self.path}:{step.line}: {error}") from None
            reacting = step.gives_key
        if reacting or session.c64.drive_light:  # a file that is being written is not cut short
            let_react(session)


def let_react(session: Session) -> None:
    settle(session.c64, step_timeout(session))


def step_timeout(session: Session) -> float:
    return min(DEFAULT_TIMEOUT, session.seconds_left)


def let_pass(session: Session, seconds: float) -> None:
    left = session.seconds_left
    session.c64.run(min(seconds, left))
    if seconds > left:
        raise Timeout(f"the run's {session.options.timeout:g} emulated seconds are over; allow more with --timeout")


def unquote(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def split_duration(text: str) -> tuple[str, float | None]:
    match = _FOR_SECONDS.fullmatch(text)
    return (match[1], float(match[2])) if match else (text, None)


def key_names(text: str) -> list[str]:
    """Keys are parted by spaces or by +."""
    names = re.findall(r"(\{.*?\}|[^\s+]+|\+)\s*(?:\+\s*(?=\S))?", unquote(text))
    for name in names:
        if not is_restore(name):
            chord_of_name(name)
    return names


def typing(keys: str) -> Action:
    def action(session: Session) -> None:
        c64 = session.c64
        c64.queue_keys(keys, when_asked=True)
        try:
            c64.wait_until(lambda: not c64.pending_keys, session.seconds_left)
        except Timeout:
            raise Timeout(f"the program never asked for the last {c64.pending_keys} of these keys") from None

    return action


def parse_type(text: str) -> Action:
    return typing(check_keys(unquote(text)))


def parse_press(text: str) -> Action:
    """One ordinary key waits until the program looks for it. STOP and chords do not: they stop a busy program."""
    keys, seconds = split_duration(text)
    if seconds is not None:
        return parse_hold(text)
    names = key_names(keys)
    if len(names) == 1 and not is_restore(name := names[0]) and chord_of_name(name)[0] not in NOT_WAITING:
        return typing(name if len(name) == 1 or name.startswith("{") else f"{{{name}}}")
    return lambda session: session.c64.press(*names)


def parse_hold(text: str) -> Action:
    keys, seconds = split_duration(text)
    names = key_names(keys)

    def action(session: Session) -> None:
        session.c64.hold(*names)
        if seconds is not None:
            let_pass(session, seconds)
            session.c64.press(*(name for name in names if not is_restore(name)), seconds=0)

    return action


def parse_release(text: str) -> Action:
    names = key_names(text)
    return lambda session: session.c64.release(*names)


def parse_joystick(text: str) -> Action:
    text, seconds = split_duration(text)
    ports = _PORT.findall(text) or ["2"]
    if ports not in (["1"], ["2"]):
        raise InputError("a joystick is in port 1 or 2; for a length of time write: joystick up for 0.5")
    port = int(ports[0])
    directions = [word for word in re.findall(r"[^\s+,]+", _PORT.sub("", text)) if word.lower() not in CENTRE]
    joystick_lines(directions)

    def action(session: Session) -> None:
        session.c64.joystick(*directions, port=port)
        if seconds is not None:
            let_pass(session, seconds)
            session.c64.joystick(port=port)

    return action


def parse_paddles(text: str) -> Action:
    match = re.fullmatch(r"(?:port\s*(\d{1,9})[\s,:]+)?(?:off|(\d{1,9})(?:[\s,]+(\d{1,9}))?)", text, re.IGNORECASE)
    if not match:
        raise InputError("write paddles X, paddles X Y or paddles off; for port 2, write paddles port 2 X")
    port, (x, y) = int(match[1] or 1), (int(number) if number else None for number in match.groups()[1:])
    check_port(port)
    for position in (x, y):
        paddle_position(position)
    return lambda session: session.c64.paddles(x, y, port=port)


def parse_disk(text: str) -> Action:
    if text.lower() == "next":
        return lambda session: session.c64.disks.next()
    if text.lower() == "previous":
        return lambda session: session.c64.disks.previous()
    if re.fullmatch("[0-9]{1,4}", text):
        return lambda session: session.c64.disks.select(int(text))
    raise InputError("write disk next, disk previous, or disk NUMBER")


def wait_idle(session: Session) -> None:
    if not session.c64.wait_ahead(lambda: session.seconds_left):
        shown = session.c64.screen.text.rstrip()
        raise Timeout(f"the program was still busy when the run's time was over. The screen shows:\n{shown}")


def parse_wait(text: str) -> Action:
    if match := re.fullmatch(rf"(?:for\s+(?=.*[a-z]))?{_SECONDS}", text, re.IGNORECASE):  # "for 2" is about text
        seconds = float(match[1])
        return lambda session: let_pass(session, seconds)
    if text.lower() in ("idle", "until idle"):
        return wait_idle
    if text.lower() in ("key", "key wanted"):
        return lambda session: session.c64.wait_key_wanted(session.seconds_left)
    if match := re.fullmatch(r"for\s+(.+)", text, re.IGNORECASE):
        wanted = read_text(unquote(match[1]))
        return lambda session: session.c64.wait_for(wanted, session.seconds_left)
    raise InputError("write wait for TEXT, wait idle, wait key, or wait SECONDS")


def compile_pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"{text!r} is not a regular expression: {error}") from None


def read_text(text: str) -> str:
    check_text(text)
    return text


def read_line(text: str) -> str:
    check_line(text)
    return one_line(text)


def parse_expect(present: Check, absent: Check, read: Callable[[str], str | re.Pattern[str]], text: str) -> Action:
    """A leading "not" chooses the second check. NOT in capitals is taken for a word on the screen."""
    match = re.fullmatch(r"not\s+(.+)", text)
    check, what = absent if match else present, read(unquote(match[1] if match else text))
    return lambda session: check(expect(session.c64, step_timeout(session)), what)


def parse_screenshot(text: str) -> Action:
    path = Path(unquote(text))
    if path.suffix.lower() != ".png":
        raise InputError(f"a screenshot's name ends in .png, and {str(path)!r} does not")
    return lambda session: session.c64.screen.save(path)


NOT_WAITING = {STOP, *MODIFIERS.values()}
PARSERS: dict[str, Callable[[str], Action]] = {
    "type": parse_type,
    "press": parse_press,
    "hold": parse_hold,
    "release": parse_release,
    "joystick": parse_joystick,
    "paddles": parse_paddles,
    "disk": parse_disk,
    "wait": parse_wait,
    "expect": partial(parse_expect, Expectation.to_show, Expectation.not_to_show, read_text),
    "expect-line": partial(parse_expect, Expectation.to_show_line, Expectation.not_to_show_line, read_line),
    "expect-pattern": partial(parse_expect, Expectation.to_show, Expectation.not_to_show, compile_pattern),
    "screenshot": parse_screenshot,
}
STEPS = ", ".join(PARSERS)
