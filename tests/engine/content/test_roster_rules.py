"""The special rules that a roster names, and what the report says of the others."""

import pytest

from engine.core.special_rules import UNIT_RULES
from engine.core.weapon_rules import WEAPON_RULES
from tests.engine.content.rosters import (
    gear,
    imported,
    item,
    models,
    profile,
    row,
    said,
    squad,
    vehicle,
    weapon,
)

PISTOL = gear("Pistol", "Pistol", 12)


def warden(*inside, **facts):
    army, warnings = imported(squad(models(1, "Warden", *inside), **facts))
    return army.unit[0].traits[1:], army.unit[0].model[0], warnings


def blade(kind="Melee", name="Blade"):
    return gear(name, kind, "-", "User", "-")


OF_GUNS = {
    "Rending (5+)": "rending 5",
    "Breaching (4+)": "breaching 4",
    "Shred": "shred",
    "Poisoned": "poison",
    "Poisoned (3+)": "poison 3",
    "Fleshbane": "poison 2",
    "Instant Death": "instant",
    "Brutal (3)": "brutal 3",
    "Armourbane (Ranged)": "armourbane",
    "Melta": "melta",
    "Sunder": "sunder",
    "Lance": "lance",
    "Master-crafted": "master",
    "Twin linked": "twin",
    "Gets Hot!": "hot",
    "Pinning": "pinning",
    "Ignores Cover": "ignores-cover",
    "Barrage": "barrage",
    "One Use Only": "once",
    "Limited (1)": "once",
}
OF_TROOPS = {
    "Slow and Purposeful": ("relentless",),
    "Firing Protocols (3)": ("guns 3",),
    "Fleet": ("fleet",),
    "Furious Charge (2)": ("furious 2",),
    "Rage": ("rage",),
    "Counter Attack (1)": ("counter-attack",),
    "Hammer of Wrath": ("hammer",),
    "Zealot": ("fearless", "hatred"),
    "Stubborn": ("stubborn",),
    "Feel No Pain (4+)": ("feel-no-pain 4",),
    "Narthecium": ("healer",),
    "Eternal Warrior": ("eternal",),
    "Stealth": ("stealth",),
    "Shrouded": ("stealth 2",),
    "Move Through Cover": ("sure-footed",),
    "Very Bulky": ("bulky 3",),
}


@pytest.mark.parametrize("name", OF_GUNS)
def test_a_guns_rule_is_read_wherever_it_stands(name):
    for gun in (
        gear("Gun", f"Assault 1, {name}"),
        row("Gun", weapon("Gun"), rules=[name]),
        row("Gun", weapon("Gun"), row("Special shot", rules=[name], points=5)),
        row("Gun", weapon("Gun"), row(name)),
    ):
        _, model, warnings = warden(gun)
        assert (model.weapons[0].traits, warnings) == ((OF_GUNS[name],), ())


@pytest.mark.parametrize("name", OF_TROOPS)
def test_a_units_rule_is_read_wherever_it_stands(name):
    for traits, _, warnings in (
        warden(rules=[name]),
        warden(row("Training", rules=[name])),
        warden(row(name, points=10)),
    ):
        assert (traits, warnings) == (OF_TROOPS[name], ())


def test_every_rule_is_tried_here():
    tried = {trait.split()[0] for each in OF_TROOPS.values() for trait in each}
    tried |= {trait.split()[0] for trait in OF_GUNS.values()}
    from_profiles = {"scoring", "character", "flies", "monster", "transport", "walker", "tank"}
    from_profiles |= {"blast", "large-blast", "flame", "power", "fist", "ordnance"}
    below = {"hull", "fast", "assault-vehicle", "unwieldy", "extra-attack", "grenade"}
    assert {*UNIT_RULES, *WEAPON_RULES} - tried == from_profiles | below


def test_a_vehicles_rules():
    cart = vehicle("Cart", Type="Fast, Open-topped", Capacity=5, **{"Hull Points": 4})
    army, _ = imported(row("Cart", cart, rules=["Feel No Pain"]))
    assert army.unit[0].traits == ("tank", "transport", "hull 4", "fast", "assault-vehicle")


def test_rules_may_stand_in_a_column_of_a_profile():
    rifle = profile("Rifle", weapon("Rifle")["values"] | {"Special Rules": "Pinning"})
    charm = row("Charm", profile("Charm", {"Effect": "A 5+ invulnerable save."}))
    body = {"Special Rules": "Fleet, Scout"}
    army, warnings = imported(squad(models(1, "Warden", rifle, charm, **body), rules=["Infantry"]))
    (model,) = army.unit[0].model
    assert army.unit[0].traits == ("scoring", "fleet")
    assert (model.weapons[0].traits, model.invulnerable) == (("pinning",), 5)
    assert warnings[0].endswith("Dropped: Scout.")


def test_line_troops_score_whatever_their_role():
    army, _ = imported(squad(models(5, "Warden", kind="Infantry (Line)"), role="Elites"))
    assert army.unit[0].traits == ("scoring",)


def test_one_models_rule_is_its_own():
    medic = models(1, "Medic", row("Medi-pack")) | {"rules": ["Eternal Warrior"]}
    army, _ = imported(squad(models(4, "Warden"), medic))
    assert army.unit[0].traits == ("scoring",)
    assert [model.traits for model in army.unit[0].model] == [(), ("healer", "eternal")]


def test_a_rule_on_a_row_of_two_weapons_stays_with_the_one_that_names_it():
    claw = weapon("Claw", "Melee, Unwieldy, Shred", "-")
    _, model, warnings = warden(row("Claw", claw, weapon("Torch"), rules=["Shred"]))
    assert ([each.traits for each in model.weapons], warnings) == ([(), ("unwieldy", "shred")], ())


