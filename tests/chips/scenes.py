"""Small programs that each put one kind of picture on the screen, from noise in memory and with no glyph of a ROM's.

A scene sets some registers, and may run some code in every frame. Each frame begins on the same cycle of line 4, so
where a write lands shows every cycle that the VIC has stolen since. The last frame's collisions are shown as well.
"""

import hashlib
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from builder.link import OPHIS

NOISE_AT, NOISE_SIZE = 0x2000, 0x6000
START_REGISTERS = {0x11: 0x1B, 0x16: 0x08, 0x18: 0xF8} | {0x20 + color: (color + 2) % 16 for color in range(15)}
STAGE = """
.word $0801
.org $0801
        .byte $0b, $08, 0, 0, $9e, "2061", 0, 0, 0      ; 0 SYS2061
        sei
        ldx #0
colors: lda $2400,x
        sta $d800,x
        lda $2500,x
        sta $d900,x
        lda $2600,x
        sta $da00,x
        lda $2700,x
        sta $db00,x
        inx
        bne colors
{setup}
        jmp frame
.advance $0a00                  ; a branch to another page would take a cycle more
steady: ldy #7
spin:   dey
        bne spin
{ntsc_padding}
        rts
frame:  bit $d011
        bpl frame
top:    bit $d011
        bmi top
        ldx #1
second: cpx $d012
        bne second
        jsr steady              ; each of these halves the doubt about the cycle
        bit $02
        inx
        cpx $d012
        beq late_4
        nop
        cmp $02
late_4: jsr steady
        nop
        nop
        inx
        cpx $d012
        beq late_2
        bit $02
late_2: jsr steady
        bit $02
        nop
        inx
        cpx $d012
        bne late_1
late_1: lda $d01e
        sta $3c00+12*40+1
        lda $d01f
        sta $3c00+12*40+2
{each_frame}
        jmp frame
.advance $2000
"""


def poke(register, value):
    address = register if register > 0xFF else 0xD000 + register
    return f"lda #{value}\nsta {address}\n"


def at(line, *changes, delay=0):
    """Wait for a raster line and some cycles more, then make changes: pairs of a register or address, and a value."""
    wait = f"lda #{line & 0xFF}\n* cmp $d012\nbne -\n"
    return wait + pause(delay) + "".join(poke(*change) for change in changes)


