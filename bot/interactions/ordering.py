"""The way from any interaction to the store, for everything that a player does in a game."""

from collections.abc import Sequence

from discord import Interaction

from bot.access import permissions
from bot.interactions.answering import caller_of, member_of
from bot.interactions.services import Services
from engine.core import orders as o
from engine.service import controls, play
from engine.service.controls import Control
from engine.service.play import Receipt, Warned
from engine.store.games import Game
from engine.store.transaction import Caller, Denied

COUNTING = 10  # seconds to wait for a ballot to be read


def admitted(services: Services, interaction: Interaction, game: Game) -> Caller:
    """Nothing is done that the thread could not then be told of."""
    member = member_of(interaction)
    services.throttle.admit(member.id)
    channel = member.guild.get_channel(game.parent)
    if game.side_of(member.id) and (lack := permissions.lacking(channel, permissions.IN_A_THREAD)):
        raise Denied(lack)
    return caller_of(interaction)


async def submit(
    services: Services,
    interaction: Interaction,
    game: Game,
    orders: Sequence[o.Order],
    control: Control | None = None,
) -> Receipt:
    caller = admitted(services, interaction, game)
    return await services.database.write(play.submit, caller, game.id, orders, control)


async def submit_box(
    services: Services,
    interaction: Interaction,
    game: Game,
    orders: Sequence[o.Order],
    control: Control,
    turn: str,
) -> Receipt:
    caller = admitted(services, interaction, game)
    return await services.database.write(play.submit_box, caller, game.id, orders, control, turn)


async def end_turn(
    services: Services, interaction: Interaction, game: Game, control: Control | None = None
) -> Receipt | Warned:
    caller = admitted(services, interaction, game)
    return await services.database.write(play.end_turn, caller, game.id, control)


async def offer_draw(services: Services, interaction: Interaction, game: Game) -> Receipt | None:
    caller = admitted(services, interaction, game)
    return await services.database.write(play.offer_draw, caller, game.id)


async def renewed(
    services: Services, interaction: Interaction, game: Game, control: Control
) -> Control:
    return await services.database.read(controls.renewed, game, control)


async def undo(
    services: Services, interaction: Interaction, game: Game, control: Control | None = None
) -> Receipt:
    caller = admitted(services, interaction, game)
    if game.waiting_for == "moderators":  # a vote may have been cast that is not yet counted
        services.counts.wake([game.id])
        await services.counts.done(game.id, COUNTING)
    return await services.database.write(play.undo, caller, game.id, control)


async def drop_own_defences(
    services: Services, interaction: Interaction, game: Game, units: Sequence[int]
) -> Receipt:
    caller = admitted(services, interaction, game)
    return await services.database.write(play.drop_own_defences, caller, game.id, units)


async def claim(services: Services, interaction: Interaction, game: Game) -> Receipt:
    caller = admitted(services, interaction, game)
    return await services.database.write(play.claim, caller, game.id)
