import numpy as np
import pytest

from render.paint.canvas import Box, Canvas
from render.paint.coats import LONGEST_STRIP, Tiling, flattened, lay
from render.paint.lettering import PLATE_HEIGHT, Plate, blank_plate, lettering, plate
from render.paint.palette import GOLD, NIGHT, RED, SLATE, WHITE, index, light
from render.paint.strokes import Strokes

PATTERN = np.arange(35, dtype=np.uint8).reshape(5, 7)
LONG = LONGEST_STRIP + 200
COATS = [
    (Box(0, 0, LONG, 90), Tiling(lambda: PATTERN, 3, 1)),
    (Box(0, 30, LONG, 40), light(2)),
    *((Box(x, 36, x + 9, 48), index(GOLD)) for x in range(0, LONG, 20)),
    (Box(500, 10, 560, 80), light(-4)),
]


def painted(coats, box):
    canvas = Canvas(box.width, box.height)
    lay(canvas, coats, box.left, box.top)
    return canvas.plane


@pytest.mark.parametrize("box", [Box(0, 0, LONG, 90), Box(491, 33, 1100, 45)])
def test_flattened_coats_are_fewer_and_look_the_same_through_any_window(box):
    whole = painted(COATS, Box(0, 0, LONG, 90))[box.top : box.bottom, box.left : box.right]
    assert len(flat := flattened(COATS, 24)) == 4
    assert np.array_equal(painted(flat, box), whole)


def test_what_is_drawn_on_a_window_stays_inside_it():
    canvas = Canvas(100, 80)
    window = canvas.window(60, 50, 40, 30)
    window.fill(window.box.grown(50), SLATE)
    window.centre(plate("Wider than the window", Plate(GOLD)), (0, 0))
    strokes = Strokes(RED)
    strokes.line([(-50, -50), (90, 90)], 8)
    strokes.lay(window)
    assert (window.plane == index(RED)).any()
    canvas.fill(Box(60, 50, 100, 80), NIGHT)
    assert (canvas.plane == index(NIGHT)).all()


def test_type_looks_the_same_on_its_own_ground_as_through_its_mask():
    words, (one, another) = lettering("Ægis gj", 38, WHITE, SLATE), (Canvas(200, 60) for _ in "12")
    for canvas in (one, another):
        canvas.fill(canvas.box, SLATE)
    one.start(words, 5, 30)
    another.put(words, 5, 30 - words.height / 2)
    assert np.array_equal(one.plane, another.plane)


@pytest.mark.parametrize("text", ["1", "Rifles #1", "Heavy weapons team #12 · 2 fleeing"])
def test_a_stretched_plate_has_the_shape_of_one_drawn_at_its_width(text):
    label = plate(text, style := Plate(GOLD, rim=WHITE, rounding=20))
    assert label.mask == blank_plate(style, label.width, PLATE_HEIGHT).mask
