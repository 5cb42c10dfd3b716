"""Golden screens: a screen that is compared with one kept in a file beside the tests."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from c64emu.errors import DEFAULT_TIMEOUT, InputError
from c64emu.expectations import check_started, describe, fatal_error, settle
from c64emu.inspect.reports import difference
from c64emu.storage import write_atomically

if TYPE_CHECKING:
    from c64emu.facade import C64

__tracebackhide__ = True

UPDATE_OPTION = "--update-screens"
LONGEST_NAME = 100


def file_name(name: str) -> str:
    """Safe on any system. Names that differ stay different, even where file names ignore case."""
    if re.fullmatch(rf"[a-z0-9_][a-z0-9_.-]{{0,{LONGEST_NAME}}}", name):
        return name
    import zlib

    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:LONGEST_NAME].strip("-")
    return f"{plain}-{zlib.crc32(name.encode()):08x}"


class Golden:
    """The golden screens of one test. No two tests share a file, so they may run in parallel."""

    def __init__(self, folder: Path, test: str, update: bool, failures: Path) -> None:
        self.folder = folder
        self.test = test
        self.update = update
        self.failures = failures
        self.unnamed = 0
        self.compared: set[Path] = set()

    def __call__(self, c64: "C64", name: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Once the program looks for a key, compare its text or, if the name ends in .png, its pixels."""
        settle(c64, timeout)
        if fatal_error(c64):
            advice = "If that error is meant, say so first, with expect(c64).to_end(ERROR)"
            raise AssertionError(f"the program has died, so its screen is not compared\n{describe(c64)}\n{advice}")
        check_started(c64, "expected to compare the program's screen")
        path = self._path(name)
        fault, is_again = self._compare(c64, path), path in self.compared
        self.compared.add(path)
        if fault and self.update and is_again:
            raise InputError(f"this test has two different screens called {name!r}; give each its own name")
        if fault and self.update:
            self.folder.mkdir(parents=True, exist_ok=True)
            text = f"{c64.screen.text.rstrip()}\n"
            write_atomically(path, c64.screen.png() if path.suffix == ".png" else text.encode())
        elif fault:
            advice = f"If the screen is right, run pytest {UPDATE_OPTION} to keep it as {path}"
            raise AssertionError(f"{fault}\n{describe(c64)}\n{advice}")

    def _path(self, name: str | None) -> Path:
        suffix = ".png" if name and name.endswith(".png") else ".txt"
        label = (name or "").removesuffix(suffix)
        if not label:
            self.unnamed += 1
            label = str(self.unnamed) if self.unnamed > 1 else ""
        return self.folder / (file_name(f"{self.test}.{label}" if label else self.test) + suffix)

    def _compare(self, c64: "C64", path: Path) -> str | None:
        """What is wrong, if anything."""
        if not path.exists():
            return "there is no golden screen yet"
        try:
            return self._compare_picture(c64, path) if path.suffix == ".png" else self._compare_text(c64, path)
        except (OSError, UnicodeError) as error:
            return f"cannot read the golden screen: {error}"

    def _compare_text(self, c64: "C64", path: Path) -> str | None:
        wanted = "\n".join(line.rstrip() for line in path.read_text(encoding="utf-8-sig").rstrip().split("\n"))
        found = c64.screen.text.rstrip()
        return None if found == wanted else f"the screen differs from {path.name} {difference(wanted, found)}"

    def _compare_picture(self, c64: "C64", path: Path) -> str | None:
        import numpy as np
        from PIL import Image

        with Image.open(path) as image:
            wanted, found = np.asarray(image.convert("RGB")), c64.screen.image()
        if wanted.shape != found.shape:
            return f"{path.name} is {wanted.shape[1]} by {wanted.shape[0]}, and the screen is another size"
        wrong = (wanted != found).any(axis=2)
        if not wrong.any():
            return None
        marked = np.where(wrong[..., None], (255, 0, 0), found // 3).astype(np.uint8)
        Image.fromarray(np.hstack([wanted, found, marked])).save(report := self.failures / path.name)
        rows, columns = wrong.nonzero()
        return (
            f"{wrong.sum()} pixels differ from {path.name}, from x={columns.min()}, y={rows.min()} to "
            f"x={columns.max()}, y={rows.max()}; {report} shows the expected, the found and the difference"
        )
