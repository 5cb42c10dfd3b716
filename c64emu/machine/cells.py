"""Low memory, as every ROM set lays it out. The cells that the core watches are in `core.signals`."""

PROGRAM_START = 0x2B
VARIABLES_START = 0x2D
ARRAYS_START = 0x2F
ARRAYS_END = 0x31
STRINGS_START = 0x33
MEMORY_TOP = 0x37
CURRENT_LINE = 0x39  # its high byte is $FF in direct mode
CONTINUE_POINTER = 0x3D
DATA_POINTER = 0x41
RND_SEED = 0x8B
LOAD_END = 0xAE
DEVICE = 0xBA
CURSOR_HIDDEN = 0xCC
ROW_POINTER = 0xD1
CURSOR_COLUMN = 0xD3
KEY_BUFFER_SIZE = 0x289
