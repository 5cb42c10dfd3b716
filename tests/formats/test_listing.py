import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c64emu.formats.keywords import KEYWORDS
from c64emu.formats.lines import BASIC_START, END_MARK, join_lines
from c64emu.formats.listing import line_text, list_program, program_lines
from c64emu.formats.program import Program, parse_program

pytestmark = pytest.mark.filterwarnings("error")

TRAPS = [
    b'"',
    b" ",
    b"1",
    b":",
    b"#",
    b"?",
    b"\x83",
    b"\x8f",
    b"\xcb",
    b"\xa4",
    b"\x99",
    b"SUB",
    b"[\xd5\xd0]",
    b'[3"A"]',
]
pieces = st.sampled_from(TRAPS) | st.sampled_from(KEYWORDS).map(str.encode) | st.binary(max_size=6)
texts = st.lists(pieces, max_size=12).map(lambda parts: b"".join(parts).replace(b"\0", b""))
programs = st.dictionaries(st.integers(0, 63999), texts, max_size=6).map(
    lambda lines: Program(BASIC_START, join_lines(sorted(lines.items())) + END_MARK)
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(programs, st.sampled_from([None, "petcat"]))
def test_listing_then_tokenising_gives_the_same_bytes(program, dialect):
    assert parse_program(list_program(program).encode(), dialect=dialect).prg == program.prg


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (b"5\x99", "{$35}print"),
        (b'\x99"\x93\xc8I\xb0\xff";\xff', 'print"{clr}Hi{CBM-A}~";~'),
        (b"\x8f \xc8I \x99", "rem {$c8}i {lgrn}"),
        (b"\x83 A+B:\x99A\xaaB", "data a+b:printa+b"),
        (b" TO+ ", "{$20}{$54}o{$2b}{$20}"),
        (b"\x99#\xcb\xa4\xcc", "print{$23}{$cb}to{$cc}"),
    ],
)
def test_line(text, expected):
    assert line_text(text) == expected


def test_lines_by_number():
    assert program_lines(parse_program(b"10 A=1\n20 END").body) == {10: "a=1", 20: "end"}


@pytest.mark.skipif(not shutil.which("petcat"), reason="needs VICE's petcat")
def test_petcat_reads_every_code_that_we_write(tmp_path):
    forms = (b'"%c"', b"A%cA", b"\x8f%c", b"\x83%c", b"%c")
    lines = [form % code for form in forms for code in range(1, 256)]
    program = Program(BASIC_START, join_lines(enumerate(lines)) + END_MARK)
    (tmp_path / "all.bas").write_text(list_program(program))
    assert subprocess.run(["petcat", "-w2", "--", tmp_path / "all.bas"], capture_output=True).stdout == program.prg
