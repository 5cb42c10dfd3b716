"""The files that a path stands for: the file itself, or those inside it if it is a .zip or a .gz."""

import io
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from c64emu.errors import InputError
from c64emu.formats.document import STANDARD_INPUT, read_file
from c64emu.formats.kinds import identify, identify_file
from c64emu.media.geometry import IMAGE_SIZES, IMAGE_SUFFIXES

ARCHIVE_SUFFIXES = (".zip", ".gz")
DISK_KINDS = tuple(suffix[1:] for suffix in IMAGE_SUFFIXES)
DISK_SUFFIXES = (*(f".{kind}" for kind in DISK_KINDS), *ARCHIVE_SUFFIXES)  # of the files that may hold a disk
LARGEST = 64 << 20  # bytes, packed and unpacked
MOST_FILES = 10_000
_DEEPEST = 3  # archives in one another


class Item(NamedTuple):
    """A file on the host, or one in an archive."""

    name: str  # for messages
    file_name: str  # without any folder
    kind: str | None  # as `formats.kinds` names it; None for a listing or a program file
    path: Path  # its own, or the archive's
    packed: bytes | None = None  # its contents, if it is in an archive
    digest: str = ""  # if so, made from the archive's contents and its place there, so that a move does not change it

    def read(self) -> bytes:
        if self.packed is not None:
            return self.packed
        if len(data := read_file(self.path, LARGEST)) > LARGEST:
            raise InputError(f"{self.path} is over {LARGEST >> 20} MiB, the most that c64emu opens")
        return data


def unpack(path: str | os.PathLike[str]) -> list[Item]:
    """In the order of their names, with "side 2" before "side 10". Nothing is written to the host."""
    name, path = os.fspath(path), Path(path)
    if path == STANDARD_INPUT:  # like a file in an archive, it has contents but no place to write to
        kind = identify(data := read_file(path))
        item = Item("standard input", path.name, kind.name if kind else None, path)
    else:
        size = path.stat().st_size if os.path.isfile(path) else 0  # noqa: PTH113
        item = Item(name, path.name, _kind(identify_file(path), name, size), path)
        if not is_archive(item):
            return [item]
        data = item.read()
    import hashlib

    item = item._replace(packed=data, digest=hashlib.sha256(data).hexdigest())
    items = _Unpacking(name).items(item, _DEEPEST) if is_archive(item) else [item]
    return sorted(items, key=lambda item: _natural(item.name))


def only_item(path: str | os.PathLike[str], kind: str, noun: str) -> Item:
    """The file itself, whatever it is, or the first of this kind in an archive."""
    for item in unpack(path):
        if item.packed is None or item.kind == kind:
            return item
    raise InputError(f"{path} has no {noun} (.{kind}) in it")


def is_archive(item: Item) -> bool:
    return f".{item.kind}" in ARCHIVE_SUFFIXES


def _kind(by_contents: str | None, name: str, size: int) -> str | None:
    """The suffix counts for an image, whose first block may look like anything, and for a damaged archive."""
    suffix = PurePath(name).suffix.lower()
    by_suffix = suffix[1:] if suffix in IMAGE_SUFFIXES + ARCHIVE_SUFFIXES else None
    return by_suffix if suffix in IMAGE_SUFFIXES and size in IMAGE_SIZES else by_contents or by_suffix


def _natural(name: str) -> list[str | int]:
    stem = name.lower().rpartition(".")[0]  # or "game 2.d64" would come before "game.d64"
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]{1,9})", stem))]


class _Unpacking:
    """The limits hold for an archive together with any that are in it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.bytes_left, self.files_left = LARGEST, MOST_FILES

    def items(self, archive: Item, depth: int) -> Iterator[Item]:
        import hashlib

        for number, (inner, data) in enumerate(self._members(archive)):
            kind, parts = identify(data), re.split(r"[/\\]", inner)
            shown = "".join(char if char.isprintable() else "?" for char in inner)
            digest = hashlib.sha256(f"{archive.digest}/{number}".encode()).hexdigest()
            item = Item(
                f"{archive.name}/{shown}",
                shown[len(shown) - len(parts[-1]) :],
                _kind(kind.name if kind else None, inner, len(data)),
                archive.path,
                data,
                digest,
            )
            if item.file_name.startswith(".") or "__MACOSX" in parts:
                continue
            # Office documents are zip archives too, and come with many a game.
            if is_archive(item) and depth > 1 and inner.lower().endswith(ARCHIVE_SUFFIXES):
                yield from self.items(item, depth - 1)
            else:
                yield item

    def _members(self, archive: Item) -> list[tuple[str, bytes]]:
        import gzip
        import zipfile

        source = io.BytesIO(archive.read())
        try:
            if archive.kind == "gz":
                with gzip.open(source) as file:
                    return [(re.sub(r"\.gz\Z", "", archive.file_name, flags=re.IGNORECASE), self._take(file))]
            with zipfile.ZipFile(source) as zip_file:
                members = [member for member in zip_file.infolist() if not member.filename.endswith("/")]
                self._require_room(sum(member.file_size for member in members), len(members))
                for member in members:
                    if member.flag_bits & 1:
                        raise InputError(f"{archive.name} needs a password; unpack it first")
                    # Only with these two does `zipfile` stop unpacking at the size that it is asked for.
                    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                        raise InputError(f"{archive.name} is packed by another method than deflate; unpack it first")
                return [(member.filename, self._take(zip_file.open(member))) for member in members]
        except InputError:
            raise
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, OverflowError):
            raise InputError(f"{archive.name} is damaged or cut short, or is not a .{archive.kind} file") from None

    def _take(self, file: IO[bytes] | io.BufferedIOBase) -> bytes:
        data = b"".join(iter(lambda: self._chunk(file), b""))
        self.files_left -= 1
        return data

    def _chunk(self, file: IO[bytes] | io.BufferedIOBase) -> bytes:
        chunk = file.read(1 << 20)
        self._require_room(len(chunk), 1)
        self.bytes_left -= len(chunk)
        return chunk

    def _require_room(self, size: int, files: int) -> None:
        if size > self.bytes_left or files > self.files_left:
            raise InputError(
                f"{self.name} unpacks to over {LARGEST >> 20} MiB or {MOST_FILES:,} files, the most that c64emu "
                "opens; unpack the file that you want"
            )
