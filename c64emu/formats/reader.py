"""The text of a listing to tokenised lines, with the map from them back to the text."""

from collections.abc import Mapping

from c64emu.errors import InputError
from c64emu.formats.document import visible_lines
from c64emu.formats.draft import Draft, Problems, SourceError
from c64emu.formats.extract import find_listing
from c64emu.formats.languages import DIRECTIVES, refuse_languages
from c64emu.formats.margins import without_checksums, without_gutter, without_padding
from c64emu.formats.source import studio
from c64emu.formats.source.signs import is_source
from c64emu.formats.sourcemap import SourceMap
from c64emu.formats.tokenizer import tokenize
from c64emu.formats.wrapping import check_joins, find_wraps, warn_of_rests, whole_lines


def read_listing(
    text: str, name: str, dialect: str | None, buffers: Mapping[str, str], kept: list[SourceError] | None
) -> SourceMap:
    """The arguments are those of `program.parse_text`."""
    problems = Problems(kept)
    sources = without_gutter(visible_lines(text, name))
    if dialect != "petcat":
        sources = without_padding(without_checksums(sources))
    if not (heading := next((source for source in sources if source.text.strip()), None)):
        raise InputError(f"{name} holds no BASIC listing: it has no text")
    refuse_languages(sources, DIRECTIVES)
    studio.warn_of_extension(heading)
    wraps = find_wraps(sources, is_wrapped=dialect == "wrapped")
    is_plain = dialect == "wrapped" or not (
        dialect == "vs64" or is_source(sources, heading, () if wraps.are_lines else wraps.joined)
    )
    if is_plain and wraps.are_lines and wraps.joined:
        cause = "it makes sense as the rest of the line above, and as a line of its own"
        problems.report(Draft(wraps.joined[0].sources[1]).error(f"{cause}; choose --dialect wrapped or --dialect vs64"))
    if wraps.are_lines or not is_plain:
        from c64emu.formats.source.builder import read_source

        return read_source(sources, heading, dialect, buffers, problems)
    check_joins(wraps.joined)
    lines = whole_lines(sources, wraps.joined)
    if dialect != "wrapped":
        warn_of_rests(lines)
    drafts = studio.with_macros(find_listing(lines, name), heading, problems)
    tokenized = tokenize(drafts, dialect, problems)
    if drafts and not tokenized and not kept:
        raise InputError(f"{name} holds no BASIC listing: its lines are only numbers")
    return SourceMap(tokenized, [name])
