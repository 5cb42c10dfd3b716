"""Bytes that are only left lying on a bus, and that a program can find there."""

from c64emu.core.native import inline
from c64emu.core.vic.beam import Beam
from c64emu.core.vic.dma import POINTERS_OFFSET
from c64emu.core.vic.layout import is_far_right, sprite_x
from c64emu.core.vic.registers import CONTROL_1, DEN, MEMORY_POINTERS, SPRITE_ENABLE, SPRITE_Y, YSCROLL
from c64emu.core.vic.rows import NOT_BAD, graphics_address, idle_dots, matrix_place
from c64emu.core.vic.stalls import TEXT_ROWS, round_cycle
from c64emu.core.vic.timing import (
    BA_LEAD,
    DOTS_END_CYCLE,
    FIRST_BAD_LINE,
    FIRST_DOTS_CYCLE,
    REFRESH_CYCLE,
    SPRITE_SHOW_CYCLE,
    TEXT_COLUMNS,
    place_in_frame,
    whole_lines,
)
from c64emu.core.vic.view import IDLE_ADDRESS, BankView

REFRESH_PAGE = 0x3F00


@inline
def sprite_slot(cycle: int, line_cycles: int) -> int:
    """From 0 to 15 in the two cycles of each sprite's fetch."""
    return round_cycle(cycle, line_cycles) - BA_LEAD


@inline
def steady_dots(view: BankView, registers: bytearray, memory: bytearray, line: int, cycle: int) -> int:
    """A g-access in a frame without tricks."""
    control = registers[CONTROL_1]
    line -= FIRST_BAD_LINE + (control & YSCROLL)
    if not (control & DEN and 0 <= line < 8 * TEXT_ROWS):
        return idle_dots(view, memory, control)
    vc = (line >> 3) * TEXT_COLUMNS + cycle - FIRST_DOTS_CYCLE
    code = memory[matrix_place(registers, view) + vc]
    return memory[view.place(graphics_address(registers[MEMORY_POINTERS], control, vc, code, line & 7))]


@inline
def can_look_ahead(beam: Beam, now: int, line_cycles: int) -> bool:
    """Whether what the chip reads in that cycle follows from the beam as it stands."""
    if beam.disturbed or beam.stepwise or beam.rows_behind or beam.rows.bad_from != NOT_BAD:
        return False
    return beam.cycle > FIRST_DOTS_CYCLE and beam.cycle + now - beam.time < line_cycles


@inline
def dots_ahead(beam: Beam, registers: bytearray, memory: bytearray, now: int) -> int:
    """A g-access that the beam has just made, or will make later in this line."""
    ahead = now - beam.time
    if ahead < 0:
        return beam.rows.next_cell & 255
    control = registers[CONTROL_1]
    if beam.rows.idle:
        return idle_dots(beam.view, memory, control)
    code = beam.rows.row_codes[(beam.rows.vmli + ahead) & 63]
    address = graphics_address(registers[MEMORY_POINTERS], control, beam.rows.vc + ahead, code, beam.rows.rc)
    return memory[beam.view.place(address)]


@inline
def first_half_byte(beam: Beam, registers: bytearray, memory: bytearray, now: int, line_cycles: int,
                    steady: bool) -> int:  # fmt: skip
    """What was read in the first half of a cycle. The beam has done it, unless it is steady or can look ahead."""
    place = place_in_frame(now, line_cycles)
    line = whole_lines(place, line_cycles)
    cycle = place - line * line_cycles
    if FIRST_DOTS_CYCLE <= cycle < DOTS_END_CYCLE:
        if steady:
            return steady_dots(beam.view, registers, memory, line, cycle)
        return dots_ahead(beam, registers, memory, now)
    if REFRESH_CYCLE <= cycle < FIRST_DOTS_CYCLE:
        refreshes = line * (FIRST_DOTS_CYCLE - REFRESH_CYCLE) + cycle - REFRESH_CYCLE
        return memory[beam.view.place(REFRESH_PAGE | ~refreshes & 255)]
    slot = sprite_slot(cycle, line_cycles)
    if 0 <= slot < 16:
        if not slot & 1:
            return memory[matrix_place(registers, beam.view) + POINTERS_OFFSET + (slot >> 1)]
        if beam.dma.fetching >> (slot >> 1) & 1:
            return beam.dma.sprite_rows[slot >> 1] >> 8 & 255
    return memory[beam.view.place(IDLE_ADDRESS)]


@inline
def shows_unfetched(registers: bytearray, sprite: int, line: int) -> bool:
    """Whether it starts in that line, so far to the right that it is shown at once."""
    starts: bool = registers[SPRITE_ENABLE] >> sprite & 1 != 0 and registers[SPRITE_Y + 2 * sprite] == line & 255
    return starts and is_far_right(sprite_x(registers, sprite))


def note_stray_byte(beam: Beam, registers: bytearray, value: int, now: int, line_cycles: int) -> None:
    """A register's value, read or written in the cycles of a sprite that will be shown before its first fetch."""
    place = place_in_frame(now, line_cycles)
    line = whole_lines(place, line_cycles)
    cycle = place - line * line_cycles
    slot = sprite_slot(cycle, line_cycles)
    if 0 <= slot < 16 and shows_unfetched(registers, slot >> 1, line + (1 if cycle > REFRESH_CYCLE else 0)):
        beam.shifters.stray_bytes[slot] = ~value & 255


def note_idle_byte(beam: Beam, registers: bytearray, value: int, line_cycles: int) -> None:
    """The byte at IDLE_ADDRESS is about to be changed, too late for the sprites whose cycles are over."""
    slot = sprite_slot(beam.cycle - 1, line_cycles)
    line = beam.line + (1 if beam.cycle > SPRITE_SHOW_CYCLE else 0)
    for sprite in range(8):
        is_over: bool = slot > 2 * sprite or slot < 0
        if is_over and shows_unfetched(registers, sprite, line) and not beam.shifters.idle_kept >> sprite & 1:
            beam.shifters.idle_kept |= 1 << sprite
            beam.shifters.idle_bytes[sprite] = value
