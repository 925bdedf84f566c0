"""Answering a challenge, and choosing what to bring to it."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from discord import ButtonStyle, Interaction

from bot.access import permissions
from bot.access.reach import can_post_in
from bot.interactions.answering import answer, caller_of, member_of
from bot.interactions.services import Services
from bot.messages.listings import link
from bot.messages.text import cut, plain
from bot.views import actions
from bot.views.actions import Tap
from bot.views.controls import Choice, layout
from engine import setup
from engine.content.library import choose_army
from engine.content.reports import army_report
from engine.core.army import Army, UnitEntry
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.sides import Side, other
from engine.service import challenges, library
from engine.store.games import Game

# A choice is a kept or bundled army's key or, after this sign, a letter for each squad so far.
SQUADS = "+"


async def show_start(interaction: Interaction, game: Game) -> None:
    if game.status == "open":
        await answer(interaction, f"Your challenge, game {game.id}, is posted in {link(game)}.")
    else:
        await answer(
            interaction, f"Game {game.id} is on. Its thread is opening in <#{game.parent}>."
        )


async def accept(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    await _accept(services, interaction, game, tap, None)


async def decline(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    closed = await services.write(challenges.decline, caller_of(interaction), game.id)
    await answer(interaction, f"The challenge {challenges.CLOSED[closed.status]}.")


async def rematch(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    """Challenge again: where the last challenge was or, if that place is closed, here."""
    member, caller = member_of(interaction), caller_of(interaction)
    permissions.check_can_host(member_of(interaction).guild, game.parent)
    permissions.check_can_play(member, game.parent)
    lobby = None if await can_post_in(member.guild, game.lobby) else interaction.channel_id
    await show_start(interaction, await services.write(challenges.rematch, caller, game.id, lobby))


async def pick_army(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    """Shows the other side's army, so that it can be inspected, and then the choice so far."""
    side, scenario = challenges.side_for(game, interaction.user.id), game.terms.scenario
    choice, control = tap.argument, tap.control._replace(moment=challenges.revision(game))
    army = (
        await _army(services, interaction, game, side, choice) if choice else game.seats[side].army
    )
    theirs = game.seats[other(side)].army
    assert army is not None
    assert theirs is not None
    lacks = (scenario.squads or 0) - len(army.unit) if choice.startswith(SQUADS) else 0
    squads = choice if lacks > 0 else SQUADS
    add = (
        Choice(squads + chr(ord("a") + place), name.capitalize())
        for place, name in enumerate(challenges.squad_types(scenario))
    )
    kept = await services.read(library.items, game.server, "army")
    fitting = await asyncio.to_thread(lambda: list(_on_offer(kept, scenario, side, interaction)))
    verb = "Take this" if side == game.challenger else "Accept with this"
    take = actions.TAKE_ARMY.button(control, verb, choice, ButtonStyle.success)
    prompt = f"Add a squad: {lacks} to go" if lacks > 0 else "Pick squads one by one"
    await answer(
        interaction,
        f"**You face** {cut(_in_brief(theirs), 900)}",
        f"**You bring** {cut(_in_brief(army), 900)}",
        view=layout(
            [actions.PICK_ARMY.select(control, "Pick an army", fitting)],
            [actions.PICK_ARMY.select(control, prompt, add)],
            [take if lacks <= 0 else None, actions.INSPECT.button(control, "Their army in full")],
        ),
    )


async def inspect(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    theirs = game.seats[other(challenges.side_for(game, interaction.user.id))].army
    assert theirs is not None
    await answer(interaction, *map(plain, army_report(theirs, [game.terms.scenario])))


async def take_army(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    side = challenges.side_for(game, interaction.user.id)
    army = await _army(services, interaction, game, side, tap.argument) if tap.argument else None
    if side != game.challenger:
        await _accept(services, interaction, game, tap, army)
        return
    if army:
        await services.write(challenges.change_army, caller_of(interaction), game.id, army)
    await answer(interaction, "That is what you bring. The challenge shows it.")


async def _accept(
    services: Services, interaction: Interaction, game: Game, tap: Tap, army: Army | None
) -> None:
    challenges.side_for(game, interaction.user.id)
    permissions.check_can_host(member_of(interaction).guild, game.parent)
    permissions.check_can_play(member_of(interaction), game.parent)
    await show_start(
        interaction,
        await services.write(
            challenges.accept, caller_of(interaction), game.id, army, tap.control.moment
        ),
    )


async def _army(
    services: Services, interaction: Interaction, game: Game, side: Side, choice: str
) -> Army:
    scenario = game.terms.scenario
    if not choice.startswith(SQUADS):
        return await services.read(library.army, game.server, choice)
    types = challenges.squad_types(scenario)
    picked = [types[ord(letter) - ord("a")] for letter in choice.removeprefix(SQUADS)]
    units = tuple(UnitEntry(type=name) for name in picked)
    return Army(name=", ".join(picked).capitalize(), rules=scenario.rules, unit=units)


def _on_offer(
    kept: list[library.Item], scenario: Scenario, side: Side, interaction: Interaction
) -> Iterator[Choice]:
    """The member's own armies first. A bundled one is offered only if it fits."""
    for item in sorted(kept, key=lambda item: item.owner != interaction.user.id):
        with suppress(BadSetup):
            if item.owner is None:
                setup.check_army(scenario, side, choose_army(item.key, scenario, side))
            if item.rules == scenario.rules:
                yield Choice(item.key, item.name, item.about)


def _in_brief(army: Army) -> str:
    units = ", ".join(entry.name or (entry.type or "").capitalize() for entry in army.unit)
    points = f" ({army.points:,} points)" if army.points else ""
    return plain(units if army.name.lower() == units.lower() else f"{army.name}{points}: {units}")
