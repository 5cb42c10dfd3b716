"""The flags of VICE's x64sc. Each is obeyed, or ignored because it cannot change a result, or refused by name."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from c64emu.errors import InputError
from c64emu.frontends.vice.conditions import key_codes
from c64emu.frontends.vice.settings import MONITOR_ADDRESS, Changes, JamAction, Settings, default_resources


def whole(value: str) -> int:
    if not re.fullmatch(r"\d{1,20}|(0[xX]|\$)[0-9a-fA-F]{1,16}", value, re.ASCII):
        raise InputError("it needs a whole number")
    return int(value) if value.isdigit() else int(value.replace("$", "0x"), 16)


def one_of(choices: Mapping[str, Changes]) -> Callable[[str], Changes]:
    """A key of `choices` lists the spellings of one choice."""
    spellings = {word: changes for words, changes in choices.items() for word in words.split()}

    def choose(value: str) -> Changes:
        if value.lower() not in spellings:
            raise InputError(f"c64emu has only {', '.join(spellings)}")
        return spellings[value.lower()]

    return choose


def only(words: str) -> Callable[[str], Changes]:
    """The values that describe the machine that we have anyway."""
    return one_of({words: {}})


def setting(field: str, convert: Callable[[str], object] = Path) -> Callable[[str], Changes]:
    return lambda value: {field: convert(value)}


def socket_address(value: str) -> tuple[str, int]:
    match = re.fullmatch(r"(?:ip[46]://)?(?:\[([0-9a-f:.]+)\]|([-\w.]{0,63}))(?::(\d{1,5}))?", value, re.ASCII | re.I)
    host, port = MONITOR_ADDRESS
    if not match or not 0 < int(match[3] or port) <= 0xFFFF:
        raise InputError(f"it needs an address such as ip4://{host}:{port}")
    return match[1] or match[2] or host, int(match[3] or port)


def first_break(value: str) -> int | str:
    if value in ("reset", "ready"):
        return value
    if (address := whole(value)) > 0xFFFF:
        raise InputError("it needs reset, ready or an address up to 0xffff")
    return address


def change_folder(value: str) -> Changes:
    try:
        os.chdir(value)
    except OSError as error:
        raise InputError(str(error.strerror)) from None
    return {}


PAL, NTSC, OLD_CIA, NEW_CIA = {"model": "pal"}, {"model": "ntsc"}, {"cia": "6526"}, {"cia": "8521"}
WITH_VALUE: dict[str, Callable[[str], Changes]] = {
    "-autostart": lambda value: {"autostart": value, "runs": True},
    "-autoload": lambda value: {"autostart": value, "runs": False},
    "-8": setting("disk"),
    "-fs8": setting("disk"),
    "-9": setting("disk9"),
    "-1": setting("tape"),
    "-cartcrt": setting("cartridge"),
    "-dos1541": setting("drive_rom"),
    "-dos1541II": setting("drive_rom"),
    "-reusize": setting("reu_size", whole),
    "-model": one_of(
        {
            "c64 breadbox pal": PAL | OLD_CIA,
            "c64c c64new newpal": PAL | NEW_CIA,
            "ntsc c64ntsc": NTSC | OLD_CIA,
            "newntsc c64cntsc c64newntsc": NTSC | NEW_CIA,
        }
    ),
    "-ciamodel": one_of({"0": OLD_CIA, "1": NEW_CIA}),
    "-VICIImodel": one_of({"6569": PAL, "6567": NTSC}),
    "-speed": lambda value: {"speed": whole(value) / 100} if whole(value) else {"warp": True},
    "-seed": setting("seed", whole),
    "-limitcycles": setting("limit", whole),
    "-exitscreenshot": setting("screenshot"),
    "-keybuf": setting("key_codes", key_codes),
    "-moncommands": setting("commands"),
    "-initbreak": setting("first_break", first_break),
    "-jamaction": one_of({str(action.value): {"jam_action": action} for action in JamAction}),
    "-binarymonitoraddress": setting("monitor_address", socket_address),
    "-chdir": change_folder,
    "-sidmodel": only("0 6581"),
    "-sidenginemodel": only("0 256 fast fastold fast6581 resid residold resid6581"),
    "-sidextra": only("0"),
    "-drive8type": only("1541 1542 1570 1571 1581"),
    "-drive9type": only("0 1541 1542 1570 1571 1581"),
    "-drive10type": only("0"),
    "-drive11type": only("0"),
    "-VICIIborders": only("0 normal"),
    "-controlport1device": only("0 1 none joystick"),
    "-controlport2device": only("0 1 none joystick"),
    "-userportdevice": only("0 none"),
    "-memoryexphack": only("0"),
}
SWITCHES = {  # -NAME turns one on, and +NAME off
    "warp": "warp",
    "sound": "sound",
    "reu": "has_reu",
    "easyflashcrtwrite": "keeps_flash",
    "debugcart": "debug_exit",
    "binarymonitor": "monitor",
}
ALONE: dict[str, Changes] = {
    **{sign + name: {field: sign == "-"} for name, field in SWITCHES.items() for sign in "-+"},
    "-pal": PAL,
    "-ntsc": NTSC,
    "-console": {"console": True},
    "-attach8ro": {"write_protect": True},
    "-attach8rw": {"write_protect": False},
    "-default": default_resources(),
    "+cart": {"cartridge": None},
}
MAINS = {"-power50": "pal", "-power60": "ntsc"}

# They concern VICE's own windows, logs, sound output and ways of loading.
IGNORED_WITH_VALUE = re.compile(
    r"""-( log(file|limit) | mon(logname|scrollbacklines|chislines) | (ane|lxa)loglevel | remotemonitoraddress
    | directory | refresh | window(width|height|xpos|ypos) | keymap | (sym|pos)keymap | keyboard(mapping|type)
    | sound(rate|bufsize|fragsize|output|volume|warpmode|dev|arg|sync) | (drive|ds)soundvolume | sidengine
    | resid(8580)?(samp|pass|gain|filterbias) | (extra)?joydev\d | keybuf-delay | drive\d+(extend|idle)
    | autostart(prgmode|prgdiskimage|-delay|-drop-mode) | device(backend)?[89]
    | VICII(filter|palette|saturation|contrast|brightness|gamma|tint|crt\w+|oddlines\w+|glfilter|aspectmode|aspect)
    )""",
    re.VERBOSE,
)
IGNORED_ALONE = re.compile(
    r"""[-+]( silent | verbose | debug | core | logto\w+ | logcolorize | monlog | keepmonopen | refreshonbreak
    | nativemonitor | minimized | maximized | fullscreen | fullscreen-decorations | saveres | confirm(on)?exit
    | kbdstatusbar | keyset | drivesound | datasettesound | sidfilters | cartreset | basicload | tapebasicload
    | autostart(-warp|-handle-tde|-delay-random|withcolon) | (drive[89])?truedrive | virtualdev\d*
    | (trap|bus|iec)device[189] | easyflashcrtoptimize | fslongnames
    | VICII(vcache|dsize|dscan|audioleak|intpal|extpal|showstatusbar|full|vsync|hwscale)
    )
    | \+( remotemonitor | mouse | georam | ramcart | dqbb | isepic | expert | digimax | acia1 | sfxs[es]
    | VICIIvspbug | reuimagerw | drive1[01]truedrive )""",
    re.VERBOSE,
)
ADVICE = {
    r"-remotemonitor": "c64emu has only the binary monitor; use -binarymonitor",
    r"-(kernal|basic|chargen)": "put the three ROMs into a folder, and name that in C64EMU_ROMS",
    r"-cart\w+": "make a .crt file of it, as cartconv does, and give that to -cartcrt",
    r"-(add)?config": "c64emu does not read VICE's settings; give them as flags",
}


def spelled_out(flag: str) -> str:
    """VICE takes the start of a flag for the whole, and two dashes for one."""
    flag = flag.removeprefix("-") if flag.startswith("--") else flag
    known = [*WITH_VALUE, *ALONE]
    if flag in known or flag in MAINS or IGNORED_ALONE.fullmatch(flag) or advice_on(flag):
        return flag
    candidates = sorted(name for name in known if name.startswith(flag))
    return candidates[0] if candidates and all(name.startswith(candidates[0]) for name in candidates) else flag


def advice_on(flag: str) -> str | None:
    return next((advice for pattern, advice in ADVICE.items() if re.fullmatch(pattern, flag)), None)


def parse_flags(arguments: Iterable[str]) -> Settings:
    settings, words, mains = Settings(), iter(arguments), None
    for word in words:
        flag = spelled_out(word)
        changes: Changes = {}
        if not word.startswith(("-", "+")):
            if settings.autostart not in (None, word):
                raise InputError(f"only one file can be started, and both {settings.autostart} and {word} are given")
            changes = {"autostart": word}
        elif flag in WITH_VALUE or IGNORED_WITH_VALUE.fullmatch(flag):
            if (value := next(words, None)) is None:
                raise InputError(f"{flag} needs a value after it")
            try:
                changes = WITH_VALUE[flag](value) if flag in WITH_VALUE else {}
            except InputError as error:
                raise InputError(f"{flag} {value} is refused: {error}") from None
        elif flag in ALONE:
            changes = ALONE[flag]
        elif flag in MAINS:
            mains = flag
        elif not IGNORED_ALONE.fullmatch(flag):
            reason = advice_on(flag) or "c64emu does not have it, and leaving it out might change the result"
            raise InputError(f"{word} is refused: {reason}")
        settings.change(changes)
    if mains and MAINS[mains] != settings.options.model:
        raise InputError(f"{mains} is refused: c64emu's PAL machine has 50 Hz mains, and its NTSC machine 60 Hz")
    return settings
