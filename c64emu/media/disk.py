"""A disk as Python and `c64emu disk` see it."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from c64emu.errors import C64Warning, InputError, first_few
from c64emu.formats.escapes import spell
from c64emu.formats.kinds import KINDS
from c64emu.formats.petscii import to_text
from c64emu.formats.program import Program, parse_program
from c64emu.media import convert, status
from c64emu.media.check import find_faults
from c64emu.media.directory import NAME_LENGTH, Entry, Kind, has_wildcard, pad
from c64emu.media.geometry import IMAGE_SUFFIXES, RAW_SUFFIX, geometry_for
from c64emu.media.hostfile import HostFile
from c64emu.media.image import Image, blocks_needed
from c64emu.media.images import suffix_of
from c64emu.media.medium import Medium
from c64emu.media.mounting import mount_all
from c64emu.media.relative import RECORD_LENGTHS, store_file
from c64emu.media.status import DosError
from c64emu.media.volume import DEFAULT_ID, DEFAULT_NAME, Volume, blank_image

HostPath = str | os.PathLike[str]


@dataclass(frozen=True)
class File:
    """A line of the directory. It can stand for its name, and then means this file among any of the same name."""

    name: str
    type: str  # "prg", "seq", "usr", "rel" or "del"
    blocks: int
    locked: bool
    closed: bool
    record_length: int | None
    entry: Entry = field(repr=False, compare=False)

    @classmethod
    def of(cls, entry: Entry) -> Self:
        length = entry.record_length if entry.kind == Kind.REL else None
        return cls(spell(entry.name), entry.kind_name.lower(), entry.blocks, entry.locked, entry.closed, length, entry)

    @property
    def host_name(self) -> str:
        """A name for it on the host, without a suffix. It never leads out of a folder."""
        return convert.name_for_host(self.entry.name)


Name = str | bytes | File


class Disk:
    """A disk image, a host folder or the first disk in an archive; with no path, an empty disk in memory.

    Each change is stored at once, whole or not at all.
    Names are text as in a listing, with escapes such as {$a0}, or PETSCII bytes. `*` and `?` are wildcards.
    """

    def __init__(self, path: HostPath | None = None) -> None:
        self.medium = Medium(blank_image()) if path is None else mount_all(path)[0]

    @classmethod
    def of(cls, medium: Medium) -> Self:
        disk = cls.__new__(cls)
        disk.medium = medium
        return disk

    @classmethod
    def all_in(cls, path: HostPath) -> list[Self]:
        """Every disk in an archive, or the one that the path is."""
        return [cls.of(medium) for medium in mount_all(path)]

    @classmethod
    def new(
        cls, path: HostPath | None = None, name: str | None = None, id: str | None = None, overwrite: bool = False
    ) -> Self:
        """Format a disk. Its kind follows the file's suffix, and its name defaults to that of the file."""
        label = convert.name_for_disk(path) if path else DEFAULT_NAME
        label = label if name is None else convert.encode_name(name)
        disk_id = DEFAULT_ID if id is None else convert.encode_name(id)
        if len(label) > NAME_LENGTH or len(disk_id) != 2:
            raise InputError(f"a disk's name has up to {NAME_LENGTH} characters, and its ID has 2")
        image = blank_image(label, disk_id, geometry_for(os.fspath(path or "")))
        if Path(path or "").suffix.lower() == RAW_SUFFIX:
            from c64emu.media.g64 import to_raw

            image = to_raw(Image(image))
        return cls.of(Medium(image, None if path is None else _create(path, image, overwrite)))

    @classmethod
    def in_memory(cls, files: Iterable[HostPath] = ()) -> Self:
        """A disk that starts with these host files, and is never stored."""
        disk = cls()
        for file in files:
            disk.put(file)
        return disk

    @classmethod
    def on_first_write(cls, path: HostPath, files: Iterable[HostPath] = ()) -> Self:
        """The image at this path. If there is none, it starts with these files and is stored when first changed."""
        if os.access(path, os.F_OK):
            return cls(path)
        disk = cls.in_memory(files)
        disk.medium.host = HostFile(path)
        return disk

    def __repr__(self) -> str:
        return f"Disk({self.medium.name!r})" if self.path else "Disk()"

    def __bytes__(self) -> bytes:
        """The whole image."""
        return self._volume().image.contents

    def __contains__(self, name: Name) -> bool:
        return bool(_select(self._volume(), name))

    @property
    def path(self) -> Path | None:
        return self.medium.host.path if self.medium.host else None

    @property
    def name(self) -> str:
        return spell(self._volume().label[:NAME_LENGTH].rstrip(b"\xa0"))

    @property
    def blocks_free(self) -> int:
        return self._volume().map.blocks_free()

    def copy(self) -> Self:
        """A disk in memory with the same contents."""
        return self.of(Medium(bytes(self)))

    def save_as(self, path: HostPath, overwrite: bool = False) -> None:
        """Write a copy of the image."""
        suffix = suffix_of(bytes(self))
        if (given := Path(path).suffix.lower()) != suffix and (given in IMAGE_SUFFIXES or suffix not in IMAGE_SUFFIXES):
            raise InputError(f"the name of a copy of {self.medium.name} must end in {suffix}")
        _create(path, bytes(self), overwrite)

    # Reading

    def ls(self, pattern: Name | None = None) -> list[File]:
        volume = self._volume()
        return [File.of(entry) for entry in (volume.entries() if pattern is None else _select(volume, pattern))]

    def directory(self, pattern: Name | None = None) -> str:
        """The listing that LOAD"$" gives, as text."""
        lines = self._volume().listing(file.entry for file in self.ls(pattern))
        return "".join(f"{number} {spell(text.removeprefix(bytes([18]))).rstrip()}\n" for number, text in lines)

    def find(self, *names: Name) -> list[File]:
        """The files with these names or patterns, each of which must match."""
        found: dict[int, File] = {}
        for name in names:
            if not (files := self.ls(name)):
                raise InputError(f"{self.medium.name} has no file {_quoted(name)}; {_sample(self.ls())}")
            found |= {file.entry.slot: file for file in files}
        return list(found.values())

    def get(self, name: Name, salvage: bool = False) -> bytes:
        """A file's bytes. A damaged file is an error, unless `salvage` asks for the part that can be read."""
        file = self._first(name)
        _, data, error = self.medium.volume.image.read_chain(file.entry.start)
        if error or not file.closed:
            fault = f"breaks off after {len(data):,} bytes ({error})" if error else "was never closed"
            if error and not salvage:
                raise InputError(f"{_quoted(file)} on {self.medium.name} {fault}; --salvage gets that much of it")
            warnings.warn(f"{_quoted(file)} on {self.medium.name} {fault}", C64Warning, stacklevel=2)
        return data

    def get_text(self, name: Name, salvage: bool = False) -> str:
        """A BASIC program as a listing, a REL file with a line per record, and any other file as text."""
        file = self._first(name)
        data = self.get(file, salvage)
        if file.type == "prg":
            from c64emu.formats.listing import list_program

            return list_program(_as_program(file, data))
        if length := file.record_length:
            records = (data[at : at + length].rstrip(b"\0") for at in range(0, len(data), length))
            data = b"".join(b"\r" if record == b"\xff" else record.removesuffix(b"\r") + b"\r" for record in records)
        return to_text(data, lower_case=True)

    def program(self, name: Name | None = None) -> Program:
        """The program with this name, or the first on the disk. Entries that only decorate it are passed over."""
        files = self.ls() if name is None else self.find(name)
        for file in files:
            if file.type == "prg" and file.closed and file.entry.start[0] and (data := self.get(file)):
                return _as_program(file, data)
        if unclosed := [file for file in files if file.type == "prg" and not file.closed]:
            raise InputError(
                f"{_quoted(unclosed[0])} on {self.medium.name} was never closed, so its save was cut short; "
                "`c64emu disk get` copies out what there is of it"
            )
        named = "" if name is None else f" {_quoted(name)}"
        raise InputError(f"{self.medium.name} has no program{named}; {_sample(self.ls())}")

    def check(self) -> list[str]:
        """A sentence for each fault in the files or the block map."""
        return list(find_faults(self._volume()))

    # Writing

    @contextmanager
    def together(self) -> Iterator[None]:
        """Store the changes made inside as one: all of them, or none if there is an exception."""
        with self._edit():
            yield

    def put(
        self,
        source: HostPath | bytes,
        name: str | bytes | None = None,
        type: str | None = None,
        *,
        overwrite: bool = False,
        raw: bool = False,
        dialect: str | None = None,
        record_length: int | None = None,
    ) -> File:
        """Store bytes as they are, or a host file: a listing is tokenised and other text becomes PETSCII."""
        kind = convert.kind_named(type) if type else Kind.REL if record_length else None
        if isinstance(source, bytes | bytearray):
            kind, data = kind or Kind.PRG, bytes(source)
            petscii = _new_name(name or b"")
        else:
            member = name if isinstance(name, str) else None
            kind, data, own_name, own_length = convert.read_for_disk(source, kind, raw, dialect, member)
            petscii = _new_name((own_name or convert.name_for_disk(source)) if name is None else name)
            record_length = record_length or own_length
        if kind == Kind.REL and record_length not in RECORD_LENGTHS:
            raise InputError("a REL file needs a record length from 1 to 254")
        with self._edit() as volume:
            slot = self._make_way(volume, petscii, overwrite)
            try:
                entry = store_file(volume, petscii, kind, data, record_length or 0, slot)
            except DosError as error:
                raise self._no_room(petscii, data, error) from None
        return File.of(entry)

    def rm(self, *names: Name, force: bool = False) -> list[File]:
        """Remove every file that matches. Locked files need `force`."""
        with self._edit() as volume:
            files = self.find(*names)
            for file in files:
                self._require_closed(volume, file)
                if file.locked and not force:
                    raise InputError(f"{_quoted(file)} on {self.medium.name} is locked; remove it with --force")
            volume.remove([file.entry for file in files])
        return files

    def mv(self, old: Name, new: str | bytes, overwrite: bool = False) -> File:
        """Rename a file, in its place in the directory."""
        petscii = _new_name(new)
        with self._edit() as volume:
            file, *others = self.find(old)
            if any(other.name != file.name for other in others):
                raise InputError(f"{_quoted(old)} matches {len(others) + 1} files on {self.medium.name}; name one")
            if file.entry.name != petscii:
                self._make_way(volume, petscii, overwrite)
            volume.update(entry := file.entry.renamed(petscii))
        return File.of(entry)

    def _first(self, name: Name) -> File:
        """A DEL entry may have the name of a real file."""
        return min(self.find(name), key=lambda file: file.type == "del")

    def _volume(self) -> Volume:
        self.medium.refresh()
        return self.medium.volume

    @contextmanager
    def _edit(self) -> Iterator[Volume]:
        with self.medium.edit() as volume:
            if volume.has_foreign_format:
                raise InputError(
                    f"{self.medium.name} is unformatted, or its header protects it from writing; "
                    "copy its files to a new disk"
                )
            yield volume

    def _make_way(self, volume: Volume, name: bytes, overwrite: bool) -> int | None:
        """Remove the file that has this name, if there is one and that is allowed, and give its slot."""
        entry = volume.find(name)
        if entry is None:
            return None
        if not overwrite:
            raise InputError(f"{self.medium.name} already has a file {_quoted(name)}; overwrite it with --force")
        self._require_closed(volume, File.of(entry))
        volume.remove([entry])
        return entry.slot

    def _require_closed(self, volume: Volume, file: File) -> None:
        if file.entry.slot in volume.being_written:
            raise InputError(f"the running program is writing {_quoted(file)}; wait until it closes the file")

    def _no_room(self, name: bytes, data: bytes, error: DosError) -> InputError:
        needed, free = blocks_needed(len(data)), self.medium.volume.map.blocks_free()
        if needed > free:
            reason = f"it needs {needed} blocks, and {free} are free"
        elif error.code == status.DISK_FULL and needed == 1:
            reason = "the directory is full"
        else:
            reason = "the directory is full, or too few of the blocks marked free really are"
        return InputError(f"{_quoted(name)} does not fit on {self.medium.name}: {reason}; remove a file first")


