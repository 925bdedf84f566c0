"""Asks before a step that cannot be taken back, and takes it on the second tap."""

from discord import ButtonStyle, Interaction

from bot.interactions.answering import answer, caller_of, member_of
from bot.interactions.services import Services
from bot.messages.text import plain
from bot.views import actions
from bot.views.actions import Action, Tap
from bot.views.controls import NO_GAME, control_at, layout
from bot.views.receipts import show_receipt
from engine.core import orders as o
from engine.core.sides import other
from engine.notation import parse
from engine.service import library, play
from engine.service.controls import Control, check_control, renewed
from engine.store.games import Game
from engine.store.tables import FileKind
from engine.store.transaction import Denied, GameOver

FOR_GOOD = "This cannot be taken back."


async def ask(
    interaction: Interaction,
    *lines: str,
    label: str,
    action: Action,
    control: Control,
    argument: str = "",
) -> None:
    yes = action.button(control, label, argument, ButtonStyle.danger)
    no = actions.CANCEL.button(NO_GAME, "Cancel")
    await answer(interaction, *lines, view=layout([yes, no]))


async def cancel(services: Services, interaction: Interaction, tap: Tap) -> None:
    await answer(interaction, "Cancelled. Nothing has changed.")


async def ask_to_resign(interaction: Interaction, game: Game) -> None:
    control = _now(interaction, game)
    winner = plain(game.seats[other(control.side)].name)
    await ask(
        interaction,
        f"Resign game {game.id}, and give the win to {winner}? {FOR_GOOD}",
        label="Resign",
        action=actions.END_GAME,
        control=control,
        argument=str(o.Resign()),
    )


async def ask_to_draw(interaction: Interaction, game: Game, control: Control | None = None) -> None:
    control = control or _now(interaction, game)
    check_control(game, interaction.user.id, control)
    if game.paused:
        raise Denied(play.PAUSED)
    await ask(
        interaction,
        f"Accept the offer, and end game {game.id} as a draw? {FOR_GOOD}",
        label="Accept draw",
        action=actions.END_GAME,
        control=control,
        argument=str(o.Draw()),
    )


async def end_game(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    control = await services.read(renewed, game, tap.control)
    receipt = await services.act(interaction, game, play.submit, parse(tap.argument), control)
    await show_receipt(interaction, receipt)


async def ask_to_claim(
    services: Services, interaction: Interaction, game: Game, tap: Tap | None = None
) -> None:
    control = _now(interaction, game)
    await services.read(play.check_claim, game.id, control.side)
    await ask(
        interaction,
        f"End game {game.id} as your win, for the turns that were missed? {FOR_GOOD}",
        label="Claim the game",
        action=actions.TAKE_CLAIM,
        control=control,
    )


async def claim(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    await show_receipt(interaction, await services.act(interaction, game, play.claim))


async def ask_to_delete(
    services: Services, interaction: Interaction, kind: FileKind, name: str
) -> None:
    found = await services.read(
        library.discardable, caller_of(interaction), kind, name, manages=_manages(interaction)
    )
    await ask(
        interaction,
        f"Delete the {kind} {plain(found)}? {FOR_GOOD} /{kind} export gives you a copy first.",
        label="Delete",
        action=actions.DELETE,
        control=NO_GAME,
        argument=f"{kind} {library.key_of(name)}",
    )


async def delete(services: Services, interaction: Interaction, tap: Tap) -> None:
    word, _, key = tap.argument.partition(" ")
    kind: FileKind = "army" if word == "army" else "scenario"
    gone = await services.write(
        library.discard, caller_of(interaction), kind, key, manages=_manages(interaction)
    )
    await answer(interaction, f"{plain(gone)} is deleted.")


def _manages(interaction: Interaction) -> bool:
    return member_of(interaction).guild_permissions.manage_guild


def _now(interaction: Interaction, game: Game) -> Control:
    side = game.seat_of(interaction.user.id)
    if game.status == "over":
        raise GameOver
    return control_at(game, side, game.state.number)
