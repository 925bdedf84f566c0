"""Orders and answers that are given outside the panel: on a post, in a box or by command."""

import re

from discord import TextStyle
from discord.ui import Label, Modal, Select, TextInput
from msgspec.structs import replace

from bot.interactions.answering import filled_in
from bot.interactions.services import GameContext, Tap
from bot.messages.ballots import VOTES
from bot.views import actions
from bot.views.confirming import ask_to_draw, present_control
from bot.views.controls import Choice, select_options
from bot.views.standing import show_receipt
from engine import referee
from engine.core import orders as o
from engine.core.words import LONGEST_STORY, tidy_story
from engine.notation import LONGEST_TEXT, parse
from engine.service import play
from engine.service.controls import check_control, renewed
from engine.store.journal import turn_key
from engine.store.transaction import Denied

A_RULING = re.compile(r"\W*(rule|vote)\b", re.IGNORECASE)


async def give_answer(tap: Tap) -> None:
    orders = parse(tap.argument)
    if orders == [o.Draw()]:
        await ask_to_draw(tap, tap.control)
    else:
        await show_receipt(tap, await tap.submit(orders, tap.control), orders[0])


async def ask_for_a_story(tap: Tap) -> None:
    check_control(tap.game, tap.member.id, tap.control)
    told = [a for a in referee.options(tap.game.state) if o.story_title(a.order)]
    results = select_options(Choice(str(a.order), a.label, a.note, a.usual) for a in told)
    story = TextInput[Modal](custom_id="story", max_length=LONGEST_STORY, required=False)
    await open_box(
        tap,
        Modal(title=o.story_title(told[0].order), custom_id=actions.STORY_TOLD.id(tap.control)),
        Label(text="The result", component=Select(custom_id="order", options=results)),
        Label(text="What happened? One line.", component=story),
    )


async def answer_with_a_story(tap: Tap) -> None:
    fields = dict(filled_in(tap.interaction.data))
    (order,) = parse(fields["order"])
    if isinstance(order, o.Answer) and order.story_title:
        order = replace(order, story=tidy_story(fields.get("story", "")))
    control = await tap.services.read(renewed, tap.game, tap.control)
    await show_receipt(tap, await tap.submit([order], control), order)


async def open_the_box(ctx: GameContext) -> None:
    """Open the box of `/orders`. Its id holds the moment and the turn for which it is meant."""
    _point_to_the_ballot(ctx, ctx.game.waiting_for == "moderators")
    name = actions.ORDERS_TYPED.id(present_control(ctx), turn_key(ctx.game.state))
    lines = TextInput[Modal](
        custom_id="text",
        style=TextStyle.paragraph,
        placeholder="move 1 F5\nattack 2 12\nend",
        max_length=LONGEST_TEXT,
    )
    box = Modal(title="Your orders", custom_id=name)
    await open_box(ctx, box, Label(text="An order to a line", component=lines))


async def open_box(ctx: GameContext, box: Modal, *fields: Label[Modal]) -> None:
    for field in fields:
        box.add_item(field)
    box.stop()  # so that nothing of it stays in memory
    await ctx.interaction.response.send_modal(box)


async def give_typed(ctx: GameContext, text: str) -> None:
    _point_to_the_ballot(ctx, bool(A_RULING.match(text)))
    ctx.game.seat_of(ctx.member.id)
    orders = parse(text)
    await show_receipt(ctx, await ctx.submit(orders), orders[-1])


async def give_from_the_box(tap: Tap) -> None:
    orders = parse(dict(filled_in(tap.interaction.data))["text"])
    receipt = await tap.submit(orders, tap.control, tap.argument)
    await show_receipt(tap, receipt, orders[-1])


async def end_turn(tap: Tap) -> None:
    await show_receipt(tap, await tap.act(play.end_turn, tap.control))


def _point_to_the_ballot(ctx: GameContext, would_rule: bool) -> None:
    """Refuse a ruling that is typed, as in the terminal. In Discord it is a reaction."""
    if not would_rule or ctx.game.side_of(ctx.member.id):
        return
    raise Denied(
        f"Moderators rule by reacting to the ballot: {VOTES['defender']} for the defender's "
        f"result, {VOTES['attacker']} for the attacker's, or {VOTES['roll']} for a roll."
        " Its button adds a result of your own."
        + ("" if ctx.game.waiting_for == "moderators" else " This game has no open ballot.")
    )
