import numpy as np
from keypress import press


def test_the_top_of_the_drawing_is_the_outline_of_the_surface(run):
    c64 = run("ripple")
    press(c64, "3")
    cells = np.frombuffer(c64.ram[8192 : 8192 + 8000], np.uint8).reshape(25, 40, 8)
    lit = np.unpackbits(cells.swapaxes(1, 2).reshape(200, 40), axis=1)

    across, depth = np.meshgrid(np.arange(-110, 111), np.arange(-110, 111, 5))
    radius = np.hypot(across, depth)
    y = 118 - depth / 2 - 62 * np.cos(radius * 6 * np.pi / 110) * np.exp(-radius / 46)
    x = 160 + across + np.floor(depth * 0.44).astype(int)
    gaps = [abs(lit[:, column].argmax() - np.floor(y[x == column].min())) for column in np.unique(x)]
    assert np.median(gaps) == 0
    assert c64.memory[0xD011] & 0x20

    assert "ready." in press(c64, " q")
    assert not c64.memory[0xD011] & 0x20
