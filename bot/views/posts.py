"""The controls on public posts."""

from collections.abc import Sequence
from typing import Any

import discord
from discord import ButtonStyle

from bot.views import actions
from bot.views.actions import Action
from bot.views.controls import Choice, anyone, control_at, layout
from engine.core import orders as o
from engine.core.effects import Agree, Decline
from engine.core.options import Option
from engine.core.sides import Side, named
from engine.core.standing import ASK
from engine.rulesets import rules_named
from engine.service.challenges import revision
from engine.service.controls import Control
from engine.skirmish.clash import AddResult
from engine.skirmish.critical_miss import Rule
from engine.store.games import Game
from engine.store.posts import Bulletin, Prompt, Report

Row = list[discord.ui.Item[Any] | None]


def challenge_controls(game: Game) -> discord.ui.View | None:
    if game.status == "live":
        return layout([actions.WATCH.button(anyone(game), "Watch")])
    if game.status != "open":
        return None
    control = anyone(game, revision(game))
    return layout(
        [
            actions.ACCEPT.button(control, "Accept", style=ButtonStyle.success),
            actions.DECLINE.button(control, "Decline"),
            army_button(game),
        ]
    )


def army_button(game: Game) -> discord.ui.Button[Any] | None:
    scenario = game.terms.scenario
    forces = "Choose squads" if scenario.squads else "Choose army"
    return None if scenario.units else actions.ARMIES.button(anyone(game, revision(game)), forces)


def report_controls(game: Game, report: Report) -> discord.ui.View | None:
    control = anyone(game)
    if report.closing:
        rematch = actions.REMATCH.button(control, "Rematch", style=ButtonStyle.primary)
        return layout([rematch, actions.REPLAY.button(control, "Replay")])
    opening = _opening_row(game) if report.opening else []
    if not (prompt := report.prompt) or prompt.paused:
        return layout(opening)
    *selects, buttons = _prompt_rows(game, prompt, report.names)
    proposal = _proposal_row(game, prompt)
    if report.ballot and all(each.order != Rule("own") for each in prompt.answers):
        buttons = [
            actions.BUILD.button(anyone(game, prompt.moment), "Add a result", AddResult.verb[0])
        ]
    if report.within_a_turn:
        return layout(proposal, [*buttons[:1], *_extras(game, prompt)])
    board = actions.BOARD.button(control, "Board") if prompt.member else None
    entries = " ".join(map(str, prompt.replay or ()))
    replay = actions.REPLAY_TURN.button(control, "Replay last turn", entries)
    extras = [*_extras(game, prompt), board, replay if entries and prompt.member else None]
    return layout(proposal, *selects, buttons, extras, opening)


def bulletin_controls(game: Game, bulletin: Bulletin) -> discord.ui.View | None:
    url = f"https://discord.com/channels/{game.server}/{game.thread}"
    label, url = (
        ("Go to the ballot", f"{url}/{bulletin.ballot}")
        if bulletin.ballot
        else ("Go to the thread", url)
    )
    thread = discord.ui.Button[Any](label=label, url=url) if game.thread else None
    return layout([actions.BOARD.button(anyone(game), "Board"), thread])


def _proposal_row(game: Game, prompt: Prompt) -> Row:
    if not (proposal := prompt.proposal):
        return []
    control, name = control_at(game, proposal.to, proposal.number), game.seats[proposal.to].name
    return [
        actions.ANSWER_PROPOSAL.button(control, f"Agree ({name})", Agree.verb, ButtonStyle.success),
        actions.ANSWER_PROPOSAL.button(control, "Decline", Decline.verb),
    ]


def _opening_row(game: Game) -> Row:
    """Nobody's standing orders show in it: whoever taps sets their own."""
    return [
        actions.WATCH.button(anyone(game), "Watch"),
        *(
            actions.OPT_OUT.button(anyone(game), each.opt_out, str(o.SetStanding(key, ASK)))
            for key, each in rules_named(game.terms.scenario.rules).presumed.items()
        ),
    ]


def answer_rows(
    action: Action, control: Control, answers: Sequence[Option], names: tuple[str, str]
) -> list[Row]:
    """Few answers are buttons. Of many, the usual one is a button and all are in a select."""

    def button(answer: Option) -> discord.ui.Button[Any]:
        style = ButtonStyle.primary if answer.usual else ButtonStyle.secondary
        label = named(answer.label, *names)
        if isinstance(answer.order, o.Answer):
            label = answer.order.usual_label.format(label)
        return action.button(control, label, str(answer.order), style)

    told = [each for each in answers if o.story_title(each.order)]
    if len(answers) <= 2 and not told:
        return [[button(answer) for answer in answers]]
    verb = (told or answers)[0].order.verb
    choices = (Choice(str(a.order), named(a.label, *names), a.note) for a in told or answers)
    story = actions.TELL_STORY.button(control, f"{verb.capitalize()} with a story")
    builds = any(isinstance(each.order, o.Answer) and each.order.may_be_built for each in told)
    build = actions.BUILD.button(control, "Make one up", verb[0]) if builds else None
    return [
        [action.select(control, f"{verb.capitalize()}…", choices)],
        [*(button(answer) for answer in answers if answer.usual), story if told else None, build],
    ]


def _prompt_rows(game: Game, prompt: Prompt, names: tuple[str, str]) -> list[Row]:
    if prompt.who == "moderators" or not prompt.member:
        return [[]]
    control = control_at(game, prompt.who, prompt.moment)
    if prompt.answers:
        rows = answer_rows(actions.ANSWER, control, prompt.answers, names)
        decision = rules_named(game.terms.scenario.rules).decisions[prompt.decision]
        odds = actions.ODDS.button(control, "Odds") if decision.shows_odds else None
        return [*rows[:-1], [*rows[-1], odds]]
    give = actions.OPEN_PANEL.button(control, "Give orders", style=ButtonStyle.primary)
    if prompt.decision == "deploy":
        return [[give, actions.ANSWER.button(control, "Deploy for me", str(o.DeployAuto()))]]
    return [[give, actions.END.button(control, "End turn")]]


def _extras(game: Game, prompt: Prompt) -> Row:
    def of(side: Side) -> Control:
        return control_at(game, side, prompt.moment)

    whose = game.seats[prompt.turn_of].name  # the post's other buttons are the opponent's
    queue = actions.OPEN_PANEL.button(of(prompt.turn_of), f"Queue orders ({whose})")
    return [
        queue if prompt.may_queue else None,
        prompt.may_draw and actions.ANSWER.button(of(prompt.may_draw), "Accept draw", "draw"),
        prompt.may_claim and actions.CLAIM.button(of(prompt.may_claim), "Claim the game"),
    ]
