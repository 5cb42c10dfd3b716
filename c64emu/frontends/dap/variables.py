"""The editor's view of variables, arrays, loops and registers."""

from c64emu.errors import InputError
from c64emu.frontends.dap.connection import Arguments, Body
from c64emu.frontends.debug import reports
from c64emu.inspect.checkpoints import WRITE
from c64emu.inspect.debugger import values
from c64emu.inspect.debugger.arithmetic import FLAGS
from c64emu.inspect.debugger.debugger import Debugger
from c64emu.inspect.debugger.points import Variable
from c64emu.inspect.variables import Entry

VARIABLES, LOOPS, REGISTERS, FIRST_ARRAY = range(1, 5)  # references


def leaf(name: str, value: str, **more: object) -> Body:
    return {"name": name, "value": value, "variablesReference": 0, **more}


class Variables:
    """An element has its whole name, as in `m%(1,2)`, so every name is an expression too."""

    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger
        self._arrays: list[str] = []  # in the order of their references

    def is_in_code(self, arguments: Arguments) -> bool:
        """Whether the frame that a request is about is one of machine code."""
        if (frame := arguments.get("frameId", 1)) == 1 or not 0 < frame <= len(calls := self._debugger.calls()):
            return self._debugger.stop.in_code
        return calls[frame - 1].address is not None

    def scopes(self, arguments: Arguments) -> Body:
        scopes = [("Variables", VARIABLES), ("FOR loops", LOOPS)]
        scopes.insert(0 if self.is_in_code(arguments) else len(scopes), ("Registers", REGISTERS))
        return {"scopes": [{"name": name, "variablesReference": its, "expensive": False} for name, its in scopes]}

    def members(self, arguments: Arguments) -> Body:
        debugger, guest = self._debugger, self._debugger.guest
        reference = arguments.need("variablesReference", int)
        if reference == VARIABLES:
            found = [self._variable(*each) for each in guest.basic.variables.entries().items()]
        elif reference == LOOPS:
            found = [
                leaf(*loop, presentationHint={"attributes": ["readOnly"]}) for loop in reports.open_loops(debugger)
            ]
        elif reference == REGISTERS:
            found = [leaf(name, reports.value(debugger, name, True)) for name in ("a", "x", "y", "s", "pc")]
            found += [leaf(name, str(int(bool(guest.cpu.p & bit)))) for name, bit in FLAGS.items()]
        elif 0 <= reference - FIRST_ARRAY < len(self._arrays):
            start, count = max(arguments.get("start", 0), 0), max(arguments.get("count", 0), 0)
            stop = 0 if arguments.get("filter", "") == "named" else start + count if count else None
            elements = values.elements(guest, self._arrays[reference - FIRST_ARRAY], slice(start, stop))
            found = [self._named(each, values.shown(value)) for each, value in elements]
        else:
            raise InputError(f"there are no variables with the reference {reference}")
        return {"variables": found}

    def _named(self, variable: Variable, value: str) -> Body:
        name = values.written_name(self._debugger.guest, variable)
        return leaf(name, value, evaluateName=name)

    def _variable(self, name: str, entry: Entry) -> Body:
        found = self._named(Variable(name), values.summary(self._debugger.guest, entry))
        if entry.shape:
            self._arrays += [name] * (name not in self._arrays)
            reference = FIRST_ARRAY + self._arrays.index(name)
            found |= {"variablesReference": reference, "indexedVariables": len(entry.addresses)}
        return found

    def evaluate(self, text: str, in_code: bool) -> Body:
        if array := self._debugger.expressions.whole_array(self._debugger.guest, text, in_code):
            found = self._variable(array, self._debugger.guest.basic.find(array))
            return {"result": found["value"]} | {key: found[key] for key in ("variablesReference", "indexedVariables")}
        return {"result": reports.value(self._debugger, text, in_code), "variablesReference": 0}

    def assign(self, arguments: Arguments) -> Body:
        name, in_code = arguments.need("name", str), arguments.need("variablesReference", int) == REGISTERS
        self._debugger.assign(name, arguments.need("value", str), in_code)
        return {"value": self.evaluate(name, in_code)["result"]}

    def data_breakpoint(self, arguments: Arguments) -> Body:
        """What can be watched: a variable, an element or, by its name alone, an address."""
        name = arguments.need("name", str)
        try:
            if arguments.get("variablesReference", 0) == REGISTERS:
                raise InputError("a register cannot be watched")
            point = self._debugger.points.make(name, WRITE)
        except InputError as error:
            return {"dataId": None, "description": str(error)}
        kinds = ["write"] if point.variable else ["write", "read", "readWrite"]
        return {"dataId": point.given, "description": point.given, "accessTypes": kinds, "canPersist": True}
