from engine.core.onlooker import scene_of
from render.paint.canvas import Canvas
from render.paint.palette import STEEL
from render.table.camera import Camera
from render.table.terrain import Backdrop, draw_terrain
from render.words import Names, alt_text, position_in_words
from tests.engine.battle.forces import battle, unit

SCALE = 10


def scene(parapets):
    return scene_of(battle(unit(1, (30, 18)), house={"parapets": parapets}).state)


def pale_rows(scene):
    """The whole inches from the north edge at which the bridge has pale stone."""
    canvas = Canvas(84 * SCALE, 36 * SCALE)
    draw_terrain(canvas, Camera(SCALE, 84 * SCALE, 36 * SCALE, 0, 0), Backdrop.of(scene))
    image = canvas.image().convert("RGB")
    return {y // SCALE for y in range(image.height) if image.getpixel((205, y)) == STEEL}


def test_parapets_are_drawn_along_both_sides_only_when_they_give_cover():
    assert (pale_rows(scene("on")), pale_rows(scene("off"))) == ({12, 23}, set())


def test_the_words_say_who_is_in_cover():
    on, off = ("\n".join(position_in_words(scene(each), Names())) for each in ("on", "off"))
    assert "Parapets give cover" in on
    assert "Unit #1 at H5, in cover (4+)" in on
    assert on.count("in cover") == 1
    assert "cover" not in off
    assert "Unit #1 at H5, in cover" in alt_text(scene("on"), Names())
