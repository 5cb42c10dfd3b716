import re

import pytest

from c64emu.errors import InputError
from c64emu.formats.escapes import encode, expand, spell
from c64emu.formats.keys import encode_keys
from c64emu.formats.keywords import KEYWORDS, TOKENS
from c64emu.formats.petscii import from_text, screen_text, to_text

SPELLINGS = {
    3: "stop", 5: "white,wht,wh,5,ctrl 2", 8: "altdis,switchdisable", 13: "return",
    14: "lower,lowercase,ct n,control+n",
    17: "down,cd,cursor down,control-q", 18: "reverse on,rvrs on,rvon,rv,rvson,ctrl 9", 19: "home,hm",
    20: "backspace,del,delete", 28: "red", 29: "rght,right,cr,cursor right,ctrl ;", 30: "green,grn,ct up arrow",
    31: "blue,blu", 32: "space, 32", 92: "pound", 94: "up arrow,^", 95: "back arrow,left arrow,backarrow,arrow left",
    96: "096", 129: "orange,orng,cm 1", 133: "f1", 134: "f3", 135: "f5", 136: "f7", 137: "f2", 138: "f4", 139: "f6",
    140: "f8", 142: "upper", 144: "black,blk,ctrl 1", 145: "up,cu,sh cursor down",
    146: "reverse off,rvof,rvrs off,ro,rvsoff,ctrl 0", 147: "clear,clr,sc,clr/home,cls", 149: "brown,brn,c 2",
    150: "lt. red,lred,pink", 151: "gray1,dark gray,gry1,darkgrey", 152: "gray2,gray,gry2",
    153: "lt. green,light green,lgrn,lg", 154: "lt. blue,light blue,lblu,lt blue,lightblue",
    155: "gray3,gry3,light gray,cbm-8", 156: "purple,pur", 157: "left,cl", 158: "yellow,yel", 159: "cyan,cyn,cy",
    160: "sh space,shift-space", 166: "166,cbm-+", 168: "cm pound,c EP", 169: "s EP,SHIFT-POUND", 186: "sh @",
    183: "CBM-y,cm y,c y,cbm y,cm-y", 192: "SHIFT-*,sh asterisk", 194: "s B", 219: "shift-+", 220: "cbm--,cm -",
    221: "pipe,sh -,SHIFT--,$dd", 223: "CBM-*", 255: "pi,255",
}  # fmt: skip


@pytest.mark.parametrize("code", SPELLINGS)
def test_every_spelling_of_an_escape_in_either_case(code):
    for name in SPELLINGS[code].split(","):
        assert encode_keys(f"{{{name}}}{{{name.upper()}}}") == bytes([code, code]), name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{down*3}{down:2}{2 down}{2down}{1*down}", b"\x11" * 10),
        ("{cm i*3}", b"\xa2" * 3),
        ("{4CBM-*}{CBM-**2}{cm *:2}", b"\xdf" * 8),
        ("{Q*3}{[*2}{**2}{ *2}", b"QQQ[[**  "),
        ("{ctrl 1*2}{2 f1}{$20*2}{3 spaces}", b"\x90\x90\x85\x85     "),
        ("{clr,2 down}", b"\x93\x11\x11"),
        ("a\r\nb\n{return}", b"A\rB\r\r"),
        ("π£↑←♥┌", b"\xff\x5c\x5e\x5f\xd3\xb0"),
    ],
)
def test_keys(text, expected):
    assert encode_keys(text) == expected


def test_letters_type_as_the_screen_would_show_them():
    assert encode_keys("Run") == b"RUN"
    assert encode_keys("Run", lower_case=True) == b"\xd2UN"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{dwon}", "did you mean {down}"),
        ("{256}", "unknown escape {256}"),
        ("{a}", "unknown escape"),
        ("{cm 9}", "unknown escape"),
        ("{f1", "brace"),
        ("ü", "U+00FC"),
        ("{999 down}", "more than 255 times"),
    ],
)
def test_bad_keys(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        encode_keys(text)


def test_every_byte_has_a_spelling_that_reads_back():
    every = bytes(range(256))
    assert spell(every).isascii()
    assert encode(expand(spell(every)), shifted_capitals=True) == every


def test_printed_text():
    assert to_text(b"\x93HI\x1d\xd3\xff\x5c\r\x1b\x07\x12\xa0\x8d") == "HI ♥π£\n \n"
    assert to_text(b"\xc8I\xba", lower_case=True) == "Hi✓"


@pytest.mark.parametrize("lower_case", [False, True])
def test_what_is_shown_can_be_typed_back(lower_case):
    shown = screen_text(bytes(range(128)), lower_case)
    assert len(shown) == 128
    assert screen_text(bytes(range(128, 256)), lower_case) == shown
    assert to_text(encode_keys(shown, lower_case), lower_case) == shown


def test_screen_codes():
    assert screen_text(bytes([0, 1, 26, 28, 32, 48, 65, 81, 94, 102, 112, 127])) == "@AZ£ 0♠●π▒┌▚"


def test_names_and_text_follow_petcat():
    assert from_text("aB_\r\n1\n") == b"A\xc2\x5f\r1\r"
    with pytest.raises(InputError, match="U\\+007C"):
        from_text("|")


def test_keywords():
    assert len(KEYWORDS) == 76
    assert [TOKENS[word] for word in ("END", "PRINT", "+", "SGN", "GO")] == [0x80, 0x99, 0xAA, 0xB4, 0xCB]
