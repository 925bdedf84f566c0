"""The way from any interaction to the store, for everything that a player does in a game."""

from collections.abc import Sequence

from bot import permissions
from bot.answering import Interaction, caller_of, member_of
from engine.core import orders as o
from engine.service import controls, play
from engine.service.controls import Control
from engine.service.play import Receipt, Warned
from engine.store.games import Game
from engine.store.transaction import Caller, Denied

COUNTING = 10  # seconds to wait for a ballot to be read


def admitted(interaction: Interaction, game: Game) -> Caller:
    """Nothing is done that the thread could not then be told of."""
    member = member_of(interaction)
    interaction.client.throttle.admit(member.id)
    channel = member.guild.get_channel(game.parent)
    if game.side_of(member.id) and (lack := permissions.lacking(channel, permissions.IN_A_THREAD)):
        raise Denied(lack)
    return caller_of(interaction)


async def submit(
    interaction: Interaction, game: Game, orders: Sequence[o.Order], control: Control | None = None
) -> Receipt:
    caller = admitted(interaction, game)
    return await interaction.client.database.write(play.submit, caller, game.id, orders, control)


async def submit_box(
    interaction: Interaction, game: Game, orders: Sequence[o.Order], control: Control, turn: str
) -> Receipt:
    caller, write = admitted(interaction, game), interaction.client.database.write
    return await write(play.submit_box, caller, game.id, orders, control, turn)


async def end_turn(
    interaction: Interaction, game: Game, control: Control | None = None
) -> Receipt | Warned:
    caller = admitted(interaction, game)
    return await interaction.client.database.write(play.end_turn, caller, game.id, control)


async def offer_draw(interaction: Interaction, game: Game) -> Receipt | None:
    caller = admitted(interaction, game)
    return await interaction.client.database.write(play.offer_draw, caller, game.id)


async def renewed(interaction: Interaction, game: Game, control: Control) -> Control:
    return await interaction.client.database.read(controls.renewed, game, control)


async def undo(interaction: Interaction, game: Game, control: Control | None = None) -> Receipt:
    caller = admitted(interaction, game)
    if game.waiting_for == "moderators":  # a vote may have been cast that is not yet counted
        interaction.client.counts.wake([game.id])
        await interaction.client.counts.done(game.id, COUNTING)
    return await interaction.client.database.write(play.undo, caller, game.id, control)


async def drop_own_defences(interaction: Interaction, game: Game, units: Sequence[int]) -> Receipt:
    caller = admitted(interaction, game)
    write = interaction.client.database.write
    return await write(play.drop_own_defences, caller, game.id, units)


async def claim(interaction: Interaction, game: Game) -> Receipt:
    caller = admitted(interaction, game)
    return await interaction.client.database.write(play.claim, caller, game.id)
