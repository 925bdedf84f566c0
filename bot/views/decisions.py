"""Orders and answers that are given outside the panel: on a post, in a box or by command."""

import re

import discord
from discord import Interaction
from msgspec.structs import replace

from bot.interactions.services import Services
from bot.messages.reports import VOTES
from bot.views import actions
from bot.views.actions import Tap
from bot.views.confirming import ask_to_draw
from bot.views.controls import Choice, control_at, modal, select_options
from bot.views.receipts import show_receipt
from engine import referee
from engine.core import orders as o
from engine.core.words import LONGEST_STORY, tidy_story
from engine.notation import LONGEST_TEXT, parse
from engine.service import play
from engine.service.controls import check_control, renewed
from engine.store.games import Game
from engine.store.journal import turn_key
from engine.store.transaction import Denied, GameOver

A_RULING = re.compile(r"\W*(rule|vote)\b", re.IGNORECASE)


async def give_answer(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    orders = parse(tap.argument)
    if orders == [o.Draw()]:
        await ask_to_draw(interaction, game, tap.control)
        return
    receipt = await services.act(interaction, game, play.submit, orders, tap.control)
    await show_receipt(interaction, receipt, orders[0])


async def ask_for_a_story(
    services: Services, interaction: Interaction, game: Game, tap: Tap
) -> None:
    check_control(game, interaction.user.id, tap.control)
    told = [a for a in referee.options(game.state) if o.story_title(a.order)]
    results = select_options(Choice(str(a.order), a.label, a.note, a.usual) for a in told)
    story: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="story", max_length=LONGEST_STORY, required=False
    )
    box = modal(
        o.story_title(told[0].order),
        actions.STORY_TOLD.id(tap.control),
        discord.ui.Label(
            text="The result", component=discord.ui.Select(custom_id="order", options=results)
        ),
        discord.ui.Label(text="What happened? One line.", component=story),
    )
    await interaction.response.send_modal(box)


async def answer_with_a_story(
    services: Services, interaction: Interaction, game: Game, tap: Tap
) -> None:
    (order,) = parse(tap.fields["order"])
    if isinstance(order, o.Answer) and order.story_title:
        order = replace(order, story=tidy_story(tap.fields.get("story", "")))
    control = await services.read(renewed, game, tap.control)
    receipt = await services.act(interaction, game, play.submit, [order], control)
    await show_receipt(interaction, receipt, order)


async def open_the_box(interaction: Interaction, game: Game) -> None:
    """Open the box of `/orders`. Its id holds the moment and the turn for which it is meant."""
    _point_to_the_ballot(interaction, game, game.waiting_for == "moderators")
    side = game.seat_of(interaction.user.id)
    if game.status == "over":
        raise GameOver
    lines: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="text",
        style=discord.TextStyle.paragraph,
        placeholder="move 1 F5\nattack 2 12\nend",
        max_length=LONGEST_TEXT,
    )
    box = modal(
        "Your orders",
        actions.ORDERS_TYPED.id(control_at(game, side, game.state.number), turn_key(game.state)),
        discord.ui.Label(text="An order to a line", component=lines),
    )
    await interaction.response.send_modal(box)


async def give_typed(services: Services, interaction: Interaction, game: Game, text: str) -> None:
    _point_to_the_ballot(interaction, game, bool(A_RULING.match(text)))
    game.seat_of(interaction.user.id)
    orders = parse(text)
    receipt = await services.act(interaction, game, play.submit, orders)
    await show_receipt(interaction, receipt, orders[-1])


async def give_from_the_box(
    services: Services, interaction: Interaction, game: Game, tap: Tap
) -> None:
    orders = parse(tap.fields["text"])
    receipt = await services.act(
        interaction, game, play.submit_box, orders, tap.control, tap.argument
    )
    await show_receipt(interaction, receipt, orders[-1])


async def end_turn(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    receipt = await services.act(interaction, game, play.end_turn, tap.control)
    await show_receipt(interaction, receipt)


def _point_to_the_ballot(interaction: Interaction, game: Game, would_rule: bool) -> None:
    """Refuse a ruling that is typed, as in the terminal. In Discord it is a reaction."""
    if not would_rule or game.side_of(interaction.user.id):
        return
    raise Denied(
        f"Moderators rule by reacting to the ballot: {VOTES['defender']} for the defender's "
        f"result, {VOTES['attacker']} for the attacker's, or {VOTES['roll']} for a roll."
        + ("" if game.waiting_for == "moderators" else " This game has no open ballot.")
    )
