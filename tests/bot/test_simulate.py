"""`warpost simulate`, and `warpost play --computer`."""

import io
import json
import sys

import pytest
from PIL import Image

from bot.cli import main
from engine.computer.simulator import games
from engine.core.geometry import Point
from engine.core.onlooker import scene_of
from render.heatmap import heat_map
from tests.engine.playing import new_game

QUICK = ("simulate", "skirmish", "--games", "2", "--house", "turns=4", "--jobs", "1")


@pytest.fixture
def warpost(monkeypatch, capsys):
    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["warpost", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        with pytest.raises(SystemExit) as leaving:
            main()
        return leaving.value.code or 0, *capsys.readouterr()

    return run


def test_the_report_gives_wins_length_losses_rules_and_faults(warpost):
    status, out, err = warpost(*QUICK, "--west", "4 ranged")
    assert (status, err) == (0, "")
    for words in ("2 games from seed 1", "95% interval", "turns", "Ranged #4", "critical miss"):
        assert words in out
    assert out.endswith("0 errors, 0 refused orders, 0 broken guarantees.\n")


def test_json_is_one_object_and_the_same_for_the_same_seed(warpost):
    arguments = (*QUICK, "--json", "--east-player", "random", "--swap")
    _, out, _ = warpost(*arguments)
    figures = json.loads(out)
    assert sum(won["games"] for won in figures["wins"].values()) == figures["games"] == 2
    assert set(figures["wins_by_player"]) == {"veteran", "random"}
    assert (figures["house"]["turns"], len(figures["losses"])) == (4, 8)
    assert warpost(*arguments)[1] == out


def test_it_writes_a_heat_map(warpost, tmp_path):
    warpost(*QUICK, "--heatmap", tmp_path / "fallen.png")
    with Image.open(tmp_path / "fallen.png") as image:
        assert (image.format, image.width) == ("PNG", 1200)


def test_the_heat_map_is_brightest_where_most_fell():
    def brightness(fallen):
        png = heat_map(scene_of(new_game().state), {"west": fallen, "east": []}, 1)
        with Image.open(io.BytesIO(png)) as image:
            grey = image.convert("L")
        # The middle of the upper table, and 9" to the east of it.
        return [grey.getpixel((x, 488)) for x in (632, 632 + 238)]

    bare = brightness([])
    many, few = brightness([Point(18.5, 12.5)] * 9 + [Point(27.5, 12.5)])
    assert many > few > max(bare)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--games", "0"], "--games"),
        (["--west", "iron-oath"], "battle rules"),
        (["--house", "counter=gentle"], "written, misses or damage"),
        (["--west-player", "general"], "general"),
        (["--heatmap", "no/such/folder.png"], "No such file"),
    ],
)
def test_a_mistake_is_one_line_before_any_game_is_played(
    warpost, monkeypatch, arguments, complaint
):
    monkeypatch.delattr(games.SimulatedGame, "steps")
    status, out, err = warpost(*QUICK, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert complaint in err


def test_a_fault_in_a_game_is_reported_with_status_1(warpost, monkeypatch):
    monkeypatch.setattr(games, "choose", lambda *_: {}["[order]"])
    status, out, _ = warpost(*QUICK)
    assert status == 1
    assert "2 errors" in out
    assert "Game 2, error: KeyError: '[order]'" in out


def test_the_computer_answers_a_player_in_the_terminal(warpost):
    _, out, _ = warpost("play", "skirmish", "--computer", "east", typed="deploy auto\nend\n")
    assert "> east: deploy auto" in out
    assert "> east: move " in out
    assert "> west" not in out
    assert out.endswith("Waiting for West to give orders.\n")


def test_the_computer_plays_both_sides_to_the_end_and_reads_nothing(warpost):
    arguments = ("--computer", "both", "--level", "recruit", "--seed", "1", "--json")
    status, out, _ = warpost("play", "skirmish", *arguments, typed="not an order\n")
    summary = json.loads(out)
    assert (status, summary["waiting"], summary["refused"]) == (0, None, [])
    assert summary["winner"] in ("west", "east", "draw")
