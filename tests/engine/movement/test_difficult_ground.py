"""Difficult ground takes 2" from a move or a charge, and the guarantees hold all the same."""

import random
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import pytest
from msgspec.structs import replace

from engine.core.geometry import Rect
from engine.core.orders import Heading
from engine.core.refusals import Illegal
from engine.core.sides import other
from engine.core.table import Terrain
from engine.movement.charging import can_charge
from engine.movement.forced_moves import plan_flight, plan_regroup
from engine.movement.moving import can_move
from engine.movement.plan import Gait, length
from tests.engine.movement.brawls import any_destination, any_formation
from tests.engine.movement.positions import (
    FIELD,
    FOOT,
    WALK,
    charge,
    move,
    party,
    places,
    position,
    quarry,
    spot,
    unit,
)
from tests.engine.movement.test_guarantees import any_area, any_gait, any_melee

EAST = Heading("east")


def marshy(*areas, table=FIELD):
    return replace(table, terrain=tuple(Terrain.usual("marsh", Rect(*area)) for area in areas))


def walker(*areas, at=((10, 12),), profile=FOOT):
    return position(unit(1, at, profile), table=marshy(*areas))


@pytest.mark.parametrize(
    ("areas", "inches", "slowed"),
    [
        ([(8, 8, 10.5, 16)], 4, True),  # it begins in it
        ([(12, 8, 20, 16)], 4, True),  # enters it
        ([(11, 8, 11.25, 16)], 4, True),  # crosses it
        ([(11, 8, 12, 16), (13, 8, 14, 16)], 4, True),  # and is slowed only once
        ([(15, 8, 20, 16)], 4.98, True),  # gets farther by stopping at the edge
        ([(11, 12.1, 15, 16)], 6, False),  # its base overhangs, but its centre decides
        ([(16.1, 8, 20, 16)], 6, False),
    ],
)
def test_a_move_has_two_inches_less_once(areas, inches, slowed):
    after, plan = move(walker(*areas), 1, EAST)
    assert places(after, 1) == [(10 + inches, 12)]
    assert plan.slowed == slowed


@pytest.mark.parametrize(
    ("gait", "inches"),
    [
        (Gait(2.5), 1),
        (Gait(0.5), 0.5),
        (Gait(6, flies=True), 6),
        (Gait(5, run=5), 5),
        (Gait(9, run=3), 7),
        (Gait(5, run=3), 4),
        (Gait(6, most=3), 3),
    ],
)
def test_it_leaves_an_inch_and_spares_runs_and_fliers(gait, inches):
    assert move(walker((8, 8, 20, 16)), 1, EAST, gait=gait)[1].inches == pytest.approx(inches)


def test_an_advance_that_meets_it_only_while_running_is_not_slowed():
    assert move(walker((16.5, 8, 30, 16)), 1, EAST, gait=Gait(9, run=3))[1].inches == 9


def test_one_model_slows_its_whole_unit():
    after, _ = move(walker((11, 13, 12, 16), at=[(10, 12), (10, 13.5)]), 1, EAST)
    assert places(after, 1) == [(14, 12), (14, 13.5)]


def test_the_sure_footed_are_not_slowed():
    state = walker((8, 8, 20, 16), profile=replace(FOOT, traits=("sure-footed",)))
    assert move(state, 1, EAST)[1].inches == 6


def test_a_unit_goes_round_if_only_that_gets_it_there():
    after, plan = move(walker((12, 11.5, 13, 16)), 1, spot(15.5, 12))
    assert places(after, 1) == [(15.5, 12)]
    assert not plan.slowed


def test_a_flight_is_not_slowed_and_regrouping_is():
    state = walker((0, 0, 36, 24), at=[(20, 12), (32, 12)])
    assert plan_flight(state, party(state, 1), "west", Gait(7)).inches == pytest.approx(7)
    main, stray = party(state, 1)
    assert plan_regroup(state, [stray], [main], WALK).inches == pytest.approx(4, abs=0.02)


def duel(area, x):
    return position(unit(1, [(10, 12)]), unit(51, [(x, 12)]), table=marshy(area))


def test_a_charge_through_it_has_two_inches_less():
    assert charge(duel((11, 0, 12, 24), 15), 1, 51)[1].slowed
    with pytest.raises(Illegal, match='is 5" from unit 51 and charges 4" through difficult ground'):
        charge(duel((11, 0, 12, 24), 16), 1, 51)


@pytest.mark.parametrize("area", [(12, 11.5, 13, 16), (15.1, 0, 20, 24)], ids=["round", "up to"])
def test_a_charge_that_can_keep_out_of_it_is_not_slowed(area):
    assert not charge(duel(area, 16), 1, 51)[1].slowed


def wades(state, plan):
    """Whether a centre is ever well inside difficult ground, told in a way of its own."""
    inner = [area.grown(-0.001) for area in state.table.difficult]
    legs = [leg for path in plan.paths.values() for leg in pairwise((path[0], *path))]
    return any(area.holds(a) or area.crossed_by(a, b) for area in inner for a, b in legs)


def check_pace(state, number, plan, gait):
    if gait.flies or not wades(state, plan):
        return "clear"
    for model in party(state, number):
        full = gait.allowance(model)
        assert length(plan.paths[model.key]) <= max(full - 2, min(full, 1)) + 1e-5
    assert plan.slowed
    return "slowed"


def rough_melees():
    for seed in range(70):
        chance = random.Random(f"rough {seed}")
        state = any_melee(chance)
        table = marshy(*(any_area(chance) for _ in range(4)), table=state.table)
        yield replace(state, scenario=replace(state.scenario, table=table)), chance


def test_every_move_among_terrain_keeps_the_guarantees_and_its_pace():
    made = Counter()
    for state, chance in rough_melees():
        for each in state.on_table():
            to, gait = any_destination(state, each.side, chance), any_gait(chance)
            with suppress(Illegal):
                _, plan = move(state, each.id, to, any_formation(chance), gait)
                assert can_move(state, party(state, each.id), gait)
                made[check_pace(state, each.id, plan, gait)] += 1
    assert min(made["clear"], made["slowed"]) > 70, made


def test_every_charge_among_terrain_keeps_the_guarantees_and_its_pace():
    made = Counter()
    for state, chance in rough_melees():
        for each in state.on_table():
            foe, gait = chance.choice(state.on_table(other(each.side))).id, any_gait(chance)
            if can_charge(state, party(state, each.id), quarry(state, foe), gait):
                made[check_pace(state, each.id, charge(state, each.id, foe, gait)[1], gait)] += 1
            else:
                with pytest.raises(Illegal):
                    charge(state, each.id, foe, gait)
    assert min(made["clear"], made["slowed"]) > 30, made
