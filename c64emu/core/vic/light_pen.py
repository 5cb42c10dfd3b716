"""The light pen's input, which latches where the beam is, once a frame."""

from dataclasses import dataclass

from c64emu.core.native import inline, moment, unsaved, within
from c64emu.core.signals import NEVER
from c64emu.core.vic.registers import ILP, INTERRUPTS, LIGHT_PEN_X, LIGHT_PEN_Y
from c64emu.core.vic.timing import MOST_POSITIONS, PAL_CYCLES, PAL_LINES, place_in_frame, raster_line, x_at

LATCH_POSITION = 4  # in the cycle after the one in which the input falls
FRAME_START_X = 0xD1  # what is latched when a frame begins with the input low; 4 more on NTSC


@dataclass
class LightPen:
    low: bool = False  # the input, which is also the fire button of joystick 1 and a row of the keyboard
    edge_at: int = moment(NEVER)  # when the chip notices that it has fallen
    ready_at: int = moment()  # the start of the frame after the last latch
    aim_position: int = within(MOST_POSITIONS, -1)  # where in its line a pen is held to the screen; -1 if none is
    aim_line: int = within(PAL_LINES - 1)
    sight_at: int = moment(NEVER)  # when the beam next passes it
    latched_at: int = unsaved(NEVER)  # by the last `catch_up`, if it did

    @inline
    def due(self) -> int:
        return min(self.edge_at, self.sight_at, self.ready_at if self.low and self.edge_at == NEVER else NEVER)

    def aim(self, position: int, line: int, now: int, line_cycles: int, lines: int) -> None:
        self.aim_position = position
        self.aim_line = line
        self.sight_at = NEVER
        if position >= 0:
            at = now - place_in_frame(now, line_cycles) + line * line_cycles + (position >> 3)
            self.sight_at = at if at > now else at + line_cycles * lines

    def catch_up(self, registers: bytearray, now: int, line_cycles: int, lines: int) -> None:
        frame = line_cycles * lines
        self.latched_at = NEVER
        while self.due() <= now:
            at = self.due()
            if at == self.sight_at:
                self.latch(registers, at, x_at(self.aim_position, line_cycles) >> 1, line_cycles, lines)
                self.aim(self.aim_position, self.aim_line, now, line_cycles, lines)
            elif at == self.edge_at and place_in_frame(at, line_cycles) != 1:
                self.edge_at = NEVER
                cycle = at % line_cycles
                if raster_line(at, line_cycles) != lines - 1 or cycle == 0:
                    self.latch(registers, at, x_at(8 * cycle + LATCH_POSITION, line_cycles) >> 1, line_cycles, lines)
                elif self.ready_at <= at:
                    self.ready_at = at - place_in_frame(at, line_cycles) + frame + 1
            else:
                if at == self.edge_at:
                    self.edge_at = NEVER
                at = max(at, now - place_in_frame(now - 1, line_cycles))
                self.latch(registers, at, FRAME_START_X + (0 if line_cycles == PAL_CYCLES else 4), line_cycles, lines)

    def latch(self, registers: bytearray, at: int, x: int, line_cycles: int, lines: int) -> None:
        if at >= self.ready_at:
            registers[LIGHT_PEN_X] = x & 255
            registers[LIGHT_PEN_Y] = raster_line(at, line_cycles) & 255
            registers[INTERRUPTS] |= ILP
            self.latched_at = min(self.latched_at, at)
            self.ready_at = at - place_in_frame(max(at - 1, 0), line_cycles) + line_cycles * lines
