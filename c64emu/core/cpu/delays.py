"""Skips the turns of a loop that only counts X or Y to zero, with which programs pass the time."""

from c64emu.core.cpu.arithmetic import ldx, ldy
from c64emu.core.cpu.bus import Bus
from c64emu.core.cpu.instructions import INSTRUCTIONS
from c64emu.core.cpu.registers import Registers
from c64emu.core.native import inline, unlikely
from c64emu.core.signals import TRAP_BREAK, TRAP_FETCH

BACK_OVER_ONE_BYTE = 0xFD  # as the operand of a branch
TURN_CYCLES = 5  # and one more if the branch leaves its page
X_STEP = tuple({"inx": 1, "dex": -1}.get(instruction.name, 0) for instruction in INSTRUCTIONS)
Y_STEP = tuple({"iny": 1, "dey": -1}.get(instruction.name, 0) for instruction in INSTRUCTIONS)


@inline
def skip_delay(r: Registers, bus: Bus, operand: int) -> None:
    """After a BNE was taken. If it closes such a loop, go on to its last turn, or as far as the limit allows."""
    if unlikely(operand == BACK_OVER_ONE_BYTE) and bus.skips_waits:
        place = bus.read_place(r.pc)
        if bus.traps[place] & (TRAP_FETCH | TRAP_BREAK) or bus.traps[place + 1] & (TRAP_FETCH | TRAP_BREAK):
            return
        x_step, y_step = X_STEP[bus.memory[place]], Y_STEP[bus.memory[place]]
        turn = TURN_CYCLES + (r.crossed > 0)
        turns = min((-x_step * r.x - y_step * r.y - 1) & 0xFF, max(bus.limit - r.cycles, 0) // turn)
        if turns and x_step:
            ldx(r, (r.x + turns * x_step) & 0xFF)
            r.cycles += turns * turn
        elif turns and y_step:
            ldy(r, (r.y + turns * y_step) & 0xFF)
            r.cycles += turns * turn
