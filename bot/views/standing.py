"""The private answer to an order, and the standing orders that can give it next time."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.interactions.services import GameContext, Tap
from bot.messages.answers import receipt_lines, standing_label
from bot.messages.text import plain
from bot.views import actions
from bot.views.controls import MOST_CHOICES, Choice, control_for, layout
from bot.views.posts import Row
from engine.core import orders as o
from engine.notation import parse
from engine.rulesets import rules_of, standing_in_force
from engine.service import play
from engine.service.play import Receipt, Warned


async def show_receipt(
    ctx: GameContext, receipt: Receipt | Warned, order: o.Order | None = None
) -> None:
    game, side = receipt.game, receipt.side
    control = control_for(game, side)
    orders = actions.BACK_TO_PANEL.button(control, "Give orders", style=ButtonStyle.primary)
    if isinstance(receipt, Warned):
        anyway = actions.END_ANYWAY.button(control, "End turn anyway", str(o.End()))
        lines = [f"⚠️ {plain(warning, game.names)}" for warning in receipt.warnings]
        await ctx.answer(*lines, "Your turn has not ended.", view=layout([orders, anyway]))
        return
    own_turn = game.status == "live" and game.state.side == side
    standing = standing_in_force(game.state.private[side].standing)
    saved = [f"✓ {standing_label(each)}." for each in standing if each == order]
    view = layout([orders if own_turn else None], offer_to_stand(receipt, order))
    asked = game.state.pending and game.state.pending.who == side and not game.paused
    where = ["Answer on the newest post."] if asked else []
    await ctx.answer(*saved, *receipt_lines(receipt), *where, view=view)


def offer_to_stand(receipt: Receipt, order: o.Order | None) -> Row:
    """Buttons that make the answer just given a standing order."""
    if not (isinstance(order, o.Answer) and receipt.game.status == "live"):
        return []
    control = control_for(receipt.game, receipt.side)
    return [
        actions.SET_STANDING.button(
            control, f"Always {standing_label(each).partition(': ')[2]}", str(each)
        )
        for each in order.as_standing()
    ]


async def show_standing(ctx: GameContext, orders: Sequence[o.Order] = ()) -> None:
    """Give these standing orders, if any, and show them all with whatever they set going."""
    await _show(ctx, await ctx.submit(orders) if orders else Receipt(ctx.game, ctx.side))


async def set_standing(tap: Tap) -> None:
    """Change a standing order. That may be done at any moment, so its controls never go stale."""
    await show_standing(tap, parse(tap.argument))


async def drop_defence(tap: Tap) -> None:
    units = [int(each) for each in tap.argument.split(",")]
    await _show(tap, await tap.act(play.drop_own_defences, units))


async def _show(ctx: GameContext, receipt: Receipt) -> None:
    game, side = receipt.game, receipt.side
    state, control = game.state, control_for(game, side)
    declared = rules_of(state).standing_orders
    current = [order for each in declared for order in each.in_force(state.private[side].standing)]
    selects = []
    for standing in declared:
        key = standing.key
        offered = [o.SetStanding(key, value) for value in standing.choices]
        # A phone cuts a label short, and wraps its note.
        choices = (
            Choice(str(a), f"{key.capitalize()}: {a.value}", standing_label(a), a in current)
            for a in offered
        )
        selects.append([actions.SET_STANDING.select(control, standing.title, choices)])
    own = (Choice(str(each.unit), standing_label(each)) for each in current if each.unit)
    drop = actions.DROP_DEFENCE.select(control, "Remove a unit's own defence…", own, MOST_CHOICES)
    await ctx.answer(
        "**Your standing orders** answer for you at once. Only you can see them.",
        *(f"- {standing_label(order)}" for order in current),
        *receipt_lines(receipt),
        view=layout(*selects, [drop]),
    )
