"""Finds a program by name or by path."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from c64emu.errors import InputError
from c64emu.formats.document import STANDARD_INPUT
from c64emu.media.geometry import IMAGE_SUFFIXES
from c64emu.storage import data_folder

Speed = float | Literal["max"]

_PACKAGE = Path(__file__).resolve().parent.parent
_CATALOGUE = "catalogue.toml"
# A wheel has the programs inside the package, and a checkout has them beside it.
PROGRAMS = _PACKAGE / "programs" if (_PACKAGE / "programs" / _CATALOGUE).exists() else _PACKAGE.parent / "programs"
_SUFFIXES = (".bas", ".prg", ".BAS", ".PRG")


class Entry(NamedTuple):
    """A row of the catalogue."""

    name: str
    description: str
    files: tuple[Path, ...] = ()
    speed: Speed | None = None
    url: str | None = None
    sha256: str | None = None


class Found(NamedTuple):
    """A program that is ready to be read."""

    path: Path
    name: str
    files: tuple[Path, ...] = ()  # what its disk starts with
    speed: Speed | None = None
    catalogued: bool = False


NO_PROGRAM = Found(Path(), "ready", catalogued=True)  # has a disk of its own, so that SAVE at READY lasts too


def _catalogue() -> str:
    return (PROGRAMS / _CATALOGUE).read_text(encoding="utf-8")


def all_programs() -> list[Entry]:
    import tomllib

    rows = tomllib.loads(_catalogue())
    return [
        Entry(name, **row | {"files": tuple(PROGRAMS / file for file in row.get("files", ()))})
        for name, row in rows.items()
    ]


def _entries() -> dict[str, Entry]:
    return {entry.name: entry for entry in all_programs()}


def _entry_of(file: Path) -> Entry | None:
    """The search of the text comes first, since the TOML parser and `data_folder` are slow to import."""
    is_listed = file.suffix == ".bas" and f"[{file.stem}]" in _catalogue()
    return _entries().get(file.stem) if is_listed and file.parent in (PROGRAMS, data_folder().resolve()) else None


def _folders() -> Iterator[Path]:
    yield PROGRAMS
    yield from (Path(folder).expanduser() for folder in os.environ.get("C64EMU_PATH", "").split(os.pathsep) if folder)
    yield data_folder()


def locate(name: str) -> Path | None:
    """The file of the program with this name, if it is on this computer."""
    paths = (folder / f"{name}{suffix}" for folder in _folders() for suffix in ("", *_SUFFIXES))
    # Unlike Path's tests, those of os.path say no to a folder that cannot be read and to an impossible name.
    return next((path for path in paths if path.suffix and os.path.isfile(path)), None)  # noqa: PTH113


def _found(path: Path, entry: Entry | None) -> Found:
    if entry is None:
        return Found(path, path.stem)
    return Found(path, entry.name, entry.files, entry.speed, catalogued=True)


def find_program(name_or_path: str | os.PathLike[str]) -> Found:
    """The file at that path or else the program of that name, which is downloaded if the catalogue says so."""
    wanted = os.fspath(name_or_path)
    if not wanted:
        raise InputError("the name of the program is empty")
    path = Path(os.path.expanduser(wanted))  # noqa: PTH111  (Path.expanduser raises on an unknown user)
    if path == STANDARD_INPUT:
        return Found(path, path.name)
    is_folder = os.path.isdir(path)  # noqa: PTH112
    if os.path.exists(path) and not is_folder:  # noqa: PTH110
        return _found(path, _entry_of(path.resolve()))
    entries = _entries()
    if path.name == wanted:
        entry = entries.get(wanted.lower().removesuffix(".bas"))
        if located := locate(entry.name if entry else wanted):
            return _found(located, entry)
        if entry and entry.url:
            from c64emu.download import download

            kept = data_folder() / f"{entry.name}.bas"
            download(entry.name, entry.url, entry.sha256, kept)
            return _found(kept, entry)
    if is_folder:
        raise InputError(f"{path} is a folder; name a program in it")
    raise InputError(f"there is no file or program {wanted!r}; {_advice(wanted, list(entries))}")


def _advice(wanted: str, names: list[str]) -> str:
    from difflib import get_close_matches

    files = [wanted + suffix for suffix in (*_SUFFIXES, *IMAGE_SUFFIXES) if os.path.isfile(wanted + suffix)]  # noqa: PTH113
    if close := files or get_close_matches(wanted.lower(), names):
        return f"did you mean {close[0]}?"
    return "`c64emu programs` lists those that have names"
