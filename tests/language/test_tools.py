"""Renumbered and crunched programs behave as before."""

import random
import re

import pytest
from click.testing import CliRunner
from differential.programs import COUNTERS, Writer

from c64emu import C64, Timeout
from c64emu.cli import main
from c64emu.formats.lines import relink
from c64emu.formats.listing import list_program
from c64emu.formats.program import Program, parse_program, parse_text
from c64emu.language.crunch import crunch
from c64emu.language.renumber import Renumbering

AWKWARD = [
    'print "open ', 'data 1 ,"a" , b c ,"open', 'data 2,a"b', "if q then data 3,x", "if q=0 then:data 4,y", "rem", ":",
    "if q then rem", "if q then", "goto @:a note", "goto @:data 5,z", "gosub # a note", "let abc=abd+1 2", "go to @",
    "if q=0 then:goto @", 'a$="x":rem "', "on 2 goto @,@ :print 7", "sys 65499", "read a,a$:print a;a$;len(a$)",
]  # fmt: skip


def generated(seed):
    writer = Writer(seed)
    body = writer.block(COUNTERS, 6)
    for _ in range(6):
        body.insert(writer.between(0, len(body)), writer.pick(AWKWARD))
    lines = writer.program([*body, 'restore:for k=1 to 40:read a$:print a$"/";:next'])
    if seed % 4 == 0:
        lines[at] = writer.mutated(lines[(at := random.Random(seed).randrange(2, len(lines)))])
    return parse_text("\n".join(lines).replace("fre(", "pos("), dialect="petcat").body


@pytest.fixture(scope="module")
def behaviour():
    c64 = C64()
    ready = c64.snapshot()

    def run(body):
        c64.restore(ready)
        c64.start(Program(0x801, body))
        try:
            c64.wait_until(lambda: c64.basic.ending, timeout=30)
        except Timeout:
            return None
        return re.sub(r" IN \d+", "", c64.output), {name: repr(c64.basic[name]) for name in c64.basic}

    return run


@pytest.mark.filterwarnings("ignore::c64emu.C64Warning")
@pytest.mark.parametrize("batch", range(4))
def test_generated_programs_behave_as_before(batch, behaviour):
    shrunk = 0
    for seed in range(30 * batch, 30 * batch + 30):
        body = generated(seed)
        crunched, _ = crunch(body)
        renumbered = Renumbering(body, "generated", start=seed % 3, step=1 + seed % 7).body()
        assert behaviour(crunched) == behaviour(body) == behaviour(renumbered), list_program(Program(0x801, body))
        shrunk += len(crunched) < len(body)
    assert shrunk >= 27


def crunched(text):
    body, obstacle = crunch(parse_text(text).body)
    return obstacle or list_program(Program(0x801, body)).strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('10 rem title\n20 let speed = 1\n30 print "a b"', '20 sp=1:print"a b'),
        ("10 rem loop\n20 a=a+1\n30 if a<3 then goto 10\n40 print a", "20 a=a+1:ifa<3then20\n40 printa"),
        ("10 gosub 30:end\n20 data 1, 2\n30 return\n40 print", "10 gosub30:end:data1,2\n30 return\n40 print"),
        ("10 goto 20\n20 rem the end", "10 goto20\n20 rem"),
        ("10 sys 49152, a b\n20 print", "10 sys 49152, a b:print"),
        ("10 print\n20 pritn  1\n30 print", "10 print\n20 pritn  1\n30 print"),
        ('10 print "type run 30"\n20 a=1\n30 b=2', '10 print"type run 30":a=1\n30 b=2'),
        ("10 poke 631,13\n20 rem a\n30 print 1", "10 poke631,13\n20 rem\n30 print1"),
        ("10 rem x\n20 print peek(2054)", "it reads, lists or changes its own text"),
        ("10 sys peek(43)+256*peek(44)+30\n20 rem {$60}", "it reads, lists or changes its own text"),
        ("10 rem {$60}\n20 sys 2055", "it calls machine code that lies in its own lines"),
        (
            '10 load "b",8\n20 rem x',
            "it loads another program in its own place, which must not be the longer of the two",
        ),
        ('10 rem x\n20 if a=0 then a=1:load "b",8,1', '20 ifa=0thena=1:load"b",8,1'),
        ("10 poke 20,30:poke 21,0:sys 43171\n20 a=1\n30 b=2", "10 poke20,30:poke21,0:sys43171\n20 a=1\n30 b=2"),
        ("10 hires 1,0\n20 plot 1,2\n30 pause 3", "it has statements that are not BASIC V2"),
    ],
)
def test_crunch(text, expected):
    assert crunched(text) == expected


def test_crunched_lines_fit():
    body, _ = crunch(parse_text("".join(f"{number} a=a+1000\n" for number in range(100))).body)
    assert len(parse_text(list_program(Program(0x801, body))).source) == 4


