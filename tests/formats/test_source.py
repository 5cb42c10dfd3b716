"""Source with labels, includes and long names, as VS64 and C64 Studio have it."""

import time

import pytest

from c64emu.errors import C64Warning, InputError
from c64emu.formats.draft import Span
from c64emu.formats.listing import list_program
from c64emu.formats.program import parse_text, read_program

pytestmark = pytest.mark.filterwarnings("error")

STUDIO = "#RetroDevStudio.MetaData.BASIC:2049,BASIC V2,uppercase,100,5\n"


def built(text, **arguments):
    return list_program(parse_text(text, "t.bas", **arguments)).strip().replace("\n", " / ")


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, contents):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())

    return write


@pytest.mark.parametrize(
    ("text", "listing"),
    [
        ('print "Hi"\n\n  a  =  1 \n# note\n; note', '1 print "hi" / 2 a = 1'),
        ("10 a=1\npoke 1,a\n50 b=1\npoke 2,b\n60 end", "10 a=1 / 11 poke 1,a / 50 b=1 / 51 poke 2,b / 60 end"),
        ("top:\nprint\ngoto TOP", "1 print / 2 goto 1"),
        ("10 a=1\nloop:\n20 goto loop", "10 a=1 / 20 goto 20"),
        ("a: b: print\non x goto a,  b ,7:go to b:run a", "1 print / 2 on x goto 1, 1 ,7:go to 1:run 1"),
        ("gosub PrintLine:end\nPrintLine:\nreturn", "1 gosub 2:end / 2 return"),
        ("remove:\nif a then remove\nif a then printa", "1 if a then 1 / 2 if a then printa"),
        ("fori=1to2\nnexti:nextj\nprint:", "1 fori=1to2 / 2 nexti:nextj / 3 print:"),
        (
            'x:\nprint "goto x":data goto x:rem goto x\nif a then gotox',
            '1 print "goto x":data goto x:rem goto x / 2 if a then goto1',
        ),
        ("goto done\ndone:", "1 goto 2 / 2 rem"),
        ("#linestep 10\nend\nend\n#lineskip 100\nx:\ngoto x", "10 end / 20 end / 100 goto 100"),
        ('#lower\nprint "aB";\'aB\'\n#upper\nprint "aB"', '1 print "a{$62}";"{$61}b" / 2 print "ab"'),
        ('print "{cset1}{%101}{0b11}{shift-return}{c=1}"', '1 print "{swlc}{wht}{stop}{sret}{orng}"'),
        ('@score=1:@screen$="@x":a1=@Score', '1 a0=1:a2$="@x":a1=a0'),
        ("10 def fn @roll(@sides)=@sides\n20 print fn @roll(6)", "10 def fn a0(a1)=a1 / 20 print fn a0(6)"),
        ("```basic\nprint 1\n```", "1 print 1"),
        ('LABEL10\nPRINT "HI"\nONXGOSUBLABEL10,LABEL10', '1 print "hi" / 2 onxgosub1,1'),
        (f"{STUDIO}ZEHN\nPRINT\n\nEND\nLIST ZEHN-ZEHN", "100 print / 105 end / 110 list 100-100"),
        (f"{STUDIO}GOSUBLABEL500\nEND\n500RETURN", "100 gosub500 / 105 end / 500 return"),
        (f'{STUDIO}10 SYS{{$C000}}:?"{{2 $30}}{{CLR}}"', '10 sys49152:print"4848{clr}"'),
    ],
)
def test_source_is_built(text, listing):
    assert built(text) == listing


def test_a_title_is_skipped_aloud_but_a_slip_is_kept():
    with pytest.warns(C64Warning, match="line 1: skipped 'My game'"):
        assert built("My game\n=======\nprint 1\nprint 2") == "1 print 1 / 2 print 2"
    assert built("pritn a\nprint 1\nprint 2").startswith("1 pritn a")


def test_the_date_macro():
    assert built(f'{STUDIO}1 ?"{{DATE:yyyy}}"') == f'1 print"{time.strftime("%Y")}"'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("again:\nprint\ngoto agian", "line 3: there is no label agian; did you mean again?"),
        ("print\nif a then nowhere", "line 2: there is no label nowhere"),
        ("print\ngoto end\nend:", "line 2: .*END is a keyword"),
        ("x:\nprint\nX:\ngoto x", "line 3: the label X is already in t.bas, line 1"),
        ("print\nprint\nprint\n2 end", "line 4 .*have come to 3"),
        ("#linestep 40000\nprint\nprint", "line 3: it would be line 80000"),
        ("#linestep ten\nprint", "line 1: #linestep takes a number"),
        ('#include "missing.bas"\nend', "line 1: there is no file 'missing.bas'"),
        ("#include\nend", "line 1: it needs the name of a file"),
        ("#define X 1\nprint X", "line 1: .*#define"),
        ("\n".join(f"@v{n}=1" for n in range(1000)), "no two-letter name left"),
    ],
    ids=range(11),
)
def test_mistakes(text, message):
    with pytest.raises(InputError, match=rf"^t\.bas, .*{message}"):
        built(text)


