"""What the sample program did, arranged for the translator.

A *visit* is one time that the CPU was at an instruction. It is the number of the next jump that the CPU made.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import count, pairwise
from typing import TYPE_CHECKING

from builder.translate.sample import Jump

if TYPE_CHECKING:
    from builder.translate.code import Step

Visits = tuple[int, ...]
LONGEST_TURN = 12  # jumps in one turn of a loop that is worth keeping within a trace


class Recording:
    def __init__(self, jumps: list[Jump], steps: Mapping[int, "Step"]) -> None:
        self.jumps, self.steps = jumps, steps
        self.next_turns = cache(self.find_next_turns)
        visits = defaultdict(list)
        for visit in range(1, len(jumps)):
            address, end = jumps[visit - 1].target, jumps[visit].source
            while address <= end and address in steps and end in steps and steps[end].instruction.jumps:
                visits[address].append(visit)
                if not steps[address].falls_through:
                    break
                address = steps[address].following
        self.visits: dict[int, Visits] = defaultdict(tuple, {address: tuple(each) for address, each in visits.items()})

    def targets_by_use(self, least: int) -> list[int]:
        """The addresses that were jumped to so often, with the busiest first."""
        uses = Counter(jump.target for jump in self.jumps)
        return [address for address, times in uses.most_common() if times >= least and self.visits[address]]

    def split(self, branch: int, visits: Visits) -> tuple[Visits, Visits]:
        """The visits after a branch: those that went straight on, and those that took it."""
        onward = tuple(visit for visit in visits if self.jumps[visit].source != branch)
        return onward, self.targets(tuple(set(visits).difference(onward))).get(self.steps[branch].target or 0, ())

    def targets(self, visits: Visits) -> dict[int, Visits]:
        """The visits after a jump, by where it led."""
        found = defaultdict(list)
        for visit in sorted(visits):
            if visit + 1 < len(self.jumps):
                found[self.jumps[visit].target].append(visit + 1)
        return {target: tuple(each) for target, each in found.items()}

    def leaving(self, loop: range, visits: Visits) -> Visits:
        """The visits after a loop that ends by running on."""
        return tuple(next(later for later in count(visit) if self.jumps[later].source not in loop) for visit in visits)

    def pointing_into(self, pages: range, address: int, visits: Visits) -> Visits:
        return tuple(visit for visit in visits if self.jumps[visit].pages.get(address) in pages)

    def stack_pointer(self, address: int, visit: int) -> int:
        at, s = self.jumps[visit - 1].target, self.jumps[visit - 1].s
        while at != address:
            s += self.steps[at].instruction.pulls - self.steps[at].instruction.pushes
            at = self.steps[at].following
        return min(s, 0xFF)

    def find_next_turns(self, head: int) -> dict[int, int]:
        """For each visit to an address from which a short loop leads back there: that next visit."""
        return {visit: later for visit, later in pairwise(self.visits[head]) if self.is_turn(head, visit, later)}

    def is_turn(self, head: int, visit: int, later: int) -> bool:
        """It is none if the CPU has left the subroutine in between."""
        back = self.jumps[later - 1]
        if later - visit > LONGEST_TURN or back.target != head or back.s != self.stack_pointer(head, visit):
            return False
        return not any(
            jump.s > back.s and self.steps[jump.source].instruction.pulls for jump in self.jumps[visit:later]
        )

    def turns(self, head: int, visits: Visits, outer: int | None) -> tuple[Visits, int]:
        """All turns of the loops that begin with these visits, and how many of them are the last of their loop.

        A turn that passes `outer`, the head of another loop, is one of that loop's.
        """
        following, turns, last = self.next_turns(head), set(), 0
        passing = self.visits[outer] if outer else ()
        for visit in visits:
            while visit not in turns:
                turns.add(visit)
                later = following.get(visit)
                if later is None or bisect(passing, visit) != bisect(passing, later):
                    last += 1
                    break
                visit = later
        return tuple(sorted(turns)), last
