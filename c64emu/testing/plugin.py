"""The pytest plugin. It is loaded by every pytest run, so it imports the machine only for a test that uses one."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from c64emu.expectations import describe, watch_for_failures
from c64emu.testing.golden import UPDATE_OPTION, Golden

if TYPE_CHECKING:
    from c64emu.facade import C64

MACHINES = pytest.StashKey[list["C64"]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("c64emu")
    group.addoption(UPDATE_OPTION, action="store_true", help="keep the screens that differ as the new golden ones")
    group.addoption("--c64-roms", metavar="DIR", help="give the c64 fixtures the ROMs in this folder")
    group.addoption("--c64-cov", action="store_true", help="report which lines and branches of BASIC the tests reach")
    group.addoption("--c64-cov-lcov", metavar="FILE", help="also write that coverage to this file, as LCOV")
    group.addoption("--c64-cov-fail-under", type=float, metavar="PERCENT", help="also fail if it is under this figure")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "c64(program, **arguments): have the c64 fixture run this program, with these arguments of C64"
    )
    if config.option.c64_cov or config.option.c64_cov_lcov or config.option.c64_cov_fail_under is not None:
        from c64emu.testing.coverage import CoveragePlugin

        config.pluginmanager.register(CoveragePlugin(config))


@pytest.fixture
def new_c64(request: pytest.FixtureRequest) -> Iterator[Callable[..., "C64"]]:
    """Makes machines, with the arguments of C64, and closes them after the test. A `program` is loaded and run."""
    from c64emu.catalogue import find_program
    from c64emu.catalogue.disks import scratch_disks
    from c64emu.facade import C64
    from c64emu.media.software import open_software

    roms = request.config.getoption("--c64-roms")
    machines = request.node.stash.setdefault(MACHINES, [])

    def make(program: str | Path | None = None, **arguments: Any) -> C64:
        software = None
        if program is not None:
            beside = request.path.parent / program
            found = find_program(beside if beside.is_file() else program)
            software = open_software(found.path)
            software.use_disks([] if "disk" in arguments else scratch_disks(found, software))
            if "disk" in arguments or found.catalogued:
                software.leave_folder()
        cartridge = arguments.pop("cartridge", None)
        machine = closing.enter_context(
            C64(**{"roms": roms and request.config.invocation_params.dir / roms} | arguments)
        )
        machines.append(machine)
        machine.cartridge.keeps_saves = False
        if cartridge:
            machine.cartridge.insert(cartridge)
            machine.reset()
        watch_for_failures(machine)
        if software:
            machine.start(software)
        return machine

    with ExitStack() as closing:
        closing.callback(machines.clear)  # pytest keeps each test's stash until the end of the run
        yield make


@pytest.fixture
def c64(request: pytest.FixtureRequest, new_c64: Callable[..., "C64"]) -> "C64":
    """A Commodore 64 at READY with an empty disk in memory, or as the `c64` marker says."""
    markers = list(request.node.iter_markers("c64"))[::-1]  # the nearest has the last word
    program = next((marker.args for marker in reversed(markers) if marker.args), ())
    return new_c64(*program, **{name: value for marker in markers for name, value in marker.kwargs.items()})


@pytest.fixture
def golden_screen(request: pytest.FixtureRequest, tmp_path: Path) -> Golden:
    """Call it with a machine to compare the screen with the one kept for this test."""
    folder = request.path.parent / "screens" / request.path.stem
    test = request.node.nodeid.partition("::")[2].replace("::", ".")
    return Golden(folder, test, request.config.getoption(UPDATE_OPTION), tmp_path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Show the screen under any failure that does not show it already."""
    report = yield
    if report.failed and call.excinfo:
        for machine in item.stash.get(MACHINES, ()):
            if (text := describe(machine)) not in str(call.excinfo.value):
                report.sections.append(("C64 screen", text))
    return report
