import pytest

from engine.content.importing import import_army
from tests.engine.content.rosters import (
    FOOT,
    HERO,
    VERSIONS,
    carried,
    foot,
    full_roster,
    gear,
    imported,
    models,
    profile,
    roster,
    row,
    said,
    sizes,
    squad,
    vehicle,
    weapon,
    zipped,
)
from tests.engine.content.samples import refusal


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("pack", [bytes, zipped])
def test_every_version_of_the_format_gives_the_same_army(version, pack):
    army, warnings = import_army(pack(full_roster(version)))
    assert sizes(army) == [
        ("Captain", 1),
        ("Guards", 4),
        ("Carrier", 1),
        ("Wardens", 10),
        ("Strider", 1),
    ]
    assert [unit.points for unit in army.unit] == [100, 80, 35, 110, 105]
    assert [unit.traits for unit in army.unit] == [
        ("character",),
        (),
        ("tank", "transport"),
        ("scoring",),
        ("walker", "relentless", "guns"),
    ]
    assert (army.unit[0].joins, army.unit[1].rides) == (2, 3)
    assert carried(army.unit[3]) == [(9, ["Pistol", "Rifle"]), (1, ["Pistol"])]
    assert said(warnings, "The army", "Oath")
    assert (army, warnings) == import_army(full_roster())


def test_a_roster_with_no_name_takes_its_files():
    data = roster(squad(models(5, "Warden")), name="")
    assert import_army(data, "../lists/Night shift.ros").army.name == "Night shift"


@pytest.mark.parametrize(
    ("written", "save", "invulnerable"),
    [
        ("3+", 3, None),
        ("3", 3, None),
        ("3+/4++", 3, 4),
        ("-/4++", None, 4),
        ("2+/4", 2, 4),
        ("5+ 5++", 5, 5),
        ("4++", None, 4),
        ("3+ (5+ inv)", 3, 5),
        ("-", None, None),
    ],
)
def test_saves(written, save, invulnerable):
    army, warnings = imported(squad(models(1, "Warden", Save=written)))
    model = army.unit[0].model[0]
    assert (model.save, model.invulnerable, warnings) == (save, invulnerable, ())


@pytest.mark.parametrize(
    ("key", "written", "value"),
    [("T", "4(5)", 4), ("A", "D3+1", 3), ("S", "99", 10), ("T", "", 3), ("Save", "*", None)],
)
def test_a_value_that_is_approximated_is_named(key, written, value):
    army, warnings = imported(squad(models(1, "Warden", **{key: written})))
    assert getattr(army.unit[0].model[0], key.lower()) == value
    assert said(warnings, "Warden has", written or "empty")


def test_a_hole_is_filled_from_the_same_unit():
    army, warnings = imported(squad(models(4, "Warden", T=""), models(1, "Chief", T=5, A="2+1")))
    assert [(model.t, model.a) for model in army.unit[0].model] == [(5, 1), (5, 3)]
    assert warnings == ("Wardens #1: Warden has an empty Toughness, and takes 5 from Chief.",)


