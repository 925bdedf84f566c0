"""The service states the rule, and the bot adds the command or the button."""

import ast
import re
from pathlib import Path
from typing import get_args

import engine
from bot.messages.answers import REMEDIES
from engine.store.transaction import Remedy
from tests.bot.harness import said

SLASH_COMMAND = re.compile(r"(?<![\w/:])/[a-z]+\b")


def test_neither_the_store_nor_the_service_names_a_slash_command():
    root = Path(engine.__file__).parent
    files = [*root.glob("store/*.py"), *root.glob("service/*.py")]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    assert "The game is paused already." in texts
    assert not list(filter(SLASH_COMMAND.search, texts))


def test_every_remedy_has_its_words():
    assert set(REMEDIES) == set(get_args(Remedy))


async def test_a_member_reads_the_rule_with_its_remedy_and_a_hint_with_its_button(table):
    await table.start()
    assert "💡 “Deploy for me” sets your units up sensibly, in one tap." in table.last.content
    refused = said(await table.sam.slash(table.here, "end"))
    assert refused == "⚠️ This game is between Mara and Tomás. /game new starts your own."
    await table.start()
    refused = said(await table.mara.slash(table.channel, "end"))
    assert (
        refused == "⚠️ You are in several games, so use this in the game's thread: see /game list."
    )
