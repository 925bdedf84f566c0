"""Plays seeded games order by order, between the computer's levels or random legal play."""

import random
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine import referee, setup
from engine.computer import Level, choose
from engine.core import orders as o
from engine.core.army import Army
from engine.core.dice import SeededDice
from engine.core.geometry import BEARINGS, Point
from engine.core.scenario import Scenario
from engine.core.sides import SIDES, Side, Speaker, other
from engine.core.state import State
from engine.referee import accepted
from engine.runner import Step
from engine.scattering import scattered

Player = Literal[Level, "random"]


def random_order(state: State, chance: random.Random) -> o.Order:
    """Any of the options, each as likely: the yardstick for the levels. Deployment is automatic."""
    orders = [option.order for option in referee.options(state)]
    if state.deploying:
        return o.DeployAuto() if o.DeployAuto() in orders else o.End()
    while True:
        order = chance.choice(orders)
        if not isinstance(order, o.Travel):
            return order
        order = replace(order, to=_somewhere(state, chance))
        if accepted(state, order):
            return order


def _somewhere(state: State, chance: random.Random) -> o.Destination:
    """Half of all moves are forward, so that the armies meet."""
    table, enemy = state.table, other(state.side)
    anywhere = Point(chance.uniform(0, table.width), chance.uniform(0, table.depth))
    enemies = [unit for unit in state.on_table(enemy) if unit.joined is None]
    choices: list[o.Destination] = [
        o.Heading(enemy),
        o.Toward(chance.choice(enemies).id),
        o.Heading(chance.choice(list(BEARINGS))),
        o.Spot(anywhere.rounded()),
    ]
    return chance.choice(choices)


class Simulation(Struct, frozen=True):
    """Who plays what."""

    scenario: Scenario
    armies: dict[Side, Army]
    players: dict[Side, Player]
    swap: bool = False  # the players change sides for every other game; the armies stay


class SimulatedGame:
    """The same simulation, seed and number always give the same game."""

    def __init__(self, simulation: Simulation, seed: int, number: int) -> None:
        swapped = simulation.swap and number % 2
        self.players = {s: simulation.players[other(s) if swapped else s] for s in SIDES}
        self._dice = SeededDice(f"dice {seed} {number}")
        self._chance = random.Random(f"orders {seed} {number}")
        scenario = scattered(simulation.scenario, f"{seed} {number}")
        self.state: State = setup.start(scenario, simulation.armies, self._dice).state

    def steps(self) -> Iterator[Step]:
        while waiting := self.state.waiting:
            before, order = self.state, self._order_of(waiting.who)
            self.state, events, drawn = referee.apply(before, waiting.who, order, self._dice)
            yield Step(waiting.who, order, before, self.state, events, drawn)

    def _order_of(self, who: Speaker) -> o.Order:
        player = "random" if who == "moderators" else self.players[who]
        if player == "random":
            return random_order(self.state, self._chance)
        return choose(self.state, player)
