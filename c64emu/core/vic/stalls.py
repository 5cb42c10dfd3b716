"""When BA is low, which stops the CPU: for 43 cycles of a bad line, and for five around each sprite's fetch."""

from dataclasses import dataclass

from c64emu.core.native import inline
from c64emu.core.vic.beam import Beam, lines_to_sprite
from c64emu.core.vic.bits import lowest_sprite, trailing_ones
from c64emu.core.vic.registers import CONTROL_1, DEN, YSCROLL
from c64emu.core.vic.timing import (
    FIRST_BAD_LINE,
    LAST_BAD_LINE,
    ROW_STALL_CYCLE,
    ROW_STALL_END,
    SPRITE_STALL,
    place_in_frame,
    sprite_check_cycle,
)

ROW_STALL = ROW_STALL_END - ROW_STALL_CYCLE
TEXT_ROWS = 25
ROUND_CYCLES = 14 + SPRITE_STALL  # from the fall of BA for sprite 0 to its rise after sprite 7

# By the mask of the sprites that are fetched: a bit for each cycle of the round in which BA is low.
ROUND_STALLS = tuple(
    sum(
        1 << cycle
        for cycle in range(ROUND_CYCLES)
        if any(mask >> sprite & 1 and 0 <= cycle - 2 * sprite < SPRITE_STALL for sprite in range(8))
    )
    for mask in range(256)
)


@inline
def round_cycle(cycle: int, line_cycles: int) -> int:
    """Counted from the start of the last round of sprite fetches."""
    cycle -= sprite_check_cycle(line_cycles)
    return cycle if cycle >= 0 else cycle + line_cycles


@inline
def stall_left(beam: Beam, line_cycles: int) -> int:
    """For how long BA stays low at least, from the last cycle that the beam has done."""
    cycle = beam.cycle - 1
    if beam.rows.bad_from <= cycle < ROW_STALL_END:
        return ROW_STALL_END - cycle
    return trailing_ones(ROUND_STALLS[beam.dma.fetching] >> min(round_cycle(cycle, line_cycles), ROUND_CYCLES))


@inline
def lines_to_check(beam: Beam, line_cycles: int) -> int:
    """0 if the sprites' Y has yet to be compared in the beam's line, or else 1."""
    return 1 if beam.cycle > sprite_check_cycle(line_cycles) + 1 else 0


@inline
def cycles_to_sprite(beam: Beam, registers: bytearray, line_cycles: int, lines: int) -> int:
    """From the beam's next cycle until a sprite could start. It may be too few."""
    check = sprite_check_cycle(line_cycles)
    late = lines_to_check(beam, line_cycles)
    return max((late + lines_to_sprite(registers, beam.line + late, lines)) * line_cycles + check - beam.cycle, 0)


@dataclass
class Forecast:
    """The next stall, if no register changes."""

    start: int = 0  # it may be too early
    end: int = 0  # BA is sure to be low from `start` until then

    @inline
    def make(self, beam: Beam, registers: bytearray, line_cycles: int, lines: int) -> None:
        fetching = beam.dma.fetching
        place = round_cycle(beam.cycle, line_cycles)
        # Once both cycles of the check are over, the sprites of this round are known.
        if 1 < place < ROUND_CYCLES and ROUND_STALLS[fetching] >> place:
            low = ROUND_STALLS[fetching] >> place
            wait = trailing_ones(~low)
            self.start = beam.time + wait
            self.end = self.start + trailing_ones(low >> wait)
            return
        line_start = beam.time - beam.cycle
        if fetching:  # the next round, for as far as its sprites are sure to go on and none joins them
            late = lines_to_check(beam, line_cycles)
            check = line_start + late * line_cycles + sprite_check_cycle(line_cycles)
            first = 2 * lowest_sprite(fetching)
            self.start = check + first
            self.end = self.start + trailing_ones(ROUND_STALLS[fetching & beam.dma.lasting] >> first)
            if beam.due_sprites(registers, beam.line + late if beam.line + late < lines else 0):
                self.start = self.end = check
        else:
            self.start = self.end = beam.time + cycles_to_sprite(beam, registers, line_cycles, lines)
        # The next bad line may come before that.
        control = registers[CONTROL_1]
        row = max(beam.line + (1 if beam.cycle >= ROW_STALL_END else 0), FIRST_BAD_LINE)
        row += (control - row) & YSCROLL
        if row <= LAST_BAD_LINE and (beam.rows.bad_lines_allowed or (control & DEN and beam.line <= FIRST_BAD_LINE)):
            row_start = line_start + (row - beam.line) * line_cycles
            if row_start + ROW_STALL_CYCLE < self.start:
                self.start = row_start + ROW_STALL_CYCLE
                self.end = row_start + ROW_STALL_END
        self.start = max(self.start, beam.time)


# With no sprites and no tricks, every frame has the same 25 stalls, and the rest is arithmetic.


@inline
def first_row_stall(control: int, line_cycles: int) -> int:
    return (FIRST_BAD_LINE + (control & YSCROLL)) * line_cycles + ROW_STALL_CYCLE


@inline
def steady_stall(time: int, control: int, line_cycles: int, lines: int) -> int:
    """The start of the stall that this time lies in, or else of the next."""
    first = time - place_in_frame(time, line_cycles) + first_row_stall(control, line_cycles)
    row = max(time - first + 8 * line_cycles - ROW_STALL, 0) // (8 * line_cycles)
    return first + (row * 8 * line_cycles if row < TEXT_ROWS else line_cycles * lines)


@inline
def free_cycles(time: int, control: int, line_cycles: int, lines: int) -> int:
    """How many before this time have BA high."""
    since = max(time + line_cycles * lines - first_row_stall(control, line_cycles), 0)  # a first stall, a frame early
    frames = since // (line_cycles * lines)
    since = min(since % (line_cycles * lines), TEXT_ROWS * 8 * line_cycles)
    stalls = (frames - 1) * TEXT_ROWS + since // (8 * line_cycles)
    return time - stalls * ROW_STALL - min(since % (8 * line_cycles), ROW_STALL)


@inline
def stalls_among(free: int, control: int, line_cycles: int, lines: int) -> int:
    """How many stalls come before the last of so many `free_cycles`."""
    frame = line_cycles * lines - TEXT_ROWS * ROW_STALL
    since = max(free - 1 + frame - first_row_stall(control, line_cycles), 0)
    rows = min(since % frame // (8 * line_cycles - ROW_STALL) + 1, TEXT_ROWS)
    return (since // frame - 1) * TEXT_ROWS + rows


@inline
def start_of_stall(number: int, control: int, line_cycles: int, lines: int) -> int:
    """They are numbered from 0 at power-on."""
    frames = max(number, 0) // TEXT_ROWS
    return first_row_stall(control, line_cycles) + (frames * (lines - 8 * TEXT_ROWS) + number * 8) * line_cycles
