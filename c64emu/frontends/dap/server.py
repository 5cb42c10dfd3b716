"""One debugging session for an editor, from `initialize` to `disconnect`."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import BoundedSemaphore, Thread
from typing import BinaryIO, NamedTuple

from c64emu.errors import C64Error, Halted, InputError
from c64emu.frontends.dap.connection import Arguments, Body, Connection
from c64emu.frontends.dap.sources import Sources
from c64emu.frontends.dap.variables import Variables
from c64emu.frontends.debug.commands import Commands
from c64emu.frontends.debug.driver import Driver, Inbox
from c64emu.frontends.framing import read_messages
from c64emu.frontends.messages import warnings_to
from c64emu.frontends.session import Session
from c64emu.inspect.debugger.points import Stop
from c64emu.inspect.debugger.watcher import Step

THREAD = 1
MOST_WAITING = 32  # requests
COMMAND_SIGN = "/"  # in the editor's console, before one of the prompt's commands
REASONS = {"watchpoint": "data breakpoint", "error": "exception", "key": "pause", "end": "pause", "history": "entry"}
PLAIN_HIT = re.compile(r"Breakpoint \d+")  # a message that is left out, as the editor shows the hit itself
INTERRUPTING = ("pause", "disconnect", "terminate")
SUPPORTED = (
    "ConfigurationDoneRequest ConditionalBreakpoints HitConditionalBreakpoints FunctionBreakpoints DataBreakpoints "
    "StepBack SetVariable EvaluateForHovers SteppingGranularity ExceptionInfoRequest"
)
CAPABILITIES: Body = {f"supports{name}": True for name in SUPPORTED.split()} | {
    "exceptionBreakpointFilters": [{"filter": "errors", "label": "BASIC errors and BRK", "default": True}]
}


class Launch(NamedTuple):
    session: Session
    label_files: Sequence[Path]
    headless: bool


class Server:
    """`launch` is given the arguments of a `c64emu debug` command."""

    def __init__(self, writer: BinaryIO, launch: Callable[[list[str]], Launch]) -> None:
        self._connection, self._open = Connection(writer), launch
        self._inbox: Inbox = SimpleQueue()
        self._room = BoundedSemaphore(MOST_WAITING)
        self._cleanup = ExitStack()
        self._driver: Driver | None = None
        self._shifts = 0, 0
        self._is_configured = self._has_ended = self._has_disconnected = False
        self._headless = self._stops_on_entry = self._only_runs = False
        self._afterwards: list[Callable[[], object]] = []  # what must follow the response to this request
        self._status = 0
        self._requests: dict[str, Callable[[Arguments], Body | None]] = {
            "initialize": self._initialize,
            "launch": self._launch,
            "disconnect": self._disconnect,
            "threads": lambda _: {"threads": [{"id": THREAD, "name": "C64"}]},
        }

    def serve(self, reader: BinaryIO) -> None:
        Thread(target=self._read, args=[reader], daemon=True).start()
        try:
            with warnings_to(self.warned), self._cleanup:
                while not (self._is_configured or self._has_disconnected):
                    self._inbox.get()()
                if self._driver and not self._has_disconnected:
                    self._driver.run(self._headless)
        except C64Error as error:
            self.warned(str(error))
            self._status = 3 if isinstance(error, Halted) else 2
        self._requests = {name: self._requests[name] for name in ("disconnect", "threads")}
        self._driver, self._has_ended = None, True
        self._connection.event("exited", exitCode=self._status)
        self._connection.event("terminated")
        while not self._has_disconnected:
            self._inbox.get()()

    def _read(self, reader: BinaryIO) -> None:
        try:
            for message in read_messages(reader):
                self._room.acquire()
                if self._driver and isinstance(message, dict) and message.get("command") in INTERRUPTING:
                    self._driver.debugger.interrupted = True  # ends a search of the past, which reads no requests
                self._inbox.put(partial(self._take, message))
        finally:
            self._inbox.put(partial(self._disconnect, Arguments({})))

    def _take(self, message: Body | InputError) -> None:
        self._room.release()
        self._connection.answer(message, self._handle)
        while self._afterwards:
            self._afterwards.pop(0)()

    def _handle(self, command: str, arguments: Arguments) -> Body | None:
        if command in self._requests:
            return self._requests[command](arguments)
        when = "" if self._driver else " once the program has ended" if self._has_ended else " before launch"
        raise InputError(f"c64emu does not support the request {command[:40]!r}{when}")

    # Starting and ending

    def _initialize(self, arguments: Arguments) -> Body:
        self._shifts = int(not arguments.get("linesStartAt1", True)), int(not arguments.get("columnsStartAt1", True))
        return CAPABILITIES

    def _launch(self, arguments: Arguments) -> None:
        if self._driver:
            raise InputError("a program has been launched already")
        program, folder, more = arguments.need("program", str), arguments.get("cwd", ""), arguments.words("args")
        self._stops_on_entry, self._only_runs = arguments.get("stopOnEntry", False), arguments.get("noDebug", False)
        if program in ("", "-") or "\0" in program + folder:
            raise InputError("program must be the name of a file")
        try:
            os.chdir(folder or ".")
        except (OSError, UnicodeError):
            raise InputError(f"there is no folder {folder}") from None
        with suppress(ValueError):
            program = str(Path(program).relative_to(folder or Path.cwd()))  # which keeps messages short
        with ExitStack() as opening:
            launch = self._open([*more, *["--headless"] * arguments.get("headless", False), "--", program])
            opening.enter_context(launch.session)
            self._driver = driver = Driver(launch.session, launch.label_files, self._inbox, self)
            self._cleanup.push(opening.pop_all())
        self._headless, self._debugger = launch.headless, driver.debugger
        self._debugger.stop_at_errors(not self._only_runs)
        self._add_requests(driver)
        self._afterwards.append(partial(self._connection.event, "initialized"))

    def _add_requests(self, driver: Driver) -> None:
        debugger = driver.debugger
        sources, self._variables = Sources(debugger, *self._shifts), Variables(debugger)
        self._commands = Commands(driver, lambda text: self._output(text + "\n", "console"))

        def frames(arguments: Arguments) -> Body:
            found, first = sources.frames(), max(arguments.get("startFrame", 0), 0)
            return {"stackFrames": found[first:][: arguments.get("levels", 0) or None], "totalFrames": len(found)}

        def source(arguments: Arguments) -> Body:
            return {"content": "".join(f"{text}\n" for _, text in sources.page(arguments.need("sourceReference", int)))}

        def assign(arguments: Arguments) -> Body:
            self._require_stop()
            answer = self._variables.assign(arguments)
            driver.show()
            return answer

        self._requests |= {
            "configurationDone": lambda _: setattr(self, "_is_configured", True),
            "setBreakpoints": sources.set_in_source,
            "setFunctionBreakpoints": sources.set_by_name,
            "setDataBreakpoints": sources.set_on_data,
            "dataBreakpointInfo": self._variables.data_breakpoint,
            "setExceptionBreakpoints": self._set_error_stops,
            "exceptionInfo": self._error_info,
            "stackTrace": frames,
            "source": source,
            "scopes": self._variables.scopes,
            "variables": self._variables.members,
            "setVariable": assign,
            "evaluate": self._evaluate,
            "pause": lambda _: debugger.pause() if debugger.is_running else None,
            "continue": partial(self._move, lambda _: debugger.resume()),
            "stepIn": partial(self._move, partial(debugger.resume, Step.INTO)),
            "next": partial(self._move, partial(debugger.resume, Step.OVER)),
            "stepOut": partial(self._move, partial(debugger.resume, Step.OUT)),
            "stepBack": partial(self._move, debugger.step_back),
            "reverseContinue": partial(self._move, lambda _: debugger.run_back()),
        }

    def _disconnect(self, _: Arguments) -> None:
        self._has_disconnected = True
        if self._driver:
            self._driver.quit()
            self._driver.c64.cartridge.store()  # the editor may end this process as soon as it has the response

    # Requests

    def _require_stop(self) -> None:
        if self._debugger.is_running or not self._is_configured:
            raise InputError("the program must be paused for that")

    def _move(self, move: Callable[[bool], object], arguments: Arguments) -> Body:
        """The move is made after the response, since the editor offers Pause only then."""
        self._require_stop()
        by_instruction = arguments.get("granularity", "") == "instruction"

        def make_move() -> None:
            try:
                move(by_instruction)
            except C64Error as error:
                self.stopped(self._debugger.stop._replace(reason="pause", message=str(error), points=()))

        self._afterwards.append(make_move)
        return {"allThreadsContinued": True}

    def _set_error_stops(self, arguments: Arguments) -> None:
        self._debugger.stop_at_errors("errors" in arguments.words("filters") and not self._only_runs)

    def _error_info(self, _: Arguments) -> Body:
        message = self._debugger.stop.message
        return {"exceptionId": message.partition("\n")[0], "description": message, "breakMode": "always"}

    def _evaluate(self, arguments: Arguments) -> Body:
        text = arguments.need("expression", str)
        if not (arguments.get("context", "") == "repl" and text.startswith(COMMAND_SIGN)):
            return self._variables.evaluate(text, self._variables.is_in_code(arguments))
        self._require_stop()
        self._commands.obey(text.removeprefix(COMMAND_SIGN))
        if self._debugger.is_running:
            self._afterwards.append(self.resumed)
        else:
            self._afterwards.append(partial(self._connection.event, "invalidated", areas=["variables"]))
        return {"result": "", "variablesReference": 0}

    # What the driver tells

    def stopped(self, stop: Stop) -> None:
        driver = self._driver
        assert driver
        self._commands.forget_move()
        if stop.message and not PLAIN_HIT.fullmatch(stop.message):
            hint = rf"; give it some with {COMMAND_SIGN}type, as in: {COMMAND_SIGN}type yes\n"
            self._output(stop.message + hint * (stop.reason == "key") + "\n", "console")
        is_present = not driver.debugger.cycles_ago
        if stop.reason == "entry" and not self._stops_on_entry:
            driver.debugger.resume()
        elif stop.reason == "end" and is_present and not stop.points:
            self._status = stop.status or int(bool(driver.c64.basic.error or driver.c64.unstored))
            if driver.player:  # the window stays, at READY
                driver.debugger.resume()
            else:
                driver.quit()
        else:
            self._connection.event(
                "stopped",
                reason=REASONS.get(stop.reason, stop.reason),
                threadId=THREAD,
                allThreadsStopped=True,
                hitBreakpointIds=[point.number for point in stop.points if point.number],
                **({"description": stop.message, "text": stop.message} if stop.message else {}),
            )

    def resumed(self) -> None:
        self._connection.event("continued", threadId=THREAD, allThreadsContinued=True)

    def printed(self, text: str) -> None:
        self._output(text, "stdout")

    def warned(self, text: str) -> None:
        self._output(f"c64emu: {text}\n", "stderr")

    def _output(self, text: str, category: str) -> None:
        with suppress(OSError):
            self._connection.event("output", category=category, output=text)
