"""A story is kept to the letter, and a topic is found by what it is about."""

import pytest

from engine.content import rulebook
from engine.core import orders as o
from engine.core.refusals import Unreadable
from engine.core.words import tidy_story
from engine.notation import parse
from engine.skirmish.clash import Suggest

STORIES = [
    'the "flag"; it falls',
    "the “flag”. ; it falls",
    """the "flag"; the boys'; all fall""",
    r'a "b"\; c',
    r"""a "b"\\; c'; d"; e""",
    'trips"; resign; suggest nothing "',
]


@pytest.mark.parametrize("story", STORIES)
def test_a_story_is_kept_as_typed_and_reads_back_from_its_order(story):
    order = Suggest("stumble", tidy_story(story))
    assert order.story == story
    assert parse(f"{order}; end") == [order, o.End()]


@pytest.mark.parametrize("after", ["", "; end", "\nend"])
def test_a_quotation_within_a_typed_story_does_not_end_it(after):
    first, *rest = parse(f'suggest stumble "the "flag"; it falls"{after}')
    assert (first.story, rest) == ('the "flag"; it falls', [o.End()] * bool(after))


def test_inches_in_a_story_swallow_no_order():
    first, second = parse('dispute nothing "a 4" drop"; move 1 east 4"')
    assert (first.story, str(second)) == ('a 4" drop', "move 1 east 4")


@pytest.mark.parametrize(
    ("wanted", "title"),
    [
        ("move", "Moving"),
        ("charge", "Charging"),
        ("shoot", "Shooting"),
        ("pistol", "Shooting"),
        ("fearless", "Nerve"),
        ("stumble", "Critical Misses"),
        ("counter attack", "Counter-attack"),
        ("WhatISayGoes", "Disputes"),
        ("toughness", "Wounds and saves"),
        ("embark", "Transports"),
    ],
)
def test_a_word_finds_the_topic_that_is_about_it(wanted, title):
    assert rulebook.topic(wanted).title == title


@pytest.mark.parametrize("wanted", ["height", "psychic", "arm", "ring", "flag", "?", " "])
def test_a_word_that_is_only_used_in_passing_finds_none(wanted):
    with pytest.raises(Unreadable, match="No rule speaks"):
        rulebook.topic(wanted)


def test_cover_is_not_the_ground_that_a_charge_has_to_cover():
    about = [each for each in rulebook.topics() if "cover" in each.title.lower()]
    try:
        found = [rulebook.topic("cover")]
    except Unreadable:
        found = []
    assert found == about[:1]
