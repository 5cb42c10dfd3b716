import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from c64emu.catalogue import PROGRAMS, all_programs, find_program
from c64emu.catalogue.disks import own_disk
from c64emu.cli import main
from c64emu.errors import InputError
from c64emu.formats.program import read_program


def write(path, text="10 end\n"):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def disk(name):
    return own_disk(find_program(name))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("entry", all_programs(), ids=lambda entry: entry.name)
def test_the_real_catalogue_is_whole(entry):
    assert all(file.is_file() for file in entry.files)
    assert entry.speed in (None, "max") or entry.speed > 0
    if entry.url:
        assert len(entry.sha256) == 64
    else:
        assert read_program(PROGRAMS / f"{entry.name}.bas").is_basic


@pytest.mark.parametrize("name", ["near", "NEAR", "near.bas", "../bundled/near.bas"])
def test_a_bundled_program(programs, data_folder, name):
    found = find_program(name)
    assert found.path.samefile(programs / "near.bas")
    assert (found.name, found.files, found.speed) == ("near", (programs / "weights.seq",), 4)
    assert own_disk(found) == data_folder / "disks/near.d64"
    assert not data_folder.exists()


def test_the_order_of_the_search(programs, data_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("C64EMU_PATH", os.pathsep.join([str(tmp_path / "a"), "", str(tmp_path / "b")]))
    for folder in (data_folder, tmp_path / "b", tmp_path / "a", programs):
        path = write(folder / "far.bas")
        assert find_program("far").path == path
        assert disk("far").name == "far.d64"


def test_any_program_on_the_path_has_a_name(programs, tmp_path, monkeypatch):
    monkeypatch.setenv("C64EMU_PATH", str(tmp_path / "mine"))
    path = write(tmp_path / "mine/game.prg")
    assert find_program("game").path == path
    assert disk("game") == disk(path)


def test_a_file_hides_a_name_but_a_folder_does_not(programs):
    Path("near").mkdir()
    assert find_program("near").path == programs / "near.bas"
    write("near.bas")
    assert find_program("near.bas").path == Path("near.bas")
    assert disk("near.bas") != disk("near")


def test_a_file_keeps_its_disk(programs):
    first = disk(write("a/Game 1.bas"))
    assert first.name.startswith("game-1-")
    write("a/edited", "10 stop\n").replace("a/Game 1.bas")
    assert disk("./a/../a/Game 1.bas") == disk(Path.cwd() / "a/Game 1.bas") == first
    assert disk(write("b/Game 1.bas")) != first


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_leads_to_the_same_disk(programs):
    Path("link.bas").symlink_to(write("game.bas"))
    assert disk("link.bas") == disk("game.bas")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("naer", "did you mean near"),
        ("game", "did you mean game.bas"),
        ("sub/near", "no file or program"),
        ("x" * 5000, "c64emu programs"),
        ("~nobody-at-all/x", "no file or program"),
        ("..", "is a folder"),
    ],
    ids=range(6),
)
def test_not_found(programs, name, message):
    write("game.bas")
    with pytest.raises(InputError, match=message):
        find_program(name)


def test_the_programs_command(programs, data_folder):
    listed = CliRunner().invoke(main, ["programs"]).stdout
    assert listed == "near  Comes with it\nfar   Is fetched (downloaded on first use)\n"
    write(data_folder / "far.bas")
    assert "downloaded" not in CliRunner().invoke(main, ["programs"]).stdout
