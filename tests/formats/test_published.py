"""Listings as magazines and competitions print them: abbreviated, with checksums, and wrapped."""

import textwrap

import pytest

from c64emu import C64
from c64emu.errors import C64Warning, InputError
from c64emu.formats.draft import Span
from c64emu.formats.listing import list_program
from c64emu.formats.program import parse_program, parse_text, read_program
from c64emu.frontends.live.characters import pasted_keys

pytestmark = pytest.mark.filterwarnings("error")


def read(text, dialect=None):
    return list_program(parse_text(text, "t.bas", dialect)).strip().replace("\n", " / ")


@pytest.mark.parametrize(
    ("text", "listing"),
    [
        ("1 print pE(251);sQ(9)", "1 print peek(251);sqr(9)"),
        ('1fOr=1to2:?"Ab"sP2):nE:goS1:gO1', '1 forr=1to2:print"Ab"spc(2):next:gosub1:goto1'),
        ("1 Po1,Pe(2):GOs1", "1 poke1,peek(2):gosub1"),
        ("1 P{shift-o}1,2:G🭽1", "1 poke1,2:goto1"),
        ("1 Print a:Next i:For i=1 To 2", "1 print a:next i:for i=1 to 2"),
        ("1 myName=1:pE(1)=2:print myName;pE(1)", "1 myname=1:pe(1)=2:print myname;pe(1)"),
        ("1 fOr i=1 to 2:nExt", "1 for i=1 to 2:next"),
        ('1 print "pE":rem pO', '1 print "pE":rem po'),
    ],
)
def test_abbreviations(text, listing):
    assert read(text) == listing


def test_two_sound_readings_of_mixed_letters():
    text = "1 pe(1)=5\n2 print pE(1)"
    with pytest.raises(InputError, match=r"line 2 .*--dialect abbreviated or --dialect mixed"):
        read(text)
    assert read(text, "abbreviated").endswith("peek(1)")
    assert read(text, "mixed").endswith("pe(1)")


def test_pasted_abbreviations_are_typed_with_shift():
    c64 = C64()
    c64.type(pasted_keys('1fOi=1to2:?"pE"sQ(i*i);:nE\r\nrU\r\n'))
    c64.wait_for("PE 1 PE 2")
    assert pasted_keys("Ronald McDonald\n10 Print a\n") == "Ronald McDonald\n10 Print a\n"


def test_a_remark_takes_anything():
    assert read("1 rem © Größe → {a,b} x|y 漢{0}{999 up}{clr}") == "1 rem c grose > (a,b) x!y ??(999 up){clr}"


@pytest.mark.parametrize(
    "form", ["{}   <123>", "{}<045>", "{}     :rem 17", "{} :REM*201", "KD {}", "{}    PA", "{}'BHFD"]
)
def test_checksums(form):
    lines = ["10 READ A$", '20 PRINT "X', "30 DATA ONE,TWO"]
    assert read("\n".join(map(form.format, lines))) == '10 read a$ / 20 print "x / 30 data one,two'


def test_what_only_looks_like_a_checksum():
    assert read("10 a=1 :rem 5\n20 b=1\n30 c=1").count("rem") == 1
    assert read("IF 1 THEN END\nON 1 GOTO 1") == "1 if 1 then end / 2 on 1 goto 1"


@pytest.mark.parametrize("text", ["1 a=1 :rem 5", "1 rem <123>", "1 @a=1", "1 print'abcd"])
def test_a_listing_that_we_write_is_not_taken_for_a_magazines(text):
    program = parse_text(text, dialect="petcat") if "@" not in text else parse_text("1 {$40}a=1")
    assert parse_text(list_program(program)).prg == program.prg


def test_counts_in_brackets():
    assert read('1 A$="[CLR][3 LEFT][2SPACES][DOWN2][Y/N]"') == '1 a$="{clr}{left}{left}{left}  {down}{down}[y/n]"'


@pytest.mark.parametrize(
    ("text", "listing"),
    [
        ("10 data 1,2,\n30,4,5\n20 end", "10 data 1,2,30,4,5 / 20 end"),
        ("10 poke 53280,\n1\n20 end", "10 poke 53280,1 / 20 end"),
        ("10 poke 53\n280,0:end\n20 end", "10 poke 53280,0:end / 20 end"),
        ("10 if a then goto\n30\n20 end", "10 if a then goto30 / 20 end"),
        ("10 a=1\n20 x=a+\n   b\nThat is all.", "10 a=1 / 20 x=a+b"),
        ("10 a=1:pri\nnt a\n20 end", "10 a=1:print a / 20 end"),
        ('10 print "good \n   bye":goto 10', '10 print "good bye":goto 10'),
        ("10 a=1:pri  \nnt a  \n20 end  ", "10 a=1:print a / 20 end"),
        ("9 pri\nnt\n10 pri\nnt\n11 pri\nnt", "9 print / 10 print / 11 print"),
        (
            '10print"a"\n20circle1,2\n30rem\n40plot1,2\n50end',
            '10 print"a" / 20 circle1,2 / 30 rem / 40 plot1,2 / 50 end',
        ),
        ("10 if a then\ngoto\n10\n20 end", "10 if a thengoto10 / 20 end"),
        ("10 print a\n20 pritn b\n30 end", "10 print a / 20 pritn b / 30 end"),
    ],
)
def test_wrapped_lines(text, listing):
    assert read(text) == listing


def test_a_wrapped_line_is_mapped_to_both_of_its_places():
    source_map = parse_text("10 a=1:pri\n   nt a\n20 end", "t").source_map
    assert source_map.span(10, 4, 5) == Span("t", 1, 8, 2, 6)
    assert source_map.byte_at("t", 2, 7) == (10, 6)


