"""One top-level row of a roster, as the units that it holds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from engine.content.limits import LONGEST_NAME
from engine.content.roster.arming import Soldier, arm, how_many
from engine.content.roster.grouping import ModelGroup, capacity_text
from engine.content.roster.models import is_called_a_model
from engine.content.roster.numbers import RosterNumber, bounded, capacity_in
from engine.content.roster.stats import model_entry
from engine.content.roster.tree import Notes, Selection
from engine.content.roster.wargear import equip
from engine.content.text import letters, printable
from engine.core.army import UnitEntry
from engine.core.profiles import LARGEST_UNIT, USUAL_CAPACITY
from engine.core.refusals import BadSetup
from engine.core.special_rules import SCORING, TRANSPORT, UNIT_RULES, UnitRule, words_of

# The words of a unit type that say nothing that the battle rules lack.
PLAIN_TYPES = {"infantry", "independent", "character", "vehicle", "tank", "walker", "transport"}


@dataclass(eq=False)
class RosterUnit:
    group: ModelGroup
    entry: UnitEntry  # without its points, which are rounded over the whole army
    points: float


def units_of(top: Selection, groups: list[ModelGroup]) -> list[RosterUnit]:
    soldiers = {group: list(_soldiers(group)) for group in groups}
    under: dict[Selection, list[Soldier]] = {}
    for group in groups:
        for soldier in soldiers[group]:
            for row in soldier.found.path:
                under.setdefault(row, []).append(soldier)
    unknown = (row for row in top.walk() if row not in under and is_called_a_model(row))
    lost = {each for row in unknown for each in row.walk()}
    points = dict.fromkeys(groups, 0.0)
    # What is free before what was paid for, so that a squad has its own guns before its extras.
    for row, parent, bearers in sorted(_rows(top, None, [], under), key=lambda r: r[0].points > 0):
        shares = Counter(bearer.group for bearer in bearers)
        for group, share in shares.items():
            points[group] += row.points * share / len(bearers)
        notes = bearers[0].group.notes
        if row in lost:
            _name_the_lost(row, notes)
            continue
        played = arm(row, how_many(row, parent), bearers, notes)
        if any(group.sort == "character" for group in shares):
            played.add("independentcharacter")
        if row not in under or row.profiles or row.rules:
            equip(row, bearers, played, notes)
    return [
        RosterUnit(group, _entry(group, top, soldiers[group]), points[group]) for group in groups
    ]


def _name_the_lost(row: Selection, notes: Notes) -> None:
    """A model with no profile cannot play, and its weapons must not fall to the others."""
    if is_called_a_model(row):
        notes.say(f"{row.number} × {row.name} has no profile, and is dropped with all its gear.")
    for name in (*row.rules, *(profile.name for profile in row.profiles)):
        notes.drop("with a model", name)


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
        rules = {
            rule
            for rule in UNIT_RULES.values()
            if any(re.search(pattern, found.type) for pattern in rule.unit_types)
        }
        for _ in range(found.number):
            yield Soldier(group, found, entry, rules=set(rules))


def _rows(
    row: Selection,
    parent: Selection | None,
    bearers: list[Soldier],
    under: dict[Selection, list[Soldier]],
) -> Iterator[tuple[Selection, Selection | None, list[Soldier]]]:
    """Every row with the models that it is about. Wargear is about those of the row above."""
    if row in under:
        bearers = _principals(row, under[row])
    yield row, parent, bearers
    for child in row.children:
        yield from _rows(child, row, bearers, under)


def _principals(row: Selection, soldiers: list[Soldier]) -> list[Soldier]:
    """A squad's row is about the squad and not its transport; a character's, not his retinue."""
    own = [soldier for soldier in soldiers if soldier.found.selection is row]
    lead = (own or soldiers)[0].group
    if own and (lead.sort != "squad" or row is not lead.home):
        return own
    return [s for s in soldiers if (s.group.sort, s.group.home) == (lead.sort, lead.home)]


def _entry(group: ModelGroup, top: Selection, soldiers: Sequence[Soldier]) -> UnitEntry:
    if len(group.name) > LONGEST_NAME:
        group.notes.say(f"Its name is cut to {LONGEST_NAME} characters.")
    capacity = _capacity(group)
    alike = Counter(soldier.armed() for soldier in soldiers)
    rules = list(_rules(group, top, soldiers))
    if capacity:
        rules.append(TRANSPORT)
    return UnitEntry(
        name=printable(group.name, LONGEST_NAME),
        traits=words_of(rules),
        capacity=capacity,
        model=tuple(replace(model, count=number) for model, number in alike.items()),
    )


def _rules(group: ModelGroup, top: Selection, soldiers: Sequence[Soldier]) -> Iterator[UnitRule]:
    roles = [top.role] if top.role else top.categories
    if {"troops", "troop"} & set(map(letters, roles)):
        if not group.is_vehicle:
            yield SCORING
        elif group.name in (top.name, top.own_name):
            group.notes.say("It is Troops, but a vehicle never scores.")
    if group.sort != "squad":
        yield UNIT_RULES[group.sort]
    for rule in (
        r
        for r in UNIT_RULES.values()
        if r.only != ("creatures" if group.is_vehicle else "vehicles")
    ):
        having = [soldier for soldier in soldiers if rule in soldier.rules]
        if len(having) == len(soldiers):
            yield rule
        elif having:
            group.notes.say(f"Only some of its models have “{rule.word}”, so the unit does not.")
    for kind in dict.fromkeys(found.profile.values.get("type", "") for found in group.found):
        if set(re.findall(r"\w+", kind.lower())) - PLAIN_TYPES:
            group.notes.assume("Unit types that count only for the traits shown", kind)


def _capacity(group: ModelGroup) -> int:
    written = capacity_text(group.found[0]) if group.is_vehicle else None
    if written is None:
        return 0
    if not (seats := capacity_in(written)):
        group.notes.say(f"Its capacity is not given, and is taken to be {USUAL_CAPACITY}.")
    elif not written.rstrip(". ").lower().removesuffix(" models").isdigit():
        group.notes.say(f"Its capacity is “{written}”, which plays as {seats} models.")
    return bounded("capacity", RosterNumber(seats or USUAL_CAPACITY)).value
