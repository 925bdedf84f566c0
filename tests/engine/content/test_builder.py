import random

import pytest
from msgspec.structs import replace

from engine import setup
from engine.content.builder import catalogue, editing, forms
from engine.content.builder.review import Trial, review
from engine.content.importing import import_army
from engine.content.library import bundled_army, bundled_scenario, read_army
from engine.content.toml_files import write_toml
from engine.core.army import Army, ModelEntry, UnitEntry
from engine.core.dice import SeededDice
from engine.core.profiles import SquadType, Weapon
from engine.core.refusals import BadSetup

RIFLE = Weapon(name="Rifle", kind="rapid", range=24, s=4)
CANNON = Weapon(name="Cannon", kind="heavy", range=48, s=9, ap=2)
SOLDIER = ModelEntry(ws=4, bs=4, s=4, t=4, w=1, i=4, a=1, ld=8, save=3, weapons=(RIFLE,))
WATCH = editing.priced_by_formula(
    Army(
        name="Watch",
        rules="battle",
        unit=(
            UnitEntry(name="Captain", traits=("character",), joins=2, model=(SOLDIER,)),
            UnitEntry(
                name="Wardens", traits=("scoring",), rides=3, model=(replace(SOLDIER, count=9),)
            ),
            UnitEntry(
                name="Cart", traits=("transport",), model=(ModelEntry(bs=4, armour=(11, 11, 10)),)
            ),
        ),
    )
)
WARDENS, A_WARDEN, THEIR_RIFLE = (1,), (1, 0), (1, 0, 0)
PIKES = SquadType(name="Pikes", minifigs=8, use=4, move=4, armour=3)


def squads(*words, **own):
    units = tuple(UnitEntry(type=word) for word in words)
    return Army(name="Squads", rules="skirmish", unit=units, squad=own)


def company(army):
    return [(entry.joins, entry.rides) for entry in army.unit]


def test_removing_a_unit_renumbers_who_joins_and_who_rides():
    assert company(editing.remove(WATCH, (0,))) == [(None, 2), (None, None)]
    assert company(editing.remove(WATCH, (1,))) == [(None, None), (None, None)]
    assert company(editing.remove(WATCH, (2,))) == [(2, None), (None, None)]


def test_a_copy_starts_by_itself_and_takes_the_transport_from_its_rider():
    army = editing.add_unit(WATCH, WATCH.unit[1])
    assert company(army)[3] == (None, None)
    assert company(editing.start_with(army, 3, rides=3))[1::2] == [(None, None), (None, 3)]


def test_points_follow_the_formula_and_a_lists_own_price_keeps_its_difference():
    armed = editing.arm(WATCH, THEIR_RIFLE, CANNON)
    assert armed == editing.priced_by_formula(armed)
    assert (dearer := armed.points - WATCH.points) > 0
    assert catalogue.costs(WATCH, THEIR_RIFLE, {"it": CANNON}) == {"it": dearer}
    listed = replace(WATCH, unit=tuple(replace(each, points=70) for each in WATCH.unit))
    assert editing.arm(listed, THEIR_RIFLE, CANNON).points == 210 + dearer


def test_one_model_that_is_split_off_is_armed_alone():
    army = editing.arm(editing.split_off(WATCH, A_WARDEN), (1, 1, 0), CANNON)
    assert [(m.count, m.weapons) for m in army.unit[1].model] == [(8, (RIFLE,)), (1, (CANNON,))]


def test_only_rules_that_fit_are_offered_and_one_keeps_its_number():
    def offered(path):
        return {rule.word for rule in editing.rules_for(WATCH, path)}

    assert "fearless" in offered(WARDENS) - offered((2,))
    assert not {"tank", "walker", "transport", "hull"} & offered(WARDENS)
    assert offered(THEIR_RIFLE) & {"twin", "power"} == {"twin"}
    tough = editing.amend(WATCH, WARDENS, traits=("scoring", "feel-no-pain 4"))
    changed = editing.with_rules(tough, WARDENS, offered(WARDENS), ["fleet", "feel-no-pain"])
    assert changed.unit[1].traits == ("feel-no-pain 4", "fleet")


