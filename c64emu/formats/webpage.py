"""The lines that a browser would show for an HTML page."""

import re
from html.parser import HTMLParser

from c64emu.errors import InputError

_PREFORMATTED = {"pre", "textarea", "xmp", "listing"}
_HIDDEN = {"script", "style", "title", "template"}
_BLOCKS = _PREFORMATTED | {
    "address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "div", "dl", "dt",
    "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "nav",
    "ol", "p", "section", "table", "tr", "ul",
}  # fmt: skip
_KNOWN_TAG = re.compile(
    rf"</?(?:{'|'.join(_BLOCKS | _HIDDEN)}|a|b|br|code|em|font|i|img|kbd|mark|samp|small|span|strong|sub|sup|tt|u|var"
    r"|wbr)(?:\s+[-\w:]+\s*=[^<>]*|\s*/?)>",
    re.IGNORECASE,
)
_PRE_BLOCK = re.compile(r"(<pre\b[^<>]*>)(.*?)(?=</pre|\Z)", re.IGNORECASE | re.DOTALL)


def _escape_comparisons(block: re.Match[str]) -> str:
    """Old pages paste a listing in as it is, and IF A<B THEN would read as a tag that swallows the text after it."""
    text = block[2]
    return block[1] + re.sub("<(?!!--)", lambda sign: "<" if _KNOWN_TAG.match(text, sign.start()) else "&lt;", text)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[int, str]] = []
        self._pieces: list[str] = []
        self._start = 1
        self._preformatted = False
        self._hidden = False

    def end_line(self, even_if_empty: bool = False) -> None:
        text = "".join(self._pieces)
        if even_if_empty or text.strip():
            self.lines.append((self._start, text))
        self._pieces.clear()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._pass(tag, opening=True)

    def handle_endtag(self, tag: str) -> None:
        self._pass(tag, opening=False)

    def _pass(self, tag: str, opening: bool) -> None:
        if tag in _BLOCKS or tag == "br":
            self.end_line()
        elif tag in ("td", "th") and opening:
            self._pieces.append(" ")
        if tag in _PREFORMATTED:
            self._preformatted = opening
            self.end_line(even_if_empty=True)
        elif tag in _HIDDEN:
            self._hidden = opening

    def handle_data(self, data: str) -> None:
        if self._hidden:
            return
        for offset, piece in enumerate(data.split("\n")):
            # Outside <pre>, a browser would join lines; a listing pasted there is still meant line by line.
            if offset:
                self.end_line(even_if_empty=self._preformatted)
            if not self._pieces:
                self._start = self.getpos()[0] + offset
            self._pieces.append(piece)


def page_lines(html: str, name: str) -> list[tuple[int, str]]:
    """Each line without its tags and entities, with the number of the line of the file where it starts."""
    reader = _Reader()
    try:
        reader.feed(_PRE_BLOCK.sub(_escape_comparisons, html))
        reader.close()
    except AssertionError:  # how HTMLParser refuses a broken <![ section
        raise InputError(f"{name} is a damaged web page; copy the listing into a text file") from None
    reader.end_line()
    return reader.lines
