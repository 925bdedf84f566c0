"""An independent check of the three guarantees of movement. It shares no geometry with the engine.

`check_move` needs only the states before and after, so it suits whole games. `check_plan` is the
stricter: it measures the very paths that a plan claims.
"""

import heapq
import math
from itertools import combinations, pairwise

SLACK = 1e-5


def check_position(state):
    """The second guarantee: on the table, on solid ground, and no two bases overlap."""
    models, table = _standing(state), state.table
    for model in models:
        (x, y), radius = model.place, model.radius - SLACK
        assert (x, y) == (round(x, 2), round(y, 2)), f'{model.key} is not at a whole 0.01"'
        assert radius <= x <= table.width - radius, f"{model.key} is off the table"
        assert radius <= y <= table.depth - radius, f"{model.key} is off the table"
        for area in _areas(state):
            assert _to_area((x, y), area) >= radius, f"{model.key} at {x},{y} is in {area}"
    models.sort(key=lambda model: model.place.x - model.radius)
    for index, model in enumerate(models):
        for other in models[index + 1 :]:
            if other.place.x - other.radius > model.place.x + model.radius:
                break
            assert _gap(model, other) >= -SLACK, f"{model.key} overlaps {other.key}"


def check_move(before, after, allowance=None):
    """All three guarantees, for every model that is on the table in both states and has moved.

    The allowance is a number of inches, or a function of the model; by default it is its Move.
    """
    check_position(after)
    were = {model.key: model for model in _standing(before)}
    moved = [m for m in _standing(after) if m.key in were and m.place != were[m.key].place]
    for model in moved:
        limit = allowance(model) if callable(allowance) else allowance
        limit = model.profile.move if limit is None else limit
        start, end = were[model.key].place, model.place
        assert math.dist(start, end) <= limit + SLACK, f'{model.key} went more than {limit}"'
        if "flies" not in before.units[model.unit].traits:
            way = _has_way(before, model, start, end, limit)
            assert way, f'{model.key} has no way of {limit}" from {start} to {end}'
    for leader in {after.units[model.unit].joined or model.unit for model in moved}:
        party = [m for m in after.party_models(after.units[leader]) if m.key in were and m.place]
        if is_together(were[model.key] for model in party):
            whole = len(party) == len(before.party_models(before.units[leader]))
            assert is_together(party) or not whole, f"unit {leader} is no longer together"


def check_plan(before, after, models, plan, gait):
    """All three guarantees, and that the plan tells the truth about itself."""
    check_position(after)
    assert set(plan.ends) == set(plan.paths) == {model.key for model in models}
    for model in models:
        path = plan.paths[model.key]
        assert path[0] == model.place
        assert path[-1] == plan.ends[model.key] == after.model(model.key).place
        limit = model.profile.move if gait.inches is None else gait.inches
        assert _length(path) <= limit + SLACK, f'{model.key} went {_length(path)}" of {limit}"'
        shapes = [] if gait.flies else _obstacles(before, model)
        for start, end in pairwise(path):
            assert _on_table(before, model, end), f"{model.key} left the table at {end}"
            for area, reach in shapes:
                clearance = _segment_to_area(start, end, area)
                assert clearance >= reach - SLACK, f"{model.key} passed through {area}"
    assert math.isclose(plan.inches, max(map(_length, plan.paths.values())), abs_tol=SLACK)


def is_together(models):
    models = list(models)
    group = {model.key: {model.key} for model in models}
    for one, another in combinations(models, 2):
        if group[one.key] is not group[another.key] and _gap(one, another) <= 2 + SLACK:
            merged = group[one.key] | group[another.key]
            group.update(dict.fromkeys(merged, merged))
    return all(len(keys) == len(models) for keys in group.values())


def _has_way(state, model, start, end, limit):
    """Whether a way this short may exist. Every curve is cut from inside, so no true one is missed.

    The search bends at the corners of an octagon inscribed in each rounded obstacle, and is stopped
    only by the circle inscribed in that octagon.
    """

    def fits(point):
        return math.dist(start, point) + math.dist(point, end) <= limit + SLACK

    shapes = [(a, r) for a, r in _obstacles(state, model) if _to_area(start, a) <= limit + r]
    corners = [
        (
            (area[2] if turn in (7, 0, 1) or (turn in (2, 6) and far) else area[0]) + reach * east,
            (area[3] if turn in (1, 2, 3) or (turn in (0, 4) and far) else area[1]) + reach * south,
        )
        for area, reach in shapes
        for turn, east, south in _OCTAGON
        for far in (False, True)
    ]
    waiting = {end, *(c for c in corners if fits(c) and _on_table(state, model, c))}
    inner = math.cos(math.pi / 8) - SLACK
    legs = [(math.dist(start, end), 0, start, start)]
    while legs:
        _, gone, here, came_from = heapq.heappop(legs)
        if here != came_from and (
            here not in waiting
            or any(_segment_to_area(came_from, here, a) < r * inner for a, r in shapes)
        ):
            continue
        if here == end:
            return True
        waiting.discard(here)
        for there in waiting:
            so_far = gone + math.dist(here, there)
            if (total := so_far + math.dist(there, end)) <= limit + SLACK:
                heapq.heappush(legs, (total, so_far, there, here))
    return False


_OCTAGON = [(t, math.cos(t * math.pi / 4), math.sin(t * math.pi / 4)) for t in range(8)]


def _standing(state):
    return [model for unit in state.units.values() for model in unit.models if model.place]


def _areas(state):
    blockade = [state.blockade.area] if state.blockade else []
    return [*state.table.lava, *state.table.walls, *blockade]


def _obstacles(state, model):
    """Boxes, each with how far the model's centre must stay from it. A base is a box of no size."""
    side = state.units[model.unit].side
    enemies = [other for other in _standing(state) if state.units[other.unit].side != side]
    return [(area, model.radius) for area in _areas(state)] + [
        ((*enemy.place, *enemy.place), enemy.radius + model.radius) for enemy in enemies
    ]


def _on_table(state, model, point):
    radius, table = model.radius - SLACK, state.table
    return radius <= point[0] <= table.width - radius and radius <= point[1] <= table.depth - radius


def _gap(one, another):
    return math.dist(one.place, another.place) - one.radius - another.radius


def _length(path):
    return sum(math.dist(start, end) for start, end in pairwise(path))


def _to_area(point, area):
    (x, y), (x0, y0, x1, y1) = point, area
    return math.hypot(max(x0 - x, 0, x - x1), max(y0 - y, 0, y - y1))


def _to_segment(point, start, end):
    along, to_point = complex(*end) - complex(*start), complex(*point) - complex(*start)
    share = min(max((to_point / along).real, 0), 1) if along else 0
    return abs(to_point - share * along)


def _segment_to_area(start, end, area):
    x0, y0, x1, y1 = area
    if (x0, y0) == (x1, y1):
        return _to_segment((x0, y0), start, end)
    diagonals = (((x0, y0), (x1, y1)), ((x0, y1), (x1, y0)))
    if any(_parts(start, end, *d) and _parts(*d, start, end) for d in diagonals):
        return 0
    corners = (_to_segment(corner, start, end) for diagonal in diagonals for corner in diagonal)
    return min(_to_area(start, area), _to_area(end, area), *corners)


def _parts(start, end, one, another):
    """Whether the line through the first two points has the other two on opposite sides."""

    def side(x, y):
        return (end[0] - start[0]) * (y - start[1]) - (end[1] - start[1]) * (x - start[0])

    return side(*one) * side(*another) < 0
