"""Answers and summaries count all who died, however much they leave out."""

import random
import re

import pytest

from engine import referee
from engine.computer import choose
from engine.core import orders as o
from engine.core.sides import SIDES, other
from engine.store import journal
from tests.bot.harness import confirm, pick, public, said
from tests.engine.battle.forces import CARBINE, block, troopers, unit
from tests.engine.squads import melee

HOME = (unit(9, (2, 2), traits="scoring"), unit(19, (82, 34)))
FILES = [15 + 1.2 * n for n in range(5)]
WIN, LOSE, MISS = "6 6 1 ", "6 1 6 ", "1 "


async def face_to_face(table):
    ours, theirs = (unit(n, *[(x, y) for y in FILES]) for n, x in ((1, 30), (11, 32)))
    await table.start((ours, theirs, *HOME), base="cross-the-bridge", changes={"blockade": None})


def left(state):
    return {side: sum(len(each.models) for each in state.living(side)) for side in SIDES}


def told_as_lost(post):
    totals = (re.search(rf"{name} lost (\d+) model", post.content) for name in ("Mara", "Tomás"))
    return [int(total[1]) if total else 0 for total in totals]


async def test_the_answer_to_a_long_shunt_counts_every_death(table):
    await face_to_face(table)
    panel = (await table.mara.click(table.last, label="Give orders")).response
    await pick(table.mara, panel, "Charge or shunt", "Shunt 11")
    table.roll(WIN * 3 + LOSE * 2 + MISS * 10)
    panel = await confirm(table.mara, panel)
    assert left(await table.state()) == {"west": 4, "east": 3}
    assert "In all, your side kills 3, loses 2." in panel.content
    assert "earlier, in the thread" in panel.content


async def test_the_hand_over_and_a_followers_summary_count_every_death(table):
    stands = table.guild.create_text_channel("stands")
    await table.env.settle()
    await face_to_face(table)
    await table.host.slash(stands, "follow", game="1")
    await table.order(table.tomas, "standing split regroup")
    await table.order(table.mara, "standing split regroup")
    await table.order(table.mara, "shunt 1 11", dice=WIN * 3 + LOSE * 2 + MISS * 10)
    await table.order(table.mara, "end", dice=MISS * 30)
    for post in (table.last, public(stands)[-1]):
        losses = "Mara lost 2 models: 2 of Unit #1. Tomás lost 3 models: 3 of Unit #11."
        assert losses in post.content


POSITIONS = {
    "skirmish": (melee(1, 17.5, 6), melee(2, 17.5, 18), melee(11, 18.6, 6), melee(12, 18.6, 18)),
    "cross-the-bridge": (
        unit(1, *block(6, 27, 15), weapons=[CARBINE]),
        troopers(2, *block(3, 29, 21)),
        unit(11, *block(6, 33, 15), weapons=[CARBINE]),
        unit(12, *block(6, 33, 21)),
        *HOME,
    ),
}


@pytest.mark.parametrize("base", POSITIONS)
async def test_in_a_random_game_every_total_is_the_difference_between_two_states(table, base):
    await table.start(POSITIONS[base], base=base, changes={"blockade": None})
    chance, members = random.Random(1), {"west": table.mara, "east": table.tomas}
    table.roll(" ".join(chance.choices("123456", k=3000)))
    state, totals = await table.state(), {"answer": 0, "summary": 0}
    seen, began = dict.fromkeys(SIDES, left(state)), left(state)
    for _ in range(22):
        if not state.waiting:
            break
        side, whose, before = state.waiting.who, state.side, left(state)
        offered = (option.order for option in referee.options(state))
        orders = [e for e in offered if isinstance(e, o.Assault | o.Answer) and e.verb != "dispute"]
        answer = said(await table.order(members[side], str(chance.choice(orders or [o.End()]))))
        state = await table.state()
        now = seen[side] = left(state)
        kills, losses = (before[each] - now[each] for each in (other(side), side))
        if (kills or losses) and answer.count("✓") > 1:
            assert f"In all, your side kills {kills}, loses {losses}." in answer
            totals["answer"] += 1
        else:
            assert "In all" not in answer
        if state.waiting and (who := state.waiting.who) != side:
            lost = [seen[who][each] - now[each] for each in SIDES]
            if "Since you last acted" in table.last.content:
                assert told_as_lost(table.last) == lost
            seen[who] = now
        if state.waiting and state.side != whose:
            assert told_as_lost(table.last) == [began[each] - now[each] for each in SIDES]
            totals["summary"] += began != now
            # What is lost as a turn begins is news to both players, so it is told to each.
            saved = await table.bot.database.read(journal.saved_record, 1)
            opened = [scene for scene in saved.load().scenes() if scene.kind == "turn"][-1]
            began = {each: opened.left(each) for each in SIDES}
    assert all(totals.values()), totals


@pytest.mark.parametrize("first", SIDES)
async def test_summaries_count_from_the_deployment_whoever_plays_first(table, first):
    stands = table.guild.create_text_channel("stands")
    await table.env.settle()
    await table.start(house=f"first={first}")
    await table.host.slash(stands, "follow", game="1")
    chance, members = random.Random(2), {"west": table.mara, "east": table.tomas}
    table.roll(" ".join(chance.choices("123456", k=3000)))
    state, told = await table.state(), []
    seen, began = dict.fromkeys(SIDES, left(state)), left(state)

    def check(post, was):
        assert told_as_lost(post) == [was[each] - left(state)[each] for each in SIDES]
        return was != left(state)

    while state.waiting and not any(told):
        before, side = state, state.waiting.who
        order = "deploy auto" if state.turn == 0 else str(choose(state, "recruit"))
        await table.order(members[side], order)
        state = await table.state()
        seen[side] = left(state)
        if (before.turn, state.turn) == (0, 1):
            assert state.side == first
        if state.waiting and (who := state.waiting.who) != side:
            if "Since you last acted" in table.last.content:
                check(table.last, seen[who])
            seen[who] = left(state)
        if (state.turn, state.side) != (before.turn, before.side) and state.turn:
            told.append(check(public(stands)[-1], began))
            began = left(state)
    assert any(told)
