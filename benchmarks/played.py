"""Seeded games, for the picture benchmark, the gallery and the tests of pictures."""

import math
import random
from collections.abc import Iterator
from itertools import permutations

from msgspec.structs import replace

from engine.computer.simulator.games import Player, SimulatedGame, Simulation
from engine.content.library import armies_for, bundled_army, bundled_scenario, choose_army
from engine.core.geometry import Point
from engine.core.scenario import PlacedUnit, Scenario
from engine.core.scene import Scene
from engine.core.sides import SIDES, Side
from engine.core.special_rules import SCORING
from engine.rulesets import rules_named
from engine.setup import with_house

BATTLE = "cross-the-bridge"
Armies = tuple[str | None, str | None]
ARMIES = list(permutations(armies_for(bundled_scenario(BATTLE), "west"), 2))


def game(
    name: str,
    seed: int,
    armies: Armies = (None, None),
    terrain: str = "none",
    by: Player = "random",
) -> SimulatedGame:
    """A bundled scenario, by default with random legal orders. The armies are west's and east's."""
    scenario = with_house(bundled_scenario(name), {"terrain": terrain})
    chosen = {side: choose_army(armies[n], scenario, side) for n, side in enumerate(SIDES)}
    return SimulatedGame(Simulation(scenario, chosen, dict.fromkeys(SIDES, by)), seed, 0)


def brawl(seed: int, terrain: str = "none") -> SimulatedGame:
    """A battle that begins in its fourth turn, with the armies face to face on the bridge."""
    scenario = with_house(bundled_scenario(BATTLE), {"terrain": terrain})
    chance = random.Random(seed)
    west, east = chance.choice(ARMIES)
    units = (*_ranks(scenario, west, "west", chance), *_ranks(scenario, east, "east", chance))
    staged = replace(scenario, units=units, blockade=None, events=(), turn=4)
    return SimulatedGame(Simulation(staged, {}, dict.fromkeys(SIDES, "random")), seed, 0)


def scenes_of(played: SimulatedGame) -> Iterator[Scene]:
    """The scene of each event that gets a picture, as the game is played."""
    return (event.scene for step in played.steps() for event in step.events if event.pictured)


def _ranks(scenario: Scenario, army: str, side: Side, chance: random.Random) -> list[PlacedUnit]:
    """As much of an army as fits in two lanes on its half of the bridge, a scoring unit first."""
    (bridge,) = scenario.table.bridges
    entries = [replace(entry, joins=None, rides=None) for entry in bundled_army(army).unit]
    chance.shuffle(entries)
    first = next(entry for entry in entries if entry.has(SCORING))
    entries.sort(key=lambda entry: entry is not first)
    back, lane_width = -1 if side == "west" else 1, (bridge.y1 - bridge.y0) / 2
    depths, placed = [1.5, 1.5], []
    for number, entry in enumerate(entries, 1 if side == "west" else 21):
        models = rules_named(scenario.rules).muster(scenario, entry, number, side).models
        pitch = max(model.profile.base for model in models) + 0.15
        abreast = min(int(lane_width / pitch), len(models))
        lane, depth = depths.index(min(depths)), math.ceil(len(models) / abreast) * pitch
        if depths[lane] + depth > (bridge.x1 - bridge.x0) / 2:
            continue
        north = bridge.y0 + lane * lane_width + (lane_width - abreast * pitch) / 2
        front = bridge.centre.x + back * depths[lane]
        places = tuple(
            Point(front + back * (n // abreast + 0.5) * pitch, north + (n % abreast + 0.5) * pitch)
            for n in range(len(models))
        )
        placed.append(PlacedUnit(id=number, side=side, entry=entry, at=places))
        depths[lane] += depth + 1
    return placed
