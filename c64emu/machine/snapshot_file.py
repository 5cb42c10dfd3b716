"""The file that holds a snapshot: gzipped JSON, described in docs/snapshots.md."""

import base64
import gzip
import hashlib
import json
import os
import zlib
from pathlib import Path
from typing import Any

from c64emu.core import signals
from c64emu.drive.peripherals import Peripherals
from c64emu.drive.rom import read_rom
from c64emu.drive.snapshots import images_in
from c64emu.errors import InputError
from c64emu.machine.models import MODELS
from c64emu.machine.roms import ANNEX_SIZE, ROM_STARTS, SIZES, RomSet, find_roms
from c64emu.machine.snapshot import Snapshot
from c64emu.machine.state import State
from c64emu.media.disk import Disk
from c64emu.media.own import kept_copy
from c64emu.storage import write_atomically

FORMAT = "c64emu snapshot"
VERSION = 2
LARGEST = 128 << 20  # bytes of JSON; the disks of the largest archive that is opened take 86 MiB
BYTES_KEY = "base64"


def digest(roms: RomSet) -> str:
    return hashlib.sha256(roms.basic + roms.kernal + roms.chargen + roms.annex).hexdigest()


def describe(roms: RomSet) -> State:
    """Our own ROMs go into the file, so that it still runs when they have changed. Others are only named."""
    if not roms.marks:
        return {"name": roms.name, "sha256": digest(roms)}
    return roms._asdict() | {"sha256": digest(roms)}


def stored_roms(stored: dict[str, Any]) -> RomSet:
    """Our own ROMs as a snapshot holds them. Raises ValueError unless they are fit for the core."""
    if "entries" in stored:  # version 1 only knew where programs may jump
        marks = bytearray(signals.RAM_SIZE)
        for start in ROM_STARTS.values():
            marks[start : start + signals.ROM_SIZE] = [signals.MARK_OURS | signals.MARK_NO_JUMP] * signals.ROM_SIZE
        for address in stored["entries"]:
            marks[address] &= signals.MARK_OURS
        stored = stored | {"annex": b"", "marks": bytes(marks), "detours": ()}
    detours = tuple((entry, routine) for entry, routine in stored["detours"])
    roms = RomSet(*(stored[name] for name in RomSet._fields))._replace(detours=detours)
    if (
        tuple(map(len, roms[:3])) != tuple(SIZES.values())
        or len(roms.annex) > ANNEX_SIZE
        or len(roms.marks) != signals.RAM_SIZE
        or any(roms.marks[:0xA000] + roms.marks[0xC000 : signals.ANNEX_START] + roms.marks[signals.ANNEX_END : 0xE000])
        or not all(type(address) is int and 0 <= address < signals.RAM_SIZE for pair in detours for address in pair)
    ):
        raise ValueError("its ROMs are damaged")
    return roms


def roms_for(described: State, offered: RomSet, path: object) -> RomSet:
    if digest(offered) == described["sha256"]:
        return offered
    if "basic" not in described:
        raise InputError(
            f"{path} needs the ROM set {described['name']!r} (SHA-256 {described['sha256'][:12]}...); "
            "give its folder with roms= or --roms"
        )
    roms = stored_roms(described)
    if digest(roms) != described["sha256"]:
        raise ValueError("its ROMs are damaged")
    return roms


def without_drive_rom(peripherals: State) -> State:
    """A drive ROM that the user gave is only named too."""
    computer = peripherals.get("computer")
    if not computer or computer["own_rom"]:
        return peripherals
    return peripherals | {"computer": computer | {"rom": hashlib.sha256(computer["rom"]).hexdigest()}}


def put_drive_rom_back(peripherals: State, offered: bytes | None, path: object) -> None:
    computer = peripherals.get("computer")
    if computer and not computer["own_rom"]:
        if not offered or hashlib.sha256(offered).hexdigest() != computer["rom"]:
            raise InputError(
                f"{path} needs the drive ROM that it was saved with; give its file with drive_rom= or --drive-rom"
            )
        computer["rom"] = offered


def read_document(path: str | os.PathLike[str]) -> Any:
    try:
        with gzip.open(path) as file:
            text = file.read(LARGEST + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError("it is cut short, or another kind of file") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(text) > LARGEST:
        raise ValueError(f"it holds over {LARGEST >> 20} MiB")
    return json.loads(text, object_hook=lambda item: base64.b64decode(item[BYTES_KEY]) if BYTES_KEY in item else item)


def save_snapshot(snapshot: Snapshot, path: str | os.PathLike[str]) -> None:
    document = {"format": FORMAT, "version": VERSION} | snapshot._asdict()
    document |= {"roms": describe(snapshot.roms), "model": snapshot.model.name}
    document["peripherals"] = without_drive_rom(snapshot.peripherals)
    text = json.dumps(document, default=lambda data: {BYTES_KEY: base64.b64encode(data).decode()})
    write_atomically(Path(path), gzip.compress(text.encode(), compresslevel=3, mtime=0))


def load_snapshot(
    path: str | os.PathLike[str],
    roms: str | os.PathLike[str] | RomSet | None,
    drive_rom: str | os.PathLike[str] | bytes | None,
) -> Snapshot:
    # Saving is spared these two, which import the uncompiled core.
    from c64emu.machine.migration import migrate
    from c64emu.machine.state_checks import check_state

    offered = roms if isinstance(roms, RomSet) else find_roms(roms)
    offered_to_drive = drive_rom if drive_rom is None or isinstance(drive_rom, bytes) else read_rom(drive_rom)
    try:
        document = read_document(path)
        if document["format"] != FORMAT:
            raise ValueError("it is another kind of file")
        if document["version"] > VERSION:
            raise InputError(f"{path} is a snapshot of version {document['version']}; upgrade c64emu to open it")
        migrate(document)
        check_state(document["machine"])
        if bool(document["machine"].get("drive")) != bool(document["peripherals"].get("computer")):
            raise ValueError("half of its drive is missing")
        put_drive_rom_back(document["peripherals"], offered_to_drive, path)
        Peripherals().load_state(document["peripherals"])  # a trial, so that no machine is left half restored
        needed = roms_for(document["roms"], offered, path)
        return Snapshot(needed, MODELS[document["model"]], document["machine"], document["peripherals"])
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        reason = f": {error}" if type(error) is ValueError else ""
        raise InputError(f"{path} is not a whole c64emu snapshot{reason}") from None


def disks_in_snapshot(path: Path, roms: Path | None, drive_rom: Path | None) -> list[Disk]:
    """The file is never changed, so what the resumed program saves goes to copies, as with an archive."""
    images = images_in(load_snapshot(path, roms, drive_rom).peripherals)
    whole = hashlib.sha256(path.read_bytes()).hexdigest()
    return [
        Disk.of(kept_copy(str(path), hashlib.sha256(f"{whole}/{number}".encode()).hexdigest(), image))
        for number, image in enumerate(images)
    ]
