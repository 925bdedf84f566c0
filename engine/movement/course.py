"""Turns a destination into the route that a unit takes as a whole, or refuses it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from engine.core.geometry import BEARINGS, Point, Rect, direction, way_out, within
from engine.core.orders import Destination, Heading, Spot, Target, Toward
from engine.core.prose import inches
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.table import square_centre
from engine.core.units import Model, middle
from engine.movement.formations import CLOSE_ORDER
from engine.movement.ground import Ground, disc, terrain
from engine.movement.plan import HAIR, Disc, Gait, Path, first_part, length, step
from engine.movement.routing import Obstacles, shortest_way, way_to

STRIDE = 0.5  # at which a line is sampled for solid ground
EFFORT = 80  # the steps of search that a unit's way round the enemy is worth


class Course(NamedTuple):
    origin: Point  # the point of the unit that follows the route
    route: Path
    goal: Point | None  # where the order would have that point, if it names a place
    detour: float = 0  # how much longer the route is for going round the enemy

    def ends_within(self, inches: float) -> bool:
        """Whether a move of this length arrives, rather than being a stage on the way."""
        return self.goal is not None and within(length(self.route), inches)

    def shift(self, inches: float) -> Point:
        """How the unit is displaced by going so far."""
        x, y = first_part(self.route, inches)[-1]
        return Point(x - self.origin.x, y - self.origin.y)


def course_for(
    ground: Ground,
    models: Sequence[Model],
    to: Destination,
    gait: Gait,
    pace: float,
    *,
    evade: bool = False,
) -> Course:
    """A unit goes round the enemy to a named place. On a heading it does so only to `evade`."""
    state, centre = ground.state, middle(models)
    radius = max(model.radius for model in models)
    if isinstance(to, Toward):
        course = _course_toward(ground, models, to, gait)
    elif isinstance(to, Heading) and to.inches is None:
        bearing = BEARINGS[to.direction]
        east, south = direction(bearing)
        front = max((m.at.x - centre.x) * east + (m.at.y - centre.y) * south for m in models)
        onward = _solid_ground_beyond(state, centre, bearing, pace + front, radius)
        end = onward or centre.along(bearing, pace)
        course = Course(centre, route(state, centre, end, radius, gait.flies), None)
    else:
        goal = named_point(state, centre, to)
        course, evade = Course(centre, route(state, centre, goal, radius, gait.flies), goal), True
    if gait.flies:
        return course._replace(route=_hop(state, course.route, radius, pace))
    if evade:
        way = _round_the_enemy(ground, course.route, radius, pace)
        return course._replace(route=way, detour=length(way) - length(course.route))
    return course


def route(state: State, start: Point, end: Point, radius: float, flies: bool = False) -> Path:
    """The shortest way round the terrain or, if it is barred, the way as far as the barrier."""
    land = terrain(state, radius)
    start, end = land.nearest_allowed(start), land.nearest_allowed(end)
    way = way_to(terrain(state, radius, through_blockade=True), start, end) or (start, end)
    if flies or (open_part := land.clear_part(way)) is way:
        return way
    return way_to(land, start, end) or open_part


def travel_distance(
    state: State, start: Point, goal: Rect, radius: float, *, through_blockade: bool
) -> float | None:
    """The length of the shortest way round lava and walls until the base touches the goal."""
    land = terrain(state, radius, through_blockade=through_blockade)

    def touching(here: Point) -> Point:
        return step(here, goal.nearest(here), max(goal.distance(here) - radius, 0))

    way = shortest_way(land, land.nearest_allowed(start), touching, effort=5000)
    return length(way) if way else None


def _course_toward(ground: Ground, models: Sequence[Model], to: Toward, gait: Gait) -> Course:
    """The model nearest to the target leads, and stops as near to it as a move may end."""
    state = ground.state
    marks = marks_of(state, models, to.target)
    _, start, radius, (x, y, size) = min(
        (math.dist(at, mark[:2]) - radius - mark[2], at, radius, mark)
        for at, radius in ((model.at, model.radius) for model in models)
        for mark in marks
    )
    owner = state.blockade if to.target == "blockade" else state.units[to.target]
    friendly = owner is not None and owner.side == ground.side
    stand_off = radius + size + (CLOSE_ORDER if friendly else gait.keep_off + HAIR)
    mark = Point(x, y)
    if math.dist(start, mark) <= stand_off + HAIR:
        return Course(start, (start, start), start)
    way = route(
        state, start, step(mark, start, radius + HAIR) if not size else mark, radius, gait.flies
    )
    if (too_near := stand_off - math.dist(way[-1], mark)) > 0:
        way = first_part(way, length(way) - too_near)
        return Course(start, way, way[-1])
    return Course(start, way, step(mark, way[-1], stand_off))


def _solid_ground_beyond(
    state: State, start: Point, bearing: float, inches: float, radius: float
) -> Point | None:
    """The first solid ground on a bearing, at least so far away. Aiming there finds the bridge."""
    land = terrain(state, radius)
    while land.table.holds(point := start.along(bearing, inches), radius):
        if land.allows(point):
            return point
        # Skip what is surely more of the same, since the lava may be a yard long.
        inches += max([STRIDE, *(way_out(area, point, *direction(bearing)) for area in land.areas)])
    return None


def _hop(state: State, way: Path, radius: float, pace: float) -> Path:
    """Straight for the end if there is ground to land on; else as far along the way as it can."""
    land, start = terrain(state, radius), way[0]
    landing = first_part((start, way[-1]), pace)[-1]
    if not land.allows(landing) and (brink := _brink(land, start, landing, pace)):
        return (start, brink)
    inches = length(way)
    while inches > 0 and (math.dist(start, landing) > pace + HAIR or not land.allows(landing)):
        inches -= STRIDE / 2
        landing = first_part(way, inches)[-1]
    return (start, landing)


def _brink(land: Obstacles, start: Point, landing: Point, pace: float) -> Point | None:
    """The last ground before a barrier, if the next flight from there would clear it."""
    bearing, inches = start.bearing_to(landing), math.dist(start, landing)
    while inches >= STRIDE and not land.allows(start.along(bearing, inches)):
        inches -= STRIDE / 2
    beyond = (inches + pace - STRIDE * back for back in range(math.ceil(pace / STRIDE)))
    if inches >= STRIDE and any(land.allows(start.along(bearing, far)) for far in beyond):
        return start.along(bearing, inches)
    return None


def _round_the_enemy(ground: Ground, way: Path, radius: float, pace: float) -> Path:
    obstacles = ground.obstacles(radius)
    this_move = first_part(way, pace)
    if obstacles.clear_part(this_move) is this_move or not obstacles.allows(way[-1]):
        return way
    return way_to(obstacles, way[0], way[-1], length(way) + 2 * pace, EFFORT) or way


def named_point(state: State, start: Point, to: Spot | Heading) -> Point:
    """The point that a spot, or a heading with a distance, names. It is on solid ground."""
    table = state.table
    if isinstance(to, Spot):
        point, name = to.point, str(to)
    else:
        assert to.inches is not None
        point = start.along(BEARINGS[to.direction], to.inches)
        name = f"{inches(to.inches)} {to.direction}"
    if not table.area.holds(point):
        fault = f'is off the table, which is {table.width:g}" by {table.depth:g}"'
    elif any(area.holds(point) for area in table.deadly):
        fault = "is in the lava, which no model enters by choice"
    elif any(area.holds(point) for area in table.blocks_moves):
        fault = "is inside a wall"
    elif state.blockade and state.blockade.area.holds(point):
        fault = "is inside the blockade, which stops both sides' moves"
    else:
        return point
    if isinstance(to, Heading):
        advice = f"Say just “{to.direction}” to go as far as it can."
    else:
        advice = _nearest_square(state, start, point)
    raise Illegal(f"{name} {fault}. {advice}")


def marks_of(state: State, models: Sequence[Model], target: Target) -> list[Disc]:
    """The bases of a unit to go toward or, for the blockade, its nearest point to each model."""
    if target == "blockade":
        if not state.blockade:
            raise Illegal("There is no blockade on the table. Name a square or a direction.")
        return [(*state.blockade.area.nearest(model.at), 0) for model in models]
    unit = state.unit(target)
    if unit.inside is not None:
        unit = state.units[unit.inside]
    if not unit.on_table:
        raise Illegal(f"Unit {target} is not on the table. Name a square or a direction.")
    if any(model.unit == unit.id for model in models):
        raise Illegal(
            f"Unit {models[0].unit} cannot move toward itself. "
            "Name another unit, a square or a direction."
        )
    return [disc(model) for model in state.party_models(unit)]


def _nearest_square(state: State, start: Point, point: Point) -> str:
    """Of squares that are about as near to the point, the one on the unit's side of it."""
    table, land = state.table, terrain(state, 0.5)
    point = table.area.nearest(point)
    squares = [
        (math.dist(centre, point) + math.dist(centre, start) / 2, name)
        for name in (f"{column}{row}" for column in table.columns for row in table.rows)
        if (centre := square_centre(name)) and land.allows(centre)
    ]
    return f"Name a place on solid ground{f', such as {min(squares)[1]}' if squares else ''}."
