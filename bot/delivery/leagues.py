"""Posts a league's notice and its news, in its own channel and in those that follow it."""

import logging
from contextlib import suppress
from string import ascii_lowercase

import discord
from discord.ext.commands import Paginator

from bot.access import permissions
from bot.delivery.channels import update
from bot.delivery.sending import Delivery, Message, Obstacle
from bot.messages.leagues import news_lines, notice_text
from bot.messages.text import MESSAGE_LIMIT, joined
from bot.runtime.pools import Upload
from bot.views.leagues import news_controls, notice_controls, table_uploads
from engine.service import follows, leagues
from engine.store import outbox
from engine.store.leagues import League, league_of
from engine.store.posts import LeagueNews, LeagueNotice, Publication

FOOTER = 50  # characters that a page leaves for it

log = logging.getLogger(__name__)


async def send_notice(delivery: Delivery, post: LeagueNotice) -> None:
    league = await delivery.database.read(league_of, post.league, delivery.guild.id)
    channel, footer = league.audience.channel, f"-# League {league.id} · {league.mark}"
    text, view = f"{notice_text(league)}\n{footer}", notice_controls(league)
    with suppress(discord.NotFound):  # a deleted notice stays deleted; /league join does its work
        if league.notice:
            posted = delivery.channel(channel).get_partial_message(league.notice)
            await update(posted, text, view)
        else:
            sent = await delivery.send_once(channel, Message(text, footer, view))
            await delivery.database.write(leagues.notice_posted, league, sent.id)


async def send_news(delivery: Delivery, news: LeagueNews) -> None:
    """A follower gets it only if its readers may still see the league."""
    league = await delivery.database.read(league_of, news.league, delivery.guild.id)
    channel, source = map(delivery.guild.get_channel, (news.channel, league.audience.channel))
    if not isinstance(channel, discord.TextChannel):
        await delivery.database.write(follows.unfollow, news.channel)
        return
    if source is None or not (channel == source or permissions.may_mirror(source, channel)):
        return
    if lack := permissions.lacking(channel, permissions.TO_POST):
        raise Obstacle(lack)
    book = Paginator(prefix=None, suffix=None, max_size=MESSAGE_LIMIT - FOOTER)
    for line in joined(news_lines(league, news)).split("\n"):
        book.add_line(line)
    # A footer is its message's own, so that one in doubt can be looked for.
    footer = f"-# League {league.id} · {delivery.item.nonce[:6]}"
    *earlier, last = book.pages
    for letter, page in zip(ascii_lowercase, earlier, strict=False):
        message = Message(f"{page}\n{footer}{letter}", footer + letter)
        await delivery.send_once(channel.id, message, letter)
    view = news_controls(league) if league.season.round and not news.text else None
    message = Message(f"{last}\n{footer}", footer, view, await _picture(delivery, league, news))
    sent = await delivery.send_once(channel.id, message)
    if channel != source and channel.is_news():
        publication = Publication(channel=channel.id, message=sent.id, news="result")
        await delivery.database.write(outbox.announce, league.server, publication)


async def _picture(delivery: Delivery, league: League, news: LeagueNews) -> tuple[Upload, ...]:
    after = league.season.round if news.final else news.round - 1
    try:
        return () if news.text else await table_uploads(delivery.pools, league, after)
    except Exception:
        log.exception("League %d: a post goes without its picture", league.id)
        return ()
