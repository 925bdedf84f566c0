"""Orders and answers that are given outside the panel: on a post, in a box or by command."""

import discord

from bot import ordering
from bot.answering import Interaction, answer, explanation
from bot.messages.text import plain
from bot.views import actions
from bot.views.controls import Choice, Tap, modal, select_options
from bot.views.receipts import show_receipt
from engine import referee
from engine.core import orders as o
from engine.core.notation import LONGEST_STORY, parse, tidy_story
from engine.core.refusals import Refusal
from engine.store.controls import check_control
from engine.store.games import Game
from engine.store.transaction import Repeated


async def give_answer(interaction: Interaction, game: Game, tap: Tap) -> None:
    orders = parse(tap.argument)
    receipt = await ordering.submit(interaction, game, orders, tap.control)
    await show_receipt(interaction, receipt, orders[0])


async def ask_for_a_story(interaction: Interaction, game: Game, tap: Tap) -> None:
    check_control(game, interaction.user.id, tap.control)
    told = [a for a in referee.options(game.state) if isinstance(a.order, o.Suggest | o.Dispute)]
    results = select_options(Choice(str(a.order), a.label, a.note, a.usual) for a in told)
    story: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="story", max_length=LONGEST_STORY, required=False
    )
    box = modal(
        "Critical Miss",
        actions.STORY_TOLD.id(tap.control),
        discord.ui.Label(
            text="The result", component=discord.ui.Select(custom_id="order", options=results)
        ),
        discord.ui.Label(text="What happened? One line.", component=story),
    )
    await interaction.response.send_modal(box)


async def answer_with_a_story(interaction: Interaction, game: Game, tap: Tap) -> None:
    (order,) = parse(tap.fields["order"])
    if isinstance(order, o.Suggest | o.Dispute):
        order = type(order)(order.result, tidy_story(tap.fields.get("story", "")))
    receipt = await ordering.submit(interaction, game, [order], tap.control)
    await show_receipt(interaction, receipt, order)


async def give_typed(interaction: Interaction, game: Game, text: str) -> None:
    """What was typed cannot be opened again, so several orders are given back to be copied."""
    game.seat_of(interaction.user.id)
    try:
        orders = parse(text)
        receipt = await ordering.submit(interaction, game, orders)
    except Refusal as refusal:
        if isinstance(refusal, Repeated) or not {";", "\n"} & set(text.strip()):
            raise
        why = explanation(interaction, refusal)
        await answer(interaction, why, "Nothing was done. You wrote:", plain(text))
    else:
        await show_receipt(interaction, receipt, orders[-1])


async def give_from_the_box(interaction: Interaction, game: Game, tap: Tap) -> None:
    await give_typed(interaction, game, tap.fields["text"])


async def end_turn(interaction: Interaction, game: Game, tap: Tap) -> None:
    await show_receipt(interaction, await ordering.end_turn(interaction, game, tap.control))


async def claim(interaction: Interaction, game: Game, tap: Tap) -> None:
    await show_receipt(interaction, await ordering.claim(interaction, game))
