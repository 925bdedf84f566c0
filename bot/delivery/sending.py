"""A post as a Discord message, and sending one so that it arrives once."""

import logging
from dataclasses import dataclass, field, replace
from string import ascii_uppercase, digits

import discord
from discord.utils import MISSING

from bot.messages.reports import Wording, dice_only_pictured
from bot.messages.text import (
    AUTOMOD,
    INVALID,
    MESSAGE_LIMIT,
    NO_UPLOADS,
    pages,
    plain,
    refuses_content,
)
from bot.runtime import jobs
from bot.runtime.database import Database
from bot.runtime.pools import Pools, Upload
from engine.core.scene import Event
from engine.store.outbox import OutboxItem
from engine.store.posts import Bulletin, Post, Report

# Discord remembers a nonce for "some minutes". Past this, the channel itself is searched.
NONCE_LASTS = 60
SEARCHED = 100
IN_FULL = "in-full.txt"
CLOSED_THREAD = (50083, 160005)  # archived, locked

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

    def in_words(self, dice: list[str]) -> list["Message"]:
        """The post without files. What a file of text held comes first, in messages of its own."""
        texts = (each.data.decode() for each in self.uploads if each.name == IN_FULL)
        lines = [plain(line) for text in texts for line in text.split("\n")[:-1]]
        body = self.text.removesuffix(self.footer)
        body = body.replace("The attached file has all", "The message above has all")
        if len(longer := "\n".join([body.rstrip(), *dice, ""])) + len(self.footer) < MESSAGE_LIMIT:
            body = longer
        else:
            lines += dice
        if len(body + NO_UPLOADS + self.footer) < MESSAGE_LIMIT:
            body += f"{NO_UPLOADS}\n"
        last = replace(self, text=body + self.footer, uploads=())
        return [*(Message(page, "") for page in pages(lines)[: len(ascii_uppercase)]), last]


def pinging(members: list[int], role: int | None = None) -> discord.AllowedMentions:
    return discord.AllowedMentions(
        everyone=False,
        users=[discord.Object(member) for member in members],
        roles=[discord.Object(role)] if role else [],
    )


@dataclass(frozen=True)
class Delivery:
    """One post on its way to its server, with the services that sending it takes."""

    client: discord.Client
    database: Database
    pools: Pools
    guild: discord.Guild
    item: OutboxItem

    def channel(self, number: int) -> discord.PartialMessageable:
        return self.client.get_partial_messageable(number, guild_id=self.guild.id)

    async def uploads(self, post: Report | Bulletin, wording: Wording) -> tuple[Upload, ...]:
        uploads = []
        for event in (event for event in post.events if event.pictured):
            try:
                uploads.append(await self._picture(event, post.names))
            except Exception:
                log.exception("%s: post %d goes without its picture", self.item.topic, post.number)
        if wording.overflow:
            uploads.append(Upload(IN_FULL, wording.overflow.encode()))
        return tuple(uploads)

    async def _picture(self, event: Event, names: tuple[str, str]) -> Upload:
        if len(event.previews) < 2:
            return await self.pools.draw(self.guild.id, event.shown, names)
        both = await self.pools.foreground.run(self.guild.id, jobs.drawn_side_by_side, event, names)
        return Upload("results.png", *both)

    async def send_once(self, channel: int, message: Message, suffix: str = "") -> discord.Message:
        """Send a message, unless its nonce or a search of the channel shows that it was sent.

        The suffix tells the nonces apart of a post that takes several messages.
        """
        item, nonce, place = self.item, self.item.nonce + suffix, self.channel(channel)
        lapsed = item.in_doubt_for is not None and item.in_doubt_for > NONCE_LASTS
        if lapsed and (earlier := await self._sent_before(place, message)):
            return earlier
        forms, refusals = [message], set()
        while True:
            try:
                for letter, page in zip(ascii_uppercase, forms[:-1], strict=False):
                    await _send(place, page, item.nonce + letter)
                return await _send(place, forms[-1], nonce)
            except discord.HTTPException as error:
                if not refuses_content(error) or error.code in refusals:
                    raise
                refusals.add(error.code)
                log.warning("%s: a post is cut down, after: %s", item.topic, error)
                forms = _plainer(forms[-1], error.code, item.post)

    async def _sent_before(
        self, channel: discord.abc.Messageable, message: Message
    ) -> discord.Message | None:
        """Find what an earlier try of this post left in the channel.

        A database that was put back by hand repeats its footers. A lane sends nothing past a post
        in doubt, so one that the game's other posts have followed must also read the same.
        """
        series, followed, game = message.footer.rstrip(digits), False, self.item.about
        async for earlier in channel.history(limit=SEARCHED):
            # An older one is of another game of this number, from before a restore.
            if earlier.author.id != self.guild.me.id or (game and earlier.id < game.origin):
                continue
            if earlier.content.endswith(message.footer):
                return None if followed and earlier.content != message.text.strip() else earlier
            followed |= earlier.content.rstrip(digits).endswith(series)
        return None


def _plainer(message: Message, refusal: int, post: Post) -> list[Message]:
    if refusal == AUTOMOD:
        return [message.withheld("AutoMod stopped this post's words.")]
    if refusal == INVALID:
        return [replace(message.withheld("Discord would not take this post."), uploads=())]
    return message.in_words(dice_only_pictured(post) if isinstance(post, Report | Bulletin) else [])


async def _send(channel: discord.abc.Messageable, message: Message, nonce: str) -> discord.Message:
    return await channel.send(
        message.text,
        files=[upload.file() for upload in message.uploads],
        view=message.view or MISSING,
        allowed_mentions=message.pings,
        silent=message.silent,
        nonce=nonce,
    )