def test_two_sound_readings_of_a_line_without_a_number():
    text = "10 print a\nb=1\n20 end"
    with pytest.raises(InputError, match=r"line 2: .*--dialect wrapped or --dialect vs64"):
        read(text)
    assert read(text, "wrapped") == "10 print ab=1 / 20 end"
    assert read(text, "vs64") == "10 print a / 11 b=1 / 20 end"


def test_a_guess_at_a_space_is_made_aloud():
    with pytest.warns(C64Warning, match="with a space"):
        assert read('10 print "good\nbye":end') == '10 print "good bye":end'


def test_a_note_is_not_the_rest_of_a_line():
    with pytest.raises(InputError, match="line 2: text with no line number"):
        read("10 print a\nthis is slow\n20 end")


@pytest.mark.parametrize("name", ["cards", "ripple", "vision"])
@pytest.mark.parametrize("width", [32, 40])
def test_our_programs_as_the_screen_breaks_them(name, width, pytestconfig):
    program = read_program(pytestconfig.rootpath / "programs" / f"{name}.bas")
    lines = [source.text for source in program.source.values()]
    rows = [line[at : at + width].rstrip() for line in lines for at in range(0, len(line), width)]
    assert parse_program("\n".join(filter(None, rows)).encode()).prg == program.prg


@pytest.mark.parametrize("name", ["cards", "ripple", "vision"])
def test_our_programs_as_a_magazine_breaks_them(name, pytestconfig):
    program = read_program(pytestconfig.rootpath / "programs" / f"{name}.bas")
    rows = [
        textwrap.fill(source.text, 44, subsequent_indent="    ", break_on_hyphens=False)
        for source in program.source.values()
    ]
    assert list_program(parse_text("\n".join(rows))).replace(" ", "") == list_program(program).replace(" ", "")


def test_a_statement_under_a_line_that_ends_in_a_colon_is_in_doubt():
    with pytest.raises(InputError, match="--dialect wrapped"):
        read("10 if a then b=1 :\n goto 30\n20 b=2\n30 end")


def test_a_line_of_one_colon_is_not_the_rest_of_a_full_line():
    lines = ["10 rem the first line is long", "20 rem so is the second line", "30 rem *** full ***.", "40 :", "50 end"]
    assert read("\n".join(line[at : at + 20] for line in lines for at in range(0, len(line), 20))) == " / ".join(lines)


def test_a_line_in_too_many_pieces_is_not_cut_short():
    line = f'10 print "{"{down}" * 150}"'
    with pytest.raises(InputError, match="more than 20 lines"):
        read("\n".join(line[at : at + 40] for at in range(0, len(line), 40)))


def test_an_open_string_over_three_rows_of_the_screen():
    line = f'10 print "{"x" * 90}'
    assert read("\n".join(line[at : at + 40] for at in range(0, len(line), 40))) == line


def cut(lines, width):
    return "\n".join(line[at : at + width] for line in lines for at in range(0, len(line), width))


def filled(lines, width):
    return "\n".join(textwrap.fill(line, width) for line in lines)


LONG = ["1 for i=1 to 20:poke 1024+i,i:poke 55296+i,1:next i", "2 for i=1 to 20:poke 1064+i,i:poke 55336+i,2:next i"]


@pytest.mark.parametrize(
    ("wrap", "width", "lines"),
    [
        (filled, 38, [*LONG, '60 print "throw",tab(20);"description" ;tab(45);"score"', "70 end"]),
        (filled, 38, [*LONG, "60 rem the accumulator is loaded with #65", "70 end"]),
        (filled, 38, [*LONG, "60 rem this pokes the data into the 13th 64 byte block", "70 end"]),
        (filled, 38, [*LONG, "60 print a", "70 v=int(rnd(9)*5):h=int(rnd(9)*8):print v", "80 end"]),
        (cut, 33, [*LONG, "10 gron 640,480:color 150,150,255:clear", "20 end"]),
        (cut, 40, [*LONG, "150 for z=63 to 67:line z,110,65,140,1:next:pause 10"]),
        (cut, 22, [*LONG, "40 line 55,100,40,80,3", "50 line 40,80,0,120,3", "60 end"]),
        (cut, 22, [*LONG, "60 :x=int(rnd(1)*10)+1", "70 :h=p(i)", "80 end"]),
        (cut, 33, ["30 circle 320,240,200,200:rect 50,90,590,390", "40 color 254*rnd(0), 255*rnd(0), 255*rnd(0)"]),
    ],
)
def test_rests_that_look_like_something_else(wrap, width, lines):
    assert read(wrap(lines, width)).replace(" ", "") == read("\n".join(lines)).replace(" ", "")


@pytest.mark.parametrize("rest", [';tab(45);"score"', "5,1"])
def test_a_rest_with_no_other_sign_of_wrapping_is_pointed_out(rest):
    above = '60 print "throw",tab(20);"description"' if rest[0] == ";" else "60 text 145,100,200,1,1,12,14,16,1"
    text = f"50 rem\n{above}\n{rest}\n70 end"
    with pytest.raises((C64Warning, InputError), match=r"line 3.*--dialect wrapped"):
        read(text)
    assert read(text, "wrapped") == f"50 rem / {above}{rest} / 70 end"


def test_comments_are_not_the_rests_of_lines():
    lines = ["10 data 1,2,3,4,5,6,7,8,9,10,11,12,13,14", "20 data 1,2,3,4,5,6,7,8,9,10,11,12,13,15"]
    assert read(f"{lines[0]}\n; 2\n{lines[1]}\n# 3") == " / ".join(lines)
