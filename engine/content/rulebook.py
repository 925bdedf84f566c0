"""The rule pages, which are both the manual's and those of `/rules`, as topics."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from engine.content.traits import spelled
from engine.core.refusals import Unreadable, did_you_mean
from engine.core.special_rules import UNIT_RULES, SpecialRule, unit_rules
from engine.core.units import Unit
from engine.core.weapon_rules import WEAPON_RULES, weapon_rules

PAGES = ("table", "skirmish", "battle", "special-rules", "cross-the-bridge", "rulings")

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


@cache
def special_topics() -> dict[SpecialRule, Topic]:
    """One for each rule of the page of special rules: its sentence, and its rulings."""
    sections = [each for each in topics() if each.key.startswith("special-rules:")]
    lines = [line for section in sections for line in section.text.splitlines()]
    found = {}
    for rule in (*WEAPON_RULES.values(), *UNIT_RULES.values()):
        if about := [line for line in lines if f"`{rule.word}`" in line]:
            said = [rule.sentence(rule.usual), *(line for line in about if line.startswith("*"))]
            if rule.numbers:
                said[0] += f" An army may give it another number than {rule.usual}."
            found[rule] = Topic(
                f"trait: {rule.word}", rule.word, sections[0].page, "\n\n".join(said)
            )
    return found


def rules_explained(unit: Unit) -> list[str]:
    """A line for each special rule of a unit, its models and their weapons."""
    profiles = dict.fromkeys(model.profile for model in unit.models)
    held = [
        unit_rules(unit.traits).items(),
        *(unit_rules(profile.traits).items() for profile in profiles),
        *(weapon_rules(w.traits).items() for profile in profiles for w in profile.weapons),
    ]
    lines = (
        f"{rule.trait(number)}: {rule.sentence(number)}"
        for rules in held
        for rule, number in rules
        if rule in special_topics()
    )
    return list(dict.fromkeys(lines))


def topic(wanted: str) -> Topic:
    """By its key or title, or else the one that defines the word or dwells on it.

    A word that is only used in passing finds nothing, since that topic is about something else.
    """
    key = " ".join(wanted.lower().split())
    words = _stems(OTHER_WORDS.get(key, key))
    named = spelled(key[:100].removeprefix("trait:"), SpecialRule)
    meant = (special_topics().get(each.rule) for each in named)
    if (trait := next(filter(None, meant), None)) and all(
        words != _stems(t.title) for t in topics()
    ):
        return trait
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
    hint = did_you_mean(
        key, (each.title.lower() for each in (*topics(), *special_topics().values()))
    )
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
