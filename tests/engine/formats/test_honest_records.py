"""Whatever happens in a game, and however its dice are shown, its true record verifies."""

import random
from functools import cache

import pytest

from engine import referee
from engine.core.dice import CommittedDice, commitment
from engine.core.refusals import Refusal
from engine.formats.records import Entry, Record, verify
from tests.engine.battle import forces
from tests.engine.battle.test_whole_battles import fierce_order
from tests.engine.playing import new_game, random_order
from tests.engine.test_reported_losses import army

GAMES = [(name, seed) for name in ("skirmish", "battle") for seed in range(6)]


def opening(name, seed):
    if name == "skirmish":
        house = {"counter": ("written", "misses", "damage")[seed % 3]}
        return new_game(house=house).state, random_order
    brawl = forces.open_battle(*army(1, 33, -1), *army(11, 39, 1), house={"turns": 4})
    return brawl.state, fierce_order


@cache
def record_of(name, seed):
    (state, choose), chance, secret = opening(name, seed), random.Random(seed), f"secret {seed}"
    entries = []
    while state.waiting:
        number, speaker, order = len(entries), state.waiting.who, choose(state, chance)
        try:
            dice = CommittedDice(secret, number, "")
            state, events, drawn = referee.apply(state, speaker, order, dice)
        except Refusal:  # a destination that was made up
            continue
        entries.append(
            Entry(number=number, speaker=speaker, order=str(order), dice=drawn, events=events)
        )
    names = dict.fromkeys(("scenario", "west", "east"), "")
    promise = {"secret": secret, "commitment": commitment(secret)}
    return Record(game=1, house={}, winner=None, entries=tuple(entries), **names, **promise)


@pytest.mark.parametrize(("name", "seed"), GAMES)
def test_the_record_of_a_random_game_verifies(name, seed):
    record = record_of(name, seed)
    assert verify(record) == (sum(len(entry.dice) for entry in record.entries), None)


def test_between_them_the_games_show_dice_again_with_successes_thrown_away():
    rolls = (roll for game in GAMES for e in record_of(*game).events() for roll in e.scene.rolls)
    assert any(die.verdict == "lost" for roll in rolls for die in roll.dice)
