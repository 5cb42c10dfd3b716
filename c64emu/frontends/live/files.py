"""Numbered files, such as screenshots and saved states. A new one never takes the place of another."""

import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

from c64emu.errors import StorageError


class NumberedFiles:
    def __init__(self, folder: Path, name: str, suffix: str) -> None:
        self.folder, self.name, self.suffix = folder, name, suffix

    def _numbered(self) -> dict[int, Path]:
        form = re.compile(rf"{re.escape(self.name)}-([0-9]+){re.escape(self.suffix)}")
        return {int(match[1]): path for path in self.folder.glob("*") if (match := form.fullmatch(path.name))}

    def newest(self) -> Path | None:
        files = {number: path for number, path in self._numbered().items() if path.is_file() and path.stat().st_size}
        return files[max(files)] if files else None

    def add(self, write: Callable[[Path], None]) -> Path:
        path = self._claim()
        try:
            write(path)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        return path

    def _claim(self) -> Path:
        """Make the next file, empty, so that another c64emu cannot choose the same name."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            numbers = count(max(self._numbered(), default=0) + 1)
            while True:
                path = self.folder / f"{self.name}-{next(numbers):03}{self.suffix}"
                try:
                    path.touch(exist_ok=False)
                except FileExistsError:
                    continue
                return path
        except OSError as error:
            raise StorageError(f"cannot write to {self.folder}: {error.strerror}") from None