def c64emu(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin)


def test_crunch_says_what_it_saved():
    result = c64emu("tokenize", "-", "--crunch", stdin="10 rem hello\n20 a = 1\n30 print a")
    assert result.stdout_bytes == parse_text("20 a=1:printa").prg
    assert "34 bytes to 15, which saved 19 (56%), and 3 to 1 lines" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_renumber_keeps_the_layout(encoding, tmp_path):
    path = tmp_path / "a.bas"
    text = '# Größe\r\n\r\n  {} PRINT "£{{clr}}":GO TO  {}\r\n{} ON A GOSUB {}, {}:REM 5\r\n\r\nThe end.'
    path.write_bytes(text.format(5, 100, 100, 5, 100).encode(encoding))
    assert c64emu("renumber", path).exit_code == 0
    assert path.read_bytes() == text.format(10, 20, " 20", 10, 20).replace("  10", " 10").encode(encoding)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0 a=a+1:on a goto ,1:goto\n1 run 1:if a goto 0", "10 a=a+1:on a goto 10,20:goto10\n20 run 20:if a goto 10"),
        ("1 list 2-:list -2:list 3\n3 list 1-3", "10 list 20-:list -10:list 20\n20 list 10-20"),
        ("1 pritn:gosub 1 2\n12 if a+ then 1", "10 pritn:gosub 20\n20 if a+ then 10"),
    ],
)
def test_renumber_follows_every_jump(text, expected):
    assert c64emu("renumber", "-", stdin=text).stdout == expected


def test_renumber_warns_once():
    assert c64emu("renumber", "-", stdin="2 end\n1 goto 2").stderr.count("out of order") == 1


def test_a_jump_to_nowhere_stays_one():
    result = c64emu("renumber", "-", stdin="1 goto 20\n2 goto 665")
    assert result.stdout == "10 goto 21\n20 goto 665"
    assert "line 10 jumps to the missing 20; it is now 21" in result.stderr


def test_renumber_keeps_a_program_files_address(tmp_path):
    path = tmp_path / "a.prg"
    path.write_bytes(b"\x01\x10" + relink(parse_text("1 goto 2\n2 end").body, 0x801, 0x1001))
    assert c64emu("renumber", path, "--start", 100, "--step", 5).exit_code == 0
    assert path.read_bytes()[:2] == b"\x01\x10"
    assert list_program(parse_program(path.read_bytes())) == "100 goto 105\n105 end\n"


@pytest.mark.parametrize(
    ("contents", "options", "message"),
    [
        (b"1 end\n2 end", ["--start", 63999], "take a smaller step"),
        (b"1 print 1\n1 print 2\n2 end", [], "repeats a line"),
        (b"<pre>1 print &quot;a&quot;:goto 1</pre>", [], "web page"),
        (parse_text("1 goto 1").prg + b"\x60" * 9, [], "which renumbering would move"),
        (b"1 goto 3\n2 rem {$60}\n3 sys 2063", [], "which renumbering would move"),
        (b"\0\xc0\x60\x60", [], "no lines to renumber"),
    ],
)
def test_what_cannot_be_renumbered_is_left_alone(contents, options, message, tmp_path):
    path = tmp_path / "program"
    path.write_bytes(contents)
    result = c64emu("renumber", path, *options)
    assert (result.exit_code, path.read_bytes()) == (2, contents)
    assert message in result.stderr


def test_renumber_follows_includes_and_leaves_labels(tmp_path):
    main, library = tmp_path / "a.bas", tmp_path / "b.bas"
    main.write_text('1 gosub 7:gosub show\n2 end\n#include "b.bas"\n')
    library.write_text("show:\n7 print:goto 8\n8 return\n")
    assert c64emu("renumber", main, "-o", "-").exit_code == 2
    assert c64emu("renumber", main).exit_code == 0
    assert main.read_text() == '10 gosub 30:gosub show\n20 end\n#include "b.bas"\n'
    assert library.read_text() == "show:\n30 print:goto 40\n40 return\n"


def test_abbreviated_lines_have_their_lengths_and_read_back():
    text = '10 print "{clr}":poke 53280,t and 1:rem print\n20 print"a":for i=1 to 2 step 1:gosub 10:next\n'
    text += "30 x={$54}and1\n"
    listing = c64emu("list", "-", "--abbreviate", stdin=text).stdout
    assert listing == (
        '# 33 characters\n10? "{clr}":pO 53280,t aN 1:rem print\n'
        '# 34 characters\n20?"a":fO i=1 to 2 stE 1:goS 10:nE\n'
        "# 8 characters\n30x={$54}aN1\n"
    )
    assert parse_text(listing).body == parse_text(text).body
