"""What each tap in the builder does. One that is refused says why, and leaves the panel usable."""

from collections.abc import Awaitable, Callable

from discord import Interaction

from bot.access import permissions
from bot.interactions.answering import (
    answer,
    caller_of,
    explanation,
    given_back,
    member_of,
)
from bot.interactions.services import Services
from bot.messages.text import plain
from bot.runtime.pools import Upload
from bot.views.actions import ControlId
from bot.views.builder import typing_in
from bot.views.builder.context import DraftContext
from bot.views.builder.controls import BuildStep, Shelf, page_of, read_path, shelved
from bot.views.builder.screens import DraftPanel, DraftScreen
from bot.views.challenges import places_for_a_game, started
from bot.views.controls import MOST_CHOICES, Choice
from engine.content.builder import catalogue, editing
from engine.content.builder.editing import part_at
from engine.content.builder.review import review
from engine.content.toml_files import write_toml
from engine.core.refusals import Refusal
from engine.service import challenges, drafts, library
from engine.service.starting import Player
from engine.store.transaction import Denied, Repeated

GONE = "That is no longer on offer. Choose again."


async def take_step(services: Services, interaction: Interaction, tap: ControlId) -> None:
    services.throttle.admit(interaction.user.id)
    data, caller = dict(interaction.data or {}), caller_of(interaction)
    typed = interaction.extras["typed"] = list(typing_in.typed(interaction).values())
    draft = await services.read(drafts.draft, caller, tap.control.game)
    chosen = tap.argument.split(",") if data.get("values") else []
    ctx = DraftContext(services, interaction, draft, BuildStep.tapped(data), chosen)
    try:
        if draft.version != tap.control.moment:
            raise drafts.Outdated
        await STEPS[ctx.step.verb](ctx)
    except Repeated:
        raise
    except Refusal as refusal:
        ctx.draft = await services.read(drafts.draft, caller, draft.id)
        path = ctx.path if ctx.draft.version == tap.control.moment else ()
        lines, files = given_back("\n".join(typed))
        await ctx.show(path, explanation(interaction, refusal), *lines, files=files)


async def export(services: Services, interaction: Interaction, tap: ControlId) -> None:
    army = (await services.read(drafts.draft, caller_of(interaction), tap.control.game)).army
    upload = Upload(f"{library.key_of(army.name)}.toml", write_toml(army).encode())
    await answer(interaction, "/army import reads this file, in any server.", uploads=[upload])


async def _open(ctx: DraftContext) -> None:
    await ctx.show(read_path(ctx.chosen[0]) if ctx.chosen else ctx.path)


async def _list_parts(ctx: DraftContext) -> None:
    verb = ctx.step.verb.removeprefix("list-")
    await ctx.show(ctx.path, screen=lambda panel: panel.parts(verb, int(ctx.step.detail or 0)))


async def _units_on_offer(ctx: DraftContext) -> dict[str, catalogue.UnitOnOffer]:
    return await ctx.work_out(catalogue.units_for, await ctx.own_armies(), await ctx.scenarios())


async def _offer_units(ctx: DraftContext, *news: str, page: int | None = None) -> None:
    offers = (await _units_on_offer(ctx)).items()
    every = shelved((each.source, Choice(key, each.name, each.facts)) for key, each in offers)
    shelves, page, pages = page_of(every, int(ctx.step.detail or 0) if page is None else page)

    def screen(panel: DraftPanel) -> DraftScreen:
        more = panel.controls.more(BuildStep("units"), page, pages)
        title = "Add as many as you like, and then go back."
        return panel.picker(title, BuildStep("add", detail=f"{page}/"), shelves, more)

    await ctx.show((), *news, screen=screen)


async def _add_unit(ctx: DraftContext) -> None:
    if not (offer := (await _units_on_offer(ctx)).get(ctx.chosen[0])):
        raise Denied(GONE)
    await ctx.change(editing.add_unit, offer.entry, offer.homemade)
    page = int(ctx.step.detail.partition("/")[0])
    await _offer_units(ctx, f"✓ Added {plain(offer.name)}.", page=page)


async def _offer_weapons(ctx: DraftContext) -> None:
    """In place of the weapon at the path, or for the model at the path."""
    path = read_path(ctx.chosen[0]) if ctx.chosen else ctx.path
    model, held = part_at(ctx.draft.army, path[:2]), part_at(ctx.draft.army, path)
    weapons = await ctx.work_out(catalogue.weapons_for, await ctx.own_armies())
    racked = (
        (catalogue.RACKS[each.kind], Choice(key, each.name, catalogue.facts_in_hand(each, model)))
        for key, each in weapons.items()
        if each != held
    )
    shelves, page, pages = page_of(shelved(racked), 0 if ctx.chosen else int(ctx.step.detail or 0))
    shown = {each.value: weapons[each.value] for shelf in shelves for each in shelf.choices}
    costs = await ctx.work_out(catalogue.costs, path, shown)

    def priced(shelf: Shelf) -> Shelf:
        able = (each for each in shelf.choices if each.value in costs)
        return shelf._replace(
            choices=[c._replace(label=f"{c.label} · {costs[c.value]:+} points") for c in able]
        )

    def screen(panel: DraftPanel) -> DraftScreen:
        title = f"Swap **{plain(held.name)}** for:" if path[2:] else "Add a weapon:"
        more = panel.controls.more(BuildStep("swap", path), page, pages)
        return panel.picker(title, BuildStep("arm", path), list(map(priced, shelves)), more)

    await ctx.show(path[:1] if path[2:] else path, screen=screen)


