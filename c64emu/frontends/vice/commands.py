"""Answers the binary monitor's commands, and tells its clients what the emulator does."""

import os
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

from c64emu.errors import C64Error, C64Warning, Halted, InputError
from c64emu.formats.kinds import identify_file
from c64emu.frontends.messages import printable
from c64emu.frontends.vice.conditions import parse_condition
from c64emu.frontends.vice.emulator import Emulator, Observer
from c64emu.frontends.vice.memspace import BANK_NAMES, BANKS, REGISTERS
from c64emu.frontends.vice.protocol import (
    API_VERSIONS,
    Body,
    Error,
    Refused,
    Request,
    Response,
    array,
    counted,
    pack,
    response,
)
from c64emu.frontends.vice.resources import get_resource, set_resource
from c64emu.frontends.vice.server import Client, Server
from c64emu.inspect.checkpoints import EXECUTE, READ, WRITE, Checkpoint
from c64emu.machine.controls import JOYSTICK
from c64emu.machine.picture import PALETTE, VISIBLE_LINES
from c64emu.media.archive import DISK_KINDS
from c64emu.media.disk import Disk

VICE_VERSION = bytes([3, 10, 0, 0])  # whose manual this follows
MAIN_MEMSPACE = 0
OPERATIONS = {READ: 1, WRITE: 2, EXECUTE: 4}  # the protocol's bit for each
SOFT_RESET, POWER_CYCLE = 0, 1
ALL_LINES_HIGH = 0xFF
TEXT_LEFT, TEXT_LINE, TEXT_WIDTH, TEXT_HEIGHT = 32, 51, 320, 200  # the part of the picture inside the border


def require_main_memspace(memspace: int) -> None:
    if memspace != MAIN_MEMSPACE:
        raise Refused(Error.MEMSPACE)


def describe(point: Checkpoint, is_hit: bool = False) -> bytes:
    operations = sum(bit for kind, bit in OPERATIONS.items() if kind & point.kinds)
    place = pack("I?HH", point.number, is_hit, point.addresses[0], point.addresses[-1])
    manner = pack("??B?", point.stops, point.enabled, operations, point.temporary)
    return place + manner + pack("II?B", point.hits & 0xFFFFFFFF, point.ignore, bool(point.condition), MAIN_MEMSPACE)


