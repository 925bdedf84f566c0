"""Who may step into a game, and the steps that a moderator confirms first."""

from discord import Member

from bot.access import permissions
from bot.interactions.services import GameContext, Services, Tap
from bot.messages.text import plain, unescaped, verbatim
from bot.views import actions
from bot.views.confirming import FOR_GOOD, ask
from bot.views.controls import anyone
from engine.core.sides import Winner
from engine.service import moderation, preferences
from engine.store.transaction import Denied, GameOver

DONE = "Done. The game's thread is told."
REASON = "\nYour reason: "
WINNERS: dict[str, Winner] = {"west": "west", "east": "east", "draw": "draw"}


async def check_moderator(ctx: GameContext, what: str = "That is") -> None:
    game, member = ctx.game, ctx.member
    settings = await ctx.services.read(preferences.settings_of, game.server)
    if not permissions.is_moderator(member, settings.moderator_role, game.parent):
        named_role = member.guild.get_role(settings.moderator_role or 0)
        needs = f"the role {named_role.name}" if named_role else "Manage Messages"
        raise Denied(f"{what} for moderators: those with {needs}.")
    if game.side_of(member.id):
        raise Denied("You cannot referee your own game. Ask another moderator.")
    if game.status == "over":
        raise GameOver


async def is_organiser(services: Services, member: Member, channel: int) -> bool:
    """Whether they are a moderator, or manage the server."""
    role = (await services.read(preferences.settings_of, member.guild.id)).moderator_role
    return member.guild_permissions.manage_guild or permissions.is_moderator(member, role, channel)


async def check_organiser(services: Services, member: Member, channel: int) -> None:
    if not await is_organiser(services, member, channel):
        raise Denied("That is for moderators, and for those who manage the server.")


async def ask_to_end(ctx: GameContext, winner: Winner, reason: str) -> None:
    """Ask before ending a game. An id has no room for the reason, so the question holds it."""
    game = ctx.game
    result = "a draw" if winner == "draw" else f"a win for {plain(game.seats[winner].name)}"
    await ask(
        ctx.interaction,
        f"End game {game.id} as {result}? {FOR_GOOD}" + (REASON + verbatim(reason)) * bool(reason),
        actions.REFEREE_END.button(anyone(game, game.state.number), "End the game", winner),
    )


async def end(tap: Tap) -> None:
    assert tap.interaction.message
    reason = unescaped(tap.interaction.message.content.partition(REASON)[2])
    tap.interaction.extras["typed"] = [reason]
    await check_moderator(tap)
    await tap.write(moderation.end, WINNERS[tap.argument], reason)
    await tap.answer(DONE)


async def ask_to_rewind(ctx: GameContext, loss: moderation.Unconfirmed) -> None:
    yes = actions.REFEREE_REWIND.button(anyone(ctx.game, loss.moment), "Rewind", loss.turn)
    await ask(ctx.interaction, f"{plain(str(loss), ctx.game.names)} {FOR_GOOD}", yes)


async def rewind(tap: Tap) -> None:
    await check_moderator(tap)
    await tap.write(moderation.rewind, tap.argument, tap.control.moment)
    await tap.answer(DONE)
