"""What the soak's outages have shown up, each on its own."""

from msgspec.structs import replace
from simcord.backend.serializers import guild_create_payload
from sqlalchemy import update
from sqlalchemy.exc import OperationalError

from benchmarks.played import game, scenes_of
from bot.messages.ballots import VOTES
from engine.core.dice import CommittedDice, commitment
from engine.core.scene import Die, Event, Roll
from engine.formats.records import Entry, Record, verify
from engine.store.tables import PostRow
from tests.bot.harness import CLASH, DAY, said


def moderators(table):
    return [table.join(name, table.moderators) for name in ("Kim", "Lev", "Noa")]


async def test_a_count_that_fails_is_made_again_by_the_sweep(table, logged_errors):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    *first, last = moderators(table)
    ballot = await table.dispute()
    for moderator in first:
        await moderator.react(ballot, VOTES["attacker"])
    # More than once, since the ballot's tally may be on its way and fetches the same message.
    table.env.inject_error("GET", "/channels/*/messages/*", status=503, times=None)
    await last.react(ballot, VOTES["attacker"])
    assert logged_errors
    assert all("The count in game 1 failed" in error for error in logged_errors)
    logged_errors.clear()
    table.env.backend.faults.clear()
    await table.wait(1)
    assert await table.waiting() == "west orders"


async def test_votes_on_a_ballot_that_is_not_yet_known_as_sent_are_counted(table):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    voters = moderators(table)
    table.env.inject_error("PUT", "/channels/*/reactions/*", status=503)
    ballot = await table.dispute()
    for moderator in voters:
        await moderator.react(ballot, VOTES["attacker"])
    assert await table.waiting() == "moderators ruling"
    await table.wait(2)
    assert await table.waiting() == "west orders"


async def test_an_end_that_was_warned_does_not_end_the_turn_by_arriving_twice(table):
    await table.start(CLASH)
    assert "has not ended" in said(await table.mara.slash(table.here, "end"))
    events = reversed(table.env.backend.transcript)
    again = next(payload for _, event, payload in events if event == "INTERACTION_CREATE")
    table.env.backend.emit("INTERACTION_CREATE", again)
    await table.env.settle()
    assert await table.waiting() == "west orders"


async def test_time_that_the_database_was_away_is_charged_to_nobody(
    table, logged_errors, monkeypatch
):
    async def away(*_):
        raise OperationalError("", None, Exception("the server is restarting"))

    await table.start(CLASH)
    deadline = (await table.game()).deadline
    with monkeypatch.context() as patch:
        patch.setattr(table.bot.database, "_commit", away)
        await table.wait(3 * DAY)
    assert "The sweep failed" in logged_errors[0]
    logged_errors.clear()
    await table.wait(0)
    assert (await table.game()).deadline == deadline + 3 * DAY


async def test_a_new_database_does_not_take_over_the_thread_of_an_old_one(table):
    backend = table.env.backend
    old = backend.create_thread(table.channel.id, "Game 1: Ana v Bo", backend.bot_user.id)
    assert (await table.start()).id != old.id


async def test_a_post_that_cannot_be_read_back_blocks_nothing(table):
    await table.start(CLASH)
    table.env.inject_error("POST", "/channels/*/messages", status=503)
    await table.order(table.mara, "move 2 north 1")
    await table.bot.database.write(lambda tx: tx.session.execute(update(PostRow).values(body=b"?")))
    await table.order(table.mara, "attack 1 11")
    await table.wait(2)
    assert "Parry" in table.last.content


def test_a_roll_that_is_shown_again_is_not_taken_for_new_dice_that_match_it():
    def entry(number, dice, *rolls):
        events = (Event(scene=replace(scene, rolls=rolls)),)
        drawn = tuple((6, face) for face in dice)
        return Entry(number=number, speaker="west", order="", dice=drawn, events=events)

    def first_die(secret, number):
        return CommittedDice(secret, number, "").roll()

    secret = next(s for s in map(str, range(99)) if first_die(s, 0) == first_die(s, 1))
    face, scene = first_die(secret, 0), next(scenes_of(game("skirmish", 1)))
    use, counter = (Roll("Use", side, (Die(face),), expected=0.5) for side in ("west", "east"))
    entries = (entry(0, [face], use), entry(1, [face], use.again(), counter))
    about = {"game": 1, "scenario": "", "house": {}, "west": "", "east": "", "winner": None}
    record = Record(**about, commitment=commitment(secret), secret=secret, entries=entries)
    assert verify(record) == (2, None)


async def test_a_servers_posts_go_out_as_soon_as_it_is_available(table):
    await table.start(CLASH)
    table.env.inject_error("POST", "/channels/*/messages", status=503)
    await table.order(table.mara, "attack 1 11")
    assert "Parry" not in table.last.content
    table.clock.now += 2
    guild = table.env.backend.get_guild(table.guild.id)
    table.env.backend.emit("GUILD_CREATE", guild_create_payload(table.env.backend, guild))
    await table.env.settle()
    assert "Parry" in table.last.content
