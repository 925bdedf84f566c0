import re
import subprocess
import sys
from pathlib import Path

from bot.demo import league
from bot.demo.running import hurry_votes
from tests.bot.leagues.conftest import Cup

WARPOST = Path(sys.executable).with_name("warpost")


def demo(*arguments):
    return subprocess.run([WARPOST, "demo", *arguments], capture_output=True, encoding="utf-8")


def test_the_demo_plays_a_whole_skirmish_and_writes_its_thread(tmp_path):
    done = demo("--seed", "1", "--out", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    for told in ("Dice commitment", "The vote is closed", "Dice secret"):
        assert told in page
    pictures = re.findall(r'<img src="([^"]+)" alt="[^"]+"', page)
    assert sorted(pictures) == sorted(each.name for each in tmp_path.glob("*.png"))
    assert len(pictures) > 20


def test_an_unknown_scenario_is_one_line(tmp_path):
    done = demo("skirmsh", "--out", tmp_path)
    assert done.returncode == 2
    assert done.stderr == "warpost: There is no scenario “skirmsh”. Did you mean “skirmish”?\n"


async def test_in_the_browser_the_moderators_vote_is_ruled_on_at_once(table):
    hurry_votes(table)
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    ballot = await table.dispute()
    table.roll("2 " * 10)
    await table.mara.react(ballot, "⚔️")
    assert await table.waiting() == "moderators ruling"
    await table.ines.react(ballot, "🛡️")
    assert "1 vote for Tomás" in table.text


async def test_the_demo_plays_a_league_to_its_winner(tmp_path, monkeypatch, logged_errors):
    monkeypatch.setattr(league, "GUESTS", ("Ada",))
    monkeypatch.setattr(league, "TURNS", 1)
    await league.write_league("skirmish", "swiss", 1, tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    for told in ("has a bye", "Round 2 of 2", "wins the league!", 'alt="The table: '):
        assert told in page


async def test_in_the_browser_a_league_goes_on_though_no_time_passes(table):
    league.hurry_rounds(table)
    cup = Cup(table)
    await cup.open(entrants=2)
    await cup.organise("start")
    await cup.play_round()
    assert "Mara wins the league" in cup.text
