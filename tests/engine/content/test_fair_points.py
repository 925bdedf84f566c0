"""The formula's price of a whole army: the flag, and the house rule that requires it."""

import pytest
from msgspec.structs import replace

from engine import setup
from engine.battle.army.muster import muster
from engine.battle.army.points import unit_points
from engine.content.importing import import_army
from engine.content.library import (
    armies_of_rules,
    bundled_army,
    bundled_scenario,
    choose_army,
    muster_alone,
)
from engine.content.reports import appraise, army_report, army_summary
from engine.core.army import Army, UnitEntry
from engine.core.refusals import BadSetup
from engine.skirmish.points import squad_points
from engine.skirmish.squads import SQUADS

GIANTS = b"""
format = 1
name = "Giants"
rules = "battle"

[[unit]]
name = "Giants"
points = 1
traits = ["scoring"]

[[unit.model]]
name = "Giant"
count = 20
ws = 8
bs = 4
s = 9
t = 8
w = 6
i = 5
a = 6
ld = 10
save = 2
"""
HEROES = replace(SQUADS["tank"], name="Heroes", minifigs=12, use=2, armour=8)
LEVY = replace(SQUADS["melee"], name="Levy", use=5, armour=3)


def squads(*types, **own):
    units = tuple(UnitEntry(type=word) for word in types)
    return Army(name="Ours", rules="skirmish", unit=units, squad=own)


def field(army, scenario, **house):
    return setup.lined_up(setup.with_house(bundled_scenario(scenario), house), "west", army)


def test_twenty_giants_for_a_point_are_flagged():
    army = import_army(GIANTS).army
    summary = army_summary(army)
    assert (summary["points"], summary["underpriced"]) == (1, True)
    assert summary["formula_points"] >= summary["units"][0]["formula_points"] > 3000
    warning = f"It claims 1 point, but costs {summary['formula_points']:,} by the formula."
    assert summary["warnings"] == [warning]
    assert army_report(army)[1] == f"⚠️ {warning}"


def test_a_game_may_require_the_formulas_price():
    giants = import_army(GIANTS).army
    field(giants, "cross-the-bridge")
    with pytest.raises(BadSetup, match=r"Giants costs [\d,]+ points by the formula, .* 1,500"):
        field(giants, "cross-the-bridge", prices="formula")


def test_an_army_of_nothing_but_bargains_costs_more_than_its_units():
    brood = bundled_army("basalt-brood")
    titans = replace(brood, unit=(next(u for u in brood.unit if u.name == "Crag titan"),) * 8)
    assert titans.points <= 1500
    assert appraise(titans).points == pytest.approx(titans.points * 1.125, rel=0.01)
    with pytest.raises(BadSetup, match="by the formula"):
        field(titans, "cross-the-bridge", prices="formula")


@pytest.mark.parametrize("points", [250, 500, 1000, 2000])
@pytest.mark.parametrize("name", ["basalt-brood", "ember-watch"])
def test_a_resized_army_is_within_the_formulas_price_where_that_is_required(name, points):
    house = {"prices": "formula", "points": points}
    army = choose_army(name, setup.with_house(bundled_scenario("cross-the-bridge"), house), "west")
    assert 0.7 * points < appraise(army).points <= points


def test_it_is_then_the_formula_alone_that_counts():
    army = replace(bundled_army("iron-oath"), extra_points=500)
    field(army, "cross-the-bridge", prices="formula")
    with pytest.raises(BadSetup, match="allows 1,500"):
        field(army, "cross-the-bridge", prices="claimed")


@pytest.mark.parametrize("army", armies_of_rules("battle"), ids=lambda army: army.name)
def test_a_bundled_army_claims_its_price(army):
    assert (appraise(army).points, appraise(army).warning) == (army.points, "")
    assert "formula" not in army_report(army)[0]


def test_the_sheets_squads_come_to_about_a_hundred_each_and_are_always_allowed():
    assert 380 <= appraise(bundled_army("one-of-each")).points <= 420
    dearest = squads(*[max(SQUADS, key=lambda word: squad_points(SQUADS[word]))] * 4)
    field(dearest, "skirmish", prices="formula")
    assert not appraise(dearest).warning


@pytest.mark.parametrize(
    "better",
    [{"minifigs": 7}, {"use": 2}, {"damage": 1}, {"move": 6}, {"armour": 5}, {"range": 9}],
    ids=str,
)
def test_each_of_a_squads_six_numbers_has_a_price(better):
    assert squad_points(replace(SQUADS["ranged"], **better)) > squad_points(SQUADS["ranged"])


def test_dear_home_made_squads_are_flagged_and_can_be_barred():
    army = squads("heroes", "melee", "melee", "melee", heroes=HEROES)
    assert f"cost {squad_points(HEROES):,} points by the formula" in appraise(army).warning
    field(army, "skirmish", homemade="on")
    with pytest.raises(BadSetup, match="allows 100 a squad: 100 in all"):
        field(army, "skirmish", homemade="on", prices="formula")


def test_a_cheap_squad_pays_for_a_dear_one():
    guard = replace(SQUADS["tank"], name="Guard", minifigs=7)
    army = squads("guard", "levy", "melee", "melee", guard=guard, levy=LEVY)
    assert squad_points(guard) > 100
    field(army, "skirmish", homemade="on", prices="formula")
    assert not appraise(army).warning


def test_a_home_made_squad_cannot_pass_under_the_sheets_spelling():
    army = squads("calvary", "melee", "melee", "melee", cavalry=HEROES)
    assert muster_alone(army).units[1].squad == HEROES
    with pytest.raises(BadSetup, match="home-made squads, Heroes"):
        field(army, "skirmish")


@pytest.mark.parametrize(
    "exploit",
    [
        {"minifigs": 6, "use": 4, "armour": 2, "move": 1, "range": 36},
        {"minifigs": 4, "use": 5, "armour": 1, "damage": 6, "move": 6, "range": 12},
        {"minifigs": 1, "use": 3, "armour": 1, "damage": 3, "move": 18, "range": 12},
        {"minifigs": 1, "use": 5, "armour": 8, "damage": 6, "move": 5, "range": 36},
    ],
    ids=["far and frail", "hard to parry", "never caught", "never harmed"],
)
def test_shooters_that_the_sheets_squads_cannot_answer_are_dear(exploit):
    assert appraise(squads(*["own"] * 4, own=replace(SQUADS["ranged"], **exploit))).warning


def test_troops_that_only_heavy_guns_can_harm_pay_for_it():
    def price(**profile):
        (entry,) = import_army(GIANTS).army.unit
        model = replace(entry.model[0], count=5, ws=1, s=1, t=4, w=3, a=1, save=None, **profile)
        return unit_points(muster(replace(entry, model=(model,)), 1, "west"))

    assert price(traits=("feel-no-pain 2", "stealth 5")) > 5 * price()
