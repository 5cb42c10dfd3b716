"""Calls an entry point as a program would, and notes all that it leaves behind."""

import random
import zlib

from c64emu import C64, Jammed
from c64emu.formats.program import parse_text

CALLER, TEXT, DATA, MORE_DATA = 0xC000, 0xC100, 0xC2FD, 0xC400
JAM, JSR = 0x02, 0x20
# A routine that does not return comes to one of these vectors, each of which is aimed at a JAM.
ENDINGS = {0x300: "error", 0x302: "command", 0x308: "statement"}
STACK_POINTER = 0xF0
LONGEST_CALL = 3  # emulated seconds
PROGRAM = """
10 a=1.5:b%=-7:c$="hello":d$=c$+"!":dim e(3,2),f$(4):f$(1)=d$+"?":e(1,1)=4:def fn g(x)=x*2
20 open 3,3:open 4,0:open 15,8,15:print"{clr}":for i=1 to 16:print"line";i;left$(c$,i):next:print spc(50)"long{up}{up}"
30 end:data 1,two,3.5
40 rem "the end"
"""
SCRATCH = (
    *range(0x07, 0x0C),
    0x0F,
    0x12,
    *range(0x19, 0x2B),
    *range(0x47, 0x53),
    *range(0x55, 0x68),
    *range(0x69, 0x73),
)
FLAGS = {"N": 0x80, "V": 0x40, "I": 0x04, "Z": 0x02, "C": 0x01}
FAC, ARG = 0x61, 0x69
# Left out are CHRGET's code, and the stack below its pointer but for the text of a number.
CELLS = (*range(0x02, 0x73), 0x7A, 0x7B, *range(0x8B, 0x100), *range(0x281, 0x334))


def tokens(text):
    return parse_text(f"1 end:{text}", "text").body[6:-2]


class Call:
    """The inputs of one call. Whatever a routine's description does not ask for is junk."""

    def __init__(self, seed, ram):
        self.chance = chance = random.Random(seed)
        self.ram = ram  # as the program left it
        self.a, self.x, self.y = chance.randbytes(3)
        self.p = chance.getrandbits(8) & 0xC3
        self.cells = {address: chance.randbytes(1) for address in SCRATCH}
        self.stack = b""  # on top of the return address if `jumps`, or else under it; the top first
        self.jumps = False
        self.gives_number = True  # and not other bytes in the place of FAC's mantissa
        self.before = b""  # machine code to run first
        self.put(0x39, 20, 0)
        self.text("")

    def put(self, address, *values):
        self.cells.pop(address, None)  # what is put later is stored later
        self.cells[address] = bytes(values)

    def word(self, address, value):
        self.put(address, value & 0xFF, value >> 8)

    def word_at(self, address):
        return self.ram[address] | self.ram[address + 1] << 8

    def text(self, *choices):
        """Put the text pointer on one of these."""
        self.tokens = tokens(self.chance.choice(choices))
        self.put(TEXT, *self.tokens, 0, 0)
        self.word(0x7A, TEXT)

    def first(self, routine):
        """Call another routine first, which has the registers."""
        self.before += bytes([JSR, *routine.to_bytes(2, "little")])

    def flags_of(self, value):
        self.p = self.p & 0x7D | value & 0x80 | (value == 0) << 1


