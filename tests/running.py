from c64emu import C64
from c64emu.formats.program import parse_program


def started(listing, **machine):
    """A machine on which the listing has just been RUN."""
    c64 = C64(**machine)
    c64.load(parse_program(listing.encode()))
    c64.type("{clr}run\n")
    return c64


def outcome(c64):
    """All that a run leaves behind."""
    c64.wait_idle()
    return c64.output, c64.ram[:], c64.cycles, bytes(c64.disk)
