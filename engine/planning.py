"""What a player weighs up before an order: what a move leads to, and what rules one out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from engine import referee
from engine.core import orders as o
from engine.core.dice import SeededDice
from engine.core.geometry import within
from engine.core.measuring import least_gap
from engine.core.prose import listed
from engine.core.refusals import Refusal
from engine.core.sides import other, player
from engine.core.sight import cover_of, cover_save_words
from engine.core.state import State
from engine.core.turns import most_turns
from engine.core.units import Unit
from engine.core.victory import victory_of
from engine.offloading import offloaded
from engine.rulesets import rules_of

MOST_NAMED = 3  # in a longer list, units go by their numbers alone


def outlook(state: State, moved: Iterable[int]) -> Iterator[str]:
    """What units that have just moved can attack, and who could reach them in the next turn."""
    units = [unit for unit in state.on_table() if unit.id in moved and unit.joined is None]
    if state.result or state.deploying or not units:
        return
    yield from _openings(state, units)
    if (state.turn, state.side) != (most_turns(state.scenario.house), state.scenario.last):
        yield _dangers(state, units)


def ground_gained(before: State, after: State, moved: Iterable[int]) -> Iterator[str]:
    """The cover that a move finds or leaves, and the objectives whose standing it changes."""
    covered: dict[str, list[o.Target]] = defaultdict(list)
    for unit in (unit for unit in after.on_table() if unit.id in moved):
        if cover := cover_of(after, unit):
            save = f": {cover_save_words(cover, unit.models)}" * after.ledger.cover_saves
            covered[save].append(unit.id)
        else:
            yield from _in_the_open(before, after, unit)
    for save, units in covered.items():
        yield f"{_named(after, units)} will be in cover{save}."
    markers = victory_of(after.scenario).markers
    for was, now in zip(markers(before), markers(after), strict=True):
        if now != was:
            held = f"held by {player(now.holder)}" if now.holder else "held by nobody"
            standing = "contested" if now.contested else held
            yield f"The objective in {after.table.square_at(now.at)} will be {standing}."


@offloaded
def held_back(state: State, movers: Sequence[int]) -> dict[int, str]:
    """Why each of the side's other units cannot move, in the words of the referee's refusal."""
    reasons = {}
    for unit in state.living(state.side):
        if unit.id not in movers and unit.joined is None:
            forward = o.Move((unit.id,), o.Heading(other(unit.side)))
            try:
                referee.apply(state, unit.side, forward, SeededDice(0))
                reasons[unit.id] = f"Unit {unit.id} has a queued order that waits on dice."
            except Refusal as refusal:
                reasons[unit.id] = str(refusal)
    return reasons


def _in_the_open(before: State, after: State, unit: Unit) -> Iterator[str]:
    if cover_of(before, before.units[unit.id]):
        yield f"{unit.title} will leave its cover."
    screened = [
        enemy.id
        for enemy in after.on_table(other(unit.side))
        if enemy.joined is None
        and cover_of(after, unit, after.party_models(enemy))
        and "shoot" in rules_of(after).threats(after, enemy)
    ]
    if screened:
        yield f"{unit.title} will be in cover from {_named(after, screened)}, as things stand."


def _openings(state: State, units: Sequence[Unit]) -> list[str]:
    targets: dict[int, dict[str, list[o.Target]]] = {unit.id: defaultdict(list) for unit in units}
    for order in (option.order for option in referee.options(state)):
        if isinstance(order, o.Assault) and order.unit in targets:
            targets[order.unit][rules_of(state).verb_of(order)].append(order.target)
    lines = [
        f"{unit.title if units[1:] else 'It'} can then "
        + "; or ".join(f"{verb} {_named(state, each, 'or')}" for verb, each in own.items())
        + "."
        for unit in units
        if (own := targets[unit.id])
    ]
    return lines or [f"{'They' if units[1:] else 'It'} can then attack nothing this turn."]


def _dangers(state: State, units: Sequence[Unit]) -> str:
    """By distance alone, so it may warn of an enemy whose way or line is blocked."""
    ours = [model for unit in units for model in state.party_models(unit)]
    able: dict[str, list[o.Target]] = defaultdict(list)
    for enemy in state.living(other(state.side)):
        if enemy.joined is None:
            gap = least_gap(ours, state.party_models(state.units[enemy.inside or enemy.id]))
            for verb, reach in rules_of(state).threats(state, enemy).items():
                if within(gap, reach):
                    able[verb].append(enemy.id)
    who = "them" if units[1:] else "it"
    if not able:
        return f"No enemy can reach {who} next turn."
    ways = (f"{_named(state, enemies)} could {verb} {who}" for verb, enemies in able.items())
    return f"Next turn, by distance, {'; '.join(ways)}."


def _named(state: State, targets: Sequence[o.Target], joint: str = "and") -> str:
    def name(target: o.Target) -> str:
        if target == "blockade":
            return "the blockade"
        return state.units[target].title if len(targets) <= MOST_NAMED else f"#{target}"

    return listed(map(name, targets), joint)
