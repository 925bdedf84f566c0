"""Sets a test down where a release left off: its database, its server and its old controls."""

import json
import lzma
import re
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path
from unittest.mock import patch

import discord
from simcord import ChannelHandle
from simcord.backend.serializers import message_payload
from sqlalchemy import NullPool, create_engine

from tests.bot.harness import labels
from tests.bot.upgrade.reading import army_name, differ, private_orders, restore, rows, rows_of

FIRST_ID = 1_300_000_000_000_000_000
GO_ON = ("Confirm", "End turn anyway")
MODAL_SUBMIT = discord.InteractionType.modal_submit.value


class Release:
    """The folder that one release wrote."""

    def __init__(self, folder, scratch):
        self.folder, self.database = Path(folder), scratch / "release.db"
        self.database.write_bytes(lzma.decompress((folder / "warpost.db.xz").read_bytes()))
        self.discord = json.loads((folder / "discord.json").read_bytes())
        self.games = self.discord["games"]

    def rows(self):
        with create_engine(
            f"sqlite:///{self.database}", poolclass=NullPool
        ).connect() as connection:
            return rows(connection)

    async def put_in_place(self, table, address, *, posts=True):
        """As a host would: SQLite's file is just kept, and PostgreSQL is restored into."""
        await table.bot.database.close()
        copy = self.database.with_name("copy.db")
        copy.write_bytes(self.database.read_bytes())
        if not posts:
            with closing(sqlite3.connect(copy)) as connection, connection:
                connection.execute("DELETE FROM posts")
        if address.startswith("sqlite"):
            _replace_file(table.bot.database.url.database, copy)
        else:
            await restore(address, copy, force=True)
        await table.bot.database.open()

    def put_up_posts(self, table):
        """Discord's side: the threads, and the messages that the database points to."""
        backend, bot = table.env.backend, table.env.backend.bot_user.id
        backend.advance_clock(self.discord["elapsed"] + 1)  # so that no id is given out twice
        for thread in self.discord["threads"]:
            with with_id(table, thread):
                backend.create_thread(table.channel.id, "An old game", bot)
        for post in self.discord["posts"]:
            with with_id(table, post["id"]):
                backend.create_message(post["channel"], bot, "An old post")
            for emoji, members in post["reactions"].items():
                for each in members:
                    backend.add_reaction(post["channel"], post["id"], emoji, each or bot)


def _replace_file(file, new):
    for log in ("-wal", "-shm"):  # SQLite would replay the old file's into the new
        Path(file + log).unlink(missing_ok=True)
    new.replace(file)


def with_id(table, wanted):
    """The next thing that the simulator makes gets this id."""
    return patch.object(table.env.backend, "snowflake", count(wanted).__next__)


async def move_in(table):
    """Give the table a new server, with its members, a followers' channel and one for news."""
    ids = count(FIRST_ID, 1000)
    rights = table.env.backend.get_guild(table.guild.id).everyone_role.permissions
    bots_rights = table.guild.me.guild_permissions

    def made(make, *args, **options):
        with with_id(table, next(ids)):
            return make(*args, **options)

    table.guild = guild = table.env.create_guild("The Old Club", id=next(ids))
    table.channel = made(guild.create_text_channel, "wargames")
    table.stands = made(guild.create_text_channel, "stands")
    table.news = made(guild.create_news_channel, "news")
    table.moderators = made(guild.create_role, "Moderators", mentionable=True)
    managing = discord.Permissions(manage_guild=True, manage_channels=True)
    managers = made(guild.create_role, "Managers", permissions=managing)
    table.mara, table.tomas, table.sam = (made(table.join, n) for n in ("Mara", "Tomás", "Sam"))
    table.ines = made(table.join, "Inés", table.moderators)
    table.host = made(table.join, "Host", managers)
    table.env.backend.edit_role(guild.id, guild.id, {"permissions": rights})
    await table.env.settle()
    table.grant_bot(bots_rights)
    await table.env.settle()


def member(table, wanted):
    members = (table.mara, table.tomas, table.sam, table.ines, table.host)
    return next(each for each in members if each.id == wanted)


def channel(table, wanted):
    return ChannelHandle(table.env, table.guild, table.env.backend.get_channel(wanted))


async def use(table, control):
    """Use a stored control, on a post that has no other, and return what came of it."""
    before = await rows_of(table.bot)
    user, where = member(table, control["member"]), channel(table, control["channel"])
    if "filled" in control:
        answer = await _fill_in(table, user, where, control)
    else:
        answer = await _tap(table, user, where, control)
    replies = [reply for reply in (answer.response, *answer.followups) if reply]
    # Going on shows which order was meant, and does not depend on what it was warned about.
    if go_on := [label for reply in replies[-1:] for label in labels(reply) if label in GO_ON]:
        await user.click(replies[-1], label=go_on[0])
    elif replies and "cannot be taken back" in replies[-1].content:
        await user.click(replies[-1], label=labels(replies[-1])[0])
    text = "\n".join(reply.content for reply in replies)
    return {
        "answered": bool(answer.modal or (text and text != "An old post")),
        "refused": "⚠️" in text and not go_on,
        "unit": [was or now for was, now in re.findall(r"for \*\*(?:(\d+) |[^*]+ #(\d+)\*)", text)],
        "modal": bool(answer.modal),
        "picture": any(reply.attachments for reply in replies),
        **_changes(before, await rows_of(table.bot)),
    }, text


async def _fill_in(table, user, where, control):
    """A box that a button opened comes back with that button's post."""
    backend = table.env.backend
    post = backend.create_message(where.id, backend.bot_user.id, "An old post")
    extra = {"message": dict(message_payload(backend, post))}
    return await user._dispatch_interaction(MODAL_SUBMIT, where, control["filled"], extra=extra)


async def _tap(table, user, where, control):
    backend, component = table.env.backend, control["component"]
    private = {"flags": 64, "interaction_metadata": _asked_by(user)} if control["private"] else {}
    row = {"type": 1, "components": [component]}
    backend.create_message(
        where.id, backend.bot_user.id, "An old post", components=[row], **private
    )
    post = where.history(viewer=user)[-1]
    if "values" in control:
        return await user.select(post, control["values"], custom_id=component["custom_id"])
    return await user.click(post, custom_id=component["custom_id"])


def _asked_by(user):
    person = {"id": str(user.id), "username": user.name, "discriminator": "0", "avatar": None}
    return {"id": "1", "type": 2, "user": person, "authorizing_integration_owners": {}}


def _changes(before, after):
    """Only what no die decides: the first new order, challenges, armies and private orders."""
    known = {(entry["game"], entry["number"]) for entry in before["entries"]}
    new = [entry for entry in after["entries"] if (entry["game"], entry["number"]) not in known]
    was = {game["id"]: game["status"] for game in before["games"]}
    states = {game["id"]: game["state"] for game in before["games"]}
    changed = [game for game in after["games"] if differ(game["state"], states.get(game["id"]))]
    seats = zip(before["seats"], after["seats"], strict=False)
    return {
        "armies": [army_name(now["army"]) for old, now in seats if now["army"] != old["army"]],
        "private": [private_orders(game["state"]) for game in changed if not new],
        "order": [f"{e['game']} {e['speaker']}: {e['text']}" for e in new[:1]],
        "statuses": [
            f"{game['id']} {game['status']}"
            for game in after["games"]
            if game["status"] != was.get(game["id"]) and not (new and was.get(game["id"]) == "live")
        ],
    }
