"""The distance and the line between two units or places, measured as the rules measure them."""

import math
from itertools import product
from typing import NamedTuple

from engine.core.geometry import Point
from engine.core.measuring import in_the_way
from engine.core.onlooker import scene_of
from engine.core.prose import inches_over
from engine.core.refusals import Illegal, Unreadable
from engine.core.scene import Aim, Blow, Mark, Scene, Spotlight
from engine.core.sight import Barriers, cover_of, cover_save_words, sight, walls
from engine.core.state import State
from engine.core.words import Words
from engine.offloading import offloaded

Base = tuple[Point, float]  # a centre and a radius


class Endpoint(NamedTuple):
    name: str
    bases: list[Base]
    unit: int | None = None


class Measurement(NamedTuple):
    scene: Scene  # its headline and outcome give the ends and the distance
    line: str


@offloaded
def measure(state: State, start: str, finish: str) -> Measurement:
    """Each end is typed: a unit's number, a square, a point or the blockade."""
    ends = _read(state, start), _read(state, finish)
    if ends[0] == ends[1] or (ends[0] and ends[1] and ends[0].bases == ends[1].bases):
        raise Illegal("Both ends are the same place. Name two units or places that are apart.")
    ours = ends[0] or _blockade_from(state, ends[1])
    theirs = ends[1] or _blockade_from(state, ends[0])
    pairs = sorted(product(ours.bases, theirs.bases), key=lambda pair: _gap(*pair))
    lines = [(one, another) for (one, _), (another, _) in pairs]
    barriers = sight(state)
    clear = [line for line in lines if barriers.clear(*line)]
    side = state.units[ours.unit].side if ours.unit else state.side
    marks: list[Mark] = [
        Blow(side, *(clear or lines)[0], "shot"),
        Aim(ours.unit, theirs.unit if ends[1] else "blockade"),
        *(Spotlight(end.bases[0][0]) for end in ends if end and not end.unit),
    ]
    distance = inches_over(max(_gap(*pairs[0]), 0))
    scene = scene_of(state, "preview", f"{ours.name} to {theirs.name}", distance, (), tuple(marks))
    words = _line_in_words(state, barriers, ours, lines, clear)
    if clear and ours.unit and theirs.unit:
        target, eyes = state.units[theirs.unit], state.party_models(state.units[ours.unit])
        if cover := cover_of(state, target, eyes):
            save = f": {cover_save_words(cover, target.models)}" * scene.cover_saves
            words += f" {target.title} is in cover{save}."
    return Measurement(scene, words)


def _line_in_words(
    state: State,
    barriers: Barriers,
    start: Endpoint,
    lines: list[tuple[Point, Point]],
    clear: list[tuple[Point, Point]],
) -> str:
    if not clear:
        return f"There is no clear line: {in_the_way(state, barriers, lines)}."
    seeing = {eye for eye, _ in clear}
    if len(seeing) == len(start.bases):
        return "The line is clear."
    why = in_the_way(state, barriers, (line for line in lines if line[0] not in seeing))
    return f"The line is clear for {len(seeing)} of its {len(start.bases)}. For the rest, {why}."


def _read(state: State, text: str) -> Endpoint | None:
    """None is the blockade, whose point to measure to depends on the other end."""
    words, end = Words(text), None
    words.example = "12, F5 or 20,14"
    if (number := words.maybe_unit()) is not None:
        unit = state.unit(number)
        standing = state.units[unit.inside or unit.joined or unit.id]
        if not standing.on_table:
            raise Illegal(f"Unit {number} is not on the table.")
        name = f"{unit.title}, inside {standing.title}," if unit.inside else unit.title
        end = Endpoint(name, [(m.at, m.radius) for m in state.party_models(standing)], standing.id)
    elif spot := words.maybe_spot():
        table = state.table
        if not table.area.holds(spot.point):
            raise Illegal(f"{spot} is off the table, which is {table.squares_of(table.area)}.")
        end = Endpoint(str(spot), [(spot.point, 0)])
    elif not words.maybe(["blockade"]):
        raise Unreadable(f"An end is a unit's number, a square or a point: {words.example}.")
    elif not state.blockade:
        raise Illegal("There is no blockade on this table.")
    words.finish()
    return end


def _blockade_from(state: State, other_end: Endpoint | None) -> Endpoint:
    assert state.blockade
    assert other_end
    area, eyes = state.blockade.area, [at for at, _ in other_end.bases]
    seen = (walls(state).nearest_in_view(eye, area) for eye in eyes)
    points = dict.fromkeys([*map(area.nearest, eyes), *filter(None, seen)])
    return Endpoint("the blockade", [(point, 0) for point in points])


def _gap(one: Base, another: Base) -> float:
    return math.dist(one[0], another[0]) - one[1] - another[1]
