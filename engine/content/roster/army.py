"""A whole roster as an army."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from engine.content.limits import LONGEST_NAME, MOST_MODELS, MOST_UNITS, NUMBERS
from engine.content.roster.grouping import group_models
from engine.content.roster.models import find_models
from engine.content.roster.parsing import parse
from engine.content.roster.tree import Notes, Roster, Selection, check_edition, roster_from
from engine.content.roster.units import RosterUnit, units_of
from engine.content.text import printable
from engine.core.army import Army, UnitEntry
from engine.core.refusals import BadSetup
from engine.core.special_rules import MONSTER

RULES = "battle"  # the rule set with the classic profile


def read_roster(data: bytes, filename: str) -> tuple[Army, tuple[str, ...]]:
    """The army, and a line for everything that was dropped or approximated."""
    document, encoding_warnings = parse(data)
    roster, notes = roster_from(document), Notes()
    check_edition(roster)
    for rule in roster.rules:
        notes.drop("rules", rule)
    units = _units(roster, notes)
    entries, extra = _priced(roster, units, notes)
    stem = re.split(r"[/\\]", filename)[-1].rsplit(".", 1)[0]
    name = printable(roster.name or stem, LONGEST_NAME) or "Roster"
    subjects = [("The army", notes)]
    subjects += [(f"{n} {unit.entry.name}", unit.group.notes) for n, unit in enumerate(units, 1)]
    # What changes the army most comes first, for a reader who stops early.
    warnings = [f"{subject}: {line}" for subject, its in subjects for line in its.sentences()]
    warnings += [f"{subject}: {line}" for subject, its in subjects for line in its.lists()]
    army = Army(name=name, rules=RULES, extra_points=extra, unit=tuple(entries))
    return army, (*encoding_warnings, *warnings)


def _units(roster: Roster, notes: Notes) -> list[RosterUnit]:
    units: list[RosterUnit] = []
    models = 0
    for top in roster.selections:
        lost = Notes()
        found = find_models(top, lost)
        models += sum(each.number for each in found)
        if models > MOST_MODELS:
            raise BadSetup(f"The roster has more than {MOST_MODELS} models, the limit.")
        if not found:
            _drop(top, notes)
            continue
        groups = group_models(found)
        groups[0].notes = lost
        if len(units) + len(groups) > MOST_UNITS:
            raise BadSetup(f"The roster has more than {MOST_UNITS} units, the limit.")
        family = units_of(top, groups)
        _pair_up(family, first=len(units) + 1)
        units += family
    if not units:
        raise BadSetup("The roster has profiles, but no model that uses one.")
    return units


def _drop(top: Selection, notes: Notes) -> None:
    rows = list(top.walk())
    points = sum(row.points for row in rows)
    if points or top.kind in ("model", "unit"):
        notes.say(f"{top.name}, {points:g} points, has no profile for a model, and is dropped.")
    for row in rows:
        notes.drop("rows that are no models", row.name)
        for rule in row.rules:
            notes.drop("rules", rule)
        for profile in row.profiles:
            notes.drop("wargear", profile.name)


def _pair_up(family: Sequence[RosterUnit], first: int) -> None:
    """A character starts with his retinue, and a squad in the transport that was bought for it."""
    numbered = list(enumerate(family, first))
    squads = [(number, unit) for number, unit in numbered if unit.group.sort == "squad"]
    characters = [unit for unit in family if unit.group.sort == "character"]
    party = {number: [unit] for number, unit in squads}
    if len(squads) == 1:
        for character in characters:
            character.entry = replace(character.entry, joins=squads[0][0])
            party[squads[0][0]].append(character)
    elif not squads:
        party = {number: [unit] for number, unit in numbered if unit in characters}
    waiting = list(party.values())
    for number, transport in numbered:
        around = transport.group.found[0].path[:-1]
        owners = [riders for riders in waiting if riders[0].group.home in around]
        if not (transport.entry.capacity and owners):
            continue
        riders = max(owners, key=lambda riders: around.index(riders[0].group.home))
        too_big = any(unit.entry.has(MONSTER) for unit in riders)
        if too_big or sum(unit.group.size for unit in riders) > transport.entry.capacity:
            transport.group.notes.say(f"{riders[0].entry.name} does not fit, and starts on foot.")
        else:
            riders[0].entry = replace(riders[0].entry, rides=number)
            waiting.remove(riders)


def _priced(
    roster: Roster, units: Sequence[RosterUnit], notes: Notes
) -> tuple[list[UnitEntry], int]:
    """The entries with whole points, and the points that were spent on no unit."""
    entries, exact, given = [], 0.0, 0
    for unit in units:
        exact += unit.points
        # Rounding the running total keeps halves of a point from adding up to a wrong sum.
        points = max(round(exact) - given, 0)
        entries.append(replace(unit.entry, points=points))
        given += points
    total = round(sum(row.points for top in roster.selections for row in top.walk()))
    if max(total, given) > NUMBERS["points"][1]:
        raise BadSetup(f"The roster costs more than {NUMBERS['points'][1]:,} points, the limit.")
    extra = max(total - given, 0)
    if roster.points is not None and round(roster.points) != given + extra:
        notes.say(f"The roster states {roster.points:g} points, but counts as {given + extra}.")
    return entries, extra
