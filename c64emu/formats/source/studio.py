"""What C64 Studio adds to a listing: its heading, macros that stand for text, and directives that bring in data."""

import re
import time
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from c64emu.formats import escapes
from c64emu.formats.draft import Draft, Problems, SourceLine
from c64emu.formats.lines import MAX_LINE_NUMBER, word
from c64emu.formats.patterns import regex

DATA_DIRECTIVE = regex(
    r'\s*#(?P<kind>bindata|bindataprint|chardata|spritedata)\b\s*(?:"(?P<file>[^"]*)")?(?P<rest>.*)', re.IGNORECASE
)
_ARGUMENTS = regex(r"\s*,\s*([0-9]{0,7})" * 4 + r"\s*")
_HEADING = regex(  # the address, the BASIC, the letter case, the first line number and the step
    r"\s*#(?:RetroDevStudio|C64Studio)\.MetaData\.BASIC:"
    r"(?:[^,]*,(?P<basic>[^,]{0,40})(?:,[^,]*,(?P<first>[0-9]{1,5}),(?P<step>[1-9][0-9]{0,4}))?)?"
)
_NUMBER = regex(r"(?:([0-9]{1,3}) *)?\$([0-9a-f]{1,4})", re.IGNORECASE)
_ADDRESS = regex(r"\{[0-9 ]*\$[0-9a-f]{3,4}\}", re.IGNORECASE)  # no other tool has these
_DATE = regex(r"date(?::(.+))?", re.IGNORECASE)
_DATE_FIELDS = {"yyyy": "%Y", "yy": "%y", "MM": "%m", "dd": "%d", "HH": "%H", "mm": "%M", "ss": "%S"}
_DATE_FIELD = regex("yyyy|yy|MM|dd|HH|mm|ss|YYYY|YY|DD|SS")
_BYTES_IN_A_LINE = 16  # so that it can be edited on the machine
# For each directive that reads a project file: the kind of the project's chunk, the kind of the chunks for its
# items, and the size of an item's header, which ends with the length of its data.
_PROJECTS = {"SPRITEDATA": (0x13E0, 0x13E2, 24), "CHARDATA": (0x1340, 0x1342, 16)}


def is_heading(source: SourceLine) -> bool:
    return bool(_HEADING.match(source.text))


def numbering(heading: SourceLine) -> tuple[int, int] | None:
    """The first number and the step for lines that have none."""
    match = _HEADING.match(heading.text)
    return (int(match["first"] or 10), int(match["step"] or 10)) if match else None


def warn_of_extension(heading: SourceLine) -> None:
    """The keywords that another BASIC adds would stay letters."""
    if (match := _HEADING.match(heading.text)) and match["basic"] and not match["basic"].startswith("BASIC V2"):
        heading.warn(f"this is written for {match['basic']!r}; only the keywords of BASIC V2 work")


def _date(form: str) -> str:
    def field(match: re.Match[str]) -> str:
        return time.strftime(_DATE_FIELDS.get(match[0]) or _DATE_FIELDS[match[0].lower()])

    return _DATE_FIELD.sub(field, form)


def with_macros(drafts: Sequence[Draft], heading: SourceLine, problems: Problems) -> list[Draft]:
    """In C64 Studio's source, {$C000} is the text 49152, {DATE} is today's, and {START} is an assembler's symbol."""
    if not (is_heading(heading) or any(_ADDRESS.search(draft.text) for draft in drafts)):
        return list(drafts)

    from c64emu.formats.source.assembly import assembly_symbols

    symbols = cache(lambda: assembly_symbols(Path(heading.file).parent))

    def text(draft: Draft, match: re.Match[str]) -> str | None:
        if number := _NUMBER.fullmatch(match[1]):
            return str(int(number[2], 16)) * int(number[1] or 1)
        if date := _DATE.fullmatch(match[1]):
            return _date(date[1] or "dd-MM-yyyy")
        if not match[1].isidentifier() or escapes.lookup(match[1]) or not (values := symbols().get(match[1].lower())):
            return None
        if len(values) > 1 or None in values:
            cause = f"it takes an assembler to find the value of {match[0]}; write the number, or run C64 Studio's .prg"
            problems.report(draft.error(cause, *match.span()))
        return str(min(value or 0 for value in values))

    return [draft.sub(escapes.BRACES, partial(text, draft)) if "{" in draft.text else draft for draft in drafts]


def _chunks(data: bytes, wanted: int) -> Iterator[bytes]:
    """A project file is chunks, each with its kind in two bytes and its length in four."""
    at = 0
    while at + 6 <= len(data):
        end = at + 6 + int.from_bytes(data[at + 2 : at + 6], "little")
        if word(data, at) == wanted:
            yield data[at + 6 : end]
        at = end


def _items(project: bytes, outer: int, inner: int, header: int) -> list[bytes]:
    """The data of each sprite or character."""
    items = (item for chunk in _chunks(project[4:], outer) for item in _chunks(chunk, inner))
    return [item[header:][: int.from_bytes(item[header - 4 : header], "little")] for item in items]


def data_lines(draft: Draft, directive: re.Match[str], data: bytes) -> Iterator[Draft]:
    """The numbered DATA or PRINT lines that a directive stands for."""
    kind = directive["kind"].upper()
    if not (match := _ARGUMENTS.fullmatch(directive["rest"])) or not (match[3] and int(match[4] or 0)):
        ranges = "first,count" if kind in _PROJECTS else "length,offset"
        raise draft.error(f'write it as #{kind} "file",{ranges},first line,step')
    if kind in _PROJECTS:
        if not (items := _items(data, *_PROJECTS[kind])):
            raise draft.error(
                "that file is no project of this kind, or is from an old C64 Studio; export its data, and use #BINDATA"
            )
        data = b"".join(items[int(match[1] or 0) :][: int(match[2] or 0) or None])
    else:
        data = data[int(match[2] or 0) :][: int(match[1] or 0) or None]
    starts = range(0, len(data), _BYTES_IN_A_LINE)
    first, step = int(match[3]), int(match[4])
    if first + step * (len(starts) - 1) > MAX_LINE_NUMBER:
        raise draft.error(f"its {len(data):,} bytes would run past line {MAX_LINE_NUMBER}")
    for index, start in enumerate(starts):
        row = data[start : start + _BYTES_IN_A_LINE]
        yield draft.replaced(f"{first + index * step} {_print(row) if kind == 'BINDATAPRINT' else _data(row)}")


def _data(row: bytes) -> str:
    return "DATA" + ",".join(map(str, row))


def _print(row: bytes) -> str:
    items = (f'"CHR$({code})"' if code in b'\0\r"' else chr(escapes.EXACT + code) for code in row)
    return f'PRINT"{"".join(items)}";'
