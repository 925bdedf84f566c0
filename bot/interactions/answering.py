"""Defers an interaction, answers it, and explains a refusal. Every answer is private."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import aiohttp
import discord
from discord import Interaction
from discord.utils import MISSING
from sqlalchemy.exc import SQLAlchemyError

from bot.messages.answers import with_remedy
from bot.messages.text import (
    MESSAGE_LIMIT,
    NO_UPLOADS,
    pages,
    plain,
    refuses_content,
    unescaped,
    verbatim,
)
from bot.runtime.pools import Upload
from engine.core.refusals import Refusal
from engine.store.transaction import Caller, Denied, Repeated

# The options and the fields of a box that take a member's own words.
PROSE = ("text", "story", "reason", "house", "army")
ALREADY_ANSWERED, TOO_LATE = 40060, 10062
MOST_PAGES = 5
NETWORK_TROUBLE = (discord.HTTPException, aiohttp.ClientError, OSError)

log = logging.getLogger(__name__)


class Expired(Refusal):
    """Discord has told the member that the interaction failed, so it must have no effect."""


async def defer(interaction: Interaction, *, in_place: bool = False) -> None:
    """Acknowledge an interaction. It comes first, since Discord waits only three seconds."""
    try:
        await interaction.response.defer(ephemeral=not in_place, thinking=not in_place)
    except discord.HTTPException as error:
        if error.code == TOO_LATE:
            raise Expired from None
        if error.code != ALREADY_ANSWERED:  # a retry, or a repeat that its cause will show up
            raise
    interaction.extras["deferred"] = True


def member_of(interaction: Interaction) -> discord.Member:
    if not isinstance(interaction.user, discord.Member):
        raise Denied("Games are played in a server. Use this there.")
    return interaction.user


def caller_of(interaction: Interaction) -> Caller:
    member = member_of(interaction)
    return Caller(str(interaction.id), member.guild.id, member.id, member.display_name)


async def answer(
    interaction: Interaction,
    *lines: str,
    view: discord.ui.View | None = None,
    uploads: Iterable[Upload] = (),
    below: bool = False,
) -> None:
    """Answer in private. The work is done by now, so a failure to send is only logged.

    With `below` it moves to the foot of the channel: it is sent anew, and the old one is deleted.
    """

    async def begin(text: str, files: list[discord.File]) -> None:
        if below:
            await interaction.followup.send(text, view=view or MISSING, files=files, ephemeral=True)
            with suppress(*NETWORK_TROUBLE):  # as when the member has dismissed it
                await interaction.delete_original_response()
        elif interaction.extras.get("deferred"):
            await interaction.edit_original_response(content=text, view=view, attachments=files)
        else:
            await _answer_undeferred(interaction, text)

    try:
        for texts, files in _forms(lines, list(uploads)):
            try:
                await begin(texts[0], [upload.file() for upload in files])
            except discord.HTTPException as error:
                if not refuses_content(error):
                    raise
                log.warning("%s: Discord refused an answer: %s", _about(interaction), error)
                continue
            for page in texts[1:]:
                await interaction.followup.send(page, ephemeral=True)
            return
    except NETWORK_TROUBLE as error:
        log.warning("%s: an answer was not sent: %r", _about(interaction), error)


def _forms(lines: Sequence[str], uploads: list[Upload]) -> Iterator[tuple[list[str], list[Upload]]]:
    """An answer's pages and files, and then ever plainer forms for when Discord refuses it."""
    texts, files = pages(lines) or ["Done."], uploads
    if len(texts) > MOST_PAGES:
        files = [*uploads, Upload("all.txt", unescaped("\n".join(lines)).encode())]
        texts = [*texts[: MOST_PAGES - 1], "… The attached file has all of it."]
    yield texts, files
    if files:
        shown = (plain(upload.description) for upload in uploads if upload.description)
        texts = pages([*lines, *shown, *([NO_UPLOADS] if uploads else [])])
        if len(texts) > MOST_PAGES:
            texts = [*texts[: MOST_PAGES - 1], f"… The rest needs a file.\n{NO_UPLOADS}"]
        yield texts, []
    yield ["Discord would not show this answer. /board shows where the game stands."], []


async def _answer_undeferred(interaction: Interaction, text: str) -> None:
    """A refusal in place of a modal, or after a defer that may have got through unconfirmed."""
    try:
        await interaction.response.send_message(text, ephemeral=True)
    except discord.HTTPException as error:
        if error.code != ALREADY_ANSWERED:
            raise
        await interaction.followup.send(text, ephemeral=True)


def explanation(interaction: Interaction, error: BaseException) -> str:
    if isinstance(error, Refusal):
        return "⚠️ " + plain(with_remedy(error), interaction.extras.get("players", ("West", "East")))
    if isinstance(error, NETWORK_TROUBLE) and not interaction.extras.get("deferred"):
        log.warning("%s: Discord did not take the answer: %r", _about(interaction), error)
        return "⚠️ Discord did not answer in time, so nothing was done. Please try again."
    log.error("%s: an interaction failed", _about(interaction), exc_info=error)
    if isinstance(error, SQLAlchemyError):
        return (
            "⚠️ Warpost could not use its database, so nothing has changed. Try again soon, and "
            "tell the host if it goes on: the disk may be full."
        )
    return "⚠️ Something went wrong in Warpost. The game is safe, and the host's log has the cause."


async def explain(interaction: Interaction, error: BaseException) -> None:
    if not isinstance(error, Expired | Repeated):
        prose = (value for name, value in filled_in(interaction.data) if name in PROSE and value)
        lines, files = given_back("\n".join(interaction.extras.get("typed") or prose))
        await answer(interaction, explanation(interaction, error), *lines, uploads=files)


def _about(interaction: Interaction) -> str:
    game = interaction.extras.get("game")
    return f"Game {game}" if game else f"Server {interaction.guild_id}"


def filled_in(data: Any) -> Iterator[tuple[str, str]]:
    """The name and value of each option of a command or field of a box, however it is nested."""
    if isinstance(data, list):
        for each in data:
            yield from filled_in(each)
    elif isinstance(data, dict):
        value = data.get("value") or ",".join(data.get("values", []))
        yield str(data.get("name", data.get("custom_id"))), str(value)
        for key in ("options", "components", "component"):
            yield from filled_in(data.get(key))


def given_back(text: str) -> tuple[list[str], list[Upload]]:
    """Lines, and a file if it is long, that return refused text. A box cannot be opened again."""
    shown = verbatim(text)
    files = [Upload("you-wrote.txt", text.encode())] if len(shown) > MESSAGE_LIMIT - 2 else []
    return (["Nothing was done. You wrote:", shown], files) if text.strip() else ([], [])
