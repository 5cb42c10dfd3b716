"""#include, and the other directives that bring in a file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PureWindowsPath

from c64emu.errors import InputError
from c64emu.formats.document import LINE_END, MAX_FILE_BYTES, MAX_LINES, decode, is_text, read_file, visible_lines
from c64emu.formats.draft import Draft, Problems, SourceError, SourceLine
from c64emu.formats.source import studio
from c64emu.formats.source.signs import INCLUDE

MAX_DEPTH = 50


def included_names(text: str) -> set[str]:
    """The files that a text includes, in small letters and without their folders."""
    matches = map(INCLUDE.match, LINE_END.split(text) if "#" in text else ())
    return {PureWindowsPath(match[1] or match[2] or "").name.lower() for match in matches if match}


def _find_file(name: str, folders: Sequence[Path], buffers: Mapping[str, str]) -> Path | None:
    """The file as Windows would find it, where much of this source is written: in any case, with either slash."""
    for folder in folders:
        path = folder
        for part in Path(name.replace("\\", "/")).parts:
            if not (path / part).exists() and path.is_dir():
                part = min((other.name for other in path.iterdir() if other.name.lower() == part.lower()), default=part)
            path /= part
        if path.is_file() or (real := os.path.realpath(path)) in buffers:
            return Path(os.path.normpath(path))
        if other := next((other for other in buffers if other.lower() == real.lower()), None):
            return Path(other)
    return None


class Includer:
    def __init__(self, name: str, buffers: Mapping[str, str], problems: Problems) -> None:
        self.files = [name]
        self._buffers = {os.path.realpath(path): text for path, text in buffers.items()}
        self._problems = problems
        self._open = [name]
        self._lines = self._bytes = 0

    def expand(self, sources: Sequence[SourceLine]) -> Iterator[Draft]:
        """Each line that is not blank, with the lines of the files in place of the directives."""
        self._lines += len(sources)
        for source in sources:
            if not source.text.strip():
                continue
            draft = Draft(source)
            try:
                if match := INCLUDE.match(source.text):
                    yield from self._include(draft, match[1] or match[2])
                elif match := studio.DATA_DIRECTIVE.match(source.text):
                    yield from studio.data_lines(draft, match, self._read(draft, self._find(draft, match["file"])))
                else:
                    yield draft
            except SourceError as error:
                self._problems.report(error)

    def _find(self, draft: Draft, name: str | None) -> Path:
        if not name or not name.isprintable():
            raise draft.error("it needs the name of a file, in quotes")
        folders = list(dict.fromkeys(Path(file).parent for file in (self._open[-1], self._open[0])))
        try:
            path = _find_file(name, folders, self._buffers)
        except OSError as error:
            raise draft.error(f"cannot look for {name!r}: {error.strerror}") from None
        if path is None:
            raise draft.error(f"there is no file {name!r} in {' or '.join(str(f.absolute()) for f in folders)}")
        if self._lines > MAX_LINES or self._bytes > MAX_FILE_BYTES or len(self._open) > MAX_DEPTH:
            limits = f"{MAX_LINES:,} lines, {MAX_FILE_BYTES >> 20} MiB or {MAX_DEPTH} files deep"
            raise InputError(f"{self._open[0]} and the files that it includes come to over {limits}")
        return path

    def _read(self, draft: Draft, path: Path) -> bytes:
        try:
            data = read_file(path)
        except InputError as error:
            raise draft.error(str(error)) from None
        if len(data) > MAX_FILE_BYTES:
            raise draft.error(f"{path} is over {MAX_FILE_BYTES >> 20} MiB")
        self._bytes += len(data)
        return data

    def _include(self, draft: Draft, name: str | None) -> Iterator[Draft]:
        path = self._find(draft, name)
        file, real = str(path), os.path.realpath(path)
        if real in (opened := [os.path.realpath(other) for other in self._open]):
            raise draft.error(
                "the includes go round in a loop: " + " -> ".join([*self._open[opened.index(real) :], file])
            )
        if (text := self._buffers.get(real)) is None:
            if not is_text(data := self._read(draft, path)):
                raise draft.error(f"{file} is not text; `c64emu list` makes source of a .prg")
            text = decode(data, file)
        if file not in self.files:
            self.files.append(file)
        self._open.append(file)
        yield from self.expand(visible_lines(text, file))
        self._open.pop()
