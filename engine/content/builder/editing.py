"""Changes an army one step at a time. Each function returns a new army, or raises BadSetup.

Every unit can be mustered after every step, so each always has a price and a picture. What is
wrong with the army as a whole is allowed, and is for `review` to say.
"""

import itertools
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from engine.battle.army.muster import muster
from engine.content.army_file import is_squad_word
from engine.content.library import usual_squads
from engine.content.limits import LONGEST, MOST_MODELS, NUMBERS
from engine.content.traits import HOMES
from engine.core.army import Army, ModelEntry, UnitEntry
from engine.core.profiles import MOST_WEAPONS, SquadType, Weapon
from engine.core.refusals import BadSetup
from engine.core.special_rules import SpecialRule, UnitRule
from engine.rulesets import rules_named
from engine.setup import MOST_UNITS_A_SIDE

# A unit, a kind of model in it, and a weapon of that, as far as needed. Each counts from 0.
ArmyPath = tuple[int, ...]
ArmyPart = UnitEntry | ModelEntry | Weapon
Whole = TypeVar("Whole", bound=Struct)

LEVELS = ("unit", "model", "weapons")
OWNERS = ("unit", "model", "weapon")  # of special rules, as `traits.HOMES` calls them


def part_at(army: Army, path: ArmyPath) -> Any:
    part: Any = army
    for key, place in zip(LEVELS, path, strict=False):
        part = getattr(part, key)[place]
    return part


def put(army: Army, path: ArmyPath, *parts: ArmyPart) -> Army:
    """Put these in place of one part. The unit's points move as far as the formula's price does."""
    changed = _spliced(army, path, parts)
    before, after = army.unit[path[0]], changed.unit[path[0]]
    if after.type:
        return changed
    if any(len(model.weapons) > MOST_WEAPONS for model in after.model):
        raise BadSetup(f"A model carries at most {MOST_WEAPONS} weapons.")
    _check_models(changed)
    points = _price(army, after, path[0] + 1)
    if before.points:
        points += before.points - _price(army, before, path[0] + 1)
    return _spliced(changed, path[:1], [_costing(after, points)])


def amend(army: Army, /, path: ArmyPath, **values: Any) -> Army:
    changed = replace(part_at(army, path), **values)
    return put(army, path, changed) if path else cast(Army, changed)


def remove(army: Army, path: ArmyPath) -> Army:
    """Those who were with a unit that goes, or inside it, start by themselves."""
    if path[1:]:
        return put(army, path)
    kept = [number for number in range(1, len(army.unit) + 1) if number != path[0] + 1]
    numbers: dict[int | None, int] = {old: new for new, old in enumerate(kept, 1)}
    units = (army.unit[number - 1] for number in kept)
    renumbered = (replace(u, joins=numbers.get(u.joins), rides=numbers.get(u.rides)) for u in units)
    return replace(army, unit=tuple(renumbered))


def add_unit(army: Army, entry: UnitEntry, homemade: SquadType | None = None) -> Army:
    if len(army.unit) >= MOST_UNITS_A_SIDE:
        raise BadSetup(f"A game takes at most {MOST_UNITS_A_SIDE} units a side. Remove one first.")
    entry = replace(entry, joins=None, rides=None)
    if entry.model and not entry.points:
        entry = _costing(entry, _price(army, entry))
    _check_models(larger := replace(army, unit=(*army.unit, entry)))
    return with_type(larger, len(army.unit), homemade) if homemade else larger


def arm(army: Army, path: ArmyPath, weapon: Weapon) -> Army:
    """Put a weapon in place of the one at the path, or give it to the model at the path."""
    if path[2:]:
        return put(army, path, weapon)
    return amend(army, path, weapons=(*part_at(army, path).weapons, weapon))


def split_off(army: Army, path: ArmyPath) -> Army:
    """Make one of several models a kind of its own, which can then be armed differently."""
    model = part_at(army, path)
    return put(army, path, replace(model, count=model.count - 1), replace(model, count=1))


def start_with(army: Army, unit: int, joins: int | None = None, rides: int | None = None) -> Army:
    """Whoever rode in that transport gets out."""
    units = (replace(u, rides=None) if rides and u.rides == rides else u for u in army.unit)
    entry = replace(army.unit[unit], joins=joins, rides=rides)
    return _spliced(replace(army, unit=tuple(units)), (unit,), [entry])


def priced_by_formula(army: Army) -> Army:
    units = tuple(_costing(entry, _price(army, entry)) for entry in army.unit)
    return replace(army, unit=units)


def with_type(army: Army, unit: int, squad: SquadType) -> Army:
    """Give a squad a home-made type, which the army gains unless it has it."""
    word = next((word for word, own in army.squad.items() if own == squad), None)
    types = army.squad
    if not word:
        if len(types) >= LONGEST["squad"]:
            types = {word: own for word, own in types.items() if own in army.homemade}
        if len(types) >= LONGEST["squad"]:
            raise BadSetup(f"An army has at most {LONGEST['squad']} squad types of its own.")
        taken = {*types, *usual_squads(army.rules), *(entry.type or "" for entry in army.unit)}
        word = _word_for(squad.name, taken)
    return amend(replace(army, squad=types | {word: squad}), (unit,), type=word)


def rules_for(army: Army, path: ArmyPath) -> list[SpecialRule]:
    """The special rules that a unit, model or weapon has, or could be given."""
    traits, unit = part_at(army, path).traits, army.unit[path[0]]
    held = {trait.partition(" ")[0] for trait in traits}
    unfit = "creatures" if unit.model[0].armour else "vehicles"
    fitting = []
    for word, rule in sorted(HOMES[OWNERS[len(path) - 1]].items()):
        with suppress(BadSetup):
            if word not in held:
                if isinstance(rule, UnitRule) and rule.only == unfit:
                    continue
                tried = replace(part_at(army, path), traits=(*traits, word))
                muster(_spliced(army, path, [tried]).unit[path[0]], 1, "west")
            fitting.append(rule)
    return fitting


def with_rules(army: Army, path: ArmyPath, offered: Iterable[str], chosen: list[str]) -> Army:
    """Of the rules offered, it has just those chosen. One that it had keeps its number."""
    held = {trait.partition(" ")[0]: trait for trait in part_at(army, path).traits}
    dropped = set(offered) - set(chosen)
    words = (word for word in dict.fromkeys([*held, *chosen]) if word not in dropped)
    return amend(army, path, traits=tuple(held.get(word, word) for word in words))


def _spliced(whole: Whole, path: ArmyPath, parts: Iterable[ArmyPart], depth: int = 0) -> Whole:
    items, place = getattr(whole, LEVELS[depth]), path[depth]
    if path[depth + 1 :]:
        parts = [_spliced(items[place], path, parts, depth + 1)]
    return replace(whole, **{LEVELS[depth]: (*items[:place], *parts, *items[place + 1 :])})


def _price(army: Army, entry: UnitEntry, number: int = 1) -> int:
    return rules_named(army.rules).price(muster(entry, number, "west"))


def _costing(entry: UnitEntry, points: int) -> UnitEntry:
    """Within what a file may say, so that an export can be imported."""
    return replace(entry, points=min(max(points, 1), int(NUMBERS["points"][1])))


def _check_models(army: Army) -> None:
    if sum(model.count for entry in army.unit for model in entry.model) > MOST_MODELS:
        raise BadSetup(f"An army has at most {MOST_MODELS:,} models.")


def _word_for(name: str, taken: set[str]) -> str:
    stem = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:40]
    stem = stem if is_squad_word(stem) else "home-made"
    words = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(word for word in words if word not in taken)
