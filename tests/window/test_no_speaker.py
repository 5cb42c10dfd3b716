import sys

import pytest

from c64emu import C64
from c64emu.frontends.window import speaker


@pytest.mark.parametrize(("system", "names", "tries"), [("win32", [], 0), ("win32", ["Speakers"], 1), ("linux", [], 1)])
def test_windows_is_not_kept_waiting_for_a_sound_device_that_it_lacks(system, names, tries, monkeypatch):
    tried = []

    def refuse(*arguments):
        tried.append(arguments)
        raise speaker.sdl2.error("no device")

    with C64() as c64, monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(speaker.sdl2, "init_subsystem", lambda _part: None)
        patch.setattr(speaker.audio, "get_audio_device_names", lambda _capture: names)
        patch.setattr(speaker.audio, "AudioDevice", refuse)
        for register, value in (24, 15), (6, 240), (1, 29), (4, 17):
            c64.memory[0xD400 + register] = value
        playing = speaker.Speaker(c64.sound)
        for _ in range(3):
            playing.listen(True)
            c64.run(seconds=0.1)
            playing.play()
    assert len(tried) == tries
