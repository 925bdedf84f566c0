"""Who is in an imported unit, and who carries what."""

import pytest

from tests.engine.content.rosters import (
    HERO,
    carried,
    foot,
    gear,
    imported,
    item,
    models,
    row,
    said,
    sizes,
    squad,
    vehicle,
    weapon,
)

SHIELD = "Gives its bearer a 3+ invulnerable save."


def blade(name="Blade", kind="Melee", **facts):
    return gear(name, kind, "-", "User", 3, **facts)


def saves(unit):
    return [(model.name, model.count, model.invulnerable) for model in unit.model]


def chief(*inside):
    return models(1, "Chief", *inside, kind=HERO, points=65, A=2)


@pytest.mark.parametrize("kind", ["model", "upgrade"])
def test_troops_with_no_profile_borrow_their_sergeants(kind):
    troopers = row("Troopers", kind=kind, number=9, points=135)
    army, warnings = imported(squad(troopers, chief(), gear("Rifle")))
    (unit,) = army.unit
    assert [(each.name, each.count, each.a) for each in unit.model] == [
        ("Chief", 1, 2),
        ("Troopers", 9, 2),
    ]
    assert (unit.traits, unit.points) == (("scoring",), 200)
    assert carried(unit) == [(1, ["Rifle"]), (9, ["Rifle"])]
    assert said(warnings, "Troopers has no profile, and borrows that of Chief")


def test_a_profile_of_the_same_name_in_another_unit_is_borrowed_first():
    bare = squad(row("Wardens", kind="model", number=4), chief(), name="Second")
    army, _ = imported(squad(models(5, "Warden", T=6)), bare)
    assert [(model.count, model.t) for model in army.unit[1].model] == [(1, 4), (4, 6)]


def test_a_servant_with_no_profile_is_ordinary_and_keeps_its_weapons():
    hound = row("Hound", gear("Fangs"), kind="model", number=2, points=16)
    army, warnings = imported(row("Chief", foot("Chief", HERO, W=3), hound, kind="model"))
    assert [carried(unit) for unit in army.unit] == [[(1, [])], [(2, ["Fangs"])]]
    assert (army.unit[1].model[0].w, army.unit[1].points, army.unit[0].joins) == (1, 16, 2)
    assert said(warnings, "Hound has no profile, and is given an ordinary one")


def test_a_vehicle_with_no_profile_is_a_light_one_and_a_building_is_none():
    cart = row("Cart", gear("Gun"), kind="model", points=35, role="Dedicated Transport")
    wall = row("Wall", kind="model", points=50, role="Fortification")
    army, warnings = imported(squad(models(5, "Warden"), cart), wall)
    assert (sizes(army), army.extra_points) == ([("Wardens", 5), ("Cart", 1)], 50)
    assert army.unit[1].model[0].armour == (10, 10, 10)
    assert said(warnings, "Cart has no profile")


def test_wargear_that_is_called_a_model_is_none():
    lamp = item("Lamp", "It shines.", kind="model", points=5)
    rifles = row("Rifles", weapon("Long Rifle"), kind="model")
    choice = row("Fine Weapon", blade("Fine Sword"), kind="model", points=10)
    setting = row("Allegiance", row("The Crown", kind="model"), kind="unit")
    army, _ = imported(squad(models(5, "Warden"), chief(choice), lamp, rifles), setting)
    assert [carried(unit) for unit in army.unit] == [
        [(5, ["Long Rifle"]), (1, ["Long Rifle", "Fine Sword"])]
    ]


def test_a_squad_of_one_is_pointed_out():
    _, warnings = imported(squad(foot("Warden"), name="Warden Squad"))
    assert warnings == ("Warden Squad #1: The roster lists only one model in it.",)


