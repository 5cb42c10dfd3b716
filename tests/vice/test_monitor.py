"""The binary monitor, driven through its socket as IDEs drive it."""

import os
import random
import struct
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from vice.client import EXEC, HIT, JAM, PATIENCE, PC, RESUMED, STOPPED, STORE, SYS_2061, A, Client, X, counted
from window.conftest import display  # noqa: F401
from window.desktop import until

from c64emu import C64, Disk
from c64emu.errors import InputError
from c64emu.frontends.vice.conditions import parse_condition
from c64emu.frontends.vice.memspace import Memspace


@pytest.fixture
def client(launch):
    """Stopped before the first instruction of counter.prg."""
    client = launch("-initbreak", "0x80d", "counter.prg")
    until(lambda: client.registers()[PC] == 0x080D or (client.ask(0xAA) and False))
    return client


def test_a_command_stops_the_machine_and_exit_resumes_it(launch):
    client = launch()
    assert client.request(0x81) == (0x81, 0, 1, b"")
    assert [event.kind for event in client.events] == [0x31, STOPPED]
    stopped_at = client.events[1].body
    client.ask(0xAA)
    assert client.wait(RESUMED) == stopped_at
    client.ask(0xBB)
    assert client.process.wait(PATIENCE) == 0


def test_steps(client):
    assert [client.step(), client.step(over=True), client.step(count=2), client.step()] == [0x80F, 0x812, 0x80F, 0x818]
    assert client.until_stop(0x73) == 0x812
    assert client.registers()[X] == 4


def test_checkpoints(client):
    client.write(2, b"\0")
    breakpoint_ = client.checkpoint(0x818)
    client.ask(0x22, breakpoint_ + counted("X == $03 && (@cpu:$02 > 1)"))
    trace = client.checkpoint(0x812, stops=False)
    assert client.until_stop() == 0x818
    assert [event.body[:5] for event in client.events if event.kind == HIT] == [
        *[trace + b"\1"] * 2,
        breakpoint_ + b"\1",
    ]
    assert struct.unpack("<?HH??B?II?B", client.ask(0x11, breakpoint_)[4:]) == (
        0,
        0x818,
        0x818,
        1,
        1,
        EXEC,
        0,
        1,
        0,
        1,
        0,
    )
    client.ask(0x13, trace)
    watch = client.checkpoint(2, 3, STORE, temporary=True)
    assert (client.until_stop(), client.read(2)) == (0x81A, b"\3")
    assert client.request(0x11, watch).error == client.request(0x11, trace).error == 0x01
    client.ask(0x15, client.checkpoint(0x812) + b"\0")
    client.checkpoint(0x815)
    assert client.until_stop() == 0x815


def test_memory_and_banks(client):
    assert len(client.read(0, 0xFFFF)) == 0x10000
    basic = client.read(0xA000, 0xA003)
    client.write(0xA000, b"mine")
    client.write(1, b"\x34")
    client.write(0xD020, b"\5", bank=3)
    client.write(0xD020, b"\7")
    assert [client.read(0xA000, 0xA003, bank) for bank in range(3)] == [b"mine", b"mine", basic]
    assert [client.read(0xD020, bank=bank) for bank in (0, 1, 3)] == [b"\7", b"\7", b"\xf5"]
    picture = client.ask(0x84, b"\0\0")
    assert struct.unpack("<I6HBIB", picture[:22]) == (13, 384, 272, 32, 35, 320, 200, 8, 384 * 272, 5)
    client.ask(0xA2, struct.pack("<HH", 1, 0xEF))
    assert client.read(0xDC00, bank=3)[0] & 0x1F == 0x0F


def test_dump_and_undump(client):
    client.set_register(A, 77)
    client.ask(0x41, b"\1\1" + counted("state.vsf"))
    client.set_register(A, 0)
    client.step()
    assert client.ask(0x42, counted("state.vsf")) == b"\x0d\x08"
    assert client.registers()[A] == 77
    before = Path("counter.prg").read_bytes()
    assert client.request(0x41, b"\1\1" + counted("counter.prg")).error == 0x8F
    assert Path("counter.prg").read_bytes() == before


def test_basic_is_debugged_as_vs64_does_it(launch, roms, monkeypatch):
    """It breaks before each statement and at END, and reads the line's number and the statement's address."""
    if roms:
        monkeypatch.setenv("C64EMU_ROMS", str(roms))
    Path("t.bas").write_text("10 a=1:b=2\n20 end")
    client = launch("+remotemonitor", "-autostartprgmode", "1")
    client.checkpoint(0xA7E4, 0xA7E5)
    end = client.checkpoint(0xA84B, 0xA84C)
    client.ask(0xCC, b"\0")
    client.autostart("t.bas")
    seen = []
    while all(event.body[:4] != end for event in client.events if event.kind == HIT):
        line, _, pointer = struct.unpack("<3H", client.read(0x39, 0x3E))
        seen += [(line, pointer + 1)] * (line < 0xFF00)
        client.until_stop()
    assert seen == [(10, 0x801), (10, 0x809), (20, 0x80D)]


