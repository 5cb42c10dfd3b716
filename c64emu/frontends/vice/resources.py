"""The few of VICE's resources, which are its settings, that a client can read. Only the warp can be changed."""

from c64emu.errors import InputError
from c64emu.frontends.vice.emulator import Emulator
from c64emu.frontends.vice.protocol import Body, Error, Refused, counted, pack

STRING, INTEGER = 0, 1
WARP = "warpmode"
VIDEO_STANDARDS = {"pal": 1, "ntsc": 2}


def value_of(emulator: Emulator, name: str) -> int:
    settings, model = emulator.settings, emulator.c64.model
    values = {
        WARP: emulator.warp,
        "machinevideostandard": VIDEO_STANDARDS[model.name],
        "machinepowerfrequency": model.mains_hz,
        "cia1model": settings.options.cia == "8521",
        "cia2model": settings.options.cia == "8521",
        "sidmodel": 0,  # the 6581
        "viciibordermode": 0,  # normal
        "reu": settings.has_reu,
        "reusize": settings.reu_size,
        "debugcartenable": settings.options.debug_exit,
        "jamaction": settings.jam_action,
        "binarymonitorserver": True,
        "monitorserver": False,
    }
    if name.lower() not in values:
        raise Refused(Error.NO_OBJECT)
    return int(values[name.lower()]) & 0xFFFFFFFF


def get_resource(emulator: Emulator, body: Body) -> bytes:
    return bytes([INTEGER]) + counted(pack("I", value_of(emulator, body.text())))


def set_resource(emulator: Emulator, body: Body) -> None:
    kind, name, given = body.byte(), body.text(), body.counted()
    if not (kind == INTEGER or (kind == STRING and given.isdigit())):
        raise Refused(Error.PARAMETER)
    value = int.from_bytes(given, "little") if kind == INTEGER else int(given)
    if name.lower() == WARP:
        emulator.warp = bool(value)
    elif value != value_of(emulator, name):
        raise InputError(f"{name} cannot be changed while c64emu runs")
