"""Counters: in a hand-over, models that tints would not tell apart have their unit's number."""

from collections.abc import Sequence
from itertools import combinations

from engine.core.geometry import gap_between
from engine.core.scene import Group, Piece, Scene
from render.art.livery import LIVERIES, area_of, plate_of
from render.art.models import counter
from render.paint.canvas import Edges, Pixel, Sprite
from render.paint.lettering import SMALL, lettering
from render.table.camera import LEGIBLE
from render.table.stage import Stage

CROWDED = 0.5  # inches between two units
LARGEST_COVERED = 1.6  # inches; a larger base keeps its figure
SMALLEST = 33  # pixels, which hold two digits
MOST_IN_A_BAY = 2


def numbered_units(stage: Stage) -> set[int]:
    """Those in a crowd or, in a game of more units than there are tints, all."""
    scene = stage.scene
    if scene.losses is None or stage.camera.scale < LEGIBLE:
        return set()
    living = {group.id for group in scene.groups}
    ever = living | {loss.unit for loss in scene.losses} | set(scene.destroyed)
    if len(ever) > sum(len(livery.tints) for livery in LIVERIES.values()):
        return living
    return {group.id for group in in_a_crowd(scene)}


def in_a_crowd(scene: Scene) -> list[Group]:
    """The units that stand close to another. A character is one with the unit that it joined."""
    areas = [(g.joined or g.id, area_of(g.pieces)) for g in scene.groups if g.pieces]
    close = {
        host
        for (one, here), (another, there) in combinations(areas, 2)
        if one != another and gap_between(here, there) < CROWDED
        for host in (one, another)
    }
    return [group for group in scene.groups if (group.joined or group.id) in close]


def is_covered(piece: Piece) -> bool:
    """Whether its counter takes the place of its figure."""
    return piece.base <= LARGEST_COVERED


def passengers(scene: Scene, transport: Group) -> Sequence[Group]:
    return [g for g in scene.groups if g.inside == transport.id and g.joined is None]


def draw_counters(stage: Stage, models: Sequence[tuple[Edges, Piece, Group]]) -> None:
    """A large base has its counter at its foot, and a transport its passengers' in its bay."""
    counters: list[tuple[Group, int, Pixel]] = []
    for (left, top, right, bottom), piece, group in models:
        x, y = (left + right) / 2, (top + bottom) / 2
        if is_covered(piece):
            counters.append((group, max(right - left, SMALLEST), (x, y)))
            continue
        counters.append((group, SMALLEST, (x, bottom - SMALLEST * 0.6)))
        aboard = passengers(stage.scene, group)[:MOST_IN_A_BAY] if piece is group.pieces[0] else []
        for n, each in enumerate(aboard):
            counters.append((each, SMALLEST, (x + (n - (len(aboard) - 1) / 2) * SMALLEST, y)))
    numbers: dict[int, Sprite] = {}
    for group, across, centre in counters:
        tint = stage.tints[group.id]
        stage.badge(counter(group.side, across, tint), centre)
        if group.id not in numbers:
            style = plate_of(tint, group.side)
            numbers[group.id] = lettering(str(group.id), SMALL, style.ink, style.fill)
    # Last, since the corners of square counters overlap.
    stage.top.sprites += [(numbers[group.id], centre) for group, _, centre in counters]
