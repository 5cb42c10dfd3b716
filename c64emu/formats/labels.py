"""Names for addresses, from the label files that assemblers and compilers write for VICE."""

import os
import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property

from c64emu.errors import InputError
from c64emu.formats.document import LINE_END, decode, read_file

LARGEST = 16 << 20
NEAR = 256  # bytes after a label within which an address is shown as label+offset
_LABEL = re.compile(r"^[ \t]*(?:al|add_label)\s+(?:c:)?\$?0*([0-9a-f]{1,4})\s+\.?(\S+)", re.IGNORECASE | re.MULTILINE)


def parse_labels(text: str) -> dict[str, int]:
    """Lines such as `al C:0810 .start`. Any others are passed over."""
    return {name: int(address, 16) for address, name in _LABEL.findall(text)}


def read_monitor_file(path: str | os.PathLike[str]) -> str:
    """Labels, or other commands for VICE's monitor."""
    if len(data := read_file(path, LARGEST)) > LARGEST:
        raise InputError(f"{path} is over {LARGEST >> 20} MiB, which no label file is")
    return LINE_END.sub("\n", decode(data, os.fspath(path)))


def read_labels(path: str | os.PathLike[str]) -> dict[str, int]:
    if not (labels := parse_labels(read_monitor_file(path))):
        raise InputError(f"{path} has no labels in VICE's form, such as: al C:0810 .start")
    return {name: address for name, address in labels.items() if name.isprintable()}


class Labels:
    def __init__(self, addresses: Mapping[str, int] | None = None) -> None:
        self.addresses = dict(addresses or {})

    def find(self, name: str) -> int | None:
        """With or without its dot, and in any case if none has this one."""
        name = name.removeprefix(".")
        return self.addresses.get(name, self._in_lower_case.get(name.lower()))

    def at(self, address: int) -> str | None:
        return self._names.get(address)

    def near(self, address: int) -> str | None:
        """Such as "loop+3"."""
        index = bisect_right(self._sorted, address) - 1
        if index < 0 or (offset := address - self._sorted[index]) >= NEAR:
            return None
        return self._names[address - offset] + (f"+{offset}" if offset else "")

    @cached_property
    def _in_lower_case(self) -> dict[str, int]:
        return {name.lower(): address for name, address in self.addresses.items()}

    @cached_property
    def _names(self) -> dict[int, str]:
        """Of several for one address, the first that is not the linker's own, such as __CODE_LOAD__."""
        ranked = sorted(self.addresses.items(), key=lambda label: label[0].startswith(("__", "@")))
        return {address: name for name, address in reversed(ranked)}

    @cached_property
    def _sorted(self) -> list[int]:
        return sorted(self._names)
