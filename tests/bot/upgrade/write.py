"""Writes `stored/NAME/`, which every later version must open. Run it on the released commit:

    python -m tests.bot.upgrade.write NAME

A folder is never written again or edited. `0001` is from commit 03e2795, and is named for its
database's revision. Each holds:

- `warpost.db.xz`: the database that `staging` played into
- `values.json.xz`: each blob and file as that release read it, with every default spelled out
- `discord.json`: the games' numbers, the threads and posts that the database points to, and
  the controls that the release made, each with what using it did
- a finished record of each game, and an exported army and scenario
"""

import asyncio
import gzip
import json
import lzma
import sqlite3
import sys
from contextlib import asynccontextmanager, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.bot import conftest
from tests.bot.harness import HOUR, labels, pick, public
from tests.bot.upgrade import reading, server, staging


class Controls:
    """Gathers one control of each kind: by its action, its first word and its game's rules."""

    def __init__(self, table):
        self.table, self.found = table, {}

    def add(self, game, member, message, rules=""):
        stored = self.table.env.backend.get_message(self._channel_of(message), message.id)
        for component in (each for row in stored.components for each in row["components"]):
            _, action, _, side, _, _, argument = component["custom_id"].split(":", 6)
            control = {
                "game": game,
                "member": (member or (self.table.mara if side == "w" else self.table.tomas)).id,
                "channel": stored.channel_id,
                "private": stored.is_ephemeral,
                "component": component,
            }
            if options := component.get("options"):
                control |= {"values": [options[-1]["value"]]}
                control["component"] = component | {"options": options[-1:], "max_values": 1}
            word = "".join(filter(str.isalpha, argument.partition(" ")[0]))
            self.found.setdefault((action, word, bool(options), rules), control)
        return message

    def add_box(self, game, member, shown, **fields):
        filled = [
            {"type": 18, "component": {"type": 4, "custom_id": key, "value": value}}
            if isinstance(value, str)
            else {"type": 18, "component": {"type": 3, "custom_id": key, "values": value}}
            for key, value in fields.items()
        ]
        self.found[shown.modal["custom_id"]] = {
            "game": game,
            "member": member.id,
            "channel": self.table.here.id,
            "filled": {"custom_id": shown.modal["custom_id"], "components": filled},
        }

    def _channel_of(self, message):
        return getattr(message, "channel_id", None) or message.channel.id


async def gather_controls(stage):
    table, mara, tomas = stage.table, stage.mara, stage.tomas
    controls = Controls(table)

    async def visit(name):
        table.here = await table.thread(stage.games[name])
        return next(post for post in reversed(table.posts) if post.components)

    async def screen(name, member, message, label, rules=""):
        return controls.add(
            name, member, (await member.click(message, label=label)).response, rules
        )

    for name in ("open skirmish", "open battle"):
        wanted = (await table.game(stage.games[name])).challenge_message
        post = next(post for post in public(table.channel) if post.id == wanted)
        controls.add(name, tomas, post, name)
        choice = await screen(name, tomas, post, labels(post)[2], name)
        await pick(tomas, choice, "Pick an army", "One" if "skirmish" in name else "Cinder")
        controls.add(name, tomas, choice, name)
    for name in ("defence", "suggestion", "response", "fling", "split", "skirmish deploying"):
        controls.add(name, None, await visit(name))
    for name in ("mishaps", "may be claimed", "finished battle"):
        controls.add(name, None, await visit(name))
    for name, member in (("battle deploying", tomas), ("mishaps", tomas), ("mid-turn", mara)):
        post = controls.add(name, None, await visit(name), name)
        await screen(name, member, post, "Give orders", name)
    for label in ("To a square", "Several units", "Standing orders"):
        panel = (await mara.click(await visit("volley"), label="Give orders")).response
        await screen("volley", mara, panel, label)
    panel = await screen("volley", mara, await visit("volley"), "Give orders")
    await pick(mara, panel, "Move", "")
    controls.add("volley", mara, panel)
    await screen("volley", mara, await visit("volley"), "End turn")
    controls.add_box("volley", mara, await mara.slash(table.here, "orders"), text="move 1 west 2")
    await screen("defence", mara, await visit("defence"), "Queue orders (Mara)")
    controls.add("defence", tomas, (await tomas.slash(table.here, "standing")).response, "own")
    box = await tomas.click(await visit("suggestion"), label="Suggest with a story")
    controls.add_box("suggestion", tomas, box, order=["suggest stumble"], story="a loose brick")
    await visit("brick bridge")
    controls.add("brick bridge", table.sam, table.posts[0])
    stale = next(post for post in table.posts if "End turn" in labels(post))
    controls.add("brick bridge", None, stale, "out of date")
    return list(controls.found.values())