async def _arm(ctx: DraftContext) -> None:
    weapons = await ctx.work_out(catalogue.weapons_for, await ctx.own_armies())
    if not (weapon := weapons.get(ctx.chosen[0])):
        raise Denied(GONE)
    held = part_at(ctx.draft.army, ctx.path)
    await ctx.change(editing.arm, ctx.path, weapon)
    if ctx.path[2:]:
        await ctx.show(ctx.path[:1], plain(f"✓ Swapped {held.name} for {weapon.name}."))
    else:
        await ctx.show(ctx.path, plain(f"✓ Added {weapon.name}."))


async def _offer_rules(ctx: DraftContext) -> None:
    offered = await ctx.work_out(editing.rules_for, ctx.path)
    await ctx.show(ctx.path, screen=lambda panel: panel.rules(offered))


async def _set_rules(ctx: DraftContext) -> None:
    offered, first = await ctx.work_out(editing.rules_for, ctx.path), int(ctx.step.detail)
    words = [rule.word for rule in offered[first * MOST_CHOICES :][:MOST_CHOICES]]
    await ctx.change(editing.with_rules, ctx.path, words, list(ctx.chosen))
    await _offer_rules(ctx)


async def _count(ctx: DraftContext) -> None:
    models = part_at(ctx.draft.army, ctx.path).count + int(ctx.step.detail)
    await ctx.change(editing.amend, ctx.path, count=models)
    await ctx.show(ctx.path)


async def _split(ctx: DraftContext) -> None:
    await ctx.change(editing.split_off, ctx.path)
    await ctx.show((ctx.path[0], ctx.path[1] + 1), "✓ This one can now differ from the rest.")


async def _start_with(ctx: DraftContext) -> None:
    how, number = ctx.chosen[0].split()
    joins, rides = (int(number) if how == each else None for each in ("joins", "rides"))
    await ctx.change(editing.start_with, ctx.path[0], joins, rides)
    await ctx.show(ctx.path)


async def _copy(ctx: DraftContext) -> None:
    await ctx.change(editing.add_unit, part_at(ctx.draft.army, ctx.path))
    await ctx.show((len(ctx.draft.army.unit) - 1,), "✓ This is the copy.")


async def _remove(ctx: DraftContext) -> None:
    await ctx.change(editing.remove, ctx.path)
    await ctx.show(ctx.path[:-1], "✓ Removed. Undo brings it back.")


async def _price(ctx: DraftContext) -> None:
    await ctx.change(editing.priced_by_formula)
    await ctx.show((), "✓ Every unit costs what the formula says.")


async def _undo(ctx: DraftContext) -> None:
    units = len(ctx.draft.army.unit)
    ctx.draft = await ctx.services.write(drafts.undo, ctx.caller, ctx.draft)
    await ctx.show(ctx.path[:1] if len(ctx.draft.army.unit) == units else (), "✓ Undone.")


async def _save(ctx: DraftContext) -> None:
    name = ctx.draft.army.name
    ctx.draft = await ctx.services.write(drafts.save, ctx.caller, ctx.draft)
    news = [f"✓ Saved as `{library.key_of(ctx.draft.army.name)}`, for /game new."]
    if ctx.draft.army.name != name:
        news.append(f"This server has another {plain(name)}, which is kept too.")
    await ctx.show((), *news)


async def _try(ctx: DraftContext) -> None:
    """The draft plays as it stands, saved or not."""
    services, caller, member = ctx.services, ctx.caller, member_of(ctx.interaction)
    if not (trial := (await ctx.work_out(review, await ctx.scenarios())).trial):
        raise Denied("No game takes it yet. Mend what is wrong first.")
    lobby, parent = await places_for_a_game(services, ctx.interaction)
    permissions.check_can_play(member, parent)
    house = " ".join(f"{key}={value}" for key, value in trial.house.items())
    request = challenges.ChallengeRequest(trial.scenario, trial.side, house=house)
    computer = Player(member.guild.me.id, "Recruit", "recruit")
    offer = await services.read(
        challenges.offer_for, caller.server, request, lobby, parent, computer
    )
    game = await services.write(challenges.challenge, caller, offer._replace(army=ctx.draft.army))
    await ctx.show((), f"✓ {started(game)}")


async def _ask_to_discard(ctx: DraftContext) -> None:
    await ctx.show((), screen=DraftPanel.discarding)


async def _discard(ctx: DraftContext) -> None:
    await ctx.services.write(drafts.discard, ctx.caller, ctx.draft)
    await answer(ctx.interaction, "The draft is discarded. /army new starts another.")


STEPS: dict[str, Callable[[DraftContext], Awaitable[None]]] = {
    "open": _open,
    "list-open": _list_parts,
    "list-swap": _list_parts,
    "units": _offer_units,
    "add": _add_unit,
    "swap": _offer_weapons,
    "arm": _arm,
    "rules": _offer_rules,
    "rule": _set_rules,
    "count": _count,
    "split": _split,
    "start": _start_with,
    "copy": _copy,
    "remove": _remove,
    "form": typing_in.take_form,
    "type": typing_in.take_type,
    "price": _price,
    "undo": _undo,
    "save": _save,
    "try": _try,
    "discard": _ask_to_discard,
    "discarded": _discard,
}
