import pytest

from bot.runtime.database import Database
from engine.formats.records import verify
from engine.service import erasing, ladder, library, moderation
from engine.service.starting import Player
from engine.store import outbox
from engine.store.journal import record_of
from engine.store.posts import Whisper
from tests.bot.harness import CLASH, public, said
from tests.bot.hosting import contents
from tests.bot.hosting.stock import (
    AT_A_VOTE,
    BATTLE,
    CHALLENGE,
    FINISHED,
    INES,
    MARA,
    MID_ATTACK,
    SERVER,
    TOMAS,
)


async def erase_from_outside(table, member):
    """As the command does, so that the bot learns of it only by its sweep."""
    database = Database(table.bot.config.database, table.clock)
    await database.write(erasing.erase, member.id)
    await database.close()
    await table.wait(0)


async def assert_forgotten(database, member, name):
    everything = await database.read(contents.text)
    assert str(member) not in everything
    assert name not in everything


async def test_a_player_is_forgotten_and_their_games_are_closed(stock, database, warpost):
    await database.write(outbox.queue, await stock.game(BATTLE), Whisper(member=MARA, text="Hi"))
    ran = await warpost("erase", MARA, typed="y\n")
    assert "5 games (4 now closed) and 1 file" in ran.out
    await assert_forgotten(database, MARA, "Mara")
    assert (await stock.game(CHALLENGE)).status == "withdrawn"
    for number in (MID_ATTACK, AT_A_VOTE, BATTLE, FINISHED):
        record = await database.read(record_of, number)
        assert (record.west, record.east) == ("Somebody", "Tomás")
        assert verify(record).fault is None
    assert await database.read(ladder.ladders, SERVER) == {}
    assert (await database.read(library.army, SERVER, "night watch")).unit
    assert (await warpost("erase", MARA, "--yes")).status == 1


async def test_the_name_is_gone_from_the_file_itself(stock, database, sqlite_file, warpost):
    name = "Tomás".encode()
    assert name in sqlite_file.read_bytes()
    await warpost("erase", TOMAS, "--yes")
    assert all(name not in file.read_bytes() for file in sqlite_file.parent.iterdir())


async def test_a_moderator_is_forgotten_and_closes_nothing(stock, database):
    await database.write(moderation.pause, stock.caller(INES), BATTLE)
    await database.write(moderation.resume, stock.caller(INES), BATTLE)
    await database.write(moderation.end, stock.caller(INES), AT_A_VOTE, "draw", "it is late")
    assert await database.write(erasing.erase, INES) == (2, 0, 0, False, 0, 0)
    await assert_forgotten(database, INES, "Inés")
    reason = (await stock.game(AT_A_VOTE)).state.result.reason
    assert reason == "Moderator Somebody ended the game: it is late"
    game = await stock.game(BATTLE)
    assert (await stock.order(BATTLE, game.seats[game.waiting_for].member, "end")).events


async def test_a_replaced_player_is_forgotten_and_the_game_goes_on(stock, database):
    sam = Player(1100000000000000009, "Sam")
    await database.write(moderation.replace_player, stock.caller(INES), BATTLE, "west", sam)
    await database.write(erasing.erase, MARA)
    await assert_forgotten(database, MARA, "Mara")
    assert (await stock.game(BATTLE)).status == "live"


async def test_a_name_that_is_also_a_word_of_the_game_spoils_no_order(stock, database):
    before = await database.read(record_of, MID_ATTACK)
    for member, name in enumerate(["Ranged", "west"], 1):
        moderator = stock.caller(member)._replace(name=name)
        await database.write(moderation.pause, moderator, MID_ATTACK)
        await database.write(moderation.resume, moderator._replace(cause=name), MID_ATTACK)
        await database.write(erasing.erase, member)
    after = await database.read(record_of, MID_ATTACK)
    assert after.entries[: len(before.entries)] == before.entries


async def test_the_opponent_is_told_and_can_still_look_back(table):
    await table.start()
    await table.challenge()
    await erase_from_outside(table, table.mara)
    assert "A player has left Warpost" in table.last.content
    assert all("Mara" not in post.content for post in public(table.channel))
    assert "has left Warpost" in said(await table.tomas.click(table.last, label="Rematch"))
    assert "record" in said(await table.tomas.slash(table.here, "game record"))


async def test_a_story_that_names_them_loses_the_name(table):
    await table.start(CLASH)
    await table.ask_about_mishaps()
    await table.order(table.mara, "attack 1 11")
    await table.order(table.tomas, "parry", dice="1 1 2 2 2 2  6 1")
    await table.order(table.tomas, 'suggest casualty "Mara trips over"')
    await erase_from_outside(table, table.mara)
    await assert_forgotten(table.bot.database, table.mara.id, "Mara")


@pytest.mark.parametrize("typed", ["n\n", ""])
async def test_nothing_is_erased_without_a_yes(stock, warpost, typed):
    assert "Nothing was erased" in (await warpost("erase", MARA, typed=typed)).err
    assert (await stock.game(BATTLE)).names[0] == "Mara"


@pytest.mark.parametrize("member", ["Mara", "0", "9" * 19, "9" * 5000])
async def test_what_is_not_an_id_is_refused(warpost, member):
    assert "is not a user id" in (await warpost("erase", member, "--yes")).mistake
