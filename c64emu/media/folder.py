"""A host folder as a disk. Its C64 files are laid out on an image in memory, and changes to that go back as files."""

import os
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from c64emu.errors import InputError, StorageError
from c64emu.formats.document import is_text
from c64emu.formats.lines import MEMORY_SIZE
from c64emu.media.convert import name_for_disk
from c64emu.media.directory import PADDING, Kind
from c64emu.media.host import Host
from c64emu.media.hostnames import C64File, c64_name, decode_file, encode_file, files_in, host_names, kind_of
from c64emu.media.layout import free_name, image_of, require_room
from c64emu.media.volume import Volume
from c64emu.storage import replace_file, unused

TRASH = ".c64emu-trash"
LARGEST_BARE_FILE = MEMORY_SIZE + 2  # of a file with no suffix: all of memory, and a load address

Stamps = dict[str, tuple[int, int, int]]  # by file name: enough to tell that it has changed


class HostFolder(Host):
    """Only the files that differ are written, so other programs may use the folder meanwhile, and there is no lock."""

    is_folder = True

    def __init__(self, path: str | os.PathLike[str]) -> None:
        super().__init__(path)
        self._stamps: Stamps | None = None  # of the folder, when it was as `_image` has it
        self._image = b""
        self._file_names: dict[bytes, str] = {}  # by the name on the disk
        self._written: set[str] = set()

    def read(self) -> bytes:
        try:
            if (stamps := self._scan()) != self._stamps:
                self._lay_out(stamps)
        except OSError as error:
            raise InputError(f"cannot read {error.filename or self.name}: {error.strerror}") from None
        return self._image

    def claim(self, timeout: float = 0) -> None:
        if self.is_read_only:
            raise StorageError(f"the folder {self.name} is read-only, so the disk is write-protected")
        self.is_claimed = True

    def store(self, data: bytes, saved: bytes) -> Host:
        old, new = _files_on(saved), _files_on(data)
        try:
            was_current = self._scan() == self._stamps
            for name, file in new.items():
                if file != old.get(name):
                    self._write(file, old.get(name))
            for name in old.keys() - new.keys():
                self._discard(name)
            self._stamps, self._image = self._scan() if was_current else None, data
        except OSError as error:
            raise StorageError(f"cannot write in {self.name}: {error.strerror}") from None
        return self

    def _scan(self) -> Stamps:
        found = {entry.name: entry.stat() for entry in files_in(self.path) if _is_on_disk(entry)}
        return {name: (status.st_size, status.st_mtime_ns, status.st_ino) for name, status in found.items()}

    def _lay_out(self, stamps: Stamps) -> None:
        require_room(self.name, len(stamps), sum(size for size, _, _ in stamps.values()))
        files: list[C64File] = []
        self._file_names = {}
        for file_name in stamps:
            with suppress(InputError, PermissionError):  # such as part of a RAR archive, which is called .r00 too
                data = (self.path / file_name).read_bytes()
                file = decode_file(file_name, _kind(file_name, data), data)
                name = free_name([file.name, c64_name(file_name)], self._file_names, b"-")
                self._file_names[name] = file_name
                files.append(file._replace(name=name))
        self._stamps, self._image = stamps, image_of(name_for_disk(self.path), files)

    def _write(self, file: C64File, old: C64File | None) -> None:
        """The old version goes to the trash first, unless the file has only grown or is a REL file seen before."""
        if old and file.name in self._file_names and not _can_hold(self._file_names[file.name], file):
            self._discard(file.name)
        if file.name not in self._file_names:
            self._file_names[file.name] = next(
                name for name in host_names(file) if not os.path.lexists(self.path / name)
            )
        path = self.path / self._file_names[file.name]
        contents = encode_file(path.name, file)
        has_backup = file.kind == Kind.REL and path.name in self._written
        if path.is_file() and not has_backup and not contents.startswith(before := path.read_bytes()):
            replace_file(self._place_in_trash(path), before)
        replace_file(path, contents)
        self._written.add(path.name)

    def _discard(self, name: bytes) -> None:
        if name in self._file_names:
            if os.path.lexists(path := self.path / self._file_names[name]):
                path.rename(self._place_in_trash(path))
            self._written.discard(self._file_names.pop(name))

    def _place_in_trash(self, path: Path) -> Path:
        trash = self.path / TRASH
        trash.mkdir(exist_ok=True)
        if Path(os.path.realpath(trash)).parent != self.path:
            raise OSError(0, f"{TRASH} is a link to another place")
        return unused(trash / f"{path.stem}.{time.strftime('%Y%m%d-%H%M%S')}{path.suffix}")


def _is_on_disk(entry: os.DirEntry[str]) -> bool:
    """Other emulators save files with no suffix. One that no C64 could load is something else."""
    return bool(kind_of(entry.name)) or ("." not in entry.name and entry.stat().st_size <= LARGEST_BARE_FILE)


def _kind(file_name: str, data: bytes) -> Kind:
    return kind_of(file_name) or (Kind.SEQ if is_text(data) else Kind.PRG)


def _can_hold(file_name: str, file: C64File) -> bool:
    """Whether the file would come back as it is, if it were stored under this name."""
    return _kind(file_name, file.data) == file.kind and ("." in file_name or len(file.data) <= LARGEST_BARE_FILE)


@lru_cache(maxsize=2)  # what one store wrote is what the next compares with
def _files_on(image: bytes) -> dict[bytes, C64File]:
    """By name. A new file is still empty and unclosed while it is being written, and does not count yet."""
    volume, files = Volume(image), {}
    for entry in volume.entries():
        data = volume.image.read_chain(entry.start).data
        if (entry.closed or data) and Kind.SEQ <= entry.kind <= Kind.REL:
            name = entry.padded_name.rstrip(PADDING)
            files[name] = C64File(name, Kind(entry.kind), data, entry.record_length)
    return files
