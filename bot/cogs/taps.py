"""Hands each click, choice and filled-in modal to the handler of its action."""

from collections.abc import Awaitable, Callable

import discord
from discord import Interaction

from bot.cogs.base import CommandCog
from bot.interactions.answering import defer, explain
from bot.interactions.services import Services
from bot.views import (
    actions,
    challenges,
    confirming,
    decisions,
    moderating,
    onlookers,
    panel,
    standing,
)
from bot.views.actions import Action, Tap, read_tap
from bot.views.controls import was_made_for
from engine.service.controls import Control
from engine.store.games import Game
from engine.store.transaction import NoSuchGame

HANDLERS: dict[Action, Callable[[Services, Interaction, Game, Tap], Awaitable[None]]] = {
    actions.ACCEPT: challenges.accept,
    actions.DECLINE: challenges.decline,
    actions.ARMIES: challenges.pick_army,
    actions.PICK_ARMY: challenges.pick_army,
    actions.INSPECT: challenges.inspect,
    actions.TAKE_ARMY: challenges.take_army,
    actions.REMATCH: challenges.rematch,
    actions.ANSWER: decisions.give_answer,
    actions.END_ANYWAY: decisions.give_answer,
    actions.TELL_STORY: decisions.ask_for_a_story,
    actions.STORY_TOLD: decisions.answer_with_a_story,
    actions.ORDERS_TYPED: decisions.give_from_the_box,
    actions.END: decisions.end_turn,
    actions.CLAIM: confirming.ask_to_claim,
    actions.TAKE_CLAIM: confirming.claim,
    actions.END_GAME: confirming.end_game,
    actions.REFEREE_END: moderating.end,
    actions.REFEREE_REWIND: moderating.rewind,
    actions.BOARD: onlookers.board,
    actions.ODDS: onlookers.odds,
    actions.REPLAY: onlookers.replay,
    actions.WATCH: onlookers.watch,
    actions.OPEN_PANEL: panel.open_panel,
    actions.UNIT: panel.show_unit,
    actions.SEVERAL: panel.choose_several,
    actions.SQUARE: panel.choose_square,
    actions.PREVIEW: panel.preview,
    actions.CONFIRM: panel.confirm,
    actions.UNDO: panel.undo,
    actions.STANDING: standing.open_standing,
    actions.SET_STANDING: standing.set_standing,
    actions.DROP_DEFENCE: standing.drop_defence,
}
OF_NO_GAME: dict[Action, Callable[[Services, Interaction, Tap], Awaitable[None]]] = {
    actions.DELETE: confirming.delete,
    actions.CANCEL: confirming.cancel,
}
TAPS = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Taps(CommandCog):
    @CommandCog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        data = dict(interaction.data or {})
        if interaction.type not in TAPS or not (found := read_tap(data, [*HANDLERS, *OF_NO_GAME])):
            return
        action, tap = found
        try:
            if action.manner != "modal":
                await defer(interaction, in_place=action.manner == "in place")
            if action in OF_NO_GAME:
                await OF_NO_GAME[action](self.services, interaction, tap)
                return
            game = await self._game_meant(interaction, tap.control)
            await HANDLERS[action](self.services, interaction, game, tap)
        except Exception as error:
            await explain(interaction, error)

    async def _game_meant(self, interaction: Interaction, control: Control) -> Game:
        game = await self.game_of(interaction, control.game or None)
        if control.game and not was_made_for(control, game, interaction.message):
            raise NoSuchGame(control.game)
        return game
