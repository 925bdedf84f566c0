"""One top-level row of a roster, as the units that it holds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from engine.content.limits import LONGEST_NAME
from engine.content.roster.arming import arms_of
from engine.content.roster.grouping import ModelGroup, capacity_text
from engine.content.roster.models import ModelRow, words
from engine.content.roster.numbers import RosterNumber, bounded, capacity_in
from engine.content.roster.sharing import Nature, Purchase, shares
from engine.content.roster.soldiers import Soldier
from engine.content.roster.stats import hull_points, model_entry, rules_of_type
from engine.content.roster.tree import Selection
from engine.content.roster.wargear import Wargear
from engine.content.roster.weapons import Arm
from engine.content.text import letters, printable
from engine.core.army import UnitEntry
from engine.core.profiles import LARGEST_UNIT, USUAL_CAPACITY
from engine.core.refusals import BadSetup
from engine.core.special_rules import (
    BULKY,
    GUNS,
    HULL,
    MONSTER,
    RELENTLESS,
    SCORING,
    TRANSPORT,
    UNIT_RULES,
    UnitRule,
    traits_of,
)
from engine.core.weapon_rules import GRENADE

# Unit types that have a way of their own to fight or be fought, which the battle rules lack.
UNPLAYED_TYPES = re.compile(r"flyer|artillery|super.?heavy|swarm|chariot|gargantuan", re.IGNORECASE)


@dataclass(eq=False)
class RosterUnit:
    group: ModelGroup
    entry: UnitEntry  # without its points, which are rounded over the whole army
    points: float
    seats: int  # that it fills in a transport


def units_of(top: Selection, groups: list[ModelGroup]) -> list[RosterUnit]:
    soldiers = {group: list(_soldiers(group)) for group in groups}
    under: dict[Selection, list[Soldier]] = {}
    for group in groups:
        for soldier in soldiers[group]:
            for row in soldier.found.path:
                under.setdefault(row, []).append(soldier)
    points = dict.fromkeys(groups, 0.0)
    for purchase in sorted(_purchases(top, None, [], under), key=lambda each: each.precedence):
        whole = purchase.is_unit or not purchase.row.profiles
        cost = purchase.row.points if whole else sum(row.points for row in purchase.row.walk())
        for group, share in Counter(bearer.group for bearer in purchase.bearers).items():
            points[group] += cost * share / len(purchase.bearers)
        _hand_out(purchase, soldiers)
    return [
        RosterUnit(
            group,
            _entry(group, top, soldiers[group]),
            points[group],
            sum(soldier.rules.get(BULKY, 1) for soldier in soldiers[group]),
        )
        for group in groups
    ]


def _soldiers(group: ModelGroup) -> Iterator[Soldier]:
    if group.size > LARGEST_UNIT:
        raise BadSetup(
            f"{group.name}: It has {group.size} models, and the limit is {LARGEST_UNIT}."
        )
    mates = [found.profile for found in group.found]
    for found in group.found:
        if found.remark:
            group.notes.say(found.remark)
        entry = model_entry(found.profile, group.sort, mates, group.notes)
        entry = replace(entry, name=_own_name(found, group) or entry.name)
        rules = dict.fromkeys(rules_of_type(found.type, vehicle=group.is_vehicle), 1)
        if group.sort == "walker" or MONSTER in rules:
            rules |= {RELENTLESS: 1, GUNS: GUNS.usual}
        if group.is_vehicle and (hull := hull_points(found.profile, group.notes)):
            rules[HULL] = hull
        for kind in UNPLAYED_TYPES.findall(found.profile.values.get("type", "")):
            group.notes.drop(f"the {kind} rules")
        for _ in range(found.number):
            yield Soldier(group, found, entry, rules=dict(rules))


def _own_name(found: ModelRow, group: ModelGroup) -> str:
    """The player's name for a model, unless it is that of its whole squad."""
    is_the_squads = found.selection is group.home and group.size > 1
    return "" if is_the_squads else printable(found.selection.own_name, LONGEST_NAME)


def _purchases(
    row: Selection,
    parent: Selection | None,
    bearers: Sequence[Soldier],
    under: dict[Selection, list[Soldier]],
) -> Iterator[Purchase]:
    """Every row but those inside a piece of wargear. It is about the models of the row above."""
    if row in under:
        bearers = _principals(row, under[row])
    yield Purchase(row, parent, bearers, is_unit=row in under)
    for child in row.children if row in under or not row.profiles else ():
        yield from _purchases(child, row, bearers, under)


