"""Asks before a step that cannot be taken back, and takes it on the second tap."""

from typing import Any

from discord import ButtonStyle, Interaction
from discord.ui import Button

from bot.interactions.answering import answer, caller_of, member_of
from bot.interactions.services import GameContext, Services, Tap
from bot.messages.text import plain
from bot.views import actions
from bot.views.actions import ControlId
from bot.views.controls import NO_GAME, control_at, layout
from bot.views.standing import show_receipt
from engine.core.sides import other
from engine.notation import parse
from engine.service import library, play
from engine.service.controls import Control, check_control, renewed
from engine.store.tables import FileKind
from engine.store.transaction import Denied, GameOver

FOR_GOOD = "This cannot be taken back."


async def ask(interaction: Interaction, question: str, yes: Button[Any]) -> None:
    yes.style = ButtonStyle.danger
    no = actions.CANCEL.button(NO_GAME, "Cancel")
    await answer(interaction, question, view=layout([yes, no]))


async def cancel(services: Services, interaction: Interaction, tap: ControlId) -> None:
    await answer(interaction, "Cancelled. Nothing has changed.")


async def ask_to_resign(ctx: GameContext) -> None:
    winner = plain(ctx.game.seats[other(ctx.side)].name)
    question = f"Resign game {ctx.game.id}, and give the win to {winner}? {FOR_GOOD}"
    yes = actions.END_GAME.button(present_control(ctx), "Resign", "resign")
    await ask(ctx.interaction, question, yes)


async def ask_to_draw(ctx: GameContext, control: Control | None = None) -> None:
    control = control or present_control(ctx)
    check_control(ctx.game, ctx.member.id, control)
    if ctx.game.paused:
        raise Denied(play.PAUSED)
    question = f"Accept the offer, and end game {ctx.game.id} as a draw? {FOR_GOOD}"
    await ask(ctx.interaction, question, actions.END_GAME.button(control, "Accept draw", "draw"))


async def end_game(tap: Tap) -> None:
    control = await tap.services.read(renewed, tap.game, tap.control)
    await show_receipt(tap, await tap.submit(parse(tap.argument), control))


async def ask_to_claim(ctx: GameContext) -> None:
    yes = actions.TAKE_CLAIM.button(present_control(ctx), "Claim the game")
    await ctx.services.read(play.check_claim, ctx.game.id, ctx.side)
    question = f"End game {ctx.game.id} as your win, for the turns that were missed? {FOR_GOOD}"
    await ask(ctx.interaction, question, yes)


async def claim(tap: Tap) -> None:
    await show_receipt(tap, await tap.act(play.claim))


async def ask_to_delete(
    services: Services, interaction: Interaction, kind: FileKind, name: str
) -> None:
    found = await services.read(
        library.discardable, caller_of(interaction), kind, name, manages=_manages(interaction)
    )
    await ask(
        interaction,
        f"Delete the {kind} {plain(found)}? {FOR_GOOD} /{kind} export gives you a copy first.",
        actions.DELETE.button(NO_GAME, "Delete", f"{kind} {library.key_of(name)}"),
    )


async def delete(services: Services, interaction: Interaction, tap: ControlId) -> None:
    word, _, key = tap.argument.partition(" ")
    kind: FileKind = "army" if word == "army" else "scenario"
    gone = await services.write(
        library.discard, caller_of(interaction), kind, key, manages=_manages(interaction)
    )
    await answer(interaction, f"{plain(gone)} is deleted.")


def _manages(interaction: Interaction) -> bool:
    return member_of(interaction).guild_permissions.manage_guild


def present_control(ctx: GameContext) -> Control:
    """The member's control for this moment of a game that is not over."""
    side = ctx.side
    if ctx.game.status == "over":
        raise GameOver
    return control_at(ctx.game, side, ctx.game.state.number)
