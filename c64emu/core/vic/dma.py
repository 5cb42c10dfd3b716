"""When each sprite starts and ends, and the fetches of its rows."""

from array import array
from dataclasses import dataclass

from c64emu.core.native import inline, int_array, unsaved, within
from c64emu.core.vic.bits import lowest_sprite
from c64emu.core.vic.registers import SPRITE_TALL
from c64emu.core.vic.rows import matrix_place
from c64emu.core.vic.timing import BA_LEAD, SPRITE_FLIP_CYCLE, SPRITE_ROW_CYCLE, SPRITE_SHOW_CYCLE, sprite_check_cycle
from c64emu.core.vic.view import BankView

POINTERS_OFFSET = 0x3F8  # in the video matrix
LAST_BYTE = 63

# The eight sprites' counters of six bits are kept in one number, seven bits apart.
COUNTER_BITS = 7
COUNTERS_OF = tuple(
    sum(63 << COUNTER_BITS * sprite for sprite in range(8) if mask >> sprite & 1) for mask in range(256)
)
ALL_COUNTERS = COUNTERS_OF[255]
EACH_COUNTER = ALL_COUNTERS // 63

# By the cycle of a round of fetches. The upper half is for the cycles before it, whose numbers are negative.
FETCHED_BEFORE = tuple((1 << min(max(cycle - BA_LEAD, 0) // 2, 8)) - 1 if cycle < 128 else 0 for cycle in range(256))


@inline
def sprites_fetched_before(cycle: int, line_cycles: int) -> int:
    """Of the round that begins at the end of a line, and goes on into the next with cycles beyond `line_cycles`."""
    return FETCHED_BEFORE[(cycle - sprite_check_cycle(line_cycles)) & 255]


@dataclass
class SpriteDma:
    """But for the counters, the numbers are masks, with a bit for each sprite."""

    fetching: int = within(255)
    displayed: int = within(255)
    advancing: int = within(255, default=255)  # will move on a row: a tall sprite does so in every other line
    loaded: int = within(255)  # has a row that its shift register has yet to take
    lasting: int = unsaved(0)  # is known to have at least two more rows to fetch
    started_late: bool = False  # sprite 0 will not have the bus in time for its first byte
    mc: int = within(ALL_COUNTERS)  # the next of each sprite's 63 bytes
    mc_base: int = within(ALL_COUNTERS)  # the first of its row
    sprite_rows: "array[int]" = int_array(8)

    @inline
    def run(self, registers: bytearray, memory: bytearray, view: BankView, due: int, start: int, end: int,
            line_cycles: int) -> None:  # fmt: skip
        """The cycles of a line from `start` up to `end`. The sprites that are `due` are enabled and have its Y."""
        if start <= SPRITE_ROW_CYCLE:  # the rest of the round that began in the line before
            self.fetch(registers, memory, view, start + line_cycles, end + line_cycles, line_cycles)
            if end > SPRITE_ROW_CYCLE:
                self.advance()
        check = sprite_check_cycle(line_cycles)
        if end <= check:
            return
        if start <= check:
            self.begin(due)
        elif start == check + 1:
            self.started_late = self.begin(due) & 1 != 0
        if start <= SPRITE_FLIP_CYCLE < end:
            self.advancing ^= self.fetching & registers[SPRITE_TALL]
        if start <= SPRITE_SHOW_CYCLE < end:
            self.mc = self.mc_base
            self.displayed = (self.displayed | due) & self.fetching
        self.fetch(registers, memory, view, start, end, line_cycles)

    @inline
    def begin(self, due: int) -> int:
        started = due & ~self.fetching & 255
        if started:
            self.mc_base &= ~COUNTERS_OF[started]
            self.fetching |= started
            self.advancing |= started
            self.lasting |= started
        return started

    @inline
    def advance(self) -> None:
        moving = self.fetching & self.advancing
        self.mc_base ^= (self.mc_base ^ self.mc) & COUNTERS_OF[moving]
        left = moving & ~self.lasting
        while left:
            sprite = lowest_sprite(left)
            left &= left - 1
            if self.mc >> COUNTER_BITS * sprite & 63 == LAST_BYTE:
                self.fetching &= ~(1 << sprite)

    @inline
    def fetch(self, registers: bytearray, memory: bytearray, view: BankView, start: int, end: int,
              line_cycles: int) -> None:  # fmt: skip
        """The CPU is stopped during a sprite's p-access and three s-accesses, so all are made with the last."""
        left = self.fetching & sprites_fetched_before(end, line_cycles) & ~sprites_fetched_before(start, line_cycles)
        if left:
            self.fetch_rows(registers, memory, view, left)

    def fetch_rows(self, registers: bytearray, memory: bytearray, view: BankView, sprites: int) -> None:
        counters = self.mc
        self.mc = (counters + (3 * EACH_COUNTER & COUNTERS_OF[sprites])) & ALL_COUNTERS
        self.loaded |= sprites
        self.lasting |= sprites
        pointers = matrix_place(registers, view) + POINTERS_OFFSET
        while sprites:
            sprite = lowest_sprite(sprites)
            sprites &= sprites - 1
            data = view.place(memory[pointers + sprite] << 6)
            mc = counters >> COUNTER_BITS * sprite & 63
            if mc < LAST_BYTE - 6:  # two more rows follow
                self.sprite_rows[sprite] = memory[data + mc] << 16 | memory[data + mc + 1] << 8 | memory[data + mc + 2]
            else:
                row = memory[data + mc] << 16 | memory[data + ((mc + 1) & 63)] << 8
                self.sprite_rows[sprite] = row | memory[data + ((mc + 2) & 63)]
                self.lasting &= ~(1 << sprite)
        if self.started_late:
            self.started_late = False
            self.sprite_rows[0] |= 0xFF0000

    def crunch(self, tall: int) -> None:
        """A sprite that stops being tall just as it would have repeated a row gets a mixture of both counters."""
        woken = ~tall & ~self.advancing & 255
        mixture = 0x2A * EACH_COUNTER & self.mc & self.mc_base | 0x15 * EACH_COUNTER & (self.mc | self.mc_base)
        self.mc ^= (self.mc ^ mixture) & COUNTERS_OF[woken]
        self.lasting &= ~woken
