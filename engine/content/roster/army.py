"""A whole roster as an army."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count
from string import ascii_uppercase

from msgspec.structs import replace

from engine.content.limits import LONGEST_NAME, MOST_MODELS, MOST_UNITS, NUMBERS
from engine.content.roster.grouping import group_models
from engine.content.roster.models import find_models, known_profiles, words
from engine.content.roster.notes import Notes, warnings_of
from engine.content.roster.parsing import parse
from engine.content.roster.tree import Roster, Selection, check_edition, roster_from
from engine.content.roster.units import RosterUnit, units_of
from engine.content.text import letters, printable
from engine.core.army import Army, UnitEntry
from engine.core.refusals import BadSetup
from engine.core.special_rules import MONSTER

RULES = "battle"  # the rule set with the classic profile


def read_roster(data: bytes, filename: str) -> tuple[Army, tuple[str, ...]]:
    """The army, and lines that say what will play differently from the table."""
    document, encoding_warnings = parse(data)
    roster, notes = roster_from(document), Notes()
    check_edition(roster)
    units = _units(roster, notes)
    for rule in roster.rules:  # among them may be a glossary of what its units have
        if not any(unit.group.notes.keeps(rule) for unit in units):
            notes.drop(rule)
    entries, extra = _priced(roster, units, notes)
    names = list(_told_apart([entry.name for entry in entries]))
    stem = re.split(r"[/\\]", filename)[-1].rsplit(".", 1)[0]
    name = printable(roster.name or stem, LONGEST_NAME) or "Roster"
    named = tuple(replace(entry, name=own) for entry, own in zip(entries, names, strict=True))
    noted = [(own, u.entry.name, u.group.notes) for own, u in zip(names, units, strict=True)]
    army = Army(name=name, rules=RULES, extra_points=extra, unit=named)
    return army, (*encoding_warnings, *warnings_of(notes, noted))


def _told_apart(names: Sequence[str]) -> Iterator[str]:
    """Units of one name are lettered: `Wardens A`, `Wardens B`."""
    taken = Counter(map(str.casefold, names))
    for name in names:
        if taken[name.casefold()] == 1:
            yield name
            continue
        marks = chain(ascii_uppercase, map(str, count(len(ascii_uppercase) + 1)))
        lettered = (f"{printable(name, LONGEST_NAME - 4)} {mark}" for mark in marks)
        yield (free := next(each for each in lettered if each.casefold() not in taken))
        taken[free.casefold()] = 1


def _units(roster: Roster, notes: Notes) -> list[RosterUnit]:
    units: list[RosterUnit] = []
    models, known = 0, known_profiles(roster)
    for top in roster.selections:
        lost = Notes()
        found = find_models(top, known, lost)
        models += sum(each.number for each in found)
        if models > MOST_MODELS:
            raise BadSetup(f"The roster has more than {MOST_MODELS} models, the limit.")
        if not found:
            _drop(top, notes)
            continue
        groups = group_models(found)
        groups[0].notes.include(lost)
        if len(units) + len(groups) > MOST_UNITS:
            raise BadSetup(f"The roster has more than {MOST_UNITS} units, the limit.")
        family = units_of(top, groups)
        _pair_up(family, first=len(units) + 1)
        units += family
    if not units:
        raise BadSetup("The roster has profiles, but no model that uses one.")
    return units


def _drop(top: Selection, notes: Notes) -> None:
    """A row without models that costs nothing is a setting, but may bring rules for the army."""
    rows = list(top.walk())
    if points := sum(row.points for row in rows):
        notes.say(f"{top.name}, {points:g} points, has no profile for a model, and is dropped.")
        return
    # The rule of a heading is its help text.
    headings = {letters(name) for name in (top.role, *top.categories)}
    for row in rows[letters(top.name) in headings :]:
        for name in (*row.rules, *(profile.name for profile in row.profiles)):
            if letters(name) not in headings and not words(name) <= words(f"the {row.name}"):
                notes.drop(name)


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
        if too_big or sum(unit.seats for unit in riders) > transport.entry.capacity:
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