@pytest.mark.parametrize(
    "typed",
    [
        "WS 5, BS 4, S 4, T 6, W 1, I 4, A 1, Ld 8",
        "ws5 t6",
        "T: 6;\nWS = 5",
        "5 4 4 6 1 4 1 8",
        "WS ５,T 6",
    ],
)
def test_a_profile_is_read_however_it_is_typed(typed):
    army, refused = forms.filled(WATCH, A_WARDEN, {"ws": typed})
    assert (army.unit[1].model, refused) == ((replace(SOLDIER, count=9, ws=5, t=6),), [])


def test_saves_and_inches_are_read_as_a_rule_book_writes_them():
    typed = {"save": 'Save none, Invulnerable 4++, Move 9 in, Base 1.5"'}
    army, refused = forms.filled(WATCH, A_WARDEN, typed)
    wanted = replace(SOLDIER, count=9, save=None, invulnerable=4, move=9, base=1.5)
    assert (army.unit[1].model, refused) == ((wanted,), [])


def test_a_value_out_of_range_is_refused_with_its_range_and_the_rest_is_kept():
    typed = {
        "name": "Veteran",
        "count": "61",
        "ws": "WS 11, BS 5, Luck 3, T many, Ld 9",
        "save": "Move 1,5",
        "traits": "fleet, rage 9, flete",
    }
    army, refused = forms.filled(WATCH, A_WARDEN, typed)
    kept = replace(SOLDIER, name="Veteran", count=9, bs=5, ld=9, traits=("fleet",))
    assert army.unit[1].model == (kept,)
    assert refused[:4] == [
        "Models: This should be a whole number from 1 to 60, not “61”.",
        "WS: This should be a whole number from 0 to 10, not “11”.",
        "Profile: “Luck 3 T many” is not WS, BS, S, T, W, I, A or Ld with a number.",
        "Move: This should be a number from 0 to 36, not “1,5”.",
    ]
    assert "from 1 to 6" in refused[4]
    assert "Did you mean “fleet”?" in refused[5]


def test_values_that_do_not_go_together_leave_the_others_kept():
    typed = {"name": "Long rifle", "range": "Range 0, AP 3", "traits": "power, twin"}
    army, refused = forms.filled(WATCH, THEIR_RIFLE, typed)
    kept = replace(RIFLE, name="Long rifle", ap=3, traits=("twin",))
    assert editing.part_at(army, THEIR_RIFLE) == kept
    assert [fault.partition(":")[0] for fault in refused] == ["Range", "power"]

    axe = editing.arm(WATCH, THEIR_RIFLE, Weapon(name="Axe", kind="melee"))
    typed = {"kind": "rapid", "range": "Range 24, S 4", "traits": "power"}
    army, refused = forms.filled(axe, THEIR_RIFLE, typed)
    assert (editing.part_at(army, THEIR_RIFLE), len(refused)) == (replace(RIFLE, name="Axe"), 1)


def test_a_rule_whose_new_number_is_refused_keeps_its_old_one():
    tough = editing.amend(WATCH, WARDENS, traits=("scoring", "feel-no-pain 4"))
    army, _ = forms.filled(tough, WARDENS, {"traits": "Feel No Pain 9, fleet"})
    assert army.unit[1].traits == ("feel-no-pain 4", "fleet")


def test_one_face_of_armour_is_refused_alone():
    army, refused = forms.filled(WATCH, (2, 0), {"bs": "Front 13, Side 17"})
    assert army.unit[2].model[0].armour == (13, 11, 10)
    assert refused == ["Side: This should be a whole number from 1 to 16, not “17”."]


def test_a_squad_type_is_made_from_six_numbers_and_a_figure():
    typed = {
        "name": "Melee",
        "minifigs": "Minifigs 13, Move 8, Armour 3",
        "use": "Use 4, Range 9, Damage 1d6+1",
        "figure": "cavalry",
    }
    before = squads("melee")
    army, refused = forms.type_filled(before, (), forms.type_at(before, (), ()), typed)
    made = SquadType(name="Melee", minifigs=6, use=4, move=8, armour=3, damage=1, range=9, base=1.5)
    assert army == squads("melee", "melee-2", **{"melee-2": replace(made, figure="cavalry")})
    assert refused == ["Minifigs: This should be a whole number from 1 to 12, not “13”."]


