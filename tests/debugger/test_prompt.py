"""`c64emu debug`, driven from outside."""

import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "c64emu", "debug"]


@pytest.fixture
def debug(tmp_path):
    def debug(listing, commands, *options, name="game.bas"):
        (tmp_path / name).write_bytes(listing if isinstance(listing, bytes) else listing.encode())
        commands = commands if isinstance(commands, bytes) else commands.encode()
        done = subprocess.run(
            [*COMMAND, name, "--headless", *options],
            input=commands,
            capture_output=True,
            cwd=tmp_path,
            timeout=120,
            check=False,
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return [answer.partition("\n")[2].rstrip() for answer in done.stdout.decode().split("(c64) ")[1:]]

    return debug


def test_a_session_with_keys_an_error_and_a_way_back(debug):
    listing = '10 input "n"; n\n20 c = n - 3\n30 print 6 / c\n'
    script = {
        "c": "N? \nThe program waits for a key\n> game.bas:1: 10 input",
        r"type 3\n": "\n?DIVISION BY ZERO ERROR IN 30\n> game.bas:3: 30 print 6 / c",
        "last n": 'input "n"; n (game.bas:1) changed n from 0 to 3\n> game.bas:1:',
        "N": "> game.bas:2: 20 c = n - 3  (0.0",
        "n = 5": "",
        "display n + 1": "n + 1 = 6",
        "s": "> game.bas:3: 30 print 6 / c\nn + 1 = 6",
        "": " 3 \n\nREADY.\nThe program has ended",
        "restart": "> game.bas:1:",
        "until 30": "N? \nThe program waits",
    }
    answers = debug(listing, "\r\n".join(script) + "\r\n")
    assert [found[: len(wanted)] for found, wanted in zip(answers, script.values(), strict=True)] == [*script.values()]


def test_machine_code_with_the_labels_beside_it(debug, tmp_path):
    (tmp_path / "code.vs").write_text("al C:c000 .start\nal C:c002 .loop\nal C:00fb .count\n")
    code = bytes.fromhex("00 c0 a2 00 e8 86 fb d0 fb 60")
    answers = debug(code, "b loop, x == 3\nc\nback\nx = $fe\nwatch count if x = 0\nc\nl start\nc\n", name="code.prg")
    assert answers[1].startswith("Breakpoint 1\n> $c002 loop: inx") and " x=03 " in answers[1]
    assert answers[2].startswith("> $c005 loop+3: bne loop")
    assert answers[5].startswith("Watchpoint 2: stx count ($c003 loop+1) wrote 0 to count, which was 255")
    assert "loop:\n    c002  e8        inx" in answers[6]
    assert answers[7].endswith("The program has ended")


def test_bad_commands_get_a_message_each(debug):
    bad = ["b 15", "b nowhere", "b other.bas:1", "b $10000", "b 10 if (", "watch ti", "watch 9 to 3", "rwatch a", "r"]
    bad += ["cl 7", "ignore x", "p", 'p "é"', "p " + "(" * 150, "p $" + "(" * 300, "p " + "1+" * 3000, "frobnicate 3"]
    bad += ["x", "x 1, -1", "poke 1", "poke 70000, 1", 'a = "x"', "a% = 1e9", "m(1) = 2", "set", "type {nokey}"]
    bad += ["help me", "up x", "last", "l nowhere", "p \x1b[2J", "b " + "9" * 3000, "watch a(-1)", "b \0:1", "p ²"]
    bad += ["watch peek(53280)", "watch fnf(1)", "last total", "if = 3"]
    answers = debug("10 end\n", "\n".join(bad).encode() + b"\np \xff\xfe\n")
    assert len(answers) == len(bad) + 1
    assert [answer for answer in answers if not answer.startswith("*** ") or "\x1b" in answer] == []


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_pauses(tmp_path):
    (tmp_path / "game.bas").write_text('10 print "go"\n20 a = a + 1: goto 20\n')
    command = [*COMMAND, "game.bas", "--headless", "--timeout", "none"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=tmp_path, text=True) as process:
        process.stdin.write("c\np a >= 0\n")
        process.stdin.close()
        assert "GO\n" in iter(process.stdout.readline, "")
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().endswith("(c64) p a >= 0\n-1\n")
    assert process.returncode == 0


@pytest.mark.parametrize("ending", ["quit", "restart"])
def test_the_statement_that_it_stopped_before_is_not_run_at_the_end(debug, tmp_path, ending):
    (tmp_path / "folder").mkdir()
    debug('10 save "copy", 8\n', f"{ending}\n", "--disk", "folder")
    assert not list((tmp_path / "folder").iterdir())
    debug('10 save "copy", 8\n', "c\nrc\nc\n", "--disk", "folder")
    assert len(list((tmp_path / "folder").iterdir())) == 1


def test_the_time_limit_holds_while_keys_wait_to_be_asked_for(debug):
    answers = debug("10 goto 10\n", "type a\n" + "c\n" * 20, "--timeout", "0.3")
    assert [answer.partition("\n")[0] for answer in answers] == [
        "The program is still running after 0.3 emulated seconds"
    ] * 21
