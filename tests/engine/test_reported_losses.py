"""In whole random games, the losses that each order reports are those between its two states.

The words are read here as a player would read them, with no help from the code that wrote them.
"""

import random
import re
from collections import Counter
from functools import cache

import pytest

from engine import referee
from engine.core.dice import SeededDice
from engine.core.refusals import Refusal
from engine.core.scene import Fallen
from engine.core.sides import SIDES, other
from engine.runner import Step
from tests.engine.battle import forces as f
from tests.engine.battle.test_whole_battles import fierce_order
from tests.engine.playing import random_game

GAMES = [("skirmish", seed) for seed in range(6)] + [("battle", seed) for seed in range(8)]
each_game = pytest.mark.parametrize(("name", "seed"), GAMES)

DEATHS = r"(\d+) (?:falls?|others? falls?|dies?|strays? dies?|of \d+ wrecked)\b"
ALL_OF_THEM = r"wiped out|killed|caught in flight|off the table|trapped, and lost"
REPORTS = r"is down|has(?= .*wounds)|loses(?= \d+ of)|is wiped|is killed|is wrecked|explodes"
NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}


@cache
def steps(name, seed):
    if name == "skirmish":
        return list(random_game(seed, house={"counter": ("written", "misses", "damage")[seed % 3]}))
    return list(brawl(seed))


