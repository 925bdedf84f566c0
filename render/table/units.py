"""The units on the table: each one's tinted outline, its models, their signs and its label."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from msgspec import Struct
from PIL import Image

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
from render.paint.canvas import Edges, Pixel, Sprite, around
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
LOOK = attrgetter("figure", "base")  # the models of a unit that share these share their sprites


class ModelLink(NamedTuple):
    """A line between two models of a unit."""

    ends: tuple[float, float, float, float]  # the x and y of each
    gap: float  # inches between their bases


class Lookalikes(Struct):
    """Those models of a unit that look alike, and the sprites that each of them gets."""

    group: Group
    glow: Sprite | None
    ring: Sprite | None
    sprites: list[Sprite]  # the model, and what it carries


# A model in view: first how far south it is, its base, and its centre.
Standing = tuple[float, Edges, Pixel, Piece, Lookalikes]


def _draw_outlines(stage: Stage, standing: Sequence[Standing]) -> None:
    """A band of each unit's tint round its bases and between them, which makes it one shape."""
    camera, canvas = stage.camera, stage.canvas
    rings: defaultdict[int, list[tuple[Sprite, Pixel]]] = defaultdict(list)
    for _, _, centre, _, alike in standing:
        own = rings[alike.group.joined or alike.group.id]
        if alike.ring:
            own.append((alike.ring, centre))
    parties: dict[int, tuple[Piece, ...]] = {}
    for group in stage.scene.groups:
        if (host := group.joined or group.id) in rings:
            parties[host] = parties.get(host, ()) + group.pieces
    band, (scale, _, _, left, top) = outline_width(camera.span(1)), camera
    for host, pieces in parties.items():
        touching = 0 if host in stage.numbered else 2 * band / scale
        lines = [
            ((x0 * scale - left, y0 * scale - top), (x1 * scale - left, y1 * scale - top))
            for (x0, y0, x1, y1), gap in _links(pieces)
            if gap > touching
        ]
        ink, tint = index(INK), index(stage.tints[host])
        for line in lines:
            canvas.pen.line(line, ink, band + 5)
        canvas.centre_each(rings[host])
        for line in lines:
            canvas.pen.line(line, tint, band + 1)


@lru_cache(maxsize=512)
def _links(pieces: tuple[Piece, ...]) -> list[ModelLink]:
    """The shortest lines that join all the models, by Prim's method."""
    (last, *rest), links = pieces, []
    nearest = [(math.inf, last.at)] * len(rest)
    while rest:
        for n, piece in enumerate(rest):
            gap = math.dist(piece.at, last.at) - (piece.base + last.base) / 2
            if gap < nearest[n][0]:
                nearest[n] = (gap, last.at)
        n = nearest.index(min(nearest))
        last, (gap, start) = rest.pop(n), nearest.pop(n)
        if gap <= LONGEST_LINK:
            links.append(ModelLink((*start, *last.at), gap))
    return links


def draw_models(
    stage: Stage, cast: set[int], bystanders: set[int]
) -> list[tuple[Group, list[Edges]]]:
    """Draw the models in view, and return each unit that can be seen, with its bases."""
    scene, camera, canvas, numbered = stage.scene, stage.camera, stage.canvas, stage.numbered
    standing = _in_view(stage, _glows(scene) if cast else {}, bystanders)
    canvas.centre_each([(alike.glow, centre) for _, _, centre, _, alike in standing if alike.glow])
    _draw_outlines(stage, standing)
    stage.under.lay(canvas)
    if numbered:
        models = [(base, piece, alike.group) for _, base, _, piece, alike in standing]
        draw_counters(stage, [each for each in models if each[2].id in numbered])
    canvas.centre_each([(each, at) for _, _, at, _, alike in standing for each in alike.sprites])
    bases: dict[int, list[Edges]] = {group.id: [] for group in scene.groups}
    for _, base, centre, piece, alike in standing:
        unit = alike.group.id
        if piece.wounds < piece.full_wounds and camera.scale >= NAMED_FROM:
            left, _, right, bottom = base
            bar = wounds(piece.wounds, piece.full_wounds, right - left)
            stage.badge(bar, (centre[0], bottom + (2 if unit in numbered else -2)))
        bases[unit].append(base)
    for unit, boxes in bases.items():
        (stage.ground.bar if unit in cast else stage.ground.crowd)(*boxes)
    units = [(group, seen) for group in scene.groups if (seen := stage.seen(bases[group.id]))]
    for group, _ in units:
        for piece, state in zip(group.pieces, group.signs, strict=False):
            if state:
                base, size = stage.base(piece), min(max(camera.span(0.7), 20), 40)
                inset = size / 8 if group.id in numbered else size / 4
                stage.badge(sign(state, size), (base.right - inset, base.top + inset))
    return units


