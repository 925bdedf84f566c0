"""Positions, orders and whole random games, for tests to be written in."""

import random
from dataclasses import dataclass, field

from msgspec.structs import replace

from engine import referee, setup
from engine.battle.characters import Leave
from engine.content.library import bundled_scenario, choose_army
from engine.core import orders as o
from engine.core.army import UnitEntry
from engine.core.dice import ScriptedDice, SeededDice
from engine.core.geometry import BEARINGS, Point
from engine.core.refusals import Refusal
from engine.core.scenario import PlacedUnit
from engine.core.sides import SIDES, named, other
from engine.notation import parse
from engine.runner import OrderRunner, Step


@dataclass
class Game:
    state: object
    events: list = field(default_factory=list)  # of the latest `play`
    notes: list = field(default_factory=list)

    def alive(self, unit):
        return len(self.state.units[unit].models)

    def living(self, unit):
        """The numbers of a unit's living models."""
        return [model.number for model in self.state.units[unit].models]

    def at(self, unit, model=1):
        return self.state.model((unit, model)).place

    @property
    def waiting(self):
        return self.state.waiting and " ".join(self.state.waiting)

    @property
    def winner(self):
        return self.state.result and self.state.result.winner

    @property
    def kinds(self):
        return [event.scene.kind for event in self.events]

    @property
    def options(self):
        return [str(option.order) for option in referee.options(self.state)]


def placed(number, at, *, side=None, facing=None, **entry):
    """A unit for `position`: west up to 10, else east. `entry` is that of an army list."""
    return PlacedUnit(
        id=number,
        side=side or ("west" if number <= 10 else "east"),
        entry=UnitEntry(**entry),
        at=tuple(Point(*point) for point in at),
        facing=facing,
    )


def position(*units, scenario="skirmish", house=None, dice="", **changes):
    """A game under way. `changes` are to the scenario, such as turn=3 or blockade=None."""
    chosen = replace(bundled_scenario(scenario), units=units, **changes)
    started = setup.start(setup.with_house(chosen, house or {}), {}, ScriptedDice.from_text(dice))
    return Game(started.state, list(started.events))


def new_game(scenario="skirmish", west=None, east=None, house=None):
    """A game before deployment, with bundled armies."""
    chosen = setup.with_house(bundled_scenario(scenario), house or {})
    names = {"west": west, "east": east}
    armies = {side: choose_army(names[side], chosen, side) for side in SIDES}
    started = setup.start(chosen, armies, ScriptedDice([]))
    return Game(started.state, list(started.events))


def play(game, *lines, dice=""):
    """Give lines of orders, as in the terminal. Every die must be used."""
    source = ScriptedDice.from_text(dice)
    game = Game(game.state)
    for line in lines:
        speaker, _, rest = line.partition(": ")
        if speaker not in (*SIDES, "moderators"):
            speaker, rest = (game.state.waiting or ["west"])[0], line
        runner = OrderRunner(game.state, lambda _: source)
        runner.give(speaker, parse(rest))
        game.state = runner.state
        game.events += [event for step in runner.steps for event in step.events]
        game.notes += runner.notes
    assert not source.left, f"dice left over: {list(source.left)}"
    return game


def refusal(game, line):
    """Why a line is refused. No dice are supplied, so it fails if it would roll one."""
    try:
        play(game, line)
    except Refusal as reason:
        return named(str(reason))
    raise AssertionError(f"{line!r} was not refused")


def random_order(state, chance):
    """One of the options, with a destination made up where it needs one. Keen to fight."""
    options = [option.order for option in referee.options(state)]
    weights = [
        0.15 if isinstance(order, o.End | Leave) else 3 if isinstance(order, o.Assault) else 1
        for order in options
    ]
    (order,) = chance.choices(options, weights)
    if isinstance(order, o.Deploy):
        zone = state.table.zone(state.side)
        point = Point(chance.uniform(zone.x0, zone.x1), chance.uniform(zone.y0, zone.y1))
        return (
            replace(order, to=o.Spot(point.rounded())) if chance.random() < 0.5 else o.DeployAuto()
        )
    if not isinstance(order, o.Travel):
        return order
    table = state.table
    anywhere = Point(chance.uniform(0, table.width), chance.uniform(0, table.depth)).rounded()
    enemies = state.on_table(other(state.side))
    destinations = [
        o.Heading(other(state.side)),
        o.Toward(chance.choice(enemies).id) if enemies else o.Spot(anywhere),
        o.Heading(chance.choice(list(BEARINGS)), chance.choice([None, 1.0, 3.5])),
        o.Spot(anywhere),
    ]
    (to,) = chance.choices(destinations, [3, 5, 1, 1])
    formation = chance.choice([None] * 8 + ["line", "column", "block", "loose"])
    return replace(order, to=to, formation=formation)


def random_game(seed, scenario="skirmish", west=None, east=None, house=None):
    """Yield each Step of a whole game of random legal orders.

    Only a made-up destination may be refused; any other option that is refused fails the test.
    """
    chance, dice = random.Random(seed), SeededDice(seed)
    state = new_game(scenario, west, east, house).state
    for _ in range(20_000):
        if not state.waiting:
            return
        speaker, order = state.waiting.who, random_order(state, chance)
        try:
            after, events, drawn = referee.apply(state, speaker, order, dice)
        except Refusal:
            if not isinstance(order, o.Travel | o.Deploy):
                raise
            continue
        yield Step(speaker, order, state, after, events, drawn)
        state = after
    raise AssertionError("the game never ended")