def _create(path: HostPath, image: bytes, overwrite: bool) -> HostFile:
    suffix = Path(path).suffix.lower()
    if suffix not in IMAGE_SUFFIXES and any(f".{kind.name}" == suffix for kind in KINDS):
        raise InputError(f"c64emu does not write {suffix} files such as {path}; use one of {', '.join(IMAGE_SUFFIXES)}")
    (host := HostFile(path)).create(image, overwrite)
    return host


def _select(volume: Volume, name: Name) -> list[Entry]:
    """The name exactly as it is listed wins, then that name as a pattern, then either in the other case."""
    if isinstance(name, File):
        entry = volume.entry_in_directory(name.entry.slot)
        return [entry] if entry and entry.name == name.entry.name else []
    spellings = (
        [name] if isinstance(name, bytes) else [convert.encode_name(text, True) for text in (name, name.lower())]
    )
    for petscii in spellings:
        if len(petscii.partition(b"*")[0]) <= NAME_LENGTH:
            entries = list(volume.entries_starting(petscii))
            exact = [entry for entry in entries if petscii == entry.name or pad(petscii) == entry.padded_name]
            if found := exact or [entry for entry in entries if has_wildcard(petscii) and entry.matches(petscii)]:
                return found
    return []


def _new_name(name: str | bytes) -> bytes:
    petscii = name if isinstance(name, bytes) else convert.encode_name(name)
    if not 1 <= len(petscii) <= NAME_LENGTH:
        raise InputError(
            f"a file needs a name of 1 to {NAME_LENGTH} characters, and {_quoted(name)} has {len(petscii)}"
        )
    if petscii.startswith(convert.RESERVED_FIRST) or any(code in convert.RESERVED for code in petscii):
        raise InputError(f'no program could open {_quoted(name)}: a name cannot have * ? , : = " or start with $ or #')
    return petscii


def _as_program(file: File, data: bytes) -> Program:
    return parse_program(data, f"{file.host_name}.prg")._replace(name=file.name)


def _quoted(name: Name) -> str:
    text = name.name if isinstance(name, File) else spell(name) if isinstance(name, bytes) else name
    return f'"{text}"'


def _sample(files: list[File]) -> str:
    names = first_few([f"{_quoted(file)} ({file.type})" for file in files])
    return f"it has {names}" if files else "it is empty"
