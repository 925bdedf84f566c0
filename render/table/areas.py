"""The marks that cover ground: bursts, cones of flame, a unit's reach and a spotlight."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from engine.core.scene import Burst, Cone, Reach, Spotlight
from render.action import pieces_of
from render.art.blockade import wreckage
from render.art.effects import fireball, spark, splash
from render.paint.canvas import Box, Pixel, bounds
from render.paint.palette import BLUE, FLAME, GOLD, MINT, SKY, VIOLET, WHITE, Colour, index, wash
from render.paint.sketch import arc
from render.table.stage import Stage

REACH_COLOURS = (MINT, GOLD, VIOLET, SKY)


def draw_burst(stage: Stage, burst: Burst) -> None:
    camera = stage.camera
    centre, radius = camera.pixel(burst.at), burst.radius * camera.scale
    match burst.style:
        case "splash":
            stage.litter(splash(camera.span(min(round(burst.radius * 3.4), 8) or 3)), centre)
        case "impact" if stage.scene.kind == "blockade-wrecked":
            stage.canvas.centre(fireball(camera.span(5.6), True), centre)
            stage.canvas.centre(wreckage(camera.span(11)), centre)
            stage.ground.bar(camera.circle(burst.at, 7))
        case "impact":
            stage.litter(spark(camera.span(2.6), GOLD), centre)
        case "blast":
            _ring(stage, centre, radius, FLAME)
            stage.canvas.centre(fireball(camera.span(2), False), centre)
            stage.ground.bar(camera.circle(burst.at, 2))
        case "explosion":
            _ring(stage, centre, radius, FLAME)
            stage.canvas.centre(fireball(camera.span(5.6), True), centre)
            stage.ground.bar(camera.circle(burst.at, 4.6))
        case "orbital":
            _ring(stage, centre, radius, SKY)
            stage.canvas.centre(fireball(camera.span(5.6), True), centre)
            stage.canvas.centre(wreckage(camera.span(11)), centre)
            _beam(stage, centre)


def draw_cone(stage: Stage, cone: Cone) -> None:
    (x0, y0), (x1, y1) = start, end = stage.camera.pixel(cone.start), stage.camera.pixel(cone.end)
    spread = cone.width * stage.camera.scale / 2 / (math.dist(start, end) or 1)

    def at(far: float, wide: float) -> Pixel:
        dx, dy = (x1 - x0) * far, (y1 - y0) * far
        return x0 + dx - dy * spread * wide, y0 + dy + dx * spread * wide

    # Tongues of flame, each shorter and hotter than the one beneath.
    for colour, far, wide in ((FLAME, 1, 1), (GOLD, 0.78, 0.66), (WHITE, 0.45, 0.35)):
        tips = [at(far * (0.86 if n % 2 else 1), wide * (n - 3) / 3) for n in range(7)]
        stage.under.strokes(colour).shape([start, *tips])
    stage.keep_clear([start, end], stage.camera.span(cone.width / 2))


def draw_reaches(stage: Stage, reaches: Sequence[Reach]) -> None:
    for n, reach in enumerate(reaches):
        colour = REACH_COLOURS[n % len(REACH_COLOURS)]
        circles = [
            stage.camera.circle(piece.at, piece.base + 2 * reach.inches)
            for piece in pieces_of(stage.scene, reach.unit)
        ]
        if not circles or (box := bounds(circles).clipped(_table(stage))).empty:
            continue
        inside = _union(box, circles, 4)
        edge = _union(box, circles, 0)
        edge.paste(0, mask=inside)
        if reach.inches == min(other.inches for other in reaches):
            stage.canvas.recolour(box, wash(colour, 0.2), inside)
        stage.canvas.indices.paste(index(colour), box, edge)
        stage.tag(reach.label, colour, _on_edge(circles, box))


def draw_spotlight(stage: Stage, spotlight: Spotlight) -> None:
    marks = stage.scene.marks
    # On a unit's centre, or on the wreck that it has left, a spotlight only aims the camera.
    if stage.scene.kind == "transport" or any(isinstance(mark, Reach) for mark in marks):
        return
    centre, radius = stage.camera.pixel(spotlight.at), stage.camera.scale * 0.9
    sight = stage.over.strokes(WHITE)
    for turn in range(0, 360, 90):
        sight.line(arc(centre, radius, turn + 20, turn + 70, 4), 3)
        sight.line([arc(centre, radius * out, turn)[0] for out in (0.7, 1.35)], 3)
    box = Box.around(centre, radius * 2.7, radius * 2.7)
    stage.ground.bar(box)
    if len(marks) == 1:
        stage.tag(stage.scene.table.square_at(spotlight.at), WHITE, [box])


def _table(stage: Stage) -> Box:
    return stage.camera.box(stage.scene.table.area).clipped(stage.canvas.box)


def _union(box: Box, circles: Sequence[Box], inset: int) -> Image.Image:
    mask = Image.new("1", (box.width, box.height))
    pen = ImageDraw.Draw(mask)
    for circle in circles:
        pen.ellipse(circle.moved(-box.left, -box.top).grown(-min(inset, circle.width // 2)), 255)
    return mask


def _on_edge(circles: Sequence[Box], window: Box) -> list[Box]:
    """A place in view on the outline of the circles, if there is one."""
    for turn in (-90, 90, -45, -135, 45, 135, 0, 180):
        dx, dy = arc((0, 0), 1, turn)[0]
        rim = [arc(circle.centre, circle.width / 2, turn)[0] for circle in circles]
        _, farthest = max((x * dx + y * dy, (x, y)) for x, y in rim)
        if window.grown(2).holds(farthest):
            return [Box.around(window.grown(-2).nearest(farthest), 2, 2)]
    return []


def _ring(stage: Stage, centre: Pixel, radius: float, colour: Colour) -> None:
    box = Box.around(centre, 2 * radius, 2 * radius)
    if not (seen := box.clipped(_table(stage))).empty:
        stage.canvas.recolour(seen, wash(colour, 0.3), _union(seen, [box], 0))
    stage.under.strokes(colour).dashes(arc(centre, radius, steps=36), 4, 12, 11)


def _beam(stage: Stage, centre: Pixel) -> None:
    """A shaft of light from above the top of the picture."""
    (x, y), scale = centre, stage.camera.scale
    top = x + y * 0.22
    for colour, width in ((BLUE, 1.25), (SKY, 0.95), (WHITE, 0.55)):
        half = width * scale
        foot = arc(centre, half * 0.6, 0, 180, 8)
        stage.canvas.pen.polygon([(top - half, -1), (top + half, -1), *foot], index(colour))
    stage.canvas.centre(spark(stage.camera.span(3.4), SKY), centre)
    stage.keep_clear([(top, 0), centre], round(scale * 2))
    stage.ground.bar(Box.around(centre, scale * 4.6, scale * 4.6))
