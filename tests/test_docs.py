"""Every example in the README and the docs is run, a page at a time, in an empty folder.

- In a `console` block each `$ ` line is run, and must print what follows it, where `...` stands for any text.
  `$ cat FILE`, for a file that is not there, makes it. What follows a `(c64) ` is typed at the debugger's prompt.
- In other shell blocks, the lines that run c64emu headless are run if their program exists, and must succeed.
- A page's `python` blocks are then run as one script, but for those that define tests, which pytest runs.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from running import run_pytest
from vice.client import COMMAND as VICE

from c64emu.catalogue import locate

ROOT = Path(__file__).resolve().parents[1]
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if page.exists()]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
HEADLESS = re.compile(r"^c64emu run (\S+) .*--headless.*?(?=\s\s|$)", re.MULTILINE)
PRELUDE = f'c64emu() {{ {shlex.quote(sys.executable)} -m c64emu "$@"; }}\n'
PRELUDE += f"alias c64emu-vice={shlex.quote(shlex.join(VICE))}\n"


def blocks(page, *languages):
    found = FENCE.findall(page.read_text(encoding="utf-8"))
    return [re.sub(rf"(?m)^{indent}", "", text) for indent, language, text in found if language in languages]


def run(*command, typed=""):
    streams = {
        **({"input": typed} if typed else {"stdin": subprocess.DEVNULL}),
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
    }
    return subprocess.run(command, encoding="utf-8", check=False, **streams)


def succeed(*command):
    result = run(*command)
    assert result.returncode == 0, result.stdout


def play_console(block):
    for example in re.split(r"(?m)^\$ ", block)[1:]:
        command, _, wanted = example.partition("\n")
        if (shown := re.fullmatch(r"cat (\S+)", command)) and not Path(shown[1]).exists():
            Path(shown[1]).write_text(wanted, encoding="utf-8")
        else:
            typed = "".join(re.findall(r"(?m)^\(c64\) (.*\n)", wanted))
            found = re.sub(r"(?m) +$", "", run("sh", "-c", PRELUDE + command, typed=typed).stdout).rstrip() + "\n"
            assert doctest.OutputChecker().check_output(wanted.rstrip() + "\n", found, doctest.ELLIPSIS), (
                example + found
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples(page, tmp_path, monkeypatch, request):
    consoles, python = blocks(page, "console"), blocks(page, "python")
    commands = [match for block in blocks(page, "", "sh", "shell", "bash") for match in HEADLESS.finditer(block)]
    if (consoles or commands) and os.name != "posix":
        pytest.skip("needs a Unix shell")
    if re.search(r"\bwalker\b", "".join([*consoles, *python, *(command[0] for command in commands)])):
        monkeypatch.setenv("C64EMU_PATH", os.fspath(request.getfixturevalue("shared") / "walker"))
    monkeypatch.chdir(tmp_path)

    for block in consoles:
        play_console(block)
    for command in commands:
        if locate(command[1]) or Path(command[1]).exists():
            succeed("sh", "-c", PRELUDE + command[0])
    tests = [block for block in python if re.search(r"(?m)^def test_", block)]
    if scripts := [block for block in python if block not in tests]:
        Path("example.py").write_text("\n".join(scripts), encoding="utf-8")
        succeed(sys.executable, "example.py")
    if tests:
        Path("test_example.py").write_text("\n".join(tests), encoding="utf-8")
        result = run_pytest("--update-screens", "test_example.py")
        assert result.returncode == 0, result.stdout


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_the_links(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", FENCE.sub("", page.read_text(encoding="utf-8"))):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
