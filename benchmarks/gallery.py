"""Write the manual's gallery: a picture of each kind of event, from seeded games."""

import html
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, get_args

from msgspec.structs import replace

from benchmarks.played import BATTLE, brawl, game
from engine import preview, referee, setup
from engine.battle.bridge.fling import FlingAim
from engine.battle.bridge.shunt import Shunt
from engine.computer.simulator.games import SimulatedGame
from engine.content.library import bundled_army, bundled_scenario
from engine.core import orders as o
from engine.core.dice import SeededDice
from engine.core.onlooker import scene_of
from engine.core.recap import recap
from engine.core.refusals import Refusal
from engine.core.scene import Blow, Cone, Fallen, Kind, Scene, Spotlight, Trail
from engine.core.sides import SIDES, Side
from engine.notation import parse
from engine.rulesets import rules_of
from render.action import action
from render.picture import draw
from render.words import Names, alt_text

DOCS = Path(__file__).parents[1] / "docs"
NAMES = Names("Mara", "Tomás")
LEAST_ROUNDS, MOST_ROUNDS = 3, 12
AGREED: dict[str, tuple[Side, str]] = {
    "proposal": ("west", 'propose shove 12 west 3 "the ground gives way"'),
    "effect": ("east", "agree"),
    "roll": ("east", 'roll 2d6+1 "does the rope hold?"'),
}
INTRODUCTION = """# Gallery

A picture of each kind of event, shown 400 px wide as Discord shows it. Open one for its full size.
[Pictures](pictures.md) says how to read them.

They come from seeded games, most of random legal orders. `python -m benchmarks.gallery` writes
this page and its pictures.
"""


class Exhibit(NamedTuple):
    name: str
    kind: Kind
    title: str
    wanted: Callable[[Scene], bool] = lambda _: True


def _has(mark: type, style: str | None = None) -> Callable[[Scene], bool]:
    return lambda scene: any(
        isinstance(one, mark) and style in (None, getattr(one, "style", None))
        for one in scene.marks
    )


def _battle(scene: Scene) -> bool:
    return scene.goal is not None


def _hands_over(*, battle: bool) -> Callable[[Scene], bool]:
    return lambda scene: bool(scene.losses) and _battle(scene) == battle


def _parried(scene: Scene) -> bool:
    return sum(die.against is not None for roll in scene.rolls for die in roll.dice) > 1


def _scarred(scene: Scene) -> bool:
    return bool(scene.blockade and scene.blockade.hits)


def _covered(scene: Scene) -> bool:
    return any(roll.label.endswith("cover saves") and roll.passes for roll in scene.rolls)


def _far(scene: Scene) -> bool:
    return any(isinstance(m, Blow) and abs(m.end.x - m.start.x) > 38 for m in scene.marks)


