"""What a member typed cannot be opened again, so it is given back whenever it is not taken."""

from collections.abc import Iterator
from typing import Any

from bot.messages.text import MESSAGE_LIMIT, plain
from bot.runtime.render_pool import Upload
from engine.core.sides import player

# The options and the fields of a box that take a member's own words.
PROSE = ("text", "story", "reason", "house", "army")


def typed_in(data: Any) -> Iterator[str]:
    """From an interaction's data, however its options or components are nested."""
    if isinstance(data, list):
        for each in data:
            yield from typed_in(each)
    elif isinstance(data, dict):
        if data.get("name", data.get("custom_id")) in PROSE and data.get("value"):
            yield str(data["value"])
        for key in ("options", "components", "component"):
            yield from typed_in(data.get(key))


def given_back(text: str) -> tuple[list[str], list[Upload]]:
    """Lines for an answer, and a file where one message would not hold the text."""
    shown = verbatim(text)
    files = [Upload("you-wrote.txt", text.encode())] if len(shown) > MESSAGE_LIMIT - 2 else []
    return (["Nothing was done. You wrote:", shown], files) if text.strip() else ([], [])


def verbatim(text: str) -> str:
    """Even what looks like the engine's stand-in for a player's name."""
    return plain(text, (player("west"), player("east")))
