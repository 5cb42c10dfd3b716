"""Which C compiler builds the core: the machine's own, or Clang from the `ziglang` package."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from builder import windows

# `windows` counts on where Zig keeps its headers, and `split` on how its Clang writes code. Old Macs need an older one.
ZIG = "ziglang~=0.17.1" if sys.platform == "win32" else "ziglang"


def needs_zig() -> bool:
    """Always on Windows: Microsoft's compiler is seldom there, and turns few of the core's tail calls into jumps."""
    if sys.platform == "win32":
        return True
    compiler = shutil.which(shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0])
    if compiler and sys.platform == "darwin" and compiler.startswith("/usr/bin/"):
        # Every Mac has these, but without Apple's developer tools they only offer to install them.
        return subprocess.run(["/usr/bin/xcode-select", "--print-path"], capture_output=True).returncode != 0
    return compiler is None


def build_with_zig(source: Path, flags: Iterable[str], module: Path) -> None:
    """Compiles and links an extension module for this Python, and for any processor of this family."""
    zig = Path(str(files("ziglang")), "zig.exe" if sys.platform == "win32" else "zig")
    flags = ["-fwrapv", "-DNDEBUG", *flags, f"-I{sysconfig.get_path('include')}"]
    if (platform := sysconfig.get_platform()) in windows.MACHINES:
        windows.Toolchain(zig, platform, source.parent / "parts").build(source, flags, _python_library(), module)
    else:
        command = ["cc", "-shared", "-s", "-mcpu=baseline", *flags, str(source), *_system_flags(), "-o", str(module)]
        subprocess.run([zig, *command], check=True)


def _system_flags() -> list[str]:
    """They say how the module finds Python's own functions."""
    if sys.platform == "win32":  # a 32-bit Python, which needs Zig's runtime library to divide
        return ["-target", "x86-windows-gnu", str(_python_library())]
    return ["-fPIC", "-undefined", "dynamic_lookup"] if sys.platform == "darwin" else ["-fPIC"]


def _python_library() -> Path:
    return Path(sys.base_prefix, "libs", f"python{sysconfig.get_config_var('py_version_nodot')}.lib")
