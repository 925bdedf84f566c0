"""What each tap in the panel does. One that is refused says why, and leaves the panel usable."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace

from bot.interactions.answering import answer, explanation
from bot.interactions.services import Tap
from bot.messages.answers import receipt_lines, status_lines
from bot.messages.text import MESSAGE_LIMIT, cut, plain
from bot.views.controls import layout
from bot.views.panel_menu import Focus
from bot.views.panel_screens import Panel, Screen
from bot.views.standing import offer_to_stand, show_receipt
from engine.core import orders as o
from engine.core.refusals import Refusal
from engine.notation import parse
from engine.service import play
from engine.service.controls import check_owner
from engine.service.play import Receipt, Warned
from engine.store.outbox import thread_lane
from engine.store.transaction import Repeated

PATIENCE = 4  # seconds for an order's posts to appear


async def open_panel(tap: Tap) -> None:
    game, side = tap.game, tap.side
    check_owner(game, tap.member.id, tap.control)
    lines = list(status_lines(game, side))
    if game.seats[side].notes:
        notes = await tap.services.write(play.read_notes, game.id, side)
        lines = [*(f"⚠️ {plain(note)}" for note in notes), *lines]
    if not game.state.is_at(tap.control.moment):
        lines.insert(0, "That post is out of date. This is the game as it stands.")
    await _show(tap, lambda panel: panel.main(Focus()), lines)


async def show_unit(tap: Tap) -> None:
    await _show(tap, lambda panel: panel.unit(Focus.read(tap.argument)))


async def choose_several(tap: Tap) -> None:
    await _show(tap, Panel.several)


async def choose_square(tap: Tap) -> None:
    await _show(tap, lambda panel: panel.square(Focus.read(tap.argument)))


async def preview(tap: Tap) -> None:
    (order,) = parse(tap.argument)
    try:
        await _show(tap, lambda panel: panel.preview(order))
    except Refusal as refusal:
        await _refused(tap, refusal, Focus(o.units_of(order), order.verb))


async def confirm(tap: Tap) -> None:
    (order,) = parse(tap.argument)
    if order == o.End():
        await _act(tap, order, tap.act(play.end_turn, tap.control))
    else:
        await _act(tap, order, tap.submit([order], tap.control))


async def undo(tap: Tap) -> None:
    await _act(tap, None, tap.undo(tap.control))


async def _act(tap: Tap, order: o.Order | None, act: Awaitable[Receipt | Warned]) -> None:
    focus = Focus(o.units_of(order) if order else ())
    try:
        receipt = await act
    except Repeated:
        raise
    except Refusal as refusal:
        game = await tap.services.game_of(tap.interaction, tap.game.id)
        await _refused(replace(tap, game=game), refusal, focus)
        return
    game = receipt.game
    if isinstance(receipt, Warned) or game.status != "live" or game.state.side != receipt.side:
        await show_receipt(tap, receipt, order)
        return

    def next_screen(panel: Panel) -> Screen:
        screen = panel.main(panel.menu.after(order) if order else focus)
        *rows, last = screen.rows
        return screen._replace(rows=[*rows, [*last, *offer_to_stand(receipt, order)[:1]]])

    if posted := bool(receipt.events):
        # The order's posts would push the panel off a phone's screen, so it moves below them.
        await tap.answer(f"✓ {plain(str(order or 'undo'))}")
        await tap.services.deliveries.done(thread_lane(game.id), PATIENCE)
    await _show(replace(tap, game=game), next_screen, receipt_lines(receipt), below=posted)


async def _refused(tap: Tap, refusal: Refusal, focus: Focus) -> None:
    await _show(tap, lambda panel: panel.main(focus), [explanation(tap.interaction, refusal)])


async def _show(
    tap: Tap,
    screen: Callable[[Panel], Screen],
    above: Iterable[str] | None = None,
    *,
    below: bool = False,
) -> None:
    game, side = tap.game, tap.side
    may_undo = await tap.services.read(play.may_undo, game, side)
    scene, lines, rows = await tap.work_out(lambda: screen(Panel(game, side, may_undo)))
    picture = await tap.draw(scene)
    text = "\n".join([*(status_lines(game, side) if above is None else above), *lines])
    text, view = cut(text, MESSAGE_LIMIT), layout(*rows)
    await answer(tap.interaction, text, view=view, uploads=[picture], below=below)
