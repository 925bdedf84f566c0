"""Gaps, contact, engagement and the casualty order, as the rules have them."""

import math
from collections.abc import Iterable, Iterator, Sequence

from engine.core.geometry import Point, Rect, within
from engine.core.prose import listed
from engine.core.sight import Barriers, names_of, walls
from engine.core.special_rules import CHARACTER
from engine.core.state import State
from engine.core.units import Model

CONTACT = 0.25
LINK = 2.0


def gap(one: Model, another: Model) -> float:
    return math.dist(one.at, another.at) - one.radius - another.radius


def gap_to_area(model: Model, area: Rect) -> float:
    return area.distance(model.at) - model.radius


def least_gap(ours: Iterable[Model], theirs: Iterable[Model]) -> float:
    others = [(model.at, model.radius) for model in theirs]
    return min(
        math.dist(at, there) - radius - other_radius
        for at, radius in ((model.at, model.radius) for model in ours)
        for there, other_radius in others
    )


def pairs_within(
    ours: Iterable[Model], theirs: Sequence[Model], inches: float
) -> Iterator[tuple[Model, Model]]:
    """Each two models that are within so many inches. Most units are too far apart to compare."""
    if not theirs:
        return
    anchor, others = theirs[0].at, [(each, each.at, each.radius) for each in theirs]
    spread = max(math.dist(anchor, there) + size for _, there, size in others)
    for one in ours:
        at, radius = one.at, one.radius
        if math.dist(at, anchor) - radius - spread <= inches + CONTACT:
            for each, there, size in others:
                if within(math.dist(at, there) - radius - size, inches):
                    yield one, each


def nearest(model: Model, others: Iterable[Model]) -> Model:
    return min(others, key=lambda each: gap(model, each))


def in_contact(state: State, one: Model, another: Model) -> bool:
    return within(gap(one, another), CONTACT) and walls(state).clear(one.at, another.at)


def touches_area(state: State, model: Model, area: Rect) -> bool:
    """Whether it is in contact with the blockade."""
    if not within(gap_to_area(model, area), CONTACT):
        return False
    point = walls(state).nearest_in_view(model.at, area)
    return point is not None and within(math.dist(model.at, point) - model.radius, CONTACT)


def reaches(
    barriers: Barriers, ours: Iterable[Model], theirs: Sequence[Model], inches: float
) -> bool:
    """Whether some two models are within so many inches, with nothing in the way."""
    return any(barriers.clear(a.at, b.at) for a, b in pairs_within(ours, theirs, inches))


def engaged(state: State, ours: Sequence[Model], theirs: Sequence[Model] | Rect) -> list[Model]:
    """Those in contact with the enemy unit or the blockade, or within 2" of one of ours that is."""
    if isinstance(theirs, Rect):
        front = [model for model in ours if touches_area(state, model, theirs)]
    else:
        touching = pairs_within(ours, theirs, CONTACT)
        front = [*{a.key: a for a, b in touching if in_contact(state, a, b)}.values()]
    return [model for model in ours if any(within(gap(model, each), LINK) for each in front)]


def in_the_way(state: State, barriers: Barriers, lines: Iterable[tuple[Point, Point]]) -> str:
    """What blocks these lines, for a refusal: "a wall and the blockade are in the way"."""
    blockers = dict.fromkeys(barriers.blocker(start, end) for start, end in lines)
    names = list(dict.fromkeys(name for each in blockers if each for name in names_of(state, each)))
    return f"{listed(names)} {'are' if len(names) > 1 else 'is'} in the way" if names else ""


def lines_within(
    ours: Iterable[Model], theirs: Sequence[Model], inches: float
) -> list[tuple[Point, Point]]:
    """The line between each two models that are within so many inches."""
    return [(a.at, b.at) for a, b in pairs_within(ours, theirs, inches)]


def groups(models: Sequence[Model]) -> list[list[Model]]:
    """The models, gathered into the groups that gaps of 2" or less link. Order is kept."""
    found = []
    loose = list(range(len(models)))
    while loose:
        group = [loose.pop(0)]
        for member in group:
            linked = [i for i in loose if within(gap(models[member], models[i]), LINK)]
            loose = [i for i in loose if i not in linked]
            group += linked
        found.append([models[i] for i in sorted(group)])
    return found


def together(models: Sequence[Model]) -> bool:
    return len(groups(models)) <= 1


def casualty_order(
    state: State, models: Sequence[Model], attackers: Sequence[Model]
) -> list[Model]:
    """As an owner would choose.

    An already wounded model first; then plain models before those with better gear, and
    characters last; among equals the farthest from the attackers, then the one listed last.
    """

    def rank(listed: tuple[int, Model]) -> tuple[bool, bool, int, float, int]:
        place, model = listed
        character = state.units[model.unit].has(CHARACTER)
        distance = round(least_gap([model], attackers), 6) if attackers and model.place else 0
        return (model.wounds == model.profile.w, character, model.profile.gear, -distance, -place)

    return [model for _, model in sorted(enumerate(models), key=rank)]
