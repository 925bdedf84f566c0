"""The builder's boxes, in which names and numbers are typed."""

from discord import Interaction, TextStyle
from discord.ui import Label, Modal, Select, TextInput

from bot.interactions.answering import caller_of, filled_in
from bot.interactions.services import Services
from bot.messages.text import cut, plain
from bot.views.actions import ControlId
from bot.views.builder.context import DraftContext
from bot.views.builder.controls import BuildStep, DraftControls
from bot.views.controls import Choice, select_options
from engine.content.builder import forms
from engine.content.builder.editing import ArmyPath, part_at
from engine.content.builder.forms import Blank
from engine.service import drafts
from engine.store.transaction import Denied

FIELD = "blank "  # before a blank's first key


async def open_form(services: Services, interaction: Interaction, tap: ControlId) -> None:
    draft = await services.read(drafts.draft, caller_of(interaction), tap.control.game)
    if draft.version != tap.control.moment:
        raise Denied("The draft has changed since this panel was drawn.", "see your drafts")
    step = BuildStep.tapped(interaction.data or {})
    if step.verb == "type":
        scenarios = await DraftContext(services, interaction, draft).scenarios()
        title = "A squad type of your own"
        blanks = forms.type_form(forms.type_at(draft.army, step.path, scenarios))
    else:
        title = part_at(draft.army, step.path).name or "Edit"
        blanks = forms.form_for(draft.army, step.path)
    box = Modal(title=cut(title, 45), custom_id=DraftControls.of(draft).id(step))
    for blank in blanks:
        box.add_item(_field(blank))
    box.stop()  # so that nothing of it stays in memory
    await interaction.response.send_modal(box)


def _field(blank: Blank) -> Label[Modal]:
    name = FIELD + blank.keys[0]
    field: Select[Modal] | TextInput[Modal]
    if blank.choices:
        choices = (Choice(c, c.capitalize(), chosen=c == blank.text) for c in blank.choices)
        field = Select(custom_id=name, options=select_options(choices))
    else:
        field = TextInput(
            custom_id=name,
            default=blank.text or None,
            required=False,
            max_length=max(blank.longest, len(blank.text)),
            style=TextStyle.paragraph if len(blank.text) > 32 else TextStyle.short,
        )
    return Label(text=blank.label, description=cut(blank.hint, 100) or None, component=field)


def typed(interaction: Interaction) -> dict[str, str]:
    fields = filled_in(interaction.data)
    return {name.removeprefix(FIELD): text for name, text in fields if name.startswith(FIELD)}


async def take_form(ctx: DraftContext) -> None:
    await _take(ctx, await ctx.work_out(forms.filled, ctx.path, typed(ctx.interaction)), ctx.path)


async def take_type(ctx: DraftContext) -> None:
    like = await ctx.work_out(forms.type_at, ctx.path, await ctx.scenarios())
    edited = await ctx.work_out(forms.type_filled, ctx.path, like, typed(ctx.interaction))
    await _take(ctx, edited, ctx.path or (len(edited.army.unit) - 1,))


async def _take(ctx: DraftContext, edited: forms.Edited, path: ArmyPath) -> None:
    await ctx.store(edited.army)
    refused = [f"⚠️ {plain(fault)}" for fault in edited.refused]
    await ctx.show(
        path, *(["Some of that was refused, and the rest is kept."] * bool(refused)), *refused
    )
