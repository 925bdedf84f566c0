"""A post as a Discord message, and sending one so that it arrives once."""

import logging
from dataclasses import dataclass, field, replace

import discord
from discord.utils import MISSING

from bot.artist import Artist, Upload
from bot.messages.reports import Wording
from engine.store.outbox import Parcel
from engine.store.posts import Bulletin, Report

# Discord remembers a nonce for "some minutes". Past this, the channel itself is searched.
NONCE_LASTS = 60
SEARCHED = 100
AUTOMOD, TOO_LARGE, INVALID, UPLOADS_LIMITED = 200000, 40005, 50035, 400001
NO_UPLOADS = "-# Discord would not take the file. `/board text:True` gives the position in words."

log = logging.getLogger(__name__)


class Obstacle(Exception):
    """Something that people must put right before a post can go. The message says what."""


@dataclass(frozen=True)
class Message:
    text: str
    footer: str
    view: discord.ui.View | None = None
    uploads: tuple[Upload, ...] = ()
    pings: discord.AllowedMentions = field(default_factory=discord.AllowedMentions.none)

    @property
    def silent(self) -> bool:
        return not (self.pings.users or self.pings.roles)

    def withheld(self, why: str) -> "Message":
        """The least that keeps a game playable: the pings and the controls."""
        who = [f"<@{each.id}>" for each in self.pings.users or []]  # type: ignore[union-attr]
        notice = f"{why} /board shows the position, and /game record has every die."
        return replace(self, text=f"{' '.join([*who, notice])}\n{self.footer}")


def refuses_content(error: discord.HTTPException) -> bool:
    """Whether it is the words or the files that Discord objects to, so that others might pass."""
    return error.code in (AUTOMOD, TOO_LARGE, INVALID, UPLOADS_LIMITED) or error.status == 413


def pinging(members: list[int], role: int | None = None) -> discord.AllowedMentions:
    return discord.AllowedMentions(
        everyone=False,
        users=[discord.Object(member) for member in members],
        roles=[discord.Object(role)] if role else [],
    )


async def uploads_for(
    artist: Artist, parcel: Parcel, post: Report | Bulletin, wording: Wording
) -> tuple[Upload, ...]:
    uploads = []
    for event in post.events:
        if event.pictured:
            try:
                uploads.append(await artist.draw(event.scene, post.names))
            except Exception:
                log.exception(
                    "Game %d: post %d goes without its picture", parcel.game.id, post.number
                )
    if wording.overflow:
        uploads.append(Upload("in-full.txt", wording.overflow.encode()))
    return tuple(uploads)


async def send_once(
    channel: discord.abc.Messageable, parcel: Parcel, message: Message, sender: int
) -> discord.Message:
    """A repeat is caught by its nonce or, once that may have lapsed, by finding the first."""
    if parcel.in_doubt_for is not None and parcel.in_doubt_for > NONCE_LASTS:
        async for earlier in channel.history(limit=SEARCHED):
            if earlier.author.id == sender and earlier.content.endswith(message.footer):
                return earlier
    try:
        return await _send(channel, message, parcel.nonce)
    except discord.HTTPException as error:
        if error.code == AUTOMOD:
            bare = message.withheld("AutoMod stopped this post's words.")
        elif error.code in (TOO_LARGE, INVALID) or error.status == 413:
            bare = replace(message.withheld("Discord would not take this post."), uploads=())
        else:
            raise
        log.warning("Game %d: a post is cut down, after: %s", parcel.game.id, error)
    return await _send(channel, bare, parcel.nonce)


async def _send(channel: discord.abc.Messageable, message: Message, nonce: str) -> discord.Message:
    return await channel.send(
        message.text,
        files=[upload.file() for upload in message.uploads],
        view=message.view or MISSING,
        allowed_mentions=message.pings,
        silent=message.silent,
        nonce=nonce,
    )