class Bench:
    def __init__(self, roms=None):
        self.c64 = c64 = C64(roms=roms)
        c64.disk.put(bytes([0x00, 0xC5]) + b"some bytes", "file")
        c64.start(parse_text(PROGRAM, "bench"))
        c64.wait_idle()
        c64.memory[0xDC0D] = 0x7F  # no interrupts
        c64.run(cycles=20_000)
        ram = c64.ram
        ram[0x91], ram[0xCC], ram[0xCF], ram[0xCD], ram[0xCE], ram[0x287] = 0xFF, 1, 0, 9, 32, 14
        ram[0xA0], ram[0x95], ram[0xA3], ram[0x100], ram[0x200] = b"\1\2\3", 0, bytes(3), bytes(0xF8), bytes(89)
        ram[0x400], ram[0x2A5], ram[0x28B] = bytes(code & 0x7F for code in ram[0x400:0x7E8]) + bytes(24), 0, b"\4\n"
        ram[0xF3], ram[0xF5], ram[0xFF] = b"\0\xd8", b"\x81\xeb", 0
        ram[0x43], ram[0x53], ram[0x68], ram[0xBB] = bytes(2), 3, 0, bytes(2)
        ram[CALLER] = bytes([JAM]) * 0x100
        for index, vector in enumerate(ENDINGS):
            ram[vector] = (CALLER + 0xF0 + index).to_bytes(2, "little")
        self.ram, self.snapshot = ram[0:0x10000], c64.snapshot()

    def outcome(self, entry, inputs, seed):
        """Each thing that a caller can see afterwards, by name."""
        c64, call = self.c64, Call(f"{entry} {seed}", self.ram)
        for step in inputs:
            step(call)
        c64.restore(self.snapshot)
        for address, data in call.cells.items():
            c64.ram[address] = data
        code = call.before + bytes([0x4C if call.jumps else JSR, *entry.to_bytes(2, "little")])
        returned = CALLER + len(code)
        stack = call.stack + ((returned - 1).to_bytes(2, "little") if call.jumps else b"")
        stack += (returned).to_bytes(2, "little")  # for a routine that returns to its caller's caller
        c64.ram[CALLER], c64.ram[0x101 + STACK_POINTER - len(stack)] = code, stack
        cpu, printed, began = c64.cpu, len(c64.printed), c64.cycles
        cpu.a, cpu.x, cpu.y, cpu.p, cpu.s, cpu.pc = call.a, call.x, call.y, call.p, STACK_POINTER - len(stack), CALLER
        try:
            c64.run(seconds=LONGEST_CALL)
        except Jammed:
            endings = {CALLER + 0xF0 + index: name for index, name in enumerate(ENDINGS.values())}
            ending = (endings | {returned: "returned", returned + 1: "returned twice"}).get(cpu.pc, "lost")
        else:
            return {"ending": "none"}
        self.cycles = c64.cycles - began
        seen = {"ending": f"error {cpu.x}" if ending == "error" else ending, "output": c64.printed[printed:]}
        if ending == "error" and cpu.x < 0x80:
            return seen
        if ending.startswith("returned"):
            seen |= {"A": cpu.a, "X": cpu.x, "Y": cpu.y, "S": cpu.s, "stack": c64.ram[0x101 + cpu.s : 0x1F1]}
            seen |= {name: bool(cpu.p & bit) for name, bit in FLAGS.items()}
        return seen | self.memory(call.gives_number)

    def memory(self, is_number):
        engine = self.c64._engine
        ram = bytearray(engine.memory[:0x10000])
        for number in (FAC, ARG):  # only bit 7 of a sign counts, and nothing counts of a zero but its exponent
            ram[number + 5] &= 0x80
            if not ram[number] and is_number:
                ram[number + 1 : number + 5] = bytes(4)
                ram[0x70] *= number != FAC
        ram[0x6F] &= 0x80
        free = slice(engine.word(0x31), engine.word(0x33))
        ram[free] = bytes(len(ram[free]))
        chips = [0, 1, *range(0xD015, 0xD019), *range(0xD020, 0xD02F), 0xDC00, 0xDC02, 0xDC0E, 0xDD00, 0xDD01, 0xDD03]
        return {f"${address:02X}": ram[address] for address in CELLS} | {
            "text": bytes(ram[0x100:0x120].partition(b"\0")[0]),
            "buffers": bytes(ram[0x200:0x281]),
            "screen": zlib.crc32(ram[0x400:0x800] + self.c64.screen.colors.tobytes()),
            "memory": zlib.crc32(ram[0x800:0xA000] + ram[TEXT:0xD000]),
            "chips": bytes(self.c64.memory[address] for address in chips),
        }