def pause(cycles):
    return "bit $02\n" + "nop\n" * (cycles // 2 - 1) if cycles % 2 else "nop\n" * (cycles // 2)


def sprites(*places):
    """Registers that show a sprite at each x and y."""
    registers = {0x15: (1 << len(places)) - 1, 0x10: sum(x >> 8 << number for number, (x, _) in enumerate(places))}
    for number, (x, y) in enumerate(places):
        registers |= {2 * number: x & 0xFF, 2 * number + 1: y}
    return registers


class Scene(NamedTuple):
    registers: dict
    each_frame: str = ""
    model: str = "pal"

    def memory(self):
        """The screen is at $3C00 or $7C00, and its sprite pointers lead into the noise."""
        noise = bytearray(hashlib.shake_128(b"scene").digest(NOISE_SIZE))
        for screen in range(0, NOISE_SIZE, 0x400):
            noise[screen + 0x3F8 : screen + 0x400] = range(0x80 + screen // 0x400, 0xC0 + screen // 0x400, 8)
        return noise

    def prg(self):
        source = STAGE.format(
            setup="".join(poke(*change) for change in (START_REGISTERS | self.registers).items()),
            each_frame=self.each_frame,
            ntsc_padding="nop" if self.model == "ntsc" else "",
        )
        return assemble(source) + self.memory()


def assemble(source):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.s").write_text(source)
        subprocess.run([*OPHIS, "-q", "-o", "out", "in.s"], cwd=folder, check=True)
        return Path(folder, "out").read_bytes()


CROWD = sprites((100, 100), (110, 108), (90, 112), (200, 60), (215, 70), (260, 150), (275, 160), (250, 170))
EDGES = sprites((10, 100), (330, 100), (150, 40), (150, 240), (490, 150), (505, 180), (20, 238), (335, 45))
ROW = [(30 + 38 * number, 60) for number in range(8)]
MIXED = {0x17: 0b01100101, 0x1B: 0b00101001, 0x1C: 0b10110010, 0x1D: 0b01010110}
RASTER_INTERRUPT = f"""
        {poke(0xDC0D, 0x7F)} lda $dc0d
        {poke(0x12, 101)} {poke(0x1A, 1)} {poke(0x19, 1)}
        lda #$35
        sta $01
        lda #<taken
        sta $fffe
        lda #>taken
        sta $ffff
        cli
wait:   jmp wait
taken:  {poke(0x20, 1)} {poke(0x21, 7)} pla
        pla
        pla
        {at(200, (0x20, 2), (0x21, 3))}
"""
SIDE_BORDERS = "".join(at(256 + 2 * n, (0x16, 0), (0x16, 8), delay=40 + n % 8) for n in range(15))


def bars(lines, delay):
    return "".join(at(line, (0x20, line % 15), (0x21, line % 13), delay=delay + line % 5 * 2) for line in lines)


def reuse_sprites(line):
    """Move all eight down, and give them other shapes and colours."""
    moves = [(2 * number + 1, line + 12) for number in range(8)]
    looks = [change for n in range(8) for change in ((0x3FF8 + n, 0x80 + line % 50 + n), (0x27 + n, line + n & 15))]
    return at(line, *moves, *looks)


SCENES = {
    "text": Scene({}),
    "multicolour text": Scene({0x16: 0x18}),
    "extended colour text": Scene({0x11: 0x5B}),
    "bitmap": Scene({0x11: 0x3B}),
    "multicolour bitmap": Scene({0x11: 0x3B, 0x16: 0x18}),
    "black text mode": Scene({0x11: 0x5B, 0x16: 0x18} | CROWD | MIXED),
    "black bitmap mode": Scene({0x11: 0x7B} | CROWD | MIXED),
    "black multicolour bitmap mode": Scene({0x11: 0x7B, 0x16: 0x18} | CROWD | MIXED),
    "display off": Scene({0x11: 0x0B} | CROWD),
    "second bank": Scene({0xDD00: 0x96, 0x18: 0x24} | CROWD),
    "bitmap in the second bank": Scene({0xDD00: 0x96, 0x11: 0x3B, 0x18: 0xA0}),
    "scrolled up and right": Scene({0x11: 0x18, 0x16: 0x0D}),
    "scrolled down": Scene({0x11: 0x1F, 0x16: 0x19}),
    "scrolled bitmap": Scene({0x11: 0x3E, 0x16: 0x0F}),
    "scrolled extended colour": Scene({0x11: 0x59, 0x16: 0x0C}),
    "38 columns and 24 rows": Scene({0x11: 0x12, 0x16: 0x03} | EDGES),
    "sprites": Scene(CROWD),
    "wide and tall sprites": Scene(CROWD | {0x17: 0x33, 0x1D: 0x55}),
    "multicolour sprites": Scene(CROWD | {0x1C: 0xFF, 0x1D: 0x0F}),
    "sprites behind text": Scene(CROWD | MIXED),
    "sprites behind multicolour text": Scene(CROWD | MIXED | {0x16: 0x1B}),
    "sprites behind a multicolour bitmap": Scene(CROWD | MIXED | {0x11: 0x3B, 0x16: 0x18}),
    "sprites at the edges": Scene(EDGES | {0x1D: 0x31}),
    "colour split": Scene({}, at(100, (0x20, 5), (0x21, 7)) + at(200, (0x20, 2), (0x21, 0))),
    "colour bars": Scene({}, bars(range(20, 255, 3), 4)),
    "colour bars among sprites": Scene(CROWD | MIXED, bars(range(30, 250, 3), 5)),
    "bitmap over text": Scene({}, at(20, (0x11, 0x3B)) + at(153, (0x11, 0x1B), delay=48)),
    "character set split": Scene({}, at(20, (0x18, 0xF8)) + at(125, (0x18, 0xEA), delay=48)),
    "bank split": Scene({}, at(20, (0xDD00, 0x97)) + at(137, (0xDD00, 0x96), delay=48)),
    "scroll split": Scene({}, at(20, (0x16, 0x08)) + at(145, (0x16, 0x15), delay=48)),
    "rows pushed down": Scene({}, at(20, (0x11, 0x1B)) + at(113, (0x11, 0x18)) + at(117, (0x11, 0x1F), delay=48)),
    "display turned off too late": Scene({}, at(20, (0x11, 0x1B)) + at(100, (0x11, 0x0B)) + bars([151, 182], 20)),
    "display turned on too late": Scene({}, at(20, (0x11, 0x0B)) + at(100, (0x11, 0x1B)) + bars([151, 182], 20)),
    "open upper and lower borders": Scene(
        sprites((100, 20), (200, 252), (300, 9)) | {0x17: 4}, at(240, (0x11, 0x1B)) + at(249, (0x11, 0x13))
    ),
    "reused sprites": Scene(sprites(*ROW), "".join(map(reuse_sprites, (48, 90, 132, 174)))),
    "raster interrupt": Scene({}, RASTER_INTERRUPT),
    "open side borders": Scene({}, at(240, (0x11, 0x1B)) + at(249, (0x11, 0x13)) + SIDE_BORDERS),
    "ntsc": Scene(EDGES | MIXED, model="ntsc"),
    "ntsc colour bars": Scene(CROWD, bars(range(30, 250, 3), 5), model="ntsc"),
}
