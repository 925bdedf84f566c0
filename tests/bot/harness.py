"""A simulated server for tests: the demo's club, with ways to set games up and read them back."""

from contextlib import asynccontextmanager
from unittest.mock import patch

import discord
from msgspec.structs import replace

from bot.demo.club import Club
from engine.content.library import bundled_scenario
from engine.content.scenario_file import scenario_toml
from engine.core.dice import ScriptedDice
from engine.runner import GameDice
from tests.engine.squads import melee, ranged

MINUTE, HOUR, DAY = 60, 3600, 86400
CLASH = (melee(1, 17.5), melee(2, 5, 20), ranged(11, 18.6), ranged(12, 30, 4))
APART = (melee(1, 5), melee(2, 5, 20), ranged(11, 30), ranged(12, 30, 4))
ALL_MISS = "2 2 2 2 2 2"


def said(result):
    """The bot's private answer. Any other kind fails the test."""
    assert result.response.ephemeral
    return "\n".join(message.content for message in (result.response, *result.followups))


def public(channel):
    ordinary = (each for each in channel.history() if each.type is discord.MessageType.default)
    return [message for message in ordinary if not message.flags.ephemeral]


def controls(message):
    message = getattr(message, "message", message)
    return [control for row in message.components for control in row.children]


def labels(message):
    return [each.label for each in controls(message) if isinstance(each, discord.Button)]


def select(message, prompt):
    """The select whose placeholder starts like this, or None."""
    menus = (each for each in controls(message) if isinstance(each, discord.SelectMenu))
    return next((menu for menu in menus if menu.placeholder.startswith(prompt)), None)


async def confirm(member, panel, label="Confirm"):
    """Returns the panel, which moves below the posts of what was confirmed."""
    answer = await member.click(panel, label=label)
    return answer.followups[-1] if answer.followups else panel


async def pick(member, message, prompt, *wanted):
    """Choose the options whose labels start like these."""
    menu = select(message, prompt)
    values = [next(o.value for o in menu.options if o.label.startswith(each)) for each in wanted]
    return await member.select(message, values, custom_id=menu.custom_id)


class Table(Club):
    """Mara plays west and Tomás east. `here` is the thread of the game that was started last."""

    def __init__(self, env, clock, strict, new_bot, monkeypatch):
        super().__init__(env, clock)
        self.strict, self._new_bot, self._monkeypatch = strict, new_bot, monkeypatch
        self.sam = self.join("Sam")
        self.games = 0
        self.here = None
        self.slow = []  # interactions that were unanswered while the database was at work
        self.expected_error = ()

    async def challenge(self, by=None, channel=None, **options):
        options = {"opponent": self.tomas} | options
        options = {key: value for key, value in options.items() if value is not None}
        answer = await (by or self.mara).slash(channel or self.channel, "game new", **options)
        assert "⚠️" not in said(answer), said(answer)
        self.games += 1
        return next(reversed(public(channel or self.channel)), None)

    async def start(self, units=None, *, base="skirmish", changes=None, channel=None, **options):
        """A game from its deployment or, given placed units, from that position."""
        if units:
            name = f"Position {self.games}"
            scenario = replace(bundled_scenario(base), name=name, units=units, **changes or {})
            file = ("position.toml", scenario_toml(scenario).encode())
            kept = await self.host.slash(self.channel, "scenario import", file=file)
            assert "⚠️" not in said(kept), said(kept)
            options["scenario"] = name
        challenge = await self.challenge(channel=channel, **options)
        if options.get("opponent", self.tomas) is self.tomas:
            await self.tomas.click(challenge, label="Accept")
        self.here = await self.thread(self.games)
        return self.here

    def roll(self, dice):
        """Put these dice in place of the game's own, to stage a position that needs them."""
        source = ScriptedDice.from_text(dice)
        self._monkeypatch.setattr(GameDice, "__call__", lambda *_: source)

    async def order(self, member, text, dice=None):
        if dice is not None:
            self.roll(dice)
        return await member.slash(self.here, "orders", text=text)

    async def ask_about_mishaps(self):
        """Both players turn off the acceptance of usual mishaps, with which a game starts."""
        for member in (self.mara, self.tomas):
            await member.slash(self.here, "standing", accept="ask")

    async def dispute(self, **options):
        """A game that waits on a ballot, which is returned."""
        await self.start(CLASH, **options)
        await self.ask_about_mishaps()
        await self.order(self.mara, "attack 1 11")
        await self.order(self.tomas, "parry", dice="1 1 2 2 2 2  6 1")
        await self.order(self.tomas, 'suggest casualty "a friendly swing"')
        await self.order(self.mara, 'dispute nothing "a feint"')
        return self.last

    async def state(self):
        return (await self.game(self.games)).state

    async def waiting(self):
        waiting = (await self.state()).waiting
        return waiting and " ".join(waiting)

    @property
    def posts(self):
        return public(self.here)

    @property
    def notice(self):
        """The latest challenge."""
        return [post for post in public(self.channel) if " challenges " in post.content][-1]

    @property
    def last(self):
        return self.posts[-1]

    @property
    def text(self):
        return "\n".join(post.content for post in self.posts)

    def pinged(self, post):
        """The members and roles that a post was allowed to ping, and did mention."""
        sends = (each.json for each in self.env.http_requests if each.method == "POST")
        body = next(each for each in sends if each and each.get("content") == post.content)
        allowed = body["allowed_mentions"]
        assert not allowed["parse"]
        everyone = [*allowed.get("users", []), *allowed.get("roles", [])]
        assert post.flags.silent == (not everyone)
        return {int(each) for each in everyone if f"{each}>" in post.content}

    def download(self, message):
        return self.env.backend.cdn.get(message.attachments[0].url)

    @asynccontextmanager
    async def unchanged(self):
        """What is done inside must leave the game and its thread as they are."""
        state, posts = await self.state(), len(self.posts)
        yield
        assert await self.state() == state
        assert len(self.posts) == posts

    @asynccontextmanager
    async def at_once(self):
        """What is done inside reaches the bot together, before it has handled any of it."""

        async def go_on(*_, **__):
            pass

        before = len(self.slow)
        with patch.object(self.env, "_settle_internal", go_on):
            yield
        await self.env.settle()
        del self.slow[before:]

    async def restart(self, after=0):
        await self.bot.database.close()
        self.clock.now += after
        await self.env.restart_bot(self._new_bot())
        await self.env.settle()

    def unseen(self):
        """What is done inside reaches no bot, as while it is down."""
        return patch.object(self.env.backend, "emit", lambda *_, **__: None)

    async def take_from_bot(self, *names):
        lost = discord.Permissions(**dict.fromkeys(names, True))
        role = self.env.backend.get_guild(self.guild.id).everyone_role
        self._grant(self.guild.id, discord.Permissions(role.permissions & ~lost.value))
        self.grant_bot(discord.Permissions(self.guild.me.guild_permissions.value & ~lost.value))
        await self.env.settle()
