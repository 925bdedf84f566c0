"""What was posted after a backup must give nothing away once that backup is put back."""

import asyncio
import itertools
import json
import re
import shutil
import subprocess

import discord
import pytest
from msgspec.structs import replace

from bot.app import create_bot
from bot.hosting.backups import back_up, restore
from bot.runtime.config import Config
from bot.runtime.database import Database
from engine.core.dice import CommittedDice, commitment
from engine.formats.records import read_record, verify
from engine.store import games
from engine.store.journal import record_of
from tests.bot.harness import APART, CLASH, HOUR, controls, public, said
from tests.bot.hosting.stock import FINISHED, STORED
from tests.bot.test_bad_days import fail_sends
from tests.bot.test_following import channel

NO_GAME = "⚠️ This server has no game 1. /game list shows yours."


async def run(*command):
    await asyncio.to_thread(subprocess.run, command, check=True)


class Host:
    """Backs up and restores, by Warpost's command or else by copying the file or `pg_restore`."""

    def __init__(self, table, folder, by_hand):
        self.table, self.folder, self.by_hand = table, folder, by_hand
        self.address = table.bot.config.database
        secrets = (commitment(str(number)) for number in itertools.count())
        table._new_bot = lambda: create_bot(
            Config(self.address), clock=table.clock, new_secret=lambda: next(secrets)
        )

    async def back_up(self, name="backup"):
        if self.by_hand and self.address.startswith("postgres"):
            await run("pg_dump", "--format=custom", f"--file={self.folder / name}", self.address)
        else:
            await back_up(self.address, self.folder / name, force=False)

    async def restore(self, name="backup"):
        database = self.table.bot.database
        await database.close()
        if self.by_hand and self.address.startswith("postgres"):
            await run("pg_restore", "--clean", f"--dbname={self.address}", self.folder / name)
        elif self.by_hand:
            for log in ("-wal", "-shm"):
                (self.folder / f"warpost.sqlite3{log}").unlink(missing_ok=True)
            shutil.copy(self.folder / name, database.url.database)
        else:
            await restore(self.address, self.folder / name, force=True)
        await self.table.restart()


@pytest.fixture(params=["command", "hand"])
async def host(request, table, tmp_path):
    host = Host(table, tmp_path, by_hand=request.param == "hand")
    await table.restart()
    return host


async def record_file(table):
    return table.download((await table.mara.slash(table.here, "game record")).response)


def posted_secret(table):
    return re.search(r"secret:\*\* `(\w+)`", table.last.content)[1]


def follows_from(secret, entry, cause):
    dice = CommittedDice(secret, entry.number, cause)
    return all(dice.roll(sides) == face for sides, face in entry.dice)


async def as_first_released(table, post):
    """Gives a post the ids of the first release, which held a game's number and no more."""
    view = discord.ui.View(timeout=None)
    for each in controls(post):
        old = re.sub(r"^(wp:\w+:\d+:[we])[^:]*", r"\1", each.custom_id)
        view.add_item(discord.ui.Button(label=each.label, custom_id=old))
    view.stop()
    with table.env.time_context():
        where = table.bot.get_partial_messageable(post.channel.id)
        return await where.get_partial_message(post.id).edit(view=view)


@pytest.mark.parametrize(("released", "hidden"), [(False, True), (False, False), (True, False)])
async def test_a_control_never_comes_to_mean_another_game(table, host, released, hidden):
    await host.back_up()
    await table.start(APART)
    first = table.last
    await table.order(table.mara, "resign")
    last = table.last
    if released:
        first, last = await as_first_released(table, first), await as_first_released(table, last)
    await host.restore()
    table.games = 0
    where = await channel(table, "backroom", table.mara, table.tomas) if hidden else None
    await table.start(APART, channel=where)

    async with table.unchanged():
        for who, post, label in (
            (table.sam, first, "Board"),
            (table.sam, last, "Replay"),
            (table.mara, first, "End turn"),
            (table.mara, last, "Rematch"),
        ):
            answer = await who.click(post, label=label)
            assert (said(answer), list(answer.response.attachments)) == (NO_GAME, [])


async def test_nor_does_it_when_an_older_game_of_its_number_is_brought_back(table, host):
    await host.back_up("empty")
    own = await table.challenge()
    await host.back_up("challenged")
    await host.restore("empty")
    another = await table.challenge(clock="2h")
    await host.restore("challenged")
    assert said(await table.tomas.click(another, label="Accept")) == NO_GAME
    assert "Game 1 is on" in said(await table.tomas.click(own, label="Accept"))


@pytest.mark.parametrize("released", [False, True])
async def test_a_control_goes_on_working_for_its_own_game(table, host, released):
    challenge = await table.challenge()
    challenge = await as_first_released(table, challenge) if released else challenge
    await table.tomas.click(challenge, label="Accept")
    table.here = await table.thread()
    post = await as_first_released(table, table.last) if released else table.last
    await host.back_up()
    await host.restore()
    before = await table.waiting()
    player = table.mara if before.startswith("west") else table.tomas
    assert "⚠️" not in said(await player.click(post, label="Deploy for me"))
    assert await table.waiting() != before


