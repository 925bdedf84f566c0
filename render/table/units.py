"""The units on the table: each one's tinted outline, its models, their signs and its label."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PIL import Image

from engine.core.geometry import Point
from engine.core.prose import listed, unit_title
from engine.core.scene import Aim, Group, Piece, Reach, Scene, Trail
from engine.core.sides import Side
from render.art.effects import flag, sign, wounds
from render.art.livery import plate_of
from render.art.models import (
    SMALLEST_FIGURE,
    halo,
    load,
    model,
    outline,
    outline_width,
    pip,
)
from render.paint.canvas import Box, Pixel, Sprite
from render.paint.lettering import SMALL, plate, shortened
from render.paint.palette import INK, MINT, RED, Colour, index
from render.table.counters import draw_counters, is_covered, passengers
from render.table.labels import Label
from render.table.stage import Stage

# Below this many pixels to the inch a name is wider than a unit, and its number must do.
NAMED_FROM = 20
LONGEST_NAME = 220
# When more units than this move at once, their glows would run together and hide the arrows.
MOST_GLOWING = 3
LONGEST_LINK = 4  # inches between bases; a longer one would cut across other units


class ModelLink(NamedTuple):
    """A line between two models of a unit."""

    start: Point
    end: Point
    gap: float  # inches between their bases


def _draw_outlines(stage: Stage, standing: Sequence[tuple[Box, Piece, Group]]) -> None:
    """A band of each unit's tint round its bases and between them, which makes it one shape."""
    camera, canvas = stage.camera, stage.canvas
    rings: dict[int, list[tuple[Sprite, Pixel]]] = {}
    for base, piece, group in standing:
        ring = outline(piece.figure, group.side, base.width, stage.tints[group.id])
        own = rings.setdefault(group.joined or group.id, [])
        if not (group.id in stage.numbered and is_covered(piece)):  # a counter is all tint
            own.append((ring, base.centre))
    parties: dict[int, tuple[Piece, ...]] = {}
    for group in stage.scene.groups:
        if (host := group.joined or group.id) in rings:
            parties[host] = parties.get(host, ()) + group.pieces
    band = outline_width(camera.span(1))
    width = band + 1
    for host, pieces in parties.items():
        touching = 0 if host in stage.numbered else 2 * band / camera.scale
        apart = (link for link in _links(pieces) if link.gap > touching)
        lines = [(camera.pixel(link.start), camera.pixel(link.end)) for link in apart]
        for line in lines:
            canvas.pen.line(line, index(INK), width + 4)
        for ring, centre in rings[host]:
            canvas.centre(ring, centre)
        for line in lines:
            canvas.pen.line(line, index(stage.tints[host]), width)


@lru_cache(maxsize=128)
def _links(pieces: tuple[Piece, ...]) -> list[ModelLink]:
    """The shortest lines that join all the models, by Prim's method."""
    last, links = pieces[0], []
    nearest = dict.fromkeys(pieces[1:], (math.inf, last.at))
    while nearest:
        for piece, best in nearest.items():
            gap = math.dist(piece.at, last.at) - (piece.base + last.base) / 2
            if gap < best[0]:
                nearest[piece] = (gap, last.at)
        last = min(nearest, key=nearest.__getitem__)
        gap, start = nearest.pop(last)
        links += [ModelLink(start, last.at, gap)] if gap <= LONGEST_LINK else []
    return links


def draw_models(
    stage: Stage, cast: set[int], bystanders: set[int]
) -> list[tuple[Group, list[Box]]]:
    """Draw the models in view, and return each unit that can be seen, with its bases."""
    scene, camera, canvas = stage.scene, stage.camera, stage.canvas
    standing = _in_view(stage)
    glows = _glows(scene) if cast else {}
    for base, piece, group in standing:
        if colour := glows.get(group.id) or glows.get(group.joined):
            canvas.centre(halo(piece.figure, group.side, base.width, colour), base.centre)
    _draw_outlines(stage, standing)
    stage.under.lay(canvas)
    draw_counters(stage, [each for each in standing if each[2].id in stage.numbered])
    bases: dict[int, list[Box]] = {group.id: [] for group in scene.groups}
    for base, piece, group in standing:
        numbered = group.id in stage.numbered
        if base.width < SMALLEST_FIGURE:
            sprite = pip(group.side, base.width, stage.tints[group.id], group.kit.flies)
        else:
            dim = group.id in bystanders
            sprite = model(piece.figure, group.side, base.width, group.facing, group.kit, dim=dim)
        canvas.centre(sprite, base.centre)
        if group.kit.transport and not numbered:
            for aboard in passengers(scene, group):
                canvas.centre(load(aboard.side, base.width, stage.tints[aboard.id]), base.centre)
        if piece.wounds < piece.full_wounds and camera.scale >= NAMED_FROM:
            bar = wounds(piece.wounds, piece.full_wounds, base.width)
            stage.badge(bar, (base.centre[0], base.bottom + (2 if numbered else -2)))
        (stage.ground.bar if group.id in cast else stage.ground.crowd)(base)
        bases[group.id].append(base)
    units = [(group, seen) for group in scene.groups if (seen := stage.seen(bases[group.id]))]
    for group, _ in units:
        for piece, state in zip(group.pieces, group.signs, strict=False):
            if state:
                base, size = stage.base(piece), min(max(camera.span(0.7), 20), 40)
                inset = size / 8 if group.id in stage.numbered else size / 4
                stage.badge(sign(state, size), (base.right - inset, base.top + inset))
    return units


