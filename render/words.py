"""A Scene as plain text, for alt text, screen readers and checking the dice by hand."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from engine.core.geometry import BEARINGS, Point, centre_of
from engine.core.prose import count, inches, inches_over, listed, wounded
from engine.core.recap import losses_in_words
from engine.core.scene import Die, Group, Objective, Roll, Scene, Trail
from engine.core.sides import SIDES, Side, alike, named, other, player
from engine.core.table import SQUARE
from render.action import action, involved

ASKED: dict[str, str] = {
    "deploy": "{} deploys",
    "orders": "{}'s turn",
    # A Scene holds the words of its decision. Those that the first release stored hold only names.
    "defence": "{}: parry or counter?",
    "suggestion": "{} suggests a mishap",
    "response": "{}: accept or dispute?",
    "ruling": "{} vote",
    "fling": "{} aims a fling",
    "split": "{}: fight or regroup?",
}

ALT_TEXT_LIMIT = 1024
# The event and its dice may take this much, which always leaves room to say where units stand.
ALT_TEXT_EVENT = 400
ALT_TEXT_DICE = 420
ALT_TEXT_RECAP = 600
MOST_DICE_LISTED = 12
NEAREST_ENEMIES = 3
PIECES_NAMED, PIECES_NEAR = 12, 4  # of terrain in alt text: on the whole table, and by an event

Located = tuple[Group, Point | None]  # a unit, and its centre if it is on the table


class Names(NamedTuple):
    """The players' names, which the engine never knows: of any length, with any character."""

    west: str = "West"
    east: str = "East"

    def of(self, side: Side) -> str:
        return self.west if side == "west" else self.east

    def fitted(self, shorten: Callable[[str], str]) -> "Names":
        """Both names shortened. If they then read the same, each starts with its side."""
        short = Names(*map(shorten, self))
        if alike(*short):
            return Names(shorten(f"West: {self.west}"), shorten(f"East: {self.east}"))
        return short

    def fill(self, sentence: str) -> str:
        """A Scene's sentence, with the players named."""
        return named(sentence, self.west, self.east)


def turn_of(scene: Scene) -> str:
    return f"Turn {scene.turn} of {scene.turns}" if scene.turn else "Deployment"


def awaited(scene: Scene) -> str:
    """Who the game waits for and why, or who won it. Players are still to be named."""
    if scene.winner:
        return "A draw" if scene.winner == "draw" else f"{player(scene.winner)} wins"
    if scene.waiting is None:
        return ASKED["orders" if scene.turn else "deploy"].format(player(scene.side))
    who, decision = scene.waiting
    words = scene.asks or ASKED.get(decision, "{} decides")
    return words.replace("{}", "Moderators" if who == "moderators" else player(who))


def status_in_words(scene: Scene, names: Names) -> str:
    """`Turn 2 of 10 · Mara's turn`."""
    return names.fill(f"{turn_of(scene)} · {awaited(scene)}")


def score_in_words(scene: Scene) -> str:
    """Who leads and by how much, while the game is being played. Players are still to be named."""
    return scene.score.words if scene.score else ""


def roll_in_words(roll: Roll) -> str:
    """One line from which each die can be checked: `Use 3+: 6 5 4 3 | 2 2 → 4 succeed`."""
    label = " ".join(filter(None, (roll.label, roll.needs)))
    notes = [f"d{roll.sides}"] if roll.sides != 6 else []
    notes += [f"{roll.bonus:+} each"] if roll.bonus else []
    if notes:
        label += f" ({', '.join(notes)})"
    if roll.itemised:
        results = [f"{die.face} → {die.result}" for die in roll.dice]
        return f"{label}: {', '.join(_tallied(results))}"
    line = f"{label}: {_dice(roll.dice, roll.ruled) or 'no dice'}"
    return f"{line} → {roll.outcome}" if roll.outcome else line


def alt_text(scene: Scene, names: Names) -> str:
    """Whose turn it is, what happened, the dice, and then the units nearest to the action."""
    names = names.fitted(lambda name: _cut(name, 32))
    opening = [
        f"{turn_of(scene)}, {awaited(scene)}",
        scene.headline,
        scene.outcome,
        score_in_words(scene),
    ]
    text = _cut(names.fill(_sentences(opening)), ALT_TEXT_EVENT)
    text = _extended(text, [names.fill(line) for line in _last_turn(scene)], ALT_TEXT_RECAP, "line")
    dice = [names.fill(roll_in_words(roll)) for roll in scene.rolls]
    text = _extended(text, dice, len(text) + ALT_TEXT_DICE, "roll")
    spots, cast = [spot.at for spot in action(scene)], {group.id for group in involved(scene)}
    middle = centre_of(spots) if spots else None
    units = [_brief(*each, scene, names) for each in _nearest_first(scene, middle, cast)]
    ground = filter(None, [_objectives(scene), _terrain_near(scene, middle)])
    blockade = [_blockade(scene)] if scene.blockade else []
    units[len(cast) : len(cast)] = [*map(names.fill, ground), *blockade]
    return _extended(text, units, ALT_TEXT_LIMIT, "unit")