async def test_a_challenge_in_doubt_is_not_taken_for_the_lost_one_of_its_number(table, host):
    await host.back_up()
    lost = await table.challenge()
    await host.restore()
    table.env.inject_error("POST", "/channels/*/messages", status=503)
    await table.challenge()
    await table.wait(120)
    assert (await table.game()).challenge_message == table.notice.id != lost.id


async def test_a_game_from_the_first_release_is_dated_by_the_ids_that_it_kept(tmp_path):
    shutil.copy(STORED / "0001.db", tmp_path / "old.db")
    database = Database(f"sqlite:///{tmp_path / 'old.db'}", lambda: 0)
    await database.open()
    game, record = [await database.read(work, FINISHED) for work in (games.game, record_of)]
    await database.close()
    assert 0 < game.origin <= int(record.entries[0].cause)
    assert verify(record).fault is None


async def computer_parries(table):
    await table.order(table.mara, "attack 1 11")


async def time_runs_out(table):
    await table.wait(HOUR + 1)


@pytest.mark.parametrize("roll", [computer_parries, time_runs_out])
async def test_a_secret_that_was_posted_foretells_no_dice(table, host, roll):
    async def play():
        await roll(table)
        await table.order(table.mara, "resign")
        record = read_record(await record_file(table))
        assert verify(record).fault is None
        return next(entry for entry in record.entries if entry.dice)

    if roll is computer_parries:
        await table.start(
            CLASH, opponent=type(table.mara.user)(table.env, table.env.backend.bot_user)
        )
    else:
        await table.start(CLASH, clock="1h")
        await table.order(table.mara, "attack 1 11")
    await host.back_up()
    then, first = table.clock.now, await play()
    secret, table.clock.now = posted_secret(table), then
    assert follows_from(secret, first, first.cause)
    await host.restore()
    second = await play()
    assert second.number == first.number
    assert second.dice != first.dice
    assert not follows_from(secret, second, first.cause)


async def test_a_challenge_that_was_played_out_is_open_again_with_another_secret(table, tmp_path):
    host = Host(table, tmp_path, by_hand=False)
    await table.restart()
    await table.challenge()
    await host.back_up()
    secrets = set()
    for _ in range(2):
        await table.tomas.click(table.notice, label="Accept")
        table.here = await table.thread()
        await table.order(table.mara, "resign")
        secrets.add(posted_secret(table))
        await host.restore()
    assert len(secrets) == 2


async def test_the_time_since_the_backup_is_charged_to_nobody(table, host):
    await table.start(APART, clock="1h")
    await host.back_up()
    table.clock.now += 5 * HOUR
    await host.restore()
    await table.wait(0)
    assert await table.waiting() == "west orders"
    assert (await table.game()).deadline == pytest.approx(table.clock.now + HOUR, abs=60)


async def test_a_restored_game_commits_to_a_new_secret_and_its_record_holds_both(table, tmp_path):
    host = Host(table, tmp_path, by_hand=False)
    await table.restart()
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11")
    await host.back_up()
    await table.order(table.mara, "resign")
    posted, keys = posted_secret(table), list(json.loads(await record_file(table)))
    await host.restore()
    promised = re.search(r"commitment, from order 2: (\w+)", table.last.content)[1]
    await table.restart()
    await table.tomas.click(table.last, label="Parry")
    assert [each.secret for each in read_record(await record_file(table)).renewals] == [None]
    await table.order(table.mara, "resign")
    closing, file = table.last.content, await record_file(table)

    record = read_record(file)
    (renewal,) = record.renewals
    assert list(json.loads(file)) == [*keys, "renewals"]
    assert (record.secret, commitment(renewal.secret)) == (posted, promised)
    assert renewal.secret in closing
    parry = record.entries[2]
    assert follows_from(renewal.secret, parry, parry.cause)
    assert not follows_from(posted, parry, parry.cause)
    assert verify(record).fault is None
    assert "Die" in verify(replace(record, renewals=())).fault
    forged = replace(record, renewals=(replace(renewal, secret=posted),))
    assert "not the one that was committed to" in verify(forged).fault


async def test_a_post_in_doubt_is_not_taken_for_a_lost_one_of_its_number(table, host):
    await table.start(APART)
    await host.back_up()
    for member, order in ((table.mara, "end"), (table.tomas, "end"), (table.mara, "end")):
        await table.order(member, order)
    await host.restore()
    before = len(table.posts)
    fail_sends(table, None, status=503)
    await table.order(table.mara, "move 1 east")
    assert len(table.posts) == before
    table.env.backend.faults.clear()
    await table.wait(120)
    assert table.text.count("Melee #1 moves") == 1


async def test_no_footer_repeats_however_often_a_backup_is_restored(table, tmp_path):
    host = Host(table, tmp_path, by_hand=False)
    await table.restart()
    stands = table.guild.create_text_channel("stands")
    await table.start(APART)
    await table.host.slash(stands, "follow", game="1")
    await host.back_up()
    for _ in range(3):
        await table.order(table.mara, "end")
        await host.restore()
    for posts in (table.posts, public(stands)):
        footers = [post.content.splitlines()[-1] for post in posts]
        assert len(set(footers)) == len(footers) >= 3
