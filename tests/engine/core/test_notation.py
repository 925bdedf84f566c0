from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.battle.bridge.fling import FlingAim
from engine.battle.bridge.shunt import Fling, Shunt
from engine.battle.bridge.split import Split
from engine.battle.characters import Join, Leave
from engine.battle.movement import Advance, Run
from engine.battle.vehicles.run_over import RunOver
from engine.battle.vehicles.transports import Disembark, Embark
from engine.core import orders as o
from engine.core.effects import Agree, Correct, Decline, Effect, Propose, RollDice, Takeback
from engine.core.geometry import BEARINGS, Point
from engine.core.refusals import Unreadable
from engine.core.words import LONGEST_STORY, tidy_story
from engine.notation import LONGEST_TEXT, VERBS, parse
from engine.rulesets import STANDING_ORDERS
from engine.skirmish.attack import Defend
from engine.skirmish.clash import Dispute, Suggest
from engine.skirmish.critical_miss import Accept, Rule
from engine.skirmish.effects import MISHAPS

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

F5 = o.Spot(Point(22, 18), "F5")
WRITTEN = {
    "deploy auto": o.DeployAuto(),
    "deploy 3 F5 line": o.Deploy(3, F5, "line"),
    "move 3 F5": o.Move((3,), F5),
    "move 3 22.5,18": o.Move((3,), o.Spot(Point(22.5, 18))),
    "move 3 east 4": o.Move((3,), o.Heading("east", 4.0)),
    "move 3 northeast column": o.Move((3,), o.Heading("northeast"), "column"),
    "move 3 toward 12 block": o.Move((3,), o.Toward(12), "block"),
    "move 1,2,6 east loose": o.Move((1, 2, 6), o.Heading("east"), "loose"),
    "run 3 toward blockade": Run((3,), o.Toward("blockade")),
    "advance 3 F5": Advance((3,), F5),
    "attack 3 12": o.Attack(3, 12),
    "charge 3 blockade": o.Charge(3, "blockade"),
    "shunt 3 12": Shunt(3, 12),
    "shunt 3 12 west 3": Shunt(3, 12, FlingAim("west", 3.0)),
    "runover 5 12": RunOver(5, 12),
    "join 1 3": Join(1, 3),
    "leave 1": Leave(1),
    "embark 3 5": Embark(3, 5),
    "disembark 3": Disembark(3),
    "disembark 3 F5": Disembark(3, F5),
    "end": o.End(),
    "parry": Defend("parry"),
    "counter": Defend("counter"),
    'suggest stumble "Slips; falls"': Suggest("stumble", "Slips; falls"),
    "accept": Accept(),
    "dispute nothing": Dispute("nothing"),
    "rule roll": Rule("roll"),
    "fling lava": Fling(FlingAim("lava")),
    "fling none": Fling(FlingAim("none")),
    "regroup": Split("regroup"),
    "fight": Split("fight"),
    'propose revive 3 2 and put 3.1 F5 "why"': Propose(
        (Effect("revive", 3, number=2), Effect("put", 3, 1, to=F5)), "why"
    ),
    "propose takeback": Takeback(),
    "agree": Agree(),
    "decline": Decline(),
    "correct stop 3": Correct((Effect("stop", 3),)),
    "roll 2d6+1": RollDice(2, 6, 1),
    "resign": o.Resign(),
    "draw": o.Draw(),
    "standing defence best 3": o.SetStanding("defence", "best", 3),
    "standing fling north": o.SetStanding("fling", "north"),
    "queue clear": o.ClearQueue(),
}


def read_back(text):
    return "; ".join(map(str, parse(text)))


@pytest.mark.parametrize(("text", "order"), WRITTEN.items())
def test_each_order_is_read_as_it_is_written(text, order):
    assert parse(text) == [order]
    assert str(order) == text


