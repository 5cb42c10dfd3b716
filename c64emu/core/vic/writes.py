"""What a write does to the beam. Each register, and some single bits, take hold at their own pixel of the cycle."""

from c64emu.core.native import inline
from c64emu.core.vic.beam import Beam
from c64emu.core.vic.layout import sprite_x
from c64emu.core.vic.registers import (
    BMM,
    BORDER_COLOR,
    CONTROL_1,
    CONTROL_2,
    ECM,
    MCM,
    MEMORY_POINTERS,
    RASTER,
    SPRITE_BEHIND,
    SPRITE_ENABLE,
    SPRITE_MULTICOLOR,
    SPRITE_TALL,
    SPRITE_WIDE,
    SPRITE_X_HIGH,
    XSCROLL,
)
from c64emu.core.vic.timing import (
    CRUNCH_CYCLE,
    DOTS_END_CYCLE,
    SPRITE_ROW_CYCLE,
    SPRITE_SHOW_CYCLE,
    position_of,
    sprite_check_cycle,
)

COLOR_DELAY = 1
MODE_DELAY = 4  # MCM's colours; and ECM and BMM, when they rise
MODE_FALL_DELAY = 6
JOINT_FALL_DELAY = 5  # when they fall together
PAIRING_DELAY = 7  # MCM's pairs of bits
SPRITE_DELAY = 6  # width and priority
SPRITE_PAIRING_DELAY = 7
COMPARE_DELAY = 8  # what is compared with the X counter


@inline
def graphics_to_pixel(beam: Beam, registers: bytearray, memory: bytearray, delay: int, line_cycles: int) -> None:
    """Of the last cycle done. While someone is drawing, the sprites keep up."""
    beam.make_graphics(registers, memory, beam.last_cycle_position(line_cycles) + delay, line_cycles)


@inline
def sprites_to_pixel(beam: Beam, registers: bytearray, memory: bytearray, delay: int, line_cycles: int) -> None:
    beam.make_pixels(registers, memory, beam.last_cycle_position(line_cycles) + delay, line_cycles)


@inline
def is_sprite_y(register: int) -> bool:
    return register < SPRITE_X_HIGH and register & 1 != 0


@inline
def reshaped_sprites(register: int, changed: int) -> int:
    """Those whose dots a write puts elsewhere in a line."""
    if register in (SPRITE_X_HIGH, SPRITE_WIDE, SPRITE_MULTICOLOR):
        return changed
    return 1 << (register >> 1) if register < SPRITE_X_HIGH and not register & 1 else 0


@inline
def lies_ahead(beam: Beam, registers: bytearray, register: int, changed: int, cycle: int, line_cycles: int) -> bool:
    """Whether a sprite whose X is changed begins after that cycle of the beam's line, both before and afterwards."""
    sprite = register >> 1 & 7
    moved_to = position_of(sprite_x(registers, sprite) ^ changed, 0, line_cycles)
    return min(beam.shifters.layout.sprite_left[sprite], moved_to) >= 8 * cycle + COMPARE_DELAY


@inline
def can_wait(beam: Beam, registers: bytearray, register: int, changed: int, now: int, line_cycles: int) -> bool:
    """Whether the cycles that the beam has yet to do, up to this one, come out the same if the write is made first."""
    if register == RASTER:
        return True
    if beam.canvas.drawing or beam.stepwise or register == CONTROL_1:
        return False
    cycle = beam.cycle + now - beam.time  # it may lie beyond the end of the beam's line
    check = sprite_check_cycle(line_cycles)
    if register == SPRITE_ENABLE or is_sprite_y(register):
        return cycle < check + (line_cycles if beam.cycle > SPRITE_SHOW_CYCLE else 0)
    if register in (CONTROL_2, MEMORY_POINTERS):
        return not (beam.needs_graphics(registers) or beam.rows.border_is_closing())
    if register == SPRITE_TALL:
        return cycle < CRUNCH_CYCLE or (beam.cycle > SPRITE_ROW_CYCLE and cycle < check)
    if not reshaped_sprites(register, changed) & beam.busy_sprites():
        return True
    return register < SPRITE_X_HIGH and lies_ahead(beam, registers, register, changed, cycle, line_cycles)


