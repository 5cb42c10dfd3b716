"""Builds the core for 64-bit Windows with the Clang and the linker inside Zig.

`zig cc` would first spend minutes on a runtime library, of which the core needs nothing: Windows has its own. It would
also compile the core in one piece, on one processor, and stall under Wine 8, whose heap slows down as it grows.
"""

import os
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from builder.split import split

MACHINES = {"win-amd64": ("x86_64", "i386:x86-64"), "win-arm64": ("aarch64", "arm64")}  # to Clang, and to dlltool
C_LIBRARY = "-D__MSVCRT_VERSION__=0xE00"  # ucrtbase.dll, which Python uses too


@dataclass(frozen=True)
class Toolchain:
    zig: Path  # the program, which has its headers in `lib` beside it
    platform: str
    folder: Path  # for the files in between

    def build(self, source: Path, flags: Sequence[str], python_library: Path, module: Path) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        parts = split(self._intermediate(source, flags))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(partial(self._compile, flags), count(), parts))
        libraries = python_library, self._c_library()
        self._run("lld-link", "-lldmingw", "-dll", "-noentry", "-noimplib", f"-out:{module}", *objects, *libraries)

    def _intermediate(self, source: Path, flags: Sequence[str]) -> str:
        lib = self.zig.parent / "lib"
        headers = "-nostdinc", "-isystem", lib / "include", "-isystem", lib / "libc/include/any-windows-any"
        unoptimised = "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"
        # Python's headers set MS_WIN64 for Microsoft's compiler alone, and the size of a pointer follows from it.
        self._clang(*headers, C_LIBRARY, "-DMS_WIN64", *flags, *unoptimised, source, "-o", "whole.ll")
        return (self.folder / "whole.ll").read_text(encoding="utf-8")

    def _compile(self, flags: Sequence[str], number: int, part: str) -> str:
        (self.folder / f"{number}.ll").write_text(part, encoding="utf-8")
        self._clang(*flags, "-c", f"{number}.ll", "-o", f"{number}.obj")
        return f"{number}.obj"

    def _c_library(self) -> str:
        """The import library of Windows' C library, from MinGW's list of its functions."""
        mingw = self.zig.parent / "lib/libc/mingw"
        listed = mingw / "lib-common/ucrtbase.def.in"
        self._clang("-E", "-P", "-w", "-I", mingw / "def-include", "-x", "c", listed, "-o", "ucrtbase.def")
        self._run("dlltool", "-m", MACHINES[self.platform][1], "-d", "ucrtbase.def", "-l", "ucrtbase.lib")
        return "ucrtbase.lib"

    def _clang(self, *arguments: str | Path) -> None:
        self._run("clang", "-target", f"{MACHINES[self.platform][0]}-windows-gnu", *arguments)

    def _run(self, *arguments: str | Path) -> None:
        subprocess.run([self.zig, *arguments], cwd=self.folder, check=True)
