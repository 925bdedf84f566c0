"""The rule pages, which are both the manual's and those of `/rules`, as topics."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from engine.core.refusals import Unreadable, did_you_mean

PAGES = ("table", "skirmish", "battle", "cross-the-bridge")

# A topic defines a term in bold, or at the head of an item or a paragraph.
DEFINED = re.compile(r"(?:\*\*|^(?:- |An? )?`)(\w[^*`\n]*)[*`]", re.MULTILINE)
SHOWN = re.compile(r"(?<!\S)`(\w+) \d")  # an order, with an example
TYPED = re.compile(r"(?<!\S)`([\w-]+)")
DWELLS = 2  # uses of a word in one topic
OTHER_WORDS = {
    "ap": "wounds and saves",
    "armor": "armour",
    "crit": "critical misses",
    "defense": "defence",
    "end": "taking a turn",
    "formation": "moving",
    "leadership": "nerve",
    "line of sight": "contact and lines",
    "los": "contact and lines",
    "morale": "nerve",
    "rapid fire": "shooting",
    "runover": "running over",
    "wall": "contact and lines",
}
ARTICLES = ("a", "an", "the")
ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e)$")
DOUBLED = re.compile(r"(?<=(\w))\1$")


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
    """By its key or title, or else the one that defines the word or dwells on it.

    A word that is only used in passing finds nothing, since that topic is about something else.
    """
    key = " ".join(wanted.lower().split())
    words = _stems(OTHER_WORDS.get(key, key))
    tests: tuple[Callable[[Topic], bool], ...] = (
        lambda each: key in (each.key, each.title.lower()),
        lambda each: words == _stems(each.title),
        lambda each: words == _stems(each.page),
        lambda each: words in _stems(each.title),
        lambda each: words in map(_stems, DEFINED.findall(each.text)),
        lambda each: words in map(_stems, SHOWN.findall(each.text)),
        lambda each: words in map(_stems, TYPED.findall(each.text)),
    )
    for fits in tests if words else ():
        if found := next(filter(fits, topics()), None):
            return found
    best = max(topics(), key=lambda each: _stems(each.text).count(words))
    if words and _stems(best.text).count(words) >= DWELLS:
        return best
    hint = did_you_mean(key, (each.title.lower() for each in topics()))
    raise Unreadable(f"No rule speaks of “{wanted[:40]}”.{hint or ' /rules lists the topics.'}")


def _stems(text: str) -> str:
    """Whole words without their endings, so that `move` finds Moving and `arm` not Big Armies."""
    words = re.findall(r"[^\W_]+", text.lower())
    bare = (ENDING.sub("", re.sub("ies$", "y", word)) for word in words if word not in ARTICLES)
    return "".join(f" {DOUBLED.sub('', word)} " for word in bare)


def _unwrapped(text: str) -> str:
    """Discord keeps every line break, so those that only wrap a paragraph are taken out."""
    parts = text.strip().split("```")
    parts[::2] = [re.sub(r"(?<=\S)\n(?! *(?:[-|]|\d+\.) |\n) *(?=\S)", " ", p) for p in parts[::2]]
    return "```".join(parts)