@pytest.mark.parametrize(
    ("facts", "expected", "exact"),
    [
        (("Assult 2", "18", 5, "-"), {"kind": "assault", "shots": 2, "ap": None}, True),
        (("Rapid-fire, Twin-Linked",), {"kind": "rapid", "traits": ("twin",)}, True),
        (("Pistol 1", '< 18"'), {"kind": "pistol", "range": 18}, True),
        (("Pistol 2",), {"kind": "assault", "shots": 2}, False),
        (("Heavy 12", 'Up to 18"'), {"shots": 12, "range": 18}, True),
        (("Heavy D6",), {"shots": 3}, False),
        (("Salvo 2/4",), {"kind": "heavy", "shots": 4}, False),
        (("Ordinance 1, Blast",), {"kind": "heavy", "traits": ("ordnance", "blast")}, True),
        (('Heavy 1, Blast (3")', "Infinite"), {"traits": ("blast",), "range": 240}, True),
        (("Heavy 1", '12" - 60"'), {"range": 60, "least_range": 12}, True),
        (("Heavy 1", "G 12 to 60"), {"range": 60, "least_range": 12}, True),
        (("Heavy 1", 'Over 42"'), {"range": 240, "least_range": 42}, False),
        (("Heavy 1", "12/24"), {"range": 24, "least_range": 0}, False),
        (("Heavy 1, Sniper", 36, "X"), {"s": 1, "traits": ("poison",)}, False),
        (("Assault 1", "Template"), {"traits": ("flame",)}, True),
        (("Assault 1, Template", "Template"), {"traits": ("flame",)}, True),
        (("Assault 1, Template", 8), {"traits": (), "range": 8}, False),
        (("Assault 1, Armourbane (Melta)",), {"traits": ("melta",)}, True),
        (("Heavy 1", 48, "D", "3/2"), {"s": 10, "ap": 3}, False),
        (("Heavy 1", 48, 6, "D6"), {"ap": 3}, False),
        (("Heavy 1", 48, 6, ""), {"ap": None}, False),
        (("Melee", "-", "User", 3), {"kind": "melee", "s": 0, "ap": 3, "traits": ()}, True),
        (("Melee", "Melee", "+ 2", 2), {"s": 6, "traits": ("power",)}, True),
        (("Melee, Unwieldy", "", "2x", 2), {"traits": ("fist",)}, True),
        (("Melee", "-", "X2", 2), {"s": 8, "traits": ("power",)}, True),
        (("-", "-", "User/+1", "-"), {"kind": "melee", "s": 0}, False),
    ],
)
def test_weapons(facts, expected, exact):
    army, warnings = imported(squad(models(1, "Warden", gear("Thing", *facts))))
    (thing,) = army.unit[0].model[0].weapons
    assert {key: getattr(thing, key) for key in expected} == expected
    assert said(warnings, "Thing") != exact


@pytest.mark.parametrize(
    "dropped",
    [
        gear("Needler", "Assault 1", 18, "X"),
        gear("Mortar", "Heavy 1", ""),
        gear("Lance", "Melee, One-shot", "-"),
        gear("Stun Grenades", "Assault 1", 8),
        row("Lantern", profile("Lantern", {"Description": "It shines."})),
        row("Banner"),
    ],
)
def test_what_cannot_play_is_dropped_by_name(dropped):
    army, warnings = imported(squad(models(5, "Warden"), dropped))
    assert carried(army.unit[0]) == [(5, [])]
    assert said(warnings, "Dropped", dropped["name"])


def test_a_blade_adds_to_each_bearers_own_strength():
    blade = gear("Blade", "Melee", "-", "+1", "-")
    army, _ = imported(squad(models(2, "Warden"), models(1, "Brute", S=6), blade))
    assert [model.weapons[0].s for model in army.unit[0].model] == [5, 7]


def test_a_gun_that_was_paid_for_once_is_one_models():
    wardens = models(4, "Warden", gear("Rifle", number=4))
    chief = models(1, "Chief", gear("Rifle"), kind=HERO)
    army, warnings = imported(squad(gear("Lance", points=10), chief, wardens))
    assert carried(army.unit[0]) == [(1, ["Rifle"]), (1, ["Lance", "Rifle"]), (3, ["Rifle"])]
    assert said(warnings, "Lance is given to 1 model")


def test_several_weapons_on_a_squad_go_to_different_models():
    army, _ = imported(squad(models(5, "Warden"), gear("Lance", number=2), gear("Bow", number=3)))
    assert carried(army.unit[0]) == [(2, ["Lance"]), (3, ["Bow"])]


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("2x Lance", 1),
        ("Lance x 2", 1),
        ("Two Lances", 1),
        ("Lances", 2),
        ("Lance Sponsons", 1),
        ("Lance Sponsons", 2),
    ],
)
def test_a_tank_has_as_many_guns_as_a_name_or_number_says(name, number):
    army, _ = imported(row("Ram", vehicle("Ram"), row(name, weapon("Lance"), number=number)))
    assert carried(army.unit[0]) == [(1, ["Lance", "Lance"])]


def test_tanks_make_a_squadron_but_transports_do_not():
    hull = profile("Ram", {"BS": 3, "Front Armor": 13, "Side Armor": 11, "Rear Armor": 10})
    cart = vehicle("Cart", Capacity="Ten models")
    army, _ = imported(
        squad(row("Ram", hull, number=2), name="Rams", role="Heavy Support"),
        row("Cart", cart, number=2, points=70),
    )
    assert sizes(army) == [("Rams", 2), ("Cart A", 1), ("Cart B", 1)]
    assert army.unit[0].model[0].armour == (13, 11, 10)
    assert [(unit.capacity, unit.points) for unit in army.unit[1:]] == [(10, 35), (10, 35)]


