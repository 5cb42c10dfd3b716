"""The colours and the lettering of everything around the C64's picture."""

from functools import cache

import pygame

Color = tuple[int, int, int]

PANEL, CAP = (24, 24, 32), (62, 56, 54)
BRIGHT, DIM, ACCENT = (236, 236, 240), (156, 156, 172), (240, 200, 110)
NEWS, TROUBLE = (36, 38, 62), (126, 28, 34)
LIGHT_ON, LIGHT_OFF = (255, 56, 48), (72, 36, 40)


@cache
def font(size: int) -> pygame.Font:
    return pygame.Font(None, size)


def lettering(text: str, size: float, color: Color, width: int = 0) -> pygame.Surface:
    """With a width, it is wrapped."""
    return font(round(size)).render(text, True, color, wraplength=width)


def write(surface: pygame.Surface, text: str, size: float, color: Color, **place: tuple[float, float]) -> pygame.Rect:
    """`place` is one of a rectangle's points, such as `midleft=(x, y)`."""
    image = lettering(text, size, color)
    area = image.get_rect(**place)
    surface.blit(image, area)
    return area