def label_of(stage: Stage, group: Group, bases: list[Box], bystander: bool) -> Label:
    """Its name and number, its load and what ails it; or as much of that as there is room for."""

    def strength(unit: Group) -> str:
        return f" ×{unit.left}" if stage.hands_over and unit.size > 1 else ""

    aboard = listed(f"#{each.id}{strength(each)}" for each in passengers(stage.scene, group))
    inside = f"{aboard} in " if aboard else ""
    ailments = "".join(f" · {words}" for words in _ailments(group))
    brief = f"{inside}#{group.id}{strength(group)}"
    wordings = [brief + more for more in (ailments, "") if inside or more or strength(group)]
    if group.id not in stage.numbered:  # beside counters it would pass for one more model
        wordings.append(str(group.id))
    if stage.camera.scale >= NAMED_FROM:
        title = unit_title(group.id, shortened(group.name, SMALL, LONGEST_NAME))
        wordings.insert(0, f"{inside}{title}{strength(group)}{ailments}")
    style = plate_of(tint := stage.tints[group.id], group.side, quiet=bystander)
    plates = [plate(words, style) for words in dict.fromkeys(wordings)]
    if stage.hands_over and any(each.scoring for each in (group, *passengers(stage.scene, group))):
        plates = [_flagged(each) for each in plates]
    return Label(plates, bases, tint, needed=not bystander)


def _flagged(label: Sprite) -> Sprite:
    pennant = flag()
    size = (label.width + pennant.width, label.height)
    indices, mask = Image.new("L", size), Image.new("1", size)
    for sprite, corner in ((label, (0, 0)), (pennant, (label.width, 4))):
        indices.paste(sprite.indices, corner, sprite.mask)
        mask.paste(255, corner, sprite.mask)
    return Sprite(indices, mask, label.subject)


def _ailments(group: Group) -> list[str]:
    if not group.signs:
        return []
    tally = Counter(filter(None, group.signs))
    words = {"stray": "cut off"}
    return [
        f"{'' if times == len(group.pieces) else f'{times} '}{words.get(state, state)}"
        for state, times in tally.items()
    ]


def _in_view(stage: Stage) -> list[tuple[Box, Piece, Group]]:
    """From north to south, so that a figure's head overlaps the base behind it."""
    west, north, east, south = stage.camera.sees
    standing = []
    for group in stage.scene.groups:
        for piece in group.pieces:
            (x, y), reach = piece.at, piece.base * 0.6
            if west - reach < x < east + reach and north - reach < y < south + reach:
                standing.append((stage.base(piece), piece, group))
    return sorted(standing, key=lambda entry: entry[1].at.y)


def _glows(scene: Scene) -> dict[object, Colour]:
    """Green under a unit that acts, and red under an enemy that it acts on."""
    sides: dict[object, Side] = {group.id: group.side for group in scene.groups}
    aims = [mark for mark in scene.marks if isinstance(mark, Aim)]
    actors = {mark.unit for mark in scene.marks if isinstance(mark, Aim | Trail | Reach)}
    if not aims and len(actors) > MOST_GLOWING:
        return {}
    glows: dict[object, Colour] = dict.fromkeys(actors, MINT)
    for aim in aims:
        if sides.get(aim.target) == sides.get(aim.unit):
            glows[aim.target] = MINT
        # Where both sides strike, it is the side whose turn it is that acts.
        elif aim.target not in actors or sides.get(aim.target) != scene.side:
            glows[aim.target] = RED
    glows.pop(None, None)
    return glows