def test_autostart_of_a_disks_second_file_and_a_jam(launch):
    disk = Disk.new("two.d64")
    disk.put(SYS_2061 + b"\x60", "one", "prg")
    disk.put(SYS_2061 + b"\xea\x02", "two", "prg")
    client = launch("-jamaction", "2")
    assert client.autostart("two.d64", 2) == 0x80E
    assert JAM in [event.kind for event in client.events]
    client.ask(0xCC, b"\1")
    assert client.registers()[PC] == 0xFCE2


def test_keys_are_fed_after_a_break_at_reset(launch):
    client = launch("-initbreak", "reset", "-debugcart", "-warp", "-autoload", "counter.prg")
    assert client.registers()[PC] == 0xFCE2
    client.ask(0x72, counted("POKE55295,PEEK(2061)\r"))
    client.ask(0xAA)
    assert client.process.wait(PATIENCE) == 0xA2


def test_a_bad_request_gets_an_error(client):
    memory = struct.Struct("<?HHBH").pack
    for command, body, error in (
        (0x99, b"", 0x83),
        (0x01, b"\0", 0x80),
        (0x01, memory(0, 5, 4, 0, 0), 0x81),
        (0x01, memory(0, 4, 5, 9, 0), 0x02),
        (0x01, memory(0, 4, 5, 0, 99), 0x81),
        (0x02, memory(0, 4, 9, 0, 0) + b"few", 0x80),
        (0x13, b"\xff" * 4, 0x01),
        (0x22, b"\1\0\0\0" + counted("(" * 255), 0x8F),
        (0x32, b"\0\xff\xff", 0x80),
        (0x42, counted("counter.prg"), 0x8F),
        (0x51, counted("Nothing"), 0x01),
        (0xDD, b"\1\0\0" + counted("none.prg"), 0x8F),
    ):
        assert client.request(command, body)[:2] == (0, error), command
    assert client.request(0x81, version=3).error == 0x82
    assert client.step() == 0x80F


def test_random_requests_are_each_answered(client):
    chance = random.Random(16)
    commands = bytes.fromhex("01 02 11 12 13 15 22 31 32 42 51 52 71 72 73 81 82 83 84 85 86 91 a2 aa b2")
    for _ in range(400):
        body = bytes(chance.choice((0, 0, 1, 2, 4, chance.randrange(256))) for _ in range(chance.randrange(14)))
        client.request(chance.choice(commands), body)
    assert client.ask(0x81) == b""


@pytest.mark.parametrize(
    ("junk", "error"), [(b"GET / HTTP/1.1\r\n\r\n", 0x83), (struct.pack("<BBIIB", 2, 2, 0xFFFFFFFF, 1, 2), 0x80)]
)
def test_a_client_that_does_not_speak_the_protocol_is_dropped(client, junk, error):
    with closing(Client(client.port)) as other:
        other.socket.sendall(junk)
        assert other.receive().error == error
        assert other.file.read() == b""
    assert client.step() == 0x80F


def test_clients_that_stall_hold_up_nobody(client):
    with closing(Client(client.port)) as deaf, closing(Client(client.port)) as slow:
        slow.socket.sendall(b"\2\2\5")
        for _ in range(1000):
            deaf.send(0x01, struct.pack("<?HHBH", 0, 0, 0xFFFF, 0, 0))
        assert client.step() == 0x80F


def test_the_machine_runs_on_when_its_client_has_gone(launch):
    client = launch("-debugcart", "-warp")
    client.ask(0x72, counted("POKE55295,5\r"))
    client.close()
    assert client.process.wait(PATIENCE) == 5


def test_a_port_that_is_taken(client, vice):
    result = vice("-binarymonitor", "-binarymonitoraddress", f"127.0.0.1:{client.port}")
    assert result.returncode == 255
    assert f"cannot listen on 127.0.0.1:{client.port}" in result.stderr


@pytest.mark.parametrize(
    ("text", "value"),
    [("1+2*3", 9), ("1+(2*3)", 7), ("10", 16), ("+10 - %11", 7), ("c:A == a", 1), ("@ram:.two", 9), ("5/0", 0)],
)
def test_conditions(text, value):
    c64 = C64()
    c64.ram[2] = 9
    assert parse_condition(text, Memspace(c64), {"two": 2})() == value
    with pytest.raises(InputError):
        parse_condition(text + " ==", Memspace(c64), {"two": 2})


def test_in_a_window(launch, display):  # noqa: F811
    client = launch("-exitscreenshot", "end.png", display=display)
    client.checkpoint(0x818)
    assert client.autostart("counter.prg") == 0x818
    assert client.step() == 0x81A
    press = ["xdotool", "mousemove", "--sync", "600", "400", "key", "F10"]
    subprocess.run(press, env=os.environ | {"DISPLAY": display}, check=True, timeout=PATIENCE)
    assert client.wait(STOPPED) == b"\x18\x08"
    client.ask(0xBB)
    assert (client.process.wait(PATIENCE), Path("end.png").exists()) == (0, True)
