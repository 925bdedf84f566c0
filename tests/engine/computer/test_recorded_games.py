"""Whole games, replayed from their orders and dice, so that no rule changes unnoticed.

After a change to a rule or an army that is meant to alter them, record them again:

    python -m tests.engine.computer.test_recorded_games
"""

import tomllib
from pathlib import Path

import pytest
import tomli_w

from engine.computer.simulator.games import SimulatedGame
from engine.core.sides import named
from tests.engine.computer.thinking import match
from tests.engine.playing import new_game, play

GAMES = sorted(Path(__file__).with_name("games").glob("*.toml"))


def ending(state):
    left = (f"{unit.id}:{len(unit.models)}" for unit in state.living())
    return {
        "winner": state.result.winner,
        "why": named(state.result.reason),
        "left": " ".join(left),
    }


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_a_recorded_game_ends_as_it_did(path):
    kept = tomllib.loads(path.read_text(encoding="utf-8"))
    game = new_game(kept["scenario"], *kept.get("armies", []))
    game = play(game, *kept["orders"].splitlines(), dice=" ".join("".join(kept["dice"].split())))
    assert ending(game.state) == kept["ending"]


def record(path):
    kept = tomllib.loads(path.read_text(encoding="utf-8"))
    game = SimulatedGame(match(kept["scenario"]), kept["seed"], 0)
    game.state = new_game(kept["scenario"], *kept.get("armies", [])).state
    steps = list(game.steps())
    dice = "".join(str(face) for step in steps for _, face in step.drawn)
    # A fling is answered by the standing order that every game starts with.
    kept["orders"] = "".join(f"{step.order}\n" for step in steps if step.order.verb != "fling")
    kept["dice"] = "".join(f"{dice[n : n + 90]}\n" for n in range(0, len(dice), 90))
    kept["ending"] = ending(game.state)
    path.write_text(tomli_w.dumps(kept, multiline_strings=True), encoding="utf-8")


if __name__ == "__main__":
    for each in GAMES:
        record(each)
