from itertools import combinations
from typing import get_args

import pytest
from PIL import Image, ImageChops, ImageStat

from engine.core.scene import Figure
from render.art.blockade import blockade
from render.art.models import model
from render.paint.canvas import Canvas

FIGURES = get_args(Figure)
# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
BLINDNESS = {
    "red": (0.152, 1.053, -0.205, 0, 0.115, 0.786, 0.099, 0, -0.004, -0.048, 1.052, 0),
    "green": (0.367, 0.861, -0.228, 0, 0.280, 0.673, 0.047, 0, -0.012, 0.043, 0.969, 0),
    "blue": (1.256, -0.077, -0.179, 0, -0.078, 0.931, 0.148, 0, 0.005, 0.691, 0.304, 0),
    "total": (0.213, 0.715, 0.072, 0) * 3,
}


def on_a_phone(sprite):
    canvas = Canvas(sprite.width, sprite.height)
    canvas.put(sprite, 0, 0)
    return canvas.image().convert("RGB").resize((sprite.width // 3, sprite.height // 3))


def seen_with(blindness, image):
    linear = image.point(lambda level: 255 * (level / 255) ** 2.2)
    seen = linear.convert("RGB", BLINDNESS[blindness])
    return seen.point(lambda level: 255 * (level / 255) ** (1 / 2.2))


def difference(one, another):
    return sum(ImageStat.Stat(ImageChops.difference(one, another)).mean) / 3


@pytest.mark.parametrize("side", ["west", "east"])
def test_no_two_figures_look_alike(side):
    sprites = {figure: model(figure, side, 50, 90) for figure in FIGURES}
    looks = {figure: on_a_phone(sprite).resize((20, 20)) for figure, sprite in sprites.items()}
    alike = [(a, b) for a, b in combinations(FIGURES, 2) if difference(looks[a], looks[b]) < 8]
    assert alike == []


@pytest.mark.parametrize("blindness", BLINDNESS)
@pytest.mark.parametrize("figure", FIGURES)
def test_the_sides_stay_apart_for_the_colour_blind(figure, blindness):
    across = 120 if figure == "tank" else 30
    west, east = (on_a_phone(model(figure, side, across, 90)) for side in ("west", "east"))
    margin = (west.width - across // 3) // 2
    base = (margin, margin, west.width - margin, west.height - margin)
    assert difference(*(seen_with(blindness, one.crop(base)) for one in (west, east))) > 28


def test_west_stands_on_a_round_base_and_east_on_a_square_one():
    def covers_its_corner(side):
        mask = model("trooper", side, 60, 90).mask
        return bool(mask.getpixel((mask.width // 2 - 24, mask.height // 2 - 24)))

    assert not covers_its_corner("west")
    assert covers_its_corner("east")


@pytest.mark.parametrize("figure", ["tank", "walker"])
def test_a_vehicle_turns_with_its_facing(figure):
    north, east, west = (on_a_phone(model(figure, "west", 120, way)) for way in (0, 90, 270))
    turned = north.transpose(Image.Transpose.ROTATE_270)
    assert difference(turned, east) < difference(west, east) / 2


def test_each_hit_scars_the_blockade_more():
    whole, *hit = (on_a_phone(blockade(60, 360, hits)) for hits in range(5))
    damage = [difference(whole, scarred) for scarred in hit]
    assert 0 < damage[0] < damage[1] < damage[2] < damage[3]
