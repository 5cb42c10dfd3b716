"""`c64emu dap`, driven from outside as an editor would."""

import json
import subprocess
import sys
from pathlib import Path
from threading import Timer

import pytest

from c64emu.formats.keywords import KEYWORDS
from c64emu.formats.program import parse_text
from c64emu.frontends.framing import MAX_MESSAGE_BYTES, read_messages

MAIN = 'dim @map%(2,1)\nfor @turn = 1 to 3\n  print "t";: gosub roll\nnext\nprint 1 / 0\n#include "roll.bas"\n'
ROLL = "roll:\n  @map%(@turn - 1, 1) = @turn\n  return\n"


class Editor:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.messages, self.events, self.number = read_messages(process.stdout), [], 0

    def send(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()
        for message in self.messages:
            if message["type"] == "response":
                return message
            self.events.append(message)
        raise AssertionError("the adapter has ended")

    def send_json(self, message):
        body = json.dumps(message).encode()
        return self.send(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def attempt(self, command, **arguments):
        self.number += 1
        response = self.send_json({"seq": self.number, "type": "request", "command": command, "arguments": arguments})
        assert (response["request_seq"], response["command"]) == (self.number, command)
        return response

    def ask(self, command, **arguments):
        response = self.attempt(command, **arguments)
        assert response["success"], response
        return response["body"]

    def event(self, name):
        while not (found := [event for event in self.events if event["event"] == name]):
            self.events.append(next(self.messages))
        self.events.remove(found[0])
        return found[0]["body"]

    def launch(self, program, **more):
        assert self.ask("initialize", adapterID="c64emu")["supportsStepBack"]
        self.ask("launch", program=program, cwd=str(self.folder), headless=True, **more)
        self.event("initialized")

    def move(self, command, **arguments):
        """Gives the reason for the stop, and each frame."""
        self.ask(command, threadId=1, **arguments)
        reason, frames = self.event("stopped")["reason"], self.ask("stackTrace", threadId=1)["stackFrames"]
        return reason, *(f"{frame['source']['name']}:{frame['line']}:{frame['column']}" for frame in frames)

    def variables(self, reference, **more):
        found = self.ask("variables", variablesReference=reference, **more)["variables"]
        return {each["name"]: each["variablesReference"] or each["value"] for each in found}


@pytest.fixture
def editor(tmp_path):
    (tmp_path / "main.bas").write_text(MAIN)
    (tmp_path / "roll.bas").write_text(ROLL)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "c64emu", "dap"], **pipes) as process:
        (watchdog := Timer(120, process.kill)).start()
        yield Editor(process, tmp_path)
        errors = process.communicate()[1]
        watchdog.cancel()
    assert (process.returncode, errors) == (0, b"")


def test_breakpoints_variables_steps_and_an_error(editor):
    editor.launch("main.bas")
    wanted = [{"line": 1, "condition": "@turn = 2"}, {"line": 9}, {"line": 3, "condition": "1 +"}]
    answers = editor.ask("setBreakpoints", source={"path": str(editor.folder / "roll.bas")}, breakpoints=wanted)
    assert [(each["verified"], each.get("line")) for each in answers["breakpoints"]] == [
        (True, 2),
        *[(False, None)] * 2,
    ]
    assert editor.move("configurationDone") == ("breakpoint", "roll.bas:2:3", "main.bas:3:3")

    scopes = {scope["name"]: scope["variablesReference"] for scope in editor.ask("scopes", frameId=1)["scopes"]}
    variables = editor.variables(scopes["Variables"])
    assert variables["@turn"] == "2"
    assert editor.variables(variables["@map%()"], start=1, count=2) == {"@map%(0,1)": "1", "@map%(1,0)": "0"}
    assert editor.variables(scopes["FOR loops"]) == {"@turn": "2 to 3 step 1, from line 2"}
    assert (
        editor.ask("setVariable", variablesReference=variables["@map%()"], name="@map%(2,0)", value="3.7*2")["value"]
        == "7"
    )
    assert editor.ask("evaluate", expression="@map%(2,0) + 1", frameId=2)["result"] == "8"

    assert editor.move("stepBack") == ("step", "main.bas:3:15")
    assert editor.move("stepIn") == ("breakpoint", "roll.bas:2:3", "main.bas:3:3")
    assert editor.move("stepOut") == ("step", "main.bas:4:1")
    assert editor.move("continue") == ("exception", "main.bas:5:1")
    assert editor.ask("exceptionInfo", threadId=1)["exceptionId"] == "?DIVISION BY ZERO ERROR IN 5"

    watched = editor.ask("dataBreakpointInfo", variablesReference=scopes["Variables"], name="@map%(2,1)")["dataId"]
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": watched}])
    assert editor.move("reverseContinue") == ("data breakpoint", "roll.bas:2:3", "main.bas:3:3")
    editor.ask("setDataBreakpoints", breakpoints=[])
    editor.ask("setExceptionBreakpoints", filters=[])
    editor.ask("continue", threadId=1)
    assert editor.event("exited") == {"exitCode": 1}
    editor.event("terminated")
    output = [event["body"] for event in editor.events if event["event"] == "output"]
    assert "".join(each["output"] for each in output if each["category"] == "stdout").startswith("TTT\n?DIVISION")
    editor.ask("disconnect")


