import os
import subprocess

import pytest
from window.desktop import Window, need


@pytest.fixture
def display():
    need("Xvfb", "xdotool")
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        try:
            with os.fdopen(reader) as answer:
                number = int(answer.readline())
            yield f":{number}"
        finally:
            server.terminate()


@pytest.fixture
def open_window(display, tmp_path):
    windows = []

    def open_window(*arguments, listing=None, layout=None, **environment):
        if layout:
            need("setxkbmap")
            subprocess.run(["setxkbmap", "-display", display, layout], check=True)
        if listing:
            (tmp_path / "game.bas").write_text(listing)
            arguments = ("game.bas", *arguments)
        windows.append(Window(display, tmp_path, "run", *arguments, **environment))
        windows[-1].wait_open()
        return windows[-1]

    yield open_window
    for window in windows:
        window.close()
