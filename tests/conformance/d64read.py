"""What a 35-track .d64 holds, read without the emulator's own code, so that the two check each other."""

import hashlib
from collections.abc import Iterator

from conformance.notation import show_output

SECTORS = [21] * 17 + [19] * 7 + [18] * 6 + [17] * 5
KINDS = ["del", "seq", "prg", "usr", "rel", "?", "?", "?"]


def offset(track: int, sector: int) -> int:
    return (sum(SECTORS[: track - 1]) + sector) * 256


def chain(image: bytes, track: int, sector: int) -> Iterator[bytes]:
    seen = set()
    while 1 <= track <= 35 and sector < SECTORS[track - 1] and (track, sector) not in seen:
        seen.add((track, sector))
        block = image[offset(track, sector) :][:256]
        yield block
        track, sector = block[0], block[1]


def read_disk(image: bytes) -> dict[str, object]:
    """The label, the free blocks, and each file's name, type, size and contents."""
    header = image[offset(18, 0) :][:256]
    files = []
    for block in chain(image, 18, 1):
        for entry in (block[at : at + 32] for at in range(0, 256, 32) if block[at + 2]):
            name = show_output(entry[5:21].rstrip(b"\xa0"))
            line = f'{entry[30] + 256 * entry[31]} "{name}" {KINDS[entry[2] & 7]}'
            if not entry[2] & 0x80:
                files.append(line + " unclosed")
                continue
            data = b"".join(b[2:] if b[0] else b[2 : b[1] + 1] for b in chain(image, entry[3], entry[4]))
            files.append(f"{line} {len(data)} bytes {hashlib.sha256(data).hexdigest()[:12]} {show_output(data[:48])}")
    free = sum(header[4 * track] for track in range(1, 36) if track != 18)
    return {"label": show_output(header[0x90:0xA7].replace(b"\xa0", b" ")), "free": free, "files": files}
