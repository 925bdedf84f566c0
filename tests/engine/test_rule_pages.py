"""The rule pages are shown in Discord a section at a time, and their examples must work."""

import re
from importlib.resources import files

import pytest

from engine.battle.rules import RULES as BATTLE
from engine.content import rulebook
from engine.core.scenario import read_house, settled
from engine.core.special_rules import UNIT_RULES
from engine.core.weapon_rules import WEAPON_RULES
from engine.notation import VERBS, parse
from engine.skirmish.critical_miss import MISHAPS
from engine.skirmish.ledger import HOUSE_RULES
from tests.engine.playing import play
from tests.engine.squads import in_contact

PAGES = {
    name: (files("engine.content") / "rules" / f"{name}.md").read_text(encoding="utf-8")
    for name in rulebook.PAGES
}
TEXT = "\n".join(PAGES.values())
SECTIONS = [part for page in PAGES.values() for part in page.split("\n## ")[1:]]


def test_each_section_has_its_own_short_title_and_fits_a_message():
    titles = [section.partition("\n")[0] for section in SECTIONS]
    assert len(set(titles)) == len(titles)
    assert max(map(len, titles)) <= 30
    assert max(map(len, SECTIONS)) <= 3000


@pytest.mark.parametrize("markup", ["###", "](", "|"])
def test_the_pages_have_no_subheadings_links_or_tables(markup):
    assert markup not in TEXT


def test_every_order_that_the_pages_show_can_be_read():
    quoted = re.findall(r"`(?!standing \w+`)([a-z]+ [^`…]+)`", TEXT)
    assert len(quoted) > 20
    assert all(parse(example) for example in quoted)


def test_the_pages_name_every_order_result_and_house_rule():
    house = [word for rule in HOUSE_RULES for word in (rule.key, *rule.words)]
    assert [word for word in [*VERBS, *MISHAPS, *house] if f"`{word}" not in TEXT] == []


def test_the_example_of_a_parry_comes_out_as_it_says():
    game = play(in_contact(), "attack 1 11", "parry", dice="6 4 4 2 2 2  5 4 1  5 4")
    assert game.alive(11) == 5


def test_every_house_rule_of_the_battle_is_shown_and_can_be_set():
    shown = [
        read_house(example)
        for example in re.findall(r"`(\w+=\w+)`", PAGES["battle"] + PAGES["cross-the-bridge"])
    ]
    assert {key for each in shown for key in each} == {rule.key for rule in BATTLE.house_rules}
    for each in shown:
        house = settled(BATTLE.house_rules, each)
        assert {key: str(house[key]) for key in each} == each


def test_every_trait_is_explained():
    assert [word for word in WEAPON_RULES | UNIT_RULES if word not in TEXT] == []
    for rule in rulebook.special_topics():
        usual = f" ({rule.usual})" if rule.numbers else ""
        assert f"- `{rule.word}`{usual}: {rule.sentence(rule.usual)}\n" in PAGES["special-rules"]
        assert rulebook.topic(f"trait: {rule.word}").text.startswith(rule.sentence(rule.usual))


@pytest.mark.parametrize(
    ("wanted", "word"),
    [("Rending", "rending"), ("feel no pain (4+)", "feel-no-pain"), ("Gets Hot", "hot")],
)
def test_a_special_rule_is_a_topic_of_its_own_by_any_spelling(wanted, word):
    found = rulebook.topic(wanted)
    assert found.title == word
    assert "*Ruling.*" in found.text
    assert len(found.text) < 700
