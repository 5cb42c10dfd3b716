"""A volume in memory, kept in step with its file on the host if it has one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from c64emu.errors import InputError, StorageError
from c64emu.media.host import Host
from c64emu.media.images import suffix_of
from c64emu.media.volume import Volume
from c64emu.storage import data_folder, replace_file, unused

_LOCK_TIMEOUT = 2.0  # seconds for which one edit waits for another
_NAME_KEPT = 40  # characters


class Medium:
    def __init__(self, data: bytes, host: Host | None = None, title: str = "") -> None:
        self.host = host
        self.volume = Volume(data)  # a new object whenever the contents come from outside
        self.saved = data  # the contents as of the last commit
        self.title = title  # what to call it, if not by its host
        self._is_editing = False
        self._rescued: tuple[bytes, Path] | None = None

    @property
    def name(self) -> str:
        return self.title or (self.host.name if self.host else "the disk in memory")

    @property
    def has_changes(self) -> bool:
        return self.volume.image.contents != self.saved

    def load(self, data: bytes, saved: bytes) -> None:
        self.volume = Volume(data)
        self.saved = saved

    def refresh(self) -> None:
        """Take up what others have written to the file, unless there is unfinished work here."""
        if self.host and not (self._is_editing or self.volume.being_written or self.has_changes):
            with suppress(InputError):  # it is no image just now, which a commit would deal with
                data = self.host.read()
                if data is not None and data != self.saved:
                    self.load(data, data)

    def claim(self, timeout: float = 0) -> None:
        """Get ready to write, or raise StorageError. It may replace `volume`."""
        if self.host:
            was_claimed = self.host.is_claimed
            self.host.claim(timeout)
            if not was_claimed:
                self.refresh()

    def commit(self) -> None:
        """Bring the file up to date, or raise StorageError and keep the changes for another try."""
        if not self.has_changes:
            return
        if self.host:
            self.host.claim()
            self.host = self.host.store(self.volume.image.contents, self.saved)
        self.saved = self.volume.image.contents

    def close(self) -> None:
        """Commit for the last time. If the host fails, the disk is kept elsewhere, and the StorageError says where."""
        try:
            self.commit()
        except StorageError as error:
            path = self._rescue()
            outcome = f"the disk with its changes is kept as {path}" if path else "no other place took the changes"
            raise StorageError(f"{error}; {outcome}") from None
        finally:
            self.release()

    def release(self) -> None:
        if self.host:
            self.host.release()

    @contextmanager
    def edit(self) -> Iterator[Volume]:
        """One change from the host's side, which is stored whole or not made at all. Edits may nest."""
        if self._is_editing:
            with self.volume.transaction():
                yield self.volume
            return
        was_claimed = self.host is not None and self.host.is_claimed
        self.refresh()
        self.claim(_LOCK_TIMEOUT)
        self._is_editing = True
        try:
            with self.volume.transaction():
                yield self.volume
                self.commit()
        finally:
            self._is_editing = False
            if not was_claimed:
                self.release()

    def host_has_changed(self) -> bool:
        """Whether the file holds something that did not come from here."""
        return self.host is not None and self.host.holds_other_than(self.saved, self.volume.image.contents)

    def _rescue(self) -> Path | None:
        """The places are tried in turn, as the first may be on the same full disk."""
        import tempfile

        contents = self.volume.image.contents
        if self._rescued and self._rescued[0] == contents:
            return self._rescued[1]
        name = Path(self.name).stem[:_NAME_KEPT] + suffix_of(contents)
        for folder in (data_folder() / "rescued", None):
            try:
                folder = folder or Path(tempfile.mkdtemp(prefix="c64emu-"))
                folder.mkdir(parents=True, exist_ok=True)
                replace_file(path := unused(folder / name), contents)
            except OSError:
                if folder:
                    with suppress(OSError):
                        folder.rmdir()
            else:
                self._rescued = contents, path
                return path
        return None
