"""A kind of victory is one file, and nothing else has to know of it."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

BEACON = """
import math
from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct

from engine.core.geometry import Point
from engine.core.sides import SIDES
from engine.core.state import Result
from engine.core.victory import KeyGround, Victory, game_end


class Beacon(Victory, Struct, frozen=True, tag="beacon", tag_field="kind"):
    beacon: Point
    glow: Annotated[float, Meta(ge=1, le=9)] = 3
    lit: bool = True

    def how_to_win(self, state):
        return f"Have more models by the beacon {game_end(state)}."

    def score(self, state, side):
        models = (model for unit in state.on_table(side) for model in unit.models)
        return Fraction(sum(math.dist(m.at, self.beacon) <= self.glow for m in models))

    def final_result(self, state):
        winner = max(SIDES, key=lambda side: self.score(state, side))
        return Result(winner, f"{self.score(state, winner)} by the beacon.")

    def key_ground(self, state, side):
        return [KeyGround(self.beacon, self.glow)]

    def warnings(self, state, stride_of=None):
        return [] if self.score(state, state.side) else ["Nobody is by the beacon."]

    def scenario_faults(self, playtest):
        if not playtest.scenario.table.area.holds(self.beacon, 0):
            yield "The beacon is off the table."
"""

USE_IT = '''
import json

from engine import referee, setup
from engine.computer import choose
from engine.content.scenario_file import scenario_toml
from engine.content.importing import import_scenario
from engine.content.library import choose_army
from engine.content.reports import scenario_report
from engine.core.dice import SeededDice
from engine.core.orders import End
from engine.core.refusals import BadSetup
from engine.formats import saving
from engine.rulesets import rules_of


def read(keys):
    text = f"""format = 1
extends = "skirmish"
house = {{ turns = 5 }}
victory = {{ kind = "Beacon", {keys} }}"""
    try:
        return import_scenario(text.encode())
    except BadSetup as faults:
        return str(faults)


scenario, dice = read("beacon = [22, 3], lit = false"), SeededDice(1)
armies = {side: choose_army(None, scenario, side) for side in ("west", "east")}
state, warnings = setup.start(scenario, armies, dice).state, []
while state.waiting:
    who, decision = state.waiting
    idle = (who, decision) == ("west", "orders")
    warnings += rules_of(state).warnings(state) if idle else []
    state = referee.apply(state, who, End() if idle else choose(state, "veteran"), dice).state
print(json.dumps({
    "read": repr(scenario.victory),
    "faults": [read("beacon = [99, 3]"), read("beacon = [9, 3], glow = 10")],
    "exported": import_scenario(scenario_toml(scenario).encode()) == scenario,
    "loaded": saving.load_state(saving.dump(state)) == state,
    "described": scenario_report(scenario)[-1],
    "warnings": warnings,
    "result": [state.result.winner, state.result.reason],
}))
'''


@pytest.fixture(scope="module")
def beacon(tmp_path_factory):
    """What a copy of the engine does, with one file added."""
    folder = tmp_path_factory.mktemp("beacon")
    shutil.copytree(ROOT / "engine", folder / "engine")
    (folder / "engine" / "victory" / "beacon.py").write_text(BEACON, encoding="utf-8")
    (folder / "use_it.py").write_text(USE_IT, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "use_it.py"], cwd=folder, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_new_kind_is_read_and_checked(beacon):
    assert beacon["read"] == "Beacon(beacon=Point(x=22.0, y=3.0), glow=3, lit=False)"
    assert beacon["faults"] == [
        "victory: The beacon is off the table.",
        "victory, glow: This should be a number from 1 to 9, not 10.",
    ]


def test_a_new_kind_is_exported_saved_and_loaded(beacon):
    assert beacon["exported"]
    assert beacon["loaded"]


def test_a_new_kind_has_its_own_words_and_warnings(beacon):
    assert beacon["described"] == "Have more models by the beacon after turn 5."
    assert "Nobody is by the beacon." in beacon["warnings"]


def test_the_computer_plays_for_a_kind_that_it_does_not_know(beacon):
    winner, reason = beacon["result"]
    assert winner == "east"
    assert re.fullmatch(r"[1-9]\d* by the beacon\.", reason)


def test_only_the_computers_goals_know_a_kind_by_name():
    knowing = {
        path.parent.relative_to(ROOT).as_posix()
        for package in ("bot", "engine", "render")
        for path in (ROOT / package).rglob("*.py")
        if re.search(r"engine\.victory\.\w+ import", path.read_text(encoding="utf-8"))
    }
    assert knowing == {"engine/victory", "engine/computer/goals"}