def position_in_words(scene: Scene, names: Names) -> list[str]:
    """The whole position, a line at a time, with enough in it to play by."""
    lines = [f"{scene.title}. {status_in_words(scene, names)}."]
    lines += filter(None, [names.fill(score_in_words(scene))])
    lines += [names.fill(_sentences([line])) for line in _terrain(scene)]
    for side in SIDES:
        groups = [group for group in scene.groups if group.side == side]
        models = count(scene.left(side), "model")
        lines.append(f"{names.of(side)}, {side}, has {models} in {count(len(groups), 'unit')}.")
        lines += [_in_full(group, scene) for group in groups]
    return lines


def _dice(dice: Sequence[Die], ruled: bool = False) -> str:
    if any(die.against is not None for die in dice):
        return ", ".join(_tallied([_paired(die) for die in dice]))
    if lost := [str(die.face) for die in dice if die.verdict == "lost"]:
        kept = _dice([die for die in dice if die.verdict != "lost"])
        return " | ".join(filter(None, (f"({' '.join(lost)} lost)", kept)))

    def shown(die: Die) -> str:
        return f"{die.face} ({die.result})" if ruled and die.result else str(die.face)

    runs = [list(map(shown, run)) for _, run in groupby(dice, lambda die: die.verdict == "pass")]
    if len(dice) <= MOST_DICE_LISTED and len(runs) <= 2:
        return " | ".join(" ".join(run) for run in runs)
    passed = [shown(die) for die in dice if die.verdict == "pass"]
    failed = [shown(die) for die in dice if die.verdict != "pass"]
    show = _by_face if len(dice) > MOST_DICE_LISTED else " ".join
    return " | ".join(show(faces) for faces in (passed, failed) if faces)


def _by_face(faces: Iterable[str]) -> str:
    return " ".join(f"{face}×{n}" for face, n in sorted(Counter(faces).items(), reverse=True))


def _tallied(items: list[str]) -> list[str]:
    if len(items) <= MOST_DICE_LISTED:
        return items
    return [f"{item} ×{n}" if n > 1 else item for item, n in Counter(items).items()]


def _paired(die: Die) -> str:
    against = "" if die.against is None else f" v {die.against}"
    return f"{die.face}{against}" + {"pass": " ✓", "plain": ""}.get(die.verdict, " ✗")


def _terrain(scene: Scene) -> Iterator[str]:
    table = scene.table
    yield (
        f"The table is {inches(table.width)} by {inches(table.depth)}, "
        f"in squares of {inches(SQUARE)}: columns A to {table.columns[-1]} from the west, "
        f"rows 1 to {table.rows[-1]} from the north"
    )
    yield "; ".join(
        f"{player(side)} deploys in {table.squares_of(table.zone(side))}" for side in SIDES
    )
    if scene.goal:
        goal = table.squares_of(table.zone(scene.goal))
        yield f"The goal: {player(other(scene.goal))} must get a scoring unit into {goal}"
    for name, areas in (("Lava", table.lava), ("Bridge", table.bridges), ("Wall", table.walls)):
        if areas:
            yield f"{name}: {listed(map(table.squares_of, areas))}"
    for piece in table.terrain:
        x0, y0, x1, y1 = piece.area
        place = f"{table.squares_of(piece.area)}, from {x0:g},{y0:g} to {x1:g},{y1:g}"
        yield f"{piece.kind.title()} in {place}: {piece.effects(saves=scene.cover_saves)}"
    for objective in scene.objectives:
        at = objective.at
        yield f"Objective in {table.square_at(at)}, at {at.x:g},{at.y:g}: {_standing(objective)}"
    if scene.parapets and table.bridges:
        yield "Parapets give cover to a unit with at least half its models on a bridge"
    if scene.blockade:
        yield _blockade(scene)


def _objectives(scene: Scene) -> str:
    each = [f"{scene.table.square_at(it.at)} {_standing(it)}" for it in scene.objectives]
    return f"Objectives: {', '.join(each)}" if each else ""


def _last_turn(scene: Scene) -> Iterator[str]:
    """What the picture of a hand-over shows of the turn before."""
    if scene.losses is not None:
        moved = {mark.unit for mark in scene.marks if isinstance(mark, Trail)}
        movers = listed(group.title for group in scene.groups if group.id in moved)
        yield from filter(None, (losses_in_words(scene.losses), movers and f"{movers} moved"))
        if scene.destroyed:
            yield f"Destroyed earlier: {listed(f'#{unit}' for unit in scene.destroyed)}"


def _standing(objective: Objective) -> str:
    if objective.holder:
        return f"held by {player(objective.holder)}"
    return "contested" if objective.contested else "not held"


