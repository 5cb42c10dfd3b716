"""Describe the compiled core to setuptools."""

import gc
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension

from builder.join import join
from builder.link import Linked
from builder.translate import translate
from c64emu.core import translated

DIRECTIVES = {
    "language_level": 3,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
    "infer_types": False,
    "emit_code_comments": False,
}
FORCED_INLINE = "-DCYTHON_INLINE=inline __attribute__((always_inline))"
EXACT_FLOATS = "-ffp-contract=off"  # or ARM would multiply and add in one step, and round the sound otherwise
FLAGS = [FORCED_INLINE, EXACT_FLOATS, "-O2", "-g0", "-w", "-fno-stack-protector", "-fno-tree-vectorize"]


def write_source(path: Path, linked: Linked | None = None) -> None:
    """The core as one Cython file, with these ROMs translated."""
    sys.setrecursionlimit(10_000)  # for the chain of 256 opcodes, and the paths of translated code
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(join({translated.__name__: translate(linked)} if linked else {}), encoding="utf-8")


def core_extension(source: Path) -> Extension:
    extension = Extension("c64emu.built.core", [str(source)], extra_compile_args=FLAGS)
    gc.disable()  # or most of Cython's time goes into walking its own syntax tree
    compiled: list[Extension] = cythonize([extension], compiler_directives=DIRECTIVES, quiet=True)
    gc.enable()
    return compiled[0]
