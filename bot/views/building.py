"""The private builder of effects: for a mishap, a proposal or a correction, by taps alone.

A control's argument is the letter of the builder's purpose, and then its draft.
"""

from typing import NamedTuple

from discord import ButtonStyle, TextStyle
from discord.ui import Label, Modal, TextInput

from bot.interactions.answering import explanation, filled_in
from bot.interactions.services import GameContext, Tap
from bot.messages.text import cut, plain
from bot.views import actions
from bot.views.controls import MOST_CHOICES, Choice, control_at, layout
from bot.views.decisions import open_box
from bot.views.moderating import DONE, check_moderator
from bot.views.standing import show_receipt
from engine import rulings
from engine.building import BuilderStep, EffectDraft, step_of
from engine.core.effects import Agree, Correct, Decline, Propose, Takeback
from engine.core.orders import Answer
from engine.core.prose import count
from engine.core.refusals import Refusal
from engine.core.state import State
from engine.core.words import LONGEST_STORY, tidy_story
from engine.effects import EffectRules
from engine.rulesets import answer_rules, effect_rules
from engine.service import moderation, play, votes
from engine.service.controls import Control, Stale, check_control, check_owner, renewed
from engine.skirmish.clash import AddResult, Dispute, Suggest
from engine.store.transaction import Denied, GameOver

Built = Suggest | Dispute | AddResult | Propose | Correct


class Purpose(NamedTuple):
    kind: type[Built]
    title: str
    button: str

    @property
    def letter(self) -> str:
        return self.kind.verb[0]

    @property
    def for_moderators(self) -> bool:
        return self.kind in (AddResult, Correct)

    def rules(self, state: State) -> type[EffectRules]:
        return answer_rules(state) if issubclass(self.kind, Answer) else effect_rules(state)

    def order(self, draft: EffectDraft, story: str) -> Built:
        if issubclass(self.kind, Propose | Correct):
            return self.kind(draft.effects, story)
        return self.kind.built(draft.effects, story)


PROPOSAL = Purpose(Propose, "Propose something", "Propose it")
CORRECTION = Purpose(Correct, "Correct the table", "Correct it")
PURPOSES = {
    each.letter: each
    for each in (
        Purpose(Suggest, "Make up their mishap", "Suggest it"),
        Purpose(Dispute, "Make up your own mishap", "Dispute with it"),
        Purpose(AddResult, "Add a result to the ballot", "Add it"),
        PROPOSAL,
        CORRECTION,
    )
}


async def open_builder(ctx: GameContext, purpose: Purpose) -> None:
    await _check(ctx, purpose)
    await _show(ctx, purpose, EffectDraft())


async def build(tap: Tap) -> None:
    """Opens the builder from a post, or takes the next choice in it."""
    purpose, draft = _read(tap)
    await _check(tap, purpose)
    control = await _present(tap, purpose)
    try:
        await _show(tap, purpose, draft, control)
    except Refusal as refusal:  # only now is room looked for, and the last effect found none
        kept = EffectDraft(draft.effects[:-1])
        await _show(tap, purpose, kept, control, explanation(tap.interaction, refusal))


async def ask_for_the_story(tap: Tap) -> None:
    purpose, _ = _read(tap)
    story = TextInput[Modal](
        custom_id="story", style=TextStyle.paragraph, max_length=LONGEST_STORY, required=False
    )
    box = Modal(title=purpose.title, custom_id=actions.BUILT.id(tap.control, tap.argument))
    await open_box(tap, box, Label(text="What happened?", component=story))


async def finish(tap: Tap) -> None:
    """From the button, or from the box with its story."""
    purpose, draft = _read(tap)
    story = tidy_story(dict(filled_in(tap.interaction.data)).get("story", ""))
    await _check(tap, purpose)
    order, control = purpose.order(draft, story), await _present(tap, purpose)
    if isinstance(order, AddResult | Correct):
        await tap.write(moderation.step_in, order, control.moment)
        await tap.answer(DONE)
    else:
        await show_receipt(tap, await tap.submit([order], control), order)


async def ask_for_a_takeback(tap: Tap) -> None:
    await show_receipt(tap, await tap.submit([Takeback()], tap.control))


async def answer_proposal(tap: Tap) -> None:
    """Its control's moment is that of the proposal, so it answers no later one."""
    check_owner(tap.game, tap.member.id, tap.control)
    order = Agree() if tap.argument == Agree.verb else Decline()
    await show_receipt(tap, await tap.act(play.answer_proposal, order, tap.control.moment))


def _read(tap: Tap) -> tuple[Purpose, EffectDraft]:
    return PURPOSES[tap.argument[0]], EffectDraft.read(tap.argument[1:])


async def _check(ctx: GameContext, purpose: Purpose) -> None:
    """Refuse at once whoever would be refused at the end."""
    if purpose.for_moderators:
        await check_moderator(ctx)
    if ctx.game.status == "over":
        raise GameOver
    if ctx.game.paused and not purpose.for_moderators:
        raise Denied(play.PAUSED)
    if purpose.kind is AddResult:
        votes.check_may_add(ctx.game.state)
    elif purpose.kind is Propose:
        rulings.check_may_propose(ctx.game.state, ctx.side)


async def _present(tap: Tap, purpose: Purpose) -> Control:
    """A draft holds for as long as the table stands as it was."""
    control = await tap.services.read(renewed, tap.game, tap.control)
    if not purpose.for_moderators:
        check_control(tap.game, tap.member.id, control)
    elif tap.argument[1:] and not tap.game.state.is_at(control.moment):
        raise Stale("That draft is out of date: the game has moved on. Start it again.")
    return control._replace(moment=tap.game.state.number)


async def _show(
    ctx: GameContext,
    purpose: Purpose,
    draft: EffectDraft,
    control: Control | None = None,
    *above: str,
) -> None:
    game, state = ctx.game, ctx.game.state
    control = control or control_at(game, game.side_of(ctx.member.id) or "west", state.number)
    step = await ctx.work_out(lambda: step_of(purpose.rules(state), state, draft, purpose.title))

    def argument(draft: EffectDraft) -> str:
        return f"{purpose.letter}{draft}"

    choices = [Choice(argument(pick.draft), pick.label, pick.note) for pick in step.picks]
    pages = [
        choices[first : first + MOST_CHOICES] for first in range(0, len(choices), MOST_CHOICES)
    ]
    selects = [
        [actions.BUILD_ON.select(control, f"({n}) " * (len(pages) > 1) + step.question, page)]
        for n, page in enumerate(pages[:4], 1)
    ]
    buttons = []
    if step.finished:
        whole = argument(step.draft)
        buttons.append(
            actions.BUILT_STORY.button(control, "Tell the story", whole, ButtonStyle.primary)
        )
        buttons.append(actions.BUILT.button(control, purpose.button, whole))
    if step.draft != EffectDraft():
        buttons.append(actions.BUILD_ON.button(control, "Back", argument(step.back)))
    elif purpose.kind is Propose:
        buttons.append(actions.TAKE_BACK.button(control, "Ask to take back my last order"))
    await ctx.answer(
        *above,
        *_lines(purpose, step),
        view=layout(*selects, buttons),
        uploads=[await ctx.draw(step.scene)],
    )


def _lines(purpose: Purpose, step: BuilderStep) -> list[str]:
    title = f"**{purpose.title}**"
    if step.left is not None:
        title += f" · {step.left} of {count(step.budget, 'one')} left to spend"
    return [title, *(f"- {cut(plain(each), 200)}" for each in step.said)]
