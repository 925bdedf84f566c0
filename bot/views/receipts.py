"""The private answer to an order, with the controls that are likely to be wanted next."""

from discord import ButtonStyle, Interaction

from bot.interactions.answering import answer
from bot.messages.answers import receipt_lines, standing_label
from bot.messages.text import plain
from bot.views import actions
from bot.views.controls import control_for, layout
from bot.views.posts import Row
from engine.core import orders as o
from engine.rulesets import standing_in_force
from engine.service.play import Receipt, Warned


async def show_receipt(
    interaction: Interaction, receipt: Receipt | Warned, order: o.Order | None = None
) -> None:
    game, side = receipt.game, receipt.side
    control = control_for(game, side)
    orders = actions.OPEN_PANEL.button(control, "Give orders", style=ButtonStyle.primary)
    if isinstance(receipt, Warned):
        anyway = actions.END_ANYWAY.button(control, "End turn anyway", str(o.End()))
        lines = [f"⚠️ {plain(warning, game.names)}" for warning in receipt.warnings]
        await answer(interaction, *lines, "Your turn has not ended.", view=layout([orders, anyway]))
        return
    own_turn = game.status == "live" and game.state.side == side
    standing = standing_in_force(game.state.private[side].standing)
    saved = [f"✓ {standing_label(each)}." for each in standing if each == order]
    view = layout([orders if own_turn else None], offer_to_stand(receipt, order))
    asked = game.state.pending and game.state.pending.who == side and not game.paused
    where = ["Answer on the newest post."] if asked else []
    await answer(interaction, *saved, *receipt_lines(receipt), *where, view=view)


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
