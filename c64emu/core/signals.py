"""What the core and its host agree on: the memory layout, the traps, and why a run stops."""

# `Board.memory` is the RAM, followed by what can be banked over it.
RAM_SIZE = 0x10000
BASIC_AT = 0x10000
IO_AT = 0x12000  # of this page only the annex and the colour RAM hold anything
COLOR_AT = 0x12800
CHARGEN_AT = 0x13000
KERNAL_AT = 0x14000
ROML_AT = 0x16000  # a cartridge's two windows
ROMH_AT = 0x18000
OPEN_AT = 0x1A000  # 4 KiB that stand for addresses where nothing answers
FETCH_BUFFER_AT = 0x1B000
MEMORY_SIZE = 0x1B003
ROM_SIZE = 0x2000

# More code of our own ROMs, which only instruction fetches see (`guard`).
ANNEX_START = 0xD040
ANNEX_END = 0xD800
ANNEX_AT = IO_AT + ANNEX_START - 0xD000

# A cartridge's lines. A set bit means that it pulls the line low.
GAME = 1
EXROM = 2

CALL_RETURN = 0xFFF6  # where a subroutine that the host calls returns to: no ROM set has code there

# Bits of `Guard.marks`, by address.
MARK_OURS = 1  # one of our ROMs or the annex can be here
MARK_NO_JUMP = 2  # it is no entry point, or is one only by a detour
MARK_NO_RTS = 4  # the guard must route an RTS to here, as no call of ours returns here
MARK_NO_RTI = 8  # the same for an RTI, as no instruction of ours starts here
MARK_FIXED = 16  # a copy in RAM does not do what the program expects if this byte is changed

MOST_BLOCKS = 4096  # functions of translated code,
MOST_TRACES = 320  # of which the traces come first
NEVER = 1 << 62  # a deadline
UNPLUGGED = -1  # a paddle's position

# Values of `Cia.kind`
CIA_6526 = 0
CIA_BATCH_4485 = 1
CIA_8521 = 2
LONGEST_TIME = 1 << 50  # cycles, which are 36 years

# Bits of `Bus.traps`. Those for accesses go by the place in `memory`, and those for jumps by the address.
# `default_traps` has the fixed ones, and the host sets the others.
TRAP_READ = 1
TRAP_WRITE = 2
TRAP_OUTPUT = 4  # a jump to here prints a byte
TRAP_CHIP = 8  # no memory answers here, so even a read that the CPU drops may have an effect
TRAP_VECTOR = 16  # tell the probe of each JMP through this pointer
TRAP_BREAK = 32  # stop before the instruction here, if its address has this bit too
TRAP_FETCH = 64  # an instruction here is read by way of `read_trapped`
TRAP_FLOATING = 128  # the colour RAM, whose upper four bits read as whatever was last on the bus
TRAP_CHANGING = TRAP_CHIP | TRAP_FLOATING  # what is read here may change by itself

# Bits of `Probe.events`. A run ends after the instruction that causes one of those in `Probe.stop_on`.
FOUND_KEY = 1  # the program has looked at the key buffer, and it was not empty
READ_HELD_KEY = 2  # it has read which key the last scan found
READ_MATRIX = 4  # it has read the keys' switches or a joystick
READ_CLOCK = 8  # it has read something that changes by itself, or has used the expansion port
KEYS_SCANNED = 16  # the KERNAL has noted what its scan found; it need not if the same key is still down
VECTOR_TAKEN = 32
BREAKPOINT = 64
BUFFER_FULL = 128
SERIAL_REQUEST = 256
JAMMED = 512
UNSUPPORTED = 1024
FOUND_NO_KEY = 2048  # the program has looked at the key buffer, and it was empty
SCAN_BEGUN = 1 << 12  # the KERNAL is about to scan the matrix
KEY_BUFFERED = 1 << 13  # an interrupt handler has put a key into the buffer
SCROLLED = 1 << 14
WATCHED = 1 << 15  # an access to an address that `Watchpoints` has marked
READ_KEY_BUFFER = FOUND_KEY | FOUND_NO_KEY
EXITED = 1 << 16  # a write to DEBUG_EXIT, if the host has asked for that
ALWAYS_STOP = EXITED | VECTOR_TAKEN | BREAKPOINT | WATCHED | BUFFER_FULL | SERIAL_REQUEST | JAMMED | UNSUPPORTED

