"""A disk in memory that is made to measure for some files, such as those of a folder or a tape."""

from collections.abc import Container, Iterable
from itertools import chain, count, islice

from c64emu.errors import InputError
from c64emu.media.directory import ENTRY_SIZE, NAME_LENGTH, PADDING, Entry, Kind
from c64emu.media.geometry import BLOCK_SIZE, FOLDER_SECTORS, FOLDER_TRACKS, folder_geometry
from c64emu.media.hostnames import C64File
from c64emu.media.image import PAYLOAD, blocks_needed
from c64emu.media.relative import store_file
from c64emu.media.volume import DEFAULT_ID, Volume

MOST_FILES = 2000  # the directory's track has room for 2,040
MOST_BYTES = 12 << 20
SPARE_TRACKS = 32  # about 2 MiB for new files


def require_room(source: str, files: int, size: int) -> None:
    if files > MOST_FILES or size > MOST_BYTES:
        raise InputError(
            f"{source} is too large to be a disk: the limits are {MOST_FILES:,} C64 files and {MOST_BYTES >> 20} MiB"
        )


def free_name(names: list[bytes], taken: Container[bytes], mark: bytes) -> bytes:
    """The first of the names that is not taken, or else the first with the mark and a number after it."""
    endings = (b"%b%d" % (mark, number) for number in count(2))
    numbered = (names[0][: NAME_LENGTH - len(ending)] + ending for ending in endings)
    return next(name for name in chain((name.rstrip(PADDING) for name in names), numbered) if name not in taken)


def image_of(label: bytes, files: Iterable[C64File]) -> bytes:
    files = list(files)
    blocks = sum(blocks_needed(len(file.data)) for file in files)
    geometry = folder_geometry(min(FOLDER_TRACKS.start + blocks // FOLDER_SECTORS + SPARE_TRACKS, FOLDER_TRACKS[-1]))
    volume = Volume(bytes(geometry.standard_size))
    volume.format(label, DEFAULT_ID)
    _fill(volume, [file for file in files if file.kind != Kind.REL])
    for file in files:
        if file.kind == Kind.REL:
            store_file(volume, file.name, file.kind, file.data, file.record_length, None)
    return volume.image.contents


def _fill(volume: Volume, files: list[C64File]) -> None:
    """Lay the files end to end on an empty volume, which is far quicker than finding room for each."""
    geometry, image = volume.geometry, volume.image
    directory = [(geometry.directory_track, sector) for sector in range(len(files) * ENTRY_SIZE // BLOCK_SIZE + 1)]
    image.write_chain(directory, bytes(PAYLOAD * len(directory)))
    free = iter(geometry.addresses[geometry.numbers[FOLDER_TRACKS.start, 0] :])
    for slot, file in zip(count(geometry.directory_span.start, ENTRY_SIZE), files):
        blocks = list(islice(free, blocks_needed(len(file.data))))
        image.write_chain(blocks, file.data)
        volume.update(Entry.new(slot, file.name, file.kind, blocks[0]).finished(blocks[0], len(blocks)))
    volume.map.rebuild(volume.owned_blocks())