def label_of(stage: Stage, group: Group, bases: list[Edges], bystander: bool) -> Label:
    """Its name and number, its load and what ails it; or as much of that as there is room for."""

    def strength(unit: Group) -> str:
        return f" ×{unit.left}" if stage.hands_over and unit.size > 1 else ""

    aboard, own = passengers(stage.scene, group), strength(group)
    inside = f"{listed(f'#{each.id}{strength(each)}' for each in aboard)} in " if aboard else ""
    ailments = "".join(f" · {words}" for words in _ailments(group)) if group.signs else ""
    brief = f"{inside}#{group.id}{own}"
    wordings = [brief + more for more in (ailments, "") if inside or more or own]
    if group.id not in stage.numbered:  # beside counters it would pass for one more model
        wordings.append(str(group.id))
    if stage.camera.scale >= NAMED_FROM:
        title = unit_title(group.id, shortened(group.name, SMALL, LONGEST_NAME))
        wordings.insert(0, f"{inside}{title}{own}{ailments}")
    style = plate_of(tint := stage.tints[group.id], group.side, quiet=bystander)
    plates = [plate(words, style) for words in dict.fromkeys(wordings)]
    if stage.hands_over and any(each.scoring for each in (group, *aboard)):
        plates = [_flagged(each) for each in plates]
    return Label(plates, bases, tint, needed=not bystander)


@lru_cache(maxsize=64)
def _flagged(label: Sprite) -> Sprite:
    pennant = flag()
    size = (label.width + pennant.width, label.height)
    indices, mask = Image.new("L", size), Image.new("L", size)
    for sprite, corner in ((label, (0, 0)), (pennant, (label.width, 4))):
        sprite.onto(indices, *corner)
        mask.paste(255, corner, sprite.mask)
    return Sprite(indices, mask, label.subject)


def _ailments(group: Group) -> list[str]:
    tally = Counter(filter(None, group.signs))
    words = {"stray": "cut off"}
    return [
        f"{'' if times == len(group.pieces) else f'{times} '}{words.get(state, state)}"
        for state, times in tally.items()
    ]


def _in_view(stage: Stage, glows: dict[object, Colour], bystanders: set[int]) -> list[Standing]:
    """From north to south, so that a figure's head overlaps the base behind it."""
    camera, standing = stage.camera, []
    west, north, east, south = camera.sees
    for group in stage.scene.groups:
        glow = glows.get(group.id) or glows.get(group.joined)
        for (_, inches), pieces in groupby(group.pieces, LOOK):
            alike, reach, across = None, inches * 0.6, camera.span(inches)
            for piece in pieces:
                x, y = piece.at
                if west - reach < x < east + reach and north - reach < y < south + reach:
                    alike = alike or _lookalikes(
                        stage, group, piece, glow, dim=group.id in bystanders
                    )
                    left, top, _, _ = base = around(camera.pixel(piece.at), across, across)
                    standing.append((y, base, (left + across / 2, top + across / 2), piece, alike))
    return sorted(standing, key=itemgetter(0))


def _lookalikes(
    stage: Stage, group: Group, piece: Piece, glow: Colour | None, *, dim: bool
) -> Lookalikes:
    side, tint, numbered = group.side, stage.tints[group.id], group.id in stage.numbered
    tank, across = piece.figure == "tank", stage.camera.span(piece.base)
    if across < SMALLEST_FIGURE:
        sprites = [pip(side, across, tint, group.kit.flies)]
    else:
        sprites = [model(piece.figure, side, across, group.facing, group.kit, dim=dim)]
    if group.kit.transport and not numbered:
        aboard = passengers(stage.scene, group)
        sprites += [load(each.side, across, stage.tints[each.id]) for each in aboard]
    all_tint = numbered and is_covered(piece)  # as a counter is
    ring = None if all_tint else outline(tank, side, across, tint)
    return Lookalikes(group, halo(tank, side, across, glow) if glow else None, ring, sprites)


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