def test_a_squad_that_is_too_large_for_its_transport_walks():
    army, warnings = imported(
        squad(models(12, "Warden"), row("Cart", vehicle("Cart", Capacity=10)))
    )
    assert army.unit[0].rides is None
    assert "scoring" not in army.unit[1].traits
    assert said(warnings, "Wardens does not fit")


def test_a_platoon_is_several_units():
    first, second = (squad(models(5, "Warden"), name=name, role="") for name in ("First", "Second"))
    army, _ = imported(squad(first, second, name="Platoon"))
    assert sizes(army) == [("First", 5), ("Second", 5)]
    assert all("scoring" in unit.traits for unit in army.unit)


def test_models_take_the_profiles_that_are_kept_on_their_squad():
    profiles = (foot("Warden"), foot("Warden Sergeant", HERO, Ld=9), foot("Standard Bearer"))
    army, warnings = imported(squad(*profiles, row("Wardens", kind="model", number=9)))
    assert [(model.count, model.ld) for model in army.unit[0].model] == [(1, 9), (9, 8)]
    assert said(warnings, "Wardens has no profile, and borrows that of Warden.")
    assert said(warnings, "no model uses: Standard Bearer")


def test_a_model_with_other_gear_takes_its_neighbours_profile():
    gunner = row("Warden w/ lance", gear("Lance"), kind="model")
    army, _ = imported(squad(models(4, "Warden"), gunner))
    assert carried(army.unit[0]) == [(4, []), (1, ["Lance"])]


def test_a_fortification_is_dropped_and_keeps_its_cost():
    army, warnings = imported(squad(models(5, "Warden", points=50)), row("Bunker", points=55))
    assert (len(army.unit), army.points) == (1, 105)
    assert said(warnings, "Bunker, 55 points", "dropped")


def test_halves_of_a_point_add_up():
    army, _ = imported(*[squad(models(5, "Warden", points=12.5))] * 4)
    assert army.points == 50


def test_unit_types_become_traits():
    army, _ = imported(
        squad(models(5, "Leaper", kind="Jump Infantry")),
        squad(models(1, "Troll", kind="Monstrous Creature"), role="Elites"),
    )
    assert army.unit[0].traits == ("scoring", "flies")
    assert army.unit[1].traits == ("monster", "relentless", "guns")
    assert army.unit[0].model[0].move == 12


def test_a_knight_is_no_monster():
    army, _ = imported(squad(models(5, "Rider", kind="Cavalry (Knight)")))
    assert army.unit[0].traits == ("scoring",)


def test_a_name_stays_text():
    army, _ = imported(squad(models(1, "Warden"), name="{west}\u202e <b>@everyone " + "x" * 80))
    assert army.unit[0].name.startswith("(west) <b>@everyone xxx")
    assert len(army.unit[0].name) == 60


WITHOUT_I = {key: value for key, value in FOOT.items() if key != "I"}


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (roster(), "empty"),
        (roster(row("Allegiance")), "no model with a profile"),
        (roster(row("Warden", profile("Warden", WITHOUT_I))), "(Old Wars): its profiles have no I"),
        (roster(row("Ram", vehicle("Ram"), profile("Gun", {"FP": 1, "RS": 4}))), "another edition"),
        (b'<catalogue name="Wardens"/>', "a catalogue"),
        (zipped(b"<gameSystem/>", "old.gst"), "a game system"),
        (b'{"catalogue": {}}', "a catalogue"),
        (b"<!DOCTYPE html><html></html>", "a web page, and not a roster; attach the .rosz"),
        (b"// saved today\n" + full_roster("json"), "line 1: This is not valid JSON"),
        (b"<list/>", "not a roster"),
        (b"++ Harbour Watch [170Pts] ++\n. 9x Warden", "text export, which holds no profiles"),
        (b"Harbour Watch (1,500 points)\nWardens", "text export, which holds no profiles"),
        (b'format = 1\nname = "Watch [170 pts]"', "The key “rules” is missing"),
        (full_roster()[:900], "line 2: This is not valid XML"),
        (full_roster("json")[:900], "line 1: This is not valid JSON"),
        (zipped(full_roster())[:300], "damaged"),
        (roster(squad(models(1, "Warden", points="NaN"))), "Warden: “NaN” is not a usable number"),
        (roster(squad(models(1, "Warden", points="1,500"))), "“1,500” is not a usable number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, reason):
    assert reason in refusal(import_army, data)
