"""Wires the window's parts together, and hands each event to the one that it is for."""

import math
from contextlib import closing
from pathlib import Path

import pygame

from c64emu.errors import InputError
from c64emu.frontends.live.player import Command, Player
from c64emu.frontends.messages import report
from c64emu.frontends.session import Session
from c64emu.frontends.window.help import Help
from c64emu.frontends.window.joysticks import Joysticks
from c64emu.frontends.window.keyboard import SHORTCUTS, Keyboard
from c64emu.frontends.window.mouse import Mouse
from c64emu.frontends.window.speaker import Speaker
from c64emu.frontends.window.view import Status, View


class App:
    def __init__(self, session: Session, watch: bool) -> None:
        self.session, self.c64 = session, session.c64
        self.player = player = Player(session, watch, report, SHORTCUTS)
        player.runner.draws = True
        self.view = View(self.c64.screen)
        self.speaker = Speaker(self.c64.sound)
        self.joysticks = Joysticks(self.c64)
        self.mouse = Mouse(self.joysticks)
        self.keyboard = Keyboard(player, self.joysticks)
        self.help: Help | None = None
        self._was_paused = False
        player.commands[-1:-1] = [
            Command("v", "Paste", self.paste),
            Command("c", "Copy the screen as text", self.copy),
            Command("f", "Full screen", self.view.toggle_full_screen, "f11"),
            Command("j", "Joystick on the cursor keys", self.next_joystick),
            Command("o", "Paddles on the mouse", self.next_paddles),
            Command("k", "Keys by position", self.toggle_layout),
            Command("m", "Mute", self.toggle_mute),
            Command("h", "Help", self.toggle_help, "f12"),
        ]

    def run(self) -> None:
        with closing(self.speaker):
            self.player.play(self.take_input, self.show)

    def take_input(self) -> None:
        for event in pygame.event.get():
            with self.player.attempt():
                self.handle(event)
        self.mouse.update(self.view.status_area.topright)
        self.joysticks.update()
        self.player.runner.key_is_down = self.keyboard.key_is_down
        self.speaker.listen(self.player.is_running and self.player.runner.is_audible)

    def handle(self, event: pygame.Event) -> None:
        match event.type:
            case pygame.QUIT:
                self.player.quit()
            case pygame.KEYDOWN if self.help and event.key == pygame.K_ESCAPE:
                self.toggle_help()
            case pygame.KEYDOWN:
                self.keyboard.key_down(event)
            case pygame.TEXTINPUT:
                self.keyboard.text(event.text)
            case pygame.KEYUP:
                self.keyboard.key_up(event)
            case pygame.WINDOWFOCUSLOST:
                self.keyboard.release_all()
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self.click(event.pos)
            case pygame.MOUSEMOTION if event.buttons[0] and not self.help:
                self.hold_pen(event.pos)
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT:
                self.c64.screen.light_pen = None
            case pygame.DROPFILE:
                self.close_help()
                self.player.open(Path(event.file))
            case pygame.WINDOWEXPOSED | pygame.WINDOWSIZECHANGED:
                self.view.invalidate()
            case pygame.JOYDEVICEADDED | pygame.JOYDEVICEREMOVED:
                self.joysticks.find_pads()

    def show(self) -> None:
        player = self.player
        if not player.paused:
            self.help = None
        self.speaker.play()
        modes = (
            f"joystick {self.joysticks.port}" * self.joysticks.on_keys,
            f"paddles {self.mouse.port}" * bool(self.mouse.port),
            "keys by position" * self.keyboard.by_position,
            "muted" * self.speaker.muted,
        )
        status = Status(player.speed_text, self.session.disk_name, self.c64.drive_light, tuple(filter(None, modes)))
        pixels = player.paused_picture or self.c64.screen.beam_bytes()
        notice = player.notice
        if self.help and notice and notice.until == math.inf:  # it would cover the help's last lines for good
            notice = None
        self.view.draw(player.title, status, notice, self.help, pixels)

    def click(self, position: tuple[int, int]) -> None:
        if self.help:
            keys = self.help.keys_at(position)
            self.close_help()
            if keys:
                self.keyboard.tap(*keys)
        elif self.view.status_area.collidepoint(position):
            self.toggle_help()
        else:
            self.hold_pen(position)

    def hold_pen(self, position: tuple[int, int]) -> None:
        """The mouse is a light pen while its left button is down, unless it is the paddles."""
        self.c64.screen.light_pen = None if self.mouse.port else self.view.pixel_at(position)

    def toggle_help(self) -> None:
        """The machine waits while the help hides it."""
        if self.help:
            self.close_help()
        else:
            self.help = Help(self.player, self.keyboard.by_position)
            self._was_paused, self.player.paused = self.player.paused, True

    def close_help(self) -> None:
        if self.help:
            self.help, self.player.paused = None, self._was_paused

    def paste(self) -> None:
        self.close_help()
        if not (text := pygame.scrap.get_text()):
            raise InputError("there is no text on the clipboard")
        self.keyboard.release_all()
        self.player.paste(text)

    def copy(self) -> None:
        pygame.scrap.put_text(self.c64.screen.text.rstrip() + "\n")
        self.player.tell("Copied the screen")

    def next_joystick(self) -> None:
        self.close_help()
        self.keyboard.release_all()
        joysticks = self.joysticks
        joysticks.next_mode()
        on = f"The cursor keys are the joystick in port {joysticks.port}. Ctrl or Tab fires."
        self.player.tell(on if joysticks.on_keys else "The cursor keys move the cursor")

    def next_paddles(self) -> None:
        self.close_help()
        self.mouse.next_port()
        port = self.mouse.port
        self.player.tell(f"The mouse is the paddles in port {port}" if port else "The paddles are unplugged")

    def toggle_layout(self) -> None:
        self.close_help()
        self.keyboard.by_position = not self.keyboard.by_position
        self.player.tell("Keys lie as on a C64" if self.keyboard.by_position else "Keys type what is printed on them")

    def toggle_mute(self) -> None:
        self.speaker.muted = not self.speaker.muted
