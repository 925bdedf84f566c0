"""Seeded games, played out order by order."""

import random
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from engine import referee, setup
from engine.computer import Level, choose
from engine.computer.simulator.random_play import random_order
from engine.core.army import Army
from engine.core.dice import SeededDice
from engine.core.orders import Order
from engine.core.scenario import Scenario
from engine.core.sides import SIDES, Side, other
from engine.core.state import State
from engine.runner import Step

Player = Literal[Level, "random"]


class Match(Struct, frozen=True):
    """Who plays what."""

    scenario: Scenario
    armies: dict[Side, Army]
    players: dict[Side, Player]
    swap: bool = False  # the players change sides for every other game; the armies stay

    def players_in(self, game: int) -> dict[Side, Player]:
        swapped = self.swap and game % 2
        return {side: self.players[other(side) if swapped else side] for side in SIDES}


class Game:
    """The same match, seed and number always give the same game."""

    def __init__(self, match: Match, seed: int, number: int) -> None:
        self.players = match.players_in(number)
        self._dice = SeededDice(f"dice {seed} {number}")
        self._chance = random.Random(f"orders {seed} {number}")
        self.state: State = setup.start(match.scenario, match.armies, self._dice).state

    def steps(self) -> Iterator[Step]:
        while waiting := self.state.waiting:
            before, order = self.state, self._next_order()
            self.state, events, drawn = referee.apply(before, waiting.who, order, self._dice)
            yield Step(waiting.who, order, before, self.state, events, drawn)

    def _next_order(self) -> Order:
        assert self.state.waiting
        who = self.state.waiting.who
        player = "random" if who == "moderators" else self.players[who]
        if player == "random":
            return random_order(self.state, self._chance)
        return choose(self.state, player)
