"""Finds the moments of the past that the debugger goes back to."""

from collections.abc import Callable

from c64emu.core.statements import DIRECT_MODE, LINE_SHIFT
from c64emu.errors import Breakpoint
from c64emu.inspect.debugger.past import Past
from c64emu.inspect.debugger.points import DebugPoint, Stop
from c64emu.inspect.debugger.watcher import Step, Watcher

FIRST_STRETCH = 50_000  # cycles, which hold a few statements


def end_run(*_: object) -> None:
    raise Breakpoint("the debugger has stopped the machine")


class Backwards:
    """`watcher` is the replica's. A search leaves the replica at no particular moment."""

    def __init__(self, past: Past, watcher: Watcher) -> None:
        self._past, self._watcher = past, watcher

    def step(self, now: int, in_code: bool) -> Stop | None:
        time = self._past.instruction_before(now) if in_code else self._statement_before(now)
        return None if time is None else Stop("step", time, in_code)

    def _statement_before(self, moment: int) -> int | None:
        past, flow = self._past, self._past.replica.basic.flow
        log = bytearray()
        for end in past.stretches(moment, FIRST_STRETCH):
            with flow.listen(flow.log_readers, log.extend):
                past.replay(end)
            entries = memoryview(bytes(log)).cast("q")
            for time, place in zip(entries[-2::-2], entries[::-2], strict=True):
                if time < moment and 0 <= place >> LINE_SHIFT < DIRECT_MODE:
                    return time
            log.clear()
        return None

    def search(self, now: int, points: list[DebugPoint], gives_up: Callable[[], bool]) -> Stop | None:
        """The last breakpoint, or the start of the last statement or instruction that a watchpoint saw."""
        past, watcher, stops = self._past, self._watcher, list[Stop]()
        if not (points := [point for point in points if point.enabled]):
            return None
        watcher.counts_hits = watcher.stops_at_errors = False
        watches_variable = any(point.variable for point in points)
        for end in past.stretches(now, FIRST_STRETCH, self._run_to_statement if watches_variable else bool):
            if gives_up():
                return Stop("pause", end, in_code=False, message="The search was given up here")
            watcher.start(points, stops.extend)
            past.replay(end)
            stops += watcher.changes()
            watcher.close()
            if found := [stop for stop in stops if stop.points and (stop.written_at or stop.time < now)]:
                return self._before(max(found, key=lambda stop: stop.written_at or stop.time + 1))
            stops.clear()
        return None

    def _before(self, stop: Stop) -> Stop:
        if not stop.written_at:
            return stop
        step = self.step(stop.written_at, stop.in_code)
        return stop._replace(time=step.time if step else self._past.history.start)

    def _run_to_statement(self, end: int) -> None:
        """Replay to the start of a statement, since a variable may be half written in the middle of one."""
        self._watcher.start([], end_run)
        try:
            self._watcher.step(Step.INTO)
            self._past.replay(end)
        finally:
            self._watcher.close()
