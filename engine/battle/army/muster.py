"""Turn an army list's entry into a unit, checking its profiles and filling in the rest.

Each number is within its limits already: whatever read the army saw to that.
"""

from engine.battle.army.gear import ranked_by_gear
from engine.battle.attack_profile import attack_profile
from engine.battle.status import BattleStatus
from engine.core.army import ModelEntry, UnitEntry
from engine.core.profiles import LARGEST_UNIT, USUAL_CAPACITY, Profile, Weapon
from engine.core.prose import listed
from engine.core.refusals import BadSetup
from engine.core.scene import Figure
from engine.core.sides import Side
from engine.core.special_rules import (
    SCORING,
    TANK,
    TRANSPORT,
    UNIT_RULES,
    WALKER,
    Trait,
    traits_of,
    unit_rules,
)
from engine.core.units import Model, Unit
from engine.core.weapon_rules import EXTRA_ATTACK, weapon_rules

ON_FOOT = ("ws", "bs", "s", "t", "w", "i", "a", "ld")
VEHICLES = {"tank": ("bs",), "walker": ("ws", "bs", "s", "i", "a")}
BASES: dict[Figure, float] = {"tank": 4, "walker": 2.5, "monster": 2.5}


def characteristics(kind: str) -> tuple[str, ...]:
    """Those that a tank, a walker or any other model has. A vehicle has armour besides."""
    return VEHICLES.get(kind, ON_FOOT)


def profiles_of(entry: UnitEntry, traits: tuple[Trait, ...]) -> list[Profile]:
    """One for each model, in order."""
    if entry.type is not None:
        raise BadSetup("has a “type”, which is for a skirmish. Give it [[unit.model]] tables.")
    counts = [model.count for model in entry.model]
    if not 1 <= sum(counts) <= LARGEST_UNIT:
        raise BadSetup(f"needs from 1 to {LARGEST_UNIT} models, and a count of 1 or more for each.")
    kinds = [_profile(model, entry.name, traits) for model in entry.model]
    ranked = ranked_by_gear(kinds, traits)
    return [kind for kind, count in zip(ranked, counts, strict=True) for _ in range(count)]


def _profile(model: ModelEntry, unit_name: str, traits: tuple[Trait, ...]) -> Profile:
    looks = [rule.figure for rule in UNIT_RULES.values() if rule.figure and rule.word in traits]
    figure: Figure = looks[-1] if looks else "trooper"
    if model.armour and figure not in VEHICLES:
        raise BadSetup("has armour, so it needs the trait “tank” or “walker”.")
    needed = [*characteristics(figure), *["armour"] * (figure in VEHICLES)]
    if missing := [key for key in needed if getattr(model, key) is None]:
        raise BadSetup(f"has a model with no {listed(missing, 'or')}.")
    for weapon in model.weapons:
        _check_weapon(weapon)
    rules = unit_rules((*traits, *model.traits))
    for rule in rules:
        if rule.personal and rule.only == ("creatures" if model.armour else "vehicles"):
            whom = "a model without armour" if model.armour else "a tank or a walker"
            raise BadSetup(f"has a model with the trait “{rule.word}”, which is for {whom}.")
    numbers = {key: getattr(model, key) or 0 for key in ON_FOOT}
    return Profile(
        name=model.name or unit_name or figure.title(),
        figure=figure,
        base=model.base or BASES.get(figure, 1),
        move=(12 if figure == "tank" else 6) if model.move is None else model.move,
        save=model.save,
        invulnerable=model.invulnerable,
        armour=model.armour,
        weapons=model.weapons,
        traits=traits_of({rule: number for rule, number in rules.items() if rule.personal}),
        **numbers | ({"w": 1} if model.armour else {}),
    )


def _check_weapon(weapon: Weapon) -> None:
    what = f"a weapon, {weapon.name},"
    rules = weapon_rules(weapon.traits)
    misfits = sorted(rule.word for rule in rules if not rule.fits(weapon.kind))
    templates = sorted(rule.word for rule, n in rules.items() if rule.effects_with(n).template)
    if weapon.kind == "melee":
        if misfits:
            raise BadSetup(f"has {what} of the kind melee, which cannot be {listed(misfits)}.")
    elif misfits:
        raise BadSetup(f"has {what} that is {misfits[0]}, so its kind must be melee.")
    elif EXTRA_ATTACK in rules and weapon.kind != "pistol":
        raise BadSetup(f"has {what} with {EXTRA_ATTACK.word}, so its kind must be melee or pistol.")
    elif len(templates) > 1:
        raise BadSetup(f"has {what} that cannot be both {listed(templates)}.")
    elif not (weapon.s and attack_profile(weapon).reach(moved=False)):
        raise BadSetup(f"has {what} that needs both a range and a Strength, “s”.")
    if weapon.least_range and weapon.least_range >= (
        attack_profile(weapon).reach(moved=False) or 0
    ):
        raise BadSetup(f"has {what} whose least_range must be less than its range.")


def muster(entry: UnitEntry, number: int, side: Side) -> Unit:
    try:
        traits = _traits(entry)
        profiles = profiles_of(entry, traits)
    except BadSetup as fault:
        raise BadSetup(f"Unit {number}{f', {entry.name},' * bool(entry.name)} {fault}") from None
    return Unit(
        id=number,
        side=side,
        name=entry.name or profiles[0].name,
        models=tuple(Model(number, n, each, each.w) for n, each in enumerate(profiles, 1)),
        size=len(profiles),
        status=BattleStatus(),
        traits=traits,
        points=entry.points,
        capacity=entry.capacity or USUAL_CAPACITY * (TRANSPORT.word in traits),
    )


def _traits(entry: UnitEntry) -> tuple[Trait, ...]:
    """A transport is a tank unless it walks, and no vehicle scores."""
    rules = dict(unit_rules(entry.traits))
    if entry.capacity:
        rules[TRANSPORT] = 1
    if TANK in rules and WALKER in rules:
        raise BadSetup("cannot be both a tank and a walker.")
    if TRANSPORT in rules and WALKER not in rules:
        rules[TANK] = 1
    if any(rule.vehicle for rule in rules):
        rules.pop(SCORING, None)
    return traits_of(rules)
