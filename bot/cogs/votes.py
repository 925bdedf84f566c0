"""The moderators' reaction vote. Every count reads the ballot afresh from Discord."""

from collections.abc import AsyncIterator
from contextlib import suppress

import discord
from discord.ext.commands import Cog

from bot.access import permissions
from bot.messages.ballots import VOTES
from bot.runtime.database import Database
from bot.runtime.workers import KeyedWorkers
from engine.service import votes
from engine.service.votes import BallotReading, OpenBallot
from engine.skirmish.critical_miss import Ruling
from engine.store.ballots import Reactors
from engine.store.transaction import Shards

# Some clients leave out the selector that makes a shield or swords an emoji.
RULINGS = {emoji.removesuffix("\ufe0f"): ruling for ruling, emoji in VOTES.items()}


class Votes(Cog):
    def __init__(self, client: discord.Client, database: Database, shards: Shards) -> None:
        self._client, self._shards = client, shards
        self.read, self.write = database.read, database.write
        self.counts = KeyedWorkers("The count in game", self.count)

    @Cog.listener("on_raw_reaction_add")
    @Cog.listener("on_raw_reaction_remove")
    async def on_reaction(self, event: discord.RawReactionActionEvent) -> None:
        ruling = _ruling(event.emoji)
        if not ruling or (self._client.user and event.user_id == self._client.user.id):
            return
        for ballot in await self._open(event.message_id):
            if ruling in ballot.choices and await self._may_vote(
                ballot, event.user_id, event.member
            ):
                if event.event_type == "REACTION_ADD":
                    await self.write(votes.note_vote, ballot, event.user_id, ruling)
                self.counts.wake([ballot.game.id])

    @Cog.listener("on_raw_message_delete")
    @Cog.listener("on_raw_reaction_clear")
    @Cog.listener("on_raw_reaction_clear_emoji")
    async def on_damage(
        self, event: discord.RawMessageDeleteEvent | discord.RawReactionClearEvent
    ) -> None:
        self.counts.wake(ballot.game.id for ballot in await self._open(event.message_id))

    @Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        every = await self.read(votes.open_ballots, self._shards)
        self.counts.wake(each.game.id for each in every if each.message in event.message_ids)

    async def _open(self, message: int) -> list[OpenBallot]:
        return await self.read(votes.open_ballots, self._shards, message=message)

    async def count(self, game: int) -> None:
        for ballot in await self.read(votes.open_ballots, self._shards, game=game):
            messages: dict[int, discord.Message] = {}
            readings: dict[int, BallotReading] = {}
            for paper in ballot.poll.papers:
                if paper.message:
                    thread = self._client.get_partial_messageable(
                        paper.thread, guild_id=ballot.game.server
                    )
                    with suppress(discord.NotFound, discord.Forbidden):
                        messages[paper.message] = await thread.fetch_message(paper.message)
                        readings[paper.message] = await self._read(ballot, messages[paper.message])
            await self.write(votes.count_votes, ballot, readings)
            for ruling in readings[ballot.message].cleared if ballot.message in readings else ():
                with suppress(discord.HTTPException):  # as in an archived thread
                    await messages[ballot.message].add_reaction(VOTES[ruling])

    async def _read(self, ballot: OpenBallot, message: discord.Message) -> BallotReading:
        reactors: Reactors = {}
        for reaction in message.reactions:
            if (ruling := _ruling(reaction.emoji)) and ruling in ballot.choices:
                voters = [u async for u in _reactors(reaction) if await self._may_vote(ballot, u)]
                reactors.setdefault(ruling, []).extend(voters)
        offered = {_ruling(reaction.emoji) for reaction in message.reactions if reaction.me}
        return BallotReading(
            reactors, [ruling for ruling in ballot.choices if ruling not in offered]
        )

    async def _may_vote(
        self, ballot: OpenBallot, user: int, member: discord.Member | None = None
    ) -> bool:
        """Whether somebody is a moderator, and no player of this game."""
        guild = self._client.get_guild(ballot.game.server)
        if guild is None or ballot.game.side_of(user) or user in ballot.poll.barred:
            return False
        if user in ballot.poll.voters:  # a vote stands, though its voter has left or lost the role
            return True
        try:
            member = member or await guild.fetch_member(user)
        except discord.NotFound:
            return False
        return permissions.is_moderator(member, ballot.moderator_role, ballot.game.parent)


def _ruling(emoji: object) -> Ruling | None:
    return RULINGS.get(str(emoji).removesuffix("\ufe0f"))


async def _reactors(reaction: discord.Reaction) -> AsyncIterator[int]:
    kinds = [None, *([discord.ReactionType.burst] if reaction.burst_count else [])]
    for kind in kinds:
        async for user in reaction.users(type=kind):
            if not user.bot:
                yield user.id