def army(first, x, back):
    """One of everything that dies in a way of its own, with its front rank at `x`."""

    def ranks(y, count):
        return [(x + back * 1.2 * (n // 3), y + 1.2 * (n % 3)) for n in range(count)]

    return (
        f.unit(first, *ranks(13, 9), weapons=[f.CARBINE]),
        f.hero(first + 1, (x, 16.6), joins=first, weapons=[f.FLAMER, f.FIST]),
        f.troopers(first + 2, *ranks(18, 5), w=2, weapons=[f.MELTA]),
        f.walker(first + 3, (x, 22.5), (x + back * 2.5, 22.5), weapons=[f.MORTAR]),
        f.transport(first + 4, (x + back * 7, 16), weapons=[f.LANCE]),
        f.passengers(first + 5, first + 4, count=6, weapons=[f.PISTOL]),
    )


def brawl(seed):
    state = f.open_battle(*army(1, 33, -1), *army(11, 39, 1), house={"turns": 4}).state
    chance, dice = random.Random(seed), SeededDice(seed)
    while state.waiting:
        speaker, order = state.waiting.who, fierce_order(state, chance)
        try:
            after, events, drawn = referee.apply(state, speaker, order, dice)
        except Refusal:  # a destination that was made up
            continue
        yield Step(speaker, order, state, after, events, drawn)
        state = after


def sizes(state):
    return Counter({unit.id: len(unit.models) for unit in state.units.values()})


def by_side(state, models):
    return {s: sum(n for u, n in models.items() if state.units[u].side == s) for s in SIDES}


def told(name, seed):
    """Each event, with its step, and the models of each unit before it and after it."""
    for step in steps(name, seed):
        before = sizes(step.before)
        for event in step.events:
            after = Counter({group.id: group.left for group in event.scene.groups})
            yield step, event, before, after
            before = after


@each_game
def test_the_pictures_of_an_order_mark_all_who_died_and_nobody_else(name, seed):
    for step in steps(name, seed):
        marks = (mark for event in step.events for mark in event.scene.marks)
        fallen = Counter(mark.side for mark in marks if isinstance(mark, Fallen))
        lost = by_side(step.before, sizes(step.before) - sizes(step.after))
        assert {side: fallen[side] for side in SIDES} == lost, step.order
        assert {g.id: g.left for g in step.events[-1].scene.groups} == +sizes(step.after)


@pytest.mark.parametrize("seed", [seed for name, seed in GAMES if name == "skirmish"])
def test_an_attack_reports_all_who_died_since_it_was_declared(seed):
    for step in steps("skirmish", seed):
        if not step.before.pending:
            declared = step.before
        if not step.after.pending:
            lost = by_side(declared, sizes(declared) - sizes(step.after))
            said = " ".join(e.scene.outcome for e in step.events if e.scene.kind == "attack")
            kills, loses = (
                sum(map(int, re.findall(rf"{v} (\d+)", said))) for v in ("kills", "loses")
            )
            assert (kills, loses) == (lost[other(declared.side)], lost[declared.side]), said


@pytest.mark.parametrize("seed", [seed for name, seed in GAMES if name == "battle"])
def test_a_battles_headlines_count_the_dead(seed):
    for step, event, before, after in told("battle", seed):
        scene, dead = event.scene, before - after
        if scene.kind == "charge":
            began = after
        if total := re.search(r"kills (\d+), loses (\d+) in all", scene.outcome):
            lost, side = by_side(step.before, began - after), step.before.side
            assert tuple(map(int, total.groups())) == (lost[other(side)], lost[side])
        if scene.kind in ("fight", "result"):  # a fight is scored in wounds
            continue
        counted = sum(map(int, re.findall(DEATHS, scene.outcome)))
        counted += bool(re.match(r"(dies|wrecked|explodes)\b", scene.outcome)) * (
            "the blockade" not in scene.headline
        )
        if re.match(ALL_OF_THEM, scene.outcome):
            assert sum(n for unit, n in dead.items() if not after[unit]) > 0, scene.in_brief
            assert counted < dead.total(), scene.in_brief
        else:
            assert counted == dead.total(), scene.in_brief


@pytest.mark.parametrize("seed", [seed for name, seed in GAMES if name == "battle"])
def test_a_battles_details_count_the_dead_the_living_and_the_wounded(seed):
    for step, event, before, after in told("battle", seed):
        if event.scene.kind not in ("shoot", "fight", "run-over", "explosion", "blockade-hit"):
            continue
        dead, counted = before - after, 0
        # The loss of a whole unit that the outcome tells of is not told again.
        told_of = [f"#{unit} is {event.scene.outcome}" for unit in target_of(event)]
        for detail in (*event.details, *told_of):
            if not (named := re.match(rf"[^#]*#(\d+) ({REPORTS})", detail)):
                continue
            party = party_of(step.before, int(named[1]), before)
            had, has = (sum(sizes[unit] for unit in party) for sizes in (before, after))
            if left := re.search(r"is down to (\d+)", detail):
                counted += had - int(left[1])
                assert int(left[1]) == has, detail
            elif lost := re.search(r"loses (\d+) of its (\d+)", detail):
                counted += int(lost[1])
                assert int(lost[2]) == had, detail
            elif named[2] != "has":
                counted += had
                assert not has, detail
            if named[2] in ("has", "is down"):
                pieces = (p for g in event.scene.groups if g.id in party for p in g.pieces)
                hurt = [(p.wounds, p.full_wounds) for p in pieces if p.wounds < p.full_wounds]
                assert wounded_in(detail) == Counter(hurt), detail
        assert counted == dead.total(), event.details


def target_of(event):
    """The unit that the headline names last, unless a detail says what became of it."""
    last = re.findall(r"#(\d+)", event.scene.headline)[-1:]
    return [n for n in last if not any(re.search(rf"#{n} ({REPORTS})", d) for d in event.details)]


def party_of(state, number, alive):
    """A unit and its characters. One whose unit has died since that state stands alone."""
    host = state.units[number].joined
    host = host if host is not None and alive[host] else number
    return [unit.id for unit in state.units.values() if host in (unit.id, unit.joined)]


def wounded_in(detail):
    found = re.findall(r"(?:(\w+) with )?(\d+) of (\d+) wounds", detail)
    return Counter({(int(left), int(full)): NUMBERS.get(n, 1) for n, left, full in found})


def test_between_them_the_games_reach_every_way_of_dying():
    deadly = {e.scene.kind for game in GAMES for _, e, was, now in told(*game) if was - now}
    assert deadly >= {"attack", "mishap", "shoot", "fight", "flee", "lava", "split", "run-over"}