SECTIONS = {
    "The table": [
        Exhibit("start", "start", "A new game"),
        Exhibit("deploy", "deploy", "Deployment", _battle),
        Exhibit("turn", "turn", "A skirmish's turn is handed over", _hands_over(battle=False)),
        Exhibit("battle-turn", "turn", "A battle's turn is handed over", _hands_over(battle=True)),
        Exhibit("board", "board", "The whole table", lambda s: _battle(s) and not s.marks),
        Exhibit("focus", "board", "A unit and its reach", lambda s: bool(s.marks)),
        Exhibit("notice", "notice", "A notice", lambda scene: bool(scene.rolls)),
        Exhibit("result", "result", "The result"),
    ],
    "Moving": [
        Exhibit("preview", "preview", "A move not yet confirmed"),
        Exhibit("move", "move", "A move", lambda s: _battle(s) and _has(Trail, "walk")(s)),
        Exhibit("track", "move", "A tank's track", _has(Trail, "track")),
        Exhibit("run", "run", "A run"),
        Exhibit("charge", "charge", "A charge", lambda scene: not _has(Fallen)(scene)),
        Exhibit("join", "join", "A character joins or leaves"),
        Exhibit("transport", "transport", "A transport"),
    ],
    "A skirmish attack": [
        Exhibit("declare", "declare", "Declared"),
        Exhibit("attack", "attack", "An attack, and its Parry", _parried),
        Exhibit("critical-miss", "critical-miss", "A Critical Miss"),
        Exhibit("suggestion", "suggestion", "A suggestion"),
        Exhibit("dispute", "dispute", "A dispute"),
        Exhibit("mishap", "mishap", "What the miss cost"),
    ],
    "Shooting and fighting": [
        Exhibit("shoot", "shoot", "A volley", lambda s: not _far(s) and not _has(Cone)(s)),
        Exhibit("long-shot", "shoot", "A long shot, from both ends", _far),
        Exhibit("cover", "shoot", "Cover saves", lambda s: _covered(s) and not _far(s)),
        Exhibit("fight", "fight", "A fight"),
        Exhibit("nerve", "nerve", "A test of nerve"),
        Exhibit("flee", "flee", "Flight", _has(Trail)),
        Exhibit("explosion", "explosion", "An explosion"),
    ],
    "Beyond the rules": [
        Exhibit("proposal", "proposal", "A proposal"),
        Exhibit("effect", "effect", "It is agreed"),
        Exhibit("roll", "roll", "Free dice"),
    ],
    "Terrain": [
        Exhibit("terrain", "board", "Scattered terrain", lambda s: bool(s.table.terrain)),
        Exhibit("objectives", "board", "Objectives", lambda scene: bool(scene.objectives)),
    ],
    "The bridge": [
        Exhibit("shunt", "shunt", "A shunt"),
        Exhibit("fling", "fling", "A fling"),
        Exhibit("lava", "lava", "Into the lava"),
        Exhibit("split", "split", "A split unit"),
        Exhibit("run-over", "run-over", "A run-over"),
        Exhibit("blockade-hit", "blockade-hit", "The blockade is hit", _scarred),
        Exhibit("blockade-wrecked", "blockade-wrecked", "The blockade is wrecked"),
        Exhibit("orbital-strike", "orbital-strike", "The strike from orbit"),
    ],
}
EXHIBITS = list(chain.from_iterable(SECTIONS.values()))
assert {exhibit.kind for exhibit in EXHIBITS} == set(get_args(Kind))


def seen_in(played: SimulatedGame) -> Iterator[Scene]:
    """Every event of a game, and what its players might have asked to see between them."""
    turn: list[Scene] = []
    for step in played.steps():
        for event in step.events:
            yield event.scene
            turn.append(event.scene)
            if event.scene.kind == "turn":
                yield recap(turn, event.scene)
                turn = [event.scene]
        if isinstance(step.order, o.Move):
            state = step.before
            unit = state.units[step.order.units[0]]
            reach = rules_of(state).reach(state, unit)
            yield scene_of(state)
            yield scene_of(state, marks=(Spotlight(unit.centre), *reach))
            yield preview.preview(state, step.order).scene
        if isinstance(step.order, Shunt):
            # Flung toward the lava, a model seldom lands anywhere else.
            for aim in (FlingAim("east", 5), FlingAim("west", 5)):
                with suppress(Refusal):
                    order = replace(step.order, aim=aim)
                    applied = referee.apply(step.before, step.speaker, order, SeededDice(0))
                    yield from (event.scene for event in applied.events)


def opening_scene() -> Scene:
    scenario = bundled_scenario(BATTLE)
    armies = {side: bundled_army(scenario.armies[side]) for side in SIDES}
    return setup.start(scenario, armies, SeededDice(0)).events[0].scene


