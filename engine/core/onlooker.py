"""The public face of a game. Every Scene is made here, and reads nothing private."""

from engine.core.scene import Group, Kind, Kit, Mark, Roll, Scene, Sign
from engine.core.special_rules import FLIES
from engine.core.state import State
from engine.core.table import Shelter, best_cover
from engine.core.units import Unit
from engine.core.victory import score_of, victory_of


def scene_of(
    state: State,
    kind: Kind = "board",
    headline: str = "",
    outcome: str = "",
    rolls: tuple[Roll, ...] = (),
    marks: tuple[Mark, ...] = (),
) -> Scene:
    victory = victory_of(state.scenario)
    shelters = state.scenario.shelters
    return Scene(
        title=state.scenario.name,
        table=state.table,
        blockade=state.blockade,
        goal=victory.goal_zone(),
        emblem=state.ledger.emblem,
        turn=state.turn,
        turns=state.last_turn,
        side=state.side,
        waiting=state.waiting,
        asks=state.asks,
        winner=state.result.winner if state.result else None,
        groups=tuple(
            _group(state, unit, victory.is_flagged(unit), shelters) for unit in state.living()
        ),
        score=score_of(state),
        kind=kind,
        headline=headline,
        outcome=outcome,
        rolls=rolls,
        marks=marks,
        parapets=state.scenario.parapets,
        objectives=victory.markers(state),
        cover_saves=state.ledger.cover_saves,
    )


def _group(state: State, unit: Unit, flagged: bool, shelters: list[Shelter]) -> Group:
    return Group(
        id=unit.id,
        side=unit.side,
        name=unit.name,
        pieces=tuple(model.piece for model in unit.models if model.place),
        left=len(unit.models),
        size=unit.size,
        facing=unit.facing,
        conditions=unit.status.conditions(),
        scoring=flagged,
        inside=unit.inside,
        joined=unit.joined,
        kit=kit_of(unit),
        signs=_signs(state, unit),
        cover=best_cover(shelters, state.party_places(unit)) if shelters else None,
    )


def kit_of(unit: Unit) -> Kit:
    profile = unit.models[0].profile
    if not profile.armour:
        return Kit(unit.has(FLIES))
    guns = [(weapon.range, weapon.s) for weapon in profile.weapons if weapon.kind != "melee"]
    best = sorted(guns, key=lambda gun: -gun[1])[:2]
    return Kit(unit.has(FLIES), unit.capacity > 0, profile.armour[0], tuple(best))


def _signs(state: State, unit: Unit) -> tuple[Sign, ...]:
    """A unit's status speaks for the characters that have joined it."""
    strays = state.pending.step.at_stake() if state.pending else ()
    sign = state.units[unit.joined or unit.id].status.sign
    signs: list[Sign] = [
        "stray" if strays and model.key in strays else sign(model.number)
        for model in unit.models
        if model.place
    ]
    return tuple(signs) if any(signs) else ()
