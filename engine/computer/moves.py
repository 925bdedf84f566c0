"""Lists where a force might go, ranks those places, and groups units that go the same way."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from engine.battle.movement import Advance, Run
from engine.computer.forces import AVERAGE_RUN, Force, Survey
from engine.computer.judgement import Judgement
from engine.computer.matchup_odds import CLOSE_RANGE
from engine.core import orders as o
from engine.core.geometry import BEARINGS, Point, distance_to_segment
from engine.core.orders import Destination, Heading, Move, Spot
from engine.core.state import State
from engine.core.units import middle
from engine.movement.plan import first_part
from engine.referee import accepted, rehearsed

SHUFFLE = 1  # inches; a shorter move is not worth an order
ELBOW_ROOM = 1  # from an enemy

March = o.Travel
WORTH_A_POST = 0.01  # a move that gains less is not made
NEAREST_FOES = 3  # how many of the nearest foes it thinks of closing with
TOE_TO_TOE = 1.1  # inches
CORNERING = 0.3  # inches of a move that are kept in hand for going round a corner
FAN = (0, -12, 12, -25, 25, -45, 45)  # degrees


class PlannedMove(NamedTuple):
    to: Destination
    end: Point  # where the force's centre would be
    unfinished: bool  # it would go farther if it could


def _straight(survey: Survey, force: Force, to: Destination, pace: float) -> PlannedMove | None:
    """Worked out at a glance, if nothing stops the force's centre. After its move, it is a run."""
    start, radius = force.centre, force.models[0].radius
    bearing, far = _aim(start, to)
    if force.may_move:
        pace = force.terrain.stride(start, start.along(bearing, 1), pace)
    end = start.along(bearing, min(far, pace))
    if far < SHUFFLE or not survey.state.table.area.holds(end, radius + ELBOW_ROOM / 2):
        return None
    take_off = end if force.flies else start
    for area in survey.impassable:
        if area.overlaps(end, radius) or area.crossed_by(take_off, end):
            return None
    for enemy in survey.theirs:
        at, size = enemy.nearest(end)
        passes = distance_to_segment(at, take_off, end)
        if passes < radius + size + ELBOW_ROOM and passes < math.dist(at, start) - 0.01:
            return None
    return PlannedMove(to, end, far > pace)


def _tried(survey: Survey, force: Force, to: Destination) -> PlannedMove | None:
    """Only the referee knows how far a unit gets round what is in its way."""
    if not (after := rehearsed(survey.state, Move((force.id,), to))):
        return None
    end = middle(after.party_models(force.unit))
    gone = math.dist(force.centre, end)
    return PlannedMove(to, end, gone > force.pace * 0.4) if gone >= SHUFFLE else None


def _is_taken(survey: Survey, force: Force, centre: Point) -> bool:
    """Whether friends stand where the force would like to be."""
    room = force.models[0].radius + (ELBOW_ROOM if len(force.models) > 1 else 0)
    nearest = (friend.nearest(centre) for friend in survey.ours if friend is not force)
    return any(math.dist(at, centre) < size + room for at, size in nearest)


def _shortened(start: Point, to: Destination, inches: float) -> Spot:
    return Spot(start.along(_aim(start, to)[0], inches).rounded())


def _aim(start: Point, to: Destination) -> tuple[float, float]:
    if isinstance(to, Heading):
        return BEARINGS[to.direction], to.inches or math.inf
    assert isinstance(to, Spot), "the computer plans by points and headings"
    return start.bearing_to(to.point), math.dist(start, to.point)


def group_order(
    state: State, order: March, others: Iterable[Force], preferred: Callable[[Force], March | None]
) -> March | None:
    """One order, and so one post, for as many of like mind as may go together; None if refused."""
    units = list(order.units)
    for force in others:
        if force.may(type(order)) and preferred(force) == replace(order, units=(force.id,)):
            units.append(force.id)
    while units:
        if accepted(state, shared := replace(order, units=tuple(sorted(units)))):
            return shared
        units.pop()
    return None


class RatedMove(NamedTuple):
    merit: float
    order: March


def ranked_moves(judgement: Judgement, force: Force) -> list[March]:
    """The moves, or after its move the runs, that beat staying put. The best is first."""
    attack = judgement.best_attack(force)
    staying = judgement.outlook(force, force.centre) + (attack.merit if attack else 0)
    found = _moves(judgement, force) if force.may_move else _runs(judgement, force)
    better = [each for each in found if each.merit > staying + WORTH_A_POST]
    return [each.order for each in sorted(better, key=lambda each: -each.merit)]


def _moves(judgement: Judgement, force: Force) -> Iterator[RatedMove]:
    for to, end, unfinished in (*_onward(judgement, force), *_asides(judgement, force)):
        fast = math.dist(force.centre, end) > force.pace / 2 + 0.1
        merit = judgement.outlook(force, end) + judgement.attack_from(force, end, fast=fast)
        if unfinished and force.may(Advance):
            on = end.along(force.centre.bearing_to(end), AVERAGE_RUN * force.runs)
            if (hurried := judgement.outlook(force, on)) >= merit:
                yield RatedMove(hurried, Advance((force.id,), to))
                continue
        yield RatedMove(merit, o.Move((force.id,), to))
    if force.flies and force.may(Advance) and judgement.goal.hurries(force):
        yield from _leaps(judgement, force)


