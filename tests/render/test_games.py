"""What every picture of a real game must show, crowded fights among them."""

from itertools import combinations, islice

import pytest

from benchmarks.played import BATTLE, brawl, game, scenes_of
from engine.core.scene import Aim, Fallen, Trail
from render.action import involved
from render.paint.canvas import Box
from render.picture import draw
from render.table.units import MOST_GLOWING
from render.words import alt_text
from tests.render.scenes import NAMES, numbered

PHONE = 400


@pytest.fixture(scope="module")
def pictures():
    """Each scene, and what its picture shows."""
    scenes = [
        *islice(scenes_of(game("big-armies", 1)), 0, None, 3),
        *islice(scenes_of(game(BATTLE, 1)), 0, 80, 2),
        *scenes_of(brawl(1)),
        *scenes_of(brawl(2)),
    ]
    canvases = ((scene, draw(scene, NAMES)) for scene in scenes)
    return [(scene, canvas.box, canvas.shown) for scene, canvas in canvases]


def of_role(shown, *roles):
    return [(subject, box) for subject, box in shown if subject.role in roles]


def on_a_phone(subject, picture):
    return subject.size * PHONE / picture.width


def test_the_games_have_fights_and_casualties_in_them(pictures):
    assert {"attack", "shoot", "move"} <= {scene.kind for scene, _, _ in pictures}
    assert sum(isinstance(m, Fallen) for scene, _, _ in pictures for m in scene.marks) > 20


def test_no_label_covers_another(pictures):
    for scene, _, shown in pictures:
        for (one, here), (another, there) in combinations(of_role(shown, "label"), 2):
            assert not here.overlaps(there), (scene.headline, one, another)


def test_no_label_covers_the_action(pictures):
    """The models that act or are acted on are those with a halo."""
    for scene, _, shown in pictures:
        for subject, box in shown:
            if subject.name in ("halo", "fallen"):
                base = Box.around(box.centre, subject.size - 2, subject.size - 2)
                covering = [label for label, at in of_role(shown, "label") if at.overlaps(base)]
                assert covering == [], scene.headline


def test_each_unit_in_the_event_is_labelled_and_all_its_models_are_shown(pictures):
    for scene, _, shown in pictures:
        cast = [group for group in involved(scene) if group.pieces]
        numbers = numbered(label.name for label, _ in of_role(shown, "label"))
        assert {group.id for group in cast} <= numbers, scene.headline
        if sum(isinstance(mark, Trail) for mark in scene.marks) <= MOST_GLOWING:
            halos = sum(subject.name == "halo" for subject, _ in shown)
            assert halos >= sum(len(group.pieces) for group in cast), scene.headline


def test_text_and_dice_are_large_enough_for_a_phone_and_inside_the_picture(pictures):
    for scene, picture, shown in pictures:
        for subject, box in of_role(shown, "text", "label", "die"):
            assert on_a_phone(subject, picture) >= (16 if subject.role == "die" else 10)
            assert box.clipped(picture) == box, (scene.headline, subject)


def test_models_in_a_close_up_of_two_units_are_large_enough_for_a_phone(pictures):
    close = [
        min(on_a_phone(subject, picture) for subject, _ in of_role(shown, "model"))
        for scene, picture, shown in pictures
        if sum(isinstance(mark, Aim | Trail) for mark in scene.marks) == 1
    ]
    # The rest are events spread over more of the table than a picture can hold at that size.
    assert sum(size >= 10 for size in close) >= 0.95 * len(close) > 50


def test_every_picture_names_its_columns_and_rows(pictures):
    for scene, _, shown in pictures:
        texts = {subject.name for subject, box in of_role(shown, "text") if box.left < 50}
        letters = {subject.name for subject, _ in of_role(shown, "text")}
        assert len(texts & set(map(str, scene.table.rows))) >= 2, scene.headline
        assert len(letters & set(scene.table.columns)) >= 4, scene.headline


def test_alt_text_tells_the_event_within_its_limit(pictures):
    for scene, _, _ in pictures:
        text = alt_text(scene, NAMES)
        assert NAMES.fill(scene.headline) in text
        assert len(text) <= 1024
