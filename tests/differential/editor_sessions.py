"""Random sessions for the screen editor and the KERNAL: a program, if any, and the keys typed in each step."""

import re
from dataclasses import dataclass

MOVES = ["{down}", "{up}", "{left}", "{rght}"]
EDITS = ["{del}", "{inst}"]
MODES = ["{rvon}", "{rvof}", "{wht}", "{red}", "{grn}", "{orng}", "{gry3}", "{f1}", "{$0e}", "{$08}", "{$09}"]
TEXT = [*"abxz17 ,:;*", "A", "Q", "{$a0}", "{$b3}", "{$ff}"]  # no keyword can be spelt with these
LENGTHS = [1, 1, 1, 2, 3, 7, 20, 24, 38, 39, 40, 41, 78, 79, 80]
# Where each call of the jump table leads. Programs use either address.
BEHIND_JUMP_TABLE = {
    0xFF90: 0xFE18, 0xFF93: 0xEDB9, 0xFF96: 0xEDC7, 0xFFA5: 0xEE13, 0xFFA8: 0xEDDD, 0xFFAB: 0xEDEF, 0xFFAE: 0xEDFE,
    0xFFB1: 0xED0C, 0xFFB4: 0xED09, 0xFFBA: 0xFE00, 0xFFC0: 0xF34A, 0xFFC3: 0xF291, 0xFFC6: 0xF20E, 0xFFC9: 0xF250,
    0xFFD2: 0xF1CA, 0xFFD5: 0xF49E, 0xFFD8: 0xF5DD, 0xFFE4: 0xF13E,
}  # fmt: skip


@dataclass(frozen=True)
class Session:
    program: str
    steps: list[str]


def burst(rng, returns=("\n", "{sret}")):
    """One key, often repeated far enough to reach the edge of a row, a line or the screen."""
    group = rng.choices(
        [TEXT, MOVES, EDITS, MODES, returns, ['"'], ["{home}"], ["{clr}"]], [30, 30, 14, 6, 10, 4, 3, 1]
    )
    key = rng.choice(group[0])
    return key * (rng.choice(LENGTHS) if group[0] in (TEXT, MOVES, EDITS) else 1)


def bursts(rng, most, **options):
    return "".join(burst(rng, **options) for _ in range(rng.randint(1, most)))


def numbered(statements):
    return "".join(f"{10 * number} {statement}\n" for number, statement in enumerate(statements, 1))


def printing_of(keys):
    """A PRINT of a burst, which may hold what a string constant cannot."""
    for key, code in (('"', 34), ("\n", 13), ("{sret}", 141)):
        if keys == key:
            return f"print chr$({code});"
    return f'print "{keys}";'


def typing(rng):
    """Keys typed at READY."""
    return Session("", [rng.choice(["", "{down}" * 22]) + bursts(rng, 12) for _ in range(3)])


def editor_statement(rng):
    row, column = rng.choice([0, 1, 23, 24, rng.randrange(25)]), rng.choice([0, 39, rng.randrange(40)])
    entry = 217 + max(row, 1)  # in the table of rows
    return rng.choice(
        [
            f"print chr$({rng.randrange(256)});",
            f"print chr$({rng.randrange(256)});",
            f"poke 214,{row}:poke 211,{column}:sys {rng.choice([58640, 58732])}",
            f"poke 781,{row}:poke 782,{column}:poke 783,0:sys 65520",
            f"poke 781,{row}:poke 782,{column}:sys 65520",
            f"poke 214,{min(row, 23)}:print",
            f"poke 214,{row}:print:print",
            f"poke 211,{column + 40}:print",
            'print:print "{home}{down}{left}{inst}":poke 218,160',  # the usual way to scroll down
            f"print:poke 677,{entry - 217}:sys 59777:poke {entry},peek({entry}) or 128:sys 58726",
            f"poke {entry},peek({entry}) or 128:sys 58726",
            f"poke 780,{rng.randrange(256)}:poke 781,{rng.randrange(16)}:sys 59923",
            "print:if peek(213)=39 then sys 59749:print",
            f"if peek(211)<40 then poke 211,{column}",  # from a second row, it could lead the cursor off the screen
            f"poke {rng.choice([199, 212, 216, 658])},{rng.randrange(3)}",
            f"poke 646,{rng.randrange(16)}",
            f"poke 781,{row}:sys 59903:print",
            f"poke 780,{rng.randrange(256)}:sys {rng.choice([59158, 59595])}",
            f"sys {rng.choice([58692, 58726])}",
            "sys 59626:print",
            "poke 783,1:sys 65520:print peek(781);peek(782);pos(0);",
            f"print tab({column});",
            "print ,",
        ]
    )


