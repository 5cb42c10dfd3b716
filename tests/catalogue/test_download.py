"""The download, against a server of our own on the loopback address."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from c64emu import download
from c64emu.catalogue import find_program
from c64emu.errors import C64Warning, InputError, StorageError

pytestmark = pytest.mark.filterwarnings("error::c64emu.errors.C64Warning")

PAGE = b"<html><p>An article.<pre>\n10 print &quot;far&quot;\n</pre>"


def reply(body, status=b"200 OK", missing=0):
    return b"HTTP/1.0 %s\r\nContent-Length: %d\r\n\r\n%s" % (status, len(body) + missing, body)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        with contextlib.suppress(OSError):
            self.wfile.write(self.server.reply)
            while self.server.drips and not self.server.done.wait(0.02):
                self.wfile.write(b" ")


@pytest.fixture
def server(programs, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.reply, server.drips, server.done = 0, reply(PAGE), False, threading.Event()
        monkeypatch.setenv("C64EMU_DOWNLOAD", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.done.set()
        server.shutdown()


def test_it_is_fetched_once_and_only_the_listing_is_kept(server, data_folder):
    assert find_program("far") == find_program("far")
    assert server.requests == 1
    assert {path.name: path.read_text() for path in data_folder.iterdir()} == {"far.bas": '10 print "far"\n'}


def test_another_hash_is_reported_and_used(server):
    server.reply = reply(PAGE.replace(b"far", b"changed"))
    with pytest.warns(C64Warning, match="differs"):
        assert "changed" in find_program("far").path.read_text()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply(PAGE, b"404 Not Found"), "Not Found"),
        (reply(PAGE, missing=100), "broke off"),
        (reply(b"<html><p>Please log in"), "no BASIC listing"),
        (reply(b"\x01\x08\0\0"), "not text"),
        (reply(PAGE + b" " * download.MAX_BYTES), "over 2 MiB"),
        (b"\x1b[2Jnonsense\r\n", "nonsense"),
        (b"", "closed"),
    ],
    ids=range(7),
)
def test_a_failure_keeps_nothing_and_says_what_to_do(server, data_folder, answer, cause):
    server.reply = answer
    with pytest.raises(InputError, match=cause) as caught:
        find_program("far")
    _, advice = str(caught.value).splitlines()
    assert str(data_folder / "far.bas") in advice
    assert "\x1b" not in str(caught.value)
    assert not data_folder.exists()


def test_a_server_that_drips_is_given_up(server, monkeypatch):
    monkeypatch.setattr(download, "MAX_SECONDS", 0.2)
    server.reply, server.drips = reply(PAGE, missing=100_000), True
    with pytest.raises(InputError, match=r"took over|timed out"):
        find_program("far")


def test_downloads_can_be_switched_off(server, monkeypatch):
    monkeypatch.setenv("C64EMU_DOWNLOAD", "off")
    with pytest.raises(InputError, match="C64EMU_DOWNLOAD is off"):
        find_program("far")
    assert server.requests == 0


def test_a_data_folder_that_cannot_be_made(server, data_folder):
    data_folder.write_text("in the way")
    with pytest.raises(StorageError, match="C64EMU_DATA"):
        find_program("far")
