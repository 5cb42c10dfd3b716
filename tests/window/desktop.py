"""A real window on a private X server, driven by real key events."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

PATIENCE = 60  # seconds, for a loaded machine


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"needs {' and '.join(missing)}")


def until(condition, describe=str):
    give_up = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < give_up, describe()
        time.sleep(0.02)
    return result


class Window:
    def __init__(self, display, folder, *arguments, pipes=None, **environment):
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("SDL_", "WAYLAND"))}
        self.env |= {"DISPLAY": display, "SDL_AUDIODRIVER": "dummy", "LC_ALL": "C.UTF-8", "XMODIFIERS": ""}
        self.env |= environment
        (folder / "seen.json").unlink(missing_ok=True)
        command = [sys.executable, Path(__file__).with_name("observed.py"), folder, *arguments]
        self.process = subprocess.Popen(
            command, cwd=folder, env=self.env, stdin=pipes, stdout=pipes, stderr=subprocess.PIPE, text=True
        )

    def wait_open(self):
        until(lambda: (self.folder / "seen.json").exists() or self.process.poll() is not None)
        assert self.process.poll() is None, self.process.stderr.read()
        self.focus()

    @property
    def seen(self):
        return SimpleNamespace(**json.loads((self.folder / "seen.json").read_text()))

    def tool(self, *command):
        return subprocess.run([*map(str, command)], env=self.env, check=True, capture_output=True).stdout

    def focus(self):
        self.tool("xdotool", "windowfocus", "--sync", self.seen.id)
        self.wait(lambda seen: seen.focused)

    def key(self, *keys):
        self.tool("xdotool", "key", "--delay", "4", *keys)

    def type(self, text):
        self.tool("xdotool", "type", "--delay", "4", "--", text.replace("\n", "\r"))

    def wait(self, condition):
        until(lambda: condition(self.seen), lambda: vars(self.seen))

    def wait_for(self, text):
        self.wait(lambda seen: text in seen.text)

    def wait_notice(self, text):
        self.wait(lambda seen: text in seen.notice)

    def drop(self, path):
        (self.folder / "drop.tmp").write_text(str(path))
        (self.folder / "drop.tmp").replace(self.folder / "drop")

    def picture(self):
        """What the X server shows in the window."""
        from PIL import ImageGrab

        self.tool("xdotool", "windowmove", "--sync", self.seen.id, 0, 0)
        return ImageGrab.grab((0, 0, *self.seen.size), xdisplay=self.env["DISPLAY"])

    def quit(self):
        """Gives the exit status and what was written to stderr."""
        self.key("alt+q")
        errors = self.process.communicate(timeout=PATIENCE)[1]
        return self.process.returncode, errors

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stderr.close()
