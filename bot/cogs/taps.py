"""Hands each click, choice and filled-in modal to the handler of its action."""

from collections.abc import Awaitable, Callable

import discord
from discord import Interaction

from bot.cogs.base import CommandCog
from bot.interactions.answering import defer, explain
from bot.interactions.services import Services, Tap
from bot.runtime.fairness import asker
from bot.views import (
    actions,
    building,
    challenges,
    confirming,
    decisions,
    leagues,
    moderating,
    onlookers,
    panel,
    standing,
)
from bot.views.actions import Action, ControlId, read_id
from bot.views.builder import starting, steps, typing_in
from bot.views.controls import was_made_for
from bot.views.leagues import of_a_league
from engine.store.transaction import NoSuchGame

HANDLERS: dict[Action, Callable[[Tap], Awaitable[None]]] = {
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
    actions.BUILD: building.build,
    actions.BUILD_ON: building.build,
    actions.BUILT_STORY: building.ask_for_the_story,
    actions.BUILT: building.finish,
    actions.TAKE_BACK: building.ask_for_a_takeback,
    actions.ANSWER_PROPOSAL: building.answer_proposal,
    actions.CLAIM: confirming.ask_to_claim,
    actions.TAKE_CLAIM: confirming.claim,
    actions.END_GAME: confirming.end_game,
    actions.REFEREE_END: moderating.end,
    actions.REFEREE_REWIND: moderating.rewind,
    actions.BOARD: onlookers.show_board,
    actions.ODDS: onlookers.odds,
    actions.REPLAY: onlookers.show_replay,
    actions.REPLAY_TURN: onlookers.replay_turn,
    actions.WATCH: onlookers.watch,
    actions.OPEN_PANEL: panel.open_panel,
    actions.BACK_TO_PANEL: panel.open_panel,
    actions.UNIT: panel.show_unit,
    actions.SEVERAL: panel.choose_several,
    actions.SQUARE: panel.choose_square,
    actions.PREVIEW: panel.preview,
    actions.CONFIRM: panel.confirm,
    actions.UNDO: panel.undo,
    actions.STANDING: standing.show_standing,
    actions.SET_STANDING: standing.set_standing,
    actions.OPT_OUT: standing.set_standing,
    actions.DROP_DEFENCE: standing.drop_defence,
}
OF_NO_GAME: dict[Action, Callable[[Services, Interaction, ControlId], Awaitable[None]]] = {
    actions.DELETE: confirming.delete,
    actions.CANCEL: confirming.cancel,
    actions.START_DRAFT: starting.choose,
    actions.CHANGE_DRAFT: steps.take_step,
    actions.DRAFT_FORM: typing_in.open_form,
    actions.EXPORT_DRAFT: steps.export,
    actions.JOIN_LEAGUE: of_a_league(leagues.join),
    actions.LEAVE_LEAGUE: of_a_league(leagues.ask_to_leave),
    actions.LEAGUE_ARMIES: of_a_league(leagues.pick_army),
    actions.PICK_LEAGUE_ARMY: of_a_league(leagues.pick_army),
    actions.TAKE_LEAGUE_ARMY: of_a_league(leagues.take_army),
    actions.LEAGUE_TABLE: of_a_league(leagues.show_table),
    actions.QUIT_LEAGUE: of_a_league(leagues.leave),
    actions.DROP_ENTRANT: of_a_league(leagues.drop),
    actions.END_LEAGUE: of_a_league(leagues.end),
}
TAPS = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Taps(CommandCog):
    @CommandCog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type not in TAPS or not (tapped := read_id(interaction.data or {})):
            return
        name, control, argument = tapped
        if not (action := next((a for a in (*HANDLERS, *OF_NO_GAME) if a.name == name), None)):
            return
        asker.set(interaction.user.id)
        try:
            if action.manner != "modal":
                await defer(interaction, in_place=action.manner == "in place")
            if action in OF_NO_GAME:
                await OF_NO_GAME[action](self.services, interaction, tapped)
                return
            game = await self.game_of(interaction, control.game or None)
            if control.game and not was_made_for(control, game, interaction.message):
                raise NoSuchGame(control.game)
            await HANDLERS[action](Tap(self.services, interaction, game, control, argument))
        except Exception as error:
            await explain(interaction, error)
