import io
import json

import numpy as np
import pytest
from chips.compare_with_vice import DIGESTS, digest, play
from chips.programs import RASTER_SPLIT, VIC, show_blocks, start
from chips.scenes import SCENES
from PIL import Image

from c64emu import C64, InputError
from c64emu.machine.picture import PALETTE

TOP_LINE = 16


def border(c64):
    """Its colour in each row."""
    return c64.screen.pixels()[:, 0]


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_is_as_vice_draws_it(name):
    scene = SCENES[name]
    assert digest(play(scene.prg(), scene.model).screen.pixels()) == json.loads(DIGESTS.read_text())[name]


def test_the_uncompiled_core_draws_the_same():
    c64 = play(SCENES["colour bars among sprites"].prg())
    slow = C64(core="python")
    slow.restore(c64.snapshot())
    assert slow.screen.pixel_bytes() == c64.screen.pixel_bytes()


@pytest.mark.parametrize(("model", "height"), [("pal", 272), ("ntsc", 247)])
def test_every_form_of_the_picture_is_the_same(model, height, tmp_path):
    screen = C64(model=model).screen
    image = screen.image()
    assert (image.shape, image.dtype, screen.size) == ((height, 384, 3), np.uint8, (384, height))
    assert screen.pixels().tobytes() == screen.pixel_bytes()
    assert (image == np.array(PALETTE)[screen.pixels()]).all()
    screen.save(tmp_path / "shot.png")
    for file in tmp_path / "shot.png", io.BytesIO(screen.png()):
        with Image.open(file) as saved:
            assert (np.asarray(saved) == image).all()


def test_a_picture_that_cannot_be_saved_is_a_clear_error(tmp_path):
    with pytest.raises(InputError, match=r"cannot write .*shot\.png"):
        C64().screen.save(tmp_path / "missing" / "shot.png")


def test_changes_show_without_running():
    c64 = C64()
    for color in 1, 2, 3, 4, 0:
        c64.memory[VIC + 32] = color
        assert set(border(c64)) == {color}
    c64.memory[1024 + 999], c64.memory[55296 + 999] = 160, 7
    show_blocks(c64, (24, 50))
    c64.memory[VIC + 39] = 5
    pixels = c64.screen.pixels()
    assert (pixels[227:235, 344:352] == 7).all()
    assert (pixels[35:56, 32:56] == 5).all()
    assert np.count_nonzero(pixels == 5) == 24 * 21


@pytest.mark.parametrize("padding", range(8))
def test_a_finished_program_leaves_no_stripes(padding):
    c64 = start(f"10 for i=0 to {100 + padding}:poke 53280,i and 1:next:poke 53280,5")
    c64.wait_idle()
    assert set(border(c64)) == {5}


def test_a_running_program_shows_its_stripes():
    c64 = start("10 poke 53280,0:poke 53280,1:goto 10")
    c64.run(seconds=0.2)
    assert np.count_nonzero(np.diff(border(c64))) >= 2


@pytest.mark.parametrize("model", ["pal", "ntsc"])
def test_the_gap_that_scrolling_leaves_in_the_first_line_has_the_last_cells_color(model):
    c64 = C64(model=model)
    c64.ram[0x400:0x7E8] = bytes([0x25]) * 1000
    c64.memory[VIC + 0x11], c64.memory[VIC + 0x16], c64.memory[VIC + 0x18] = 0x3B, 0x0D, 0x1D
    c64.memory[0xDC0D] = 0x7F  # or the cursor would blink
    picture = c64.screen.pixel_bytes()
    with c64.screen.watch():
        c64.run(seconds=0.1)
        assert picture == c64.screen.beam_bytes()


def test_a_moving_sprite_is_where_its_registers_say():
    c64 = start("10 for x=30 to 250:poke 53248,x:next")
    show_blocks(c64, (30, 200))
    c64.memory[VIC + 39] = 5
    for _ in range(20):
        c64.run(seconds=0.023)
        assert np.flatnonzero(c64.screen.pixels()[190] == 5)[0] == c64.memory[VIC] + 8


def test_a_split_shows_wherever_the_beam_is_and_after_a_restore():
    c64 = start(RASTER_SPLIT)
    c64.run(seconds=1)
    for _ in range(200):
        c64.run(cycles=397)
        colors = border(c64)
        assert set(colors[102 - TOP_LINE : 200 - TOP_LINE]) == {1}
        assert set(colors[: 100 - TOP_LINE]) == set(colors[202 - TOP_LINE :]) == {2}
    assert c64.copy().screen.pixel_bytes() == c64.screen.pixel_bytes()


def test_a_split_goes_when_its_interrupt_stops():
    c64 = start(RASTER_SPLIT)
    c64.run(seconds=1)
    c64.memory[VIC + 26] = 0
    c64.run(seconds=0.03)
    assert set(border(c64)) == {c64.memory[VIC + 32] & 15}


def test_a_program_that_waits_for_a_key_under_a_still_split_is_idle():
    c64 = start(RASTER_SPLIT + '10 print "ask"\n20 get a$:n=n+1:if a$="" then 20')
    c64.wait_idle(timeout=10)
    assert "ask" in c64.screen


def test_a_change_every_few_cycles():
    c64 = C64()
    c64.memory[0xC000] = b"\x78\xa2\x01" + b"\x8d\x20\xd0\x8e\x20\xd0" * 200 + b"\x4c\x03\xc0"  # STA and STX $D020
    c64.type("sys 49152\n")
    c64.run(seconds=0.5)
    assert set(c64.screen.pixels()[-1]) == {0, 1}