def _terrain_near(scene: Scene, middle: Point | None) -> str:
    """The pieces nearest to the action or, in a view of the whole table, the first of them."""
    table = scene.table
    pieces = sorted(table.terrain, key=lambda piece: piece.area.distance(middle) if middle else 0)
    shown = pieces[: PIECES_NEAR if middle else PIECES_NAMED]
    each = [f"{piece.kind} at {table.square_at(piece.area.centre)}" for piece in shown]
    each += [f"{more} more"] if (more := len(pieces) - len(shown)) else []
    return f"Terrain: {listed(each)}" if each else ""


def _blockade(scene: Scene) -> str:
    assert scene.blockade
    area, hits = scene.blockade.area, scene.blockade.hits
    damage = f"has survived {count(hits, 'hit')}" if hits else "undamaged"
    return f"Blockade at {scene.table.squares_of(area)}, armour {scene.blockade.armour}, {damage}"


def _nearest_first(scene: Scene, middle: Point | None, cast: set[int]) -> list[Located]:
    def rank(unit: Located) -> tuple[bool, float]:
        group, centre = unit
        if not middle:
            return not centre, group.side != scene.side
        return group.id not in cast, math.dist(middle, centre) if centre else math.inf

    return sorted(map(_located, scene.groups), key=rank)


def _located(group: Group) -> Located:
    return group, _centre(group) if group.pieces else None


def _brief(group: Group, centre: Point | None, scene: Scene, names: Names) -> str:
    strength = f", {group.left} left" if group.size > 1 else ""
    cover = ", in cover" if group.cover else ""
    return f"{names.of(group.side)}'s {group.title} {_place(group, centre, scene)}{strength}{cover}"


def _in_full(group: Group, scene: Scene) -> str:
    facts = [f"{group.title} {_place(*_located(group), scene)}"]
    if group.size > 1:
        facts.append(f"{group.left} of {group.size} left")
    if hurt := wounded(((p.wounds, p.full_wounds) for p in group.pieces), alone=group.size == 1):
        facts.append(hurt)
    if any(piece.figure in ("tank", "walker") for piece in group.pieces):
        facts.append(f"facing {_compass(group.facing)}")
    if group.joined is not None:
        facts.append(f"with unit {group.joined}")
    under = (p.kind for p in scene.table.terrain for m in group.pieces if p.area.holds(m.at))
    facts += [f"in a {kind}" for kind in dict.fromkeys(under)]
    facts += ["in cover" + f" ({group.cover}+)" * scene.cover_saves] if group.cover else []
    facts += ["flies"] * group.kit.flies
    facts += [f"{strays} cut off"] if (strays := group.signs.count("stray")) else []
    facts += ["scoring"] * group.scoring + list(group.conditions)
    enemies = _nearest_enemies(group, scene)
    return _sentences([", ".join(facts), enemies and f"Nearest enemies: {enemies}"])


def _place(group: Group, centre: Point | None, scene: Scene) -> str:
    if group.inside is not None:
        return f"inside unit {group.inside}"
    return f"at {scene.table.square_at(centre)}" if centre else "not yet deployed"


def _nearest_enemies(group: Group, scene: Scene) -> str:
    if not group.pieces:
        return ""
    enemies = [enemy for enemy in scene.groups if enemy.side != group.side and enemy.pieces]
    here = _centre(group)
    nearest = sorted((_gap(group, e), e.title, _centre(e)) for e in enemies)
    del nearest[NEAREST_ENEMIES:]
    if scene.blockade and scene.blockade.side != group.side:
        area = scene.blockade.area
        gap = min(area.distance(piece.at) - piece.base / 2 for piece in group.pieces)
        nearest.append((max(gap, 0), "the blockade", area.nearest(here)))
    return "; ".join(
        f"{name}, {inches_over(gap)} {_compass(here.bearing_to(there))}"
        for gap, name, there in nearest
    )


def _gap(one: Group, another: Group) -> float:
    gaps = (
        math.dist(a.at, b.at) - (a.base + b.base) / 2 for a in one.pieces for b in another.pieces
    )
    return max(min(gaps), 0)


def _centre(group: Group) -> Point:
    return centre_of([piece.at for piece in group.pieces])


def _compass(bearing: float) -> str:
    return list(BEARINGS)[round(bearing / 45) % 8]


def _sentences(parts: Sequence[str]) -> str:
    return " ".join([part if part[-1] in ".?!" else f"{part}." for part in parts if part])


def _extended(text: str, parts: Sequence[str], limit: int, noun: str) -> str:
    """As many whole parts as fit after the text, and then how many were left out."""
    for kept in range(len(parts), -1, -1):
        rest = count(len(parts) - kept, f"more {noun}") if kept < len(parts) else ""
        longer = _sentences([text, *parts[:kept], rest])
        if len(longer) <= limit:
            return longer
    return text


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
