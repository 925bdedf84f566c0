"""The three guarantees hold on any table and in any crowd, and the checker would notice if not."""

import math
import random
from collections import Counter
from contextlib import suppress

import pytest
from msgspec.structs import replace

from engine.core.geometry import BEARINGS, Point, Rect
from engine.core.measuring import gap
from engine.core.orders import Heading, Spot
from engine.core.refusals import Illegal
from engine.core.sides import SIDES, other
from engine.core.table import Blockade
from engine.movement.charging import can_charge
from engine.movement.forced_moves import plan_flight, plan_regroup
from engine.movement.marching import foremost_first
from engine.movement.moving import can_move, plan_move
from engine.movement.plan import Gait, Plan
from tests.engine.guarantees import check_move, check_plan, is_together
from tests.engine.movement.brawls import (
    GARRISON,
    HORDE,
    any_destination,
    any_formation,
    deployed,
    with_a_loss,
)
from tests.engine.movement.positions import (
    BLOCKADE,
    BRIDGE,
    FIELD,
    FOOT,
    MARCH,
    WALK,
    carried_out,
    charge,
    move,
    party,
    placed,
    position,
    quarry,
    room_from_enemies,
    unit,
    walled,
)

SEEDS = range(150)


def any_area(chance):
    x, y = round(chance.uniform(4, 28), 1), round(chance.uniform(-2, 20), 1)
    return Rect(x, y, x + chance.choice([0.2, 1, 3, 6]), y + chance.choice([0.2, 2, 6, 14]))


def any_melee(chance):
    """Ragged units with odd bases, thrown together among walls and lava."""
    lava, walls = (tuple(any_area(chance) for _ in range(chance.randrange(3))) for _ in range(2))
    blockade = Blockade(area=any_area(chance), armour=13, side=chance.choice(SIDES))
    areas, standing, units = [*lava, *walls, blockade.area], [], []
    for number in (1, 51, 2, 52, 3, 53):
        bases = chance.choice([[1], [1], [1, 1, 1.5], [0.8, 1.26, 2.5], [4]])
        size, models = 1 if bases == [4] else chance.choice([1, 3, 6, 14]), []
        while len(models) < size:
            profile = replace(FOOT, base=chance.choice(bases), move=chance.choice([6, 6, 6, 9]))
            if models and chance.random() < 0.97:
                at = chance.choice(models).at.along(chance.uniform(0, 360), chance.uniform(1, 3))
            else:
                at = Point(chance.gauss(18, 6), chance.gauss(12, 6))
            model = replace(unit(number, [at], profile).models[0], number=len(models) + 1)
            if (
                FIELD.area.holds(model.at, model.radius)
                and not any(area.overlaps(model.at, model.radius) for area in areas)
                and all(gap(model, each) >= 0 for each in standing)
            ):
                models.append(model)
                standing.append(model)
        units.append(replace(unit(number, size), models=tuple(models)))
    return position(*units, table=replace(FIELD, lava=lava, walls=walls), blockade=blockade)


def any_gait(chance):
    inches = chance.choice([None, None, 0.5, 1, 3.3, 12, 18])
    return Gait(inches, chance.choice([0, 1]), flies=chance.random() < 0.15)


def charge_if_it_can(state, number, target, gait):
    """`can_charge` must agree with the plan."""
    if can_charge(state, party(state, number), quarry(state, target), gait):
        return charge(state, number, target, gait)[0]
    with pytest.raises(Illegal):
        charge(state, number, target, gait)
    return state


def melees():
    for seed in SEEDS:
        chance = random.Random(seed)
        yield any_melee(chance), chance


def plain_step(state, number, way, gait):
    """A unit's straight step at full pace, if the checker alone finds nothing wrong with it."""
    models = party(state, number)
    pace = min(map(gait.allowance, models))
    plan = Plan.along({m.key: (m.at, m.at.along(BEARINGS[way], pace).rounded()) for m in models})
    try:
        after = carried_out(state, models, plan, gait)
    except AssertionError:
        return None
    return plan if room_from_enemies(after, number) >= gait.keep_off else None


def test_every_move_keeps_the_guarantees_and_most_are_made():
    made = asked = 0
    for state, chance in melees():
        for each in state.on_table():
            to, gait = any_destination(state, each.side, chance), any_gait(chance)
            asked += 1
            with suppress(Illegal):
                after, plan = move(state, each.id, to, any_formation(chance), gait)
                assert can_move(state, party(state, each.id), gait)
                state, made = after, made + (plan.inches > 0)
    assert made > 0.75 * asked, (made, asked)