def printing(rng):
    """Control codes and text from a program, among the POKEs and calls that programs mix with them."""
    count = rng.randint(3, 40)
    statements = [editor_statement(rng) if rng.random() < 0.3 else printing_of(burst(rng)) for _ in range(count)]
    return Session(numbered([*statements, "wait 198,1"]), ["run\n"])


def reading(rng):
    """A prompt anywhere on a used screen, a line edited there, and the bytes that CHRIN makes of it."""
    background = [printing_of(burst(rng)) for _ in range(rng.randint(0, 14))]
    device = rng.choice([0, 0, 3])
    read = [
        f"open 1,{device}:poke 781,1:sys 65478",
        "for i=0 to 90:sys 65487:poke 49152+i,peek(780):if peek(780)<>13 then next",
        "sys 65484:wait 198,1",
    ]
    keys = bursts(rng, 6, returns=["{sret}"]) + "\n" if device == 0 else ""
    return Session(numbered([*background, *read]), ["run\n", keys])


def kernal_call(rng):
    """A SYS to a file call with its registers set, which then logs its carry, any error number, and ST."""
    file, device = rng.choice([rng.randrange(4), rng.randrange(13)]), rng.choice([0, 3, 3, 8, 8])
    secondary = rng.choice([2, 3, 15, 255] if device == 8 else [0, 7, 255])
    name = rng.choice(["", "i", "f,s,w", "f,s,r", "none"])
    return rng.choice(
        [
            f'n$="{name}":gosub 9100:a={file}:x={device}:y={secondary}:s=65466:gosub 9000:s=65472:gosub 9000',
            f'n$="{name}":gosub 9100:a={file}:x={device}:y={secondary}:s=65466:gosub 9000:s=65472:gosub 9000',
            f"a={file}:s=65475:gosub 9000",
            f"a={rng.choice([4, 8, 9])}:s=65457:gosub 9000:a=111:s=65427:gosub 9000:a=73:s=65448:gosub 9000:"
            "s=65454:gosub 9000",
            "a=8:s=65460:gosub 9000:a=111:s=65430:gosub 9000:s=65445:gosub 9000:print peek(780):s=65451:gosub 9000",
            f"x={file}:s=65478:gosub 9000:s=65508:gosub 9000:sys 65484",
            f"x={file}:s=65481:gosub 9000:a={rng.randrange(64, 91)}:s=65490:gosub 9000:sys 65484",
            f"a={rng.choice([0, 64, 128, 192])}:s=65424:gosub 9000",
            f'n$="{rng.choice(["", "p", "q"])}":gosub 9100:a=1:x={device}:y={rng.randrange(2)}:s=65466:gosub 9000:'
            + rng.choice(
                [
                    f"a={rng.randrange(2)}:x=0:y=194:s=65493:gosub 9000",
                    f"poke 251,0:poke 252,192:a=251:x={rng.randrange(1, 9)}:y=192:s=65496:gosub 9000",
                ]
            ),
        ]
    )


def calling(rng):
    """File calls by the jump table, right and wrong, on the keyboard, the screen and the drive."""
    helpers = (
        "9000 poke 780,a:poke 781,x:poke 782,y:poke 783,0:sys s:c=peek(783) and 1\n"
        "9010 poke 49152+k,c+2*c*peek(780):poke 49153+k,peek(144):k=k+2:return\n"
        "9100 for i=1 to len(n$):poke 827+i,asc(mid$(n$,i)+chr$(0)):next\n"
        "9110 poke 780,len(n$):poke 781,60:poke 782,3:sys 65469:return\n"
    )
    statements = [kernal_call(rng) for _ in range(rng.randint(3, 24))]
    program = numbered([*statements, "wait 198,1"]) + helpers
    if rng.random() < 0.5:
        program = re.sub(r"(?<=s=)\d+", lambda call: str(BEHIND_JUMP_TABLE[int(call[0])]), program)
    return Session(program, ["run\n"])
