"""Autocomplete: only legal choices, named for people."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterable, Iterator
from typing import Any

from discord.app_commands import Choice

from bot.answering import Interaction, game_of
from bot.messages.text import cut
from bot.views.controls import MOST_CHOICES
from engine import preview
from engine.core import orders as o
from engine.core.geometry import BEARINGS
from engine.core.options import unit_label
from engine.core.refusals import Refusal
from engine.core.state import State
from engine.service import library
from engine.store.tables import FileKind

Suggester = Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]
Offers = Iterable[tuple[object, str]]  # values with their names

TIME_FOR_ODDS = 1  # in seconds, since Discord waits three and this cannot be deferred


def chosen(text: str | None) -> str:
    """A phone sometimes sends a choice's name in place of its value, which the name starts with."""
    return (text or "").partition(" · ")[0].strip()


def matching(typed: str, offers: Offers) -> list[Choice[str]]:
    wanted = typed.strip().lower()
    named = {str(value): name for value, name in offers}
    found = [v for v, name in named.items() if wanted in name.lower() or wanted in v.lower()]
    found.sort(key=lambda value: not value.lower().startswith(wanted))
    return [Choice(name=cut(named[value], 100), value=value) for value in found[:MOST_CHOICES]]


def for_player(offer: Callable[[preview.Prospect, str], Offers]) -> Suggester:
    """Suggest from what the member may order next. `offer` also gets the unit chosen so far."""

    async def suggest(interaction: Interaction, typed: str) -> list[Choice[str]]:
        try:
            game = await game_of(interaction)
            state, side = game.state, game.seat_of(interaction.user.id)
        except Refusal:
            return []
        unit = chosen(interaction.namespace.unit)
        return await asyncio.to_thread(
            lambda: matching(typed, offer(preview.prospect(state, side), unit))
        )

    return suggest


def for_anyone(offer: Callable[[State, str], Offers]) -> Suggester:
    async def suggest(interaction: Interaction, typed: str) -> list[Choice[str]]:
        try:
            state = (await game_of(interaction)).state
        except Refusal:
            return []
        return matching(typed, offer(state, chosen(interaction.namespace.unit)))

    return suggest


def units_that_may(kind: type[o.BaseOrder]) -> Suggester:
    def offer(prospect: preview.Prospect, _: str) -> Iterator[tuple[object, str]]:
        state, options = prospect
        if kind is o.Deploy and any(option.order == o.DeployAuto() for option in options):
            yield "auto", "auto · Place all that are left"
        for option in options:
            if isinstance(option.order, kind):
                yield from (
                    (n, unit_label(state, state.units[n])) for n in o.units_of(option.order)
                )

    return for_player(offer)


def targets_of(kind: type[o.BaseOrder]) -> Suggester:
    def offer(prospect: preview.Prospect, unit: str) -> Iterator[tuple[object, str]]:
        state, options = prospect
        fitting = [each for each in options if isinstance(each.order, kind)]
        own = [each for each in fitting if unit in map(str, o.units_of(each.order))]
        until = time.monotonic() + TIME_FOR_ODDS
        for option in own if unit else fitting:
            if unit and time.monotonic() < until:
                (option,) = preview.with_odds(state, [option])
            yield o.target_of(option.order), " · ".join(filter(None, (option.label, option.note)))

    return for_player(offer)


def _places(prospect: preview.Prospect, unit: str) -> Iterator[tuple[object, str]]:
    state, options = prospect
    able = [number for option in options for number in o.units_of(option.order)]
    if not able:
        return
    mover = state.units[next((n for n in able if unit.startswith(str(n))), able[0])]
    mover = state.units[int(unit)] if unit in map(str, able) else mover
    if not state.deploying:
        for to, label in preview.ways(state, mover):
            yield to, label if chosen(label).lower() == str(to) else f"{to} · {label}"
    yield from ((spot, spot.square) for spot in preview.squares(state, mover))


def _all_units(state: State, _: str) -> Offers:
    return ((unit.id, unit_label(state, unit)) for unit in state.living())


def _enemies(state: State, unit: str) -> Iterator[tuple[object, str]]:
    side = next((each.side for each in state.living() if str(each.id) == unit), None)
    yield from ((each.id, unit_label(state, each)) for each in state.living() if each.side != side)
    if state.blockade and state.blockade.side != side:
        yield "blockade", "Blockade"


async def aims(_: Interaction, typed: str) -> list[Choice[str]]:
    return matching(typed, ((way, way) for way in ("lava", *BEARINGS, "none")))


places = for_player(_places)
all_units = for_anyone(_all_units)
enemies = for_anyone(_enemies)


def kept(shelf: FileKind) -> Suggester:
    """The bundled armies or scenarios, and the server's own."""

    async def suggest(interaction: Interaction, typed: str) -> list[Choice[str]]:
        read, server = interaction.client.database.read, interaction.guild_id or 0
        items = await read(library.items, server, shelf)
        if shelf == "army" and (name := chosen(interaction.namespace.scenario)):
            scenarios = await read(library.items, server, "scenario")
            rules = {each.rules for each in scenarios if each.key == library.key_of(name)}
            items = [item for item in items if item.rules in rules or not rules]
        return matching(typed, ((item.key, f"{item.name} · {item.about}") for item in items))

    return suggest
