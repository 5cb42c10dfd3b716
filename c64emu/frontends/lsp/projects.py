"""The editor's open files, and the program that each belongs to."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from c64emu.errors import InputError
from c64emu.formats.document import decode, read_file
from c64emu.formats.source.includes import included_names
from c64emu.language.analysis import Analysis

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_FOLDERS_ABOVE = 2  # in which to look for a file that includes another


def _on_disk(path: str) -> str:
    with suppress(InputError):
        return decode(read_file(path), path)
    return ""


def _includes_in(folder: Path) -> dict[str, set[str]]:
    """For each listing in the folder that includes others, their names."""
    files = (str(file) for file in sorted(folder.glob("*.[bB][aA][sS]")) if file.is_file())
    return {file: names for file in files if (names := included_names(_on_disk(file)))}


class Projects:
    """Files are known by their real paths. One that another includes is analysed as a part of that other."""

    def __init__(self) -> None:
        self.dialect: str | None = None
        self.open: dict[str, str] = {}
        self._analyses: dict[str, Analysis] = {}  # by main file
        self._stale: set[str] = set()
        self._open_includes: dict[str, set[str]] = {}  # what `included_names` gives for each open file
        self._saved_includes = cache(_includes_in)

    def set_text(self, path: str, text: str | None) -> None:
        """None closes the file."""
        if text is None:
            self.open.pop(path, None)
            self._open_includes.pop(path, None)
        else:
            self.open[path], self._open_includes[path] = text, included_names(text)
        self._stale.add(path)
        self._stale |= {main for main, analysis in self._analyses.items() if _has(analysis, path)}

    def look_again(self) -> None:
        """Files may have changed on the disk."""
        self._analyses.clear()
        self._saved_includes.cache_clear()

    def text(self, path: str) -> str:
        real = os.path.realpath(path)
        return self.open[real] if real in self.open else _on_disk(path)

    def lines(self, path: str) -> list[str]:
        """As the editor counts them. Python would also end a line at some of PETSCII's colour codes."""
        return _LINE.findall(self.text(path))

    def _analysis(self, main: str, may_be_stale: bool) -> Analysis:
        if main not in self._analyses or (main in self._stale and not may_be_stale):
            self._analyses[main] = Analysis(main, self.open | {main: self.text(main)}, self.dialect)
            self._stale.discard(main)
        return self._analyses[main]

    def _may_include(self, path: str) -> list[str]:
        """The files that include one of this name, the open ones first."""
        name = Path(path).name.lower()
        near = map(self._saved_includes, Path(path).parents[: _FOLDERS_ABOVE + 1])
        files = (file for includes in (self._open_includes, *near) for file in includes if name in includes[file])
        return [file for file in dict.fromkeys(files) if file != path]

    def analysis(self, path: str, may_be_stale: bool = False, _below: tuple[str, ...] = ()) -> Analysis:
        """That of the whole program. `_below` are the files on the way up to this one, in case includes go round."""
        for includer in self._may_include(path):
            if includer not in _below and _has(whole := self.analysis(includer, may_be_stale, (*_below, path)), path):
                return whole
        return self._analysis(path, may_be_stale)


def name_in(analysis: Analysis, path: str) -> str:
    """The name by which an analysis knows a file, or an empty one."""
    return next((file for file in analysis.map.files if os.path.realpath(file) == path), "")


def _has(analysis: Analysis, path: str) -> bool:
    return bool(name_in(analysis, path))