@pytest.mark.parametrize(
    ("name", "units"),
    [
        ("Medic Detachment", [("Medic A", 1), ("Medic B", 1), ("Medic C", 1)]),
        ("Medic Squad", [("Medic Squad", 3)]),
    ],
)
def test_characters_that_are_bought_together_serve_apart(name, units):
    army, warnings = imported(squad(models(3, "Medic", kind=HERO, points=36), name=name))
    assert sizes(army) == units
    assert {unit.points for unit in army.unit} == {36 // len(units)}
    assert said(warnings, "each is a unit of its own") == (len(units) == 3)


@pytest.mark.parametrize(("places", "rides"), [(12, 2), (11, None)])
def test_big_infantry_ride_where_there_is_room_for_their_bulk(places, rides):
    trolls = models(3, "Troll", kind="Infantry (Monstrous)") | {"rules": ["Bulky (4)"]}
    army, _ = imported(squad(trolls, row("Wagon", vehicle("Wagon", Capacity=places))))
    assert (army.unit[0].traits, army.unit[0].rides) == (("scoring", "bulky 4"), rides)


@pytest.mark.parametrize(
    "pair",
    [
        blade("Pair of Claws"),
        blade("Two Claws"),
        blade("Pair of Claws", number=5, points=25),
        row("Pair of Claws", blade("Claw")),
    ],
)
def test_everybody_has_a_pair(pair):
    army, _ = imported(squad(models(5, "Stalker"), pair))
    (model,) = army.unit[0].model
    assert (model.count, [claw.traits for claw in model.weapons]) == (5, [("extra-attack",)])


def test_two_pairs_are_for_two_models():
    army, _ = imported(squad(models(5, "Stalker"), blade("Pair of Claws", number=2, points=30)))
    assert carried(army.unit[0]) == [(2, ["Pair of Claws"]), (3, [])]


@pytest.mark.parametrize(
    ("bought", "expected"),
    [
        ({"number": 2, "points": 20}, [("Chief", 1, None), ("Warden", 2, 3), ("Warden", 7, None)]),
        ({"points": 10}, [("Chief", 1, 3), ("Warden", 9, None)]),
        ({"number": 10, "points": 100}, [("Chief", 1, 3), ("Warden", 9, 3)]),
        ({}, [("Chief", 1, 3), ("Warden", 9, 3)]),
    ],
)
def test_shields_go_to_as_many_as_bought_them(bought, expected):
    army, _ = imported(squad(chief(), models(9, "Warden"), item("Pavise", SHIELD, **bought)))
    assert saves(army.unit[0]) == expected


def test_what_is_kept_is_not_also_dropped():
    pavises = item("Pavise", SHIELD, number=4, points=20)
    army, warnings = imported(squad(models(4, "Warden"), pavises, chief(item("Pavise", SHIELD))))
    assert saves(army.unit[0]) == [("Warden", 4, 3), ("Chief", 1, 3)]
    assert not said(warnings, "Dropped")


def test_what_is_fitted_to_a_gun_goes_with_it():
    lance = row("Lance", weapon("Lance"), blade("Bayonet"), number=2, points=20)
    army, _ = imported(squad(models(5, "Warden"), lance))
    assert (carried(army.unit[0]), army.points) == ([(2, ["Lance", "Bayonet"]), (3, [])], 20)


@pytest.mark.parametrize("muskets", [gear("Musket", number=10), gear("Musket")])
def test_a_free_gun_is_one_models_where_all_have_a_gun(muskets):
    army, warnings = imported(squad(gear("Tar jet", "Assault 1"), models(10, "Reedman"), muskets))
    assert carried(army.unit[0]) == [(1, ["Musket", "Tar jet"]), (9, ["Musket"])]
    assert said(warnings, "Tar jet is given to 1 model of 10")


@pytest.mark.parametrize("on_the_masters_row", [True, False])
def test_a_masters_wargear_is_not_his_servants(on_the_masters_row):
    his = [item("Charm", SHIELD), blade(), models(2, "Servant")]
    master = foot("Smith") if on_the_masters_row else models(1, "Smith", kind=HERO)
    army, _ = imported(row("Smith", master, *his, kind="model", rules=["Fearless"]))
    assert saves(army.unit[0]) == [("Smith", 1, 3), ("Servant", 2, None)]
    assert carried(army.unit[0]) == [(1, ["Blade"]), (2, [])]
    assert "fearless" in army.unit[0].traits


def modes(*inside):
    army, _ = imported(row("Ram", vehicle("Ram"), *inside))
    return [(each.name, each.group) for each in army.unit[0].model[0].weapons]


def test_a_guns_shells_are_one_gun_however_they_are_listed():
    shot, solid = weapon("Grape shell"), weapon("Solid shell", strength=8)
    one_gun = [("Grape shell", "Mortar"), ("Solid shell", "Mortar")]
    assert modes(row("Mortar", shot, solid)) == one_gun
    assert modes(row("Mortar", row("Grape", shot), row("Solid", solid))) == one_gun
    assert modes(row("Mortar", shot, row("Solid", solid))) == one_gun
    assert modes(shot, solid) == [("Grape shell", "Shells"), ("Solid shell", "Shells")]
    assert modes(row("Mortar", weapon("Mortar"), row("Solid", solid))) == [
        ("Mortar", "Mortar"),
        ("Solid shell", "Mortar"),
    ]


def test_two_guns_stay_two():
    lance, bow = weapon("Lance"), weapon("Bow")
    assert modes(row("Lance and Bow", lance, bow)) == modes(lance, bow)
    assert modes(lance, bow) == [("Bow", ""), ("Lance", "")]
    groups = [group for _, group in modes(row("Gun", weapon("High"), weapon("Low"), number=2))]
    assert groups == ["Gun", "Gun", "Gun 2", "Gun 2"]


def test_a_beamer_is_strong_only_from_afar():
    bands = [('< 18"', 6), ('18" - 42"', 8), ('42" - 72"', 10)]
    beamer = row("Beamer", *(weapon(f"Beamer ({s})", "Heavy 1", reach, s) for reach, s in bands))
    army, warnings = imported(squad(models(1, "Adept", beamer)))
    played = {(w.group, w.least_range, w.range, w.s) for w in army.unit[0].model[0].weapons}
    assert played == {("Beamer", 0, 18, 6), ("Beamer", 18, 42, 8), ("Beamer", 42, 72, 10)}
    assert not warnings


def test_a_launcher_is_a_gun_whatever_it_launches():
    launcher = row("Grenade Launcher", weapon("Spike Grenade", "Assault 1", strength=6))
    army, _ = imported(squad(models(1, "Bombardier", launcher)))
    (gun,) = army.unit[0].model[0].weapons
    assert (gun.kind, gun.range, gun.traits) == ("assault", 24, ())


@pytest.mark.parametrize("rifle", [False, True])
def test_a_second_pistol_fires_too_or_is_named(rifle):
    arms = [gear("Pistol", "Pistol", 12, number=2), *[gear("Rifle")] * rifle]
    army, warnings = imported(squad(models(1, "Duellist", *arms)))
    assert carried(army.unit[0]) == [(1, ["Pistol", "Pistol", *["Rifle"] * rifle])]
    assert ("guns" in army.unit[0].traits) != rifle
    assert said(warnings, "Duellist fires 1 of its 3 guns") == rifle


def test_the_players_own_names_are_kept():
    sabre = row("Blade", blade("Sabre") | {"own": "Widow"})
    tam = chief(sabre, row("Sidearm", gear("Pistol"), own="Bess")) | {"own": "Old Tam"}
    army, _ = imported(squad(models(4, "Reedman"), tam, own="The Eel Catchers"))
    (unit,) = army.unit
    assert [unit.name, *(m.name for m in unit.model)] == ["The Eel Catchers", "Reedman", "Old Tam"]
    assert carried(unit) == [(4, []), (1, ["Bess", "Widow"])]


def test_units_of_one_name_are_told_apart():
    names = ["Wardens", "Wardens A", "wardens", "x" * 70, "x" * 70]
    army, _ = imported(*(squad(models(1, "Warden"), name=name) for name in names))
    assert [unit.name for unit in army.unit[:3]] == ["Wardens B", "Wardens A", "wardens C"]
    assert [unit.name[-3:] for unit in army.unit[3:]] == ["… A", "… B"]
