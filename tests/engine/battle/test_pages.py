"""The rule pages are shown in Discord a section at a time, and their examples must work."""

import re
from importlib.resources import files
from typing import get_args

import pytest

from engine.battle.rules import RULES
from engine.core.house import read_house, settled
from engine.core.notation import parse
from engine.core.profiles import WeaponTrait

PAGES = [
    (files("engine.content") / "rules" / f"{name}.md").read_text(encoding="utf-8")
    for name in ("battle", "cross-the-bridge")
]
TEXT = "\n".join(PAGES)
SECTIONS = [part for page in PAGES for part in page.split("\n## ")[1:]]


def test_each_section_has_its_own_short_title_and_fits_a_message():
    titles = [section.partition("\n")[0] for section in SECTIONS]
    assert len(set(titles)) == len(titles)
    assert max(map(len, titles)) <= 30
    assert max(map(len, SECTIONS)) <= 3000


@pytest.mark.parametrize("markup", ["###", "](", "|"])
def test_the_pages_have_no_subheadings_links_or_tables(markup):
    assert markup not in TEXT


def test_every_order_that_the_pages_show_can_be_read():
    quoted = re.findall(r"`([a-z]+ [^`]*\d[^`]*)`", TEXT)
    assert len(quoted) > 10
    assert all(parse(example) for example in quoted)


def test_every_house_rule_is_shown_and_can_be_set():
    shown = [read_house(example) for example in re.findall(r"`(\w+=\w+)`", TEXT)]
    assert {key for each in shown for key in each} == {rule.key for rule in RULES.house_rules}
    assert all(each.items() <= settled(RULES.house_rules, each).items() for each in shown)


def test_every_weapon_trait_is_explained():
    assert [trait for trait in get_args(WeaponTrait) if f"`{trait}`" not in TEXT] == []
