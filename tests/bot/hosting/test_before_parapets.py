"""Games of Cross the Bridge that were stored before it had parapets keep their rules and armies.

Revision 0001 wrote `before_parapets/games.db`: a battle just deployed, and an open challenge.
"""

from pathlib import Path

import pytest

from bot.hosting.backups import restore
from engine.core.geometry import Point
from engine.core.table import best_cover
from engine.formats.records import read_record, verify, write_record
from engine.service import challenges
from engine.store.journal import record_of
from render.picture import picture
from render.words import Names
from tests.bot.hosting.stock import MARA, TOMAS, Stock

GAMES = Path(__file__).with_name("before_parapets") / "games.db"
IN_PROGRESS, OPEN = 1, 2


@pytest.mark.parametrize("number", [IN_PROGRESS, OPEN], ids=["game", "challenge"])
async def test_it_is_played_out_as_it_began(number, database, database_address):
    await restore(database_address, GAMES, force=False)
    await database.open()
    stock = Stock(database, first_id=1500000000000000000)
    if number == OPEN:
        await database.write(challenges.accept, stock.caller(TOMAS), number)
        await stock.order(number, TOMAS, "deploy auto")
        await stock.order(number, MARA, "deploy auto")

    game = await stock.game(number)
    assert best_cover(game.state.scenario.shelters, [Point(30, 18)]) is None
    assert any({"scoring", "flies"} <= set(unit.traits) for unit in game.state.living("west"))
    halves = []
    while game.waiting_for:
        halves.append((game.state.turn, game.state.side, bool(game.state.blockade)))
        await stock.order(number, game.seats[game.waiting_for].member, "end")
        game = await stock.game(number)
    assert halves == [(turn, side, turn <= 3) for turn in range(1, 8) for side in ("west", "east")]

    record = read_record(write_record(await database.read(record_of, number)))
    assert verify(record).fault is None
    assert not any(scene.parapets for scene in record.scenes())
    assert picture(record.scenes()[0], Names()).startswith(b"\x89PNG")
