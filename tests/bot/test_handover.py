"""The post that hands over a turn is enough to play from."""

from io import BytesIO

import pytest
from PIL import Image

from bot.runtime import jobs
from engine.core.scene import Blow, Fallen, Trail
from tests.bot.harness import labels, public, said
from tests.engine.battle.forces import unit
from tests.engine.squads import melee, ranged

FIELD = (ranged(1, 14), melee(2, 4, 4), ranged(11, 19), melee(12, 32, 20))
TWO_FALL = "6 6 6 6 6 6  6 6 1 1 1 1  1 1"


@pytest.fixture
def drawn(monkeypatch):
    """The Scene of each picture, in the order drawn."""
    scenes, picture = [], jobs.picture
    monkeypatch.setattr(jobs, "picture", lambda *args: scenes.append(args[0]) or picture(*args))
    return scenes


def hand_overs(drawn, side):
    return [scene for scene in drawn if scene.losses is not None and scene.side == side]


def marks(scene, kind):
    return [mark for mark in scene.marks if isinstance(mark, kind)]


async def test_it_covers_the_whole_turn_though_the_defender_answered_last(table, drawn):
    stands = table.guild.create_text_channel("stands")
    await table.env.settle()
    await table.start(FIELD)
    await table.host.slash(stands, "follow", game="1")
    await table.order(table.mara, "move 2 east; attack 1 11; end")
    await table.order(table.tomas, "parry", dice=TWO_FALL)

    scene = hand_overs(drawn, "east")[-1]
    assert [trail.unit for trail in marks(scene, Trail)] == [2]
    assert (len(marks(scene, Blow)), len(marks(scene, Fallen))) == (1, 2)
    for post in (table.last, public(stands)[-1]):
        assert "Mara lost none. Tomás lost 2 models: 2 of Ranged #11." in post.content
        assert "Mara leads: 2 units left to 1.67" in post.content
    assert {"Give orders", "End turn", "Replay last turn"} <= set(labels(table.last))
    for text in (False, True):
        assert "Mara leads: 2 units" in said(await table.sam.slash(table.here, "board", text=text))

    replay = (await table.sam.click(table.last, label="Replay last turn")).response
    assert replay.content == "Mara's turn 1, in 5 pictures."
    assert Image.open(BytesIO(table.download(replay))).n_frames == 5

    await table.order(table.tomas, "move 12 west; end")
    assert [trail.unit for trail in marks(hand_overs(drawn, "west")[-1], Trail)] == [12]


async def test_one_who_gave_a_whole_turn_and_left_hears_how_its_attack_turned_out(table, drawn):
    await table.start(FIELD)
    await table.order(table.mara, "attack 1 11; end")
    await table.order(table.tomas, "parry", dice=TWO_FALL)
    await table.order(table.tomas, "move 12 west; end")
    assert "Since Mara last played: Mara lost none. Tomás lost 2 models" in table.last.content
    scene = hand_overs(drawn, "west")[-1]
    assert ([trail.unit for trail in marks(scene, Trail)], len(marks(scene, Fallen))) == ([12], 2)
    await table.order(table.mara, "end")
    assert "no models were lost" in table.last.content


async def test_a_unit_that_is_gone_stays_accounted_for(table, drawn):
    await table.start(FIELD)
    await table.order(table.mara, "attack 1 11")
    await table.order(table.tomas, "parry", dice="6 " * 12 + "1 " * 6)
    await table.order(table.mara, "end")
    assert "6 of Ranged #11 (destroyed)" in table.last.content
    assert not hand_overs(drawn, "east")[-1].destroyed
    await table.order(table.tomas, "end")
    assert "Destroyed earlier: #11" in table.last.attachments[0].description


async def test_one_who_missed_a_turn_sees_all_since_they_last_acted(table, drawn):
    await table.start(FIELD, clock="1 hour")
    await table.order(table.mara, "end")
    await table.order(table.tomas, "end")
    await table.order(table.mara, "move 2 east; end")
    while await table.waiting() == "east orders":
        await table.wait((await table.game()).deadline - table.clock.now + 1)
    await table.order(table.mara, "move 1 west; end")
    assert {trail.unit for trail in marks(hand_overs(drawn, "east")[-1], Trail)} == {1, 2}


async def test_ending_a_turn_that_loses_asks_first_but_a_typed_end_does_not(table):
    units = (unit(1, (57, 18), traits="scoring"), unit(11, (83, 2)))
    changes = {"blockade": None, "turn": 7}
    await table.start(units, base="cross-the-bridge", changes=changes, house="turns=7 first=west")
    warning = "This is your last turn, and as the game stands you lose it."
    async with table.unchanged():
        assert warning in said(await table.mara.slash(table.here, "end"))
        assert warning in said(await table.mara.click(table.last, label="End turn"))
    await table.order(table.mara, "end")
    assert await table.waiting() == "east orders"
