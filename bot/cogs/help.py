"""`/help` and `/rules`."""

from itertools import groupby

from discord import app_commands

from bot.answering import Interaction, answer, deferred
from bot.cogs.autocomplete import chosen, matching
from bot.cogs.base import Cog
from engine.content import rulebook

HELP = """\
**Warpost referees wargames played by post.** Give orders when you have a minute.

**Start.** `/game new` challenges a member, anyone, or Warpost itself. Add `quick` and a turn \
takes one visit.
**Play.** In the game's thread, tap **Give orders** on the newest post. Or use `/move`, \
`/attack`, `/charge` and `/end`. Or type a whole turn: `/orders text: move 1 F5; attack 2 12; end`
**Look.** `/board`, `/unit`, `/odds` and `/rules`. `/game list` shows which games wait for you.
**Save time.** `/standing` answers decisions for you. `/undo` takes an order back. `/away` \
pauses your clocks.
**Watch.** `/game list all` finds games, and `/follow` brings them to a channel.
**Finish.** `/game resign`, `/game draw`, `/game replay` and `/ladder`.
**Bring your own.** `/army import` and `/scenario import`.

Moderators vote on disputes by reaction, and have `/referee`. Managers have `/setup`."""


async def _topics(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return matching(
        typed, ((each.key, f"{each.title} · {each.page}") for each in rulebook.topics())
    )


class Help(Cog):
    @app_commands.command()
    @deferred
    async def help(self, interaction: Interaction) -> None:
        """How to play, on one screen."""
        await answer(interaction, HELP)

    @app_commands.command()
    @app_commands.describe(topic="Such as parry, lava or moving. Leave it out for a list.")
    @app_commands.autocomplete(topic=_topics)
    @deferred
    async def rules(self, interaction: Interaction, topic: str | None = None) -> None:
        """A rule by topic, with its rulings."""
        if topic:
            found = rulebook.topic(chosen(topic))
            await answer(interaction, f"**{found.title}** · {found.page}", found.text)
            return
        pages = groupby(rulebook.topics(), lambda each: each.page)
        lines = (f"**{page}:** {' · '.join(t.title for t in topics)}" for page, topics in pages)
        await answer(interaction, *lines, "Give /rules one of these as its topic.")