def test_a_weapons_rule_on_a_unit_is_for_its_blows():
    _, model, warnings = warden(gear("Rifle"), rules=["Rending"])
    assert [(w.name, w.traits) for w in model.weapons] == [("Rifle", ()), ("Blows", ("rending",))]
    assert said(warnings, "Given to its blows: Rending")
    _, model, warnings = warden(gear("Rifle", "Heavy 1, Rending"), rules=["Rending"])
    assert (len(model.weapons), warnings) == (1, ())


@pytest.mark.parametrize(
    ("arms", "extra"),
    [
        ([blade(), PISTOL], True),
        ([blade(), blade(name="Knife")], True),
        ([blade()], False),
        ([blade(), gear("Rifle")], False),
        ([blade("Melee, Two-handed"), PISTOL], False),
        ([blade("Melee, Specialist Weapon"), PISTOL], False),
        ([blade("Melee, Specialist Weapon")] * 2, True),
    ],
)
def test_a_weapon_in_each_hand_gives_an_attack(arms, extra):
    _, model, warnings = warden(*arms)
    assert (model.weapons[-1].traits, warnings) == (("extra-attack",) * extra, ())


@pytest.mark.parametrize(
    ("bought", "strength", "ap", "more"),
    [
        (gear("Grenades (Krak)", "Assault 1", 8, 6, 4), 6, 4, ()),
        (item("Krak Grenades", "It makes one Str 7 AP 3 hit."), 7, 3, ()),
        (row("Frag and Krak Grenades"), 6, 4, ()),
        (gear("Meltabombs", "Melee, Armourbane", "-", 8, 1), 8, 1, ("armourbane",)),
        (row("Melta bombs"), 8, 1, ("armourbane", "unwieldy")),
    ],
)
def test_grenades_for_armour(bought, strength, ap, more):
    (grenade,) = warden(bought)[1].weapons
    assert (grenade.kind, grenade.s, grenade.ap) == ("melee", strength, ap)
    assert grenade.traits == ("grenade", *more)


@pytest.mark.parametrize(
    ("name", "traits", "words"),
    [
        ("Hatred (Elves)", ("hatred",), "Hatred (Elves) plays as hatred."),
        ("Bulky (X)", ("bulky",), "Bulky (X) plays as bulky."),
        ("Shrouded (4+)", ("stealth 3",), "Shrouded (4+) plays as stealth 3."),
        ("Feel No Pain (1+)", ("feel-no-pain 2",), "plays as feel-no-pain 2."),
        ("Feel No Pain (4+ against fire)", (), "Dropped: Feel No Pain (4+ against fire)."),
        ("Deep Strike", (), "Dropped: Deep Strike."),
        ("Monster", (), "Dropped: Monster."),
    ],
)
def test_a_rule_that_cannot_play_as_written_is_named(name, traits, words):
    played, _, warnings = warden(rules=[name])
    assert played == traits
    assert said(warnings, words)


@pytest.mark.parametrize(
    ("text", "save"),
    [
        ("It grants a 5+ Invulnerable Save, increasing to 4+ in close combat.", 5),
        ("It gives a 5+ invulnerable save and also shines when foes are near.", 5),
        ("A 5+ invulnerable save against fire.", None),
        ("The bearer has a 3+ invulnerable save until its next turn.", None),
        ("The bearer has a 3+ invulnerable save for one turn.", None),
        ("It can be used once per game. The bearer gains a 3+ invulnerable save.", None),
        ("If it stands still and sings, it gains a 3+ invulnerable save.", None),
    ],
)
def test_wargear_gives_only_the_save_that_it_always_gives(text, save):
    _, model, warnings = warden(item("Charm", text))
    assert model.invulnerable == save
    assert said(warnings, "Dropped: Charm" if save is None else "just a save: Charm")


@pytest.mark.parametrize(
    ("text", "rules", "traits"),
    [
        ("Its bearer has the Fleet and Rage (3) special rules.", [], ("fleet", "rage 3")),
        ("All models in his unit have Feel No Pain (6+).", [], ("healer 6",)),
        ("Its bearer gains the Shrouded special rule until it moves.", ["Shrouded"], ()),
        ("Its blows ignore Feel No Pain.", ["Feel No Pain"], ()),
    ],
)
def test_wargear_gives_only_the_rules_that_it_always_gives(text, rules, traits):
    played, _, warnings = warden(item("Charm", text, rules=rules))
    assert played == traits
    assert said(warnings, "Charm")


def test_settings_and_headings_are_no_loss():
    _, warnings = imported(
        row("Use Playtest Rules", row("Playtest Rules Off"), role="Use Playtest Rules"),
        row("Allegiance", row("II: Marsh Lords", rules=["The Marsh Lords", "Bog Lore"])),
        row("Read me", rules=["This entry can be removed"], role="Read me"),
        squad(models(5, "Warden"), row("Additional Wargear"), row("On Foot"), rules=["Compulsory"]),
    )
    assert warnings == ("The army: Dropped: Bog Lore.",)


def test_the_report_goes_unit_by_unit_and_says_once_what_several_share():
    def unit(name, *rules):
        return squad(models(5, "Warden"), name=name, rules=["Oath", *rules])

    _, warnings = imported(unit("Van", "Scout"), unit("Guard", "Vow"), unit("Guard", "Vow"))
    assert warnings == (
        "Van #1: Dropped: Scout.",
        "Guard #2, #3: Dropped: Vow.",
        "Units #1, #2, #3: Dropped: Oath.",
    )
