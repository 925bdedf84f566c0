"""Autocomplete: only legal choices, named for people."""

import asyncio
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from discord import Interaction, app_commands
from discord.app_commands import Choice

from bot.access import permissions
from bot.cogs.base import CommandCog
from bot.interactions.answering import member_of
from bot.interactions.services import GameContext
from bot.messages.text import cut
from bot.views.controls import MOST_CHOICES
from bot.views.panel_menu import adjustments
from engine import preview
from engine.core import orders as o
from engine.core.geometry import BEARINGS
from engine.core.options import unit_label
from engine.core.refusals import Refusal
from engine.core.scenario import THOUSANDS, HouseRule, key_of
from engine.service import challenges, library
from engine.store import games, leagues
from engine.store.games import GameHeading
from engine.store.tables import Status
from engine.store.transaction import Transaction

Choices = list[Choice[str]]
Offers = Iterable[tuple[object, str]]  # values with their names

GameNumber = app_commands.Range[int, 1, 2**40]

LONGEST_TYPED = 96  # so that a choice's name, which a phone may send, holds all its value
PATIENCE = 2  # seconds, of the three that Discord waits


class AutocompleteCog(CommandCog):
    """The suggestions that commands share. discord.py hands each the cog of its command."""

    async def able_units(self, interaction: Interaction, typed: str) -> Choices:
        """The units that may take the order that the command is named for."""
        return await self._suggest(interaction, typed, _able)

    async def targets(self, interaction: Interaction, typed: str) -> Choices:
        return await self._suggest(interaction, typed, _targets)

    async def weapons(self, interaction: Interaction, typed: str) -> Choices:
        return await self._suggest(interaction, typed, _weapons)

    async def places(self, interaction: Interaction, typed: str) -> Choices:
        return await self._suggest(interaction, typed, _places)

    async def aims(self, _: Interaction, typed: str) -> Choices:
        return matching(typed, ((way, way) for way in ("lava", *BEARINGS, "none")))

    async def all_units(self, interaction: Interaction, typed: str) -> Choices:
        return await self._suggest(interaction, typed, _all_units)

    async def watched_units(self, interaction: Interaction, typed: str) -> Choices:
        try:
            ctx = await self.watched(interaction, interaction.namespace.game)
        except Refusal:
            return []
        return matching(typed, _all_units(ctx, ""))

    async def enemies(self, interaction: Interaction, typed: str) -> Choices:
        return await self._suggest(interaction, typed, _enemies)

    async def scenarios(self, interaction: Interaction, typed: str) -> Choices:
        items = await self.read(library.items, interaction.guild_id or 0, "scenario")
        return matching(typed, _named(items))

    async def armies(self, interaction: Interaction, typed: str) -> Choices:
        """The bundled and kept armies: once a scenario is chosen, only those for its rules."""
        items = await self.read(library.items, interaction.guild_id or 0, "army")
        if name := chosen(interaction.namespace.scenario):
            scenarios = await self.read(library.items, interaction.guild_id or 0, "scenario")
            rules = {each.rules for each in scenarios if each.key == library.key_of(name)}
            items = [item for item in items if item.rules in rules or not rules]
        return matching(typed, _named(items))

    async def house_rules(self, interaction: Interaction, typed: str) -> Choices:
        """One more house rule for the chosen scenario, after those that are written already."""
        server, options = interaction.guild_id or 0, interaction.namespace
        scenario = chosen(options.scenario) or "skirmish"
        try:
            rules = await self.read(
                challenges.house_rules_for, server, scenario, chosen(options.army)
            )
        except Refusal:
            return []
        offers = _one_more(rules, chosen(typed))
        return [Choice(name=cut(f"{v} · {about}", 100), value=v) for v, about in offers][
            :MOST_CHOICES
        ]

    async def begun_games(self, interaction: Interaction, typed: str) -> list[Choice[int]]:
        return await self._games(interaction, typed, "live", "over")

    async def live_games(self, interaction: Interaction, typed: str) -> list[Choice[int]]:
        return await self._games(interaction, typed, "live")

    async def open_challenges(self, interaction: Interaction, typed: str) -> list[Choice[int]]:
        return await self._games(interaction, typed, "open")

    async def league_results(self, interaction: Interaction, typed: str) -> list[Choice[int]]:
        return await self._games(interaction, typed, "over", in_a_league=True)

    async def leagues(self, interaction: Interaction, typed: str) -> Choices:
        member = member_of(interaction)
        found = await self.read(leagues.headings, member.guild.id, permissions.seen_by(member))
        state = {"open": "open to join", "live": "running", "over": "over"}
        names = ((f"#{e.id}", f"{e.name} · {e.format} · {state[e.status]}") for e in found)
        return matching(typed, names)

    async def _games(
        self, interaction: Interaction, typed: str, *statuses: Status, in_a_league: bool = False
    ) -> list[Choice[int]]:
        """Those that the member may see, by number, player or scenario. Their own come first."""
        member, wanted = member_of(interaction), str(typed).strip().casefold()

        def find(tx: Transaction) -> dict[int, str]:
            found: dict[int, str] = {}
            for whose in (member.id, None):
                seen = games.headings(
                    tx, member.guild.id, permissions.seen_by(member), statuses, whose
                )
                named = ((g.id, _game_label(g)) for g in seen if g.league or not in_a_league)
                found |= islice((n for n in named if wanted in n[1].casefold()), MOST_CHOICES)
            return found

        found = await self.read(find)
        best = sorted(found, key=lambda number: not str(number).startswith(wanted))[:MOST_CHOICES]
        return [Choice(name=cut(found[number], 100), value=number) for number in best]

    async def _suggest(
        self, interaction: Interaction, typed: str, offer: Callable[[GameContext, str], Offers]
    ) -> Choices:
        """Suggest from the game that is meant here. `offer` also gets the unit chosen so far."""
        try:
            ctx, unit = await self.context(interaction), chosen(interaction.namespace.unit)
            async with asyncio.timeout(PATIENCE):
                return await ctx.work_out(lambda: matching(typed, offer(ctx, unit)))
        except (Refusal, TimeoutError):
            return []


