"""The window itself: the picture, the status line and notices. Only what has changed is drawn."""

import os
from typing import NamedTuple

import pygame

from c64emu.frontends.live.player import Notice
from c64emu.frontends.messages import printable
from c64emu.frontends.window import style
from c64emu.frontends.window.help import Help
from c64emu.machine.picture import PALETTE
from c64emu.machine.screen import Screen

STATUS_HEIGHT, TEXT_SIZE, MARGIN = 26, 20, 10  # in pixels, on a desktop of the usual height
USUAL_DESKTOP_HEIGHT = 1080
LEAST_SHOWN = (336, 216)  # of the picture: the rest of the border gives way to a larger scale
SHARE_OF_DESKTOP = 0.85
LARGEST_FIRST_SCALE = 4


class Status(NamedTuple):
    speed: str
    disk: str
    light: bool
    modes: tuple[str, ...]


def placement(picture: tuple[int, int], room: tuple[int, int]) -> tuple[int, pygame.Rect]:
    """The scale, a whole number so that every pixel is as large as the next, and where the picture then lies."""
    scale = max(1, min(room[0] // LEAST_SHOWN[0], room[1] // LEAST_SHOWN[1]))
    area = pygame.Rect(0, 0, picture[0] * scale, picture[1] * scale)
    area.center = room[0] // 2, room[1] // 2
    return scale, area


def changed_rows(old: bytes, new: bytes, width: int) -> range:
    if old == new:
        return range(0)
    rows = [at // width for at in range(0, len(new), width) if old[at : at + width] != new[at : at + width]]
    return range(rows[0], rows[-1] + 1)


def icon() -> pygame.Surface:
    image = pygame.Surface((64, 64))
    image.fill(PALETTE[14])
    image.fill(PALETTE[6], (6, 6, 52, 52))
    style.write(image, "64", 54, PALETTE[1], center=(32, 34))
    return image


class View:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        pygame.font.init()
        style.font.cache_clear()
        if pygame.display.get_driver() == "x11":  # where SDL would copy every frame whole through OpenGL
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        width, height = screen.size
        across, down = pygame.display.get_desktop_sizes()[0]
        fits = int(min(across / width, down / height) * SHARE_OF_DESKTOP)
        self._zoom = max(down / USUAL_DESKTOP_HEIGHT, 1)  # a desktop with more pixels has smaller ones
        self._status_height, self._margin = round(STATUS_HEIGHT * self._zoom), round(MARGIN * self._zoom)
        scale = min(max(fits, 1), int(LARGEST_FIRST_SCALE * self._zoom))
        self.window = pygame.Window("c64emu", (width * scale, height * scale + self._status_height), resizable=True)
        self.window.minimum_size = LEAST_SHOWN[0], LEAST_SHOWN[1] + self._status_height
        self.window.set_icon(icon())
        pygame.display.set_allow_screensaver(True)
        self.full_screen = False
        self.invalidate()

    def invalidate(self) -> None:
        """Draw everything next time."""
        self._pixels = b""
        self._frame: object = None
        self._status: Status | None = None

    @property
    def status_area(self) -> pygame.Rect:
        width, height = self.window.size
        return pygame.Rect(0, height - self._status_height, width, self._status_height)

    def pixel_at(self, position: tuple[int, int]) -> tuple[int, int] | None:
        """The column and row of the picture at a place in the window, if it shows there."""
        room = pygame.Rect((0, 0), self.status_area.topright)
        scale, area = placement(self.screen.size, room.size)
        if not area.clip(room).collidepoint(position):
            return None
        return (position[0] - area.left) // scale, (position[1] - area.top) // scale

    def toggle_full_screen(self) -> None:
        self.full_screen = not self.full_screen
        if self.full_screen:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()

    def draw(self, title: str, status: Status, notice: Notice | None, help: Help | None, pixels: bytes) -> None:
        surface = self.window.get_surface()
        if self.window.title != title:
            self.window.title = title
        frame = surface.size, self.screen.size, pixels[0], notice, help
        if frame != self._frame or ((notice or help) and pixels != self._pixels):
            self.invalidate()
            pygame.mouse.set_visible(bool(help) or not self.full_screen)
        rows = changed_rows(self._pixels, pixels, self.screen.size[0])
        if rows:
            room = surface.subsurface(0, 0, surface.width, max(surface.height - self._status_height, 1))
            self._draw_picture(room, pixels, rows)
            if help:
                help.draw(room)
            if notice:
                self._draw_notice(room, notice)
        if status != self._status:
            self._draw_status(surface, status)
        if rows or status != self._status:
            self.window.flip()
        self._pixels, self._frame, self._status = pixels, frame, status

    def _draw_picture(self, room: pygame.Surface, pixels: bytes, rows: range) -> None:
        width = self.screen.size[0]
        scale, area = placement(self.screen.size, room.size)
        if not self._pixels and not area.contains(room.get_rect()):
            room.fill(PALETTE[pixels[0]])
        band = pygame.image.frombuffer(pixels[rows.start * width : rows.stop * width], (width, len(rows)), "P")
        band.set_palette(PALETTE)
        wide = pygame.transform.scale(band, (area.width, len(rows))).convert(room)
        top = area.top + rows.start * scale
        room.blits(
            [(wide, (area.left, top + line), (0, line // scale, area.width, 1)) for line in range(len(rows) * scale)],
            doreturn=False,
        )

    def _draw_notice(self, room: pygame.Surface, notice: Notice) -> None:
        text = style.lettering(
            notice.text, (TEXT_SIZE + 2) * self._zoom, style.BRIGHT, max(room.width - 4 * self._margin, 100)
        )
        area = text.get_rect(midbottom=(room.width // 2, room.height - 2 * self._margin))
        color = style.TROUBLE if notice.is_trouble else style.NEWS
        pygame.draw.rect(room, color, area.inflate(2 * self._margin, self._margin + 4), border_radius=6)
        room.blit(text, area)

    def _draw_status(self, surface: pygame.Surface, status: Status) -> None:
        area = self.status_area
        surface.fill(style.PANEL, area)
        middle, zoom, size = area.centery + 1, self._zoom, TEXT_SIZE * self._zoom
        style.write(surface, status.speed, size, style.BRIGHT, midleft=(self._margin, middle))
        light = pygame.Rect(110 * zoom, area.centery - 4 * zoom, 16 * zoom, 8 * zoom)
        pygame.draw.rect(surface, style.LIGHT_ON if status.light else style.LIGHT_OFF, light, border_radius=3)
        style.write(surface, printable(status.disk), size, style.BRIGHT, midleft=(light.right + 8 * zoom, middle))
        hints = style.lettering("    ".join((*status.modes, "F12 help")), size, style.DIM)
        place = hints.get_rect(midright=(area.right - self._margin, middle))
        surface.fill(style.PANEL, place.inflate(2 * self._margin, 4))
        surface.blit(hints, place)
