"""Where a flung model comes down."""

import math
from typing import NamedTuple

from engine.battle.straight_lines import Slide, barriers, is_free
from engine.core.geometry import BEARINGS, Direction, Point, distance_to_segment
from engine.core.orders import FlingAim
from engine.core.state import State
from engine.core.units import Model

# Far enough over the edge for a base to overlap the lava once its place is rounded.
DIP = 0.02


class Landing(NamedTuple):
    at: Point
    way: Direction
    in_lava: bool = False
    stopped: bool = False  # short of the full distance


def landing(state: State, model: Model, aim: FlingAim, inches: float) -> Landing | None:
    """None for the aim `none`. The aim `lava` tries the nearer side of the bridge first."""
    if aim.way == "none":
        return None
    if aim.way != "lava":
        return flight(
            state, model, aim.way, inches if aim.inches is None else min(inches, aim.inches)
        )
    nearer, farther = (flight(state, model, way, inches) for way in _sides(state, model.at))
    return farther if farther.in_lava and not nearer.in_lava else nearer


def _sides(state: State, at: Point) -> tuple[Direction, Direction]:
    """The sides of the bridge, the nearer first: north if level."""
    bridge = min(state.table.bridges, key=lambda each: each.distance(at))
    if bridge.x1 - bridge.x0 >= bridge.y1 - bridge.y0:
        return ("north", "south") if at.y <= bridge.centre.y else ("south", "north")
    return ("west", "east") if at.x <= bridge.centre.x else ("east", "west")


def flight(state: State, model: Model, way: Direction, inches: float) -> Landing:
    """A straight line over other models, to the first lava or the last free spot."""
    slide = Slide(model, BEARINGS[way])
    end = slide.after(inches)
    on_the_way = [
        other
        for unit in state.on_table()
        for other in unit.models
        if other.key != model.key
        and distance_to_segment(other.at, model.at, end) < model.radius + other.radius + DIP
    ]
    farthest = min(
        inches,
        slide.until_models(each for each in on_the_way if "tank" in state.units[each.unit].traits),
        slide.until_areas(barriers(state)),
        slide.until_edge(state.table.area),
    )
    if (brink := slide.until_areas(state.table.lava)) < farthest:
        return Landing(slide.after(brink + DIP), way, in_lava=True)
    spots = slide.back_from(farthest)
    at = next((spot for spot in spots if is_free(state, spot, model.radius, on_the_way)), model.at)
    return Landing(at, way, stopped=math.dist(at, end) > DIP)
