import importlib
import pkgutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import pytest
from msgspec.structs import replace
from PIL import Image

import render
from engine.core.geometry import Point, Rect
from engine.core.scene import Aim, Blow, Burst, Cone, Flight, Reach, Spotlight, Trail
from engine.core.table import USUAL_TERRAIN, Table, Terrain
from render.paint.palette import PALETTE
from render.picture import picture
from tests.render.scenes import BLOCKADE, NAMES, named, numbered, roll, scene, unit

SHOT = scene(
    unit(1, 38, 14),
    unit(21, 50, 16, 1, figure="tank", base=4),
    blockade=BLOCKADE,
    kind="shoot",
    headline="{west} fires",
    outcome="no harm",
    rolls=(roll([6, 2], 3),),
    marks=(Aim(1, 21), Blow("west", Point(38, 14), Point(50, 16), "shot")),
)


def caches():
    for found in pkgutil.walk_packages(render.__path__, "render."):
        module = importlib.import_module(found.name)
        yield from (value for value in vars(module).values() if hasattr(value, "cache_info"))


def python(code):
    root = Path(render.__file__).parents[1]
    return subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).strip()


def test_a_picture_says_whose_turn_it_is_and_what_happened():
    assert {"Turn 2", "Mara's turn", "Mara fires", "no harm"} <= set(named(SHOT, "text"))
    assert {"FIRE", "Rifles #1", "Rifles #21"} <= set(named(SHOT, "label"))


@pytest.mark.parametrize(("units", "listed", "rest"), [(20, 20, []), (23, 19, ["+4 more"])])
def test_the_list_of_units_says_how_many_it_has_no_room_for(units, listed, rest):
    texts = named(scene(*(unit(21 + n, 60 + n, 2, 1) for n in range(units))), "text")
    assert (texts.count("Rifles"), [text for text in texts if "more" in text]) == (listed, rest)


def test_a_fresh_process_draws_the_same_bytes():
    theirs = python(
        "from tests.render.test_picture import *; print(sha256(picture(SHOT, NAMES)).hexdigest())"
    )
    assert theirs == sha256(picture(SHOT, NAMES)).hexdigest()


def test_threads_that_fill_the_caches_together_draw_the_same_bytes():
    scenes = [replace(SHOT, turn=turn) for turn in range(1, 5)] * 2
    alone = [picture(one, NAMES) for one in scenes]
    for cache in caches():
        cache.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(picture, scenes, [NAMES] * 8)) == alone


def test_every_cache_is_bounded():
    sizes = [cache.cache_info().maxsize for cache in caches()]
    assert len(sizes) > 10
    assert None not in sizes


def test_the_palette_fits_a_byte():
    assert len(PALETTE) <= 3 * 256


def test_words_need_no_pillow():
    assert python("import sys, render.words; print('PIL' in sys.modules)") == "False"


@pytest.mark.parametrize(("width", "depth"), [(104, 96), (104, 8), (8, 96), (13.5, 9.3)])
@pytest.mark.parametrize("marks", [(), (Aim(1, 21),)])
def test_a_table_of_any_shape_and_all_lava_fits_the_size_limit(width, depth, marks):
    table = Table(
        width=width,
        depth=depth,
        west_zone=Rect(0, 0, 2, depth),
        east_zone=Rect(width - 2, 0, width, depth),
        lava=(Rect(2, 0, width - 2, depth),),
        walls=(Rect(0, 4, 2, 4.1),),
    )
    far = scene(unit(1, 1, 1, 1), unit(21, width - 1, depth - 1, 1), table=table, marks=marks)
    png = picture(far, NAMES)
    assert len(png) <= 250_000
    assert Image.open(BytesIO(png)).width == 1200
    assert {1, 21} <= numbered(named(far, "label"))


def test_marks_with_no_length_no_unit_or_off_the_table_are_harmless():
    here, piece = Point(38, 14), SHOT.groups[0].pieces[0]
    odd = (
        Aim(99, "blockade"),
        Trail(99, (), (), 0),
        Trail(1, (), (here, here), 0),
        Blow("west", here, here, "shot"),
        Flight("west", piece, piece.at),
        Cone(here, here, 3),
        Burst(Point(-9, 50), 0, "blast"),
        Reach(99, 6, "gone"),
        Reach(1, 0, "none"),
        Spotlight(Point(200, 200)),
    )
    for mark in odd:
        assert "Mara fires" in named(replace(SHOT, marks=(mark,), blockade=None), "text")


@pytest.mark.parametrize("area", [Rect(46, 12, 46.01, 24), Rect(46, 12, 46.01, 12.01)])
def test_a_blockade_or_any_ground_may_be_thinner_than_a_pixel(area):
    terrain = tuple(Terrain.usual(kind, area) for kind in USUAL_TERRAIN)
    table = replace(SHOT.table, lava=(area,), bridges=(area,), walls=(area,), terrain=terrain)
    thin = replace(SHOT, table=table, parapets=True, blockade=replace(BLOCKADE, area=area))
    assert "blockade 0" in named(thin, "effect")