def _leaps(judgement: Judgement, force: Force) -> Iterator[RatedMove]:
    """A flier in a hurry looks for open ground in a fan ahead, short of a crowd or past it."""
    survey, start = judgement.survey, force.centre
    ahead = start.bearing_to(survey.ahead.centre)
    for turn, share in product(FAN, (1, 0.8, 0.6, 0.4)):
        far = force.speed * share
        # Aimed a little long, so that a good run is not wasted.
        to = o.Spot(start.along(ahead + turn, far + AVERAGE_RUN * (share == 1)).rounded())
        course = _straight(survey, force, to, far)
        if course and not _is_taken(survey, force, course.end):
            verb = Advance if far > force.pace else o.Move
            yield RatedMove(judgement.outlook(force, course.end), verb((force.id,), to))


def _runs(judgement: Judgement, force: Force) -> Iterator[RatedMove]:
    survey, goal = judgement.survey, judgement.goal
    for to in goal.onward(force):
        course = _straight(survey, force, to, AVERAGE_RUN)
        if course and (goal.hurries(force) or not _is_taken(survey, force, course.end)):
            yield RatedMove(judgement.outlook(force, course.end), Run((force.id,), to))
        elif goal.hurries(force) and not survey.is_barred(force):
            end = _shortened(force.centre, to, AVERAGE_RUN).point
            yield RatedMove(judgement.outlook(force, end), Run((force.id,), to))


def _onward(judgement: Judgement, force: Force) -> Iterator[PlannedMove]:
    """Toward the goal: at full speed, for a tank slowly enough to fire, and abreast of the army."""
    survey, goal = judgement.survey, judgement.goal
    if not (ways := goal.onward(force)):
        return
    if not (course := _straight(survey, force, ways[0], force.pace)):
        # One in a hurry looks for a gap. Any other is content to push on behind it.
        round_about = ways if goal.hurries(force) else ways[:1]
        yield from filter(None, (_tried(survey, force, to) for to in round_about))
    elif (goal.hurries(force) and not force.flies) or not _is_taken(survey, force, course.end):
        yield course
    elif len(ways) > 1 or course.unfinished:
        yield from filter(None, [_tried(survey, force, ways[0])])
    yield from _detours(survey, force, ways[0])
    if force.reach["range"] and force.tank:
        slowly = _shortened(force.centre, ways[0], force.pace / 2 - 0.05)
        yield from _open_courses(survey, force, [slowly])
    if SHUFFLE < (stride := goal.stride(force)) < force.pace:
        abreast = _shortened(force.centre, ways[0], stride)
        if open_course := list(_open_courses(survey, force, [abreast])):
            yield from open_course
        elif course := _tried(survey, force, abreast):
            yield course._replace(unfinished=False)


def _detours(survey: Survey, force: Force, to: Destination) -> Iterator[PlannedMove]:
    """Round difficult ground, where that is quicker: past its first corner, or turning there."""
    start = force.centre
    goal = to.point if isinstance(to, Spot) else survey.ahead.nearest(start)
    if len(way := force.terrain.way(start, goal)) > 2:
        past = _shortened(start, Spot(way[1]), force.speed + AVERAGE_RUN)
        yield from _open_courses(survey, force, [past])
        turning = Spot(first_part(way, force.pace - CORNERING)[-1].rounded())
        if math.dist(start, way[1]) < force.pace and (course := _tried(survey, force, turning)):
            yield course._replace(unfinished=False)


def _asides(judgement: Judgement, force: Force) -> Iterator[PlannedMove]:
    """Up to the nearest foes, to where all its guns tell, into cover, and away from danger."""
    centre, pace = force.centre, force.pace
    places: list[o.Destination] = []
    nearest = sorted(judgement.against_each_foe(force), key=attrgetter("gap"))[:NEAREST_FOES]
    for matchup in nearest:
        firing_gap = min(force.reach["range"], CLOSE_RANGE) - 2 * matchup.depth - 0.5
        gaps = (TOE_TO_TOE, max(firing_gap, TOE_TO_TOE))
        for step in sorted({min(max(matchup.gap - gap, -pace), pace) for gap in gaps}):
            places.append(_shortened(centre, o.Spot(matchup.mark), step))
    if judgement.goal.caution(force) and judgement.danger(force, centre).exposed:
        places += map(o.Heading, BEARINGS)
    if nearest and judgement.heeds_cover(force):
        places += (Spot(place.rounded()) for place in force.terrain.shelters(nearest[0].mark))
    return _open_courses(judgement.survey, force, places)


def _open_courses(survey: Survey, force: Force, places: list[Destination]) -> Iterator[PlannedMove]:
    courses = (_straight(survey, force, to, force.pace) for to in places)
    return (each for each in courses if each and not _is_taken(survey, force, each.end))
