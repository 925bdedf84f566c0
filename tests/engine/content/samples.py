"""Files for the tests to spoil, and ways to see what becomes of them."""

import random
from pathlib import Path

import pytest

from engine import referee, setup
from engine.content.importing import import_scenario
from engine.core import orders as o
from engine.core.dice import SeededDice
from engine.core.refusals import BadSetup, Refusal
from tests.engine.playing import random_order

CHECKOUT = Path(__file__).parents[3]

ARMY = """format = 1
name = "Tomás's Wardens"
rules = "battle"

[[unit]]
name = "Rifle squad"
points = 75
traits = ["scoring"]

[[unit.model]]
count = 5
ws = 4
bs = 4
s = 4
t = 4
w = 1
i = 4
a = 1
ld = 8
save = 3
move = 6
weapons = [{ name = "Rifle", kind = "rapid", range = 24, s = 4, ap = 5 }]
"""

SCENARIO = """format = 1
name = "The Ford"
rules = "skirmish"
squads = 2

[table]
width = 32
depth = 16
lava = [{ x = [14, 18], y = [0, 5] }, { x = [14, 18], y = [11, 16] }]
bridges = [{ x = [14, 18], y = [5, 11] }]

[zones]
west = { x = [0, 6], y = [0, 16] }
east = { x = [26, 32], y = [0, 16] }

[victory]
kind = "crossing"
attacker = "west"

[house]
turns = 6

[armies]
west = "1 pike, 1 ranged"
east = "2 melee"

[squad.pike]
name = "Pikes"
minifigs = 5
use = 3
move = 5
armour = 4
"""


def changed(text, *pairs):
    """The file with each old text replaced by the new one after it."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text.encode()


def refusal(read, data):
    with pytest.raises(BadSetup) as raised:
        read(data)
    return str(raised.value)


def faults(*pairs, text=SCENARIO):
    return refusal(import_scenario, changed(text, *pairs)).splitlines()


def played_out(scenario, armies, seed=1):
    """The last state of a game of random legal orders."""
    chance, dice = random.Random(seed), SeededDice(seed)
    state = setup.start(scenario, armies, dice).state
    for _ in range(20_000):
        if not state.waiting:
            return state
        order = random_order(state, chance)
        try:
            state = referee.apply(state, state.waiting.who, order, dice).state
        except Refusal:
            if not isinstance(order, o.Travel | o.Deploy):  # its destination was made up
                raise
    raise AssertionError("the game never ended")
