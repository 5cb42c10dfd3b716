import numpy as np
import pytest
from keypress import press

RATE = 44_100
EIGHTH = 16 / 60
C4, D4, E4 = 261.63, 293.66, 329.63


def test_it_opens_with_c_d_e_c_in_tune_and_keeps_time(run):
    c64 = run("round")
    c64.wait_for("playing")
    began = c64.seconds
    c64.sound.start(RATE)
    c64.run(seconds=8 * EIGHTH)
    c64.sound.stop()
    notes = np.array_split(np.frombuffer(c64.sound.take(), np.int16).astype(float), 4)
    pitches = [abs(np.fft.rfft(note - note.mean(), RATE))[100:].argmax() + 100 for note in notes]
    assert pitches == pytest.approx([C4, D4, E4, C4], rel=0.01)
    c64.wait_for("the end")
    assert c64.seconds - began == pytest.approx(96 * EIGHTH, rel=0.02)


def test_keys_change_the_sound_and_quit(run):
    c64 = run("round")
    c64.wait_for("playing")
    press(c64, "ww+q")
    assert (c64.basic["w"], c64.basic["be"]) == (64, 14)
    assert "ready." in c64.screen