# What `Serial.request` asks of Python, beyond taking `incoming` and noting how much of `outgoing` was sent.
SERIAL_SETTLE = 1  # nothing more
SERIAL_MAKE_ROOM = 2  # set `listener`, `room` and `stream`
SERIAL_END_MESSAGE = 3  # what `listener` has received is complete
SERIAL_OFFER = 4  # set `talker`, `outgoing`, `offered` and `offer_ends`

SERIAL_BUFFER_SIZE = 256
SERIAL_NOBODY = -1
SERIAL_EVERY_DEVICE = 31  # in LISTEN and TALK, this makes UNLISTEN and UNTALK

# Values of `Probe.rs232_use`
RS232_WRITTEN = 1
RS232_READ = 2

# Addresses that every ROM set uses alike.
CURRENT_LINE = 0x39  # its high byte is $FF in direct mode
JIFFY_CLOCK = 0xA0
INPUT_DEVICE = 0x99
OUTPUT_DEVICE = 0x9A
RS232_DEVICE = 2  # in those two
LAST_KEY = 0xC5
KEY_COUNT = 0xC6
CURRENT_KEY = 0xCB
NO_KEY = 64  # in LAST_KEY and CURRENT_KEY
BOTTOM_ROW_LINK = 0xF1  # the page of the screen's last row, with bit 7 set if a line starts there
STACK = 0x100
STACK_PAGE = range(STACK, STACK + 0x100)
SCREEN_PAGE = 0x288
SHIFT_STATE = 0x28D
DEFAULT_CHROUT = 0xF1CA
CHRGET = 0x73
CHRGET_END = 0x8B
TEXT_POINTER = 0x7A  # the operand of an instruction in CHRGET
DEBUG_EXIT = 0xD7FF  # where test programs write their result
REU_TRIGGER = 0xFF00  # a write here may start a transfer
IDLE_FETCHES = (0x39FF, 0x3FFF)  # what the VIC shows where it has no row of characters


def places_of(address: int) -> list[int]:
    """Everywhere in `Board.memory` that the address can lead."""
    page = address & 0xFFF
    over = {0x8: [ROML_AT], 0xA: [BASIC_AT, ROMH_AT], 0xE: [KERNAL_AT, ROMH_AT]}.get(address >> 12 & ~1, [])
    pages = [IO_AT, CHARGEN_AT] if address >> 12 == 0xD else []
    return [address, *(start + address % ROM_SIZE for start in over), *(start + page for start in pages)]


def default_traps() -> bytearray:
    traps = bytearray(MEMORY_SIZE)
    chip = TRAP_READ | TRAP_WRITE | TRAP_CHIP | TRAP_FETCH
    traps[IO_AT : IO_AT + 0x1000] = traps[OPEN_AT : OPEN_AT + 0x1000] = bytes([chip]) * 0x1000
    traps[COLOR_AT : COLOR_AT + 0x400] = bytes([TRAP_FLOATING | TRAP_FETCH]) * 0x400
    traps[CHARGEN_AT : CHARGEN_AT + 0x1000] = bytes([TRAP_FETCH]) * 0x1000  # the annex may lie over them
    traps[0] = traps[1] = chip
    for end in range(0x1000, MEMORY_SIZE, 0x1000):  # an instruction here may go on in another bank
        traps[end - 2] |= TRAP_FETCH
        traps[end - 1] |= TRAP_FETCH
    for bank in range(0, RAM_SIZE, 0x4000):
        for address in IDLE_FETCHES:
            traps[bank + address] |= TRAP_WRITE
    for address in (JIFFY_CLOCK, JIFFY_CLOCK + 1, JIFFY_CLOCK + 2, LAST_KEY, KEY_COUNT, CURRENT_KEY, SHIFT_STATE):
        traps[address] |= TRAP_READ
    for address in (LAST_KEY, KEY_COUNT, CURRENT_KEY, BOTTOM_ROW_LINK, INPUT_DEVICE):
        traps[address] |= TRAP_WRITE
    for address in (*range(CHRGET, TEXT_POINTER), *range(TEXT_POINTER + 2, CHRGET_END)):
        traps[address] |= TRAP_WRITE
    for place in places_of(REU_TRIGGER):  # trapping the read brings both writes of a read-modify-write
        traps[place] |= TRAP_READ | TRAP_WRITE
    traps[DEFAULT_CHROUT] |= TRAP_OUTPUT
    return traps
