"""Game pads, with one of SDL's virtual ones plugged in."""

import ctypes
from pathlib import Path

import pygame
import pytest

from c64emu.frontends.session import Session
from c64emu.frontends.window.app import App

GAME_CONTROLLER = 1


@pytest.fixture
def sdl(monkeypatch):
    libraries = list(Path(pygame.__file__).parents[1].glob("pygame_ce.libs/libSDL2-2*"))
    if not libraries:
        pytest.skip("needs the SDL library of pygame-ce's Linux wheel")
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    pygame.display.init()
    sdl = ctypes.CDLL(str(libraries[0]))
    sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
    yield sdl
    pygame.quit()


def test_a_pad_can_be_plugged_in_used_and_pulled_out(sdl):
    def port_2():
        app.take_input()
        return ~session.c64.memory[0xDC00] & 31

    with Session() as session:
        app = App(session, watch=False)
        if pygame.joystick.get_count():
            pytest.skip("a real pad is plugged in")
        index = sdl.SDL_JoystickAttachVirtual(GAME_CONTROLLER, 2, 15, 1)
        pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))
        assert port_2() == 0
        sdl.SDL_JoystickSetVirtualAxis(pad, 0, -30_000)
        assert port_2() == 4
        sdl.SDL_JoystickSetVirtualHat(pad, 0, pygame.HAT_UP)
        sdl.SDL_JoystickSetVirtualButton(pad, 0, 1)
        assert port_2() == 4 | 1 | 16
        sdl.SDL_JoystickSetVirtualHat(pad, 0, 0)
        sdl.SDL_JoystickSetVirtualButton(pad, pygame.CONTROLLER_BUTTON_DPAD_DOWN, 1)
        assert port_2() == 4 | 2 | 16
        sdl.SDL_JoystickDetachVirtual(index)
        assert port_2() == 0
