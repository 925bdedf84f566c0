"""`/propose` and `/roll`: what no rule covers. `/referee correct` is in `refereeing`."""

from discord import Interaction, app_commands
from msgspec.structs import replace

from bot.cogs.autocomplete import Choices, matching
from bot.cogs.base import CommandCog, deferred
from bot.views.building import PROPOSAL, open_builder
from bot.views.moderating import check_moderator
from bot.views.standing import show_receipt
from engine.core.effects import Correct, Propose, RollDice, Takeback
from engine.core.refusals import Unreadable
from engine.core.words import LONGEST_STORY, tidy_story
from engine.notation import parse
from engine.service import moderation
from engine.store.transaction import Denied

Story = app_commands.Range[str, 1, LONGEST_STORY]
EFFECTS = "Such as: revive 3 2 and put 3 F5. Leave it out to build it by taps."
USUAL_DICE = ("d6", "2d6", "3d6", "d3", "d4", "d8", "d10", "d12", "d20", "d100")


def read_ruling(verb: str, text: str, story: str) -> Propose | Takeback | Correct | RollDice:
    """A command's options as one order. The story may also be typed after the rest."""
    order, *more = parse(f"{verb} {text.strip().removeprefix(verb)}")
    if more or not isinstance(order, Propose | Takeback | Correct | RollDice):
        raise Unreadable("That takes one order. Join effects with “and”, and use /orders for more.")
    return replace(order, story=tidy_story(story)) if story else order


def check_no_story_is_lost(story: str) -> None:
    if story:
        raise Denied("Give the effects too, or leave the story out: the builder asks for it last.")


async def _dice(_: Interaction, typed: str) -> Choices:
    return matching(typed, ((dice, dice) for dice in USUAL_DICE))


class Rulings(CommandCog):
    @app_commands.command()
    @app_commands.describe(text=f"{EFFECTS} Or: takeback", story="What happens, or why")
    @deferred
    async def propose(self, interaction: Interaction, text: str = "", story: Story = "") -> None:
        """Ask your opponent to agree to something that no rule covers, or to a take-back."""
        ctx = await self.context(interaction)
        ctx.game.seat_of(ctx.member.id)
        if text:
            await show_receipt(ctx, await ctx.submit([read_ruling("propose", text, story)]))
        else:
            check_no_story_is_lost(story)
            await open_builder(ctx, PROPOSAL)

    @app_commands.command()
    @app_commands.describe(dice="Such as 2d6 or d20+3. One d6, unless you say.", story="What for")
    @app_commands.autocomplete(dice=_dice)
    @deferred
    async def roll(self, interaction: Interaction, dice: str = "d6", story: Story = "") -> None:
        """Roll free dice in a game's thread. It changes nothing else."""
        ctx, order = await self.context(interaction), read_ruling("roll", dice, story)
        if ctx.game.side_of(ctx.member.id):
            await show_receipt(ctx, await ctx.submit([order]))
        else:
            await check_moderator(ctx, "Rolling in a game is for its players, and")
            await ctx.answer(f"✓ You rolled {await ctx.act(moderation.roll, order)}.")
