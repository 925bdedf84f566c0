"""Posts in a game's thread."""

from contextlib import suppress

import discord
from discord.utils import MISSING

from bot.access import permissions, reach
from bot.delivery.create_thread import open_thread
from bot.delivery.sending import CLOSED_THREAD, Delivery, Message, Obstacle, pinging
from bot.messages.ballots import VOTES, choice_lines, closed_lines, open_lines, rewritten
from bot.messages.reports import footer, report_wording
from bot.messages.text import refuses_content
from bot.views.posts import report_controls
from engine.service import threads, votes
from engine.service.votes import VoteCount
from engine.store import games
from engine.store.games import Game
from engine.store.posts import BallotUpdate, Report

UNKNOWN_CHANNEL = 10003


async def send_report(delivery: Delivery, report: Report) -> int:
    game = delivery.item.game
    needed = permissions.TO_HOLD_A_VOTE if report.ballot else permissions.IN_A_THREAD
    if lack := permissions.lacking(delivery.guild.get_channel(game.parent), needed):
        raise Obstacle(lack)
    count = None
    if report.ballot:
        count = await _count(delivery, report.ballot.lasts)
    wording = report_wording(game, report, await _open_ballot(delivery, game, report), count)
    message = Message(
        wording.text,
        footer(game, report),
        report_controls(game, report),
        await delivery.uploads(report, wording),
        _pings(report),
    )
    try:
        sent = await _send(delivery, game, message)
    except discord.NotFound as error:
        if error.code != UNKNOWN_CHANNEL:
            raise
        game = await delivery.database.write(threads.thread_lost, game.id, game.thread)
        sent = await _send(delivery, game, message)
    if count:
        with suppress(discord.NotFound):  # deleted already; the count will post it again
            for ruling in sorted(count.votes, key=list(VOTES).index):
                await sent.add_reaction(VOTES[ruling])
    return sent.id


async def update_ballot(delivery: Delivery, update: BallotUpdate) -> None:
    """Rewrite a ballot's last lines. One that cannot be reached is left as it is."""
    game, added = delivery.item.game, []
    if update.outcome:
        lines = closed_lines(update.votes, update.outcome, game.names)
    elif count := await _count(delivery):
        lines, added = open_lines(count), list(choice_lines(count.added, game.names))
    else:
        return
    try:
        ballot = await delivery.channel(update.thread).fetch_message(update.message)
        await ballot.edit(
            content=rewritten(ballot.content, lines, added),
            view=None if update.outcome or added else MISSING,
            allowed_mentions=discord.AllowedMentions.none(),
        )
        for reaction in (each for each in ballot.reactions if each.me and update.outcome):
            await ballot.remove_reaction(reaction.emoji, delivery.guild.me)
    except discord.HTTPException as error:
        if not (
            error.status in (403, 404) or error.code in CLOSED_THREAD or refuses_content(error)
        ):
            raise


async def _count(delivery: Delivery, lasts: int | None = None) -> VoteCount | None:
    """If the moderators' role has been deleted, those who vote are as if none had been named."""
    count = await delivery.database.read(votes.count_of, delivery.item.game.id, lasts)
    if count and not delivery.guild.get_role(count.role or 0):
        return count._replace(role=None)
    return count


async def _send(delivery: Delivery, game: Game, message: Message) -> discord.Message:
    """Post in the thread, opening it if need be. A message reopens an archived one by itself."""
    thread = game.thread or await open_thread(delivery, game)
    try:
        return await delivery.send_once(thread, message)
    except discord.HTTPException as error:
        if error.code in CLOSED_THREAD:
            raise Obstacle(reach.LOCKED) from None
        raise


async def _open_ballot(delivery: Delivery, game: Game, report: Report) -> int | None:
    """The ballot that this post would push out of sight. Only now is its message known."""
    if report.ballot or not report.prompt or report.prompt.who != "moderators":
        return None
    return (await delivery.database.read(games.ballot_messages, [game.id])).get(game.id)


def _pings(report: Report) -> discord.AllowedMentions:
    if report.closing:
        return pinging(list(report.closing.members))
    prompt = report.prompt
    members = [prompt.member] if prompt and prompt.ping and prompt.member else []
    if prompt and prompt.proposal and prompt.proposal.member and report.proposes:
        members.append(prompt.proposal.member)
    return pinging(members, report.ballot.role if report.ballot else None)
