"""The debugger as front ends see it.

`resume` only sets a goal. While `is_running`, the front end then runs the real machine in its own way, inside
`driving`. All that happens in the past is over when the call returns.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from c64emu.core.cpu.instructions import INSTRUCTIONS
from c64emu.core.signals import RAM_SIZE
from c64emu.errors import Breakpoint, Halted, InputError
from c64emu.formats.keywords import TOKENS
from c64emu.formats.labels import Labels
from c64emu.inspect.checkpoints import Stopped
from c64emu.inspect.debugger import places
from c64emu.inspect.debugger.backwards import Backwards, end_run
from c64emu.inspect.debugger.expressions import Expressions
from c64emu.inspect.debugger.guest import Guest
from c64emu.inspect.debugger.history import History
from c64emu.inspect.debugger.past import Past
from c64emu.inspect.debugger.point_list import PointList
from c64emu.inspect.debugger.points import DebugPoint, Reason, Stop
from c64emu.inspect.debugger.watcher import Step, Watcher, gosub_depth
from c64emu.inspect.text import statement_bytes
from c64emu.machine.controls import open_all_switches
from c64emu.machine.snapshot import Snapshot
from c64emu.machine.state import take_state

PAUSE_SECONDS = 0.1  # emulated; a pause waits so long for the start of a statement


class Debugger:
    """`restore` is that of the real machine. `guest` is the machine to look at, which is a replica in the past."""

    def __init__(self, real: Guest, restore: Callable[[Snapshot], object]) -> None:
        self._real, self._engine, self._restore = real, real._engine, restore
        self.guest = real
        self.expressions = Expressions(self._engine)
        self.points = PointList(self.expressions, lambda: self.guest, lambda: self._watcher.watch(list(self.points)))
        self._stops_at_errors = True
        self.wants_attention: Callable[[], bool] = bool  # true while the front end has requests to answer
        self.interrupted = False  # any thread may set it, for a pause
        self._engine.is_held = True
        self.stop = self._present = self._stop_here("entry")
        self._is_driving = False
        self._program = self._engine.program
        self._has_ended = False
        self._stop_as: Reason | None = None  # what to call the end of this step
        self._pause_at: int | None = None
        self._watcher = self._real_watcher = Watcher(real, self.expressions.holds)
        self._watcher.start([], self._on_stop)
        self.history = History(self._engine, self._after_host_change)
        self._polling = self._engine.monitor(self._poll)

    def close(self) -> None:
        self._real_watcher.close()
        self._polling.close()
        self.history.close()

    @property
    def is_running(self) -> bool:
        return not self._engine.is_held

    @property
    def labels(self) -> Labels:
        return self.expressions.labels

    @property
    def cycles_ago(self) -> int:
        """0 in the present."""
        return self._engine.now - self.guest._engine.now

    def calls(self) -> list[places.Place]:
        """Where the machine is, and the calls that led there. Empty at READY."""
        return places.open_calls(self.guest, self.labels, self.stop.in_code)

    # Forwards

    def enter(self, is_starting: bool = True) -> None:
        """After RUN or SYS, run to the first statement or instruction. The history will begin there."""
        self._has_ended = False
        self._leave_past()
        self._start_running("entry")
        if is_starting:
            self._watcher.step(Step.INTO, enters_code=True)
        else:
            self.stop_now("entry")

    def stop_at_errors(self, wanted: bool) -> None:
        self._stops_at_errors = self._watcher.stops_at_errors = wanted

    def resume(self, step: Step | None = None, by_instruction: bool = False) -> None:
        """Run to the next stop, or take a step. In machine code, a step is one instruction."""
        in_code = self.stop.in_code or by_instruction
        if step is Step.OUT and not in_code and not gosub_depth(self.guest):
            raise InputError("the program is in no subroutine")
        self._start_running()
        if step and in_code:
            steps = self.guest.cpu.checkpoints
            {Step.INTO: steps.step_into, Step.OVER: steps.step_over, Step.OUT: steps.step_out}[step]()
        elif step:
            self._watcher.step(step, enters_code=step is Step.INTO and self._is_at_sys())
        self._replay(is_step=step is not None)

    def pause(self) -> None:
        """Stop at the next statement if one comes at once, and otherwise where the machine is."""
        if not self._stop_here("pause").in_code and self.guest.basic.line is not None:
            self._watcher.step(Step.INTO)
            self._stop_as, self._pause_at = "pause", self._pause_at or self._engine.after(PAUSE_SECONDS)
        else:
            self.stop_now("pause")

    def stop_now(self, reason: Reason, message: str = "", status: int = 0) -> None:
        self._stop_at(self._stop_here(reason, message)._replace(status=status))

    @contextmanager
    def driving(self) -> Iterator[None]:
        """Run the real machine in this block, and a stop ends it. Other runs are recorded, but never stopped."""
        self._is_driving = True
        try:
            yield
        except (Breakpoint, Halted) as error:
            self.notice(error)
        finally:
            self._is_driving = False

    def notice(self, error: Breakpoint | Halted) -> None:
        """Something has ended a run of the machine. That need not be a stop: see `is_running`."""
        if isinstance(error, Halted):
            self.stop_now("error", str(error))
        elif isinstance(error, Stopped) and self.is_running:
            if self._has_returned_to_basic():
                self._watcher.step(Step.INTO)
            else:
                self._stop_at(Stop("step", self.guest._engine.now, in_code=True))

    def _start_running(self, stop_as: Reason | None = None) -> None:
        self._engine.is_held, self.interrupted, self._stop_as, self._pause_at = False, False, stop_as, None
        self.history.catch_up()
        self._configure(self._watcher)

    def _configure(self, watcher: Watcher) -> None:
        watcher.labels, watcher.stops_at_errors, watcher.counts_hits = self.labels, self._stops_at_errors, True
        watcher.stops_at_any_ready = not self._has_ended

    def _replay(self, is_step: bool) -> None:
        """Go forwards through the past. A step ends at the present, if not before."""
        while self.is_running and self.guest is not self._real:
            try:
                self._past.replay(min(self._engine.now, self.guest._engine.after(1)))
            except Breakpoint as error:
                self.notice(error)
            if self.cycles_ago <= 0 or self.guest._engine.bus.halted:
                self._leave_past()
                if is_step and self.is_running:
                    self._stop_at(self._present._replace(points=()))
            elif self.is_running and self.interrupted:
                self.stop_now("pause")

    def _on_stop(self, stops: list[Stop]) -> None:
        if self.guest is self._real and not self._is_driving:
            return
        stop = min(stops, key=lambda stop: stop.reason == "step")
        lines = [stop.message for stop in stops if stop.message]
        if stop.reason == "error" and not stop.in_code:
            lines.insert(0, self.expressions.evaluator.coming_error(self.guest))
        if self._stop_as == "entry" and stop.reason != "end":
            self.history.start_afresh()
        reason = self._stop_as if self._stop_as and stop.reason == "step" else stop.reason
        points = tuple(point for stop in stops for point in stop.points)
        self._stop_at(stop._replace(reason=reason, message="\n".join(lines), points=points))
        end_run()

    def _stop_at(self, stop: Stop) -> None:
        self._engine.is_held, self.stop, self._stop_as, self._pause_at = True, stop, None, None
        self._has_ended |= stop.reason == "end" and self.guest is self._real
        self._watcher.step(None)
        self.guest.cpu.checkpoints.cancel_step()
        for point in stop.points:
            if point.temporary:
                self.points.remove(point)

    def _poll(self, _events: int) -> None:
        if not (self._is_driving and self.is_running):
            return
        if self.interrupted:
            self.interrupted = False
            self.pause()
        if self._pause_at is not None and self._engine.now >= self._pause_at:
            self.stop_now("pause")
        if not self.is_running or self.wants_attention():
            end_run()

    def _stop_here(self, reason: Reason, message: str = "") -> Stop:
        engine = self.guest._engine
        return Stop(reason, engine.now, not places.is_system_code(engine, engine.bus.pc), message)

    def _is_at_sys(self) -> bool:
        engine, place = self.guest._engine, places.statement_now(self.guest._engine)
        start = ((place or 0) + 1) % RAM_SIZE
        return place is not None and TOKENS["SYS"] in statement_bytes(bytes(engine.memory[start : start + 0x100]))

    def _has_returned_to_basic(self) -> bool:
        """Whether the program's own machine code has just returned, so that a step goes on to the next statement."""
        engine, bus = self.guest._engine, self.guest._engine.bus
        is_return = INSTRUCTIONS[bus.opcode].name == "rts" and not places.is_system_code(engine, bus.source)
        return is_return and places.is_system_code(engine, bus.pc) and not bus.in_handler

    def _after_host_change(self) -> None:
        if self._program is not self._engine.program:
            self._program = self._engine.program
            self.points.find_again()
        self._real_watcher.accept_changes()

    # Backwards

    @cached_property
    def _past(self) -> Past:
        return Past(self.history, self._engine)

    @cached_property
    def _past_watcher(self) -> Watcher:
        watcher = Watcher(self._past.replica, self.expressions.holds)
        self._past.on_change = watcher.accept_changes
        return watcher

    def step_back(self, by_instruction: bool = False) -> None:
        """Go back to the start of the last statement or, in machine code, of the last instruction."""
        self._go_back(lambda backwards, now: backwards.step(now, self.stop.in_code or by_instruction))

    def run_back(self, only: DebugPoint | None = None) -> bool:
        """Go back to the last breakpoint, or to just before the last hit of a watchpoint. Gives whether there is one.

        If there is none, it goes to the start of the history, unless `only` one point was to be looked for.
        """
        points = [only] if only else list(self.points)
        return self._go_back(lambda backwards, now: backwards.search(now, points, lambda: self.interrupted), bool(only))

    def _go_back(self, find: Callable[[Backwards, int], Stop | None], stays: bool = False) -> bool:
        self.history.catch_up()
        if self.guest is self._real:
            self._present = self.stop
        now, watcher, self.interrupted = self.guest._engine.now, self._past_watcher, False
        watcher.close()
        self._configure(watcher)
        found = find(Backwards(self._past, watcher), now)
        self._past.go_to(found.time if found else now if stays else self.history.start)
        self.guest, self._watcher = self._past.replica, watcher
        self._configure(watcher)
        watcher.start(list(self.points), self._on_stop)
        if self.cycles_ago <= 0:
            self._leave_past()
        if found:
            self._stop_at(found)
        elif not stays:
            self.stop_now("history", "This is the start of the recorded history")
        return bool(found)

    def _leave_past(self) -> None:
        if self.guest is not self._real:
            self._watcher.close()
            self.guest, self._watcher = self._real, self._real_watcher
            self._watcher.watch(list(self.points))
            self._configure(self._watcher)

    def go_to_present(self) -> None:
        if self.guest is not self._real:
            self._leave_past()
            self._stop_at(self._present._replace(points=()))

    # Changes

    def assign(self, target: str, expression: str, in_code: bool) -> None:
        """Set a variable, a register or a byte. In the past, the run goes another way from there."""
        change = self.expressions.assignment(self.guest, target, expression, in_code)
        if self.guest is not self._real and self._has_stored_since():
            raise InputError(
                "the program has written to a file since this moment, and that cannot be undone; "
                "go forwards past that before you change anything"
            )
        change()
        if self.guest is not self._real:
            self._make_past_present()
        self.history.note_change()
        self._real_watcher.accept_changes()

    def _has_stored_since(self) -> bool:
        then, now = self.guest._engine, self._engine
        has_flashed = then.bus.expansion.cartridge.contents != now.bus.expansion.cartridge.contents
        return self.history.stored_at > then.now or (has_flashed and bool(now.cartridge_origin[1]))

    def _make_past_present(self) -> None:
        engine = self.guest._engine
        self._restore(Snapshot(engine.roms, engine.model, take_state(engine), engine.peripherals.save_state()))
        self._leave_past()
        self.history.cut_off()
        open_all_switches(self._engine)
        self._has_ended = False
