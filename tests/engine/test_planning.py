import pytest

from benchmarks.played import brawl, game
from engine import planning, referee
from engine.core import orders as o
from engine.core.measuring import least_gap
from engine.core.refusals import Refusal
from engine.rulesets import rules_of
from engine.tape_measure import measure
from tests.engine.test_in_the_way import among, tank, unit


@pytest.mark.parametrize("played", [lambda: game("skirmish", 3), lambda: brawl(4)])
def test_no_attack_comes_from_farther_than_was_warned_of(played):
    checked, began = 0, None
    for step in played().steps():
        state, order = step.before, step.order
        if began is None or (began.turn, began.side) != (state.turn, state.side):
            began = state
        if isinstance(order, o.Assault) and order.target != "blockade":
            attacker, target = began.units[order.unit], began.units[order.target]
            unmoved = target.on_table and target.models == state.units[target.id].models
            alike = len(began.party(attacker)) == len(state.party(attacker))
            if unmoved and alike and attacker.joined is None:
                ours = began.party_models(began.units[attacker.inside or attacker.id])
                reach = max(rules_of(began).threats(began, attacker).values())
                assert least_gap(ours, began.party_models(target)) <= reach + 0.01, order
                checked += 1
    assert checked > 2


def test_every_unit_that_is_offered_no_move_has_a_reason():
    for step in list(brawl(2).steps())[::15]:
        if (state := step.before).pending:
            continue
        orders = [option.order for option in referee.options(state)]
        movers = [order.units[0] for order in orders if isinstance(order, o.Move)]
        reasons = planning.held_back(state, movers)
        own = {each.id for each in state.living(state.side) if each.joined is None}
        assert own == {*movers, *reasons}
        assert not [why for why in reasons.values() if "queued" in why]


def test_a_distance_is_between_the_nearest_bases():
    state = among([], unit(1, (4, 10)), unit(11, (4, 20), (4, 21.5))).state
    scene, line = measure(state, "1", "11")
    assert (scene.in_brief, line) == ('Unit #1 to Unit #11 · 9"', "The line is clear.")
    assert measure(state, "1", "4,0").scene.outcome == '9.5"'


def test_the_line_names_what_is_in_the_way():
    state = among([(2, 14, 6, 15)], unit(1, (4, 10)), unit(11, (4, 20))).state
    assert measure(state, "1", "11").line == "There is no clear line: a wall is in the way."
    state = among([], unit(1, (4, 10), (11, 10)), tank(12, (4, 15)), unit(11, (4, 20))).state
    assert measure(state, "1", "11").line == (
        "The line is clear for 1 of its 2. For the rest, the tank of unit 12 is in the way."
    )


def test_the_blockade_can_be_either_end():
    state = among([], unit(1, (40, 18)), unit(11, (66, 18))).state
    there, back = measure(state, "1", "blockade"), measure(state, "blockade", "1")
    gap = state.blockade.area.x0 - 40.5
    assert there.scene.outcome == back.scene.outcome == f'{gap:g}"'
    assert there.line == back.line == "The line is clear."
    with pytest.raises(Refusal, match="Both ends are the same"):
        measure(state, "blockade", "blockade")
