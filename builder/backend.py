"""The build backend: setuptools', which also asks for a C compiler from PyPI where the machine has none."""

import os
import shlex
import shutil
import sysconfig
from typing import Any

from setuptools.build_meta import (
    build_editable,
    build_sdist,
    build_wheel,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]


def lacks_compiler() -> bool:
    command = os.environ.get("CC") or sysconfig.get_config_var("CC")  # there is none on Windows
    return bool(command) and not shutil.which(shlex.split(command)[0])


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    return ["ziglang"] if lacks_compiler() else []


get_requires_for_build_editable = get_requires_for_build_wheel