async def export_files(stage):
    async def download(command, **options):
        return stage.table.download((await stage.command(stage.mara, command, **options)).response)

    files = {
        "army.toml": await download("army export", name="night wätch"),
        "army-of-squads.toml": await download("army export", name="two-of-each"),
        "scenario.toml": await download("scenario export", name="ford"),
        "scenario-with-units.toml": await download("scenario export", name="position"),
    }
    for game in ("skirmish", "battle"):
        record = await download("game record", game=stage.games[f"finished {game}"])
        files[f"record-{game}.json.gz"] = gzip.compress(record, mtime=0)
    return files


def pointed_to(table, tables):
    """The messages whose ids are stored. A reaction by 0 is the bot's own."""
    backend = table.env.backend
    wanted = {game["challenge_message"] for game in tables["games"]}
    wanted |= {ballot["message"] for ballot in tables["ballots"]}
    return [
        {
            "id": post.id,
            "channel": post.channel_id,
            "reactions": {
                reaction.emoji: [0 if u == backend.bot_user.id else u for u in reaction.user_ids]
                for reaction in post.reactions
            },
        }
        for messages in backend.messages.values()
        for post in messages.values()
        if post.id in wanted or post.channel_id == table.news.id
    ]


@asynccontextmanager
async def new_table(scratch, name):
    address = f"sqlite:///{scratch / name}"
    with pytest.MonkeyPatch.context() as monkeypatch:
        fixture = asynccontextmanager(conftest.table.__wrapped__)
        async with fixture(address, [], monkeypatch) as table:
            await server.move_in(table)
            yield table, address


async def play(folder, scratch):
    async with new_table(scratch, "played.db") as (table, _):
        table.env.backend.advance_clock(HOUR)  # past the ids that a new simulator starts with
        stage = staging.Stage(table)
        await staging.with_their_own_dice(stage)
        await staging.in_mid_turn(stage)
        await staging.at_each_decision(stage)  # no time passes after this, so its ballot stays open
        controls, files = await gather_controls(stage), await export_files(stage)
        await staging.with_posts_waiting(stage)
        tables = await reading.rows_of(table.bot)
        with closing(sqlite3.connect(scratch / "played.db")) as connection:
            connection.execute("VACUUM INTO ?", [str(scratch / "kept.db")])
        discord = {
            "time": table.clock.now,
            "elapsed": table.env.backend.clock.elapsed,
            "games": stage.games,
            "threads": [game["thread"] for game in tables["games"] if game["thread"]],
            "posts": pointed_to(table, tables),
            "controls": controls,
        }
    values = {where: reading.loaded(blob, kind) for where, blob, kind in reading.blobs(tables)}
    for name, data in files.items():
        (folder / name).write_bytes(data)
        values[name] = reading.read_file(folder / name)
    spelled = json.dumps(reading.spelled_out(values)).encode()
    (folder / "values.json.xz").write_bytes(lzma.compress(spelled))
    (folder / "warpost.db.xz").write_bytes(lzma.compress((scratch / "kept.db").read_bytes()))
    write_discord(folder, discord)


async def try_controls(folder, scratch):
    release = server.Release(folder, scratch)
    async with new_table(scratch, "tried.db") as (table, address):
        table.clock.now = release.discord["time"]
        release.put_up_posts(table)
        await release.put_in_place(table, address, posts=False)
        await table.restart()
        for control in release.discord["controls"]:
            await release.put_in_place(table, address, posts=False)
            control["did"], _ = await server.use(table, control)
    write_discord(folder, release.discord)


def write_discord(folder, discord):
    """A line for each post and each control."""

    def lines(value):
        if isinstance(value, list) and isinstance(value[0], dict):
            return "[\n" + ",\n".join(json.dumps(each) for each in value) + "\n]"
        return json.dumps(value)

    body = ",\n".join(f'"{key}": {lines(value)}' for key, value in discord.items())
    (folder / "discord.json").write_text(f"{{\n{body}\n}}\n")


async def main(name):
    (folder := Path(__file__).with_name("stored") / name).mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        await play(folder, Path(scratch))
        await try_controls(folder, Path(scratch))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
