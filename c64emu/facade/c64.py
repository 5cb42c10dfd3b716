"""The machine that users drive: switching it on and off, and giving it programs and disks."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Self

from c64emu.core.signals import READ_KEY_BUFFER
from c64emu.drive.peripherals import DiskSource, Peripherals
from c64emu.errors import Halted, InputError
from c64emu.facade.running import PathLike
from c64emu.facade.waiting import Waiting
from c64emu.formats.program import Program, parse_text
from c64emu.machine.cartridge import plug_reu, time_of_ready
from c64emu.machine.engine import Engine
from c64emu.machine.loader import forget_last_key, keeping_typed_command, load_program, start_command
from c64emu.machine.models import Model, find_cia, find_model
from c64emu.machine.roms import RomSet, find_roms
from c64emu.machine.saving import finish_saving, finish_saving_unwatched
from c64emu.machine.state import State, put_state, take_state
from c64emu.machine.tape import starts_itself
from c64emu.media.software import Software, open_software

if TYPE_CHECKING:
    from c64emu.drive.diskset import DiskSet
    from c64emu.drive.losses import Losses
    from c64emu.formats.tap import TapeFile
    from c64emu.media.disk import Disk

BOOT_SECONDS = 10

_booted: dict[tuple[RomSet, Model, int, str], State] = {}
LOAD_ACTIONS: list[Callable[["C64"], object]] = []  # called for every machine that is given a program


class C64(Waiting):
    """A Commodore 64 at READY, with a disk in drive 8. The same arguments and input give the same run."""

    def __init__(
        self,
        disk: DiskSource = None,
        *,
        write_protect: bool = False,
        disk9: DiskSource = None,
        printer: PathLike | None = None,
        roms: PathLike | None = None,
        model: str = "pal",
        cia: str = "6526",
        seed: int = 0,
        core: str | None = None,
        debug_exit: bool = False,
        drive_rom: PathLike | None = None,
        cartridge: PathLike | None = None,
        reu: int | None = None,
        tape: PathLike | None = None,
    ) -> None:
        rom_set, standard, cia_kind = find_roms(roms), find_model(model), find_cia(cia)
        self._assemble(Engine(rom_set, standard, Peripherals(disk, write_protect, disk9, printer, drive_rom), core))
        self._engine.bus.cia1.kind = self._engine.bus.cia2.kind = cia_kind
        key = (rom_set, standard, cia_kind, self._engine.core_name)
        if cartridge is not None:
            self.cartridge.insert(cartridge)
        elif key in _booted:
            put_state(self._engine, _booted[key])
            self._engine.peripherals.connect(self._engine.bus.serial)
        else:
            self._boot()
            _booted[key] = take_state(self._engine)
        self._engine.peripherals.switch_on()
        self.debug_exit = debug_exit
        if reu is not None:
            plug_reu(self._engine, reu)
        if cartridge is not None:
            self.reset()
        if tape is not None:
            self.tape.insert(tape)
        self.reseed(seed)

    def _boot(self) -> None:
        if not self._engine.advance(self._engine.after(BOOT_SECONDS), READ_KEY_BUFFER) & READ_KEY_BUFFER:
            raise Halted(f"these ROMs did not reach READY in {BOOT_SECONDS} seconds; are they a C64's?")
        self._engine.advance(self._engine.after(0.001))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let a save that is under way finish, bring the disks on the host up to date, and let go of them."""
        self.cancel_keys()
        for task in self._engine.tasks:
            task.cancel()
        try:
            self.sound.close()
            finish_saving_unwatched(self._engine)
        finally:
            self._engine.peripherals.close()
            self.cartridge.store()

    def finish_saving(self) -> None:
        """Run on for as long as the guest is writing to a drive, or for a moment in case it is about to."""
        finish_saving(self._engine)

    def reset(self) -> None:
        """Press reset, and run to READY unless a cartridge keeps from it. RAM keeps most of its contents."""
        with self.tape.resting():
            self.press_reset()
            if not self.cartridge:
                self._boot()
                return
            with self.copy() as ahead:
                ready_at = time_of_ready(ahead._engine, BOOT_SECONDS)
            self._engine.advance(ready_at)

    def press_reset(self) -> None:
        """The same, but nothing runs yet."""
        self.cancel_keys()
        self._engine.peripherals.reset()
        self._engine.core.reset(self._engine.bus)

    # Programs and disks

    @property
    def program(self) -> Program | None:
        """The last BASIC program that `load` or `start` put in."""
        return self._engine.program

    @program.setter
    def program(self, program: Program | None) -> None:
        self._engine.program = program
        for action in LOAD_ACTIONS:
            action(self)

    def load(
        self, path: PathLike | Program | None = None, dialect: str | None = None, *, text: str | None = None
    ) -> None:
        """Put a listing or a program file into memory, as LOAD leaves it. `text` is a listing in a string."""
        if (path is None) == (text is None):
            raise InputError("give load a file, or a listing as text=...")
        if path is None:
            from textwrap import dedent

            path = parse_text(dedent(text or ""), "<text>", dialect)
        program = path if isinstance(path, Program) else open_software(path, None, dialect).require_program()
        load_program(self._engine, program)
        if program.is_basic:
            self.program = program

    def start(
        self,
        path: PathLike | Sequence[PathLike] | Program | Software,
        address: int | None = None,
        dialect: str | None = None,
    ) -> None:
        """Start a file of any kind as a person would: with RUN, or with SYS to machine code or to `address`.

        A disk goes into drive 8, and its first program is started. Several paths, or an archive, give a set of disks.
        A cartridge is plugged in, with a reset. A tape stays in the Datasette, just after its first program.
        """
        if isinstance(path, Program):
            self._start_program(path, address)
            return
        software = path if isinstance(path, Software) else open_software(path, None, dialect)
        peripherals = self._engine.peripherals
        if software is not path and peripherals.has_disk_on_host:
            software.leave_folder()
        if software.disks:
            peripherals.insert(software.disks, write_protect=None, number=software.disk_number)
        peripherals.offer_files(software.beside)
        if software.snapshot:
            self.restore(software.snapshot)
        if software.cartridge:
            self.cartridge.insert(software.cartridge)
            self.press_reset()
        if software.tape:
            self.tape.insert(software.tape)
        if software.program:
            self._start_program(software.program, address, software.tape_file)

    def _start_program(self, program: Program, address: int | None, on_tape: "TapeFile | None" = None) -> None:
        if on_tape and starts_itself(on_tape):
            self.tape.load_over_system(on_tape, start_command(program, address))
            return
        self.type(start_command(program, address))  # first, as the program may load over the keyboard's handler
        with keeping_typed_command(self._engine):
            self.load(program)
        if on_tape:
            self.tape.note_loaded(on_tape)
        self.type("\n")
        forget_last_key(self._engine)
        self.reseed(self.seed)  # keys arrive in step with the timer, which has undone most of its shift

    def insert(self, disk: DiskSource, device: int = 8, write_protect: bool = False) -> None:
        """Change the disk in a drive. In drive 8, several disks or an archive that holds several form a set."""
        self._engine.peripherals.insert(disk, device, write_protect)
        self._engine.peripherals.connect(self._engine.bus.serial)

    @property
    def disk(self) -> "Disk":
        """The disk in drive 8."""
        return self._engine.peripherals.disk()

    @property
    def disks(self) -> "DiskSet":
        """The set that the disk in drive 8 belongs to, which can be stepped through."""
        return self._engine.peripherals.disks

    @property
    def unstored(self) -> "Losses":
        """A message for each write that was refused, cut short or sent to RS-232, if the program does not know."""
        return self._engine.peripherals.losses

    @property
    def drive_light(self) -> bool:
        return self._engine.peripherals.light

    @property
    def last_transfer(self) -> int:
        """The cycle at which something last happened on the serial bus, or a byte was read from tape."""
        return max(self._engine.bus.serial.step_began, self._engine.bus.expansion.datasette.heard_at)

    @property
    def reu(self) -> memoryview:
        """The RAM expansion's memory, which is empty if there is none."""
        return memoryview(self._engine.bus.expansion.reu.dram)

    @property
    def character_rom(self) -> bytes:
        return self._engine.roms.chargen

    # In a notebook or at the prompt

    def __repr__(self) -> str:
        return f"<C64 {self.model.name.upper()} at {self.seconds:.2f} s>"

    def _repr_png_(self) -> bytes:
        return self.screen.png()