def test_that_list_has_every_verb():
    assert {text.split()[0] for text in WRITTEN} == {*VERBS, "queue"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("  MOVE   3\tf5 ", "move 3 F5"),
        ("Move #3 to f5.", "move 3 F5"),
        ("/move unit 3 to square F5 in a line", "move 3 F5 line"),
        ('move 3 east 4"', "move 3 east 4"),
        ("move 3 east 4in", "move 3 east 4"),
        ("move 3 east 4 inches", "move 3 east 4"),
        ("move 3 east 4”", "move 3 east 4"),
        ("move 3 east 4''", "move 3 east 4"),
        ("move 3 east 4″", "move 3 east 4"),
        ('move 3 2.5" east', "move 3 east 2.5"),
        ("move 3 east .5", "move 3 east 0.5"),
        ("move 3 east 1.23456", "move 3 east 1.23"),
        ("move 3 north-east", "move 3 northeast"),
        ("move 3 south west 2", "move 3 southwest 2"),
        ("move 3 to (22.5, 18)", "move 3 22.5,18"),
        ('move 3 22.504", 18"', "move 3 22.5,18"),
        ("move 3 towards #12", "move 3 toward 12"),
        ("move 3 toward F5", "move 3 F5"),
        ("move 3 toward 22,18", "move 3 22,18"),
        ("move 3 to the blockade", "move 3 toward blockade"),
        ("move 1-4,6 east", "move 1,2,3,4,6 east"),
        ("move 1 – 3 east", "move 1,2,3 east"),
        ("move #1, #2 and #4, east", "move 1,2,4 east"),
        ("move 2,1-2 east", "move 2,1 east"),
        ("move\u00a03\u200b ｆ５", "move 3 F5"),
        ("“move 1 toward 11”", "move 1 toward 11"),
        ("`attack 3 12`", "attack 3 12"),
        ("shoot 3 at 12!", "attack 3 12"),
        ("attack 12 with 3", "attack 3 12"),
        ("charge the blockade with unit #3", "charge 3 blockade"),
        ("run over 5 12", "runover 5 12"),
        ("Counter-attack", "counter"),
        ("standing defense counter attack for 3", "standing defence counter 3"),
        ("end my turn", "end"),
        ('move 1 east 4"; move 2 east 3";; end;', "move 1 east 4; move 2 east 3; end"),
        ("move 1 east\r\n\nend\n", "move 1 east; end"),
        ("queue attack 2 12; end", "queue; attack 2 12; end"),
    ],
)
def test_what_people_type_is_forgiven(typed, meant):
    assert read_back(typed) == meant


def test_the_eight_directions_have_short_names():
    short = ["n", "ne", "e", "se", "s", "sw", "w", "nw"]
    assert [parse(f"move 1 {name}")[0].to.direction for name in short] == list(BEARINGS)


@pytest.mark.parametrize(
    ("typed", "story"),
    [
        ('suggest stumble "Slips; then END"', "Slips; then END"),
        ("Suggest Stumble “it’s a brick; ouch”", "it’s a brick; ouch"),
        ("suggest stumble 'a brick; ouch'", "a brick; ouch"),
        ('''suggest stumble "the fault is the boys'; so"''', "the fault is the boys'; so"),
        ('suggest stumble "a 4" drop".', 'a 4" drop'),
        ('suggest stumble "cries "Mind!""', 'cries "Mind!"'),
        ('suggest stumble "never closed; ouch', "never closed; ouch"),
        ("suggest stumble: no quotes at all", "no quotes at all"),
        ("suggest\u00a0stumble\u00a0– “a brick”", "a brick"),
        ('suggest stumble "  two\t\x07 words "', "two words"),
        ("suggest stumble.", ""),
    ],
)
def test_a_story_keeps_its_own_words(typed, story):
    assert parse(typed) == [Suggest("stumble", story)]


@pytest.mark.parametrize("told", ['"a; b"', "“a; b” ", "a b"])
def test_orders_may_follow_a_story(told):
    assert parse(f"dispute nothing {told}; end")[1:] == [o.End()]


