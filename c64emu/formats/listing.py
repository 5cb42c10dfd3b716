"""Tokenised BASIC to text in petcat's conventions. Tokenising that text gives the same bytes again."""

import re
import warnings

from c64emu.errors import C64Warning, InputError
from c64emu.formats import brackets, margins
from c64emu.formats.escapes import SPELLINGS
from c64emu.formats.keywords import PI, TOKENS
from c64emu.formats.lines import Line, bytes_after_end, split_lines
from c64emu.formats.patterns import regex
from c64emu.formats.program import Program
from c64emu.formats.source.scanner import LONG_NAME_SET
from c64emu.formats.spelling import ANY_CASE, abbreviated

_EXACT = tuple(f"{{${code:02x}}}" for code in range(256))
# Outside quotes a capital would be read as a plain letter, and the name of a graphic would only mislead.
_UNQUOTED = tuple(_EXACT[code] if SPELLINGS[code].isupper() and code > 0x7F else SPELLINGS[code] for code in range(256))
_KEYWORDS = {token: keyword.lower() for keyword, token in TOKENS.items()}
_IN_CODE = tuple(_KEYWORDS.get(code) or (_EXACT[code] if 0x7F < code != PI else SPELLINGS[code]) for code in range(256))
_QUOTE, _COLON = b'":'
_EMPTY = ";empty.prg ==0801==\n"  # a heading alone, as petcat lists a program with no lines
_AT_EDGE = regex("^[ 0-9]| $")  # spaces would be dropped, and a digit taken for the line's real number


def _pieces(text: bytes) -> tuple[list[str], list[bool]]:
    """How each byte is written, and whether it is code."""
    pieces: list[str] = []
    in_code: list[bool] = []
    quoted = in_data = in_remark = False
    for code in text:
        quoted ^= code == _QUOTE
        in_data &= quoted or code != _COLON
        in_code.append(not (quoted or in_data or in_remark))
        if in_code[-1]:
            pieces.append(_IN_CODE[code])
            in_data, in_remark = code == TOKENS["DATA"], code == TOKENS["REM"]
        else:
            pieces.append((SPELLINGS if quoted and not in_remark else _UNQUOTED)[code])

    # Letters and signs that happen to spell a keyword, alone or with what follows them, are written as codes.
    ahead = ""
    for at in reversed(range(len(text))):
        piece = pieces[at]
        if in_code[at] and text[at] != _QUOTE and (match := ANY_CASE.pattern.match(piece + ahead)):
            if text[at] not in _KEYWORDS:
                pieces[at] = _EXACT[text[at]]
            elif match[0] != piece:  # as GO then TO, or PRINT then #
                spoilt = at + 1 if text[at + 1] not in _KEYWORDS else at
                pieces[spoilt] = _EXACT[text[spoilt]]
        ahead = "".join(pieces[at : at + 7])
    return pieces, in_code


def _abbreviated(text: bytes) -> tuple[list[str], int]:
    """The pieces with each keyword as short as it can be typed, and how many characters that takes on a C64."""
    pieces, in_code = _pieces(text)
    spelling = abbreviated()
    shortest = {token: word for word, token in sorted(spelling.abbreviations.items(), key=lambda row: -len(row[0]))}
    shortest[TOKENS["PRINT"]] = "?"
    length = 0
    for at, code in enumerate(text):
        is_keyword = in_code[at] and pieces[at] == _KEYWORDS.get(code)
        if is_keyword and (short := shortest.get(code)):
            # The letters before it might start another keyword, as T before AND would.
            letters = re.split("[^a-z]", "".join(pieces[max(at - 6, 0) : at]))[-1]
            matches = spelling.pattern.finditer(letters + short)
            if any(match.start() == len(letters) for match in matches):
                pieces[at] = short
        length += len(pieces[at]) if is_keyword else 1
    return pieces, length


def line_text(text: bytes) -> str:
    """One tokenised line as text, without its number."""
    return _readable(text, _pieces(text)[0])


def _readable(text: bytes, pieces: list[str]) -> str:
    spelt = _AT_EDGE.sub(lambda match: _EXACT[ord(match[0])], "".join(pieces))
    while match := brackets.SURE.search(spelt):
        spelt = spelt[: match.start()] + match[0].replace("[", "{$5b}", 1) + spelt[match.end() :]
    if LONG_NAME_SET.match(spelt):
        spelt = spelt.replace("@", _EXACT[ord("@")], 1)
    return spelt or "{0 space}"  # a number alone would be no line at all


def program_lines(body: bytes) -> dict[int, str]:
    """The text of each line of a program at $0801, by line number."""
    return {line.number: line_text(line.text) for line in split_lines(body)}


def _short_line(line: Line) -> str:
    pieces, length = _abbreviated(line.text)
    return f"# {len(str(line.number)) + length} characters\n{line.number}{_readable(line.text, pieces)}\n"


def list_program(program: Program, abbreviate: bool = False) -> str:
    """The listing. Machine code or data after the last line is not in it, and a warning says so.

    If it is abbreviated, a comment above each line gives its length.
    """
    if not program.is_basic:
        raise InputError(
            f"{program.name} is machine code or data at ${program.address:04X}, not BASIC, so it has no listing"
        )
    if rest := bytes_after_end(program.body):
        message = f"{program.name} has {rest:,} more bytes after its last whole line, which are not in the listing"
        warnings.warn(message, C64Warning, stacklevel=2)
    lines = list(split_lines(program.body, program.address))
    rows = [_short_line(line) if abbreviate else f"{line.number} {line_text(line.text)}\n" for line in lines]
    ends = [margins.CHECKSUM_AFTER.search(row) for row in rows]
    if margins.are_checksums(ends, len(rows)):  # they belong to the program, so they must not be dropped as such
        pairs = zip(rows, lines, ends, strict=True)
        rows = [f"{row[:-2]}{_EXACT[line.text[-1]]}\n" if end else row for row, line, end in pairs]
    return "".join(rows) or _EMPTY
