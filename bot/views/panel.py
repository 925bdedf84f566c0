"""What each tap in the panel does. One that is refused says why, and leaves the panel usable."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from discord import Interaction

from bot.interactions.answering import answer, explanation
from bot.interactions.services import Services
from bot.messages.answers import receipt_lines, status_lines
from bot.messages.text import MESSAGE_LIMIT, cut, plain
from bot.views.actions import Tap
from bot.views.controls import layout
from bot.views.panel_menu import Focus
from bot.views.panel_screens import Panel, Screen
from bot.views.receipts import offer_to_stand, show_receipt
from engine.core import orders as o
from engine.core.refusals import Refusal
from engine.notation import parse
from engine.service import play
from engine.service.controls import check_owner
from engine.service.play import Receipt, Warned
from engine.store.games import Game
from engine.store.outbox import thread_lane
from engine.store.transaction import Repeated

PATIENCE = 4  # seconds for an order's posts to appear


async def open_panel(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    side = game.seat_of(interaction.user.id)
    check_owner(game, interaction.user.id, tap.control)
    lines = list(status_lines(game, side))
    if game.seats[side].notes:
        notes = await services.write(play.read_notes, game.id, side)
        lines = [*(f"⚠️ {plain(note)}" for note in notes), *lines]
    if tap.control.moment != game.state.number:
        lines.insert(0, "That post is out of date. This is the game as it stands.")
    await _show(services, interaction, game, lambda panel: panel.main(Focus()), lines)


async def show_unit(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    await _show(services, interaction, game, lambda panel: panel.main(Focus.read(tap.argument)))


async def choose_several(
    services: Services, interaction: Interaction, game: Game, tap: Tap
) -> None:
    await _show(services, interaction, game, Panel.several)


async def choose_square(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    await _show(services, interaction, game, lambda panel: panel.square(Focus.read(tap.argument)))


async def preview(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    (order,) = parse(tap.argument)
    try:
        await _show(services, interaction, game, lambda panel: panel.preview(order))
    except Refusal as refusal:
        await _refused(services, interaction, game, refusal, Focus(o.units_of(order), order.verb))


async def confirm(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    (order,) = parse(tap.argument)
    act: Awaitable[Receipt | Warned]
    if order == o.End():
        act = services.act(interaction, game, play.end_turn, tap.control)
    else:
        act = services.act(interaction, game, play.submit, [order], tap.control)
    await _act(services, interaction, game, order, act)


async def undo(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    await _act(services, interaction, game, None, services.undo(interaction, game, tap.control))


async def _act(
    services: Services,
    interaction: Interaction,
    game: Game,
    order: o.Order | None,
    act: Awaitable[Receipt | Warned],
) -> None:
    focus = Focus(o.units_of(order) if order else ())
    try:
        receipt = await act
    except Repeated:
        raise
    except Refusal as refusal:
        game = await services.game_of(interaction, game.id)
        await _refused(services, interaction, game, refusal, focus)
        return
    game = receipt.game
    if isinstance(receipt, Receipt) and game.status == "live" and game.state.side == receipt.side:

        def next_screen(panel: Panel) -> Screen:
            screen = panel.main(panel.menu.after(order) if order else focus)
            *rows, last = screen.rows
            return screen._replace(rows=[*rows, [*last, *offer_to_stand(receipt, order)[:1]]])

        if posted := bool(receipt.events):
            # The order's posts would push the panel off a phone's screen, so it moves below them.
            await answer(interaction, f"✓ {plain(str(order or 'undo'))}")
            await services.deliveries.done(thread_lane(game.id), PATIENCE)
        await _show(services, interaction, game, next_screen, receipt_lines(receipt), below=posted)
    else:
        await show_receipt(interaction, receipt, order)


async def _refused(
    services: Services, interaction: Interaction, game: Game, refusal: Refusal, focus: Focus
) -> None:
    why = [explanation(interaction, refusal)]
    await _show(services, interaction, game, lambda panel: panel.main(focus), why)


async def _show(
    services: Services,
    interaction: Interaction,
    game: Game,
    screen: Callable[[Panel], Screen],
    above: Iterable[str] | None = None,
    *,
    below: bool = False,
) -> None:
    side = game.seat_of(interaction.user.id)
    may_undo = await services.read(play.may_undo, game, side)
    scene, lines, rows = await asyncio.to_thread(lambda: screen(Panel(game, side, may_undo)))
    picture = await services.render_pool.draw(scene, game.names)
    text = "\n".join([*(status_lines(game, side) if above is None else above), *lines])
    text, view = cut(text, MESSAGE_LIMIT), layout(*rows)
    await answer(interaction, text, view=view, uploads=[picture], below=below)
