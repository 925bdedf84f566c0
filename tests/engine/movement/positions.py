"""Positions that belong to no rule set. Units below 50 are west's."""

import math

from msgspec.structs import replace

from engine.core.dice import ScriptedDice
from engine.core.geometry import Point, Rect
from engine.core.measuring import in_contact
from engine.core.orders import Spot
from engine.core.parts import Part, Status
from engine.core.play import Play
from engine.core.profiles import Profile
from engine.core.scenario import Scenario
from engine.core.state import State
from engine.core.table import Blockade, Table
from engine.core.units import Model, Unit
from engine.movement.charging import plan_charge
from engine.movement.moving import plan_move
from engine.movement.plan import Gait
from engine.victory.survivors import Survivors
from tests.engine.guarantees import check_plan, is_together

FIELD = Table(width=36, depth=24, west_zone=Rect(0, 0, 8, 24), east_zone=Rect(28, 0, 36, 24))
BRIDGE = Table(
    width=84,
    depth=36,
    west_zone=Rect(0, 0, 12, 36),
    east_zone=Rect(60, 0, 84, 36),
    lava=(Rect(12, 0, 60, 12), Rect(12, 24, 60, 36)),
    bridges=(Rect(12, 12, 60, 24),),
)
BLOCKADE = Blockade(area=Rect(46, 12, 48, 24), armour=13, side="east")

FOOT = Profile(name="Foot", figure="trooper", base=1, move=6)
RIDER = Profile(name="Rider", figure="cavalry", base=1.5, move=10)
TANK = Profile(name="Tank", figure="tank", base=4, move=12)

WALK = Gait()
MARCH = Gait(keep_off=1)
FLY = Gait(12, keep_off=1, flies=True)


def walled(*walls):
    return replace(FIELD, walls=tuple(Rect(*wall) for wall in walls))


def spot(x, y):
    return Spot(Point(x, y))


def block(x, y, ranks, files, pitch=1.25):
    """Places around a centre: so many from west to east, by so many from north to south."""
    return [
        (x + (rank - (ranks - 1) / 2) * pitch, y + (file - (files - 1) / 2) * pitch)
        for rank in range(ranks)
        for file in range(files)
    ]


def ring(x, y, radius, size):
    return [Point(x, y).along(360 * index / size, radius) for index in range(size)]


def unit(number, places, profile=FOOT, **fields):
    """With a number in place of places, so many models that are not on the table."""
    places = [None] * places if isinstance(places, int) else [Point(*at).rounded() for at in places]
    models = tuple(Model(number, n, profile, place=at) for n, at in enumerate(places, 1))
    side, facing = ("west", 90) if number < 50 else ("east", 270)
    fields |= {"id": number, "side": side, "facing": facing, "name": profile.name}
    return Unit(models=models, size=len(models), status=Status(), **fields)


def position(*units, table=FIELD, blockade=None):
    scenario = Scenario(name="Drill", rules="none", table=table, victory=Survivors())
    return State(
        scenario=scenario,
        units={each.id: each for each in units},
        ledger=Part(),
        turn=1,
        side="west",
        last_turn=7,
        blockade=blockade,
    )


def party(state, number):
    return state.party_models(state.units[number])


def places(state, number):
    return [model.at for model in party(state, number)]


def placed(state, ends):
    play = Play(state, ScriptedDice([]))
    play.place(ends)
    return play.state


def carried_out(state, models, plan, gait):
    """The state after a plan, which must keep the three guarantees."""
    after = placed(state, plan.ends)
    check_plan(state, after, models, plan, gait)
    if is_together(models):
        assert is_together(after.model(model.key) for model in models)
    return after


def move(state, number, to, formation=None, gait=WALK):
    models = party(state, number)
    plan = plan_move(state, models, to, formation, gait)
    after = carried_out(state, models, plan, gait)
    assert room_from_enemies(after, number) >= gait.keep_off - 1e-5
    return after, plan


def charge(state, number, target, gait=WALK):
    models = party(state, number)
    plan = plan_charge(state, models, quarry(state, target), gait)
    after = carried_out(state, models, plan, gait)
    assert touching(after, number, target)
    return after, plan


def quarry(state, target):
    return state.blockade.area if target == "blockade" else party(state, target)


def touching(state, number, target):
    """The models of a unit that are in contact with its target."""
    if target == "blockade":
        area = state.blockade.area
        return [m for m in party(state, number) if area.distance(m.at) - m.radius <= 0.25 + 1e-6]
    theirs = party(state, target)
    return [m for m in party(state, number) if any(in_contact(state, m, enemy) for enemy in theirs)]


def room_from_enemies(state, number):
    side, ours = state.units[number].side, party(state, number)
    enemies = [m for each in state.on_table() if each.side != side for m in each.models]
    gaps = [math.dist(m.at, e.at) - m.radius - e.radius for m in ours for e in enemies]
    if state.blockade and state.blockade.side != side:
        gaps += [state.blockade.area.distance(m.at) - m.radius for m in ours]
    return min(gaps, default=math.inf)


def extent(state, number):
    """How far a unit's centres reach from west to east, and from north to south."""
    xs, ys = zip(*places(state, number), strict=True)
    return max(xs) - min(xs), max(ys) - min(ys)