def test_the_review_says_what_is_wrong_and_finds_a_game():
    assert review(squads("tank")).faults == ["Skirmish takes 4 squads a side: add 3."]
    assert review(squads("tank")).trial is None
    assert review(squads(*["tank"] * 9)).faults == ["Big Armies takes 8 squads a side: remove 1."]
    own = review(squads("pikes", "tank", "tank", "tank", pikes=PIKES))
    assert (own.faults, own.trial) == ([], Trial("Skirmish", "west", {"homemade": "on"}))

    crowded = review(editing.amend(WATCH, A_WARDEN, count=10))
    assert "carries 10 models, not 11" in crowded.faults[0]
    assert (crowded.trial, len(crowded.units)) == (None, 3)
    dear = review(replace(WATCH, extra_points=1600 - WATCH.points))
    assert dear.total == "1,600 of 1,500 points for Cross the Bridge"
    assert dear.trial == Trial("Cross the Bridge", "west", {"points": 1600})
    cheap = replace(WATCH, unit=tuple(replace(each, points=1) for each in WATCH.unit))
    price = review(WATCH).price
    assert review(cheap).faults == [f"It claims 3 points, but costs {price} by the formula."]
    idle = review(replace(editing.remove(WATCH, WARDENS), extra_points=900))
    assert "no scoring unit" in idle.faults[0]
    assert idle.trial.side == "east"


def test_a_squad_whose_scenario_has_gone_can_still_be_seen_and_removed():
    seen = review(army := squads("wizards", "tank"), (), (0,))
    assert seen.units[0] is None
    assert "no squad type “wizards”" in seen.faults[1]
    assert editing.remove(army, (0,)) == squads("tank")


@pytest.mark.parametrize("name", ["iron-oath", "basalt-brood"])
def test_after_any_steps_the_army_is_priced_and_its_export_is_read_back(name):
    chance, army = random.Random(name), editing.priced_by_formula(bundled_army(name))
    weapons = list(catalogue.weapons_for(army, ()).values())
    units = list(catalogue.units_for(army, (), ()).values())
    for _ in range(60):
        unit = chance.randrange(len(army.unit))
        model = (unit, chance.randrange(len(army.unit[unit].model)))
        carried = range(len(editing.part_at(army, model).weapons))
        path = chance.choice([(unit,), model, *((*model, place) for place in carried[:1])])
        unchanged = {blank.keys[0]: blank.text for blank in forms.form_for(army, path)}
        assert forms.filled(army, path, unchanged) == (army, [])
        rule = chance.choice(editing.rules_for(army, path)).word
        army = editing.with_rules(army, path, [rule], [rule])
        army = editing.arm(army, path if path[1:] else model, chance.choice(weapons))
        if chance.random() < 0.3:
            army = editing.add_unit(editing.remove(army, (unit,)), chance.choice(units).entry)
    assert read_army(write_toml(army).encode()) == army == editing.priced_by_formula(army)


OWN_TYPE = b"""format = 1
name = "Levy"
rules = "skirmish"
unit = [{ type = "pikes" }, { type = "pikes" }, { type = "ranged" }, { type = "tank" }]
squad.pikes = { name = "Pikes", minifigs = 8, use = 4, move = 4, armour = 3 }
"""


def test_an_army_file_holds_squad_types_which_a_game_takes_only_by_its_house_rule():
    army, warnings = import_army(OWN_TYPE)
    assert (army.homemade, warnings) == ([PIKES], ())
    with pytest.raises(BadSetup, match=r"home-made squads, Pikes\. .* homemade=on"):
        setup.check_army(bundled_scenario("skirmish"), "west", army)

    theirs = replace(army, squad={"pikes": replace(PIKES, minifigs=2)})
    allowed = setup.with_house(bundled_scenario("skirmish"), {"homemade": "on"})
    state = setup.start(allowed, {"west": army, "east": theirs}, SeededDice(1)).state
    assert (state.units[1].size, state.units[11].size) == (8, 2)


def test_a_type_that_is_not_fielded_needs_no_house_rule():
    setup.check_army(bundled_scenario("skirmish"), "west", squads(*["tank"] * 4, pikes=PIKES))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (b"squad.pikes", b"squad.spears", r"An army or a scenario can have its own, in a \[squad"),
        (b"squad.pikes", b'squad."long pikes"', "A type is one word"),
        (b"minifigs = 8", b"minifigs = 80", "squad, pikes, minifigs: .* from 1 to 12"),
    ],
)
def test_a_faulty_squad_type_is_refused_with_its_cause(old, new, said):
    with pytest.raises(BadSetup, match=said):
        import_army(OWN_TYPE.replace(old, new))
