from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageSequence, ImageStat

from engine.core.scene import Trail
from render.replay import animation
from tests.render.scenes import FIELD, NAMES, pixels, scene, unit


def step(n, kind="move"):
    squad = unit(1, 2 + 2.5 * n, 10)
    trail = Trail(1, (), (unit(1, 2, 10).pieces[0].at, squad.pieces[0].at), n)
    return scene(squad, table=FIELD, kind=kind, headline=f"Step {n}", marks=(trail,))


GAME = [step(n, "lava" if n == 5 else "move") for n in range(10)]


def played(webp):
    """Which scene of the game each frame looks most like."""
    with Image.open(BytesIO(webp)) as image:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(image)]
    stills = [pixels(one).reduce(1200 // frames[0].width) for one in GAME]

    def unlike(frame, still):
        return sum(ImageStat.Stat(ImageChops.difference(frame, still)).mean)

    return [min(range(len(GAME)), key=lambda n: unlike(frame, stills[n])) for frame in frames]


def width(webp):
    with Image.open(BytesIO(webp)) as image:
        return image.width


def test_a_replay_shows_every_scene_in_order():
    assert played(animation(GAME, NAMES, 10_000_000)) == list(range(10))


def test_a_replay_shrinks_before_it_drops_a_scene():
    full = animation(GAME, NAMES, 10_000_000)
    smaller = animation(GAME, NAMES, len(full) * 3 // 4)
    assert width(smaller) < width(full)
    assert played(smaller) == list(range(10))


def test_a_thinned_replay_keeps_the_start_the_end_and_the_turning_points():
    webp = animation(GAME, NAMES, 36_000)
    kept = played(webp)
    assert len(webp) <= 36_000
    assert {0, 5, 9} <= set(kept)
    assert kept == sorted(kept)
    assert len(kept) < 10


@pytest.mark.parametrize("limit", [900, 4_000, 20_000])
def test_a_replay_is_never_over_its_limit(limit):
    webp = animation(GAME[:3], NAMES, limit)
    assert len(webp) <= limit
    assert width(webp) >= 50


@pytest.mark.parametrize(("scenes", "limit"), [([], 10_000), (GAME[:1], 60)])
def test_an_impossible_replay_is_refused(scenes, limit):
    with pytest.raises(ValueError, match=r"no scenes|cannot hold"):
        animation(scenes, NAMES, limit)
