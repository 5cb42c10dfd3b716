"""What the text of a numbered line becomes."""

import json
import shutil
import subprocess

import pytest

from c64emu.errors import C64Warning, InputError
from c64emu.formats.lines import split_lines
from c64emu.formats.program import parse_program

pytestmark = pytest.mark.filterwarnings("error")


def lines(listing, dialect=None):
    return {line.number: line.text for line in split_lines(parse_program(listing.encode(), "t.bas", dialect).body)}


def test_a_whole_program():
    assert parse_program(b'10 print "hi"\n20 goto 10\n').prg == (
        b'\x01\x08\x0c\x08\x0a\x00\x99 "HI"\x00\x15\x08\x14\x00\x89 10\x00\x00\x00'
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Letter case
        ('print"aB"', b'\x99"A\xc2"'),
        ('print"AB"', b'\x99"\xc1\xc2"'),
        ('PRINT"AB"', b'\x99"AB"'),
        ('PRINT"ab"', b'\x99"AB"'),
        ('PRINT"aB"', b'\x99"A\xc2"'),
        ('Print"AB"', b'\x99"AB"'),
        ('pRINT x"aB"', b'\x99 X"A\xc2"'),
        ('PRINT"{clr}AB"', b'\x99"\x93AB"'),
        ('print"A{CLR}":rem Hi "There"', b'\x99"\xc1\x93":\x8f HI "THERE"'),
        ('PRINT"A":REM "small"', b'\x99"A":\x8f "SMALL"'),
        ("data Ann,1E3", b"\x83 \xc1NN,1E3"),
        ('DATA A9,Ann,"x"', b'\x83 A9,\xc1NN,"X"'),
        ("DATA A9,Ann", b"\x83 A9,ANN"),
        # Keywords
        ("?a:go to 1:goto1", b"\x99A:\xcb \xa4 1:\x891"),
        ("score=total", b"SC\xb0E\xb2\xa4TAL"),
        ('data for?,"a:b",+:print#1', b'\x83 FOR?,"A:B",+:\x981'),
        ("rem print:print?", b"\x8f PRINT:PRINT?"),
        ("t{$4f}", b"TO"),
        ("a=1:rem 123", b"A\xb21:\x8f 123"),
        # Signs
        ('2^2↑{up arrow}"^↑"', b'2\xae2\xae\xae"^^"'),
        ("a={126}{pi}~π{255}{$7e}", b"A\xb2\xff\xff\xff\xff\xff\x7e"),
        ('?"{126}\\_£←♥"', b'\x99"\x7e\x5c\x5f\x5c\x5f\xd3"'),
        ('?"\uee01\uee31\uee41\uee61\uee93\ueed3\ue041"', b'\x99"A1\xc1\xa1\x13\x93A"'),
        ('?"\x07\x11\x1b\x1d\x1e"', b'\x99"\x07\x11\x1b\x1d\x1e"'),
        ("print “it’s”−1", b'\x99 "IT\'S"\xab1'),
        ("rem {clr}", b"\x8f \x93"),
        # Blanks
        ("  \ta\t=\xa01  ", b"A \xb2 1"),
        ('?"open  \r', b'\x99"OPEN'),
        (":", b":"),
        # Square brackets
        ('PRINT"[CLEAR][2"[DOWN]"][3" "][s B][c E][SS][F1]"', b'\x99"\x93\x11\x11   \xc2\xb1\xa0\x85"'),
        ('IFA$="[F3]"', b'\x8bA$\xb2"\x86"'),
        ("A=2[UPARROW]3", b"A\xb22\xae3"),
        ('PRINT"[Y/N][A][1] PRESS [F1]"', b'\x99"[Y/N][A][1] PRESS [F1]"'),
        ('PRINT"{clr}[UP]"', b'\x99"\x93[UP]"'),
        ('print"[up]"', b'\x99"[UP]"'),
    ],
)
def test_line(text, expected):
    assert lines(f"10 {text}\n") == {10: expected}


