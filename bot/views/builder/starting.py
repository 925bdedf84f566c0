"""The builder's first screen: a draft to go on with, an empty army, or one to start from."""

from collections.abc import Iterator

from discord import ButtonStyle, Interaction

from bot.interactions.answering import answer, caller_of, explanation
from bot.interactions.services import Services
from bot.views.actions import ControlId
from bot.views.builder.context import DraftContext
from bot.views.builder.controls import BuildStep, DraftControls, page_of, shelved
from bot.views.controls import Choice, layout
from engine.core.prose import count
from engine.core.refusals import BadSetup
from engine.rulesets import RULE_SETS
from engine.service import drafts, library
from engine.service.drafts import ArmyDraft
from engine.store.transaction import Denied

TITLES = {
    "copy": "**Build an army.** Start with none, or from a copy of any army here.",
    "edit": "**Change an army.** Your own changes when you save it. Any other is copied.",
}


async def open_builder(services: Services, interaction: Interaction, verb: str, army: str) -> None:
    """`verb` is what becomes of the army that is named or chosen: `copy` or `edit`."""
    if army:
        await _begin(services, interaction, verb, army)
    else:
        await _show_choices(services, interaction, verb)


async def _show_choices(
    services: Services, interaction: Interaction, verb: str, *news: str, page: int = 0
) -> None:
    caller, controls = caller_of(interaction), DraftControls()
    own = await services.read(drafts.drafts_of, caller)
    kept = await services.read(library.items, caller.server, "army")
    shelves, page, pages = page_of(shelved(_choices(own, kept, caller.member)), page)
    empty = [
        controls.button(f"New {name} army", BuildStep("empty", detail=name), ButtonStyle.primary)
        for name in RULE_SETS
    ]
    await answer(
        interaction,
        *news,
        TITLES[verb],
        view=layout(
            *controls.shelves(BuildStep(verb), shelves),
            [*empty, controls.more(BuildStep(verb), page, pages)],
        ),
    )


async def choose(services: Services, interaction: Interaction, tap: ControlId) -> None:
    data = dict(interaction.data or {})
    verb, _, detail = BuildStep.tapped(data)
    if verb == "empty" or data.get("values"):
        await _begin(services, interaction, verb, detail if verb == "empty" else tap.argument)
    else:
        await _show_choices(services, interaction, verb, page=int(detail))


async def _begin(services: Services, interaction: Interaction, verb: str, choice: str) -> None:
    """The choice is a rule set, an army's name, or `#` and a draft's number."""
    caller = caller_of(interaction)
    services.throttle.admit(caller.member)
    start = {"empty": drafts.start_empty, "copy": drafts.start_from, "edit": drafts.edit}[verb]
    try:
        if interaction.message and choice.startswith("#"):
            draft = await services.read(drafts.draft, caller, int(choice[1:]))
        else:
            draft = await services.write(start, caller, choice)
    except (Denied, BadSetup) as refusal:
        again = "edit" if verb == "edit" else "copy"
        await _show_choices(services, interaction, again, explanation(interaction, refusal))
        return
    await DraftContext(services, interaction, draft).show(())


def _choices(
    own: list[ArmyDraft], kept: list[library.Item], member: int
) -> Iterator[tuple[str, Choice]]:
    for draft in (each for each in own if each.has_changes):
        note = f"{draft.army.rules.capitalize()}, {count(len(draft.army.unit), 'unit')}, not saved"
        yield "Go on with a draft", Choice(f"#{draft.id}", draft.army.name, note)
    headings = {member: "Your armies", None: "Warpost's armies"}
    for item in sorted(kept, key=lambda item: (item.owner != member, item.owner is not None)):
        note = f"{item.rules.capitalize()}, {item.about}"
        yield headings.get(item.owner, "Other members' armies"), Choice(item.key, item.name, note)
