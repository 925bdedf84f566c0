"""The bundled scenarios and armies, and reading a file that may extend or name them."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from typing import Any, Literal

from msgspec.structs import replace

from engine.content.army_file import listed_squads, read_army_or_roster
from engine.content.limits import LONGEST_NAME
from engine.content.resizing import resized
from engine.content.scenario_file import Draft, draft_from, overlaid, without_outgrown_armies
from engine.content.text import decode, is_roster, quoted
from engine.content.toml_files import read_toml
from engine.content.validation import Faults
from engine.core.army import Army
from engine.core.prose import listed
from engine.core.refusals import BadSetup, did_you_mean
from engine.core.scenario import POINTS, Scenario
from engine.core.sides import Side
from engine.core.state import State
from engine.offloading import offloaded
from engine.rulesets import rules_of
from engine.setup import check_army, unchecked_army, with_house

BundleFolder = Literal["scenarios", "armies"]


def bundled_names(folder: BundleFolder) -> list[str]:
    names = (file.name for file in (files("engine.content") / folder).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def bundled_file(folder: BundleFolder, name: str) -> bytes:
    names = bundled_names(folder)
    if (slug := _slug(name)) not in names:
        hint = did_you_mean(slug[:LONGEST_NAME], names) or f" The bundled ones are {listed(names)}."
        what = "army" if folder == "armies" else "scenario"
        raise BadSetup(f"There is no {what} {quoted(name)}.{hint}")
    return (files("engine.content") / folder / f"{slug}.toml").read_bytes()


@lru_cache
def bundled_scenario(name: str) -> Scenario:
    return read_scenario(bundled_file("scenarios", name))


@lru_cache
def bundled_army(name: str) -> Army:
    return read_army(bundled_file("armies", name))


def read_scenario(data: bytes) -> Scenario:
    """Every value is checked. `import_scenario` also checks that it can be played and won."""
    faults = Faults()
    draft = draft_scenario(data, faults)
    faults.refuse_if_any()
    return draft.scenario


def draft_scenario(data: bytes, faults: Faults) -> Draft:
    if is_roster(data):
        raise BadSetup("It is a ZIP, XML or JSON file, as a roster is. A scenario is TOML.")
    document = read_toml(decode(data).text)
    base, own_armies = document.get("extends"), document.get("armies", {})
    scenario, left_out = draft_from(_extended(document), faults)
    if base:
        scenario = without_outgrown_armies(scenario, bundled_scenario(base), own_armies)
    return Draft(with_house(scenario, {}), left_out)


def read_army(data: bytes) -> Army:
    """An army file or a roster. `import_army` also tells what a roster lost on the way."""
    return read_army_or_roster(data).army


def choose_army(choice: str | None, scenario: Scenario, side: Side) -> Army:
    """The scenario's default, a bundled army, or a list of squads such as `2 ranged, 2 tank`.

    A bundled army is cut down or filled up, if the house rule `points` sets the size.
    """
    if choice is None:
        if side not in scenario.armies:
            raise BadSetup(f"{scenario.name} has no default army for {side}. Choose one.")
        choice = scenario.armies[side]
    if _slug(choice) in bundled_names("armies") or not (usual := usual_squads(scenario.rules)):
        army, size = bundled_army(choice), scenario.house.get(POINTS.key)
        return _sized(army, int(size), scenario) if size else army
    return listed_squads(choice, scenario.rules, usual | scenario.squad_types.keys())


def _sized(army: Army, size: int, scenario: Scenario) -> Army:
    """A part of an army may cost more by the formula than its units claim."""
    cut = resized(army, size)
    while scenario.formula_prices and cut.points:
        mustered = unchecked_army(scenario, "west", cut)
        smaller = resized(army, cut.points - 1)
        if rules_of(mustered).army_price(mustered.living()) <= size or smaller.points >= cut.points:
            break
        cut = smaller
    return cut


@offloaded
def armies_for(scenario: Scenario, side: Side) -> dict[str, Army]:
    """The armies that this side could take, its default first, by what `choose_army` calls them."""
    default = [scenario.armies[side]] if side in scenario.armies else []
    fitting = {}
    for name in dict.fromkeys([*default, *bundled_names("armies")]):
        try:
            army = choose_army(name, scenario, side)
            check_army(scenario, side, army)
        except BadSetup:
            continue
        fitting[name] = army
    return fitting


def armies_of_rules(rules: str) -> list[Army]:
    armies = map(bundled_army, bundled_names("armies"))
    return [army for army in armies if army.rules == rules]


def usual_squads(rules: str) -> set[str]:
    """The squad types that a rule set's bundled armies use: empty if it has no squads."""
    return {entry.type for army in armies_of_rules(rules) for entry in army.unit if entry.type}


def _slug(name: str) -> str:
    return "-".join(unicodedata.normalize("NFKC", name).lower().split())


def _extended(document: dict[str, Any]) -> dict[str, Any]:
    if "extends" not in document:
        return document
    name = document.pop("extends")
    try:
        data = bundled_file("scenarios", name if isinstance(name, str) else "")
    except BadSetup as fault:
        raise BadSetup(f"extends: {fault}") from None
    return overlaid(_extended(read_toml(decode(data).text)), document)


def muster_alone(army: Army, scenarios: Iterable[Scenario] = ()) -> State:
    """An army outside any game, with the squad types of these scenarios or the bundled ones."""
    known = [*scenarios, *map(bundled_scenario, bundled_names("scenarios"))]
    suitable = [replace(each, units=()) for each in known if each.rules == army.rules]
    if not suitable:
        raise BadSetup(f"No scenario is played by the {army.rules} rules.")
    types = {entry.type for entry in army.unit}
    # A scenario's own types may replace the usual ones, so take the plainest that will do.
    best = min(suitable, key=lambda s: (-len(types & s.squad_types.keys()), len(s.squad_types)))
    return unchecked_army(allowing(army, best), "west", army)


def allowing(army: Army, scenario: Scenario) -> Scenario:
    """The scenario with the house rule that the army's home-made squads need, if it has any."""
    return with_house(scenario, {"homemade": "on"}) if army.homemade else scenario