def _principals(row: Selection, soldiers: list[Soldier]) -> list[Soldier]:
    """A squad's row is about the squad and not its transport; a master's, not his servants."""
    own = [soldier for soldier in soldiers if soldier.found.selection is row]
    lead = (own or soldiers)[0].group
    if own and (lead.sort != "squad" or row is not lead.home):
        return own
    all_of = [s for s in soldiers if (s.group.sort, s.group.home) == (lead.sort, lead.home)]
    named = [s for s in all_of if words(s.found.profile.name) == words(row.name)]
    is_a_masters = len(named) == 1 and (named[0].leads or named == own)
    return named if is_a_masters and lead.sort == "squad" else all_of


def _hand_out(purchase: Purchase, soldiers: dict[ModelGroup, list[Soldier]]) -> None:
    """Give out what a row holds, and then what is fitted to that, to the same models."""
    row, group = purchase.row, purchase.bearers[0].group
    gear = Wargear(purchase, group.notes)
    arms = [*arms_of(purchase, group.notes), *gear.grenades]
    holders = purchase.bearers
    if nature := _nature(arms) or gear.nature:
        given = shares(purchase, nature, group.notes)
        for bearer, copies in given:
            gear.give(bearer)
            for arm in arms:
                bearer.take(arm, copies)
        holders = [bearer for bearer, _ in given] or holders
    if row is group.home:  # a master's courage is his servants' too
        for soldier in soldiers[group]:
            soldier.rules |= {rule: number for rule, number in gear.rules if not rule.personal}
    if row.profiles and not purchase.is_unit:
        for inner in _purchases_in(row, holders):
            _hand_out(inner, soldiers)


def _purchases_in(row: Selection, holders: Sequence[Soldier]) -> Iterator[Purchase]:
    return (each for child in row.children for each in _purchases(child, row, holders, {}))


def _nature(arms: Sequence[Arm]) -> Nature | None:
    if any(arm.is_main_gun for arm in arms):
        return "gun"
    if any(arm.weapon.kind == "melee" and not arm.has(GRENADE) for arm in arms):
        return "blade"
    return "kit" if arms else None


def _entry(group: ModelGroup, top: Selection, soldiers: Sequence[Soldier]) -> UnitEntry:
    if len(group.name) > LONGEST_NAME:
        group.notes.say(f"Its name is cut to {LONGEST_NAME} characters.")
    capacity = _capacity(group)
    models = [soldier.armed() for soldier in soldiers]
    rules = dict.fromkeys(_role(group, top), 1) | ({TRANSPORT: 1} if capacity else {})
    rules |= _shared_rules(group, soldiers)
    alike = Counter(
        replace(model, traits=traits_of(_own_rules(soldier, rules)))
        for model, soldier in zip(models, soldiers, strict=True)
    )
    return UnitEntry(
        name=printable(group.name, LONGEST_NAME),
        traits=traits_of(rules),
        capacity=capacity,
        model=tuple(replace(model, count=number) for model, number in alike.items()),
    )


def _role(group: ModelGroup, top: Selection) -> Iterator[UnitRule]:
    roles = [top.role] if top.role else top.categories
    if {"troops", "troop"} & set(map(letters, roles)):
        if not group.is_vehicle:
            yield SCORING
        elif group.found[0].selection is top or group.name in (top.name, top.own_name):
            group.notes.say("It is Troops, but a vehicle never scores.")
    if group.sort != "squad":
        yield UNIT_RULES[group.sort]


def _shared_rules(group: ModelGroup, soldiers: Sequence[Soldier]) -> dict[UnitRule, int]:
    shared = {}
    for rule in UNIT_RULES.values():
        numbers = {soldier.rules.get(rule, 0) for soldier in soldiers}
        if len(numbers) == 1 and 0 not in numbers:
            shared[rule] = numbers.pop()
        elif len(numbers) > 1 and not rule.personal:
            group.notes.say(f"Only some of its models have “{rule.word}”, so the unit does not.")
    return shared


def _own_rules(soldier: Soldier, shared: dict[UnitRule, int]) -> dict[UnitRule, int]:
    own = (r for r in UNIT_RULES.values() if r in soldier.rules and r.personal and r not in shared)
    return {rule: soldier.rules[rule] for rule in own}


def _capacity(group: ModelGroup) -> int:
    written = capacity_text(group.found[0]) if group.is_vehicle else None
    if written is None:
        return 0
    if not (seats := capacity_in(written)):
        group.notes.say(f"Its capacity is not given, and is taken to be {USUAL_CAPACITY}.")
    elif not written.rstrip(". ").lower().removesuffix(" models").isdigit():
        group.notes.say(f"Its capacity is “{written}”, which plays as {seats} models.")
    return bounded("capacity", RosterNumber(seats or USUAL_CAPACITY)).value
