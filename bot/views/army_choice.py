"""The private choice of an army, for a challenge or a league: a whole one, or squad by squad."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from bot.interactions.services import Services
from bot.messages.text import cut, plain
from bot.views.actions import Action
from bot.views.controls import Choice
from bot.views.posts import Row
from engine import setup
from engine.content.library import choose_army
from engine.core.army import Army, UnitEntry
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.sides import Side
from engine.service import challenges, library
from engine.service.controls import Control

SQUADS = "+"


@dataclass(frozen=True)
class ArmyChoice:
    services: Services
    server: int
    scenario: Scenario
    sides: tuple[Side, ...]  # those that the army has to fit
    choice: str  # a kept or bundled army's key or, after `SQUADS`, a letter for each squad so far

    @property
    def lacking(self) -> int:
        """How many more squads have to be picked."""
        picked = len(self.choice) - 1
        return (self.scenario.squads or 0) - picked if self.choice.startswith(SQUADS) else 0

    async def army(self) -> Army | None:
        if not self.choice:
            return None
        if not self.choice.startswith(SQUADS):
            where = (self.server, self.choice, self.scenario, self.sides[0])
            return await self.services.read(library.army_for, *where)
        types = await self._squad_types()
        picked = [types[ord(letter) - ord("a")] for letter in self.choice.removeprefix(SQUADS)]
        units = tuple(UnitEntry(type=name) for name in picked)
        return Army(name=", ".join(picked).capitalize(), rules=self.scenario.rules, unit=units)

    async def selects(self, pick: Action, control: Control, member: int) -> list[Row]:
        """The member's own armies come first. A bundled one is offered only if it fits."""
        kept = await self.services.read(library.items, self.server, "army")
        kept.sort(key=lambda item: item.owner != member)
        fitting = await self.services.pools.foreground.complete(
            self.server, lambda: list(self._on_offer(kept))
        )
        so_far = self.choice if self.lacking else SQUADS
        squads = (
            Choice(so_far + chr(ord("a") + place), name.capitalize())
            for place, name in enumerate(await self._squad_types())
        )
        prompt = f"Add a squad: {self.lacking} to go" if self.lacking else "Pick squads one by one"
        whole = pick.select(control, "Pick an army", fitting)
        return [[whole], [pick.select(control, prompt, squads)]]

    async def _squad_types(self) -> list[str]:
        return await self.services.pools.foreground.complete(
            self.server, lambda: challenges.squad_types(self.scenario)
        )

    def _on_offer(self, kept: list[library.Item]) -> Iterator[Choice]:
        scenario = self.scenario
        for item in (each for each in kept if each.rules == scenario.rules):
            with suppress(BadSetup):
                for side in self.sides if item.owner is None else ():
                    setup.check_army(scenario, side, choose_army(item.key, scenario, side))
                yield Choice(item.key, item.name, item.about)


def in_brief(army: Army) -> str:
    units = ", ".join(entry.name or (entry.type or "").capitalize() for entry in army.unit)
    points = f" ({army.points:,} points)" if army.points else ""
    whole = units if army.name.lower() == units.lower() else f"{army.name}{points}: {units}"
    return cut(plain(whole), 900)
