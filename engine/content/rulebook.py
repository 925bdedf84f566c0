"""The rule pages, which are both the manual's and those of `/rules`, as topics."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from engine.core.refusals import Unreadable, did_you_mean

PAGES = ("table", "skirmish", "battle", "cross-the-bridge")


class Topic(NamedTuple):
    key: str
    title: str
    page: str
    text: str


@cache
def topics() -> list[Topic]:
    found = []
    for name in PAGES:
        page = (files("engine.content") / "rules" / f"{name}.md").read_text(encoding="utf-8")
        head, *sections = re.split(r"^## ", page, flags=re.MULTILINE)
        for section in sections:
            title, _, text = section.partition("\n")
            page_title = head.partition("\n")[0].removeprefix("# ")
            found.append(Topic(f"{name}: {title.lower()}", title, page_title, _unwrapped(text)))
    return found


def topic(wanted: str) -> Topic:
    """By its key, by its title, or else the one that speaks of it most."""
    words = " ".join(wanted.lower().split())
    for fits in (
        lambda each: words in (each.key, each.title.lower()),
        lambda each: words in each.title.lower(),
    ):
        if found := next(filter(fits, topics()), None):
            return found
    best = max(topics(), key=lambda each: each.text.lower().count(words))
    if words in best.text.lower():
        return best
    hint = did_you_mean(words, (each.title.lower() for each in topics()))
    raise Unreadable(f"No rule speaks of “{wanted[:40]}”.{hint or ' /rules lists the topics.'}")


def _unwrapped(text: str) -> str:
    """Discord keeps every line break, so those that only wrap a paragraph are taken out."""
    parts = text.strip().split("```")
    parts[::2] = [re.sub(r"(?<=\S)\n(?! *(?:[-|]|\d+\.) |\n) *(?=\S)", " ", p) for p in parts[::2]]
    return "```".join(parts)
