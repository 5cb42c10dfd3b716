"""The translated ROMs, the compiled interpreter and the uncompiled core must be impossible to tell apart."""

import random

import pytest
from conformance.notation import encode_keys
from conformance.player import all_cases

from c64emu import C64, Halted
from c64emu.formats.program import parse_program

CASES = {name: case for name, case in all_cases() if "program" in case}
PROGRAMS = {
    "banks switched under BASIC": """
        10 i=0
        20 poke 56333,127:poke 1,51:a=a+peek(53248+i):poke 1,55:poke 56333,129:i=i+1 and 255:goto 20""",
    "CHRGET patched and mended": """
        10 for i=0 to 10:read b:poke 49152+i,b:next:data 230,251,230,122,208,2,230,123,76,121,0
        20 for i=0 to 15:read b:poke 828+i,b:next:data 162,2,181,115,180,252,149,252,148,115,202,16,245,96,0,0
        30 poke 252,76:poke 253,0:poke 254,192
        40 sys 828:print peek(251);sqr(i):goto 40""",
    "interrupts every 700 cycles": "10 poke 56324,188:poke 56325,2\n20 print sin(i);mid$(str$(i),2):i=i+1:goto 20",
    "NMIs and raster interrupts": """
        10 poke 49152,44:poke 49153,13:poke 49154,221:poke 49155,64:poke 792,0:poke 793,192
        20 poke 56580,77:poke 56581,1:poke 56589,129:poke 56590,17:poke 53269,255
        30 poke 53249+2*(i and 7),rnd(0)*255:i=i+1:a$=str$(i/7):goto 30""",
    "long multiplications": "10 x=rnd(1)*rnd(1):y=sin(x*1e3)*(2^int(x*32)+1):z=x*(1+2^-(i and 31)):i=i+1:goto 10",
    "a stack that is nearly full": """
        10 n=n+1:if n<22 then gosub 10
        20 x=(x+1)*.5:goto 20""",
    "a stack that wraps round": """
        10 for i=0 to 7:read b:poke 49152+i,b:next:data 162,6,154,76,174,167,0,0
        20 sys 49152
        30 poke 49152,96:goto 40
        40 rem
        50 goto 30""",
    "variables across pages, at $c000": """
        10 poke 45,245:poke 46,192:poke 55,0:poke 56,208:clr
        20 dim a(90):for i=0 to 90:a(i)=a(90-i)+i/3:a$=left$(a$,i)+"ab":next:run""",
    "decimal mode left on": "10 poke 783,8:poke 49152,96:sys 49152:print 1+i:i=i+1:goto 10",
    "WAIT and GET": "10 wait 162,8:get a$:wait 162,8,8:print ti;:goto 10",
    "WAIT on chips": "10 wait 53265,128:wait 56325,32:wait 53266,64,64:wait 56320,1:wait 55296,14:print ti;:goto 10",
}


def flattened(values, prefix=""):
    for name, value in values.items():
        yield from flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def state(c64):
    return dict(flattened(c64.snapshot().machine))


def halt_in(c64, cycles):
    """Run, and give the reason if the CPU has stopped."""
    try:
        c64.run(cycles=cycles)
    except Halted as error:
        return str(error)
    return None


def run_together(cores, listing, keys, stops, longest, seed=0):
    """Stop the machines at the same random moments, and compare all that they hold."""
    machines = [C64(core=core) for core in cores]
    for c64 in machines:
        c64.load(parse_program(listing.encode(), dialect="petcat"))
        c64.queue_keys(keys)
    chance = random.Random(seed)
    for _ in range(stops):
        cycles = chance.choice([1, chance.randrange(300), chance.randrange(longest)])
        first, second = (halt_in(c64, cycles) for c64 in machines)
        assert first == second
        assert state(machines[0]) == state(machines[1])
        if first:
            break
    return machines


def test_the_default_core_is_translated():
    assert C64().translated
    assert not C64(core="interpreted").translated


@pytest.mark.parametrize("name", CASES)
def test_translation_is_invisible_in_the_recorded_cases(name):
    case = CASES[name]
    keys = b"".join(encode_keys(step["keys"]) for step in case["steps"])
    run_together(["translated", "interpreted"], case["program"], keys, 60, 300_000, seed=name)


@pytest.mark.parametrize("name", PROGRAMS)
def test_translation_is_invisible_in_awkward_programs(name):
    c64, _ = run_together(["translated", "interpreted"], PROGRAMS[name], "run\n", 1500, 40_000)
    assert name.startswith(("decimal", "a stack that wraps")) or "ERROR" not in c64.output


@pytest.mark.parametrize("name", ["interrupts every 700 cycles", "NMIs and raster interrupts"])
def test_the_uncompiled_core_reaches_the_same_state(name):
    run_together(["translated", "python"], PROGRAMS[name], "run\n", 30, 80_000)


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_does_not_matter_where_a_run_is_cut(name):
    cut, _ = run_together(["translated", "interpreted"], PROGRAMS[name], "run\n", 300, 40_000)
    whole = C64()
    whole.load(parse_program(PROGRAMS[name].encode()))
    whole.queue_keys("run\n")
    whole.run(cycles=cut.cycles - whole.cycles)
    assert state(whole) == state(cut)


# Loops at $C000 that wait, each with whatever ends its wait: the KERNAL's interrupt, the raster or a key.
WAITS = {
    "jump to itself": "4C00C0",
    "for the jiffy clock": "A5A2 C5A2 F0FC EE0004 4C00C0",
    "for a raster line": "A980 CD12D0 D0FB EE20D0 CD12D0 F0FB 4C00C0",
    "for the raster to pass a line": "AD12D0 C9F0 90F9 EE0004 AE12D0 E010 B0F9 4C00C0",
    "for a pattern of the raster": "AD12D0 2982 D0F9 EE0004 2C11D0 10FB 2C11D0 30FB 4C00C0",
    "for a key in the matrix": "78 A97F 8D00DC AD01DC C9EF D0F9 58 EE0004 4C00C0",
    "for a count": "A003 CA D0FD C8 D0FD 88 D0FD A280 E8 D0FD EE0004 4C00C0",
    "for a count across a page": "A988 8DFFC0 A9D0 8D00C1 A9FD 8D01C1 A960 8D02C1 20FFC0 EE0004 4C14C0",
    "for a key in the buffer": "A5C6 F0FC C6C6 EE0004 4C00C0",
}


@pytest.mark.parametrize("sprites", [0, 0x05, 0xFF])
@pytest.mark.parametrize("name", WAITS)
def test_skipping_a_wait_is_invisible(name, sprites):
    code = bytes.fromhex(WAITS[name])
    listing = f"""
        10 for i=0 to {len(code) - 1}:read b:poke 49152+i,b:next:data {",".join(map(str, code))}
        20 for i=0 to 7:poke 53249+2*i,40+i*13:next:poke 53269,{sprites}:sys 49152"""
    c64, _ = run_together(["translated", "interpreted"], listing, "run\n   ", 150, 60_000, seed=name)
    assert "ERROR" not in c64.output
