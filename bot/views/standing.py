"""A player's standing orders, each with a select to change it."""

from collections.abc import Sequence

from discord import Interaction

from bot.interactions.answering import answer
from bot.interactions.services import Services
from bot.messages.answers import receipt_lines, standing_label
from bot.views import actions
from bot.views.actions import Tap
from bot.views.controls import MOST_CHOICES, Choice, control_for, layout
from engine.core.orders import Order, SetStanding
from engine.notation import parse
from engine.rulesets import rules_of
from engine.service import play
from engine.service.play import Receipt
from engine.store.games import Game


async def show_standing(
    services: Services, interaction: Interaction, game: Game, orders: Sequence[Order] = ()
) -> None:
    """Give these standing orders, if any, and show them all with whatever they set going."""
    side = game.seat_of(interaction.user.id)
    receipt = Receipt(game, side)
    if orders:
        receipt = await services.act(interaction, game, play.submit, orders)
    await _show(interaction, receipt)


async def open_standing(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    await show_standing(services, interaction, game)


async def set_standing(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    """Change a standing order. That may be done at any moment, so its controls never go stale."""
    await show_standing(services, interaction, game, parse(tap.argument))


async def drop_defence(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    units = [int(each) for each in tap.argument.split(",")]
    await _show(interaction, await services.act(interaction, game, play.drop_own_defences, units))


async def _show(interaction: Interaction, receipt: Receipt) -> None:
    game, side = receipt.game, receipt.side
    state, control = game.state, control_for(game, side)
    declared = rules_of(state).standing_orders
    current = [order for each in declared for order in each.in_force(state.private[side].standing)]
    selects = []
    for standing in declared:
        key = standing.key
        offered = [SetStanding(key, value) for value in standing.choices]
        # A phone cuts a label short, and wraps its note.
        choices = (
            Choice(str(a), f"{key.capitalize()}: {a.value}", standing_label(a), a in current)
            for a in offered
        )
        selects.append([actions.SET_STANDING.select(control, standing.title, choices)])
    own = (Choice(str(each.unit), standing_label(each)) for each in current if each.unit)
    drop = actions.DROP_DEFENCE.select(control, "Remove a unit's own defence…", own, MOST_CHOICES)
    await answer(
        interaction,
        "**Your standing orders** answer for you at once. Only you can see them.",
        *(f"- {standing_label(order)}" for order in current),
        *receipt_lines(receipt),
        view=layout(*selects, [drop]),
    )
