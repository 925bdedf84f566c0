"""Answering a challenge, and choosing what to bring to it."""

from collections.abc import Iterator
from contextlib import suppress

from discord import ButtonStyle, Interaction

from bot.access import permissions
from bot.access.reach import can_post_in
from bot.interactions.answering import answer
from bot.interactions.services import Tap
from bot.messages.listings import link
from bot.messages.text import cut, plain
from bot.views import actions
from bot.views.controls import Choice, layout
from engine import setup
from engine.content.library import army_on_offer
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


async def accept(tap: Tap, army: Army | None = None) -> None:
    challenges.side_for(tap.game, tap.member.id)
    permissions.check_can_start(tap.member, tap.game.parent)
    await show_start(tap.interaction, await tap.write(challenges.accept, army, tap.control.moment))


async def decline(tap: Tap) -> None:
    closed = await tap.write(challenges.decline)
    await tap.answer(f"The challenge {challenges.CLOSED[closed.status]}.")


async def rematch(tap: Tap) -> None:
    """Challenge again: where the last challenge was or, if that place is closed, here."""
    permissions.check_can_start(tap.member, tap.game.parent)
    still_open = await can_post_in(tap.member.guild, tap.game.lobby)
    lobby = None if still_open else tap.interaction.channel_id
    await show_start(tap.interaction, await tap.write(challenges.rematch, lobby))


async def pick_army(tap: Tap) -> None:
    """Shows the other side's army, so that it can be inspected, and then the choice so far."""
    game, choice = tap.game, tap.argument
    side, scenario = challenges.side_for(game, tap.member.id), game.terms.scenario
    control = tap.control._replace(moment=challenges.revision(game))
    army = await _chosen_army(tap) or game.seats[side].army
    assert army is not None
    lacks = (scenario.squads or 0) - len(army.unit) if choice.startswith(SQUADS) else 0
    squads = choice if lacks > 0 else SQUADS
    add = (
        Choice(squads + chr(ord("a") + place), name.capitalize())
        for place, name in enumerate(challenges.squad_types(scenario))
    )
    kept = await tap.services.read(library.items, game.server, "army")
    fitting = await tap.work_out(lambda: list(_on_offer(kept, scenario, side, tap.member.id)))
    verb = "Take this" if side == game.challenger else "Accept with this"
    take = actions.TAKE_ARMY.button(control, verb, choice, ButtonStyle.success)
    prompt = f"Add a squad: {lacks} to go" if lacks > 0 else "Pick squads one by one"
    await tap.answer(
        f"**You face** {cut(_in_brief(_their_army(tap)), 900)}",
        f"**You bring** {cut(_in_brief(army), 900)}",
        view=layout(
            [actions.PICK_ARMY.select(control, "Pick an army", fitting)],
            [actions.PICK_ARMY.select(control, prompt, add)],
            [take if lacks <= 0 else None, actions.INSPECT.button(control, "Their army in full")],
        ),
    )


async def inspect(tap: Tap) -> None:
    report = await tap.work_out(lambda: army_report(_their_army(tap), [tap.game.terms.scenario]))
    await tap.answer(*map(plain, report))


async def take_army(tap: Tap) -> None:
    side, army = challenges.side_for(tap.game, tap.member.id), await _chosen_army(tap)
    if side != tap.game.challenger:
        await accept(tap, army)
        return
    if army:
        await tap.write(challenges.change_army, army)
    await tap.answer("That is what you bring. The challenge shows it.")


def _their_army(tap: Tap) -> Army:
    army = tap.game.seats[other(challenges.side_for(tap.game, tap.member.id))].army
    assert army is not None
    return army


async def _chosen_army(tap: Tap) -> Army | None:
    scenario, choice = tap.game.terms.scenario, tap.argument
    if not choice:
        return None
    if not choice.startswith(SQUADS):
        side = challenges.side_for(tap.game, tap.member.id)
        return await tap.services.read(
            library.army_offered, tap.game.server, choice, scenario, side
        )
    types = challenges.squad_types(scenario)
    picked = [types[ord(letter) - ord("a")] for letter in choice.removeprefix(SQUADS)]
    units = tuple(UnitEntry(type=name) for name in picked)
    return Army(name=", ".join(picked).capitalize(), rules=scenario.rules, unit=units)


def _on_offer(
    kept: list[library.Item], scenario: Scenario, side: Side, member: int
) -> Iterator[Choice]:
    """The member's own armies first. A bundled one is offered only if it fits."""
    for item in sorted(kept, key=lambda item: item.owner != member):
        with suppress(BadSetup):
            if item.owner is None:
                setup.check_army(scenario, side, army_on_offer(item.key, scenario, side))
            if item.rules == scenario.rules:
                yield Choice(item.key, item.name, item.about)


def _in_brief(army: Army) -> str:
    units = ", ".join(entry.name or (entry.type or "").capitalize() for entry in army.unit)
    points = f" ({army.points:,} points)" if army.points else ""
    return plain(units if army.name.lower() == units.lower() else f"{army.name}{points}: {units}")