@inline
def write_unseen(beam: Beam, registers: bytearray, register: int, value: int, line_cycles: int) -> None:
    """Of a register that has taken hold wherever the beam is."""
    before = registers[register]
    registers[register] = value
    if is_sprite_y(register):
        beam.shifters.layout.move_y(register >> 1, before, value)
    elif register == CONTROL_2:
        beam.sequencer.mode = beam.sequencer.mode & ~MCM | value & MCM
        beam.sequencer.pairing = value & MCM != 0
        beam.sequencer.scroll = value & XSCROLL
    elif register == SPRITE_TALL:
        beam.dma.advancing |= ~value & 255
    else:
        sprites = reshaped_sprites(register, before ^ value)
        beam.shifters.displaced |= sprites & beam.shifters.shifting
        beam.shifters.layout.place_sprites(registers, sprites, line_cycles)


@inline
def write_control_1(beam: Beam, registers: bytearray, memory: bytearray, value: int, line_cycles: int) -> None:
    changed = registers[CONTROL_1] ^ value
    if changed & (ECM | BMM):
        graphics_to_pixel(beam, registers, memory, MODE_DELAY, line_cycles)
        beam.sequencer.mode |= value & (ECM | BMM)
        jointly: bool = changed & ~value & (ECM | BMM) == ECM | BMM
        graphics_to_pixel(beam, registers, memory, JOINT_FALL_DELAY if jointly else MODE_FALL_DELAY, line_cycles)
        beam.sequencer.mode &= value | MCM
    else:  # the border's left edge may lie in this cycle
        graphics_to_pixel(beam, registers, memory, MODE_FALL_DELAY if beam.canvas.drawing else 0, line_cycles)
    registers[CONTROL_1] = value
    beam.disturbed = True


@inline
def write_control_2(beam: Beam, registers: bytearray, memory: bytearray, value: int, line_cycles: int) -> None:
    changed = registers[CONTROL_2] ^ value
    if changed & MCM:
        graphics_to_pixel(beam, registers, memory, MODE_DELAY, line_cycles)
        beam.sequencer.mode ^= MCM
    if changed & MCM or beam.canvas.drawing:
        graphics_to_pixel(beam, registers, memory, PAIRING_DELAY, line_cycles)
    registers[CONTROL_2] = value
    beam.sequencer.pairing = value & MCM != 0
    if changed & value & MCM:
        beam.sequencer.mid_pair = True
    if changed & XSCROLL and beam.cycle < DOTS_END_CYCLE:  # else it is taken as the next line begins
        graphics_to_pixel(beam, registers, memory, COMPARE_DELAY, line_cycles)
        beam.sequencer.scroll = value & XSCROLL


def write_in_cycle(beam: Beam, registers: bytearray, memory: bytearray, register: int, value: int,
                   line_cycles: int) -> None:  # fmt: skip
    """In the last cycle that the beam has done."""
    if register == CONTROL_1:
        write_control_1(beam, registers, memory, value, line_cycles)
        return
    if register == CONTROL_2:
        write_control_2(beam, registers, memory, value, line_cycles)
        return
    if register >= BORDER_COLOR:
        graphics_to_pixel(beam, registers, memory, COLOR_DELAY, line_cycles)
    elif register == MEMORY_POINTERS:
        graphics_to_pixel(beam, registers, memory, 0, line_cycles)
    elif register <= SPRITE_X_HIGH and not register & 1:
        sprites_to_pixel(beam, registers, memory, COMPARE_DELAY, line_cycles)
    elif register == SPRITE_TALL and beam.cycle - 1 == CRUNCH_CYCLE:
        beam.dma.crunch(value)
    elif register in (SPRITE_BEHIND, SPRITE_WIDE):
        sprites_to_pixel(beam, registers, memory, SPRITE_DELAY, line_cycles)
    elif register == SPRITE_MULTICOLOR:
        sprites_to_pixel(beam, registers, memory, SPRITE_PAIRING_DELAY, line_cycles)
        beam.shifters.mid_pair |= (registers[register] ^ value) & beam.shifters.shifting
    write_unseen(beam, registers, register, value, line_cycles)