def test_case_is_decided_for_the_whole_file():
    assert lines('10 PRINT"A"\n20 PRINT"b"') == {10: b'\x99"\xc1"', 20: b'\x99"B"'}


@pytest.mark.parametrize(
    ("dialect", "text", "expected"),
    [
        ("upper", 'print"Ab"', b'\x99"AB"'),
        ("mixed", 'PRINT"AB"', b'\x99"\xc1\xc2"'),
        ("petcat", "pO1,2:nE:goS1:rem Hi ", b"\x971,2:\x82:\x8d1:\x8f \xc8I "),
        ("petcat", 'print"[UP]"{^}', b'\x99"[\xd5\xd0]"\x5e'),
    ],
)
def test_dialect(dialect, text, expected):
    assert lines(f"1 {text}", dialect) == {1: expected}


def test_unknown_dialect():
    with pytest.raises(InputError, match="petcat, upper, mixed"):
        lines("1 end", "klingon")


def test_numbers():
    assert lines("0 a=1\n   007b=1\n30\n63999 end") == {0: b"A\xb21", 7: b"B\xb21", 63999: b"\x80"}


def test_lines_are_sorted_and_the_later_wins():
    with pytest.warns(C64Warning) as caught:
        assert list(lines("20 a=1\n10 b=1\n20 c=1").items()) == [(10, b"B\xb21"), (20, b"C\xb21")]
    assert [str(warning.message)[:13] for warning in caught] == ["t.bas, line 3", "t.bas, line 2"]


def test_the_longest_line():
    assert len(lines("10 " + "print:" * 125)[10]) == 250


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("20 " + "print:" * 125 + "a", "251 bytes"),
        ("20 ?" + "{255 down}" * 300, "far longer"),
        ("64000 end", "over 63999"),
        ("9" * 5000 + " end", "over 63999"),
        ('20 print"{blak}"', "unknown escape {blak}"),
        ('20 print"{black)"', "brace"),
        ('20 print"«"', "'«'"),
        ('20 print"say “hi”"', "'“'"),
        ('20 print"{$00}"', "zero byte"),
    ],
    ids=range(9),
)
def test_an_error_names_the_file_the_line_and_the_cause(line, message):
    with pytest.raises(InputError, match=rf"^t\.bas, line 3 \(BASIC line \d+\): .*{message}"):
        lines(f"10 end\n\n{line}\n")


def test_programs_too_big_for_basic_and_for_memory():
    with pytest.warns(C64Warning, match="room for 38,911"):
        lines("".join(f"{n} rem{'x' * 194}\n" for n in range(200)))
    with pytest.raises(InputError, match="room for 38,911"):
        lines("".join(f"{n} rem{'x' * 194}\n" for n in range(400)))


def test_each_line_remembers_its_source():
    program = parse_program(b"Title\r\n\r\n 10 PRINT\r\n# note\r\n20 END", "dir/demo.bas")
    assert program.name == "demo"
    assert program.source == {10: (3, " 10 PRINT", "dir/demo.bas", 1), 20: (5, "20 END", "dir/demo.bas", 1)}


@pytest.mark.skipif(not shutil.which("petcat"), reason="needs VICE's petcat")
def test_the_recorded_cases_tokenise_as_petcat_does(shared, tmp_path):
    cases = [case for file in (shared / "conformance").glob("*.json") for case in json.loads(file.read_text())]
    listings = {case["program"].strip("\n") + "\n" for case in cases if "program" in case}
    assert len(listings) > 200
    for listing in listings:
        (tmp_path / "case.bas").write_text(listing)
        theirs = subprocess.run(["petcat", "-w2", "--", tmp_path / "case.bas"], capture_output=True, check=True).stdout
        assert parse_program(listing.encode(), dialect="petcat").prg == theirs, listing
