"""What stands beside a listing's lines and is no part of them: a viewer's line numbers, checksums and padding."""

import re
from collections.abc import Sequence

from c64emu.formats.draft import NUMBERED, SourceLine
from c64emu.formats.languages import COMMAND
from c64emu.formats.patterns import regex
from c64emu.formats.statements import has_basic, is_sound

_GUTTER = regex(r"\s*[0-9]+\s*(?:[.:|│]\s*)?")
_CHECKSUM_BEFORE = regex(r"\s*([A-Z][A-Z0-9])\s+(?=[0-9]+\s)")  # COMPUTE! from 1986, The Transactor
CHECKSUM_AFTER = regex(
    r"""\s(?: <[0-9A-Z]{2,4}>              # 64'er, Happy Computer
            | :\ ?(?i:rem)[\ *][0-9]{1,3}  # COMPUTE! until 1986, RUN
            | (?<=\s\s)[A-P]{2}            # Ahoy!
        )\s*$
        | (?: <[0-9]{3}> | '[A-Z]{4} )\s*$ # 64'er after a full line; Commodore Magazine
    """,
    re.VERBOSE,
)
_LONGEST_END = 100  # characters at the end of a line in which to look for its checksum


def without_gutter(sources: list[SourceLine]) -> list[SourceLine]:
    """Sites that show code, `cat -n` and `grep -n` put numbers of their own before those of BASIC."""
    starts = [_GUTTER.match(source.text) for source in sources]
    rests = [rest for start in starts if start and (rest := start.string[start.end() :])]
    inner = [match[2] for match in map(NUMBERED.match, rests) if match]
    if not any(map(has_basic, inner)) or any(is_sound(rest) and not COMMAND.fullmatch(rest) for rest in rests):
        return sources
    return [source.after(start.end()) if start else source for source, start in zip(sources, starts, strict=True)]


def are_checksums(ends: Sequence[re.Match[str] | None], numbered: int) -> bool:
    """Whether most of the `numbered` lines have matched CHECKSUM_AFTER. A few may end so by chance."""
    return 2 * sum(map(bool, ends)) > numbered > 0


def without_checksums(sources: list[SourceLine]) -> list[SourceLine]:
    """Magazines print one beside each line, for their proofreading programs."""
    numbered = sum(bool(NUMBERED.match(source.text)) for source in sources)
    starts = [_CHECKSUM_BEFORE.match(source.text) for source in sources]
    if sum(start[1] not in ("IF", "ON") for start in starts if start) > numbered:
        # Spaces take its place, so that the widths of wrapped lines stay as they are.
        return [
            source._replace(text=source.text[start.end() :].rjust(len(source.text))) if start else source
            for source, start in zip(sources, starts, strict=True)
        ]
    ends = [CHECKSUM_AFTER.search(source.text, max(len(source.text) - _LONGEST_END, 0)) for source in sources]
    if not are_checksums(ends, numbered):
        return sources
    return [
        source._replace(text=source.text[: end.start()].rstrip()) if end else source
        for source, end in zip(sources, ends, strict=True)
    ]


def without_padding(sources: list[SourceLine]) -> list[SourceLine]:
    """A space at the end of a line may belong to a wrapped string, but not if most lines have one."""
    padded = [source.text[-1] in " \t" for source in sources if source.text.strip()]
    if 2 * sum(padded) > len(padded) > 2:
        return [source._replace(text=source.text.rstrip(" \t")) for source in sources]
    return sources
