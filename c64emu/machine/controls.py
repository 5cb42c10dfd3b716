"""The inputs: the keys, RESTORE, joysticks, paddles and the light pen. All change through `operate`."""

from collections.abc import Iterable

from c64emu.core.signals import UNPLUGGED
from c64emu.errors import InputError
from c64emu.machine.engine import Control, Engine
from c64emu.machine.matrix import chord_of_name, switches

JOYSTICK = {"up": 1, "down": 2, "left": 4, "right": 8, "fire": 16}
PADDLE_BUTTONS = ("left", "right")  # the joystick's lines that they close
PADDLE_POSITIONS = range(256)

PLACE_VALUES = 1 << 16  # of each of the two numbers in a `pair`


def pair(first: int, second: int) -> int:
    """Two positions, of which each may be -1 for none, as the one value of a control."""
    return (first + 1) * PLACE_VALUES + second + 1


def unpair(value: int) -> tuple[int, int]:
    first, second = divmod(value, PLACE_VALUES)
    return first - 1, second - 1


def operate(engine: Engine, control: Control, value: int) -> None:
    """The value has a bit for each switch, or is a `pair`. RESTORE is not in the matrix: it pulls the NMI line."""
    bus = engine.bus
    if engine.recorder:
        engine.recorder.note_control(control, value)
    if control in ("held_down", "typed"):
        getattr(bus.keyboard, control)[:] = value.to_bytes(8, "little")
        bus.keyboard.refresh()
    elif control == "restore":
        engine.core.press_restore(bus)
    elif control == "light_pen":
        bus.vic.aim_light_pen(*unpair(value), engine.now)
    elif control in ("paddles_1", "paddles_2"):
        bus.sid.paddles.catch_up(engine.now)
        first, second = unpair(value)
        setattr(bus.sid.paddles, f"x_{control[-1]}", first)
        setattr(bus.sid.paddles, f"y_{control[-1]}", second)
    else:
        setattr(bus.keyboard, control, value)


def open_all_switches(engine: Engine) -> None:
    for control in ("held_down", "typed", "joystick_1", "joystick_2"):
        operate(engine, control, 0)


def held_switches(engine: Engine) -> int:
    return int.from_bytes(engine.bus.keyboard.held_down, "little")


def any_closed(engine: Engine) -> bool:
    """Whether the KERNAL's scan may find a key. It takes joystick 1 for keys too."""
    keyboard = engine.bus.keyboard
    return bool(held_switches(engine) or any(keyboard.typed) or keyboard.joystick_1)


def is_restore(name: str) -> bool:
    return name.lower().strip("{}") == "restore"


def set_held(engine: Engine, names: tuple[str, ...], down: bool) -> None:
    change = switches(key for name in names if not is_restore(name) for key in chord_of_name(name))
    before = held_switches(engine)
    operate(engine, "held_down", before | change if down else before & ~change)
    if down and any(map(is_restore, names)):
        operate(engine, "restore", 1)


def joystick_lines(directions: Iterable[str]) -> int:
    names = {name.lower() for name in directions}
    if unknown := names - JOYSTICK.keys():
        raise InputError(f"a joystick has no {min(unknown)!r}; choose from {', '.join(JOYSTICK)}")
    return sum(JOYSTICK[name] for name in names)


def check_port(port: int) -> None:
    if port not in (1, 2):
        raise InputError(f"there is no joystick port {port}; they are 1 and 2")


def set_joystick(engine: Engine, port: int, directions: Iterable[str]) -> None:
    check_port(port)
    operate(engine, "joystick_1" if port == 1 else "joystick_2", joystick_lines(directions))


def paddle_position(position: int | None) -> int:
    if position is not None and position not in PADDLE_POSITIONS:
        raise InputError(f"a paddle's position is a whole number from 0 to {PADDLE_POSITIONS[-1]}, not {position!r}")
    return UNPLUGGED if position is None else int(position)


def set_paddles(engine: Engine, port: int, x: int | None, y: int | None) -> None:
    check_port(port)
    operate(engine, "paddles_1" if port == 1 else "paddles_2", pair(paddle_position(x), paddle_position(y)))
