import pytest

from engine.core.scene import Kit
from render.parade import MOST_CARDS, Paraded, draw_parade, parade_in_words

MOB = Paraded("W" * 60, 100_000, (("trooper", 1),) * 60, scoring=True, note="in #2")
FLIER = Paraded("Drake", 126, (("monster", 8), ("trooper", 0.5)), Kit(flies=True))


@pytest.mark.parametrize("units", [[], [MOB], [MOB, FLIER] * 4, [FLIER] * 200])
def test_every_model_is_drawn_inside_the_picture_and_no_words_overlap(units):
    canvas = draw_parade("M" * 60, "1,500 points", units, 0)
    models = [box for what, box in canvas.shown if what.role == "model"]
    drawn = units if len(units) <= MOST_CARDS else units[: MOST_CARDS - 1]
    assert len(models) == sum(len(unit.models) for unit in drawn)
    assert all(box.clipped(canvas.box) == box for _, box in canvas.shown)
    words = [box for what, box in canvas.shown if what.role in ("text", "label")]
    assert not any(box.overlaps(other) for n, box in enumerate(words) for other in words[:n])
    assert len(parade_in_words("M" * 60, units)) <= 1024