class Monitor(Observer):
    """Each command's method reads its fields from the body, and gives the body of its response."""

    def __init__(self, emulator: Emulator, server: Server) -> None:
        self.emulator, self.c64, self.server = emulator, emulator.c64, server
        self._reply: Callable[[int, bytes], None] = lambda _kind, _body: None
        self._afterwards: Callable[[], None] | None = None  # what a command does once it has been answered
        self._commands: dict[int, tuple[Callable[[Body], bytes | None], int | None]] = {  # and the response's type
            0x01: (self.memory_get, None),
            0x02: (self.memory_set, None),
            0x11: (lambda body: describe(self._checkpoint(body)), None),
            0x12: (self.checkpoint_set, Response.CHECKPOINT),
            0x13: (lambda body: emulator.checkpoints.remove(self._checkpoint(body)), None),
            0x14: (self.checkpoint_list, None),
            0x15: (lambda body: emulator.checkpoints.enable(self._checkpoint(body), bool(body.byte())), None),
            0x22: (self.condition_set, None),
            0x31: (self.registers_get, None),
            0x32: (self.registers_set, Response.REGISTERS),
            0x41: (self.dump, None),
            0x42: (self.undump, None),
            0x51: (partial(get_resource, emulator), None),
            0x52: (partial(set_resource, emulator), None),
            0x71: (self.advance_instructions, None),
            0x72: (lambda body: emulator.feed(body.counted()), None),
            0x73: (lambda _: self._then(partial(emulator.step, emulator.checkpoints.step_out)), None),
            0x81: (lambda _: None, None),  # ping
            0x82: (lambda _: array(pack("H", bank) + counted(name.encode()) for name, bank in BANKS.items()), None),
            0x83: (self.registers_available, None),
            0x84: (self.display_get, None),
            0x85: (lambda _: counted(VICE_VERSION) + counted(bytes(4)), None),  # and no revision
            0x91: (lambda _: array(map(bytes, PALETTE)), None),
            0xA2: (self.joyport_set, None),
            0xAA: (lambda _: self._then(emulator.resume), None),
            0xB2: (self.userport_set, None),
            0xBB: (lambda _: self._then(partial(emulator.end, 0)), None),
            0xCC: (self.reset, None),
            0xDD: (self.autostart, None),
        }

    def answer(self, client: Client, request: Request) -> None:
        """As in VICE, any command stops the machine."""
        self._reply = lambda kind, body: client.send(response(kind, body, request.number))
        self._afterwards = None
        try:
            if request.version not in API_VERSIONS:
                raise Refused(Error.VERSION)
            self.emulator.stop()
            if request.command not in self._commands:
                raise Refused(Error.COMMAND)
            command, kind = self._commands[request.command]
            self._reply(kind or request.command, command(Body(request.body)) or b"")
        except Refused as refusal:
            client.send(response(Response.INVALID, b"", request.number, refusal.error))
        except C64Error as error:
            client.send(response(Response.INVALID, b"", request.number, Error.FAILURE))
            if not self.emulator.handle(error):
                warnings.warn(printable(f"a monitor command failed: {error}"), C64Warning, stacklevel=1)
        if self._afterwards:
            self._afterwards()

    def _then(self, action: Callable[[], None]) -> None:
        self._afterwards = action

    # Events

    def stopped(self) -> None:
        self.server.announce(response(Response.REGISTERS, self._registers()))
        self._announce_pc(Response.STOPPED)

    def resumed(self) -> None:
        self._announce_pc(Response.RESUMED)

    def halted(self, error: Halted) -> None:
        self._announce_pc(Response.JAM)

    def hit(self, checkpoint: Checkpoint) -> None:
        self.server.announce(response(Response.CHECKPOINT, describe(checkpoint, is_hit=True)))

    def _announce_pc(self, event: Response) -> None:
        self.server.announce(response(event, pack("H", self.c64.cpu.pc)))

    # Memory and registers

    def _memory_range(self, body: Body) -> tuple[int, int, int]:
        """The bank, the first address and the count."""
        _side_effects, first, last, memspace, bank = body.fields("?HHBH")
        require_main_memspace(memspace)
        if first > last or bank not in BANK_NAMES:
            raise Refused(Error.PARAMETER)
        return bank, first, last + 1 - first

    def memory_get(self, body: Body) -> bytes:
        data = self.emulator.memspace.read(*self._memory_range(body))
        return pack("H", len(data) & 0xFFFF) + data

    def memory_set(self, body: Body) -> None:
        bank, first, count = self._memory_range(body)
        self.emulator.memspace.write(bank, first, body.take(count))

    def _registers(self) -> bytes:
        return array(pack("BH", each.number, self.emulator.memspace.register(each)) for each in REGISTERS)

    def registers_get(self, body: Body) -> bytes:
        require_main_memspace(body.byte())
        return self._registers()

    def registers_set(self, body: Body) -> bytes:
        memspace, count = body.fields("BH")
        require_main_memspace(memspace)
        values = [Body(body.counted()).fields("BH") for _ in range(count)]
        by_number = {register.number: register for register in REGISTERS}
        if any(number not in by_number for number, _ in values):
            raise Refused(Error.NO_OBJECT)
        for number, value in values:
            self.emulator.memspace.set_register(by_number[number], value)
        return self._registers()

    def registers_available(self, body: Body) -> bytes:
        require_main_memspace(body.byte())
        return array(pack("BB", each.number, each.bits) + counted(each.name.encode()) for each in REGISTERS)

    # Checkpoints and steps

    def _checkpoint(self, body: Body) -> Checkpoint:
        if not (checkpoint := self.emulator.checkpoints.get(body.fields("I")[0])):
            raise Refused(Error.NO_OBJECT)
        return checkpoint

    def checkpoint_set(self, body: Body) -> bytes:
        first, last, stops, enabled, operations, temporary = body.fields("HH??B?")
        require_main_memspace(body.byte() if body.rest else MAIN_MEMSPACE)
        if first > last or not 0 < operations <= sum(OPERATIONS.values()):
            raise Refused(Error.PARAMETER)
        kinds = sum(kind for kind, bit in OPERATIONS.items() if bit & operations)
        checkpoint = Checkpoint(range(first, last + 1), kinds, stops=stops, enabled=enabled, temporary=temporary)
        return describe(self.emulator.add_checkpoint(checkpoint))

    def checkpoint_list(self, _body: Body) -> bytes:
        for checkpoint in self.emulator.checkpoints:
            self._reply(Response.CHECKPOINT, describe(checkpoint))
        return pack("I", len(self.emulator.checkpoints))

    def condition_set(self, body: Body) -> None:
        checkpoint = self._checkpoint(body)
        checkpoint.condition = parse_condition(body.text(), self.emulator.memspace, self.emulator.labels)

    def advance_instructions(self, body: Body) -> None:
        passes_calls, count = body.fields("?H")
        steps = self.emulator.checkpoints
        self._then(partial(self.emulator.step, partial(steps.step_over if passes_calls else steps.step_into, count)))

    # The whole machine

    def dump(self, body: Body) -> None:
        """A snapshot always holds the disks, and says which ROMs it needs."""
        _with_roms, _with_disks = body.fields("??")
        path = Path(body.text())
        if os.path.isfile(path) and path.stat().st_size and identify_file(path) != "snapshot":  # noqa: PTH113
            raise InputError(f"{path} is not a snapshot of c64emu's, so it is not replaced by one")
        self.c64.snapshot().save(path)

    def undump(self, body: Body) -> bytes:
        path = body.text()
        with self.emulator.restarting():
            self.c64.restore(path)
        return pack("H", self.c64.cpu.pc)

    def reset(self, body: Body) -> None:
        if (what := body.byte()) not in (SOFT_RESET, POWER_CYCLE):
            raise Refused(Error.PARAMETER)
        self.emulator.reset(power_cycle=what == POWER_CYCLE)
        self._then(self._resume_after_restart)

    def autostart(self, body: Body) -> None:
        runs, index = body.fields("?H")
        path, program = body.text(), None
        if index and identify_file(path) in DISK_KINDS:
            if index > len(files := Disk(path).ls()):
                raise Refused(Error.NO_OBJECT)
            program = files[index - 1].name
        self.emulator.autostart(path, runs, program)
        self._then(self._resume_after_restart)

    def _resume_after_restart(self) -> None:
        self.emulator.hold()
        self.emulator.resume()

    def display_get(self, body: Body) -> bytes:
        _use_vic, pixel_format = body.fields("?B")
        if pixel_format:
            raise Refused(Error.PARAMETER)
        screen, top = self.c64.screen, TEXT_LINE - VISIBLE_LINES[self.c64.model.name].start
        fields, pixels = pack("6HB", *screen.size, TEXT_LEFT, top, TEXT_WIDTH, TEXT_HEIGHT, 8), screen.pixel_bytes()
        return pack("I", len(fields)) + fields + pack("I", len(pixels)) + pixels

    def joyport_set(self, body: Body) -> None:
        """The value is the level of the port's lines, so a 0 is a closed switch."""
        port, lines = body.fields("HH")
        if port > 1:
            raise Refused(Error.PARAMETER)
        self.c64.joystick(*(name for name, line in JOYSTICK.items() if not lines & line), port=port + 1)

    def userport_set(self, body: Body) -> None:
        if ~body.fields("H")[0] & ALL_LINES_HIGH:
            raise InputError("c64emu has nothing on the user port that could pull its lines low")
