"""Looking ahead for a player: what they can order next, and what an order would do."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from engine import planning, referee
from engine.core import orders as o
from engine.core.dice import BadDice, ScriptedDice
from engine.core.geometry import BEARINGS, Direction
from engine.core.measuring import least_gap
from engine.core.odds import PANEL_WORK, Budget, Odds
from engine.core.onlooker import scene_of
from engine.core.options import Option, target_label
from engine.core.prose import listed
from engine.core.refusals import Illegal, Refusal, Unreadable
from engine.core.scene import Aim, Scene, Spotlight, Trail
from engine.core.sides import Side, other
from engine.core.state import State
from engine.core.table import SQUARE, square_centre
from engine.core.units import Unit
from engine.core.victory import victory_of
from engine.core.words import Words
from engine.offloading import offloaded
from engine.rulesets import rules_of

MIDDLING_DIE = 3
MOST_AIMS = 15  # objectives and enemies that a move is offered toward


class Prospect(NamedTuple):
    """The position that a side's next order will meet, as far as can be told without dice."""

    state: State
    options: list[Option]


class Preview(NamedTuple):
    scene: Scene
    notes: tuple[str, ...]
    odds: Odds | None = None


class _MiddlingDice:
    def roll(self, sides: int = 6) -> int:
        return MIDDLING_DIE


@offloaded
def prospect(state: State, side: Side) -> Prospect:
    """For the side whose turn it is, this looks past any decision to the end of its queue."""
    if state.result or side != state.side:
        return Prospect(state, [])
    ahead = replace(state, pending=None)
    unknown: set[int] = set()  # units whose queued orders wait on dice
    for queued in state.private[side].queue:
        if isinstance(queued.order, o.End):
            return Prospect(ahead, [])
        try:
            after = referee.apply(ahead, side, queued.order, ScriptedDice([])).state
        except (BadDice, Refusal):
            unknown.update(o.units_of(queued.order))
        else:
            ahead = replace(after, pending=None)
    options = referee.options(ahead)
    return Prospect(ahead, [each for each in options if unknown.isdisjoint(o.units_of(each.order))])


@offloaded
def odds(state: State, order: o.Assault) -> Odds:
    """The chances of any unit's order, whoever's turn it is."""
    return _odds(state, order, None)


def _odds(state: State, order: o.Assault, budget: Budget | None) -> Odds:
    as_if = replace(state, side=state.unit(order.unit).side, pending=None)
    return rules_of(state).odds(as_if, order, budget)


@offloaded
def preview(state: State, order: o.Order) -> Preview:
    """Where an order would leave things, or its odds if they are cheap. Raises as it would."""
    after = referee.apply(state, state.side, order, _MiddlingDice())
    pictured = [event for event in after.events if event.pictured] or after.events
    if isinstance(order, o.Assault):
        first = pictured[0].scene
        approach = first.kind == "charge" and not first.rolls
        trails = [mark for mark in first.marks if isinstance(mark, Trail) and approach]
        base = first if approach else scene_of(state)
        chances = None
        with suppress(Illegal):
            chances = _odds(state, order, Budget(PANEL_WORK))
        target = "the blockade" if order.target == "blockade" else state.unit(order.target).title
        scene = replace(
            base,
            kind="preview",
            headline=f"{state.unit(order.unit).title}: {order.spoken} {target}",
            outcome=chances.summary if chances else "",
            marks=(*trails, Aim(order.unit, order.target)),
            waiting=state.waiting,
            asks=state.asks,
        )
        slowed = any(mark.slowed for mark in first.marks if isinstance(mark, Trail))
        if slowed:
            scene = replace(scene, outcome=" · ".join(filter(None, (scene.outcome, "slowed"))))
        return Preview(scene, ("It is slowed by difficult ground.",) * slowed, chances)
    notes = [detail for event in pictured for detail in event.details]
    notes += planning.ground_gained(state, after.state, o.units_of(order))
    notes += planning.outlook(replace(after.state, pending=None), o.units_of(order))
    if after.drawn:
        notes.append(f"This supposes a {MIDDLING_DIE} on each die.")
    trails = [m for event in pictured for m in event.scene.marks if isinstance(m, Trail)]
    last = pictured[-1].scene
    scene = replace(last, kind="preview", rolls=(), marks=tuple(trails) or last.marks)
    return Preview(scene, tuple(notes))


