from pathlib import Path
from typing import get_args

import pytest

from engine import setup
from engine.battle.army.gear import model_points
from engine.battle.army.points import unit_points
from engine.battle.rules import RULES
from engine.content.library import bundled_army, bundled_scenario
from engine.core.profiles import WeaponKind
from engine.core.sides import SIDES
from tests.engine.battle.forces import ARMIES, RIFLE, battle, tank, troopers
from tests.engine.playing import new_game, play

BRIDGE = bundled_scenario("cross-the-bridge")
MANUAL = Path(__file__).parents[4] / "docs" / "armies.md"


def units_of(name):
    return [RULES.muster(BRIDGE, entry, 1, "west") for entry in bundled_army(name).unit]


def weapons_of(name):
    return [w for unit in units_of(name) for model in unit.models for w in model.profile.weapons]


def test_the_manuals_worked_examples():
    units = battle(troopers(1, (20, 18), weapons=[RIFLE]), tank(2, (30, 18))).state.units
    listed = [round(model_points(unit.models[0].profile, unit.traits)) for unit in units.values()]
    assert listed[:2] == [17, 67]


@pytest.mark.parametrize("name", ARMIES)
def test_each_unit_costs_what_the_formula_says(name):
    assert [unit.points for unit in units_of(name)] == list(map(unit_points, units_of(name)))
    assert 1450 <= bundled_army(name).points <= 1500


@pytest.mark.parametrize("name", ARMIES)
def test_the_manual_lists_each_unit_with_its_size_and_points(name):
    manual = MANUAL.read_text(encoding="utf-8")
    for unit in units_of(name):
        assert f"| {unit.name} | {unit.size} | {unit.points} |" in manual
        assert len(unit.name) <= 14


@pytest.mark.parametrize("name", ARMIES)
def test_each_army_can_take_either_side(name):
    for side in SIDES:
        setup.check_army(BRIDGE, side, bundled_army(name))
    game = play(new_game("cross-the-bridge", name, name), "deploy auto", "deploy auto")
    assert sum("scoring" in unit.traits for unit in game.state.living("west")) >= 4
    assert not [line for line in RULES.warnings(game.state) if "no longer" in line]


def test_between_them_they_use_every_kind_of_unit_and_weapon():
    weapons = [weapon for name in ARMIES for weapon in weapons_of(name)]
    kinds = {"scoring", "character", "tank", "transport", "walker", "monster", "flies", "fearless"}
    assert {t for name in ARMIES for unit in units_of(name) for t in unit.traits} >= kinds
    assert {weapon.kind for weapon in weapons} == set(get_args(WeaponKind))
    staples = {"twin", "melta", "blast", "large-blast", "flame", "power", "fist"}
    assert {trait for weapon in weapons for trait in weapon.traits} >= staples


def test_the_default_armies_suit_their_sides():
    assert sum(unit.size for unit in units_of(BRIDGE.armies["west"])) <= 80
    guns = [weapon for weapon in weapons_of(BRIDGE.armies["east"]) if weapon.s >= 9]
    assert len(guns) == 4


@pytest.mark.parametrize("name", ARMIES)
def test_no_scoring_unit_flies_or_could_ride_in_a_flier(name):
    fliers = [unit for unit in units_of(name) if "flies" in unit.traits]
    assert not [unit for unit in fliers if {"scoring", "transport"} & {*unit.traits}]
