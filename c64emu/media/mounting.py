"""From a path to the disks that it holds: an image, a folder, or the images in an archive."""

import os

from c64emu.errors import InputError
from c64emu.media.archive import DISK_KINDS, Item, unpack
from c64emu.media.geometry import IMAGE_SIZES
from c64emu.media.host import Host
from c64emu.media.hostfile import HostFile, not_an_image
from c64emu.media.images import check_raw, is_raw
from c64emu.media.medium import Medium
from c64emu.media.own import kept_copy


def mount_all(path: str | os.PathLike[str], items: list[Item] | None = None) -> list[Medium]:
    """There is at least one. `items` are the path's, if it has been unpacked already."""
    if os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises if it may not look)
        from c64emu.media.folder import HostFolder

        return [_from_host(HostFolder(path))]
    media = [mount(item) for item in items or unpack(path) if item.packed is None or item.kind in DISK_KINDS]
    if not media:
        raise InputError(f"{path} has no disk image in it")
    return media


def mount(item: Item) -> Medium:
    if item.packed is None:
        return _from_host(HostFile(item.name))
    if is_raw(item.packed):
        check_raw(item.name, item.packed)
    elif len(item.packed) not in IMAGE_SIZES:
        raise not_an_image(item.name, len(item.packed))
    return kept_copy(item.name, item.digest, item.packed)


def _from_host(host: Host) -> Medium:
    data = host.read()
    if data is None:
        raise InputError(f"there is no disk image {host.name}; make an empty one with: c64emu disk new {host.name}")
    return Medium(data, host)
