"""How soon a collision could come. While one would interrupt, that is how far the CPU may run ahead of the beam."""

from c64emu.core.native import inline
from c64emu.core.vic.beam import Beam
from c64emu.core.vic.bits import lowest_sprite
from c64emu.core.vic.registers import CONTROL_1, IMBC, IMMC
from c64emu.core.vic.stalls import cycles_to_sprite


@inline
def sprites_facing_foreground(beam: Beam, registers: bytearray, memory: bytearray, line_cycles: int) -> int:
    """Those that could hit the graphics in the rest of the beam's line, if neither memory nor a register changes."""
    if beam.disturbed or beam.rows_behind or beam.rows.is_bad(registers[CONTROL_1], beam.line):
        return beam.shifters.layout.in_display
    beam.rows.look_ahead(beam.cycle)
    beam.sequencer.look_ahead(beam.position)
    return beam.sprites_near_foreground(registers, memory, beam.position, 8 * line_cycles)


def cycles_to_collision(beam: Beam, registers: bytearray, memory: bytearray, kinds: int, line_cycles: int,
                        lines: int) -> int:  # fmt: skip
    """From the beam's next cycle until one of these kinds, IMBC and IMMC, could be known. It may be too few."""
    busy = beam.busy_sprites()
    if beam.shifters.displaced or (busy and beam.stepwise):
        return 0
    in_this_line = in_next_line = beam.shifters.layout.could_touch(busy, 0, line_cycles) if kinds & IMMC else 0
    if kinds & IMBC and busy & beam.shifters.layout.in_display:
        in_this_line |= busy & sprites_facing_foreground(beam, registers, memory, line_cycles)
        in_next_line |= busy & beam.shifters.layout.in_display
    if in_this_line & beam.shifters.shifting:
        return 0
    nearest = cycles_to_sprite(beam, registers, line_cycles, lines)
    start = beam.position - beam.sprites_behind
    while in_next_line:
        sprite = lowest_sprite(in_next_line)
        in_next_line &= in_next_line - 1
        position = beam.shifters.layout.sprite_left[sprite]
        if not (in_this_line >> sprite & 1 and start < beam.shifters.layout.sprite_right[sprite]):
            position += 8 * line_cycles
        nearest = min(nearest, max((position >> 3) + 1 - beam.cycle, 0))
    return nearest