def which_game(
    suggest: Callable[..., Any], about: str = "Its number, if you are not in its thread"
) -> Callable[[Any], Any]:
    """Describe a command's option `game`, and give it suggestions."""
    describe, autocomplete = (
        app_commands.describe(game=about),
        app_commands.autocomplete(game=suggest),
    )
    return lambda command: describe(autocomplete(command))


def chosen(text: str | None) -> str:
    """The value of a choice. A phone sometimes sends its name, which starts with the value."""
    return (text or "").partition(" · ")[0].strip()


def matching(typed: str, offers: Offers) -> Choices:
    wanted = typed.strip().lower()
    named = {str(value): name for value, name in offers}
    found = [v for v, name in named.items() if wanted in name.lower() or wanted in v.lower()]
    found.sort(key=lambda value: not value.lower().startswith(wanted))
    return [Choice(name=cut(named[value], 100), value=value) for value in found[:MOST_CHOICES]]


def command_name(interaction: Interaction) -> str:
    assert interaction.command
    return interaction.command.name


def _game_label(game: GameHeading) -> str:
    west, east = (name or "anyone" for name in game.names)
    return f"{game.id} · {west} v {east} · {game.title}" + " · over" * (game.status == "over")


def _named(items: Iterable[library.Item]) -> Offers:
    return ((item.key, f"{item.name} · {item.about}") for item in items)


def _one_more(rules: Sequence[HouseRule], typed: str) -> Iterator[tuple[str, str]]:
    """The text with its last word finished or, if that is a whole rule, with another after it."""
    words = re.sub(r"\s*=\s*", "=", THOUSANDS.sub("", typed)).replace(",", " ").lower().split()
    key, _, value = (last := words.pop() if words else "").partition("=")
    whole = next((rule for rule in rules if rule.key == key_of(key) and rule.takes(value)), None)
    if whole:
        words, last = [*words, last], ""
    settled = {key_of(word.partition("=")[0]) for word in words}
    offers = [(words, whole.meaning(value))] if whole else []
    for rule in (rule for rule in rules if rule.key not in settled):
        for each in (*map(str, rule.examples), *rule.words):
            if key_of(last) in (pair := f"{rule.key}={each}"):
                offers.append(([*words, pair], rule.meaning(each)))
    texts = ((" ".join(pairs), about) for pairs, about in offers)
    return ((text, about) for text, about in texts if len(text) <= LONGEST_TYPED)


def _able(ctx: GameContext, _: str) -> Offers:
    state, options = preview.prospect(ctx.game.state, ctx.side)
    verb = command_name(ctx.interaction)
    if verb == o.Deploy.verb and any(option.order == o.DeployAuto() for option in options):
        yield "auto", "auto · Place all that are left"
    for option in options:
        if option.order.verb == verb:
            yield from ((n, unit_label(state, state.units[n])) for n in o.units_of(option.order))


def _targets(ctx: GameContext, unit: str) -> Offers:
    state, options = preview.prospect(ctx.game.state, ctx.side)
    fitting = [each for each in options if each.order.verb == command_name(ctx.interaction)]
    own = [each for each in fitting if unit in map(str, o.units_of(each.order))]
    for option in preview.with_odds(state, own) if unit else fitting:
        yield o.target_of(option.order), " · ".join(filter(None, (option.label, option.note)))


def _weapons(ctx: GameContext, unit: str) -> Offers:
    """Those that the panel would offer against the target chosen so far."""
    state, options = preview.prospect(ctx.game.state, ctx.side)
    meant = (unit, chosen(ctx.interaction.namespace.target))
    for order in (option.order for option in options):
        if isinstance(order, o.Attack) and (str(order.unit), str(order.target)) == meant:
            variants = [each for choice in adjustments(state, order) for each in choice.variants]
            for variant, words in variants or [(order, "its one use")]:
                if isinstance(variant, o.Attack) and variant.weapon:
                    yield variant.weapon, f"{variant.weapon} · {words}"


def _places(ctx: GameContext, unit: str) -> Offers:
    state, options = preview.prospect(ctx.game.state, ctx.side)
    able = [number for option in options for number in o.units_of(option.order)]
    if not able:
        return
    mover = state.units[next((n for n in able if unit.startswith(str(n))), able[0])]
    mover = state.units[int(unit)] if unit in map(str, able) else mover
    if not state.deploying:
        for to, label in preview.ways(state, mover):
            yield to, label if chosen(label).lower() == str(to) else f"{to} · {label}"
    yield from ((spot, spot.square) for spot in preview.squares(state, mover))


def _all_units(ctx: GameContext, _: str) -> Offers:
    return ((unit.id, unit_label(ctx.game.state, unit)) for unit in ctx.game.state.living())


def _enemies(ctx: GameContext, unit: str) -> Offers:
    state = ctx.game.state
    side = next((each.side for each in state.living() if str(each.id) == unit), None)
    yield from ((each.id, unit_label(state, each)) for each in state.living() if each.side != side)
    if state.blockade and state.blockade.side != side:
        yield "blockade", "Blockade"
