from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.geometry import Point
from engine.core.scene import Aim, Blow
from render.action import Circle
from render.table.camera import LEGIBLE, close_ups
from tests.render.scenes import BRIDGE, drawn, named, scene, shown, unit

points = st.builds(Point, st.floats(2, 82), st.floats(2, 34))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.builds(Circle, points, st.floats(0, 2)), min_size=1, max_size=6))
def test_all_of_the_action_is_inside_a_frame(spots):
    cameras = close_ups(BRIDGE, spots, 1140, (480, 840))
    for spot in spots:
        assert any(camera.sees.holds(spot.at, spot.radius - 0.05) for camera in cameras)


def test_the_window_grows_taller_before_the_models_get_small():
    (camera,) = close_ups(BRIDGE, [Circle(Point(6, y)) for y in range(4, 30, 2)], 1140, (480, 840))
    assert camera.scale == LEGIBLE
    assert camera.height > 700


def test_a_long_shot_shows_both_of_its_ends_close_up():
    shot = scene(
        unit(1, 5, 16),
        unit(21, 75, 28, name="Guns"),
        marks=(Aim(21, 1), Blow("east", Point(75, 28), Point(5, 16), "shot")),
    )
    large = [s.name for s, box in drawn(shot).shown if s.size >= LEGIBLE and box.top > 300]
    assert large.count("west trooper") == large.count("east trooper") == 6
    labels = dict(shown(shot, "label"))
    assert labels["Rifles #1"].right < 620 < labels["Guns #21"].left
    assert {"B", "5", "S", "8"} <= set(named(shot, "text"))


def test_a_scene_with_no_marks_names_every_square_of_the_table():
    assert {*BRIDGE.columns, *map(str, BRIDGE.rows)} <= set(named(scene(), "text"))
