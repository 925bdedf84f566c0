"""Reads an army from its TOML file, or from a list of squads such as `2 ranged, 2 tank`."""

import re
from collections.abc import Container, Iterable
from itertools import groupby
from typing import Any, NamedTuple

from engine.content.limits import LONGEST_NAME, MOST_MODELS
from engine.content.text import decode, is_roster, printable, quoted
from engine.content.toml_files import read_toml
from engine.content.validation import Faults, validate
from engine.core.army import Army, UnitEntry
from engine.core.profiles import LARGEST_UNIT
from engine.core.refusals import BadSetup
from engine.rulesets import rules_named
from engine.setup import MOST_UNITS_A_SIDE

ONLY_IN_SCENARIOS = {"extends", "table", "zones", "victory"}
# `++ Harbour Watch [170Pts] ++`, or `Wardens (90 points)`
TEXT_EXPORT = re.compile(
    r"[\[(] ?[0-9][0-9,. /]{0,14}(pts?|points)[\]),]|created with (battlescribe|new ?recruit)",
    re.IGNORECASE,
)


class Imported(NamedTuple):
    army: Army
    warnings: tuple[str, ...]


def read_army_or_roster(data: bytes, filename: str = "") -> Imported:
    """An army in any form that people list one in, recognised by its content."""
    if not is_roster(data):
        text, warnings = decode(data)
        if TEXT_EXPORT.search(text) and not re.search(r"(?i)format\W{0,3}=|\[\[unit", text):
            raise BadSetup(
                "This is a text export, which holds no profiles; attach the .rosz that "
                "BattleScribe or New Recruit saves."
            )
        return Imported(army_from(read_toml(text)), warnings)
    # Every start of the program reads TOML, and few need the parsers of ZIP and XML.
    from engine.content.roster.army import read_roster

    return Imported(*read_roster(data, filename))


def army_from(document: dict[str, Any]) -> Army:
    if keys := ONLY_IN_SCENARIOS & document.keys():
        raise BadSetup(f"It has the key “{min(keys)}”, so it is a scenario and not an army.")
    faults = Faults()
    values, _ = validate(document, Army, faults)
    if "rules" in values:
        with faults.at("rules"):
            rules_named(values["rules"])
    if values.get("unit") == ():
        faults.add("unit", "An army needs at least one unit.")
    check_squad_words(values.get("squad", {}), faults)
    if values.get("squad") and any(entry.model for entry in values.get("unit", ())):
        faults.add("squad", "Squad types are for a skirmish, whose units list no models.")
    sizes = [sum(model.count for model in entry.model) for entry in values.get("unit", ())]
    for number, size in enumerate(sizes, 1):
        if size > LARGEST_UNIT:
            faults.add(f"unit {number}", f"It has {size} models, and the limit is {LARGEST_UNIT}.")
    if sum(sizes) > MOST_MODELS:
        faults.add("", f"The army has {sum(sizes)} models, and the limit is {MOST_MODELS}.")
    faults.refuse_if_any()
    return Army(**values)


SQUAD_WORD = r"[^\W\d][\w-]*"
SQUADS_IN_A_LIST = re.compile(rf"(?:([0-9]{{1,4}})\s*(?:[x×]\s+|×)?)?({SQUAD_WORD})")
EXAMPLE = "Write a list such as “2 ranged, 2 tank”."


def check_squad_words(words: Iterable[str], faults: Faults) -> bool:
    unfit = [word for word in words if not is_squad_word(word)]
    for word in unfit:
        faults.add(f"squad, {word}", "A type is one word, such as pikemen or siege-crew.")
    return not unfit


def is_squad_word(word: str) -> bool:
    """Whether a type of this name could stand in a list."""
    return bool(re.fullmatch(SQUAD_WORD, word)) and word != "and"


def listed_squads(choice: str, rules: str, known: Container[str]) -> Army:
    """A known type may be in the plural. An unknown one is left for the rule set to refuse."""
    if re.search("[0-9]", SQUADS_IN_A_LIST.sub("", choice.lower())):
        raise BadSetup(f"{quoted(choice)} has a number with no squad after it. {EXAMPLE}")
    types: list[str] = []
    for number, word in SQUADS_IN_A_LIST.findall(choice.lower()):
        plural = word not in known and word.removesuffix("s") in known
        if word != "and":
            types += [word.removesuffix("s") if plural else word] * int(number or 1)
        if len(types) > MOST_UNITS_A_SIDE:
            raise BadSetup(f"A side takes at most {MOST_UNITS_A_SIDE} squads.")
    if not types:
        raise BadSetup(f"{quoted(choice)} names no squads. {EXAMPLE}")
    name = ", ".join(f"{len(list(alike))} {word}" for word, alike in groupby(types))
    units = tuple(UnitEntry(type=word) for word in types)
    return Army(name=printable(name, LONGEST_NAME), rules=rules, unit=units)