def test_a_program_without_source_and_its_machine_code(editor):
    listing = '10 input a\n20 poke 828, 232: poke 829, 96: sys 828\n30 print "go"\n40 goto 40'
    (editor.folder / "game.prg").write_bytes(parse_text(listing, "game").prg)
    editor.launch("game.prg", stopOnEntry=True, args=["--timeout", "none"])
    assert editor.move("configurationDone") == ("entry", "listing.bas:1:4")
    assert editor.ask("source", sourceReference=1)["content"] == listing + "\n"
    editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "$33c"}])
    assert editor.move("continue")[0] == "pause"
    assert editor.move("evaluate", expression=r"/type 7\n", context="repl") == (
        "breakpoint",
        "$033c.6502:1:1",
        "listing.bas:2:33",
    )
    assert editor.move("next") == ("step", "$033c.6502:2:1", "listing.bas:2:33")
    assert [editor.ask("evaluate", expression="a", frameId=frame)["result"] for frame in (1, 2)] == ["0 ($00)", "7"]
    editor.ask("continue", threadId=1)
    while "GO" not in editor.event("output")["output"]:
        pass
    assert not editor.attempt("stepBack", threadId=1)["success"]
    assert editor.move("pause") == ("pause", "listing.bas:4:4")
    editor.ask("continue", threadId=1)  # and the editor goes away


@pytest.mark.parametrize(
    ("listing", "args", "status", "message"),
    [
        ("10 stop", [], 0, "BREAK IN 10"),
        ("10 poke 828, 0: sys 828", [], 1, "ended with a BRK"),
        ("10 poke 55295, 7", ["--debug-exit"], 7, "status 7"),
        ('10 save "x", 8', ["--scratch", "--write-protect"], 1, "WRITE PROTECT ON"),
    ],
)
def test_the_editor_is_told_how_a_run_has_ended(editor, listing, args, status, message):
    (editor.folder / "game.bas").write_text(listing)
    editor.launch("game.bas", noDebug=True, args=args)
    editor.ask("configurationDone")
    assert editor.event("exited") == {"exitCode": status}
    assert message in "".join(event["body"]["output"] for event in editor.events if event["event"] == "output")


def test_malformed_and_oversized_messages_get_an_error(editor):
    for data in (
        b"Content-Length: 3\r\n\r\n{]}",
        b"hello\r\n\r\n",
        b"Content-Length: %d\r\n\r\n" % (MAX_MESSAGE_BYTES + 1),
    ):
        assert not editor.send(data)["success"]
        editor.ask("threads")
    for message in [], {}, {"seq": "1", "type": "request", "command": "threads"}, {"seq": 1, "type": "event"}:
        assert not editor.send_json(message)["success"]
    assert not editor.attempt("stackTrace")["success"]
    for wrong in {}, {"program": 5}, {"program": "-"}, {"program": "none.bas"}, {"program": "x", "cwd": "/none/such"}:
        assert editor.attempt("launch", **wrong)["message"]
    for args in ["--help"], [1], ["--reu", "7"], ["--labels", "none"]:
        assert editor.attempt("launch", program=str(editor.folder / "main.bas"), args=args)["message"]

    editor.launch("main.bas", stopOnEntry=True)
    editor.move("configurationDone")
    names = ["source", "breakpoints", "filters", "variablesReference", "sourceReference", "expression", "name", "value"]
    names += ["frameId", "startFrame", "levels", "start", "count", "context"]
    commands = "launch setBreakpoints setFunctionBreakpoints setDataBreakpoints dataBreakpointInfo stackTrace source"
    commands += " setExceptionBreakpoints scopes variables setVariable evaluate nonsense"
    lists = [{"line": 1 << 70, "name": "\0", "dataId": "\ud800", "hitCondition": "x"}, {"line": -1, "name": "9" * 5000}]
    for junk in None, -1, 1 << 70, 1.5, "", "\ud800\0", "(" * 100_000, [None], lists, {"path": "\ud800"}:
        for command in commands.split():
            editor.attempt(command, **dict.fromkeys(names, junk))
            editor.attempt(command, **dict.fromkeys(names, junk) | {"breakpoints": lists, "variablesReference": 1})
    assert editor.move("next") == ("step", "main.bas:2:1")


def test_the_old_program_goes_on_printing_after_a_restart_has_failed(editor):
    editor.launch("main.bas", stopOnEntry=True)
    editor.move("configurationDone")
    (editor.folder / "roll.bas").unlink()
    editor.ask("evaluate", expression="/restart", context="repl")
    assert "roll.bas" in editor.event("output")["output"]
    assert editor.move("continue")[0] == "exception"
    assert editor.event("output")["output"].startswith("T")


def test_the_extension_colours_every_keyword():
    grammar = json.loads((Path(__file__).parents[2] / "editors/vscode/syntax.json").read_text())
    patterns = [rule.get("match") or rule.get("begin") or "" for rule in grammar["patterns"]]
    known = {word for pattern in patterns for word in pattern.removeprefix("(?i)").removesuffix(".*").split("|")}
    wanted = {word.lower().replace("$", r"\$").replace("(", r"(?=\()") for word in KEYWORDS if word[0].isalpha()}
    assert wanted <= known
