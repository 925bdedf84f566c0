"""The manual's links lead somewhere, its examples run, and its commands and limits are real."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from bot.app import create_bot
from bot.cli import app
from bot.interactions import throttling
from bot.runtime.config import Config
from engine import notation
from engine.content.limits import LARGEST_UPLOAD
from engine.core import words
from engine.runner import LONGEST_QUEUE
from engine.service import challenges, drafts, follows, leagues, library, rounds
from tests.engine.playing import new_game, play

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
MANUAL = "\n".join(PAGES[path] for path in sorted(PAGES))


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)\n```", MANUAL, re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!http)([^)"]+)', PAGES[page]):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("example", [each for each in blocks("console") if "warpost play" in each])
def test_a_terminal_example_prints_what_it_says(example, tmp_path):
    command, *shown = example.removeprefix("$ ").splitlines()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command,
        shell=True,
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0
    assert [line for line in shown if line not in done.stdout] == []


def test_the_example_of_a_turn_is_legal():
    (turn,) = blocks("orders")
    game = play(new_game(), "deploy auto", "deploy auto", turn)
    assert (game.waiting, game.notes) == ("east orders", [])


async def test_every_slash_command_is_in_the_manual_and_none_is_made_up(tmp_path):
    bot = create_bot(Config(f"sqlite:///{tmp_path / 'unused'}"))
    for cog in bot.parts:
        await bot.add_cog(cog)
    commands = list(bot.tree.walk_commands())
    real = {command.qualified_name for command in commands}
    real |= {
        f"{c.qualified_name} {option.name}"
        for c in commands
        for option in getattr(c, "parameters", ())
    }
    told = set(re.findall(r"`/([a-z]+(?: [a-z]+)?)`", MANUAL))
    assert told <= real
    assert {name.split()[0] for name in real} == {name.split()[0] for name in told}


def test_every_command_of_the_terminal_has_an_example_and_is_in_the_manual():
    def leaves(command):
        inner = getattr(command, "commands", None)
        return [leaf for each in inner.values() for leaf in leaves(each)] if inner else [command]

    table = PAGES[ROOT / "docs" / "command-line.md"]
    for command in leaves(typer.main.get_command(app)):
        assert "Example: " in command.help, command.name
        assert f"{command.name}`" in table


def test_the_limits_of_leagues_are_as_stated():
    table = PAGES[ROOT / "docs" / "leagues.md"].partition("## Limits")[2].partition("## ")[0]
    assert [int(number) for number in re.findall(r"(\d+) (?:seconds )?\|", table)] == [
        leagues.ENTRANTS_OF_A_LEAGUE,
        leagues.MOST_ROUNDS,
        leagues.LEAGUES_OF_A_SERVER,
        rounds.BETWEEN_OPENINGS,
        rounds.GAMES_AT_ONCE,
    ]


def test_the_limits_are_as_stated():
    table = PAGES[ROOT / "docs" / "playing.md"].partition("## Limits")[2]
    assert [int(number) for number in re.findall(r"\| (\d+) \|", table)] == [
        challenges.GAMES_OF_A_MEMBER,
        challenges.CHALLENGES_OF_A_MEMBER,
        challenges.CHALLENGES_AN_HOUR,
        throttling.ARRANGED.most,
        challenges.GAMES_OF_A_SERVER,
        throttling.ORDERS.most,
        throttling.ODDS.most,
        throttling.REPLAYS.most,
        throttling.SETUPS.most,
        LONGEST_QUEUE,
        notation.LONGEST_TEXT,
        words.LONGEST_STORY,
        library.FILES_OF_A_MEMBER,
        library.FILES_OF_A_SERVER,
        drafts.DRAFTS_OF_A_MEMBER,
        follows.FOLLOWS_OF_A_SERVER,
        LARGEST_UPLOAD // 2**20,
    ]
