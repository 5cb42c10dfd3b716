"""Finding the listing in a file as people save it."""

import hashlib
import html
import textwrap
import tracemalloc

import pytest

from c64emu.errors import C64Warning, InputError
from c64emu.formats.listing import list_program
from c64emu.formats.program import parse_program, parse_text, read_program

pytestmark = pytest.mark.filterwarnings("error")

LISTING = '10 rem a & b\n20 if a<b then c=1:if c>0 then print "\\5  off"\n30 next\n40 goto 20\n'
WITH_POUND = LISTING.replace("\\", "£")
WALKER = "31f84d0a8c3cd3c80391cd54c526b7f287f94f5c4d854c9fff699f98524da5ea"


def read(text, name="t.bas"):
    return list_program(parse_program(text if isinstance(text, bytes) else text.encode(), name))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n", "\n\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_and_line_ends(encoding, end):
    assert read(WITH_POUND.replace("\n", end).encode(encoding)) == LISTING
    assert read(LISTING.replace("\n", end).rstrip().encode(encoding)) == LISTING


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_tiny_file_in_another_encoding(encoding):
    assert read('1 ?"£"'.encode(encoding)) == '1 print"\\"\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "\0"),
        ("", "\x1a"),
        ("\n\n;demo.prg ==1c01==\n", "\n"),
        ("#RetroDevStudio.MetaData.BASIC:2049,BASIC V2,uppercase,10,10\n", ""),
        ("!- made by hand\n# and more\n", "# end\n"),
        ("start tok64 demo.prg\n", "stop tok64\n(bastext 1.0)\n"),
        ("My Program\n==========\nListing:\n", ""),
        ("LIST\n\n", "READY.\nRUN\n"),
        ("```basic\n", "```\n"),
        ("64 TRICKS\n", ""),
        ("1987 was a good year.\n\nHere it is:\n\n", "\nThat is all.\n\n2026 by somebody else\n"),
        ("Steps\n1. Type it in\n2) Run it\n3 new features\n64 for all of us\n\nThe program:\n", ""),
        ("Look at this line:\n\n30 NEXT\n\nIt ends the loop.\n\n", "\nAnd this one:\n10 rem a & b\n"),
    ],
)
def test_what_stands_around_a_listing_is_skipped(before, after):
    assert read(before + LISTING + after) == LISTING


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ("1 Introduction\n\n", "", "reads as prose"),
        ("", "15 retrun\n", "reads as prose"),
        ("3D MAZE\n", "", "reads as prose"),
        ("", "\n1987 John Doe\n", "reads as prose"),
        ("", "\nFor more speed, type:\n\n30 next i\n", "an example"),
        ("", 'print "forgotten"\n', "no line number"),
        ("", "and to end:\n50 sound 1,2\n", "line 6 .*reads as prose"),
        ("5 prnt a\nthe main part\n", "", "line 1 .*reads as prose"),
        ("#RetroDevStudio.MetaData.BASIC:2049,Simons' BASIC,uppercase\n", "", "written for .Simons' BASIC"),
    ],
)
def test_what_might_have_been_code_is_skipped_aloud(before, after, message):
    with pytest.warns(C64Warning, match=message):
        assert read(before + LISTING + after) == LISTING


@pytest.mark.parametrize("last", ["50 retrun", "50 fast:goto 10", "50chardef5,255", '50 prnt "a b"'])
def test_a_slip_in_the_last_line_is_not_prose(last):
    assert read(f"Title\n\n{LISTING}\n{last}\n").splitlines()[-1].startswith("50 ")


@pytest.mark.parametrize("last", ['50 print "open', "50 print a,", "50 rem a and", "50 data 1,"])
def test_a_last_line_that_only_looks_broken(last):
    assert read(f"{LISTING}{last}\nREADY.\n") == f"{LISTING}{last}\n"


def test_the_numbers_of_a_code_viewer_are_not_those_of_basic():
    lines = list(enumerate(["My program", "", *LISTING.splitlines()], 1))
    assert read("".join(f"{number:6}\t{text}\n" for number, text in lines)) == LISTING
    assert read("<table>" + "".join(f"<tr><td>{number}<td>{html.escape(text)}" for number, text in lines)) == LISTING


@pytest.mark.parametrize("gutter", ["{}:", "{}. ", "{:3} | "])
def test_a_viewers_numbers_with_a_sign(gutter):
    assert read("".join(gutter.format(n) + text for n, text in enumerate(LISTING.splitlines(True), 1))) == LISTING


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_c64_studios_characters_in_utf_16(encoding):
    assert read('10?"\ueece\uee93"\r\n'.encode(encoding)) == '10 print"{swuc}{home}"\n'


@pytest.mark.parametrize("unseen", ["\ufeff", "\u200b", "\u200e"])
def test_invisible_characters_before_the_numbers(unseen):
    program = parse_text(unseen + LISTING.replace("\n", f"\n{unseen}"))
    assert list_program(program) == LISTING
    assert program.source_map.number_span(10).column == 2


def test_a_number_alone_is_not_joined_to_the_last_line():
    assert read(f"{LISTING}7\n") == LISTING
    with pytest.raises(InputError, match="--dialect wrapped"):
        read("10 goto 10\n7\n")