def terrain_scenes() -> dict[str, Scene]:
    """A scattered table as play begins, and the first table on which both sides hold a flag."""
    rough = (step.after for step in game("skirmish", 1, terrain="heavy").steps())
    contests = (game("three-flags", seed, by="recruit") for seed in range(MOST_ROUNDS))
    flags = (step.after for played in contests for step in played.steps())
    return {
        "terrain": scene_of(next(state for state in rough if not state.deploying)),
        "objectives": next(
            scene
            for scene in map(scene_of, flags)
            if {each.holder for each in scene.objectives} >= set(SIDES)
        ),
    }


def agreed_scenes() -> dict[str, Scene]:
    """What only players think of: a proposal, the answer to it, and a roll of free dice."""
    states = (step.after for step in game("skirmish", 2).steps())
    state = next(each for each in states if each.turn == 3 and not each.pending)
    scenes: dict[str, Scene] = {}
    for name, (side, text) in AGREED.items():
        (order,) = parse(text)
        applied = referee.apply(state, side, order, SeededDice(0))
        state, scenes[name] = applied.state, applied.events[0].shown
    return scenes


def interest(scene: Scene) -> float:
    """More for varied marks, casualties and a crowd, in the middle of the table."""
    fallen = sum(isinstance(mark, Fallen) for mark in scene.marks)
    length = max((mark.inches for mark in scene.marks if isinstance(mark, Trail)), default=0)
    models = [piece.at for group in scene.groups for piece in group.pieces]
    x, y = next((spot.at for spot in action(scene)), scene.table.area.centre)
    near = sum(abs(at.x - x) < 10 and abs(at.y - y) < 6 for at in models)
    return (
        2 * len({type(mark) for mark in scene.marks})
        + min(len(scene.marks), 6) / 2
        + min(fallen, 4)
        + min(length, 6)
        + min(near, 24) / 8
        - abs(len(scene.rolls) - 4) / 2
        - 12 * abs(y / scene.table.depth - 0.5)
    )


def choose() -> dict[str, Scene]:
    chosen = {"start": opening_scene(), **terrain_scenes(), **agreed_scenes()}
    for seed in range(MOST_ROUNDS):
        games = [game("skirmish", seed), game("big-armies", seed), game(BATTLE, seed)]
        games += [brawl(3 * seed + n) for n in range(3)]
        for scene in chain.from_iterable(map(seen_in, games)):
            for exhibit in EXHIBITS:
                if exhibit.kind == scene.kind and exhibit.wanted(scene):
                    rival = chosen.get(exhibit.name, scene)
                    chosen[exhibit.name] = max(rival, scene, key=interest)
        missing = [exhibit.name for exhibit in EXHIBITS if exhibit.name not in chosen]
        if not missing and seed + 1 >= LEAST_ROUNDS:
            return chosen
    raise SystemExit(f"No game had an example of: {', '.join(missing)}.")


def page(chosen: dict[str, Scene]) -> str:
    def cell(exhibit: Exhibit) -> str:
        scene, path = chosen[exhibit.name], f"gallery/{exhibit.name}.png"
        alt = html.escape(alt_text(replace(scene, groups=(), rolls=()), NAMES))
        return f'**{exhibit.title}**<br><img src="{path}" width="400" alt="{alt}">'

    lines = [INTRODUCTION]
    for title, exhibits in SECTIONS.items():
        lines += [f"## {title}\n", "| | |", "|---|---|"]
        cells = map(cell, exhibits)
        while pair := list(islice(cells, 2)):
            lines.append(f"| {pair[0]} | {''.join(pair[1:])} |")
        lines.append("")
    return "\n".join(lines)


def main() -> None:
    chosen, folder = choose(), DOCS / "gallery"
    folder.mkdir(parents=True, exist_ok=True)
    for name, scene in chosen.items():
        draw(scene, NAMES).image().save(folder / f"{name}.png", optimize=True)
    (DOCS / "gallery.md").write_text(page(chosen), encoding="utf-8")
    print(f"Wrote {len(chosen)} pictures to {folder}.")


if __name__ == "__main__":
    main()
