"""Who may step into a game, and the steps that a moderator confirms first."""

from discord import Interaction

from bot.access import permissions
from bot.interactions.answering import answer, caller_of, member_of
from bot.interactions.services import Services
from bot.messages.text import plain, unescaped, verbatim
from bot.views import actions
from bot.views.actions import Tap
from bot.views.confirming import FOR_GOOD, ask
from bot.views.controls import anyone
from engine.core.sides import Winner
from engine.service import moderation, preferences
from engine.store.games import Game
from engine.store.transaction import Denied, GameOver

DONE = "Done. The game's thread is told."
REASON = "\nYour reason: "
WINNERS: dict[str, Winner] = {"west": "west", "east": "east", "draw": "draw"}


async def moderated(services: Services, interaction: Interaction, number: int | None) -> Game:
    game, member = await services.game_of(interaction, number), member_of(interaction)
    settings = await services.read(preferences.settings_of, game.server)
    if not permissions.is_moderator(member, settings.moderator_role, game.parent):
        named_role = member.guild.get_role(settings.moderator_role or 0)
        needs = f"the role {named_role.name}" if named_role else "Manage Messages"
        raise Denied(f"/referee is for moderators: those with {needs}.")
    if game.side_of(member.id):
        raise Denied("You cannot referee your own game. Ask another moderator.")
    if game.status == "over":
        raise GameOver
    return game


async def ask_to_end(interaction: Interaction, game: Game, winner: Winner, reason: str) -> None:
    """Ask before ending a game. An id has no room for the reason, so the question holds it."""
    result = "a draw" if winner == "draw" else f"a win for {plain(game.seats[winner].name)}"
    await ask(
        interaction,
        f"End game {game.id} as {result}? {FOR_GOOD}" + (REASON + verbatim(reason)) * bool(reason),
        label="End the game",
        action=actions.REFEREE_END,
        control=anyone(game)._replace(moment=game.state.number),
        argument=winner,
    )


async def end(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    assert interaction.message
    reason = unescaped(interaction.message.content.partition(REASON)[2])
    interaction.extras["typed"] = [reason]
    await moderated(services, interaction, game.id)
    await services.write(
        moderation.end, caller_of(interaction), game.id, WINNERS[tap.argument], reason
    )
    await answer(interaction, DONE)


async def ask_to_rewind(interaction: Interaction, game: Game, loss: moderation.Unconfirmed) -> None:
    await ask(
        interaction,
        f"{plain(str(loss), game.names)} {FOR_GOOD}",
        label="Rewind",
        action=actions.REFEREE_REWIND,
        control=anyone(game)._replace(moment=loss.moment),
        argument=loss.turn,
    )


async def rewind(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    await moderated(services, interaction, game.id)
    await services.write(
        moderation.rewind, caller_of(interaction), game.id, tap.argument, tap.control.moment
    )
    await answer(interaction, DONE)
