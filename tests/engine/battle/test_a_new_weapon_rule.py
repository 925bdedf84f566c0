"""The recipe for a weapon's special rule, tried on a copy of the engine with one file changed."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import engine

RECIPE = (Path(engine.__file__).parents[1] / "docs" / "architecture.md").read_text("utf-8")
ENTRY = re.search(r"\nBARBED = .*?\n\)\n", RECIPE, re.DOTALL)[0] + "\nWEAPON_RULES = "

TRIAL = """
import json
from engine.battle.army.gear import model_points
from engine.battle.rules import RULES
from engine.content.army_file import read_army_or_roster
from engine.core.orders import Attack
from tests.engine.battle.forces import battle, troopers
from tests.engine.content.rosters import gear, imported, models, squad
from tests.engine.playing import play

ARMY = '''
format = 1
name = "Whalers"
rules = "battle"
[[unit]]
[[unit.model]]
weapons = [{ name = "Harpoon", kind = "assault", range = 18, s = 4, ap = 3, traits = [%s] }]
'''

def trial(traits, dice):
    weapons = read_army_or_roster((ARMY % traits).encode()).army.unit[0].model[0].weapons
    game = battle(troopers(1, (20, 18), weapons=weapons), troopers(11, (30, 18)))
    return {
        "alive": len(play(game, "shoot 1 11", dice=dice).state.units[11].models),
        "kills": RULES.odds(game.state, Attack(1, 11)).outlooks[0].mean,
        "price": model_points(game.state.units[1].models[0].profile, ()),
        "described": " ".join(RULES.describe(game.state, game.state.units[1])),
    }

roster = imported(squad(models(1, "Whaler", gear("Harpoon", "Assault 1, Serrated")))).army
spelt = roster.unit[0].model[0].weapons[0].traits
print(json.dumps([trial("", "3 1"), trial('"barbed"', "3 1 4"), spelt]))
"""


def test_one_entry_gives_a_rule_to_files_rosters_dice_odds_prices_and_descriptions(tmp_path):
    source = Path(engine.__file__).parent
    rules = shutil.copytree(source, tmp_path / "engine") / "core" / "weapon_rules.py"
    rules.write_text(rules.read_text("utf-8").replace("\nWEAPON_RULES = ", ENTRY), "utf-8")
    first_the_copy = f"import sys; sys.path[:0] = {[str(tmp_path), str(source.parent)]}"

    done = subprocess.run(
        [sys.executable, "-c", first_the_copy + TRIAL], capture_output=True, text=True, check=False
    )

    assert not done.stderr
    plain, barbed, imported = json.loads(done.stdout)
    assert imported == ["barbed"]
    assert (plain["alive"], barbed["alive"]) == (1, 0)
    assert (plain["kills"], barbed["kills"]) == pytest.approx((2 / 3 * 1 / 2, 2 / 3 * 3 / 4))
    assert barbed["price"] > plain["price"]
    assert "AP 3, barbed" in barbed["described"]
