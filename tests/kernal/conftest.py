import pytest

from c64emu import C64


@pytest.fixture(params=["ours", "original"])
def roms(request):
    """Each test here that takes this also checks its own expectations, where the original ROMs are at hand."""
    return request.getfixturevalue("original_roms") if request.param == "original" else None


@pytest.fixture
def c64(roms):
    with C64(roms=roms) as machine:
        yield machine


@pytest.fixture
def enter():
    """Type at READY, wait, and give what was printed."""

    def enter(c64, keys):
        before = len(c64.output)
        c64.type(keys + "\n")
        c64.wait_idle()
        return c64.output[before:]

    return enter
