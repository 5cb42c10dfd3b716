"""What the debugger costs, and how long going back takes: `python -m benchmarks.debugger`."""

import random

from benchmarks.runners import call_seconds
from c64emu import C64
from c64emu.formats.program import parse_text
from c64emu.inspect.checkpoints import EXECUTE, READ, WRITE
from c64emu.inspect.debugger.debugger import Debugger

HOUR = 3600  # emulated seconds
SPEED_SECONDS = 200
REPEATS = 5
BASIC = """
10 dim a(2000): u = 1
20 for i = 0 to 2000: a(i) = a(i) + rnd(1): poke 1024 + (i and 511), peek(56320): a$ = str$(i): gosub 40: next
30 goto 20
40 return
50 end
"""
# Adds 1 to each byte from $1000 to $9FFF through a pointer, in a subroutine, for ever.
CODE = bytes.fromhex(
    "a9 10 85 fc a0 00 84 fb 20 1a c0 c8 d0 fa e6 fc a5 fc c9 a0 d0 f2 4c 00 c0 00 b1 fb 18 69 01 91 fb 60"
)
UNMET = {  # for each program, points that it never meets
    "BASIC": [
        ("50", EXECUTE),
        ("u", WRITE),
        ("$9000", READ),
        ("$fb", WRITE),
        ("$c800", EXECUTE),
        ("$ffd5", EXECUTE),
        ("$140", WRITE),
    ],
    "machine code": [("$c800", EXECUTE), ("$c800 to $c8ff", WRITE), ("$fe", READ), ("$140", WRITE)],
}


def machine(kind: str) -> C64:
    c64 = C64()
    c64.ram[0xC000] = CODE
    c64.start(parse_text(BASIC if kind == "BASIC" else "10 sys 49152", kind))
    c64.run(seconds=1)
    return c64


def run(c64: C64, debugger: Debugger, seconds: float) -> None:
    debugger.resume()
    with debugger.driving():
        c64.run(seconds=seconds)
    assert debugger.is_running, debugger.stop


def speed(kind: str, points: list[tuple[str, int]] | None) -> float:
    """As a multiple of the original's. With None, there is no debugger."""
    c64 = machine(kind)
    if points is None:
        return SPEED_SECONDS / min(call_seconds(lambda: c64.run(seconds=SPEED_SECONDS)) for _ in range(REPEATS))
    debugger = Debugger(c64, c64.restore)
    for point in points:
        debugger.points.add(*point)
    return SPEED_SECONDS / min(call_seconds(lambda: run(c64, debugger, SPEED_SECONDS)) for _ in range(REPEATS))


def after_an_hour(kind: str) -> None:
    c64, chance = machine(kind), random.Random(1)
    debugger = Debugger(c64, c64.restore)
    for _ in range(HOUR * 5):
        c64.joystick(chance.choice(["up", "down", "fire"]))
        run(c64, debugger, 0.2)
    debugger.stop_now("pause")
    steps = sorted(call_seconds(debugger.step_back) * 1000 for _ in range(50))
    search = call_seconds(lambda: debugger.run_back(debugger.points.make("$c800", WRITE)))
    print(f"  after an hour with a joystick: {debugger.history.size >> 20} MiB of history, searched in {search:.1f} s")
    print(f"  a step back: median {steps[len(steps) // 2]:.1f} ms, longest {steps[-1]:.1f} ms")


def main() -> None:
    for kind, points in UNMET.items():
        plain = speed(kind, None)
        print(f"{kind}: {plain:,.0f} times the original's speed without the debugger")
        print(f"  {speed(kind, []) / plain:4.0%} with it")
        for given, kinds in points:
            what = {EXECUTE: "break", WRITE: "watch", READ: "rwatch"}[kinds]
            print(f"  {speed(kind, [(given, kinds)]) / plain:4.0%} with {what} {given}")
        after_an_hour(kind)


if __name__ == "__main__":
    main()
