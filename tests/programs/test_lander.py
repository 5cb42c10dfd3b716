import numpy as np
import pytest
from keypress import press

SPRITE_Y = 0xD001


@pytest.fixture
def flight(run):
    def flight(**arguments):
        c64 = run("lander", **arguments)
        press(c64, "")
        c64.type("\n")
        c64.wait_for("fuel")
        return c64

    return flight


def test_a_ship_left_alone_hits_the_ground_with_a_bang(flight):
    c64 = flight()
    c64.wait_until(lambda: c64.memory[SPRITE_Y] > 150)
    c64.sound.start()
    c64.wait_for("flies again")
    c64.run(seconds=0.5)
    assert "missed the pad" in c64.screen or "too fast" in c64.screen
    assert c64.basic["y"] < 210  # so the collision register stopped it, and not the floor
    assert np.frombuffer(c64.sound.take(), np.int16)[-10_000:].std() > 300


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_pilot_with_a_joystick_lands(flight, seed):
    c64 = flight(seed=seed)
    while "flies again" not in c64.screen:
        x, y, dx, dy, pad = (c64.basic[name] for name in ("x", "y", "dx", "dy", "p"))
        gap = 32 + 8 * pad - x
        drift, fall = np.clip(gap / 12, -2, 2), 1.1 if abs(gap) < 12 or y < 130 else 0
        c64.joystick(*["up"] * (dy > fall), *["right"] * int(dx < drift - 0.2), *["left"] * int(dx > drift + 0.2))
        c64.run(seconds=0.05)
    assert "a safe landing" in c64.screen
    assert c64.basic["sc"] == 100 + c64.basic["fu"]


def test_keys_steer_and_quit(flight):
    c64 = flight()
    c64.press("a", seconds=1)
    assert c64.basic["dx"] < 0
    c64.press("space", seconds=2)
    assert c64.basic["dy"] <= 0.2
    c64.press("q", seconds=0.3)
    c64.wait_for("ready.")
    assert c64.memory[0xD015] == 0