@offloaded
def options_of(state: State, unit: Unit) -> list[Option]:
    """What a unit could be ordered to do, were it its side's turn now."""
    if state.result or state.deploying:
        return []
    options = referee.options(replace(state, side=unit.side, pending=None))
    return [option for option in options if unit.id in o.units_of(option.order)]


@offloaded
def with_odds(state: State, options: Sequence[Option]) -> list[Option]:
    """With their odds as their notes: as many attacks as one budget pays for, shots first."""
    budget, notes = Budget(PANEL_WORK), {}
    attacks = (option.order for option in options if isinstance(option.order, o.Assault))
    for order in sorted(attacks, key=lambda each: not isinstance(each, o.Attack)):
        with suppress(Illegal):
            notes[str(order)] = _odds(state, order, budget).summary
    return [replace(each, note=notes.get(str(each.order), each.note)) for each in options]


def close_up(state: State, focus: str) -> Scene:
    """A unit with its reach, or a square."""
    words = Words(focus)
    if number := words.maybe_unit():
        unit = state.unit(number)
        shown = state.units[unit.inside] if unit.inside else unit
        if not shown.on_table:
            raise Illegal(f"Unit {number} has not been deployed yet.")
        reach = rules_of(state).reach(state, shown)
        return scene_of(state, headline=unit.title, marks=(Aim(shown.id), *reach))
    if not (spot := words.maybe_spot()):
        raise Unreadable("The focus is a unit's number or a square, such as 12 or F5.")
    if not state.table.area.holds(spot.point):
        raise Illegal(
            f"{spot} is off the table, which is {state.table.squares_of(state.table.area)}."
        )
    return scene_of(state, headline=f"Around {spot}", marks=(Spotlight(spot.point),))


class Way(NamedTuple):
    to: o.Destination
    label: str


def ways(state: State, unit: Unit) -> Iterator[Way]:
    """Forward, then to each objective and enemy from the nearest, then the other directions."""
    forward: Direction = other(unit.side)
    yield Way(o.Heading(forward), f"Forward ({forward})")
    objectives = [marker.at for marker in victory_of(state.scenario).markers(state)]
    enemies = [each for each in state.on_table(other(unit.side)) if each.joined is None]
    if unit.on_table:
        objectives.sort(key=lambda at: math.dist(unit.centre, at))
        enemies.sort(key=lambda enemy: least_gap(unit.models, enemy.models))
    for at in objectives:
        yield Way(o.Spot(at), f"To the objective in {state.table.square_at(at)}")
    for enemy in enemies[: MOST_AIMS - len(objectives)]:
        yield Way(o.Toward(enemy.id), f"Toward {target_label(state, unit, enemy.id)}")
    yield from (Way(o.Heading(each), each.capitalize()) for each in BEARINGS if each != forward)


def squares(state: State, *units: Unit) -> list[o.Spot]:
    """The squares of solid ground in the units' zone, if they are deploying, else around them."""
    table = state.table
    barred = state.impassable
    names = (f"{column}{row}" for column in table.columns for row in table.rows)
    spots = [o.Spot(point, name) for name in names if (point := square_centre(name))]
    area = table.zone(units[0].side) if state.deploying else table.area
    solid = [s for s in spots if area.holds(s.point) and not any(b.holds(s.point) for b in barred)]
    if state.deploying:
        return solid
    around = {
        (state.units[unit.inside or unit.id].centre, model.profile.move + 1.5 * SQUARE)
        for unit in units
        for model in state.party_models(unit)
    }
    return [s for s in solid if any(math.dist(s.point, at) <= far for at, far in around)]


@offloaded
def end_warnings(state: State) -> list[str]:
    """Reasons to think again before ending the turn."""
    rules = rules_of(state)
    movers = listed(rules.a_move_from_attacking(state))
    return [*rules.warnings(state), *([f"{movers} could move and then attack."] if movers else [])]


@offloaded
def warnings(state: State) -> list[str]:
    return list(rules_of(state).warnings(state))


def defence_odds(state: State) -> Odds:
    """Those of the attack that waits for its defence."""
    return rules_of(state).odds(state, referee.options(state)[0].order)
