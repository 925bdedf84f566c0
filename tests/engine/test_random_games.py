"""Whole skirmishes of random legal orders, and what must hold at every step of them."""

import random
from functools import cache
from itertools import product

import pytest

from engine import referee
from engine.core import orders as o
from engine.core.dice import ScriptedDice, SeededDice
from engine.core.refusals import Refusal
from engine.core.sides import SIDES, other
from engine.formats import saving
from engine.notation import parse
from engine.runner import OrderRunner
from engine.skirmish.movement import touching
from tests.engine.guarantees import check_move
from tests.engine.playing import new_game, play, random_game, random_order
from tests.engine.squads import two_fights

GAMES = {
    "as written": ("skirmish", {}),
    "counter misses": ("skirmish", {"counter": "misses", "turns": 6}),
    "counter damage": ("skirmish", {"counter": "damage", "turns": 6}),
    "actions either": ("skirmish", {"actions": "either", "turns": 8}),
    "big armies on": ("skirmish", {"big_armies": "on", "turns": 6}),
    "big armies": ("big-armies", {}),
    "big armies off": ("big-armies", {"big_armies": "off", "turns": 3}),
    "among terrain": ("three-flags", {}),
}
each_game = pytest.mark.parametrize("name", GAMES)


@cache
def steps(name):
    scenario, house = GAMES[name]
    return list(random_game(name, scenario, house=house))


def wild_order(state, chance):
    """An order that can be read, and is most likely illegal."""
    unit, target = (chance.choice([*state.units, 99]) for _ in range(2))
    moves = [f"move {unit} {to}" for to in ("west 1", "Z9", f"toward {target}")]
    attacks = [f"{verb} {unit} {target}" for verb in ("attack", "charge", "shunt", "join")]
    answers = ["counter", "suggest abort", "accept", "dispute disaster", "rule roll", "fight"]
    return parse(chance.choice([*moves, *attacks, *answers, f"deploy {unit} E3"]))[0]


@each_game
def test_there_is_something_to_do_until_the_game_is_over(name):
    """The random player takes only what the referee offers, and fails if that is refused."""
    *going, last = steps(name)
    assert all(step.after.waiting for step in going)
    assert last.after.result
    assert (last.after.waiting, referee.options(last.after)) == (None, [])


def test_between_them_the_games_reach_every_kind_of_event():
    events = [event for name in GAMES for step in steps(name) for event in step.events]
    assert {event.scene.kind for event in events} == {
        *("deploy", "turn", "move", "charge", "declare", "attack", "notice", "result"),
        *("critical-miss", "suggestion", "dispute", "mishap"),
    }


@each_game
def test_the_three_guarantees_of_movement_hold(name):
    moves = [step for step in steps(name) if isinstance(step.order, o.Move | o.Charge | o.End)]
    assert len(moves) > 20
    for step in moves:
        check_move(step.before, step.after)


@each_game
def test_minifigs_move_only_when_told_to_and_the_dead_stay_dead(name):
    for step in steps(name):
        moving = o.units_of(step.order) if isinstance(step.order, o.Move | o.Charge) else ()
        for unit in [] if step.before.deploying else step.after.living():
            for minifig in unit.models:
                was = step.before.model(minifig.key)
                assert was == minifig or (was and unit.id in moving)


@each_game
def test_every_move_and_attack_has_a_picture_and_every_die_is_shown(name):
    for step in steps(name):
        if isinstance(step.order, o.Move | o.Assault):
            assert any(event.pictured for event in step.events)
        rolls = [roll for event in step.events for roll in event.scene.rolls]
        shown = [(roll.sides, die.face) for roll in rolls for die in roll.dice]
        assert all(step.drawn.count(die) <= shown.count(die) for die in step.drawn)


@each_game
def test_a_refusal_changes_nothing_and_rolls_no_dice(name):
    chance, refused = random.Random(name), 0
    for step in steps(name)[::2]:
        state, saved = step.before, saving.dump(step.before)
        for speaker in (state.waiting.who, state.waiting.who, chance.choice(SIDES)):
            dice = ScriptedDice([3, 4] * 20)
            sitting = OrderRunner(state, lambda _, dice=dice: dice)
            try:
                sitting.give(speaker, [wild_order(state, chance)])
            except Refusal:
                refused += 1
                assert (sitting.state, sitting.steps, len(dice.left)) == (state, [], 40)
        assert saving.dump(state) == saved
    assert refused > 30


@each_game
def test_states_and_events_survive_saving_and_loading(name):
    for step in steps(name):
        assert saving.load_state(saving.dump(step.after)) == step.after
        assert saving.load_events(saving.dump(step.events)) == step.events


@each_game
def test_a_loaded_game_goes_on_as_it_would_have(name):
    for step in steps(name):
        if step.before.pending:
            loaded = saving.load_state(saving.dump(step.before))
            dice = ScriptedDice(face for _, face in step.drawn)
            order = parse(str(step.order))[0]
            assert referee.apply(loaded, step.speaker, order, dice)[:2] == (step.after, step.events)


def test_standing_orders_and_a_queue_survive_saving_and_loading():
    lines = "east: standing defence best 12", "attack 1 11; move 2 22.5,18 line; attack 2 12; end"
    state = play(two_fights(), *lines).state
    assert saving.load_state(saving.dump(state)) == state


def test_with_standing_orders_a_game_waits_only_for_the_side_whose_turn_it_is():
    standing = "standing defence best; standing suggest usual; standing accept usual"
    game = new_game(house={"turns": 5})
    state = play(game, *(f"{side}: {standing}" for side in SIDES)).state
    chance, dice, answers = random.Random(1), SeededDice(1), 0
    while state.waiting:
        sitting = OrderRunner(state, lambda _: dice)
        try:
            sitting.give(state.side, [random_order(state, chance)])
        except Refusal:
            continue
        state = sitting.state
        answers += sum(isinstance(step.order, o.Answer) for step in sitting.steps)
        assert state.pending is None
    assert answers > 5


@each_game
def test_an_attack_is_offered_exactly_when_it_would_be_accepted(name):
    for state in (step.before for step in steps(name)[::3]):
        if state.waiting.decision == "orders":
            offered = {option.order for option in referee.options(state)}
            for ours, theirs in product(state.living(state.side), state.living(other(state.side))):
                attack, charge = o.Attack(ours.id, theirs.id), o.Charge(ours.id, theirs.id)
                assert (attack in offered) == referee.accepted(state, attack)
                closes_in = referee.accepted(state, charge) and not touching(state, ours, theirs)
                assert (charge in offered) == closes_in