def test_includes_are_found_beside_the_file_that_names_them_in_any_case(write):
    write("main.bas", 'gosub greet\nend\n#INCLUDE "LIB\\GREET.BAS"')
    write("lib/greet.bas", 'greet:\n#include "more.bas"\nreturn')
    write("lib/more.bas", "\r\n@n=@n+1\r\n".encode("utf-16"))
    program = read_program("main.bas")
    assert list_program(program) == "1 gosub 3\n2 end\n3 a0=a0+1\n4 return\n"
    source_map = program.source_map
    main, greet, more = source_map.files
    assert [file.replace("\\", "/").lower() for file in source_map.files] == [
        "main.bas",
        "lib/greet.bas",
        "lib/more.bas",
    ]
    assert source_map.span(1, 2, 3) == Span(main, 1, 7, 1, 12)
    assert source_map.number_span(1) is None
    label = source_map.symbol_at(main, 1, 8)
    assert (label.value, label.definition, label.uses) == ("3", Span(greet, 1, 1, 1, 6), [Span(main, 1, 7, 1, 12)])
    assert source_map.symbol_at(more, 2, 5).definition == Span(more, 2, 1, 2, 3)
    assert source_map.long_names == {"A0": "@n"}


def test_an_unsaved_buffer_stands_in_for_its_file(write):
    write("saved.bas", "print 1")
    buffers = {"saved.bas": "print 2", "new.bas": "print 3"}
    assert built('#include "saved.bas"\n#include "new.bas"', buffers=buffers) == "1 print 2 / 2 print 3"


def test_an_editor_is_told_of_every_mistake():
    problems = []
    parse_text('goto x\ngoto y\n#include "z"\nprint "{q}"', problems=problems)
    assert sorted(problem.span.line for problem in problems) == [1, 2, 3, 4]


def test_a_loop_of_includes(write):
    write("a.bas", '#include "b.bas"')
    write("b.bas", 'print\n#include "./a.bas"')
    with pytest.raises(InputError, match=r"b\.bas, line 2: .*loop: a\.bas -> b\.bas -> a\.bas"):
        read_program("a.bas")


def test_includes_that_multiply_are_stopped(write):
    for depth in range(30):
        write(f"{depth}.bas", f'#include "{depth + 1}.bas"\n' * 2 + "\n" * 1000)
    write("30.bas", "")
    with pytest.raises(InputError, match="over 100,000 lines"):
        read_program("0.bas")


def test_data_from_files(write):
    def chunk(kind, data):
        return kind.to_bytes(2, "little") + len(data).to_bytes(4, "little") + data

    write("d.bin", bytes([0, 8, 1, 34, 65]))
    sprites = b"".join(chunk(0x13E2, bytes(20) + b"\2\0\0\0" + bytes([n, n])) for n in range(3))
    write("s.spriteproject", b"\2\0\0\0" + chunk(0x13E0, sprites))
    text = '#BINDATA "D.BIN",,2,10,1\n#BINDATAPRINT "d.bin",2,3,20,1\n#SPRITEDATA "s.spriteproject",1,1,30,1'
    assert built(text) == '10 data1,34,65 / 20 print""chr$(34)"a"; / 30 data1,1'
    characters = b"".join(chunk(0x1342, bytes(12) + b"\2\0\0\0" + bytes([n, 9])) for n in range(4))
    write("c.charsetproject", b"\2\0\0\0" + chunk(0x1340, chunk(0x1341, bytes(12)) + characters))
    assert built('#CHARDATA "c.charsetproject",1,2,10,1') == "10 data1,9,2,9"
    with pytest.raises(InputError, match="no project of this kind"):
        built('#CHARDATA "s.spriteproject",1,2,10,1')


@pytest.mark.parametrize("title", ["MY GAME", "Game: Snake", "3D Maze", "my little game\n====="])
def test_a_title_right_above_source(title):
    with pytest.warns(C64Warning, match="reads as a title"):
        assert built(f"{title}\nagain:\ngoto again") == "1 goto 1"


@pytest.mark.parametrize("fence", ["```", "~~~"])
def test_source_in_markdown(fence):
    code = f"{fence}basic\nagain: # for ever\ngoto again\n{fence}"
    assert built(f"# Loop\n\nIt never ends.\n\n{code}\n\nHave fun.\n{fence}\nc64emu run x\n{fence}") == "1 goto 1"


@pytest.mark.parametrize("above", ["\n", "\ufeff", "  "])
def test_the_heading_need_not_start_the_file(above):
    assert built(f"{above}{STUDIO}PRINT {{$30}}") == "100 print 48"


def test_a_directive_is_not_taken_for_a_comment(write):
    write("my part.bas", "end")
    write("b.bas", "stop")
    text = "#linestep 5 ; c\n#include my part.bas\n#include b.bas ; c\n#include “b.bas”\n#include more of it later"
    assert built(text) == "5 end / 10 stop / 15 stop"
    with pytest.raises(InputError, match="in quotes"):
        built("#bindata d.bin,,,10,10\nend")


def test_symbols_of_the_assembly_beside_it(write):
    code = (
        "base = $c000\n* = base\nstart lda #1 ; a\n sta $0400,x\n lda $fb\n bne start\n rts\nnext:\n !byte 1\nlast rts"
    )
    write("code.asm", code)
    assert built(f"{STUDIO}1 SYS{{START}}:SYS{{NEXT}}") == "1 sys49152:sys49162"
    with pytest.raises(InputError, match="takes an assembler"):
        built(f"{STUDIO}1 SYS{{LAST}}")