def test_comments_between_lines():
    assert read(LISTING.replace("30", "# one\n  ; two\n!- three\n30")) == LISTING


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("10 a=1\nthis part is slow\n20 b=1", "line 2: text with no line number"),
        ("10 a=1\n\n\nl5 b=1\n20 b=1\n30 c=1\n40 d=1\n50 e=1", "line 4: text with no line number"),
        ("10 a=1\n20 a=2\nAnother one:\nit goes\n10 b=1\n20 b=2", "line 3"),
        ("10 a=1\n20 a=2\nAnd another one\n10 b=1\n20 b=2", "a file of its own"),
        ("{:start}\n print\n", "line 1: this is C64List"),
        ("{alpha:alt}\n10 print\n", "line 1: this is C64List"),
        ("10 goto {:start}\n", "line 1: this is C64List"),
        ("10 a=1\n' note\n20 end\n", "line 2: this is C64List"),
        ("Just words.\n1) and a list\n", "holds no BASIC listing"),
        ("\n \n", "holds no BASIC listing"),
        ("10 a=1\n20 x=a+\nb+\n", "line 3: .*rest of the line above"),
        ('l0 print "a"\n20 end\n30 end\n', "line 1: .*a letter in its number"),
        ("10 a=1\n20 b=1\n\nS0 goto 10\n", "line 4: .*a letter in its number"),
        ("[code]10 a=1\n20 end\n[/code]", "line 1: .*before its line number"),
        ("\uff110 a=1\n20 end\n", "line 1: .*in its number"),
        ("10\n20\n", "only numbers"),
        ("", "is empty"),
        ("10 a=1\n20 \0\0b=1\n", "zero byte at offset 10"),
        ("\n" * 100_001, "over 100,000 lines"),
        ("1 a\n" * 20_001, "over 20,000 numbered lines"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=rf"^t\.bas.*{message}"):
        read(text)


ESCAPED = html.escape(LISTING).replace("\\", "&pound;")
HEAD = "<!DOCTYPE html>\n<title>10 print</title><script>\n5 print\n</script><h1>A page</h1>\n"


@pytest.mark.parametrize(
    "body",
    [
        f"<p>Some text from\n1987 on.<pre>{ESCAPED}</pre><p>The end",
        f"<pre class=code>\n{LISTING}</pre>",
        "<PRE><code>" + ESCAPED.replace("rem", '<span class="k">rem</span>') + "</code></PRE>",
        f"<p>{ESCAPED.replace('  ', '&nbsp; ').replace(chr(10), '<br />')}</p>",
        f"<p>{ESCAPED.replace(chr(10), '<br>').replace(' then ', chr(10) + '   then ')}</p>",
        f"<p>\n{LISTING.replace(chr(10), '<br>' + chr(10))}</p>",
        f'<div style="white-space: pre">{ESCAPED}</div>',
        f"<textarea>{ESCAPED}</textarea>",
        "<table>" + "".join(f"<tr><td>{line[:2]}<td>{line[3:]}" for line in ESCAPED.splitlines()) + "</table>",
    ],
    ids=range(9),
)
def test_web_pages(body):
    assert read(HEAD + body, "saved") == LISTING


def test_an_error_in_a_page_gives_the_line_of_the_file():
    with pytest.raises(InputError, match=r"page\.html, line 6 \(BASIC line 20\)"):
        read(HEAD + "<pre>10 end\n20 ?{oops}</pre>", "page.html")


@pytest.mark.parametrize("tail", ["<a " * 30_000, "<!--" * 50_000, "</" * 40_000, "&"], ids=range(4))
def test_a_page_that_ends_in_rubbish(tail):
    assert read(f"{HEAD}<pre>{ESCAPED}</pre>{tail}") == LISTING


def test_a_page_with_big_pictures_scripts_and_comments():
    picture = f'<img src="data:image/png;base64,{"Ab+/" * 200_000}">'
    filler = "a<b " * 70_000
    assert read(f"{HEAD}{picture}<script>{filler}</script><!--{filler}--><pre>{ESCAPED}</pre>") == LISTING


def test_an_endless_tag_takes_little_memory():
    page = f"{HEAD}<a {'a ' * 1_900_000}>".encode()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="damaged"):
            read(page)
        assert tracemalloc.get_traced_memory()[1] < 100 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("tail", "message"), [("&#" + "9" * 5000 + ";", "damaged"), ("<b>" * 200_001, "tags")], ids=range(2)
)
def test_pages_that_are_refused(tail, message):
    with pytest.raises(InputError, match=message):
        read(HEAD + tail)


def test_tags_in_a_bare_listing_are_text():
    assert read('10 print"<pre>&amp;</pre>"\n') == '10 print"<pre>&amp;</pre>"\n'


@pytest.mark.parametrize("case", [str, str.upper])
def test_walkers_article_wrapped_so_that_prose_starts_with_numbers(shared, case):
    prose, start, rest = case((shared / "walker/article.txt").read_text("utf-8")).partition(case("10 rem screen"))
    for width in range(20, 100, 3):
        wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in prose.split("\n\n"))
        assert hashlib.sha256(parse_program(f"{wrapped}\n{start}{rest}\n{wrapped}".encode()).prg).hexdigest() == WALKER


def test_walker(shared, tmp_path):
    article = (shared / "walker/article.txt").read_text(encoding="utf-8")
    prose, start, rest = html.escape(article).partition("10 rem screen")
    page = tmp_path / "page.html"
    page.write_text(f"<html><p>{prose.replace(chr(10), '<p>')}<pre>{start}{rest}</pre><p>by John Walker", "utf-16")
    for path in (shared / "walker/walker.bas", shared / "walker/article.txt", page):
        assert hashlib.sha256(read_program(path).prg).hexdigest() == WALKER
