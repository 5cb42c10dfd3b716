"""A listing in a string, and the `%%basic` cell in a real kernel."""

import base64

import pytest

from c64emu import C64, InputError


def test_a_listing_in_a_string():
    c64 = C64()
    c64.load(text='\n  10 print 6*7\n  20 print "{down}ok"\n')
    c64.type("run\n")
    c64.wait_for("42")
    with pytest.raises(InputError, match="text="):
        c64.load()


@pytest.fixture(scope="module")
def run_cell():
    manager, client = pytest.importorskip("jupyter_client.manager").start_new_kernel()

    def run(code):
        messages = []
        client.execute_interactive(code, output_hook=messages.append, timeout=60)
        shown = {}
        for message in messages:
            content = message["content"]
            if message["msg_type"] == "stream":
                shown[content["name"]] = shown.get(content["name"], "") + content["text"]
            shown |= content.get("data", {}) | {key: content[key] for key in ("traceback",) if key in content}
        return shown

    run("%load_ext c64emu")
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_cell_shows_its_output_and_picture(run_cell):
    shown = run_cell('%%basic mine --keys "ada\\n"\ninput n$\nprint "hi ";n$')
    assert shown["stdout"] == "? \nHI ADA\n"
    assert base64.b64decode(shown["image/png"]).startswith(b"\x89PNG")
    assert run_cell("print(mine.basic['n$'])")["stdout"] == "ADA\n"


def test_a_cell_that_fails_or_never_ends(run_cell):
    assert run_cell("%%basic\nprint 1\nprint 1/0")["traceback"] == [
        "cell:2: ?DIVISION BY ZERO  ERROR IN 2\n  print 1/0"
    ]
    assert "no label nowhere" in run_cell("%%basic\ngoto nowhere")["traceback"][0]
    assert "Still running after 1 " in run_cell("%%basic --seconds 1\n10 i=i+1:goto 10")["stderr"]
    assert "waits at the INPUT in line 10" in run_cell("%%basic\n10 input a")["stderr"]
    assert "unrecognized arguments" in run_cell("%%basic --fast\nend")["stderr"]
    assert "above zero" in run_cell("%%basic --seconds nan\nend")["stderr"]
