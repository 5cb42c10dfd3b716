"""Plays a recorded case.

A case has a `program` in petcat's conventions, and `steps`. Each step has the `keys` typed and, from the original (VICE
3.10's x64sc with Commodore's ROMs): the `seconds` it took, the `output` printed, and the `screen`, `colors` and
`cursor` afterwards. Some cases add `memory` ranges, or the disk before and after.
"""

import base64
import json
import zlib
from pathlib import Path

from conformance.d64read import read_disk
from conformance.notation import encode_keys, parse_row, show_output, show_row

from c64emu import C64

PAL_HZ = 985248
PACE = (0.8, 1.2)


def screen_faults(c64, step):
    start = c64.ram[0x288] * 256
    codes = bytearray(c64.ram[start : start + 1000])
    colors = bytearray(c64.screen.colors.tobytes())
    want_codes = b"".join(parse_row(row) for row in step["screen"])
    want_colors = b"".join(bytes([int(run[0], 16)]) * int(run[2:]) for run in step["colors"].split())
    if (at := step["cursor"]) is not None and 0 <= at < 1000:  # the cursor blinks
        codes[at] = codes[at] & 0x7F | want_codes[at] & 0x80
        colors[at] = want_colors[at]
    for row in range(25):
        got, want = codes[row * 40 :][:40], want_codes[row * 40 :][:40]
        if got != want:
            yield f"row {row}: {show_row(got)!r}, expected {show_row(want)!r}"
    if wrong := [at for at in range(1000) if colors[at] != want_colors[at]]:
        at = wrong[0]
        yield f"{len(wrong)} colours differ, first at {divmod(at, 40)}: {colors[at]}, expected {want_colors[at]}"
    for name, address in (("border", 0xD020), ("background", 0xD021)):
        if c64.memory[address] & 15 != step[name]:
            yield f"{name} is {c64.memory[address] & 15}, expected {step[name]}"


def step_faults(c64, step, timed):
    printed = len(c64.printed)
    c64.type(encode_keys(step["keys"]))
    if timed:
        began = c64.cycles
        c64.wait_idle(timeout=step["seconds"] * 3)
        ratio = (c64.cycles - began) / PAL_HZ / step["seconds"]
        if not PACE[0] <= ratio <= PACE[1]:
            yield f"takes {ratio:.2f} times as long as the original ({step['seconds']} s)"
    else:
        c64.run(seconds=step["seconds"] * 1.5 + 0.5)
    got, want = show_output(bytes(c64.printed[printed:]).replace(b"\n", b"")), step["output"]
    if got != want:
        at = next((i for i, (a, b) in enumerate(zip(got, want, strict=False)) if a != b), min(len(got), len(want)))
        yield f"printed ...{got[max(0, at - 30) : at + 40]!r}, expected ...{want[max(0, at - 30) : at + 40]!r}"
    yield from screen_faults(c64, step)


def faults(case, listing, work, timed, **machine):
    disk = work / "disk.d64" if "disk" in case else None
    if disk:
        disk.write_bytes(zlib.decompress(base64.b64decode(case["disk_before"])))
    with C64(disk=disk, write_protect=case.get("disk") == "locked", **machine) as c64:
        if listing:
            c64.load(listing)
        elif "program" in case:
            (work / "case.bas").write_text(case["program"].strip("\n") + "\n")
            c64.load(work / "case.bas", dialect="petcat")
        c64.type(encode_keys("{clr}"))
        c64.run(seconds=0.2)
        for number, step in enumerate(case["steps"], 1):
            yield from (f"step {number}: {fault}" for fault in step_faults(c64, step, timed))
        for start, want in case.get("memory", {}).items():
            got = bytes(c64.ram[int(start) : int(start) + len(want) // 2]).hex()
            if got != want:
                at = next(i for i in range(0, len(want), 2) if got[i : i + 2] != want[i : i + 2])
                yield f"memory from {int(start) + at // 2}: {got[at : at + 20]}, expected {want[at : at + 20]}"
    if disk and (after := read_disk(disk.read_bytes())) != case["disk_after"]:
        yield f"disk holds {after}, expected {case['disk_after']}"


def all_cases():
    for file in sorted((Path(__file__).parent / "cases").glob("*.json")):
        for case in json.loads(file.read_text()):
            yield f"{file.stem}/{case['name']}", case
