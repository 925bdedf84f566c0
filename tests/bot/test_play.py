"""`warpost play`, as a script or a person at the keyboard meets it."""

import io
import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from PIL import Image

from bot.cli import main

DUEL = """
format = 1
name = "Duel"
extends = "skirmish"
turn = 3

[[unit]]
id = 1
side = "west"
type = "melee"
at = [[17.5, 12]]

[[unit]]
id = 11
side = "east"
type = "ranged"
at = [[18.6, 12], [19.7, 12]]
"""


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert (self.status, self.err) == (0, "")
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _in_a_folder_with_the_duel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("duel.toml").write_text(DUEL)


@pytest.fixture
def warpost(monkeypatch, capsys):
    def run(*arguments, orders=()):
        typed = orders if isinstance(orders, bytes) else "\n".join(orders).encode()
        monkeypatch.setattr(sys, "argv", ["warpost", "play", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        with pytest.raises(SystemExit) as leaving:
            main()
        return Run(leaving.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def duel(warpost):
    def summary(*orders, dice=""):
        return warpost("duel.toml", "--json", "--dice", dice, orders=orders).json

    return summary


def test_json_is_one_object_that_describes_the_game(duel):
    summary = duel("attack 1 11", dice="3 3")
    units, score = summary.pop("units"), summary.pop("score")
    assert (score["leader"], score["west"], score["east"]) == ("east", 1 / 6, 1 / 3)
    assert summary == {
        "turn": 3,
        "side": "west",
        "waiting": {"for": "east", "decision": "defence"},
        "winner": None,
        "blockade": False,
        "refused": [],
        "events": 1,
        "handoffs": 1,
        "dice_left": 2,
    }
    assert (list(units), units["1"]["side"]) == (["1", "11"], "west")
    assert units["1"]["models"] == [{"at": [17.5, 12.0], "base": 1.0, "wounds": 1}]


def test_before_deployment_models_are_nowhere(warpost):
    summary = warpost("skirmish", "--json").json
    assert summary["waiting"] == {"for": "west", "decision": "deploy"}
    assert [model["at"] for model in summary["units"]["3"]["models"]] == [None] * 3


def test_a_finished_game_waits_for_nobody_and_lists_destroyed_units(duel):
    summary = duel("attack 1 11", "counter", "end", dice="2  6 6")
    assert (summary["winner"], summary["waiting"]) == ("east", None)
    assert summary["units"]["1"]["models"] == []
    assert summary["refused"] == [{"line": 3, "reason": "The game is over."}]


def test_a_line_is_spoken_by_whoever_the_game_waits_for(duel):
    lines = ["attack 1 11", "parry", "suggest disarm", "dispute nothing", "rule attacker"]
    waits = [duel(*lines[:n], dice="1")["waiting"] for n in range(1, 6)]
    assert [f"{wait['for']} {wait['decision']}" for wait in waits] == [
        "east defence",
        "east suggestion",
        "west response",
        "moderators ruling",
        "west orders",
    ]


def test_a_line_may_name_its_speaker(duel):
    summary = duel(" East : standing defense parry", "attack 1 11", "east: end", dice="2")
    assert (summary["waiting"]["for"], summary["dice_left"]) == ("west", 0)
    assert summary["refused"] == [
        {"line": 3, "reason": "The game is waiting for West to give orders."}
    ]


def test_blank_lines_and_comments_are_skipped_but_counted(duel):
    summary = duel("", "# end", "  ", "ned", "end")
    assert ([each["line"] for each in summary["refused"]], summary["side"]) == ([4], "east")


def test_a_queued_order_that_is_refused_later_is_listed_under_the_line_that_queued_it(duel):
    summary = duel("attack 1 11", "west: queue move 1 west; end", "parry", dice="2")
    assert ([each["line"] for each in summary["refused"]], summary["side"]) == ([2], "west")


def test_a_queued_order_that_is_dropped_is_not_listed_as_refused(warpost):
    spare = '[[unit]]\nid = 2\nside = "west"\ntype = "tank"\nat = [[3, 3]]'
    Path("duel.toml").write_text(DUEL + spare)
    orders = ["attack 1 11; move 1 west; end", "counter"]
    summary = warpost("duel.toml", "--json", "--dice", "2 6 6", orders=orders).json
    assert (summary["refused"], summary["side"]) == ([], "east")


@pytest.mark.parametrize(
    ("orders", "dice", "handoffs"),
    [
        (["move 1 west", "nonsense"], "", 0),
        (["attack 1 11", "parry", "end"], "2", 3),
        (["attack 1 11; end", "parry"], "2", 1),
        (["east: standing defence parry", "attack 1 11; end"], "2", 1),
        (["resign"], "", 0),
    ],
)
def test_handoffs_count_the_lines_that_leave_somebody_else_to_speak(duel, orders, dice, handoffs):
    assert duel(*orders, dice=dice)["handoffs"] == handoffs


def test_events_counts_only_those_with_a_picture(duel):
    assert duel("draw", "standing accept all", "nonsense", "move 1 west")["events"] == 1


def test_a_file_from_windows_or_with_stray_bytes_is_read(warpost):
    summary = warpost("duel.toml", "--json", orders=b"\xef\xbb\xbfend\r\n\xff\xfe\r\nend\r\n").json
    assert (summary["turn"], [each["line"] for each in summary["refused"]]) == (4, [2])


def test_without_json_events_dice_and_refusals_are_told_in_words(warpost):
    run = warpost("duel.toml", "--dice", "5 4 2", orders=["atack 1 11", "attack 1 11", "parry"])
    assert (run.status, run.err) == (0, "")
    for told in ["Line 1 is refused", "Did you mean “attack”?", "Use 3+: 5", "kills 1"]:
        assert told in run.out
    assert run.out.endswith("Waiting for West to give orders.\n")
    assert "{" not in run.out


def test_help_lists_what_may_be_done(warpost):
    assert "attack 1 11" in warpost("duel.toml", orders=["help"]).out


def test_a_seed_repeats_a_game(warpost):
    orders = ["east: standing defence parry; standing suggest usual", "attack 1 11"]
    told = [warpost("duel.toml", "--seed", seed, orders=orders).out for seed in "001"]
    assert told[0] == told[1] != told[2]


def test_house_rules_may_be_repeated_and_come_before_the_files(warpost):
    Path("duel.toml").write_text(DUEL + "[house]\nturns = 9")
    house = "--house", "turns=3", "--house", "actions=either"
    summary = warpost("duel.toml", "--json", *house, orders=["move 1 west", "end", "end"]).json
    assert (len(summary["refused"]), summary["winner"]) == (1, "east")


def test_an_army_is_a_bundled_name_or_a_file(warpost):
    army = 'format = 1\nname = "Horse"\nrules = "skirmish"\n' + '[[unit]]\ntype = "calvary"\n' * 4
    Path("horse.toml").write_text(army)
    units = warpost("skirmish", "--json", "--west", "one-of-each", "--east", "horse.toml").json
    assert [len(unit["models"]) for unit in units["units"].values()] == [6, 6, 3, 6, 3, 3, 3, 3]


def test_the_board_is_rewritten_as_the_game_goes_on(warpost):
    board, pictures = Path("board.png"), []
    for orders in ([], ["move 1 west"]):
        assert warpost("duel.toml", "--board", "board.png", orders=orders).status == 0
        pictures.append(board.read_bytes())
    assert pictures[0] != pictures[1]
    with Image.open(board) as picture:
        assert picture.format == "PNG"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["skirmsh"], "Did you mean “skirmish”?"),
        (["missing.toml"], "missing.toml"),
        (["skirmish", "--west", "missing.toml"], "missing.toml"),
        (["skirmish", "--west", "two-of-each"], "takes 4 squads"),
        (["duel.toml", "--west", "one-of-each"], "places its own units"),
        (["skirmish", "--house", "turns=0"], "from 1 to 50"),
        (["skirmish", "--house", "turns"], "KEY=VALUE"),
        (["skirmish", "--seed", "x"], "--seed"),
        (["skirmish", "--seed", "1", "--dice", "1"], "not both"),
        (["skirmish", "--colour"], "--colour"),
        ([], "Missing argument"),
        (["duel.toml", "--dice", "7"], "“7”"),
        (["duel.toml", "--dice", "6"], "ran out"),
        (["duel.toml", "--dice", "5", "--house", "big_armies=on"], "A d4 has no 5"),
        (["duel.toml", "--board", "nowhere/board.png"], "nowhere/board.png"),
    ],
)
def test_a_bad_file_option_or_die_is_one_line_and_status_2(warpost, arguments, cause):
    run = warpost(*arguments, "--json", orders=["attack 1 11", "parry"])
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("turn = 3", "trun = 3", "Did you mean “turn”?"),
        ("format = 1", "", "format = 1"),
        ("turn = 3", "turn = ", "TOML"),
        ('"melee"', '"mele"', "Did you mean “melee”?"),
        ("[17.5, 12]", "[18, 12]", "overlap"),
        ("[17.5, 12]", "[0.4, 12]", "table"),
    ],
)
def test_a_fault_in_a_scenario_file_is_named(warpost, old, new, cause):
    Path("duel.toml").write_text(DUEL.replace(old, new))
    run = warpost("duel.toml")
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert cause in run.err


def installed(*arguments, orders=""):
    command = [Path(sys.executable).with_name("warpost"), "play", *arguments]
    done = subprocess.run(command, input=orders, capture_output=True, encoding="utf-8", check=False)
    return Run(done.returncode, done.stdout, done.stderr)


def test_the_installed_command_plays_a_game_to_its_end():
    orders = "deploy auto\ndeploy auto\nmove 3 E3; end\nend\n"
    summary = installed("skirmish", "--house", "turns=1", "--json", orders=orders).json
    assert (summary["winner"], summary["refused"]) == ("west", [])


def test_the_installed_command_fails_with_no_traceback():
    run = installed("duel.toml", "--json", "--dice", "", orders="attack 1 11\nparry\n")
    assert run == (2, "", "warpost: The dice ran out.\n")
