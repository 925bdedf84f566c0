"""Imports an army or a scenario that somebody sent, and checks that it can be played.

Nothing here opens a file of theirs.
"""

from collections.abc import Iterable
from itertools import accumulate, cycle, islice

from msgspec.structs import replace

from engine import setup
from engine.content.army_file import Imported, read_army_or_roster
from engine.content.library import (
    armies_of_rules,
    choose_army,
    draft_scenario,
    muster_alone,
    usual_squads,
)
from engine.content.scenario_file import Draft
from engine.content.validation import Faults
from engine.core.army import Army
from engine.core.orders import Attack
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.sides import SIDES, Side
from engine.core.special_rules import SCORING
from engine.core.state import State
from engine.core.turns import most_turns
from engine.core.units import Unit
from engine.core.victory import Playtest, victory_of
from engine.rulesets import rules_of
from engine.scattering import scattered
from engine.setup import lined_up, size_faults
from engine.victory import PLAIN_VICTORY


def import_army(data: bytes, filename: str = "", scenarios: Iterable[Scenario] = ()) -> Imported:
    """Our TOML or any roster, recognised by its content. Its rule set can muster the army.

    `filename` only names a roster that has no name. `scenarios` are those besides the bundled
    ones whose own squad types the army may use.
    """
    army, warnings = read_army_or_roster(data, filename)
    return Imported(army, (*(f"The army: {bar}" for bar in bars_to(army, scenarios)), *warnings))


def bars_to(army: Army, scenarios: Iterable[Scenario] = ()) -> list[str]:
    """What keeps an army out of the usual game. Raises BadSetup if no game could take it."""
    state = muster_alone(army, scenarios)
    if too_large := list(size_faults("It", state.living())):
        return too_large
    scenario = state.scenario
    lined_up(replace(scenario, points=None, squads=None, victory=PLAIN_VICTORY), "west", army)
    barred: dict[str, None] = {}
    for side in SIDES:
        try:  # the number of squads is the only limit that a player picks a scenario by
            lined_up(replace(scenario, squads=None), side, army)
        except BadSetup as refusal:
            barred[str(refusal)] = None
    return list(barred)


def import_scenario(data: bytes) -> Scenario:
    """Read and fully checked. The refusal lists every fault, one a line."""
    faults = Faults()
    draft = draft_scenario(data, faults)
    _check_playable(draft, faults)
    faults.refuse_if_any()
    return draft.scenario


def _check_playable(draft: Draft, faults: Faults) -> None:
    scenario, left_out = draft
    if left_out & {"squad", "squads", "points", "unit"}:
        return  # without these, whatever army was tried would be the wrong one
    if not usual_squads(scenario.rules):
        for key, value in (("squads", scenario.squads), ("squad", scenario.squad_types)):
            if value:
                faults.add(key, f"The {scenario.rules} rules have no squads. Remove this key.")
    last = most_turns(scenario.house)
    if scenario.turn > last and "house" not in left_out:
        faults.add("turn", f"Play starts in turn {scenario.turn}, but ends after turn {last}.")
    with faults.at("house"):
        scattered(scenario, "")
    states = _placed(scenario, faults) if scenario.units else _deployed(scenario, faults)
    if left_out & {"event", "house", "turn"}:
        return
    playtest = Playtest(scenario, states, max(last, scenario.turn), _pace, _attacks_blockade)
    for fault in victory_of(scenario).scenario_faults(playtest):
        faults.add("victory", fault)


def _pace(state: State, side: Side) -> float:
    """The most that a side's unit covers in a turn, in any army that is known to be allowed."""
    scenario, rules = state.scenario, rules_of(state)
    reaches = (r for unit in state.on_table(side) for r in rules.reach(state, unit))
    paces = [reach.inches for reach in reaches if reach.label != "range"]
    units = state.living(side)
    if not scenario.units:
        armies = armies_of_rules(scenario.rules)
        units += [
            unit for army in armies for unit in setup.unchecked_army(scenario, side, army).living()
        ]
        paces += [squad.move for squad in scenario.squad_types.values()]
    return max([*paces, *(model.profile.move for unit in units for model in unit.models)])


def _attacks_blockade(state: State, unit: Unit) -> bool:
    return rules_of(state).knows(unit, Attack(unit.id, "blockade"))


def _placed(scenario: Scenario, faults: Faults) -> dict[Side, State]:
    with faults.at(""):
        return dict.fromkeys(SIDES, setup.position(scenario))
    return {}


def _deployed(scenario: Scenario, faults: Faults) -> dict[Side, State]:
    """Each side's army on the table, if it gets that far."""
    states = {}
    for side in SIDES:
        with faults.at(f"armies, {side}" if side in scenario.armies else "rules"):
            state, name = _tried_with(scenario, side)
            with faults.at(f"zones, {side}"):
                states[side] = setup.set_up(state, side, name)
    return states


def _tried_with(scenario: Scenario, side: Side) -> tuple[State, str]:
    """The side's default army, or else the smallest bundled one, cut to the scenario's limits."""
    if side in scenario.armies:
        army = choose_army(None, scenario, side)
        return setup.lined_up(scenario, side, army), army.name
    armies = (_cut_to_fit(army, scenario) for army in armies_of_rules(scenario.rules))
    states = [setup.unchecked_army(scenario, side, army) for army in armies]
    if not states:
        raise BadSetup("There is no bundled army for these rules to try it with.")
    smallest = min(states, key=lambda state: sum(unit.size for unit in state.living()))
    return smallest, "a small army"


def _cut_to_fit(army: Army, scenario: Scenario) -> Army:
    # Those who score are the last to be left at home, and everybody walks.
    entries = sorted(army.unit, key=lambda entry: not entry.has(SCORING))
    entries = [replace(entry, joins=None, rides=None) for entry in entries]
    if scenario.squads:
        entries = list(islice(cycle(entries), scenario.squads))
    if scenario.points is not None:
        totals = accumulate(entry.points for entry in entries)
        entries = entries[: max(sum(total <= scenario.points for total in totals), 1)]
    return replace(army, unit=tuple(entries))
