"""Where in a frame the chip does what.

Cycles of a line count from 0, one less than in Christian Bauer's article. A position is a pixel of the line, eight
to a cycle, counted so that a register written in cycle n shows from somewhere between positions 8n and 8n + 8.
"""

from c64emu.core.native import inline

PAL_CYCLES = 63
PAL_LINES = 312
NTSC_CYCLES = 65
NTSC_LINES = 263

FIRST_BAD_LINE = 0x30
LAST_BAD_LINE = 0xF7
TOP_LINE = 51  # the first inside the border; with 24 rows the border comes in by ROW_INSET at both ends
BOTTOM_LINE = 251
ROW_INSET = 4

REFRESH_CYCLE = 10  # the first of five
ROW_STALL_CYCLE = 11  # BA is low from here in a bad line
ROW_START_CYCLE = 13
FIRST_CODE_CYCLE = 14  # c-accesses
FIRST_DOTS_CYCLE = 15  # g-accesses; what one fetches is shown from the next cycle's positions
ROW_STALL_END = 54
DOTS_END_CYCLE = 55
ROW_END_CYCLE = 57
LEFT_EDGE_CYCLE = 16  # a cycle later with 38 columns
TEXT_COLUMNS = 40
BA_LEAD = 3  # cycles from the fall of BA until the chip has the bus

CRUNCH_CYCLE = 14
SPRITE_ROW_CYCLE = 15  # sprites move on a row, or end
SPRITE_FLIP_CYCLE = 55  # tall sprites decide whether they will
SPRITE_SHOW_CYCLE = 57
SPRITE_STALL = 5  # cycles of BA low for one sprite

X_ORIGIN = 104  # the position of a sprite whose X is 0
MOST_POSITIONS = 8 * NTSC_CYCLES
SHOW_POSITION = 8 * SPRITE_SHOW_CYCLE + 4  # where the sprites' shift registers learn which of them are displayed

# A shift register stands still while its row is fetched: it repeats its last dot, goes dark, and then takes the row.
HALT_POSITION = 3  # in the cycle of the p-access
HALT_DARK = 7  # positions from there
HALT_LENGTH = 12


@inline
def sprite_check_cycle(line_cycles: int) -> int:
    """Sprites' Y is compared in this cycle and the next. BA falls here for sprite 0, and two later for each other."""
    return 54 if line_cycles == PAL_CYCLES else 55


@inline
def halt_position(sprite: int, position: int, line_cycles: int) -> int:
    """Where the halt of a sprite's shift register begins that is going on at a position, or else the next."""
    halt = 8 * (sprite_check_cycle(line_cycles) + BA_LEAD + 2 * sprite) + HALT_POSITION
    if halt + HALT_LENGTH - 8 * line_cycles >= position:
        return halt - 8 * line_cycles
    return halt if halt + HALT_LENGTH >= position else halt + 8 * line_cycles


@inline
def place_in_frame(time: int, line_cycles: int) -> int:
    """Dividing by a constant is much the quicker, the more so for what is plainly not negative."""
    time = max(time, 0)
    return time % (PAL_CYCLES * PAL_LINES) if line_cycles == PAL_CYCLES else time % (NTSC_CYCLES * NTSC_LINES)


@inline
def whole_lines(cycles: int, line_cycles: int) -> int:
    return cycles // PAL_CYCLES if line_cycles == PAL_CYCLES else cycles // NTSC_CYCLES


@inline
def raster_line(time: int, line_cycles: int) -> int:
    """As the guest reads it: the counter goes back to 0 a cycle late."""
    place = place_in_frame(time, line_cycles)
    if place == 0:
        return (PAL_LINES if line_cycles == PAL_CYCLES else NTSC_LINES) - 1
    return whole_lines(place, line_cycles)


# The X counter has 504 values on PAL. On NTSC it has 512 for 520 positions, and goes through these eight twice.
REPEATED_X = 0x180


@inline
def x_at(position: int, line_cycles: int) -> int:
    x = position - X_ORIGIN
    if line_cycles == PAL_CYCLES:
        return x if x >= 0 else x + 8 * PAL_CYCLES
    return x & 0x1FF if x < REPEATED_X + 8 else x - 8


@inline
def position_of(x: int, earliest: int, line_cycles: int) -> int:
    """Where the X counter next has this value. It lies before `earliest` or beyond the line if not in what is left."""
    position = x + X_ORIGIN
    if line_cycles == PAL_CYCLES:
        if x >= 8 * PAL_CYCLES:
            return MOST_POSITIONS
    elif x >= REPEATED_X + 8 or (x >= REPEATED_X and position < earliest):
        position += 8
    return position if position < 8 * line_cycles else position - 8 * line_cycles
