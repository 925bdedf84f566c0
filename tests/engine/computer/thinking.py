"""Asking the computer what it would do."""

from engine import referee
from engine.computer import choose
from engine.computer.simulator.games import Simulation
from engine.content.library import bundled_scenario, choose_army
from engine.core.dice import SeededDice
from engine.core.sides import SIDES
from engine.setup import with_house
from tests.engine.playing import Game


def choice(game, level="veteran"):
    return str(choose(game.state, level))


def whole_turn(game, level="veteran", seed=1):
    """The game after the side in play has had its turn, and the orders that it gave."""
    state, dice, orders = game.state, SeededDice(seed), []
    while state.waiting and state.side == game.state.side:
        order = choose(state, level)
        orders += [] if state.pending else [str(order)]
        state = referee.apply(state, state.waiting.who, order, dice).state
    return Game(state), orders


def match(scenario="skirmish", west="veteran", east="veteran", swap=False, **house):
    chosen = with_house(bundled_scenario(scenario), house)
    armies = {side: choose_army(None, chosen, side) for side in SIDES}
    return Simulation(chosen, armies, {"west": west, "east": east}, swap)