def test_a_story_cannot_smuggle_in_an_order():
    order = Suggest("stumble", tidy_story('trips"; resign; suggest nothing "'))
    assert parse(str(order)) == [order]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("atack 1 11", "“atack” is not an order. Did you mean “attack”?"),
        ("hello", "Orders start with a word such as move"),
        ("move 1 esat", "Did you mean “east”?"),
        ("move 1 east colum", "Did you mean “column”?"),
        ("suggest stumbel", "Did you mean “stumble”?"),
        ("standing defnce best", "Did you mean “defence”?"),
        ("standing suggest all", "needs ask or usual, not “all”"),
        ("standing accept all 3", "“3” does not belong"),
        ("deploy atuo", "Did you mean “auto”?"),
        ("deploy 3 east", "needs a square or a point"),
        ("attack 3", "needs a target's number. For example: attack 3 12"),
        ("move east", "needs a unit's number"),
        ("move 3", "needs a square, a point, a direction"),
        ("move 3 to 12", "Say “east 12” for a distance, or “toward 12” for that unit."),
        ("move 3 east 0.004", 'at least 0.01"'),
        ("move 3 east -2", 'at least 0.01"'),
        ("move 3 east nan", "“nan” does not belong"),
        ("move 1-101 east", "at most 100 units"),
        ("move 1 east and attack 1 11", "Put “;” between orders"),
        ("move 1 east; atack 1 11", "“atack” is not an order"),
        ("finish west", "“finish” is not an order"),
        (" ; ", "There is no order there"),
        ("queue", "Say what to queue"),
    ],
)
def test_what_cannot_be_read_is_answered_with_what_would_work(typed, reason):
    with pytest.raises(Unreadable) as refusal:
        parse(typed)
    assert reason in str(refusal.value)


def test_unit_zero_is_left_for_the_referee_to_refuse():
    assert parse("deploy 0 F5") == [o.Deploy(0, F5)]


def test_a_story_has_a_longest_length():
    assert len(parse(f"suggest nothing {'x' * LONGEST_STORY}")[0].story) == LONGEST_STORY
    with pytest.raises(Unreadable, match="at most 300"):
        parse(f"suggest nothing {'x' * (LONGEST_STORY + 1)}")


def test_a_text_has_a_longest_length():
    assert parse("end".ljust(LONGEST_TEXT)) == [o.End()]
    with pytest.raises(Unreadable, match="at most 4,000"):
        parse("end".ljust(LONGEST_TEXT + 1))


units = st.integers(1, 999)
targets = units | st.just("blockade")
hundredths = st.integers(1, 999_999).map(lambda n: n / 100)
directions = st.sampled_from(list(BEARINGS))
destinations = st.one_of(
    st.builds(o.Spot, st.builds(Point, hundredths, hundredths)),
    st.builds(o.Heading, directions, st.none() | hundredths),
    st.builds(o.Toward, targets),
)
stories = (st.text(max_size=20) | st.text("\"“”'’;. \nend", max_size=12)).map(tidy_story)
shoves = st.tuples(
    st.builds(Effect, st.just("shove"), units, to=st.builds(o.Heading, directions, hundredths))
)
orders = st.one_of(
    st.builds(
        o.Move,
        st.lists(units, min_size=1, max_size=4, unique=True).map(tuple),
        destinations,
        st.sampled_from([None, *get_args(o.Formation)]),
    ),
    st.builds(Shunt, units, targets, st.builds(FlingAim, directions, st.none() | hundredths)),
    st.builds(Suggest, st.sampled_from(list(MISHAPS)), stories),
    st.builds(Suggest, st.just("built"), stories, shoves),
    st.builds(Propose, shoves, stories),
    st.builds(RollDice, st.integers(1, 50), st.integers(2, 100), st.integers(-9, 9), stories),
    st.sampled_from(
        [
            o.SetStanding(key, value)
            for key in STANDING_ORDERS
            for value in STANDING_ORDERS[key].choices
        ]
    ),
    st.sampled_from(list(WRITTEN.values())),
)


@seeded
@given(st.lists(orders, min_size=1, max_size=3))
def test_any_queue_reads_back_from_its_notation(queue):
    assert parse("; ".join(map(str, queue))) == queue


scraps = st.sampled_from(
    [*" ".join(WRITTEN).split(), *";\n\"“'#,.-²٣", "", "1-4", "with", "0", "-0", "1e9", "9" * 30]
)


@st.composite
def mangled(draw):
    """A good order, with a few of its words changed or added."""
    words = draw(st.sampled_from(list(WRITTEN))).split()
    for _ in range(draw(st.integers(1, 3))):
        place = draw(st.integers(0, len(words)))
        words[place : place + draw(st.integers(0, 1))] = [draw(scraps | st.text(max_size=3))]
    return " ".join(words)


@settings(seeded, max_examples=600)
@given(mangled() | st.text())
def test_any_text_is_either_unreadable_or_orders_that_read_back(text):
    try:
        read = parse(text)
    except Unreadable:
        return
    assert parse("; ".join(map(str, read))) == read
