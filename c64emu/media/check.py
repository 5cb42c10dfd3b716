"""What is wrong with a disk. Nothing is changed."""

from collections.abc import Collection, Iterator

from c64emu.errors import first_few
from c64emu.formats.escapes import spell
from c64emu.media.directory import Entry, Kind
from c64emu.media.geometry import Address
from c64emu.media.relative import RECORD_LENGTHS
from c64emu.media.volume import Volume

_EXAMPLES = 4


def find_faults(volume: Volume) -> Iterator[str]:
    image, tracks = volume.image, volume.geometry.mapped_tracks
    owners = dict.fromkeys(volume.system_blocks(), "the directory")
    if (link := image.link(volume.directory_blocks()[-1]))[0]:
        yield f"the directory {_bad_link(link, {}, owners)}"
    for entry in volume.entries():
        if partition := volume.partition(entry):
            owners.update(dict.fromkeys(partition, f'"{spell(entry.name)}"'))
        elif entry.kind != Kind.DEL:
            yield from _file_faults(volume, entry, owners)
    mapped = [address for address in image if address[0] in tracks]
    if blocks := [address for address in mapped if address in owners and volume.map.is_free(address)]:
        yield f"in use but marked free, so other tools may write over them: {_some(blocks)}"
    if blocks := [
        address for address in mapped if not (address in volume.owned_blocks() or volume.map.is_free(address))
    ]:
        yield f"marked as used but in no file, so the drive's V command would free them: {_some(blocks)}"
    for track in tracks:
        count, bits = volume.map.row(track)
        if count != bits.bit_count():
            yield f"the map counts {count} free blocks on track {track}, but marks {bits.bit_count()}"
    if blocks := [address for address in image if image.read_error(address)]:
        yield f"unreadable on the disk that this image was made from: {_some(blocks)}"


def _file_faults(volume: Volume, entry: Entry, owners: dict[Address, str]) -> Iterator[str]:
    name = f'"{spell(entry.name)}"'
    if not entry.closed:
        yield f"{name} was never closed; get what it holds before the drive's V command removes it"
    if entry.kind > Kind.REL:
        yield f"{name} has the unknown type ${entry.flags:02X}"
    if entry.kind == Kind.REL and entry.record_length not in RECORD_LENGTHS:
        yield f"{name} has the impossible record length {entry.record_length}"
    count, is_whole = 0, True
    for start in volume.chain_starts(entry):
        blocks = volume.image.walk(start, stop=owners)
        count += len(blocks)
        link = volume.image.link(blocks[-1]) if blocks else start
        if link[0] or not blocks:
            is_whole = False
            yield f"{name} {_bad_link(link, owners, blocks)}"
        owners.update(dict.fromkeys(blocks, name))
    if is_whole and entry.closed and count != entry.blocks:
        yield f"{name} is listed with {entry.blocks} blocks, but has {count}"


def _bad_link(link: Address, owners: dict[Address, str], own: Collection[Address]) -> str:
    if link in own:
        return f"loops back to block {_place(link)}"
    if link in owners:
        return f"shares block {_place(link)} and all after it with {owners[link]}"
    return f"leads to block {_place(link)}, which does not exist"


def _place(address: Address) -> str:
    return "{}/{}".format(*address)


def _some(blocks: list[Address]) -> str:
    places = first_few(list(map(_place, blocks)), _EXAMPLES)
    return f"block {places}" if len(blocks) == 1 else f"{len(blocks)} blocks ({places})"
