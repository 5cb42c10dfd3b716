"""The setuptools commands that build the ROMs and the core, and put the bundled programs in the package."""

import compileall
import os
import shutil
from pathlib import Path

from setuptools import Extension
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

from builder.compiler import build_with_zig, needs_zig
from builder.extension import core_extension, write_source
from builder.roms import BUILT, ROOT, build_roms

NOT_SHIPPED = shutil.ignore_patterns("walker.bas", "__pycache__")  # the listing is its author's


class BuildCore(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.inplace = True  # Python run in the checkout imports the package from there, however it was installed

    def build_extension(self, ext: Extension) -> None:
        linked = build_roms(BUILT)
        stale = shutil.ignore_patterns("core.*")
        shutil.copytree(BUILT, Path(self.get_ext_fullpath(ext.name)).parent, ignore=stale, dirs_exist_ok=True)
        source = Path(self.build_temp, "core.pyx")
        write_source(source, None if os.environ.get("C64EMU_TRANSLATE") == "0" else linked)
        generated = core_extension(source)
        if needs_zig():
            module = Path(self.get_ext_fullpath(ext.name)).absolute()
            build_with_zig(source.with_suffix(".c").absolute(), generated.extra_compile_args, module)
        else:
            ext.sources, ext.extra_compile_args = generated.sources, generated.extra_compile_args
            super().build_extension(ext)


class BuildPackage(build_py):
    def run(self) -> None:
        super().run()
        if self.editable_mode:
            # As pip does for a wheel. With PYTHONDONTWRITEBYTECODE set, every start would take twice as long.
            compileall.compile_dir(ROOT / "c64emu", quiet=1)
        else:
            target = Path(self.build_lib, "c64emu", "programs")
            shutil.copytree(ROOT / "programs", target, ignore=NOT_SHIPPED, dirs_exist_ok=True)