def test_a_step_that_the_checker_finds_open_is_taken_in_full():
    steps = 0
    for state, chance in melees():
        for each in state.on_table():
            way, gait = chance.choice(["north", "east", "south", "west"]), any_gait(chance)
            if step := plain_step(state, each.id, way, gait):
                assert move(state, each.id, Heading(way), None, gait)[1].ends == step.ends
                steps += 1
    assert steps > len(SEEDS), steps


def test_fliers_in_a_crowd_land_near_an_open_point_within_reach():
    misses = []
    for state, chance in melees():
        for each in (each for each in state.on_table() if is_together(each.models)):
            goal = Point(chance.uniform(3, 33), chance.uniform(3, 21)).rounded()
            others = [m for u in state.on_table() if u is not each for m in u.models]
            if all(math.dist(m.at, goal) > m.radius + 2 for m in others) and not any(
                area.overlaps(goal, 1) for area in state.impassable
            ):
                with suppress(Illegal):
                    _, plan = move(state, each.id, Spot(goal), None, Gait(40, 1, flies=True))
                    misses.append(math.dist(plan.centre, goal))
    assert len(misses) > len(SEEDS)
    assert max(misses) < 3, sorted(misses)[-5:]


def test_every_charge_keeps_the_guarantees_and_many_are_made():
    made = 0
    for state, chance in melees():
        for each in state.on_table():
            foes = [*(foe.id for foe in state.on_table(other(each.side))), "blockade"]
            after = charge_if_it_can(state, each.id, chance.choice(foes), any_gait(chance))
            state, made = after, made + (after.units != state.units)
    assert made > 2 * len(SEEDS), made


def test_every_flight_and_regrouping_keeps_the_guarantees_and_many_are_made():
    ends = Counter()
    for state, chance in melees():
        models, gait = party(state, 1), any_gait(chance)
        flight = Gait(chance.randint(2, 12), 1, flies=gait.flies)
        if isinstance(plan := plan_flight(state, models, "west", flight), Plan):
            carried_out(state, models, plan, flight)
            ends["fled"] += plan.inches > 0
        if strays := models[1:]:
            plan = plan_regroup(state, strays, models[:1], gait)
            check_plan(state, placed(state, plan.ends), strays, plan, gait)
            ends["regrouped"] += plan.inches > 0
    assert min(ends["fled"], ends["regrouped"]) > len(SEEDS) / 3, ends


def test_two_hordes_meet_on_the_bridge_and_keep_the_guarantees():
    chance, state = random.Random(1), deployed(HORDE, GARRISON, table=BRIDGE, blockade=BLOCKADE)
    charges = moves = 0
    for turn, side in ((turn, side) for turn in range(1, 8) for side in SIDES):
        state = replace(state, blockade=BLOCKADE if turn <= 3 else None)
        parties = [party(state, each.id) for each in state.on_table(side)]
        for number in (ms[0].unit for ms in foremost_first(state, parties, Heading(other(side)))):
            before, to = state, any_destination(state, side, chance)
            with suppress(Illegal):
                state, _ = move(state, number, to, any_formation(chance), MARCH)
                check_move(before, state)
                moves += 1
            foe = chance.choice(state.on_table(other(side))).id
            if (after := charge_if_it_can(state, number, foe, Gait(6))) is not state:
                state, charges = with_a_loss(after, foe, chance), charges + 1
    assert charges
    assert moves > 50, moves


def test_the_same_position_always_gives_the_same_plan():
    states = [deployed(HORDE, GARRISON, table=BRIDGE) for _ in range(2)]
    first, second = (plan_move(s, party(s, 4), Heading("east"), None, WALK) for s in states)
    assert first == second


@pytest.mark.parametrize(
    ("ends", "fault"),
    [
        ([(5, 12), (3.99, 13.5)], 'more than 6"'),
        ([(13.5, 12), (13.5, 13.5)], "no way"),  # through the wall
        ([(10, 6.5), (10, 7.6)], "no way"),  # through the enemy
        ([(11.2, 12), (10, 13.5)], "is in"),
        ([(10, 12.6), (10, 13.5)], "overlaps"),
        ([(10, 12), (10, 15.01)], "no longer together"),
        ([(9.995, 12), (10, 13.5)], "0.01"),
    ],
)
def test_the_checker_notices_a_broken_guarantee(ends, fault):
    enemies = unit(51, [(10, 9), (8.9, 9), (7.8, 9)])
    before = position(unit(1, [(10, 12), (10, 13.5)]), enemies, table=walled((11.5, 4, 12, 20)))
    after = placed(before, {(1, number): Point(*end) for number, end in enumerate(ends, 1)})
    with pytest.raises(AssertionError, match=fault):
        check_move(before, after)
