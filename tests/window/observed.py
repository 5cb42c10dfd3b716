"""Runs `c64emu` with a peephole: `python observed.py FOLDER ARGUMENTS...`.

What the window last drew is kept in FOLDER/seen.json. A path written to FOLDER/drop is dropped on the window, which
xdotool cannot do.
"""

import json
import sys
from pathlib import Path

import pygame

from c64emu.cli import main
from c64emu.frontends.window.view import View

folder, draw, last = Path(sys.argv.pop(1)), View.draw, None


def observed_draw(view, title, status, notice, help, pixels):
    global last
    draw(view, title, status, notice, help, pixels)
    seen = status._asdict() | {"title": title, "text": view.screen.text, "notice": notice.text if notice else ""}
    seen |= {"help": bool(help), "size": view.window.size, "id": view.window.handle, "focused": view.window.focused}
    if seen != last:
        last = seen
        (folder / "seen.tmp").write_text(json.dumps(seen))
        (folder / "seen.tmp").replace(folder / "seen.json")
    if (drop := folder / "drop").exists():
        pygame.event.post(pygame.Event(pygame.DROPFILE, file=drop.read_text()))
        drop.unlink()


View.draw = observed_draw
main()
