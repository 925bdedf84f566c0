import pytest
from msgspec.structs import replace

from engine import setup
from engine.battle.rules import RULES
from engine.content.library import bundled_scenario
from engine.core.army import Army, ModelEntry, UnitEntry
from engine.core.refusals import BadSetup
from tests.engine.battle.forces import (
    CARBINE,
    FIST,
    HERO,
    LANCE,
    RIFLE,
    SOLDIER,
    SWORD,
    TANK,
    WALKER,
    battle,
    hero,
    troopers,
    unit,
)
from tests.engine.playing import play

BRIDGE = bundled_scenario("cross-the-bridge")


def entry(*models, traits="", **more):
    return UnitEntry(name="Unit", model=models, traits=tuple(traits.split()), **more)


def mustered(*models, **more):
    return RULES.muster(BRIDGE, entry(*models, **more), 1, "west")


SQUAD = entry(replace(SOLDIER, count=5), traits="scoring", points=100)
LEADER = entry(HERO, traits="character")
CARRIER = entry(TANK, traits="transport", capacity=5)


def check(*units, side="west"):
    setup.check_army(BRIDGE, side, Army(name="Army", rules="battle", unit=units))


@pytest.mark.parametrize(
    ("model", "traits", "figure", "base", "move"),
    [
        (SOLDIER, "", "trooper", 1, 6),
        (HERO, "character", "character", 1, 6),
        (HERO, "monster character", "monster", 2.5, 6),
        (replace(WALKER, base=None), "walker", "walker", 2.5, 6),
        (TANK, "tank", "tank", 4, 12),
        (TANK, "transport", "tank", 4, 12),
        (replace(SOLDIER, base=1.5, move=0), "", "trooper", 1.5, 0),
    ],
)
def test_what_is_left_out_is_filled_in(model, traits, figure, base, move):
    profile = mustered(model, traits=traits).models[0].profile
    assert (profile.figure, profile.base, profile.move) == (figure, base, move)


def test_a_transport_carries_ten_unless_it_says_otherwise():
    assert mustered(TANK, traits="transport").capacity == 10
    assert mustered(TANK, traits="tank", capacity=6).traits == ("tank", "transport")


def test_a_vehicle_never_scores():
    assert mustered(TANK, traits="tank scoring").traits == ("tank",)


def test_gear_is_ranked_by_price():
    guns = [(LANCE,), (RIFLE,), (), (RIFLE,)]
    squad = mustered(*(replace(SOLDIER, weapons=each) for each in guns))
    assert [model.profile.gear for model in squad.models] == [2, 1, 0, 1]


@pytest.mark.parametrize(
    ("models", "traits", "fault"),
    [
        ([], "", "from 1 to 60 models"),
        ([replace(SOLDIER, count=61)], "", "from 1 to 60 models"),
        ([replace(SOLDIER, t=None, ld=None)], "", "no t or ld"),
        ([ModelEntry(bs=3)], "tank", "no armour"),
        ([TANK], "walker", "no ws, s, i or a"),
        ([TANK], "", "needs the trait"),
        ([WALKER], "tank walker", "both a tank and a walker"),
        ([replace(SOLDIER, weapons=(replace(RIFLE, range=0),))], "", "range and a Strength"),
        ([replace(SOLDIER, weapons=(replace(FIST, kind="pistol"),))], "", "kind must be melee"),
        ([replace(SOLDIER, weapons=(replace(SWORD, traits=("twin",)),))], "", "cannot be twin"),
        ([replace(SOLDIER, weapons=(replace(RIFLE, traits=("blast", "flame")),))], "", "both"),
    ],
)
def test_an_incomplete_or_senseless_entry_is_refused(models, traits, fault):
    with pytest.raises(BadSetup, match=f"^Unit 1, Unit, .*{fault}"):
        mustered(*models, traits=traits)


def test_a_profile_of_zeros_can_be_fought_and_shot():
    husk = unit(11, (25, 18), (26.2, 18), ws=0, bs=0, s=0, t=1, i=0, a=0, ld=0, w=2)
    game = battle(troopers(1, (20, 18), weapons=[CARBINE]), husk)
    assert play(game, "shoot 1 11", "charge 1 11", "end", dice="3 2   3 1  2").alive(11) == 0


def test_an_army_may_cost_the_limit_and_no_more():
    check(replace(SQUAD, points=1500))
    with pytest.raises(BadSetup, match="1,501 points, and Cross the Bridge allows 1,500"):
        check(replace(SQUAD, points=1501))


def test_only_the_attacker_needs_a_scoring_unit():
    check(LEADER, side="east")
    with pytest.raises(BadSetup, match="no scoring unit"):
        check(LEADER, entry(TANK, traits="tank scoring"))


@pytest.mark.parametrize(
    ("units", "fault"),
    [
        ([SQUAD, replace(SQUAD, joins=1)], "only a character"),
        ([SQUAD, replace(LEADER, joins=3)], "not another unit"),
        ([SQUAD, replace(LEADER, joins=2)], "not another unit"),
        ([SQUAD, CARRIER, replace(LEADER, joins=2)], "is a vehicle"),
        ([SQUAD, replace(LEADER, joins=1), replace(LEADER, joins=2)], "itself joined"),
        ([SQUAD, CARRIER, replace(LEADER, joins=1, rides=2)], "rides where that unit does"),
        ([replace(SQUAD, rides=2), SQUAD], "not a transport"),
        ([replace(SQUAD, rides=2), CARRIER, replace(LEADER, joins=1)], "5 models, not 6"),
        ([replace(SQUAD, rides=2), CARRIER, replace(LEADER, rides=2)], "another unit already"),
        ([SQUAD, replace(CARRIER, rides=2)], "no vehicles"),
    ],
)
def test_bad_joins_and_rides_are_refused(units, fault):
    with pytest.raises(BadSetup, match=fault):
        RULES.check_army(BRIDGE, "west", Army(name="Army", rules="battle", unit=tuple(units)))


def test_so_are_those_of_units_that_a_scenario_places():
    with pytest.raises(BadSetup):
        battle(unit(1, (20, 18)), hero(2, (20, 16), joins=1), hero(3, (20, 14), joins=2))
