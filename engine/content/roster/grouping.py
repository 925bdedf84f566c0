"""Models sorted into units. One row of a roster can hold a character, a retinue and a transport."""

import re
from dataclasses import dataclass, field
from typing import Literal

from engine.content.roster.models import ModelRow, words
from engine.content.roster.notes import Notes
from engine.content.roster.numbers import amount
from engine.content.roster.tree import Selection, is_creature, is_model
from engine.content.text import letters

Sort = Literal["character", "squad", "walker", "tank"]
SQUAD = re.compile(r"\b(squad|squadron|mob|pack|team|brood|retinue|(body)?guard)s?\b")


@dataclass(eq=False)
class ModelGroup:
    """The models that will be one unit."""

    sort: Sort
    home: Selection  # the row that the roster treats as their unit
    found: list[ModelRow]
    name: str = ""
    notes: Notes = field(default_factory=Notes)

    @property
    def size(self) -> int:
        return sum(found.number for found in self.found)

    @property
    def is_vehicle(self) -> bool:
        return self.sort in ("walker", "tank")


def group_models(models: list[ModelRow]) -> list[ModelGroup]:
    """The models of one top-level row. Those whom each home is named for come first."""
    sizes: dict[Selection, int] = {}
    for found in models:
        for selection in found.path:
            sizes[selection] = sizes.get(selection, 0) + found.number
    vehicles = {found.selection for found in models if not is_creature(found.profile)}
    homes: dict[Selection, list[ModelRow]] = {}
    for found in models:
        homes.setdefault(_home(found, sizes, vehicles), []).append(found)
    return [group for home, its_own in homes.items() for group in _groups_in(home, its_own)]


def _home(found: ModelRow, sizes: dict[Selection, int], vehicles: set[Selection]) -> Selection:
    """The innermost row around a model that is a unit, or that a vehicle brings along."""
    for depth in range(len(found.path) - 1, 0, -1):
        selection, parent = found.path[depth], found.path[depth - 1]
        if parent in vehicles or (selection.kind == "unit" and _is_squad(selection, sizes)):
            return selection
    return found.path[0]


def _is_squad(selection: Selection, sizes: dict[Selection, int]) -> bool:
    """Some catalogues call every model of a squad a unit, but those have no models inside."""
    return sizes[selection] > 1 and any(child in sizes for child in selection.children)


def _groups_in(home: Selection, models: list[ModelRow]) -> list[ModelGroup]:
    creatures = [found for found in models if is_creature(found.profile)]
    apart = _serve_apart(home, creatures)
    heroes = {each.selection for each in creatures} if apart else _characters(home, creatures)
    groups = [
        ModelGroup("character", home, [found._replace(number=1)])
        for found in creatures
        if found.selection in heroes
        for _ in range(found.number)
    ]
    if rest := [found for found in creatures if found.selection not in heroes]:
        groups.append(ModelGroup("squad", home, rest))
    groups += _vehicles(home, [found for found in models if not is_creature(found.profile)])
    # A vehicle that is the row itself leads, whatever it brings along.
    groups.sort(key=lambda group: group.found[0].selection is not home)
    for group in groups:
        group.name = _name(group, leads=group is groups[0] and not apart)
        if group.sort == "squad" and group.size == 1 and SQUAD.search(group.name.lower()):
            group.notes.say("The roster lists only one model in it.")
    if apart:
        groups[0].notes.say(f"{home.name} is all characters, so each is a unit of its own.")
    return groups


def _serve_apart(home: Selection, creatures: list[ModelRow]) -> bool:
    """Several characters of one kind, such as medics, are bought together but are no squad."""
    return (
        sum(found.number for found in creatures) > 1
        and all("character" in found.type for found in creatures)
        and len({found.profile.name for found in creatures}) == 1
        and not SQUAD.search(home.name.lower())
    )


def _characters(home: Selection, creatures: list[ModelRow]) -> set[Selection]:
    """Those who are units of their own. A sergeant is a character too, but stays in his squad."""
    heroes = {
        found.selection
        for found in creatures
        if "independent" in found.type
        or (found.selection is not home and found.selection.is_independent)
    }
    if heroes or not creatures:
        return heroes
    shallowest = min(len(found.path) for found in creatures)
    leaders = [found for found in creatures if len(found.path) == shallowest]
    if home.is_independent:
        lead = max(leaders, key=lambda found: len(words(found.profile.name) & words(home.name)))
        return {lead.selection}
    lead, alone = leaders[0], len(creatures) == 1
    commands = alone or (lead.selection is home and home.kind == "model")
    return {lead.selection} if commands and lead.number == 1 and "character" in lead.type else set()


def _vehicles(home: Selection, models: list[ModelRow]) -> list[ModelGroup]:
    """Those of one sort make a squadron, but a transport is always a unit by itself."""
    groups: list[ModelGroup] = []
    squadrons: dict[Sort, ModelGroup] = {}
    for found in models:
        skill = amount(found.profile.values.get("ws", ""))
        sort: Sort = "walker" if skill and skill.value else "tank"
        if capacity_text(found) is not None:
            groups += [
                ModelGroup(sort, home, [found._replace(number=1)]) for _ in range(found.number)
            ]
        elif sort in squadrons:
            squadrons[sort].found.append(found)
        else:
            squadrons[sort] = ModelGroup(sort, home, [found])
            groups.append(squadrons[sort])
    return groups


def capacity_text(vehicle: ModelRow) -> str | None:
    """What a transport says that it carries. None if it is no transport."""
    # The row around a vehicle may hold this for it, unless that row is a model itself.
    around = [row for row in vehicle.path[-2:-1] if not any(map(is_model, row.profiles))]
    for row in (vehicle.selection, *around):
        for profile in row.profiles:
            text = profile.values.get("capacity", "")
            if letters(text) not in ("", "0", "none", "na"):
                return text
    return "" if "transport" in vehicle.type else None


def _name(group: ModelGroup, *, leads: bool) -> str:
    """Its home's, if it is whom that is named for; else that of the innermost row around it."""
    paths = (found.path for found in group.found)
    around = [rows[0] for rows in zip(*paths, strict=False) if len(set(rows)) == 1]
    row = group.home if leads else around[-1]
    if row is group.home and not leads and len(around) < len(group.found[0].path):
        return group.found[0].profile.name
    return row.own_name or re.sub(r"(?i)[\s,(]+compulsory\)?$", "", row.name)
