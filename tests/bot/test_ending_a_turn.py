"""End turn warns of every unit that could still attack, even if it has to move first."""

import pytest

from tests.bot.harness import said
from tests.engine.battle.forces import CARBINE, passengers, tank, transport, troopers
from tests.engine.squads import melee, ranged

FOE = troopers(11, (40, 18))


async def end_turn(table):
    return said(await table.mara.click(table.last, label="End turn"))


@pytest.mark.parametrize(
    ("units", "warning"),
    [
        ((melee(1, 14), melee(11, 19)), "Melee #1 could still attack"),
        ((ranged(1, 10), melee(11, 20)), "Ranged #1 could move and then attack"),
    ],
)
async def test_a_squad_that_could_charge_or_walk_into_range_is_warned_of(table, units, warning):
    await table.start(units)
    async with table.unchanged():
        assert warning in await end_turn(table)


async def test_a_squad_that_may_not_both_move_and_attack_is_not(table):
    await table.start((ranged(1, 10), melee(11, 20)), house="actions=either")
    await end_turn(table)
    assert await table.waiting() == "east orders"


@pytest.mark.parametrize(
    ("ours", "warned"),
    [
        ([troopers(1, (29, 18))], True),
        ([troopers(1, (26, 18))], False),
        ([troopers(1, (17, 18), weapons=[CARBINE])], True),
        ([tank(1, (15, 18), weapons=[CARBINE])], True),
        ([tank(1, (10, 18), weapons=[CARBINE])], False),
        ([transport(5, (26, 18)), passengers(1, 5)], True),
    ],
    ids=["charge", "too far", "shoot", "tank", "too fast to fire", "passengers"],
)
async def test_a_unit_that_is_one_move_from_attacking_is_warned_of(table, ours, warned):
    scoring = troopers(9, (2, 2), traits="scoring")
    changes = {"blockade": None}
    await table.start((*ours, scoring, FOE), base="cross-the-bridge", changes=changes)
    if await table.waiting() == "east orders":
        await table.order(table.tomas, "end")
    assert ("Unit #1 could move and then attack" in await end_turn(table)) == warned
