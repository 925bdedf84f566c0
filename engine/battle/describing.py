"""A unit's profile and state in words, and how far it reaches."""

from collections import Counter

from msgspec.structs import replace

from engine.battle.army.muster import characteristics
from engine.battle.attack_profile import attack_profile, guns_of
from engine.battle.charging import CHARGE, check_charger
from engine.battle.field import Field
from engine.battle.movement import BEST_RUN, check_move
from engine.battle.party import Party, party_of
from engine.battle.shooting.aiming import firing_speed, gunners
from engine.battle.vehicles.transports import BOARDING, passengers_of
from engine.core.measuring import CONTACT
from engine.core.options import allowed
from engine.core.profiles import Profile, Weapon
from engine.core.prose import inches, listed
from engine.core.scene import Reach, Span
from engine.core.sight import cover_of, cover_save_words
from engine.core.special_rules import ASSAULT_VEHICLE, FLEET, RELENTLESS
from engine.core.state import State
from engine.core.units import Unit
from engine.movement.difficult_ground import reach_from_here


def describe(state: State, unit: Unit) -> list[str]:
    facts = [*unit.traits, *[f"carries {unit.capacity}"] * bool(unit.capacity)]
    facts += [f"{unit.points} points"] * bool(unit.points)
    lines = [", ".join(facts).capitalize()] if facts else []
    weapons: dict[str, None] = {}
    for profile, number in Counter(model.profile for model in unit.models).items():
        carried = listed(weapon.name for weapon in profile.weapons)
        own = ", ".join(trait for trait in profile.traits if trait not in unit.traits)
        facts = [_numbers(profile), own, carried]
        lines.append(f"{number} × {profile.name}: {'; '.join(filter(None, facts))}")
        weapons |= dict.fromkeys(
            f"{weapon.name}: {weapon_facts(weapon, profile.s)}" for weapon in profile.weapons
        )
    return [*lines, *weapons, *_situation(state, unit)]


def _numbers(profile: Profile) -> str:
    names = ("Ld" if key == "ld" else key.upper() for key in characteristics(profile.figure))
    numbers = [" ".join(f"{name} {getattr(profile, name.lower())}" for name in names)]
    if profile.armour:
        numbers.append("armour {} front, {} side, {} rear".format(*profile.armour))
    else:
        numbers.append(f"save {profile.save}+" if profile.save else "no save")
    if profile.invulnerable:
        numbers.append(f"invulnerable {profile.invulnerable}+")
    return ", ".join([*numbers, f"Move {inches(profile.move)}"])


def weapon_facts(weapon: Weapon, bearer_strength: int) -> str:
    attack = attack_profile(weapon, bearer_strength)
    if weapon.kind == "melee":
        facts = ["melee", f"S {attack.s}"]
    else:
        shots = f" {weapon.shots}" if weapon.kind in ("assault", "heavy") else ""
        reach = inches(attack.reach(moved=False) or 0)
        reach = f"{inches(weapon.least_range)} to {reach}" if weapon.least_range else reach
        facts = [f"{weapon.kind}{shots}", reach, f"S {weapon.s}"]
    facts += [f"AP {weapon.ap}"] if weapon.ap else []
    facts += [*dict.fromkeys(weapon.traits), *[f"a mode of {weapon.group}"] * bool(weapon.group)]
    return ", ".join(facts)


def _situation(state: State, unit: Unit) -> list[str]:
    if not unit.models:
        return []
    party, lines = party_of(state, unit.id), []
    if others := [member.title for member in party.members if member.id != unit.id]:
        lines.append(f"It is with {listed(others)}.")
    if unit.inside is not None:
        lines.append(f"It is inside {state.units[unit.inside].title}.")
    if aboard := passengers_of(state, unit):
        lines.append(f"It carries {aboard.title}.")
    if cover := cover_of(state, unit):
        lines.append(f"It is in cover from shooting: {cover_save_words(cover, unit.models)}.")
    if unit.on_table and (enemies := Field(state).locked_with(party)):
        lines.append(f"It is locked in a fight with {listed(enemy.title for enemy in enemies)}.")
    return lines


def reach(state: State, unit: Unit) -> list[Reach]:
    if not unit.on_table:
        return []
    # As in its own turn, so that an enemy's reach can be asked about.
    field, party = (
        Field(replace(state, side=unit.side, turn=max(state.turn, 1))),
        party_of(state, unit.id),
    )

    def here(far: float) -> float:
        return far if party.flies else reach_from_here(state, party.models, far)

    move = here(party.move) if allowed(check_move, field, party.id) else 0
    distances: dict[Span, float] = {"move": move, "range": _longest_range(party)}
    if allowed(check_charger, field, party.id):
        distances["charge"] = move + CHARGE if move else here(CHARGE)
    return [Reach(party.id, far, label) for label, far in distances.items() if far]


def _longest_range(party: Party) -> float:
    moved = party.deeds.moved and not party.tank
    reaches = (
        gun.reach(moved=moved and not model.profile.has(RELENTLESS))
        for model in party.models
        for gun in guns_of(model.profile)
    )
    return max(filter(None, reaches), default=0)


def threats(state: State, unit: Unit) -> dict[str, float]:
    """A fight or a flight may be over by then, so neither counts. Passengers ride first."""
    party = party_of(state, unit.id)
    move = ride = 0 if party.halted else party.move
    if unit.inside is not None:
        carrier = party_of(state, unit.inside)
        step_out = BOARDING + 2 * max(model.radius for model in party.models)
        driven = 0 if carrier.halted else carrier.move
        ride = step_out + max(move, driven)
        move = ride if carrier.unit.has(ASSAULT_VEHICLE) else step_out + move
    elif party.tank:
        ride = min(move, max(firing_speed(model.profile) for model in party.models))
    shots = [each.reach for each in gunners(party, moved=False)]
    shots += [ride + each.reach for each in gunners(party, moved=True, drove=ride)]
    found = {"shoot": max(shots)} if shots else {}
    if party.halted:
        return found
    if party.tank:
        return found | {"run over": move + CONTACT}
    fleet = all(model.profile.has(FLEET) for model in party.models)
    return found | {"charge": move + BEST_RUN * fleet + CHARGE + CONTACT}
