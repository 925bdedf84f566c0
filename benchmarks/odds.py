"""What the dearest odds cost, in pictures of an ordinary battle. Exits with 1 if over the target.

The positions are those of `heavy/`, and others between units at the limits of an army file.
"""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice, product
from pathlib import Path
from statistics import fmean, median

from msgspec.structs import replace

from benchmarks.measures import Measure, report
from benchmarks.played import BATTLE, game, scenes_of
from bot.runtime.jobs import collect_less_often
from engine import preview, referee, setup
from engine.content.library import bundled_scenario, read_army, read_scenario
from engine.core import orders as o
from engine.core.army import ModelEntry, UnitEntry
from engine.core.dice import SeededDice
from engine.core.geometry import Point
from engine.core.profiles import LARGEST_UNIT, MOST_WEAPONS, SquadType, Weapon
from engine.core.refusals import Illegal
from engine.core.scenario import PlacedUnit, Scenario
from engine.core.scene import Scene
from engine.core.state import State
from engine.notation import parse
from render.picture import picture
from render.words import Names

MOST = 40  # pictures
MOST_FOR_A_LIST = 15  # for all the odds that the panel or autocomplete shows at once
POSITIONS, MOTLEY, PICTURES, PASSES = 24, 3, 60, 3
APART = (1, 3, 11)  # inches between the front ranks; at the last, a charge is only supposed
FILES = Path(__file__).with_name("heavy")
VERBS = ("shoot", "charge", "shunt", "runover")
GUN_RULES = ("twin", "rending 4", "breaching", "shred", "brutal 6", "master", "hot", "instant")
BLADE_RULES = ("extra-attack 6", "rending 4", "shred", "brutal 6", "master", "armourbane")
MODEL_RULES = ("rage 6", "hammer", "hatred", "counter-attack")


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    with suppress(Illegal):
        work()
    return time.process_time() - began


def a_picture(scenes: Sequence[Scene]) -> float:
    return fmean(seconds(partial(picture, scene, Names())) for scene in scenes)


def extreme_unit(chance: random.Random, *, motley: bool) -> UnitEntry:
    """With as many wounds, blows and shots as are allowed. If `motley`, no two models are alike."""

    def some(words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(word for word in words if chance.random() < 0.5)

    size = chance.choice((6, 24, LARGEST_UNIT, LARGEST_UNIT))
    kinds, body = chance.choice((1, 6, size)), chance.choice(("", "", "", "walker", "tank"))
    template = chance.choice(((), (), ("large-blast",), ("flame",)))
    if motley:
        size, kinds, body, template = LARGEST_UNIT, LARGEST_UNIT, "", ()
    shots = setup.MOST_TEMPLATES // size if template else setup.MOST_SHOTS // size - 1
    guns = min(shots if motley else chance.choice((shots // 20 + 1, shots)), MOST_WEAPONS - 1)

    def kind() -> ModelEntry:
        weapons = [
            Weapon(
                name=f"Gun {n}",
                kind="assault",
                range=48,
                s=chance.randint(2, 7),
                ap=chance.randint(2, 6),
                shots=shots // guns,
                traits=(*template, *some(GUN_RULES)),
            )
            for n in range(guns)
        ]
        numbers = {key: chance.randint(2, 7) for key in ("ws", "bs", "s", "t")}
        return ModelEntry(
            count=size // kinds,
            **numbers,
            w=chance.choice((3, 19, 20)),
            i=chance.randint(1, 10),
            a=10,
            ld=10,
            save=chance.randint(2, 4),
            armour=(10, 10, 10) if body else None,
            base=0.5,
            move=12,
            weapons=(*weapons, Weapon(name="Blade", kind="melee", traits=some(BLADE_RULES))),
            traits=(*some(MODEL_RULES), "guns 16", *some(("hull 30" if body else "feel-no-pain",))),
        )

    return UnitEntry(traits=(body,) if body else (), model=tuple(kind() for _ in range(kinds)))


def largest_squads() -> Scenario:
    most = SquadType(name="Most", minifigs=12, use=2, range=6, move=4, armour=4)
    units = tuple(
        PlacedUnit(
            id=number,
            side=side,
            entry=UnitEntry(type="most"),
            at=tuple(Point(x, 5 + n * 1.1) for n in range(most.minifigs)),
        )
        for number, side, x in ((1, "west", 16), (11, "east", 19))
    )
    return replace(bundled_scenario("skirmish"), squad_types={"most": most}, units=units)


def positions() -> Iterator[tuple[str, State]]:
    def read(name: str) -> bytes:
        return (FILES / f"{name}.toml").read_bytes()

    dice, plain = SeededDice(1), read_scenario(read("plain"))
    for name in ("titans", "brawl"):
        yield name, setup.start(read_scenario(read(name)), {}, dice).state
    armies = {side: read_army(read(f"blasts-{side}")) for side in ("west", "east")}
    state = setup.start(plain, armies, dice).state
    while state.deploying:
        state = referee.apply(state, state.side, o.DeployAuto(), dice).state
    yield "blasts", state
    yield "squads", setup.start(largest_squads(), {}, dice).state
    for seed, apart in product(range(POSITIONS), APART):
        chance, units = random.Random(seed), []
        for number, side, front, back in ((1, "west", 23 - apart, -0.6), (11, "east", 23, 0.6)):
            entry = extreme_unit(chance, motley=seed < MOTLEY)
            places = range(sum(model.count for model in entry.model))
            at = tuple(Point(front + n // 20 * back, 12.3 + n % 20 * 0.6) for n in places)
            units.append(PlacedUnit(id=number, side=side, entry=entry, at=at))
        on_the_bridge = replace(bundled_scenario(BATTLE), units=tuple(units))
        yield f'seed {seed}, {apart}"', setup.start(on_the_bridge, {}, dice).state


def one_pass() -> tuple[float, dict[tuple[str, str], float]]:
    """The seconds of a picture, and the pictures that odds cost, by their verb and position."""
    scenes = list(islice(scenes_of(game(BATTLE, 1)), PICTURES))
    a_picture(scenes)  # which fills the caches
    collect_less_often()  # as in a worker
    pictures, costs = [], {}
    for name, state in positions():
        before = a_picture(scenes[::6])  # and after too, since a machine's speed drifts
        orders = {verb: parse(f"{verb} 1 11")[0] for verb in VERBS}
        took = {verb: seconds(partial(preview.odds, state, orders[verb])) for verb in VERBS}
        took["list"] = seconds(partial(preview.with_odds, state, referee.options(state)))
        pictures.append(one := (before + a_picture(scenes[::6])) / 2)
        costs |= {(verb, name): took[verb] / one for verb in took}
    return fmean(pictures), costs


def main() -> int:
    # A new process for each pass, so that none fills another's caches.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        results = [fresh.submit(one_pass).result() for _ in range(PASSES)]
    pictures, passes = zip(*results, strict=True)
    costs = defaultdict(list)
    for verb, name in passes[0]:
        costs[verb].append((median(each[verb, name] for each in passes), name))
    measures = [Measure("A picture", f"{fmean(pictures) * 1000:.1f} ms")]
    for verb, found in costs.items():
        (worst, where), most = max(found), MOST_FOR_A_LIST if verb == "list" else MOST
        what = "The panel's odds together" if verb == "list" else f"Odds of “{verb}”"
        figure = f"{median(cost for cost, _ in found):.1f}, {worst:.1f} ({where})"
        measures.append(Measure(f"{what}: median, worst", figure, f"at most {most}", worst <= most))
    return report(measures)


if __name__ == "__main__":
    sys.exit(main())
