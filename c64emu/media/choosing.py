"""Which of the files in an archive is to be run, and which go with it."""

from collections.abc import Container
from pathlib import PurePath

from c64emu.errors import InputError, first_few
from c64emu.formats.containers import name_matches
from c64emu.formats.document import decode, is_text
from c64emu.formats.lines import BASIC_START, word
from c64emu.formats.source.includes import included_names
from c64emu.media.archive import Item
from c64emu.media.beside import counts
from c64emu.media.directory import Kind
from c64emu.media.hostnames import kind_of


def included_files(items: list[Item]) -> dict[str, str]:
    """By name, the text of each file in an archive that a listing there includes."""
    waiting = [item for item in items if item.file_name.lower().endswith(".bas") and is_text(item.read())]
    included: dict[str, str] = {}
    by_file_name: dict[str, list[Item]] = {}
    for item in items:
        by_file_name.setdefault(item.file_name.lower(), []).append(item)
    for listing in waiting:  # the list grows as it is read
        for name in included_names(decode(listing.read(), listing.name)):
            for item in by_file_name.pop(name, []):
                if is_text(item.read()):
                    included[item.name] = decode(item.read(), item.name)
                    waiting.append(item)
    return included


def choose(
    items: list[Item], kinds: list[str | None], archive: str, member: str | None, included: Container[str]
) -> tuple[Item, str | None]:
    """The file that is called `member`, or else the likeliest, and then `member` is given back to be sought in it.

    Files of these `kinds` are preferred, in this order, to plain programs.
    """
    runnable = [item for item in items if item.kind in kinds or is_program(item) or len(items) == 1]
    if not runnable:
        names = first_few([item.file_name for item in items])
        raise InputError(f"{archive} has nothing in it that c64emu runs; it has {names or 'no files'}")
    if member is not None and (
        named := [item for item in runnable if any(name_matches(name, member) for name in _spellings(item))]
    ):
        runnable, member = named, None
    chosen = min(
        runnable,
        key=lambda item: (
            kinds.index(item.kind) if item.kind in kinds else len(kinds),
            item.name in included,
            is_program(item) and not _starts_with_basic(item),
            is_program(item) and PurePath(archive).stem.lower() not in _spellings(item),
        ),
    )
    return chosen, member


def files_beside(chosen: Item, items: list[Item]) -> dict[str, bytes]:
    """Of two with one name in different folders, that in the program's own wins."""
    ordered = sorted(items, key=lambda item: PurePath(item.name).parent == PurePath(chosen.name).parent)
    return {item.file_name: item.read() for item in ordered if counts(item.file_name)}


def _spellings(item: Item) -> list[str]:
    """A disk needs its suffix, as a program on it may well have the same name."""
    name = item.file_name.lower()
    return [name, PurePath(name).stem] if is_program(item) else [name]


def is_program(item: Item) -> bool:
    return counts(item.file_name) and kind_of(item.file_name) in (Kind.PRG, None)


def _starts_with_basic(item: Item) -> bool:
    """Fonts, pictures and music are program files too, but load elsewhere."""
    return not item.file_name.lower().endswith(".prg") or word(item.read()[:2].ljust(2)) == BASIC_START
