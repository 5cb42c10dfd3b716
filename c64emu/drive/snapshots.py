"""A drive's part in a snapshot. Going back in time never takes away what has been stored on the host."""

import warnings
from pathlib import Path

from c64emu.drive.channels import Buffer, Channel, Reader, Records, State, Writer
from c64emu.drive.dos import COMMAND_CHANNEL, Drive
from c64emu.drive.fields import BYTE, COUNT, fits, require, require_fields
from c64emu.drive.memory import BUFFER_COUNT, RAM_SIZE
from c64emu.drive.rom import ROM_SIZES
from c64emu.errors import C64Warning
from c64emu.media.directory import ENTRY_SIZE
from c64emu.media.geometry import BLOCK_SIZE
from c64emu.media.image import PAYLOAD, Image
from c64emu.media.images import open_image, suffix_of
from c64emu.media.software import Beside
from c64emu.media.status import MESSAGES, DosError


def save_drive(drive: Drive) -> State:
    medium, beside = drive.medium, drive.beside
    return {
        "unit": drive.unit,
        "image": medium.volume.image.contents,
        "image_as_saved": medium.saved if medium.has_changes else None,
        "write_protect": drive.is_protected,
        "ram": bytes(drive.memory.ram),
        "has_failed": drive.has_failed,
        "reply": drive.reply,
        "message": drive.message,
        "last_program": drive.last_program,
        "beside": beside and {"folder": beside.folder and str(beside.folder), "files": dict(beside.files)},
        "channels": [
            {"channel": number, "kind": channel.KIND, "state": channel.save_state()}
            for number, channel in drive.channels.items()
        ],
    }


def check_drive(state: State) -> None:
    """Raises ValueError, LookupError or TypeError unless a drive can be in this state."""
    require_fields(state, image=bytes, image_as_saved=(bytes, None), write_protect=bool, ram=bytes, has_failed=bool)
    require_fields(state, reply=bytes, message=bytes, last_program=(COUNT, None), beside=(dict, None), channels=list)
    image = open_image(state["image"])
    require(state["image_as_saved"] is None or suffix_of(state["image_as_saved"]) == suffix_of(state["image"]))
    require(len(state["ram"]) == RAM_SIZE and state["reply"])
    if (beside := state["beside"]) is not None:
        require_fields(beside, folder=(str, None), files=dict)
        require("\0" not in (beside["folder"] or "") and all(fits(data, bytes) for data in beside["files"].values()))
    channels = state["channels"]
    require(len({saved["channel"] for saved in channels}) == len(channels) <= BUFFER_COUNT)
    for saved in channels:
        require_fields(saved, channel=range(COMMAND_CHANNEL), state=dict)
        _check_channel(saved["kind"], saved["state"], image)


def check_computer(state: State, drives: dict[int, State]) -> None:
    """The same for the host's side of a drive whose CPU is running."""
    from c64emu.core.drive.head import HALF_TRACKS, SHORTEST_TRACK, TRACK_ROOM

    require_fields(state, unit=range(8, 10), rom=bytes, own_rom=bool, ram=bytes, rings=dict, unheld=list)
    require(state["unit"] in drives and len(state["rom"]) in ROM_SIZES and len(state["ram"]) == RAM_SIZE)
    require(all(fits(half_track, range(HALF_TRACKS)) for half_track in [*map(int, state["rings"]), *state["unheld"]]))
    require(all(fits(ring, bytes) and SHORTEST_TRACK <= len(ring) <= TRACK_ROOM for ring in state["rings"].values()))


def _check_channel(kind: str, state: State, image: Image) -> None:
    slots = range(0, image.block_count * BLOCK_SIZE, ENTRY_SIZE)
    if kind == Writer.KIND:
        require_fields(state, slot=slots, mode=("create", "replace", "append"), blocks=list, data=bytes)
        require(state["blocks"] and len(state["data"]) <= len(state["blocks"]) * PAYLOAD)
        for track, sector in state["blocks"]:
            require(fits(track, BYTE) and fits(sector, BYTE) and (track, sector) in image)
            require(not image.read_error((track, sector)))
    elif kind == Records.KIND:
        require_fields(state, name=bytes, slot=slots, record=COUNT, position=range(PAYLOAD))
    elif kind == Buffer.KIND:
        require_fields(state, number=range(BUFFER_COUNT), position=BYTE, last=BYTE, fresh=bool)
    else:
        require(kind == Reader.KIND)
        require_fields(state, data=bytes, slot=(slots, None), position=COUNT, error=(list, None))
        if state["error"] is not None:
            require(len(state["error"]) == 3 and all(fits(part, BYTE) for part in state["error"]))
            require(state["error"][0] in MESSAGES)


def load_drive(drive: Drive, state: State) -> None:
    """A file on the host that has changed since the snapshot stays as it is, like a disk that was swapped in."""
    carries_on = _restore_disk(drive, state)
    drive.memory.write(0, state["ram"])
    drive.has_failed, drive.reply, drive.message = state["has_failed"], state["reply"], state["message"]
    drive.last_program = state["last_program"] if carries_on else None
    beside = state["beside"]
    drive.program_files = beside and Beside(beside["folder"] and Path(beside["folder"]), beside["files"])
    drive.losses.status_was_replaced(drive.unit)
    drive.channels = {
        saved["channel"]: _restore_channel(drive, saved["kind"], saved["state"])
        for saved in state["channels"]
        if carries_on or saved["kind"] == Buffer.KIND
    }
    if len(drive.channels) < len(state["channels"]):
        message = f"{drive.medium.name} has changed since the snapshot and is kept; the files open then are closed"
        warnings.warn(message, C64Warning, stacklevel=2)


def _restore_disk(drive: Drive, state: State) -> bool:
    """Gives whether the disk is now the snapshot's."""
    medium, image = drive.medium, state["image"]
    saved = state["image_as_saved"] or image
    if medium.host is None:
        drive.write_protect = state["write_protect"]
        medium.load(image, saved)
        return True
    medium.refresh()
    # Records written since the last commit count as saved, and so do files that the host failed to take.
    finished_work = medium.has_changes and not medium.volume.being_written and drive.volume.image.contents != image
    if not finished_work and not medium.host_has_changed() and medium.saved in (saved, image):
        writes = image != medium.saved or any(channel["kind"] == Writer.KIND for channel in state["channels"])
        if not writes or _may_write(drive):
            medium.load(image, medium.saved)
            return True
    drive.abandon_channels()
    drive.store()
    medium.refresh()
    return False


def _may_write(drive: Drive) -> bool:
    try:
        drive.begin_write(any_format=True)
    except DosError:
        return False
    return True


def _restore_channel(drive: Drive, kind: str, state: State) -> Channel:
    if kind == Writer.KIND:
        blocks = [(track, sector) for track, sector in state["blocks"]]
        return Writer(drive.volume, state["slot"], state["mode"], blocks, bytearray(state["data"]))
    if kind == Records.KIND:
        return Records(drive.medium, state["name"], state["slot"], state["record"], state["position"])
    if kind == Buffer.KIND:
        return Buffer(drive.memory.page(state["number"]), **state)
    return Reader(**state)


def images_in(state: State) -> list[bytes]:
    """The disks of drive 8's set in a snapshot, as they were last stored."""
    drive = next(drive for drive in state["drives"] if drive["unit"] == 8)
    return [image or drive["image_as_saved"] or drive["image"] for image in state["set"]]
