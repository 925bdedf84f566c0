"""Random legal battles, played to their end, with the books checked after every order."""

import random
from collections import Counter
from itertools import combinations, product

import pytest
from msgspec.structs import replace

from engine import referee, setup
from engine.battle.bridge.fling import FlingAim
from engine.battle.bridge.shunt import Shunt
from engine.battle.characters import Join, Leave
from engine.battle.field import Field
from engine.battle.rules import RULES
from engine.battle.vehicles.run_over import RunOver
from engine.battle.vehicles.transports import Disembark, Embark
from engine.content.library import bundled_army, bundled_scenario
from engine.core import orders as o
from engine.core.dice import ScriptedDice, SeededDice
from engine.core.geometry import BEARINGS, Rect
from engine.core.measuring import least_gap
from engine.core.refusals import Refusal
from engine.core.scene import Fallen
from engine.formats import saving
from engine.runner import Step
from tests.engine.battle.forces import ARMIES
from tests.engine.guarantees import check_move, check_position
from tests.engine.playing import random_game, random_order

# Each army attacks once and defends once.
PAIRS = [(ARMIES[index], ARMIES[index - 1]) for index in range(4)]


class CountedDice(SeededDice):
    rolled = 0

    def roll(self, sides=6):
        self.rolled += 1
        return super().roll(sides)


def brawl(seed, west, east, turns=3):
    """Both armies start on the bridge, nose to nose, since random orders are slow to get there."""
    scenario = bundled_scenario("cross-the-bridge")
    zones = {"west_zone": Rect(12, 12, 35, 24), "east_zone": Rect(37, 12, 60, 24)}
    scenario = replace(scenario, table=replace(scenario.table, **zones), blockade=None)
    scenario = setup.with_house(scenario, {"turns": turns, "shunt": ("total", "margin")[seed % 2]})
    armies = {"west": bundled_army(west), "east": bundled_army(east)}
    state = setup.start(scenario, armies, ScriptedDice([])).state
    chance, dice = random.Random(seed), CountedDice(seed)
    while state.waiting:
        speaker, rolled = state.waiting.who, dice.rolled
        order = o.DeployAuto() if state.deploying else fierce_order(state, chance)
        try:
            after, events, drawn = referee.apply(state, speaker, order, dice)
        except Refusal:
            assert isinstance(order, o.Travel), f"{order} was an option"
            assert dice.rolled == rolled, f"{order} was refused after a die was rolled"
            continue
        yield Step(speaker, order, state, after, events, drawn)
        state = after


def fierce_order(state, chance):
    options = (option.order for option in referee.options(state))
    close = [order for order in options if isinstance(order, o.Charge | Shunt | RunOver)]
    if not close or chance.random() < 0.2:
        return random_order(state, chance)
    order = chance.choice(close)
    if isinstance(order, Shunt):
        return replace(order, aim=FlingAim(chance.choice(["lava"] * 6 + ["none", *BEARINGS])))
    return order


def check_step(step):
    before, after = step.before, step.after
    assert step.events, f"{step.order} told nothing"
    if isinstance(step.order, o.Move | RunOver):
        check_move(before, after)
    elif isinstance(step.order, o.Charge):
        check_move(before, after, 6)
    else:
        check_position(after)
    check_losses(step)
    shown = Counter(die.face for e in step.events for roll in e.scene.rolls for die in roll.dice)
    assert shown == Counter(face for _, face in step.drawn), "every die is shown, and only once"
    for unit in after.living():
        assert all(0 < model.wounds <= model.profile.w for model in unit.models)
        assert len({model.place is None for model in unit.models}) == 1
        assert after.deploying or unit.on_table == (unit.inside is None)
        for partner in (unit.joined, unit.inside):
            assert partner is None or after.units[partner].models


def check_losses(step):
    """No model is created or healed, and each loss is marked where it fell."""
    were, are = (
        {m.key: m for u in s.living() for m in u.models} for s in (step.before, step.after)
    )
    assert all(key in were and model.wounds <= were[key].wounds for key, model in are.items())
    fallen = sum(isinstance(mark, Fallen) for event in step.events for mark in event.scene.marks)
    assert len(were) - len(are) == fallen


def check_options(state):
    """Every order that needs no destination is accepted if it is listed, and else refused."""
    listed = {option.order for option in referee.options(state)}
    ours = [unit.id for unit in state.living(state.side)]
    theirs = [*(unit.id for unit in state.living() if unit.id not in ours), "blockade"]
    orders = [
        *(
            kind(*pair)
            for kind in (o.Attack, o.Charge, Shunt, RunOver)
            for pair in product(ours, theirs)
        ),
        *(kind(*pair) for kind in (Join, Embark) for pair in product(ours, ours)),
        *(kind(number) for kind in (Leave, Disembark) for number in ours),
    ]
    assert all(RULES.knows(state.units[n], order) for order in listed for n in o.units_of(order))
    for order in orders:
        dice = CountedDice(0)
        try:
            referee.apply(state, state.side, order, dice)
        except Refusal:
            assert (order in listed, dice.rolled) == (False, 0), order
        else:
            assert order in listed, order


def check_gaps(state):
    """The field's quick measure is the rule book's."""
    field = Field(state)
    for one, another in combinations(field.standing, 2):
        assert field.gap(one, another) == pytest.approx(least_gap(one.models, another.models))


def check_advice(state, chance):
    attacks = [each.order for each in referee.options(state) if isinstance(each.order, o.Assault)]
    for order in chance.sample(attacks, min(len(attacks), 2)):
        for outlook in RULES.odds(state, order).outlooks:
            assert sum(outlook.chances) == pytest.approx(1)
    assert all(line.endswith(".") for line in RULES.warnings(state))
    assert all(RULES.describe(state, unit) for unit in state.living())


def check_game(steps):
    kinds, chance = set(), random.Random(0)
    for count, step in enumerate(steps):
        check_step(step)
        kinds.update(event.scene.kind for event in step.events)
        if step.after.pending or count % 10 == 0:
            assert saving.load_state(saving.dump(step.after)) == step.after
            assert saving.load_events(saving.dump(step.events)) == step.events
        if count % 40 == 10 and step.after.waiting and not step.after.pending:
            check_options(step.after)
            check_gaps(step.after)
            check_advice(step.after, chance)
    assert step.after.result
    return kinds


@pytest.mark.parametrize(("seed", "pair"), list(enumerate(PAIRS)))
def test_a_battle_from_deployment_to_its_result(seed, pair):
    assert {"deploy", "shoot", "result"} <= check_game(random_game(seed, "cross-the-bridge", *pair))


def test_a_battle_among_terrain():
    steps = list(random_game(0, "ruined-outpost"))
    assert {"move", "shoot", "result"} <= check_game(steps)
    assert any("slowed" in event.scene.outcome for step in steps for event in step.events)


def test_brawls_on_the_bridge():
    kinds = set().union(*(check_game(brawl(seed, *pair)) for seed, pair in enumerate(PAIRS)))
    assert {"charge", "fight", "shunt", "lava", "run-over", "nerve", "flee"} <= kinds
