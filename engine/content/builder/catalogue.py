"""What an army can take: the units and weapons of the bundled armies and of its owner's."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from engine.battle.describing import weapon_facts
from engine.battle.vehicles.transports import on_foot
from engine.content.builder.editing import ArmyPath, arm
from engine.content.builder.review import scenarios_for
from engine.content.library import armies_of_rules, usual_squads
from engine.core.army import Army, ModelEntry, UnitEntry
from engine.core.profiles import SquadType, Weapon
from engine.core.prose import count, inches
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.special_rules import CHARACTER
from engine.core.units import Unit
from engine.skirmish.squads import SQUADS

RACKS = {
    "heavy": "Heavy guns",
    "assault": "Assault guns",
    "rapid": "Rapid guns and pistols",
    "pistol": "Rapid guns and pistols",
    "melee": "Melee weapons",
}


class UnitOnOffer(NamedTuple):
    source: str
    name: str
    facts: str
    entry: UnitEntry
    homemade: SquadType | None = None


def units_for(
    army: Army, own: Iterable[Army], scenarios: Iterable[Scenario]
) -> dict[str, UnitOnOffer]:
    """By keys that mean the same however the catalogue changes."""
    if usual_squads(army.rules):
        offers = _squads(army, own, scenarios)
    else:
        offers = _units([*armies_of_rules(army.rules), *own])
    found: dict[str, UnitOnOffer] = {}
    for offer in offers:
        found.setdefault(_key(offer.homemade or offer.entry), offer)
    return found


def weapons_for(army: Army, own: Iterable[Army]) -> dict[str, Weapon]:
    """By rack and then by name. A mode of a gun is offered as a gun of its own."""
    armies = [army, *own, *armies_of_rules(army.rules)]
    models = (model for each in armies for entry in each.unit for model in entry.model)
    weapons = dict.fromkeys(replace(w, group="") for model in models for w in model.weapons)
    racks = list(RACKS.values())
    ordered = sorted(weapons, key=lambda w: (racks.index(RACKS[w.kind]), w.name.lower()))
    return {_key(weapon): weapon for weapon in ordered}


def costs(army: Army, path: ArmyPath, weapons: dict[str, Weapon]) -> dict[str, int]:
    """What each of these would add to the army's points. Raises BadSetup if it can take none."""
    found, refusal = {}, None
    for key, weapon in weapons.items():
        try:
            found[key] = arm(army, path, weapon).points - army.points
        except BadSetup as fault:
            refusal = fault
    if refusal and not found:
        raise refusal
    return found


def facts_in_hand(weapon: Weapon, bearer: ModelEntry) -> str:
    return weapon_facts(weapon, bearer.s or 0)


def could_ride(unit: Unit) -> bool:
    return on_foot(unit)


def could_join(unit: Unit, host: Unit) -> bool:
    return unit.has(CHARACTER) and not any(each.models[0].profile.armour for each in (unit, host))


def _units(armies: Iterable[Army]) -> Iterator[UnitOnOffer]:
    for army in armies:
        for entry in army.unit:
            models = count(sum(model.count for model in entry.model), "model")
            facts = ", ".join([*[f"{entry.points} points"] * bool(entry.points), models])
            name = entry.name or entry.model[0].name or "Unit"
            alone = replace(entry, joins=None, rides=None)
            yield UnitOnOffer(f"From {army.name}", name, ", ".join([facts, *entry.traits]), alone)


def _squads(
    army: Army, own: Iterable[Army], scenarios: Iterable[Scenario]
) -> Iterator[UnitOnOffer]:
    def offer(squad: SquadType, word: str | None, only: str = "") -> UnitOnOffer:
        reach = f"range {inches(squad.range)}" if squad.range else "close combat"
        facts = (
            f"{count(squad.minifigs, 'minifig')}, Use {squad.use}, {reach}, "
            f"damage +{squad.damage}, Move {inches(squad.move)}, Armour {squad.armour}"
        )
        entry = UnitEntry(type=word)
        return UnitOnOffer("Add a squad", squad.name + only, facts, entry, None if word else squad)

    yield from (offer(squad, word) for word, squad in SQUADS.items())
    for each in (army, *own):
        yield from (offer(squad, None, " (home-made)") for squad in each.squad.values())
    for scenario in scenarios_for(army, scenarios):
        for word, squad in scenario.squad_types.items():
            if word not in army.squad:
                yield offer(squad, word, f" (for {scenario.name})")


def _key(value: object) -> str:
    return hashlib.blake2b(msgspec.json.encode(value), digest_size=8).hexdigest()
